"""Simulated annealing on a net's bits plus a price for each error. Spread runs every change that might be kept."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Floats, Kernel, jitable
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.climb import mutable as m
from levinscope.engine.slim.climb import task_lists as t
from levinscope.engine.slim.climb.climber import Effort
from levinscope.engine.slim.climb.draft import Draft, draft_of
from levinscope.engine.slim.climb.moves import Move, new_move, pick, propose
from levinscope.engine.slim.tasks import NetTask

SLICE = 1_000_000  # of work, between two returns from the kernel
SPARE_NEURONS = 3  # by which a net can grow in one annealing
# The slots of `progress`. Work is counted in Spread's ticks, and so that it is about in proportion to time.
CHANGES, WORK, BEST_ERRORS, BEST_BITS, BEST_CONNECTIONS = range(5)


class Schedule(NamedTuple):
    temperature: float  # in bits
    price: float  # of an error, in bits
    spare_steps: int  # after the last input vector, within which an episode must halt


class Annealing:
    """One run from a draft. Its best net has the fewest errors, and of those the fewest bits."""

    def __init__(
        self, task: NetTask, draft: Draft, examples: t.Examples, units: Floats, seed: int, whole_matrix: bool = False
    ) -> None:
        self.net, self.examples = m.mutable_net(task, draft, SPARE_NEURONS), examples
        self.lists = t.task_lists(self.net, examples)
        self._activity = s.quiet(self.net.wiring, len(self.net.degree))
        self._move = new_move(self.net, units, seed, whole_matrix)
        self._progress = np.array([0, 0, np.inf, np.inf, 0])
        self._best = np.zeros((len(self.net.wiring.target), 3))

    def run(self, schedule: Schedule, work: float) -> Iterator[None]:
        """Does that much more work, in slices, and at least as much again as the first run of all examples takes."""
        self.advance(schedule, 0)
        end = self.work + max(work, self.work if work else 0)
        while self.work < end:
            self.advance(schedule, min(end, self.work + SLICE))
            yield None

    def advance(self, schedule: Schedule, until: float) -> None:
        """Goes on until the work in all has come to that much."""
        state = self.net, self._activity, self.examples, self.lists, self._move
        _anneal(*state, schedule, float(until), self._progress, self._best)

    @property
    def work(self) -> float:
        """Spread's instructions so far, plus a charge for making each change and for keeping the lists."""
        return float(self._progress[WORK])

    @property
    def best(self) -> Draft:
        return draft_of(self.net.frame, self._best[: int(self._progress[BEST_CONNECTIONS])].tolist())

    @property
    def best_errors(self) -> int:
        return int(self._progress[BEST_ERRORS])

    @property
    def effort(self) -> Effort:
        tally = self.lists.tally[0]
        return Effort(int(self._progress[CHANGES]), int(tally["episodes"]), int(tally["saved"]), int(tally["ticks"]))


@Kernel
def _anneal(
    net: m.MutableNet,
    activity: s.Activity,
    examples: t.Examples,
    lists: t.TaskLists,
    move: Move,
    schedule: Schedule,
    until: float,
    progress: Floats,
    best: Floats,
) -> None:
    tally = lists.tally[0]
    while progress[WORK] < until or progress[WORK] == 0:
        first, most_errors, ticks, episodes = progress[WORK] == 0, np.inf, tally["ticks"], tally["episodes"]
        progress[WORK] += 30 + len(net.degree)
        if not first:
            bits = m.net_bits(net)
            _change(net, lists, move)
            if net.sizes[0]["changes"] == 0:
                continue
            progress[CHANGES] += 1
            # The luck is drawn before the examples run, so that they can stop as soon as it is used up.
            luck = -schedule.temperature * math.log((1 + pick(move, 1 << 30)) / (1 << 30))
            most_errors = tally["errors"] + (bits - m.net_bits(net) + luck) / schedule.price
        if most_errors < 0:
            m.undo(net)
            continue
        t.make_due(net, lists, first or move.state[0]["whole_matrix"] != 0)
        if t.rerun(net.wiring, activity, examples, lists, schedule.spare_steps, most_errors):
            t.accept(lists)
            m.keep(net)
            _note(net, tally["errors"], progress, best)
        else:
            m.undo(net)
        progress[WORK] += tally["ticks"] - ticks + 5 * (tally["episodes"] - episodes)
        progress[WORK] += (len(lists.errors) + lists.lists.size) // 8


@jitable
def _change(net: m.MutableNet, lists: t.TaskLists, move: Move) -> None:
    """Makes up to three moves. The later ones are mostly about the same neuron, to make up for the first."""
    state = move.state[0]
    state["target"] = -1
    for _ in range(3):
        propose(net, lists, move)
        for place in range(state["length"]):
            m.set_weight(net, move.ends[place, 0], move.ends[place, 1], move.weights[place])
        onward = pick(move, 8)
        if onward < 4:
            return
        if onward == 4:
            state["target"] = -1


@jitable
def _note(net: m.MutableNet, errors: int, progress: Floats, best: Floats) -> None:
    bits, wiring, count = m.net_bits(net), net.wiring, 0
    if errors < progress[BEST_ERRORS] or (errors == progress[BEST_ERRORS] and bits < progress[BEST_BITS] - 1e-6):
        for source in range(len(net.degree)):
            for wire in range(wiring.first[source], wiring.stop[source]):
                best[count, 0], best[count, 1], best[count, 2] = source, wiring.target[wire], wiring.weight[wire]
                count += 1
        progress[BEST_ERRORS], progress[BEST_BITS], progress[BEST_CONNECTIONS] = errors, bits, count
