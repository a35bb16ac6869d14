"""One step of a template. It is taken only if it goes the same way for every program of the template.

Open values may be copied and computed with, which passes their blame on. Only what steers the run has to be known.
"""

from levinscope.engine.core.jit import Ints, jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Instruction, Registers, Rules, execute, weight_index
from levinscope.engine.searches.barren import may_outgrow_weights
from levinscope.engine.searches.judge import Examples
from levinscope.engine.searches.levin import open_laps
from levinscope.engine.searches.levin import template as t
from levinscope.engine.searches.levin.comparisons import compare
from levinscope.engine.searches.levin.operands import ALL_KNOWN, is_sure_to_fault, may_touch_blame, read_operands
from levinscope.engine.searches.levin.snapshots import note_numbered
from levinscope.engine.searches.levin.template import NO_NEED, Need, Template
from levinscope.engine.searches.outcome import Memory


@jitable
def open_step(
    rules: Rules,
    examples: Examples,
    template: Template,
    memory: Memory,
    length: int,
    instruction: Instruction,
    now: Registers,
) -> tuple[Registers, Need]:
    """Does what `execute` does, passes blame on, and notes the step in the lap. If the step needs something first, it
    is not taken."""
    tape, weights, (ip, row, a, b, _) = memory.tape, memory.weights, instruction
    operands, is_plain = ALL_KNOWN, not may_touch_blame(template, instruction, now.used)
    if is_plain:
        compares = row["compares"] and -now.used <= min(a, b) and max(a, b) < length
    elif template.blame[ip]:
        return now, t.value_within(template, ip, 0, len(rules.table) - 1)
    else:
        needed = row["steers"]
        if row["supplies"] and (may_outgrow_weights(rules, row) or _next_weight_decides(rules, examples, now)):
            needed |= row["supplies"]
        operands, need = read_operands(rules, template, tape, length, now.used, instruction, needed)
        if need.kind and not is_sure_to_fault(rules, template, tape, length, now.used, instruction):
            return now, need
        compares = row["compares"] and not need.kind
    if compares:
        return compare(rules, template, memory, length, instruction, now, is_plain)

    weight_number = tape[b] if row["reads_weight"] and -now.used <= b < length else 0
    after, place = execute(rules, tape, length, weights, now)
    if row["writes"] == p.POINTER:
        pass
    elif row["writes"] == p.STATEMENTS:
        template.notes["snapshot"] = t.NO_SNAPSHOT
        for index in range(now.written, after.written):  # these count even if a later statement ended the run
            template.weight_blame[index] = operands.weight_blame
        if after.status == p.RUNNING:
            for operand, address in enumerate((a, b, instruction.c)):
                if row["stores"] >> operand & 1:
                    _blame_written(template, tape, address, operands.blame)
    elif after.status == p.RUNNING:
        template.notes["snapshot"] = t.NO_SNAPSHOT
        if row["writes"] == p.WEIGHT:
            if rules.numbers_weights:
                note_numbered(template, place)
                memory.lap["altered_weight"] |= template.weight_blame[place] != operands.weight_blame
            template.weight_blame[place] = operands.weight_blame
        elif row["writes"] == p.TAPE_SIZE:
            template.notes["undisturbed"] = 0
            for cell in range(now.used, after.used):
                t.set_blame(template, -1 - cell, 0)
        elif row["reads_weight"]:
            _blame_written(template, tape, place, template.weight_blame[weight_index(weight_number, len(weights))])
        elif operands.open_target:
            for at in t.choices_of(template, operands.open_target):
                address = template.values[operands.open_target, at]
                _blame_written(template, tape, address, template.blame[address] or t.NAMED + operands.open_target)
        else:
            _blame_written(template, tape, place, operands.blame)
    if memory.lap["is_open"] and after.status == p.RUNNING:
        open_laps.note_step(rules, template, memory, instruction, now, after, place, is_plain)
    return after, NO_NEED


@jitable
def _next_weight_decides(rules: Rules, examples: Examples, now: Registers) -> bool:
    """Whether the next weight will be judged at once, so that it had better be known."""
    settled, written = examples.settled, now.written
    return bool(not rules.numbers_weights and written + 1 < len(settled) and settled[written] < settled[written + 1])


@jitable
def _blame_written(template: Template, tape: Ints, address: int, blame: int) -> None:
    t.set_blame(template, address, blame)
    template.notes["undisturbed"] = 0
    if blame:
        tape[address] = 0  # its content means nothing, and must not hide that a lap repeats
