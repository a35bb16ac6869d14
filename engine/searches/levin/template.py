"""A *template* is a program whose operands are decided only when a run needs them. It stands for many programs.

An *open* cell has several values to choose from. The tape holds the least of them, so that the ordinary step can run
on it. A work cell or a weight that may differ between the programs is *blamed* on one reason why it may. A run that
cannot go on without knowing more gives a `Need`, and the template is then split (`splits.py`).
"""

from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Flags, Ints, Record, Records, jitable, new_record, record_type
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Rules, blank_tape
from levinscope.engine.searches.laps import cell_bit
from levinscope.engine.searches.tree import MAX_LENGTH

# A blame is one of five things. Address 0 holds an opcode and is never open, so 0 is no blame.
#   an address in the program   the value of that open cell
#   an address in the work tape whether an open operand writes that cell
#   READING + an address        which cells the instruction there reads
#   HOPE                        whether the last comparison really jumps
#   LEFT_OUT                    the writes that `witness.py` has left out
READING = MAX_LENGTH
HOPE = 2 * MAX_LENGTH
LEFT_OUT = HOPE + 1

BEYOND = 1 << 61  # further from 0 than any cell's content
NEAR_CELLS = 62 - MAX_LENGTH  # a set of addresses is an integer, with room for the program and this many work cells

# The kinds of need. The first six are about the open cell at `place`.
NOTHING = 0
VALUE = 1  # its value, or else only that it is outside `first` to `last`
SIDE = 2  # whether its value is within `first` to `last`
CONTENT = 3  # as VALUE, for the content of the cell that it names
CONTENT_SIDE = 4  # as SIDE, for that content
NUMBER = 5  # which weight number the cell that it names holds, or else only that the number is harmless
WANTED_CELL = 6  # which work cell it names, or else only that it names none that is wanted
ASSUMPTION = 7  # which way to suppose that a comparison goes; `place` is the set of just its address
REPLAY = 8  # a run from the start, in which the blames from `place` to `last` are *wanted*: it splits where one arises
IMPOSSIBLE = 9  # no program of the template is left, since what was assumed of it is false

CHOICES = record_type("start", "stop")  # which stretch of its row of `Template.values` a cell may choose from
NOTES = record_type(
    "blamed",  # the set of addresses that are blamed
    "hope_at",  # the address at which a comparison fills the tape
    "witness",  # the number of that example
    "assumed",  # the comparisons whose first turn is assumed to go one way, as bits; see `comparisons.py`
    "assumed_taken",  # those of them that are assumed to jump
    # The rest is about the run under way.
    "met",  # the comparisons that have had their first turn
    "undisturbed",  # those of them since whose first turn the work tape has not been written
    "unproved",  # the blame for a hope or an assumption that the run has relied on
    "left_out",  # whether it has left out a write
    "lap_assumed",  # whether this lap has relied on an assumption that a write would end
    "feeding",  # the work cells that this lap has read in order to write another; see `open_laps.py`
    "numbered",  # how many weights have been written by number
    "snapshot",  # the one that the work tape and the weights still equal, if any; see `snapshots.py`
)
NO_SNAPSHOT = -1


class Need(NamedTuple):
    kind: int
    place: int
    first: int
    last: int


NO_NEED = Need(NOTHING, 0, 0, 0)


class Template(NamedTuple):
    values: Ints  # a row for each cell; splits reorder it, so that each part is one stretch
    choices: Records
    last: Ints  # the greatest value that each cell may choose
    blame: Ints  # for the content of each address; an open cell is blamed on itself
    weight_blame: Ints
    lap_blame: Ints  # for the work cells as the lap began
    wanted: Ints  # by blame: how many replays have asked for it
    numbered: Ints  # the indices of the weights that have been written by number
    is_numbered: Flags  # by index, whether a weight is among them
    in_witness: Flags  # the same for the weights of the witness
    notes: Record


def most_values(rules: Rules, phase: int) -> int:
    """No operand has more values to choose from."""
    return max(rules.work_tape + phase + 1, p.INPUT_FIELDS)


def new_template(rules: Rules, weight_count: int, phase: int) -> Template:
    notes = new_record(NOTES)
    notes["hope_at"] = max(0, phase - p.COMPARISON_SIZE)
    return Template(
        values=np.empty((phase, most_values(rules, phase)), np.int64),
        choices=np.zeros(phase, CHOICES),
        last=np.zeros(phase + 3, np.int64),
        blame=blank_tape(phase, rules.work_tape),
        weight_blame=np.zeros(weight_count, np.int64),
        lap_blame=np.zeros(rules.work_tape, np.int64),
        wanted=np.zeros(LEFT_OUT + 1 + rules.work_tape, np.int64),
        numbered=np.zeros(weight_count, np.int64),
        is_numbered=np.zeros(weight_count, np.bool_),
        in_witness=np.zeros(weight_count, np.bool_),
        notes=notes,
    )


