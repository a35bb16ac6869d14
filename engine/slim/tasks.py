"""Tasks for nets: the built-in ones, and those read from JSON."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise, product
from typing import Any

import numpy as np

from levinscope.engine.core.errors import InputError, one_of
from levinscope.engine.core.files import FORMAT, check_format
from levinscope.engine.core.jit import Floats, Ints
from levinscope.engine.slim.encoding import Encoding, read_encoding
from levinscope.engine.slim.formats import read_examples
from levinscope.engine.slim.net import Example, Vectors
from levinscope.engine.slim.worlds import WORLDS

MAX_EXAMPLES = 4096
MOST_KEPT_LEVELS = 200_000  # in the examples that a net takes along from a table
Bits = tuple[int, ...]


class Rows(Sequence[Example]):
    """A table's examples, kept in arrays so that many take little memory."""

    def __init__(self, levels: Floats, classes: Ints, class_count: int) -> None:
        self.levels = levels  # one input vector for each row
        self.classes = classes  # which output should fire, or −1 for a class that has none: no answer is right then
        self.class_count = class_count

    def __len__(self) -> int:
        return len(self.classes)

    def __getitem__(self, row: int) -> Example:  # type: ignore[override]
        vector = tuple(int(level) if level.is_integer() else level for level in self.levels[row].tolist())
        return Example((vector,), tuple(int(each == self.classes[row]) for each in range(self.class_count)))

    def __iter__(self) -> Iterator[Example]:
        return (self[row] for row in range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rows):
            return isinstance(other, Sequence) and len(self) == len(other) and tuple(self) == tuple(other)
        return np.array_equal(self.levels, other.levels) and np.array_equal(self.classes, other.classes)

    def __hash__(self) -> int:
        return len(self)

    def most_right(self) -> int:
        """How many rows a net can get right, given that equal rows may differ in class."""
        counts: dict[bytes, Counter[int]] = defaultdict(Counter)
        for vector, wanted in zip(self.levels, self.classes.tolist(), strict=True):
            counts[blake2b(vector.tobytes(), digest_size=16).digest()][wanted] += 1
        return sum(max(classes.values()) for classes in counts.values())


