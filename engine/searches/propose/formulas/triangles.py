"""Proposes tables T(n, k), read by rows or by antidiagonals."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, islice

from levinscope.engine.searches.propose.formulas.counting import counted_from
from levinscope.engine.searches.propose.formulas.fitting import Form, proposals
from levinscope.engine.searches.propose.proposal import Proposal, Terms

WIDTH = 36  # terms that are fitted
LEAST_TERMS = 6
# The length of the first row, how much longer each is than the one before, and the slices that the shape is worth.
SHAPES = ((1, 1, 1000), (1, 2, 3), (2, 1, 3))


def propose(targets: Sequence[Terms]) -> Iterator[list[Proposal]]:
    return proposals(forms(targets))


def forms(targets: Sequence[Terms]) -> list[Form]:
    """An antidiagonal of a square table is a row of a triangle, in which k and n - k are the table's indices."""
    width = min(WIDTH, max(map(len, targets)))
    wanted = {index: terms[:width] for index, terms in enumerate(targets) if len(terms) >= LEAST_TERMS}
    found = []
    for first, growth, slices in SHAPES:
        places = list(islice(((n, k) for n in count() for k in range(first + growth * n)), width))
        columns = {
            "n": [n for n, _ in places],
            "k": [k for _, k in places],
            "(n + 1)": [n + 1 for n, _ in places],
            "(k + 1)": [k + 1 for _, k in places],
            "(n - k)": [n - k for n, k in places],
            "(n + 1 - k)": [n + 1 - k for n, k in places],
        }
        costs = {"(n + 1)": 3, "(k + 1)": 3, "(n - k)": 3, "(n + 1 - k)": 3}
        found.append(Form(columns, wanted, partial(_sketch, first, growth), slices, costs))
    return found


def _sketch(first: int, growth: int, expression: str) -> str:
    first_n, expression = counted_from("n", expression)
    first_k, expression = counted_from("k", expression)
    beyond = first + first_k - growth * first_n
    end = ("n" if growth == 1 else f"{growth} * n") + (f" + {beyond}" if beyond else "")
    return (
        f"n = {first_n}\nwhile True:\n    for k in range({first_k}, {end}):\n        print({expression})\n    n += 1\n"
    )
