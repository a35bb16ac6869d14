"""A task as kernels take it, and the tests of a run's weights against it."""

from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Ints, jitable
from levinscope.engine.machine.tasks import Task


class Examples(NamedTuple):
    """The examples, sorted by their last on-bit, so that each can be judged once that weight is written."""

    target: Ints
    on_bits: Ints  # of every example, end to end
    starts: Ints  # where each example begins in `on_bits`
    wanted: Ints  # each example's right output
    settled: Ints  # settled[n]: how many examples the first n weights decide


class Output(NamedTuple):
    """Which weights a run has written: `stored` of them really, then the last `period` again, up to `written`."""

    written: int
    stored: int
    period: int


def examples_of(task: Task) -> Examples:
    examples = sorted(set(task.examples), key=lambda example: (example[-1], example))
    columns = (
        task.target,
        [bit for example in examples for bit in example],
        np.cumsum([0, *map(len, examples)]),
        [sum(task.target[bit] for bit in example) for example in examples],
        np.searchsorted([example[-1] for example in examples], np.arange(len(task.target) + 1)),
    )
    return Examples(*(np.array(column, np.int64) for column in columns))


@jitable
def stored_index(output: Output, index: int) -> int:
    """Where a written weight is to be found. If its lap was skipped, that is at its place in the last lap."""
    if index < output.stored:
        return index
    return output.stored - output.period + (index - output.stored) % output.period


@jitable
def weight(weights: Ints, output: Output, index: int) -> int:
    """The weight at that index, also where it is unwritten or its lap was skipped."""
    return weights[stored_index(output, index)] if index < output.written else 0


@jitable
def error_in(examples: Examples, weights: Ints, output: Output, example: int) -> int:
    """By how much the net's output is too low."""
    error = examples.wanted[example]
    for at in range(examples.starts[example], examples.starts[example + 1]):
        error -= weight(weights, output, examples.on_bits[at])
    return int(error)


@jitable
def passes(examples: Examples, weights: Ints, output: Output, first: int, stop: int) -> bool:
    """Whether that range of the examples comes out right."""
    for example in range(first, stop):
        if error_in(examples, weights, output, example):
            return False
    return True


@jitable
def generalizes(examples: Examples, weights: Ints, output: Output) -> bool:
    """Whether every weight is the target's, and not only the examples' sums."""
    for index in range(len(examples.target)):
        if weight(weights, output, index) != examples.target[index]:
            return False
    return True
