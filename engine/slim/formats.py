"""Nets as networkx graphs, as node-link JSON and as GraphML."""

import json
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.files import FORMAT, check_format
from levinscope.engine.core.text import is_number, plain
from levinscope.engine.slim import graphml
from levinscope.engine.slim.attributes import UNDIRECTED, Attributes, as_group, as_number, as_position, is_blank, split
from levinscope.engine.slim.encoding import encoding_json, read_encoding
from levinscope.engine.slim.net import (
    DEFAULT_TIME_LIMIT,
    Connection,
    Connections,
    Example,
    Net,
    Neuron,
    as_vectors,
    check_size,
    check_time_limit,
)

MOST_BYTES = 256 << 20  # room for a million indented connections, with long names and every digit

_json = json.JSONEncoder(ensure_ascii=False).encode


def from_graph(graph: Any) -> Net:
    if not hasattr(graph, "is_directed") or not graph.is_directed():
        raise InputError(f"a net is a networkx.DiGraph, not a {type(graph).__name__}")
    edges = [{**edge, "source": source, "target": target} for source, target, edge in graph.edges(data=True)]
    return _net([{**node, "id": name} for name, node in graph.nodes(data=True)], edges, graph.graph)


def from_node_link(data: Attributes) -> Net:
    """Read here and not by networkx, which would quietly merge repeats and invent missing neurons."""
    if data.get("directed") is False:
        raise InputError(UNDIRECTED)
    nodes, edges = _objects(data, "nodes"), _objects(data, "links" if "links" in data else "edges")
    check_size(len(nodes), len(edges))
    graph = data.get("graph") or {}
    # networkx 1 listed the graph's attributes as pairs, and always counted the nodes that an edge joins.
    if old := isinstance(data.get("graph"), list) and all(_is_pair(pair) for pair in graph):
        graph = dict(graph)
    if not isinstance(graph, dict):
        raise InputError(f"'graph' must be an object, not {quoted(graph)}")
    if not any("id" in node for node in nodes):  # as in d3's examples
        nodes = [{**node, "id": node.get("name", place)} for place, node in enumerate(nodes)]
    for number, node in enumerate(nodes, 1):
        if not isinstance(name := node.get("id"), str | int | float) or name != name:
            raise InputError(f"node {number} needs a name or a number as its id, not {quoted(name)}")
    return _net(nodes, edges, graph, by_place=old and "links" in data)


def from_graphml(text: str) -> Net:
    return _net(*graphml.read(text))


def check_text_size(text: str | bytes) -> None:
    """Refuses the JSON or GraphML of too large a net by counting its keys, which is far cheaper than parsing it."""

    def count(word: str) -> int:
        return text.count(word) if isinstance(text, str) else text.count(word.encode())

    if text[:200].lstrip()[:1] in ("<", b"<") or text[:4] == "\ufeff<".encode():
        check_size(count("<node "), count("<edge "))
    else:
        edges = min(count('"source":'), count('"target":'))
        check_size(min(count('"role":'), count("{") - edges), edges)


def net_file_text(net: Net, suffix: str) -> str:
    """The text for a file with that extension. A net too large to be opened again is refused."""
    text = graphml_text(net) if suffix.lower() in (".graphml", ".xml") else net_text(net)
    if (len(text) if text.isascii() else len(text.encode(errors="replace"))) > MOST_BYTES:
        raise InputError(f"this net's names and attributes make its file larger than {MOST_BYTES >> 20} MB")
    return text


def net_text(net: Net) -> str:
    """Node-link JSON, with one example, node or edge a line."""

    def lines(entries: Iterable[Attributes]) -> str:
        return "[\n" + ",\n".join(map(_json, entries)) + "\n]"

    graph = ", ".join(f"{_json(k)}: {lines(v) if k == 'examples' else _json(v)}" for k, v in _graph(net).items())
    head = f'"directed": true, "multigraph": false,\n"graph": {{{graph}}}'
    return f'{{{head},\n"nodes": {lines(_nodes(net))},\n"edges": {lines(_edges(net))}}}\n'


def graphml_text(net: Net) -> str:
    return graphml.written(list(_nodes(net)), _edges(net), _graph(net))


def as_node_link(net: Net) -> dict[str, Any]:
    nodes, edges = list(_nodes(net)), list(_edges(net))
    return {"directed": True, "multigraph": False, "graph": _graph(net), "nodes": nodes, "edges": edges}


def _graph(net: Net) -> dict[str, Any]:
    graph = {**net.extra, "format": FORMAT, "time_limit": plain(net.time_limit)}
    graph |= _differing(world=(net.world, None), costs=(net.costs_follow_distance and "distance", False))
    if net.encoding:
        graph["encoding"] = encoding_json(net.encoding)
    graph |= _differing(world_seed=(net.world_seed, 0))
    if net.examples:
        graph["examples"] = [example_json(example) for example in net.examples]
    return graph


def _nodes(net: Net) -> Iterator[Attributes]:
    for neuron in net.neurons:
        optional = _differing(kind=(neuron.kind, "additive"), group=(neuron.group, None), pos=(neuron.pos, None))
        yield {"id": neuron.id, "role": neuron.role, **optional, **neuron.extra}


def _edges(net: Net) -> Iterator[Attributes]:
    for source, target, weight, cost, extra in net.wires.rows():
        yield {"source": source, "target": target, "weight": weight, **({} if cost == 1 else {"cost": cost}), **extra}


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
            if not isinstance(outputs, list | tuple) or not all(as_number(bit) in (0, 1) for bit in outputs):
                raise InputError(f"its outputs must be a list of 0 and 1, not {quoted(outputs)}")
            limit = None if is_blank(example.get("time_limit")) else as_number(example["time_limit"])
            check_time_limit(0 if limit is None else limit)
            bits = tuple(int(as_number(bit)) for bit in outputs)
            examples.append(Example(as_vectors(_numbers(example["inputs"])), bits, limit))
        except InputError as error:
            raise InputError(f"example {number}: {error}") from None
    return tuple(examples)


