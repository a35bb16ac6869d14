"""Which children a search need not try, because there is too little room left for them to matter.

An instruction that cannot jump runs exactly once, if its operands are in their ranges. Then it has either ended the
run, or it asks for more. So whether it matters depends only on how it can end a run, on what the search is looking
for, and on how many cells may follow it. With too few, it is *barren*.
"""

from levinscope.engine.core.jit import Record, jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Rules

# What a search is looking for below a parent.
ANYTHING = 0  # every child is tried
ENDINGS = 1  # the census counts runs that end
NEW_FITS = 2  # the pruned search, below a parent that does not fit, wants runs that end with other weights
NEW_WEIGHTS = 3  # prediction wants runs that write another weight, whether they end or not
EARLY_ENDINGS = 4  # as ENDINGS, below a parent with more weights still to append than one primitive can write
LOOPS = 5  # as NEW_FITS, below a parent that lacks more weights than two primitives can write

WIDEST_CELL = 256  # no search writes a greater cell, as none writes a longer program

# The ranges of the operands rule out every other ending. What can give `weight_size` can also give `weight_index`.
_POSSIBLE_ENDINGS = 1 << p.STOPPED | 1 << p.WEIGHT_INDEX | 1 << p.DIVISION_BY_ZERO


@jitable
def is_barren(rules: Rules, row: Record, room: int, aim: int) -> bool:
    """Whether a search with that aim can pass over a primitive that only `room` cells may follow."""
    if aim == ANYTHING or row["writes"] == p.POINTER:
        return False
    if aim == LOOPS:
        return _stops(row) or room < 2
    if aim == EARLY_ENDINGS and room == 0 and row["outputs"]:
        return not _may_divide_by_zero(row) and not may_outgrow_weights(rules, row)
    if aim == ENDINGS or aim == EARLY_ENDINGS:  # noqa: SIM109 (`in` compiles to far slower code)
        return room == 0 and not row["faults"] & _POSSIBLE_ENDINGS
    if row["writes"] == p.WEIGHT or row["outputs"]:
        return room == 0 and not _is_enough(row, aim)
    return _stops(row) or not has_room_for(rules, room, aim)


@jitable
def has_room_for(rules: Rules, room: int, aim: int) -> bool:
    """Whether that many more cells could write a weight and meet the aim. Two hold a jump, which may lead to one."""
    return room > 1 or (room == 1 and _one_cell_is_enough(rules, aim))


@jitable
def may_outgrow_weights(rules: Rules, row: Record) -> bool:
    """Whether a primitive that writes weights can end with `weight_size`, in a program that a search has made.

    A work cell always holds a weight. A cell of the program may not, if `max_value` is small.
    """
    return bool(max(row["widest_output"], rules.work_tape, WIDEST_CELL) > rules.max_value)


@jitable
def only_stop_has_one_cell(rules: Rules) -> bool:
    """Whether a parent with room for one more cell has STOP as a child, and no other."""
    table, by_rank = rules.table, rules.by_rank
    return _stops(table[by_rank[0]]) and (len(table) == 1 or table[by_rank[1]]["size"] > 1)


@jitable
def _stops(row: Record) -> bool:
    return bool(row["faults"] >> p.STOPPED & 1)


@jitable
def _may_divide_by_zero(row: Record) -> bool:
    return bool(row["faults"] >> p.DIVISION_BY_ZERO & 1)


@jitable
def _is_enough(row: Record, aim: int) -> bool:
    """Whether a primitive that writes weights can meet the aim with nothing after it."""
    may_end_after_a_weight = row["outputs"] > 1 or _may_divide_by_zero(row)
    return bool(aim == NEW_WEIGHTS or may_end_after_a_weight)


@jitable
def _one_cell_is_enough(rules: Rules, aim: int) -> bool:
    for rank in range(len(rules.table)):
        row = rules.table[rules.by_rank[rank]]
        if row["size"] > 1:
            break
        if row["outputs"] and _is_enough(row, aim):
            return True
    return False
