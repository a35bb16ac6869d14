"""Seeded random members of each family of filters and folds are recovered, and continued rightly."""

import math
import random
from itertools import count, islice

import numpy as np
import pytest
from plain_sketches import printed_by

from levinscope.engine.searches.propose.bank.columns import Calculator, filled
from levinscope.engine.searches.propose.filters import proposer as filters
from levinscope.engine.searches.propose.folds import proposer as folds
from levinscope.engine.searches.propose.fragments.brief_loops import also_briefer
from levinscope.engine.searches.propose.fragments.table import UNDEFINED, definitions


def sketches(proposer, terms, slices):
    return (proposal.sketch for found in islice(proposer.propose([tuple(terms)]), slices) for proposal in found)


def recovers(proposer, terms, slices=40):
    return any(
        printed_by(each, len(terms)) == tuple(terms)
        for each in sketches(proposer, terms[: 2 * len(terms) // 3], slices)
    )


def prime(m):
    return m > 1 and all(m % d for d in range(2, math.isqrt(m) + 1))


def divisors(m):
    return [d for d in range(1, m + 1) if m % d == 0]


def collatz_steps(m):
    return 0 if m == 1 else 1 + collatz_steps(3 * m + 1 if m % 2 else m // 2)


# In each family, c is a random constant from 2 to 9.
SETS = {
    "primes in a residue class": lambda m, c: prime(m) and m % (c + 5) == 1,
    "primes with a prime partner": lambda m, c: prime(m) and prime(2 * c * m + 1),
    "prime values of a quadratic": lambda m, c: prime(m * m + c),
    "primes of a quadratic form": lambda m, c: (
        prime(m)
        and any(math.isqrt(m - 7 * c * y * y) ** 2 == m - 7 * c * y * y for y in range(math.isqrt(m // (7 * c)) + 1))
    ),
    "primes with a cube root": lambda m, c: prime(m) and any((x**3 - c) % m == 0 for x in range(m)),
    "digits in a base": lambda m, c: np.base_repr(m, c).count("1") == 2,
    "a set of residues": lambda m, c: m % (c + 11) in (0, 1, 3, 7, 8),
    "palindromes": lambda m, c: np.base_repr(m, c) == np.base_repr(m, c)[::-1],
    "smooth numbers": lambda m, c: not any(prime(d) and d > c + 3 for d in divisors(m)),
    "either of two conditions": lambda m, c: prime(m) or m % (c + 1) == 0,
    "an enumerated expression": lambda m, c: prime(sum(divisors(m)) + m + c % 2),
}
FUNCTIONS = {
    "sum over divisors": lambda n, c: sum(d * d % (c + 1) for d in divisors(n)),
    "sum up to n": lambda n, c: c + sum(n % k for k in range(1, n + 1)),
    "count": lambda n, c: c + sum(prime(n + k * k) for k in range(1, n + 1)),
    "product over primes": lambda n, c: math.prod(p + c for p in divisors(n) if prime(p)),
    "sum over digits": lambda n, c: sum(int(digit) ** 2 + c for digit in str(n)),
    "least solution": lambda n, c: next(k for k in count(1) if prime(n * k + (-1) ** c)),
    "iteration count": lambda n, c: collatz_steps(n) + c,
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("family", SETS)
def test_a_set_is_recovered(family, seed):
    c = random.Random(f"{family}{seed}").randint(2, 9)
    assert recovers(filters, list(islice((m for m in count(1) if SETS[family](m, c)), 45)))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("family", FUNCTIONS)
def test_a_fold_is_recovered(family, seed):
    c = random.Random(f"{family}{seed}").randint(2, 9)
    assert recovers(folds, [FUNCTIONS[family](n, c) for n in range(1, 40)], 60)


@pytest.mark.parametrize("places", [False, True])
def test_records_are_recovered(places):
    sums = [0, *(sum(divisors(m)) for m in range(1, 400))]
    assert recovers(folds, [m if places else sums[m] for m in range(1, 400) if sums[m] > max(sums[:m])])


def test_a_sketch_of_small_terms_is_followed_by_a_briefer_one_that_prints_the_same():
    terms = [m for m in range(1, 130) if len(divisors(m)) == 4]
    quick, brief = next(found for found in also_briefer(filters.propose)([tuple(terms)]) if found)
    assert len(brief.sketch) < len(quick.sketch)
    assert printed_by(brief.sketch, 80) == printed_by(quick.sketch, 80)


def test_the_primes_come_in_the_first_slice_as_a_test_of_primality():
    (sketch,) = sketches(filters, [m for m in range(114) if prime(m)], 1)
    assert "    if is_prime(m):\n        print(m)\n" in sketch


@pytest.mark.parametrize("proposer", [filters, folds])
def test_random_numbers_get_no_sketch(proposer):
    rng = random.Random(0)
    for terms in (sorted(rng.sample(range(200), 40)), [rng.randrange(10) for _ in range(40)]):
        assert not list(sketches(proposer, terms, 15))


@pytest.mark.parametrize("proposer", [filters, folds])
def test_odd_targets_do_no_harm(proposer):
    huge = [10**18 - 40 + n * n % 40 for n in range(40)]
    far = [0, 1, 2, 3, 4, 5, 6, 10**18]
    for terms in ([5], [0] * 30, huge, [-term for term in huge], far, [0, 1, 2, 4], range(100_000), [0, 3] * 9):
        for sketch in sketches(proposer, terms, 6):
            assert printed_by(sketch, min(len(terms), 40)) == tuple(terms[:40])


@pytest.mark.parametrize(
    "text", ["digit_sum(m * m, 3) % k", "-m // k < max(m, 3) or not m", "(m if k > 0 else abs(m - 7)) + gcd(m, k * k)"]
)
def test_whole_arrays_give_what_python_gives_for_each_value(text):
    scope = {}
    exec(definitions(text), scope)
    values = Calculator().values(text, {"m": np.arange(20)[:, None], "k": np.arange(-3, 4)})
    for (m, place), value in np.ndenumerate(values):
        try:
            assert value == eval(text, scope, {"m": m, "k": place - 3})
        except ZeroDivisionError:
            assert value == UNDEFINED


def test_filling_a_template_keeps_its_value():
    for text in ("a * m * m + b * m + c", "(m + b) // a * c", "m - c % a * m", "m * a % 7 + b"):
        for a in (1, 2, 11, 21):
            for b, c in np.ndindex(3, 3):
                constants = {"a": a, "b": b - 1, "c": c - 1}
                assert eval(filled(text, constants), {"m": 5}) == eval(text, {"m": 5, **constants})
