"""A net's inputs and answers as text: in its table's own words if it has an encoding, and else as numbers.

Inputs and outputs are matched with the encoding by name, so a net may have lost some of them, or gained others.
"""

import csv
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.errors import InputError, one_of, quoted
from levinscope.engine.core.jit import Floats
from levinscope.engine.core.text import plain
from levinscope.engine.slim.cells import is_missing, tidied
from levinscope.engine.slim.data_tables import place_of
from levinscope.engine.slim.encoding import UNKNOWN, Encoding, places_among
from levinscope.engine.slim.net import Net, Vectors, read_vectors, vectors_text
from levinscope.engine.slim.table_tasks import said, some, unread_cells

NO_CLASS = "no class"


class TypedRow(NamedTuple):
    inputs: Vectors
    remark: str = ""  # on the cells that were missing or not seen in training


def encoding_of(net: Net) -> Encoding:
    if not net.encoding:
        raise InputError("this net was not made from a table, so its inputs are numbers and not a row")
    return net.encoding


def in_net_order(net: Net, levels: Floats) -> Floats:
    """Rows of the encoding's inputs, as rows of the net's."""
    places = {name: place for place, name in enumerate(encoding_of(net).inputs)}
    order = np.array([places.get(name, -1) for name in net.names(net.having("input"))], np.int64)
    return np.where(order >= 0, levels[:, order], 0)


def row_from(net: Net, cells: Mapping[str, str]) -> TypedRow:
    """From the cells of some of the encoding's columns, by name. The others are missing."""
    encoding = encoding_of(net)
    columns = [[tidied(cells.get(column.name, ""))] for column in encoding.columns]
    missing, unseen = [], []
    for column, (cell,) in zip(encoding.columns, columns, strict=True):
        if is_missing(cell):
            stand_in = column.cell(column.encoded([cell])[0].tolist())
            missing.append(column.name + f" (read as {stand_in})" * (stand_in != UNKNOWN))
        elif unread_cells(column, [cell]):
            if not column.words:
                raise InputError(f"{column.name} must be a number, or ? if it is missing, not {quoted(cell)}")
            unseen.append(f"{column.name}={cell}")
    vector = tuple(map(plain, in_net_order(net, encoding.encoded(columns))[0].tolist()))
    remarks = said("Missing", missing), said("Not seen in training, so silent", unseen)
    return TypedRow((vector,), " ".join(filter(None, remarks)))


def read_row(net: Net, text: str) -> TypedRow:
    """From `jacket=red, head=round`, in any order, or from one cell for each column, in the table's order."""
    encoding = encoding_of(net)
    names = [column.name for column in encoding.columns]
    if "=" in text:
        return row_from(net, _named_cells(text, [*names, encoding.predicted]))
    delimiter = next((each for each in "\t;" if each in text), ",")
    cells = next(csv.reader([text.replace("\n", " ")[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
    if len(cells) != len(names):
        raise InputError(f"write a row as {names[0]}=…, with commas between its columns: {some(names)}")
    return row_from(net, dict(zip(names, cells, strict=True)))


def _named_cells(text: str, names: Sequence[str]) -> dict[str, str]:
    """Names and cells may hold commas and equals signs, so a cell ends only where a known name and `=` follow."""
    spellings = (re.escape(name).replace("_", "[ _]").replace(r"\ ", r"[\s_]+") for name in sorted(names, key=len))
    known = rf"(?i)(?:^|[,;\t\n])\s*[\"']?({'|'.join(reversed(list(spellings)))})[\"']?\s*="
    before, *parts = re.split(known, text.strip())
    cells: dict[str, str] = {}
    if before.strip():
        raise _unknown_column(before, names)
    for typed, cell in zip(parts[::2], parts[1::2], strict=True):
        name, cell = names[place_of(typed, names) or 0], cell.strip().rstrip(",;").strip()
        if name in cells:
            raise InputError(f"the row gives {name} twice")
        if in_quotes := re.fullmatch(r"""(["'])(.*)\1""", cell):
            cell = in_quotes[2] if in_quotes[1] not in in_quotes[2] else cell
        if not (in_quotes and cell == in_quotes[2]) and (stray := re.search(r"[^,;\s]*[^,;<>=]=(?!$)", cell)):
            raise _unknown_column(stray[0], names)
        cells[name] = cell
    return cells


def _unknown_column(text: str, names: Sequence[str]) -> InputError:
    typed = text.partition("=")[0].strip()
    if place_of(typed, names) is not None:
        return InputError(f"put a comma before {typed}=")
    return InputError(f"the net reads no column {quoted(typed)}: its columns are {some(names[:-1], 30)}")


def cells_of(net: Net, vector: Sequence[float]) -> dict[str, str]:
    """What the input vector says of each column that the net still has an input for."""
    encoding, levels = encoding_of(net), dict(zip(net.names(net.having("input")), vector, strict=True))
    columns = ((column, encoding.inputs[span]) for column, span in zip(encoding.columns, encoding.spans, strict=True))
    return {
        column.name: column.cell([levels.get(name, 0) for name in names])
        for column, names in columns
        if any(name in levels for name in names)
    }


def inputs_text(net: Net, inputs: Vectors, with_names: bool = True) -> str:
    """In words where they say all that the levels do. A table's net has its levels in brackets otherwise."""
    if not net.encoding:
        return vectors_text(inputs)
    cells = cells_of(net, inputs[0])
    if len(inputs) > 1 or not np.allclose(row_from(net, cells).inputs, inputs):
        return f"[{vectors_text(inputs)}]"
    if with_names or len(cells) < len(net.encoding.columns) or re.search(r'[,;="[]', "".join(cells.values())):
        return ", ".join(f'{name}="{cell}"' if "=" in cell else f"{name}={cell}" for name, cell in cells.items())
    return ", ".join(cells.values())


def read_inputs(net: Net, text: str) -> TypedRow:
    """The inverse of `inputs_text`. So for a table's net, bare numbers are cells, which are yet to be scaled."""
    are_levels = not net.encoding or (text.lstrip().startswith("[") and "=" not in text)
    return TypedRow(read_vectors(text)) if are_levels else read_row(net, text)


def read_levels(net: Net, text: str) -> Vectors:
    """For a flag or a scene, in which bare numbers are levels whatever the net. A row must name its columns."""
    return read_row(net, text).inputs if net.encoding and "=" in text else read_vectors(text)


def class_of(net: Net, outputs: Sequence[int]) -> str | None:
    """The class whose output alone fired, if there is one."""
    encoding = encoding_of(net)
    classes = dict(zip(encoding.outputs, encoding.classes, strict=True))
    fired = [name for name, bit in zip(net.names(net.having("output")), outputs, strict=True) if bit]
    return classes.get(fired[0]) if len(fired) == 1 else None


def outputs_text(net: Net, outputs: Sequence[int]) -> str:
    bits = ",".join(map(str, outputs))
    return (class_of(net, outputs) or (bits if any(outputs) else NO_CLASS)) if net.encoding else bits


def read_outputs(net: Net, text: str) -> list[float]:
    """The inverse of `outputs_text`."""
    names = net.names(net.having("output"))
    if encoding := net.encoding:
        place = int(places_among(encoding.classes, [tidied(text)])[0])
        if place >= 0 or not re.fullmatch(r"[01]([\s,]+[01])+", text.strip()):
            place = place if place >= 0 else encoding.classes.index(one_of(text, "class", encoding.classes))
            return [int(name == encoding.outputs[place]) for name in names]
    return [bit for vector in read_vectors(text) for bit in vector]
