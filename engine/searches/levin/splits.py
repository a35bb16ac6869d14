"""A *split* divides a template into parts, so that each program of it is in exactly one.

The pruned search keeps a stack of splits, and a single template. Each split narrows the template to one part after
another, and at last puts back what it found.
"""

import numpy as np

from levinscope.engine.core.jit import Ints, Record, Records, jitable, record_type
from levinscope.engine.machine.step import Rules
from levinscope.engine.searches.barren import ANYTHING, NEW_FITS
from levinscope.engine.searches.judge import Examples
from levinscope.engine.searches.levin import snapshots
from levinscope.engine.searches.levin import template as t
from levinscope.engine.searches.levin.template import Need, Template
from levinscope.engine.searches.levin.witness import holds_harmless_number
from levinscope.engine.searches.tree import Parent, Subtree, next_family

# A split has the kind of the need that it meets, or else this one: its parts are the families of a parent.
INSTRUCTION = t.IMPOSSIBLE + 1

# What is known of all the programs of a template.
UNJUDGED, FITS, GENERALIZES = range(3)

SPLIT = record_type(
    "kind",
    "length",  # of the template that is split
    "next_part",  # a number for the part that comes next: for an open cell, where its values begin
    "verdict",  # on the template that is split; unless it is UNJUDGED, the parts need not be run, and took `steps`
    "place",  # as in the need
    "start",  # the choices of an open cell that is split, or the blames that a replay wants
    "stop",
    "aim",  # for an INSTRUCTION, as in `tree.Parent`
    *snapshots.FIELDS,
)


def new_splits(rules: Rules, examples: Examples, phase: int) -> Records:
    """Makes a stack that holds the split of the empty program into its families."""
    # A cell can lose its values one at a time, begin an instruction, and cause an assumption and two replays.
    splits = np.zeros((phase + 1) * (t.most_values(rules, phase) + 4) + t.NEAR_CELLS, SPLIT)
    split_by_instruction(splits[0], 0, 0, NEW_FITS if examples.wanted.any() else ANYTHING)
    splits[0]["snapshot"] = t.NO_SNAPSHOT
    return splits


@jitable
def split_by_instruction(split: Record, length: int, used: int, aim: int) -> None:
    """Begins to split a template that asks for more."""
    split["kind"], split["length"], split["next_part"], split["verdict"] = INSTRUCTION, length, 0, UNJUDGED
    split["used"], split["aim"] = used, aim


@jitable
def split_by_need(split: Record, template: Template, tape: Ints, keys: Ints, length: int, need: Need) -> None:
    """Begins to split a template so that each part meets the need.

    The values of an open cell are sorted by a key, and those with the same key make a part. `keys` is laid out like
    `Template.values`. A later split of that cell changes both only within the part that is under way.
    """
    split["kind"], split["place"], split["length"], split["next_part"] = need.kind, need.place, length, 0
    if need.kind > t.WANTED_CELL:
        split["start"], split["stop"] = need.first, need.last + 1
        return
    cell, values = need.place, template.values
    start, stop = template.choices[cell]["start"], template.choices[cell]["stop"]
    split["next_part"], split["start"], split["stop"] = start, start, stop
    for at in range(start, stop):  # an insertion sort, as they are few, and often in order
        value, to = values[cell, at], at
        key = _key(template, tape, need, value)
        while to > start and keys[cell, to - 1] > key:
            keys[cell, to], values[cell, to] = keys[cell, to - 1], values[cell, to - 1]
            to -= 1
        keys[cell, to], values[cell, to] = key, value


@jitable
def _key(template: Template, tape: Ints, need: Need, value: int) -> int:
    if need.kind == t.WANTED_CELL:
        return value if template.wanted[value] else 0
    if need.kind == t.NUMBER and holds_harmless_number(template, tape, value):
        return -t.BEYOND
    if need.kind >= t.CONTENT:
        address = value
        value, most = t.bounds_of(template, tape, address)
        is_on_one_side = (need.first <= value and most <= need.last) or most < need.first or value > need.last
        if value < most and not (need.kind == t.CONTENT_SIDE and is_on_one_side):
            return 2 * t.BEYOND + address  # a cell whose content is not known is like no other
    if not need.first <= value <= need.last:
        return -t.BEYOND
    return 0 if need.kind == t.SIDE or need.kind == t.CONTENT_SIDE else value


@jitable
def next_part(rules: Rules, subtree: Subtree, template: Template, tape: Ints, keys: Ints, split: Record) -> int:
    """Narrows the template to the split's next part, and gives its length. After the last part it gives 0."""
    kind, place, length, part = split["kind"], split["place"], int(split["length"]), split["next_part"]
    if kind <= t.WANTED_CELL:
        if part == split["stop"]:
            t.set_choices(template, tape, place, split["start"], part)
            return 0
        stop = part + 1
        while stop < split["stop"] and keys[place, stop] == keys[place, part]:
            stop += 1
        t.set_choices(template, tape, place, part, stop)
        split["next_part"] = stop
        return length
    if kind == INSTRUCTION:
        parent = Parent(length, split["used"], split["aim"])
        rank, length = next_family(rules, subtree, parent, part, tape, template.last)
        for cell in range(parent.length, length):
            t.open_range(template, tape, cell)
        split["next_part"] = rank + 1
        return length
    split["next_part"] += 1
    if kind == t.REPLAY:
        for blame in range(split["start"], split["stop"]):
            template.wanted[blame] += 1 if part == 0 else -1
        return length if part == 0 else 0
    notes = template.notes  # an ASSUMPTION: first that the comparison jumps, and then that it does not
    notes["assumed"] = notes["assumed"] & ~place | place * (part < 2)
    notes["assumed_taken"] = notes["assumed_taken"] & ~place | place * (part == 0)
    return length if part < 2 else 0
