"""An equation between a term, the terms before it and n, and the loops that solve it for one term after another."""

from collections.abc import Callable, Iterator, Sequence
from math import gcd, prod

from levinscope.engine.searches.propose.algebra.estimates import LARGEST, cheapest, endless, horizon
from levinscope.engine.searches.propose.algebra.polynomials import (
    Polynomial,
    as_term,
    divided,
    linear_factors,
    shifted,
    times,
    trimmed,
    value_at,
    weighted_sum,
    with_remainder,
)
from levinscope.engine.searches.propose.proposal import Terms

# A product of terms, each named by its lag: (1, 1) is a(n − 1)², and () is 1. The lag SIGN stands for (−1)^n.
Lags = tuple[int, ...]
SIGN = -1
# A product of terms, times a power of n.
Monomial = tuple[Lags, int]
# The products, each times its polynomial in n, sum to zero. Just one of them has the lag 0, as its first.
Equation = dict[Lags, Polynomial]
# Gives any statements that prepare the next term, and last of all an expression for it.
Writer = Callable[[Equation, Lags], list[str]]


def column(monomial: Monomial, terms: Sequence[int], first: int) -> list[int]:
    """Return the monomial's values for every n from `first` on."""
    lags, power = monomial
    return [n**power * _product(lags, terms, n) for n in range(first, len(terms))]


def equation_of(monomials: Sequence[Monomial], weights: Sequence[int]) -> Equation:
    """Return the equation in which the monomials, with these weights, sum to zero."""
    weight_of = {monomial: weight for monomial, weight in zip(monomials, weights, strict=False) if weight}
    powers = range(max(power for _, power in weight_of) + 1)
    return {lags: trimmed([weight_of.get((lags, power), 0) for power in powers]) for lags, _ in weight_of}


def equation_sketches(equation: Equation, terms: Terms) -> list[str]:
    """Write the shortest loops for an equation, if it gives all the terms but an irregular few at the start."""
    leads = [lags for lags in equation if 0 in lags]
    order = max(max(lags, default=0) for lags in equation)
    if len(leads) != 1 or len(equation) < 2 or not order:
        return []
    (lead,) = leads
    if equation[lead][-1] < 0:
        equation = {lags: _negated(polynomial) for lags, polynomial in equation.items()}
    first = len(terms)
    while first > order and _next_term(equation, lead, terms, first - 1) == terms[first - 1]:
        first -= 1
    # The loop works a few terms ahead of what it prints, and must reach the next one without dividing by zero.
    if (
        first > order + 3
        or first >= len(terms)
        or 0 in (value_at(equation[lead], len(terms) + n) for n in range(order))
    ):
        return []
    return cheapest(_loops(equation, lead, terms, order, first))


def _product(lags: Lags, terms: Sequence[int], n: int) -> int:
    return prod(1 - n % 2 * 2 if lag == SIGN else terms[n - lag] for lag in lags)


def _parts(equation: Equation, lead: Lags, terms: Sequence[int], n: int) -> list[int]:
    return [-value_at(factor, n) * _product(lags, terms, n) for lags, factor in equation.items() if lags != lead]


def _next_term(equation: Equation, lead: Lags, terms: Sequence[int], n: int) -> int | None:
    divisor = value_at(equation[lead], n) * _product(lead[1:], terms, n)
    return sum(_parts(equation, lead, terms, n)) // divisor if divisor else None


def _continued(equation: Equation, lead: Lags, terms: Terms) -> list[int]:
    """Go on for as long as a sketch should last, unless the terms outgrow the machine first."""
    known = list(terms)
    while len(known) < horizon(len(terms)):
        term = _next_term(equation, lead, known, len(known))
        if term is None or abs(term) > LARGEST:
            break
        known.append(term)
    return known


def _writers(equation: Equation, lead: Lags, known: Sequence[int], first: int) -> list[Writer]:
    """Choose the ways to write the update in which no value outgrows the machine before the terms do."""
    places = range(max(first, len(known) - 2), len(known))
    writers: list[Writer] = []
    if (lead, equation[lead]) == ((0,), (1,)) or all(_fit(_parts(equation, lead, known, n)) for n in places):
        writers.append(_plain)
    if expansion := _expansion(equation, lead):
        sums = ([w * _product(lags, known, n) for lags, w in level.items()] for n in places for level in expansion[0])
        writers += [_nested] * all(map(_fit, sums))
    return writers or [_split]


def _fit(parts: Sequence[int]) -> bool:
    return max(map(abs, [*parts, sum(parts)])) <= LARGEST


