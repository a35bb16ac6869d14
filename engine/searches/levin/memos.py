"""Lets the census count most programs that end in a comparison without running them.

Most programs of a phase end in a comparison that fills the tape, since it has the most operands to choose. If it is
not taken, the program asks for more where there is no room, and is never counted. If it is taken, it is as good as
a jump to its target, for as long as the cells that it compares are not written. A *memo* says how such a run ended.
It holds for every sibling that

- is taken too, and has the same target,
- compares cells that the run did not write, and
- has the same value in any operand that the run saw, by reading it or by running it as code.
"""

from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Record, Records, jitable, record_type
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Rules
from levinscope.engine.searches.laps import cell_bit
from levinscope.engine.searches.levin.tally import Ending
from levinscope.engine.searches.outcome import Footprint

MOST_WORK_CELLS = 30  # a parent with more gets no memos

MEMO = record_type(
    "parent",  # the serial of the parent's frame; a memo with any other is stale
    "a",  # the first operand of the comparison that was run
    "changed",  # the set of work cells that the run wrote
    "status",  # this and the next two are its `Ending`
    "steps",
    "verdict",
)


class Memos(NamedTuple):
    """The memos by what their runs saw. Each array's first index is the target; negative ones count from its end."""

    saw_neither: Records
    saw_a: Records  # the walk is done with one value of a before it takes the next, so one memo for each target will do
    saw_b: Records  # by target and b


class Comparison(NamedTuple):
    """The operands of a program's last instruction."""

    a: int
    b: int
    target: int


def new_memos(rules: Rules, phase: int) -> Memos:
    addresses = min(rules.work_tape, MOST_WORK_CELLS) + phase + 1
    return Memos(np.zeros(addresses, MEMO), np.zeros(addresses, MEMO), np.zeros((addresses, addresses), MEMO))


@jitable
def remember(memos: Memos, parent: Record, comparison: Comparison, ending: Ending, footprint: Footprint) -> None:
    """Keeps a memo of a run, unless it could hold for no sibling."""
    a, b, target = comparison
    saw_both, changed_either = footprint.saw_a and footprint.saw_b, footprint.changed & (cell_bit(a) | cell_bit(b))
    if saw_both or changed_either or parent["used"] > MOST_WORK_CELLS:
        return
    if footprint.saw_a:
        memo = memos.saw_a[target]
    elif footprint.saw_b:
        memo = memos.saw_b[target, b]
    else:
        memo = memos.saw_neither[target]
    memo["parent"], memo["a"], memo["changed"] = parent["serial"], a, footprint.changed
    memo["status"], memo["steps"], memo["verdict"] = ending


@jitable
def recall(memos: Memos, parent: Record, comparison: Comparison) -> Ending:
    """How a comparison that is taken ends. Its status is RUNNING if no memo holds."""
    (a, b, target), serial = comparison, parent["serial"]
    if parent["used"] > MOST_WORK_CELLS:
        return Ending(p.RUNNING, 0, 0)
    memo = memos.saw_neither[target]
    if memo["parent"] != serial:
        memo = memos.saw_a[target]
        if memo["parent"] != serial or memo["a"] != a:
            memo = memos.saw_b[target, b]
    if memo["parent"] != serial or memo["changed"] & (cell_bit(a) | cell_bit(b)):
        return Ending(p.RUNNING, 0, 0)
    return Ending(memo["status"], memo["steps"], memo["verdict"])
