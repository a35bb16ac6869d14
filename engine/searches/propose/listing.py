"""The program that only lists the numbers, which every explanation has to beat."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf

from levinscope.engine.machine import expressions as e
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.layout import layouts
from levinscope.engine.machine.prefix_code import tape_bits
from levinscope.engine.machine.settings import MAX_PROGRAM, Machine

LUCK = 6  # bits; a program that saves fewer is no evidence of a rule


def listing(sequence: Sequence[int], machine: Machine) -> tuple[int, ...] | None:
    """A tape that writes the numbers one by one and stops. None if the machine has none, or none short enough."""
    cells, _ = _listed(tuple(sequence), machine)
    return cells if 0 < len(cells) <= MAX_PROGRAM else None


def listing_bits(sequence: Sequence[int], machine: Machine) -> float:
    """The bits of the listing, even of one too long to load. Infinite if the set cannot list the numbers."""
    return _listed(tuple(sequence), machine)[1]


def stores_the_numbers(cells: Sequence[int], sequence: Sequence[int], machine: Machine) -> bool:
    """Whether a tape that writes the sequence is merely a list of it, and no rule.

    It is one if it has an output or a constant for every number, or saves no more bits than luck might.
    """
    of = machine.instructions
    outputs, constants = 0, set[int]()
    for start in layouts(cells, of)[0].starts:
        primitive = of.primitives[cells[start]]
        outputs += primitive.outputs or primitive.writes == p.WEIGHT
        constants.update(cells[start + 1 + place] for place in primitive.reads if cells[start + 1 + place] >= 0)
    if max(outputs, len(constants)) >= len(sequence):
        return True
    return tape_bits(cells, of) > listing_bits(sequence, machine) - LUCK


@lru_cache(16)
def _listed(sequence: tuple[int, ...], machine: Machine) -> tuple[tuple[int, ...], float]:
    of, same = machine.instructions, (e.Operation(e.LOAD), e.Operation(e.OUTPUT))
    for opcode, each in enumerate(of.primitives):
        if each is p.TABLE[p.OUTPUT] or (each.operands, each.operations) == ("r", same):
            stop = next((opcode for opcode, each in enumerate(of.primitives) if each.stops), -1)
            address = {value: 2 * len(sequence) + 1 + place for place, value in enumerate(dict.fromkeys(sequence))}
            cells = (*(cell for value in sequence for cell in (opcode, address[value])), stop, *address)
            return cells, tape_bits(cells, of)
    return (), inf
