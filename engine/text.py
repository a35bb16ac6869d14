"""Numbers as people type and read them."""

import math
import re
from numbers import Real

from levinscope.engine.errors import InputError, quoted

MINUS = str.maketrans("−–\u2010\u2011", "----")
_INTEGER = re.compile(r"[+-]?[0-9]{1,30}(\.0*)?")


def is_integer(word: str) -> bool:
    return bool(_INTEGER.fullmatch(word.translate(MINUS)))


def integer(word: str, line: int = 0, column: int = 0) -> int:
    if not is_integer(word):
        raise InputError(f"{quoted(word)} is not a whole number", line, column)
    return int(word.translate(MINUS).partition(".")[0])


def integers(text: str) -> list[int]:
    """A list such as `[1, 4, 9]`, apart by commas, semicolons, spaces or line ends."""
    if (bracketed := re.search(r"\(\s*[\d.]+\s*\)", text)) and bracketed[0] != text.strip():
        raise InputError(f"{bracketed[0]} may mean a negative number: write it with a minus sign, or without brackets")
    lines = text.splitlines()
    numbers = []
    for number, line in enumerate(lines, 1):
        place = number if len(lines) > 1 else 0
        if gap := re.search(r"\d\s*[,;]\s*[,;][\s,;]*[^\s,;\])}]", line):
            raise InputError(f"a number is missing in {quoted(gap[0])}", place)
        numbers += [integer(word, place) for word in re.findall(r"""[^\s,;()\[\]{}"]+""", line)]
    return numbers


def signed(value: float) -> str:
    """A number for a sentence or a picture, with a real minus sign."""
    text = str(int(value)) if abs(value) < 1e15 and value == int(value) else f"{value:.6g}"
    return text.replace("-", "−")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def is_number(value: object) -> bool:
    return isinstance(value, Real) and -1e308 < value < 1e308  # type: ignore[operator]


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
