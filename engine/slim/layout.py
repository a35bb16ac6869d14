"""Where neurons are drawn."""

import math
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Flags, Floats, Ints
from levinscope.engine.slim.net import GIVEN, Connections, Net, Neuron

LAYER_GAP = 2.5

# A net in rows has its inputs down the left and its outputs down the right, so that each has room for a long name.
WIDTH, HEIGHT = 14.0, 10.0
MOST_UNFOLDED = 20  # inputs; with more, those without a connection are folded away
MOST_ROWS = 21  # in a column of inputs, until there are as many columns as may be
MOST_COLUMNS = 4
FOLD_WIDTH = 2.6


class Layout(NamedTuple):
    points: Floats
    folded: Flags  # the unused inputs, which are drawn small and nameless
    in_rows: bool = False


def layout_of(net: Net) -> Layout:
    """The net of a table is in rows, and any other in layers."""
    folded = _folded(net) if net.encoding else np.zeros(len(net.neurons), bool)
    return Layout(positions(net), folded, bool(net.encoding))


def positions(net: Net) -> Floats:
    """A point for each neuron: its own `pos`, with depth drawn aslant, or else its place in layers."""
    placed = [i for i, neuron in enumerate(net.neurons) if neuron.pos]
    if len(placed) == len(net.neurons):
        points = np.zeros((len(placed), 2))
    else:
        points = in_rows(net).points if net.encoding else _layered(net.neurons, net.wires)
    if placed:
        own = np.array([[*(net.neurons[i].pos or ()), 0][:3] for i in placed], float)
        flat = own[:, :2] + own[:, 2:] * [0.35, -0.25]
        # The rest go below, at a like size, where they cover nothing.
        size = max(np.ptp(flat, axis=0).max(), 1.0)
        unit = size / max(np.ptp(points, axis=0).max(), 1.0)
        points = (points - points.min(axis=0)) * unit + [flat[:, 0].min(), flat[:, 1].max() + size / 4]
        points[placed] = flat
    return points


def in_rows(net: Net, earlier: Sequence[Collection[int]] | None = None, most_rows: int = MOST_ROWS) -> Layout:
    """`earlier` holds the connected neurons of the nets that led to this one, whose places are kept if they can be."""
    points, folded = np.zeros((len(net.neurons), 2)), _folded(net)
    given = [i for i, neuron in enumerate(net.neurons) if neuron.role in GIVEN]
    seats: list[int | None] = list(given)
    if len(net.having("input")) > MOST_UNFOLDED:
        bias, unfolded = net.having("bias"), [neuron for neuron in given if not folded[neuron]]
        seats = [*unfolded] if earlier is None else []  # the net of a climb starts with seats to spare
        for connected in (*(earlier or ()), unfolded):
            seats = _seated(seats, {*connected, *bias}.intersection(given), len(given))
    columns = min(MOST_COLUMNS, math.ceil(len(seats) / most_rows))
    gap = min(6, 1.2 + 0.3 * max((len(net.neurons[i].name) for i in given), default=0))
    for seat, (neuron, y) in enumerate(zip(seats, _down(len(seats), HEIGHT), strict=True)):
        if neuron is not None:
            points[neuron] = -gap * (seat % columns), y
    if count := int(folded.sum()):
        across = max(12, math.ceil(math.sqrt(5 * count)))
        grid = np.column_stack(np.divmod(np.arange(count), across)[::-1]) * FOLD_WIDTH / across
        points[folded] = grid + np.array([-gap * (columns - 1), HEIGHT + 0.7])
    for number, neuron in enumerate(net.having("hidden"), 1):
        points[neuron] = WIDTH * (0.3 + 0.55 * _scattered(number, 3)), HEIGHT * _scattered(number, 2)
    outputs = net.having("output")
    points[outputs, 1] = 0.2 + _down(len(outputs), HEIGHT - 1.8)
    points[outputs, 0], points[net.having("halt")] = WIDTH, (WIDTH, HEIGHT)
    return Layout(points, folded, in_rows=True)


def _folded(net: Net) -> Flags:
    folded, inputs = np.zeros(len(net.neurons), bool), net.having("input")
    folded[inputs] = len(inputs) > MOST_UNFOLDED
    folded[net.wires.source] = False
    return folded


