"""The proposer that runs every solver on every target, the quickest and most often right first."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from levinscope.engine.searches.propose.algebra import (
    closed_forms,
    continued,
    holonomic,
    periodic,
    products,
    rational,
    regular,
)
from levinscope.engine.searches.propose.algebra.estimates import estimated_bits, listed_bits
from levinscope.engine.searches.propose.proposal import Proposal, Terms

MOST_TERMS = 48
SLICE_WORK = 700  # in units of a solver's `work` times a target's terms
SLACK_BITS = 60  # a rule for a few small terms is worth showing although it is longer than their list
RIVAL_BITS = 20  # a sketch that is this much longer than the best would hardly get a vote


class Solver(NamedTuple):
    """A function from terms to sketches, with the rough time that it takes for each term.

    Those that are not for `derived` targets would mostly find again what they find for the sequence itself.
    """

    solve: Callable[[Terms], list[str]]
    work: int
    derived: bool = True


SOLVERS = (
    Solver(closed_forms.polynomials, 1),
    Solver(periodic.periods, 1),
    Solver(rational.linear_recurrences, 4),
    Solver(holonomic.hypergeometric, 1),
    Solver(periodic.cycling_operations, 2),
    Solver(closed_forms.lines_in_turn, 1),
    Solver(closed_forms.rounded_polynomials, 1),
    Solver(closed_forms.beatty_sequences, 1),
    Solver(periodic.fraction_digits, 1),
    Solver(periodic.modular_recurrences, 1),
    Solver(continued.continued_fractions, 1),
    Solver(products.factorial_quotients, 6),
    Solver(products.factorial_triangles, 1),
    Solver(regular.digit_recurrences, 8),
    Solver(holonomic.p_recursive, 12),
    Solver(holonomic.exponential, 6),
    Solver(holonomic.nonlinear, 6),
    Solver(rational.quasi_polynomials, 8, derived=False),
    Solver(rational.recurrences_with_periods, 20, derived=False),
    Solver(holonomic.sparse_recurrences, 6, derived=False),
)


def propose(targets: Sequence[Terms]) -> Iterator[list[Proposal]]:
    """Solve the sequence itself first, and then the derived targets. This proposer ends within a second."""
    found: list[Proposal] = []
    seen: set[Proposal] = set()
    work = 0
    limits = [1.2 * listed_bits(target[:500]) + SLACK_BITS for target in targets]
    for index, target in enumerate(targets):
        terms = target[:MOST_TERMS]
        for solver in SOLVERS:
            if index and not solver.derived:
                continue
            for sketch in solver.solve(terms) if terms else ():
                proposal, bits = Proposal(index, sketch), estimated_bits(sketch)
                # Undoing a derivation costs bits too, so a derived target's sketch must be shorter to be a rival.
                if proposal not in seen and bits < min(limits[index], limits[0] - RIVAL_BITS * bool(index)):
                    limits[index] = min(limits[index], bits + (0 if index else RIVAL_BITS))
                    seen.add(proposal)
                    found.append(proposal)
            work += solver.work * len(terms)
            if work >= SLICE_WORK:
                yield found
                found, work = [], 0
    yield found
