"""Writes a linear recurrence with constant coefficients as a short loop.

The denominator of the generating function is split into factors. Each factor is a stage that updates a few variables
in place and feeds the next, so (1 − x)^3 is three running sums. The starting values are then solved for.
"""

from collections.abc import Iterator, Sequence
from functools import cache

from levinscope.engine.searches.propose.algebra.estimates import LARGEST, cheapest, endless
from levinscope.engine.searches.propose.algebra.modular import solve
from levinscope.engine.searches.propose.algebra.polynomials import (
    Polynomial,
    linear_factors,
    product,
    quotient,
    weighted_sum,
)

# A variable, and the weights of the variables whose sum it becomes. The variable PRINT stands for the output.
Assignment = tuple[str, dict[str, int]]
PRINT = "print"
LONGEST_PERIOD = 12


@cache
def cyclotomic(period: int) -> Polynomial:
    """Return the factor of 1 − x^period that divides no such polynomial of a shorter period."""
    result: Polynomial = (1, *[0] * (period - 1), -1)
    for divisor in range(1, period):
        if period % divisor == 0:
            result = quotient(result, cyclotomic(divisor)) or result
    return result


def cascade_sketches(numerator: Polynomial, denominator: Polynomial, count: int) -> list[str]:
    """Return the shortest loops that print the series of a fraction whose denominator starts with 1.

    Those that stay within the machine's numbers for longest, over the first `count` terms, come first.
    """
    irregular = max(0, len(numerator) - len(denominator) + 1)
    terms = _series(numerator, denominator, count + irregular + 2 * len(denominator) + 4)
    by_reach: dict[int, list[str]] = {}
    for factors in _factorings(denominator):
        for body in _bodies(factors):
            # A variable that is printed before it is set holds one irregular term at no cost.
            for skipped in range(max(0, irregular - 1), irregular + 1):
                if start := _starting_values(body, terms[skipped:]):
                    reach = skipped + _reach(body, start, count - skipped)
                    by_reach.setdefault(reach, []).append(_sketch(body, start, terms[:skipped]))
                    break
    return cheapest(by_reach[max(by_reach)]) if by_reach else []


def _series(numerator: Polynomial, denominator: Polynomial, count: int) -> list[int]:
    terms: list[int] = []
    for n in range(count):
        earlier = sum(weight * term for weight, term in zip(denominator[1:], reversed(terms), strict=False))
        terms.append((numerator[n] if n < len(numerator) else 0) - earlier)
    return terms


def _factorings(denominator: Polynomial) -> list[tuple[Polynomial, ...]]:
    """Give a few ways to split the denominator into stages, the one that is printed first."""
    periodic, rest = [], denominator
    for period in range(1, LONGEST_PERIOD + 1):
        while smaller := quotient(rest, cyclotomic(period)):
            periodic.append(cyclotomic(period))
            rest = smaller
    linear, rest = linear_factors(rest[::-1])
    growing = [factor[::-1] for factor in (rest, *linear) if len(factor) > 1]
    ways: list[tuple[Polynomial, ...]] = [(denominator,)]
    for stages in (periodic[::-1], _merged(periodic)):
        ways += [(*growing, *stages), (*growing[::-1], *stages), (*stages[::-1], *growing[::-1])]
    return list(dict.fromkeys(ways))


def _merged(periodic: Sequence[Polynomial]) -> list[Polynomial]:
    """Join periodic factors into those of the form 1 ± x^k, which only pass values along."""
    rest: Polynomial = (1,)
    for factor in periodic:
        rest = product(rest, factor)
    stages = []
    for delay in range(len(rest) - 1, 3, -1):
        for sign in (-1, 1):
            while smaller := quotient(rest, factor := (1, *[0] * (delay - 1), sign)):
                stages.append(factor)
                rest = smaller
    for factor in reversed(periodic):
        if smaller := quotient(rest, factor):
            stages.append(factor)
            rest = smaller
    return stages


def _bodies(factors: Sequence[Polynomial]) -> Iterator[list[Assignment]]:
    """Order the stages from the printed one inwards, or outwards, and print before or after."""
    stages = [
        _stage(factor, f"a{place}", {f"a{place + 1}": 1} if place + 1 < len(factors) else {})
        for place, factor in enumerate(factors)
    ]
    show = (PRINT, {"a0": 1})
    for order in (stages, stages[::-1])[: len(stages)]:
        body = [assignment for stage in order for assignment in stage]
        yield [show, *body]
        yield [*body, show]


def _stage(factor: Polynomial, name: str, feed: dict[str, int]) -> list[Assignment]:
    """Return assignments after which the variable `name` is the series of `feed` divided by `factor`."""
    weights = [-x for x in factor[1:]]
    if len(weights) == 1:
        return [(name, {name: weights[0], **feed})]
    if len(weights) == 2 and abs(factor[2]) == 1:
        # Two variables that update each other need no copy.
        other = f"{name}_1"
        kept = min(1, -1, key=lambda sign: abs(weights[0] - sign - sign * factor[2]))
        own = kept * factor[2]
        if weight := weights[0] - kept - own:
            return [(other, {other: kept, name: weight, **feed}), (name, {name: own, other: 1})]
    # Each variable holds what the terms so far add to a later term, so most of them start at 0.
    stage = [(name, {f"{name}_1": 1, **feed})]
    for lag, weight in enumerate(weights, 1):
        later = {f"{name}_{lag + 1}": 1} if lag < len(weights) else {}
        stage.append((f"{name}_{lag}", {**later, name: weight}))
    return stage


def _starting_values(body: Sequence[Assignment], terms: Sequence[int]) -> dict[str, int] | None:
    """Solve for whole starting values with which the loop prints `terms`."""
    names = [name for name, _ in body if name != PRINT]
    names.sort(key=lambda name: "_" not in name)
    # Going back through the loop gives each printed value as a weighted sum of the starting values.
    at = next(place for place, (name, _) in enumerate(body) if name == PRINT)
    weights, rows = dict.fromkeys(names, 0) | body[at][1], []
    for passed in [body[:at], *[body] * (len(names) + 1)]:
        for name, sources in reversed(passed):
            if name != PRINT and (weight := weights[name]):
                weights[name] = 0
                for source, factor in sources.items():
                    weights[source] += weight * factor
        rows.append(list(weights.values()))
    solution = solve(list(zip(*rows, strict=True)), terms[: len(rows)])
    return dict(zip(names, solution[0], strict=True)) if solution and solution[1] == 1 else None


def _reach(body: Sequence[Assignment], start: dict[str, int], count: int) -> int:
    """Count the terms, up to `count`, that the loop prints before a value that has saturated spoils one."""
    values, spoilt = dict(start), set[str]()
    for reached in range(count):
        for name, sources in body:
            parts = [values[source] * weight for source, weight in sources.items()]
            values[name] = sum(parts)
            if max(map(abs, [values[name], *parts])) > LARGEST or not spoilt.isdisjoint(sources):
                if name == PRINT:
                    return reached
                spoilt.add(name)
    return count


def _sketch(body: Sequence[Assignment], start: dict[str, int], head: Sequence[int]) -> str:
    constants = {name for name, sources in body if sources == {name: 1}}
    lines = []
    for name, sources in body:
        text = weighted_sum(
            (weight * start[source], "") if source in constants else (weight, source)
            for source, weight in sources.items()
        )
        if name not in constants:
            lines.append(f"print({text})" if name == PRINT else f"{name} = {text}")
    return endless({name: value for name, value in start.items() if name not in constants}, lines, head)
