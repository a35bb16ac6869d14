"""What a lab is: a method whose result is points on charts, and findings that are computed from them."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import median
from typing import Any

import msgspec

from levinscope.engine.core.errors import InputError, whole
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.method import Json, Method, Resources, Result, S
from levinscope.engine.core.settings import read_settings, seed_setting, setting, settings_of
from levinscope.engine.core.tables import AnyTable, Column, Table, words
from levinscope.engine.labs import unversioned
from levinscope.engine.labs.plot import Plot
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import task

__all__ = ["Lab", "LabResult", "Plot", "Report", "Row", "seed_setting", "setting"]

EARLIER = "An earlier version of this experiment made these results."
FEWEST_SEEDS = 5
FEW_SEEDS = "With fewer than five seeds, any of this may be luck."


class Row(msgspec.Struct, frozen=True, omit_defaults=True):
    """One point. `kind` says how its series is drawn.

    Measured: "points" joined by a line, a "curve" without marks, a "scatter". Not measured: a dashed "theory".
    Shapes, from here to `to`: an "interval", or a "link" with a `label` at its start.
    A point that was measured with several seeds lies at their median, and has a bar from the lowest to the highest.
    """

    chart: str
    series: str
    kind: str
    x: float
    y: float
    to: tuple[float, float] | None = None
    label: str | None = None
    # The program that the point stands for, if any, with its machine, and its built-in task or its own target.
    program: tuple[int, ...] | None = None
    primitives: str | None = None
    work_tape: int | None = None
    weight_count: int | None = None
    max_steps: int | None = None
    task: str | None = None
    examples: str | None = None
    target: tuple[int, ...] | None = None
    by_seed: tuple[float, ...] = ()  # the measurements of which `y` is the median

    @property
    def spread(self) -> tuple[float, float] | None:
        return (min(self.by_seed), max(self.by_seed)) if self.by_seed else None

    def standing_for(self, program: Program) -> "Row":
        machine = {name: getattr(program.machine, name) for name in _MACHINE}
        known: dict[str, object] = {}
        if its := program.task:
            known = {"task": its.name, "target": None if its.name else its.target, "examples": its.rule}
        return msgspec.structs.replace(self, program=program.listing().cells, **machine, **known)

    @property
    def opened(self) -> Program | None:
        if self.program is None:
            return None
        machine = Machine(**{name: value for name in _MACHINE if (value := getattr(self, name)) is not None})
        target = self.task or self.target
        return Program.of_cells(self.program, machine, task(target, self.examples) if target else None)


_MACHINE = ("primitives", "work_tape", "weight_count", "max_steps")


@dataclass(frozen=True)
class Report:
    """A lab's results so far. Adding gives a new one, so that the window can read the old."""

    rows: tuple[Row, ...] = ()
    findings: tuple[str, ...] = ()  # sentences computed from the measurements
    state: Json = field(default_factory=dict)  # what a lab that resumes needs to go on from here

    def plus(self, plot: Plot, series: str, kind: str, xs: Iterable[Any], ys: Iterable[Any]) -> "Report":
        return self.with_rows(Row(plot.title, series, kind, float(x), float(y)) for x, y in zip(xs, ys, strict=True))

    def plus_median(
        self, plot: Plot, series: str, x: float, by_seed: Iterable[float], kind: str = "points"
    ) -> "Report":
        """Adds one point, from one measurement for each seed."""
        values = tuple(map(float, by_seed))
        return self.with_rows([Row(plot.title, series, kind, float(x), median(values), by_seed=values)])

    def with_rows(self, rows: Iterable[Row]) -> "Report":
        return replace(self, rows=(*self.rows, *rows))

    def saying(self, finding: str) -> "Report":
        return replace(self, findings=(*self.findings, finding))

    def noting(self, **state: object) -> "Report":
        return replace(self, state=state)

    def points(self, plot: Plot, series: str) -> dict[float, float]:
        return {row.x: row.y for row in self.rows if (row.chart, row.series) == (plot.title, series)}

    def by_seed(self, plot: Plot, series: str) -> dict[float, tuple[float, ...]]:
        return {row.x: row.by_seed for row in self.rows if (row.chart, row.series) == (plot.title, series)}


