"""The table of fragments: loops that an expression may call as if each were a single operation."""

import ast
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from levinscope.engine.core.jit import jitable
from levinscope.engine.machine.expressions import WIDEST
from levinscope.engine.searches.propose.fragments import arithmetic, digits

UNDEFINED = -(2**63)

_FACTORED = (1, 10**6)
_NATURAL = (0, WIDEST)
_BASE = (2, 16)


@dataclass(frozen=True)
class Fragment:
    function: Callable[..., int]
    cost: int  # where a variable or an operator costs 1
    domain: tuple[tuple[int, int], ...]  # each argument's least and greatest value, between which the loop is quick

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def arity(self) -> int:
        return len(self.domain)


# A fragment's code is its place here, which `_called` follows.
FRAGMENTS = (
    Fragment(arithmetic.power, 1, ((-(10**9), 10**9), (0, 200))),
    Fragment(arithmetic.factorial, 2, ((0, 19),)),
    Fragment(arithmetic.binomial, 2, ((0, 10**9), (0, 200))),
    Fragment(arithmetic.fibonacci, 2, ((0, 86),)),
    Fragment(arithmetic.gcd, 2, (_NATURAL, _NATURAL)),
    Fragment(arithmetic.square_root, 2, ((0, 10**9),)),
    Fragment(arithmetic.smallest_factor, 3, (_FACTORED,)),
    Fragment(arithmetic.largest_factor, 3, (_FACTORED,)),
    Fragment(arithmetic.is_prime, 3, ((0, 10**6),)),
    Fragment(arithmetic.next_prime, 3, ((0, 10**6),)),
    Fragment(arithmetic.previous_prime, 3, ((3, 10**6),)),
    Fragment(arithmetic.nth_prime, 2, ((0, 200),)),
    Fragment(arithmetic.prime_count, 3, ((0, 2000),)),
    Fragment(arithmetic.factor_count, 3, (_FACTORED,)),
    Fragment(arithmetic.distinct_factor_count, 3, (_FACTORED,)),
    Fragment(arithmetic.factor_sum, 3, (_FACTORED,)),
    Fragment(arithmetic.radical, 3, (_FACTORED,)),
    Fragment(arithmetic.totient, 2, (_FACTORED,)),
    Fragment(arithmetic.moebius, 3, (_FACTORED,)),
    Fragment(arithmetic.divisor_count, 2, (_FACTORED,)),
    Fragment(arithmetic.divisor_sum, 2, (_FACTORED,)),
    Fragment(arithmetic.valuation, 2, ((1, WIDEST), _BASE)),
    Fragment(digits.digit_sum, 2, (_NATURAL, _BASE)),
    Fragment(digits.digit_count, 2, (_NATURAL, _BASE)),
    Fragment(digits.digit_product, 3, (_NATURAL, _BASE)),
    Fragment(digits.reversal, 2, ((0, WIDEST // 16), _BASE)),
    Fragment(digits.reread, 2, (_NATURAL, _BASE, (-1, 16))),
    Fragment(digits.xor, 3, ((0, WIDEST // 4), (0, WIDEST // 4))),
    Fragment(arithmetic.power_modulo, 6, ((-(10**9), 10**9), _NATURAL, (2, 10**9))),
    Fragment(arithmetic.order, 6, ((-1000, 1000), (1, 2000))),
    Fragment(arithmetic.is_form, 6, ((0, 10**7), (1, 1000), (1, 10**6))),
    Fragment(digits.digit_occurrences, 6, (_NATURAL, _BASE, (0, 15))),
    Fragment(digits.pair_occurrences, 6, (_NATURAL, _BASE, (0, 255))),
    Fragment(digits.digit_changes, 6, (_NATURAL, _BASE, (-1, 1))),
    Fragment(digits.run_count, 6, (_NATURAL, _BASE)),
    Fragment(digits.largest_digit, 6, (_NATURAL, _BASE)),
    Fragment(digits.leading_digit, 6, (_NATURAL, _BASE)),
    Fragment(digits.has_neighbours, 6, (_NATURAL, _BASE, (0, 255))),
    Fragment(digits.digit_balance, 6, (_NATURAL, _BASE, (0, 255))),
)
CODES = {fragment.name: code for code, fragment in enumerate(FRAGMENTS)}

_DOMAINS = np.array([(*each.domain, *[(UNDEFINED, -1 - UNDEFINED)] * (3 - each.arity)) for each in FRAGMENTS])
_POWER, _BINOMIAL, _REREAD = CODES["power"], CODES["binomial"], CODES["reread"]


def definitions(text: str) -> str:
    """The `def`s of the fragments that a text calls, directly or not, to put in front of it."""
    return "".join(map(_source, _needed(text)))


def _needed(text: str) -> list[str]:
    """Each comes after those that it calls."""
    names: list[str] = []
    for name in re.findall(r"(?<!def )\b(\w+)\(", text):
        if name in CODES:
            names += [*_needed(_source(name)), name]
    return list(dict.fromkeys(names))


def _source(name: str) -> str:
    return plain_source(FRAGMENTS[CODES[name]].function)


@cache
def plain_source(loop: Callable[..., int]) -> str:
    """A function's text without its decorator, annotations and docstring."""
    (function,) = ast.parse(inspect.getsource(loop)).body
    assert isinstance(function, ast.FunctionDef)
    function.decorator_list, function.returns = [], None
    for argument in function.args.args:
        argument.annotation = None
    if ast.get_docstring(function):
        del function.body[0]
    return ast.unparse(function) + "\n"


@jitable
def applied(code: int, a: int, b: int, c: int) -> int:
    """A fragment's value, or UNDEFINED outside its domain or the machine's range. Spare arguments are ignored."""
    domain = _DOMAINS[code]
    if not (domain[0, 0] <= a <= domain[0, 1] and domain[1, 0] <= b <= domain[1, 1]):
        return UNDEFINED
    if not domain[2, 0] <= c <= domain[2, 1] or _overflows(code, a, b, c):
        return UNDEFINED
    return _called(code, a, b, c)


@jitable
def _overflows(code: int, a: int, b: int, c: int) -> bool:
    """Whether a value on the way would be past what a cell holds."""
    size = 1.0
    if code == _POWER:
        while b > 0 and size <= WIDEST:
            size *= abs(a)
            b -= 1
    elif code == _BINOMIAL:
        for taken in range(min(a, b)):
            if size * (a - taken) > WIDEST:
                return True
            size = size * (a - taken) / (taken + 1)
    elif code == _REREAD:
        size = b
        while a > 0 and size <= WIDEST:
            size *= c
            a //= b
    return size > WIDEST


@jitable
def _called(code: int, a: int, b: int, c: int) -> int:
    """A chain of tests, since a kernel cannot keep functions in a table."""
    if code == 0:
        return arithmetic.power(a, b)
    if code == 1:
        return arithmetic.factorial(a)
    if code == 2:
        return arithmetic.binomial(a, b)
    if code == 3:
        return arithmetic.fibonacci(a)
    if code == 4:
        return arithmetic.gcd(a, b)
    if code == 5:
        return arithmetic.square_root(a)
    if code == 6:
        return arithmetic.smallest_factor(a)
    if code == 7:
        return arithmetic.largest_factor(a)
    if code == 8:
        return arithmetic.is_prime(a)
    if code == 9:
        return arithmetic.next_prime(a)
    if code == 10:
        return arithmetic.previous_prime(a)
    if code == 11:
        return arithmetic.nth_prime(a)
    if code == 12:
        return arithmetic.prime_count(a)
    if code == 13:
        return arithmetic.factor_count(a)
    if code == 14:
        return arithmetic.distinct_factor_count(a)
    if code == 15:
        return arithmetic.factor_sum(a)
    if code == 16:
        return arithmetic.radical(a)
    if code == 17:
        return arithmetic.totient(a)
    if code == 18:
        return arithmetic.moebius(a)
    if code == 19:
        return arithmetic.divisor_count(a)
    if code == 20:
        return arithmetic.divisor_sum(a)
    if code == 21:
        return arithmetic.valuation(a, b)
    if code == 22:
        return digits.digit_sum(a, b)
    if code == 23:
        return digits.digit_count(a, b)
    if code == 24:
        return digits.digit_product(a, b)
    if code == 25:
        return digits.reversal(a, b)
    if code == 26:
        return digits.reread(a, b, c)
    if code == 27:
        return digits.xor(a, b)
    if code == 28:
        return arithmetic.power_modulo(a, b, c)
    if code == 29:
        return arithmetic.order(a, b)
    if code == 30:
        return arithmetic.is_form(a, b, c)
    if code == 31:
        return digits.digit_occurrences(a, b, c)
    if code == 32:
        return digits.pair_occurrences(a, b, c)
    if code == 33:
        return digits.digit_changes(a, b, c)
    if code == 34:
        return digits.run_count(a, b)
    if code == 35:
        return digits.largest_digit(a, b)
    if code == 36:
        return digits.leading_digit(a, b)
    if code == 37:
        return digits.has_neighbours(a, b, c)
    return digits.digit_balance(a, b, c)
