"""Seeded members of each family that the solvers know are continued rightly, and noise gets nothing cheap."""

import random
from decimal import Context, Decimal
from itertools import accumulate
from math import comb, factorial, isqrt

import numpy as np
import pytest
from plain_sketches import printed_by

from levinscope.engine import run
from levinscope.engine.machine.compiler.tapes import tapes_of
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.propose.algebra import closed_forms, continued, holonomic, periodic, products, rational
from levinscope.engine.searches.propose.algebra.estimates import estimated_bits, listed_bits
from levinscope.engine.searches.propose.algebra.modular import dependent_subsets
from levinscope.engine.searches.propose.algebra.regular import digit_recurrences
from levinscope.engine.searches.propose.algebra.solvers import propose

COUNT = 39
SHOWN = 26


def recurrence(start, step, count=COUNT):
    terms = list(start)
    while len(terms) < count:
        terms.append(step(terms, len(terms)))
    return terms


def small(rng, count):
    return [rng.choice((-3, -2, -1, 1, 2, 3)) for _ in range(count)]


def polynomial(rng):
    weights = small(rng, rng.randint(1, 8))
    return [sum(weight * comb(n, k) for k, weight in enumerate(weights)) for n in range(COUNT)]


def rounded_polynomial(rng):
    a, b, divisor = rng.randint(1, 3), rng.randint(0, 5), rng.randint(5, 13)
    return [(a * n * n + b * n) // divisor for n in range(COUNT)]


def beatty(rng):
    p, d, q = rng.choice([(0, 2, 1), (1, 5, 2), (3, 5, 2), (2, 3, 1), (0, 7, 1)])
    return [(p * n + isqrt(d * n * n)) // q for n in range(rng.randint(0, 1), COUNT)]


def linear(rng):
    weights, added = small(rng, rng.randint(1, 4)), rng.randint(0, 2)
    return recurrence(small(rng, 5), lambda a, n: sum(w * a[-lag] for lag, w in enumerate(weights, 1)) + added * n)


def linear_with_period(rng):
    period, weight = small(rng, 3), rng.randint(1, 2)
    return recurrence(small(rng, 2), lambda a, n: a[-1] + weight * a[-2] + period[n % 3])


def partitions(rng):
    terms = [1] + [0] * (COUNT - 1)
    for part in (1, *rng.sample(range(2, 8), 3)):
        for n in range(part, COUNT):
            terms[n] += terms[n - part]
    return terms


def sparse(rng):
    order, lag = rng.randint(11, 14), rng.randint(1, 5)
    return recurrence(small(rng, order), lambda a, n: a[-lag] + 2 * a[-order])


def hypergeometric(rng):
    k, scale = rng.randint(0, 3), rng.randint(1, 3)
    return [comb(2 * n + k, n) * scale**n for n in range(COUNT)]


def factorial_quotient(rng):
    k = rng.randint(0, 2)
    return [comb(4 * n + k, n) for n in range(COUNT)]


def triangle(rng):
    k, scale = rng.randint(0, 1), rng.randint(1, 3)
    return [comb(n, j) * factorial(n + k) // factorial(j + k) * scale**j for n in range(9) for j in range(n + 1)]


def p_recursive(rng):
    p, q, r = small(rng, 3)
    return recurrence([1, 2], lambda a, n: (n + p) * a[-1] + (q * n + r) * a[-2])


def labelled(rng):
    p, q = small(rng, 2)
    return recurrence([1, 1, 2, 5], lambda a, n: p * a[-1] + (n - 1) * (a[-2] + q * (n - 2) * (n - 3) * a[-4]))


def progressions(rng):
    lines = [small(rng, 2) for _ in range(rng.randint(2, 7))]
    return [p * n + q for n in range(COUNT) for p, q in lines][:COUNT]


def somos(rng):
    weight = rng.randint(1, 3)
    return recurrence([1] * 4, lambda a, n: (a[-1] * a[-3] + weight * a[-2] ** 2) // a[-4])


def period(rng):
    return (small(rng, 2) + rng.choices(range(9), k=rng.randint(2, 9)) * COUNT)[:COUNT]


def fraction(rng):
    top, bottom = rng.randint(1, 99), rng.randint(100, 9999)
    return [top * 10 ** (n + 1) // bottom % 10 for n in range(COUNT)]


def congruential(rng):
    factor, added = rng.randint(2, 99), rng.randint(0, 9)
    return recurrence([1], lambda a, n: (factor * a[-1] + added) % 1009)


def fibonacci_modulo(rng):
    modulus = rng.randint(5, 50)
    return recurrence([0, 1], lambda a, n: (a[-1] + a[-2]) % modulus)


def operations(rng):
    added, factor = rng.randint(1, 9), rng.randint(2, 3)
    return recurrence([1], lambda a, n: a[-1] * factor if n % 2 else a[-1] + added + n)


def continued_fraction(rng):
    root, quotients = Decimal(rng.choice([7, 19, 31, 46, 94])).sqrt(Context(prec=99)), []
    top, bottom = root.as_integer_ratio()
    for _ in range(COUNT):
        quotients.append(top // bottom)
        top, bottom = bottom, top % bottom
    start = rng.choice([None, [0, 1], [1, 0]])
    return recurrence(start, lambda a, n: quotients[n - 2] * a[-1] + a[-2])[2:] if start else quotients


def digits(rng):
    base, (p, q, r) = rng.randint(2, 4), small(rng, 3)
    return recurrence([0], lambda a, n: p * a[n // base] + q * (n % base) + r)


FAMILIES = [
    (closed_forms.polynomials, polynomial),
    (closed_forms.rounded_polynomials, rounded_polynomial),
    (closed_forms.beatty_sequences, beatty),
    (rational.linear_recurrences, linear),
    (rational.linear_recurrences, polynomial),
    (rational.recurrences_with_periods, linear_with_period),
    (rational.quasi_polynomials, partitions),
    (holonomic.sparse_recurrences, sparse),
    (holonomic.hypergeometric, hypergeometric),
    (holonomic.p_recursive, p_recursive),
    (holonomic.exponential, labelled),
    (closed_forms.lines_in_turn, progressions),
    (holonomic.nonlinear, somos),
    (products.factorial_quotients, factorial_quotient),
    (products.factorial_triangles, triangle),
    (periodic.periods, period),
    (periodic.fraction_digits, fraction),
    (periodic.modular_recurrences, congruential),
    (periodic.modular_recurrences, fibonacci_modulo),
    (periodic.cycling_operations, operations),
    (continued.continued_fractions, continued_fraction),
    (digit_recurrences, digits),
]


@pytest.mark.parametrize(("solver", "member"), FAMILIES)
def test_members_of_a_family_are_continued(solver, member):
    for seed in range(8):
        terms = tuple(member(random.Random(seed)))
        shown = terms[:SHOWN]
        sketches = solver(shown)
        assert all(printed_by(sketch, SHOWN) == shown for sketch in sketches), seed
        assert terms in [printed_by(sketch, len(terms)) for sketch in sketches], seed


@pytest.mark.parametrize(
    ("shown", "following"),
    [
        ((10, 20, 30), 40),
        ((100, 99, 98), 97),
        ((2, 4, 8, 16), 32),
        ((64, 32, 16, 8), 4),
        ((1, 3, 6, 10), 15),
        ((1, 8, 27, 64, 125), 216),
        ((1, 1, 2, 3, 5, 8), 13),
        ((1, 2, 6, 24, 120), 720),
        ((1, 3, 6, 8, 16, 18), 36),
        ((1, 1, 2, 5, 14, 42, 132, 429), 1430),
    ],
)
def test_the_first_slice_settles_ordinary_sequences(shown, following):
    best = min((proposal.sketch for proposal in next(propose([shown]))), key=estimated_bits)
    assert printed_by(best, len(shown) + 1) == (*shown, following)


@pytest.mark.parametrize(
    ("solver", "terms"),
    [
        (holonomic.hypergeometric, [comb(2 * n, n) // (n + 1) for n in range(35)]),
        (holonomic.p_recursive, [sum(comb(n, k) * comb(n + k, k) for k in range(n + 1)) for n in range(25)]),
    ],
)
def test_a_sketch_lasts_on_the_machine_while_its_terms_fit(solver, terms):
    assert 10**17 < terms[-1] <= 10**18
    sketch = solver(tuple(terms[: 2 * len(terms) // 3]))[0]
    cells = tapes_of(sketch, Machine("extended"))[0]
    assert run(",".join(map(str, cells)), "extended", weight_count=len(terms)).weights == terms


@pytest.mark.parametrize("seed", range(6))
def test_noise_gets_no_cheap_proposal(seed):
    rng = random.Random(seed)
    noise = rng.choices(range(10 ** (1 + seed)), k=20)
    for terms in (tuple(noise), tuple(accumulate(noise))):
        assert all(estimated_bits(one.sketch) > listed_bits(terms) for found in propose([terms]) for one in found)


@pytest.mark.parametrize("terms", [(0,), (0,) * 30, (7, 7), (10**18, -(10**18)) * 9, tuple(range(100_000))])
def test_extreme_targets_are_solved(terms):
    sketches = [one.sketch for found in propose([terms]) for one in found]
    assert terms[:60] in [printed_by(sketch, len(terms[:60])) for sketch in sketches]


def test_dependent_subsets_agree_with_ranks():
    columns = np.random.default_rng(3).integers(-1, 2, (9, 4))
    columns[:2] = np.eye(2, 4)
    found = dependent_subsets(columns.tolist(), 1, 2)
    pairs = [(i, j) for i in range(1, 9) for j in range(i + 1, 9)]
    assert found == [pair for pair in pairs if np.linalg.matrix_rank(columns[[0, *pair]]) < 3]
    assert found
