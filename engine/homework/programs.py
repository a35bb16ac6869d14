"""Marks a program. Only its code counts: the primitives, the limits, the inputs and the target are the assignment's."""

from dataclasses import replace

import numpy as np

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jit import new_record
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.replay import PYTHON_TICKS
from levinscope.engine.core.text import signed
from levinscope.engine.homework.assignment import ProgramAssignment, ProgramCase, numbers
from levinscope.engine.homework.marks import Mark, Pace
from levinscope.engine.homework.reading import code_of
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.assembly import assemble
from levinscope.engine.machine.run import MachineState, Run
from levinscope.engine.machine.step import instruction_at, with_status
from levinscope.engine.searches import laps

FIRST_LOOK, LOOK_STEPS = 128, 96  # a run is watched for an endless loop at growing gaps, for so many steps


def mark_program(assignment: ProgramAssignment, source: str, pace: Pace) -> Work[Mark | None]:
    """None until the mark is known."""
    code = code_of(source)
    try:
        cells = assemble(code, assignment.machine.primitives).cells
    except InputError as error:
        yield Mark(False, str(error), posed=assignment.posed(code.strip("\n")))
        return
    code = code.strip("\n")
    if not cells:
        yield Mark(False, "the program is empty", 0, posed=assignment.posed(code))
        return
    cleared: list[int] = []
    # Sums come last, since a wrong weight says more than a wrong sum.
    for place, case in sorted(enumerate(assignment.cases), key=lambda each: bool(each[1].sums)):
        run = Run(cells, replace(assignment.machine, inputs=case.inputs))
        state = run.start()
        yield from _settle(run, state, case, pace)
        if mistake := _mistake(run, state, case):
            reason, weight = mistake
            if not case.is_target:
                reason = f"{assignment.name_of(place)} (inputs {numbers(case.inputs) or 'none'}): {reason}"
            mark = Mark(False, reason, len(cells), posed=assignment.posed(code, place), case=place, cleared=cleared)
            stuck = state.now.status == p.TIME_LIMIT and weight is None  # then the end shows no more than the start
            yield replace(mark, tick=min(state.now.steps, PYTHON_TICKS) if stuck else state.now.steps, weight=weight)
            return
        cleared.append(place)
    yield Mark(True, "", len(cells), posed=assignment.posed(code))


def _settle(run: Run, state: MachineState, case: ProgramCase, pace: Pace) -> Work[None]:
    """Runs until nothing can change the verdict. A weight that OUTPUT has written is final."""
    wanted = np.array(case.weights, np.int64)
    needed = max([len(wanted), *(max(on, default=0) + 1 for on, _ in case.sums)])
    look = FIRST_LOOK
    while not run.ended(state):
        before = state.now
        run.advance(state, before.steps + pace.slice_of(run))
        now = state.now
        final = min(now.written, len(wanted))
        if now.written >= needed or not np.array_equal(state.weights[:final], wanted[:final]):
            break
        pace.spend(run, now.steps - before.steps)
        if now.steps >= look and now.written == before.written:
            look = 16 * now.steps
            _skip_if_endless(run, state)
        yield None
    yield None


def _skip_if_endless(run: Run, state: MachineState) -> None:
    """Takes some steps. If they prove that the run will append no more weights, it leaps to near its step limit."""
    lap, lap_work = new_record(laps.LAP), np.zeros(run.machine.work_tape, np.int64)
    laps.forget_laps(lap, state.now, len(state.weights))
    for _ in range(LOOK_STEPS):
        if (before := state.now).status != p.RUNNING:
            return
        instruction = instruction_at(run.rules, state.tape, before.ip)
        with np.errstate(all="ignore"):
            place = run.step(state)[1]
        if (now := state.now).status != p.RUNNING or now.written > before.written:
            return
        if lap["is_open"]:
            laps.note_path(run.rules, lap, instruction, now.ip)
        if instruction.row["writes"] != p.POINTER:
            if lap["is_open"]:
                cells = laps.cells_written(instruction, place, before.used, now.used)
                laps.note_writes(lap, instruction, cells, place, state.weights)
        elif now.ip <= instruction.ip:
            if laps.completes_lap(lap, now) and (
                laps.only_counts(lap, False) or laps.leaves_all_as_found(lap, state.tape, lap_work)
            ):
                now = laps.skip_laps(lap, now, run.machine.max_steps, len(state.weights))
                state.registers[:] = with_status(now, p.TIME_LIMIT if now.steps >= run.machine.max_steps else p.RUNNING)
                return
            if laps.is_overdue(lap, now):
                laps.begin_lap(lap, now, state.tape, lap_work)


def _mistake(run: Run, state: MachineState, case: ProgramCase) -> tuple[str, int | None] | None:
    """The first, in words, and the index of its weight if that was written."""
    for index in np.flatnonzero(state.weights[: len(case.weights)] != case.weights)[:1].tolist():
        wanted = signed(case.weights[index])
        if not state.touched[index]:
            return f"{_ending(run, state)} without writing weight {index + 1:,}, which should be {wanted}", None
        reason = f"weight {index + 1:,} is {signed(int(state.weights[index]))}, not {wanted}"
        endless = run.rules.numbers_weights and state.now.status == p.TIME_LIMIT
        return f"{_ending(run, state)}, and {reason}" if endless else reason, index
    for on, wanted_total in case.sums:
        if (total := sum(state.weights[list(on)].tolist())) != wanted_total:
            reason = f"with inputs {numbers(on)} on, the net gives {signed(total)}, not {signed(wanted_total)}"
            unwritten = not state.touched[list(on)].all()
            return f"{_ending(run, state)}, and {reason}" if unwritten else reason, None
    return None


def _ending(run: Run, state: MachineState) -> str:
    if (now := state.now).status == p.TIME_LIMIT:
        return f"the run meets its time limit of {run.machine.max_steps:,} steps"
    return f"the run ends with {p.STATUSES[now.status]} at step {now.steps:,}"
