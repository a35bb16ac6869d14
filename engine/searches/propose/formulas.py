"""Proposes formulas, which give each term from its index alone."""

import re
from collections.abc import Iterator, Sequence

from levinscope.engine.searches.propose.fitting import Form, proposals
from levinscope.engine.searches.propose.proposal import Proposal, Terms

WIDTH = 32  # terms that are fitted
SLICES = 3000


def propose(targets: Sequence[Terms]) -> Iterator[list[Proposal]]:
    return proposals(forms(targets))


def forms(targets: Sequence[Terms]) -> list[Form]:
    """One bank serves all targets, and both indices, from 0 and from 1."""
    width = min(WIDTH, max(map(len, targets)))
    columns = {"(n + 1)": range(1, width + 1), "n": range(width)}
    return [Form(columns, {index: terms[:width] for index, terms in enumerate(targets)}, _sketch, SLICES)]


def counted_from(variable: str, expression: str) -> tuple[int, str]:
    """Where a variable starts, and the expression for that. It starts at 1 if it is only used with 1 added."""
    if uses(expression.replace(f"({variable} + 1)", ""), variable):
        return 0, expression
    return 1, expression.replace(f"({variable} + 1)", f"({variable})")


def uses(expression: str, variable: str) -> bool:
    return bool(re.search(rf"\b{variable}\b", expression))


def _sketch(expression: str) -> str:
    first, expression = counted_from("n", expression)
    return f"n = {first}\nwhile True:\n    print({expression})\n    n += 1\n"
