"""The tree of programs: the order of a node's children, their time, and how a phase is cut into chunks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from levinscope.engine.jit import jitable
from levinscope.engine.jobs import last
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.run import Run
from levinscope.engine.machine.settings import Machine

Stem = tuple[int, ...]  # the cells that every program of a chunk begins with

SHORTEST_LIMIT = 512
MAX_LENGTH = 40
MAX_KEEP = 100_000

# ORDER[set]: the opcodes by operand count, then by number.
ORDER = np.argsort(p.SIZE[p.ROW], kind="stable")


@jitable
def time_limit(phase: int, length: int) -> int:
    return SHORTEST_LIMIT << (phase - length)


def stems(
    machine: Machine, phase: int, size: int, mute: bool = False, parent: Stem = (), used: int = 0
) -> Iterator[Stem]:
    """Stems of `size` cells, or of whole programs that end sooner, that cover a phase once, in order.

    With `mute`, a stem is not extended past an instruction that may have written a weight.
    """
    which = p.SET_NAMES.index(machine.primitives)
    brief = replace(machine, max_steps=8)  # a stem that needs longer to ask for more is left whole
    for opcode in ORDER[which].tolist():
        row = p.ROW[which, opcode]
        length = len(parent) + int(p.SIZE[row])
        if length > phase or not p.choices(row, length, used, machine.work_tape):
            continue
        fixed = min(length, size) - len(parent) - 1
        ranges = (p.operand_range(row, operand, length, used, machine.work_tape) for operand in range(fixed))
        for operands in product(*(range(low, high + 1) for low, high in ranges)):
            stem = (*parent, opcode, *operands)
            end = last(Run(stem, brief).results()) if length < size else None
            if end and end.status == p.Status.CONTINUE and not (mute and p.OUTPUT in stem):
                yield from stems(machine, phase, size, mute, stem, len(end.work))
            else:
                yield stem
