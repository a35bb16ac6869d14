"""Finds a few conditions that together pick out exactly the members of a set of numbers."""

from collections.abc import Sequence
from heapq import nsmallest
from math import lgamma, log
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Flags, Ints
from levinscope.engine.searches.propose.bank.columns import Calculator, bits_of

POOL = 150  # conditions kept
BEAM = 12  # conjunctions that are extended by another condition
MOST_CONDITIONS = 4
SAMPLE = 24
JOINING_BITS = 3
SLACK_BITS = 12  # `bits_of` overprices, and a short list is no cheaper on the tape than a rule is


class Conjunction(NamedTuple):
    """Conditions on `m` that every member meets. Bit i of `passing` is set if the i-th outsider meets them too."""

    bits: float
    conditions: tuple[str, ...]
    passing: int


class Separation:
    """The search for the cheapest conjunction that holds for all the members, and for none of the outsiders."""

    def __init__(self, members: Ints, outsiders: Ints, calculator: Calculator) -> None:
        self.members, self.outsiders, self.calculator = members, outsiders, calculator
        self._nothing = Conjunction(0, (), (1 << len(outsiders)) - 1)
        self.bits_to_beat = self._total_bits(self._nothing) + SLACK_BITS
        self.sample = np.concatenate([_spread(outsiders)] * 2)
        self._pool: dict[int, Conjunction] = {}
        self._work: dict[str, int] = {}
        self._changed = False

    def add(self, condition: str) -> None:
        """Keeps the condition if all members meet it. An outsider for which it is undefined counts as meeting it."""
        bits, before = bits_of(condition) + JOINING_BITS, self.calculator.work
        if condition in self._work or bits >= self.bits_to_beat:
            return
        values = self.calculator.values(condition, {"m": self.members})
        if values.ndim == 0 or (values <= 0).any():
            return
        flags = self.calculator.values(condition, {"m": self.outsiders}) != 0
        self._work[condition] = self.calculator.work - before
        passing = int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
        known = self._pool.get(passing)
        if passing != self._nothing.passing and (known is None or bits < known.bits):
            self._pool[passing] = Conjunction(bits, (condition,), passing)
            self._changed = True

    def most_telling(self, rejects: Flags, bits: Sequence[float] | Ints, count: int) -> list[int]:
        """Of conditions that all members meet, those worth adding, from which of the sample each one rejects.

        The sample's first half is spread over all outsiders, and its second over those that are hardest to reject.
        """
        chosen: list[int] = []
        for half in (rejects[:, :SAMPLE], rejects[:, SAMPLE:]):
            share = half.mean(axis=1)
            scores = np.asarray(bits) + [self._picking_bits(round(each)) for each in (1 - share) * self._hard]
            useful = np.flatnonzero(share)
            chosen += useful[np.argsort(scores[useful], kind="stable")[:count]].tolist()
        return list(dict.fromkeys(chosen))

    @property
    def _hard(self) -> int:
        return min(len(self.outsiders), 4 * len(self.members))

    def improved(self) -> list[str]:
        """The conditions of a conjunction that beats all before it, if there is one, with the quickest first."""
        if not self._changed:
            return []
        self._changed = False
        pool = nsmallest(POOL, self._pool.values(), key=self._total_bits)
        self._pool = {each.passing: each for each in pool}
        beam, exact, closest = [self._nothing], [], self._nothing
        for _ in range(MOST_CONDITIONS):
            longer = self._extended(beam, pool)
            exact += [longer.pop(0)] if 0 in longer else []
            beam = nsmallest(BEAM, longer.values(), key=self._total_bits)
            closest = min([closest, *beam[:1]], key=self._total_bits)
        self.sample[SAMPLE:] = _spread(self.outsiders[self._flags(closest.passing)])
        if not exact:
            return []
        best = min(exact)
        self.bits_to_beat = best.bits
        return sorted(best.conditions, key=self._work.__getitem__)

    def _extended(self, beam: list[Conjunction], pool: list[Conjunction]) -> dict[int, Conjunction]:
        longer: dict[int, Conjunction] = {}
        for first in beam:
            for second in pool:
                bits = first.bits + second.bits
                if bits < self.bits_to_beat - 1e-9:
                    passing = first.passing & second.passing
                    if passing != first.passing and (passing not in longer or bits < longer[passing].bits):
                        longer[passing] = Conjunction(bits, first.conditions + second.conditions, passing)
        self.calculator.work += len(beam) * len(pool) * 10 + len(longer) * (200 + len(self.outsiders) // 50)
        return longer

    def _total_bits(self, conjunction: Conjunction) -> float:
        return conjunction.bits + self._picking_bits(conjunction.passing.bit_count())

    def _picking_bits(self, passing: int) -> float:
        """What it takes to pick the members out from among themselves and so many outsiders."""
        count = len(self.members)
        return (lgamma(count + passing + 1) - lgamma(count + 1) - lgamma(passing + 1)) / log(2)

    def _flags(self, passing: int) -> Flags:
        packed = np.frombuffer(passing.to_bytes(len(self.outsiders) // 8 + 1, "little"), np.uint8)
        return np.unpackbits(packed, count=len(self.outsiders), bitorder="little").astype(np.bool_)


def _spread(numbers: Ints) -> Ints:
    """Steps of the golden ratio, since equal steps would keep to a few residues."""
    return numbers[(np.arange(SAMPLE) * 0.6180339887 % 1 * len(numbers)).astype(np.int64)]
