"""Moves on one hidden neuron. With the rest of the net fixed, each example has a price for the neuron's firing."""

from levinscope.engine.core.jit import Floats, jitable
from levinscope.engine.slim.climb import lossy_code as c
from levinscope.engine.slim.climb import lossy_layers as layered
from levinscope.engine.slim.climb import lossy_walk as w
from levinscope.engine.slim.climb.lossy_code import Sample
from levinscope.engine.slim.climb.lossy_layers import Layers
from levinscope.engine.slim.climb.lossy_walk import Walk

FIXED_POINT = 2.0**20


@jitable
def tune_hidden(sample: Sample, layers: Layers, walk: Walk, neuron: int, moves: int) -> None:
    """Each move changes up to two weights, and shifts the bias so that the boundary turns about an example near it."""
    inputs, target = len(sample.levels), len(sample.wanted) + neuron
    weights, total = layers.weight[target], layers.total[target]
    _find_stakes(sample, layers, walk, neuron)
    bits, fan_in = _bits_after(walk, total, total, 0.0, total, 0.0, 0.0), 0
    for source in range(inputs):
        fan_in += weights[source] != 0
    for _ in range(moves):
        old, new, kind = w.connected(walk, weights, inputs), w.pick(walk, inputs), w.pick(walk, 6)
        u = -weights[old] if kind < 2 else w.any_sign(walk) if kind == 2 else 0.0
        v = 0.0 if old == new or kind == 0 or w.uniform(walk) < 0.2 else w.any_sign(walk) * max(1.0, abs(u))
        first, second, pivot = sample.levels[old], sample.levels[new], _near_boundary(walk, total)
        shift = -(u * first[pivot] + v * second[pivot]) / sample.grid
        if not (u or v) or w.uniform(walk) < 0.25:
            shift += w.any_sign(walk) * sample.grid ** -w.uniform(walk)
        shift = sample.grid * w.rounded(walk, shift)
        more = _more(weights[old], u) + _more(weights[new], v)
        if fan_in + more == 0:
            continue
        added = sample.fan_in_bits[fan_in + more] - sample.fan_in_bits[fan_in]
        added += c.whole_bits(weights[old] + u) - c.whole_bits(weights[old])
        added += c.whole_bits(weights[new] + v) - c.whole_bits(weights[new])
        added += c.bias_bits(sample, layers.bias[target] + shift) - c.bias_bits(sample, layers.bias[target])
        after = _bits_after(walk, total, first, u, second, v, shift)
        if after - bits < w.allowance(walk, added):
            bits, fan_in = after, fan_in + more
            weights[old] += u
            weights[new] += v
            layers.bias[target] += shift
            layered.add_to_total(layers, target, first, u, shift)
            layered.add_to_total(layers, target, second, v, 0.0)
    layered.fire(sample, layers, neuron)


@jitable
def sow(sample: Sample, layers: Layers, walk: Walk, neuron: int, output: int) -> float:
    """Wires an unused neuron at random between inputs and an output, and gives the shift of that output's bias."""
    inputs, target = len(sample.levels), len(sample.wanted) + neuron
    weights, pivot, through = layers.weight[target], w.pick(walk, layers.total.shape[1]), 0.0
    for source in range(inputs):
        weights[source] = 0.0
    for _ in range(1 + w.pick(walk, 3)):
        weights[w.pick(walk, inputs)] = w.any_sign(walk)
    for source in range(inputs):
        through += weights[source] * sample.levels[source, pivot]
    layers.bias[target] = sample.grid * (0.5 - w.rounded(walk, through / sample.grid))
    layered.sum_up(sample, layers, target)
    layered.fire(sample, layers, neuron)
    odds = 0.5 + 3 * w.uniform(walk)
    weight = w.any_sign(walk) * max(1.0, w.rounded(walk, odds / c.sharpness_of(layers.sharpness[0])))
    shift = -sample.grid * w.rounded(walk, weight * w.uniform(walk) / 2 / sample.grid)
    rewire(sample, layers, neuron, output, weight, shift)
    return shift


@jitable
def rewire(sample: Sample, layers: Layers, neuron: int, output: int, weight: float, shift: float) -> None:
    """Sets the weight from a hidden neuron to an output, and shifts the output's bias."""
    source = len(sample.levels) + neuron
    layered.add_to_total(layers, output, layers.fired[neuron], weight - layers.weight[output, source], shift)
    layered.set_output_weight(sample, layers, output, source, weight)
    layers.bias[output] += shift


@jitable
def _more(weight: float, change: float) -> int:
    """How many connections a change of one weight adds."""
    return int(weight + change != 0) - int(weight != 0)


@jitable
def _near_boundary(walk: Walk, total: Floats) -> int:
    example = w.pick(walk, len(total))
    for _ in range(3):
        other = w.pick(walk, len(total))
        example = other if abs(total[other]) < abs(total[example]) else example
    return example


@jitable
def _find_stakes(sample: Sample, layers: Layers, walk: Walk, neuron: int) -> None:
    source, sharpness = len(sample.levels) + neuron, c.sharpness_of(layers.sharpness[0])
    for example in range(len(walk.stake)):
        stake = 0.0
        for level in range(2):
            change = level - layers.fired[neuron, example]
            stake += (2 * level - 1) * layered.example_bits(sample, layers, example, source, change, sharpness)
        walk.stake[example] = int(FIXED_POINT * stake)
    w.charge(walk, 2 * w.SLOW_PASS * (1 + len(sample.wanted)))


@jitable
def _bits_after(walk: Walk, total: Floats, first: Floats, u: float, second: Floats, v: float, shift: float) -> float:
    """The stakes of the examples on which the neuron fires, once u × first + v × second + shift is added."""
    stakes, stake = 0, walk.stake
    for example in range(len(total)):
        stakes += stake[example] & -int(total[example] + u * first[example] + v * second[example] + shift >= 0)
    w.charge(walk, 1)
    return stakes / FIXED_POINT
