"""Polynomials with whole coefficients, the constant first, and short ways to write them in a sketch."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import gcd

import numpy as np

from levinscope.engine.searches.propose.algebra.estimates import estimated_bits

Polynomial = tuple[int, ...]


def trimmed(coefficients: Sequence[int]) -> Polynomial:
    """Drop the zeros at the high end."""
    length = len(coefficients)
    while length and not coefficients[length - 1]:
        length -= 1
    return tuple(coefficients[:length])


def product(first: Sequence[int], second: Sequence[int]) -> Polynomial:
    """Multiply two polynomials, which is quickest with the shorter as `second`."""
    result = [0] * (len(first) + len(second) - 1)
    for power, y in enumerate(second):
        if y:
            for place, x in enumerate(first, power):
                result[place] += x * y
    return tuple(result)


def quotient(dividend: Polynomial, divisor: Polynomial) -> Polynomial | None:
    """Divide two polynomials, if that leaves no remainder."""
    whole, rest = with_remainder(dividend, divisor)
    return None if any(rest) else whole


def with_remainder(dividend: Polynomial, divisor: Polynomial) -> tuple[Polynomial, Polynomial]:
    """Divide two polynomials as far as whole coefficients allow, and return what is left over too."""
    rest, result = list(dividend), []
    for power in range(len(dividend) - len(divisor), -1, -1):
        result.append(rest[power + len(divisor) - 1] // divisor[-1])
        for place, y in enumerate(divisor, power):
            rest[place] -= result[-1] * y
    return tuple(reversed(result)), tuple(rest)


def value_at(polynomial: Polynomial, x: int) -> int:
    """Evaluate a polynomial by Horner's rule."""
    value = 0
    for coefficient in reversed(polynomial):
        value = value * x + coefficient
    return value


def shifted(polynomial: Polynomial, by: int) -> Polynomial:
    """Return q with q(x) = p(x + by)."""
    result: Polynomial = ()
    for coefficient in reversed(polynomial):
        low, *high = product(result, (by, 1))
        result = (low + coefficient, *high)
    return result


@lru_cache(1024)
def linear_factors(polynomial: Polynomial) -> tuple[tuple[Polynomial, ...], Polynomial]:
    """Split off the factors of degree 1 that have small coefficients. Return them, and what is left."""
    factors: list[Polynomial] = []
    roots = np.roots([float(x) for x in reversed(polynomial)]) if len(polynomial) > 1 else np.empty(0)
    # A multiple root is found only roughly, so each is rounded in several ways and then tried exactly.
    guesses = {Fraction(root).limit_denominator(limit) for root in roots.real.tolist() for limit in (1, 4, 64)}
    for root in sorted(guesses):
        while len(polynomial) > 1 and (rest := quotient(polynomial, factor := (-root.numerator, root.denominator))):
            factors.append(factor)
            polynomial = rest
    return tuple(factors), polynomial


def weighted_sum(terms: Iterable[tuple[int, str]]) -> str:
    """Write a sum of weights times factors, with no needless operation. The empty factor stands for 1."""
    text = ""
    for weight, factor in sorted(terms, key=lambda term: term[0] < 0):
        if not weight:
            continue
        size = abs(weight) if text else weight
        term = str(size) if not factor else factor if size == 1 else f"{size} * {factor}"
        text += (" - " if weight < 0 else " + ") + term if text else term
    return text or "0"


def as_term(polynomial: Polynomial) -> tuple[int, str]:
    """Write a polynomial in n as a weight times a factor, nested or factored, whichever is the shorter."""
    factors, rest = linear_factors(polynomial)
    weight, left = _nested(rest)
    factored = weight, times(left, *(_nested(factor)[1] for factor in factors))
    return min(factored, _nested(polynomial), key=lambda term: estimated_bits(weighted_sum([term])))


def times(*factors: str) -> str:
    """Write a product of factors, of which the empty ones stand for 1."""
    return " * ".join(filter(None, factors))


def divided(dividend: str, divisor: int | str) -> str:
    """Write a division, unless it is by 1."""
    return dividend if str(divisor) == "1" else f"({dividend}) // ({divisor})"


def _nested(polynomial: Polynomial) -> tuple[int, str]:
    if len(polynomial) <= 1:
        return sum(polynomial), ""
    weight = gcd(*polynomial) * (1 if polynomial[-1] > 0 else -1)
    inner_weight, inner = _nested(tuple(x // weight for x in polynomial[1:]))
    text = weighted_sum([(inner_weight, times(inner, "n")), (polynomial[0] // weight, "")])
    return weight, f"({text})" if polynomial[0] else text
