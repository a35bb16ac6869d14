"""Proposes the records of an enumerated function, or the places where they are set, as highly composite numbers are."""

from collections.abc import Iterator

import numpy as np

from levinscope.engine.core.jit import Flags, Ints
from levinscope.engine.searches.propose.bank.columns import GROWING_WORK, Calculator
from levinscope.engine.searches.propose.bank.enumerating import Bank
from levinscope.engine.searches.propose.fragments.table import definitions
from levinscope.engine.searches.propose.proposal import Proposal, Terms

WIDTH = 40  # the bank knows m from 1 to this
FEWEST_RECORDS = 6
LAST_PLACE = 6000  # the machine has too few steps to go further
ROWS = 5000
GROWTHS = 3
CHECKS = 4  # each time that the bank grows


def records(terms: Terms, calculator: Calculator) -> Iterator[list[Proposal]]:
    wanted = np.array(terms)
    if len(terms) < FEWEST_RECORDS + 2 or terms[0] < 0 or (np.diff(wanted) <= 0).any():
        return
    numbers = np.arange(1, WIDTH + 1)
    bank = Bank({"m": numbers.tolist()}, ROWS)
    for _ in range(GROWTHS):
        rows = bank.grow()
        values = bank.values[rows.start : rows.stop]
        calculator.work += GROWING_WORK + 5 * values.size
        is_record = _is_record(values)
        counts = is_record.sum(axis=1)
        # A function that sets a record every time is a formula, and needs no test.
        telling = np.flatnonzero((counts >= FEWEST_RECORDS) & (counts < WIDTH - 2))
        ranks = np.cumsum(is_record[telling], axis=1) - 1
        unchecked = ~is_record[telling] | (ranks >= len(terms))
        for printed, shown in (("m", numbers), ("value", values[telling])):
            fitting = telling[(unchecked | (wanted.take(ranks, mode="clip") == shown)).all(axis=1)]
            for row in fitting[:CHECKS]:
                function = bank.text(rows.start + row)
                if _begins_with(wanted, function, printed == "m", calculator):
                    yield [Proposal(0, _sketch(function, printed))]
                    return
        yield []


def _is_record(values: Ints) -> Flags:
    """Along the last axis, where a value is above all before it, and above -1."""
    flags: Flags = np.diff(np.maximum.accumulate(np.maximum(values, -1), axis=-1), prepend=-1) > 0
    return flags


def _begins_with(wanted: Ints, function: str, places: bool, calculator: Calculator) -> bool:
    for last in (LAST_PLACE // 20, LAST_PLACE):
        numbers = np.arange(1, last + 1)
        values = calculator.values(function, {"m": numbers})
        found = (numbers if places else values)[_is_record(values)][: len(wanted)]
        if (found != wanted[: len(found)]).any():
            return False
    return len(found) == len(wanted)


def _sketch(function: str, printed: str) -> str:
    test = f"    value = {function}\n    if value > record:\n        record = value\n        print({printed})\n"
    return f"{definitions(function)}record = -1\nm = 0\nwhile True:\n    m += 1\n{test}"
