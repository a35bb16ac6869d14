"""Linear algebra modulo a large prime, where numbers never grow, and the way back to small whole numbers."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from math import gcd, lcm

import numpy as np
from numpy.typing import NDArray

PRIME = 2**89 - 1
SMALL = 2**36  # a residue that stands for no fraction of smaller parts is taken for noise
WORD_PRIME = 2**31 - 1  # the product of two residues fits in an int64


def signed(residue: int) -> int:
    """Return the number nearest to zero that has this residue."""
    residue %= PRIME
    return residue - PRIME if residue > PRIME // 2 else residue


def relations(columns: Iterable[Sequence[int]]) -> Iterator[list[int]]:
    """For each column that is a combination of those before it, give whole weights that sum the columns to zero.

    The last weight is that column's, and is positive. The weights are only known to hold modulo the prime.
    """
    pivots: list[tuple[int, int, list[int]]] = []
    for index, column in enumerate(columns):
        # The weights ride along behind the column's own entries.
        vector = [*column, *[0] * index, 1]
        for row, inverse, pivot in pivots:
            if factor := vector[row] * inverse % PRIME:
                vector[: len(pivot)] = [x - factor * y for x, y in zip(vector, pivot, strict=False)]
        vector = [x % PRIME for x in vector]
        row = next(row for row, x in enumerate(vector) if x)
        if row < len(column):
            pivots.append((row, pow(vector[row], -1, PRIME), vector))
        elif weights := _whole(vector[len(column) :]):
            yield weights


def solve(columns: Sequence[Sequence[int]], values: Sequence[int]) -> tuple[list[int], int] | None:
    """Return whole weights and a divisor with which the columns sum to `values`. Needless columns get no weight."""
    for weights in relations([*columns, values]):
        if len(weights) > len(columns):
            return [-weight for weight in weights[:-1]], weights[-1]
    return None


def dependent_subsets(columns: Sequence[Sequence[int]], fixed: int, size: int) -> list[tuple[int, ...]]:
    """Return the choices of `size` further columns that are linearly dependent together with the first `fixed`.

    All choices are eliminated at once, modulo a smaller prime, on a few random mixtures of the rows.
    """
    if len(columns) < fixed + size:
        return []
    residues = np.array([[x % WORD_PRIME for x in column] for column in columns], dtype=np.int64)
    mixed = residues @ _mixtures(len(columns[0]), fixed + size) % WORD_PRIME
    subsets = _subsets(len(columns) - fixed, size)
    blocks = _eliminated(mixed[None], fixed)[0][subsets]
    return [tuple(subset) for subset in (subsets[_eliminated(blocks, size - 1)[:, 0, 0] == 0] + fixed).tolist()]


def _eliminated(blocks: NDArray[np.int64], steps: int) -> NDArray[np.int64]:
    for _ in range(steps):
        blocks = (blocks[:, 1:, 1:] * blocks[:, :1, :1] - blocks[:, 1:, :1] * blocks[:, :1, 1:]) % WORD_PRIME
    return blocks


@lru_cache(256)
def _mixtures(rows: int, count: int) -> NDArray[np.int64]:
    return np.random.default_rng(0).integers(1, 2**24, (rows, count))


@lru_cache(128)
def _subsets(count: int, size: int) -> NDArray[np.int64]:
    return np.array(list(combinations(range(count), size)), dtype=np.int64)


def _whole(residues: Sequence[int]) -> list[int] | None:
    """Read each residue as a small fraction, and clear the denominators."""
    fractions = []
    for residue in residues:
        above, top, before, bottom = PRIME, residue, 0, 1
        while top >= SMALL and abs(bottom) < SMALL:
            quotient = above // top
            above, top, before, bottom = top, above - quotient * top, bottom, before - quotient * bottom
        if abs(bottom) >= SMALL:
            return None
        fractions.append((top, bottom))
    scale = lcm(*(bottom for _, bottom in fractions))
    weights = [top * scale // bottom for top, bottom in fractions]
    common = gcd(*weights)
    return [weight // common for weight in weights]
