"""Finds polynomials in n, and polynomials that are divided and rounded down, which include Beatty sequences."""

from collections.abc import Iterator
from math import gcd, isqrt

import numpy as np

from levinscope.engine.searches.propose.algebra.estimates import cheapest, endless
from levinscope.engine.searches.propose.algebra.modular import solve
from levinscope.engine.searches.propose.algebra.polynomials import (
    Polynomial,
    as_term,
    divided,
    shifted,
    trimmed,
    value_at,
    weighted_sum,
)
from levinscope.engine.searches.propose.derived.transforms import differences
from levinscope.engine.searches.propose.proposal import Terms

HIGHEST_DEGREE = 16
LARGEST_DIVISOR = 720


def polynomials(terms: Terms) -> list[str]:
    """Propose the polynomial of lowest degree through the terms, or through all but the first one or two."""
    for skipped in range(min(3, len(terms) // 5 + 1)):
        tail = steps = terms[skipped:]
        for degree in range(min(len(tail), HIGHEST_DEGREE + 1)):
            steps = differences(steps)
            if not any(steps) and (steps or degree <= 2):
                fit = solve([[n**power for n in range(len(tail))] for power in range(degree + 1)], tail)
                return cheapest(_written(trimmed(fit[0]), fit[1], 0, terms[:skipped])) if fit else []
    return []


def lines_in_turn(terms: Terms) -> list[str]:
    """Propose several arithmetic progressions that take turns."""
    for period in range(2, 2 * len(terms) // 5 + 1):
        steps = [after - before for before, after in zip(terms, terms[period:], strict=False)]
        if any(steps) and steps[period:] == steps[:-period]:
            unit = gcd(*steps)
            lines = [
                weighted_sum([(step // unit, "n"), (term, "")])
                for step, term in zip(steps, terms[:period], strict=False)
            ]
            counted = endless({"n": 0}, [*(f"print({line})" for line in lines), f"n += {unit}"])
            turns = [f"print(a{turn})\na{turn} += {steps[turn]}" for turn in range(period)]
            return cheapest([counted, endless({f"a{turn}": terms[turn] for turn in range(period)}, turns)])
    return []


def rounded_polynomials(terms: Terms) -> list[str]:
    """Propose floor(p(n) / d) with the smallest divisor that fits."""
    if max(map(abs, terms)) > 2**40:
        return []
    for skipped in (0, 1):
        tail = terms[skipped:]
        steps = differences(tail)
        for degree in range(1, min(len(tail) // 3, 6)):
            steps = differences(steps)
            # Rounding moves each term by less than 1, which bounds the differences of the next order.
            if any(steps) and max(map(abs, steps)) < 2**degree and (fit := _rounded_fit(tail, degree)):
                return cheapest(_written(*fit, terms[:skipped]))
    return []


def beatty_sequences(terms: Terms) -> list[str]:
    """Propose floor(n · r) + c, where r is a quadratic irrational (p ± √d) / q.

    A variable follows n · √d by comparing squares, so the sketch is exact for every n.
    """
    steps = differences(terms)
    if len(terms) < 8 or max(steps) - min(steps) != 1 or max(map(abs, steps)) > 100:
        return []
    sketches = []
    # A sequence that is counted from 0 starts with c itself.
    for head, offset in (((), 0), ((), 1), ((), -1), (terms[:1], terms[0])):
        pairs = [(n, term - offset) for n, term in enumerate(terms[len(head) :], 1)]
        low, high = max(x / n for n, x in pairs), min((x + 1) / n for n, x in pairs)
        for p, d, q, sign in _quadratic_irrationals(low, high) if low < high else ():
            # After the inner loop, root is the ceiling of n · √d.
            top = weighted_sum([(p, "n"), (sign, "root"), (q * offset - (sign > 0), "")])
            body = ["n += 1", f"while root * root < {d} * n * n:", "    root += 1", f"print({divided(top, q)})"]
            sketches.append(endless({"n": 0, "root": 0}, body, head))
    return cheapest(sketches)


def _quadratic_irrationals(low: float, high: float) -> Iterator[tuple[int, int, int, int]]:
    for q in range(1, 5):
        for p in range(-4, 9):
            near, far = sorted(abs(q * bound - p) for bound in (low, high))
            d = int(far * far)
            if d > near * near and isqrt(d) ** 2 != d and (d <= 13 or (p, q) == (0, 1)):
                yield p, d, q, 1 if q * low > p else -1


def _rounded_fit(terms: Terms, degree: int) -> tuple[Polynomial, int, int] | None:
    """Return p and d, and how much p's constant may grow.

    For all divisors at once, least squares gives the highest coefficient, which is rounded before the next is fitted.
    """
    powers = np.vander(np.arange(len(terms)), degree + 1, increasing=True)
    divisors = np.arange(2, LARGEST_DIVISOR + 1)
    rest = np.outer(divisors, terms)
    coefficients = []
    for power in range(degree, 0, -1):
        rounded = np.rint(rest @ np.linalg.pinv(powers[:, : power + 1])[power]).astype(np.int64)
        rest = rest - np.outer(rounded, powers[:, power])
        coefficients.append(rounded)
    room = divisors - 1 - np.ptp(rest, axis=1)
    best = int(np.argmax(room >= 0))
    if room[best] < 0:
        return None
    polynomial = (int(rest[best].max()), *(int(column[best]) for column in reversed(coefficients)))
    return trimmed(polynomial), int(divisors[best]), int(room[best])


def _written(polynomial: Polynomial, divisor: int, room: int, head: Terms) -> Iterator[str]:
    """Write p(n) // divisor with several first values of n. The constant of p may grow by up to `room`."""
    if len(polynomial) <= 1:
        yield endless({}, [f"print({sum(polynomial) // divisor})"], head)
        return
    # Counting from the mean of the roots clears the second highest coefficient.
    centre = round(polynomial[-2] / polynomial[-1] / (len(polynomial) - 1))
    roots = [first for first in range(-3, 13) if -room <= value_at(polynomial, -first) <= 0]
    for first in dict.fromkeys((0, 1, 2, centre, *roots[:3])):
        constant, *higher = shifted(polynomial, -first)
        constant = max(constant, min(0, constant + room))
        show = f"print({divided(weighted_sum([as_term((constant, *higher))]), divisor)})"
        yield endless({"n": 0}, ["n += 1", show], head) if first == 1 else endless({"n": first}, [show, "n += 1"], head)
