"""Reads a truth table as a task for nets, as spreadsheets, pandas, Digital and Logisim write it."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.grid import MOST_TITLES, counts_up, filled_lines, open_grid
from levinscope.engine.core.text import read_number
from levinscope.engine.machine.primitives import TABLE
from levinscope.engine.slim.net import Example
from levinscope.engine.slim.tasks import MAX_EXAMPLES, NetTask
from levinscope.engine.slim.truth_columns import BITS, DONT_CARE, Column, inputs_and_outputs, table_in

_GLANCE = 20_000  # characters, which are enough to tell a truth table by
_FEW_ROWS = 20
_ASSEMBLY = re.compile(rf"(?i); |\w+\s*:|\.\w|(DATA|{'|'.join(primitive.name for primitive in TABLE)})[ \t]")


def open_truth_table(path: Path) -> NetTask:
    """The table in a text file or a workbook."""
    return open_grid(path, task_from_table, MAX_EXAMPLES)


def looks_like_truth_table(text: str) -> bool:
    """Whether the text starts as a truth table does, even a faulty one, and not as a sequence or a program."""
    start = text if len(text) <= _GLANCE else text[:_GLANCE].rpartition("\n")[0]
    try:
        table = table_in(filled_lines(start, _GLANCE)[:MOST_TITLES])
    except InputError:
        return False
    columns = [column for column in table.columns if not column.is_divider]
    if not table.header or _ASSEMBLY.match(table.header.text) or len(columns) < 2:
        return False
    are_bits = all(cell.lower() in (*BITS, *DONT_CARE, "") for column in columns for cell in column.cells)
    if len(table.rows) > 1 and len(columns) == 2 and counts_up(columns[0].cells) and not are_bits:
        return False
    if {"x", "y"} <= {column.initial for column in columns}:
        return True
    return are_bits and len(table.rows) > 1 and (len(columns) > 2 or table.columns[1].is_divider)


def is_small_truth_table(text: str) -> bool:
    """Whether a text that starts as a truth table has so few rows that it lists cases, and not observations."""
    inputs = len(re.findall(r"[^\s,;|]+", text[:_GLANCE].partition("\n")[0])) - 1
    return text.count("\n") <= max(_FEW_ROWS, min(2**inputs, MAX_EXAMPLES) + 2) and not re.search(r"\d\.\d*[1-9]", text)


def task_from_table(text: str) -> NetTask:
    """One example for each row, or for each combination of its don't-care inputs."""
    table = table_in(filled_lines(text, MAX_EXAMPLES))
    inputs, outputs = inputs_and_outputs(table.columns)
    examples: list[Example] = []
    rows: list[int] = []
    for at, row in enumerate(table.rows):
        for example in _examples(inputs, outputs, at, row.number):
            if len(examples) == MAX_EXAMPLES:
                raise InputError(f"row {row.number}: there are more examples than the limit of {MAX_EXAMPLES:,}")
            examples.append(example)
            rows.append(row.number)
    used = {column.name for column in (*inputs, *outputs)}
    unused = [column.name for column in table.columns if not column.is_divider and column.name not in used]
    names = {
        "Inputs": [column.name for column in inputs],
        "Outputs": [column.name for column in outputs],
        "Passed over": table.remarks + unused,
    }
    reading = " ".join(f"{role}: {', '.join(listed)}." for role, listed in names.items() if listed)
    return NetTask("your task", tuple(examples), rows=tuple(rows), reading=reading)


def _examples(inputs: list[Column], outputs: list[Column], at: int, row: int) -> Iterator[Example]:
    """Those of one row. It has none if no output matters."""
    given = [_values(column, at, row) for column in inputs]
    wanted = [_values(column, at, row) for column in outputs]
    if all(len(values) > 1 for values in wanted):
        return
    for column, values in zip(outputs, wanted, strict=True):
        if values not in ((0,), (1,)):
            advice = ", unless no output of its row matters" if len(values) > 1 else ""
            raise InputError(f"row {row}, column {column.name}: an output is 0 or 1, not {column.cells[at]}{advice}")
    for vector in product(*given):
        yield Example((vector,), tuple(int(value) for (value,) in wanted))


def _values(column: Column, at: int, row: int) -> tuple[float, ...]:
    """What a cell stands for: one number, or both bits."""
    cell = column.cells[at]
    if cell.lower() in DONT_CARE:
        return (0, 1)
    if cell.lower() in BITS:
        return (BITS[cell.lower()],)
    try:
        if not cell:
            raise InputError("the cell is empty")
        if re.fullmatch(r"0[01]*1[01]*", cell):
            raise InputError(f"{quoted(cell)} is ambiguous: give each bit a column, or name this one as in A[1..0]")
        return (read_number(re.sub(r"^(-?\d+),(\d{1,2})$", r"\1.\2", cell)),)
    except InputError as error:
        raise InputError(f"row {row}, column {column.name}: {error}") from None
