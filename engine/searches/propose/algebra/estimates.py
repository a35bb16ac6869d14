"""A rough price for a sketch, to choose among its forms before any of them is compiled."""

import re
from collections.abc import Iterable, Mapping, Sequence
from textwrap import indent

from levinscope.engine.machine.prefix_code import number_bits

LARGEST = 10**18
INSTRUCTION_BITS = 9
INCREMENT_BITS = 5  # it names one cell only
CONSTANT_BITS = 3  # to announce a constant, beside its digits
_OPERATION = re.compile(r"//|[-+*%](?=[ =])|-(?=[a-z(])|print|if|while|[<>]")
_COPY = re.compile(r"^ *\w+ = (?!0$)-?\w+$", re.MULTILINE)
_INCREMENT = re.compile(r"\+= 1$", re.MULTILINE)
_NUMBER = re.compile(r"(?<!\w)-?\d+")


def estimated_bits(sketch: str) -> float:
    """Count an instruction for each operation and each copy, and the bits of each different constant."""
    sketch, increments = _INCREMENT.subn("", sketch)
    instructions = len(_OPERATION.findall(sketch)) + len(_COPY.findall(sketch))
    constants = {int(x) for x in _NUMBER.findall(sketch)} - {0}
    code = INSTRUCTION_BITS * instructions + INCREMENT_BITS * increments
    return code + sum(CONSTANT_BITS + number_bits(x) for x in constants)


def listed_bits(terms: Sequence[int]) -> float:
    """Estimate the bits of a program that lists the terms."""
    return 5 * len(terms) + sum(map(number_bits, set(terms)))


def digits(numbers: Iterable[int]) -> int:
    """Measure how much some constants could be hiding. A fit is evidence only if it has fewer than the terms."""
    return sum(x.bit_length() + 2 for x in numbers if x)


def horizon(shown: int) -> int:
    """Return how many terms a sketch should get right, if they fit the machine: half as many again as were shown."""
    return 3 * shown // 2 + 2


def cheapest(sketches: Iterable[str], count: int = 2) -> list[str]:
    """Keep the few sketches with the lowest estimates."""
    return sorted(dict.fromkeys(sketches), key=estimated_bits)[:count]


def endless(start: Mapping[str, int], body: Iterable[str], head: Iterable[int] = ()) -> str:
    """Write a sketch that prints the irregular `head`, sets its variables, and then repeats `body` for ever."""
    lines = [*(f"print({term})" for term in head), *(f"{name} = {value}" for name, value in start.items())]
    return "\n".join([*lines, "while True:", indent("\n".join(body), "    ")])
