"""What the operands of a template's instruction name and read, and what must be known before it can run.

An open operand need not be decided just because it is used:

- If it is read, and every cell that it may name holds the same, it reads just that.
- If it is read and they differ, what it reads is blamed on the instruction. That matters only if it steers the run.
- If it is written to, every cell that it may name is blamed. Once a run needs some of those, the programs that write
  none of them still stay together.
- If another operand is sure to fault, it makes no difference at all.
"""

from typing import NamedTuple

from levinscope.engine.core.jit import Ints, Record, jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Instruction, Rules
from levinscope.engine.searches.levin import template as t
from levinscope.engine.searches.levin.template import NO_NEED, Need, Template


class Operands(NamedTuple):
    blame: int  # for anything that the instruction reads
    weight_blame: int  # for what it reads that can reach a weight
    open_target: int  # the address of the open operand that it writes to, or 0


ALL_KNOWN = Operands(0, 0, 0)


@jitable
def may_touch_blame(template: Template, instruction: Instruction, used: int) -> bool:
    """A quick test that spares most steps the rest of this file: is a cell of it blamed, or one that it reads?"""
    (ip, row, a, b, c), blamed = instruction, template.notes["blamed"]
    own = blamed >> t.blame_bit(ip) & (1 << row["size"]) - 1
    named = blamed >> t.blame_bit(a) & 1 | (blamed >> t.blame_bit(b) & 1) << 1 | (blamed >> t.blame_bit(c) & 1) << 2
    return bool(own | named & row["reads"] or used > t.NEAR_CELLS)


@jitable
def read_operands(
    rules: Rules, template: Template, tape: Ints, length: int, used: int, instruction: Instruction, needed: int
) -> tuple[Operands, Need]:
    """`needed` has a bit for each operand whose content must be known.

    Of a comparison, this only makes sure that both cells exist. The rest is left to `comparisons.py`.
    """
    ip, row, blame, weight_blame, open_target = instruction.ip, instruction.row, 0, 0, 0
    for operand in range(row["size"] - 1 - row["compares"]):
        cell, content = ip + 1 + operand, 0
        if row["reads"] >> operand & 1 and not template.blame[cell]:
            if not -used <= tape[cell] < length:
                return ALL_KNOWN, Need(t.SIDE, cell, -used, length - 1)
            content = template.blame[tape[cell]]
        elif template.blame[cell] and _is_used(row, operand):
            if cell < 0:
                return ALL_KNOWN, t.replay_for(template.blame[cell])
            kind, (first, last) = row["kinds"][operand], _legal_values(rules, row, operand, length, used)
            is_legal = first <= tape[cell] and template.last[cell] <= last
            if kind == p.READ or kind == p.FIELD:
                if not is_legal:
                    return ALL_KNOWN, Need(t.SIDE, cell, first, last)
                if kind == p.READ and not row["compares"] and not _reads_one_value(template, tape, row, cell):
                    content = t.READING + max(ip, 0)
            elif is_legal and kind == p.WRITE and row["writes"] == p.CELL:
                if t.may_name_wanted_cell(template, cell):
                    return ALL_KNOWN, Need(t.WANTED_CELL, cell, 0, 0)
                open_target = cell
            else:
                return ALL_KNOWN, Need(t.VALUE, cell, first, last)
        if content and not row["compares"]:
            if needed >> operand & 1 or template.wanted[content]:
                return ALL_KNOWN, content_of(template, tape, row, cell)
            blame = blame or content
            if row["supplies"] >> operand & 1:
                weight_blame = content
    return Operands(blame, weight_blame, open_target), NO_NEED


@jitable
def is_sure_to_fault(
    rules: Rules, template: Template, tape: Ints, length: int, used: int, instruction: Instruction
) -> bool:
    """Whether some operand is illegal in every program of the template, so that the step writes nothing and ends it."""
    ip, row = instruction.ip, instruction.row
    for operand in range(row["size"] - 1 - row["compares"]):
        cell, (first, last) = ip + 1 + operand, _legal_values(rules, row, operand, length, used)
        if not _is_used(row, operand) or (cell < 0 and template.blame[cell]):
            continue
        if not (t.may_be_within(template, cell, first, last) if template.blame[cell] else first <= tape[cell] <= last):
            return True
    return False


@jitable
def content_of(template: Template, tape: Ints, row: Record, cell: int) -> Need:
    """The need for what the operand at `cell` reads, where that is not known."""
    if not template.blame[cell]:
        return t.value_of(template, tape, tape[cell])
    if _may_read_its_own_write(row, tape[cell]):
        return t.value_of(template, tape, cell)
    return Need(t.CONTENT, cell, -t.BEYOND, t.BEYOND)


@jitable
def _is_used(row: Record, operand: int) -> bool:
    """A definition need not use every operand that it could read."""
    return bool(row["kinds"][operand] != p.READ or row["reads"] >> operand & 1)


@jitable
def _legal_values(rules: Rules, row: Record, operand: int, length: int, used: int) -> tuple[int, int]:
    """They are those that a search may choose, but that an input field may also have a negative number."""
    first, last = p.operand_range(row, operand, length, used, rules.work_tape)
    return -t.BEYOND if row["kinds"][operand] == p.FIELD else first, last


@jitable
def _reads_one_value(template: Template, tape: Ints, row: Record, cell: int) -> bool:
    """Whether every cell that an open operand may name is known to hold the same, for now."""
    content = tape[tape[cell]]
    for at in t.choices_of(template, cell):
        address = template.values[cell, at]
        if tape[address] != content or template.blame[address]:
            return False
    return not _may_read_its_own_write(row, tape[cell])


@jitable
def _may_read_its_own_write(row: Record, least_address: int) -> bool:
    """A defined primitive may read a work cell after it has written it, so equal contents before it prove nothing."""
    return bool(row["writes"] == p.STATEMENTS and row["stores"] and least_address < 0)
