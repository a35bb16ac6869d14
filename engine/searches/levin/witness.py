"""Lets a template leave out most writes of a weight by number, since it takes just one example to show a misfit.

The *witness* is an example that wants something other than 0. A write is *harmless* if its number is valid and is none
of the witness's. Such a write is left out, and so neither its number nor its value has to be known. Only a template
that gets the witness right, or is steered by a weight that it reads back, is replayed with every write.
"""

import numpy as np

from levinscope.engine.core.jit import Ints, jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Rules, is_weight_number, weight_index
from levinscope.engine.searches.barren import may_outgrow_weights
from levinscope.engine.searches.judge import Examples
from levinscope.engine.searches.levin import template as t
from levinscope.engine.searches.levin.template import Template


def choose_witness(rules: Rules, examples: Examples, template: Template) -> None:
    """Takes the one whose weights are furthest from both ends, where small numbers point. Without one, or if a write
    could fault by its value, every write is wanted from the start."""
    writers = rules.table[rules.table["writes"] == p.WEIGHT]
    if not rules.numbers_weights or not examples.wanted.any() or any(may_outgrow_weights(rules, r) for r in writers):
        template.wanted[t.LEFT_OUT] = 1
        return
    from_ends = np.minimum(examples.on_bits, len(examples.target) - examples.on_bits)
    distances = np.minimum.reduceat(from_ends, examples.starts[:-1])
    witness = template.notes["witness"] = np.where(examples.wanted != 0, distances, -1).argmax()
    template.in_witness[examples.on_bits[examples.starts[witness] : examples.starts[witness + 1]]] = True


@jitable
def holds_harmless_number(template: Template, tape: Ints, address: int) -> bool:
    least, most = t.bounds_of(template, tape, address)
    count = len(template.in_witness)
    if not is_weight_number(least, count) or not is_weight_number(most, count):
        return False
    for number in range(least, most + 1):
        if template.in_witness[weight_index(number, count)]:
            return False
    return True


@jitable
def reads_harmless_number(template: Template, tape: Ints, cell: int) -> bool:
    """Whether the operand at `cell` does so in every program of the template."""
    if not template.blame[cell]:
        return holds_harmless_number(template, tape, tape[cell])
    for at in t.choices_of(template, cell):
        if not holds_harmless_number(template, tape, template.values[cell, at]):
            return False
    return True
