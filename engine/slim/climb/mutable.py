"""A net that a kernel can change and Spread can run as it stands. Changes are kept or undone together."""

from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Floats, Ints, Records, jitable, record_type
from levinscope.engine.slim.climb.code import shape_bits, weight_bits
from levinscope.engine.slim.climb.draft import Draft, Frame, draft_of, frame_of, net_of
from levinscope.engine.slim.tasks import NetTask
from levinscope.engine.slim.wiring import Wiring, wiring_of

SIZES = record_type("connections", "hidden", "weight_bits", "changes")


class MutableNet(NamedTuple):
    """Each neuron has room for a wire to every target. A hidden neuron is in the net while it has a connection."""

    wiring: Wiring
    frame: Frame
    place: Ints  # by source and target: the wire between them, or -1
    degree: Ints  # how many ends of connections each neuron has
    sizes: Records  # one record of SIZES
    changed: Ints  # the source and target of each change since `keep`
    former: Floats  # and the weight before it


def mutable_net(task: NetTask, draft: Draft, spare: int) -> MutableNet:
    """With room for `spare` more hidden neurons than the draft has."""
    frame = frame_of(task)
    empty, _ = wiring_of(net_of(task, Draft(draft.hidden + spare), with_examples=False))
    size = len(empty.group)
    first = np.arange(size + 1) * (size - frame.halt)
    wiring = empty._replace(
        first=first,
        stop=first[:-1].copy(),
        target=np.zeros(first[-1], np.int64),
        weight=np.zeros(first[-1]),
        cost=np.ones(first[-1]),
    )
    most_changes = first[-1] + 16 * size
    net = MutableNet(
        wiring,
        frame,
        np.full((size, size), -1),
        np.zeros(size, np.int64),
        np.zeros(1, SIZES),
        np.zeros((most_changes, 2), np.int64),
        np.zeros(most_changes),
    )
    for source, target, weight in draft.wires:
        _put(net, source, target, weight)
    return net


def as_draft(net: MutableNet) -> Draft:
    sources, targets = np.nonzero(net.place >= 0)
    weights = net.wiring.weight[net.place[sources, targets]]
    return draft_of(net.frame, zip(sources.tolist(), targets.tolist(), weights.tolist(), strict=True))


@jitable
def weight_of(net: MutableNet, source: int, target: int) -> float:
    wire = net.place[source, target]
    return 0.0 if wire < 0 else float(net.wiring.weight[wire])


@jitable
def set_weight(net: MutableNet, source: int, target: int, weight: float) -> None:
    """Adds, changes or, with 0, removes a connection. Between two calls of `keep`, every weight may change once."""
    sizes, former = net.sizes[0], weight_of(net, source, target)
    if weight != former:
        change = sizes["changes"]
        net.changed[change, 0], net.changed[change, 1], net.former[change] = source, target, former
        sizes["changes"] += 1
        _put(net, source, target, weight)


@jitable
def keep(net: MutableNet) -> None:
    net.sizes[0]["changes"] = 0


@jitable
def undo(net: MutableNet) -> None:
    """Takes back every change since `keep`."""
    for change in range(net.sizes[0]["changes"] - 1, -1, -1):
        _put(net, net.changed[change, 0], net.changed[change, 1], net.former[change])
    keep(net)


@jitable
def unused_neuron(net: MutableNet) -> int:
    """The hidden neuron to grow next, or -1 if there is no room. Giving it a connection grows it."""
    for neuron in range(net.frame.first_hidden, len(net.degree)):
        if net.degree[neuron] == 0:
            return neuron
    return -1


@jitable
def net_bits(net: MutableNet) -> float:
    sizes = net.sizes[0]
    return shape_bits(net.frame, sizes["hidden"], sizes["connections"]) + float(sizes["weight_bits"])


@jitable
def _put(net: MutableNet, source: int, target: int, weight: float) -> None:
    wiring, sizes, wire = net.wiring, net.sizes[0], net.place[source, target]
    sizes["weight_bits"] += weight_bits(weight) - weight_bits(weight_of(net, source, target))
    more = int(weight != 0) - int(wire >= 0)
    if more > 0:
        wire = net.place[source, target] = wiring.stop[source]
        wiring.target[wire] = target
    if more < 0:  # the source's last wire fills the gap
        last = wiring.stop[source] - 1
        wiring.target[wire], wiring.weight[wire] = wiring.target[last], wiring.weight[last]
        net.place[source, wiring.target[last]] = wire
        net.place[source, target] = -1
    elif weight != 0:
        wiring.weight[wire] = weight
    wiring.stop[source] += more
    sizes["connections"] += more
    for neuron in (np.int64(source), np.int64(target)):
        if neuron >= net.frame.first_hidden:
            sizes["hidden"] += int(net.degree[neuron] + more > 0) - int(net.degree[neuron] > 0)
        net.degree[neuron] += more
