"""What a fold ranges over for each n: the numbers up to it, its divisors, its prime factors or its digits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from levinscope.engine.searches.propose.fragments.arithmetic import smallest_factor
from levinscope.engine.searches.propose.fragments.digits import digit_count

Points = Iterator[tuple[int, ...]]


@dataclass(frozen=True)
class Domain:
    """`points` gives the values of `variables` for an n, as `loop` goes through them. `STEP` stands for its body.

    The enumeration looks only at the n in `telling`, and has `shortcuts` as if they were variables.
    """

    variables: tuple[str, ...]
    points: Callable[[int], Points]
    loop: str
    telling: tuple[int, ...]
    shortcuts: tuple[str, ...] = ()


def _from(first: int, n: int) -> Points:
    return ((k,) for k in range(first, n + 1))


def _divisors(n: int) -> Points:
    return ((k,) for k in range(1, n + 1) if n % k == 0)


def _prime_powers(n: int) -> Points:
    while n > 1:
        prime, exponent = smallest_factor(n), 0
        while n % prime == 0:
            n //= prime
            exponent += 1
        yield prime, exponent


def _digits(base: int, n: int) -> Points:
    return ((n // base**place % base, place) for place in range(digit_count(n, base)))


_OVER_PRIME_POWERS = """\
rest = n
p = 1
while rest > 1:
    p += 1
    e = 0
    while rest % p == 0:
        rest //= p
        e += 1
    if e > 0:
        STEP"""

_OVER_DIGITS = """\
rest = n
place = 0
while rest > 0:
    digit = rest % {0}
    STEP
    rest //= {0}
    place += 1"""

DOMAINS = (
    Domain(
        ("k",),
        _divisors,
        "for k in range(1, n + 1):\n    if n % k == 0:\n        STEP",
        (2, 3, 4, 5, 6, 7, 8, 9, 10, 12),
        ("(n // k)", "moebius(n // k)"),
    ),
    Domain(("k",), partial(_from, 1), "for k in range(1, n + 1):\n    STEP", (2, 3, 4, 5, 6, 7, 9), ("gcd(n, k)",)),
    Domain(("p", "e"), _prime_powers, _OVER_PRIME_POWERS, (2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 16), ("power(p, e)",)),
    Domain(
        ("k",),
        partial(_from, 0),
        "for k in range(0, n + 1):\n    STEP",
        (2, 3, 4, 5, 6),
        ("(n - k)", "binomial(n, k)", "binomial(n - k, k)", "binomial(n + k, k)", "power(-1, k)"),
    ),
    Domain(("digit", "place"), partial(_digits, 2), _OVER_DIGITS.format(2), (2, 3, 4, 5, 7, 10, 13, 14)),
    Domain(("digit", "place"), partial(_digits, 10), _OVER_DIGITS.format(10), (3, 4, 7, 9, 10, 11, 12, 15, 18, 20, 23)),
)
