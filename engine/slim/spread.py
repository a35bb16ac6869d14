"""Spread, one instruction at a time. It keeps state only for the neurons that it reaches.

A source uses all of its connections that are not 0, so the trace is kept as a list of sources.
"""

from typing import NamedTuple

import numpy as np

from levinscope.engine.jit import Floats, Ints, jitable
from levinscope.engine.slim.wiring import Wiring, group_of, multiplies, wire_at, wires_from

THRESHOLD = 0.5
TOLERANCE = 1e-9  # so that 0.7 − 0.2 fires

RUNNING, HALTED, TIME_LIMIT = range(3)

# Places in `Activity.counts`. SOURCE is a place in `old`, and WIRE the next wire of that source to look at.
STATUS, TICK, STEP, UNDER_WAY, SOURCE, WIRE, OLD, NEW, FIRED, TRACE = range(10)

# The rows of a roll: a list of neurons with a hash index, which is emptied by forgetting its length.
MEMBER, HOME, SLOT = range(3)


class Activity(NamedTuple):
    counts: Ints
    time: Floats  # one number
    old: Ints  # this step's sources, in node order
    level: Floats
    new: Ints  # a roll of the neurons reached in this step
    total: Floats
    fired: Ints  # in the last finished step, in node order
    trace: Ints  # a roll of the neurons that have been sources
    turns: Ints  # in how many steps
    leader: Ints  # of each group


def quiet(capacity: int, groups: int) -> Activity:
    """The state before an episode, with room for that many neurons in each list."""
    slots = 1 << (capacity - 1).bit_length()

    def ints(*shape: int) -> Ints:
        return np.zeros(shape, np.int64)

    return Activity(
        *(ints(10), np.zeros(1), ints(capacity), np.zeros(capacity), ints(3, slots), np.zeros(capacity)),
        *(ints(capacity), ints(3, slots), ints(capacity), ints(groups)),
    )


@jitable
def reset(activity: Activity) -> None:
    for place in range(len(activity.counts)):
        activity.counts[place] = 0
    activity.time[0] = 0.0


@jitable
def instruction(wiring: Wiring, activity: Activity, vectors: Floats, limit: float) -> int:
    """Uses the next connection and gives its wire, or lets the neurons fire and gives -1."""
    counts = activity.counts
    if not counts[UNDER_WAY]:
        begin_step(wiring, activity, vectors)
    counts[TICK] += 1
    while counts[SOURCE] < counts[OLD]:
        source = counts[SOURCE]
        for wire in range(counts[WIRE], wires_from(wiring, activity.old[source])[1]):
            target, weight, cost = wire_at(wiring, wire)
            if weight != 0:
                counts[WIRE] = wire + 1
                activity.time[0] += cost
                _deliver(wiring, activity, target, activity.level[source] * weight)
                return wire
        _turn_to(wiring, activity, source + 1)
    _fire(wiring, activity, limit)
    return -1


@jitable
def begin_step(wiring: Wiring, activity: Activity, vectors: Floats) -> None:
    counts = activity.counts
    row = min(counts[STEP], len(vectors) - 1)
    count = given = fired = 0
    while given < len(wiring.given) or fired < counts[FIRED]:  # merges two lists that are in node order
        if fired == counts[FIRED] or (given < len(wiring.given) and wiring.given[given] < activity.fired[fired]):
            neuron, feed = wiring.given[given], wiring.feed[given]
            level = 1.0 if feed < 0 else vectors[row, feed]
            given += 1
        else:
            neuron, level = activity.fired[fired], 1.0
            fired += 1
        if level != 0:
            activity.old[count], activity.level[count] = neuron, level
            count += 1
    counts[OLD], counts[NEW], counts[UNDER_WAY] = count, 0, 1
    counts[STEP] += 1
    activity.time[0] += 1
    _turn_to(wiring, activity, 0)


@jitable
def combined(total: float, amount: float, multiplying: bool) -> float:
    return total * amount if multiplying else total + amount


@jitable
def excites(total: float) -> bool:
    return total >= THRESHOLD - TOLERANCE


@jitable
def _turn_to(wiring: Wiring, activity: Activity, source: int) -> None:
    counts = activity.counts
    counts[SOURCE] = source
    if source < counts[OLD]:
        counts[WIRE] = wires_from(wiring, activity.old[source])[0]
        place = _enrolled(activity.trace, counts[TRACE], activity.old[source])
        if place == counts[TRACE]:
            counts[TRACE] += 1
            activity.turns[place] = 0
        activity.turns[place] += 1


@jitable
def _deliver(wiring: Wiring, activity: Activity, neuron: int, amount: float) -> None:
    place = _enrolled(activity.new, activity.counts[NEW], neuron)
    if place == activity.counts[NEW]:
        activity.counts[NEW] += 1
        activity.total[place] = amount
    else:
        activity.total[place] = combined(activity.total[place], amount, multiplies(wiring, neuron))


@jitable
def _fire(wiring: Wiring, activity: Activity, limit: float) -> None:
    counts, new, total, leader = activity.counts, activity.new, activity.total, activity.leader
    count = 0
    for place in range(counts[NEW]):  # `fired` first collects the places of the excited
        if excites(total[place]):
            activity.fired[count] = place
            count += 1
            group = group_of(wiring, new[MEMBER, place])
            if group >= 0:
                leader[group] = place
    excited, count = count, 0
    for index in range(excited if wiring.groups else 0):
        place = activity.fired[index]
        group = group_of(wiring, new[MEMBER, place])
        if group >= 0 and _beats(activity, place, leader[group]):
            leader[group] = place
    for index in range(excited):
        place = activity.fired[index]
        neuron = new[MEMBER, place]
        group = group_of(wiring, neuron)
        if group < 0 or leader[group] == place:
            activity.fired[count] = neuron
            count += 1
            if neuron == wiring.halt:
                counts[STATUS] = HALTED
    _sort(activity.fired, count)
    counts[FIRED], counts[UNDER_WAY] = count, 0
    if activity.time[0] > limit:
        counts[STATUS] = TIME_LIMIT


@jitable
def _beats(activity: Activity, place: int, other: int) -> bool:
    if activity.total[place] == activity.total[other]:
        return bool(activity.new[MEMBER, place] < activity.new[MEMBER, other])
    return bool(activity.total[place] > activity.total[other])


@jitable
def _enrolled(roll: Ints, count: int, neuron: int) -> int:
    """The neuron's place in the roll. That is `count` if it has just been added."""
    mask = roll.shape[1] - 1
    home = neuron & mask
    while roll[SLOT, home] < count and roll[HOME, roll[SLOT, home]] == home:
        if roll[MEMBER, roll[SLOT, home]] == neuron:
            return int(roll[SLOT, home])
        home = (home + 1) & mask
    roll[MEMBER, count], roll[HOME, count], roll[SLOT, home] = neuron, home, count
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
