"""Prediction's kernel: it walks the tree of programs, and each that writes the sequence votes for a next value."""

import numpy as np

from levinscope.engine.core.jit import Ints, Kernel, Records, jitable
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.step import Rules
from levinscope.engine.searches.barren import NEW_WEIGHTS
from levinscope.engine.searches.judge import Examples, weight
from levinscope.engine.searches.outcome import fits, is_right_so_far
from levinscope.engine.searches.stack import Stack, copy, count_time_out, next_child, odds_of_child, push, run_child
from levinscope.engine.searches.tree import Subtree

LISTED = 3  # voters for each value
SLICE = 1_500_000
NO_VOTE = -1  # the last row holds the mass of the sequence itself
FIRST_ROWS = 16

VOTES = np.dtype([("value", np.int64), ("mass", np.float64), ("count", np.int64), ("chances", np.float64, LISTED)])


def new_votes(longest: int) -> tuple[Records, Ints]:
    """The `votes` and `best` of `collect_votes`, with no vote yet."""
    return np.zeros(FIRST_ROWS, VOTES), np.zeros((FIRST_ROWS, LISTED, 1 + longest), np.int64)


def with_room(votes: Records, best: Ints) -> tuple[Records, Ints]:
    """The same, with more rows if none is left for another value."""
    if not _is_full(votes):
        return votes, best
    more_votes = np.concatenate([votes[:NO_VOTE], np.zeros_like(votes), votes[NO_VOTE:]])
    return more_votes, np.concatenate([best[:NO_VOTE], np.zeros_like(best), best[NO_VOTE:]])


@jitable
def _is_full(votes: Records) -> bool:
    return bool(votes[NO_VOTE - 1]["count"])


@jitable
def _row_of(votes: Records, value: int) -> int:
    """A value that has no vote yet gets the first free row."""
    row = 0
    while votes[row]["count"] and votes[row]["value"] != value:
        row += 1
    votes[row]["value"] = value
    return row


@jitable
def _cast(votes: Records, best: Ints, row: int, chance: float, program: Ints) -> None:
    vote = votes[row]
    vote["mass"] += chance
    vote["count"] += 1
    weakest = 0
    for place in range(LISTED):
        weakest = place if vote["chances"][place] < vote["chances"][weakest] else weakest
    if chance > vote["chances"][weakest]:
        vote["chances"][weakest], best[row, weakest, 0] = chance, len(program)
        copy(program, best[row, weakest, 1:])


@Kernel
def collect_votes(
    rules: Rules,
    examples: Examples,
    stack: Stack,
    stem: Ints,
    longest: int,
    limit: int,
    depth: int,
    votes: Records,
    best: Ints,
) -> int:
    """Walks on from `depth` for one slice, or until `votes` is full. Gives the depth, or -1 when it is done.

    `votes` has a row for each value. `best` gets the length, and then the cells, of each value's likeliest voters.
    The stack counts the runs whose time ran out on the way to the sequence.
    """
    subtree, weights = Subtree(stem, longest), stack.memory.weights
    known, effort = len(weights) - 1, 0
    while depth >= 0 and effort < SLICE and not _is_full(votes):
        frame = stack.frames[depth]
        if not next_child(rules, subtree, stack, frame, NEW_WEIGHTS):
            depth -= 1
            continue
        result, _ = run_child(rules, examples, stack, depth, limit, limit)
        effort += 4 + result.effort
        written = result.end.written
        if result.wrong:
            continue
        if written >= known and fits(examples, weights, result):
            chance, program = 1 / odds_of_child(rules, stack, depth), stack.memory.tape[: frame["child_length"]]
            if frame["written"] < known:
                _cast(votes, best, NO_VOTE, chance, program)
            if written > known:
                _cast(votes, best, _row_of(votes, weight(weights, result.output, known)), chance, program)
                continue
        elif result.end.status == p.TIME_LIMIT and is_right_so_far(examples, weights, result):
            count_time_out(stack)
        if result.end.status == p.CONTINUE and frame["child_length"] < longest:
            depth += 1
            push(rules, stack, depth, result)
    return depth
