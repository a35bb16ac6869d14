"""Finds recurrences whose coefficients are polynomials in n, and sparse or nonlinear ones with only a few parts."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations_with_replacement
from math import perm

from levinscope.engine.searches.propose.algebra.equations import (
    SIGN,
    Equation,
    Monomial,
    column,
    equation_of,
    equation_sketches,
)
from levinscope.engine.searches.propose.algebra.estimates import cheapest, digits
from levinscope.engine.searches.propose.algebra.modular import dependent_subsets, relations
from levinscope.engine.searches.propose.algebra.polynomials import product, quotient
from levinscope.engine.searches.propose.proposal import Terms

MOST_UNKNOWNS = 18
TERM: Monomial = ((0,), 0)
CONSTANT: Monomial = ((), 0)


def hypergeometric(terms: Terms) -> list[str]:
    """Propose that the ratio of two terms is a fraction of polynomials in n, as for factorials or Catalan numbers."""
    return _first_fit(terms, [[((lag,), power) for power in range(9) for lag in (1, 0)]])


def p_recursive(terms: Terms) -> list[str]:
    """Propose a linear recurrence with polynomial coefficients, as for Motzkin numbers or derangements."""
    shapes: list[list[Monomial]] = []
    for order in range(1, 6):
        lags = range(1, order + 1)
        for extra in ([], [()], [(SIGN,)])[: 3 if order <= 2 else 1]:
            earlier = [*((lag,) for lag in lags), *extra]
            shapes.append([(lagged, power) for power in range(6) for lagged in ((0,), *earlier)])
            shapes.append([TERM, *((lagged, power) for power in range(6) for lagged in earlier)])
    shapes.append([((lag,), power) for power in range(7) for lag in (2, 0)])
    return _first_fit(terms, shapes)


def exponential(terms: Terms) -> list[str]:
    """Propose a recurrence that is simple for a(n) / n!, as it is for many counts of labelled things."""
    if len(terms) < 7 or abs(terms[-1]) < 10**4:
        return []
    sketches = []
    for offset, degree in ((0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (0, 2)):
        scaled = [term * perm(len(terms) + offset, len(terms) - n) for n, term in enumerate(terms)]
        for order in range(2, min(7, (len(terms) - degree) // (degree + 2) + 1)):
            monomials = [((lag,), power) for lag in range(order + 1) for power in range(degree + 1)]
            rows = len(terms) - order - (len(terms) > len(monomials) + order)
            weights = next(relations(column(one, scaled, len(terms) - rows) for one in monomials), None)
            if weights and _is_evidence(weights, rows, terms):
                sketches += equation_sketches(_times_factorial(equation_of(monomials, weights), offset), terms)
                break
    return cheapest(sketches)


def _times_factorial(equation: Equation, offset: int) -> Equation:
    """Turn an equation for a(n) / (n + offset)! into one for a(n), with no common factor n + c."""
    equation = {
        lags: reduce(product, [(offset - step, 1) for step in range(lags[0])], factor)
        for lags, factor in equation.items()
    }
    for step in range(3):
        cancelled = {lags: quotient(factor, (offset - step, 1)) or () for lags, factor in equation.items()}
        if all(cancelled.values()):
            equation = cancelled
    return equation


def nonlinear(terms: Terms) -> list[str]:
    """Propose a sum of up to three products of earlier terms and n, which may be divided by one, as Somos did."""
    for order in range(1, 5):
        lags = range(1, order + 1)
        pairs: list[Monomial] = [(pair, 0) for pair in combinations_with_replacement(lags, 2)]
        plain: list[Monomial] = [CONSTANT, *(((lag,), 0) for lag in lags)]
        counted: list[Monomial] = [((lag,), power) for lag in lags for power in (1, 2)]
        others: list[Monomial] = [((), 1), ((), 2), ((SIGN,), 0), ((1, 1, 1), 0), *(((SIGN, lag), 0) for lag in lags)]
        leads = [(TERM, plain + pairs + counted + others), (((0, order), 0), plain + pairs)]
        for lead, choices in leads if all(terms) else leads[:1]:
            if sketches := _sparse_fit(terms, order, [lead], choices, 3):
                return sketches
    return []


def sparse_recurrences(terms: Terms) -> list[str]:
    """Propose a linear recurrence of high order, of which only a few coefficients are not zero."""
    for order in range(4, min(len(terms) - 5, 15)):
        choices: list[Monomial] = [CONSTANT, *(((lag,), 0) for lag in range(1, order))]
        if sketches := _sparse_fit(terms, order, [TERM, ((order,), 0)], choices, 3):
            return sketches
    return []


def _first_fit(terms: Terms, shapes: Sequence[Sequence[Monomial]]) -> list[str]:
    """In each list of monomials, find the shortest beginning that has a relation. Keep the cheapest of these."""
    sketches: list[str] = []
    for monomials in shapes:
        order = max(max(lags, default=0) for lags, _ in monomials)
        # In a long sequence the first equation is left out, since it is often irregular.
        first = order + (len(terms) > 9)
        rows = len(terms) - first
        usable = monomials[: min(rows + 1, MOST_UNKNOWNS)]
        weights = next(relations(column(monomial, terms, first) for monomial in usable), None) if rows > 1 else None
        if weights and _is_evidence(weights, rows, terms):
            sketches += equation_sketches(equation_of(monomials, weights), terms)
            if sketches and 2 * len(weights) <= rows:
                break
    return cheapest(sketches)


def _sparse_fit(terms: Terms, first: int, fixed: list[Monomial], choices: list[Monomial], most: int) -> list[str]:
    """Find a relation among the `fixed` monomials and the fewest of `choices`."""
    monomials, rows = fixed + choices, len(terms) - first
    columns = [column(monomial, terms, first) for monomial in monomials]
    for size in range(1, min(most, rows - len(fixed)) + 1):
        sketches = []
        for subset in dependent_subsets(columns, len(fixed), size)[:6]:
            chosen = [*subset, *reversed(range(len(fixed)))]
            weights = next(relations(columns[index] for index in chosen), [])
            if len(weights) == len(chosen) and _is_evidence(weights, rows, terms):
                sketches += equation_sketches(equation_of([monomials[index] for index in chosen], weights), terms)
        if sketches:
            return cheapest(sketches)
    return []


def _is_evidence(weights: Sequence[int], rows: int, terms: Terms) -> bool:
    """Any terms fit as many unknowns as there are equations, so such a fit counts only if its constants are small."""
    return len(weights) <= rows or digits(weights) < 0.6 * digits(terms) + 4
