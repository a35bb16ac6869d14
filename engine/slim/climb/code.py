"""The sparse code: a prefix code for the nets of a task, which names the connections that are there.

A code word gives the number of hidden neurons, the number of connections, which of all possible sets of that many
connections it is, and then each weight. Every weight is ±odd × 2^exponent, and is priced by how large those two are.
"""

import math

from levinscope.engine.core.jit import jitable
from levinscope.engine.slim.climb.draft import Draft, Frame


@jitable
def gamma_bits(number: float) -> int:
    """The length of Elias's gamma code for a whole number from 1 up: 1, 3, 3, 5, 5, 5, 5, 7 and so on."""
    return 2 * math.frexp(number)[1] - 1


@jitable
def weight_bits(weight: float) -> int:
    """3 bits for ±1; 5 for ±0.5, ±2, ±3 and ±5; and two more for each further binary digit. 0 is not written."""
    if weight == 0:
        return 0
    odd, exponent = math.frexp(abs(weight))
    while odd != math.floor(odd):
        odd, exponent = 2 * odd, exponent - 1
    return 1 + gamma_bits((odd + 1) / 2) + gamma_bits(2.0 * abs(exponent) + (exponent <= 0))


@jitable
def shape_bits(frame: Frame, hidden: int, connections: int) -> float:
    """All of a net's bits but its weights'. Any neuron but halt may lead to halt, an output or a hidden neuron."""
    pairs = (1 + frame.inputs + frame.outputs + hidden) * (1 + frame.outputs + hidden)
    sets = math.lgamma(pairs + 1.0) - math.lgamma(connections + 1.0) - math.lgamma(pairs - connections + 1.0)
    return gamma_bits(hidden + 1.0) + gamma_bits(connections + 1.0) + sets / math.log(2.0)


def draft_bits(frame: Frame, draft: Draft) -> float:
    weights = sum(weight_bits(weight) for _, _, weight in draft.wires)
    return round(shape_bits(frame, draft.hidden, len(draft.wires)) + weights, 6)
