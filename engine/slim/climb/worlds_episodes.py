"""Many episodes of a changing net in a world, each with a loss that says how far it was from solved."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Flags, Floats, Ints, jitable
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.wiring import Wiring
from levinscope.engine.slim.world import World

PLACES = 4096  # that are told apart, as values of a state's first number
FOR_EVER = 2**62
LEAST_LOSS = 0.1  # of an episode that is not solved


class Starts(NamedTuple):
    """How some episodes of a world begin, a row for each."""

    states: Ints
    senses: Floats
    steps: int  # the most that a net needs


def starts_of(world: World, seeds: Iterable[int]) -> Starts:
    states, senses, _ = zip(*map(world.begun, seeds), strict=True)
    return Starts(np.array(states), np.array(senses), world.steps)


class Watch(NamedTuple):
    """What is noted while episodes run."""

    tally: Ints  # the episodes, their instructions, and the episodes that were spared
    visits: Ints  # for each place, the number of the last episode that came there
    world: Ints  # an earlier state of this episode,
    fired: Ints  # and the neurons that had fired then, followed by -1
    no_vectors: Floats


EPISODES, TICKS, SPARED = range(3)


def new_watch(starts: Starts, neurons: int) -> Watch:
    tally, visits, fired = (np.zeros(size, np.int64) for size in (3, PLACES, neurons + 1))
    return Watch(tally, visits, starts.states[0].copy(), fired, np.zeros((1, 0)))


@jitable
def loss_of(wiring: Wiring, activity: s.Activity, starts: Starts, episode: int, limit: float, watch: Watch) -> float:
    """Runs one episode. The loss is 0 if it is solved, and otherwise falls from 1 with each new place that it reached.

    An episode that comes round to an earlier state would only go on until its time limit, so it is cut short.
    """
    counts = activity.counts
    s.reset(activity)
    for cell in range(len(activity.world)):
        activity.world[cell] = starts.states[episode, cell]
    for sense in range(len(activity.senses)):
        activity.senses[sense] = starts.senses[episode, sense]
    watch.tally[EPISODES] += 1
    places = idle = 0
    while counts[s.STATUS] == s.RUNNING:
        place, idle = activity.world[0] % PLACES, idle + 1
        if watch.visits[place] != watch.tally[EPISODES]:
            watch.visits[place], places, idle = watch.tally[EPISODES], places + 1, 0
        elif idle > 1 and _repeats(activity, watch):
            break
        elif idle & (idle - 1) == 0:  # at each power of two, which finds a cycle of any length (Brent's method)
            _remember(activity, watch)
        s.proceed(wiring, activity, watch.no_vectors, limit, FOR_EVER)
    watch.tally[TICKS] += counts[s.TICK]
    if counts[s.AT_GOAL] and counts[s.STATUS] in (s.HALTED, s.WORLD_ENDED):
        return 0.0
    return max(LEAST_LOSS, 1 - (1 - LEAST_LOSS) * math.log(places) / math.log(starts.steps))


@jitable
def note_sources(activity: s.Activity, consulted: Flags, row: int) -> None:
    """Marks the neurons whose connections the last episode consulted."""
    for neuron in range(consulted.shape[1]):
        consulted[row, neuron] = False
    for place in range(activity.counts[s.TRACE]):
        consulted[row, activity.trace[s.MEMBER, place]] = True


@jitable
def _remember(activity: s.Activity, watch: Watch) -> None:
    for cell in range(len(activity.world)):
        watch.world[cell] = activity.world[cell]
    for place in range(activity.counts[s.FIRED]):
        watch.fired[place] = activity.fired[place]
    watch.fired[activity.counts[s.FIRED]] = -1


@jitable
def _repeats(activity: s.Activity, watch: Watch) -> bool:
    for cell in range(len(activity.world)):
        if watch.world[cell] != activity.world[cell]:
            return False
    for place in range(activity.counts[s.FIRED]):
        if watch.fired[place] != activity.fired[place]:
            return False
    return bool(watch.fired[activity.counts[s.FIRED]] == -1)
