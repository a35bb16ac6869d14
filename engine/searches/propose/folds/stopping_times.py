"""Proposes a(n) as the turn at which a loop stops: iterating a map from n, or trying k = 1, 2, 3… against a test."""

from collections.abc import Iterator

import numpy as np

from levinscope.engine.core.jit import Ints
from levinscope.engine.searches.propose.bank.columns import GROWING_WORK, Calculator, filled
from levinscope.engine.searches.propose.bank.enumerating import Bank
from levinscope.engine.searches.propose.fragments.table import UNDEFINED, definitions
from levinscope.engine.searches.propose.proposal import Proposal, Terms

FEWEST_TERMS = 10
LONGEST_LOOP = 500
ROWS = 10_000
CHECKS = 4  # each time that a bank grows
MAP_GROWTHS = 6
HAILSTONES = tuple(f"({odd} if m % 2 else m // 2)" for odd in ("3 * m + 1", "(3 * m + 1) // 2", "3 * m - 1"))
TESTS = ("is_prime(f)", "f % n == 0", "f == 0", "f > n")


def _suits(terms: Terms) -> bool:
    return len(terms) >= FEWEST_TERMS and min(terms) >= 0 and max(terms) <= LONGEST_LOOP and len(set(terms[2:])) > 2


def iteration_counts(terms: Terms, calculator: Calculator) -> Iterator[list[Proposal]]:
    """A map f fits if a(f(m)) is a(m) - 1 wherever both are shown, except where the count is least."""
    if not _suits(terms):
        return
    counts, numbers = np.array(terms), np.arange(2, len(terms))
    hailstones = {text: calculator.values(text, {"m": numbers}).tolist() for text in HAILSTONES}
    bank = Bank({"m": numbers.tolist(), **hailstones}, ROWS, column_costs=dict.fromkeys(hailstones, 12))
    for _ in range(MAP_GROWTHS):
        rows = bank.grow()
        calculator.work += 2 * GROWING_WORK
        for first in (0, 1):
            moving = counts[numbers - first] > counts.min()
            places = bank.values[rows.start : rows.stop, moving] - first
            shown = (places >= 0) & (places < len(terms))
            agrees = counts.take(places, mode="clip") == counts[numbers - first][moving] - 1
            fitting = (agrees | ~shown).all(axis=1) & (2 * shown.sum(axis=1) >= moving.sum())
            for row in np.flatnonzero(fitting)[:CHECKS]:
                step = bank.text(rows.start + row)
                for going in (f"m > {first + int(counts.argmin())}", f"m != {step}", "not is_prime(m)"):
                    if _counts_turns(counts, first, going, step, calculator):
                        loop = f"m = n\n    k = {min(terms)}\n    while {going}:\n        m = {step}"
                        yield [_proposal(first, loop)]
                        return
        yield []


def _counts_turns(counts: Ints, first: int, going: str, step: str, calculator: Calculator) -> bool:
    numbers, left = first + np.arange(len(counts)), counts - counts.min()
    while len(left):
        if (calculator.values(going, {"m": numbers}) != (left > 0)).any():
            return False
        numbers, left = calculator.values(step, {"m": numbers[left > 0]}), left[left > 0] - 1
        if UNDEFINED in numbers:
            return False
    return True


def least_solutions(terms: Terms, calculator: Calculator) -> Iterator[list[Proposal]]:
    """The least k that passes a test. A bank has the pairs (n, k) where it must pass, and some where it must not."""
    if not _suits(terms) or min(terms[1:]) == 0:
        return
    least = min(terms[0], 1)
    ns = np.repeat(np.arange(len(terms)), np.array(terms) - least + 1) + 1
    ks = np.concatenate([np.arange(least, term + 1) for term in terms])
    passes = ks == np.array(terms)[ns - 1]
    passing, failing = np.flatnonzero(passes)[1:11], np.flatnonzero(~passes)
    chosen = np.concatenate([passing[::-1], failing[:: len(failing) // 16 + 1]])
    bank = Bank({"n": ns[chosen].tolist(), "k": ks[chosen].tolist()}, 2 * ROWS)
    while not bank.exhausted:
        new = bank.grow()
        calculator.work += GROWING_WORK
        for test in TESTS:
            rows = np.arange(new.start, new.stop)
            for part in (slice(0, 1), slice(1, 4), slice(4, None)):
                values = calculator.values(test, {"f": bank.values[rows, part], "n": ns[chosen[part]]})
                rows = rows[(values == passes[chosen[part]]).all(axis=1)]
            for row in rows[:CHECKS]:
                condition = filled(test, {"f": bank.text(row)})
                if (calculator.values(condition, {"n": ns, "k": ks}) == passes).all():
                    yield [_proposal(1, f"k = {least}\n    while not ({condition}):")]
                    return
        yield []


def _proposal(first: int, loop: str) -> Proposal:
    body = f"    {loop}\n        k += 1\n    print(k)\n    n += 1\n"
    return Proposal(0, f"{definitions(loop)}n = {first}\nwhile True:\n{body}")
