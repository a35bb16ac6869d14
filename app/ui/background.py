"""A background job, polled on the window's thread."""

import os
import sys
from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import Job, Work

T = TypeVar("T")
NICENESS = 5  # more would leave a search little time beside other programs


def giving_way(work: Work[T]) -> Work[T]:
    """Lets the window draw first when the work, and the threads that it starts, take every core."""
    if sys.platform == "linux":  # elsewhere this would lower the whole process, and not this thread
        os.nice(NICENESS)
    yield from work


class BackgroundJob(QObject, Generic[T]):
    """Calls `show` with the job's latest progress, once it has any. A new job replaces the one before it."""

    polled = Signal()
    refused = Signal(str)

    def __init__(self, parent: QObject, show: Callable[[T], object], every: int = 25) -> None:
        super().__init__(parent)
        self.job: Job[T | None] | None = None
        self._show = show
        self._timer = QTimer(self, interval=every)
        self._timer.timeout.connect(self.poll)

    @property
    def active(self) -> bool:
        """Also while the end of a job is still to be shown."""
        return self._timer.isActive()

    def begin(self, work: Work[T | None], paused: bool = False) -> Job[T | None]:
        self.stop()
        self.job = Job(work, paused)
        self._timer.start()
        return self.job

    def stop(self) -> None:
        self._timer.stop()
        if self.job:
            self.job.stop()

    def forget(self) -> None:
        self.stop()
        self.job = None

    def poll(self) -> None:
        if not (job := self.job):
            return
        if not job.active:
            self._timer.stop()
        if job.latest is not None:
            self._show(job.latest)
        self.polled.emit()
        if isinstance(job.error, InputError):
            self.refused.emit(str(job.error))
        elif job.error:
            raise job.error
