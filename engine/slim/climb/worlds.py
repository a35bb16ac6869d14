"""The climb in a world: solve every one of many episodes, and then shed bits.

A chain anneals on a small batch, drawn afresh for each turn. A net that may be the best so far is then run on all
the training episodes, and those that it fails join the chain's next batches.
"""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from levinscope.engine.core.jit import Floats, Ints
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.climb import worlds_episodes as e
from levinscope.engine.slim.climb.climber import Chain, Climber, Effort, Outcome, Scored, Turn
from levinscope.engine.slim.climb.code import draft_bits
from levinscope.engine.slim.climb.draft import Draft
from levinscope.engine.slim.climb.mutable import as_draft, mutable_net
from levinscope.engine.slim.climb.worlds_annealing import KEPT, TRIED, Schedule, anneal_in_world, new_batch, time_for
from levinscope.engine.slim.climb.worlds_moves import units_of
from levinscope.engine.slim.tasks import NetTask
from levinscope.engine.slim.worlds import WORLDS

# Neither has a seed that someone is likely to type, so those episodes are unseen too.
TRAINING_SEEDS, TEST_SEEDS = range(10**9, 10**9 + 500), range(2 * 10**9, 2 * 10**9 + 200)
FRESH, HARD = 6, 3  # episodes in a batch
FIRST_TICKS, MOST_TICKS = 100_000, 2_000_000  # in a turn; turns grow, so that an easy world is solved at once
TEMPERATURE = 5.0  # in bits
PATIENCE = 25  # turns without solving a batch, after which a chain begins again
SPARE = 2  # hidden neurons that a turn may grow
LOSS_BITS = 1e9  # so that the least loss outweighs any net's bits


class WorldClimber(Climber):
    """A chain's memory is how many turns ago it last solved a batch, and then its hard episodes."""

    def __init__(self, task: NetTask, test: NetTask | None = None, whole_matrix: bool = False) -> None:
        super().__init__(task, test, whole_matrix)
        self.world = WORLDS[str(task.world)]
        self.starts = e.starts_of(self.world, TRAINING_SEEDS if self.world.vary else [0])
        self.count = len(self.starts.states)
        self._units = units_of(self.starts)

    def compile(self) -> None:
        self._run(Draft(), self.starts, np.arange(1), Schedule(0, 0))

    def take(self, turn: Turn) -> Iterator[Outcome | None]:
        chain, best, chance = turn.chains[turn.number], turn.best, np.random.default_rng(turn.seed)
        idle, *hard = map(int, chain.memory or (0,))
        draft, hard = chain.draft, [episode for episode in hard if 0 <= episode < self.count]  # kernels check no bounds
        if idle >= PATIENCE or self._returns_to_best(turn):
            draft, idle = best.draft if best and best.solved else Draft(), 0
        episodes = np.array([*hard, *chance.choice(self.count, min(self.count, FRESH), replace=False)], np.int64)
        ticks = min(MOST_TICKS, FIRST_TICKS * (turn.round + 1))
        schedule = Schedule(turn.seed, ticks, TEMPERATURE, whole_matrix=self.whole_matrix)
        draft, losses, effort = self._run(draft, self.starts, episodes, schedule)
        idle, bits, found = idle + 1 if losses.any() else 0, draft_bits(self.frame, draft), None
        if not best or self._cost(losses, bits) < best.cost:
            yield None
            episodes = chance.permutation(self.count)
            most = (best.cost - bits) / LOSS_BITS * self.count if best else math.inf
            _, losses, confirming = self._run(draft, self.starts, episodes, Schedule(0, 0, most_loss=most))
            effort, hard = effort + confirming, [*episodes[losses > 0][:HARD].tolist(), *hard][:HARD]
            if confirming.episodes == self.count:
                solved, limit = losses == 0, time_for(self.world.steps, len(draft.wires))
                found = Scored(draft, self._cost(losses, bits), bits, float(solved.mean()), bool(solved.all()), limit)
        yield Outcome(Chain(draft, (idle, *hard) if self.world.vary else (idle,)), found, effort)

    def tested(self, best: Scored) -> float | None:
        if not self.world.vary:
            return None
        _, losses, _ = self._run(best.draft, self._test_starts, np.arange(len(TEST_SEEDS)), Schedule(0, 0))
        return float((losses == 0).mean())

    @cached_property
    def _test_starts(self) -> e.Starts:
        return e.starts_of(self.world, TEST_SEEDS)

    def _returns_to_best(self, turn: Turn) -> bool:
        """Half of the chains shed the best net's bits, and the others keep to nets of their own."""
        return bool(turn.best and turn.best.solved and turn.number % 2 and (turn.round + turn.number // 2) % 4 == 0)

    def _cost(self, losses: Floats, bits: float) -> float:
        return LOSS_BITS * math.fsum(losses) / len(losses) + bits

    def _run(self, draft: Draft, starts: e.Starts, episodes: Ints, schedule: Schedule) -> tuple[Draft, Floats, Effort]:
        """The net after those changes, and its loss in each episode. One that was not reached has 0."""
        net = mutable_net(self.task, draft, SPARE)
        size = len(net.degree)
        batch, watch, units = new_batch(episodes, size), e.new_watch(starts, size), np.ones(size)
        units[1 : self.frame.halt] = self._units
        changes = anneal_in_world(net, s.quiet(net.wiring, size), starts, batch, watch, units, schedule)
        run, ticks, spared = watch.tally.tolist()
        return as_draft(net), batch.losses[TRIED if changes < 0 else KEPT], Effort(max(0, changes), run, spared, ticks)
