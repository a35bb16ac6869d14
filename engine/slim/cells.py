"""What a cell of an ordinary table means: a number, a word, or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from levinscope.engine.core.characters import all_as_seen
from levinscope.engine.core.grid import NUMBER
from levinscope.engine.core.jit import Floats
from levinscope.engine.core.text import plain

SPREADSHEET_ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!")
MISSING = frozenset(["", "?", "na", "n/a", "nan", "null", "<na>", "inf", "-inf", *SPREADSHEET_ERRORS])
LARGEST = 1e100  # beyond which scaling could overflow

_TRUTHS = {"yes": "true", "no": "false"}
_DRESSED = re.compile(r"([+-]?) ?[$€£¥]? ?([+-]?[\d.,' ]*\d[.,]?(?:[eE][+-]?\d+)?) ?[%$€£¥]?")
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+(?:[{mark}]\d*)?") for mark, other in (".,", ",.")
}


def tidied(cell: str) -> str:
    """The cell as it looks, on one line and without stray spaces."""
    return " ".join((cell if cell.isascii() else unicodedata.normalize("NFC", all_as_seen(cell))).split())


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def word_key(word: str) -> str:
    """What two spellings of one word share: `Red` and `red.`, `yes` and `TRUE`, `1` and `1.0`."""
    key = word.casefold().removesuffix(".")
    if re.fullmatch(r"[+-]?\d+[.,]\d+", key):
        return key.replace(",", ".").rstrip("0").rstrip(".")
    return _TRUTHS.get(key, key)


def number_in(cell: str, mark: str = ".") -> float:
    """The number, which may have thousands set apart and a sign for money or per cent. NaN if there is none."""
    if as_in_accounts := re.fullmatch(r"\(([^-()]+)\)|([^-]+)-", cell):
        return -number_in(as_in_accounts[1] or as_in_accounts[2], mark)
    if not (found := _DRESSED.fullmatch(cell)):
        return math.nan
    digits = found[1] + found[2]
    if _GROUPED[mark].fullmatch(digits):
        digits = re.sub(rf"[^\d+{mark}-]", "", digits)
    elif mark == "," and "." in digits:
        return math.nan
    digits = digits.replace(mark, ".")
    return float(digits) if NUMBER.fullmatch(digits) and abs(float(digits)) < LARGEST else math.nan


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark of the first number that can be read in one way only, as 5,1 can and 5,100 cannot."""
    for cell in cells:
        if "." in cell or "," in cell:
            marks = [mark for mark in ".," if not math.isnan(number_in(cell, mark))]
            if len(marks) == 1:
                return marks[0]
    return None


def numbers_in(cells: Sequence[str], usual_mark: str = ".") -> Floats:
    """A column's numbers, with NaN for each cell that holds none."""
    with suppress(ValueError):  # most columns hold plain numbers, and this reads them several times faster
        if usual_mark == "." and not re.search(r"[^\d.eE+-]", "".join(cells)):
            return _finite(np.array(cells, float))
    mark = decimal_mark(cells) or usual_mark
    other = "," if mark == "." else "."

    def read(cell: str) -> float:
        if NUMBER.fullmatch(simple := cell.replace(mark, ".")) and (mark == "." or "." not in cell):
            return float(simple)
        return number_in(cell, other) if math.isnan(number := number_in(cell, mark)) else number

    known = {cell: read(cell) for cell in set(cells)}
    return _finite(np.array([known[cell] for cell in cells], float))


def _finite(numbers: Floats) -> Floats:
    return np.where(np.abs(numbers) < LARGEST, numbers, np.nan)


def number_text(number: float) -> str:
    return str(plain(float(f"{number:.12g}")))
