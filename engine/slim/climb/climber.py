"""What each kind of task supplies to the climb: its score and its moves, as one chain's turn in a round."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from levinscope.engine.slim.climb.confirm import solved_examples
from levinscope.engine.slim.climb.draft import Draft, frame_of
from levinscope.engine.slim.climb.task_lists import Examples, packed
from levinscope.engine.slim.net import DEFAULT_TIME_LIMIT
from levinscope.engine.slim.tasks import NetTask


@dataclass(frozen=True)
class Scored:
    """A net, with what Spread confirmed of it."""

    draft: Draft
    cost: float  # the best net is the one with the least, and the earliest of those
    bits: float  # of the net alone
    train: float  # the share of the examples or episodes that it solves
    solved: bool
    time_limit: float = DEFAULT_TIME_LIMIT
    mistake_bits: float | None = None  # where mistakes are paid for


@dataclass(frozen=True)
class Chain:
    """All that one chain of changes carries from round to round."""

    draft: Draft = field(default_factory=Draft)
    memory: tuple[float, ...] = ()  # whatever else its climber needs; empty before the first turn


@dataclass(frozen=True)
class Effort:
    changes: int = 0  # that were tried
    episodes: int = 0  # that were run
    saved: int = 0  # the episodes that task lists made needless
    ticks: int = 0  # Spread's instructions

    def __add__(self, other: "Effort") -> "Effort":
        return Effort(*(ours + theirs for ours, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))


class Turn(NamedTuple):
    """All that a chain's turn may depend on."""

    round: int  # from 0
    number: int  # of the chain
    seed: int  # of this turn alone
    chains: tuple[Chain, ...]  # as the last round left them; its own is `chains[number]`
    best: Scored | None  # up to the last round


class Outcome(NamedTuple):
    chain: Chain
    found: Scored | None  # its best net, which may be left out if it is no better than the turn's
    effort: Effort


class Climber:
    """One serves all threads, so a turn keeps its state to itself.

    With `whole_matrix` it is a lab's control: it changes any connection, consulted or not, and reruns every example.
    """

    chains = 8  # however many threads there are

    def __init__(self, task: NetTask, test: NetTask | None = None, whole_matrix: bool = False) -> None:
        self.task, self.test, self.whole_matrix = task, test, whole_matrix
        self.frame = frame_of(task)

    def compile(self) -> None:
        """Calls each of its kernels with next to no work."""
        raise NotImplementedError

    def take(self, turn: Turn) -> Iterator[Outcome | None]:
        """Does a fixed amount of work, and yields its outcome last. A long turn yields None now and then."""
        raise NotImplementedError

    def tested(self, best: Scored) -> float | None:
        """The share of the test that a net solves. It is only reported, and decides nothing."""
        if not self.test:
            return None
        return float(solved_examples(self.task, best.draft, self._test_examples, best.time_limit).mean())

    @cached_property
    def _test_examples(self) -> Examples:
        assert self.test
        return packed(self.test.examples)
