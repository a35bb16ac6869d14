"""How many cells a chunk leaves open. Prediction's figures suit the built-in sets, and are scaled here for others."""

from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.sets import InstructionSet, built_in
from levinscope.engine.machine.settings import Machine

LEEWAY = 16  # a chunk may be this many times the usual size before it is cut further
WORK_CELLS = 2  # as many as a usual parent has


def scaled_tail(machine: Machine, longest: int, usual: int) -> int:
    """The tail that leaves about as much in a chunk as `usual` does with the built-in set that this one comes from."""

    def size(instructions: InstructionSet, tail: int) -> int:
        return _programs(instructions, machine.work_tape, range(longest - tail, longest))

    ours, tail = machine.instructions, usual
    if ours.is_built_in or usual >= longest:
        return usual
    wanted = size(built_in(ours.base), usual)
    while tail > 1 and size(ours, tail) > LEEWAY * wanted:
        tail -= 1
    while usual <= tail < longest and size(ours, tail + 1) <= wanted:
        tail += 1
    return tail


def _programs(instructions: InstructionSet, work_tape: int, cells: range) -> int:
    """In how many ways those cells, or the first few of them, can be filled, if only STOP ends a run."""
    can_grow = any(each.operands == "a" for each in instructions.primitives)
    used = min(work_tape, WORK_CELLS) * can_grow
    rows = [row for row, each in zip(instructions.table, instructions.primitives, strict=True) if not each.stops]
    ways = {cells.start: 1}
    for length in range(cells.start + 1, cells.stop + 1):
        families = [(int(row["size"]), int(p.choices(row, length, used, work_tape))) for row in rows]
        ways[length] = sum(ways.get(length - size, 0) * count for size, count in families)
    return sum(ways.values())
