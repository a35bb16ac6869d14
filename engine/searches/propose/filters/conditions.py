"""Conditions that every member of a set meets, from templates whose constants are solved for."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Ints
from levinscope.engine.searches.propose.bank.columns import Calculator, bits_of, filled
from levinscope.engine.searches.propose.filters.conjunctions import Separation

MOST_SURVIVORS = 400
LARGEST_MODULUS = 30


class Template(NamedTuple):
    """A condition on `m` with the ranges of its constants, of which `where` says which go together."""

    text: str
    ranges: tuple[tuple[str, Sequence[int]], ...]
    where: str
    primes_only: bool


def _template(text: str, where: str = "1", primes_only: bool = False, **ranges: Sequence[int]) -> Template:
    return Template(text, tuple(ranges.items()), where, primes_only)


def _up_to(most: int, least: int = 0) -> range:
    return range(least, most + 1)


def _around(most: int) -> range:
    return range(-most, most + 1)


_BASES = _up_to(16, 2)
_DIGITS = _up_to(15)
_OF_FACTORS = ("factor_count", "distinct_factor_count", "divisor_count", "largest_factor", "smallest_factor")
_OF_DIGITS = ("digit_sum", "digit_product", "run_count", "largest_digit", "leading_digit", "digit_count")
_ORDERS = ("==", "!=", "<", ">")
_EULER_TESTS = ("< 2", "> 1", "== 1")

FIRST_TEMPLATES = (
    _template("is_prime(m)"),
    _template("not is_prime(m)"),
    _template("m % q == r", "r < q", q=_up_to(100, 2), r=_up_to(99)),
    _template("m % q != r", "r < q", q=_up_to(30, 3), r=_up_to(29)),
    _template("moebius(m) == c", c=_around(1)),
    _template("moebius(m) != c", c=_around(1)),
)
TEMPLATES = (
    *(_template(f"{name}(m) {order} c", c=_up_to(48, 1)) for name in _OF_FACTORS for order in _ORDERS),
    _template("is_prime(a * m + b)", "gcd(a, b) == 1", a=_up_to(64, 1), b=_around(100)),
    _template("not is_prime(a * m + b)", "gcd(a, b) == 1", a=_up_to(12, 1), b=_around(12)),
    _template("is_prime((m + b) // a)", "abs(b) < a", a=_up_to(32, 2), b=_around(31)),
    _template("next_prime(m) - m == c", c=_up_to(40, 1)),
    _template("m - previous_prime(m) == c", c=_up_to(40, 1)),
    *(_template(f"m * m % q {order} r", "r < q", q=_up_to(64, 5), r=_up_to(63)) for order in ("==", "!=")),
    *(_template(f"m % q {order} r", "r < q", q=_up_to(40, 4), r=_up_to(39, 1)) for order in "<>"),
    _template("m * a % q < r", "max(a, r) < q", q=_up_to(24, 5), a=_up_to(23, 2), r=_up_to(23, 2)),
    *(_template(f"{name}(m, b) {order} c", b=_BASES, c=_up_to(30)) for name in _OF_DIGITS for order in _ORDERS),
    *(_template(f"{name}(m, b) % q == r", "r < q", b=_BASES, q=_up_to(5, 2), r=_up_to(4)) for name in _OF_DIGITS),
    *(_template(f"m % {name}(m, b) == 0", b=_BASES) for name in _OF_DIGITS[:2]),
    _template("is_prime(digit_sum(m, b))", b=_BASES),
    _template("is_prime(reversal(m, b))", b=_BASES),
    _template("is_prime(reread(m, a, b))", "a != b", a=_BASES, b=_BASES),
    _template("digit_sum(m, a) == digit_sum(m, b)", "a < b", a=_BASES, b=_BASES),
    _template("reread(m, b, -1) == c", b=_BASES, c=_around(4)),
    _template("valuation(m, b) % q == r", "r < q", b=_BASES, q=_up_to(4, 2), r=_up_to(3)),
    *(_template(f"reversal(m, b) {order} m", b=_BASES) for order in _ORDERS),
    *(
        template
        for order in _ORDERS
        for template in (
            _template(f"digit_occurrences(m, b, d) {order} c", "d < b", b=_BASES, d=_DIGITS, c=_up_to(7)),
            _template(f"digit_changes(m, b, s) {order} c", b=_BASES, s=_around(1), c=_up_to(5)),
            _template(f"digit_changes(m, b, 1) + c {order} digit_changes(m, b, -1)", b=_BASES, c=_around(2)),
            _template(f"digit_balance(m, b, d) {order} 0", "d // b < d % b", b=_up_to(12, 2), d=_up_to(143)),
        )
    ),
    _template("pair_occurrences(m, b, d)", "d < b * b", b=_up_to(10, 2), d=_up_to(99)),
    _template("pair_occurrences(m, b, d) == c", "d < b * b", b=_up_to(10, 2), d=_up_to(99), c=_up_to(3)),
    _template("has_neighbours(m, b, d)", "d < b * b", b=_up_to(10, 3), d=_up_to(99)),
    *(
        _template(f"{name}(m, b, d) and not {name}(m + s, b, d)", "d < b * b", s=(-1, 1), b=_up_to(10, 2), d=_up_to(99))
        for name in ("pair_occurrences", "has_neighbours")
    ),
    # Euler's criterion, which says for a prime whether a number is a square, or a higher power, modulo it.
    *(_template(f"power_modulo(a, m // 2, m) {test}", "1", True, a=_around(200)) for test in _EULER_TESTS),
    *(
        _template(f"power_modulo(m, q // 2, q) {test}", "is_prime(q)", q=_up_to(200, 5))
        for test in ("< 2", "> 1", "== 1")
    ),
    *(
        _template(f"power_modulo(a, (m - 1) // gcd(m - 1, k), m) {test}", "1", True, a=_around(50), k=_up_to(32, 3))
        for test in ("< 2", "> 1")
    ),
    _template("power_modulo(a, m - 1, m) == 1", a=_up_to(100, 2)),
    _template("(power_modulo(a, m, m) + c) % m == 0", a=_up_to(30, 2), c=_around(3)),
    _template("order(a, m) * k == m - 1", primes_only=True, a=_around(100), k=_up_to(4, 1)),
    _template("is_form(m, a, c)", "a <= c", a=_up_to(30, 1), c=_up_to(400, 1)),
    _template("not is_form(m, a, c)", "a <= c", a=_up_to(4, 1), c=_up_to(16, 1)),
    # Completing the square turns a x² + b x y + c y² = m into u² + d y² = 4 a m.
    _template("is_form(k * m, 1, d)", "d % 4 % 3 == 0", True, k=range(4, 96, 4), d=_up_to(1400, 3)),
    _template("is_prime(a * m * m + b * m + c)", a=_up_to(10, 1), b=_around(10), c=_around(50)),
    _template("is_prime(a * m * m + c)", a=_up_to(100, 11), c=_around(11)),
    _template("is_prime(a * nth_prime(m) + b)", a=_up_to(10, 1), b=_around(12)),
    _template("factor_count(a * m + b) == c", a=_up_to(10, 1), b=_around(10), c=(2, 3)),
    _template("moebius(a * m + b) != 0", a=_up_to(6, 1), b=_around(6)),
    *(_template(f"{name}(m) == {name}(m + c)", c=_up_to(12, 1)) for name in _OF_FACTORS[:3]),
)


def add_residue_sets(separation: Separation) -> None:
    """For each small modulus, the remainders that members leave, as the binary digits of one constant."""
    for modulus in range(5, LARGEST_MODULUS + 1):
        remainders = set((separation.members % modulus).tolist())
        if 2 * len(remainders) <= len(separation.members):
            separation.add(f"{sum(1 << each for each in remainders)} // power(2, m % {modulus}) % 2")


def solve_templates(separation: Separation, templates: Sequence[Template]) -> Iterator[None]:
    """Adds the most telling conditions of each template in turn."""
    calculator = separation.calculator
    all_prime = calculator.values("is_prime(m)", {"m": separation.members}).min() == 1
    for template in templates:
        if (template.primes_only and not all_prime) or bits_of(template.text) >= separation.bits_to_beat:
            continue
        constants = _grid(template.ranges, template.where)
        if not constants:
            separation.add(template.text)
            continue
        constants = _met_by_members(separation, template.text, constants)
        if len(next(iter(constants.values()))):
            columns = {name: values[:, None] for name, values in constants.items()}
            rejects = calculator.values(template.text, {**columns, "m": separation.sample}) == 0
            bits = sum(1.5 * np.log2(1 + abs(values)) for values in constants.values())
            for row in separation.most_telling(rejects, np.asarray(bits), 3):
                separation.add(filled(template.text, {name: int(values[row]) for name, values in constants.items()}))
        yield


@cache
def _grid(ranges: tuple[tuple[str, Sequence[int]], ...], where: str) -> dict[str, Ints]:
    """Every choice of the constants, the smallest first."""
    if not ranges:
        return {}
    axes = np.meshgrid(*(np.array(values) for _, values in ranges), indexing="ij")
    grid = {name: axis.ravel() for (name, _), axis in zip(ranges, axes, strict=True)}
    rows = np.flatnonzero(np.broadcast_to(Calculator().values(where, grid), axes[0].size))
    rows = rows[np.argsort(np.prod([1 + abs(values[rows]) for values in grid.values()], axis=0), kind="stable")]
    return {name: values[rows] for name, values in grid.items()}


def _met_by_members(separation: Separation, text: str, constants: Mapping[str, Ints]) -> dict[str, Ints]:
    """Tries few members while many choices are left, beginning in the middle, where they are telling but quick."""
    members = np.roll(separation.members, -(len(separation.members) // 3))
    left = dict(constants)
    while len(members) and (count := len(next(iter(left.values())))):
        some, members = np.split(members, [max(1, 1500 // count)])
        values = separation.calculator.values(text, {**left, "m": some[:, None]})
        left = {name: column[(values > 0).all(axis=0)] for name, column in left.items()}
    return {name: column[:MOST_SURVIVORS] for name, column in left.items()}
