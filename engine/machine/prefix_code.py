"""The one measure of a program: a prefix code that gives every tape a length in bits.

A tape is told as a series of choices: each instruction's opcode and operands, the end of the code, and the data. An
option that has a share s of its choice's weight costs log2(1 / s) bits, and its weight then grows. The choices
spell out the tape and say where they end, so 2^-bits sums to at most 1 over all tapes. See `docs/bits.md`.
"""

from collections.abc import Sequence
from functools import cache
from math import log2

from levinscope.engine.machine import code_weights as w
from levinscope.engine.machine.layout import Layout, layouts, never_falls_through
from levinscope.engine.machine.primitives import MAX_RESIZE, Primitive
from levinscope.engine.machine.sets import InstructionSet


def tape_bits(cells: Sequence[int], instructions: InstructionSet) -> float:
    """The length of any tape's code word, whether or not the tape is a working program."""
    return min(sum(TapeCoder(cells, instructions, layout).parts()) for layout in layouts(cells, instructions))


def number_bits(number: int) -> float:
    """A number is told by how many binary digits it has, the digits after the leading 1, and its sign."""
    digits = int(number).bit_length()
    bits = log2((digits + w.DIGITS) * (digits + w.DIGITS + 1) / w.DIGITS)
    return bits + digits - 1 - log2(w.NEGATIVE if number < 0 else 1 - w.NEGATIVE) if number else bits


@cache
def _harmonic(count: int) -> float:
    """The weight of so many things, where the first has 1, the second 1/2, the third 1/3, and so on."""
    return sum(1 / rank for rank in range(1, count + 1))


def _chosen(weights: list[float], option: int, closed: float = 0) -> float:
    """The bits of a choice, where options of weight `closed` in all cannot be taken."""
    bits = log2((sum(weights) - closed) / weights[option])
    weights[option] += w.GAIN
    return bits


class TapeCoder:
    """Goes through a tape once, and knows at each choice only what the earlier choices have told."""

    def __init__(self, cells: Sequence[int], instructions: InstructionSet, layout: Layout) -> None:
        self.cells, self.instructions, self.layout = cells, instructions, layout
        self.index_at = {start: index for index, start in enumerate([*layout.starts, layout.data])}
        self.opcodes = list(w.opcode_weights(instructions))
        self.operands: dict[tuple[int, int], list[float]] = {}  # by opcode and place
        self.allocated = 0
        self.recent: list[int] = []  # the work cells that have been named, the latest first
        self.constants = 0  # how many cells of data have been announced
        self.furthest = 0  # the last instruction that a jump ahead has announced

    def parts(self) -> list[float]:
        """The bits of each instruction, of the end of the code, and of the data."""
        cells, parts, may_end = self.cells, list[float](), False
        for index, start in enumerate(self.layout.starts):
            opcode = cells[start]
            primitive = self.instructions.primitives[opcode]
            operands = cells[start + 1 : start + 1 + len(primitive.operands)]
            bits = self._opcode(opcode, index, may_end)
            for place, operand in enumerate(operands):
                bits += self._operand(opcode, primitive, place, operand, index)
            parts.append(bits)
            may_end = self.furthest <= index and never_falls_through(primitive, operands)
        end = -log2(w.END_AFTER_JUMP) if may_end else self._opcode(-1, len(parts), may_end)
        return [*parts, end, self._data()]

    def _opcode(self, opcode: int, index: int, may_end: bool) -> float:
        if may_end:  # the code has just said that it does not end here
            return -log2(1 - w.END_AFTER_JUMP) + _chosen(self.opcodes, opcode, closed=w.END)
        if index == 0 and (allocate := self.instructions.opcodes.get("ALLOCATE")) is not None:
            first = self.opcodes.copy()
            first[allocate] += w.FIRST_ALLOCATE
            self.opcodes[opcode] += w.GAIN * (opcode != allocate)
            return _chosen(first, opcode)
        return _chosen(self.opcodes, opcode)

    def _operand(self, opcode: int, primitive: Primitive, place: int, operand: int, index: int) -> float:
        kind = primitive.operands[place]
        if kind == "i":
            return number_bits(operand)
        if (weights := self.operands.get((opcode, place))) is None:
            weights = self.operands[opcode, place] = list(w.operand_weights(primitive, place))
        if kind == "j":
            return self._target(weights, operand, index)
        if kind in "rw":
            return self._cell(weights, operand)
        if not 1 <= operand <= MAX_RESIZE:
            return _chosen(weights, MAX_RESIZE) + number_bits(operand)
        self.allocated += operand * (kind == "a")
        return _chosen(weights, operand - 1)

    def _cell(self, weights: list[float], address: int) -> float:
        recent, named = self.recent, len(self.recent)
        closed = (
            weights[w.LATEST] * (named < 1)
            + weights[w.OLDER] * (named < 2)
            + weights[w.NEW_CELL] * (named >= self.allocated)
            + weights[w.OLD_CONSTANT] * (self.constants < 1)
        )
        if -named <= address < 0:
            recent.insert(0, recent.pop(rank := recent.index(address)))
            if rank == 0:
                return _chosen(weights, w.LATEST, closed)
            return _chosen(weights, w.OLDER, closed) + log2(rank * _harmonic(named - 1))
        if address == -named - 1 and named < self.allocated:
            recent.insert(0, address)
            return _chosen(weights, w.NEW_CELL, closed)
        if weights[w.NEW_CONSTANT] and self.layout.data <= address < len(self.cells):
            if address == self.layout.data + self.constants:
                self.constants += 1
                return _chosen(weights, w.NEW_CONSTANT, closed)
            if address < self.layout.data + self.constants:
                return _chosen(weights, w.OLD_CONSTANT, closed) + log2(self.constants)
        return _chosen(weights, w.ANY_CELL, closed) + number_bits(address)

    def _target(self, weights: list[float], address: int, index: int) -> float:
        target = self.index_at.get(address)
        if target is None or target == index:
            return _chosen(weights, w.ANY_TARGET, weights[w.BACK] * (index == 0)) + number_bits(address)
        if target < index:
            return _chosen(weights, w.BACK) + log2(index)
        self.furthest, ahead = max(self.furthest, target), target - index
        return _chosen(weights, w.AHEAD, weights[w.BACK] * (index == 0)) + log2((ahead + 2) * (ahead + 3) / 3)

    def _data(self) -> float:
        data = self.cells[self.layout.data :]
        unannounced = len(data) - self.constants
        return sum(map(number_bits, data)) - unannounced * log2(w.MORE_DATA) - log2(1 - w.MORE_DATA)
