"""Fits with two cases: one expression where a cheap condition holds, and another where it does not."""

from collections.abc import Iterator, Sequence

import numpy as np

from levinscope.engine.core.jit import Flags, Ints
from levinscope.engine.searches.propose.bank.enumerating import Bank
from levinscope.engine.searches.propose.formulas.fits import Fit, Fitter, constant_cost

CASES_COST = 4
CONDITION_ROWS = 3000  # the cheapest so many rows serve as conditions
AGREEING = 1500  # the most patterns of agreement with the target that are tried
SOLVED_CONDITIONS = 8  # for the cheapest so many, each case has its coefficients solved for
SOLVED_ROWS = 300
LEAST_CASE = 2  # terms that each case must cover


def listed_cases(bank: Bank, target: Sequence[int]) -> Iterator[Fit]:
    """The cheapest fit whose two cases are rows of the bank as they stand."""
    count = len(target)
    conditions, holds = _conditions(bank, count)
    agrees = bank.values[: bank.size, :count] == np.array(target)
    masks, rows = _distinct(_masks(agrees), count)
    masks, rows = masks[:AGREEING], rows[:AGREEING]
    if not len(rows) or not len(conditions):
        return
    covers = [(side[:, None] & ~masks) == 0 for side in (holds, holds ^ (2**count - 1))]
    possible = np.flatnonzero(covers[0].any(axis=1) & covers[1].any(axis=1))
    if len(possible):
        triples = np.stack([conditions[possible], *(rows[side[possible].argmax(axis=1)] for side in covers)], axis=1)
        condition, *cases = triples[bank.costs[triples].sum(axis=1).argmin()].tolist()
        then, otherwise = (Fit(int(bank.costs[row]), bank.text(row), bank.symbols(row)) for row in cases)
        yield _joined(bank, condition, then, otherwise)


def solved_cases(bank: Bank, target: Sequence[int]) -> Iterator[Fit]:
    """Fits on the cheapest conditions whose cases may have any coefficients, such as 181·a + 1."""
    for condition in _conditions(bank, len(target))[0][:SOLVED_CONDITIONS].tolist():
        holds = bank.values[condition, : len(target)] != 0
        then = _solved(bank, target, holds)
        if then and (otherwise := _solved(bank, target, ~holds)):
            yield _joined(bank, condition, then, otherwise)


def _solved(bank: Bank, target: Sequence[int], where: Flags) -> Fit | None:
    places = np.flatnonzero(where).tolist()
    if len({target[place] for place in places}) == 1:
        return Fit(constant_cost(target[places[0]]), f"({target[places[0]]})", ())
    fits = Fitter(bank, target, places, SOLVED_ROWS).sums(range(min(bank.size, SOLVED_ROWS)))
    return min(fits, key=lambda fit: fit.price, default=None)


def _joined(bank: Bank, condition: int, then: Fit, otherwise: Fit) -> Fit:
    return Fit(
        int(bank.costs[condition]) + then.cost + otherwise.cost + CASES_COST,
        f"({then.text} if {bank.text(condition)} != 0 else {otherwise.text})",
        bank.symbols(condition) + then.symbols + otherwise.symbols,
    )


def _conditions(bank: Bank, count: int) -> tuple[Ints, Ints]:
    """The cheapest row for each way of splitting the places, and the mask of those where it is not 0."""
    masks, rows = _distinct(_masks(bank.values[: min(bank.size, CONDITION_ROWS), :count] != 0), count)
    return rows, masks


def _masks(flags: Flags) -> Ints:
    """Each row of flags as the bits of one number."""
    masks: Ints = np.einsum("ij,j->i", flags, 1 << np.arange(flags.shape[1], dtype=np.int64))
    return masks


def _distinct(masks: Ints, count: int) -> tuple[Ints, Ints]:
    """The masks that leave enough places on either side, each with the first row that has it, cheapest first."""
    ones = np.bitwise_count(masks)
    rows = np.flatnonzero((ones >= LEAST_CASE) & (ones <= count - LEAST_CASE))
    rows = rows[np.sort(np.unique(masks[rows], return_index=True)[1])]
    return masks[rows], rows
