"""Does adding Σ length × uses to a net's score gather each of its subtasks in one place?"""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice, product
from statistics import median

from levinscope.engine.core.jobs import Work
from levinscope.engine.core.method import Json, Method, Resources, Result
from levinscope.engine.core.settings import read_settings, seed_setting, setting
from levinscope.engine.core.tables import AnyTable, Column, Table, words
from levinscope.engine.core.text import counted
from levinscope.engine.slim.climb.results import ClimbResult
from levinscope.engine.slim.climb.rounds import climb
from levinscope.engine.slim.climb.settings import ClimbSettings
from levinscope.engine.slim.learning.placing import Placed, PlacingClimber
from levinscope.engine.slim.learning.state import SearchState
from levinscope.engine.slim.learning.subtasks import MOST_SUBTASKS, PlacedNet, joint_task, random_subtasks
from levinscope.engine.slim.learning.wire_pairs import WirePair, pairs_summary, pairs_table

SCORES = ("bits alone", "bits and wire")  # by whether a net pays for wire
FEWEST_LAYOUTS = 5  # for a verdict
USUALLY = 0.9  # the share of the layouts in which the subtasks must gather


@dataclass(frozen=True)
class WiresSettings:
    layouts: int = setting(6, 1, 1000, "how many seeds, each with its own subtasks and placing", limit=True)
    seed: int = seed_setting()
    subtasks: int = setting(4, 2, MOST_SUBTASKS, "random truth tables of three inputs, in one net")
    rounds: int = setting(8, 1, 1000, "of each climb")
    pinned: bool = setting(False, about="keep inputs and outputs on the sites that they were scattered to")


@dataclass(frozen=True)
class WiresResult(Result[WiresSettings]):
    nets: tuple[PlacedNet, ...] = ()  # for each layout the control, and then the one that pays for wire
    climbing: PlacedNet | None = None  # the next, as far as it has got; resuming climbs it again
    # Only files of the earlier experiment have these. They open, but cannot be resumed.
    pairs: tuple[WirePair, ...] = ()
    searches: tuple[SearchState, ...] = ()

    def __post_init__(self) -> None:
        if self.has_pairs:
            object.__setattr__(self, "resumable", False)

    @property
    def has_pairs(self) -> bool:
        return bool(self.pairs or self.searches)

    @property
    def compared(self) -> list[tuple[PlacedNet, PlacedNet]]:
        """The control and the net that pays, for each layout that has both."""
        return list(zip(self.nets[::2], self.nets[1::2], strict=False))

    @property
    def table(self) -> list[dict[str, object]]:
        return self.tables()[0].records()

    def derived(self) -> Json:
        return {"table": self.table}

    def heading(self) -> str:
        if self.has_pairs:
            return f"single tasks, by universal search · layouts {self.settings.layouts} · seed {self.settings.seed}"
        return super().heading()

    def summary(self) -> str:
        if self.has_pairs or not (compared := self.compared):
            return pairs_summary(self.pairs)
        free, paid = ([net.relative_spread for net in nets] for nets in zip(*compared, strict=True))
        gathered = sum(ours < min(1, control) for control, ours in zip(free, paid, strict=True))
        verdict = (
            "the claim holds" if gathered >= USUALLY * len(compared) else f"under {USUALLY:.0%}, so the claim fails"
        )
        unsolved = sum(not net.best.solved for net in self.nets)
        return (
            f"A subtask's neurons lie {_with_range(paid)} as far apart as shuffled ones when wire is paid for, "
            f"and {_with_range(free)} when it is not. Paying gathers them in {gathered} of "
            f"{counted(len(compared), 'layout')}: {verdict if len(compared) >= FEWEST_LAYOUTS else 'too few to tell'}."
        ) + f" {unsolved} of the {len(self.nets)} nets get an example wrong." * bool(unsolved)

    def progress(self) -> float:
        return min(1, len(self.nets) / len(SCORES) / self.settings.layouts)

    def tables(self) -> Sequence[AnyTable]:
        if self.has_pairs:
            return [pairs_table(self.pairs)]
        columns: list[Column[PlacedNet]] = [
            Column("Seed", lambda net: net.seed),
            words("Score", lambda net: SCORES[net.pays]),
            Column("Spread", lambda net: net.spread, "{:.2f}"),
            Column("Shuffled", lambda net: net.shuffled_spread, "{:.2f}"),
            Column("Ratio", lambda net: net.relative_spread, "{:.2f}"),
            Column("Wire used", lambda net: net.wire, "{:,.0f}"),
            Column("Bits", lambda net: net.best.bits, "{:.1f}"),
            Column("Hidden", lambda net: net.draft.hidden),
            Column("Right", lambda net: net.best.train, "{:.0%}"),
        ]
        return [Table("Nets", self.nets, columns, lambda net: net.net)]

    def has_passed(self, settings: WiresSettings) -> str:
        begun = len(self.nets) + bool(self.climbing)
        return "it has more layouts already" if begun > settings.layouts * len(SCORES) else ""


def _with_range(values: Sequence[float]) -> str:
    return f"{median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def _compare(result: WiresResult, resources: Resources) -> Work[WiresResult]:
    settings = result.settings
    seeds = [(settings.seed + layout) % 2**63 for layout in range(settings.layouts)]  # the highest is followed by 0
    climbs = product(seeds, (False, True))
    for seed, pays in islice(climbs, len(result.nets), None):
        subtasks = random_subtasks(settings.subtasks, seed)
        task = joint_task(subtasks)
        start = ClimbResult(read_settings(ClimbSettings, {"task": task, "rounds": settings.rounds, "seed": seed}))
        with closing(climb(start, PlacingClimber(task, seed, pays, settings.pinned), resources.threads)) as work:
            for climbed in work:
                if isinstance(best := climbed.best, Placed) and not (result.climbing and result.climbing.best is best):
                    result = replace(result, climbing=PlacedNet(seed, pays, subtasks, best))
                yield result
        assert result.climbing  # a net without hidden neurons always has room
        result = replace(result, nets=(*result.nets, result.climbing), climbing=None)
    yield result


def _from_format_1(data: Json) -> Json | None:
    if not (isinstance(rows := data.get("table"), list) and rows and isinstance(rows[0], dict) and "layout" in rows[0]):
        return None
    return {"settings": {"layouts": rows[-1]["layout"]}, "pairs": rows, "finished": True}


WIRE_COST = Method(
    "slim wires",
    "Wire cost",
    "measure whether paying for wire gathers each of a net's subtasks in one place",
    WiresSettings,
    WiresResult,
    _compare,
    explanation=(
        "One net learns several subtasks, with its neurons scattered over a lattice in three dimensions. It is "
        "climbed twice: scored by its bits alone, and by its bits plus the length of every use of a wire."
    ),
    from_format_1=_from_format_1,
)
