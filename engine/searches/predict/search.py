"""The work of a prediction: rounds of proposing, of the complete search and of annealing, whose programs all vote."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from weakref import proxy

from levinscope.engine.core.jobs import Work
from levinscope.engine.core.method import Resources
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.grow.tapes import annealed_tapes
from levinscope.engine.searches.predict.ballot import Ballot
from levinscope.engine.searches.predict.coverage import Coverage, cover
from levinscope.engine.searches.predict.prior import count_votes
from levinscope.engine.searches.predict.results import Prediction
from levinscope.engine.searches.predict.settings import PredictSettings
from levinscope.engine.searches.propose.rounds import Rounds, Source, Tape

# Slices in a round. On `extended` the proposers are far stronger than these searches, and get nearly all the time.
COVERING_SLICES, ANNEALING_SLICES = 6, 8
COVERING_SLICES_ON_EXTENDED = 2


def run_prediction(start: Prediction, resources: Resources) -> Work[Prediction]:
    """The searches cannot be saved, so resuming repeats them, and keeps the old result on show until they pass it."""
    if start.settings.enumerates:
        yield from count_votes(start, resources)
        return
    with closing(_from_the_beginning(start.settings, resources.threads)) as work:
        for result in work:
            yield result if not start.explained or _place(result) > _place(start) else start


def _place(result: Prediction) -> tuple[int, int]:
    return result.rounds, sum(side.programs for side in result.explained)


def _from_the_beginning(settings: PredictSettings, threads: int) -> Work[Prediction]:
    searches = [_Search(sequence, settings) for sequence in settings.sequences]
    result = Prediction(settings, explained=tuple(search.explained for search in searches))
    yield result
    while result.rounds != settings.rounds and not all(search.rounds.exhausted for search in searches):
        for search in searches:
            with closing(search.rounds.next_round(threads)) as work:
                for found in work:
                    if found:
                        search.ballot.add(found)
                        search.explained = search.ballot.counted(search.explained.coverage)
                        result = replace(result, explained=tuple(search.explained for search in searches))
                    yield result
        for search in searches:
            search.explained = replace(search.explained, coverage=search.coverage)
        result = replace(result, explained=tuple(search.explained for search in searches), rounds=result.rounds + 1)
        yield result


class _Search:
    """All that is under way for one sequence."""

    def __init__(self, sequence: tuple[int, ...], settings: PredictSettings) -> None:
        machine = settings.machine_for(len(sequence))
        covering = _Search._covering(proxy(self), sequence, machine)  # a cycle would keep the proposers' arrays
        annealing = annealed_tapes(sequence, machine, settings.seed)
        if machine.primitives == "extended":
            others = [Source(covering, COVERING_SLICES_ON_EXTENDED)]
        else:
            others = [Source(covering, COVERING_SLICES), Source(annealing, ANNEALING_SLICES)]
        self.rounds = Rounds(sequence, machine, others, settings.terms)
        self.ballot = Ballot(sequence, machine)
        self.coverage = Coverage()  # a worker changes it, so it is read only between rounds
        self.explained = self.ballot.counted(self.coverage)

    def _covering(self, sequence: tuple[int, ...], machine: Machine) -> Iterator[Sequence[Tape]]:
        for self.coverage, programs in cover(sequence, machine):
            yield programs
