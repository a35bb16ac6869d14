"""One chunk of a census: every program, in order."""

from typing import Any, NamedTuple

import numpy as np

from levinscope.engine.jit import Ints, Kernel, Records, jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Rules
from levinscope.engine.searches.judge import Exam, generalizes
from levinscope.engine.searches.outcome import fits, is_new
from levinscope.engine.searches.stack import Stack, copy, next_child, odds_of_child, push, run_child
from levinscope.engine.searches.tree import SHORTEST_LIMIT, time_limit

# As the last instruction, with operands in range, these run once and ask for more, so they are never counted.
_BARREN = np.array([row.writes != p.POINTER and not {p.STOPPED, p.WEIGHT_INDEX} & set(row.faults) for row in p.TABLE])


class Order(NamedTuple):
    phase: int
    stem: Ints
    fits_wanted: int  # how many of each to list
    generalizing_wanted: int
    effort: int


@Kernel
def walk_census(
    rules: Rules, exam: Exam, order: Order, stack: Stack, depth: int, tallies: Records, found: Records
) -> int:
    """Walks on from `depth` until the effort is spent or `found` is full. Gives the depth, or -1 when done."""
    tally, effort = tallies[0], 0
    while depth >= 0 and effort < order.effort and tally["listed"] < len(found):
        frame = stack.frames[depth]
        if not next_child(rules, stack, frame, order.stem, order.phase, _BARREN, SHORTEST_LIMIT):
            depth -= 1
            continue
        length = frame["child"]
        limit = time_limit(order.phase, length)
        result = run_child(rules, exam, stack, depth, limit, -1)
        effort += 4 + result.effort + frame["used"]
        end = result.end
        if end.status == p.CONTINUE and length < order.phase:
            depth += 1
            push(rules, stack, depth, result)
        elif end.status == p.CONTINUE:
            if end.steps == frame["steps"] + 1 and _target_is_moot(rules, stack.tape, frame):
                stack.tape[length - 1] = stack.last[length - 1]
        elif is_new(end, length, order.phase, limit):
            tally["runs"] += 1
            tally["steps"] += end.steps
            tally["endings"][end.status] += 1
            if fits(exam, stack.weights, result):
                effort += len(stack.weights)
                _record(
                    rules, order, stack, depth, end.steps, generalizes(exam, stack.weights, result.output), tally, found
                )
    tally["effort"] += effort
    return depth


@jitable
def _target_is_moot(rules: Rules, tape: Ints, frame: Any) -> bool:
    """For a last instruction that ran once and asked for more: whether it is a jump that no target would take."""
    start, target = frame["length"], frame["child"] - 1
    row = p.ROW[rules.primitives, tape[start]]
    return bool(p.WRITES[row] == p.POINTER and tape[start + 1] != target and tape[start + 2] != target)


@jitable
def _record(
    rules: Rules, order: Order, stack: Stack, depth: int, steps: int, exact: bool, tally: Any, found: Records
) -> None:
    tally["fit"] += 1
    tally["generalize"] += exact
    if tally["fit"] <= order.fits_wanted or (exact and tally["generalize"] <= order.generalizing_wanted):
        fit = found[tally["listed"]]
        tally["listed"] += 1
        fit["length"], fit["runs"], fit["steps"] = stack.frames[depth]["child"], tally["runs"], steps
        fit["generalizes"], fit["odds"] = exact, odds_of_child(rules, stack, depth)
        copy(stack.tape[: fit["length"]], fit["cells"])
