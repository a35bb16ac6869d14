"""The guesser at full speed, with the primitives' probabilities to drag, and to watch adapting."""

from collections.abc import Mapping
from contextlib import suppress

from levinscope.app.frame.job_view import JobView
from levinscope.app.ui.widgets import Panel, button
from levinscope.app.views.search.chances import ChancesEditor
from levinscope.app.views.search.solutions import Solutions
from levinscope.app.views.search.target import TargetEditor
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.text import rate
from levinscope.engine.machine.run import Run
from levinscope.engine.searches.guess.methods import SAMPLE
from levinscope.engine.searches.guess.results import Sample, SampleSettings


class GuessView(JobView[SampleSettings, Sample]):
    headline_is_result = True

    def __init__(self) -> None:
        super().__init__(SAMPLE, {"target": TargetEditor, "chances": ChancesEditor})
        editor = self.form.editors["chances"]
        assert isinstance(editor, ChancesEditor)
        self._editor, self.chances, self._runs_at_start = editor, editor.bars, 0
        self.form.edited.connect(self._name_primitives)
        self.solutions = Solutions("Fits will be listed here.")
        self.solutions.opening.connect(self.opening)
        primitives = Panel("Primitives", self.chances, tools=[button("Reset", self.chances.reset)])
        self.arrange((primitives, 200), (Panel("Solutions", self.solutions), 340))

    def paced(self, work: Work[Sample]) -> Work[Sample]:
        """The table runs solutions to draw them, which is only quick once that is compiled too."""
        Run((), self.result.machine).compile()
        first = next(work)
        self._runs_at_start = first.runs
        yield first
        yield from work

    def pace(self) -> list[str]:
        if not self.job or self.job.seconds < 0.05:
            return super().pace()
        return [*super().pace(), rate(self.result.runs - self._runs_at_start, self.job.seconds, "runs")]

    def show_result(self, result: Sample, fresh: bool) -> None:
        self._name_primitives()
        self.chances.show_chances(result.chances)
        self.solutions.show_table(result.solutions_table(), fresh)

    def show_scene_settings(self, texts: Mapping[str, str]) -> None:
        super().show_scene_settings(texts)
        self._name_primitives()

    def _name_primitives(self) -> None:
        editor = self.form.editors["primitives"]
        with suppress(InputError):
            self._editor.use_primitives(str(editor.setting.value(editor.text(), {})))
