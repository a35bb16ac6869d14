"""What a lab is: a method whose result is points on charts, and findings that are computed from them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import median
from typing import Any, NamedTuple

import msgspec

from levinscope.engine.core.jobs import Work
from levinscope.engine.core.method import Json, Method, Resources, Result, S
from levinscope.engine.core.settings import seed_setting, setting, settings_of
from levinscope.engine.core.tables import AnyTable, Column, Table, words
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import task

__all__ = ["Lab", "LabResult", "Plot", "Report", "Row", "seed_setting", "setting"]


class Plot(NamedTuple):
    title: str
    x_label: str
    y_label: str
    log_x: bool = False
    log_y: bool = False
    names: tuple[str, ...] = ()  # for the places 0, 1, … on the x axis
    listed: bool = False  # whether the places 0, −1, … on the y axis are named, by the labels of the rows nearest
    series: tuple[str, ...] = ()  # scatters that take the first colours and marks, whichever is measured first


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

    @property
    def report(self) -> Report:
        return Report(self.table, self.findings, self.state)

    def summary(self) -> str:
        return " ".join(self.findings) or f"{len(self.table):,} points so far."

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
        )

    def _run(self, start: LabResult[object], resources: Resources) -> Work[LabResult[object]]:
        """A lab that does not resume takes under a minute, so it begins again, out of sight until it has caught up."""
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
        """It did not name its lab, but no two labs have the same settings."""
        ours = "findings" in data and set(data.get("settings", ())) == set(settings_of(self.settings))
        return data if ours else None
