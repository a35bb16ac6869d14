"""Computes an expression of the sketch subset for whole arrays of values at once."""

import ast
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from math import log2
from typing import TypeVar

import numpy as np

from levinscope.engine.core.jit import Flags, Ints, Kernel
from levinscope.engine.searches.propose.fragments.table import CODES, FRAGMENTS, UNDEFINED, applied

SLICE = 1_500_000  # the work in one slice of a proposer; a unit is about one arithmetic operation on one value
NODE_WORK = 400  # what NumPy needs for an operation, however short the arrays
GROWING_WORK = 600_000  # of growing a bank once

T = TypeVar("T")

_OPERATIONS: dict[object, Callable[..., Ints]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.remainder,
    ast.USub: np.negative,
    ast.Not: np.logical_not,
    ast.Or: np.logical_or,
    ast.And: np.logical_and,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.IfExp: np.where,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
}


@Kernel
def _tabulate(code: int, arguments: Ints, values: Ints) -> None:
    for place in range(len(values)):
        values[place] = applied(code, arguments[0, place], arguments[1, place], arguments[2, place])


class Calculator:
    """Evaluates expressions, and counts the work that they take, by which proposers end their slices.

    Products wrap round where the machine would saturate. That can only suggest a sketch that a plain run then refutes.
    """

    def __init__(self) -> None:
        self.work = 0
        self._slice_end = SLICE

    def slice_is_over(self) -> bool:
        """Whether a slice's work has been done since this last said so."""
        if self.work < self._slice_end:
            return False
        self._slice_end = self.work + SLICE
        return True

    def end_slice(self) -> None:
        self._slice_end = self.work

    def values(self, text: str, variables: Mapping[str, Ints | int]) -> Ints:
        """The variables broadcast against each other. A value is UNDEFINED where any part of it is."""
        faults: list[Flags] = []
        with np.errstate(all="ignore"):
            values = self._value(_parsed(text), variables, faults)
        for fault in faults:
            values = np.where(fault, UNDEFINED, values)
        return values

    def _value(self, node: ast.expr, variables: Mapping[str, Ints | int], faults: list[Flags]) -> Ints:
        if isinstance(node, ast.Constant):
            return np.asarray(node.value, np.int64)
        if isinstance(node, ast.Name):
            return np.asarray(variables[node.id], np.int64)
        operation, operands = _parts(node)
        arguments = [self._value(operand, variables, faults) for operand in operands]
        if isinstance(operation, str) and operation in CODES:
            values = self._called(CODES[operation], arguments)
            fault = values == UNDEFINED
        else:
            values = np.asarray(_OPERATIONS[operation](*arguments), np.int64)
            self.work += NODE_WORK + values.size // 2
            if operation not in (ast.FloorDiv, ast.Mod):
                return values
            fault = arguments[1] == 0
        if fault.any():
            faults.append(fault)
        return values

    def _called(self, code: int, arguments: list[Ints]) -> Ints:
        table = np.zeros((3, *np.broadcast(*arguments).shape), np.int64)
        for place, argument in enumerate(arguments):
            table[place] = argument
        flat = table.reshape(3, -1)
        values = np.empty(flat.shape[1], np.int64)
        _tabulate(code, flat, values)
        self.work += 4 * NODE_WORK + len(values) * _turns(code, flat)
        return values.reshape(table.shape[1:])


def _turns(code: int, arguments: Ints) -> int:
    """Roughly how often a fragment's loop goes round for one of these values."""
    fragment = FRAGMENTS[code]
    place = int(fragment.name in ("order", "power", "binomial"))
    size = min(int(arguments[place].max(initial=1)), fragment.domain[place][1])
    if fragment.name in ("nth_prime", "prime_count", "order"):
        return 4 + size // 2 * (20 if fragment.name == "nth_prime" else 1)
    if fragment.name in ("is_prime", "is_form"):
        return 4 + int(size**0.3)
    return 4 + (int(size**0.5) // 3 if fragment.arity == 1 else size.bit_length() // 2)


@lru_cache(1024)
def _parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _parts(node: ast.expr) -> tuple[object, list[ast.expr]]:
    match node:
        case ast.BinOp(left, operator, right):
            return type(operator), [left, right]
        case ast.UnaryOp(sign, operand):
            return type(sign), [operand]
        case ast.BoolOp(connective, [left, right]):
            return type(connective), [left, right]
        case ast.Compare(left, [comparison], [right]):
            return type(comparison), [left, right]
        case ast.IfExp(test, body, otherwise):
            return ast.IfExp, [test, body, otherwise]
        case ast.Call(ast.Name(name), operands):
            return name, operands
    raise ValueError(f"cannot evaluate {ast.unparse(node)}")


def in_turns(searches: Sequence[Iterator[T]]) -> Iterator[T]:
    """One item of each in turn, until all have ended. A search that is listed twice has two turns."""
    waiting = deque(searches)
    while waiting:
        search = waiting.popleft()
        for item in islice(search, 1):
            waiting.append(search)
            yield item


def bits_of(text: str) -> float:
    """A rough price of an expression, which tells a rule from a coincidence before anything is compiled."""
    tokens = re.findall(r"\w+|[-+*/%<>=!]+", text)
    # A constant or a fragment is chosen once, however often it stands in the text.
    constants = sum(1.5 * log2(1 + int(each)) for each in sorted(set(tokens)) if each.isdigit())
    return 1.3 * len(tokens) + constants + 3.5 * len(CODES.keys() & tokens)


def filled(template: str, constants: Mapping[str, int | str]) -> str:
    """The template with those values for its variables, and without the additions of 0 and products by 1."""
    text = re.sub(r"\b\w+\b", lambda name: str(constants.get(name[0], name[0])), template)
    return re.sub(r" \+ 0( \* m)?\b|(?<![/%] )(?<![\w-])1 \* | // 1\b", "", text).replace("+ -", "- ")
