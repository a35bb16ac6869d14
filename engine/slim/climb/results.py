"""What a climb has found, and how it got there."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from levinscope.engine.core.method import Json, Result
from levinscope.engine.core.tables import AnyTable, Column, Table, words
from levinscope.engine.core.text import counted, signed
from levinscope.engine.slim.climb.climber import Chain, Effort, Scored
from levinscope.engine.slim.climb.draft import check_draft, frame_of, net_of
from levinscope.engine.slim.climb.settings import ClimbSettings
from levinscope.engine.slim.formats import as_node_link
from levinscope.engine.slim.net import Connection, Net


@dataclass(frozen=True)
class Improvement:
    """A net that was better than all before it."""

    round: int  # from 1
    episodes: int  # that had been run by the end of that round
    scored: Scored
    test: float | None = None


@dataclass(frozen=True)
class ClimbResult(Result[ClimbSettings]):
    round: int = 0  # how many are done
    chains: tuple[Chain, ...] = ()
    history: tuple[Improvement, ...] = ()  # thinned out as it grows; the last is the best
    effort: Effort = field(default_factory=Effort)

    def __post_init__(self) -> None:
        frame = frame_of(self.settings.trained)
        for draft in [chain.draft for chain in self.chains] + [each.scored.draft for each in self.history[-1:]]:
            check_draft(frame, draft)

    @property
    def best(self) -> Scored | None:
        return self.history[-1].scored if self.history else None

    def net_at(self, place: int, with_examples: bool = False) -> Net:
        """The net of an improvement in the history."""
        scored = self.history[place].scored
        return net_of(self.settings.trained, scored.draft, scored.time_limit, with_examples)

    @cached_property
    def net(self) -> Net | None:
        """The best so far, whether or not it solves the task."""
        return self.net_at(-1, with_examples=True) if self.history else None

    @property
    def solved(self) -> bool:
        return bool(self.best and self.best.solved)

    @property
    def time_limit(self) -> float | None:
        return self.best.time_limit if self.best else None

    @property
    def connections(self) -> int | None:
        return len(self.best.draft.wires) if self.best else None

    @property
    def bits(self) -> float | None:
        return self.best.bits if self.best else None

    @property
    def train(self) -> float | None:
        return self.best.train if self.best else None

    @property
    def test(self) -> float | None:
        return self.history[-1].test if self.history else None

    def derived(self) -> Json:
        keys = ("solved", "time_limit", "connections", "bits", "train", "test")
        return {"net": self.net and as_node_link(self.net)} | {key: getattr(self, key) for key in keys}

    def heading(self) -> str:
        task = self.settings.trained
        size = counted(len(task.examples), "example") if task.examples else "a world"
        return " · ".join(filter(None, (task.name, size, "lossy" * self.settings.lossy, task.reading)))

    def summary(self) -> str:
        if not (best := self.best):
            return "No net yet."
        size = f"{counted(len(best.draft.wires), 'connection')} and {counted(best.draft.hidden, 'hidden neuron')}"
        mistakes = "" if best.mistake_bits is None else f", and {best.mistake_bits:,.1f} more for its mistakes"
        verdict = "Solved" if best.solved else "The best net" if self.settings.lossy else "Not solved. The best net"
        cases = "episodes" if self.settings.trained.world else "examples"
        test = "" if self.test is None else f", and {percent(self.test)} of the test"
        return (
            f"{verdict}: {size}, {best.bits:,.1f} bits{mistakes}. "
            f"It solves {percent(best.train)} of the {cases}{test}. "
            f"{counted(self.round, 'round')} {self._work_done()}."
        )

    def _work_done(self) -> str:
        """The layered search runs episodes only to confirm a better net, so they say nothing of its work."""
        changes, episodes, saved = self.effort.changes, self.effort.episodes, self.effort.saved
        if not saved:
            return f"tried {counted(changes, 'change')}"
        return f"ran {counted(episodes, 'episode')}; task lists saved {saved:,} more"

    def progress(self) -> float | None:
        return self.round / self.settings.rounds if self.settings.rounds else None

    def tables(self) -> Sequence[AnyTable]:
        columns: list[Column[Connection]] = [
            words("Connection", str),
            Column("Weight", lambda each: each.weight, lambda each: signed(each.weight)),
        ]
        return [
            Table("Connections", list(self.net_at(-1).connections) if self.best else [], columns, lambda _: self.net)
        ]

    def found(self) -> Sequence[object]:
        return [self.net] if self.net else []

    def may_end(self) -> bool:
        return self.round > 0

    def has_passed(self, settings: ClimbSettings) -> str:
        return "it has done more rounds already" if settings.rounds and self.round > settings.rounds else ""


def percent(share: float) -> str:
    """Only a share with no failure reads 100%."""
    return "100%" if share == 1 else f"{min(share, 0.999):.1%}"
