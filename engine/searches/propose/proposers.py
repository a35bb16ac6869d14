"""The list of proposers."""

from typing import NamedTuple

from levinscope.engine.searches.propose.algebra import solvers
from levinscope.engine.searches.propose.filters import proposer as filters
from levinscope.engine.searches.propose.folds import proposer as folds
from levinscope.engine.searches.propose.formulas import of_index as formulas
from levinscope.engine.searches.propose.formulas import recurrences, triangles
from levinscope.engine.searches.propose.fragments.brief_loops import also_briefer
from levinscope.engine.searches.propose.proposal import Proposer


class Family(NamedTuple):
    """A proposer, with how many of its slices make a round.

    `compiled` says that it calls a kernel, and so may have to wait for the compiler.
    """

    name: str
    propose: Proposer
    slices: int = 4
    compiled: bool = True


FAMILIES: tuple[Family, ...] = (
    Family("algebra", solvers.propose, compiled=False),
    Family("formulas", formulas.propose),
    Family("recurrences", recurrences.propose),
    Family("filters", also_briefer(filters.propose), slices=10),  # they go on finding rules the longest
    Family("folds", also_briefer(folds.propose), slices=3),
    Family("triangles", triangles.propose, slices=2),
)
