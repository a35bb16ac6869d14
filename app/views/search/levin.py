"""The Levin view: Levin search in the background with its charts and solutions, or step by step as a picture."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from levinscope.app.frame.stepped_view import SteppedView
from levinscope.app.ui.widgets import Label, Panel, Split, Switch
from levinscope.app.views.search.charts import Charts
from levinscope.app.views.search.phase_times import PhaseTimes
from levinscope.app.views.search.shares import Shares
from levinscope.app.views.search.shortest import Shortest
from levinscope.app.views.search.solutions import Solutions
from levinscope.app.views.search.target import TargetEditor
from levinscope.engine.core.errors import one_of
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.tables import AnyTable
from levinscope.engine.core.text import duration, rate
from levinscope.engine.machine.run import Run
from levinscope.engine.searches.levin.method import LEVIN_SEARCH
from levinscope.engine.searches.levin.phase_times import timed
from levinscope.engine.searches.levin.results import SearchResult, SearchSettings
from levinscope.engine.searches.levin.sharing import Sharing, sharing
from levinscope.engine.searches.levin.walkthrough import candidates_table

STRIDES = ("phase", "program")


class LevinView(SteppedView[SearchSettings, SearchResult, Sharing]):
    def __init__(self) -> None:
        super().__init__(LEVIN_SEARCH, {"target": TargetEditor})
        self._phase_began = (0, 0.0, 0.0)  # its number, and the time and fraction when it was first seen
        self._runs_at_start = 0
        self._phase_seconds: dict[int, float] = {}
        self.charts, self.solutions = Charts(), Solutions("Programs that fit will be listed here.")
        self.solutions.opening.connect(self.opening)
        self.times, self.shares = PhaseTimes(), Shares(Sharing(self.result.settings))
        self.stride, self.walk = Switch("Step by", STRIDES), self.table_for("Candidates")
        self.stride.chosen.connect(self._step_anew)
        self._solutions, self._walk = Panel("Solutions", self.solutions), Panel("Candidates", self.walk)
        self._times = Panel("Time for each phase", self.times)
        self._shares = Panel("Shares of the time", self.shares, tools=[Label("Step by"), self.stride])
        self._shares.note.setText("outline: steps allowed · fill: steps used")
        self._walk.note.setText("double-click one to step through it")
        self._featured = "all"
        self._features = {"solutions": self._solutions, "runs": self.charts.runs_panel, "times": self._times}
        self.shortest, self._on_stage = Shortest(), False
        self._shortest = Panel("Shortest program", self.shortest)
        self._above = Split(True, (self._shortest, 500), (self.charts, 700), (self._times, 290))
        self.arrange((self._above, 240), (self._solutions, 300), (self._shares, 370), (self._walk, 170))
        self.setFocusProxy(self.solutions.table)

    def paced(self, work: Work[SearchResult]) -> Work[SearchResult]:
        if not self.job:  # otherwise it goes on from the phases that it has timed
            self._phase_seconds = {}
        if self._times.isHidden() and not self.job:
            self._drawn = None  # so that saved results, which now go on, get their times
        return self._compiled(timed(work, self._phase_seconds))

    def _compiled(self, work: Work[SearchResult]) -> Work[SearchResult]:
        """The table runs solutions to draw them, which is only quick once that is compiled too."""
        Run((), self.result.machine).compile()
        first = next(work)
        self._runs_at_start = (first.totals and first.totals.runs) or 0
        yield first
        yield from work

    def show_result(self, result: SearchResult, fresh: bool) -> None:
        if fresh:
            self._show_parts()
            self.restaged.emit()
            self.charts.phases.clear_series()
        self.solutions.show_table(result.solutions_table(), fresh)
        self._solutions.note.setText(f"{len(result.solutions):,} listed · double-click one to step through it")
        self.charts.show_result(result)
        self.shortest.show_result(result)
        self._shortest.title.setText(self.shortest.heading)
        under_way = result.unfinished.phase if result.unfinished else None
        self.times.show_times(self._phase_seconds if self.job else {}, under_way)

    def steps(self, settings: SearchSettings) -> Work[Sharing]:
        self._show_parts()
        self.restaged.emit()
        self.show_step(Sharing(settings))
        return sharing(settings, singly=self.stride.word == "program")

    def show_step(self, step: Sharing) -> None:
        if step is not self.shares.sharing:
            self.shares.show_sharing(step)
            self.walk.show_records([])
            self.walk.show_table(candidates_table(step.settings.task, step.latest))
            self.walk.scrollToBottom()
        self.headline.setText(step.summary())

    def scene_settings(self) -> dict[str, str]:
        own = {"step_by": self.stride.word} if self.stepping else {}
        return super().scene_settings() | own | ({} if self._featured == "all" else {"show": self._featured})

    def show_scene_settings(self, texts: Mapping[str, str]) -> None:
        rest = {name.replace(" ", "_"): text for name, text in texts.items()}
        self.stride.choose(one_of(rest.pop("step_by", "program"), "step_by", STRIDES))
        self._featured = one_of(rest.pop("show", "all"), "show", ("all", *self._features))
        super().show_scene_settings(rest)
        self.restaged.emit()

    def start_with(self, texts: Mapping[str, str]) -> None:
        super().start_with({"step_by": self.stride.word, **texts})

    def shown_off(self) -> list[QWidget]:
        if self.stepping:
            return [self._shares]
        return [self.progress, self._features[self._featured]] if self._featured != "all" else super().shown_off()

    def presented(self) -> list[QWidget]:
        if self._featured == "solutions" and not self.stepping:
            return [self.progress, self._shortest, self._solutions]
        if self.stepping or self._featured != "all":
            return self.shown_off()
        timed_here = self.result.prune and not self._times.isHidden()  # a pruned search has no runs to chart
        return [self.progress, self._shortest, self._times if timed_here else self.charts.runs_panel, self._solutions]

    def stage_shares(self) -> dict[QWidget, int]:
        above = (self._shortest, self.charts.runs_panel, self.charts.endings_panel, self._times)
        return {self.progress: 8, self._solutions: 40, self._shares: 70, self._walk: 30} | dict.fromkeys(above, 34)

    def present(self, on: bool) -> None:
        super().present(on)
        self._on_stage = on
        self._show_parts()

    def main_table(self) -> AnyTable:
        return self.walk.table if self.stepping and self.walk.table else super().main_table()

    def pace(self) -> list[str]:
        remarks, result = super().pace(), self.result
        if not (self.job and (totals := result.totals)):
            return remarks
        seconds = self.job.seconds
        if totals.runs and seconds > 0.05:
            remarks.append(rate(totals.runs - self._runs_at_start, seconds, "runs"))
        if self._phase_began[0] != totals.phase or self._phase_began[1] > seconds:
            self._phase_began = totals.phase, seconds, result.fraction
        _, since, done = self._phase_began
        if self.working and result.unfinished and result.fraction > done:
            left = (seconds - since) * (1 - result.fraction) / (result.fraction - done)
            remarks.append(f"about {duration(left)} left in this phase")
        return remarks

    def _step_anew(self) -> None:
        if self.stepping:
            self.stop()
            self.step()

    def _show_parts(self) -> None:
        for part in (self._above, self._solutions, self.meter, self._shares, self._walk):
            part.setVisible((part in (self._shares, self._walk)) == self.stepping)
        self._shortest.setVisible(self._on_stage)
        self._times.setVisible(bool(self.job or not self.content))  # saved results hold no times
        self.charts.endings_panel.setVisible(not self.result.prune)  # only a census counts them
