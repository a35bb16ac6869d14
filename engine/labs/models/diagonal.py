"""Legg's diagonal argument: the sequence that asks a predictor for its guess, and then does the opposite."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Ints
from levinscope.engine.machine.assembly import assemble

Predictor = Callable[[Ints], int]  # from the bits so far to a guess at the next

PRIMITIVES = "extended"
BIT, RECENT, LEFT = -1, -2, -3  # work cells
SOURCE = f"""
        ALLOCATE 3
next:   MOVE table {BIT}
        MOVE {RECENT} {LEFT}
shift:  JUMPLEQ {LEFT} zero found
        DIVIDE {BIT} two {BIT}
        DECREMENT {LEFT}
        JUMP shift
found:  MODULO {BIT} two {BIT}
        {{wrapper}}
        OUTPUT {BIT}
        ADD {RECENT} {RECENT} {RECENT}
        ADD {RECENT} {BIT} {RECENT}
        MODULO {RECENT} size {RECENT}
        JUMP next
table:  DATA {{table}}
zero:   DATA 0
two:    DATA 2
{{one}}
size:   DATA {{size}}
"""


def adversary_of(guess: Predictor, length: int) -> Ints:
    sequence = np.zeros(length, np.int64)
    for place in range(length):
        sequence[place] = 1 - guess(sequence[:place])
    return sequence


def mistakes(guess: Predictor, sequence: Ints) -> Ints:
    """The number of wrong guesses in each prefix, from the empty one."""
    return np.cumsum([0, *(guess(sequence[:place]) != bit for place, bit in enumerate(sequence))])


class TablePredictor(NamedTuple):
    """It reads the last few bits as a number, and guesses that binary digit of its table."""

    memory: int
    table: int

    def guess(self, sequence: Ints) -> int:
        recent = sum(int(bit) << age for age, bit in enumerate(sequence[::-1][: self.memory]))
        return self.table >> recent & 1

    def tape(self, opposed: bool) -> tuple[int, ...]:
        """A program that writes each guess, and takes it for the next bit. If `opposed`, it first flips the guess."""
        wrapper, one = (f"SUBTRACT {BIT} one {BIT}", "one: DATA 1") if opposed else ("", "")
        source = SOURCE.format(wrapper=wrapper, one=one, table=self.table, size=2**self.memory)
        return assemble(source, PRIMITIVES).cells
