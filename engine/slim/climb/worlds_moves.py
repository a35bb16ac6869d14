"""Random changes to a net in a world. They know how large each input tends to be, and nothing else about the world."""

import math

import numpy as np

from levinscope.engine.core.chance import below, draw
from levinscope.engine.core.jit import Floats, Ints, jitable
from levinscope.engine.slim.climb import mutable as m
from levinscope.engine.slim.climb.draft import BIAS
from levinscope.engine.slim.climb.worlds_episodes import Starts

# A number from 0 to 1 picks the first move that it is below. Above them all, one weight is nudged.
GROW, CONNECT, REMOVE, SCALE = 0.05, 0.4, 0.55, 0.6
MOST_DIGITS = 4  # binary, in a nudged weight


def units_of(starts: Starts) -> Floats:
    """For each input, the power of two that brings its usual size at the start nearest to 1."""
    usual = [sizes[sizes > 0].mean() if sizes.any() else 1 for sizes in np.abs(starts.senses).T]
    return np.array([2.0 ** -round(math.log2(size)) for size in usual])


@jitable
def uniform(bits: int) -> float:
    """Above 0, and up to 1."""
    return (bits + 1.0) / 2.0**63


@jitable
def rounded(weight: float, digits: int) -> float:
    """To that many significant binary digits."""
    fraction, exponent = math.frexp(weight)
    return math.floor(fraction * (1 << digits) + 0.5) * 2.0 ** (exponent - digits)


@jitable
def move(net: m.MutableNet, sources: Ints, count: int, units: Floats, stream: int) -> None:
    """One change to the connections from the first `count` of those sources."""
    kind, source = uniform(draw(stream, 0)), sources[below(draw(stream, 1), count)]
    target, wiring = _any_target(net, draw(stream, 2)), net.wiring
    wires = wiring.stop[source] - wiring.first[source]
    if kind < GROW:
        _grow(net, source, target, units[source], stream)
    elif kind < CONNECT or not wires:
        m.set_weight(net, source, target, _any_weight(units[source], draw(stream, 3)))
    else:
        target = wiring.target[wiring.first[source] + below(draw(stream, 2), wires)]
        if kind < REMOVE:
            m.set_weight(net, source, target, 0.0)
        elif kind < SCALE:
            _scale(net, sources, count, target, 2.0 if draw(stream, 3) & 1 else 0.5)
        else:
            doublings = 1.5 * (2 * uniform(draw(stream, 3)) - 1) * uniform(draw(stream, 4))
            weight = m.weight_of(net, source, target) * 2.0**doublings
            m.set_weight(net, source, target, rounded(weight, 1 + below(draw(stream, 5), MOST_DIGITS)))


@jitable
def _grow(net: m.MutableNet, source: int, target: int, unit: float, stream: int) -> None:
    """Adds a neuron that repeats its source a step later, or tells whether an input was beyond some value."""
    grown = m.unused_neuron(net)
    if grown >= 0:
        is_input = BIAS < source < net.frame.halt
        m.set_weight(net, source, grown, _any_weight(unit, draw(stream, 3)) if is_input else 1.0)
        if unit != 1 and draw(stream, 5) & 1:
            m.set_weight(net, BIAS, grown, 0.5)  # that value is then 0
        m.set_weight(net, grown, target, _any_weight(1.0, draw(stream, 4)))


@jitable
def _scale(net: m.MutableNet, sources: Ints, count: int, target: int, factor: float) -> None:
    """Scales a neuron's total about its threshold. It fires as before, but its weights may take fewer bits."""
    for place in range(count):
        source = sources[place]
        weight = m.weight_of(net, source, target)
        m.set_weight(net, source, target, (weight - 0.5) * factor + 0.5 if source == BIAS else weight * factor)


@jitable
def _any_target(net: m.MutableNet, bits: int) -> int:
    """Halt, an output, or a hidden neuron that is in the net."""
    frame = net.frame
    skipped = below(bits, 1 + frame.outputs + net.sizes[0]["hidden"])
    for neuron in range(frame.halt, len(net.degree)):
        skipped -= neuron < frame.first_hidden or net.degree[neuron] > 0
        if skipped < 0:
            return neuron
    return frame.halt


@jitable
def _any_weight(unit: float, bits: int) -> float:
    """From a quarter of the unit to six times it, with either sign."""
    return (1 - (bits & 2)) * unit * (1 + (bits & 1) / 2) * 2.0 ** (below(bits, 5) - 2)
