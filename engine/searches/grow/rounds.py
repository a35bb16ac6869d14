"""A round of annealing: chains that extend what got furthest, start afresh, and shorten what works.

A round is a fixed set of chains, each seeded by its number, so threads and timing change only where it is cut off.
"""

import random
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from typing import TypeVar

import numpy as np

from levinscope.engine.core.jobs import Work, in_order
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.expressions import saturated
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.step import blank_tape
from levinscope.engine.machine.tasks import Task
from levinscope.engine.searches.grow.anneal import ChainArrays, ChainSettings, anneal
from levinscope.engine.searches.grow.genome import LONGEST_TAPE, MOST_CELLS, MOST_INSTRUCTIONS, Genome
from levinscope.engine.searches.grow.population import Attempt, Partial, Population
from levinscope.engine.searches.grow.vocabulary import LACKING, vocabulary_of
from levinscope.engine.searches.judge import examples_of

T = TypeVar("T")

# These two define the search: with others, a seed gives other programs.
CHAINS = 16
EFFORT = 2_500_000


class Rounds:
    """The rounds on one task. `donors` are programs for earlier tasks, which chains may borrow from."""

    def __init__(self, task: Task, machine: Machine, donors: Sequence[Genome], threads: int) -> None:
        self._seed, self._machine, self._donors, self._threads = task.seed, machine, list(donors), threads
        self._rules, self._examples = machine.rules, examples_of(task)
        self._vocabulary = vocabulary = vocabulary_of(machine)
        cells = min(MOST_CELLS, machine.work_tape) if vocabulary.opcodes[p.ALLOCATE] != LACKING else 0
        self._most_cells = cells - self._rules.numbers_weights
        self._least_cells = 0 if len(vocabulary.drawn_without_cells) else 1
        numbers = _numbers_in(self._examples.wanted[:12].tolist())
        if vocabulary.has_defined:  # the span of the values is a likely divisor
            numbers += [int(self._examples.wanted.max()) - int(self._examples.wanted.min()) + 1] * 2
        self._constants = np.array([saturated(number, vocabulary.max_constant) for number in numbers], np.int64)

    def compile(self) -> None:
        next(self.chain(Population(), 0, effort=1))

    @property
    def examples(self) -> int:
        """How many different ones there are."""
        return len(self._examples.wanted)

    def solves(self, attempt: Attempt) -> bool:
        return attempt.right == self.examples

    def next_round(self, population: Population) -> Work[tuple[Population, list[Attempt]]]:
        """Yields the same population while the chains run, and last the next one, with this round's solutions."""
        ends: list[tuple[Attempt, Partial]] = []
        chains = (self.chain(population, chain) for chain in range(CHAINS))
        with closing(in_order(chains, self._threads)) as slices:
            for pieces in slices:
                ends += pieces
                yield population, []
        attempts, partials = zip(*ends, strict=True)
        yield population.after_round(attempts, partials), list(filter(self.solves, attempts))

    def chain(self, population: Population, chain: int, effort: int = 0) -> Iterator[tuple[Attempt, Partial]]:
        """Gives one pair, and only when asked, so that a thread can do the work."""
        rng = random.Random(f"{self._seed} {population.rounds + 1} {chain}")
        start, most_instructions = self._start(population, chain, rng)
        settings = ChainSettings(
            most_instructions=min(MOST_INSTRUCTIONS, most_instructions),
            cells=max(self._least_cells, min(self._most_cells, _pick(rng, [0, 1, 1, 2, 2, 2, 3, 3, 4, 4]))),
            temperature=_pick(rng, [0.12, 0.25, 0.4, 0.6]),
            cell_price=_pick(rng, [0.05, 0.1, 0.2]),
            prefix_bonus=_pick(rng, [0.0, 0.0, 0.3, 1.0]),
        )
        arrays = ChainArrays(
            vocabulary=self._vocabulary,
            current=start.as_array(),
            trial=Genome().as_array(),
            best=Genome().as_array(),
            donor=(_pick(rng, self._donors) if self._donors else Genome()).as_array(),
            constants=self._constants,
            tape=blank_tape(LONGEST_TAPE, self._machine.work_tape),
            weights=np.zeros(self._machine.weight_count, np.int64),
            addresses=np.zeros(MOST_INSTRUCTIONS + 1, np.int64),
            seed=int(rng.random() * 2**53),
            draws=np.zeros(1, np.int64),
        )
        right, length, matches = anneal(self._rules, self._examples, settings, arrays, effort or EFFORT)
        best = Attempt(int(right), tuple(arrays.tape[:length].tolist()), Genome.of_array(arrays.best))
        yield best, Partial(int(matches), Genome.of_array(arrays.current))

    def _start(self, population: Population, chain: int, rng: random.Random) -> tuple[Genome, int]:
        """The genome that a chain starts from, and how many instructions it may grow to."""
        fresh = Genome(), _pick(rng, [3, 4, 5, 6, 6, 8, 8, 12, 24])
        parents = [attempt.genome for attempt in population.pool] + self._donors * (population.rounds < 3)
        if population.partials and chain % 4 == 2:
            start = _pick(rng, population.partials).genome
            return start, len(start.instructions) + _pick(rng, [1, 2, 3, 4])
        if parents and chain % 2:
            start = parents[int(rng.random() ** 2 * len(parents)) if chain > 1 else 0]
            return start, len(start.instructions) + _pick(rng, [1, 2, 8, 24])
        return fresh


def _pick(rng: random.Random, options: Sequence[T]) -> T:
    return options[int(rng.random() * len(options))]  # of its methods, only this one is fixed across Pythons


def _numbers_in(values: list[int]) -> list[int]:
    """The first values, their differences at short range, and the differences of those."""
    gaps = [[b - a for a, b in zip(values, values[lag:], strict=False)] for lag in (1, 2)]
    bends = [b - a for gap in gaps for a, b in pairwise(gap[:5])]
    return [0, 1, 2, *values[:2], *values[:4], *gaps[0][:3], *gaps[1][:4], *bends]
