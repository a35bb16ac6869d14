"""Runs a candidate program to its end, as every search through programs does. `docs/shortcuts.md` has the ideas.

The steps are those of `machine/step.py`. Around them, an example is judged as soon as its weights are final
(`judge.py`), and laps that repeat are skipped (`laps.py`).
"""

from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Ints, Record, jitable, new_record
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine import step
from levinscope.engine.machine.step import Instruction, Registers, Rules
from levinscope.engine.searches import laps
from levinscope.engine.searches.judge import Examples, Output, passes

NEVER = -1  # for `RunPlan.give_up_until`


class Memory(NamedTuple):
    """What a run writes to. Kernels allocate nothing, so one of these serves run after run."""

    tape: Ints
    weights: Ints
    lap: Record  # a `laps.LAP`
    lap_work: Ints  # the work cells as that lap began


class RunPlan(NamedTuple):
    """Where a run of the program on the tape goes on from, and for how long."""

    length: int  # of the program
    start: Registers
    wrong: bool  # whether an example had failed for good by then
    limit: int  # on the steps, counted from the program's very first
    give_up_until: int  # the run is given up if an example fails for good within this many steps


class Outcome(NamedTuple):
    end: Registers  # its status is still RUNNING if the run was given up before it ended
    output: Output
    wrong: bool  # whether an example has failed for good
    rewrote: bool  # whether a weight was written by number, so that the weights need restoring for another run
    effort: int  # the steps that were really taken


class Footprint(NamedTuple):
    """What a run touched, from which the census tells whether a sibling would run the same.

    The *newest* instruction is the one that the run starts at. A search that ignores this pays nothing for it,
    since the compiler drops it.
    """

    saw_a: bool  # whether any other instruction read the newest one's first operand, or ran it as code
    saw_b: bool  # the same for its second operand
    changed: int  # the set of work cells that were written


def new_memory(rules: Rules, weight_count: int, longest: int) -> Memory:
    tape = step.blank_tape(longest, rules.work_tape)
    return Memory(tape, np.zeros(weight_count, np.int64), new_record(laps.LAP), np.zeros(rules.work_tape, np.int64))


@jitable
def run_program(rules: Rules, examples: Examples, memory: Memory, plan: RunPlan) -> tuple[Outcome, Footprint]:
    """Runs the program until it ends, asks for more, or is given up."""
    tape, weights, lap, lap_work = memory
    length, now, wrong, limit, give_up_until = plan
    newest, seen, changed, rewrote = now.ip, 0, 0, False
    laps.forget_laps(lap, now, len(weights))
    while True:
        status = step.fetch(rules, tape, length, limit, now)
        if status != p.RUNNING:
            now = step.with_status(now, status)
            seen |= _program_bit(now.ip)  # as an opcode
            break
        instruction, before = step.instruction_at(rules, tape, now.ip), now
        if instruction.ip != newest and _may_see_past(instruction, newest):
            seen |= _cells_seen(instruction)
        now, place = step.execute(rules, tape, length, weights, now)
        if not wrong and wrote_final_weights(lap, before, now):
            first, stop = examples.settled[before.written], examples.settled[now.written]
            wrong = not passes(examples, weights, Output(now.written, now.written, 1), first, stop)
            if wrong and now.steps <= give_up_until:
                break
        if now.status != p.RUNNING:
            break

        if lap["is_open"]:
            laps.note_path(rules, lap, instruction, now.ip)
        if instruction.row["writes"] != p.POINTER:
            cells = laps.cells_written(instruction, place, before.used, now.used)
            changed |= cells
            rewrote |= rules.numbers_weights and instruction.row["writes"] == p.WEIGHT
            if lap["is_open"]:
                laps.note_writes(lap, instruction, cells, place, weights)
        elif now.ip <= instruction.ip:
            if laps.completes_lap(lap, now) and (
                laps.only_counts(lap, wrong) or laps.leaves_all_as_found(lap, tape, lap_work)
            ):
                now = laps.skip_laps(lap, now, limit, len(weights))
            elif laps.is_overdue(lap, now):
                laps.begin_lap(lap, now, tape, lap_work)
    effort = now.steps - plan.start.steps - lap["skipped"]
    result = Outcome(now, output_of(rules, lap, now, len(weights)), wrong, rewrote, effort)
    saw_a, saw_b = seen & _program_bit(newest + 1), seen & _program_bit(newest + 2)
    return result, Footprint(saw_a != 0, saw_b != 0, changed)


@jitable
def _program_bit(address: int) -> int:
    """A set of the program's cells is an integer, like a set of work cells. A census needs only the first 40."""
    return 1 << min(address, 62) if address >= 0 else 0


@jitable
def _may_see_past(instruction: Instruction, address: int) -> bool:
    """A quick test that spares most steps the work of `_cells_seen`, since few reach past the newest opcode."""
    ip, row, a, b, c = instruction
    return bool(max(ip + row["size"] - 1, a, b * (row["reads"] > 1), c * (row["reads"] > 3)) > address)


@jitable
def _cells_seen(instruction: Instruction) -> int:
    """The set of the program's cells that are a part of the instruction, or are read by it."""
    ip, row, a, b, c = instruction
    own = _program_bit(max(ip + row["size"], 0)) - _program_bit(max(ip, 0))  # the bits from one up to the other
    reads = row["reads"]
    return int(
        own | _program_bit(a) * (reads & 1) | _program_bit(b) * (reads >> 1 & 1) | _program_bit(c) * (reads >> 2)
    )


@jitable
def wrote_final_weights(lap: Record, before: Registers, now: Registers) -> bool:
    """Whether a step, even one that ended in a fault, wrote weights that can be judged at once. One that is written by
    number may yet be rewritten, and one that follows skipped laps is judged with theirs, at the end."""
    return bool(before.written < now.written <= lap["stored"])


@jitable
def output_of(rules: Rules, lap: Record, end: Registers, weight_count: int) -> Output:
    return Output(weight_count if rules.numbers_weights else end.written, lap["stored"], lap["period"])


@jitable
def first_unjudged(examples: Examples, result: Outcome) -> int:
    """The examples before this one were judged during the run."""
    return int(examples.settled[min(result.end.written, result.output.stored)])


@jitable
def fits(examples: Examples, weights: Ints, result: Outcome) -> bool:
    """Whether every example comes out right with the weights that the run left."""
    if result.wrong:
        return False
    return passes(examples, weights, result.output, first_unjudged(examples, result), len(examples.wanted))


@jitable
def is_right_so_far(examples: Examples, weights: Ints, result: Outcome) -> bool:
    """Whether every example that the weights appended so far decide comes out right."""
    first, stop = first_unjudged(examples, result), examples.settled[result.end.written]
    return not result.wrong and passes(examples, weights, result.output, first, stop)