@dataclass(frozen=True)
class NetTask:
    """Examples, or a world. A task with an encoding comes from a table: its examples are `Rows`, and may disagree."""

    name: str
    examples: Sequence[Example] = ()
    world: str | None = None
    longer: tuple[Example, ...] = ()  # sequences to test on, where the task's rule is known
    rows: tuple[int, ...] = field(default=(), compare=False)  # of a table, for messages
    reading: str = field(default="", compare=False)  # which of a table's columns became inputs and outputs
    encoding: Encoding | None = None

    def __post_init__(self) -> None:
        if self.encoding:
            object.__setattr__(self, "examples", _as_rows(self.examples, self.encoding))
            return
        if not self.world and not 0 < len(self.examples) <= MAX_EXAMPLES:
            raise InputError(f"a task has from 1 to {MAX_EXAMPLES:,} examples, not {len(self.examples):,}")
        places = [f"row {row}" for row in self.rows] or [f"example {i + 1}" for i in range(len(self.examples))]
        seen: dict[Vectors, int] = {}
        for index, example in enumerate(self.examples):
            if (len(example.inputs[0]), len(example.outputs)) != (len(self.inputs), len(self.outputs)):
                raise InputError(f"{places[index]} has other numbers of inputs and outputs than {places[0]}")
            stream = example.inputs
            while len(stream) > 1 and stream[-1] == stream[-2]:  # the last vector is held anyway
                stream = stream[:-1]
            if self.examples[first := seen.setdefault(stream, index)].outputs != example.outputs:
                raise InputError(f"{places[index]} contradicts {places[first]}: the same inputs want other outputs")

    @property
    def inputs(self) -> Sequence[str]:
        if self.world:
            return WORLDS[self.world].inputs
        if self.encoding:
            return self.encoding.inputs
        return [f"x{i}" for i in range(len(self.examples[0].inputs[0]))]

    @property
    def outputs(self) -> Sequence[str]:
        if self.encoding:
            return self.encoding.outputs
        return WORLDS[self.world].outputs if self.world else [f"y{i}" for i in range(len(self.examples[0].outputs))]

    @property
    def output_group(self) -> str | None:
        """The winner-take-all group that the outputs share, if they are classes."""
        return self.encoding.predicted if self.encoding else None

    @cached_property
    def kept_examples(self) -> tuple[Example, ...]:
        """Those that a net for this task takes along: all, but of a large table only some, evenly spread."""
        most = max(100, min(MAX_EXAMPLES, MOST_KEPT_LEVELS // len(self.inputs))) if self.encoding else MAX_EXAMPLES
        count = min(most, len(self.examples))
        return tuple(self.examples[place * len(self.examples) // count] for place in range(count))


def _as_rows(examples: Sequence[Example], encoding: Encoding) -> Rows:
    if isinstance(examples, Rows):
        return examples
    shapes = {(len(each.inputs), len(each.inputs[0]), len(each.outputs), sum(each.outputs) < 2) for each in examples}
    if shapes != {(1, len(encoding.inputs), len(encoding.outputs), True)}:
        raise InputError("the examples do not fit the encoding: each is one row of its inputs, with one of its classes")
    classes = [each.outputs.index(1) if any(each.outputs) else -1 for each in examples]
    return Rows(np.array([each.inputs[0] for each in examples], float), np.array(classes), len(encoding.classes))


def truth_table(name: str, inputs: int, rule: Callable[..., Any]) -> NetTask:
    rows = ((bits, rule(*bits)) for bits in product((0, 1), repeat=inputs))
    return NetTask(name, tuple(Example((x,), y if isinstance(y, tuple) else (int(y),)) for x, y in rows))


def _sequences(name: str, rule: Callable[[Bits], Any]) -> NetTask:
    """The first input carries the bits, and the second marks the end."""

    def examples(*lengths: int) -> tuple[Example, ...]:
        every = (bits for length in lengths for bits in product((0, 1), repeat=length))
        return tuple(Example((*((bit, 0) for bit in bits), (0, 1)), (int(rule(bits)),)) for bits in every)

    return NetTask(name, examples(1, 2, 3, 4), longer=examples(5, 6, 7, 8))


BUILT_IN: dict[str, Callable[[str], NetTask]] = {
    "and": lambda name: truth_table(name, 2, lambda a, b: a & b),
    "nand": lambda name: truth_table(name, 2, lambda a, b: not a & b),
    "xor": lambda name: truth_table(name, 2, lambda a, b: a ^ b),
    "majority": lambda name: truth_table(name, 3, lambda *bits: sum(bits) > 1),
    "multiplexer": lambda name: truth_table(name, 3, lambda choice, a, b: b if choice else a),
    "half_adder": lambda name: truth_table(name, 2, lambda a, b: (a ^ b, a & b)),
    "parity3": lambda name: truth_table(name, 3, lambda *bits: sum(bits) % 2),
    "recall": lambda name: _sequences(name, lambda bits: bits[0]),
    "contains11": lambda name: _sequences(name, lambda bits: (1, 1) in pairwise(bits)),
    "sequence_parity": lambda name: _sequences(name, lambda bits: sum(bits) % 2),
    **dict.fromkeys(WORLDS, lambda name: NetTask(name, world=name)),
}


def net_task(name: str) -> NetTask:
    name = one_of(name, "task", BUILT_IN)
    return BUILT_IN[name](name)


def recall_among_zeros() -> NetTask:
    """`recall` with only zeros after the first bit, which OR solves. Some stored results refer to it."""
    task = net_task("recall")

    def quiet(examples: Sequence[Example]) -> tuple[Example, ...]:
        return tuple(each for each in examples if not any(bit for bit, _ in each.inputs[1:]))

    return NetTask("recall among zeros", quiet(task.examples), longer=quiet(task.longer))


def task_from_json(data: dict[str, Any]) -> NetTask:
    check_format(data.get("format", FORMAT))
    encoding = read_encoding(data["encoding"]) if isinstance(data.get("encoding"), dict) else None
    return NetTask(str(data.get("name", "your task")), read_examples(data["examples"]), encoding=encoding)
