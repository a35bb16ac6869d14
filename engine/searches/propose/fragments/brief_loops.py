"""Slower twins of some fragments, which take fewer cells. They are never called: only their source is used.

Small numbers are cheap to list, so a rule for them wins only if it is brief, and it has steps to spare.
"""

import re
from collections.abc import Iterator, Sequence

from levinscope.engine.searches.propose.fragments.table import plain_source
from levinscope.engine.searches.propose.proposal import Proposal, Proposer, Terms

LARGEST_TERM = 350


def square_root(n: int) -> int:
    root = n
    while root * root > n:
        root -= 1
    return root


def is_prime(n: int) -> int:
    divisor = 2
    while divisor < n:
        if n % divisor == 0:
            return 0
        divisor += 1
    return 1 if n > 1 else 0


def nth_prime(n: int) -> int:
    prime = 1
    while n > 0:
        divisor = prime
        prime += 1
        while prime % divisor > 0:
            divisor -= 1
        if divisor <= 1:
            n -= 1
    return prime


def prime_count(n: int) -> int:
    count = 0
    while n > 1:
        divisor = 2
        while n % divisor > 0:
            divisor += 1
        if divisor >= n:
            count += 1
        n -= 1
    return count


def factor_count(n: int) -> int:
    count = 0
    divisor = 1
    while n > 1:
        divisor += 1
        while n % divisor == 0:
            n //= divisor
            count += 1
    return count


def distinct_factor_count(n: int) -> int:
    count = 0
    divisor = 1
    while n > 1:
        divisor += 1
        if n % divisor == 0:
            count += 1
        while n % divisor == 0:
            n //= divisor
    return count


def factor_sum(n: int) -> int:
    total = 0
    divisor = 1
    while n > 1:
        divisor += 1
        while n % divisor == 0:
            n //= divisor
            total += divisor
    return total


def totient(n: int) -> int:
    count = 0
    k = n
    while k > 0:
        a = n
        b = k
        while b > 0:
            a, b = b, a % b
        if a <= 1:
            count += 1
        k -= 1
    return count


def moebius(n: int) -> int:
    sign = 1
    divisor = 1
    while n > 1:
        divisor += 1
        if n % divisor == 0:
            n //= divisor
            sign = -sign
            if n % divisor == 0:
                return 0
    return sign


def divisor_count(n: int) -> int:
    count = 0
    divisor = n
    while divisor > 0:
        if n % divisor == 0:
            count += 1
        divisor -= 1
    return count


def divisor_sum(n: int) -> int:
    total = 0
    divisor = n
    while divisor > 0:
        if n % divisor == 0:
            total += divisor
        divisor -= 1
    return total


TWINS = {
    twin.__name__: twin
    for twin in (
        square_root,
        is_prime,
        nth_prime,
        prime_count,
        factor_count,
        distinct_factor_count,
        factor_sum,
        totient,
        moebius,
        divisor_count,
        divisor_sum,
    )
}
_DEFINITION = re.compile(r"^def (\w+)\(.*\n(?: .*\n)+", re.MULTILINE)
_LARGE_ARGUMENT = re.compile(r"\b(?!print|range)\w+\([^)]*(\*|\w\()")  # a product or a call within a call


def briefer(sketch: str) -> str:
    """The sketch with twins in place of its fragments, and without the `def`s that only those fragments needed.

    It stays as it is if an argument may grow quickly, since a twin could then run out of steps just past the sequence.
    """
    if _LARGE_ARGUMENT.search(_DEFINITION.sub("", sketch)):
        return sketch
    swapped = _DEFINITION.sub(lambda each: plain_source(TWINS[each[1]]) if each[1] in TWINS else each[0], sketch)
    return _DEFINITION.sub(lambda each: each[0] if swapped.count(f"{each[1]}(") > 1 else "", swapped)


def also_briefer(proposer: Proposer) -> Proposer:
    """A proposer that follows each sketch of small terms by its briefer form. A plain run says if it is too slow."""

    def propose(targets: Sequence[Terms]) -> Iterator[list[Proposal]]:
        for found in proposer(targets):
            small = [each for each in found if max(map(abs, targets[each.target])) <= LARGEST_TERM]
            twins = [Proposal(target, briefer(sketch)) for target, sketch in small]
            yield found + [each for each in twins if each not in found]

    return propose
