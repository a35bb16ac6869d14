"""Finds the continued fraction of a square root, and the numerators or denominators of its convergents."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import isqrt

from levinscope.engine.searches.propose.algebra.estimates import endless
from levinscope.engine.searches.propose.proposal import Terms


def continued_fractions(terms: Terms) -> list[str]:
    """Propose the continued fraction of √d, or a(n) = q(n) · a(n − 1) + a(n − 2) with its quotients q."""
    if len(terms) < 6 or min(terms) < 1:
        return []
    if square := _radicand(terms[0], terms[1:]):
        return [_sketch(square, {}, ["print(quotient)"])]
    steps = [divmod(z - x, y) for x, y, z in zip(terms, terms[1:], terms[2:], strict=False)]
    if any(rest or quotient < 1 for quotient, rest in steps):
        return []
    later = [quotient for quotient, _ in steps]
    update = ["after = quotient * a + before", "before = a", "a = after", "print(a)"]
    if square := _radicand(terms[0], [(terms[1] - 1) // terms[0], *later]):
        return [_sketch(square, {"a": 1, "before": 0}, update)]
    # Denominators hide the whole part of the root. It is half the quotient that ends a period, or else at least the
    # largest quotient.
    largest = max(terms[1], *later)
    for root in (largest // 2, *range(largest, 100)) if terms[0] == 1 else ():
        if square := _radicand(root, [terms[1], *later]):
            return [_sketch(square, {"a": 0, "before": 1}, update)]
    return []


def _radicand(root: int, quotients: Sequence[int]) -> int | None:
    """Return the d whose square root has this whole part, and then these quotients."""
    top, bottom = 1, 0
    for quotient in reversed([root, *quotients]):
        top, bottom = quotient * top + bottom, top
    if not bottom:
        return None
    square = (2 * top * top + bottom * bottom) // (2 * bottom * bottom)
    if not root * root < square < min((root + 1) ** 2, 10**12):
        return None
    return square if list(islice(_quotients(square), 1, len(quotients) + 1)) == list(quotients) else None


def _quotients(square: int) -> Iterator[int]:
    root, taken, divisor = isqrt(square), 0, 1
    while True:
        yield (quotient := (root + taken) // divisor)
        taken = quotient * divisor - taken
        divisor = (square - taken * taken) // divisor


def _sketch(square: int, start: dict[str, int], use: list[str]) -> str:
    body = [
        f"quotient = ({isqrt(square)} + taken) // divisor",
        *use,
        "taken = quotient * divisor - taken",
        f"divisor = ({square} - taken * taken) // divisor",
    ]
    return endless({**start, "taken": 0, "divisor": 1}, body)
