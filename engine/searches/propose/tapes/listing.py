"""The program that only lists the numbers, which every explanation has to beat."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf, log2

from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.layout import layouts
from levinscope.engine.machine.prefix_code import tape_bits
from levinscope.engine.machine.settings import MAX_PROGRAM, Machine
from levinscope.engine.searches.propose.tapes.spelling import Constant, Line, spellings

NO_OPCODE = -1  # ends the run in a set without STOP
LUCK = 6  # bits; a program that saves fewer is no evidence of a rule
# Random numbers that take h bits to draw seldom have a program of under 16 + 2h bits.
SHORTEST_RULES, BITS_PER_BIT = 16, 2


def listing(sequence: Sequence[int], machine: Machine) -> tuple[int, ...] | None:
    """A tape that writes the numbers one by one and stops. None if the machine has none, or none short enough."""
    cells, _ = _listed(tuple(sequence), machine)
    return cells if 0 < len(cells) <= MAX_PROGRAM else None


def listing_bits(sequence: Sequence[int], machine: Machine) -> float:
    """The bits of the listing, even of one too long to load. Infinite if the set cannot list the numbers."""
    return _listed(tuple(sequence), machine)[1]


def stores_the_numbers(cells: Sequence[int], sequence: Sequence[int], machine: Machine) -> bool:
    """Whether a tape that writes the sequence is merely a list of it, and no rule.

    It is one if it has a constant for every number, or an output for all but one, or saves only what luck might.
    """
    of = machine.instructions
    outputs, constants = 0, set[int]()
    for start in layouts(cells, of)[0].starts:
        primitive = of.primitives[cells[start]]
        outputs += primitive.outputs or primitive.writes == p.WEIGHT
        constants.update(cells[start + 1 + place] for place in primitive.reads if cells[start + 1 + place] >= 0)
    if outputs >= max(2, len(sequence) - 1) or len(constants) >= len(sequence):
        return True
    return tape_bits(cells, of) > min(listing_bits(sequence, machine) - LUCK, _beyond_chance(sequence))


def _beyond_chance(sequence: Sequence[int]) -> float:
    """A list of coin tosses spends most of its bits on instructions, so a loop often beats it by chance."""
    values = max(*sequence, 1) - min(*sequence, 0) + 1
    return SHORTEST_RULES + BITS_PER_BIT * len(sequence) * log2(values)


@lru_cache(16)
def _listed(sequence: tuple[int, ...], machine: Machine) -> tuple[tuple[int, ...], float]:
    """The cheapest of the tapes that fit the machine, or if none does, of the others."""
    of = machine.instructions
    if not sequence or max(map(abs, sequence)) > of.max_value:
        return (), inf
    stop = next((opcode for opcode, each in enumerate(of.primitives) if each.stops), NO_OPCODE)
    tapes = {
        _laid_out([*lines, (stop,)], sharing) for lines in spellings(sequence, machine) for sharing in (True, False)
    }
    priced = [(cells, tape_bits(cells, of)) for cells in sorted(tapes)]
    return min(priced, key=lambda each: (len(each[0]) > MAX_PROGRAM, each[1]), default=((), inf))


def _laid_out(lines: list[Line], sharing: bool) -> tuple[int, ...]:
    """The constants follow the code. Pointing at an equal one can cost more than a small number does anew."""
    cells = [cell for line in lines for cell in line]
    code, data, homes = list[int](), list[int](), dict[int, int]()
    for cell in cells:
        if isinstance(cell, Constant) and not (sharing and cell.value in homes):
            homes[cell.value] = len(cells) + len(data)
            data.append(cell.value)
        code.append(homes[cell.value] if isinstance(cell, Constant) else cell)
    return (*code, *data)
