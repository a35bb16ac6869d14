"""Formulas, recurrences and triangles are recovered from their first terms, and noise is not explained."""

import math
import random
from itertools import count, islice

import pytest
from plain_sketches import printed_by

from levinscope.engine.searches.propose.bank.enumerating import Bank
from levinscope.engine.searches.propose.formulas import of_index as formulas
from levinscope.engine.searches.propose.formulas import recurrences, triangles
from levinscope.engine.searches.propose.formulas.counting import counting_loop
from levinscope.engine.searches.propose.formulas.fits import dependence
from levinscope.engine.searches.propose.fragments.table import definitions


def sketches(proposer, targets, slices, target=0):
    """Every proposal must print its own target."""
    for found in islice(proposer.propose(targets), slices):
        for proposal in found:
            terms = targets[proposal.target]
            assert printed_by(proposal.sketch, len(terms)) == terms, proposal.sketch
            if proposal.target == target:
                yield proposal.sketch


def continues(proposer, terms, shown, slices=40):
    terms = tuple(terms)
    return any(printed_by(each, len(terms)) == terms for each in sketches(proposer, [terms[:shown]], slices))


def iterated(rule, start, length):
    terms = list(start)
    while len(terms) < length:
        terms.append(rule(terms))
    return terms


@pytest.mark.parametrize("seed", range(24))
def test_random_sums_and_products_of_two_rows_are_recovered(seed):
    chance = random.Random(seed)
    bank = Bank({"n": range(1, 31)}, 2000)
    bank.grow()
    varied = [row for row in range(800) if len(set(bank.values[row])) > 12 and min(bank.values[row]) > 0]
    f, g = (bank.text(row) for row in chance.sample([row for row in varied if max(bank.values[row]) < 10**6], 2))
    p, q, r = (chance.randint(2, 99) for _ in range(3))
    text = (f"{p} * {f} - {q}", f"{p} * {f} - {r} * {g} + {q}", f"{f} * ({p} * {g} + {q})")[seed % 3]
    terms = printed_by(f"{definitions(text)}for n in range(1, 31): print({text})", 30)
    assert continues(formulas, terms, 24), text


def test_a_quotient_is_recovered():
    assert continues(formulas, [math.comb(2 * n, n) // (n + 1) for n in range(16)], 10)


def test_a_shorter_derived_target_is_fitted_too():
    noise = tuple(random.Random(0).sample(range(1000), 20))
    (sketch, *_) = sketches(formulas, [noise, tuple(7 * 2**n + 3 * n for n in range(9))], 3, target=1)
    assert printed_by(sketch, 20)[-1] == 7 * 2**19 + 57


@pytest.mark.parametrize(("start", "times", "plus"), [(27, 3, 1), (97, 3, 1), (7, 5, 1), (33, 3, -1), (27, 181, 7)])
def test_collatz_and_its_kin(start, times, plus):
    terms = iterated(lambda a: times * a[-1] + plus if a[-1] % 2 else a[-1] // 2, [start], 30)
    assert continues(recurrences, terms, 20, slices=1)


@pytest.mark.parametrize(
    ("rule", "start", "shown", "length"),
    [
        (lambda a: a[-1] * a[-1] - a[-1] + 1, [2], 6, 7),
        (lambda a: a[-1] * a[-2] + 1, [1, 2], 8, 10),
        (lambda a: a[-1] + sum(map(int, str(a[-1]))), [7], 14, 30),
        (lambda a: a[-1] + a[-2] + a[-3] // 2, [1, 4, 2], 20, 40),
        (lambda a: a[-1] + sum(a) // len(a), [3], 16, 30),
        (lambda a: a[-1] + 7 if len(a) % 2 else a[-1] * 3, [2], 9, 20),
        (lambda a: 3 * a[len(a) // 2] + len(a) % 2 + 5, [4], 24, 70),
        (lambda a: 2 * a[(len(a) + 1) // 2 - 1] + len(a), [5], 24, 70),
        (lambda a: 5 * a[len(a) // 3] - len(a) % 3, [1], 24, 90),
    ],
)
def test_recurrences_are_recovered(rule, start, shown, length):
    assert continues(recurrences, iterated(rule, start, length), shown)


@pytest.mark.parametrize(
    ("entry", "length"),
    [
        (math.comb, lambda n: n + 1),
        (lambda n, k: math.gcd(n + 1, k + 1), lambda n: n + 1),
        (lambda n, k: (k + 1) ** (n - k), lambda n: n + 1),
        (lambda n, k: 11 * math.comb(n, k) - 4 * k * (n - k), lambda n: n + 1),
        (lambda n, k: (n + 1) * (k + 1), lambda n: 2 * n + 1),
        (lambda n, k: n * n + 3 * k, lambda n: n + 2),
    ],
)
def test_triangles_are_recovered(entry, length):
    assert continues(triangles, islice((entry(n, k) for n in count() for k in range(length(n))), 60), 26)


@pytest.mark.parametrize("proposer", [formulas, recurrences, triangles])
def test_noise_is_not_explained(proposer):
    chance = random.Random(5)
    for largest in (9, 1000):
        assert not list(sketches(proposer, [tuple(chance.randint(0, largest) for _ in range(24))], 15))


@pytest.mark.parametrize("proposer", [formulas, recurrences, triangles])
@pytest.mark.parametrize("terms", [(5,), (1, 2), (0,) * 50, (10**18, -(10**18), 10**18, 0) * 3, tuple(range(2000))])
def test_odd_targets_give_only_true_sketches(proposer, terms):
    assert all("print" in sketch for sketch in sketches(proposer, [terms, terms[:2]], 8))


def test_dependence_gives_the_least_whole_weights_or_none():
    assert dependence([[1, 3, 6], [2, 6, 12], [1, 1, 1]]) == [2, -1, 0]
    assert dependence([[1, 3, 6], [1, 2, 3], [1, 1, 1]]) is None


@pytest.mark.parametrize("first", [0, 2])
@pytest.mark.parametrize(
    "text",
    [
        "nth_prime((1 + (n + 1))) - nth_prime((n + 1))",
        "power(3, nth_prime(n)) - power(2, nth_prime(n)) + power(2, (n + 3)) + power(n, 2) + power(-1, n)",
        "factorial((n + 1)) // power(2, (n + 1)) + factorial((n + 3)) + power(2, (n + n))",
        "gcd(factor_count((n + 1)), 2) * gcd(factor_count((n + 1)), 2) - distinct_factor_count((n + 1))",
        "7",
    ],
)
def test_the_counting_loop_prints_what_the_expression_gives(text, first):
    sketch = counting_loop([], ["print({})"], text, first)
    plain = f"{definitions(text)}for n in range({first}, 99): print({text})"
    assert printed_by(definitions(sketch) + sketch, 12) == printed_by(plain, 12)
    assert "nth_prime" not in sketch
    assert sketch.count("gcd") <= 1
