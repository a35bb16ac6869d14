"""Groups of tasks that share connections, and how clear such groups would be by chance."""

import random
import statistics
from dataclasses import dataclass

import numpy as np

from levinscope.engine.core.jit import Flags, Ints

SHUFFLES = 10
TRADES = 5  # for each task, in one shuffle


@dataclass(frozen=True)
class Modularity:
    modules: list[list[int]]  # groups of tasks that share connections more than others do
    value: float
    chance: float  # its mean over the shuffles
    spread: float  # and its standard deviation

    @property
    def beats_chance(self) -> bool:
        return self.value - self.chance > 2 * self.spread + 1e-9


def modularity_of(sources: Flags, wires: Ints) -> Modularity:
    """`sources` says, by task and neuron, which neurons sent. `wires` is how many connections each of them uses."""
    sources, wires, rng = sources[:, wires > 0], wires[wires > 0], random.Random(0)
    by_chance = [_modules(shuffled(sources, rng), wires)[1] for _ in range(SHUFFLES)]
    return Modularity(*_modules(sources, wires), statistics.mean(by_chance), statistics.stdev(by_chance))


def shuffled(sources: Flags, rng: random.Random) -> Flags:
    """Each task keeps its number of neurons, and each neuron its number of tasks (the curveball method).

    Again and again, two tasks deal out afresh the neurons that only one of them has.
    """
    sources = sources.copy()
    for _ in range(TRADES * len(sources) if len(sources) > 1 else 0):
        one, other = (sources[task] for task in rng.sample(range(len(sources)), 2))
        differing = np.flatnonzero(one != other)
        one[differing] = rng.sample(one[differing].tolist(), len(differing))
        other[differing] = ~one[differing]
    return sources


def _modules(sources: Flags, wires: Ints) -> tuple[list[list[int]], float]:
    shared = (sources * wires).astype(float) @ sources.T
    np.fill_diagonal(shared, 0)
    if not shared.any():
        return [[task] for task in range(len(sources))], 0.0
    import networkx as nx

    graph = nx.from_numpy_array(shared)
    groups = nx.community.louvain_communities(graph, seed=0)
    return sorted(map(sorted, groups)), float(nx.community.modularity(graph, groups))
