"""A SLIM net: neurons, connections and examples. It cannot be changed, and is checked as it is made."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from levinscope.engine.core.characters import MINUS
from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.jit import Flags, Floats, Ints
from levinscope.engine.core.text import counted, is_number, plain, read_number, signed
from levinscope.engine.slim.encoding import Encoding
from levinscope.engine.slim.world import MAX_SEED
from levinscope.engine.slim.worlds import WORLDS

Vectors = tuple[tuple[float, ...], ...]

ROLES = ("bias", "input", "hidden", "output", "halt")
GIVEN = ("bias", "input")  # the roles that nothing leads into
KINDS = ("additive", "multiplicative")
DEFAULT_TIME_LIMIT = 1000
MAX_TIME_LIMIT = 10**7
MAX_NEURONS = 100_000
MAX_CONNECTIONS = 1_000_000


@dataclass(frozen=True)
class Neuron:
    id: Hashable
    role: str = "hidden"
    kind: str = "additive"
    group: Hashable | None = None
    pos: tuple[float, ...] | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)  # others' attributes, kept for them

    def __post_init__(self) -> None:
        for name, value, allowed in (("role", self.role, ROLES), ("kind", self.kind, KINDS)):
            if value not in allowed:
                raise InputError(f"{self}: its {name} must be one of {', '.join(allowed)}, not {quoted(value)}")
        if not isinstance(self.group, Hashable):
            raise InputError(f"{self}: its group must be a name, not {quoted(self.group)}")
        if self.pos is not None and not (len(self.pos) in (2, 3) and all(map(is_number, self.pos))):
            raise InputError(f"{self}: pos must be two or three numbers, not {quoted(self.pos)}")

    def __str__(self) -> str:
        return f"neuron {quoted(self.id)}"

    @property
    def name(self) -> str:
        return str(self.id)


@dataclass(frozen=True)
class Connection:
    source: Hashable
    target: Hashable
    weight: float
    cost: float = 1
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if not is_number(self.weight):
            raise InputError(f"connection {self}: its weight must be a finite number, not {quoted(self.weight)}")
        if not is_number(self.cost) or self.cost < 0:
            raise InputError(f"connection {self}: its cost must be a number from 0 up, not {quoted(self.cost)}")

    def __str__(self) -> str:
        return f"{self.source} → {self.target}"


@dataclass(frozen=True, eq=False)
class Connections(Sequence[Connection]):
    """A net's connections, kept in columns so that a million are quick to check, compare and edit."""

    ids: tuple[Hashable, ...]  # of the neurons, which `source` and `target` count
    source: Ints
    target: Ints
    weight: Floats
    cost: Floats
    extra: NDArray[np.object_]  # None where there is none

    @classmethod
    def of(cls, ids: tuple[Hashable, ...], connections: Iterable[Connection]) -> "Connections":
        index, listed = {name: i for i, name in enumerate(ids)}, list(connections)
        for connection in listed:
            for end in (connection.source, connection.target):
                if end not in index:
                    raise InputError(f"connection {connection}: there is no neuron {quoted(end)}")
        return cls(
            ids,
            np.array([index[connection.source] for connection in listed], np.int64),
            np.array([index[connection.target] for connection in listed], np.int64),
            np.array([connection.weight for connection in listed], np.float64),
            np.array([connection.cost for connection in listed], np.float64),
            np.array([connection.extra or None for connection in listed], object),
        )

    @property
    def columns(self) -> tuple[NDArray[Any], ...]:
        return self.source, self.target, self.weight, self.cost, self.extra

    @cached_property
    def by_source(self) -> Ints:
        """The places of the connections, sorted by source and otherwise in their order."""
        return np.sort(self.source * len(self) + np.arange(len(self))) % max(1, len(self))

    def only(self, chosen: Flags | Ints | slice) -> "Connections":
        return Connections(self.ids, *(column[chosen] for column in self.columns))

    def place_of(self, connection: Connection) -> Flags:
        """True for the one between the same neurons, if there is one."""
        source, target = Connections.of(self.ids, [connection]).columns[:2]
        return (self.source == source) & (self.target == target)  # type: ignore[no-any-return]

    def among(self, ids: tuple[Hashable, ...]) -> "Connections":
        """The same connections between other neurons, without those that lose an end."""
        index = {name: i for i, name in enumerate(ids)}
        places = np.array([index.get(name, -1) for name in self.ids], np.int64)
        moved = replace(self, ids=ids, source=places[self.source], target=places[self.target])
        return moved.only((moved.source >= 0) & (moved.target >= 0))

    def rows(self) -> Iterator[tuple[Hashable, Hashable, float, float, Mapping[str, Any]]]:
        """Each connection's fields, which is quicker than making the connections."""
        for source, target, weight, cost, extra in zip(*self.columns, strict=True):
            yield self.ids[source], self.ids[target], plain(float(weight)), plain(float(cost)), extra or {}

    def __iter__(self) -> Iterator[Connection]:
        return (Connection(*row) for row in self.rows())

    def __getitem__(self, place: int) -> Connection:  # type: ignore[override]
        place = range(len(self))[place]
        return next(iter(self.only(slice(place, place + 1))))

    def __len__(self) -> int:
        return len(self.source)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Connections) or self.ids != other.ids:
            return isinstance(other, Sequence) and len(self) == len(other) and tuple(self) == tuple(other)
        return all(a is b or np.array_equal(a, b) for a, b in zip(self.columns, other.columns, strict=True))

    def __hash__(self) -> int:
        return len(self)