def _numbers(vectors: Any) -> Any:
    if isinstance(vectors, list) and all(isinstance(vector, list) for vector in vectors):
        return [list(map(as_number, vector)) for vector in vectors]
    return vectors


def _net(nodes: Sequence[Attributes], edges: Sequence[Attributes], graph: Attributes, by_place: bool = False) -> Net:
    """A file that states its format is one of ours, so its text is taken as it stands."""
    exact = "format" in graph
    known, extra = split(graph, ("format", "examples", "time_limit", "world", "world_seed", "costs"), exact)
    # Other tools use this name too, for a text such as "utf-8".
    is_ours = isinstance(extra.get("encoding"), Mapping) and "predicted" in extra["encoding"]
    encoding = read_encoding(extra.pop("encoding")) if is_ours else None
    check_format(as_number(known.get("format", FORMAT)))
    neurons = tuple(_neuron(node, exact) for node in nodes)
    ids = tuple(neuron.id for neuron in neurons)
    seed = as_number(known.get("world_seed", 0))
    return Net(
        neurons,
        _connections(ids, _places(ids, edges, by_place), edges, exact),
        read_examples(known.get("examples", [])),
        as_number(known.get("time_limit", DEFAULT_TIME_LIMIT)),
        extra,
        known.get("world"),
        known.get("costs") == "distance",
        encoding=encoding,
        world_seed=int(seed) if is_number(seed) and seed % 1 == 0 else seed,
    )


def _neuron(node: Attributes, exact: bool) -> Neuron:
    known, extra = split(node, ("id", "role", "kind", "group", "pos"), exact)
    if "role" not in known:
        raise InputError(f"neuron {quoted(node['id'])} has no role")
    role, kind = (str(word).strip().lower() for word in (known["role"], known.get("kind") or "additive"))
    group = known.get("group") if exact else as_group(known.get("group"))
    return Neuron(node["id"], role, kind, group, as_position(known.get("pos")), extra)


def _places(ids: Sequence[Hashable], edges: Sequence[Attributes], by_place: bool) -> list[list[int]]:
    """Each edge's source, and each one's target, as a place among the nodes.

    Edges name their ends, or else count them from 0, as d3 and networkx 1 do.
    """
    named: dict[object, int] = {str(name): i for i, name in enumerate(ids)} | {name: i for i, name in enumerate(ids)}
    sides = [[_end(edge.get(side)) for edge in edges] for side in ("source", "target")]
    ends = {*sides[0], *sides[1]}
    named |= {end: named[str(end)] for end in ends - named.keys() if str(end) in named}
    countable = all(isinstance(end, int) and 0 <= end < len(ids) for end in ends)
    if countable and (by_place or ends.isdisjoint(named)):
        return sides
    if unknown := ends - named.keys():
        number, pair = next((i, pair) for i, pair in enumerate(zip(*sides, strict=True), 1) if unknown & set(pair))
        if None in pair:
            raise InputError(
                f"edge {number} needs a name or a number as its {'target' if pair.index(None) else 'source'}"
            )
        end = next(end for end in pair if end in unknown)
        advice = "; if the edges count the nodes from 0, give their ids instead" if countable else ""
        raise InputError(f"connection {pair[0]} → {pair[1]}: there is no neuron {quoted(end)}{advice}")
    return [[named[end] for end in side] for side in sides]


def _end(end: Any) -> Any:
    if isinstance(end, dict):  # d3 puts the whole node in the place of its id
        end = end.get("id", end.get("index"))
    return None if isinstance(end, list | dict) else end


def _connections(
    ids: tuple[Hashable, ...], places: list[list[int]], edges: Sequence[Attributes], exact: bool
) -> Connections:
    weights, costs, extras = np.empty(len(edges)), np.empty(len(edges)), np.empty(len(edges), object)
    for i, edge in enumerate(edges):
        weight, cost = edge.get("weight"), edge.get("cost", 1)
        # Most edges hold nothing but good numbers, and a large net opens several times faster for knowing it.
        plain_numbers = type(weight) in (int, float) and type(cost) in (int, float)
        if not (plain_numbers and len(edge) == 3 + ("cost" in edge) and abs(weight) < 1e308 and 0 <= cost < 1e308):  # type: ignore[arg-type]
            connection = _connection(ids[places[0][i]], ids[places[1][i]], edge, exact)
            weight, cost, extras[i] = connection.weight, connection.cost, connection.extra or None
        weights[i], costs[i] = weight, cost
    return Connections(ids, np.array(places[0], np.int64), np.array(places[1], np.int64), weights, costs, extras)


def _connection(source: Hashable, target: Hashable, edge: Attributes, exact: bool) -> Connection:
    known, extra = split(edge, ("source", "target", "weight", "cost"), exact)
    if "weight" not in known:
        fault = ": its weight is blank" if "weight" in edge else " has no weight"
        raise InputError(f"connection {source} → {target}{fault}")
    return Connection(source, target, as_number(known["weight"]), as_number(known.get("cost", 1)), extra)


def _is_pair(pair: object) -> bool:
    return isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], str)


def _objects(data: Attributes, key: str) -> list[Attributes]:
    listed = data.get(key)
    if not isinstance(listed, list) or not all(isinstance(entry, dict) for entry in listed):
        raise InputError(f"a net needs a list of objects under '{key}'")
    return listed


def _differing(**pairs: tuple[Any, Any]) -> dict[str, Any]:
    return {key: value for key, (value, default) in pairs.items() if value != default}