def _loops(equation: Equation, lead: Lags, terms: Terms, order: int, first: int) -> Iterator[str]:
    """Write the loop with several first values of n. It prints the oldest term that it holds."""
    writers = _writers(equation, lead, _continued(equation, lead, terms), first)
    start = {f"a{lag}": terms[first - lag] for lag in range(order, 0, -1)}
    moves = [f"a{lag} = a{lag - 1}" for lag in range(order, 0, -1)] if order > 1 else []
    if any(SIGN in lags for lags in equation):
        start["sign"] = 1 - first % 2 * 2
        moves.append("sign = -sign")
    counted = any(len(polynomial) > 1 for polynomial in equation.values())
    for count in range(5 if counted else 1):
        moved = {lags: shifted(polynomial, first - count) for lags, polynomial in equation.items()}
        for write in writers:
            *lines, value = write(moved, lead)
            update = [*lines, f"a{int(order == 1)} = {value}", *moves]
            counter = {"n": 0 if count == 1 else count} if counted else {}
            body = ["n += 1", *update] if count == 1 else [*update, *["n += 1"] * counted]
            yield endless(start | counter, [f"print(a{order})", *body], terms[: first - order])
    if _plain in writers and equation.keys() == {(0,), (1,)}:
        yield from _with_counters(equation, terms, first)


def _with_counters(equation: Equation, terms: Terms, first: int) -> Iterator[str]:
    """Where a ratio of terms is made of linear factors, count each up in a variable of its own, and not from n."""
    start, body = {"a": terms[first - 1]}, ["print(a)"]
    for operator, polynomial in (("*", _negated(equation[(1,)])), ("//", equation[(0,)])):
        factors, rest = linear_factors(polynomial)
        if len(rest) > 1:
            return
        body += [f"a {operator}= {rest[0]}"] * (rest != (1,))
        for factor in factors:
            name, value, step = f"k{len(start)}", value_at(factor, first), factor[1]
            early = min(max(value, 0), step)  # a part of the step comes first, so that the count starts near 0
            start[name] = value - early
            before, after = ([f"{name} += {part}"] * bool(part) for part in (early, step - early))
            body += [*before, f"a {operator}= {name}", *after]
    yield endless(start, body, terms[: first - 1])


def _plain(equation: Equation, lead: Lags) -> list[str]:
    """Add up the products, and divide."""
    value = weighted_sum(_term(_negated(factor), lags) for lags, factor in equation.items() if lags != lead)
    return [divided(value, weighted_sum([_term(equation[lead], lead[1:])]))]


def _nested(equation: Equation, lead: Lags) -> list[str]:
    """Divide by one factor of the divisor at a time, so that no term is ever multiplied by n.

    The Catalan numbers become 4·a − 6·a // (n + 2). Every one of the divisions is exact.
    """
    value = ""
    for level, divisor in zip(*_expansion(equation, lead) or ((), ()), strict=True):
        parts = [(weight, times(*map(_name, lags))) for lags, weight in level.items()]
        value = divided(weighted_sum([*parts, (bool(value), value)]), weighted_sum([as_term(divisor)]))
    return [value]


def _split(equation: Equation, lead: Lags) -> list[str]:
    """Part each term into its quotient and remainder by the divisor, so that no product is much above the result."""
    lines = [f"divisor = {weighted_sum([_term(equation[lead], lead[1:])])}"]
    wholes, rests = [], []
    for index, (lags, factor) in enumerate(equation.items()):
        if lags in ((), (SIGN,)):
            rests.append(_term(_negated(factor), lags))
        elif lags != lead:
            lines.append(f"weight{index} = {weighted_sum([_term(_negated(factor), lags[1:])])}")
            wholes.append((1, f"{_name(lags[0])} // divisor * weight{index}"))
            rests.append((1, f"{_name(lags[0])} % divisor * weight{index}"))
    return [*lines, f"{weighted_sum(wholes)} + ({weighted_sum(rests)}) // divisor"]


def _expansion(equation: Equation, lead: Lags) -> tuple[list[dict[Lags, int]], list[Polynomial]] | None:
    """Return the constant weights of each level of `_nested`, innermost first, and what each level is divided by."""
    factors, rest = linear_factors(equation[lead])
    if lead != (0,) or not factors or len(rest) > 1 or max(map(len, equation.values())) > len(equation[lead]):
        return None
    factors = tuple(sorted(factors, key=lambda factor: (factor[1], factor[0])))
    scale = prod(slope ** (len(factors) - place) for place, (_, slope) in enumerate(factors))
    left = {lags: tuple(-scale * x for x in factor) for lags, factor in equation.items() if lags != lead}
    levels = []
    for factor in factors:
        pairs = {lags: with_remainder(polynomial, factor) for lags, polynomial in left.items()}
        levels.append({lags: sum(remainder) for lags, (_, remainder) in pairs.items()})
        left = {lags: whole for lags, (whole, _) in pairs.items()}
    levels.append({lags: sum(polynomial) for lags, polynomial in left.items()})
    common = gcd(scale * rest[0], *(weight for level in levels for weight in level.values()))
    levels = [{lags: weight // common for lags, weight in level.items()} for level in levels]
    return levels, [*factors, (scale * rest[0] // common,)]


def _negated(polynomial: Polynomial) -> Polynomial:
    return tuple(-x for x in polynomial)


def _term(polynomial: Polynomial, lags: Lags) -> tuple[int, str]:
    weight, factor = as_term(polynomial)
    return weight, times(factor, *map(_name, lags))


def _name(lag: int) -> str:
    return "sign" if lag == SIGN else f"a{lag}"
