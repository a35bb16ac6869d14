"""Proposes a(n) as a sum, count, product or maximum of an enumerated expression, over a domain that depends on n."""

import re
from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Ints
from levinscope.engine.searches.propose.bank.columns import GROWING_WORK, Calculator, filled, in_turns
from levinscope.engine.searches.propose.bank.enumerating import Bank
from levinscope.engine.searches.propose.folds.domains import DOMAINS, Domain
from levinscope.engine.searches.propose.folds.records import records
from levinscope.engine.searches.propose.folds.stopping_times import iteration_counts, least_solutions
from levinscope.engine.searches.propose.fragments.table import UNDEFINED, definitions
from levinscope.engine.searches.propose.proposal import Proposal, Terms

MOST_TERMS = 40
ROWS = 20_000
CHECKS = 12  # of each fold, each time that the bank grows
SHORTCUT_COST = 4
PRIME_TABLE = 2**14


class Fold(NamedTuple):
    """`step` takes `term` into the total, which starts at `identity`. In `term`, `f` is the expression."""

    term: str
    step: str
    combine: np.ufunc
    identity: int


FOLDS = (
    Fold("f", "total += {}", np.add, 0),
    Fold("f == 0", "if {}:\n    total += 1", np.add, 0),
    Fold("is_prime(f)", "total += {}", np.add, 0),
    Fold("f", "total *= {}", np.multiply, 1),
    Fold("f", "total = max(total, {})", np.maximum, 0),
)


def propose(targets: Sequence[Terms]) -> Iterator[list[Proposal]]:
    calculator = Calculator()
    unsolved = {target: terms[:MOST_TERMS] for target, terms in enumerate(targets) if _is_telling(terms)}
    searches = [_FoldSearch(domain, unsolved, calculator).proposals() for domain in DOMAINS]
    searches += [search(targets[0][:MOST_TERMS], calculator) for search in (iteration_counts, least_solutions, records)]
    found: list[Proposal] = []
    for proposals in in_turns(searches):
        found += proposals
        if calculator.slice_is_over() or found:
            yield found
            found = []


def _is_telling(terms: Terms) -> bool:
    """Few terms that are nearly all alike match some fold by chance."""
    return len(terms) - max(map(terms[:MOST_TERMS].count, terms[:MOST_TERMS])) >= 6


class _FoldSearch:
    """Folds each new row of a bank, and looks the outcome up among the targets by a hash."""

    def __init__(self, domain: Domain, unsolved: dict[int, Terms], calculator: Calculator) -> None:
        self.domain, self.unsolved, self.calculator = domain, unsolved, calculator
        # The weights add up to 0, so that the hash is blind to a constant that is added to every term.
        weights = np.random.default_rng(0).integers(2**60, size=len(domain.telling))
        weights[0] = -weights[1:].sum()
        self.weights = weights
        self.wanted: dict[int, list[tuple[int, int]]] = {}
        for target, terms in unsolved.items():
            for first in (1, 0, 2):
                if first + len(terms) > domain.telling[-1] + 1:
                    code = int(np.array([terms[n - first] for n in domain.telling]) @ weights)
                    self.wanted.setdefault(code, []).append((target, first))
        self.wanted.pop(0, None)

    def proposals(self) -> Iterator[list[Proposal]]:
        if not self.wanted:
            return
        variables = self._variables(self.domain.telling)
        starts = np.searchsorted(variables["n"], self.domain.telling)
        shortcuts = {text: self.calculator.values(text, variables) for text in self.domain.shortcuts}
        columns = {text: values.tolist() for text, values in (variables | shortcuts).items()}
        bank = Bank(columns, ROWS, column_costs=dict.fromkeys(shortcuts, SHORTCUT_COST))
        primes = self.calculator.values("is_prime(m)", {"m": np.arange(PRIME_TABLE + 1)})
        everywhere = self._variables(range(MOST_TERMS + 2))
        while not bank.exhausted and 0 in self.unsolved:
            rows = bank.grow()
            values = bank.values[rows.start : rows.stop]
            self.calculator.work += GROWING_WORK + 4 * values.size
            terms = {"f": values, "f == 0": values == 0, "is_prime(f)": primes.take(values, mode="clip")}
            found: list[Proposal] = []
            for fold in FOLDS:
                codes = self._hashes(fold, terms[fold.term], starts)
                for row in np.flatnonzero(np.isin(codes, list(self.wanted), kind="sort"))[:CHECKS]:
                    term = filled(fold.term, {"f": bank.text(rows.start + row)})
                    if set(re.findall(r"\w+", term)) & set(self.domain.variables):
                        found += self._checked(fold, term, self.wanted[int(codes[row])], everywhere)
            yield found

    def _hashes(self, fold: Fold, terms: Ints, starts: Ints) -> Ints:
        if fold.combine is np.add:
            return terms @ np.repeat(self.weights, np.diff(starts, append=terms.shape[1]))
        totals: Ints = fold.combine.reduceat(terms, starts, axis=1)
        return totals @ self.weights

    def _variables(self, ns: Sequence[int]) -> dict[str, Ints]:
        points = np.array([(n, *point) for n in ns for point in self.domain.points(n)])
        return dict(zip(("n", *self.domain.variables), points.T, strict=True))

    def _checked(
        self, fold: Fold, term: str, places: list[tuple[int, int]], variables: dict[str, Ints]
    ) -> Iterator[Proposal]:
        """The sketch for each of those targets, with its first n, of which the fold gives every term."""
        for target, first in places:
            if target not in self.unsolved:
                continue
            terms = self.unsolved[target]
            inside = (variables["n"] >= first) & (variables["n"] < first + len(terms))
            values = self.calculator.values(term, {name: column[inside] for name, column in variables.items()})
            totals = np.full(len(terms), fold.identity)
            fold.combine.at(totals, variables["n"][inside] - first, values)
            rests = np.unique(terms - totals)
            if len(rests) == 1 and UNDEFINED not in values:
                del self.unsolved[target]
                yield Proposal(target, self._sketch(fold, term, first, int(rests[0])))

    def _sketch(self, fold: Fold, term: str, first: int, rest: int) -> str:
        start, rest = (rest, 0) if fold.combine is np.add else (fold.identity, rest)
        lines = [f"total = {start}"]
        for line in self.domain.loop.splitlines():
            lines.append(indent(fold.step.format(term), line.removesuffix("STEP")) if "STEP" in line else line)
        lines += [filled("print(total + c)", {"c": rest}), "n += 1"]
        body = indent("\n".join(lines), "    ")
        return f"{definitions(term)}n = {first}\nwhile True:\n{body}\n"
