"""Where neurons are drawn."""

import math

import numpy as np

from levinscope.engine.jit import Floats
from levinscope.engine.slim.net import GIVEN, Net

LAYER_GAP = 2.5


def positions(net: Net) -> Floats:
    """A point for each neuron: its own `pos`, with depth drawn aslant, or else its place in layers."""
    placed = [i for i, neuron in enumerate(net.neurons) if neuron.pos]
    points = layered(net) if len(placed) < len(net.neurons) else np.zeros((len(placed), 2))
    if placed:
        own = np.array([[*(net.neurons[i].pos or ()), 0][:3] for i in placed], float)
        flat = own[:, :2] + own[:, 2:] * [0.35, -0.25]
        # The rest go below, at a like size, where they cover nothing.
        size = max(np.ptp(flat, axis=0).max(), 1.0)
        unit = size / max(np.ptp(points, axis=0).max(), 1.0)
        points = (points - points.min(axis=0)) * unit + [flat[:, 0].min(), flat[:, 1].max() + size / 4]
        points[placed] = flat
    return points


def layered(net: Net) -> Floats:
    """Inputs on the left, outputs on the right, and the rest by their distance from the inputs."""
    import networkx as nx

    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(net.neurons)))
    graph.add_edges_from((net.index[c.source], net.index[c.target]) for c in net.connections)
    given, last = net.having(*GIVEN), net.having("output", "halt")
    hidden = set(net.having("hidden"))
    layers = [given]
    for reached in nx.bfs_layers(graph, given):
        layers.append(sorted(hidden.intersection(reached)))
        hidden.difference_update(reached)
    layers = [layer for layer in (*layers, sorted(hidden), last) if layer]

    tallest = max(6, math.ceil(0.85 * math.sqrt(len(net.neurons))))
    points = np.zeros((len(net.neurons), 2))
    done: set[int] = set()
    columns: list[list[int]] = []
    for layer in layers:
        # Near the middle of those that feed it, a neuron's connections cross least.
        pull = {n: [points[m, 1] for m in graph.predecessors(n) if m in done] or [0.0] for n in layer}
        layer.sort(key=lambda n: (str(net.neurons[n].group or ""), sum(pull[n]) / len(pull[n])))
        count = math.ceil(len(layer) / tallest)
        for column in (layer[i::count] for i in range(count)):
            stagger = 0.25 * (-1) ** len(columns)  # so that a long connection misses the neurons between
            points[column, 1] = np.arange(len(column)) - (len(column) - 1) / 2 + stagger
            columns.append(column)
        done.update(layer)
    rows = math.ceil(len(columns) / (3 * tallest))  # a long chain wraps, like text
    across = math.ceil(len(columns) / rows)
    for i, column in enumerate(columns):
        points[column] += [LAYER_GAP * (i % across), (max(map(len, columns)) + 1) * (i // across)]
    return points
