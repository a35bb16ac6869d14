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
SMALL_CHUNK, LARGE_CHUNK = 100_000, 20_000_000
LARGE_PRUNED_CHUNK = 200_000_000  # a cut through an operand parts templates, and so multiplies the work
TEMPLATE_POWER = 0.6  # n choices of operands take about n to this power of templates
TEMPLATE_WORK = 4
GOING_ON = {p.STOP: 0.0, p.JUMPLEQ: 0.4, p.READ_WEIGHT: 0.1}  # the share of a family that asks for more, if not all


class Cut(NamedTuple):
    stem: Stem
    work: float  # an estimate, of all the programs that begin with it


class Family(NamedTuple):
    opcode: int
    length: int  # of its programs
    operands: list[range]
    as_parents: float  # the work of running them all
    as_leaves: float  # and of counting them where at most one cell may follow
    going_on: float  # for how many of them the walk goes on below
    cells: Sequence[int]  # the numbers of work cells that those may have


class Estimates:
    """About how much work a search has in each part of the tree."""

    def __init__(self, machine: Machine, prune: bool) -> None:
        self.machine, self.prune = machine, prune
        self.power, self.unit = (TEMPLATE_POWER, TEMPLATE_WORK) if prune else (1.0, 1)
        table, by_rank = machine.instructions.table, machine.instructions.by_rank.tolist()
        names, rows = table.dtype.names or (), table.tolist()
        # A dictionary is read many times as fast as a record.
        self._rows: dict[int, Any] = {opcode: dict(zip(names, rows[opcode], strict=True)) for opcode in by_rank}
        for row in self._rows.values():
            row["kinds"] = row["kinds"].tolist()
        self._known_families, self.below = cache(self._families), cache(self._below)

    def _families(self, start: int, used: int, room: int) -> list[Family]:
        families = []
        for opcode, row in self._rows.items():
            if row["size"] > room:
                break
            length, does, operands, choices = start + row["size"], row["behaviour"], [], 1
            for operand in range(row["size"] - 1):
                first, last = p.operand_range(row, operand, length, used, self.machine.work_tape)
                operands.append(range(first, last + 1))
                choices *= len(operands[-1])
            if choices:
                runs, targets = choices**self.power, len(operands[-1]) if row["writes"] == p.POINTER else 0
                # Of leaves, only jumps are run, and most comparisons leave that to a sibling.
                leaves = 1 + targets * math.sqrt(choices / (targets or 1)) ** self.power
                going_on = runs * (1 / targets if does == p.JUMP else GOING_ON.get(does, 1))
                sign = (does == p.ALLOCATE) - (does == p.FREE)
                cells = [used + sign * count for count in operands[0]] if sign else [used]
                families.append(Family(opcode, length, operands, self.unit * runs, self.unit * leaves, going_on, cells))
        return families

    def of_parent(self, phase: int, start: int, used: int) -> list[Family]:
        """The families of a parent of that length with that many work cells, in order."""
        return self._known_families(start, used, min(phase - start, p.LONGEST_INSTRUCTION))

    def _below(self, phase: int, start: int, used: int) -> float:
        return sum([self.within(phase, family) for family in self.of_parent(phase, start, used)])

    def within(self, phase: int, family: Family) -> float:
        if family.length >= phase - 1:
            return family.as_leaves
        below = 0.0
        for used in family.cells:
            below += self.below(phase, family.length, used)
        return family.as_parents + family.going_on * below / len(family.cells)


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

    It aims at so many `parts` and cuts no further, since each chunk costs time in Python, and no template spans two.
    """

    def __init__(self, estimates: Estimates, phase: int, after: Stem, parts: int) -> None:
        super().__init__(after)
        self.estimates, self.phase = estimates, phase
        largest = LARGE_PRUNED_CHUNK if estimates.prune else LARGE_CHUNK
        self.most_work = min(max(estimates.below(phase, 0, 0) / parts, SMALL_CHUNK), largest)

    def below(self, parent: Stem, used: int) -> Iterator[Cut]:
        work = self.estimates.below(self.phase, len(parent), used)
        families = {family.opcode: family for family in self.estimates.of_parent(self.phase, len(parent), used)}
        if not families or self._is_chunk(parent, work):
            yield Cut(self.whole(parent), work)
        else:
            for stem in self.longer(parent, list(families)):
                family = families[stem[-1]]
                yield from self._within_family(stem, family.operands, self.estimates.within(self.phase, family))

    def _within_family(self, stem: Stem, operands: list[range], work: float) -> Iterator[Cut]:
        """`operands` are those that the stem leaves open."""
        if not operands:
            steps = SHORTEST_LIMIT if self.leads_on(stem) else BRIEF_STEPS
            used = work_cells_of_parent(self.estimates.machine, stem, steps)
            yield from [Cut(self.whole(stem), 1.0)] if used is None else self.below(stem, used)
        elif self._is_chunk(stem, work):
            yield Cut(stem, work)
        else:
            for longer in self.longer(stem, operands[0]):
                yield from self._within_family(longer, operands[1:], work / len(operands[0]) ** self.estimates.power)

    def _is_chunk(self, stem: Stem, work: float) -> bool:
        return work <= self.most_work and not self.leads_on(stem)
