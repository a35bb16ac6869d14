"""Simulated annealing on the bits of a layered net plus the bits of its mistakes."""

import math

from levinscope.engine.core.jit import Kernel, jitable
from levinscope.engine.slim.climb import lossy_code as c
from levinscope.engine.slim.climb import lossy_layers as layered
from levinscope.engine.slim.climb import lossy_walk as w
from levinscope.engine.slim.climb.lossy_code import Sample
from levinscope.engine.slim.climb.lossy_hidden import rewire, sow, tune_hidden
from levinscope.engine.slim.climb.lossy_layers import Layers
from levinscope.engine.slim.climb.lossy_outputs import tune_output
from levinscope.engine.slim.climb.lossy_walk import Walk

HIDDEN_MOVES = 200
MOST_OUTPUT_MOVES = 100
MOST_STEPS = 8 * c.SHARPNESS_STEPS


@Kernel
def anneal_layers(sample: Sample, layers: Layers, walk: Walk, until: int) -> tuple[float, float]:
    """Visits neurons at random until the walk has done so much work. Gives the bits of the net and of its mistakes."""
    outputs, hidden = len(sample.wanted), len(layers.fan_out)
    if not walk.counts[w.WORK]:
        walk.counts[w.MASS_KNOWN] = False
        for target in range(outputs + hidden - 1, -1, -1):
            layered.sum_up(sample, layers, target)
            for example in range(len(walk.odds) if target >= outputs else 0):
                layers.fired[target - outputs, example] = layers.total[target, example] >= 0
    while walk.counts[w.WORK] < until:
        target = w.pick(walk, outputs + hidden + 2)
        if target < outputs or target == outputs + hidden:
            moves = min(len(sample.levels) + 4 * hidden + 10, MOST_OUTPUT_MOVES)
            tune_output(sample, layers, walk, target % outputs, moves)
        elif target < outputs + hidden:
            if layers.fan_out[target - outputs] or w.uniform(walk) < 0.3:
                _visit_hidden(sample, layers, walk, target - outputs)
        else:
            _change_sharpness(sample, layers, walk)
    return layered.net_bits(sample, layers), layered.mistake_bits(sample, layers)


@jitable
def _visit_hidden(sample: Sample, layers: Layers, walk: Walk, neuron: int) -> None:
    """Tunes a neuron of the net, or fits an unused one to what the net gets wrong and keeps it if it shows promise."""
    new, output = layers.fan_out[neuron] == 0, w.pick(walk, len(sample.wanted))
    net = mistakes = shift = 0.0
    walk.counts[w.MASS_KNOWN] = False
    if new:
        net, mistakes = _measure(sample, layers, walk)
        shift = sow(sample, layers, walk, neuron, output)
    tune_hidden(sample, layers, walk, neuron, HIDDEN_MOVES)
    if new:
        net_after, mistakes_after = _measure(sample, layers, walk)
        # It need earn only part of its price, since the other weights have yet to adapt to it.
        if mistakes_after - mistakes > w.allowance(walk, (net_after - net) * w.uniform(walk)):
            rewire(sample, layers, neuron, output, 0.0, -shift)


@jitable
def _change_sharpness(sample: Sample, layers: Layers, walk: Walk) -> None:
    """Alone, or with the outputs' weights scaled the other way, which changes only their precision."""
    outputs, steps = len(sample.wanted), w.any_sign(walk) * (1 + w.pick(walk, c.SHARPNESS_STEPS))
    if abs(layers.sharpness[0] + steps) > MOST_STEPS:
        return
    net, mistakes = _measure(sample, layers, walk)
    for output in range(outputs):
        layers.former[output, -1] = layers.bias[output]
        for source in range(layers.weight.shape[1]):
            layers.former[output, source] = layers.weight[output, source]
    _rescale(sample, layers, walk, steps, c.sharpness_of(-steps) if w.uniform(walk) < 0.5 else 1.0)
    net_after, mistakes_after = _measure(sample, layers, walk)
    if mistakes_after - mistakes > w.allowance(walk, net_after - net):
        _rescale(sample, layers, walk, -steps, 1.0)


@jitable
def _rescale(sample: Sample, layers: Layers, walk: Walk, steps: float, scale: float) -> None:
    """Sharpens by so many steps, and makes the outputs' weights a multiple of their former ones."""
    layers.sharpness[0] += steps
    walk.counts[w.MASS_KNOWN] = False
    for output in range(len(sample.wanted)):
        layers.bias[output] = sample.grid * (math.floor(layers.former[output, -1] * scale / sample.grid) + 0.5)
        for source in range(layers.weight.shape[1]):
            if layers.former[output, source] != 0:
                weight = float(round(layers.former[output, source] * scale))
                layered.set_output_weight(sample, layers, output, source, weight)
                w.charge(walk, 1)
        layered.sum_up(sample, layers, output)


@jitable
def _measure(sample: Sample, layers: Layers, walk: Walk) -> tuple[float, float]:
    w.charge(walk, w.SLOW_PASS * (1 + len(sample.wanted)))
    return layered.net_bits(sample, layers), layered.mistake_bits(sample, layers)
