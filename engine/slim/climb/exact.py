"""The default climb: get every example right, and then shed bits."""

from collections.abc import Iterator

import numpy as np

from levinscope.engine.slim import spread as s
from levinscope.engine.slim.climb.annealing import anneal
from levinscope.engine.slim.climb.climber import Chain, Climber, Effort, Outcome, Scored, Turn
from levinscope.engine.slim.climb.code import draft_bits
from levinscope.engine.slim.climb.confirm import solved_examples, time_limit_for
from levinscope.engine.slim.climb.draft import Draft
from levinscope.engine.slim.climb.mutable import as_draft, mutable_net
from levinscope.engine.slim.climb.task_lists import packed, task_lists
from levinscope.engine.slim.tasks import NetTask

WRONG = 1e9  # more than any net's bits


class ExactClimber(Climber):
    def __init__(self, task: NetTask, test: NetTask | None = None, whole_matrix: bool = False) -> None:
        super().__init__(task, test, whole_matrix)
        self.examples = packed(task.examples)

    def compile(self) -> None:
        self._scored(self._annealed(Draft(), 0, 0)[0])

    def take(self, turn: Turn) -> Iterator[Outcome | None]:
        draft, effort = self._annealed(turn.chains[turn.number].draft, turn.seed, 5000)
        yield Outcome(Chain(draft), self._scored(draft), effort)

    def _annealed(self, draft: Draft, seed: int, changes: int) -> tuple[Draft, Effort]:
        net = mutable_net(self.task, draft, 2)
        lists = task_lists(net, self.examples)
        anneal(net, s.quiet(net.wiring, len(net.degree)), self.examples, lists, seed, changes, self.whole_matrix)
        return as_draft(net), Effort(changes, *(int(lists.tally[0][name]) for name in ("episodes", "saved", "ticks")))

    def _scored(self, draft: Draft) -> Scored:
        limit, bits = time_limit_for(draft, int(np.diff(self.examples.starts).max()) + 3), draft_bits(self.frame, draft)
        solved = solved_examples(self.task, draft, self.examples, limit)
        return Scored(draft, WRONG * int((~solved).sum()) + bits, bits, float(solved.mean()), bool(solved.all()), limit)
