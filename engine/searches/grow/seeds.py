"""Turns a tape from another search into a genome, so that annealing can go on from it."""

from collections.abc import Sequence

from levinscope.engine.core.errors import InputError
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.layout import layouts
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.grow.genome import MOST_CELLS, WORK, Genome
from levinscope.engine.searches.grow.vocabulary import vocabulary_of


def genome_of(cells: Sequence[int], machine: Machine) -> Genome | None:
    """A genome that writes the same, if the tape allocates at most once, at its start, and ends in a jump back."""
    vocabulary, primitives = vocabulary_of(machine), machine.instructions.primitives
    starts = layouts(cells, machine.instructions)[0].starts
    if starts and cells[0] == vocabulary.opcodes[p.ALLOCATE]:
        starts = starts[1:]
    if not starts or cells[starts[-1]] != vocabulary.opcodes[p.JUMP] or machine.instructions.numbers_weights:
        return None
    number_at = {start: number for number, start in enumerate(starts)}

    def operand(kind: str, address: int) -> int:
        if kind == "j":
            return number_at[address]
        return WORK - 1 - address if address < 0 else cells[address]

    def instruction(start: int) -> tuple[int, int, int, int]:
        opcode, kinds = cells[start], primitives[cells[start]].operands
        a, b, c, *_ = *(operand(kind, cells[start + 1 + place]) for place, kind in enumerate(kinds)), 0, 0, 0
        if opcode == vocabulary.opcodes[p.JUMP]:
            return int(vocabulary.opcodes[p.JUMPLEQ]), 0, 0, a  # within a genome, only a comparison jumps
        return opcode, a, b, c

    try:
        genome = Genome(number_at[cells[starts[-1] + 1]], (0,) * MOST_CELLS, tuple(map(instruction, starts[:-1])))
        genome.check_suits(vocabulary)
    except (LookupError, InputError):  # it jumps into an instruction, or has more than a genome can hold
        return None
    return genome
