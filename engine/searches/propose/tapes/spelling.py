"""Straight-line instructions that write given numbers one by one, with whatever primitives a set has for it."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from levinscope.engine.machine import expressions as e
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.settings import MAX_PROGRAM, Machine
from levinscope.engine.machine.statements import worked


class Constant(NamedTuple):
    """An operand that is to be the address of a cell with this value."""

    value: int


Line = tuple[int | Constant, ...]  # an opcode and its operands
PLAIN_OUTPUT = (e.Operation(e.LOAD), e.Operation(e.OUTPUT))


def spellings(sequence: Sequence[int], machine: Machine) -> Iterator[list[Line]]:
    """One for each way that the set has."""
    opcodes = machine.instructions.opcodes
    for opcode, primitive in enumerate(machine.instructions.primitives):
        if primitive == p.TABLE[p.OUTPUT] or (primitive.operands, primitive.operations) == ("r", PLAIN_OUTPUT):
            yield [(opcode, Constant(value)) for value in sequence]
        elif primitive == p.TABLE[p.WRITE_WEIGHT]:
            yield [(opcode, Constant(value), Constant(number)) for number, value in enumerate(sequence, 1)]
            if _has_cells(machine, 1) and _built_in(machine, p.INCREMENT) is not None:
                count = (opcodes["INCREMENT"], -1)
                lines = (line for value in sequence for line in (count, (opcode, Constant(value), -1)))
                yield [(opcodes["ALLOCATE"], 1), *lines]
        elif primitive.outputs and (spelled := _by_defined(opcode, sequence, machine)):
            yield spelled


def _built_in(machine: Machine, place: int) -> int | None:
    """Its opcode. A user's primitive of the same name may do something else."""
    primitives = machine.instructions.primitives
    return primitives.index(p.TABLE[place]) if p.TABLE[place] in primitives else None


def _has_cells(machine: Machine, count: int) -> bool:
    return machine.work_tape >= count and _built_in(machine, p.ALLOCATE) is not None


def _by_defined(opcode: int, sequence: Sequence[int], machine: Machine) -> list[Line] | None:
    """Each operand that the primitive writes has a work cell of its own, which is loaded before each use."""
    primitive, of = machine.instructions.primitives[opcode], machine.instructions
    written = [place for place, kind in enumerate(primitive.operands) if kind == "w"]
    if len(sequence) > MAX_PROGRAM or (written and not _has_cells(machine, len(written))):
        return None
    cells = {place: -1 - index for index, place in enumerate(written)}
    lines: list[Line] = [(of.opcodes["ALLOCATE"], len(written))] if written else []
    held = [0] * len(primitive.operands)
    for first in range(0, len(sequence), primitive.outputs):
        wanted = list(sequence[first : first + primitive.outputs])
        if (contents := _contents_for(primitive, wanted, held, of.max_value)) is None:
            return None
        for place, cell in cells.items():
            if (loading := _loading(cell, held[place], contents[place], machine)) is None:
                return None
            lines += loading
        if len(lines) > MAX_PROGRAM:
            return None
        lines.append((opcode, *(cells.get(place, Constant(value)) for place, value in enumerate(contents))))
        held = _effect(primitive, contents, of.max_value)[1]
    return lines


def _effect(primitive: p.Primitive, contents: list[int], most: int) -> tuple[list[int], list[int]]:
    """What it outputs before any fault, and what its operands' cells hold afterwards."""
    outputs, after = list[int](), contents.copy()
    for statement in worked(primitive, range(len(contents)), dict(enumerate(contents)), most):
        if statement.value is None or (statement.operand is None and abs(statement.value) > most):
            return [], after
        if statement.operand is None:
            outputs.append(statement.value)
        else:
            after[statement.operand] = e.saturated(statement.value, most)
    return outputs, after


def _contents_for(primitive: p.Primitive, wanted: list[int], held: list[int], most: int) -> list[int] | None:
    """Operands that make it output those numbers. Each output is solved for as if it were linear in one operand."""

    def outputs(contents: list[int]) -> list[int]:
        return _effect(primitive, contents, most)[0]

    def adjusted(contents: list[int], index: int) -> Iterator[list[int]]:
        yield contents
        for place in primitive.reads:
            before, after = contents[:place], contents[place + 1 :]
            guesses = [wanted[index]]
            at_0, at_1 = (outputs([*before, value, *after])[index : index + 1] for value in (0, 1))
            if at_0 and at_1 and at_0 != at_1:
                guesses.append((wanted[index] - at_0[0]) // (at_1[0] - at_0[0]))
            yield from ([*before, guess, *after] for guess in guesses if abs(guess) <= most)

    for start in (held, *map(list, product((0, 1), repeat=len(held)))):
        contents: list[int] | None = start
        for index in range(len(wanted)):
            trials = adjusted(contents, index) if contents is not None else ()
            contents = next((each for each in trials if outputs(each)[: index + 1] == wanted[: index + 1]), None)
        if contents is not None:
            return contents
    return None


def _loading(cell: int, held: int, value: int, machine: Machine) -> list[Line] | None:
    """Instructions that change what a work cell holds."""
    change = value - held
    if not change:
        return []
    if (move := _built_in(machine, p.MOVE)) is not None:
        return [(move, Constant(value), cell)]
    for place, constant in ((p.ADD, change), (p.SUBTRACT, -change)):
        if (opcode := _built_in(machine, place)) is not None and abs(change) <= machine.instructions.max_cell:
            return [(opcode, Constant(constant), cell, cell)]
    step = _built_in(machine, p.INCREMENT if change > 0 else p.DECREMENT)
    return None if step is None or abs(change) > MAX_PROGRAM else [(step, cell)] * abs(change)
