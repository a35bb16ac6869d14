"""The settings of a Levin search, and what it has found. What a pruned search cannot know is None."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from levinscope.engine.core.domains import Choice, Flag
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.method import Json
from levinscope.engine.core.settings import seed_setting, setting
from levinscope.engine.core.tables import AnyTable, Column, Table
from levinscope.engine.core.text import counted
from levinscope.engine.machine.program import Program
from levinscope.engine.searches import targets as t
from levinscope.engine.searches.guess.chances import normalized, read_weights
from levinscope.engine.searches.guess.results import chances_setting
from levinscope.engine.searches.levin.by_probability import MAX_PHASE
from levinscope.engine.searches.solutions import solutions_table
from levinscope.engine.searches.tree import MAX_LENGTH, SHORTEST_LIMIT


@dataclass(frozen=True)
class SearchSettings(t.TargetSettings):
    target: t.Target = t.target_setting()
    max_length: int | None = setting(
        None,
        1,
        MAX_LENGTH,
        "the most cells; or until one generalizes",
        label="Max. length",
        unset="as needed",
        limit=True,
    )
    primitives: str = t.primitives_setting()
    work_tape: int = t.work_tape_setting(t.by_target(1, 10))
    examples: str = t.examples_setting()
    prune: bool = setting(
        t.by_target(False, True, "census for a task, pruned for a target"),
        about="a census counts every run; a pruned search finds the same solutions sooner",
        domain=Flag("census", "pruned"),
        label="Mode",
    )
    keep: int = t.keep_setting()
    seed: int = seed_setting()
    by: str = setting(
        "length",
        about="length doubles a program's time for each cell less; probability gives it 2^phase × its probability",
        domain=Choice(("length", "probability")),
    )
    chances: str = chances_setting()
    max_phase: int | None = setting(
        None, 1, MAX_PHASE, "the last phase; or until one generalizes", label="Max. phase", limit=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.chances and not self.by_probability:
            raise InputError("a search by length takes no chances; search by probability, or leave them out")
        normalized(self.weights, self.primitives)  # checks that they suit the primitives

    @property
    def by_probability(self) -> bool:
        return self.by == "probability"

    @property
    def weights(self) -> list[float]:
        """Of the primitives, by opcode."""
        return read_weights(self.chances, self.primitives)

    @property
    def longest(self) -> int:
        return self.max_length or MAX_LENGTH

    @property
    def last_phase(self) -> int:
        return min(self.max_phase or MAX_PHASE, MAX_PHASE if self.by_probability else self.longest)

    @property
    def until_one_generalizes(self) -> bool:
        """Whether no last phase is set. By length, the most cells set one."""
        return self.max_phase is None and (self.by_probability or self.max_length is None)


@dataclass(frozen=True)
class Phase:
    """Totals since phase 1."""

    phase: int
    runs: int | None
    steps: int | None
    fit: int
    generalize: int


@dataclass(frozen=True)
class TimeOuts:
    """The runs of one phase that reached their step limit."""

    endless: int  # those that no limit would let end; see `laps.py`
    undecided: int

    def __str__(self) -> str:
        return f"Out of time: {self.endless:,} proved endless, {self.undecided:,} undecided."


@dataclass(frozen=True)
class Solution:
    program: list[int]
    phase: int
    found_after: int | None
    steps: int
    generalizes: bool
    time_limit: int
    space_size: int | None
    complexity: float
    probability: float
    levin_bits: float


@dataclass(frozen=True)
class SearchResult(t.TargetResult[SearchSettings]):
    phases: list[Phase] = field(default_factory=list)  # the finished ones
    unfinished: Phase | None = None  # the totals so far in the phase under way
    # Those totals cover every program that begins with these cells, and every one that the walk reaches sooner.
    last_stem: tuple[int, ...] = ()
    fraction: float = field(default=0.0, compare=False)  # an estimate of how much of that phase is done
    endings: dict[str, int] | None = None  # how the counted runs ended
    solutions: list[Solution] = field(default_factory=list)
    time_outs: TimeOuts | None = None  # in the latest phase, if they were counted from its start

    @property
    def totals(self) -> Phase | None:
        return self.unfinished or (self.phases[-1] if self.phases else None)

    @property
    def prune(self) -> bool:
        return self.settings.prune

    @property
    def keep(self) -> int:
        return self.settings.keep

    @property
    def max_length(self) -> int | None:
        return self.settings.max_length

    def derived(self) -> Json:
        return super().derived() | {"prune": self.prune, "keep": self.keep, "max_length": self.max_length}

    def heading(self) -> str:
        settings = self.settings
        order = ["by probability", settings.chances] if settings.by_probability else []
        return " · ".join(filter(None, [super().heading(), "pruned" if settings.prune else "census", *order]))

    def summary(self) -> str:
        if not (totals := self.totals):
            return "No program has been tried yet."
        covered = f"of up to {counted(totals.phase, 'cell')} has had {SHORTEST_LIMIT} steps or more"
        if self.settings.by_probability:
            cells = f"of up to {counted(self.max_length, 'cell')} " if self.max_length else ""
            covered = f"{cells}has had 2^{totals.phase} × its probability in steps"
        state = f"Every self-delimiting program {covered}"
        if self.unfinished:
            state = f"Phase {totals.phase}, {self.fraction:.0%}"
        time_outs = f" {self.time_outs}" if self.time_outs and self.finished and not self.unfinished else ""
        runs = "" if totals.runs is None else f"{counted(totals.runs, 'run')}, "
        if not totals.fit and self.finished:
            return f"{state}{f', in {runs[:-2]}' if runs else ''}. None of them fits.{time_outs}"
        return f"{state}: {runs}{totals.fit:,} fit, {totals.generalize:,} {self.task.exact_verb}.{time_outs}"

    def progress(self) -> float:
        return 1.0 if self.finished else self.fraction

    def tables(self) -> Sequence[AnyTable]:
        return self.solutions_table(), self._phases_table()

    def solutions_table(self) -> Table[Solution]:
        return solutions_table(self.task, self.machine, Solution, self.solutions)

    def opened(self, solution: Solution) -> Program:
        return Program.of_cells(solution.program, self.machine.allowing(solution.time_limit), self.task)

    def has_passed(self, settings: SearchSettings) -> str:
        if not self.totals:
            return ""
        if settings.by_probability and settings.longest != self.settings.longest:
            return f"its phases tried programs of up to {counted(self.settings.longest, 'cell')}"
        if self.totals.phase > settings.last_phase:
            limit = "phase" if settings.last_phase == settings.max_phase else "length"
            return f"it has reached phase {self.totals.phase}, past {limit} {settings.last_phase}"
        return ""

    def _phases_table(self) -> Table[Phase]:
        def number(phase: Phase) -> str:
            return f"{phase.phase} (cut short)" if phase is self.unfinished else str(phase.phase)

        columns: list[Column[Phase]] = [
            Column("Phase", lambda phase: phase.phase, number),
            Column("Runs", lambda phase: phase.runs),
            Column("Steps", lambda phase: phase.steps),
            Column("Fit", lambda phase: phase.fit),
            Column(self.task.exact_verb.capitalize(), lambda phase: phase.generalize, key="generalize"),
        ]
        return Table("Phases", [*self.phases, *filter(None, [self.unfinished])], columns)