@jitable
def blame_bit(address: int) -> int:
    """The place of an address in a set. One that has none gets that of some other."""
    return address + NEAR_CELLS & 63


@jitable
def set_blame(template: Template, address: int, blame: int) -> None:
    template.blame[address] = blame
    if address >= -NEAR_CELLS:
        bit = 1 << blame_bit(address)
        template.notes["blamed"] = template.notes["blamed"] & ~bit | bit * (blame != 0)


@jitable
def replay_for(blame: int) -> Need:
    """The need for something that was computed earlier and has that blame, or none if there is no blame."""
    return Need(REPLAY if blame else NOTHING, blame, blame, blame)


@jitable
def value_of(template: Template, tape: Ints, cell: int) -> Need:
    """The need for the value of a cell that is blamed."""
    return Need(VALUE, cell, tape[cell], template.last[cell]) if cell >= 0 else replay_for(template.blame[cell])


@jitable
def value_within(template: Template, cell: int, first: int, last: int) -> Need:
    """What a step needs of a blamed cell, if each value from `first` to `last` acts differently and the rest fault."""
    if cell < 0:
        return replay_for(template.blame[cell])
    return Need(VALUE if may_be_within(template, cell, first, last) else NOTHING, cell, first, last)


@jitable
def opcode_at(rules: Rules, template: Template, ip: int) -> Need:
    """The need for an opcode that is blamed. If a work cell is wanted as one, its operands will soon be wanted too."""
    if ip < 0 and template.blame[ip] == ip:
        return Need(REPLAY, ip, ip, min(ip + p.LONGEST_INSTRUCTION - 1, -1))
    return value_within(template, ip, 0, len(rules.table) - 1)


@jitable
def open_range(template: Template, tape: Ints, cell: int) -> None:
    """Lets a new cell choose any value from the one on the tape to its last."""
    count = template.last[cell] - tape[cell] + 1
    for at in range(count):
        template.values[cell, at] = tape[cell] + at
    template.choices[cell]["start"], template.choices[cell]["stop"] = 0, count
    set_blame(template, cell, cell if count > 1 else 0)


@jitable
def set_choices(template: Template, tape: Ints, cell: int, start: int, stop: int) -> None:
    least = most = template.values[cell, start]
    for at in range(start + 1, stop):
        least, most = min(least, template.values[cell, at]), max(most, template.values[cell, at])
    template.choices[cell]["start"], template.choices[cell]["stop"] = start, stop
    tape[cell], template.last[cell] = least, most
    set_blame(template, cell, cell if least < most else 0)


@jitable
def choices_of(template: Template, cell: int) -> range:
    """The places of a cell's values in its row."""
    return range(template.choices[cell]["start"], template.choices[cell]["stop"])


@jitable
def may_be_within(template: Template, cell: int, first: int, last: int) -> bool:
    for at in choices_of(template, cell):
        if first <= template.values[cell, at] <= last:
            return True
    return False


@jitable
def may_name_wanted_cell(template: Template, cell: int) -> bool:
    for at in choices_of(template, cell):
        if template.wanted[template.values[cell, at]]:
            return True
    return False


@jitable
def bounds_of(template: Template, tape: Ints, address: int) -> tuple[int, int]:
    """The least and the most that a cell can hold."""
    if address >= 0:
        return tape[address], template.last[address]
    return (-BEYOND, BEYOND) if template.blame[address] else (tape[address], tape[address])


@jitable
def read_by(template: Template, tape: Ints, cell: int) -> tuple[int, int]:
    """The least and the most that the operand at `cell` can read."""
    if not template.blame[cell]:
        return bounds_of(template, tape, tape[cell])
    least, most = BEYOND, -BEYOND
    for at in choices_of(template, cell):
        low, high = bounds_of(template, tape, template.values[cell, at])
        least, most = min(least, low), max(most, high)
        if most == BEYOND:
            break
    return least, most


@jitable
def work_cells_named(template: Template, tape: Ints, ip: int, operands: int) -> int:
    """The set of work cells that the open ones among those operands may name. The operands are given as bits."""
    cells = 0
    for operand in range(3):
        cell = ip + 1 + operand
        if operands >> operand & 1 and cell >= 0 and template.blame[cell] and tape[cell] < 0:
            for at in choices_of(template, cell):
                cells |= cell_bit(template.values[cell, at])
    return cells
