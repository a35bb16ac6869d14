"""Simulated annealing on a net's losses in a few episodes of a world, and on its bits."""

import math
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.chance import draw
from levinscope.engine.core.jit import Flags, Floats, Ints, Kernel, jitable
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.climb import mutable as m
from levinscope.engine.slim.climb import worlds_episodes as e
from levinscope.engine.slim.climb.worlds_moves import move, uniform

BIT_PRICE = 0.001  # in mean loss
SLACK = 0.3  # about how far two nets' losses in one episode differ by luck
MOST_MOVES = 4  # in one change
TICKS_PER_CHANGE = 20  # what making one counts as, even if no episode runs

KEPT, TRIED = range(2)


class Batch(NamedTuple):
    """The episodes that judge changes. `losses` and `consulted` hold the kept net's, and then the tried one's."""

    episodes: Ints  # rows of the starts
    losses: Floats
    consulted: Flags  # by episode and source: the task lists
    sources: Ints  # room for those whose connections may change


def new_batch(episodes: Ints, neurons: int) -> Batch:
    count = len(episodes)
    return Batch(episodes, np.zeros((2, count)), np.zeros((2, count, neurons), bool), np.zeros(neurons, np.int64))


class Schedule(NamedTuple):
    seed: int
    ticks: int  # after which no more changes are tried, so that with 0 the net is only run
    temperature: float = 0.0  # at first, in bits; it falls to 0
    sheds: bool = True  # whether changes go on once the whole batch is solved
    most_loss: float = math.inf  # in all, past which the net as given is not run further
    whole_matrix: bool = False


@Kernel
def anneal_in_world(
    net: m.MutableNet,
    activity: s.Activity,
    starts: e.Starts,
    batch: Batch,
    watch: e.Watch,
    units: Floats,
    schedule: Schedule,
) -> int:
    """Runs the net as it is, and then tries changes. Returns how many, or -1 if its loss was past the most."""
    count, change, sources, spent = len(batch.episodes), 0, 0, 0
    while change == 0 or spent < schedule.ticks:
        allowed, slack = schedule.most_loss, 0.0
        if change:
            stream, bits = draw(schedule.seed, change), m.net_bits(net)
            for number in range(min(MOST_MOVES, 1 + int(-0.8 * math.log(uniform(draw(stream, 0)))))):
                move(net, batch.sources, sources, units, draw(stream, 2 + number))
            heat = -schedule.temperature * (1 - spent / schedule.ticks) * math.log(uniform(draw(stream, 1)))
            allowed, slack = count * BIT_PRICE * (heat + bits - m.net_bits(net)), SLACK
        if _passes(net, activity, starts, batch, watch, change == 0 or schedule.whole_matrix, allowed, slack):
            m.keep(net)
            for row in range(count):
                _copy_row(batch, row, TRIED, KEPT)
            sources = _list_sources(net, batch, schedule.whole_matrix)
            if not schedule.sheds and _solves_all(batch):
                return change
        elif change:
            m.undo(net)
        else:
            return -1
        change += 1
        spent = watch.tally[e.TICKS] + TICKS_PER_CHANGE * change
    return change - 1


@jitable
def _passes(
    net: m.MutableNet,
    activity: s.Activity,
    starts: e.Starts,
    batch: Batch,
    watch: e.Watch,
    run_all: bool,
    allowed: float,
    slack: float,
) -> bool:
    """Whether the changed net's loss is at most `allowed` more than the kept one's.

    A change that begins much worse seldom ends better, so it is given up once it is behind by more than some slack.
    """
    count, worse = len(batch.episodes), 0.0
    limit = float(time_for(starts.steps, net.sizes[0]["connections"]))
    for row in range(count):
        if run_all or _is_due(net, batch, row):
            batch.losses[TRIED, row] = e.loss_of(net.wiring, activity, starts, batch.episodes[row], limit, watch)
            e.note_sources(activity, batch.consulted[TRIED], row)
        else:
            watch.tally[e.SPARED] += 1
            _copy_row(batch, row, KEPT, TRIED)
        worse += batch.losses[TRIED, row] - batch.losses[KEPT, row]
        if worse > allowed + slack * math.sqrt((row + 1) * (count - row - 1) / count):
            return False
    return True


@jitable
def time_for(steps: int, connections: int) -> int:
    """Enough for that many steps even if each uses every connection."""
    return steps * (1 + connections)


@jitable
def _solves_all(batch: Batch) -> bool:
    loss = 0.0
    for row in range(len(batch.episodes)):
        loss += batch.losses[KEPT, row]
    return loss == 0


@jitable
def _is_due(net: m.MutableNet, batch: Batch, row: int) -> bool:
    due = False
    for change in range(net.sizes[0]["changes"]):
        due |= batch.consulted[KEPT, row, net.changed[change, 0]]
    return due


@jitable
def _copy_row(batch: Batch, row: int, origin: int, copy: int) -> None:
    batch.losses[copy, row] = batch.losses[origin, row]
    for neuron in range(len(batch.sources)):
        batch.consulted[copy, row, neuron] = batch.consulted[origin, row, neuron]


@jitable
def _list_sources(net: m.MutableNet, batch: Batch, whole_matrix: bool) -> int:
    """Lists the neurons whose connections some episode consulted, and counts them."""
    count = 0
    for neuron in range(len(batch.sources)):
        listed = whole_matrix and neuron != net.frame.halt
        for row in range(len(batch.episodes)):
            listed |= batch.consulted[KEPT, row, neuron]
        batch.sources[count] = neuron
        count += listed
    return count
