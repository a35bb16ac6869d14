"""Skips the laps of a template's run, by the notes of `laps.py`, for every program of the template at once.

An open operand counts for every cell that it may name, and a cell is as the lap found it only if its blame is too.

One more kind of lap is skipped here than in a census. A cell that a lap writes, but leaves as it found it, will be
written in the same way by every later lap, so long as no cell that has changed *feeds* another one. Only the cells that
have changed must then pass the test of `laps.only_counts`.
"""

from levinscope.engine.core.jit import jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Instruction, Registers, Rules
from levinscope.engine.searches import laps
from levinscope.engine.searches.barren import may_outgrow_weights
from levinscope.engine.searches.levin import template as t
from levinscope.engine.searches.levin.template import Template
from levinscope.engine.searches.outcome import Memory


@jitable
def note_path(rules: Rules, template: Template, memory: Memory, instruction: Instruction, next_ip: int) -> None:
    """Notes the work cells that could have sent a step another way, in any program of the template."""
    laps.note_path(rules, memory.lap, instruction, next_ip)
    laps.note_steering(memory.lap, t.work_cells_named(template, memory.tape, instruction.ip, instruction.row["steers"]))


@jitable
def note_step(
    rules: Rules,
    template: Template,
    memory: Memory,
    instruction: Instruction,
    before: Registers,
    after: Registers,
    place: int,
    is_plain: bool,
) -> None:
    """Notes any step but a comparison. `place` is what `execute` gave."""
    tape, lap, (ip, row, a, b, c) = memory.tape, memory.lap, instruction
    if row["writes"] == p.POINTER and ip >= 0:  # a JUMP in the program depends on nothing
        return
    laps.note_path(rules, lap, instruction, after.ip)
    cells = laps.cells_written(instruction, place, before.used, after.used)
    if row["stores"] and not row["drift"]:  # INCREMENT and DECREMENT feed only their own cell
        for operand, address in enumerate((a, b, c)):
            if row["reads"] >> operand & 1 and (address != place or row["writes"] != p.CELL or not is_plain):
                template.notes["feeding"] |= laps.cell_bit(address)
    if not is_plain:
        cells |= t.work_cells_named(template, tape, ip, row["stores"])
        if row["stores"] and not row["drift"]:
            template.notes["feeding"] |= t.work_cells_named(template, tape, ip, row["reads"])
        if row["steers"] | row["supplies"]:
            steers = row["steers"] | row["supplies"] * may_outgrow_weights(rules, row)
            laps.note_steering(lap, t.work_cells_named(template, tape, ip, steers))
            lap["supplying"] |= t.work_cells_named(template, tape, ip, row["supplies"])
    laps.note_writes(lap, instruction, cells, place, memory.weights)


@jitable
def after_backward_jump(template: Template, memory: Memory, now: Registers, wrong: bool, limit: int) -> Registers:
    """Skips the laps to come if the last one repeats, and otherwise may begin a new one."""
    tape, weights, lap, lap_work = memory
    if laps.completes_lap(lap, now) and (laps.only_counts(lap, wrong) or _changes_only_count(template, memory, wrong)):
        return laps.skip_laps(lap, now, limit, len(weights))
    if laps.is_overdue(lap, now):
        laps.begin_lap(lap, now, tape, lap_work)
        laps.save_work(template.blame, template.lap_blame, now.used)
        template.notes["lap_assumed"], template.notes["feeding"] = False, 0
    return now


@jitable
def repeats_weights(memory: Memory) -> bool:
    """Whether the laps that were skipped append the same weights even where those are blamed. If the lap wrote a cell
    that supplies them, they may only have the same blame."""
    return not (memory.lap["risen"] | memory.lap["fallen"]) & memory.lap["supplying"]


@jitable
def _changes_only_count(template: Template, memory: Memory, wrong: bool) -> bool:
    tape, _, lap, lap_work = memory
    if template.notes["lap_assumed"] or (lap["altered_weight"] and lap["read_weight"]):
        return False
    changed = 0
    for cell in range(lap["used"]):
        if tape[-1 - cell] != lap_work[cell] or template.blame[-1 - cell] != template.lap_blame[cell]:
            changed |= laps.cell_bit(-1 - cell)
    return not changed & (template.notes["feeding"] | laps.disturbed_cells(lap, wrong))
