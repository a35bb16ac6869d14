"""The Search view: Levin search in the background, with its progress, charts and solutions."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QProgressBar, QSizePolicy

from levinscope.app.search.solutions import METRICS, Solutions
from levinscope.app.search.target import TargetForm
from levinscope.app.window.chart import BarChart, Chart
from levinscope.app.window.form import count_in
from levinscope.app.window.widgets import Label, Panel, Split, Switch, field
from levinscope.app.window.working import WorkingView, duration
from levinscope.engine.jobs import Work
from levinscope.engine.machine.run import Run
from levinscope.engine.searches.levin import DEFAULT_WORK_TAPE, LevinSearch
from levinscope.engine.searches.results import SearchResult
from levinscope.engine.text import counted

EXAMPLES: dict[str, dict[str, Any]] = {
    "Count, to length 4": {"target": "count", "max_length": 4},
    "Position, to length 8": {"target": "position", "max_length": 8},
    "Position with indexed primitives, to length 9": {
        "target": "position",
        "max_length": 9,
        "primitives": "indexed",
    },
    "Fizz: fits that do not generalize": {"target": "fizz", "max_length": 11},
    "Buzz, to length 12": {"target": "buzz", "max_length": 12, "examples": "weights"},
    "Powers of two, from five numbers": {"target": [1, 2, 4, 8, 16]},
    "Position, to length 14: a long one": {"target": "position", "max_length": 14},
}
MOST_ENDINGS = 7


class SearchView(WorkingView):
    file_filter, suffix = "Search results (*.json)", ".json"

    def __init__(self) -> None:
        super().__init__()
        self.name = "Levin search"
        self.result: SearchResult | None = None
        self._phase_began = (0, 0.0, 0.0)  # its number, and the time and fraction when it was first seen
        self.form = TargetForm()
        self.max_length = field("Longest program", hint="until one generalizes")
        self.mode = Switch("Mode", ("census", "pruned"))
        self.mode.setToolTip("A census counts every run. A pruned search finds the same solutions sooner.")
        self.form.rows.addRow("Max. length", self.max_length)
        self.form.rows.addRow("Mode", self.mode)
        self.form.kind_changed.connect(self._take_defaults)
        self.form.complained.connect(self.complaint.say)
        self.headline = Label("Press Start to try every program in turn, the shortest first.", wrap=True)
        self.meter = QProgressBar(maximum=1000, textVisible=False, value=0)
        self.meter.setAccessibleName("Progress of this phase")
        self.phases = Chart("Runs and fits by phase", "phase", log_y=True)
        self.endings = BarChart("How runs ended", "% of runs")
        self.solutions = Solutions(list(METRICS)[1:], "Programs that fit will be listed here.")
        self.solutions.opened.connect(self.opening)
        self._arrange()
        self._show_charts(None)
        self.setFocusProxy(self.solutions.table)

    def _arrange(self) -> None:
        self._progress = Panel("Progress", self.headline, self.meter)
        self._progress.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._endings, self._solutions = (
            Panel("How runs ended", self.endings),
            Panel("Solutions", self.solutions),
        )
        charts = Split(True, (Panel("Runs and fits by phase", self.phases), 550), (self._endings, 420))
        right = Split(False, (self._progress, 80), (charts, 240), (self._solutions, 300))
        self.fill(Split(True, (Panel("Target", self.form, self.complaint), 290), (right, 990)))

    @property
    def can_save(self) -> bool:
        return self.result is not None

    def status(self) -> str:
        return str(self.result or "")

    def background(self) -> str:
        if not (self.working and self.result):
            return ""
        state = "paused" if self.paused else "in the background"
        totals = self.result.totals
        return f"Search {state}: " + (f"phase {totals.phase}, {self.result.fraction:.0%}" if totals else "compiling")

    def examples(self) -> dict[str, Callable[[], Any]]:
        return {title: partial(self._try, settings) for title, settings in EXAMPLES.items()}

    def _try(self, settings: dict[str, Any]) -> None:
        if self.working:
            self.told.emit("Stop the running search first.")
            return
        self._show_settings(LevinSearch(**settings).empty, settings.get("max_length"))
        self.start()

    def show_document(self, document: Any) -> None:
        self.errand.forget()
        self._show_settings(document, len(document.phases))
        self._begin(document)
        self.show_progress(document)

    def saved_text(self) -> str:
        assert self.result
        return json.dumps(self.result.as_json()) + "\n"

    def work(self) -> Work[SearchResult]:
        length = self.max_length.text().strip()
        settings: dict[str, Any] = self.form.settings()
        search = LevinSearch(
            **settings,
            max_length=count_in(length, "Max. length") if length else None,
            prune=self.mode.word == "pruned",
        )
        self.name, self.path = "Levin search", None
        self._begin(search.empty)
        return _with_thumbnails(search)

    def show_progress(self, latest: Any) -> None:
        result = self.result = latest or self.result
        assert result
        self.headline.setText(self._headline(result))
        self._progress.note.setText(self._pace(result))
        self.meter.setValue(round(1000 * result.fraction) if result.unfinished or not result.phases else 1000)
        if self.isVisible() or not self.working:
            self.solutions.show_solutions(result.solutions)
            self._solutions.note.setText(f"{len(result.solutions):,} listed · double-click one to step through it")
            self._show_charts(result)

    def _take_defaults(self, built_in: bool) -> None:
        self.mode.choose("census" if built_in else "pruned")
        if self.form.work_tape.text() in map(str, DEFAULT_WORK_TAPE.values()):
            self.form.work_tape.setText(str(DEFAULT_WORK_TAPE[built_in]))

    def _begin(self, result: SearchResult) -> None:
        self.result, self._phase_began = result, (0, 0.0, 0.0)
        self.solutions.begin(result.task, result.opened)
        self.phases.clear_series()

    def _show_settings(self, result: SearchResult, max_length: int | None) -> None:
        self.form.show_settings(result.task, result.machine)
        self.max_length.setText(str(max_length or ""))
        self.mode.choose("pruned" if result.prune else "census")

    def _headline(self, result: SearchResult) -> str:
        if not (totals := result.totals):
            return "Compiling. The first time, this takes a few seconds." if self.working else "Stopped."
        if self.working:
            state = f"{'Paused in phase' if self.paused else 'Phase'} {totals.phase}, {result.fraction:.0%}"
        elif result.unfinished:
            state = f"Stopped in phase {totals.phase}"
        else:
            state = f"Every program of up to {counted(totals.phase, 'cell')} has been tried"
        runs = "" if totals.runs is None else f"{counted(totals.runs, 'run')}, "
        return f"{state}: {runs}{totals.fit:,} fit, {totals.generalize:,} {result.task.exact_verb}."

    def _pace(self, result: SearchResult) -> str:
        if not (self.job and (totals := result.totals)):
            return ""
        seconds = self.job.seconds
        parts = [duration(seconds)]
        if totals.runs and seconds > 0.05:
            parts.append(f"{totals.runs / seconds / 1e6:,.1f} million runs a second")
        if self._phase_began[0] != totals.phase:
            self._phase_began = totals.phase, seconds, result.fraction
        _, since, done = self._phase_began
        if self.working and result.unfinished and result.fraction > done:
            left = (seconds - since) * (1 - result.fraction) / (result.fraction - done)
            parts.append(f"about {duration(left)} left in this phase")
        return " · ".join(parts)

    def _show_charts(self, result: SearchResult | None) -> None:
        phases = [*result.phases, *filter(None, [result.unfinished])] if result else []
        exact = result.task.exact_verb if result else "generalize"
        for name, key, colour in (
            ("runs", "runs", "faint"),
            ("fit", "fit", "read"),
            (exact, "generalize", "next"),
        ):
            points = [(phase.phase, count) for phase in phases if (count := getattr(phase, key))]
            if points or not (result and result.prune and key == "runs"):
                self.phases.show_series(name, [x for x, _ in points], [y for _, y in points], colour)
        last = max(8, len(phases))
        self.phases.show_ticks("bottom", {phase: str(phase) for phase in range(1, last + 1)})
        most = max([1000, *(phase.runs or phase.fit for phase in phases)])
        self.phases.setRange(xRange=(1, last), yRange=(0, len(str(most))))

        endings = sorted((result.endings or {} if result else {}).items(), key=lambda pair: -pair[1])
        if len(endings) > MOST_ENDINGS:
            endings[MOST_ENDINGS - 1 :] = [("others", sum(count for _, count in endings[MOST_ENDINGS - 1 :]))]
        runs = sum(count for _, count in endings)
        self.endings.show_bars({name: 100 * count / runs for name, count in endings})
        self._endings.note.setText("only a census counts them" if result and result.prune else "")


def _with_thumbnails(search: LevinSearch) -> Work[SearchResult]:
    """The table runs solutions to draw them, which is only quick once that is compiled too."""
    Run((), search.machine).compile()
    yield from search.results()
