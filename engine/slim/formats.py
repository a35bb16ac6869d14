"""Nets as networkx graphs, as node-link JSON and as GraphML."""

import json
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from levinscope.engine.errors import InputError, quoted
from levinscope.engine.files import FORMAT, check_format, json_values
from levinscope.engine.slim.net import (
    DEFAULT_TIME_LIMIT,
    Connection,
    Example,
    Net,
    Neuron,
    as_vectors,
    check_size,
    read_vectors,
)
from levinscope.engine.text import plain, read_number

Attributes = Mapping[str, Any]


def from_graph(graph: Any) -> Net:
    if not hasattr(graph, "is_directed") or not graph.is_directed():
        raise InputError(f"a net is a networkx.DiGraph, not a {type(graph).__name__}")
    return _net(graph.nodes(data=True), graph.edges(data=True), graph.graph)


def from_node_link(data: Attributes) -> Net:
    """Read here and not by networkx, which would quietly merge repeats and invent missing neurons."""
    if data.get("directed") is False:
        raise InputError("a net's connections have a direction, and this graph is undirected")
    nodes, edges = _objects(data, "nodes"), _objects(data, "links" if "links" in data else "edges")
    check_size(len(nodes), len(edges))
    if not isinstance(graph := data.get("graph", {}), dict):
        raise InputError(f"'graph' must be an object, not {quoted(graph)}")
    return _net(
        [(_id(node, "id", f"node {i}"), node) for i, node in enumerate(nodes, 1)],
        [(_id(e, "source", f"edge {i}"), _id(e, "target", f"edge {i}"), e) for i, e in enumerate(edges, 1)],
        graph,
    )


def from_graphml(text: str) -> Net:
    """GraphML holds no lists, so a position is `x`, `y` and `z`, or text; and examples are JSON text."""
    from xml.etree.ElementTree import ParseError

    import networkx as nx

    try:
        graph: Any = nx.parse_graphml(text)
    except (ParseError, nx.NetworkXError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"this is not valid GraphML ({error})") from error
    if not graph.is_directed():
        raise InputError("a net's connections have a direction, and this graph is undirected")
    node_default, edge_default = graph.graph.pop("node_default", {}), graph.graph.pop("edge_default", {})
    nodes = [(name, node_default | node) for name, node in graph.nodes(data=True)]
    for _, node in nodes:
        if isinstance(node.get("pos"), str):
            node["pos"] = read_vectors(node["pos"])[0]
        elif {"x", "y"} <= node.keys():
            node["pos"] = [read_number(str(node.pop(axis))) for axis in "xyz" if axis in node]
    if isinstance(graph.graph.get("examples"), str):
        graph.graph["examples"] = next(iter(json_values(graph.graph["examples"])), [])
    return _net(nodes, [(a, b, edge_default | edge) for a, b, edge in graph.edges(data=True)], graph.graph)


def net_text(net: Net) -> str:
    return json.dumps(as_node_link(net), indent=1, ensure_ascii=False) + "\n"


def as_node_link(net: Net) -> dict[str, Any]:
    graph = {**net.extra, "format": FORMAT, "time_limit": plain(net.time_limit)}
    graph |= _differing(world=(net.world, None), costs=(net.costs_follow_distance and "distance", False))
    if net.examples:
        graph["examples"] = [example_json(example) for example in net.examples]
    nodes = [
        {"id": neuron.id, "role": neuron.role}
        | _differing(kind=(neuron.kind, "additive"), group=(neuron.group, None), pos=(neuron.pos, None))
        | dict(neuron.extra)
        for neuron in net.neurons
    ]
    edges = [
        {"source": c.source, "target": c.target, "weight": plain(c.weight)}
        | _differing(cost=(plain(c.cost), 1))
        | dict(c.extra)
        for c in net.connections
    ]
    return {"directed": True, "multigraph": False, "graph": graph, "nodes": nodes, "edges": edges}


def example_json(example: Example) -> dict[str, Any]:
    return {key: value for key, value in vars(example).items() if value is not None}


def read_examples(listed: Any) -> tuple[Example, ...]:
    if not isinstance(listed, list | tuple):
        raise InputError(f"'examples' must be a list, not {quoted(listed)}")
    examples = []
    for number, example in enumerate(listed, 1):
        try:
            if not isinstance(example, Mapping) or not {"inputs", "outputs"} <= set(example):
                raise InputError("it needs inputs and outputs")
            outputs = example["outputs"]
            if not isinstance(outputs, list | tuple) or not all(bit in (0, 1) for bit in outputs):
                raise InputError(f"its outputs must be a list of 0 and 1, not {quoted(outputs)}")
            examples.append(Example(as_vectors(example["inputs"]), tuple(map(int, outputs)), example.get("time_limit")))
        except InputError as error:
            raise InputError(f"example {number}: {error}") from None
    return tuple(examples)


def _net(
    nodes: Iterable[tuple[Hashable, Attributes]],
    edges: Iterable[tuple[Hashable, Hashable, Attributes]],
    graph: Attributes,
) -> Net:
    check_format(graph.get("format", FORMAT))
    return Net(
        tuple(_neuron(name, node) for name, node in nodes),
        tuple(_connection(*edge) for edge in edges),
        read_examples(graph.get("examples", [])),
        graph.get("time_limit", DEFAULT_TIME_LIMIT),
        _others(graph, "format examples time_limit world costs"),
        graph.get("world"),
        graph.get("costs") == "distance",
    )


def _neuron(name: Hashable, node: Attributes) -> Neuron:
    if "role" not in node:
        raise InputError(f"neuron {quoted(name)} has no role")
    role, kind = (str(word).strip().lower() for word in (node["role"], node.get("kind") or "additive"))
    pos = node.get("pos")
    if pos is not None:
        pos = tuple(pos) if isinstance(pos, Iterable) else (pos,)
    group = None if node.get("group") == "" else node.get("group")
    return Neuron(name, role, kind, group, pos, _others(node, "id role kind group pos"))


def _connection(source: Hashable, target: Hashable, edge: Attributes) -> Connection:
    if "weight" not in edge:
        raise InputError(f"connection {source} → {target} has no weight")
    return Connection(source, target, edge["weight"], edge.get("cost", 1), _others(edge, "source target weight cost"))


def _objects(data: Attributes, key: str) -> list[Attributes]:
    listed = data.get(key)
    if not isinstance(listed, list) or not all(isinstance(entry, dict) for entry in listed):
        raise InputError(f"a net needs a list of objects under '{key}'")
    return listed


def _id(entry: Attributes, key: str, what: str) -> Hashable:
    name = entry.get(key)
    if not isinstance(name, str | int | float):
        raise InputError(f"{what} needs a name or a number as its {key}, not {quoted(name)}")
    return name


def _others(attributes: Attributes, ours: str) -> dict[str, Any]:
    known = ours.split()
    return {key: value for key, value in attributes.items() if key not in known}


def _differing(**pairs: tuple[Any, Any]) -> dict[str, Any]:
    return {key: value for key, (value, default) in pairs.items() if value != default}
