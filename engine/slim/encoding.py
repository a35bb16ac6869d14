"""How the rows of a table become a net's inputs, and its classes the net's outputs.

A cell that is missing, or holds a word that the training rows lack, leaves its column's inputs silent. A column that
had missing cells in the training rows has one more input, such as `age=?`, which is on for them.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec
import numpy as np

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jit import Floats, Ints
from levinscope.engine.slim.cells import is_missing, number_text, numbers_in, word_key

UNKNOWN = "?"
LINEAR = 4  # scaled numbers grow only logarithmically beyond this, so that an outlier cannot drown the other inputs

_TAKEN = re.compile(r"one|bias|halt|h\d+")  # the names of a net's other neurons


@dataclass(frozen=True)
class Column:
    """A column of words has an input for each word. One of numbers has one input: (number − centre) / scale."""

    name: str
    words: tuple[str, ...] = ()
    centre: float = 0
    scale: float = 1
    has_gaps: bool = False

    @property
    def inputs(self) -> list[str]:
        own = [f"{self.name}={word}" for word in self.words] or [self.name]
        return own + [f"{self.name}={UNKNOWN}"] * self.has_gaps

    def encoded(self, cells: Sequence[str], mark: str = ".") -> Floats:
        """One row of levels for each cell. `mark` is the decimal mark, where the cells leave it open."""
        levels = np.zeros((len(cells), len(self.inputs)))
        if self.words:
            places = places_among(self.words, cells)
            levels[places >= 0, places[places >= 0]] = 1
            gaps = np.array([is_missing(cell) for cell in cells], bool)
        else:
            scaled = (numbers_in(cells, mark) - self.centre) / self.scale
            gaps, size = np.isnan(scaled), np.abs(np.nan_to_num(scaled))
            size = np.minimum(size, LINEAR) + np.log1p(np.maximum(size - LINEAR, 0))
            levels[:, 0] = np.where(scaled < 0, -size, size)
        if self.has_gaps:
            levels[:, -1] = gaps
        return levels

    def cell(self, levels: Sequence[float]) -> str:
        """The cell that these levels of the column's inputs stand for."""
        if self.has_gaps and levels[-1]:
            return UNKNOWN
        if self.words:
            return " and ".join(word for word, level in zip(self.words, levels, strict=False) if level) or UNKNOWN
        size = abs(levels[0])
        size = min(size, LINEAR) + math.expm1(min(max(size - LINEAR, 0), 400))
        number = self.centre + math.copysign(size, levels[0]) * self.scale
        return number_text(round(number, 11 - math.floor(math.log10(self.scale))))


@dataclass(frozen=True)
class Encoding:
    columns: tuple[Column, ...]
    predicted: str  # the name of the column of classes, and of the outputs' winner-take-all group
    classes: tuple[str, ...]
    renamed: tuple[tuple[str, str], ...] = ()  # the neurons that were given other names: the first, and the present

    def __post_init__(self) -> None:
        if not self.columns or not self.classes:
            raise InputError("an encoding needs columns and classes")
        for column in self.columns:
            if not (0 < column.scale < 1e120 and abs(column.centre) < 1e120):
                raise InputError(f"the encoding of {column.name} needs a finite centre and a scale above 0")

    @cached_property
    def _first_names(self) -> list[str]:
        names: dict[str, None] = {}
        outputs = [f"{self.predicted}={each}" for each in self.classes]
        for name in [*(name for column in self.columns for name in column.inputs), *outputs]:
            while name in names or _TAKEN.fullmatch(name):
                name += "'"
            names[name] = None
        return list(names)

    @cached_property
    def _names(self) -> tuple[str, ...]:
        renamed = dict(self.renamed)
        return tuple(renamed.get(name, name) for name in self._first_names)

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the input neurons, column by column."""
        return self._names[: -len(self.classes)]

    @property
    def outputs(self) -> tuple[str, ...]:
        return self._names[-len(self.classes) :]

    @cached_property
    def spans(self) -> list[slice]:
        """Where each column's inputs lie among all."""
        ends = np.cumsum([len(column.inputs) for column in self.columns]).tolist()
        return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    def encoded(self, columns: Sequence[Sequence[str]], mark: str = ".") -> Floats:
        """One input vector for each row, from the cells of each column."""
        levels = np.zeros((len(columns[0]), len(self.inputs)))
        for column, span, cells in zip(self.columns, self.spans, columns, strict=True):
            levels[:, span] = column.encoded(cells, mark)
        return levels

    def with_name(self, old: str, new: str) -> "Encoding":
        """For a net in which that neuron has been renamed."""
        names = zip(self._first_names, (new if name == old else name for name in self._names), strict=True)
        return replace(self, renamed=tuple((first, name) for first, name in names if first != name))


def places_among(words: Sequence[str], cells: Sequence[str]) -> Ints:
    """Which of the words each cell is, or −1. The very spelling comes before a like one."""
    exact = {word: place for place, word in enumerate(words)}
    alike = {word_key(word): place for word, place in reversed(exact.items())}
    for bit, truth in (("1", "true"), ("0", "false")):
        alike = {bit: alike.get(truth, -1), truth: alike.get(bit, -1)} | alike
    places = {cell: exact.get(cell, alike.get(word_key(cell), -1)) for cell in set(cells)}
    return np.array([places[cell] for cell in cells], np.int64)


def encoding_json(encoding: Encoding) -> dict[str, object]:
    """Without the fields that have their defaults."""

    def column_json(column: Column) -> Mapping[str, object]:
        usual = vars(Column(""))
        return {key: value for key, value in vars(column).items() if key == "name" or value != usual[key]}

    data = {"columns": list(map(column_json, encoding.columns)), "predicted": encoding.predicted}
    return data | {"classes": encoding.classes} | ({"renamed": encoding.renamed} if encoding.renamed else {})


def read_encoding(data: object) -> Encoding:
    try:
        return msgspec.convert(data, Encoding)
    except msgspec.ValidationError as error:
        raise InputError(f"the encoding is not valid: {error}") from None
