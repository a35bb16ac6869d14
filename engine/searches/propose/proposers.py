"""The list of proposers."""

from typing import NamedTuple

from levinscope.engine.searches.propose import expansions, filters, folds, formulas, recurrences, triangles
from levinscope.engine.searches.propose.algebra import solvers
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
    Family("expansions", expansions.propose, slices=3, compiled=False),
    Family("filters", filters.propose, slices=6),
    Family("folds", folds.propose, slices=3),
    Family("triangles", triangles.propose, slices=2),
)