@dataclass(frozen=True)
class Example:
    inputs: Vectors
    outputs: tuple[int, ...]
    time_limit: float | None = None  # in place of the net's


@dataclass(frozen=True)
class Net:
    neurons: tuple[Neuron, ...]
    connections: Sequence[Connection]
    examples: tuple[Example, ...] = ()
    time_limit: float = DEFAULT_TIME_LIMIT
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    world: str | None = None  # the environment that supplies the inputs
    costs_follow_distance: bool = False  # when the net is edited
    encoding: Encoding | None = None  # of the table that it learnt from
    world_seed: int = 0  # which of the world's episodes it runs

    def __post_init__(self) -> None:
        check_size(len(self.neurons), len(self.connections))
        if len({neuron.name for neuron in self.neurons}) < len(self.neurons):
            name = Counter(neuron.name for neuron in self.neurons).most_common(1)[0][0]
            raise InputError(f"there are two neurons called {quoted(name)}")
        if len(halts := self.having("halt")) != 1:
            found = ", ".join(self.neurons[i].name for i in halts[:5]) or "none"
            raise InputError(f"a net has exactly one halt neuron, and this one has {found}")
        object.__setattr__(self, "connections", self.wires)
        self._check_connections()
        self._check_world()
        check_time_limit(self.time_limit)
        for number, example in enumerate(self.examples, 1):
            self._check_example(number, example)

    def __str__(self) -> str:
        sizes = counted(len(self.neurons), "neuron"), counted(len(self.connections), "connection")
        return f"{sizes[0]} · {sizes[1]} · time limit {signed(self.time_limit)}"

    @cached_property
    def index(self) -> dict[Hashable, int]:
        return {neuron.id: i for i, neuron in enumerate(self.neurons)}

    @cached_property
    def wires(self) -> Connections:
        """The connections, with their columns."""
        ids, given = tuple(neuron.id for neuron in self.neurons), self.connections
        return given if isinstance(given, Connections) and given.ids == ids else Connections.of(ids, given)

    @cached_property
    def _by_role(self) -> dict[str, list[int]]:
        by_role: dict[str, list[int]] = {role: [] for role in ROLES}
        for place, neuron in enumerate(self.neurons):
            by_role[neuron.role].append(place)
        return by_role

    def having(self, *roles: str) -> list[int]:
        return sorted(place for role in roles for place in self._by_role[role])

    def names(self, indices: Iterable[int]) -> list[str]:
        return [self.neurons[i].name for i in indices]

    def time_limit_for(self, inputs: Vectors) -> float:
        own = (e.time_limit for e in self.examples if e.inputs == inputs and e.time_limit is not None)
        return next(own, self.time_limit)

    @property
    def has_seeds(self) -> bool:
        """Whether it is in a world whose episodes differ."""
        return bool(self.world and WORLDS[self.world].vary)

    def with_seed(self, seed: int) -> "Net":
        if not self.has_seeds:
            seeded = ", ".join(name for name, world in WORLDS.items() if world.vary)
            raise InputError(f"a seed chooses an episode of a world that has many ({seeded}), and this net is in none")
        return replace(self, world_seed=seed)

    def first_inputs(self) -> Vectors:
        """Something to open on: the first example with an input that is on, if there is one."""
        lively = (e.inputs for e in self.examples if any(map(any, e.inputs)))
        return next(lively, ((1,) * len(self.having("input")),))

    def checked_vectors(self, inputs: Any) -> Vectors:
        return as_vectors(inputs, len(self.having("input")))

    def _check_connections(self) -> None:
        wires = self.wires
        is_given = np.array([neuron.role in GIVEN for neuron in self.neurons], bool)
        for place in np.flatnonzero(is_given[wires.target])[:1]:
            role = self.neurons[wires.target[place]].role
            raise InputError(f"connection {wires[place]}: nothing may lead into a neuron whose role is {role}")
        pairs = np.sort(wires.source * len(self.neurons) + wires.target)
        for pair in pairs[1:][pairs[1:] == pairs[:-1]][:1]:
            source, target = self.names(divmod(pair, len(self.neurons)))
            raise InputError(f"connection {source} → {target} is listed twice")

    def _check_world(self) -> None:
        if type(seed := self.world_seed) is not int or not 0 <= seed <= MAX_SEED:
            raise InputError(f"a world's seed must be a whole number from 0 to {MAX_SEED:,}, not {quoted(seed)}")
        if self.world is None:
            return
        if self.world not in list(WORLDS):
            raise InputError(f"unknown world {quoted(self.world)}: choose from {', '.join(WORLDS)}")
        world = WORLDS[self.world]
        if (len(self.having("input")), len(self.having("output"))) != (len(world.inputs), len(world.outputs)):
            needs = f"{len(world.inputs)} input neurons ({', '.join(world.inputs)})"
            raise InputError(f"the {self.world} needs {needs} and {len(world.outputs)} outputs")

    def _check_example(self, number: int, example: Example) -> None:
        try:
            self.checked_vectors(example.inputs)
            check_time_limit(example.time_limit or 0)
        except InputError as error:
            raise InputError(f"example {number}: {error}") from None
        if len(example.outputs) != (count := len(self.having("output"))):
            raise InputError(f"example {number} has {counted(len(example.outputs), 'output')}, and the net {count}")


