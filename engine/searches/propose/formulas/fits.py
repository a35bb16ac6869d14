"""Expressions over a bank's rows that equal a target, with their coefficients solved for exactly."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import log2
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Flags, Ints
from levinscope.engine.searches.propose.algebra.modular import solve
from levinscope.engine.searches.propose.bank.enumerating import Bank
from levinscope.engine.searches.propose.formulas.relations import ALONE, Relations
from levinscope.engine.searches.propose.fragments.table import FRAGMENTS

SOLVED = 6  # of the matches of one call, the cheapest so many are solved for
FACTORS = 3000  # the cheapest so many rows are tried as a factor or a divisor
JOIN_COST = 3  # of the operator between two rows
CALL_PRICE = 3
_LOOP_SIZES = {fragment.name: fragment.cost for fragment in FRAGMENTS}
SPARE_TERMS = 2  # that a fit must get right besides those that fix its coefficients


class Fit(NamedTuple):
    """`cost` is that of the rows and of the coefficients, roughly in bits."""

    cost: float
    text: str
    symbols: tuple[str, ...]  # the operators and leaves of its rows

    @property
    def price(self) -> float:
        """The cost says how likely a fit is. This also counts the loops that its calls put on the tape."""
        return self.cost + sum(CALL_PRICE * _LOOP_SIZES.get(symbol.partition("(")[0], 0) for symbol in self.symbols)


def bits_of(number: int) -> float:
    return log2(2 * abs(number) + 1.5)


def constant_cost(number: int) -> float:
    """The cost of a constant that was solved for."""
    return 2 + 1.5 * bits_of(number)


def evidence(terms: Sequence[int]) -> float:
    """Roughly the bits in the terms, or in their differences if those are fewer. A dearer fit may well be chance."""
    least = float(sum(map(bits_of, terms)))
    head = 0.0
    for _ in range(min(2, len(terms) - 1)):
        head, terms = head + bits_of(terms[0]), [after - before for before, after in pairwise(terms)]
        least = min(least, head + sum(map(bits_of, terms)))
    return least


class Fitter:
    """Fits one target, at some of its places, as the bank grows. Only rows below `capacity` serve as partners."""

    def __init__(self, bank: Bank, target: Sequence[int], places: Sequence[int], capacity: int) -> None:
        self._bank, self._places = bank, list(places)
        self._target = [target[place] for place in places]
        self._whole = np.array(target, np.int64)
        self._relations = Relations(target, places, bank.width, min(capacity, bank.capacity))

    def sums(self, rows: range) -> Iterator[Fit]:
        """Fits p·f + q and p·f + r·g + q, where f is one of these new rows."""
        for f, g in self._cheapest(self._relations.add(self._bank.values, rows)):
            used = (f,) if g == ALONE else (f, g)
            if solution := dependence([self._target, *map(self._row, used), [1] * len(self._target)]):
                texts = [*map(self._bank.text, used), ""]
                text = _quotient(_sum([-each for each in solution[1:]], texts), str(solution[0]))
                yield from self._fit(text, used, solution)

    def products(self) -> Iterator[Fit]:
        """Fits f × (p·g + q), where f is a cheap row that divides the target and g is any row so far."""
        values = self._bank.values[: min(self._bank.size, 8 * FACTORS), : len(self._whole)]
        divisors = np.flatnonzero(values.all(axis=1) & _varied(values))
        for column in range(len(self._whole) - 1, -1, -1):
            divisors = divisors[self._whole[column] % values[divisors, column] == 0]
        matches = self._relations.look_up(self._whole // values[divisors])
        matches[:, 0] = divisors[matches[:, 0]]
        for f, g in self._cheapest(matches):
            product = [a * b for a, b in zip(self._row(f), self._row(g), strict=True)]
            if solution := dependence([self._target, product, self._row(f)]):
                factor = _sum([-each for each in solution[1:]], [self._bank.text(g), ""])
                yield from self._fit(f"{self._bank.text(f)} * {_quotient(factor, str(solution[0]))}", (f, g), solution)

    def quotients(self) -> Iterator[Fit]:
        """Fits (p·g + q) // (d·f + r) without remainder, where f is a cheap row and g is any row so far."""
        cheap = self._bank.values[: min(self._bank.size, FACTORS)]
        divisors = np.flatnonzero(_varied(cheap[:, : len(self._whole)]))
        matches = self._relations.look_up(cheap[divisors], self._whole.tolist())
        matches[:, 0] = divisors[matches[:, 0]]
        for f, g in self._cheapest(matches):
            product = [a * b for a, b in zip(self._target, self._row(f), strict=True)]
            if solution := dependence([product, self._target, self._row(g), [1] * len(product)]):
                d, r, p, q = solution
                if all(d * value + r > 0 for value in self._row(f)):
                    above, below = _sum([-p, -q], [self._bank.text(g), ""]), _sum([d, r], [self._bank.text(f), ""])
                    yield from self._fit(_quotient(above, below), (f, g), solution)

    def _row(self, row: int) -> list[int]:
        values: list[int] = self._bank.values[row, self._places].tolist()
        return values

    def _cheapest(self, matches: Ints) -> list[list[int]]:
        costs = np.where(matches == ALONE, 0, self._bank.costs[matches]).sum(axis=1)
        pairs: list[list[int]] = matches[np.argsort(costs, kind="stable")[:SOLVED]].tolist()
        return pairs

    def _fit(self, text: str, rows: tuple[int, ...], coefficients: list[int]) -> Iterator[Fit]:
        """Gives nothing if the coefficients could have been made to fit anyhow."""
        chosen = [each for each in coefficients if abs(each) > 1]
        if len(self._target) >= len(chosen) + len(rows) + SPARE_TERMS - 1:
            cost = sum(int(self._bank.costs[row]) for row in rows) + JOIN_COST * (len(rows) - 1)
            cost += 2 * bool(coefficients[-1])
            symbols = tuple(symbol for row in rows for symbol in self._bank.symbols(row))
            yield Fit(cost + sum(map(constant_cost, chosen)), text, symbols)


def _varied(values: Ints) -> Flags:
    """Which rows change at most places. A factor that is nearly constant matches any target, to no purpose."""
    flags: Flags = 2 * (values[:, 1:] != values[:, :-1]).sum(axis=1) >= values.shape[1]
    return flags


def dependence(columns: list[list[int]]) -> list[int] | None:
    """The least whole weights, the first of them positive, with which the columns add up to 0."""
    solution = solve(columns[:0:-1], columns[0])
    return solution and [solution[1], *(-weight for weight in reversed(solution[0]))]


def _sum(coefficients: list[int], texts: list[str]) -> str:
    """An empty text stands for 1. Added terms come first, which saves a negation."""
    total = ""
    for coefficient, text in sorted(zip(coefficients, texts, strict=True), key=lambda term: term[0] < 0):
        if coefficient:
            size = abs(coefficient)
            total += " + " if coefficient > 0 else " - "
            total += text if text and size == 1 else f"{size} * {text}" if text else str(size)
    return f"({total.removeprefix(' + ').strip() or 0})"


def _quotient(above: str, below: str) -> str:
    return above if below == "1" else f"({above} // {below})"
