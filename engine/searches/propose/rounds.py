"""The search for programs that write a sequence: propose, compile, confirm, shorten.

A round is a fixed number of slices of each proposer, and what they give is taken in a fixed order. So threads and
timing change only where the work is cut off.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from levinscope.engine.core.jobs import Work, in_order
from levinscope.engine.machine.compiler.tapes import tapes_of
from levinscope.engine.machine.prefix_code import tape_bits
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.propose.derived.transforms import derived, rebuilt
from levinscope.engine.searches.propose.proposal import Proposal
from levinscope.engine.searches.propose.proposers import FAMILIES
from levinscope.engine.searches.propose.tapes.confirming import Confirmed, Confirmer
from levinscope.engine.searches.propose.tapes.shortening import shortened

STRETCH = 24  # terms past the sequence, by which programs are told apart
SHORTENED = 3  # how many of the best ways to go on have their program shortened
WITHIN_REACH = 20  # bits; shortening is not tried on a program that is further behind the best

Tape = tuple[int, ...]


class Source(NamedTuple):
    """A search that gives proposals, or finished tapes, a slice at a time."""

    work: Iterator[Sequence[Proposal | Tape]]
    slices: int  # in each round


class Rounds:
    """The rounds on one sequence. `others` are more searches, whose tapes are confirmed and shortened alike."""

    def __init__(
        self, sequence: Sequence[int], machine: Machine, others: Iterable[Source] = (), further: int = STRETCH
    ) -> None:
        self._sequence, self._machine = tuple(sequence), machine
        self._derived = derived(sequence)
        self._confirmer = Confirmer(sequence, machine, max(further, STRETCH))
        targets = [each.target for each in self._derived]
        self._plain = [Source(each.propose(targets), each.slices) for each in FAMILIES if not each.compiled]
        self._compiled = [Source(each.propose(targets), each.slices) for each in FAMILIES if each.compiled]
        self._compiled += others
        self._ended: set[Source] = set()
        self._best_parts: dict[int, tuple[float, str]] = {}  # by target, the bits and text of its best sketch
        self._tried: set[str | Tape] = set()
        self._shortened: set[Tape] = set()
        self.found: list[Confirmed] = []  # in the order of finding
        self.done = 0  # rounds

    @property
    def exhausted(self) -> bool:
        """Whether every search has come to its end."""
        return len(self._ended) == len(self._plain) + len(self._compiled)

    def next_round(self, threads: int) -> Work[list[Confirmed]]:
        """Yields every few hundredths of a second the programs that are new, which mostly are none."""
        if self.done:
            yield from self._search([*self._plain, *self._compiled], threads)
        else:  # the first answer does not wait for the compiler, nor share the interpreter with it
            yield from self._search(self._plain, 1)
            self._confirmer.compile()
            yield from self._search(self._compiled, threads)
        for each in self._worth_shortening():
            cells = shortened(each.cells, self._sequence, self._machine)
            self._shortened |= {each.cells, cells}
            yield self._first_confirmed([cells])
        self.done += 1

    def _search(self, sources: Sequence[Source], threads: int) -> Work[list[Confirmed]]:
        with closing(in_order((self._slices(each) for each in sources if each not in self._ended), threads)) as work:
            for pieces in work:
                for given in (each for piece in pieces for each in piece):
                    if isinstance(given, Proposal):
                        yield [each for sketch in self._whole_sketches(given) for each in self._compiled_from(sketch)]
                    else:
                        yield self._first_confirmed([given])
                yield []

    def _slices(self, source: Source) -> Iterator[Sequence[Proposal | Tape]]:
        count = 0
        for piece in islice(source.work, source.slices):
            count += 1
            yield piece
        if count < source.slices:
            self._ended.add(source)

    def _whole_sketches(self, proposal: Proposal) -> list[str]:
        """The sketches of the user's sequence that follow from it. Of each interleaved part, only the best is used."""
        index, sketch = proposal
        if self._derived[index].parts:
            tapes = self._tapes(sketch)
            if not tapes or (index in self._best_parts and self._bits(tapes[0]) >= self._best_parts[index][0]):
                return []
            self._best_parts[index] = self._bits(tapes[0]), sketch
        return rebuilt(self._derived, index, sketch, {part: text for part, (_, text) in self._best_parts.items()})

    def _compiled_from(self, sketch: str) -> list[Confirmed]:
        if sketch in self._tried:
            return []
        self._tried.add(sketch)
        return self._first_confirmed(self._tapes(sketch))

    def _tapes(self, sketch: str) -> list[Tape]:
        return sorted(tapes_of(sketch, self._machine), key=self._bits)

    def _bits(self, cells: Tape) -> float:
        return tape_bits(cells, self._machine.instructions)

    def _first_confirmed(self, tapes: Sequence[Tape]) -> list[Confirmed]:
        """The first of the tapes that writes the sequence, unless it is known already."""
        for cells in tapes:
            if cells in self._tried:
                break
            self._tried.add(cells)
            if confirmed := self._confirmer.confirmed(cells):
                self.found.append(confirmed)
                return [confirmed]
        return []

    def _worth_shortening(self) -> list[Confirmed]:
        """The shortest program for each of the best few ways to go on, unless it has been shortened."""
        leaders: dict[Tape, Confirmed] = {}
        for each in sorted(self.found, key=lambda each: each.bits):
            leaders.setdefault(each.continuation, each)
        best = list(leaders.values())[:SHORTENED]
        return [e for e in best if e.cells not in self._shortened and e.bits <= best[0].bits + WITHIN_REACH]
