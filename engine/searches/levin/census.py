"""The census of one chunk: it counts every program in the order of the tree, and how each run ends.

`docs/shortcuts.md` explains why it need not run them all.
"""

from typing import NamedTuple

from levinscope.engine.core.jit import Kernel, Record, Records, jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.definitions import MOST_STATEMENTS
from levinscope.engine.machine.step import Rules
from levinscope.engine.searches.barren import ANYTHING, EARLY_ENDINGS, ENDINGS, only_stop_has_one_cell
from levinscope.engine.searches.judge import Examples, generalizes
from levinscope.engine.searches.levin.leaves import Leaves, count_foreseen, is_brisk
from levinscope.engine.searches.levin.memos import Comparison, Memos, remember
from levinscope.engine.searches.levin.tally import (
    FITS,
    GENERALIZES,
    MISSES,
    Ending,
    count_runs,
    ending_of,
    is_new,
    list_fit,
)
from levinscope.engine.searches.outcome import NEVER, fits
from levinscope.engine.searches.stack import Stack, next_child, odds_of_child, push, run_child
from levinscope.engine.searches.tree import SHORTEST_LIMIT, Subtree, time_limit


class CensusSlice(NamedTuple):
    """What one call of the kernel is to do."""

    subtree: Subtree  # its longest programs are as long as the phase
    fits_wanted: int  # how many of each to list
    generalizing_wanted: int
    effort: int


@Kernel
def walk_census(
    rules: Rules,
    examples: Examples,
    job: CensusSlice,
    stack: Stack,
    memos: Memos,
    depth: int,
    tally: Record,
    found: Records,
) -> int:
    """Walks on from `depth` until the effort is spent or `found` is full. Gives the depth, or -1 when it is done."""
    tape, weights, phase, effort = stack.memory.tape, stack.memory.weights, job.subtree.longest, 0
    # A stem may rule STOP out, by naming the last cell.
    room_of_leaves = 1 if only_stop_has_one_cell(rules) and len(job.subtree.stem) < phase else 0
    while depth >= 0 and effort < job.effort and tally["listed"] < len(found):
        frame = stack.frames[depth]
        if not next_child(rules, job.subtree, stack, frame, _aim(frame, len(weights))):
            depth -= 1
            continue
        length, listed = frame["child_length"], _least_listed(job, tally)
        room, limit = phase - length, time_limit(phase, length)
        is_leaf = room <= room_of_leaves and depth > 0 and is_brisk(frame)  # the root's weights have no verdict
        if is_leaf:
            effort += 2
            leaves = Leaves(depth, length, room, frame["steps"], frame["verdict"], listed)
            if count_foreseen(rules, stack, memos, leaves, tally):
                continue

        result, footprint = run_child(rules, examples, stack, depth, limit, NEVER)
        end, verdict = result.end, MISSES
        effort += 4 + result.effort + frame["used"]
        is_parent = end.status == p.CONTINUE and room > 0
        is_counted = end.status != p.CONTINUE and is_new(end, length, phase, limit)
        if is_leaf and end.written == frame["written"] and not result.rewrote:
            verdict = frame["verdict"]  # it left its parent's weights
        elif (is_parent or is_counted) and fits(examples, weights, result):
            effort += len(weights)
            verdict = GENERALIZES if generalizes(examples, weights, result.output) else FITS
        ending = Ending(ending_of(end, stack.memory.lap) if is_counted else p.CONTINUE, end.steps, verdict)
        if is_parent:
            if room > room_of_leaves or end.steps >= SHORTEST_LIMIT or verdict >= listed:
                depth += 1
                push(rules, stack, depth, result)
                stack.frames[depth]["verdict"] = verdict
                continue
            ending = Ending(p.STOPPED, end.steps + 1, verdict)  # of its only child
        if ending.status != p.CONTINUE:
            count_runs(tally, ending, 1)
            if verdict >= listed:
                odds = odds_of_child(rules, stack, depth)
                list_fit(tally, found, tape[:length], end.steps, verdict == GENERALIZES, odds)
        if is_leaf and rules.table[tape[frame["length"]]]["compares"]:
            remember(memos, frame, Comparison(tape[length - 3], tape[length - 2], tape[length - 1]), ending, footprint)
    tally["effort"] += effort
    return depth


@jitable
def _aim(frame: Record, weight_count: int) -> int:
    """After a slow parent, a child may run out of time before its own instruction, and that is counted."""
    if frame["steps"] >= SHORTEST_LIMIT:
        return ANYTHING
    return EARLY_ENDINGS if frame["written"] + MOST_STATEMENTS <= weight_count else ENDINGS


@jitable
def _least_listed(job: CensusSlice, tally: Record) -> int:
    """The next run is listed if its verdict is this or better."""
    if tally["fit"] < job.fits_wanted:
        return FITS
    return GENERALIZES if tally["generalize"] < job.generalizing_wanted else GENERALIZES + 1
