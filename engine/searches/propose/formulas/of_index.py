"""Proposes formulas, which give each term from its index alone."""

from collections.abc import Iterator, Sequence

from levinscope.engine.searches.propose.formulas.counting import counting_loop
from levinscope.engine.searches.propose.formulas.fitting import Form, proposals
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


def _sketch(expression: str) -> str:
    return counting_loop([], ["print({})"], expression)
