"""The one reader of sequences, typed, pasted or in a file. What could be read in two ways is refused."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.grid import NUMBER, SPACE, Line, cells_of, counts_up, delimiter_of, filled_lines, open_grid
from levinscope.engine.core.sequence_tables import MISSING, check_for_bits, values_in_table
from levinscope.engine.core.text import row_of_integers

MOST_VALUES = 100_000

_BITS = re.compile(r"[01]{3,}")
_LABEL = r"""\{?["']?[^\W\d][\w .()\[\]^"']{0,60}?(?::|=|<-) *"""  # such as `a(n) =`
_LIST_START = re.compile(
    rf"""\s*(?:{_LABEL})?(?:(?:\w+\.)?(?:array|tensor|matrix|list|Series|Index|c)(?=\())?"""
    r"""(?=[\[({][\s\[({"']*(?:[-+\d]|np\.|(?i:nan|none|null)|$))"""
)
_AND_SO_ON = re.compile(r'("?(…|\.\.\.)"?|\. \. \.)(?=[\s,;.\])}]{0,40}$)\.?')
_QUESTION = re.compile(r"(?<=[\s,;…])(\?{1,3}|_{1,9})\s*$")  # as puzzles ask for the next term
_SAVED_RESULTS = re.compile(r'\s*\{\s*"format": *\d+,\s*"kind":')
_INNERMOST_LIST = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
_MISTYPED_NUMBER = re.compile(
    r"(?i)(?!\d+[nx]$)[-+]?\d[\d.,]* ?[a-z]{1,2}\d*|[lo]\d+|\d+-[a-z]{3}(-\d+)?|\d.* \d\d:\d\d:00"
    r"|(about|around|approx\.?|ca\.?|circa) -?\d+"
)


def open_sequence(path: Path) -> list[int]:
    """The sequence in a text file or a workbook."""
    return open_grid(path, read_sequence, MOST_VALUES)


def read_sequence(text: str) -> list[int]:
    """A row, a column, a list, a bit string, or values beside their index. Titles and headers are passed over."""
    if _SAVED_RESULTS.match(text):
        raise InputError("these are saved results, and no sequence: open them in the window, or give their numbers")
    lines = _without_ending([_without_oeis_marks(line) for line in filled_lines(text, MOST_VALUES)])
    _refuse_more_numbers(lines, 4 * MOST_VALUES)  # which leaves room for indices
    if len(lines) == 1 and "\n" not in text.strip():
        lines = [lines[0]._replace(number=0)]  # a field has no lines to name
    values = _values(lines) if lines else []
    if not values:
        raise InputError("there are no numbers: give some, such as 1, 4, 9, 16")
    if len(values) > MOST_VALUES:
        raise _too_long()
    return values


def sequence_text(values: Iterable[int]) -> str:
    """The text that `read_sequence` reads back as these values. A comma keeps a lone 110 from being three bits."""
    text = ",".join(map(str, values))
    return f"{text}," if _BITS.fullmatch(text) else text


def _too_long() -> InputError:
    return InputError(f"there are more numbers than the limit of {MOST_VALUES:,}")


def _refuse_more_numbers(lines: list[Line], most: int) -> None:
    numbers = re.finditer(r"\d[\d.]*(?:[eE][+-]?\d+)?", "\n".join(line.text for line in lines))
    if next(islice(numbers, most, None), None):
        raise _too_long()


def _without_oeis_marks(line: Line) -> Line:
    """The OEIS puts links after an entry's terms on its pages, and the entry's number before them in its files."""
    return line._replace(text=re.sub(r"^%[STU] A\d{6} |\(list; [a-z; ]{1,80}\)$", "", line.text))


def _without_ending(lines: list[Line]) -> list[Line]:
    """Leaves out what follows the values: an ellipsis, pandas' `dtype` line, or a note below a blank row."""
    while len(lines) > 1:
        last = lines[-1]
        is_note = last.blanks_above > lines[-2].blanks_above and re.match(r'"?[^\W\d]+:? [^\W\d]', last.text)
        is_ellipsis = not last.text.strip('….⋮ \t,;"')
        if not (is_ellipsis or (is_note and not _holds_values(last)) or re.match(r"(Name: .*)?dtype: \w+$", last.text)):
            break
        lines.pop()
    if len(lines) == 1:  # in a table, it would be a value that is missing
        lines[0] = lines[0]._replace(text=_QUESTION.sub("", lines[0].text))
    if lines:
        lines[-1] = lines[-1]._replace(text=_AND_SO_ON.sub("", lines[-1].text))
    return lines


def _values(lines: list[Line]) -> list[int]:
    first = _first_with_values(lines)
    header, body = lines[first - 1] if first else None, lines[first:]
    if header and not body[0].blanks_above:
        _check_header(header, body)
    if all(re.match(r"\s*\[\d+\] +[-\d]", line.text) for line in body):  # R starts each line with a position
        return _joined([line._replace(text=line.text.partition("]")[2]) for line in body])
    if (start := _LIST_START.match(body[0].text)) and body[-1].text.rstrip(" \t;,").endswith(("]", ")", "}")):
        return _list([body[0]._replace(text=body[0].text[start.end() :]), *body[1:]])
    if len(body) == 1 and not _has_column_names(header, body[0]):
        return _row(body[0])
    if _is_wrapped(body):
        return _joined([_without_label(body[0]), *body[1:]])
    return values_in_table(header, body)


def _check_header(header: Line, body: list[Line]) -> None:
    """A first value with a slip in it must not be passed over as a header, and neither must its index."""
    doubtful = header.text.strip('\t ,;"')
    delimiter = delimiter_of(body[:1])
    names, cells = cells_of(header, delimiter), cells_of(body[0], delimiter)
    is_indexed = len(names) == len(cells) == 2 and counts_up([names[0], cells[0]])
    if is_indexed or _MISTYPED_NUMBER.fullmatch(doubtful):
        advice = "correct it, or put # before it if it is a header"
        raise InputError(
            f"{quoted(names[1] if is_indexed else doubtful)} is not a whole number: {advice}", header.number
        )


def _first_with_values(lines: list[Line]) -> int:
    """Where the titles and the header end. Failing a plain row of values, one with a label will do."""
    for at, line in enumerate(lines):
        if _LIST_START.match(line.text):
            return at
        if _holds_values(line):
            return _first_below_names(lines, at)
    labelled = (at for at, line in enumerate(lines) if any(map(NUMBER.fullmatch, cells_of(line, delimiter_of([line])))))
    return next(labelled, len(lines) - 1)


def _first_below_names(lines: list[Line], sound: int) -> int:
    """Rows with numbers between the names of the columns and the first sound row are faulty values, and no titles."""
    delimiter = delimiter_of([lines[sound]])
    width = len(cells_of(lines[sound], delimiter))
    for at in range(sound - 1, -1, -1):
        cells = cells_of(lines[at], delimiter)
        if delimiter == SPACE or len(cells) != width or not any(cells[1:]):
            break
        if not any(map(NUMBER.fullmatch, cells)):
            return at + 1
    return sound


def _holds_values(line: Line) -> bool:
    """Tells values, faulty ones too, from a title or a header, which may have digits in it."""
    start = line.text[:1000]
    cells = [cell for cell in (cell.strip(" \"'") for cell in re.split(r"[,;\t|]", start)) if cell]
    if not re.search(r"[^\W\d]", start) or not cells or NUMBER.fullmatch(cells[0]) or MISSING.fullmatch(cells[0]):
        return not re.fullmatch(r"#\s*", cells[0]) if cells else True
    words = cells if len(cells) > 1 else re.sub(f"^{_LABEL}", "", cells[0]).split()
    numbers = [bool(NUMBER.fullmatch(word) or MISSING.fullmatch(word)) for word in words]
    return sum(numbers) >= 2 and (len(cells) > 1 or sum(numbers) > len(words) / 2 or all(numbers[:2]))


def _has_column_names(header: Line | None, row: Line) -> bool:
    delimiter = delimiter_of([row])
    if not header or len(row.text) > 100 * len(header.text):
        return False
    names, cells = cells_of(header, delimiter), cells_of(row, delimiter)
    if delimiter == SPACE and len(names) != 2:
        return False  # the words of a title
    is_padded_title = sum(map(bool, names)) == 1 and bool(names[0])
    return len(names) == len(cells) > 1 and not is_padded_title


def _without_label(line: Line) -> Line:
    """Takes `weights:` or a first cell of words off a row. A lone letter stays, since it may be a slip."""
    label = re.match(rf"""[\s,;]*(?:{_LABEL}|"?([^\W\d](?:[^\d,;\t]|(?<=[\w^])\d){{1,60}})[,;\t])""", line.text)
    if not label or (label[1] and MISSING.fullmatch(label[1].strip('" '))):
        return line
    return line._replace(text=line.text[label.end() :])


def _row(line: Line) -> list[int]:
    line = _without_label(line)
    if _BITS.fullmatch(word := line.text.strip(" \t\"'")):
        if len(word) > MOST_VALUES:
            raise _too_long()
        return [int(bit) for bit in word]
    return _joined([line])


def _is_wrapped(lines: list[Line]) -> bool:
    """Whether this is one list over several lines. Rows with an empty last cell end in commas too, but are alike."""
    if not all(line.text.rstrip().endswith(",") for line in lines[:-1]) or len(lines) == 1:
        return False
    commas = {line.text.count(",") for line in lines}
    return len(commas) > 1 or (min(commas) > 2 and ", " in lines[0].text)


def _joined(lines: list[Line]) -> list[int]:
    """The numbers of all the lines, as one row."""
    _refuse_more_numbers(lines, MOST_VALUES)
    values = [value for line in lines for value in row_of_integers(line.text, line.number)]
    check_for_bits(" ".join(line.text for line in lines).replace(",", " ").split())
    return values


def _list(lines: list[Line]) -> list[int]:
    """A list as Python, NumPy, JSON or R writes it. Lists within it are the rows of a table."""
    text = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", "\n".join(line.text for line in lines))
    text = re.sub(r"dtype=[\w.'\"]+|shape=\([\d, ]*\)", "", text)
    if stray := re.search(r"[^\s,;\[\](){}]+", _INNERMOST_LIST.sub("", text)):
        place = lines[text.count("\n", 0, text.rfind(stray[0]))].number
        raise InputError(f"{quoted(stray[0])} is outside the list: give one list of numbers", place)
    lists = list(_INNERMOST_LIST.finditer(text))
    rows, at, end = [], 0, 0
    for found in lists:
        at, end = at + text.count("\n", end, found.start()), found.start()
        if len(lists) == 1:
            return _joined(
                [line._replace(text=part) for line, part in zip(lines[at:], found[1].split("\n"), strict=False)]
            )
        values = row_of_integers(found[0].replace("\n", " "), lines[at].number)
        rows.append(Line(lines[at].number, "\t".join(map(str, values))))
    return values_in_table(None, rows) if rows else []
