"""The tree of programs: the children of a program, their order and their time, and how the tree is cut into chunks.

A program that runs off its end asks for more, and is a *parent*. Its *children* are itself with one more instruction.
Those with the same opcode are a *family*. Every walk takes the families by rank, and the operands counting up.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jit import Ints, jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.step import Registers, Rules, blank_tape, execute, fetch
from levinscope.engine.searches.barren import ANYTHING, is_barren

Stem = tuple[int, ...]  # the cells that every program of a chunk begins with

SHORTEST_LIMIT = 512  # the steps allowed to a program as long as the phase; any other has more
MAX_LENGTH = 40
MAX_KEEP = 100_000
BRIEF_STEPS = 8  # a program that needs longer to ask for more is left whole, as one chunk


class Subtree(NamedTuple):
    """The programs that begin with a stem and have at most `longest` cells."""

    stem: Ints
    longest: int


class Parent(NamedTuple):
    """As much of a parent as decides which children it has."""

    length: int
    used: int  # work cells
    aim: int  # what the search is looking for below it; see `barren.py`


@jitable
def time_limit(phase: int, length: int) -> int:
    """Each cell that a program is shorter than the phase doubles its time."""
    return SHORTEST_LIMIT << (phase - length)


@jitable
def is_listed(fits: int, generalizing: int, exact: bool, fits_wanted: int, generalizing_wanted: int) -> bool:
    """A search lists its first fits, and its first that generalize. The counts include this one."""
    return fits <= fits_wanted or (exact and generalizing <= generalizing_wanted)


@jitable
def next_family(
    rules: Rules, subtree: Subtree, parent: Parent, first_rank: int, first: Ints, last: Ints
) -> tuple[int, int]:
    """Finds a parent's next family, from that rank on. Every walk gets its children from here.

    Gives the family's rank and its programs' length, which is 0 if no family is left. The range of each of its new
    cells, the opcode too, is left in `first` and `last`.
    """
    stem, start = subtree.stem, parent.length
    for rank in range(first_rank, len(rules.table)):
        opcode = rules.by_rank[rank]
        row = rules.table[opcode]
        length = start + row["size"]
        if length > subtree.longest:
            break
        if (start < len(stem) and opcode != stem[start]) or is_barren(rules, row, subtree.longest - length, parent.aim):
            continue
        first[start] = last[start] = opcode
        possible = True
        for cell in range(start + 1, length):
            if cell < len(stem):
                first[cell] = last[cell] = stem[cell]
            else:
                first[cell], last[cell] = p.operand_range(row, cell - start - 1, length, parent.used, rules.work_tape)
            possible &= first[cell] <= last[cell]
        if possible:
            return rank, length
    return len(rules.table), 0


@jitable
def rank_of(rules: Rules, opcode: int) -> int:
    rank = 0
    while rules.by_rank[rank] != opcode:
        rank += 1
    return rank


@jitable
def instruction_odds(rules: Rules, opcode: int, start: int, used: int) -> int:
    """One over the chance that the guesser writes a given instruction with that opcode at `start`."""
    row = rules.table[opcode]
    return len(rules.table) * p.choices(row, start + row["size"], used, rules.work_tape)


def order_key(machine: Machine, cells: Stem) -> list[int]:
    """Sorts programs, and stems, in the order of the walk."""
    by_rank, key, address = machine.instructions.by_rank.tolist(), list(cells), 0
    while address < len(key):
        key[address] = by_rank.index(cells[address])
        address += 1 + len(machine.instructions.primitives[cells[address]].operands)
    return key


def _families(machine: Machine, stem: Stem, parent: Parent, longest: int) -> Iterator[list[range]]:
    """Each family of a parent, as the ranges of its new cells."""
    rules, subtree = machine.rules, Subtree(np.array(stem, np.int64), longest)
    first, last = np.zeros((2, parent.length + p.LONGEST_INSTRUCTION), np.int64)
    rank, length = next_family(rules, subtree, parent, 0, first, last)
    while length:
        yield [range(first[cell], last[cell] + 1) for cell in range(parent.length, length)]
        rank, length = next_family(rules, subtree, parent, rank + 1, first, last)


def children(machine: Machine, parent: Stem, used: int, opcode: int) -> Iterator[Stem]:
    """The parent with each instruction of that opcode added, in order."""
    longest = len(parent) + p.LONGEST_INSTRUCTION
    for ranges in _families(machine, (*parent, opcode), Parent(len(parent), used, ANYTHING), longest):
        yield from (parent + cells for cells in product(*ranges))


def opcodes(machine: Machine, parent: Stem, used: int, longest: int) -> Iterator[tuple[int, int]]:
    """The opcodes that can follow the parent, in order, each with the length that it makes."""
    for ranges in _families(machine, (), Parent(len(parent), used, ANYTHING), longest):
        yield ranges[0].start, len(parent) + len(ranges)


def stems(machine: Machine, longest: int, tail: int, mute: bool = False, after: Stem = ()) -> Iterator[Stem]:
    """Cuts the tree into chunks, and gives their stems in order. Every program begins with exactly one of them.

    A stem leaves open one instruction's operands, and at most `tail` cells after it. With `mute`, no stem goes past
    an instruction that may have written a weight.

    With `after`, the stems cover only the programs that the walk reaches later than all that begin with those cells.
    It may come from a tree that was cut with any other `tail`. One that is no place in this tree is refused at once.
    """

    def of_opcode(parent: Stem, used: int, opcode: int, length: int) -> Iterator[Stem]:
        if longest - length <= tail:
            yield (*parent, opcode)
        else:
            for child in children(machine, parent, used, opcode):
                yield from of_program(child)

    def of_program(program: Stem) -> Iterator[Stem]:
        used = work_cells_of_parent(machine, program, BRIEF_STEPS, mute) if longest - len(program) > tail else None
        if used is None or not (families := list(opcodes(machine, program, used, longest))):
            yield program
        else:
            for opcode, length in families:
                yield from of_opcode(program, used, opcode, length)

    def later_children(parent: Stem, used: int) -> Iterator[Stem]:
        reached = not after
        for opcode, length in opcodes(machine, parent, used, longest):
            if reached:
                yield from of_opcode(parent, used, opcode, length)
            elif opcode == after[len(parent)]:
                reached = True
                if length <= len(after):  # otherwise `after` ends at the opcode, and covers all of its operands
                    for child in children(machine, parent, used, opcode):
                        if child > after[:length]:
                            yield from of_program(child)

    if not after and not any(opcodes(machine, (), 0, longest)):
        return iter([()])  # even a tree with no program has a chunk
    parents = _parents_of(machine, after, longest, mute) if after else [((), 0)]
    return (stem for parent, used in reversed(parents) for stem in later_children(parent, used))


def _parents_of(machine: Machine, stem: Stem, longest: int, mute: bool) -> list[tuple[Stem, int]]:
    """The programs on the way from the root to a stem, each with the number of its work cells."""
    parents: list[tuple[Stem, int]] = []
    parent: Stem = ()
    used: int | None = 0
    while used is not None:
        parents.append((parent, used))
        opcode = stem[len(parent)]
        length = dict(opcodes(machine, parent, used, longest)).get(opcode)
        if length is None:
            break
        if stem == (*parent, opcode):
            return parents
        if stem[:length] not in children(machine, parent, used, opcode):
            break
        if length == len(stem):
            return parents
        parent = stem[:length]
        used = work_cells_of_parent(machine, parent, SHORTEST_LIMIT, mute)
    raise InputError(f"the saved search stopped at {list(stem)}, a place that this search does not pass")


def work_cells_of_parent(machine: Machine, program: Stem, steps: int, mute: bool = False) -> int | None:
    """How many work cells a program has when it asks for more, or None if the tree cannot be cut below it."""
    if mute and _names_a_writer(machine, program):
        return None
    rules, length, limit = machine.rules, len(program), min(machine.max_steps, steps)
    tape, weights = blank_tape(length, machine.work_tape), np.zeros(machine.weight_count, np.int64)
    tape[:length], now = program, Registers(p.RUNNING, 0, 0, 0, 0)
    while (status := fetch(rules, tape, length, limit, now)) == p.RUNNING:
        now, _ = execute(rules, tape, length, weights, now)
        if now.status != p.RUNNING:
            return None
    return int(now.used) if status == p.CONTINUE and not (mute and now.written) else None


def _names_a_writer(machine: Machine, program: Stem) -> bool:
    primitives = enumerate(machine.instructions.primitives)
    return any(opcode in program for opcode, each in primitives if each.writes == p.WEIGHT or each.outputs)
