"""An ordinary table, with a header and any words and numbers, as spreadsheets, pandas and R save it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from levinscope.assets import FOLDER
from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.grid import SPACE, open_grid
from levinscope.engine.slim.cells import decimal_mark, tidied

MOST_BYTES = 32 << 20
MOST_ROWS = 100_000
MOST_COLUMNS = 1000
MOST_CELLS = 2_000_000
GLANCE = 50  # rows, which are enough to tell the delimiter and the header by

_RULE = re.compile(r"(:?[-=]{3,}:?)?")


class Record(NamedTuple):
    line: int  # counted from 1
    cells: list[str]


class Grid(NamedTuple):
    heads: list[str]  # each different from the others
    columns: list[tuple[str, ...]]
    lines: list[int]  # of the rows
    mark: str  # the decimal mark
    short: int  # how many rows ended early


@dataclass(frozen=True)
class DataTable:
    """It keeps its text, so that a result can hold it, and any of its columns can be chosen later."""

    name: str
    text: str = field(repr=False)

    @cached_property
    def grid(self) -> Grid:
        return _grid(self.text)

    @property
    def heads(self) -> list[str]:
        return self.grid.heads


def open_data_table(path: Path) -> DataTable:
    """The table in a text file or a workbook. Its cells are read when they are first needed."""
    return DataTable(path.name, open_grid(path, str, MOST_ROWS, MOST_BYTES))


def shipped_tables() -> dict[str, Path]:
    """The tables that come with Levinscope, by name."""
    return {path.stem: path for path in sorted((FOLDER / "tables").glob("*.csv"))}


def place_of(name: str, heads: Sequence[str]) -> int | None:
    """Which of the heads is meant. Letter case, and spaces for underscores, count only where they must."""
    for key in (tidied, lambda head: re.sub(r"[\W_]+", " ", tidied(head).casefold()).strip() or head):
        places = [place for place, head in enumerate(heads) if key(head) == key(name)]
        if len(places) > 1:
            raise InputError(f"{quoted(name)} may mean {' or '.join(quoted(heads[place]) for place in places)}")
        if places:
            return places[0]
    return None


def _grid(text: str) -> Grid:
    if len(text) > MOST_BYTES:
        raise InputError(f"the table is larger than the limit of {MOST_BYTES >> 20} MB")
    delimiter = _delimiter(text)
    records = _records(text, delimiter)
    first = list(islice(records, GLANCE))
    start = _header_place(first, delimiter)
    if len(first) < start + 2:
        raise InputError("a table needs a header that names its columns, and rows below it")
    header, below = first[start].cells, first[start + 1 :]
    if all(len(record.cells) == len(header) + 1 and record.cells[-1] for record in below) and delimiter in "\t ":
        header = ["", *header]  # R gives the column of row names no head
    if len(header) > MOST_COLUMNS and any(header[MOST_COLUMNS:]):
        raise InputError(f"there are more columns than the limit of {MOST_COLUMNS:,}")
    header, rows, lines, short = header[:MOST_COLUMNS], list[list[str]](), [], 0
    for line, cells in chain(below, records):
        if (
            cells == header
            or (cells[0].startswith("#") and len(cells) < len(header))
            or all(map(_RULE.fullmatch, cells))
        ):
            continue  # a comment, a rule, or the header again where files were joined
        if any(cells[len(header) :]):
            advice = f"put quotes around a cell that holds {quoted(delimiter)}"
            raise InputError(f"row {line} has {len(cells):,} cells, and the header {len(header):,}: {advice}")
        if len(rows) == MOST_ROWS or (len(rows) + 1) * len(header) > MOST_CELLS:
            raise InputError(f"the table is past the limit of {MOST_ROWS:,} rows or {MOST_CELLS:,} cells")
        short += any(header[len(cells) :])
        rows.append(cells[: len(header)] + [""] * (len(header) - len(cells)))
        lines.append(line)
    if not rows:
        raise InputError("the table has no rows below its header")
    kept = [(head, cells) for head, cells in zip(header, zip(*rows, strict=True), strict=True) if head or any(cells)]
    mark = decimal_mark(chain.from_iterable(rows[:GLANCE])) or ("," if delimiter == ";" else ".")
    return Grid(_distinct([head for head, _ in kept]), [cells for _, cells in kept], lines, mark, short)


def _records(text: str, delimiter: str) -> Iterator[Record]:
    """Those that hold something. Equal cells share one string, which saves memory."""
    whole_lines = (found[0] for found in re.finditer(r"[^\n]+\n?|\n", text))
    lines = (line.strip() + "\n" if delimiter == SPACE else line for line in whole_lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    tidy, line = lru_cache(1 << 14)(tidied), 1
    try:
        for cells in reader:
            if reader.line_num > line and _swallows_rows(cells, delimiter):
                raise InputError(f"row {line}: a quotation mark opens a cell and does not close it")
            if any(row := list(map(tidy, cells))):
                yield Record(line, row)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"row {line} is not a valid row of a table ({error})") from error


def _swallows_rows(cells: Sequence[str], delimiter: str) -> bool:
    """Whether a cell of several lines runs to the end of the text, with delimiters on each of them."""
    return cells[-1].endswith("\n") and all(delimiter in line for line in cells[-1].splitlines()[1:] or [""])


def _delimiter(text: str) -> str:
    """The one that parts the most lines into equally many cells. Beside another, a comma is a decimal mark."""
    start = re.sub(r'"[^"]*"', "_", text[: 1 << 18])
    lines = [line for line in start.split("\n") if line.strip() and not line.startswith("# ")][:GLANCE]

    def agreeing(delimiter: str) -> int:
        counts = Counter(line.count(delimiter) for line in lines if delimiter in line)
        return max(counts.values(), default=0) + counts.total()

    best = max("\t;,|", key=agreeing)
    return best if agreeing(best) > len(lines) / 2 and best in "".join(lines[:10]) else SPACE


def _header_place(records: Sequence[Record], delimiter: str) -> int:
    """Titles and comments come before it. R leaves it one cell short."""
    filled = [sum(map(bool, record.cells)) for record in records]
    usual = sorted(filled)[len(filled) // 2] if filled else 0
    for place, (_, cells) in enumerate(records):
        is_comment = re.match(r"#.", cells[0]) and filled[place] < usual
        is_short = len(cells) < usual - (delimiter in "\t ")
        if filled[place] >= min(usual, max(2, (usual + 1) // 2)) and not (is_comment or is_short):
            return place
    return 0


def _distinct(heads: Sequence[str]) -> list[str]:
    """A repeated head is numbered, and a blank one is named by its place."""
    named: dict[str, None] = {}
    for place, head in enumerate(heads, 1):
        name, count = head or f"column {place}", 1
        while name in named or (name != head and name in heads):
            count += 1
            name = f"{head or 'column'} ({count})"
        named[name] = None
    return list(named)
