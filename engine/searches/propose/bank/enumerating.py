"""A bank of expressions, enumerated from the bottom up in order of cost, each kept as its row of values."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from weakref import proxy

import numpy as np

from levinscope.engine.core.jit import Ints, Record, new_record
from levinscope.engine.searches.propose.bank import kernel
from levinscope.engine.searches.propose.bank.operators import CONSTANTS, OPERATORS, VARIABLE_COST, Operator
from levinscope.engine.searches.propose.fragments.table import FRAGMENTS

PAIRS = 30_000  # tried by one call of `grow`
BLOCK_PAIRS = 60  # setting a block up takes as long as trying this many pairs
LARGEST_ARGUMENT = 2**14  # of a fragment of one argument, whose loop would take the machine too long beyond it
_NO_MEMO = np.zeros(0, np.int64)


class Bank:
    """All expressions in some named columns of values, cheapest first. Of those that agree, only the first is kept.

    An expression is dropped if it is undefined or past the machine's range anywhere, or divides by a negative number.
    A column's name is its text, so one that is not a variable needs brackets. The first `capacity` rows stay in
    `values[:size]`, and serve as operands. Later ones last only until the next call of `grow`, and may repeat.
    """

    def __init__(
        self,
        columns: Mapping[str, Sequence[int]],
        capacity: int = 100_000,
        operators: Sequence[Operator] = OPERATORS,
        constants: Mapping[int, int] = CONSTANTS,
        column_costs: Mapping[str, int] | None = None,
    ) -> None:
        self.width = len(next(iter(columns.values())))
        self.capacity, self.operators = capacity, operators
        self.size = 0
        self.exhausted = False
        self.values = np.empty((capacity + PAIRS + 1, self.width), np.int64)
        self._origins = np.empty((len(self.values), 4), np.int64)
        self.costs = self._origins[:, kernel.COST]
        self._slots = np.full(2 << capacity.bit_length(), kernel.EMPTY, np.int64)
        costs = column_costs or {}
        self._leaves = [(name, costs.get(name, VARIABLE_COST), values) for name, values in columns.items()]
        self._leaves += [(str(value), cost, [value] * self.width) for value, cost in constants.items()]
        self._levels: dict[int, range] = {}  # the rows of each cost
        self._block = new_record(kernel.BLOCK)
        self._memo = _NO_MEMO
        self._agenda = Bank._blocks(proxy(self))  # a cycle would keep the arrays once the search is over

    @property
    def full(self) -> bool:
        return self.size == self.capacity

    def grow(self) -> range:
        """Does a fixed amount of work, a few milliseconds, and returns the numbers of the new rows."""
        first = end = self.size
        block, work = self._block, PAIRS
        while work > 0 and not self.exhausted:
            pairs = min(work, int(block["lefts"] * block["rights"] - block["done"]))
            if pairs:
                end = kernel.combine(
                    block, self._memo, self.values, self._origins, self._slots, end, self.capacity, pairs
                )
                self.size = min(end, self.capacity)
                work -= pairs + BLOCK_PAIRS
            else:
                self._block = block = next(self._agenda, block)
                self.exhausted = bool(block["done"])
        return range(first, end)

    def text(self, row: int) -> str:
        """The expression, safe as an operand. `fragments.definitions` gives the `def`s that it needs."""
        number, left, right, _ = map(int, self._origins[row])
        if number <= kernel.LEAF:
            return self._leaves[kernel.LEAF - number][0]
        operator = self.operators[number]
        return operator.text.format(*map(self.text, (left, right)[: operator.operands]))

    def symbols(self, row: int) -> tuple[str, ...]:
        """The texts of the expression's operators and leaves."""
        number, left, right, _ = map(int, self._origins[row])
        if number <= kernel.LEAF:
            return (self.text(row),)
        operator = self.operators[number]
        return (operator.text, *(each for part in (left, right)[: operator.operands] for each in self.symbols(part)))

    def _blocks(self) -> Iterator[Record]:
        """Sets up each block in turn, once the one before is finished."""
        dearest_leaf = max(cost for _, cost, _ in self._leaves)
        dearest_operator = max(operator.cost for operator in self.operators)
        cost = 0
        while cost <= max(dearest_leaf, 2 * max(self._levels, default=0) + dearest_operator):
            first = self.size
            for number, (_, leaf_cost, values) in enumerate(self._leaves):
                if leaf_cost == cost:
                    spare = len(self.values) - 1
                    self.values[spare] = values
                    rows = range(spare, spare + 1)
                    yield self._set_up(kernel.LEAF - number, Operator("{}", 0, kernel.COPY), cost, rows, rows)
            for number, operator in enumerate(self.operators):
                for lefts, rights in list(
                    self._operands(operator, cost - operator.cost)
                ):  # a generator would hold self
                    yield self._set_up(number, operator, cost, lefts, rights)
            if self.size > first:
                self._levels[cost] = range(first, self.size)
            cost += 1

    def _operands(self, operator: Operator, cost: int) -> Iterator[tuple[range, range]]:
        """The runs of rows whose costs add up to that."""
        if operator.operands == 1:
            if cost in self._levels:
                yield self._levels[cost], range(1)
            return
        for left_cost, lefts in self._levels.items():
            if cost - left_cost in self._levels and not (operator.commutes and 2 * left_cost < cost):
                yield lefts, self._levels[cost - left_cost]

    def _set_up(self, number: int, operator: Operator, cost: int, lefts: range, rights: range) -> Record:
        slow = operator.code == kernel.CALL and FRAGMENTS[operator.fragment].arity == 1
        self._memo = _memo_of(operator.fragment) if slow else _NO_MEMO
        second, third = (*operator.fixed, 0, 0)[:2]
        head = (number, operator.code, operator.fragment, second, third, operator.commutes, cost)
        block: Record = np.array([(*head, lefts.start, len(lefts), rights.start, len(rights), 0)], kernel.BLOCK)[0]
        return block


@cache
def _memo_of(fragment: int) -> Ints:
    """All banks share it. Threads that race to fill a place write the same value."""
    return np.zeros(LARGEST_ARGUMENT, np.int64)
