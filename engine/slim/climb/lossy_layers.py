"""A net of one hidden layer, with each neuron's total on each example, so that a proposal is quick to price."""

from typing import NamedTuple

import numpy as np

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jit import Floats, Ints, jitable
from levinscope.engine.slim.climb import lossy_code as c
from levinscope.engine.slim.climb.lossy_code import Sample

DAMAGED = "these results are damaged: a chain's net does not fit the task"


class Layers(NamedTuple):
    """Targets are the outputs and then the hidden neurons; sources are the inputs and then the hidden neurons.

    A neuron fires if its total, bias included, reaches 0. A hidden neuron is in the net while it feeds an output.
    """

    weight: Floats  # by target and source
    bias: Floats
    sharpness: Floats  # one number, in steps
    total: Floats  # by target and example
    fired: Floats  # by hidden neuron and example
    fan_out: Ints  # of each hidden neuron
    direct: Ints  # how many connections lead to outputs from inputs of 0 or 1, and from measurements
    totals: Floats  # room for the outputs' totals on one example
    former: Floats  # and for their weights, with the bias last, while a move is tried


def layers_of(sample: Sample, numbers: tuple[float, ...], spare: int = 0) -> Layers:
    """The net that `as_numbers` wrote, or an empty one, with room for `spare` more hidden neurons."""
    (inputs, examples), outputs = sample.levels.shape, len(sample.wanted)
    used, step, *rest = numbers if numbers[1:] else (0, 0, *[sample.grid / 2] * outputs)
    hidden, biases = int(used) + spare, outputs + int(used)
    if not outputs <= biases <= len(rest) or (len(rest) - biases) % 3:  # kernels do not check bounds
        raise InputError(DAMAGED)
    targets, sources, weights = np.reshape(rest[biases:], (3, -1))
    if ((targets < 0) | (targets >= biases) | (sources < 0) | (sources >= inputs + int(used))).any():
        raise InputError(DAMAGED)
    weight = np.zeros((outputs + hidden, inputs + hidden))
    weight[targets.astype(int), sources.astype(int)] = weights
    return Layers(
        weight,
        np.append(rest[:biases], np.full(spare, sample.grid / 2)),
        np.array([step], float),
        np.zeros((outputs + hidden, examples)),
        np.zeros((hidden, examples)),
        np.count_nonzero(weight[:outputs, inputs:], axis=0).astype(np.int64),
        np.bincount(sample.variance[np.nonzero(weight[:outputs, :inputs])[1]] > 0, minlength=2),
        np.zeros(outputs),
        np.zeros((outputs, inputs + hidden + 1)),
    )


def as_numbers(sample: Sample, layers: Layers) -> tuple[float, ...]:
    """The number of hidden neurons, the sharpness, the biases, and the connections' targets, sources and weights."""
    inputs, outputs, used = len(sample.levels), len(sample.wanted), np.flatnonzero(layers.fan_out)
    targets = np.append(np.arange(outputs), outputs + used)
    weight = layers.weight[np.ix_(targets, np.append(np.arange(inputs), inputs + used))]
    places = np.nonzero(weight)
    return tuple(
        np.concatenate([[len(used)], layers.sharpness, layers.bias[targets], *places, weight[places]]).tolist()
    )


@jitable
def add_to_total(layers: Layers, target: int, levels: Floats, weight: float, bias: float) -> None:
    total = layers.total[target]
    for example in range(len(total)):
        total[example] += weight * levels[example] + bias


@jitable
def sum_up(sample: Sample, layers: Layers, target: int) -> None:
    """Works out a neuron's totals afresh."""
    for example in range(layers.total.shape[1]):
        layers.total[target, example] = layers.bias[target]
    inputs = len(sample.levels)
    for source in range(layers.weight.shape[1]):
        if layers.weight[target, source]:
            levels = sample.levels[source] if source < inputs else layers.fired[source - inputs]
            add_to_total(layers, target, levels, layers.weight[target, source], 0.0)


@jitable
def fire(sample: Sample, layers: Layers, neuron: int) -> None:
    """Makes a hidden neuron's firings, and the outputs' totals, agree with its own totals."""
    inputs, outputs = len(sample.levels), len(sample.wanted)
    for example in range(layers.total.shape[1]):
        change = (layers.total[outputs + neuron, example] >= 0) - layers.fired[neuron, example]
        if change:
            layers.fired[neuron, example] += change
            for output in range(outputs):
                layers.total[output, example] += change * layers.weight[output, inputs + neuron]


@jitable
def set_output_weight(sample: Sample, layers: Layers, output: int, source: int, weight: float) -> float:
    """Gives the bits that this adds to the net. The totals are the caller's to change."""
    former, neuron = float(layers.weight[output, source]), source - len(sample.levels)
    more, sharpness = int(weight != 0) - int(former != 0), c.sharpness_of(layers.sharpness[0])
    bits = c.output_weight_bits(sample, source, weight, sharpness)
    bits -= c.output_weight_bits(sample, source, former, sharpness)
    layers.weight[output, source] = weight
    if neuron < 0:
        kind = int(sample.variance[source] > 0)
        bits += sample.direct_bits[kind, layers.direct[kind] + more] - sample.direct_bits[kind, layers.direct[kind]]
        layers.direct[kind] += more
    elif more:
        fan_out = layers.fan_out[neuron]
        bits += sample.fan_out_bits[fan_out + more] - sample.fan_out_bits[fan_out]
        if min(fan_out, fan_out + more) == 0:
            bits += more * neuron_bits(sample, layers, neuron)
        layers.fan_out[neuron] += more
    return bits


@jitable
def neuron_bits(sample: Sample, layers: Layers, neuron: int) -> float:
    """One bit that announces a hidden neuron, and then its bias and what leads into it."""
    target, fan_in = len(sample.wanted) + neuron, 0
    bits = 1 + c.bias_bits(sample, layers.bias[target])
    for source in range(len(sample.levels)):
        bits += c.whole_bits(layers.weight[target, source])
        fan_in += layers.weight[target, source] != 0
    return bits + float(sample.fan_in_bits[fan_in])


@jitable
def net_bits(sample: Sample, layers: Layers) -> float:
    sharpness = c.sharpness_of(layers.sharpness[0])
    bits = 1 + c.sharpness_bits(layers.sharpness[0])
    bits += sample.direct_bits[0, layers.direct[0]] + sample.direct_bits[1, layers.direct[1]]
    for output in range(len(sample.wanted)):
        bits += c.bias_bits(sample, layers.bias[output])
        for source in range(layers.weight.shape[1]):
            weight = layers.weight[output, source]
            bits += c.output_weight_bits(sample, source, weight, sharpness)
    for neuron in range(len(layers.fan_out)):
        if layers.fan_out[neuron]:
            bits += sample.fan_out_bits[layers.fan_out[neuron]] + neuron_bits(sample, layers, neuron)
    return float(bits)


@jitable
def example_bits(sample: Sample, layers: Layers, example: int, source: int, change: float, sharpness: float) -> float:
    """The bits of an example's answer if a source's level were higher by `change`."""
    for output in range(len(sample.wanted)):
        layers.totals[output] = layers.total[output, example] + change * layers.weight[output, source]
    return c.answer_bits(sample, example, layers.totals, sharpness)


@jitable
def mistake_bits(sample: Sample, layers: Layers) -> float:
    bits, sharpness = 0.0, c.sharpness_of(layers.sharpness[0])
    for example in range(layers.total.shape[1]):
        bits += example_bits(sample, layers, example, 0, 0.0, sharpness)
    return bits
