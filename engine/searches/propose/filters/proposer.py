"""Proposes increasing sequences as "the numbers m such that…", such as the primes that leave 1 when divided by 4."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import gcd

import numpy as np

from levinscope.engine.searches.propose.bank.columns import Calculator, in_turns
from levinscope.engine.searches.propose.filters.conditions import (
    FIRST_TEMPLATES,
    TEMPLATES,
    add_residue_sets,
    solve_templates,
)
from levinscope.engine.searches.propose.filters.conjunctions import Separation
from levinscope.engine.searches.propose.filters.enumerated_conditions import enumerate_conditions
from levinscope.engine.searches.propose.fragments.table import definitions
from levinscope.engine.searches.propose.proposal import Proposal, Terms

FEWEST_TERMS = 4
MOST_TERMS = 60
MOST_CANDIDATES = 30_000  # the machine has too few steps to test more
OTHER_TARGETS = 3


def propose(targets: Sequence[Terms]) -> Iterator[list[Proposal]]:
    calculator = Calculator()
    filters = [each for target, terms in enumerate(targets) for each in _filters(target, terms, calculator)]
    del filters[1 + OTHER_TARGETS :]
    for each in filters:
        yield from each.proposals(solve_templates(each.separation, FIRST_TEMPLATES))
    searches = [each.proposals(each.search()) for each in filters]
    yield from in_turns(searches[:1] * OTHER_TARGETS + searches[1:])


def _filters(target: int, terms: Terms, calculator: Calculator) -> Iterator["Filter"]:
    """One for the terms, and if few numbers are missing from them, one for those."""
    terms = terms[:MOST_TERMS]
    if len(terms) < FEWEST_TERMS or not 0 <= terms[0] < 10**9 or any(a >= b for a, b in pairwise(terms)):
        return
    stride = gcd(*(b - a for a, b in pairwise(terms)))
    members = np.array([term for term in terms if term - terms[0] <= MOST_CANDIDATES * stride])
    if len(members) < min(len(terms), MOST_TERMS // 2):
        return
    outsiders = np.setdiff1d(np.arange(members[0], members[-1], stride), members, assume_unique=True)
    if len(outsiders):
        yield Filter(target, Separation(members, outsiders, calculator), terms[0], stride, False)
    if target == 0 and FEWEST_TERMS <= len(outsiders) <= 2 * len(members):
        yield Filter(target, Separation(outsiders, members, calculator), terms[0], stride, True)


class Filter:
    """The search for a test that picks one target out of the numbers that go up from `first` by `stride`.

    If it is `negated`, the members of its separation are the numbers that the target leaves out.
    """

    def __init__(self, target: int, separation: Separation, first: int, stride: int, negated: bool) -> None:
        self.target, self.separation = target, separation
        self.first, self.stride, self.negated = first, stride, negated

    def search(self) -> Iterator[None]:
        add_residue_sets(self.separation)
        yield from solve_templates(self.separation, TEMPLATES)
        self.separation.calculator.end_slice()
        yield
        yield from enumerate_conditions(self.separation)

    def proposals(self, search: Iterator[None]) -> Iterator[list[Proposal]]:
        """Cuts a search into slices, each of which ends by joining the conditions found so far."""
        for _ in search:
            if self.separation.calculator.slice_is_over():
                yield self._improvement()
        yield self._improvement()

    def _improvement(self) -> list[Proposal]:
        conditions = self.separation.improved()
        if not conditions:
            return []
        test = " and ".join(conditions)
        test = f"not ({test})" if self.negated else test
        loop = f"m = {self.first}\nwhile True:\n    if {test}:\n        print(m)\n    m += {self.stride}\n"
        return [Proposal(self.target, definitions(test) + loop)]
