"""The default climb: get every example right, and then shed bits.

A chain lives through one attempt after another. Two chains grow neurons on a scaffold until nothing is wrong,
and anneal what they grew. Two anneal the best net so far. The rest explore: they anneal from no net at all,
on a few examples, to which they add those that their nets turn out to get wrong.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from levinscope.engine.slim.climb.annealing import Annealing, Schedule
from levinscope.engine.slim.climb.climber import Chain, Climber, Effort, Outcome, Scored, Turn
from levinscope.engine.slim.climb.code import draft_bits
from levinscope.engine.slim.climb.confirm import confirmed, time_limit_for
from levinscope.engine.slim.climb.draft import Draft, trimmed
from levinscope.engine.slim.climb.growth import Growth
from levinscope.engine.slim.climb.mutable import as_draft
from levinscope.engine.slim.climb.scaffold import scaffold_for, units_of
from levinscope.engine.slim.climb.task_lists import chosen, packed
from levinscope.engine.slim.tasks import NetTask

WRONG = 1e9  # the cost of a wrong example, which is more than any net's bits
WORK = 1_500_000  # in a turn of annealing
GROWING = 100  # a turn of growth may do so many times that, since its work is of a quicker kind and comes first
GROWERS, POLISHERS = 2, 2
FIRST_EXAMPLES, MORE_EXAMPLES = (8, 48), 4  # of an explorer
SPARE_STEPS = 4
LARGEST = 1000  # hidden neurons, beyond which a mutable net takes too much memory
LONGER = 8  # the time limit allows for sequences so many times as long as the examples


class Heat(NamedTuple):
    """The ranges from which an attempt draws its schedule."""

    temperatures: tuple[float, float]  # in bits
    prices: tuple[float, float]  # of an error, in temperatures


EXPLORING, SHEDDING = Heat((8, 18), (4, 12)), Heat((2, 14), (8, 60))


class Attempt(NamedTuple):
    """What a chain remembers."""

    turns: int  # that are left; a better net adds some
    temperature: float
    price: float
    growing: bool = False
    record: float = 1e18  # the errors and bits of its best net, as a cost
    examples: tuple[int, ...] = ()  # that it works on, if not all

    def stored(self) -> tuple[float, ...]:
        return tuple(map(float, (*self[:-1], *self.examples)))

    @classmethod
    def read(cls, memory: tuple[float, ...]) -> "Attempt":
        turns, temperature, price, growing, record, *examples = memory
        return cls(int(turns), temperature, price, bool(growing), record, tuple(map(int, examples)))


class ExactClimber(Climber):
    def __init__(self, task: NetTask, test: NetTask | None = None, whole_matrix: bool = False) -> None:
        super().__init__(task, test, whole_matrix)
        self._examples = packed(task.examples)
        self._lengths = np.diff(self._examples.starts)
        self._units = units_of(self._examples.vectors.T)
        self._scaffold = scaffold_for(self.frame, self._examples) if self.frame.inputs else None

    def compile(self) -> None:
        one = chosen(self._examples, [0])
        list(Annealing(self.task, Draft(), one, self._units, 0).run(Schedule(1.0, 1.0, 0), 0))
        totals = confirmed(self.task, Draft(), one, 0).totals
        if self._scaffold and self.frame.outputs:
            scaffold = self._scaffold._replace(levels=self._scaffold.levels[:, :1])
            Growth(self.frame, scaffold, scaffold.draft, np.ones_like(one.wanted), totals, 0, True).step()

    def take(self, turn: Turn) -> Iterator[Outcome | None]:
        chain, random = turn.chains[turn.number], np.random.default_rng(turn.seed)
        if chain.memory and Attempt.read(chain.memory).turns > 0:
            draft, attempt = chain.draft, Attempt.read(chain.memory)
        else:
            draft, attempt = self._begin(turn, random)
        yield (yield from (self._grow if attempt.growing else self._anneal)(turn, draft, attempt))

    def _begin(self, turn: Turn, random: np.random.Generator) -> tuple[Draft, Attempt]:
        """Attempts differ at random in temperature, price and examples, since no one choice suits every task."""
        chain, shedding = turn.chains[turn.number], _attempt(SHEDDING, 2, random)
        if chain.draft.wires and not chain.memory:  # the caller gave it a net to start from
            return chain.draft, shedding
        if turn.number < GROWERS and self._scaffold:
            return self._scaffold.draft, shedding._replace(growing=True)
        if turn.number < GROWERS + POLISHERS and turn.best:
            return turn.best.draft, shedding
        shuffled, count = random.permutation(len(self._lengths)), round(_between(FIRST_EXAMPLES, random))
        shortest = shuffled[np.argsort(self._lengths[shuffled], kind="stable")]
        return Draft(), _attempt(EXPLORING, _patience(turn), random)._replace(examples=tuple(shortest[:count].tolist()))

    def _grow(self, turn: Turn, draft: Draft, attempt: Attempt) -> Generator[None, None, Outcome]:
        assert self._scaffold
        examples = self._examples._replace(limits=np.full(len(self._lengths), np.inf))
        before = confirmed(self.task, draft, examples, np.inf)
        growth = Growth(self.frame, self._scaffold, draft, examples.wanted, before.totals, turn.seed, turn.number == 0)
        most = WORK * min(GROWING, 10 << min(turn.round, 10))  # the first rounds are short, so that a net is soon there
        while not growth.done and growth.work < most:
            growth.step()
            yield None
        grown = trimmed(self.frame, growth.draft)
        found, _, effort = self._scored(grown)
        chain = Chain(grown if growth.done else growth.draft, attempt._replace(growing=not growth.done).stored())
        return Outcome(chain, found, effort + Effort(episodes=len(self._lengths), ticks=before.ticks))

    def _anneal(self, turn: Turn, draft: Draft, attempt: Attempt) -> Generator[None, None, Outcome]:
        if draft.hidden > LARGEST:
            return Outcome(Chain(), None, Effort())
        examples = chosen(self._examples, attempt.examples) if attempt.examples else self._examples
        annealing = Annealing(self.task, draft, examples, self._units, turn.seed, self.whole_matrix)
        waiting = 0 if attempt.examples else int(np.ptp(self._lengths))  # a scaffold waits for the longest example
        yield from annealing.run(Schedule(attempt.temperature, attempt.price, SPARE_STEPS + waiting), WORK)
        best, errors = trimmed(self.frame, annealing.best), annealing.best_errors
        bits, found, effort = draft_bits(self.frame, best), None, annealing.effort
        better = WRONG * errors + bits < attempt.record
        turns = max(attempt.turns - 1, _patience(turn) * better * bool(attempt.examples), 2 * better)
        attempt = attempt._replace(turns=turns, record=min(attempt.record, WRONG * errors + bits))
        least_cost = WRONG * -(-errors // (self.frame.outputs + 1)) + bits
        if better and (not turn.best or least_cost < turn.best.cost or (attempt.examples and not errors)):
            found, wrong, checking = self._scored(best)
            effort += checking
            if attempt.examples and not errors and wrong:
                attempt = attempt._replace(examples=(*attempt.examples, *wrong[:MORE_EXAMPLES]), record=1e18)
        return Outcome(Chain(as_draft(annealing.net), attempt.stored()), found, effort)

    def _scored(self, draft: Draft) -> tuple[Scored, list[int], Effort]:
        """Also gives the examples that the net gets wrong, the shortest first."""
        longest, bits = int(self._lengths.max()), draft_bits(self.frame, draft)
        limit = time_limit_for(draft, longest * (LONGER if longest > 1 else 1) + SPARE_STEPS)
        solved, _, ticks = confirmed(self.task, draft, self._examples, limit)
        wrong = sorted(np.flatnonzero(~solved).tolist(), key=self._lengths.__getitem__)
        scored = Scored(draft, WRONG * len(wrong) + bits, bits, float(solved.mean()), not wrong, limit)
        return scored, wrong, Effort(episodes=len(solved), ticks=ticks)


def _patience(turn: Turn) -> int:
    """How many turns an attempt goes on without a better net. Later attempts wait longer."""
    return 3 + turn.round // 8


def _attempt(heat: Heat, turns: int, random: np.random.Generator) -> Attempt:
    temperature = _between(heat.temperatures, random)
    return Attempt(turns, temperature, temperature * _between(heat.prices, random))


def _between(ends: tuple[float, float], random: np.random.Generator) -> float:
    """Each doubling is as likely as any other."""
    return float(ends[0] * (ends[1] / ends[0]) ** random.random())
