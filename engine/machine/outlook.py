"""What more time would do for a run that has reached its step limit, as far as a short look ahead can tell."""

import numpy as np

from levinscope.engine.core.text import counted
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.run import MachineState, Run
from levinscope.engine.machine.step import execute, fetch, with_status

LOOK_AHEAD = 500  # steps, which plain Python takes within a frame


def outlook(run: Run, state: MachineState) -> str:
    """A sentence. A run that comes back to the state that it is in is proved endless."""
    first = now = with_status(state.now, p.RUNNING)
    tape, weights, length = state.tape.copy(), state.weights.copy(), len(run.cells)
    work = slice(len(tape) - first.used, None)
    for steps in range(1, LOOK_AHEAD + 1):
        if fetch(run.rules, tape, length, now.steps + 1, now) == p.RUNNING:
            with np.errstate(all="ignore"):
                now, _ = execute(run.rules, tape, length, weights, now)
        if now.status != p.RUNNING or now.steps < first.steps + steps:
            return f"It would end within {counted(steps, 'more step')}."
        if (
            now._replace(steps=first.steps) == first
            and np.array_equal(tape[work], state.tape[work])
            and np.array_equal(weights, state.weights)
        ):
            return f"It is endless: its state repeats after {counted(steps, 'step')}."
    return "Whether it would ever end is undecided."
