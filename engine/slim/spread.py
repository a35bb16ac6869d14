"""Spread, one instruction at a time. It keeps state only for the neurons that it reaches.

A source uses all of its connections that are not 0, so the trace is kept as a list of sources.
"""

from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Floats, Ints, jitable
from levinscope.engine.slim.wiring import Wiring, group_of, multiplies, wire_at, wires_from
from levinscope.engine.slim.world import OVER, SOLVED
from levinscope.engine.slim.worlds import WORLDS, step_world

THRESHOLD = 0.5 - 1e-9  # so that 0.7 − 0.2 fires

LARGEST = float(np.finfo(float).max)  # even a total that overflows loses to a neuron that is made to fire

NO_FEED = -1  # the feed of a neuron that is not an input

RUNNING, HALTED, TIME_LIMIT, WORLD_ENDED = range(4)

# The slots of `Activity.counts`.
(
    STATUS,  # RUNNING, HALTED, TIME_LIMIT or WORLD_ENDED
    TICK,  # how many uses and ends of steps there have been
    STEP,  # how many steps have begun
    UNDER_WAY,  # whether the last of them has yet to end
    SOURCE,  # the place in `old` of the source that is sending
    WIRE,  # its next wire to look at
    OLD,  # the length of `old`
    NEW,  # of `new`
    FIRED,  # of `fired`
    TRACE,  # of `trace`
    AT_GOAL,  # whether the world, if there is one, is at its goal
    FORCED_STEP,  # the step in which the slots from FORCED on hold; 0 in a true run
    NEW_BASE,  # the base of the index into `new`; this slot and the next outlast a reset
    TRACE_BASE,  # and of that into `trace`
    FORCED,  # and on, by neuron: 1 if a fork makes it fire whatever its total, and -1 if it keeps it silent
) = range(15)

# The rows of an indexed list: its neurons, and a hash index into them. An entry of the index is a place plus the
# list's base, so raising the base empties the list without touching it.
MEMBER, SLOT = range(2)


class Activity(NamedTuple):
    counts: Ints
    time: Floats  # one number
    old: Ints  # this step's sources, in node order
    level: Floats
    new: Ints  # an indexed list of the neurons reached in this step
    total: Floats
    fired: Ints  # in the last finished step, in node order
    trace: Ints  # an indexed list of the neurons that have been sources
    turns: Ints  # in how many steps
    since: Ints  # the tick before its first
    leader: Ints  # of each group while neurons fire, and otherwise -1
    to_lead: Floats  # the total that it takes to lead a group
    world: Ints  # the environment's state, if there is one
    senses: Floats  # and the input vector that it supplies


def quiet(wiring: Wiring, capacity: int) -> Activity:
    """The state before an episode, with room for that many neurons in each list."""
    slots = 1 << (capacity - 1).bit_length()

    def ints(*shape: int) -> Ints:
        return np.zeros(shape, np.int64)

    activity = Activity(
        counts=ints(FORCED + len(wiring.group)),
        time=np.zeros(1),
        old=ints(capacity),
        level=np.zeros(capacity),
        new=ints(2, slots) - 1,
        total=np.zeros(capacity),
        fired=ints(capacity),
        trace=ints(2, slots) - 1,
        turns=ints(capacity),
        since=ints(capacity),
        leader=ints(wiring.groups) - 1,
        to_lead=np.full(wiring.groups, THRESHOLD),
        world=ints(0),
        senses=np.zeros(0),
    )
    if wiring.world >= 0:
        state, senses, outcome = list(WORLDS.values())[wiring.world].begun(wiring.seed)
        activity = activity._replace(world=state, senses=senses)
        activity.counts[AT_GOAL] = outcome & SOLVED
    return activity


