"""PowerPlay's kernel: for one input sequence, the changes that make a new task solvable and lose no old one."""

from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Floats, Ints, Kernel, Record, Records, jitable
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.learning.rewiring import NEVER, add_wire, count_of
from levinscope.engine.slim.wiring import Wiring

UNFINISHED, INVENTED, EXHAUSTED = range(3)
INPUTS, OUTPUTS, HIDDEN = 12, 4, 4
HALT = INPUTS
SIZE = INPUTS + 1 + OUTPUTS + HIDDEN
TARGETS = SIZE - HALT
MOST_VECTORS = 3  # in a sequence
STRIDE = 8  # room for the nudges in a move's number
MOST_CHANGES = 4
SHORTEST = 3.0  # a step, a wire into halt and one into an output
TOGETHER = 0.75  # the chance that a change carries on from the one before it
LONGEST = 256.0  # no episode is given more time
SLACK = 4  # a new task may take this many times as long, so that its inputs can still gain wires
SPEED_UP = 0.75  # an old task must come down to this share of its time

# `sequence` holds the input vectors as bits, the first one lowest. `consulted` is the set of neurons that were
# sources, so the tasks with bit n are the list of n's connections.
TASK = np.dtype(
    [("sequence", np.int64), ("answer", np.int64), ("limit", np.float64), ("time", np.float64), ("consulted", np.int64)]
)
TALLY = np.dtype([(name, np.int64) for name in ("candidates", "rechecks", "without_lists", "changes")])


class Workspace(NamedTuple):
    """The net as it is being changed, the prior, and where the search among changes stands."""

    wiring: Wiring
    activity: s.Activity
    weights: Floats  # by source and target
    vectors: Floats
    nudges: Floats  # what a change may add to a weight
    chances: Floats  # of each, the likeliest first
    answer_novelty: Floats  # by answer: what it multiplies a candidate's probability by
    trace_novelty: Floats  # the same, by the set of consulted neurons that are not inputs
    recheck_time: Floats  # by source: what the tasks on its list take at present
    moves: Ints  # for each change being tried: its source, target and nudge, as one number
    before: Floats  # the weight that it replaced
    open_to: Ints  # the sources that it may choose from
    allowed_time: Floats  # the time that the candidate is allowed before it


class Ending(NamedTuple):
    answer: int  # -1 if it did not halt, or did so before its last vector
    time: float
    consulted: int


@jitable
def episode(work: Workspace, sequence: int, limit: float) -> Ending:
    activity, counts, length = work.activity, work.activity.counts, 0
    for row in range(MOST_VECTORS):
        length += int(sequence >> row * INPUTS != 0)
        for bit in range(INPUTS):
            work.vectors[row, bit] = sequence >> ((length - 1) * INPUTS + bit) & 1
    s.reset(activity)
    remembered = 0  # what fired in an earlier step, after which the input stayed as it is
    while counts[s.STATUS] == s.RUNNING:
        s.proceed(work.wiring, activity, work.vectors, limit, NEVER)
        fired = 0
        for place in range(counts[s.FIRED]):
            fired |= 1 << activity.fired[place]
        held = counts[s.STEP] - length + 1
        if held > 0 and fired == remembered:
            break  # it would go round for ever
        if held <= 0 or count_of(held) == 1:
            remembered = fired
    consulted = 0
    for place in range(counts[s.TRACE]):
        consulted |= 1 << activity.trace[s.MEMBER, place]
    answered = counts[s.STATUS] == s.HALTED and counts[s.STEP] >= length
    return Ending(s.answer_bits(work.wiring, activity) if answered else -1, activity.time[0], consulted)


@jitable
def set_weight(work: Workspace, source: int, target: int, weight: float) -> None:
    work.weights[source, target] = weight
    work.wiring.stop[source] = work.wiring.first[source]
    for each in range(HALT, SIZE):
        if work.weights[source, each] != 0:
            add_wire(work.wiring, source, each, work.weights[source, each], 1.0)


@jitable
def move_of(move: int) -> tuple[int, int, int]:
    """Its source, target and nudge."""
    return move // (TARGETS * STRIDE), HALT + move // STRIDE % TARGETS, move % STRIDE


