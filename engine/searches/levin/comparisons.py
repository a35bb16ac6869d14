"""One step of a template that compares. It gets by without knowing what its two cells hold, in four ways.

- Its outcome is known if the most that one can hold is on the right side of the least that the other can. Where the
  template has to be split, it is split by the outcome, and not into every value.
- If it jumps to the very next instruction, its outcome makes no difference.
- On its first turn, it is *assumed* to go each way in turn. That holds for later turns too, for as long as the work
  tape is not written, and for ever if it reads only the program.
- If it fills the tape it is *hoped* to jump, since a program that falls through it asks for more and is never counted.

The last two leave the run *unproved*. If it then fits, it is replayed until it rests on neither.
"""

from levinscope.engine.core.jit import Ints, jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Instruction, Registers, Rules, is_taken, jump
from levinscope.engine.searches import laps
from levinscope.engine.searches.levin import open_laps
from levinscope.engine.searches.levin import template as t
from levinscope.engine.searches.levin.template import BEYOND, NO_NEED, Need, Template
from levinscope.engine.searches.outcome import Memory
from levinscope.engine.searches.tree import SHORTEST_LIMIT


@jitable
def compare(
    rules: Rules,
    template: Template,
    memory: Memory,
    length: int,
    instruction: Instruction,
    now: Registers,
    is_plain: bool,
) -> tuple[Registers, Need]:
    """Takes the step, unless it needs something first. Both cells exist. It `is_plain` if it touches no blame."""
    tape, notes, (ip, _, a, b, c) = memory.tape, template.notes, instruction
    is_hoped = ip == notes["hope_at"] and not template.wanted[t.HOPE]
    taken, is_known = is_taken(tape[a], tape[b]), is_plain
    if not is_plain:
        taken, is_known = _outcome(template, tape, instruction)
    bit = 1 << t.blame_bit(ip) if ip >= -t.NEAR_CELLS else 0
    first_turn, is_assumed, assumed_taken = bit & ~notes["met"], notes["assumed"] & bit, notes["assumed_taken"] & bit
    blame, unproved, steers = t.READING + max(ip, 0), 0, False

    if ip >= 0 and c == ip + p.COMPARISON_SIZE and not template.blame[ip + 3] and not first_turn & is_assumed:
        taken = False
    elif is_hoped and (taken or not is_known):
        taken, unproved = True, t.HOPE
    elif is_known:
        if first_turn & is_assumed and taken != (assumed_taken != 0):
            return now, Need(t.IMPOSSIBLE, 0, 0, 0)
        steers = True
    elif template.wanted[blame]:
        return now, _need_to_tell(template, tape, ip)
    elif is_assumed:
        if not (first_turn or notes["undisturbed"] & bit or _reads_only_the_program(instruction)):
            return now, _need_for_later_turns(template, tape, length, ip, blame)
        taken, unproved = assumed_taken != 0, blame
    elif first_turn and now.steps < SHORTEST_LIMIT:  # every descendant has the time to get here, and so to check it
        return now, Need(t.ASSUMPTION, bit, 0, 0)
    else:
        return now, _need_to_tell(template, tape, ip)

    if taken and not is_plain and template.blame[ip + 3]:
        need = t.value_within(template, ip + 3, -now.used, length)
        if need.kind:
            return now, need
    notes["met"] |= bit
    notes["undisturbed"] |= first_turn
    notes["unproved"] = notes["unproved"] or unproved
    after = jump(now, c if taken else ip + p.COMPARISON_SIZE, length)
    if memory.lap["is_open"]:
        if steers:
            open_laps.note_path(rules, template, memory, instruction, after.ip)
        elif unproved == blame and not _reads_only_the_program(instruction):
            laps.note_steering(memory.lap, laps.EVERY_CELL)
            notes["lap_assumed"] = True  # an assumption does not outlive a write, even one that is undone
    return after, NO_NEED


@jitable
def _outcome(template: Template, tape: Ints, instruction: Instruction) -> tuple[bool, bool]:
    """Gives whether the comparison is taken, and whether that is known to be so in every program of the template."""
    ip = instruction.ip
    if instruction.a == instruction.b and not template.blame[ip + 1] and not template.blame[ip + 2]:
        return True, True
    (least_a, most_a), (least_b, most_b) = t.read_by(template, tape, ip + 1), t.read_by(template, tape, ip + 2)
    always = is_taken(most_a, least_b)
    return always, always or not is_taken(least_a, most_b)


@jitable
def _reads_only_the_program(instruction: Instruction) -> bool:
    """The tape holds the least value of an open operand, so this is true of every program of the template."""
    return min(instruction.ip, instruction.a, instruction.b) >= 0


@jitable
def _need_for_later_turns(template: Template, tape: Ints, length: int, ip: int, blame: int) -> Need:
    """An assumption has run out. It lasts for the programs that compare two of their own cells, so they are set apart.
    The rest must be told apart from the first turn on."""
    if ip >= 0 and min(template.last[ip + 1], template.last[ip + 2]) >= 0:
        return Need(t.SIDE, ip + 1 if tape[ip + 1] < 0 else ip + 2, 0, length - 1)
    return t.replay_for(blame)


@jitable
def _need_to_tell(template: Template, tape: Ints, ip: int) -> Need:
    """Until one side is known, it is a's content. Then it is whether the other side makes the comparison jump."""
    (least_a, most_a), (least_b, most_b) = t.read_by(template, tape, ip + 1), t.read_by(template, tape, ip + 2)
    if least_a == most_a:
        cell, kind, first, last = ip + 2, t.SIDE, least_a, BEYOND
    elif least_b == most_b:
        cell, kind, first, last = ip + 1, t.SIDE, -BEYOND, least_b
    else:
        cell, kind, first, last = ip + 1, t.VALUE, -BEYOND, BEYOND
    if template.blame[cell]:
        return Need(t.CONTENT_SIDE if kind == t.SIDE else t.CONTENT, cell, first, last)
    return Need(kind, tape[cell], first, last) if tape[cell] >= 0 else t.replay_for(template.blame[tape[cell]])
