"""Between instructions that name no addresses and a tape.

In such an instruction, a cell is a work cell's name or a constant's value, and a jump's target is an instruction's
place in the list. So one can be dropped or moved without mending the others' constants.
"""

from collections.abc import Sequence
from itertools import accumulate

from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.compiler.blocks import Value
from levinscope.engine.machine.compiler.selection import Instruction, selector_of
from levinscope.engine.machine.layout import layouts
from levinscope.engine.machine.settings import MAX_PROGRAM, Machine


def linked(code: Sequence[Instruction], machine: Machine) -> tuple[int, ...] | None:
    """The tape, if the machine has room for it: it allocates its work cells first, and its constants come last.

    Both are numbered as they are first named, which is what the prefix code expects. A constant that is read from a
    cell of the code would cost more bits than one in the data.
    """
    instructions = machine.instructions
    names = dict.fromkeys(each for _, operands in code for each in operands if isinstance(each, str))
    cells: list[int] = []
    for allocated in range(0, len(names), p.MAX_RESIZE):
        if (opcode := selector_of(instructions).opcode(p.ALLOCATE)) is None or len(names) > machine.work_tape:
            return None
        cells += opcode, min(p.MAX_RESIZE, len(names) - allocated)
    starts = list(accumulate((1 + len(operands) for _, operands in code), initial=len(cells)))
    work = {name: -number for number, name in enumerate(names, 1)}
    data: dict[int, int] = {}
    for opcode, operands in code:
        cells.append(opcode)
        for kind, operand in zip(instructions.primitives[opcode].operands, operands, strict=True):
            if isinstance(operand, str):
                cells.append(work[operand])
            elif kind in "rw":
                cells.append(data.setdefault(operand, starts[-1] + len(data)))
            else:
                cells.append(starts[operand] if kind == "j" else operand)
    cells += data
    fits = 0 < len(cells) <= MAX_PROGRAM and max(map(abs, cells)) <= instructions.max_cell
    return tuple(cells) if fits else None


def unlinked(cells: Sequence[int], machine: Machine) -> list[Instruction] | None:
    """The instructions after a tape's opening ALLOCATEs, if it reads only cells and jumps only to instructions."""
    instructions = machine.instructions
    starts, data = layouts(cells, instructions)[0]
    while starts and cells[starts[0]] == selector_of(instructions).opcode(p.ALLOCATE):
        starts = starts[1:]
    places = {start: place for place, start in enumerate([*starts, data])}
    code = []
    for start in starts:
        operands: list[Value] = []
        for kind, operand in zip(instructions.primitives[cells[start]].operands, cells[start + 1 :], strict=False):
            if (kind == "j" and operand not in places) or (kind in "rw" and operand >= len(cells)):
                return None
            if kind in "rw":
                operands.append(str(operand) if operand < 0 else cells[operand])
            else:
                operands.append(places[operand] if kind == "j" else operand)
        code.append(Instruction(cells[start], tuple(operands)))
    return code
