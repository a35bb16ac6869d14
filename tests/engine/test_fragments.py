"""Each fragment against a plain definition."""

import math
import random
from itertools import groupby, pairwise

import pytest

from levinscope.engine.searches.propose.fragments.brief_loops import TWINS, briefer
from levinscope.engine.searches.propose.fragments.table import CODES, FRAGMENTS, UNDEFINED, applied, definitions

PRIMES = [n for n in range(2, 1300) if all(n % d for d in range(2, n))]


def divisors(n):
    return [d for d in range(1, n + 1) if n % d == 0]


def factors(n):
    return [p for p in PRIMES for e in range(1, 10) if n % p**e == 0]


def digits(n, base):
    return [n // base**place % base for place in range(12) if base**place <= n]


PLAIN = {
    "power": pow,
    "factorial": math.factorial,
    "binomial": math.comb,
    "fibonacci": lambda n: sum(math.comb(n - 1 - k, k) for k in range(n)),
    "gcd": math.gcd,
    "square_root": math.isqrt,
    "smallest_factor": lambda n: min(factors(n), default=1),
    "largest_factor": lambda n: max(factors(n), default=1),
    "is_prime": lambda n: n in PRIMES,
    "next_prime": lambda n: min(p for p in PRIMES if p > n),
    "previous_prime": lambda n: max(p for p in PRIMES if p < n),
    "nth_prime": lambda n: [1, *PRIMES][n],
    "prime_count": lambda n: sum(p <= n for p in PRIMES),
    "factor_count": lambda n: len(factors(n)),
    "distinct_factor_count": lambda n: len(set(factors(n))),
    "factor_sum": lambda n: sum(factors(n)),
    "radical": lambda n: math.prod(set(factors(n))),
    "totient": lambda n: sum(math.gcd(n, k) == 1 for k in range(n)),
    "moebius": lambda n: (-1) ** len(factors(n)) * (math.prod(set(factors(n))) == n),
    "divisor_count": lambda n: len(divisors(n)),
    "divisor_sum": lambda n: sum(divisors(n)),
    "valuation": lambda n, base: max(e for e in range(10) if n % base**e == 0),
    "digit_sum": lambda n, base: sum(digits(n, base)),
    "digit_count": lambda n, base: len(digits(n, base)),
    "digit_product": lambda n, base: math.prod(digits(n, base) or [0]),
    "reversal": lambda n, base: sum(d * base**place for place, d in enumerate(digits(n, base)[::-1])),
    "reread": lambda n, written, read: sum(d * read**place for place, d in enumerate(digits(n, written))),
    "xor": lambda a, b: a ^ b,
    "power_modulo": pow,
    "order": lambda base, m: next((e for e in range(1, m) if pow(base, e, m) == 1), m),
    "is_form": lambda n, a, c: any(a * x * x + c * y * y == n for x in range(21) for y in range(21)),
    "digit_occurrences": lambda n, base, digit: digits(n, base).count(digit),
    "pair_occurrences": lambda n, base, pair: sum(b * base + a == pair for a, b in pairwise(digits(n, base))),
    "digit_changes": lambda n, base, sign: sum((a > b) - (a < b) == sign for a, b in pairwise(digits(n, base))),
    "has_neighbours": lambda n, base, pair: any(max(x) * base + min(x) == pair for x in pairwise(digits(n, base))),
    "digit_balance": lambda n, base, pair: digits(n, base).count(pair // base) - digits(n, base).count(pair % base),
    "run_count": lambda n, base: len(list(groupby(digits(n, base) or [0]))),
    "largest_digit": lambda n, base: max(digits(n, base), default=0),
    "leading_digit": lambda n, base: (digits(n, base) or [0])[-1],
}


@pytest.mark.parametrize("fragment", FRAGMENTS, ids=lambda each: each.name)
def test_a_fragment_its_code_and_its_text_agree_with_a_plain_definition(fragment):
    rng, scope = random.Random(1), {}
    exec(definitions(f"{fragment.name}(n)"), scope)
    for most in [3, 20, 400] * 20:
        arguments = [rng.randint(max(low, -most), min(high, most)) for low, high in fragment.domain]
        if fragment.name in ("pair_occurrences", "has_neighbours", "digit_balance"):
            arguments[2] %= arguments[1] ** 2
        expected = PLAIN[fragment.name](*arguments)
        assert scope[fragment.name](*arguments) == expected
        value = applied(CODES[fragment.name], *[*arguments, 0, 0][:3])
        assert value == expected or (value == UNDEFINED and max(arguments) > 12)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("power", (10, 19, 0)),
        ("power", (2, -1, 0)),
        ("binomial", (70, 35, 0)),
        ("factorial", (20, 0, 0)),
        ("valuation", (0, 2, 0)),
        ("digit_sum", (5, 1, 0)),
        ("reread", (2**19, 2, 10)),
    ],
)
def test_what_would_overflow_or_never_end_is_undefined(name, arguments):
    assert applied(CODES[name], *arguments) == UNDEFINED


@pytest.mark.parametrize("name", TWINS)
def test_a_brief_twin_agrees_with_the_plain_definition(name):
    sketch = briefer(definitions(f"{name}(n)") + f"values = [{name}(n) for n in numbers]")
    numbers = range(FRAGMENTS[CODES[name]].domain[0][0], 100)
    exec(sketch, scope := {"numbers": numbers})
    assert sketch.count("def ") == 1
    assert scope["values"] == [PLAIN[name](n) for n in numbers]


@pytest.mark.parametrize("call", ["is_prime(n * n + 1)", "totient((power(2, n) - 1))"])
def test_a_quickly_growing_argument_keeps_the_quick_loop(call):
    sketch = f"{definitions(call)}print({call})"
    assert briefer(sketch) == sketch


def test_definitions_come_once_and_before_their_callers():
    lines = definitions("next_prime(n) + is_prime(abs(n))").splitlines()
    assert [line for line in lines if line.startswith("def")] == ["def is_prime(n):", "def next_prime(n):"]
