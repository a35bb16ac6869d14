"""A run that is too long for `trial` is tried on the compiled machine, which can tell that no value saturates."""

from levinscope.engine.core.jit import Kernel
from levinscope.engine.machine import expressions as e
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.control_flow import Code
from levinscope.engine.machine.readable.trial import Trial
from levinscope.engine.machine.run import MachineState, Run
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.step import Registers, Rules, execute, fetch, with_status

MOST_STEPS = 2**22


def tried_on_machine(code: Code, machine: Machine) -> Trial | None:
    """A complete trial, if the run gets to its last weight or its step limit and no cell is ever full."""
    operations = {each.code for at in code.reachable for each in code.instructions[at].operations}
    stores = [sum(each.code == e.STORE for each in code.instructions[at].operations) for at in code.reachable]
    if operations & {e.PLUS, e.MINUS, e.TIMES} or max(stores) > 1:
        return None  # these can saturate and leave no trace in a cell
    run, limit = Run(code.cells, machine), min(machine.max_steps, MOST_STEPS)
    status = _run_unsaturated(run.rules, len(code.cells), limit, run.start())
    if status == p.WEIGHT_INDEX or (status == p.TIME_LIMIT and limit == machine.max_steps):
        return Trial(complete=True, out_of_time=status == p.TIME_LIMIT)
    return None


@Kernel
def _run_unsaturated(rules: Rules, length: int, limit: int, state: MachineState) -> int:
    """WEIGHT_INDEX if it gets to its last weight, and TIME_LIMIT if to `limit`, with no cell full on the way."""
    saved, tape, weights, _ = state
    now = Registers(saved[0], saved[1], saved[2], saved[3], saved[4])
    count = len(weights)
    while now.status == p.RUNNING and now.ip >= 0:
        at, row = now.ip, rules.table[tape[now.ip]]
        now, _place = execute(rules, tape, length, weights, now)
        if now.status != p.RUNNING:
            return p.RUNNING
        for operand in range(3):
            if row["stores"] >> operand & 1 and abs(tape[tape[at + 1 + operand]]) == rules.max_value:
                return p.RUNNING
        if now.written == count:
            return p.WEIGHT_INDEX
        now = with_status(now, fetch(rules, tape, length, limit, now))
    return now.status
