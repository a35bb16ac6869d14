"""Makes a task for nets of an ordinary table, given the column to predict."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.jit import Floats
from levinscope.engine.core.text import counted
from levinscope.engine.slim.cells import is_missing, numbers_in
from levinscope.engine.slim.data_tables import DataTable, Grid, place_of
from levinscope.engine.slim.encoding import Column, Encoding, places_among
from levinscope.engine.slim.table_columns import classes_in, verdict_on
from levinscope.engine.slim.tasks import NetTask, Rows

MOST_INPUTS = 2000
MOST_LEVELS = 20_000_000  # rows times inputs
GLANCE = 200_000  # characters, which are enough to tell a table by
FEWEST_ROWS = 4
MOST_NAMED = 6  # in one clause of a message


def varying_columns(text: str) -> list[Column]:
    """The columns that could be learnt from or predicted, going by the first rows. None if the text is no table."""
    try:
        grid = DataTable("", text if len(text) <= GLANCE else text[:GLANCE].rpartition("\n")[0]).grid
    except InputError:
        return []
    if len(grid.lines) < FEWEST_ROWS or not np.isnan(numbers_in(grid.heads)).any():
        return []
    verdicts = (verdict_on(head, cells, grid.mark) for head, cells in zip(grid.heads, grid.columns, strict=True))
    return [verdict.column for verdict in verdicts if verdict.column and not verdict.is_label]


@lru_cache(2)  # a form reads a large table ahead, off the window's thread
def table_task(table: DataTable, predict: str) -> NetTask:
    """One example for each row that has a class. The encoding follows from these rows alone."""
    target = _target(table.grid, predict)
    grid, remarks = _with_classes(table.grid, target)
    classes = classes_in(grid.heads[target], grid.columns[target], grid.mark)
    others = (pair for place, pair in enumerate(zip(grid.heads, grid.columns, strict=True)) if place != target)
    verdicts = {head: verdict_on(head, cells, grid.mark) for head, cells in others}
    usable = {head: verdict.column for head, verdict in verdicts.items() if verdict.column}
    # A table that has nothing else is about the column that looks like a label.
    columns = {head: column for head, column in usable.items() if not verdicts[head].is_label}
    columns = columns or {head: column for head, column in usable.items() if not column.words} or usable
    if not columns:
        raise InputError(f"no column but {quoted(grid.heads[target])} varies, so there is nothing to predict it from")
    encoding = Encoding(tuple(columns.values()), grid.heads[target], classes)
    rows = _rows(grid, encoding, target)
    left_out = {head: verdict.remark for head, verdict in verdicts.items() if head not in columns}
    assumed = {head: each.remark for head, each in verdicts.items() if head in columns and not each.is_label}
    sources = f"{counted(len(columns), 'column')} as {counted(len(encoding.inputs), 'input')}"
    sentences = [
        f"{counted(len(rows), 'row')}: {len(classes)} classes of {encoding.predicted}, from {sources}.",
        _remarks("Left out", left_out),
        _remarks("Assumed", assumed),
        *remarks,
        said("Missing cells in", [column.name for column in columns.values() if column.has_gaps]),
        said("Only one row of", list(compress(encoding.outputs, np.bincount(rows.classes) == 1))),
        _contradictions(rows),
    ]
    return NetTask(table.name, rows, encoding=encoding, reading=" ".join(filter(None, sentences)))


@lru_cache(2)
def held_out_task(table: DataTable, encoding: Encoding) -> NetTask:
    """Other rows under a training table's encoding. Their columns are matched by name, in any order."""
    target = _target(table.grid, encoding.predicted)
    grid, remarks = _with_classes(table.grid, target)
    rows = _rows(grid, encoding, target)
    if (unknown := int((rows.classes < 0).sum())) == len(rows):
        raise InputError(f"no row has one of the classes that were learnt: {some(encoding.classes)}")
    sentences = [
        f"{counted(len(rows), 'row')}.",
        *remarks,
        unread_in(grid, encoding),
        f"{counted(unknown, 'row')} of a class that was not learnt, counted as wrong." if unknown else "",
    ]
    return NetTask(table.name, rows, encoding=encoding, reading=" ".join(filter(None, sentences)))