@dataclass(frozen=True)
class NetOnInputs:
    """A net, to be opened on one of its examples."""

    net: Net
    inputs: Vectors


def check_size(neurons: int, connections: int) -> None:
    if neurons > MAX_NEURONS or connections > MAX_CONNECTIONS:
        raise InputError(f"a stored net has at most {MAX_NEURONS:,} neurons and {MAX_CONNECTIONS:,} connections")


def check_time_limit(limit: Any) -> None:
    if not is_number(limit) or not 0 <= limit <= MAX_TIME_LIMIT:
        raise InputError(f"the time limit must be a number from 0 to {MAX_TIME_LIMIT:,}, not {quoted(limit)}")


def as_vectors(inputs: Any, width: int | None = None) -> Vectors:
    try:
        vectors = tuple(tuple(vector) for vector in inputs)
    except TypeError:
        raise InputError(f"inputs are a list of vectors, such as [[0, 1]], not {quoted(inputs)}") from None
    if not vectors:
        raise InputError("an episode needs at least one input vector")
    width = len(vectors[0]) if width is None else width
    for number, vector in enumerate(vectors, 1):
        if len(vector) != width:
            raise InputError(f"input vector {number} has {counted(len(vector), 'value')}, where {width} are needed")
        if not all(map(is_number, vector)):
            raise InputError(f"input vector {number} must hold finite numbers, not {quoted(vector)}")
    return vectors


def read_vectors(text: str) -> Vectors:
    """Vectors apart by `;`, as in `0,1;1,1`."""
    parts = re.split(r";|\n|\]\s*,?\s*\[", text.translate(MINUS).strip().rstrip(";"))
    return tuple(tuple(read_number(word) for word in re.findall(r"[^\s,()\[\]]+", part)) for part in parts)


def vectors_text(vectors: Vectors) -> str:
    return "; ".join(",".join(str(plain(value)) for value in vector) for vector in vectors)
