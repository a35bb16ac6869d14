"""A prior over all Boolean functions of a few bits, which favours small decision trees, with exact inference.

A tree asks for the input's bits in order, from the highest. Each node is a leaf with some chance, and a leaf's label
is a coin toss. A function is a table with a label for each input, so the nodes at one depth are equal runs of it.
"""

import math
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Floats, Ints


class Posterior(NamedTuple):
    """The prior, less the trees that get a training label wrong."""

    divergence: float  # from the prior, in nats, which is −ln of the prior's chance of fitting the labels
    chances_of_one: Floats  # for each input


def random_tree(inputs: int, leaves: int, rng: np.random.Generator) -> Ints:
    """The table of a tree that is grown by splitting a random leaf into two with different labels."""
    table, runs = np.zeros(2**inputs, np.int64), [(0, 2**inputs)]
    for _ in range(leaves - 1):
        start, size = runs.pop(rng.integers(len(runs)))
        half = size // 2
        table[start : start + size] = np.repeat(rng.permutation(2), half)
        runs += [(start, half), (start + half, half)] * (half > 1)
    return table


def posterior(table: Ints, seen: Ints, leaf_chance: float) -> Posterior:
    """Given the labels of the inputs that were seen. With a `leaf_chance` of 0, every function is equally likely."""
    allowed = np.ones((2, len(table)), bool)  # whether each node could be a leaf with the label 0, and with 1
    allowed[1 - table[seen], seen] = False
    log_evidence = np.log(allowed.mean(axis=0))
    # For each depth, from the deepest: the chance that a node which is reached is a leaf with each label.
    leaves = [allowed / allowed.sum(axis=0)]
    while len(log_evidence) > 1:
        allowed = allowed[:, ::2] & allowed[:, 1::2]
        with np.errstate(divide="ignore"):
            as_leaf = np.log(allowed * leaf_chance / 2)
        as_fork = math.log1p(-leaf_chance) + log_evidence[::2] + log_evidence[1::2]
        log_evidence = np.logaddexp(np.logaddexp(*as_leaf), as_fork)
        leaves.append(np.exp(as_leaf - log_evidence))
    ones = leaves[0][1]
    for zero, one in leaves[1:]:
        ones = (one[:, None] + (1 - zero - one)[:, None] * ones.reshape(len(one), -1)).ravel()
    return Posterior(-float(log_evidence[0]), ones)
