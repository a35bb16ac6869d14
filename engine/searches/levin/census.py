"""The census of one chunk: it counts every program in the order of the tree, and how each run ends.

`docs/shortcuts.md` explains why it need not run them all.
"""

from typing import NamedTuple

from levinscope.engine.core.jit import Kernel, Record, Records, jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.definitions import MOST_STATEMENTS
from levinscope.engine.machine.step import Rules, is_taken, is_weight_number, with_status
from levinscope.engine.searches.barren import ANYTHING, EARLY_ENDINGS, ENDINGS, only_stop_has_one_cell
from levinscope.engine.searches.judge import Examples, generalizes
from levinscope.engine.searches.levin.memos import MOST_WORK_CELLS, Comparison, Memos, recall, remember
from levinscope.engine.searches.levin.tally import ending_of, is_new, list_fit
from levinscope.engine.searches.outcome import NEVER, fits
from levinscope.engine.searches.stack import Stack, next_child, odds_of_child, push, run_child
from levinscope.engine.searches.tree import SHORTEST_LIMIT, Subtree, is_listed, time_limit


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
    last_cell_is_stop = only_stop_has_one_cell(rules)
    while depth >= 0 and effort < job.effort and tally["listed"] < len(found):
        frame = stack.frames[depth]
        # After a slower parent, a child may run out of time before its own instruction, and that is counted.
        is_prompt = frame["steps"] < SHORTEST_LIMIT
        endings = EARLY_ENDINGS if frame["written"] + MOST_STATEMENTS <= len(weights) else ENDINGS
        if not next_child(rules, job.subtree, stack, frame, endings if is_prompt else ANYTHING):
            depth -= 1
            continue
        start, length = frame["length"], frame["child_length"]
        a, b = tape[start + 1], tape[start + 2]
        uses_memos = length == phase and is_prompt and rules.table[tape[start]]["compares"]
        # A comparison that reads its own target may be taken for some targets and not for others.
        uses_memos = uses_memos and frame["used"] <= MOST_WORK_CELLS and a != length - 1 and b != length - 1
        if uses_memos:
            effort += 1
            if _count_without_running(stack, memos, depth, tally):
                continue
        elif length == phase and is_prompt and _only_writes_by_number(rules, stack, depth):
            effort += 1
            continue

        limit = time_limit(phase, length)
        result, footprint = run_child(rules, examples, stack, depth, limit, NEVER)
        end = result.end
        effort += 4 + result.effort + frame["used"]
        if end.status == p.CONTINUE:
            only_stop_follows = last_cell_is_stop and length == phase - 1
            if only_stop_follows and end.steps < SHORTEST_LIMIT and not fits(examples, weights, result):
                _count_run(tally, p.STOPPED, end.steps + 1)
            elif length < phase:
                depth += 1
                push(rules, stack, depth, result)
        elif is_new(end, length, phase, limit):
            end = with_status(end, ending_of(end, stack.memory.lap))
            _count_run(tally, end.status, end.steps)
            if fits(examples, weights, result):
                effort += len(weights)
                exact = generalizes(examples, weights, result.output)
                tally["fit"] += 1
                tally["generalize"] += exact
                if is_listed(tally["fit"], tally["generalize"], exact, job.fits_wanted, job.generalizing_wanted):
                    list_fit(tally, found, tape[:length], end.steps, exact, odds_of_child(rules, stack, depth))
            elif uses_memos:
                remember(memos, frame["serial"], Comparison(a, b, tape[length - 1]), end, footprint)
    tally["effort"] += effort
    return depth


@jitable
def _count_without_running(stack: Stack, memos: Memos, depth: int, tally: Record) -> bool:
    """Deals with a child that ends in a comparison, and with the siblings that differ only in a later target.

    Gives whether that was all of them. If not, the first that has to be run is on the tape.
    """
    tape, frame = stack.memory.tape, stack.frames[depth]
    parent, length = frame["serial"], frame["child_length"]
    a, b, target_cell = tape[length - 3], tape[length - 2], length - 1
    # If it is not taken, or if it jumps to `length`, it asks for more, and is never counted.
    if is_taken(_content(stack, depth, a), _content(stack, depth, b)):
        for target in range(tape[target_cell], min(stack.last[target_cell] + 1, length)):
            status, steps = recall(memos, parent, Comparison(a, b, target))
            if status == p.RUNNING:
                tape[target_cell] = target
                return False
            _count_run(tally, status, steps)
    tape[target_cell] = stack.last[target_cell]
    return True


@jitable
def _only_writes_by_number(rules: Rules, stack: Stack, depth: int) -> bool:
    """Whether the child ends in a WRITE_WEIGHT that has no fault, and so asks for more."""
    tape, start = stack.memory.tape, stack.frames[depth]["length"]
    if rules.table[tape[start]]["behaviour"] != p.WRITE_WEIGHT:
        return False
    value, number = _content(stack, depth, tape[start + 1]), _content(stack, depth, tape[start + 2])
    return abs(value) <= rules.max_value and is_weight_number(number, len(stack.memory.weights))


@jitable
def _content(stack: Stack, depth: int, address: int) -> int:
    """Of a cell, as the child's last instruction first reads it."""
    return int(stack.memory.tape[address] if address >= 0 else stack.saved_work[depth, -1 - address])


@jitable
def _count_run(tally: Record, status: int, steps: int) -> None:
    tally["runs"] += 1
    tally["steps"] += steps
    tally["endings"][status] += 1
