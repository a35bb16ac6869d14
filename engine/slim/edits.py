"""Changes to a net. Each gives a new net, or refuses with the reason."""

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from itertools import count

from levinscope.engine.errors import InputError
from levinscope.engine.slim.layout import positions
from levinscope.engine.slim.net import Connection, Example, Net, Neuron
from levinscope.engine.text import plain

BLANK = Net((Neuron("halt", "halt", pos=(6, 0)),), ())


def pinned(net: Net) -> Net:
    """With every neuron's place in the picture written down, so that an edit moves nothing else."""
    if all(neuron.pos for neuron in net.neurons):
        return net
    places = zip(net.neurons, positions(net).round(2).tolist(), strict=True)
    return replace(net, neurons=tuple(replace(n, pos=n.pos or tuple(place)) for n, place in places))


def free_name(net: Net, stem: str) -> str:
    taken = {neuron.name for neuron in net.neurons}
    return next(name for number in count() if (name := f"{stem}{number}") not in taken)


def with_neuron(net: Net, neuron: Neuron, instead_of: Hashable | None = None) -> Net:
    """Adds it, or puts it in another's place, with that one's connections."""
    net = pinned(net)
    if not neuron.name.strip():
        raise InputError("a neuron needs a name")
    if instead_of is None:
        return _rebuilt(net, (*net.neurons, neuron), net.connections)
    names = {instead_of: neuron.id}
    connections = (
        replace(c, source=names.get(c.source, c.source), target=names.get(c.target, c.target))
        if instead_of in (c.source, c.target)
        else c
        for c in net.connections
    )
    return _rebuilt(net, (neuron if n.id == instead_of else n for n in net.neurons), connections, names)


def without_neuron(net: Net, name: Hashable) -> Net:
    net = pinned(net)
    kept = (c for c in net.connections if name not in (c.source, c.target))
    return _rebuilt(net, (n for n in net.neurons if n.id != name), kept)


def with_connection(net: Net, connection: Connection) -> Net:
    """Adds it, or changes the one between the same neurons where it stands."""
    by_ends = {(c.source, c.target): c for c in (*net.connections, connection)}
    net = pinned(net)
    return _rebuilt(net, net.neurons, by_ends.values())


def without_connection(net: Net, connection: Connection) -> Net:
    net = pinned(net)
    return _rebuilt(net, net.neurons, (c for c in net.connections if c != connection))


def with_distance_costs(net: Net, on: bool) -> Net:
    """Switching off leaves the costs as they are."""
    net = replace(pinned(net), costs_follow_distance=on)
    return _rebuilt(net, net.neurons, net.connections)


def distance(a: Iterable[float], b: Iterable[float]) -> float:
    """A point with two coordinates lies at depth 0."""
    return plain(round(math.dist([*a, 0][:3], [*b, 0][:3]), 2))


def _rebuilt(
    net: Net,
    neurons: Iterable[Neuron],
    connections: Iterable[Connection],
    renamed: Mapping[Hashable, Hashable] | None = None,
) -> Net:
    """The examples keep a column for each input and output that stays, and get zeros for new ones."""
    new = replace(net, neurons=tuple(neurons), connections=tuple(connections), examples=())
    if new.costs_follow_distance:
        pos = {neuron.id: neuron.pos or () for neuron in new.neurons}
        costed = (replace(c, cost=distance(pos[c.source], pos[c.target])) for c in new.connections)
        new = replace(new, connections=tuple(costed))

    def columns(role: str) -> list[int | None]:
        old = [(renamed or {}).get(net.neurons[i].id, net.neurons[i].id) for i in net.having(role)]
        return [old.index(name) if (name := new.neurons[i].id) in old else None for i in new.having(role)]

    inputs, outputs = columns("input"), columns("output")
    examples = (
        Example(
            tuple(tuple(0 if i is None else vector[i] for i in inputs) for vector in example.inputs),
            tuple(0 if i is None else example.outputs[i] for i in outputs),
            example.time_limit,
        )
        for example in net.examples
    )
    return replace(new, examples=tuple(examples))
