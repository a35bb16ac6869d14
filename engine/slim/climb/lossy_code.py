"""The layered code, in which a lossy climb counts the bits of a net and of its mistakes on examples of one vector.

The net has one hidden layer and whole-number weights. The code of the wanted answers takes their probabilities from
the outputs' totals: by a softmax in a group, and otherwise by the logistic function, after both are multiplied by the
net's sharpness. An answer that is right by a wide margin then costs next to nothing.
"""

import math
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Flags, Floats, jitable

LOG2_E = math.log2(math.e)
LEAST_WEIGHT_BITS = 1 + math.log2(math.pi**2 / 6)  # a sign, and a size k that has the probability 6 / (πk)²
SHARPNESS_STEPS = 4  # in each doubling


class Sample(NamedTuple):
    """The examples, in columns. Two classes are one output, which tells the second from the first."""

    levels: Floats  # by input and example: what the input sends, in its unit, less its centre
    unit: Floats  # 1, but for a measurement, which is not just 0 or 1, a power of two near its standard deviation
    centre: Floats  # 0, but for a measurement the whole number nearest to its mean
    wanted: Floats  # by output and example
    grouped: bool  # whether the outputs compete
    grid: float  # biases lie halfway between its multiples, so none is 0
    variance: Floats  # of each measurement, 0 for the other inputs, and last what counts for a hidden neuron
    direct_bits: Floats  # by their number: which connections lead to outputs from inputs of 0 or 1; from measurements
    fan_in_bits: Floats  # which lead into a hidden neuron
    fan_out_bits: Floats  # and which lead out of it


def sample_of(vectors: Floats, answers: Flags, in_group: bool) -> Sample:
    """From one input vector and one wanted answer in each row."""
    wanted = answers.T[1:] if in_group and answers.shape[1] == 2 else answers.T
    (examples, inputs), outputs = vectors.shape, len(wanted)
    measured, size = ((vectors != 0) & (vectors != 1)).any(axis=0), np.abs(vectors).max(axis=0)
    deviation = size * (vectors / np.where(measured, size, 1)).std(axis=0)  # squares of the raw levels may overflow
    unit = np.exp2(np.round(np.log2(np.where(measured & (deviation > 0), deviation, 1))).clip(-1000, 1000))
    levels = np.ascontiguousarray(vectors.T) / unit[:, None]
    levels[measured & (deviation == 0)] = 0  # a constant says nothing
    centre = np.where(measured, np.round(levels.mean(axis=1)), 0)
    levels -= centre[:, None]
    variance = np.where(measured, levels.var(axis=1), 0)
    # A threshold is known from n examples to about 1/√n, and between whole numbers more precision would buy nothing.
    grid = 2.0 ** -round(math.log2(examples) / 2 - 1) if variance.any() and examples > 4 else 1.0
    # Words tend to matter a few at a time, and measurements each a little, so their code is slower to expect few.
    pairs, direct_bits = outputs * int(np.count_nonzero(variance)), np.zeros((2, inputs * outputs + 1))
    direct_bits[0, : inputs * outputs - pairs + 1] = _mask_bits(inputs * outputs - pairs, 1)
    direct_bits[1, : pairs + 1] = _mask_bits(pairs, math.sqrt(examples))
    return Sample(
        levels,
        unit,
        centre,
        np.ascontiguousarray(wanted, float),
        in_group and outputs > 1,
        grid,
        np.append(variance, variance.mean() / 4),
        direct_bits,
        _choice_bits(inputs) + _count_bits(inputs),
        _choice_bits(outputs) + _count_bits(outputs),
    )


def _mask_bits(pairs: int, prior: float) -> Floats:
    """By the number of ones: to send that many bits by their frequencies so far, with both counts begun at `prior`."""
    seen = np.arange(pairs)
    rising = np.append(0.0, np.cumsum(np.log2(prior + seen)))
    return np.asarray(np.log2(2 * prior + seen).sum() - rising - rising[::-1])


def _choice_bits(among: int) -> Floats:
    """The logarithms of the binomial coefficients."""
    chosen = np.arange(among)
    return np.append(0.0, np.cumsum(np.log2((among - chosen) / (chosen + 1))))


def _count_bits(most: int) -> Floats:
    """A count k from 1 to `most` has a probability in proportion to 1 / (k (k + 1))."""
    counts = np.arange(1, most + 1)
    return np.append(0.0, np.log2(counts * (counts + 1.0) * most / (most + 1)))


@jitable
def whole_bits(weight: float) -> float:
    """1.7 bits for ±1, and two more for each doubling. 0 is not written."""
    return LEAST_WEIGHT_BITS + 2 * math.log2(abs(weight)) if weight else 0.0


@jitable
def bias_bits(sample: Sample, bias: float) -> float:
    return whole_bits(math.ceil(abs(bias))) - math.log2(sample.grid)


@jitable
def sharpness_of(step: float) -> float:
    return math.pow(2.0, step / SHARPNESS_STEPS)


@jitable
def sharpness_bits(step: float) -> float:
    """Which doubling it lies in, and where in that."""
    return whole_bits(math.ceil(abs(step + 0.5) / SHARPNESS_STEPS)) + math.log2(SHARPNESS_STEPS)


@jitable
def output_weight_bits(sample: Sample, source: int, weight: float, sharpness: float) -> float:
    """A measurement's log-odds per standard deviation are coded as standard normal, so sharpness has to be paid for.

    Otherwise any net that separates the examples, however narrowly, could be made sharp enough to pay nothing.
    """
    inputs = len(sample.levels)
    step = sharpness * math.sqrt(sample.variance[min(source, inputs)])
    steepness = LOG2_E / 2 * (step * weight) ** 2
    if weight == 0 or step == 0 or source >= inputs:
        return whole_bits(weight) + steepness
    return 1 + max(0.0, math.log2(math.sqrt(math.pi / 2) / step)) + steepness


@jitable
def answer_bits(sample: Sample, example: int, totals: Floats, sharpness: float) -> float:
    """The bits of an example's wanted answer, given the total of each output."""
    nats, top, mass = 0.0, -math.inf, 0.0
    for output in range(len(totals)):
        nats -= sample.wanted[output, example] * sharpness * totals[output]
        top = max(top, totals[output])
    for output in range(len(totals)):
        if sample.grouped:
            mass += math.exp(sharpness * (totals[output] - top))
        else:
            nats += max(sharpness * totals[output], 0.0) + math.log1p(math.exp(-sharpness * abs(totals[output])))
    return LOG2_E * (nats + (sharpness * top + math.log(mass) if sample.grouped else 0.0))