@jitable
def reset(activity: Activity) -> None:
    """Forgets an episode, in a time that depends on nothing. An environment is its owner's to reset."""
    counts = activity.counts
    counts[NEW_BASE] += counts[NEW]
    counts[TRACE_BASE] += counts[TRACE]
    for place in range(NEW_BASE):
        counts[place] = 0
    activity.time[0] = 0.0


@jitable
def proceed(
    wiring: Wiring, activity: Activity, vectors: Floats, limit: float, until: int, forced: Ints | None = None
) -> bool:
    """Uses connections up to the tick `until`. If the step has none left before that, fires and says so.

    A search passes no `forced`, and so is compiled without any test for forks.
    """
    counts, new, total = activity.counts, activity.new, activity.total
    if not counts[UNDER_WAY]:
        begin_step(wiring, activity, vectors)
    while counts[SOURCE] < counts[OLD]:
        first, stop = wires_from(wiring, activity.old[counts[SOURCE]])
        level, base = activity.level[counts[SOURCE]], counts[NEW_BASE]
        wire, tick, reached, time = counts[WIRE], counts[TICK], counts[NEW], activity.time[0]
        while wire < stop and tick < until:
            target, weight, cost = wire_at(wiring, wire, first)
            wire += 1
            if weight != 0:
                tick += 1
                time += cost
                place = _place_in(new, base, reached, target)
                if place == reached:
                    reached += 1
                    total[place] = level * weight
                else:
                    total[place] = combined(total[place], level * weight, multiplies(wiring, target))
        counts[WIRE], counts[TICK], counts[NEW], activity.time[0] = wire, tick, reached, time
        if tick == until:
            return False
        _turn_to(wiring, activity, counts[SOURCE] + 1)
    _fire(wiring, activity, limit, forced)
    if wiring.world >= 0:
        outcome = step_world(wiring.world, activity.world, answer_bits(wiring, activity), activity.senses)
        counts[AT_GOAL] = outcome & SOLVED
        if outcome & OVER and counts[STATUS] != TIME_LIMIT:
            counts[STATUS] = WORLD_ENDED
    return True


@jitable
def begin_step(wiring: Wiring, activity: Activity, vectors: Floats) -> None:
    counts = activity.counts
    row = held_row(counts[STEP], len(vectors))
    count = given = fired = 0
    while given < len(wiring.given) or fired < counts[FIRED]:  # merges two lists that are in node order
        if fired == counts[FIRED] or (given < len(wiring.given) and wiring.given[given] < activity.fired[fired]):
            neuron, feed = wiring.given[given], wiring.feed[given]
            given += 1
        else:
            neuron, feed = activity.fired[fired], NO_FEED
            fired += 1
        level = level_of(feed, activity.senses, vectors, row)
        if level != 0:
            activity.old[count], activity.level[count] = neuron, level
            count += 1
    counts[NEW_BASE] += counts[NEW]
    counts[OLD], counts[NEW], counts[UNDER_WAY] = count, 0, 1
    counts[STEP] += 1
    activity.time[0] += 1
    _turn_to(wiring, activity, 0)


@jitable
def level_of(feed: int, senses: Floats, vectors: Floats, row: int) -> float:
    """What a source sends. An input has its place, `feed`, in the world's senses or else in a row of the vectors.

    A bias and a neuron that has fired send 1.
    """
    if feed < 0:
        return 1.0
    return float(senses[feed] if len(senses) else vectors[row, feed])


@jitable
def held_row(steps: int, vectors: int) -> int:
    """Which of so many input vectors holds after that many steps. The last one stays."""
    return min(steps, vectors - 1)


def levels(wiring: Wiring, vectors: Floats, steps: int) -> Floats:
    """What each neuron sends if it is a source after that many steps, in an episode without a world."""
    sent, row = np.ones(len(wiring.group)), held_row(steps, len(vectors))
    sent[wiring.given] = [level_of(feed, np.zeros(0), vectors, row) for feed in wiring.feed]
    return sent


