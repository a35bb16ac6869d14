"""Tasks for nets: the built-in ones, and those read from JSON or from a truth table."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product, zip_longest
from typing import Any

from levinscope.engine.errors import InputError, one_of, quoted
from levinscope.engine.files import FORMAT, check_format
from levinscope.engine.slim.formats import read_examples
from levinscope.engine.slim.net import Example, Vectors
from levinscope.engine.slim.worlds import WORLDS
from levinscope.engine.text import read_number

MAX_EXAMPLES = 4096
Bits = tuple[int, ...]


@dataclass(frozen=True)
class NetTask:
    """Examples, or a world."""

    name: str
    examples: tuple[Example, ...] = ()
    world: str | None = None
    longer: tuple[Example, ...] = ()  # sequences to test on, where the task's rule is known
    rows: tuple[int, ...] = field(default=(), compare=False)  # of a table, for messages

    def __post_init__(self) -> None:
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
        return [f"x{i}" for i in range(len(self.examples[0].inputs[0]))]

    @property
    def outputs(self) -> Sequence[str]:
        return WORLDS[self.world].outputs if self.world else [f"y{i}" for i in range(len(self.examples[0].outputs))]


def truth_table(name: str, inputs: int, rule: Callable[..., Any]) -> NetTask:
    rows = ((bits, rule(*bits)) for bits in product((0, 1), repeat=inputs))
    return NetTask(name, tuple(Example((x,), y if isinstance(y, tuple) else (int(y),)) for x, y in rows))


def _sequences(name: str, rule: Callable[[Bits], Any], of_length: Callable[[int], Iterable[Bits]]) -> NetTask:
    """The first input carries the bits, and the second marks the end."""

    def examples(*lengths: int) -> tuple[Example, ...]:
        every = (bits for length in lengths for bits in of_length(length))
        return tuple(Example((*((bit, 0) for bit in bits), (0, 1)), (int(rule(bits)),)) for bits in every)

    return NetTask(name, examples(1, 2, 3, 4), longer=examples(5, 6, 7, 8))


def _every(length: int) -> Iterable[Bits]:
    return product((0, 1), repeat=length)


BUILT_IN: dict[str, Callable[[str], NetTask]] = {
    "and": lambda name: truth_table(name, 2, lambda a, b: a & b),
    "nand": lambda name: truth_table(name, 2, lambda a, b: not a & b),
    "xor": lambda name: truth_table(name, 2, lambda a, b: a ^ b),
    "majority": lambda name: truth_table(name, 3, lambda *bits: sum(bits) > 1),
    "multiplexer": lambda name: truth_table(name, 3, lambda choice, a, b: b if choice else a),
    "half_adder": lambda name: truth_table(name, 2, lambda a, b: (a ^ b, a & b)),
    "parity3": lambda name: truth_table(name, 3, lambda *bits: sum(bits) % 2),
    "recall": lambda name: _sequences(name, lambda bits: bits[0], lambda n: [(b, *[0] * (n - 1)) for b in (0, 1)]),
    "contains11": lambda name: _sequences(name, lambda bits: (1, 1) in pairwise(bits), _every),
    "sequence_parity": lambda name: _sequences(name, lambda bits: sum(bits) % 2, _every),
    **dict.fromkeys(WORLDS, lambda name: NetTask(name, world=name)),
}


def net_task(name: str) -> NetTask:
    name = one_of(name, "task", BUILT_IN)
    return BUILT_IN[name](name)


def task_from_json(data: dict[str, Any]) -> NetTask:
    check_format(data.get("format", FORMAT))
    return NetTask(str(data.get("name", "your task")), read_examples(data["examples"]))


def header_of(text: str) -> tuple[int, str] | None:
    """The line that names the columns x… and y…, and what parts them, if the text is a truth table."""
    for index, line in enumerate(text.split("\n", 20)[:20]):
        for delimiter in ",;\t":
            initials = {cell.strip(' "')[:1].lower() for cell in line.split(delimiter)}
            if {"x", "y"} <= initials and not re.search(r"#|^\s*\w+\s*:|^\s*;", line):
                return index, delimiter
    return None


def task_from_table(text: str) -> NetTask:
    if not (header := header_of(text)):
        raise InputError("a truth table needs a header with columns x… for inputs and y… for outputs")
    first, delimiter = header
    try:
        heads, *rows = csv.reader(text.split("\n")[first:], delimiter=delimiter, skipinitialspace=True)
    except csv.Error as error:
        raise InputError(f"this is not a valid table ({error})") from error
    kinds = [head.strip()[:1].lower() for head in heads]
    examples, numbers = [], []
    for number, row in enumerate(rows, first + 2):
        if not "".join(row).strip():
            continue
        values: dict[str, list[float]] = {"x": [], "y": []}
        for kind, head, cell in sorted(
            zip_longest(kinds, heads, row, fillvalue=""), key=lambda column: _rank(column[1])
        ):
            if kind in values:
                values[kind].append(_value(cell.strip(), kind, f"row {number}, column {head.strip()}"))
            elif re.fullmatch(r"\s*-?[\d.,]+\s*", cell):  # remarks are passed over, but this may be a value
                raise InputError(f"row {number}: {quoted(cell)} is under {quoted(head)}, which is not x… or y…")
        examples.append(Example((tuple(values["x"]),), tuple(map(int, values["y"]))))
        numbers.append(number)
    return NetTask("your task", tuple(examples), rows=tuple(numbers))


def _rank(head: str) -> int:
    """Columns such as x0 and x1 go by their numbers, and others stay in their order."""
    return int(found[1]) if (found := re.fullmatch(r"(?i)\s*[xy][ _]?([0-9]{1,4})\s*", head)) else 0


def _value(cell: str, kind: str, place: str) -> float:
    spelled = {"true": "1", "false": "0"}.get(cell.lower(), re.sub(r"^(-?\d),(\d{1,2})$", r"\1.\2", cell))
    try:
        value = read_number(spelled)
    except InputError as error:
        raise InputError(f"{place}: {error if cell else 'the cell is empty'}") from None
    if kind == "y" and value not in (0, 1):
        raise InputError(f"{place}: an output is 0 or 1, not {cell}")
    return value
