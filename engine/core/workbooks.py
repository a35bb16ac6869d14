"""The one sheet of numbers in an `.xlsx` workbook, as the text that copying it would give."""

import io
import re
import warnings
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import ZipFile

from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.files import read_bytes

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.cell.cell import Cell, MergedCell

MOST_UNPACKED = 32 << 20
LAST_ROW = 1 << 20  # of a sheet in Excel
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")

_NUMBER_CELL = re.compile(r'(?mi)(^|\t)("?-?[\d.]+"?|true|false)(\t|$)')
_FILLED_ROW = re.compile(r"\S\t+\S.*")  # of a table that is all words


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm", *OTHER_SPREADSHEETS)


def sheet_text(path: Path, most_bytes: int, most_rows: int) -> str:
    """Tab-separated, with one line for each row of the sheet."""
    data = read_bytes(path, most_bytes)
    if path.suffix.lower() in OTHER_SPREADSHEETS:
        raise InputError(f"a {path.suffix} file cannot be read: save it as .xlsx or .csv")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl warns of styles and extensions that it passes over
            sheets = _sheets(data, most_bytes, most_rows)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged archive or its XML raises
        raise InputError("this is not an .xlsx workbook, or it is damaged or has a password") from error
    if len(sheets) > 1:  # a sheet of notes does not count
        with_numbers = {name: text for name, text in sheets.items() if _NUMBER_CELL.search(text)}
        sheets = with_numbers or {name: text for name, text in sheets.items() if len(_FILLED_ROW.findall(text)) > 3}
    if not sheets:
        raise InputError("the workbook holds no numbers")
    if len(sheets) > 1:
        names = ", ".join(map(quoted, list(sheets)[:5]))
        raise InputError(f"several sheets hold numbers ({names}): hide the others, or copy the cells and paste them")
    return next(iter(sheets.values()))


def _sheets(data: bytes, most_bytes: int, most_rows: int) -> dict[str, str]:
    """The text of each visible sheet that is not empty."""
    has_formulas, is_uncalculated = _survey(data, most_rows)
    from openpyxl import load_workbook

    values = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    formulas = load_workbook(io.BytesIO(data), read_only=True, keep_links=False) if has_formulas else None
    sheets, size = {}, 0
    for name in (sheet.title for sheet in values.worksheets if sheet.sheet_state == "visible"):
        lines = []
        sources = _rows(formulas, name) if formulas else repeat(())
        for row, source in zip(_rows(values, name), sources, strict=False):
            for cell, written in zip(row, source, strict=False):
                if written.data_type == "f" and _lacks_result(cell, is_uncalculated):
                    advice = "open the workbook in a spreadsheet program, recalculate it and save it"
                    raise InputError(f"the formula in {cell.coordinate} has no stored result: {advice}")
            lines.append("\t".join(_cell_text(cell.value) for cell in row))
            size += len(lines[-1]) + 1
            if size > most_bytes or len(lines) > LAST_ROW:
                raise InputError(f"the sheets hold more than the limit of {most_bytes >> 20} MB of text")
        if (text := "\n".join(lines)).strip():
            sheets[name] = text
    return sheets


def _survey(data: bytes, most_rows: int) -> tuple[bool, bool]:
    """Refuses a workbook that is too large, unparsed. Says whether it has formulas, and awaits their calculation."""
    has_formulas = is_uncalculated = False
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
            raise InputError(f"the workbook unpacks to more than the limit of {MOST_UNPACKED >> 20} MB")
        for part in archive.infolist():
            with archive.open(part) as file:
                xml = file.read(part.file_size)  # no more than it declares, whatever it holds
            if xml.count(b"</c></row>") > most_rows:
                raise InputError(f"a sheet has more than {most_rows:,} rows, which is past the limit")
            has_formulas |= bool(re.search(rb"[<:]f[ >]", xml))
            is_uncalculated |= b'fullCalcOnLoad="1"' in xml
    return has_formulas, is_uncalculated


def _rows(book: "Workbook", name: str) -> Iterator[tuple["Cell | MergedCell", ...]]:
    sheet = book[name]
    sheet.reset_dimensions()  # some programs store a wrong size, which would cut the sheet short
    return iter(sheet.iter_rows())


def _lacks_result(cell: "Cell | MergedCell", is_uncalculated: bool) -> bool:
    """Libraries that write formulas do not calculate them: they store nothing, or 0 and a request to calculate."""
    return cell.data_type == "n" and (cell.value is None or (is_uncalculated and cell.value == 0))


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that a spreadsheet shows, so that 0.1 * 30 is 3
    text = " ".join(str("" if value is None else value).replace('"', "'").split())
    return f'"{text}"' if re.search(r"[ ,;|]", text) else text
