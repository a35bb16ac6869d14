"""Annealing as a source of tapes for a sequence. Unlike a sketch, it can use any primitive that a user defines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from levinscope.engine.core.errors import InputError
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import task
from levinscope.engine.searches.grow.population import Population
from levinscope.engine.searches.grow.rounds import CHAINS, Rounds
from levinscope.engine.searches.grow.vocabulary import check_can_grow

MOST_TERMS = 100


def annealed_tapes(sequence: Sequence[int], machine: Machine, seed: int = 0) -> Iterator[list[tuple[int, ...]]]:
    """Each slice is one chain, of about 20 ms, and gives its tape if that writes the first `MOST_TERMS` terms.

    The caller confirms it by a plain run. There is no last slice, unless nothing can be grown on that machine.
    """
    try:
        check_can_grow(machine)
    except InputError:
        return
    wanted = task(sequence[:MOST_TERMS], "all", seed)
    rounds = Rounds(wanted, replace(machine, weight_count=len(wanted.target)), (), threads=1)
    population = Population()
    while True:
        ends = []
        for chain in range(CHAINS):
            attempt, partial = next(rounds.chain(population, chain))
            ends.append((attempt, partial))
            yield [attempt.cells] if rounds.solves(attempt) else []
        population = population.after_round(*zip(*ends, strict=True))
