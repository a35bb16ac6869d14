"""The list of proposers."""

from typing import NamedTuple

from levinscope.engine.searches.propose import formulas, recurrences, triangles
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
    Family("triangles", triangles.propose, slices=2),
)
