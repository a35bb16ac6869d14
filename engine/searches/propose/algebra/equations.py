"""An equation between a term, the terms before it and n, and the loops that solve it for one term after another."""

from collections.abc import Iterator, Sequence
from math import prod

from levinscope.engine.searches.propose.algebra.estimates import LARGEST, cheapest, endless
from levinscope.engine.searches.propose.algebra.polynomials import (
    Polynomial,
    as_term,
    shifted,
    times,
    trimmed,
    value_at,
    weighted_sum,
)
from levinscope.engine.searches.propose.proposal import Terms

# A product of terms, each named by its lag: (1, 1) is a(n − 1)², and () is 1. The lag SIGN stands for (−1)^n.
Lags = tuple[int, ...]
SIGN = -1
# A product of terms, times a power of n.
Monomial = tuple[Lags, int]
# The products, each times its polynomial in n, sum to zero. Just one of them has the lag 0, as its first.
Equation = dict[Lags, Polynomial]


def column(monomial: Monomial, terms: Sequence[int], first: int) -> list[int]:
    """Return the monomial's values for every n from `first` on."""
    lags, power = monomial
    return [n**power * _product(lags, terms, n) for n in range(first, len(terms))]


def equation_sketches(monomials: Sequence[Monomial], weights: Sequence[int], terms: Terms) -> list[str]:
    """Write loops for the equation in which the monomials, with these weights, sum to zero."""
    weight_of = {monomial: weight for monomial, weight in zip(monomials, weights, strict=False) if weight}
    powers = range(max(power for _, power in weight_of) + 1)
    equation = {lags: trimmed([weight_of.get((lags, power), 0) for power in powers]) for lags, _ in weight_of}
    leads = [lags for lags in equation if 0 in lags]
    order = max(max(lags, default=0) for lags in equation)
    if len(leads) != 1 or len(equation) < 2 or not order:
        return []
    (lead,) = leads
    if equation[lead][-1] < 0:
        equation = {lags: tuple(-x for x in polynomial) for lags, polynomial in equation.items()}
    first = len(terms)
    while first > order and _next_term(equation, lead, terms, first - 1) == terms[first - 1]:
        first -= 1
    # A rule that soon divides by zero does not go on.
    if first > order + 3 or first >= len(terms) or 0 in (value_at(equation[lead], len(terms) + n) for n in range(40)):
        return []
    return cheapest(_loops(equation, lead, terms, order, first))


def _product(lags: Lags, terms: Sequence[int], n: int) -> int:
    return prod(1 - n % 2 * 2 if lag == SIGN else terms[n - lag] for lag in lags)


def _parts(equation: Equation, lead: Lags, terms: Sequence[int], n: int) -> list[int]:
    return [-value_at(factor, n) * _product(lags, terms, n) for lags, factor in equation.items() if lags != lead]


def _next_term(equation: Equation, lead: Lags, terms: Sequence[int], n: int) -> int | None:
    divisor = value_at(equation[lead], n) * _product(lead[1:], terms, n)
    return sum(_parts(equation, lead, terms, n)) // divisor if divisor else None


def _saturates(equation: Equation, lead: Lags, terms: Terms, first: int) -> bool:
    """Tell whether, within as many terms again, the dividend outgrows the machine while the term itself does not."""
    known = list(terms[:first])
    for n in range(first, 2 * len(terms)):
        term = _next_term(equation, lead, known, n)
        if term is None or abs(term) > LARGEST:
            return False
        parts = _parts(equation, lead, known, n)
        if max(map(abs, [*parts, sum(parts)])) > LARGEST:
            return True
        known.append(term)
    return False


def _loops(equation: Equation, lead: Lags, terms: Terms, order: int, first: int) -> Iterator[str]:
    """Write the loop with several first values of n. It prints the oldest term that it holds, or the newest."""
    split = (lead, equation[lead]) != ((0,), (1,)) and _saturates(equation, lead, terms, first)
    start = {f"a{lag}": terms[first - lag] for lag in range(order, 0, -1)}
    signed = any(SIGN in lags for lags in equation)
    if signed:
        start["sign"] = 1 - first % 2 * 2
    counted = any(len(polynomial) > 1 for polynomial in equation.values())
    head = terms[: first - order]
    for count in (0, 1, 2, 3, 4) if counted else (0,):
        moved = {lags: shifted(polynomial, first - count) for lags, polynomial in equation.items()}
        update = [*_update(moved, lead, order, split), *["sign = -sign"] * signed]
        counter = {"n": 0 if count == 1 else count} if counted else {}
        body = ["n += 1", *update] if count == 1 else [*update, *["n += 1"] * counted]
        yield endless(start | counter, [f"print(a{order})", *body], head)


def _update(equation: Equation, lead: Lags, order: int, split: bool) -> list[str]:
    """Write the statements that work out the next term, and move the others along.

    With `split`, each term is first parted into its quotient and remainder by the divisor, so that no product is
    much larger than the result.
    """
    weight, factor = as_term(equation[lead])
    divisor = weighted_sum([(weight, times(factor, *map(_name, lead[1:])))])
    parts = [(*as_term(tuple(-x for x in polynomial)), lags) for lags, polynomial in equation.items() if lags != lead]
    lines = []
    if split:
        lines.append(f"divisor = {divisor}")
        wholes, rests = [], []
        for index, (weight, factor, lags) in enumerate(parts):
            text = weighted_sum([(weight, times(factor, *map(_name, lags[1:])))])
            if not lags or lags == (SIGN,):
                rests.append((weight, times(factor, *map(_name, lags))))
                continue
            if " " in text:
                lines.append(f"weight{index} = {text}")
                text = f"weight{index}"
            wholes.append((1, f"{_name(lags[0])} // divisor * {text}"))
            rests.append((1, f"{_name(lags[0])} % divisor * {text}"))
        value = f"{weighted_sum(wholes)} + ({weighted_sum(rests)}) // divisor"
    else:
        value = weighted_sum((weight, times(factor, *map(_name, lags))) for weight, factor, lags in parts)
        value = value if divisor == "1" else f"({value}) // ({divisor})"
    if order == 1:
        return [*lines, f"a1 = {value}"]
    return [*lines, f"a0 = {value}", *(f"a{lag} = a{lag - 1}" for lag in range(order, 0, -1))]


def _name(lag: int) -> str:
    return "sign" if lag == SIGN else f"a{lag}"
