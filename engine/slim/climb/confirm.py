"""What a draft does on examples under the plain rules, with the time limit that it is handed out with."""

from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Flags, Floats, Kernel
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.climb.draft import Draft, net_of
from levinscope.engine.slim.climb.task_lists import FOR_EVER, Examples, errors_in, run_example
from levinscope.engine.slim.net import DEFAULT_TIME_LIMIT, MAX_TIME_LIMIT
from levinscope.engine.slim.tasks import NetTask
from levinscope.engine.slim.wiring import Wiring, wiring_of


def time_limit_for(draft: Draft, steps: int) -> int:
    """Enough for that many steps even if each uses every connection, and at least the usual limit."""
    return min(MAX_TIME_LIMIT, max(DEFAULT_TIME_LIMIT, steps * (1 + len(draft.wires))))


class Confirmed(NamedTuple):
    solved: Flags  # by example
    totals: Floats  # by example and output, in the episode's last step
    ticks: int


def confirmed(task: NetTask, draft: Draft, examples: Examples, time_limit: float) -> Confirmed:
    wiring, _ = wiring_of(net_of(task, draft, with_examples=False))
    solved, totals = np.zeros(len(examples.limits), bool), np.zeros(examples.wanted.shape)
    ticks = _run_all(wiring, s.quiet(wiring, len(wiring.group)), examples, float(time_limit), solved, totals)
    return Confirmed(solved, totals, int(ticks))


def solved_examples(task: NetTask, draft: Draft, examples: Examples, time_limit: float) -> Flags:
    return confirmed(task, draft, examples, time_limit).solved


@Kernel
def _run_all(
    wiring: Wiring, activity: s.Activity, examples: Examples, limit: float, solved: Flags, totals: Floats
) -> int:
    ticks = 0
    for example in range(len(solved)):
        run_example(wiring, activity, examples, example, limit, FOR_EVER)
        solved[example] = errors_in(wiring, activity, examples, example) == 0
        ticks += activity.counts[s.TICK]
        for place in range(activity.counts[s.NEW]):
            output = activity.new[s.MEMBER, place] - wiring.halt - 1
            if 0 <= output < len(wiring.outputs):
                totals[example, output] = activity.total[place]
    return ticks
