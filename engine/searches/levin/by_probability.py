"""The kernel of Levin search by probability, in which phase i gives a program 2^i times its probability in steps.

A program's *odds* are one over its probability. All programs of a family have the same odds, so a family that has
too little time is passed over whole.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Floats, Ints, Kernel, Record, Records, jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Rules
from levinscope.engine.searches.barren import ENDINGS, NEW_FITS, is_barren
from levinscope.engine.searches.judge import Examples, generalizes
from levinscope.engine.searches.levin.tally import ending_of, is_new, list_fit
from levinscope.engine.searches.outcome import NEVER, fits
from levinscope.engine.searches.stack import Stack, next_child, push, run_child
from levinscope.engine.searches.tree import Subtree, is_listed

MAX_PHASE = 60  # the steps of a phase add up to at most 2^phase, which must fit in 64 bits
ROUNDING = 1 + 2.0**-48  # so that a whole number of steps is not lost to the rounding of the odds


class ProbabilitySlice(NamedTuple):
    """What one call of the kernel is to do."""

    subtree: Subtree
    phase: int
    opcode_odds: Floats  # infinite for a primitive that is switched off
    least_odds: float  # of any opcode
    prune: bool
    fits_wanted: int  # how many of each to list
    generalizing_wanted: int
    effort: int


class Path(NamedTuple):
    """What this search knows beside the stack's frames, by depth."""

    odds: Floats  # of the parent; the next depth has those of its child
    limits: Ints  # the steps that its child is allowed
    aims: Ints  # what is looked for among its children; see `barren.py`


def odds_of_opcodes(weights: Sequence[float]) -> Floats:
    return np.array([math.fsum(weights) / weight if weight else math.inf for weight in weights])


@jitable
def steps_allowed(phase: int, odds: float) -> int:
    return int((1 << phase) / odds * ROUNDING)


@jitable
def odds_of_family(rules: Rules, opcode_odds: Floats, opcode: int, start: int, used: int) -> float:
    """One over the chance that the guesser writes a given instruction with that opcode at `start`."""
    row = rules.table[opcode]
    return float(opcode_odds[opcode]) * float(p.choices(row, start + row["size"], used, rules.work_tape))


@Kernel
def walk_by_probability(
    rules: Rules,
    examples: Examples,
    job: ProbabilitySlice,
    stack: Stack,
    path: Path,
    depth: int,
    tally: Record,
    found: Records,
) -> int:
    """Walks on from `depth` until the effort is spent or `found` is full. Gives the depth, or -1 when it is done."""
    tape, weights, effort = stack.memory.tape, stack.memory.weights, 0
    while depth >= 0 and effort < job.effort and tally["listed"] < len(found):
        if not _next_child_with_time(rules, job, stack, path, depth):
            depth -= 1
            continue
        length, limit, odds = stack.frames[depth]["child_length"], path.limits[depth], path.odds[depth + 1]
        result, _ = run_child(rules, examples, stack, depth, limit, limit if job.prune else NEVER)
        end = result.end
        effort += 6 + result.effort + end.used
        if job.prune and result.wrong:
            continue
        if end.status == p.CONTINUE:
            if length < job.subtree.longest and _has_time_for_a_child(job, odds, end.steps):
                depth += 1
                push(rules, stack, depth, result)
                path.aims[depth] = NEW_FITS if job.prune and not fits(examples, weights, result) else ENDINGS
        elif is_new(end, 1, job.phase, limit):  # any program may be due from phase 1, as if it had one cell
            tally["runs"] += 1
            tally["steps"] += end.steps
            tally["endings"][ending_of(end, stack.memory.lap)] += 1
            if fits(examples, weights, result):
                effort += len(weights)
                exact = generalizes(examples, weights, result.output)
                tally["fit"] += 1
                tally["generalize"] += exact
                if is_listed(tally["fit"], tally["generalize"], exact, job.fits_wanted, job.generalizing_wanted):
                    list_fit(tally, found, tape[:length], end.steps, exact, odds)
    tally["effort"] += effort
    return depth


@jitable
def _next_child_with_time(rules: Rules, job: ProbabilitySlice, stack: Stack, path: Path, depth: int) -> bool:
    """Puts on the tape the next child that has time to reach its own instruction, and could matter."""
    frame, aim = stack.frames[depth], path.aims[depth]
    while True:
        rank = frame["next_rank"]
        if not next_child(rules, job.subtree, stack, frame, aim):
            return False
        if frame["next_rank"] == rank:  # it is of the same family as the last
            return True
        opcode = stack.memory.tape[frame["length"]]
        odds = path.odds[depth] * odds_of_family(rules, job.opcode_odds, opcode, frame["length"], frame["used"])
        limit = steps_allowed(job.phase, odds)
        if limit > frame["steps"] and (
            _has_time_for_a_child(job, odds, frame["steps"] + 1) or not is_barren(rules, rules.table[opcode], 0, aim)
        ):
            path.odds[depth + 1], path.limits[depth] = odds, limit
            return True
        frame["child_length"] = 0  # leaves the rest of the family


@jitable
def _has_time_for_a_child(job: ProbabilitySlice, odds: float, steps: int) -> bool:
    """Whether even the likeliest child could go on from a program that asks for more after that many steps."""
    return steps_allowed(job.phase, odds * job.least_odds) > steps
