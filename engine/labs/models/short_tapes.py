"""Every tape whose word in the prefix code is shorter than so many bits.

The opcodes are chosen first, then how many cells of data follow, then the other cells from left to right. A choice is
dropped when even the cheapest way to go on would cost too much.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, count, takewhile
from math import ceil, log2

from levinscope.engine.machine import code_weights as w
from levinscope.engine.machine.layout import Layout
from levinscope.engine.machine.prefix_code import TapeCoder, number_bits, tape_bits
from levinscope.engine.machine.primitives import MAX_RESIZE
from levinscope.engine.machine.sets import InstructionSet

Cells = tuple[int, ...]
CHEAPEST_NUMBER = number_bits(0)


class _Outline(TapeCoder):
    """A tape of which only the opcodes and the length are settled. Like any coder, it serves for one question."""

    def __init__(self, opcodes: Cells, data: int, instructions: InstructionSet) -> None:
        sizes = (1 + len(instructions.primitives[opcode].operands) for opcode in opcodes)
        *starts, end = accumulate(sizes, initial=0)
        super().__init__([0] * (end + data), instructions, Layout(starts, end))
        self.chosen = opcodes
        self.places = [
            (index, place)
            for index, opcode in enumerate(opcodes)
            for place in range(len(instructions.primitives[opcode].operands))
        ]

    def least_opcode_bits(self) -> tuple[float, float]:
        """Those of the opcodes, and of ending the code after them."""
        bits = sum(self._opcode(opcode, index, False) for index, opcode in enumerate(self.chosen))
        last = [self.instructions.primitives[opcode] for opcode in self.chosen[-1:]]
        if any(each.stops or "j" in each.operands for each in last):
            return bits, -log2(w.END_AFTER_JUMP)
        return bits, self._opcode(-1, len(self.chosen), False)

    def least_bits(self, values: Sequence[int]) -> float:
        """Those of the operands and the data, which begin with these values."""
        bits = 0.0
        for (index, place), value in zip(self.places, values, strict=False):
            opcode = self.chosen[index]
            bits += self._operand(opcode, self.instructions.primitives[opcode], place, value, index)
        data = values[len(self.places) :]
        return bits + sum(map(number_bits, data)) + (len(self.cells) - self.layout.data - len(data)) * CHEAPEST_NUMBER

    def filled(self, values: Cells) -> Cells:
        cells = list(values)
        for start, opcode in zip(self.layout.starts, self.chosen, strict=True):
            cells.insert(start, opcode)
        return tuple(cells)


def tapes_under(bits: float, instructions: InstructionSet) -> Iterator[tuple[Cells, float]]:
    """Each tape that may be that short, with its bits. Some prove longer, and a few come twice."""

    def with_opcodes(opcodes: Cells) -> Iterator[Cells]:
        spent, end = _Outline(opcodes, 0, instructions).least_opcode_bits()
        left = bits - spent - end
        for data in range(ceil(left / CHEAPEST_NUMBER)):
            yield from with_values(opcodes, data, (), left)
        if spent + least_to_end < bits:
            for opcode in range(len(instructions.primitives)):
                yield from with_opcodes((*opcodes, opcode))

    def with_values(opcodes: Cells, data: int, values: Cells, left: float) -> Iterator[Cells]:
        def affordable(value: int) -> bool:
            return _Outline(opcodes, data, instructions).least_bits((*values, value)) < left

        outline = _Outline(opcodes, data, instructions)
        if len(values) == len(outline.places) + data:
            yield outline.filled(values)
            return
        # Each operand names at most one more work cell. Past those, the tape and the counts, a value is told as a
        # number, and one that is further from 0 never costs less.
        lowest, highest = -1 - len(values), max(len(outline.cells), MAX_RESIZE)
        for value in chain(
            filter(affordable, range(lowest, highest + 1)),
            takewhile(affordable, count(highest + 1)),
            takewhile(affordable, count(lowest - 1, -1)),
        ):
            yield from with_values(opcodes, data, (*values, value), left)

    # Longer code has yet to pay for its end, or for the first of the opcodes that make the end cheap.
    weights = w.opcode_weights(instructions)
    least_to_end = log2(sum(weights) / max(weights))
    return ((cells, tape_bits(cells, instructions)) for cells in with_opcodes(()))
