"""A tape read as instructions and then data, without running it."""

from collections.abc import Sequence
from typing import NamedTuple

from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.sets import InstructionSet


class Layout(NamedTuple):
    starts: list[int]  # the address of each instruction
    data: int  # the address after the last of them


def never_falls_through(primitive: p.Primitive, operands: Sequence[int]) -> bool:
    return primitive.operands == "j" or primitive.stops or (primitive.compares and operands[0] == operands[1])


def layouts(cells: Sequence[int], instructions: InstructionSet) -> list[Layout]:
    """One or two likely readings.

    In the first, the code goes as far as the pointer can fall or jump, while the cells are whole instructions. If
    the code reads one of its later instructions as a number, the second reading has the data begin there.
    """
    primitives, found = instructions.primitives, list[Layout]()
    starts, read_ahead = list[int](), set[int]()
    at = furthest = 0
    while at < len(cells) and 0 <= cells[at] < len(primitives):
        primitive = primitives[cells[at]]
        if (after := at + 1 + len(primitive.operands)) > len(cells):
            break
        if at in read_ahead and not found:
            found.append(Layout(starts.copy(), at))
        starts.append(at)
        operands, at = cells[at + 1 : after], after
        for kind, operand in zip(primitive.operands, operands, strict=True):
            if kind == "j":
                furthest = max(furthest, operand)
            elif kind == "r":
                read_ahead.add(operand)
        if furthest < at and never_falls_through(primitive, operands):
            break
    return [Layout(starts, at), *found]
