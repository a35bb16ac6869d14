"""Numbers as people type and read them."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from numbers import Real

from levinscope.engine.core.characters import MINUS, all_as_seen
from levinscope.engine.core.errors import InputError, quoted

_GROUPED_BY_FIXED_SPACE = re.compile(
    r"(?<![\d\xa0\u2009\u202f])(\d{1,3})[\xa0\u2009\u202f](\d{3})(?![\d\xa0\u2009\u202f])"
)
_NUMBER = re.compile(r"[+-]?[0-9]{1,30}(\.[0-9]{0,30})?([eE][+-]?[0-9]{1,2})?")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,' _])[0-9]{3}(\1[0-9]{3})*")
_THOUSANDS_IN_A_LIST = re.compile(r"(?<![\w.])[1-9]\d{0,2}(?:\.\d{3}|[,\s]0\d\d|[\u2009\u202f]\d{3})(?![\deE])")


def plain_text(text: str) -> str:
    """The text as it looks: with plain spaces, minus signs and line ends, and without invisible characters."""
    return all_as_seen(text if text.isascii() else _GROUPED_BY_FIXED_SPACE.sub(r"\1\2", text))


def integer(word: str, line: int = 0, column: int = 0) -> int:
    """A whole number, also as `4.0` or `4e+00`. `1.000` is refused, since it is a thousand in much of the world."""
    spelled = word if word.isascii() else plain_text(word).strip()
    if _THOUSANDS.fullmatch(spelled):
        raise _ambiguous(spelled, line, column)
    if _NUMBER.fullmatch(spelled) and (number := Decimal(spelled)) == int(number):
        return int(number)
    if re.fullmatch(r"\( *[\d.,]+ *\)", spelled):
        raise InputError(f"{quoted(word)} may mean a negative number: write it with a minus sign", line, column)
    if re.fullmatch(r"[+-]?\d+,\d+", spelled):
        raise _ambiguous(spelled, line, column)
    if spelled in ("…", "..."):
        raise InputError(f"{quoted(word)} leaves numbers out: write them all", line, column)
    raise InputError(f"{quoted(word)} is not a whole number", line, column)


def _ambiguous(word: str, line: int = 0, column: int = 0) -> InputError:
    advice = "write whole numbers without decimals or thousands separators, and part them all in the same way"
    return InputError(f"{quoted(word)} is ambiguous: {advice}", line, column)


def grouped_integer(text: str) -> int:
    """One whole number, where no list is expected: so `1,000` and `1 000` are a thousand, and `1,5` is refused."""
    spelled = plain_text(text).strip()
    grouped = _THOUSANDS.fullmatch(spelled)
    if grouped and (grouped[1] != "." or grouped[2]):
        spelled = spelled.replace(grouped[1], "")
    elif re.fullmatch(r"[1-9]\d?(,\d\d)+,\d{3}", spelled):  # lakhs and crores
        spelled = spelled.replace(",", "")
    elif "," in spelled:
        raise InputError(f"{quoted(spelled)} is not a whole number")
    return integer(spelled)


def integers(text: str) -> list[int]:
    """A list such as `[1, 4, 9]`, apart by commas, semicolons, spaces or line ends."""
    lines = plain_text(text).strip().split("\n")
    if len(lines) == 1 and lines[0].startswith("(") and lines[0].endswith(")") and lines[0].count("(") == 1:
        lines = [lines[0][1:-1]]
    return [value for at, line in enumerate(lines, 1) for value in row_of_integers(line, at if len(lines) > 1 else 0)]


def row_of_integers(row: str, line: int = 0) -> list[int]:
    """The numbers in one line of plain text, which is refused if a number is missing or could be read two ways."""
    row = re.sub(r" +", " ", row).strip(" \t,;")
    if gap := re.search(r"""(?<![\w.])[\w.]+["']? ?([,;]\s?[,;]|\t ?\t|[,;\t] ?""[,;\t])""", row.rstrip("]}), ")):
        raise InputError(
            f"a number is missing after {quoted(gap[0])}: fill it in, or take out the extra separator", line
        )
    if bracketed := re.search(r"\( ?[\d.]+ ?\)", row):
        integer(bracketed[0], line)
    check_separators(row, line)
    return [integer(word.strip("'"), line) for word in re.findall(r"""[^\s,;|()\[\]{}"]+""", row)]


def check_thousands(row: str, line: int = 0, columns: Sequence[int] = ()) -> None:
    """In any list of numbers, 1.000 or 1,000 may be a thousand, and must not pass for 1 or for 1 and 0."""
    if found := _THOUSANDS_IN_A_LIST.search(row):
        raise _ambiguous(found[0], line, columns[found.start()] if columns else 0)


def check_separators(row: str, line: int = 0) -> None:
    """Refuses a comma or a space that may stand inside a number, going by how the rest of the row is parted."""
    check_thousands(row, line)
    doubts = [r"(?<![\d.])[1-9]\d*,00(?!\d)"]  # 1,00
    if re.search(r'[;\t]|\d [-+\d]|" ?, ?"', row.replace(",\t", ", ")):
        doubts.append(r"(?<!\d)\d+,\d+")  # 1,5;2,5
    elif ", " in row or " ," in row:
        doubts.append(r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)")  # 500, 1,500
        doubts.append(r"^-?\d+,\d+(?=(, -?\d+,\d+)+$)")  # 1,5, 2,5
    if re.search(r"[,;\t]", row):
        doubts.append(r"(?<![\d.])[1-9]\d{0,2} \d{3}(?!\d)")  # 500; 1 500
    if not re.fullmatch(r'"[^"]*"', row):
        doubts.append(r'(?<=")-?\d+[, ]\d+(?=")')  # 500,"1,500"
    for doubt in doubts:
        if found := re.search(doubt, row):
            raise _ambiguous(found[0], line)


def signed(value: float) -> str:
    """A number for a sentence or a picture, with a real minus sign."""
    exact = abs(value) < (1e15 if isinstance(value, float) else 1e20)  # a float's later digits may be noise
    text = str(int(value)) if exact and value == int(value) else f"{value:.6g}"
    return text.replace("-", "−")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def is_number(value: object) -> bool:
    return isinstance(value, (float, int, Real)) and -1e308 < value < 1e308  # type: ignore[operator]


def read_number(word: str) -> float:
    try:
        number = float(word.translate(MINUS))
    except ValueError:
        number = math.nan
    if not is_number(number):
        raise InputError(f"{quoted(word)} is not a finite number")
    return plain(number)


def plain(number: float) -> float:
    """An int where the number is whole, which is how people write it."""
    return int(number) if abs(number) < 1e15 and number == int(number) else float(number)


def read_count(text: str, name: str) -> int:
    """A whole number that stands alone, also with separators or as in 5.5e7."""
    try:
        return grouped_integer(text)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def rate(count: float, seconds: float, what: str) -> str:
    """Such as "2.5 million runs a second", or "2,000 runs a second"."""
    speed = count / seconds
    return f"{speed / 1e6:,.1f} million {what} a second" if speed >= 1e6 else f"{speed:,.0f} {what} a second"


def duration(seconds: float) -> str:
    for unit, size in (("years", 31_557_600), ("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
