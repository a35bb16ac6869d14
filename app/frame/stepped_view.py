"""The view of a search that can also be watched one candidate at a time."""

from typing import Generic, TypeVar

from PySide6.QtCore import QTimer

from levinscope.app.frame.job_view import POLL_MS, JobView
from levinscope.app.frame.settings_form import Editors
from levinscope.app.ui.background import BackgroundJob
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.method import Method, R, S

Step = TypeVar("Step")
SLOW_MS = 350


class SteppedView(JobView[S, R], Generic[S, R, Step]):
    """Stepping is a second, slow search. It leaves the results as they are, and they come back with Start."""

    buttons = ("start", "crawl", "pause", "stop")
    stepping = False  # whether the steps are on show, and not the result
    steps_taken = 0

    def __init__(self, method: Method[S, R], editors: Editors | None = None) -> None:
        super().__init__(method, editors)
        self.stepper = BackgroundJob[Step](self, self.show_step, POLL_MS)
        self.stepper.refused.connect(self.complaint.say)
        self.stepper.polled.connect(self.changed)
        self._pacer = QTimer(self, interval=SLOW_MS)
        self._pacer.timeout.connect(self._take_step)

    def steps(self, settings: S) -> Work[Step]:
        """Called as stepping begins."""
        raise NotImplementedError

    def show_step(self, step: Step) -> None:
        raise NotImplementedError

    @property
    def working(self) -> bool:
        return self.stepper.active if self.stepping else super().working

    @property
    def paused(self) -> bool:
        return self.working and not self._pacer.isActive() if self.stepping else super().paused

    @property
    def can_step(self) -> bool:
        return self.stepping or not self.working

    def step(self) -> None:
        if not self.working:
            try:
                settings = self.form.read()
            except InputError as error:
                self.complaint.say(error)
                return
            self.complaint.say()
            self.stepping, self.steps_taken = True, 0
            self.stepper.begin(self.steps(settings), paused=True)
        self._pacer.stop()
        self._take_step()
        self.changed.emit()

    def pause_or_resume(self) -> None:
        if self.stepping:
            (self._pacer.start if self.paused else self._pacer.stop)()
            self.changed.emit()
        else:
            super().pause_or_resume()

    def stop(self) -> None:
        self._pacer.stop()
        self.stepper.stop()
        super().stop()
        self.changed.emit()

    def refresh(self) -> None:
        """Whatever refreshes the result ends the stepping."""
        if self.stepping:
            self._pacer.stop()
            self.stepper.stop()
            self.stepping, self._drawn = False, None
        super().refresh()

    def background(self) -> str:
        return "" if self.stepping else super().background()

    def shut_down(self) -> None:
        super().shut_down()
        self._pacer.stop()

    def _take_step(self) -> None:
        if self.stepper.job and self.working:
            self.stepper.job.step()
            self.steps_taken += 1
        else:
            self._pacer.stop()
