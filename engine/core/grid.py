"""Lines and cells, as sequences and truth tables come: typed, pasted, or saved as CSV, TSV or a workbook."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import naming, read_text
from levinscope.engine.core.text import plain_text
from levinscope.engine.core.workbooks import is_workbook, sheet_text

T = TypeVar("T")

MOST_BYTES = 8 << 20
MOST_CELLS = 1_000_000
MOST_TITLES = 1000  # lines that a table may have besides its values
SPACE = " "

NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
INDEX_NAME = re.compile(r"(?i)|#|n|i|k|t|id|idx|index|no\.?|nr\.?|row|position|minterm|unnamed: \d+")
_FILLED_LINE = re.compile(r"(?m)^[ \t,;]*[^\s,;].*")
# A Markdown fence counts as a comment. #REF! does not, and neither does a column named #.
_COMMENT = re.compile(r'(?<![A-Za-z"])(#(?![A-Z/0]+[!?]|N/A|[,;\t]| *\|)|//|^ *```).*')
_RULE = re.compile(r"(?=.*(---|===|~~~))[-=~+|: \t]+")
_QUOTED_CELL = re.compile(r'(?<![^,;\t\n])"[^"]{0,200}"(?![^,;\t\n])')


class Line(NamedTuple):
    number: int  # counted from 1
    text: str
    blanks_above: int = 0


def open_grid(path: Path, read: Callable[[str], T], most_rows: int, most_bytes: int = MOST_BYTES) -> T:
    """What `read` makes of a text file, or of a workbook's sheet as tab-separated text."""
    with naming(path):
        if not is_workbook(path):
            return read(read_text(path, most_bytes))
        try:
            return read(sheet_text(path, most_bytes, most_rows + MOST_TITLES))
        except InputError as error:
            raise InputError(f"row {error.line}: {error.cause}" if error.line else error.cause) from error


def filled_lines(text: str, most_rows: int) -> list[Line]:
    """The lines that hold something other than a comment, a rule or empty cells."""
    if len(text) > MOST_BYTES:
        raise InputError(f"the text is larger than the limit of {MOST_BYTES >> 20} MB")
    text = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), plain_text(text))
    lines: list[Line] = []
    number = blanks = end = 0
    for seen, found in enumerate(_FILLED_LINE.finditer(text)):
        if len(lines) > most_rows + MOST_TITLES or seen > 2 * most_rows + MOST_TITLES:
            raise InputError(f"there are more rows than the limit of {most_rows:,}")
        down = text.count("\n", end, found.start()) + (not number)
        number, blanks, end = number + down, blanks + down - 1, found.end()
        line = _COMMENT.sub("", found[0]).strip(" ")
        # Logisim writes a row of don't-cares with dashes too, but never without a space beside its bar.
        if line.strip(" \t,;") and not (_RULE.fullmatch(line) and not re.search(r"(^| )--?( |$)", line)):
            lines.append(Line(number, line, blanks))
            blanks = 0
    return lines


def delimiter_of(lines: Iterable[Line]) -> str:
    """What parts the cells in these lines. A comma comes late, since beside the others it is a decimal mark."""
    texts = [re.sub(r'"[^"]*"', "_", line.text).replace(",\t", ",") for line in lines]
    inside = "\n".join(text.strip() for text in texts)
    for delimiter in ("\t", ";", ",", "|", SPACE):
        if delimiter in inside:
            return delimiter
    return "\t" if all("\t" in text for text in texts) else SPACE


def cells_of(line: Line, delimiter: str) -> list[str]:
    if line.text.count(delimiter) > MOST_CELLS:
        raise InputError(f"there are more cells than the limit of {MOST_CELLS:,}", line.number)
    if '"' not in line.text:
        return line.text.split() if delimiter == SPACE else [cell.strip() for cell in line.text.split(delimiter)]
    try:
        return [cell.strip() for cell in next(csv.reader([line.text], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error as error:
        raise InputError(f"this is not a valid row of a table ({error})", line.number) from error


def grid_of(lines: Sequence[Line], delimiter: str) -> list[list[str]]:
    """The cells of each line, with empty ones added so that all rows are equally long."""
    rows, width = [], 0
    for line in lines:
        rows.append(cells_of(line, delimiter))
        width = max(width, len(rows[-1]))
        if width * len(rows) > MOST_CELLS:
            raise InputError(f"there are more cells than the limit of {MOST_CELLS:,}")
    return [row + [""] * (width - len(row)) for row in rows]


def counts_up(cells: Sequence[str]) -> bool:
    """Whether the cells are an index: whole numbers, each one more than the last."""
    return counting_length(cells) == len(cells)


def counting_length(cells: Sequence[str]) -> int:
    """How many of the first cells count up by one."""
    for at, cell in enumerate(cells):
        if not NUMBER.fullmatch(cell) or float(cell) % 1 or float(cell) != float(cells[0]) + at:
            return at
    return len(cells)
