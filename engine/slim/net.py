"""A SLIM net: neurons, connections and examples. It cannot be changed, and is checked as it is made."""

import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from levinscope.engine.errors import InputError, quoted
from levinscope.engine.slim.worlds import WORLDS
from levinscope.engine.text import MINUS, counted, is_number, plain, read_number, signed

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
        what = f"neuron {quoted(self.id)}"
        for name, value, allowed in (("role", self.role, ROLES), ("kind", self.kind, KINDS)):
            if value not in allowed:
                raise InputError(f"{what}: its {name} must be one of {', '.join(allowed)}, not {quoted(value)}")
        if not isinstance(self.group, Hashable):
            raise InputError(f"{what}: its group must be a name, not {quoted(self.group)}")
        if self.pos is not None and not (len(self.pos) in (2, 3) and all(map(is_number, self.pos))):
            raise InputError(f"{what}: pos must be two or three numbers, not {quoted(self.pos)}")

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


@dataclass(frozen=True)
class Example:
    inputs: Vectors
    outputs: tuple[int, ...]
    time_limit: float | None = None  # in place of the net's


@dataclass(frozen=True)
class Net:
    neurons: tuple[Neuron, ...]
    connections: tuple[Connection, ...]
    examples: tuple[Example, ...] = ()
    time_limit: float = DEFAULT_TIME_LIMIT
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    world: str | None = None  # the environment that supplies the inputs
    costs_follow_distance: bool = False  # when the net is edited

    def __post_init__(self) -> None:
        check_size(len(self.neurons), len(self.connections))
        names: set[str] = set()
        for neuron in self.neurons:
            if neuron.name in names:
                raise InputError(f"there are two neurons called {quoted(neuron.name)}")
            names.add(neuron.name)
        if len(halts := self.having("halt")) != 1:
            found = ", ".join(self.neurons[i].name for i in halts[:5]) or "none"
            raise InputError(f"a net has exactly one halt neuron, and this one has {found}")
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

    def having(self, *roles: str) -> list[int]:
        return [i for i, neuron in enumerate(self.neurons) if neuron.role in roles]

    def names(self, indices: Iterable[int]) -> list[str]:
        return [self.neurons[i].name for i in indices]

    def time_limit_for(self, inputs: Vectors) -> float:
        own = (e.time_limit for e in self.examples if e.inputs == inputs and e.time_limit is not None)
        return next(own, self.time_limit)

    def first_inputs(self) -> Vectors:
        """Something to open on: the first example with an input that is on, if there is one."""
        lively = (e.inputs for e in self.examples if any(map(any, e.inputs)))
        return next(lively, ((1,) * len(self.having("input")),))

    def checked_vectors(self, inputs: Any) -> Vectors:
        return as_vectors(inputs, len(self.having("input")))

    def _check_connections(self) -> None:
        pairs = set()
        for connection in self.connections:
            for end in (connection.source, connection.target):
                if end not in self.index:
                    raise InputError(f"connection {connection}: there is no neuron {quoted(end)}")
            if (role := self.neurons[self.index[connection.target]].role) in GIVEN:
                raise InputError(f"connection {connection}: nothing may lead into a neuron whose role is {role}")
            if (connection.source, connection.target) in pairs:
                raise InputError(f"connection {connection} is listed twice")
            pairs.add((connection.source, connection.target))

    def _check_world(self) -> None:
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
