"""What PowerPlay has invented and where its search stands, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.text import plain
from levinscope.engine.slim.learning import invent as k
from levinscope.engine.slim.net import Connection, Example, Net, Neuron

# What a change adds to a weight, and how likely that is. A change must be invisible to every earlier task,
# so small steps up to the threshold leave room for many more tasks than whole weights would.
NUDGES = {1 / 16: 0.35, 7 / 16: 0.2, 1 / 2: 0.2, -1 / 16: 0.2, -1 / 2: 0.05}
VECTORS = 2**k.INPUTS - 1
DRAWS = 512  # sequences that an invention may choose from

Vectors = tuple[int, ...]  # in each, the inputs that are on, as bits

NEURONS = (
    *(Neuron(f"x{i}", "input", pos=(0, i)) for i in range(k.INPUTS)),
    Neuron("halt", "halt", pos=(18, 0.5)),
    *(Neuron(f"y{i}", "output", pos=(18, 3 + 2.5 * i)) for i in range(k.OUTPUTS)),
    *(Neuron(f"h{i}", pos=(9 + 2 * (i % 2), 1 + 3 * i)) for i in range(k.HIDDEN)),
)


PLACES = {neuron.name: place for place, neuron in enumerate(NEURONS)}


@dataclass(frozen=True)
class Task:
    vectors: Vectors
    answer: int
    time_limit: float

    def __post_init__(self) -> None:
        fits = 0 < len(self.vectors) <= k.MOST_VECTORS and all(0 < vector <= VECTORS for vector in self.vectors)
        if not (fits and 0 < self.answer < 2**k.OUTPUTS and 0 < self.time_limit <= k.LONGEST):
            raise InputError("these results are damaged: a task is out of range")

    @property
    def example(self) -> Example:
        inputs = tuple(_bits(vector, k.INPUTS) for vector in self.vectors)
        return Example(inputs, _bits(self.answer, k.OUTPUTS), plain(self.time_limit))


@dataclass(frozen=True)
class Change:
    source: str
    target: str
    weight: float  # the new one

    def __post_init__(self) -> None:
        if self.source not in PLACES or PLACES.get(self.target, 0) < k.HALT or not abs(self.weight) < 1e9:
            raise InputError("these results are damaged: a change does not fit PowerPlay's net")


@dataclass(frozen=True)
class Invention:
    task: int
    time_limit: float
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class Position:
    """Within the search for the next invention. The last three are the kernel's, with an entry for each change."""

    phase: int = 1
    place: int = 0  # of the sequence, in the order in which they are tried
    moves: tuple[int, ...] = ()  # none before this sequence is begun; the last is the one to go on from, or -1
    open_to: tuple[int, ...] = ()
    allowed_time: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        moves = [k.move_of(move) for move in self.moves[:-1]]
        if not (
            0 < self.phase < 1000
            and 0 <= self.place < DRAWS
            and len(self.moves) == len(self.open_to) == len(self.allowed_time) <= k.MOST_CHANGES + 1
            and all(source >= 0 and nudge < len(NUDGES) for source, _, nudge in moves)
            and all(-1 <= move < k.SIZE * k.TARGETS * k.STRIDE for move in self.moves)
            and all(0 < sources < 1 << k.SIZE for sources in self.open_to)
        ):
            raise InputError("these results are damaged: the search could not have reached their position")


def net_of(tasks: Sequence[Task], inventions: Sequence[Invention]) -> Net:
    latest = {(PLACES[c.source], PLACES[c.target]): c for invention in inventions for c in invention.changes}
    connections = tuple(Connection(c.source, c.target, c.weight) for _, c in sorted(latest.items()))
    return Net(NEURONS, connections, tuple(task.example for task in tasks), k.LONGEST)


def _bits(number: int, width: int) -> tuple[int, ...]:
    return tuple(number >> bit & 1 for bit in range(width))
