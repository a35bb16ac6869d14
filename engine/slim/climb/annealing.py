"""Simulated annealing on a net's errors and bits."""

import math

from levinscope.engine.core.chance import below, draw
from levinscope.engine.core.jit import Kernel
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.climb import mutable as m
from levinscope.engine.slim.climb import task_lists as t


@Kernel
def anneal(
    net: m.MutableNet,
    activity: s.Activity,
    examples: t.Examples,
    lists: t.TaskLists,
    seed: int,
    changes: int,
    whole: bool,
) -> None:
    halt, size = net.frame.halt, len(net.degree)
    for change in range(changes + 1):
        stream, before = draw(seed, change), m.net_bits(net) / 30 + lists.tally[0]["errors"]
        source, target = below(draw(stream, 0), size), halt + below(draw(stream, 1), size - halt)
        if change and source != halt and (whole or t.is_consulted(lists, source)):
            m.set_weight(net, source, target, below(draw(stream, 2), 5) - 2.0)
        allowed = before - m.net_bits(net) / 30 - 0.3 * math.log((draw(stream, 3) + 1.0) / 2.0**63)
        t.make_due(net, lists, whole or change == 0)
        if t.rerun(net.wiring, activity, examples, lists, 3, allowed if change else math.inf):
            t.accept(lists)
            m.keep(net)
        else:
            m.undo(net)