def levels_of(grid: Grid, encoding: Encoding) -> Floats:
    """The input vector of each row."""
    width = len(encoding.inputs)
    if width > MOST_INPUTS or width * len(grid.lines) > MOST_LEVELS:
        limit = f"the limit is {MOST_INPUTS:,} inputs, and {MOST_LEVELS:,} for rows times inputs"
        raise InputError(f"the table makes {width:,} inputs for each of {len(grid.lines):,} rows: {limit}")
    return encoding.encoded(_matched(grid, encoding), grid.mark)


def unread_in(grid: Grid, encoding: Encoding) -> str:
    """A sentence on the cells that mean nothing under the encoding, if there are any."""
    pairs = zip(encoding.columns, _matched(grid, encoding), strict=True)
    unread = [f"{column.name}={cell}" for column, cells in pairs for cell in unread_cells(column, cells, grid.mark)]
    return said("Not seen in training, so silent", unread)


def unread_cells(column: Column, cells: Sequence[str], mark: str = ".") -> list[str]:
    """The unseen words, or the cells of a column of numbers that hold none."""
    filled = [cell for cell in dict.fromkeys(cells) if not is_missing(cell)]
    unread = places_among(column.words, filled) < 0 if column.words else np.isnan(numbers_in(filled, mark))
    return list(compress(filled, unread))


def _matched(grid: Grid, encoding: Encoding) -> list[tuple[str, ...]]:
    """The cells of each of the encoding's columns."""
    exact = {head: place for place, head in enumerate(grid.heads)}
    names = [column.name for column in encoding.columns]
    places = [exact[name] if name in exact else place_of(name, grid.heads) for name in names]
    if lacking := [name for name, place in zip(names, places, strict=True) if place is None]:
        raise InputError(f"this table lacks columns of the training table: {some(lacking)}")
    return [grid.columns[place] for place in places if place is not None]


def _rows(grid: Grid, encoding: Encoding, target: int) -> Rows:
    return Rows(levels_of(grid, encoding), places_among(encoding.classes, grid.columns[target]), len(encoding.classes))


def _target(grid: Grid, name: str) -> int:
    place = place_of(name, grid.heads)
    if place is None:
        raise InputError(f"there is no column {quoted(name)}: the header names {some(grid.heads, 30)}")
    if (twin := f"{grid.heads[place]} (2)") in grid.heads:
        raise InputError(f"{quoted(name)} may mean {quoted(twin)} too, which has the same head: rename one of them")
    return place


def _with_classes(grid: Grid, target: int) -> tuple[Grid, list[str]]:
    """Without the rows whose class is missing, and what there is to say of the rows."""
    kept = [not is_missing(cell) for cell in grid.columns[target]]
    remarks = [f"{counted(grid.short, 'row')} with too few cells: the last count as missing."] * bool(grid.short)
    if all(kept):
        return grid, remarks
    if not any(kept):
        raise InputError(f"column {quoted(grid.heads[target])} is empty")
    lost = [str(line) for line, keep in zip(grid.lines, kept, strict=True) if not keep]
    columns = [tuple(compress(cells, kept)) for cells in grid.columns]
    remarks.append(said("Rows left out for want of a class", lost))
    return grid._replace(columns=columns, lines=list(compress(grid.lines, kept))), remarks


def _contradictions(rows: Rows) -> str:
    if count := len(rows) - rows.most_right():
        return f"Equal rows differ in class, so at least {counted(count, 'row')} must be wrong."
    return ""


def _remarks(title: str, remarks: Mapping[str, str]) -> str:
    kinds = dict.fromkeys(filter(None, remarks.values()))
    clauses = [f"{some([head for head in remarks if remarks[head] == kind])} ({kind})" for kind in kinds]
    return f"{title}: {'; '.join(clauses[:MOST_NAMED])}." if clauses else ""


def said(title: str, names: Sequence[str]) -> str:
    return f"{title}: {some(names)}." if names else ""


def some(names: Sequence[str], most: int = MOST_NAMED) -> str:
    shown = ", ".join(name if len(name) <= 40 else f"{name[:39]}…" for name in names[:most])
    return shown + f" and {len(names) - most:,} more" * (len(names) > most)
