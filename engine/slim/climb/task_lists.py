"""A mutable net on its examples. After a change, only the examples on the changed connections' lists run again.

An example consults every connection from each of its sources, so the connections from one neuron share one list.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Flags, Floats, Ints, Records, jitable, record_type
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.climb.mutable import MutableNet
from levinscope.engine.slim.net import Example
from levinscope.engine.slim.tasks import Rows
from levinscope.engine.slim.wiring import Wiring

WORD = 32  # a list is a row of words, with a bit for each example
FOR_EVER = 2**62
TALLY = record_type("errors", "fresh_errors", "episodes", "saved", "ticks", "hardest")


class Examples(NamedTuple):
    """As kernels take them."""

    vectors: Floats  # of all examples, one after another
    starts: Ints  # where each example's vectors begin, and where the last one's end
    wanted: Flags  # by example and output
    firing: Ints  # how many outputs each example wants to fire
    limits: Floats  # each example's own time limit, or -1 for the net's


def packed(examples: Sequence[Example]) -> Examples:
    if isinstance(examples, Rows):  # each wants an output to fire, even if its class has none
        count, wanted = len(examples), examples.classes[:, None] == np.arange(examples.class_count)
        levels = np.require(examples.levels, np.float64, ["C", "W"])
        return Examples(levels, np.arange(count + 1), wanted, np.ones(count, np.int64), np.full(count, -1.0))
    wanted = np.array([example.outputs for example in examples], bool)
    return Examples(
        np.array([vector for example in examples for vector in example.inputs], np.float64),
        np.cumsum([0, *(len(example.inputs) for example in examples)]),
        wanted,
        wanted.sum(axis=1),
        np.array([-1 if example.time_limit is None else example.time_limit for example in examples], np.float64),
    )


def chosen(examples: Examples, places: Sequence[int]) -> Examples:
    """Only those examples, in that order."""
    rows, listed = [np.arange(*examples.starts[place : place + 2]) for place in places], list(places)
    vectors, starts = examples.vectors[np.concatenate(rows)], np.cumsum([0, *map(len, rows)])
    return Examples(vectors, starts, examples.wanted[listed], examples.firing[listed], examples.limits[listed])


class TaskLists(NamedTuple):
    """The fresh arrays hold what `rerun` found, until `accept` takes it over."""

    lists: Ints  # by neuron: the examples in which it was a source
    errors: Ints  # by example; see `errors_in`
    due: Ints  # the examples that are to run again
    fresh_lists: Ints
    fresh_errors: Ints
    tally: Records  # one record of TALLY: the sums of the errors, and the work done and saved


def task_lists(net: MutableNet, examples: Examples) -> TaskLists:
    """They are empty until every example has been made due, run and accepted."""
    neurons, count = len(net.degree), len(examples.limits)
    lists, errors = np.zeros((neurons, -(-count // WORD)), np.int64), np.zeros(count, np.int64)
    return TaskLists(lists, errors, lists[0].copy(), lists.copy(), errors.copy(), np.zeros(1, TALLY))


@jitable
def run_example(
    wiring: Wiring, activity: s.Activity, examples: Examples, example: int, limit: float, spare_steps: int
) -> None:
    """Runs an episode by Spread, but gives up so many steps after the last input vector."""
    vectors = examples.vectors[examples.starts[example] : examples.starts[example + 1]]
    limit = limit if examples.limits[example] < 0 else examples.limits[example]
    s.reset(activity)
    while activity.counts[s.STATUS] == s.RUNNING and activity.counts[s.STEP] < len(vectors) + spare_steps:
        s.proceed(wiring, activity, vectors, limit, FOR_EVER)


@jitable
def errors_in(wiring: Wiring, activity: s.Activity, examples: Examples, example: int) -> int:
    """How many outputs the episode got wrong. One that did not halt when it should has all wrong, and one more."""
    counts, outputs = activity.counts, len(wiring.outputs)
    if counts[s.STATUS] != s.HALTED or counts[s.STEP] < examples.starts[example + 1] - examples.starts[example]:
        return outputs + 1
    errors = int(examples.firing[example])
    for place in range(counts[s.FIRED]):
        output = activity.fired[place] - wiring.halt - 1
        if 0 <= output < outputs:
            errors += -1 if examples.wanted[example, output] else 1
    return errors


@jitable
def is_listed(listed: Ints, example: int) -> bool:
    return bool(listed[example // WORD] >> example % WORD & 1)


@jitable
def is_consulted(lists: TaskLists, source: int) -> bool:
    """Whether any example consulted the connections from that neuron."""
    any_word = 0
    for word in lists.lists[source]:
        any_word |= word
    return any_word != 0


@jitable
def make_due(net: MutableNet, lists: TaskLists, everything: bool) -> None:
    """Marks the examples that the net's pending changes can affect, or else all."""
    for word in range(len(lists.due)):
        due = -1 if everything else 0
        for change in range(net.sizes[0]["changes"]):
            due |= lists.lists[net.changed[change, 0], word]
        lists.due[word] = due


@jitable
def rerun(
    wiring: Wiring, activity: s.Activity, examples: Examples, lists: TaskLists, spare_steps: int, most_errors: float
) -> bool:
    """Runs the examples that are due, and says whether all examples then have at most so many errors.

    It stops as soon as they cannot. The example that stopped it runs first next time, since it often does so again.
    """
    tally, count = lists.tally[0], len(lists.errors)
    errors, saved = tally["errors"], count
    for example in range(count):
        if is_listed(lists.due, example):
            errors, saved = errors - lists.errors[example], saved - 1
    tally["saved"] += saved
    for neuron in range(len(lists.fresh_lists)):
        for word in range(len(lists.due)):
            lists.fresh_lists[neuron, word] = 0
    example = tally["hardest"]
    for _ in range(count):
        if errors > most_errors:
            break
        if is_listed(lists.due, example):
            run_example(wiring, activity, examples, example, np.inf, spare_steps)
            lists.fresh_errors[example] = errors_in(wiring, activity, examples, example)
            errors += lists.fresh_errors[example]
            for place in range(activity.counts[s.TRACE]):
                lists.fresh_lists[activity.trace[s.MEMBER, place], example // WORD] |= 1 << example % WORD
            tally["episodes"] += 1
            tally["ticks"] += activity.counts[s.TICK]
            if errors > most_errors:
                tally["hardest"] = example
        example = example + 1 if example + 1 < count else 0
    tally["fresh_errors"] = errors
    return bool(errors <= most_errors)


@jitable
def accept(lists: TaskLists) -> None:
    """Takes over the results of a `rerun` that said yes."""
    for neuron in range(len(lists.lists)):
        for word in range(len(lists.due)):
            lists.lists[neuron, word] = lists.lists[neuron, word] & ~lists.due[word] | lists.fresh_lists[neuron, word]
    for example in range(len(lists.errors)):
        if is_listed(lists.due, example):
            lists.errors[example] = lists.fresh_errors[example]
    lists.tally[0]["errors"] = lists.tally[0]["fresh_errors"]
