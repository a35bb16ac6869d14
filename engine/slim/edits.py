"""Changes to a net. Each gives a new net, or refuses with the reason."""

import math
import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from itertools import count

import numpy as np

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.text import plain
from levinscope.engine.slim.formats import read_examples
from levinscope.engine.slim.layout import positions
from levinscope.engine.slim.moment import listed
from levinscope.engine.slim.net import Connection, Connections, Example, Net, Neuron
from levinscope.engine.slim.net_rows import read_inputs, read_outputs

BLANK = Net((Neuron("halt", "halt", pos=(6, 0)),), ())


def pinned(net: Net) -> Net:
    """With every neuron's place in the picture written down, so that an edit moves nothing else."""
    if all(neuron.pos for neuron in net.neurons):
        return net
    places = zip(net.neurons, positions(net).round(2).tolist(), strict=True)
    neurons = tuple(Neuron(n.id, n.role, n.kind, n.group, n.pos or tuple(place), n.extra) for n, place in places)
    return replace(net, neurons=neurons)


def free_name(net: Net, stem: str) -> str:
    taken = {neuron.name for neuron in net.neurons}
    return next(name for number in count() if (name := f"{stem}{number}") not in taken)


def with_neuron(net: Net, neuron: Neuron, instead_of: Hashable | None = None) -> Net:
    """Adds it, or puts it in another's place, with that one's connections."""
    net = pinned(net)
    if not neuron.name.strip():
        raise InputError("a neuron needs a name")
    if instead_of is None:
        return _rebuilt(net, (*net.neurons, neuron), replace(net.wires, ids=(*net.wires.ids, neuron.id)))
    neurons = tuple(neuron if n.id == instead_of else n for n in net.neurons)
    net = replace(net, encoding=net.encoding.with_name(str(instead_of), neuron.name)) if net.encoding else net
    return _rebuilt(net, neurons, replace(net.wires, ids=tuple(n.id for n in neurons)), {instead_of: neuron.id})


def without_neuron(net: Net, name: Hashable) -> Net:
    net = pinned(net)
    neurons = tuple(n for n in net.neurons if n.id != name)
    return _rebuilt(net, neurons, net.wires.among(tuple(n.id for n in neurons)))


def with_connection(net: Net, connection: Connection) -> Net:
    """Adds it, or changes the one between the same neurons where it stands."""
    net = pinned(net)
    old, new = net.wires, Connections.of(net.wires.ids, [connection])
    pairs, same = zip(old.columns, new.columns, strict=True), old.place_of(connection)
    columns = (np.where(same, one, column) if same.any() else np.append(column, one) for column, one in pairs)
    return _rebuilt(net, net.neurons, Connections(old.ids, *columns))


def without_connection(net: Net, connection: Connection) -> Net:
    net = pinned(net)
    return _rebuilt(net, net.neurons, net.wires.only(~net.wires.place_of(connection)))


def with_distance_costs(net: Net, on: bool) -> Net:
    """Switching off leaves the costs as they are."""
    net = replace(pinned(net), costs_follow_distance=on)
    return _rebuilt(net, net.neurons, net.wires)


def with_neuron_moved(net: Net, index: int, by: tuple[float, float]) -> Net:
    net = pinned(net)
    neuron = net.neurons[index]
    x, y, *depth = neuron.pos or ()
    pos = round(float(x + by[0]), 2), round(float(y + by[1]), 2), *depth
    return with_neuron(net, replace(neuron, pos=pos), neuron.id)


def with_example(net: Net, inputs: str, wanted: str) -> Net:
    """Adds one, as it was typed."""
    outputs, bits = net.names(net.having("output")), read_outputs(net, wanted)
    if len(bits) != len(outputs) or not set(bits) <= {0, 1}:
        raise InputError(f"type 0 or 1 for each output, apart by commas: {listed(outputs)}")
    example = Example(net.checked_vectors(read_inputs(net, inputs).inputs), tuple(map(int, bits)))
    return replace(net, examples=(*net.examples, example))


def with_example_retyped(net: Net, index: int, text: str, outputs: bool) -> Net:
    """Gives that example other inputs, or other outputs."""
    examples = list(net.examples)
    try:
        typed = {"outputs": read_outputs(net, text)} if outputs else {"inputs": read_inputs(net, text).inputs}
        examples[index] = read_examples([vars(examples[index]) | typed])[0]
        return replace(net, examples=tuple(examples))
    except InputError as error:
        raise InputError(re.sub(r"^example \d+", f"example {index + 1}", str(error))) from None


def without_example(net: Net, index: int) -> Net:
    return replace(net, examples=tuple(example for i, example in enumerate(net.examples) if i != index))


def distance(a: Iterable[float], b: Iterable[float]) -> float:
    """A point with two coordinates lies at depth 0."""
    return plain(round(math.dist([*a, 0][:3], [*b, 0][:3]), 2))


def _rebuilt(
    net: Net,
    neurons: tuple[Neuron, ...],
    wires: Connections,
    renamed: Mapping[Hashable, Hashable] | None = None,
) -> Net:
    """The examples keep a column for each input and output that stays, and get zeros for new ones."""
    if net.costs_follow_distance:
        points = np.array([[*(neuron.pos or ()), 0][:3] for neuron in neurons], float)
        wires = replace(wires, cost=np.linalg.norm(points[wires.source] - points[wires.target], axis=1).round(2))

    def columns(role: str) -> list[int | None]:
        ids = (net.neurons[i].id for i in net.having(role))
        old = {(renamed or {}).get(name, name): column for column, name in enumerate(ids)}
        return [old.get(neuron.id) for neuron in neurons if neuron.role == role]

    inputs, outputs = columns("input"), columns("output")
    if (inputs, outputs) == tuple(list(range(len(net.having(role)))) for role in ("input", "output")):
        return replace(net, neurons=neurons, connections=wires)
    examples = (
        Example(
            tuple(tuple(0 if i is None else vector[i] for i in inputs) for vector in example.inputs),
            tuple(0 if i is None else example.outputs[i] for i in outputs),
            example.time_limit,
        )
        for example in net.examples
    )
    return replace(net, neurons=neurons, connections=wires, examples=tuple(examples))
