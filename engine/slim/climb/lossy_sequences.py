"""The lossy climb on any examples, by the general moves. Its code for the mistakes lists the wrong examples."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from levinscope.engine.slim.climb.annealing import Annealing, Schedule
from levinscope.engine.slim.climb.climber import Chain, Effort, Outcome, Scored, Turn
from levinscope.engine.slim.climb.code import gamma_bits
from levinscope.engine.slim.climb.draft import BIAS, Draft, trimmed
from levinscope.engine.slim.climb.exact import SPARE_STEPS, WORK, ExactClimber
from levinscope.engine.slim.climb.mutable import as_draft

TURNS = 8  # of one cooling
HOTTEST = 3.5  # the temperature at which one begins, in bits


def listing_bits(examples: int, wrong: int, outputs: int) -> float:
    """How many are wrong, which set of at most so many it is, and their answers in full."""
    counts = np.arange(wrong)
    sets = np.append(0.0, np.cumsum(np.log2((examples - counts) / (counts + 1))))
    return gamma_bits(wrong + 1) + float(np.logaddexp2.reduce(sets)) + wrong * outputs


class SequenceClimber(ExactClimber):
    """Half the chains try to get every example right. The others anneal at the price of the best net's last mistake."""

    def take(self, turn: Turn) -> Iterator[Outcome | None]:
        if turn.number < self.chains // 2:
            # Those chains show a net only if it beats the best by errors first, so they are told of no best.
            exact = turn.best and replace(turn.best, cost=math.inf)
            yield from super().take(turn._replace(best=exact))
            return
        random, draft = np.random.default_rng(turn.seed), turn.chains[turn.number].draft
        if turn.round % TURNS == 0:
            draft = turn.best.draft if turn.best and random.random() < 0.5 else self._halting_at_once()
        examples, outputs = len(self.task.examples), self.frame.outputs
        wrong = max(1, round(examples * (1 - turn.best.train))) if turn.best else 1
        price = listing_bits(examples, wrong, outputs) - listing_bits(examples, wrong - 1, outputs)
        cooled = turn.round % TURNS / (TURNS - 1)
        schedule = Schedule(HOTTEST ** (1 - cooled), price * 3 ** (1 - cooled), SPARE_STEPS)
        annealing = Annealing(self.task, draft, self._examples, self._units, turn.seed, self.whole_matrix)
        yield from annealing.run(schedule, WORK)
        last = as_draft(annealing.net)
        checked = [self._scored(trimmed(self.frame, each)) for each in (last, annealing.best)]
        found = min((scored for scored, _, _ in checked), key=lambda scored: scored.cost)
        yield Outcome(Chain(last), found, sum((effort for _, _, effort in checked), annealing.effort))

    def _halting_at_once(self) -> Draft:
        return Draft(0, ((BIAS, self.frame.halt, 1.0),))

    def _scored(self, draft: Draft) -> tuple[Scored, list[int], Effort]:
        scored, wrong, effort = super()._scored(draft)
        bits = round(listing_bits(len(self.task.examples), len(wrong), self.frame.outputs), 6)
        # A net that solves nothing is no answer, even where the examples are too few to pay for any other.
        cost = scored.bits + bits if scored.train else scored.cost
        return replace(scored, cost=cost, mistake_bits=bits), wrong, effort
