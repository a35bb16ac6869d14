"""A window that presents at a projector's size, and a clicker for it."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from levinscope.app.frame.job_view import JobView
from levinscope.app.frame.stepped_view import SteppedView
from levinscope.app.shell.window import Shell
from levinscope.app.ui.widgets import Note
from levinscope.engine.core.clock import working_time
from levinscope.engine.lessons import Lesson

SIZES = ((1280, 720), (1920, 1080))
PATIENCE = 120  # seconds, not counting the compiler's, for what must come


class Hall:
    """A search or a lab gets `seconds` beyond its first results."""

    def __init__(self, shell: Shell, seconds: float = 0) -> None:
        self.shell, self._seconds = shell, seconds

    def present(self, size: tuple[int, int]) -> None:
        self.shell.presenting.begin()
        self.shell.showNormal()  # the full screen is of another size
        self.shell.resize(*size)
        self.shell.activateWindow()
        self._wait(self.shell.isActiveWindow)
        self.picture()

    def open(self, lesson: Lesson, index: int) -> None:
        teaching = self.shell.teaching
        if teaching.lesson is not lesson:
            teaching.begin(lesson, None)
        if teaching.index != index:
            teaching.turn(index - teaching.index)
        self.await_scene()

    def click(self) -> None:
        """Presses the clicker, and waits for what that brings."""
        view = self.shell.workspace.view
        job = view.stepper.job if isinstance(view, SteppedView) else None
        before = job.latest if job else None
        QTest.keyClick(QApplication.focusWidget() or self.shell, Qt.Key.Key_PageDown)
        self.await_scene(before)

    def await_scene(self, step_before: object = None) -> None:
        view, transport = self.shell.workspace.view, self.shell.workspace.transport
        if transport:
            self._wait(lambda: not transport.moving)
        elif isinstance(view, SteppedView) and view.stepping and (job := view.stepper.job):
            self._wait(lambda: not job.active or (job.latest is not None and job.latest is not step_before))
            view.stepper.poll()
        elif isinstance(view, JobView) and view.working:
            self._wait(lambda: not view.working or _has_results(view))
            self._wait(lambda: not view.working, self._seconds)
            view.stop()

    def picture(self) -> QImage:
        for _ in range(2):  # an axis takes its width from its last painting
            for _ in range(4):  # a layout settles by one level at a time
                QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            image = self.shell.grab().toImage()
        return image

    def shown(self) -> QImage:
        """The picture without the panels' notes, whose count of steps would make any click seem to do something."""
        image = self.picture()
        with QPainter(image) as painter:
            for note in filter(Note.isVisible, self.shell.findChildren(Note)):
                painter.fillRect(QRect(note.mapTo(self.shell, QPoint()), note.size()), Qt.GlobalColor.gray)
        return image

    def _wait(self, is_done: Callable[[], bool], seconds: float = PATIENCE) -> None:
        deadline = working_time() + seconds
        while not is_done() and working_time() < deadline:
            QApplication.processEvents()
            time.sleep(0.005)


def _has_results(view: JobView) -> bool:  # type: ignore[type-arg]
    return view.content is not None and any(table.rows for table in view.result.tables())
