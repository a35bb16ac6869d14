"""Proposes sequences that spell out one number: a fraction's digits or multiples, and a root's continued fraction."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from math import floor, isqrt

from levinscope.engine.searches.propose.proposal import Proposal, Terms

FEWEST_TERMS = 6
MOST_TERMS = 60
LARGEST_RADICAND = 2000


def propose(targets: Sequence[Terms]) -> Iterator[list[Proposal]]:
    long_enough = [(target, terms[:MOST_TERMS]) for target, terms in enumerate(targets) if len(terms) >= FEWEST_TERMS]
    for family in (_digits, _multiples, _continued_fractions):
        yield [Proposal(target, sketch) for target, terms in long_enough for sketch in family(terms)]


def _simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction of least denominator strictly between two others."""
    whole = floor(low)
    if whole + 1 < high:
        return Fraction(whole + 1)
    if whole == low:
        return whole + Fraction(1, floor(1 / (high - whole)) + 1)
    return whole + 1 / _simplest_between(1 / (high - whole), 1 / (low - whole))


def _digits(terms: Terms) -> Iterator[str]:
    """Long division. Any digits begin some fraction, so it must be far shorter than they are."""
    for base in sorted({10, max(terms) + 1}):
        if min(terms) >= 0 and max(terms) < base <= 16 and len(set(terms)) > min(3, base - 1) > 0:
            unit = Fraction(1, base ** len(terms))
            low = sum(digit * base**place for place, digit in enumerate(reversed(terms))) * unit
            rest, divisor = _simplest_between(low, low + unit).as_integer_ratio()
            if 100 * divisor**2.5 * unit < 1 and divisor < 10**9:
                loop = f"rest *= {base}\n    print(rest // {divisor})\n    rest %= {divisor}"
                yield f"rest = {rest}\nwhile True:\n    {loop}\n"


def _multiples(terms: Terms) -> Iterator[str]:
    """A Beatty sequence: the multiples of a slope, perhaps shifted, and rounded down."""
    steps = [after - before for before, after in pairwise(terms)]
    if max(steps) - min(steps) != 1 or len(terms) < 2 * FEWEST_TERMS or min(map(steps.count, set(steps))) < 2:
        return
    first = 1 if terms[0] else 0
    low = max(Fraction(term, n) for n, term in enumerate(terms, first) if n)
    high = min(Fraction(term + 1, n) for n, term in enumerate(terms, first) if n)
    if low < high:
        step, divisor = _simplest_between(low, high).as_integer_ratio()
        yield _rounded_down(first * step, step, divisor)
        return
    for divisor in range(2, len(terms) + 1):
        nearest = divisor * (terms[-1] - terms[0]) // len(steps)
        for step in (nearest, nearest + 1):
            starts = [term * divisor - n * step for n, term in enumerate(terms)]
            if max(starts) - min(starts) < divisor:
                yield _rounded_down(max(starts), step, divisor)
                return


def _rounded_down(start: int, step: int, divisor: int) -> str:
    return f"total = {start}\nwhile True:\n    print(total // {divisor})\n    total += {step}\n"


def _continued_fractions(terms: Terms) -> Iterator[str]:
    """The partial quotients of a square root, or the numerators or denominators of its convergents."""
    for radicand in range(2, LARGEST_RADICAND + 1) if min(terms) > 0 else ():
        root = isqrt(radicand)
        if radicand == root * root or terms[0] not in (1, root):
            continue
        start = f"shift = 0\ndivisor = 1\nquotient = {root}\n"
        advance = (
            "    shift = quotient * divisor - shift\n"
            f"    divisor = ({radicand} - shift * shift) // divisor\n"
            f"    quotient = ({root} + shift) // divisor\n"
        )
        if all(a == b for a, b in zip(terms, _quotients(radicand), strict=False)):
            yield f"{start}while True:\n    print(quotient)\n{advance}"
            return
        for before, last in ((0, 1), (1, 0)):
            if all(a == b for a, b in zip(terms, _convergents(radicand, before, last), strict=False)):
                loop = "    before, last = last, before + quotient * last\n    print(last)\n"
                yield f"{start}before = {before}\nlast = {last}\nwhile True:\n{loop}{advance}"
                return


def _quotients(radicand: int) -> Iterator[int]:
    shift, divisor, root = 0, 1, isqrt(radicand)
    while True:
        quotient = (root + shift) // divisor
        yield quotient
        shift = quotient * divisor - shift
        divisor = (radicand - shift * shift) // divisor


def _convergents(radicand: int, before: int, last: int) -> Iterator[int]:
    for quotient in _quotients(radicand):
        before, last = last, before + quotient * last
        yield last
