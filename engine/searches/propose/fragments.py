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
from levinscope.engine.searches.propose import arithmetic as f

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
    Fragment(f.power, 1, ((-(10**9), 10**9), (0, 200))),
    Fragment(f.factorial, 2, ((0, 19),)),
    Fragment(f.binomial, 2, ((0, 10**9), (0, 200))),
    Fragment(f.fibonacci, 2, ((0, 86),)),
    Fragment(f.gcd, 2, (_NATURAL, _NATURAL)),
    Fragment(f.square_root, 2, ((0, 10**9),)),
    Fragment(f.smallest_factor, 3, (_FACTORED,)),
    Fragment(f.largest_factor, 3, (_FACTORED,)),
    Fragment(f.is_prime, 3, ((0, 10**6),)),
    Fragment(f.next_prime, 3, ((0, 10**6),)),
    Fragment(f.previous_prime, 3, ((3, 10**6),)),
    Fragment(f.nth_prime, 2, ((0, 200),)),
    Fragment(f.prime_count, 3, ((0, 2000),)),
    Fragment(f.factor_count, 3, (_FACTORED,)),
    Fragment(f.distinct_factor_count, 3, (_FACTORED,)),
    Fragment(f.factor_sum, 3, (_FACTORED,)),
    Fragment(f.radical, 3, (_FACTORED,)),
    Fragment(f.totient, 2, (_FACTORED,)),
    Fragment(f.moebius, 3, (_FACTORED,)),
    Fragment(f.divisor_count, 2, (_FACTORED,)),
    Fragment(f.divisor_sum, 2, (_FACTORED,)),
    Fragment(f.valuation, 2, ((1, WIDEST), _BASE)),
    Fragment(f.digit_sum, 2, (_NATURAL, _BASE)),
    Fragment(f.digit_count, 2, (_NATURAL, _BASE)),
    Fragment(f.digit_product, 3, (_NATURAL, _BASE)),
    Fragment(f.reversal, 2, ((0, WIDEST // 16), _BASE)),
    Fragment(f.reread, 2, (_NATURAL, _BASE, _BASE)),
    Fragment(f.xor, 3, ((0, WIDEST // 4), (0, WIDEST // 4))),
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


@cache
def _source(name: str) -> str:
    """Without the decorator, the annotations and the docstring."""
    (function,) = ast.parse(inspect.getsource(FRAGMENTS[CODES[name]].function)).body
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
        return f.power(a, b)
    if code == 1:
        return f.factorial(a)
    if code == 2:
        return f.binomial(a, b)
    if code == 3:
        return f.fibonacci(a)
    if code == 4:
        return f.gcd(a, b)
    if code == 5:
        return f.square_root(a)
    if code == 6:
        return f.smallest_factor(a)
    if code == 7:
        return f.largest_factor(a)
    if code == 8:
        return f.is_prime(a)
    if code == 9:
        return f.next_prime(a)
    if code == 10:
        return f.previous_prime(a)
    if code == 11:
        return f.nth_prime(a)
    if code == 12:
        return f.prime_count(a)
    if code == 13:
        return f.factor_count(a)
    if code == 14:
        return f.distinct_factor_count(a)
    if code == 15:
        return f.factor_sum(a)
    if code == 16:
        return f.radical(a)
    if code == 17:
        return f.totient(a)
    if code == 18:
        return f.moebius(a)
    if code == 19:
        return f.divisor_count(a)
    if code == 20:
        return f.divisor_sum(a)
    if code == 21:
        return f.valuation(a, b)
    if code == 22:
        return f.digit_sum(a, b)
    if code == 23:
        return f.digit_count(a, b)
    if code == 24:
        return f.digit_product(a, b)
    if code == 25:
        return f.reversal(a, b)
    if code == 26:
        return f.reread(a, b, c)
    return f.xor(a, b)
