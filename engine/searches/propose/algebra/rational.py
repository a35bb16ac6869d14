"""Finds linear recurrences with constant coefficients, as fractions whose power series starts with the terms.

Euclid's algorithm gives every such fraction that the terms determine (the Padé approximants). Multiplying the series
by a likely factor of the denominator first, such as (1 − x)^3 or 1 + x, leaves fewer unknowns. That is how an added
polynomial or period is found, and a recurrence whose order is more than half the number of terms.
"""

from collections.abc import Iterator
from functools import cache, reduce

from levinscope.engine.searches.propose.algebra.cascades import LONGEST_PERIOD, cascade_sketches, cyclotomic
from levinscope.engine.searches.propose.algebra.estimates import digits, horizon
from levinscope.engine.searches.propose.algebra.modular import PRIME, SMALL, signed
from levinscope.engine.searches.propose.algebra.polynomials import Polynomial, product, quotient, trimmed
from levinscope.engine.searches.propose.proposal import Terms

Fraction = tuple[Polynomial, Polynomial]
HIGHEST_ORDER = 20
# Likely factors of a denominator, as the periods of cyclotomic polynomials. Each is tried with powers of 1 − x.
PERIODS = ((2,), (2, 2), (3,), (4,), (2, 3), (2, 4), (2, 2, 2), (5,), (3, 3), (2, 2, 3), (2, 2, 4), (2, 3, 6))


def linear_recurrences(terms: Terms) -> list[str]:
    """Propose the recurrence that the terms determine, where a polynomial may be added."""
    return _best(terms, [_power(power) for power in range(min(len(terms), 9))])


def recurrences_with_periods(terms: Terms) -> list[str]:
    """Propose a recurrence that shows only once periodic parts, or powers of 2, are taken out."""
    factors = [reduce(product, map(cyclotomic, periods)) for periods in PERIODS] + [(1, -2), (1, -4, 4), (1, -1, -1)]
    likely = [product(_power(power), factor) for factor in factors for power in range(5)]
    return _best(terms, [factor for factor in likely if len(factor) < len(terms) - 3])


def quasi_polynomials(terms: Terms) -> list[str]:
    """Propose a denominator that is a product of factors 1 − x^k, as for partitions into a few kinds of part.

    A beam search multiplies the series by those factors that leave it the smallest.
    """
    beam: list[tuple[Polynomial, tuple[int, ...]]] = [(terms, ())]
    found = []
    for _ in range(8):
        wider = {
            tuple(sorted((*delays, delay))): (*series[:delay], *map(int.__sub__, series[delay:], series))
            for series, delays in beam
            for delay in range(1, min(len(terms) - 2, HIGHEST_ORDER - sum(delays) + 1))
        }
        ranked = sorted(wider, key=lambda delays: sum(map(abs, wider[delays])))
        beam = [(wider[delays], delays) for delays in ranked[:12]]
        found += [(trimmed(series), delays) for series, delays in beam if not any(series[-3:])]
    if not found:
        return []
    numerator, delays = min(found, key=lambda one: digits(one[0]) + len(one[0]) + sum(one[1]))
    factors: list[Polynomial] = [(1, *[0] * (delay - 1), -1) for delay in delays]
    return fraction_sketches(numerator, reduce(product, factors), len(terms))


def fraction_sketches(numerator: Polynomial, denominator: Polynomial, shown: int) -> list[str]:
    """Cancel common factors and write the loops, unless they would mostly be a list of irregular first terms."""
    for factor in map(cyclotomic, range(1, LONGEST_PERIOD + 1)):
        while (top := quotient(numerator, factor)) and (bottom := quotient(denominator, factor)):
            numerator, denominator = top, bottom
    irregular = len(numerator) - len(denominator) + 1
    if not numerator or irregular > max(1, shown // 3) or not 1 < len(denominator) <= HIGHEST_ORDER + 1:
        return []
    return cascade_sketches(numerator, denominator, horizon(shown))


@cache
def _power(power: int) -> Polynomial:
    return product(_power(power - 1), (1, -1)) if power else (1,)


def _best(terms: Terms, factors: list[Polynomial]) -> list[str]:
    """Write the fraction with the smallest constants, of those whose denominator has one of `factors`."""
    found: list[tuple[float, Fraction]] = []
    for factor in factors:
        series = product(terms, factor)[: len(terms)]
        spare = 0
        for numerator, rest in _approximants(series):
            unknowns = len(numerator) + len(rest) - 1
            size = digits(numerator) + digits(rest[1:])
            # Any series is a long numerator over 1, or 1 over a long denominator, so these need more to confirm them.
            lopsided = max(0, len(numerator) - len(rest) - len(factor), len(rest) - len(numerator) - 2)
            confirmed = len(terms) - unknowns >= 2 + lopsided // 2 and size < 2 * digits(terms)
            if confirmed or (lopsided < 2 and size < digits(terms) * (0.7 if unknowns < len(terms) else 0.5)):
                found.append((size + 3 * unknowns + 2 * len(factor), (numerator, product(rest, factor))))
                spare = max(spare, (len(terms) - unknowns) - unknowns // 2)
        if spare > 1:  # the terms confirm this one many times over
            break
    return fraction_sketches(*min(found)[1], len(terms)) if found else []


def _approximants(series: Polynomial) -> Iterator[Fraction]:
    """Give the Padé approximants that have small whole coefficients."""
    above, remainder = [0] * len(series) + [1], list(trimmed([x % PRIME for x in series]))
    before, denominator = list[int](), [1]
    while remainder and len(denominator) <= HIGHEST_ORDER + 1:
        if denominator[0]:
            scale = pow(denominator[0], -1, PRIME)
            if all(abs(signed(x * scale)) < SMALL for x in reversed(denominator)):
                whole = tuple(signed(x * scale) for x in denominator)
                if len(numerator := trimmed(product(series, whole)[: len(series)])) <= len(remainder):
                    yield numerator, whole
        inverse = pow(remainder[-1], -1, PRIME)
        before += [0] * (len(above) - len(remainder) + len(denominator) - len(before))
        for shift in range(len(above) - len(remainder), -1, -1):
            factor = above[shift + len(remainder) - 1] * inverse % PRIME
            for place, x in enumerate(remainder, shift):
                above[place] -= factor * x
            for place, x in enumerate(denominator, shift):
                before[place] -= factor * x
        above, remainder = remainder, list(trimmed([x % PRIME for x in above]))
        before, denominator = denominator, [x % PRIME for x in before]
