"""A net as kernels take it. Spread asks about it only through the functions here."""

from typing import NamedTuple

import numpy as np

from levinscope.engine.jit import Flags, Floats, Ints, jitable
from levinscope.engine.slim.net import GIVEN, Net


class Wiring(NamedTuple):
    """Neurons are numbered in node order. Wires are the connections, sorted by source."""

    first: Ints  # where each neuron's wires begin, and where the last one's end
    target: Ints
    weight: Floats
    cost: Floats
    multiplies: Flags
    group: Ints  # -1 for none
    given: Ints  # the bias and input neurons
    feed: Ints  # for each of those, its place in an input vector; -1 for a bias
    halt: int
    groups: int


def wiring_of(net: Net) -> tuple[Wiring, Ints]:
    """Also gives, for each wire, its place in `net.connections`."""
    sources = np.array([net.index[connection.source] for connection in net.connections], np.int64)
    listed = np.argsort(sources, kind="stable")
    groups = {name: i for i, name in enumerate(dict.fromkeys(n.group for n in net.neurons if n.group is not None))}
    inputs = {neuron: i for i, neuron in enumerate(net.having("input"))}
    given = net.having(*GIVEN)
    wiring = Wiring(
        np.searchsorted(sources[listed], np.arange(len(net.neurons) + 1)).astype(np.int64),
        np.array([net.index[connection.target] for connection in net.connections], np.int64)[listed],
        np.array([connection.weight for connection in net.connections], np.float64)[listed],
        np.array([connection.cost for connection in net.connections], np.float64)[listed],
        np.array([neuron.kind == "multiplicative" for neuron in net.neurons]),
        np.array([groups.get(neuron.group, -1) for neuron in net.neurons], np.int64),
        np.array(given, np.int64),
        np.array([inputs.get(neuron, -1) for neuron in given], np.int64),
        net.having("halt")[0],
        len(groups),
    )
    return wiring, listed


@jitable
def wires_from(wiring: Wiring, neuron: int) -> tuple[int, int]:
    return wiring.first[neuron], wiring.first[neuron + 1]


@jitable
def wire_at(wiring: Wiring, wire: int) -> tuple[int, float, float]:
    """Its target, weight and cost."""
    return wiring.target[wire], wiring.weight[wire], wiring.cost[wire]


@jitable
def multiplies(wiring: Wiring, neuron: int) -> bool:
    return wiring.multiplies[neuron]  # type: ignore[no-any-return]


@jitable
def group_of(wiring: Wiring, neuron: int) -> int:
    return wiring.group[neuron]  # type: ignore[no-any-return]
