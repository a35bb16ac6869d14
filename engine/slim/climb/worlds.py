"""The climb in a world: solve every one of many episodes, and then shed bits.

A chain anneals on a small batch, drawn afresh for each turn. A net that may be the best so far is then run on all
the training episodes, and those that it fails join the chain's next batches. The first rounds are short and
have few training episodes, so that an easy world has a good net at once.
"""

import math
from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from levinscope.engine.core.jit import Floats, Ints
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.climb import worlds_episodes as e
from levinscope.engine.slim.climb.climber import Chain, Climber, Effort, Outcome, Scored, Turn
from levinscope.engine.slim.climb.code import draft_bits
from levinscope.engine.slim.climb.draft import Draft
from levinscope.engine.slim.climb.mutable import MutableNet, as_draft, mutable_net
from levinscope.engine.slim.climb.worlds_annealing import KEPT, TRIED, Schedule, anneal_in_world, new_batch, time_for
from levinscope.engine.slim.climb.worlds_moves import units_of
from levinscope.engine.slim.tasks import NetTask
from levinscope.engine.slim.worlds import WORLDS

FIRST_TRAINING, FIRST_TEST = 10**9, 2 * 10**9  # seeds; those that someone is likely to type are unseen too
STAGES = (16, 32, 128, 500)  # the training episodes in the first rounds, and from then on
FRESH, HARD = 6, 3  # the most episodes of each kind in a batch
FIRST_TICKS, MOST_TICKS = 40_000, 2_000_000  # in a turn
TEMPERATURE = 5.0  # in bits
PATIENCE = 25  # turns without solving a batch, after which a chain begins again
SPARE = 2  # hidden neurons that a turn may grow
LOSS_BITS = 1e9  # so that the least loss outweighs any net's bits
STAGE_BITS = 2 * LOSS_BITS  # and a net from a later stage outweighs any loss


class WorldClimber(Climber):
    """A chain's memory is how many turns ago it last solved a batch, and then its hard episodes."""

    def __init__(self, task: NetTask, test: NetTask | None = None, whole_matrix: bool = False) -> None:
        super().__init__(task, test, whole_matrix)
        self.world = WORLDS[str(task.world)]
        self._starts = cache(partial(e.starts_of, self.world))
        self._units = units_of(self._training(len(STAGES) - 1))

    def compile(self) -> None:
        self._run(self._mutable(Draft()), self._training(len(STAGES) - 1), np.arange(1), Schedule(0, 0))

    def take(self, turn: Turn) -> Iterator[Outcome | None]:
        chain, best, chance = turn.chains[turn.number], turn.best, np.random.default_rng(turn.seed)
        stages_left = max(0, len(STAGES) - 1 - turn.round) if self.world.vary else 0
        count = len((starts := self._training(stages_left)).states)
        idle, *hard = map(int, chain.memory or (0,))
        draft, hard = chain.draft, [episode for episode in hard if 0 <= episode < count]  # kernels check no bounds
        if idle >= PATIENCE or self._returns_to_best(turn):
            draft, idle = best.draft if best and best.solved else Draft(), 0
        episodes = np.array([*hard, *chance.permutation(count)[: min(FRESH, 2 + turn.round)]], np.int64)
        ticks = min(MOST_TICKS, FIRST_TICKS * (turn.round + 1) ** 2)
        schedule = Schedule(turn.seed, ticks, TEMPERATURE, stages_left == 0, whole_matrix=self.whole_matrix)
        losses, effort = self._run(net := self._mutable(draft), starts, episodes, schedule)
        draft, idle, found = as_draft(net), idle + 1 if losses.any() else 0, None
        bits = draft_bits(self.frame, draft)
        most = (best.cost - bits - STAGE_BITS * stages_left) / LOSS_BITS if best else math.inf  # in mean loss
        if losses.mean() < most:
            episodes = chance.permutation(count)
            losses, confirming = self._run(
                self._mutable(draft), starts, episodes, Schedule(0, 0, most_loss=most * count)
            )
            effort, hard = effort + confirming, [*episodes[losses > 0][:HARD].tolist(), *hard][:HARD]
            if confirming.episodes == count:
                cost = STAGE_BITS * stages_left + LOSS_BITS * math.fsum(losses) / count + bits
                solved, limit = losses == 0, time_for(self.world.steps, len(draft.wires))
                found = Scored(draft, cost, bits, float(solved.mean()), bool(solved.all()), limit)
        yield Outcome(Chain(draft, (idle, *hard) if self.world.vary else (idle,)), found, effort)

    def tested(self, best: Scored) -> float | None:
        """On as many episodes as it was trained on."""
        if not self.world.vary:
            return None
        count = STAGES[-1 - int(best.cost // STAGE_BITS)]
        starts = self._starts(range(FIRST_TEST, FIRST_TEST + count))
        return float((self._run(self._mutable(best.draft), starts, np.arange(count), Schedule(0, 0))[0] == 0).mean())

    def _training(self, stages_left: int) -> e.Starts:
        count = STAGES[-1 - stages_left] if self.world.vary else 1
        return self._starts(range(FIRST_TRAINING, FIRST_TRAINING + count))

    def _returns_to_best(self, turn: Turn) -> bool:
        """Half of the chains shed the best net's bits, and the others keep to nets of their own."""
        return bool(turn.best and turn.best.solved and turn.number % 2 and (turn.round + turn.number // 2) % 4 == 0)

    def _mutable(self, draft: Draft) -> MutableNet:
        return mutable_net(self.task, draft, SPARE)

    def _run(self, net: MutableNet, starts: e.Starts, episodes: Ints, schedule: Schedule) -> tuple[Floats, Effort]:
        """The net's loss in each episode, after the schedule's changes. One that was not reached has 0."""
        size = len(net.degree)
        batch, watch, units = new_batch(episodes, size), e.new_watch(starts, size), np.ones(size)
        units[1 : self.frame.halt] = self._units
        changes = anneal_in_world(net, s.quiet(net.wiring, size), starts, batch, watch, units, schedule)
        run, ticks, spared = watch.tally.tolist()
        return batch.losses[TRIED if changes < 0 else KEPT], Effort(max(0, changes), run, spared, ticks)
