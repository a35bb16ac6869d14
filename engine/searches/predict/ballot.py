"""Counts the votes of the programs found for a sequence, and picks the explanations to show.

A program has the mass 2^-bits. It votes with most of that for the value that it writes next, and with the rest, its
*doubt*, for the values that nobody proposed: the doubt stands for the programs that the search did not find.
The listing writes no next value, and lends a little of its mass to the programs that do, however long they are.
"""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

from levinscope.engine.machine.expressions import WIDEST
from levinscope.engine.machine.prefix_code import number_bits
from levinscope.engine.machine.readable.code import readable
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.predict.coverage import Coverage
from levinscope.engine.searches.predict.explanations import Explained, Explanation, NextValue
from levinscope.engine.searches.propose.tapes.confirming import Confirmed, Ending
from levinscope.engine.searches.propose.tapes.listing import listing, listing_bits, stores_the_numbers

MOST_EXPLANATIONS = 5  # beside the listing
MOST_VALUES = 10
LENT = 1 / 8  # of the share of the programs that write no next value, to those that do
PRICE_OF_REACH = 16  # bits; a program that goes on further stands for its group if it is no more than this longer


class Ballot:
    """The programs that write one sequence. The machine has a weight for each term, and for each that is to follow."""

    def __init__(self, sequence: tuple[int, ...], machine: Machine) -> None:
        self._sequence, self._machine = sequence, machine
        self._terms = machine.weight_count - len(sequence)
        self._listing_bits = listing_bits(sequence, machine)
        cells = listing(sequence, machine)
        fits = cells and len(sequence) <= machine.max_steps
        self._listing = Confirmed(cells, self._listing_bits, (), Ending.STOPS) if cells and fits else None
        self._programs: dict[Confirmed, bool] = {}  # with whether each is a rule
        self.add([self._listing] if self._listing else [])

    def add(self, programs: Iterable[Confirmed]) -> None:
        for each in programs:
            self._programs[each] = not stores_the_numbers(each.cells, self._sequence, self._machine)

    def counted(self, coverage: Coverage) -> Explained:
        programs = sorted(self._programs, key=lambda each: (each.bits, each.cells))
        can_list = math.isfinite(self._listing_bits)
        unloaded = [self._listing_bits] * (can_list and not self._listing)  # too long to run, but it has its mass
        mass_bits = _summed([*(each.bits for each in programs), *unloaded])
        values = self._next_values(programs, mass_bits)
        return Explained(
            self._sequence,
            self._explanations(programs, mass_bits),
            values,
            1 - math.fsum(each.probability for each in values),
            self._listing_bits if can_list else None,
            mass_bits if math.isfinite(mass_bits) else None,
            len(programs),
            coverage,
        )

    def _next_values(self, programs: Sequence[Confirmed], mass_bits: float) -> list[NextValue]:
        voters: dict[int, list[Confirmed]] = {}
        for each in programs:
            if each.continuation:
                voters.setdefault(each.continuation[0], []).append(each)
        voting_bits = _summed([each.bits for each in programs if each.continuation])
        share = LENT + (1 - LENT) * 2 ** (mass_bits - voting_bits) if voters else 0
        values = []
        for value, group in voters.items():
            probability = share * math.fsum(2 ** (voting_bits - each.bits) * (1 - self._doubt(each)) for each in group)
            values += [NextValue(value, probability, list(group[0].cells))] * (probability > 0)
        return sorted(values, key=lambda each: -each.probability)[:MOST_VALUES]

    def _doubt(self, program: Confirmed) -> float:
        """2 / (4 + k²), where k is how many terms' worth of bits the program saves."""
        data = self._listing_bits
        if not math.isfinite(data):
            data = sum(map(number_bits, self._sequence))
        terms_saved = len(self._sequence) * max(0, 1 - program.bits / data) if self._programs[program] else 0
        return 2 / (4 + terms_saved**2)

    def _explanations(self, programs: Sequence[Confirmed], mass_bits: float) -> list[Explanation]:
        """One for each group of programs, but for those that look like an earlier one as far as they are shown."""
        shown: dict[tuple[int, ...] | None, tuple[Confirmed, list[Confirmed]]] = {}
        groups = [(self._standing_for(group), group) for group in _alike(programs, self._listing)]
        for program, group in sorted(groups, key=lambda pair: pair[0].bits):
            start = program.continuation[: max(1, self._terms)]
            if program is self._listing:
                shown[None] = program, group
            elif len(shown.keys() - {None}) < MOST_EXPLANATIONS:
                shown.setdefault(start, (program, group))
        return [self._explanation(program, group, mass_bits) for program, group in shown.values()]

    def _standing_for(self, group: Sequence[Confirmed]) -> Confirmed:
        near = (each for each in group if each.bits <= group[0].bits + PRICE_OF_REACH)
        return max(near, key=lambda each: min(len(each.continuation), self._terms))

    def _explanation(self, program: Confirmed, group: Sequence[Confirmed], mass_bits: float) -> Explanation:
        continuation = list(program.continuation[: self._terms])
        return Explanation(
            list(program.cells),
            program.bits,
            _code(program.cells, self._machine) if program is not self._listing else _listing_code(self._sequence),
            continuation,
            self._why_it_ends(program.ending) if len(continuation) < self._terms else "",
            self._listing_bits - program.bits if math.isfinite(self._listing_bits) else None,
            is_listing=program is self._listing,
            is_rule=self._programs[program],
            programs=len(group),
            share=min(1.0, 2 ** (mass_bits - _summed([each.bits for each in group]))),
        )

    def _why_it_ends(self, ending: Ending) -> str:
        most = self._machine.instructions.max_value
        if ending is Ending.OUT_OF_RANGE:
            return f"a value passes ±{'10^18' if most == WIDEST else f'{most:,}'}"
        return f"its {self._machine.max_steps:,} steps run out" if ending is Ending.OUT_OF_STEPS else "it stops"


def _summed(bits: Sequence[float]) -> float:
    """The bits of a sum of masses, worked out so that nothing underflows."""
    least = min(bits, default=math.inf)
    return least - math.log2(math.fsum(2 ** (least - each) for each in bits)) if bits else least


def _alike(programs: Sequence[Confirmed], listed: Confirmed | None) -> list[list[Confirmed]]:
    """Groups those that go on alike. The listing heads a group of its own, with the longer programs that are mute."""
    groups: list[list[Confirmed]] = []
    by_next: dict[tuple[int, ...], list[list[Confirmed]]] = {}
    for program in programs:
        near = by_next.setdefault(program.continuation[:1], [])
        group = next((each for each in near[::-1] if all(_agree(program, other) for other in each)), None)
        if group is None or program is listed:
            groups.append(group := [])
            near.append(group)
        group.append(program)
    return groups


def _agree(one: Confirmed, other: Confirmed) -> bool:
    """Whether they write the same, as far as the machine's limits let both go."""
    short, long = sorted((one, other), key=lambda each: len(each.continuation))
    if short.ending is Ending.STOPS:
        return short.continuation == long.continuation
    return short.continuation == long.continuation[: len(short.continuation)]


@lru_cache(64)
def _code(cells: tuple[int, ...], machine: Machine) -> str:
    explained = readable(cells, machine)
    return explained.code or f"# {explained.reason}\n"


def _listing_code(sequence: Sequence[int]) -> str:
    return "".join(f"print({term})\n" for term in sequence)
