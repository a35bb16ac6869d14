"""A net as kernels take it. Spread asks about it only through the functions here."""

from typing import NamedTuple

import numpy as np

from levinscope.engine.core.chance import below, draw
from levinscope.engine.core.jit import Flags, Floats, Ints, jitable
from levinscope.engine.slim.net import GIVEN, Net
from levinscope.engine.slim.worlds import WORLDS


class Wiring(NamedTuple):
    """Neurons are numbered in node order. Wires are the connections, sorted by source.

    With a `fan_out`, nothing is stored: each wire is computed from its number and the seed.
    """

    first: Ints  # where each neuron's wires begin, and where the last one's end
    stop: Ints  # where they end, which is sooner in a net that is still growing
    target: Ints
    weight: Floats
    cost: Floats
    multiplies: Flags
    group: Ints  # -1 for none
    given: Ints  # the bias and input neurons
    feed: Ints  # for each of those, its place in an input vector; -1 for a bias
    outputs: Ints
    halt: int
    groups: int
    world: int = -1
    neurons: int = 0
    fan_out: int = 0
    seed: int = 0  # of the generated wires, or of the episode in a world
    slice_width: int = 0


def wiring_of(net: Net) -> tuple[Wiring, Ints]:
    """Also gives, for each wire, its place in `net.connections`."""
    wires, listed = net.wires, net.wires.by_source
    groups = {name: i for i, name in enumerate(dict.fromkeys(n.group for n in net.neurons if n.group is not None))}
    inputs = {neuron: i for i, neuron in enumerate(net.having("input"))}
    given = net.having(*GIVEN)
    first = np.searchsorted(wires.source[listed], np.arange(len(net.neurons) + 1)).astype(np.int64)
    wiring = Wiring(
        first,
        first[1:],
        wires.target[listed],
        wires.weight[listed],
        wires.cost[listed],
        np.array([neuron.kind == "multiplicative" for neuron in net.neurons]),
        np.array([groups.get(neuron.group, -1) for neuron in net.neurons], np.int64),
        np.array(given, np.int64),
        np.array([inputs.get(neuron, -1) for neuron in given], np.int64),
        np.array(net.having("output"), np.int64),
        net.having("halt")[0],
        len(groups),
        list(WORLDS).index(net.world) if net.world else -1,
        seed=net.world_seed,
    )
    return wiring, listed


def generated(neurons: int, fan_out: int, groups: int, seed: int) -> Wiring:
    """Neuron 0 is the input. The rest are additive, take turns among the groups, and none is a halt neuron."""
    none, zero = np.zeros(0, np.int64), np.zeros(1, np.int64)
    stored = none, none, none, np.zeros(0), np.zeros(0), np.zeros(0, bool), none
    return Wiring(*stored, zero, zero, none, -1, groups, -1, neurons, fan_out, seed, (neurons - 1) // fan_out)


@jitable
def wires_from(wiring: Wiring, neuron: int) -> tuple[int, int]:
    if wiring.fan_out:
        return neuron * wiring.fan_out, (neuron + 1) * wiring.fan_out
    return wiring.first[neuron], wiring.stop[neuron]


@jitable
def wire_at(wiring: Wiring, wire: int, first: int) -> tuple[int, float, float]:
    """The target, weight and cost of a wire whose source's wires begin at `first`."""
    if wiring.fan_out:
        # Each of a neuron's wires leads into a slice of its own, so that no two share a target.
        bits, width = draw(wiring.seed, wire), wiring.slice_width
        size = (513 + (bits & 511)) / 1024  # sums of these are exact in any order
        return 1 + (wire - first) * width + below(bits, width), size if bits & 1536 else -size, 1.0
    return wiring.target[wire], wiring.weight[wire], wiring.cost[wire]


@jitable
def multiplies(wiring: Wiring, neuron: int) -> bool:
    return wiring.fan_out == 0 and wiring.multiplies[neuron]


@jitable
def group_of(wiring: Wiring, neuron: int) -> int:
    if wiring.fan_out:
        return np.int64(np.uint32(neuron) % np.uint32(wiring.groups))  # type: ignore[return-value]
    return wiring.group[neuron]  # type: ignore[no-any-return]
