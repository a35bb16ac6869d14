"""Judges the weights of a template, as `judge.py` does for one program, as far as blame allows."""

from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Ints, jitable
from levinscope.engine.searches.judge import Examples, Output, stored_index, weight
from levinscope.engine.searches.levin.template import BEYOND

# A sum of blamed weights is an integer, with a digit for each of the first weights: how often it is in the sum.
DIGIT_BITS, DIGITS = 3, 20
NO_SUM = -1  # for a sum that has no such form


class Demands(NamedTuple):
    """What is true of the weights that any fit appends."""

    fewest: int  # there are at least this many
    low: int  # one of them is no more than this
    high: int  # and one is no less than this


NO_DEMANDS = Demands(0, BEYOND, -BEYOND)


def demands_of(examples: Examples) -> Demands:
    """An example that wants something other than 0 needs one of its weights written.

    One of an example's weights is at least their mean, and one is at most that. Such a weight was appended if it
    cannot be 0, or if every fit appends all of that example's weights.
    """
    starts, sizes = examples.starts[:-1], np.diff(examples.starts)
    first_bits, last_bits = np.minimum.reduceat(examples.on_bits, starts), np.maximum.reduceat(examples.on_bits, starts)
    fewest = int(first_bits[examples.wanted != 0].max(initial=-1)) + 1
    floors, ceilings, is_written = examples.wanted // sizes, -(-examples.wanted // sizes), last_bits < fewest
    low = floors[is_written | (floors < 0)].min(initial=BEYOND)
    high = ceilings[is_written | (ceilings > 0)].max(initial=-BEYOND)
    return Demands(fewest, int(low), int(high))


@jitable
def judge_examples(
    examples: Examples, weights: Ints, blames: Ints, output: Output, first: int, stop: int, repeats: bool
) -> tuple[bool, int]:
    """Gives whether one of that range of examples fails for every program of the template, and if none does, the
    blame for the first that cannot be judged yet.

    If skipped laps are known to repeat their blamed weights, two examples may add up the very same ones. Then one
    of them fails, unless both lack the same.
    """
    first_blame, last_sum, last_lack = 0, NO_SUM, 0
    for example in range(first, stop):
        lack, blame, blamed_sum = _lack_of(examples, weights, blames, output, example)
        if not blame:
            if lack:
                return True, 0
        elif repeats and blamed_sum != NO_SUM and blamed_sum == last_sum and lack != last_lack:
            return True, 0
        else:
            first_blame, last_sum, last_lack = first_blame or blame, blamed_sum, lack
    return False, first_blame


@jitable
def _lack_of(examples: Examples, weights: Ints, blames: Ints, output: Output, example: int) -> tuple[int, int, int]:
    """Gives by how much an example's known weights fall short, the first blame among the others, and their sum."""
    start, stop = examples.starts[example], examples.starts[example + 1]
    lack, blame, blamed_sum = examples.wanted[example], 0, 0 if stop - start < 1 << DIGIT_BITS else NO_SUM
    for at in range(start, stop):
        if examples.on_bits[at] < output.written:
            index = stored_index(output, examples.on_bits[at])
            if not blames[index]:
                lack -= weights[index]
            else:
                blame = blame or blames[index]
                has_digit = index < DIGITS and blamed_sum != NO_SUM
                blamed_sum = blamed_sum + (1 << DIGIT_BITS * index) if has_digit else NO_SUM
    return int(lack), blame, blamed_sum


@jitable
def judge_weights(examples: Examples, weights: Ints, blames: Ints, output: Output) -> tuple[bool, int]:
    """The same for the weights themselves: whether one surely differs from the target's, or else the first blame."""
    first_blame = 0
    for index in range(len(examples.target)):
        blame = weight(blames, output, index)
        if not blame and weight(weights, output, index) != examples.target[index]:
            return True, 0
        first_blame = first_blame or blame
    return False, first_blame
