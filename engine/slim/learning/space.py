"""What a search may build: the neurons, the weights that a connection can take, and what wires cost."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from levinscope.engine.core.errors import InputError, quoted, whole
from levinscope.engine.core.jit import Floats
from levinscope.engine.core.text import is_number, plain
from levinscope.engine.slim.edits import distance
from levinscope.engine.slim.net import Connection, Example, Net, Neuron
from levinscope.engine.slim.tasks import NetTask
from levinscope.engine.slim.worlds import WORLDS

DEFAULT_WEIGHTS: Mapping[float, float] = {0: 0.8, 1: 0.1, -1: 0.1}
MOST_NEURONS = 62  # a set of neurons is one integer
MOST_VALUES = 16
USUAL_HIDDEN = 16


class Space:
    """Neurons are in the order bias, inputs, halt, outputs, hidden: from halt on, the order of decisions."""

    def __init__(
        self,
        task: NetTask,
        hidden: int | None = None,
        weights: Mapping[float, float] = DEFAULT_WEIGHTS,
        groups: Sequence[Sequence[str]] = (),
        cost: float | str = 1,
        places: Mapping[str, tuple[float, ...]] | None = None,
    ) -> None:
        """`cost` is a number, or "distance". `places` moves neurons from where they stand by default."""
        self.task, self.by_distance = task, cost == "distance"
        if task.world and (WORLDS[task.world].vary or WORLDS[task.world].ending):
            raise InputError(f"universal search needs one fixed episode with a goal: use slim climb for {task.world}")
        if not self.by_distance and not (is_number(cost) and float(cost) >= 0):
            raise InputError(f"a wire's cost is a number from 0 up, or distance; not {quoted(cost)}")
        # Only unused hidden neurons that are all alike can be offered one at a time.
        self.alike = not self.by_distance and not any(name.startswith("h") for group in groups for name in group)
        room = MOST_NEURONS - 2 - len(task.inputs) - len(task.outputs)
        if room < 0:
            raise InputError(f"a search takes at most {MOST_NEURONS - 2} inputs and outputs together")
        hidden = (
            min(room, USUAL_HIDDEN if self.alike else 4) if hidden is None else whole(hidden, "hidden neurons", 0, room)
        )
        self.neurons = _grouped(_neurons(task, hidden, places or {}), groups)
        self.halt = 1 + len(task.inputs)
        self.first_hidden = len(self.neurons) - hidden
        self.values, chances = checked_weights(weights)
        size = len(self.neurons)
        self.chances: Floats = np.tile(chances, (size, size, 1))  # by source, target and value
        self.shifting = False  # whether the chances may differ from one connection to the next
        points = [neuron.pos or () for neuron in self.neurons]
        self.costs = np.array([[distance(a, b) if self.by_distance else cost for b in points] for a in points], float)

    def net(self, decisions: Iterable[tuple[int, int, float]]) -> Net:
        """The hidden neurons that no decision touches are left out."""
        connections = tuple(
            Connection(self.neurons[a].id, self.neurons[b].id, weight, plain(self.costs[a, b]))
            for a, b, weight in decisions
        )
        touched = {connection.target for connection in connections}
        neurons = tuple(n for n in self.neurons if n.role != "hidden" or n.id in touched)
        task = self.task
        net = Net(neurons, connections, task.kept_examples, world=task.world, costs_follow_distance=self.by_distance)
        return replace(net, encoding=task.encoding) if task.encoding else net


def in_search_order(examples: Iterable[Example]) -> list[Example]:
    """Short and quiet examples first: they settle few weights at a time, and so fail early."""
    return sorted(examples, key=lambda example: (len(example.inputs), np.count_nonzero(example.inputs)))


def _neurons(task: NetTask, hidden: int, places: Mapping[str, tuple[float, ...]]) -> list[Neuron]:
    def column(x: float, names: Sequence[str], roles: Sequence[str]) -> list[Neuron]:
        heights = np.linspace(0, 4, len(names)).round(2).tolist() if len(names) > 1 else [2.0]
        return [Neuron(n, role, pos=places.get(n, (x, y))) for n, role, y in zip(names, roles, heights, strict=True)]

    given = column(0, ["one", *task.inputs], ["bias"] + ["input"] * len(task.inputs))
    last = column(7, ["halt", *task.outputs], ["halt"] + ["output"] * len(task.outputs))
    # A sunflower's seeds, which stay apart however many have grown.
    turns = ((0.62 * math.sqrt(i + 2.5), 2.4 * i - 1.9) for i in range(hidden))
    seeds = [(round(3.5 + 1.15 * r * math.cos(a), 2), round(2 + r * math.sin(a), 2)) for r, a in turns]
    return [*given, *last, *(Neuron(f"h{i}", pos=places.get(f"h{i}", pos)) for i, pos in enumerate(seeds))]


def _grouped(neurons: list[Neuron], groups: Sequence[Sequence[str]]) -> list[Neuron]:
    allowed = [neuron.name for neuron in neurons if neuron.role in ("hidden", "output")]
    group_of: dict[str, str] = {}
    for number, group in enumerate(groups):
        for name in group:
            if name not in allowed or name in group_of:
                raise InputError(f"{quoted(name)} cannot join a group: name each of {', '.join(allowed)} at most once")
            group_of[name] = f"g{number}"
    return [replace(neuron, group=group_of.get(neuron.name)) for neuron in neurons]


def checked_weights(weights: Mapping[float, float]) -> tuple[Floats, Floats]:
    if not 2 <= len(weights) <= MOST_VALUES or not all(map(is_number, weights)):
        raise InputError(f"give from 2 to {MOST_VALUES} different weight values")
    if not all(is_number(chance) and chance > 0 for chance in weights.values()):
        raise InputError("every weight's probability must be above 0")
    if abs((total := sum(weights.values())) - 1) > 0.011:
        raise InputError(f"the weights' probabilities must sum to 1, not {total:g}")
    values = sorted(weights, key=lambda value: (value != 0, -weights[value]))
    return np.array(values, float), np.array([weights[value] / total for value in values])