def _seated(seats: list[int | None], neurons: set[int], count: int) -> list[int | None]:
    """Those that have a seat keep it, and each other one takes the free seat nearest to its place among all `count`.

    All move only where the seats are too few, or mostly empty.
    """
    if not len(neurons) <= len(seats) <= max(8, 1.8 * len(neurons)):
        size = min(count, max(8, math.ceil(1.25 * len(neurons))))
        spread = {place * size // len(neurons): neuron for place, neuron in enumerate(sorted(neurons))}
        return [spread.get(seat) for seat in range(size)]
    seats = [neuron if neuron in neurons else None for neuron in seats]
    free = np.array([neuron is None for neuron in seats])
    for neuron in sorted(neurons.difference(seats)):
        seat = int(np.where(free, np.abs(np.arange(len(seats)) - neuron * len(seats) / count), np.inf).argmin())
        seats[seat], free[seat] = neuron, False
    return seats


def _down(count: int, height: float) -> Floats:
    """Evenly over a height, or about its middle if they are few."""
    return height / 2 + (np.arange(count) - (count - 1) / 2) * min(2.4, height / max(1, count - 1))


def _scattered(number: int, base: int) -> float:
    """Van der Corput's sequence, each of whose points falls in a large gap between those before it."""
    return number and (number % base + _scattered(number // base, base)) / base


@lru_cache(1)  # a large net is laid out ahead, off the window's thread
def _layered(neurons: tuple[Neuron, ...], wires: Connections) -> Floats:
    """Inputs on the left, outputs on the right, and the rest by their distance from the inputs."""
    tallest = max(6, math.ceil(0.85 * math.sqrt(len(neurons))))
    points, done = np.zeros((len(neurons), 2)), np.zeros(len(neurons), bool)
    feeders = _neighbours(wires.target, wires.source, len(neurons))
    columns: list[list[int]] = []
    depths: list[int] = []  # the layer of each column
    for depth, layer in enumerate(_layers(neurons, wires)):
        # Near the middle of those that feed it, a neuron's connections cross least.
        pull = {n: points[feeders[n][done[feeders[n]]], 1].tolist() or [0.0] for n in layer}
        layer.sort(key=lambda n: (str(neurons[n].group or ""), sum(pull[n]) / len(pull[n])))
        count = math.ceil(len(layer) / tallest)
        for column in (layer[i::count] for i in range(count)):
            stagger = 0.25 * (-1) ** len(columns)  # so that a long connection misses the neurons between
            points[column, 1] = np.arange(len(column)) - (len(column) - 1) / 2 + stagger
            columns.append(column)
            depths.append(depth)
        done[layer] = True
    rows = math.ceil(len(columns) / (3 * tallest))  # a long chain wraps, like text
    across, height = math.ceil(len(columns) / rows), max(map(len, columns)) + 1
    if rows == 1 and (widest := max(map(depths.count, depths))) > 2:
        # A large layer is a compact block, which leaves room to see the connections between the layers.
        for i, column in enumerate(columns):
            pitch = min(2.5, max(1, 0.8 * (height - 2) / len(column)))
            points[column] = points[column] * [0, pitch] + [1.2 * i + max(LAYER_GAP, widest / 2) * depths[i], 0]
        return points
    for i, column in enumerate(columns):
        points[column] += [LAYER_GAP * (i % across), height * (i // across)]
    return points


def _layers(neurons: tuple[Neuron, ...], wires: Connections) -> list[list[int]]:
    """The given neurons, the hidden ones breadth first, those that nothing reaches, and then the rest."""
    onward = _neighbours(wires.source, wires.target, len(neurons))
    front = [i for i, neuron in enumerate(neurons) if neuron.role in GIVEN]
    hidden = {i for i, neuron in enumerate(neurons) if neuron.role == "hidden"}
    layers, seen = [front], set(front)
    while front:
        front = sorted({target for source in front for target in onward[source].tolist()} - seen)
        seen.update(front)
        layers.append([neuron for neuron in front if neuron in hidden])
    last = [i for i, neuron in enumerate(neurons) if neuron.role in ("output", "halt")]
    return [layer for layer in (*layers, sorted(hidden - seen), last) if layer]


def _neighbours(near: Ints, far: Ints, count: int) -> list[Ints]:
    """For each neuron, the far ends of the connections whose near end it is."""
    return np.split(far[np.argsort(near, kind="stable")], np.bincount(near, minlength=count).cumsum()[:-1])