@dataclass(frozen=True)
class LabResult(Result[S]):
    table: tuple[Row, ...] = ()
    findings: tuple[str, ...] = ()
    state: Json = field(default_factory=dict)
    plots: tuple[Plot, ...] = ()  # kept with the points, so that they can be drawn whatever becomes of the lab
    version: int = 0  # of the lab, when the file was written
    # If an earlier version made the points, these are its settings, and `settings` holds those that still apply.
    earlier_settings: Json | None = None

    @property
    def report(self) -> Report:
        return Report(self.table, self.findings, self.state)

    def heading(self) -> str:
        if self.earlier_settings is None:
            return super().heading()
        told = (f"{name.replace('_', ' ')} {_text(value)[:60]}" for name, value in self.earlier_settings.items())
        return " · ".join(["an earlier version", *told])

    @property
    def sentences(self) -> tuple[str, ...]:
        found = self.findings or (f"{len(self.table):,} points so far.",)
        if self.findings and 0 < max((len(row.by_seed) for row in self.table), default=0) < FEWEST_SEEDS:
            found = (*found, FEW_SEEDS)
        return found if self.earlier_settings is None else (EARLIER, *found)

    def summary(self) -> str:
        return " ".join(self.sentences)

    def with_only(self, plot: Plot) -> "LabResult[S]":
        return replace(self, plots=(plot,), table=tuple(row for row in self.table if row.chart == plot.title))

    def obstacle_to(self, settings: S) -> str:
        if self.earlier_settings is not None:
            return "an earlier version of the experiment made it"
        return super().obstacle_to(settings)

    def tables(self) -> Sequence[AnyTable]:
        columns: list[Column[Row]] = [
            words("Chart", lambda row: row.chart),
            words("Series", lambda row: row.series),
            words("Kind", lambda row: row.kind),
            Column("x", lambda row: row.x, "{:,.6g}"),
            Column("y", lambda row: row.y, "{:,.6g}"),
            Column("To x", lambda row: row.to and row.to[0], "{:,.6g}"),
            Column("To y", lambda row: row.to and row.to[1], "{:,.6g}"),
            words("Label", lambda row: row.label or ""),
        ]
        if any(row.by_seed for row in self.table):
            columns[5:5] = [
                Column("Lowest", lambda row: row.spread and row.spread[0], "{:,.6g}"),
                Column("Highest", lambda row: row.spread and row.spread[1], "{:,.6g}"),
                Column("Seeds", lambda row: len(row.by_seed) or None),
            ]
        return [Table("Points", self.table, columns, lambda row: row.opened)]

    def found(self) -> Sequence[Program]:
        return [program for row in self.table if (program := row.opened)]


def _text(value: object, between: str = "; ") -> str:
    """A setting from JSON, whose domain may be gone."""
    if isinstance(value, list):
        return between.join(_text(item, ",") for item in value)
    return " ".join(str(value).split()) or "none"


@dataclass(frozen=True)
class Lab:
    title: str
    look_for: str
    settings: type  # a frozen dataclass of `setting` fields
    plots: tuple[Plot, ...]
    # It takes the settings. If the lab `resumes`, it also takes the report to go on from, and reads its `state`.
    experiment: Callable[..., Work[Report]]
    resumes: bool = False
    threaded: bool = False  # whether the experiment also takes `threads`, by that name
    version: int = 1  # raise it when the settings, the plots or the meaning of the points change after a release
    name: str = ""  # that of its file, which `lab_named` fills in

    @cached_property
    def method(self) -> Method[object, LabResult[object]]:
        return Method(
            f"lab {self.name}",
            self.title,
            self.title,
            self.settings,
            LabResult,
            self._run,
            self.look_for,
            from_format_1=self._from_format_1,
            from_other_kinds={f"lab {self.name}": self._from_any_version},
        )

    def _run(self, start: LabResult[object], resources: Resources) -> Work[LabResult[object]]:
        """A lab that does not resume takes under a minute, so it begins again, out of sight until it has caught up."""
        start = replace(start, plots=self.plots, version=self.version)
        resumed = self.resumes and start.state
        result, behind = start, not resumed
        earlier = (start.report if resumed else Report(),) if self.resumes else ()
        threads = {"threads": resources.threads} if self.threaded else {}
        for report in self.experiment(start.settings, *earlier, **threads):
            behind = behind and len(report.rows) < len(start.table)
            if not behind and report != result.report:
                result = replace(start, table=report.rows, findings=report.findings, state=report.state)
            yield result
        yield replace(result, state={})

    def _from_format_1(self, data: Json) -> Json | None:
        ours = "findings" in data and set(data.get("settings", ())) == unversioned.SETTINGS.get(self.name)
        return data | {"kind": f"lab {self.name}"} if ours else None

    def _from_any_version(self, data: Json) -> Json:
        """What an earlier version measured is kept as it is, to be shown but not resumed."""
        version = whole(data.get("version", 0), "version", 0, 10**9)
        if version > self.version:
            raise InputError("these results are from a newer Levinscope")
        if version == self.version or not isinstance(data["settings"], dict):
            return data
        return data | {
            "settings": self._still_accepted(data["settings"]),
            "earlier_settings": data.get("earlier_settings") or data["settings"],
            "plots": data.get("plots") or msgspec.to_builtins(unversioned.PLOTS.get(self.name, self.plots)),
            "version": self.version,
            "resumable": False,
            "state": {},
        }

    def _still_accepted(self, earlier: Json) -> Json:
        """As many of an earlier version's settings as today's takes."""
        kept: Json = {}
        for name in settings_of(self.settings):
            with suppress(InputError):
                read_settings(self.settings, more := kept | {name: earlier.get(name)})
                kept = more
        return kept
