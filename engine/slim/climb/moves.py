"""The random changes that annealing tries. Each is a list of new weights.

A move changes connections that some example consulted, and those of a neuron that it grows. Any other connection
can only be dropped.
"""

import math
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.chance import below, draw
from levinscope.engine.core.jit import Floats, Ints, Records, jitable, record_type
from levinscope.engine.slim.climb.draft import BIAS
from levinscope.engine.slim.climb.mutable import MutableNet, unused_neuron, weight_of
from levinscope.engine.slim.climb.task_lists import TaskLists, is_consulted

CONNECT, NUDGE, DROP, OTHER_SOURCE, OTHER_TARGET, GROW, DELAY, ABSORB, MERGE, REMOVE = range(10)
# Each kind is listed as often as it is to be tried.
KINDS = np.repeat(np.arange(10), [8, 6, 5, 3, 2, 3, 1, 1, 1, 2])
MOVER = record_type("seed", "draws", "length", "target", "whole_matrix")
WEIGHT_RANGE = 2.0**900  # sizes stay between this and its inverse, so that no sum overflows


class Move(NamedTuple):
    state: Records  # one record of MOVER; `target` is the neuron that the move is about, or -1
    ends: Ints  # the source and target of each new weight
    weights: Floats
    units: Floats  # by source: the size of a weight that makes a difference of about 1
    sources: Ints  # room for listing the neurons whose connections may change


def new_move(net: MutableNet, input_units: Floats, seed: int, whole_matrix: bool) -> Move:
    size = len(net.degree)
    state, units = np.zeros(1, MOVER), np.ones(size)
    state["seed"], state["whole_matrix"], units[1 : net.frame.halt] = seed, whole_matrix, input_units
    return Move(state, np.zeros((4 * size, 2), np.int64), np.zeros(4 * size), units, np.zeros(size, np.int64))


@jitable
def pick(move: Move, count: int) -> int:
    """A random number under `count`."""
    state = move.state[0]
    state["draws"] += 1
    return below(draw(state["seed"], state["draws"]), count)


@jitable
def propose(net: MutableNet, lists: TaskLists, move: Move) -> None:
    """Fills in a move, which may be empty. It is about the same neuron as the last, if `target` still names that."""
    state, kind = move.state[0], KINDS[pick(move, len(KINDS))]
    state["length"] = 0
    source, target = _some_connection(net, move, state["target"])
    other = _some_source(net, lists, move)
    if kind == CONNECT or source < 0:
        target = state["target"] if state["target"] >= 0 else _some_target(net, move)
        _write(move, other, target, _small_weight(move, other))
    elif kind == DROP:
        _write(move, source, target, 0.0)
    elif kind == GROW:
        _grow(net, lists, move)
    elif kind >= DELAY:
        _rewire_neuron(net, move, kind, target, other)
    elif kind == NUDGE:
        _write(move, source, target, _nudged(move, weight_of(net, source, target), move.units[source]))
    else:
        weight = weight_of(net, source, target) / move.units[source]
        _write(move, source, target, 0.0)
        source, target = (other, target) if kind == OTHER_SOURCE else (source, _some_target(net, move))
        _write(move, source, target, weight * move.units[source])
    state["target"] = target
    if not state["whole_matrix"] and not _keeps_to_the_trace(net, lists, move):
        state["length"] = 0


@jitable
def _keeps_to_the_trace(net: MutableNet, lists: TaskLists, move: Move) -> bool:
    for place in range(move.state[0]["length"]):
        source = move.ends[place, 0]
        grown = source >= net.frame.first_hidden and net.degree[source] == 0
        if move.weights[place] != 0 and not grown and not is_consulted(lists, source):
            return False
    return True


@jitable
def _write(move: Move, source: int, target: int, weight: float) -> None:
    place = move.state[0]["length"]
    move.ends[place, 0], move.ends[place, 1] = source, target
    move.weights[place] = weight if 1 / WEIGHT_RANGE < abs(weight) < WEIGHT_RANGE else 0.0
    move.state[0]["length"] += 1


@jitable
def _some_source(net: MutableNet, lists: TaskLists, move: Move) -> int:
    count = 0
    for neuron in range(len(net.degree)):
        present = neuron != net.frame.halt and (neuron < net.frame.first_hidden or net.degree[neuron] > 0)
        if present and (move.state[0]["whole_matrix"] or is_consulted(lists, neuron)):
            move.sources[count] = neuron
            count += 1
    return int(move.sources[pick(move, count)])


