"""Several subtasks in one net, and how closely the neurons of each lie together."""

import math
import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product
from statistics import fmean

import numpy as np

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import last
from levinscope.engine.slim.climb.draft import Draft, check_draft, frame_of, net_of
from levinscope.engine.slim.episode import Circuit
from levinscope.engine.slim.learning.placing import LENGTHS, SITES, Placed, uses_in, wire_used
from levinscope.engine.slim.net import Example, Net, check_time_limit
from levinscope.engine.slim.tasks import NetTask
from levinscope.engine.slim.trials import trials

INPUTS = 3  # of each subtask
MOST_SUBTASKS = 5
VECTORS = tuple(product((0, 1), repeat=INPUTS))[1:]  # all zeros would not say which subtask is meant
Answers = tuple[int, ...]  # of one subtask, for each of `VECTORS`


def random_subtasks(count: int, seed: int) -> tuple[Answers, ...]:
    """Truth tables in which every input matters."""
    usable = [answers for answers in product((0, 1), repeat=len(VECTORS)) if _needs_every_input((0, *answers))]
    return tuple(random.Random(seed).sample(usable, count))


def _needs_every_input(table: Sequence[int]) -> bool:
    return all(any(table[row] != table[row ^ 1 << bit] for row in range(len(table))) for bit in range(INPUTS))


def joint_task(subtasks: Sequence[Answers]) -> NetTask:
    """Each subtask has inputs and an output of its own. In its examples, those of the others are 0."""
    examples = []
    for before, answers in enumerate(subtasks):
        after = len(subtasks) - 1 - before
        for vector, answer in zip(VECTORS, answers, strict=True):
            inputs = (0,) * INPUTS * before + vector + (0,) * INPUTS * after
            examples.append(Example((inputs,), (0,) * before + (answer,) + (0,) * after))
    return NetTask("subtasks", tuple(examples))


def spread_of(sites: Collection[int]) -> float:
    """The mean distance between two of them."""
    return fmean(LENGTHS[a, b] for a, b in combinations(sites, 2))


@dataclass(frozen=True)
class PlacedNet:
    """The best net of one climb, and what is measured of it."""

    seed: int
    pays: bool  # for its wire
    subtasks: tuple[Answers, ...]
    best: Placed

    def __post_init__(self) -> None:
        if not (0 < len(self.subtasks) <= MOST_SUBTASKS and {len(each) for each in self.subtasks} == {len(VECTORS)}):
            raise InputError("these results are damaged: their subtasks are no truth tables")
        frame, sites = frame_of(self.task), self.best.sites
        check_draft(frame, self.draft)
        check_time_limit(self.best.time_limit)
        if not len(sites) == len({*sites} & {*range(len(SITES))}) == frame.first_hidden + self.draft.hidden:
            raise InputError("these results are damaged: not every neuron has a site of its own")

    @property
    def draft(self) -> Draft:
        return self.best.draft

    @cached_property
    def task(self) -> NetTask:
        return joint_task(self.subtasks)

    @cached_property
    def net(self) -> Net:
        """With its neurons in their places. If it pays for wire, a use costs its length."""
        net, sites = self._unplaced, self.best.sites
        net = replace(net, neurons=tuple(replace(n, pos=SITES[at]) for n, at in zip(net.neurons, sites, strict=True)))
        if not self.pays:
            return net
        costs = LENGTHS[np.take(sites, net.wires.source), np.take(sites, net.wires.target)]
        limit = math.ceil(net.time_limit * costs.max(initial=1))
        return replace(net, connections=replace(net.wires, cost=costs), time_limit=limit, costs_follow_distance=True)

    @cached_property
    def members(self) -> list[set[int]]:
        """For each subtask, its output and the neurons that send in its episodes. The bias is no subtask's."""
        turns = np.array([trial.turns for trial in last(trials(Circuit(self._unplaced)))])
        sent = [its.sum(axis=0) for its in np.split(turns, len(self.subtasks))]
        first_output = frame_of(self.task).first_output
        return [{*np.flatnonzero(row).tolist(), first_output + number} - {0} for number, row in enumerate(sent)]

    @cached_property
    def spread(self) -> float:
        """Of a subtask's neurons, as a mean over the subtasks."""
        return fmean(self._spread_of(neurons) for neurons in self.members)

    @cached_property
    def shuffled_spread(self) -> float:
        """What `spread` is on average if the subtasks' neurons are shuffled among the sites that they have."""
        return self._spread_of(set[int]().union(*self.members))

    @property
    def relative_spread(self) -> float:
        """1 by chance, and less if each subtask is gathered. A net that only shrinks as a whole stays at 1."""
        return self.spread / self.shuffled_spread

    @cached_property
    def wire(self) -> float:
        return wire_used(uses_in(self._unplaced), np.array(self.best.sites))

    @cached_property
    def _unplaced(self) -> Net:
        return net_of(self.task, self.draft, self.best.time_limit)

    def _spread_of(self, neurons: set[int]) -> float:
        return spread_of([self.best.sites[neuron] for neuron in sorted(neurons)])
