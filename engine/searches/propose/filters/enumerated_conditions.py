"""Conditions that every member of a set meets, made by putting a test to the expressions of a bank."""

from collections.abc import Iterator

import numpy as np

from levinscope.engine.searches.propose.bank.columns import GROWING_WORK, filled
from levinscope.engine.searches.propose.bank.enumerating import Bank
from levinscope.engine.searches.propose.filters.conjunctions import SAMPLE, Separation

MEMBERS = 14
OUTSIDERS = 14
ROWS = 20_000
TRIED = 4  # of each test, each time that the bank grows

# `f` is the expression, and `c` its value for a member.
TESTS = (
    "f == c",
    "is_prime(f)",
    "f > m",
    "f < m",
    "f % m == 0",
    "m % f == 0",
    "power(square_root(f), 2) == f",
    "f > 0",
)


def enumerate_conditions(separation: Separation) -> Iterator[None]:
    """Grows a bank on some members and on the outsiders that are hardest to reject, and adds what tells them apart."""
    members = separation.members[separation.members > 2]
    hard = separation.sample[SAMPLE:]
    if len(members) < 6:
        return
    members = members[np.linspace(0, len(members) - 1, min(len(members), MEMBERS)).astype(np.int64)]
    numbers = np.concatenate([members[::-1], np.unique(hard[hard > 2][:OUTSIDERS])])
    bank, calculator, count = Bank({"m": numbers.tolist()}, ROWS), separation.calculator, len(members)
    while not bank.exhausted and len(numbers) > count:
        new = bank.grow()
        calculator.work += GROWING_WORK
        if len(new) and bank.costs[new.start] > separation.bits_to_beat:
            return
        for test in TESTS:
            rows = np.arange(new.start, new.stop)
            for part in (slice(count - 2, count), slice(0, 2), slice(2, count - 2)):
                known = {"f": bank.values[rows, part], "c": bank.values[rows, :1], "m": numbers[part]}
                rows = rows[(calculator.values(test, known) > 0).all(axis=1)]
            known = {"f": bank.values[rows, count:], "c": bank.values[rows, :1], "m": numbers[count:]}
            rejected = (calculator.values(test, known) == 0).mean(axis=1)
            for place in np.argsort(-rejected, kind="stable")[:TRIED]:
                # A dear expression is worth its bits only if it does nearly all that is left to do.
                if rejected[place] >= min(0.9, bank.costs[rows[place]] / 30):
                    row = int(rows[place])
                    separation.add(filled(test, {"f": bank.text(row), "c": int(bank.values[row, 0])}))
            yield