@jitable
def _some_target(net: MutableNet, move: Move) -> int:
    left = pick(move, 1 + net.frame.outputs + net.sizes[0]["hidden"])
    for neuron in range(net.frame.halt, len(net.degree)):
        left -= neuron < net.frame.first_hidden or net.degree[neuron] > 0
        if left < 0:
            return neuron
    return net.frame.halt


@jitable
def _some_connection(net: MutableNet, move: Move, target: int) -> tuple[int, int]:
    """The source and target of any connection, or of one into `target` if that is a neuron; -1 for none."""
    wiring, count = net.wiring, net.sizes[0]["connections"]
    if target >= 0:
        count = 0
        for source in range(len(net.degree)):
            move.sources[count] = source
            count += net.place[source, target] >= 0
        return (move.sources[pick(move, count)] if count else -1), target
    left = pick(move, count)
    for source in range(len(net.degree)):
        if wiring.first[source] + left < wiring.stop[source]:
            return source, wiring.target[wiring.first[source] + left]
        left -= wiring.stop[source] - wiring.first[source]
    return -1, -1


@jitable
def _small_weight(move: Move, source: int) -> float:
    return float(move.units[source] * (1 - 2 * pick(move, 2)) * (1 + (pick(move, 5) == 0)))


@jitable
def _nudged(move: Move, weight: float, unit: float) -> float:
    """A step of one unit, a change of sign or of scale, or a step to a neighbour with some number of binary digits."""
    way, sign = pick(move, 8), 1 - 2 * pick(move, 2)
    if way < 4:
        return weight + sign * unit
    if way == 4:
        return -weight
    if way == 5:
        return weight * 2.0**sign
    step = 2.0 ** (math.frexp(weight)[1] - 1 - pick(move, 1 + pick(move, 8)))
    return float((np.floor(weight / step) + 1 if sign > 0 else np.ceil(weight / step) - 1) * step)


@jitable
def _grow(net: MutableNet, lists: TaskLists, move: Move) -> None:
    """A neuron that fires when its one to three sources all agree with their signs, and may then keep itself on."""
    neuron, exciting = unused_neuron(net), 0
    if neuron < 0:
        return
    for _ in range(1 + pick(move, 3)):
        source, sign = _some_source(net, lists, move), 1 - 2 * (pick(move, 3) == 0)
        _write(move, source, neuron, sign * move.units[source])
        exciting += sign > 0
    if exciting != 1:
        _write(move, BIAS, neuron, 1.0 - exciting)
    if pick(move, 5) == 0:
        _write(move, neuron, neuron, 1.0)
    _write(move, neuron, _some_target(net, move), _small_weight(move, neuron))


@jitable
def _rewire_neuron(net: MutableNet, move: Move, kind: int, neuron: int, other: int) -> None:
    """Takes away all that leads into the neuron.

    DELAY gives it to a new neuron, which feeds this one. The other kinds remove a hidden neuron: ABSORB hands what
    led into it to one of its targets, and MERGE hands what led out of it to the other neuron.
    """
    wiring, heir, sign = net.wiring, -1, 1.0
    first, stop = wiring.first[neuron], wiring.stop[neuron]
    if kind == DELAY:
        heir = unused_neuron(net)
    elif kind == ABSORB and stop > first:
        wire = first + pick(move, stop - first)
        heir, sign = wiring.target[wire], math.copysign(1.0, wiring.weight[wire])
    if (kind == DELAY and heir < 0) or (kind != DELAY and neuron < net.frame.first_hidden):
        return
    for source in range(len(net.degree)):
        weight = weight_of(net, source, neuron)
        if weight != 0:
            _write(move, source, neuron, 0.0)
            if heir >= 0:
                _write(move, source, heir, weight_of(net, source, heir) + sign * weight)
    if kind == DELAY:
        _write(move, heir, neuron, 1.0)
        return
    for wire in range(first, stop):
        target = wiring.target[wire]
        _write(move, neuron, target, 0.0)
        if kind == MERGE and target != neuron:
            _write(move, other, target, weight_of(net, other, target) + wiring.weight[wire] * move.units[other])
