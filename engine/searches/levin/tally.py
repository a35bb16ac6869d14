"""What the census and the pruned search count in a chunk, and the fits that they list."""

from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Ints, Record, Records, jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Registers
from levinscope.engine.searches.stack import copy
from levinscope.engine.searches.tree import MAX_LENGTH

ENDLESS = len(p.STATUSES)  # after the statuses, `endings` counts the time-outs that were proved endless
MISSES, FITS, GENERALIZES = range(3)  # the verdicts on a run's weights

TALLY = np.dtype(
    [
        ("runs", np.int64),  # only a census knows this and the next two
        ("steps", np.int64),
        ("endings", np.int64, ENDLESS + 1),
        ("fit", np.int64),
        ("generalize", np.int64),
        ("effort", np.int64),  # the work done, in about the time of one step
        ("listed", np.int64),  # how many FIT records are filled in
    ],
    align=True,
)
FIT = np.dtype(
    [
        ("length", np.int64),
        ("cells", np.int64, MAX_LENGTH),
        ("runs", np.int64),  # in a census, the chunk's runs up to and with this one
        ("steps", np.int64),
        ("generalizes", np.int64),
        ("odds", np.float64),  # one over the chance of guessing it
        ("key", np.int64, MAX_LENGTH),  # in a pruned search, its `tree.order_key`
    ]
)


class Ending(NamedTuple):
    """What a run adds to a census."""

    status: int  # its place in `endings`; CONTINUE if it is not counted, and RUNNING if that is not known yet
    steps: int
    verdict: int


@jitable
def count_runs(tally: Record, ending: Ending, times: int) -> None:
    tally["runs"] += times
    tally["steps"] += times * ending.steps
    tally["endings"][ending.status] += times
    if ending.verdict != MISSES:
        tally["fit"] += times
        tally["generalize"] += times * (ending.verdict == GENERALIZES)


@jitable
def ending_of(end: Registers, lap: Record) -> int:
    """The place in `endings` of the run that has just ended."""
    return ENDLESS if end.status == p.TIME_LIMIT and lap["endless"] else end.status


@jitable
def is_new(end: Registers, length: int, phase: int, limit: int) -> bool:
    """Whether a run counts in this phase, because no earlier phase, with half the time, saw it end."""
    # `fetch` looks at the clock before the opcode, so these endings need time for a step that is never taken.
    time_needed = end.steps + (end.status == p.UNKNOWN_OPCODE or end.status == p.CUT_OFF)
    return length == phase or time_needed > limit // 2


@jitable
def list_fit(tally: Record, found: Records, cells: Ints, steps: int, generalizes: bool, odds: float) -> None:
    """Fills in the next FIT record, for the run that was counted last."""
    fit = found[tally["listed"]]
    tally["listed"] += 1
    fit["length"], fit["runs"], fit["steps"] = len(cells), tally["runs"], steps
    fit["generalizes"], fit["odds"] = generalizes, odds
    copy(cells, fit["cells"])
