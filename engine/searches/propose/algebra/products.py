"""Finds sequences and triangles in which each term is the last times a few linear factors, over a few more.

These are the quotients of factorials: binomials, Lah and Narayana numbers, the coefficients of classical polynomials.
Choosing factors from a short list needs far fewer terms than solving for the coefficients of two polynomials.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import combinations_with_replacement, pairwise
from math import gcd, isqrt, log, prod

import numpy as np
from numpy.typing import NDArray

from levinscope.engine.searches.propose.algebra.closed_forms import polynomials
from levinscope.engine.searches.propose.algebra.equations import equation_sketches
from levinscope.engine.searches.propose.algebra.estimates import cheapest
from levinscope.engine.searches.propose.algebra.holonomic import hypergeometric
from levinscope.engine.searches.propose.algebra.polynomials import Polynomial, divided, product, times, weighted_sum
from levinscope.engine.searches.propose.algebra.rational import linear_recurrences
from levinscope.engine.searches.propose.derived.rewriting import wrapped
from levinscope.engine.searches.propose.proposal import Terms

# The factor c + p·n + q·k, as (c, p, q).
Factor = tuple[int, int, int]
SEQUENCE_FACTORS = [
    (c, p, 0) for p, end in ((1, 8), (2, 10), (3, 9), (4, 8)) for c in range(1 - p, end) if gcd(c, p) == 1
]
# Here n is the length of a row, and k the number of its terms that have been printed.
ROW_FACTORS = [
    (c, p, q)
    for p, q, constants in (
        (0, 1, (0, 1, 2, 3)),
        (1, -1, (0, 1, 2, 3)),
        (1, 0, (-1, 0, 1)),
        (1, 1, (-2, -1, 0, 1, 2)),
        (0, 2, (-1, 1, 3)),
        (2, -2, (-1, 1, 3)),
        (2, -1, (-2, -1, 0, 1)),
    )
    for c in constants
]


def factorial_quotients(terms: Terms) -> list[str]:
    """Propose a ratio of up to four linear factors over four."""
    first = 2 if len(terms) > 7 else 1
    ratios = {(n, 0): (terms[n], terms[n - 1]) for n in range(first, min(len(terms), 14))}
    if len(ratios) < 4 or not (fit := _factored(ratios, SEQUENCE_FACTORS, 4)):
        return []
    scale, above, below = fit
    return equation_sketches(
        {(0,): _expanded(scale.denominator, below), (1,): _expanded(-scale.numerator, above)}, terms
    )


def factorial_triangles(terms: Terms) -> list[str]:
    """Propose a triangle whose rows go on by such a ratio, from a first column that has a rule of its own."""
    if len(terms) < 14:
        return []
    rows = [terms[n * (n - 1) // 2 : n * (n + 1) // 2] for n in range(1, (isqrt(8 * len(terms) - 7) + 3) // 2)]
    ratios = {(n, k): (y, x) for n, row in enumerate(rows, 1) for k, (x, y) in enumerate(pairwise(row), 1)}
    if not (fit := _factored(ratios, ROW_FACTORS, 3)):
        return []
    scale, above, below = fit
    top, bottom = _written(scale.numerator, above), _written(scale.denominator, below)
    update = "x = " + divided(f"x * {top}", bottom)
    if (0, 1, -1) in below:
        update = f"if k < n:\n        {update}"
    row = f"x = value\nn += 1\nk = 0\nwhile k < n:\n    print(x)\n    k += 1\n    {update}"
    edge = tuple(row[0] for row in rows)
    edges = [sketch for solver in (polynomials, hypergeometric, linear_recurrences) for sketch in solver(edge)]
    return cheapest(wrapped(sketch, "n = 0", row) for sketch in edges)


def _factored(
    ratios: dict[tuple[int, int], tuple[int, int]], factors: Sequence[Factor], most: int
) -> tuple[Fraction, list[Factor], list[Factor]] | None:
    """Write the ratio at each (n, k) as a constant times some factors over some others.

    Logarithms turn products into sums, and a random mixture of the places turns each product into one number. The
    mixture's weights sum to zero, which drops the constant. Then numerators and denominators are matched by sorting.
    """
    if not all(top and bottom for top, bottom in ratios.values()):
        return None
    exact = [Fraction(*ratio) for ratio in ratios.values()]
    if len({ratio > 0 for ratio in exact}) > 1 or max(ratio.denominator for ratio in exact) > 10**8:
        return None
    mixture = np.random.default_rng(0).normal(size=len(exact))
    mixture -= mixture.mean()
    values = np.array([(1, 0, 0), *factors]) @ np.array([(1, n, k) for n, k in ratios]).T
    choices = _choices(len(values), most)
    marks = (np.log(values) @ mixture)[choices].sum(axis=1)
    order = np.argsort(marks, kind="stable")
    wanted = marks[order] + float(np.dot([log(abs(ratio)) for ratio in exact], mixture))
    nearest = np.searchsorted(marks[order], wanted - 1e-11).clip(max=len(order) - 1)
    hits = np.abs(marks[order][nearest] - wanted) < 1e-11
    pairs = np.stack([choices[order[nearest[hits]]], choices[order[hits]]], axis=1)
    for above, below in pairs[np.argsort(np.count_nonzero(pairs, axis=(1, 2)), kind="stable")[:5]].tolist():
        scales = {
            ratio * prod(at[index] for index in below) / prod(at[index] for index in above)
            for ratio, at in zip(exact, values.T.tolist(), strict=True)
        }
        if len(scales) == 1:
            return scales.pop(), [factors[i - 1] for i in above if i], [factors[i - 1] for i in below if i]
    return None


@cache
def _choices(count: int, size: int) -> NDArray[np.int64]:
    return np.array(list(combinations_with_replacement(range(count), size)), dtype=np.int64)


def _expanded(scale: int, factors: Sequence[Factor]) -> Polynomial:
    start: Polynomial = (scale,)
    return reduce(product, (factor[:2] for factor in factors), start)


def _written(scale: int, factors: Sequence[Factor]) -> str:
    texts = (f"({weighted_sum([(p, 'n'), (q, 'k'), (c, '')])})" for c, p, q in factors)
    return weighted_sum([(scale, times(*texts))])
