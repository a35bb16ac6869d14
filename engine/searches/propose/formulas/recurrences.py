"""Proposes recurrences, which give each term from earlier ones, whether or not they are linear."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate

from levinscope.engine.machine.expressions import WIDEST
from levinscope.engine.searches.propose.formulas.counting import counting_loop, uses
from levinscope.engine.searches.propose.formulas.fitting import LEAST_TERMS, Form, proposals
from levinscope.engine.searches.propose.proposal import Proposal, Terms

WIDTH = 32  # terms that are fitted
EARLIER = ("a", "b", "c")  # the last term, the one before it, and the one before that
ORDER_SLICES = {1: 500, 2: 500, 3: 8}
DERIVED_TARGETS = 4  # each gets one slice, at order 1
DIGITS = ((2, 0, 6), (2, 1, 6), (3, 0, 1))  # the base, the first index, and the slices


def propose(targets: Sequence[Terms]) -> Iterator[list[Proposal]]:
    return proposals(forms(targets))


def forms(targets: Sequence[Terms]) -> list[Form]:
    """The columns depend on the terms, so each target needs banks of its own."""
    terms = targets[0][:WIDTH]
    found = [_from_last(0, terms, order, slices) for order, slices in ORDER_SLICES.items() if len(terms) > order]
    if len(terms) >= 4 * LEAST_TERMS:
        found += [_from_digits(terms, *each) for each in DIGITS]
    derived = enumerate(targets[1 : 1 + DERIVED_TARGETS], 1)
    return found + [_from_last(index, target[:WIDTH], 1, 1) for index, target in derived]


def _from_last(index: int, terms: Terms, order: int, slices: int) -> Form:
    """a(n) from the last few terms, n, and the sum of all the terms before it."""
    columns: dict[str, Sequence[int]] = {EARLIER[back]: terms[order - 1 - back : -1 - back] for back in range(order)}
    columns |= {"n": range(order, len(terms)), "(n + 1)": range(order + 1, len(terms) + 1)}
    totals = list(accumulate(terms))[order - 1 : -1]
    if all(abs(total) <= WIDEST for total in totals):
        columns["total"] = totals
    sketch = partial(_last_sketch, terms[:order])
    return Form(columns, {index: terms[order:]}, sketch, slices, {"n": 3, "(n + 1)": 3, "total": 5})


def _last_sketch(start: Terms, expression: str) -> str:
    """Prints the oldest term that it holds, so that the first terms need no statements of their own."""
    names = EARLIER[: len(start)]
    setup = [f"{name} = {term}" for name, term in zip(names, reversed(start), strict=True)]
    body = [f"print({names[-1]})", f"{', '.join(names)} = {', '.join(['{}', *names[:-1]])}"]
    if uses(expression, "total"):
        setup.append(f"total = {sum(start)}")
        body.append("total += a")
    return counting_loop(setup, body, expression, len(start))


def _from_digits(terms: Terms, base: int, first: int, slices: int) -> Form:
    """a(m) from a(m // base) and m. The first index may be 1 only in base 2, where every m begins with that digit."""
    indices = range(first + 1, first + len(terms))
    columns = {
        "a": [terms[m // base - first] for m in indices],
        "m": list(indices),
        f"(m % {base})": [m % base for m in indices],
        f"(m // {base})": [m // base for m in indices],
    }
    costs = {f"(m % {base})": 3, f"(m // {base})": 4}
    return Form(columns, {0: terms[1:]}, partial(_digits_sketch, terms[0], base, first), slices, costs)


def _digits_sketch(start: int, base: int, first: int, expression: str) -> str:
    """With no list to look a(n // base) up in, it runs through the leading digits of n."""
    return f"""\
n = {first}
while True:
    unit = 1
    while {"2 * unit" if first else "unit"} <= n:
        unit *= {base}
    a = {start}
    while unit > 1:
        unit //= {base}
        m = n // unit
        a = {expression}
    print(a)
    n += 1
"""
