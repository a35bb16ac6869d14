"""Counts the census's last instructions from their parent's state, without running them.

A *leaf* is a child that no cell may follow, or only STOP. So it adds at most one run to the census: its own, or that
of itself and STOP. Nearly every program of a phase is a leaf, and the ending of most can be foreseen.
"""

from typing import NamedTuple

from levinscope.engine.core.jit import Record, jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Registers, Rules, fetch, is_taken, is_weight_number
from levinscope.engine.searches.barren import ENDINGS, is_barren
from levinscope.engine.searches.levin.memos import Comparison, Memos, recall
from levinscope.engine.searches.levin.tally import ENDLESS, Ending, count_runs
from levinscope.engine.searches.stack import Stack
from levinscope.engine.searches.tree import SHORTEST_LIMIT


class Leaves(NamedTuple):
    """A family of leaves, of which one is on the tape."""

    depth: int  # of the parent's frame
    length: int
    room: int  # 1 if STOP follows, else 0
    steps: int  # the parent's
    verdict: int  # on the parent's weights
    listed: int  # the least verdict that is still listed; a run that gets it has to be made


@jitable
def is_brisk(frame: Record) -> bool:
    """Whether a parent leaves every descendant the time for two more steps, as all that is foreseen here takes."""
    return bool(frame["steps"] + 2 <= SHORTEST_LIMIT)


@jitable
def count_foreseen(rules: Rules, stack: Stack, memos: Memos, leaves: Leaves, tally: Record) -> bool:
    """Counts the leaf on the tape and some of the siblings after it, and leaves the last of them on the tape.

    Gives False if it came to one that has to be run. Then that one is on the tape.
    """
    start = stack.frames[leaves.depth]["length"]
    row = rules.table[stack.memory.tape[start]]
    if row["writes"] == p.POINTER:
        return _count_jumps(rules, stack, memos, leaves, row["compares"] != 0, tally)
    if row["reads_weight"] or row["behaviour"] == p.WRITE_WEIGHT:
        return _count_by_number(rules, stack, leaves, row["reads_weight"] != 0, tally)
    if is_barren(rules, row, 0, ENDINGS):  # it writes no weight and cannot end the run
        return _count_alike(stack, leaves, start + 1, _asks_for_more(leaves), tally)
    return row["behaviour"] == p.STOP and leaves.room > 0  # it was counted a phase ago


@jitable
def _count_jumps(rules: Rules, stack: Stack, memos: Memos, leaves: Leaves, compares: bool, tally: Record) -> bool:
    """Goes through the targets of a JUMP, or of a comparison of two given cells."""
    tape, frame, cell = stack.memory.tape, stack.frames[leaves.depth], leaves.length - 1
    a, b = tape[frame["length"] + 1], tape[cell - 1]
    x, y = (_content(stack, leaves, a), _content(stack, leaves, b)) if compares else (0, 0)
    if not is_taken(x, y) and b != cell:  # the targets rise, which can only help where b reads the target
        return _count_alike(stack, leaves, cell, _asks_for_more(leaves), tally)
    for target in range(tape[cell], stack.last[cell] + 1):
        tape[cell], ending = target, _asks_for_more(leaves)
        if not compares or is_taken(target if a == cell else x, target if b == cell else y):
            ending = recall(memos, frame, Comparison(a, b, target)) if compares else _unforeseen()
            if ending.status == p.RUNNING:
                ending = _on_landing(rules, stack, leaves, target)
        if not _count(leaves, ending, 1, tally):
            return False
    return True


@jitable
def _on_landing(rules: Rules, stack: Stack, leaves: Leaves, target: int) -> Ending:
    """How a run ends whose jump leads to itself, or to no instruction at all."""
    tape, frame, limit = stack.memory.tape, stack.frames[leaves.depth], SHORTEST_LIMIT << leaves.room
    if target == frame["length"]:
        return Ending(ENDLESS, limit, leaves.verdict)
    if target == leaves.length:
        return _asks_for_more(leaves)
    tape[target] = _content(stack, leaves, target)  # a sibling's run may have changed it
    landed = Registers(p.RUNNING, target, leaves.steps + 1, frame["used"], frame["written"])
    status = fetch(rules, tape, leaves.length, limit, landed)
    return _unforeseen() if status == p.RUNNING else _ends_at_once(leaves, status)


@jitable
def _count_by_number(rules: Rules, stack: Stack, leaves: Leaves, reads_weight: bool, tally: Record) -> bool:
    """Goes through the second operands of a READ_WEIGHT or a WRITE_WEIGHT. Two contents decide whether it faults."""
    tape, used, cell = stack.memory.tape, stack.frames[leaves.depth]["used"], leaves.length - 1
    for b in range(tape[cell], stack.last[cell] + 1):
        tape[cell] = b
        x, number = _content(stack, leaves, tape[cell - 1]), _content(stack, leaves, b)
        if not reads_weight and abs(x) > rules.max_value:
            ending = _ends_at_once(leaves, p.WEIGHT_SIZE)
        elif not is_weight_number(number, len(stack.memory.weights)):
            ending = _ends_at_once(leaves, p.WEIGHT_INDEX)
        elif reads_weight and not -used <= x < 0:
            ending = _ends_at_once(leaves, p.ILLEGAL_WRITE)
        elif not reads_weight and leaves.room:  # STOP follows, and the new weight has to be judged
            return False
        else:
            ending = _asks_for_more(leaves)
        if not _count(leaves, ending, 1, tally):
            return False
    return True


@jitable
def _count_alike(stack: Stack, leaves: Leaves, first_cell: int, ending: Ending, tally: Record) -> bool:
    """Counts the leaf on the tape, and every later one that differs from it only from that cell on."""
    tape, later = stack.memory.tape, 0
    for cell in range(first_cell, leaves.length):
        later = later * (stack.last[cell] - stack.first[cell] + 1) + stack.last[cell] - tape[cell]
    if not _count(leaves, ending, 1 + later, tally):
        return False
    for cell in range(first_cell, leaves.length):
        tape[cell] = stack.last[cell]
    return True


@jitable
def _count(leaves: Leaves, ending: Ending, times: int, tally: Record) -> bool:
    """Gives False if the leaf has to be run after all."""
    if ending.status == p.CONTINUE:
        return True
    if ending.status == p.RUNNING or ending.verdict >= leaves.listed:
        return False
    count_runs(tally, ending, times)
    return True


@jitable
def _asks_for_more(leaves: Leaves) -> Ending:
    """For a leaf that does so after one step, with its parent's weights."""
    return Ending(p.STOPPED if leaves.room else p.CONTINUE, leaves.steps + 2, leaves.verdict)


@jitable
def _ends_at_once(leaves: Leaves, status: int) -> Ending:
    """For a leaf that does so after one step, with its parent's weights. One with room was counted a phase ago."""
    return Ending(p.CONTINUE if leaves.room else status, leaves.steps + 1, leaves.verdict)


@jitable
def _unforeseen() -> Ending:
    return Ending(p.RUNNING, 0, 0)


@jitable
def _content(stack: Stack, leaves: Leaves, address: int) -> int:
    """Of a cell, as the leaf's last instruction first reads it."""
    return int(stack.memory.tape[address] if address >= 0 else stack.saved_work[leaves.depth, -1 - address])
