"""A net that halts on every example and answers nothing, on which neurons can be grown for the examples that are wrong.

A line of neurons counts the steps up to the longest example's last, and halt fires one step later. Other lines
delay the inputs, so that in that last step the whole of an example is there to be read at once.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Floats, Ints
from levinscope.engine.slim.climb.draft import BIAS, Draft, Frame, Wire, draft_of
from levinscope.engine.slim.climb.task_lists import Examples

MOST_NEURONS = 2000
LEAST_GAP = 2.0**-10  # between the totals on either side of a threshold, which is far more than rounding


class Scaffold(NamedTuple):
    draft: Draft
    neurons: Ints  # those that a grown neuron may read
    levels: Floats  # by such neuron and example: what it sends in that last step


def scaffold_for(frame: Frame, examples: Examples) -> Scaffold | None:
    """None if the examples are too long for one."""
    steps = int(np.diff(examples.starts).max())
    lines = MOST_NEURONS // steps - 1
    if lines < (frame.inputs if steps > 1 else 0):
        return None
    rows = np.minimum(examples.starts[:-1, None] + np.arange(steps), examples.starts[1:, None] - 1)
    clock = [BIAS, *range(frame.first_hidden, frame.first_hidden + steps), frame.halt]
    wires: list[Wire] = [(a, b, 1.0) for a, b in pairwise(clock)]
    neurons, levels = list(range(1, frame.halt)), list(examples.vectors[rows[:, -1]].T)
    fresh = frame.first_hidden + steps
    for column in range(frame.inputs):
        earlier = examples.vectors[rows[:, :-1], column]
        for low, high in _gaps(earlier, lines // frame.inputs):
            factor, bias = threshold_between(low, high)
            wires += [(1 + column, fresh, factor), (BIAS, fresh, bias)]
            wires += [(neuron, neuron + 1, 1.0) for neuron in range(fresh, fresh + steps - 2)]
            neurons += range(fresh, fresh + steps - 1)
            levels += list((earlier >= high).T[::-1])
            fresh += steps - 1
    shape = len(neurons), len(rows)
    return Scaffold(draft_of(frame, wires), np.array(neurons, np.int64), np.array(levels, np.float64).reshape(shape))


def _gaps(values: Floats, most: int) -> list[tuple[float, float]]:
    """The gaps between the values, or so many of them, evenly spread."""
    distinct = np.unique(values).tolist()
    count = min(most, len(distinct) - 1)
    places = ((2 * number + 1) * (len(distinct) - 1) // (2 * count) for number in range(count))
    return [(distinct[place], distinct[place + 1]) for place in places]


def threshold_between(low: float, high: float) -> tuple[float, float]:
    """A factor for the weights and a bias of few digits, with which a total of `high` fires and `low` does not."""
    factor = 1.0
    while factor * (high - low) < LEAST_GAP and factor < 2.0**500:
        factor *= 2
    least, most = 0.5 - factor * high, 0.5 - factor * low - LEAST_GAP / 2
    if least <= 0 <= most:
        return factor, 0.0
    step = 2.0 ** np.floor(np.log2(max(abs(least), abs(most))))
    while np.ceil(least / step) * step > most and step > LEAST_GAP / 4:
        step /= 2
    return factor, float(np.ceil(least / step) * step)


def units_of(levels: Floats) -> Floats:
    """For each row, the power of two that brings the spread of its values to about 1."""
    spread = np.ptp(levels / 2, axis=1)  # halved, so that it cannot overflow
    exponents = np.round(np.log2(np.where(spread > 0, spread, 0.5))) + 1
    return np.ldexp(np.ones(len(levels)), -np.clip(exponents, -800, 800).astype(np.int64))
