"""Compiling ahead of need. Processes of low priority fill the cache, and the window loads what it shows."""

import sys
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QProcess, QTimer

from levinscope.app.frame.job_view import JobView
from levinscope.app.frame.workspace import Workspace
from levinscope.app.lessons.export.command import START
from levinscope.app.views.slim.view import SlimView
from levinscope.engine.core.jobs import Job, Work, thread_count
from levinscope.engine.core.kernel_cache import GAVE_WAY

MOST_WORKERS = 3  # each takes 250 to 550 MB
POLL_MS = 100


class Compiling(QObject):
    """It deals in the names of `engine.kernels`, a module that is too slow to import during the launch.

    Nothing depends on it. A job that calls a kernel before its turn compiles it at once, or waits for the
    worker that is already doing so.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.waiting: list[str] = []
        self.workers: dict[QProcess, str] = {}  # with what each is compiling
        self.loaded: set[str] = set()  # or being loaded
        self._job: Job[list[str]] | None = None  # it gives what is to be compiled
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)

    def begin(self, after: Job[Any] | None = None) -> None:
        self._job = Job(_surveyed(after))
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self.waiting = []
        for worker in self.findChildren(QProcess):
            worker.kill()
            worker.waitForFinished(1000)

    def _poll(self) -> None:
        """Loads one use at a time. If no worker has put it in the cache, that compiles it."""
        if not self._job or self._job.active:
            return
        if self._job.latest:
            self.waiting, self._job.latest = self._job.latest, None
            for _ in range(min(thread_count(None), MOST_WORKERS)):
                self._start_worker()
        passed_over = {*self.loaded, *self.waiting, *self.workers.values()}
        if name := next((name for name in self._on_show() if name not in passed_over), None):
            self.loaded.add(name)
            self._job = Job(_loading(name))

    def _on_show(self) -> list[str]:
        from levinscope.engine.kernels import needed_by

        view = self._workspace.view
        if isinstance(view, JobView):
            return needed_by(view.method.command)
        return needed_by("slim run" if isinstance(view, SlimView) else "run")

    def _start_worker(self) -> None:
        if not self.waiting:
            return
        worker = QProcess(self)
        worker.setProcessChannelMode(QProcess.ProcessChannelMode.ForwardedErrorChannel)
        worker.started.connect(partial(self._feed, worker))
        worker.readyReadStandardOutput.connect(partial(self._hear, worker))
        worker.finished.connect(partial(self._part_with, worker))
        worker.start(sys.executable, [*START, "prepare", "--for-window"])

    def _feed(self, worker: QProcess) -> None:
        """Gives it what is on show, or else the likeliest. It ends when its input does."""
        if not self.waiting:
            worker.closeWriteChannel()
            return
        name = self.workers[worker] = next(name for name in self._on_show() + self.waiting if name in self.waiting)
        self.waiting.remove(name)
        worker.write(f"{name}\n".encode())

    def _hear(self, worker: QProcess) -> None:
        while worker.canReadLine():
            if bytes(worker.readLine().data()).decode(errors="replace").strip() == self.workers.get(worker):
                del self.workers[worker]
                self._feed(worker)

    def _part_with(self, worker: QProcess, status: int, *_: object) -> None:
        """One that failed or was killed is not replaced. Once all have ended, the window sees to what it shows."""
        name = self.workers.pop(worker, None)
        if name and status == GAVE_WAY:
            self.waiting.append(name)
            self._start_worker()
        elif all(each.state() == QProcess.ProcessState.NotRunning for each in self.findChildren(QProcess)):
            self.waiting = []


def _surveyed(after: Job[Any] | None) -> Work[list[str]]:
    if after:
        after.wait()
    from levinscope.engine.kernels import unprepared

    yield unprepared()


def _loading(name: str) -> Work[list[str]]:
    from levinscope.engine.kernels import kernels

    kernels()[name]()
    yield []
