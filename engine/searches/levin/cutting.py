"""Cuts a phase into chunks that hold about as much work each.

The tree is lopsided: nearly all of it lies below ALLOCATE. So a stem is lengthened, a cell at a time, only while an
estimate of the work below it is too large. No result depends on the estimate.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from levinscope.engine.core.errors import InputError
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.tree import BRIEF_STEPS, SHORTEST_LIMIT, Stem, work_cells_of_parent

# Work is counted in runs, of which a thread makes some ten million a second.
SMALL_CHUNK, LARGE_CHUNK = 50_000, 20_000_000
CHUNKS_PER_THREAD = 3
TEMPLATE_POWER = 0.6  # n choices of operands take about n to this power of templates
TEMPLATE_WORK = 4


class Cut(NamedTuple):
    stem: Stem
    work: float  # an estimate, of all the programs that begin with it


class Family(NamedTuple):
    opcode: int
    length: int  # of its programs
    operands: list[range]
    targets: int  # how many places it can jump to, or 0
    going_on: float  # about what share of its programs ask for more
    cells: Sequence[int]  # the numbers of work cells that they may have by then


class Estimates:
    """About how many runs a search makes in each part of the tree."""

    def __init__(self, machine: Machine, prune: bool) -> None:
        self.machine = machine
        self.power, self.unit = (TEMPLATE_POWER, TEMPLATE_WORK) if prune else (1.0, 1)
        table, by_rank = machine.instructions.table, machine.instructions.by_rank.tolist()
        names = table.dtype.names or ()
        # A dictionary is read many times as fast as a record.
        self._rows: dict[int, Any] = {each: {name: table[each][name].tolist() for name in names} for each in by_rank}
        self.families, self.below = cache(self._families), cache(self._below)

    def _families(self, start: int, used: int) -> list[Family]:
        """Of a parent of that length with that many work cells, in order."""
        families = []
        for opcode, row in self._rows.items():
            length, does = start + row["size"], row["behaviour"]
            bounds = [p.operand_range(row, i, length, used, self.machine.work_tape) for i in range(row["size"] - 1)]
            operands = [range(first, last + 1) for first, last in bounds]
            if all(operands):
                targets = len(operands[-1]) if row["writes"] == p.POINTER else 0
                going_on = {p.STOP: 0, p.JUMP: 1 / (targets or 1), p.JUMPLEQ: 0.4, p.READ_WEIGHT: 0.1}.get(does, 1)
                sign = (does == p.ALLOCATE) - (does == p.FREE)
                cells = [used + sign * count for count in operands[0]] if sign else [used]
                families.append(Family(opcode, length, operands, targets, going_on, cells))
        return families

    def _below(self, phase: int, start: int, used: int) -> float:
        families = self.families(start, used) if phase - start > 1 else []
        return sum(self.within(phase, family, 0) for family in families if family.length <= phase)

    def within(self, phase: int, family: Family, fixed: int) -> float:
        """For the programs of a family that have given values in the first `fixed` operands."""
        choices = math.prod(map(len, family.operands[fixed:]))
        if family.length >= phase - 1:  # only its jumps are run, and most comparisons leave that to a sibling
            return self.unit * (
                1 + math.sqrt(choices / (family.targets or 1)) ** self.power * min(choices, family.targets)
            )
        below = sum(self.below(phase, family.length, used) for used in family.cells) / len(family.cells)
        return float(choices**self.power * (self.unit + family.going_on * below))


@lru_cache(8)
def estimates(machine: Machine, prune: bool) -> Estimates:
    return Estimates(machine, prune)


class Resuming:
    """Keeps a cutter to the programs that the walk reaches later than all that begin with `after`, if that is given."""

    def __init__(self, after: Stem) -> None:
        self.after = after

    def leads_on(self, stem: Stem) -> bool:
        """Whether only a part of what begins with the stem is done, so that it has to be cut."""
        return len(stem) < len(self.after) and stem == self.after[: len(stem)]

    def longer(self, stem: Stem, cells: Sequence[int]) -> list[Stem]:
        """The stem with each of those cells added, but for the ones that are done."""
        if self.leads_on(stem):
            if self.after[len(stem)] not in cells:
                raise self._no_such_place()
            cells = cells[cells.index(self.after[len(stem)]) + (len(self.after) == len(stem) + 1) :]
        return [(*stem, cell) for cell in cells]

    def whole(self, stem: Stem) -> Stem:
        """For a stem that cannot be cut."""
        if self.leads_on(stem):
            raise self._no_such_place()
        return stem

    def _no_such_place(self) -> InputError:
        return InputError(f"the saved search stopped at {list(self.after)}, a place that this search does not pass")


class Cutter(Resuming):
    """Gives the cuts of a phase in order. Every program that is counted begins with exactly one of their stems.

    It cuts no more than the threads need, since each chunk costs time in Python, and no template spans two.
    """

    def __init__(self, estimates: Estimates, phase: int, after: Stem, threads: int) -> None:
        super().__init__(after)
        self.estimates, self.phase = estimates, phase
        share = estimates.below(phase, 0, 0) / (CHUNKS_PER_THREAD * threads)
        self.most_work = min(max(share, SMALL_CHUNK), LARGE_CHUNK)

    def below(self, parent: Stem, used: int) -> Iterator[Cut]:
        work, families = self.estimates.below(self.phase, len(parent), used), self.estimates.families(len(parent), used)
        by_opcode = {family.opcode: family for family in families if family.length <= self.phase}
        if not by_opcode or self._is_chunk(parent, work):
            yield Cut(self.whole(parent), work)
        else:
            for stem in self.longer(parent, list(by_opcode)):
                yield from self._within_family(stem, by_opcode[stem[-1]], 0)

    def _within_family(self, stem: Stem, family: Family, fixed: int) -> Iterator[Cut]:
        """The stem ends with the family's opcode, and `fixed` of its operands."""
        if len(stem) == family.length:
            steps = SHORTEST_LIMIT if self.leads_on(stem) else BRIEF_STEPS
            used = work_cells_of_parent(self.estimates.machine, stem, steps)
            yield from [Cut(self.whole(stem), 1.0)] if used is None else self.below(stem, used)
        elif self._is_chunk(stem, work := self.estimates.within(self.phase, family, fixed)):
            yield Cut(stem, work)
        else:
            for longer in self.longer(stem, family.operands[fixed]):
                yield from self._within_family(longer, family, fixed + 1)

    def _is_chunk(self, stem: Stem, work: float) -> bool:
        return work <= self.most_work and not self.leads_on(stem)
