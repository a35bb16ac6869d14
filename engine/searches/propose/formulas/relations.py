"""Finds, by hashing, the rows f and g of a bank for which a target is p·f + q or p·f + r·g + q, whatever p, q and r.

Take random weighted sums of a row, modulo a prime, with weights that give 0 on the target and on constants. If the
target is p·f + q, the sums of f are 0. If it is p·f + r·g + q, the sums of f are proportional to those of g, so the
ratio of two sums is a key under which f and g meet. One look-up a row thus tries all pairs, with all coefficients.
"""

import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from levinscope.engine.core.jit import Ints, Kernel, jitable

PRIME = 2**31 - 19
ALONE = -1  # in place of a partner, for a row that needs none
MOST_MATCHES = 2000  # of one call
KEY, SCALE, ROW = range(3)  # what the hash table holds; ROW counts from 1, so that 0 is an empty slot

Table = NDArray[np.int32]


class Relations:
    """The rows seen so far, by their keys for one target. Only the `places` of the target and of each row count."""

    def __init__(self, target: Sequence[int], places: Sequence[int], width: int, capacity: int) -> None:
        self.capacity = capacity
        self._table = np.zeros((2 << capacity.bit_length(), 3), np.int32)
        self._weights = np.zeros((3, width), np.int64)
        self._weights[:, places] = _weights([target[place] for place in places])

    def add(self, values: Ints, rows: range) -> Ints:
        """Returns pairs of a new row and an earlier one, or ALONE. A few may be accidents of hashing."""
        return self._matches(values[rows.start : rows.stop], self._weights, rows.start, self.capacity)

    def look_up(self, values: Ints, factors: Sequence[int] = ()) -> Ints:
        """Pairs a place in `values` with each row that it equals, up to multiples of the target and of constants.

        Each column of `values` is first multiplied by its factor, if it has one.
        """
        weights = self._weights.copy()
        weights[:, : len(factors)] *= np.array(factors, np.int64) % PRIME
        return self._matches(values, weights % PRIME, 0, -1)

    def _matches(self, values: Ints, weights: Ints, first: int, capacity: int) -> Ints:
        sums, matches = np.empty((len(values), 4), np.int64), np.empty((MOST_MATCHES, 2), np.int64)
        return matches[: match(values, weights, sums, self._table, first, capacity, matches)]


def _weights(target: list[int]) -> list[list[int]]:
    """Three rows of weights that give 0 on constants. The first two give 0 on the target too, which must vary."""
    chance = random.Random(0)
    steps = [(term - target[0]) % PRIME for term in target]
    pivot = steps.index(max(steps))
    rows = [[chance.randrange(PRIME) for _ in target] for _ in range(3)]
    for row in rows[:2]:
        total = sum(weight * step for weight, step in zip(row, steps, strict=True))
        row[pivot] -= total * pow(steps[pivot] or 1, -1, PRIME)
    for row in rows:
        row[0] -= sum(row)
    return [[weight % PRIME for weight in row] for row in rows]


@jitable
def _folded(product: int) -> int:
    """A number below 2^36 with the same remainder, found without dividing."""
    return (product & (2**31 - 1)) + (2**31 - PRIME) * (product >> 31)


@jitable
def _sum_rows(values: Ints, weights: Ints, sums: Ints) -> None:
    """Leaves the three weighted sums of each row, the first as its inverse. All rows share one exponentiation."""
    product = 1
    for row in range(len(values)):
        first = second = third = 0
        for column in range(values.shape[1]):
            value = _folded(_folded(values[row, column]))
            first += _folded(value * weights[0, column])
            second += _folded(value * weights[1, column])
            third += _folded(value * weights[2, column])
        sums[row, 0], sums[row, 1], sums[row, 2], sums[row, 3] = first % PRIME, second % PRIME, third % PRIME, product
        if sums[row, 0]:
            product = product * sums[row, 0] % PRIME
    inverse = 1
    for bit in range(30, -1, -1):  # Fermat's little theorem
        inverse = inverse * inverse % PRIME
        if (PRIME - 2) >> bit & 1:
            inverse = inverse * product % PRIME
    for row in range(len(values) - 1, -1, -1):
        if sums[row, 0]:
            sums[row, 0], inverse = inverse * sums[row, 3] % PRIME, inverse * sums[row, 0] % PRIME


@Kernel
def match(values: Ints, weights: Ints, sums: Ints, table: Table, first: int, capacity: int, matches: Ints) -> int:
    """Looks each row up, enters those numbered below `capacity`, and returns how many matches it wrote.

    Two rows with the same key and the same scale are affine maps of each other, which says nothing of the target. They
    match only in a plain look-up, which a negative capacity asks for.
    """
    _sum_rows(values, weights, sums)
    count = 0
    for place in range(len(values)):
        row, inverse, partner = first + place, sums[place, 0], ALONE
        if inverse:
            key, scale = sums[place, 1] * inverse % PRIME, sums[place, 2] * inverse % PRIME
            slot = key & (len(table) - 1)
            while table[slot, ROW] and table[slot, KEY] != key:
                slot = (slot + 1) & (len(table) - 1)
            partner = table[slot, ROW] - 1
            found = partner >= 0 and (capacity < 0 or table[slot, SCALE] != scale)
            if partner < 0 and row < capacity:
                table[slot, KEY], table[slot, SCALE], table[slot, ROW] = key, scale, row + 1
        else:
            found = capacity >= 0 and sums[place, 1] == 0 and sums[place, 2] != 0
        if found and count < len(matches):
            matches[count, 0], matches[count, 1] = row, partner
            count += 1
    return count
