"""A view whose work runs in the background: start, pause, stop, and a timer that polls the job."""

from typing import Any

from PySide6.QtCore import QTimer

from levinscope.app.window.view import View
from levinscope.app.window.widgets import Complaint
from levinscope.engine.errors import InputError
from levinscope.engine.jobs import Job, Work

POLL_MS = 100


class WorkingView(View):
    buttons: tuple[str, ...] = ("start", "pause", "stop")

    def __init__(self) -> None:
        super().__init__()
        self.job: Job[Any] | None = None
        self.complaint = Complaint()
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)

    def work(self) -> Work[Any]:
        """The work that the form describes. Its settings are read now, and never again."""
        raise NotImplementedError

    def show_progress(self, latest: Any) -> None:
        raise NotImplementedError

    @property
    def working(self) -> bool:
        return self.job is not None and self.job.active

    @property
    def paused(self) -> bool:
        return self.job is not None and self.job.paused

    @property
    def can_start(self) -> bool:
        return not self.working

    def start(self) -> None:
        try:
            work = self.work()
        except InputError as error:
            self.complaint.say(error)
            return
        self.complaint.say()
        self.shut_down()
        self.job = Job(work)
        self._timer.start()
        self._poll()

    def pause_or_resume(self) -> None:
        if self.job:
            (self.job.resume if self.job.paused else self.job.pause)()
            self._poll()

    def stop(self) -> None:
        if self.job:
            self.job.stop()
            self._poll()

    def shut_down(self) -> None:
        super().shut_down()
        self._timer.stop()
        if self.job:
            self.job.stop()

    def _poll(self) -> None:
        assert self.job
        if not self.job.active:
            self._timer.stop()
        self.show_progress(self.job.latest)
        self.changed.emit()
        if isinstance(error := self.job.error, InputError):
            self.complaint.say(error)
        elif error:
            raise error


def duration(seconds: float) -> str:
    for unit, size in (("years", 31_557_600), ("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
