"""A run cut into laps, one for each turn of a loop, with the variables and the output of each.

A loop is known by its *head*, an address that the pointer goes back to. A lap begins just before the head runs.
The run is counted once, a block of steps at a time, and a lap is worked out only when someone asks for it.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate
from typing import NamedTuple
from weakref import proxy

import numpy as np

from levinscope.engine.core.jit import Ints
from levinscope.engine.core.replay import Replay, reach
from levinscope.engine.machine.moment import work_cells_seen
from levinscope.engine.machine.run import MARK_KINDS, RAN, WEIGHT_WRITTEN, MachineState, Run

BLOCK = 1 << 14  # steps
MOST_LOOPS = 16
NEARLY = 0.6  # as a share


class Lap(NamedTuple):
    """The steps after `start`, up to and with `stop`."""

    number: int  # from 1; 0 is what runs before the loop
    start: int
    stop: int
    work: Ints  # the work cells at its end, from cell −1 down
    output: dict[int, int]  # the weights that it wrote, by index

    def value_of(self, cell: int) -> int | None:
        """None if the cell is not allocated."""
        return int(self.work[-cell - 1]) if -cell <= len(self.work) else None


@dataclass
class _Writing:
    """How many laps of one loop have written a weight, and which did so last."""

    laps: int = 0
    last: int = 0


class Laps:
    """A run without a loop has one lap for each step."""

    def __init__(self, replay: Replay[MachineState], run: Run) -> None:
        self.replay, self.run = replay, run
        self.head: int | None = None
        self._chosen: int | None = None
        self._edges = [0]  # the ticks between blocks
        self._runs: list[Counter[int]] = []  # how often each address ran, in each block
        self._total: Counter[int] = Counter()
        self._returned_to: set[int] = set()
        self._writing: dict[int, _Writing] = {}  # by head
        self._last_ran = -run.machine.work_tape - 1
        self._begun = [0]  # how many laps have begun by each edge
        weakly = proxy(self)  # a cycle would keep the replay
        self._starts_in = lru_cache(8)(partial(Laps._find_starts, weakly))
        self._lap = lru_cache(128)(partial(Laps._work_out, weakly))

    @property
    def counted(self) -> int:
        """The steps that have been cut into laps so far."""
        return self._edges[-1]

    @property
    def loops(self) -> list[int]:
        """Their heads."""
        return sorted(self._writing)

    def turns(self, head: int) -> int:
        return self._total[head]

    @property
    def numbers(self) -> range:
        """Of the laps so far. Lap 0 is left out if the run begins with the loop."""
        begins_with_loop = not self.counted or self.head is None or self._start_of(1) == 0
        return range(int(begins_with_loop), self._begun[-1] + 1)

    def count_on(self) -> bool:
        """Counts one more block, and says whether any recorded step was left to count."""
        start, stop = self.counted, min(self.counted + BLOCK, self.replay.recorded)
        if stop <= start:
            return False
        log = self.replay.log(start, stop)
        ran, writes = self._places(log, RAN), log[log[:, 1] % MARK_KINDS == WEIGHT_WRITTEN, 0] - start - 1
        runs = Counter(dict(zip(*(each.tolist() for each in np.unique(ran, return_counts=True)), strict=True)))
        self._returned_to.update(np.unique(ran[np.diff(ran, prepend=self._last_ran) <= 0]).tolist())
        for head in sorted(self._returned_to - self._writing.keys()):
            if self._total[head] + runs[head] > 1 and len(self._writing) < MOST_LOOPS:
                self._writing[head] = _Writing()
        for head, writing in self._writing.items():
            if len(writes) and (head in runs or self._total[head] > writing.last):
                laps = np.unique(self._total[head] + np.flatnonzero(ran == head).searchsorted(writes, "right"))
                writing.laps, writing.last = writing.laps + int((laps > writing.last).sum()), int(laps[-1])
        self._last_ran = int(ran[-1])
        self._edges.append(stop)
        self._runs.append(runs)
        self._total += runs
        self._begun.append(self._begun[-1] + self._begun_in(runs))
        self._follow(self._main_loop() if self._chosen is None else self._chosen)
        return True

    def choose(self, head: int) -> None:
        """Cuts the run by another of its `loops`."""
        self._chosen = head
        self._follow(head)

    def number_at(self, tick: int) -> int | None:
        """The lap of the step that has just run, if that is counted."""
        if not 0 < tick <= self.counted:
            return None
        block = bisect_left(self._edges, tick) - 1
        return self._begun[block] + int(self._starts_in(self.head, block).searchsorted(tick))

    def lap(self, number: int) -> Lap:
        stop = self._start_of(number + 1) if number < self._begun[-1] else self.counted
        return self._lap(number, self._start_of(number) if number else 0, stop)

    def variables(self) -> list[int]:
        """The work cells that the instructions name, or all of them where that is decided during the run."""
        run, cells = self.run, range(-1, -work_cells_seen(self.replay, self.run) - 1, -1)
        named: set[int] = set()
        for address in self._total:
            if address < 0 or (primitive := run.machine.instructions.primitives[run.cells[address]]).reads_weight:
                return list(cells)
            named.update(run.cells[address + 1 + i] for i, kind in enumerate(primitive.operands) if kind in "rw")
        return sorted((cell for cell in named if cell in cells), reverse=True)

    def _main_loop(self) -> int | None:
        """Of the loops that share the output out over nearly the most laps, the outermost."""
        least = NEARLY * max((writing.laps for writing in self._writing.values()), default=0)
        return min((head for head in self.loops if self._writing[head].laps >= least), key=self.turns, default=None)

    def _follow(self, head: int | None) -> None:
        if head != self.head:
            self.head = head
            self._begun = [0, *accumulate(map(self._begun_in, self._runs))]

    def _begun_in(self, runs: Counter[int]) -> int:
        return runs.total() if self.head is None else runs[self.head]

    def _places(self, log: Ints, kind: int) -> Ints:
        marks = log[:, 1]
        places: Ints = (marks[marks % MARK_KINDS == kind] - self.run.mark(kind, 0)) // MARK_KINDS
        return places

    def _start_of(self, number: int) -> int:
        block = bisect_right(self._begun, number - 1) - 1
        return int(self._starts_in(self.head, block)[number - 1 - self._begun[block]])

    def _find_starts(self, head: int | None, block: int) -> Ints:
        start, stop = self._edges[block : block + 2]
        if head is None:
            return np.arange(start, stop)
        return start + np.flatnonzero(self._places(self.replay.log(start, stop), RAN) == head)

    def _work_out(self, number: int, start: int, stop: int) -> Lap:
        if stop - start <= min(BLOCK, reach(self.run)):
            written = self._places(self.replay.log(start, stop), WEIGHT_WRITTEN)
            after = self.replay.at(stop)
        else:  # too long to replay, so it is judged by what it changed
            before, after = self.replay.at(start), self.replay.at(stop)
            written = np.flatnonzero((before.weights != after.weights) | (before.touched != after.touched))
        output = dict(zip(written.tolist(), after.weights[written].tolist(), strict=True))
        return Lap(number, start, stop, after.tape[: -after.now.used - 1 : -1].copy(), output)
