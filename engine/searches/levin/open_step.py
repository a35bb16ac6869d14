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
from levinscope.engine.searches.levin.witness import reads_harmless_number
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
    may_leave_out = row["writes"] == p.WEIGHT and not template.wanted[t.LEFT_OUT]
    if is_plain:
        a_and_b_exist = -now.used <= min(a, b) and max(a, b) < length
    elif template.blame[ip]:
        return now, t.opcode_at(rules, template, ip)
    else:
        needed = 0 if may_leave_out else row["steers"]
        if row["supplies"] and (may_outgrow_weights(rules, row) or _next_weight_decides(rules, examples, now)):
            needed |= row["supplies"]
        operands, need = read_operands(rules, template, tape, length, now.used, instruction, needed)
        if need.kind and not is_sure_to_fault(rules, template, tape, length, now.used, instruction):
            return now, need
        a_and_b_exist = not need.kind
    if row["compares"] and a_and_b_exist:
        return compare(rules, template, memory, length, instruction, now, is_plain)
    if may_leave_out and a_and_b_exist:
        if reads_harmless_number(template, tape, ip + 2):
            return _leave_out(rules, template, memory, instruction, now), NO_NEED
        least, most = t.read_by(template, tape, ip + 2)
        if least < most:
            is_open = template.blame[ip + 2]
            return now, Need(t.NUMBER, ip + 2, -t.BEYOND, t.BEYOND) if is_open else t.value_of(template, tape, b)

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
            blame = template.weight_blame[weight_index(weight_number, len(weights))]
            _blame_written(template, tape, place, t.LEFT_OUT if template.notes["left_out"] else blame)
        elif operands.open_target:
            for at in t.choices_of(template, operands.open_target):
                address = template.values[operands.open_target, at]
                _blame_written(template, tape, address, address)
        else:
            _blame_written(template, tape, place, operands.blame)
    if memory.lap["is_open"] and after.status == p.RUNNING:
        open_laps.note_step(rules, template, memory, instruction, now, after, place, is_plain)
    return after, NO_NEED


@jitable
def _leave_out(rules: Rules, template: Template, memory: Memory, instruction: Instruction, now: Registers) -> Registers:
    """Steps over a harmless write. Its number steers the lap, as a later lap might have one that is not harmless."""
    after = Registers(p.RUNNING, now.ip + instruction.row["size"], now.steps + 1, now.used, now.written)
    memory.lap["altered_weight"] |= not template.notes["left_out"]
    template.notes["left_out"] = True
    if memory.lap["is_open"]:
        open_laps.note_path(rules, template, memory, instruction, after.ip)
    return after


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
