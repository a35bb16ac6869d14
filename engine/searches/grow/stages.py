"""Incremental search in its three stages: a short Levin search, the curriculum, and rounds on the target.

For a target of the user's own, prediction's proposers have a round before each of the first rounds of annealing.
"""

from contextlib import closing
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jobs import Work, last
from levinscope.engine.core.method import Resources
from levinscope.engine.machine.primitives import Status
from levinscope.engine.machine.run import Run
from levinscope.engine.machine.tasks import task
from levinscope.engine.searches.grow.population import Attempt, Population
from levinscope.engine.searches.grow.results import MOST_PROPOSED, MOST_ROUNDS, Grown, GrowSettings, Growth
from levinscope.engine.searches.grow.rounds import Rounds
from levinscope.engine.searches.grow.seeds import genome_of
from levinscope.engine.searches.levin.phases import run_phases
from levinscope.engine.searches.levin.results import SearchResult
from levinscope.engine.searches.propose import rounds as propose
from levinscope.engine.searches.propose.tapes.confirming import Confirmed

LEAST_PROPOSED = 2  # rounds; after those, the proposers go on only while no rule is known
CURRICULUM_ROUNDS = range(3, 13)  # for each of its tasks; it ends at the first of these that has a solution


def run_stages(start: Growth, resources: Resources) -> Work[Growth]:
    return _Stages(start, resources).run()


class _Checked(NamedTuple):
    """What a plain run shows of a program."""

    solution: Grown | None  # None if it does not fit
    rank: tuple[int, bool, int]  # the lowest is listed first


class _Stages:
    def __init__(self, start: Growth, resources: Resources) -> None:
        self._result, self._settings, self._resources = start, start.settings, resources
        self._checked = cache(partial(_check, start.settings))
        self._proposals: list[list[Confirmed]] = []  # by round

    def run(self) -> Work[Growth]:
        self._rounds_on_target().compile()
        Run((), self._settings.machine).compile()
        if self._wants_proposals():  # their first round compiles them, which must not use up the search's seconds
            last(self._proposers_round())
        yield from [self._result] if self._result.levin_done else self._levin_search()
        while name := self._result.curriculum_task:
            yield from self._learn(name)
        yield from self._grow()

    def _levin_search(self) -> Work[Growth]:
        search = self._result.levin_search or SearchResult(self._settings.for_levin_search())
        with closing(run_phases(search, self._resources)) as searches:
            for search in searches:
                yield replace(self._result, levin_search=search)
                if search.solutions and not search.unfinished:
                    break
        self._result = replace(self._result, levin_search=None, levin_done=True)
        for solution in search.solutions:
            self._offer(tuple(solution.program))

    def _learn(self, name: str) -> Work[Growth]:
        earlier = task(name, "all", self._settings.seed)
        machine = replace(self._settings.machine, weight_count=len(earlier.target))
        rounds = Rounds(earlier, machine, self._result.donors, self._resources.threads)
        population = self._result.population
        while population.rounds < CURRICULUM_ROUNDS[-1]:
            if population.rounds in CURRICULUM_ROUNDS and rounds.solves(population.pool[0]):
                break
            with closing(rounds.next_round(population)) as slices:
                for population, _ in slices:
                    yield replace(self._result, population=population)
        donors = *self._result.donors, population.pool[0].genome
        self._result = replace(self._result, donors=donors, population=Population())

    def _grow(self) -> Work[Growth]:
        rounds = self._rounds_on_target()
        while self._result.rounds < (self._settings.rounds or MOST_ROUNDS):
            if self._wants_proposals():
                yield from self._propose(rounds)
            with closing(rounds.next_round(self._result.population)) as slices:
                for population, solved in slices:
                    if population is not self._result.population:
                        self._adopt(population)
                    for attempt in solved:
                        self._offer(attempt.cells)
                    yield self._result

    def _wants_proposals(self) -> bool:
        """On the built-in tasks, annealing alone is quicker."""
        result, settings = self._result, self._settings
        if settings.task.name or not settings.shown or result.proposed > min(result.rounds, MOST_PROPOSED - 1):
            return False
        return result.proposed < LEAST_PROPOSED or not any(settings.is_rule(each.program) for each in result.solutions)

    @cached_property
    def _proposers(self) -> propose.Rounds:
        """They see only the weights that the examples show."""
        return propose.Rounds(self._settings.shown, self._settings.machine)

    def _proposers_round(self) -> Work[Growth]:
        known = len(self._proposers.found)
        with closing(self._proposers.next_round(self._resources.threads)) as slices:
            for _ in slices:
                yield self._result
        self._proposals.append(self._proposers.found[known:])

    def _propose(self, rounds: Rounds) -> Work[Growth]:
        """The proposers cannot be saved, so after a break they first repeat the rounds that they had done."""
        done, seeds = self._result.proposed, []
        while len(self._proposals) <= done:
            yield from self._proposers_round()
        for found in self._proposals[done]:
            self._offer(found.cells)
            if self._checked(found.cells).solution and (genome := genome_of(found.cells, self._settings.machine)):
                seeds.append(Attempt(rounds.examples, found.cells, genome))
        population = self._result.population.joined_by(seeds)
        self._result = replace(self._result, population=population, proposed=done + 1)
        yield self._result

    def _rounds_on_target(self) -> Rounds:
        return Rounds(self._settings.task, self._settings.machine, self._result.donors, self._resources.threads)

    def _adopt(self, population: Population) -> None:
        best = population.pool[0]
        self._result = replace(
            self._result, population=population, rounds=population.rounds, right=best.right, furthest=list(best.cells)
        )

    def _offer(self, cells: tuple[int, ...]) -> None:
        """Only what a plain run confirms is listed: the shortest in cells, and the best, however long it is."""
        listed, keep = self._result.solutions, self._settings.keep
        if not (new := self._checked(cells).solution) or new in listed:
            return
        ranked = sorted([*listed, new], key=lambda solution: self._checked(tuple(solution.program)).rank)
        kept, best = ranked[:keep], min(ranked, key=self._settings.standing)
        if kept and best not in kept and (keep > 1 or not self._settings.is_rule(kept[0].program)):
            kept[-1] = best
        self._result = replace(self._result, solutions=kept)


def _check(settings: GrowSettings, cells: tuple[int, ...]) -> _Checked:
    wanted, end = settings.task, last(Run(cells, settings.machine).results())
    fits = np.array_equal(wanted.outputs(end.weights), wanted.wanted)
    solution = Grown(list(cells), end.steps, tuple(end.weights) == wanted.target) if fits else None
    # A rule goes on furthest if it still wants to write, and if its work cells are far from saturating.
    return _Checked(solution, (len(cells), end.status != Status.WEIGHT_INDEX, sum(map(abs, end.work))))