@jitable
def answer_bits(wiring: Wiring, activity: Activity) -> int:
    """The outputs that fired in the last step, for nets with fewer than 63."""
    bits = 0
    for place in range(activity.counts[FIRED]):
        for output in range(len(wiring.outputs)):
            bits |= int(wiring.outputs[output] == activity.fired[place]) << output
    return bits


@jitable
def combined(total: float, amount: float, multiplying: bool) -> float:
    return total * amount if multiplying else total + amount


@jitable
def excites(total: float) -> bool:
    return total >= THRESHOLD


@jitable
def _turn_to(wiring: Wiring, activity: Activity, source: int) -> None:
    counts = activity.counts
    counts[SOURCE] = source
    if source < counts[OLD]:
        counts[WIRE] = wires_from(wiring, activity.old[source])[0]
        place = _place_in(activity.trace, counts[TRACE_BASE], counts[TRACE], activity.old[source])
        if place == counts[TRACE]:
            counts[TRACE] += 1
            activity.turns[place], activity.since[place] = 0, counts[TICK]
        activity.turns[place] += 1


@jitable
def _fire(wiring: Wiring, activity: Activity, limit: float, forced: Ints | None) -> None:
    counts, fired, leader, to_lead = activity.counts, activity.fired, activity.leader, activity.to_lead
    count, places, forcing = 0, counts[NEW], counts[FORCED_STEP] == counts[STEP]
    if forced is not None and forcing:
        places += len(forced)
    for place in range(places):
        if forced is not None and forcing:
            neuron, total = _forced_total(activity, forced, place)
        else:
            neuron, total = activity.new[MEMBER, place], activity.total[place]
        group = group_of(wiring, neuron)
        if total >= (THRESHOLD if group < 0 else to_lead[group]):
            if group < 0 or leader[group] < 0:
                fired[count] = neuron  # a group's first only holds the place for its leader
                count += 1
            if group >= 0 and (leader[group] < 0 or total > to_lead[group] or neuron < leader[group]):
                leader[group], to_lead[group] = neuron, total
    for place in range(count):
        group = group_of(wiring, fired[place])
        if group >= 0:
            fired[place], leader[group], to_lead[group] = leader[group], -1, THRESHOLD
        if fired[place] == wiring.halt:
            counts[STATUS] = HALTED
    _sort(activity.fired, count)
    counts[FIRED], counts[UNDER_WAY], counts[TICK] = count, 0, counts[TICK] + 1
    if activity.time[0] > limit:
        counts[STATUS] = TIME_LIMIT


@jitable
def _forced_total(activity: Activity, forced: Ints, place: int) -> tuple[int, float]:
    """A neuron, and the total by which it fires in a forked step. The forced ones count after those in `new`."""
    if place >= activity.counts[NEW]:
        neuron = place - activity.counts[NEW]
        return neuron, np.inf if forced[neuron] > 0 else -np.inf
    neuron = activity.new[MEMBER, place]
    return neuron, -np.inf if forced[neuron] else np.minimum(activity.total[place], LARGEST)


@jitable
def _place_in(listed: Ints, base: int, count: int, neuron: int) -> int:
    """The neuron's place in the indexed list. That is `count` if it has just been added."""
    mask = listed.shape[1] - 1
    home = neuron & mask
    while listed[SLOT, home] >= base:
        if listed[MEMBER, listed[SLOT, home] - base] == neuron:
            return int(listed[SLOT, home] - base)
        home = (home + 1) & mask
    listed[MEMBER, count], listed[SLOT, home] = neuron, base + count
    return count


@jitable
def _sort(values: Ints, count: int) -> None:
    """Shell sort, because numba's own allocates."""
    gap = count
    while gap > 1:
        gap = max(1, gap * 4 // 9)
        for end in range(gap, count):
            value, place = values[end], end
            while place >= gap and values[place - gap] > value:
                values[place] = values[place - gap]
                place -= gap
            values[place] = value
