"""What a draft does on examples under the plain rules, with the time limit that it is handed out with."""

import numpy as np

from levinscope.engine.core.jit import Flags, Kernel
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.climb.draft import Draft, net_of
from levinscope.engine.slim.climb.task_lists import FOR_EVER, Examples, errors_in, run_example
from levinscope.engine.slim.net import DEFAULT_TIME_LIMIT, MAX_TIME_LIMIT
from levinscope.engine.slim.tasks import NetTask
from levinscope.engine.slim.wiring import Wiring, wiring_of


def time_limit_for(draft: Draft, steps: int) -> int:
    """Enough for that many steps even if each uses every connection, and at least the usual limit."""
    return min(MAX_TIME_LIMIT, max(DEFAULT_TIME_LIMIT, steps * (1 + len(draft.wires))))


def solved_examples(task: NetTask, draft: Draft, examples: Examples, time_limit: float) -> Flags:
    wiring, _ = wiring_of(net_of(task, draft, with_examples=False))
    solved = np.zeros(len(examples.limits), bool)
    _run_all(wiring, s.quiet(wiring, len(wiring.group)), examples, float(time_limit), solved)
    return solved


@Kernel
def _run_all(wiring: Wiring, activity: s.Activity, examples: Examples, limit: float, solved: Flags) -> None:
    for example in range(len(solved)):
        run_example(wiring, activity, examples, example, limit, FOR_EVER)
        solved[example] = errors_in(wiring, activity, examples, example) == 0
