"""The bank of expressions, against Python's own evaluation of each row's text."""

import itertools
import random

import pytest

from levinscope.engine.searches.propose.bank.enumerating import Bank
from levinscope.engine.searches.propose.bank.operators import OPERATORS
from levinscope.engine.searches.propose.fragments.table import definitions

COLUMNS = {"x": [1, 2, 3, 7, 12, 40], "y": [5, -3, 0, 10**17, 2, 1]}


def evaluated(text, columns):
    scope = {}
    exec(definitions(text), scope)
    return [eval(text, scope, dict(zip(columns, place, strict=True))) for place in zip(*columns.values(), strict=True)]


def test_each_row_holds_what_its_text_gives_even_past_the_capacity():
    bank, chance = Bank(COLUMNS, 5000), random.Random(1)
    for _ in range(12):
        rows = bank.grow()
        for row in [*rows[:150], *chance.sample(rows, min(len(rows), 150))]:
            assert evaluated(bank.text(row), COLUMNS) == bank.values[row].tolist(), bank.text(row)
        assert abs(bank.values[rows.start : rows.stop]).max(initial=0) <= 10**18
    assert bank.full


def test_every_operator_gives_what_its_text_does():
    columns = {"x": [3, 4, 7, 12, 19], "y": [5, 7, 2, 5, 3]}
    for operator in OPERATORS:
        bank = Bank(columns, 12, [operator], {}, {"y": 3})
        for row in bank.grow()[:30]:
            assert evaluated(bank.text(row), columns) == bank.values[row].tolist(), bank.text(row)
        assert bank.size > 2 or operator.text == "abs({})", operator


def test_rows_differ_and_come_in_order_of_cost():
    bank = Bank(COLUMNS, 20_000)
    while not bank.full:
        bank.grow()
    assert len({tuple(row) for row in bank.values[: bank.size].tolist()}) == bank.size
    assert bank.costs[: bank.size].tolist() == sorted(bank.costs[: bank.size])


def test_it_misses_nothing_and_gives_each_row_its_least_cost():
    operators = [each._replace(cost=1) for each in OPERATORS[:3]]
    levels = {1: ["x", "2"]}
    for cost in (3, 5, 7):
        pairs = [(a, b) for left in range(1, cost, 2) for a in levels[left] for b in levels[cost - 1 - left]]
        levels[cost] = [operator.text.format(*pair) for operator, pair in itertools.product(operators, pairs)]
    columns = {"x": COLUMNS["x"]}
    least = {tuple(evaluated(text, columns)): cost for cost in (7, 5, 3, 1) for text in levels[cost]}
    bank = Bank(columns, 5000, operators, {2: 1}, {"x": 1})
    bank.grow()
    rows = zip(bank.values[: bank.size].tolist(), bank.costs[: bank.size].tolist(), strict=True)
    assert {tuple(values): cost for values, cost in rows if cost <= 7} == least


@pytest.mark.parametrize("capacity", [1, 20])
def test_a_small_bank_comes_to_an_end(capacity):
    bank = Bank({"x": [1, 2]}, capacity)
    for _ in range(100):
        bank.grow()
    assert bank.exhausted
    assert not bank.grow()
