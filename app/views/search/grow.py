"""Incremental search: how far the best program gets, and the best found."""

from levinscope.app.frame.job_view import JobView
from levinscope.app.ui.widgets import Panel
from levinscope.app.views.machine.weights import Weights
from levinscope.app.views.search.solutions import Solutions
from levinscope.app.views.search.target import TargetEditor
from levinscope.engine.machine.moment import Moment
from levinscope.engine.machine.run import Run
from levinscope.engine.searches.grow.method import GROW
from levinscope.engine.searches.grow.results import Grown, GrowSettings, Growth


class GrowView(JobView[GrowSettings, Growth]):
    headline_is_result = True

    def __init__(self) -> None:
        super().__init__(GROW, {"target": TargetEditor})
        self._shown: tuple[list[int], list[Grown]] = [], []
        self.weights = Weights()
        self.solutions = Solutions("The best programs found will be listed here.")
        self.solutions.opening.connect(self.opening)
        self.arrange((Panel("Furthest so far", self.weights), 240), (Panel("Best found", self.solutions), 300))

    def show_result(self, result: Growth, fresh: bool) -> None:
        if not fresh and self._shown == (result.furthest, result.solutions):
            return
        self._shown = result.furthest, result.solutions
        run = Run(result.best or result.furthest, result.machine)
        self.weights.show_moment(Moment(run, run.glance()), result.task)
        self.solutions.show_table(result.solutions_table(), fresh=True)  # the list is sorted anew, not extended
