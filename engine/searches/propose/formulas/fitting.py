"""The search that formulas, recurrences and triangles share: grow a bank, and fit targets to it as it grows."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf

from levinscope.engine.searches.propose.bank.enumerating import Bank
from levinscope.engine.searches.propose.bank.prior import Prior, constants_under, learnt_prior, operators_under
from levinscope.engine.searches.propose.formulas.cases import listed_cases, solved_cases
from levinscope.engine.searches.propose.formulas.fits import Fit, Fitter, evidence
from levinscope.engine.searches.propose.fragments.table import definitions
from levinscope.engine.searches.propose.proposal import Proposal, Terms

LEAST_TERMS = 3
MOST_ROWS = 100_000
SLICE_ROWS = 4000  # about as many as a slice adds, of the first few
DERIVED_SLICES = 8  # a derived target is given up after so many
CASES_SLICES = (1, 6)  # after these slices, fits with two cases are tried
PRODUCTS_SLICES = (1, 6, 30)
FEW_TERMS = 12  # so few hold little evidence for any rule, so a fit may cost a bit more for each that is missing


@dataclass(frozen=True)
class Form:
    """A kind of sketch with one expression left open, which must give some values from some columns.

    `wanted` holds those values by the index of their target, and may end before the columns do. `sketch` puts an
    expression in its place. The bank grows for so many `slices`.
    """

    columns: Mapping[str, Sequence[int]]
    wanted: Mapping[int, Terms]
    sketch: Callable[[str], str]
    slices: int
    column_costs: Mapping[str, int] = field(default_factory=dict)

    def bank(self, prior: Prior) -> Bank:
        capacity = min(MOST_ROWS, (self.slices + 1) * SLICE_ROWS)
        return Bank(self.columns, capacity, operators_under(prior), constants_under(prior), self.column_costs)

    def whole_sketch(self, fit: Fit) -> str:
        sketch = self.sketch(fit.text)
        return definitions(sketch) + sketch


def proposals(forms: Sequence[Form]) -> Iterator[list[Proposal]]:
    """The forms take turns, a slice each."""
    turns = deque((form, fitted(form, learnt_prior())) for form in forms)
    while turns:
        form, search = turns.popleft()
        if (found := next(search, None)) is not None:
            turns.append((form, search))
            yield [Proposal(target, form.whole_sketch(fit)) for target, fit in found]


def fitted(form: Form, prior: Prior) -> Iterator[list[tuple[int, Fit]]]:
    """Gives, slice by slice, each target's fits that are cheap enough to believe and lower in price than the last."""
    wanted = {index: terms for index, terms in form.wanted.items() if len(terms) >= LEAST_TERMS and len(set(terms)) > 1}
    if not wanted:
        return
    bank = form.bank(prior)
    bounds = {index: evidence(terms) + max(0, FEW_TERMS - len(terms)) for index, terms in wanted.items()}
    prices = dict.fromkeys(wanted, inf)
    fitters = {
        index: Fitter(bank, terms, range(len(terms)), bank.capacity if index == 0 else DERIVED_SLICES * SLICE_ROWS)
        for index, terms in wanted.items()
    }
    for number in range(1, form.slices + 1):
        rows = bank.grow()
        found = []
        for index, fitter in list(fitters.items()):
            fits = list(fitter.sums(rows))
            if number in PRODUCTS_SLICES:
                fits += [*fitter.products(), *fitter.quotients()]
            if number in CASES_SLICES and index == 0:
                fits += listed_cases(bank, wanted[index])
                fits += solved_cases(bank, wanted[index]) if number == 1 else ()
            best = min((fit for fit in fits if fit.cost < bounds[index]), key=lambda fit: fit.price, default=None)
            if best and best.price < prices[index]:
                prices[index] = best.price
                found.append((index, best))
            too_dear = rows and bank.costs[rows[-1]] >= min(bounds[index], prices[index])
            if too_dear or (index and number == DERIVED_SLICES):
                del fitters[index]
        yield found
        if bank.exhausted or not fitters:
            return