@Kernel
def invent(
    work: Workspace, tasks: Records, sequence: int, own: int, allowance: float, tallies: Records, effort: int
) -> int:
    """Tries lists of changes to connections that the episode consults, in ascending order of those.

    `own` is the task that has this sequence, or -1. Goes on from `tally.changes`. After an invention,
    the net is left changed.
    """
    tally = tallies[0]
    depth = tally["changes"]
    for level in range(depth - 1, -1, -1):
        _undo(work, level)
    old = episode(work, sequence, LONGEST)
    for level in range(depth):
        apply_change(work, level)
    if depth == 0 and work.moves[0] < 0:
        work.open_to[0], work.allowed_time[0] = old.consulted, allowance
    for _ in range(effort):
        allowed = _next_move(work, depth) if depth < MOST_CHANGES else 0.0
        if not allowed:
            depth -= 1
            if depth < 0:
                return EXHAUSTED
            _undo(work, depth)
            continue
        apply_change(work, depth)
        depth += 1
        tally["changes"] = depth
        tally["candidates"] += 1
        new = episode(work, sequence, min(allowed, LONGEST))
        if _is_new(own, old, new):
            novelty = work.answer_novelty[new.answer] * work.trace_novelty[new.consulted >> INPUTS]
            if _keeps(work, tasks, depth, allowed * novelty - new.time, tally):
                return INVENTED
        work.allowed_time[depth], work.open_to[depth] = allowed, new.consulted
        work.moves[depth] = -1
        if new.consulted == work.open_to[depth - 1]:  # nothing new was woken, so order does not matter
            work.moves[depth] = work.moves[depth - 1]
    tally["changes"] = depth
    return UNFINISHED


@jitable
def _next_move(work: Workspace, depth: int) -> float:
    """Goes to the next change that the candidate can afford, and gives the time allowed with it, or 0 for none."""
    least = SHORTEST
    for level in range(depth):
        least = max(least, SHORTEST + work.recheck_time[move_of(work.moves[level])[0]])
    share = work.allowed_time[depth] / 2  # each change halves the probability
    if share * work.chances[0] < least:
        return 0.0
    move = work.moves[depth] + 1
    while work.open_to[depth] >> move_of(move)[0]:
        source, target, nudge = move_of(move)
        if not work.open_to[depth] >> source & 1:
            move = (source + 1) * TARGETS * STRIDE
            continue
        allowed = (
            share * _chance(work, depth, source, target) * work.chances[nudge] if nudge < len(work.nudges) else 0.0
        )
        possible = allowed >= max(least, SHORTEST + work.recheck_time[source])
        for level in range(depth):
            possible &= work.moves[level] // STRIDE != move // STRIDE
        if possible:
            work.moves[depth] = move
            return float(allowed)
        move += STRIDE - nudge
    return 0.0


@jitable
def _chance(work: Workspace, depth: int, source: int, target: int) -> float:
    """Of a change's connection. Changes mostly work together: on from a neuron just woken, or else into one target."""
    anywhere = 1 / (count_of(work.open_to[depth]) * TARGETS)
    if depth == 0:
        return anywhere
    woken = work.open_to[depth] & ~work.open_to[depth - 1]
    if woken:
        together = (woken >> source & 1) / (count_of(woken) * TARGETS)
    else:
        together = int(target == move_of(work.moves[depth - 1])[1]) / count_of(work.open_to[depth])
    return float(TOGETHER * together + (1 - TOGETHER) * anywhere)


@jitable
def apply_change(work: Workspace, level: int) -> None:
    source, target, nudge = move_of(work.moves[level])
    work.before[level] = work.weights[source, target]
    set_weight(work, source, target, work.before[level] + work.nudges[nudge])


@jitable
def _undo(work: Workspace, level: int) -> None:
    source, target, _ = move_of(work.moves[level])
    set_weight(work, source, target, work.before[level])


@jitable
def _is_new(own: int, old: Ending, new: Ending) -> bool:
    """A new sequence needs an answer that the old net did not give. An old one needs the same answer sooner."""
    if own >= 0:
        return new.answer == old.answer and new.time <= SPEED_UP * old.time
    return new.answer > 0 and new.answer != old.answer


@jitable
def _keeps(work: Workspace, tasks: Records, changes: int, time: float, tally: Record) -> bool:
    """Runs the tasks on the changed connections' lists again, if the candidate can pay and for as long as it can."""
    changed, expected = 0, 0.0
    for level in range(changes):
        source = move_of(work.moves[level])[0]
        changed, expected = changed | 1 << source, max(expected, work.recheck_time[source])
    if time < expected:
        return False
    for index in range(len(tasks)):
        task = tasks[index]
        tally["without_lists"] += 1
        if task["consulted"] & changed:
            tally["rechecks"] += 1
            ending = episode(work, task["sequence"], min(time, task["limit"]))
            time -= ending.time
            if ending.answer != task["answer"]:
                return False
    return True
