"""What the moves of a lossy climb share: random numbers, the rule of acceptance, and a count of the work done."""

import math
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.chance import draw
from levinscope.engine.core.jit import Floats, Ints, jitable

SEED, DRAWS, WORK, MOVES, MASS_KNOWN = range(5)
TEMPERATURE, THRIFT = range(2)
PASS_OVERHEAD = 100  # what a pass over the examples costs apart from them, in examples
SLOW_PASS = 10  # how many plain passes one with an exponential is worth


class Walk(NamedTuple):
    """The walk anneals the bits of the mistakes plus those of the net times its thrift, which rises to 1."""

    counts: Ints
    schedule: Floats
    odds: Floats  # by example: the log-odds of the output that is being changed
    slope: Floats  # the first derivative of the example's nats by that
    curvature: Floats  # and the second
    log_mass: Floats  # the logarithm of its softmax's denominator, while only outputs have been tuned
    stake: Ints  # what it costs that the hidden neuron being changed fires, in fixed point, so that sums vectorize


def walk_of(seed: int, examples: int) -> Walk:
    counts, (odds, slope, curvature, log_mass) = np.array([seed, 0, 0, 0, 0], np.int64), np.zeros((4, examples))
    return Walk(counts, np.ones(2), odds, slope, curvature, log_mass, np.zeros(examples, np.int64))


@jitable
def uniform(walk: Walk) -> float:
    """From 0 up to, but not including, 1."""
    walk.counts[DRAWS] += 1
    return (draw(walk.counts[SEED], walk.counts[DRAWS]) >> 10) / 2.0**53


@jitable
def pick(walk: Walk, count: int) -> int:
    return int(uniform(walk) * count)


@jitable
def any_sign(walk: Walk) -> float:
    return 1.0 if uniform(walk) < 0.5 else -1.0


@jitable
def rounded(walk: Walk, number: float) -> float:
    """Up or down, the nearer being the likelier."""
    return float(np.floor(number + uniform(walk)))


@jitable
def connected(walk: Walk, weights: Floats, count: int) -> int:
    """One of the first `count` sources that has a weight, or any of them if none has."""
    source = pick(walk, count)
    for _ in range(count):
        if weights[source]:
            break
        source = source + 1 if source + 1 < count else 0
    return source


@jitable
def allowance(walk: Walk, net_bits: float) -> float:
    """By how much the bits of the mistakes may grow, in a move that adds so many to the net."""
    walk.counts[MOVES] += 1
    return float(walk.schedule[THRIFT] * (-walk.schedule[TEMPERATURE] * math.log2(1 - uniform(walk)) - net_bits))


@jitable
def charge(walk: Walk, passes: int) -> None:
    walk.counts[WORK] += passes * (len(walk.odds) + PASS_OVERHEAD)
