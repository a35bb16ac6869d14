"""Plays scenes on no screen, as they would be presented, so that their views can be drawn into a file."""

import time
from collections.abc import Callable, Iterator

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QLabel,
    QMainWindow,
    QScrollArea,
    QWidget,
)

from levinscope.app.export.figure import Figure
from levinscope.app.frame.job_view import JobView
from levinscope.app.frame.stepped_view import SteppedView
from levinscope.app.frame.transport import Transport
from levinscope.app.frame.workspace import Workspace
from levinscope.app.lessons import scenes
from levinscope.app.lessons.presenting import Presenting
from levinscope.app.ui.picture import Picture
from levinscope.engine.core.clock import working_time
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.text import read_count
from levinscope.engine.lessons import Lesson, Scene

MOST_STEPS = 600  # under one slider


class Rehearsal:
    """Each scene gets `seconds`, not counting the compiler's. What goes wrong is gathered in `problems`."""

    def __init__(self, lesson: Lesson, workspace: Workspace, files: scenes.Files, seconds: float) -> None:
        self.lesson, self._workspace, self._files, self._seconds = lesson, workspace, files, seconds
        self.problems: list[str] = []
        self.remark = ""  # for the reader, about the scene that was played last
        self._window = QMainWindow()
        self._window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self._window.setCentralWidget(workspace)
        self._presenting = Presenting(self._window, workspace)
        self._presenting.on = True
        self._window.show()
        self._deadline, self._clicks = 0.0, 0

    def complain(self, scene: Scene, problem: object) -> None:
        self.problems.append(f"scene {self.lesson.scenes.index(scene) + 1}, {scene.title}: {problem}")

    def play(self, scene: Scene, size: QSize) -> bool:
        """False if there is nothing to draw. A search runs to its result, unless the scene steps through it."""
        self._window.setFixedSize(size)
        self._presenting.also = scenes.panels_in(scene)
        self.remark, self._deadline, faults = "", working_time() + self._seconds, list[object]()
        for view in self._workspace.views.values():
            view.mark_saved()  # nobody is there to be asked
        try:
            self._clicks = read_count(scene.state.get("clicks", "0"), "clicks")
            scenes.play(self._workspace, self._files, scene, faults.append, self.lesson.files)
            self._finish()
        except InputError as error:
            faults.append(error)
        else:
            if isinstance(view := self._workspace.view, JobView) and view.complaint.text():
                faults.append(view.complaint.text())
        if faults:
            self.complain(scene, faults[0])
            self.remark = f"This scene cannot be shown: {faults[0]}"
        return not faults

    def click_through(self) -> None:
        """Goes on to where the scene's clicks leave it."""
        if transport := self._workspace.transport:
            self._seek(transport, transport.tick + self._clicks)
        else:
            for _ in self._stepped():
                pass

    @property
    def step(self) -> int:
        return self._workspace.transport.tick if self._workspace.transport else 0

    def steps(self) -> Iterator[int]:
        """Shows each step that a slider is to have, and yields its number. Results have only one."""
        transport = self._workspace.transport
        if not (transport and (replay := transport.replay)):
            yield 0
            yield from self._stepped()
            return
        opening = transport.tick
        self._wait(lambda: replay.length is not None or replay.recorded > opening + MOST_STEPS)
        last = min(replay.recorded, max(MOST_STEPS, opening + MOST_STEPS * 3 // 4))
        first = max(0, last - MOST_STEPS)
        if (first, last) != (0, replay.length):
            self.remark = f"The slider has steps {first:,} to {last:,} of a longer run."
        for tick in range(first, last + 1):
            self._seek(transport, tick)
            yield transport.tick

    def settle(self) -> None:
        """Call it before `figure`. Controls give up their room, since nobody can use them."""
        view = self._workspace.view
        for control in (*view.findChildren(QAbstractButton), *view.findChildren(QComboBox)):
            control.hide()
        for area in view.findChildren(QAbstractScrollArea):
            area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for _ in range(3):  # an axis takes its width from its last painting
            QApplication.processEvents()
            for label in filter(QLabel.wordWrap, view.findChildren(QLabel)):  # a splitter would cut off its lines
                label.setMinimumHeight(label.heightForWidth(label.width()))
            self._window.grab()

    def figure(self) -> Figure:
        """The pictures, tables and words on show, without the controls."""
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        window = self._window
        parts = [(part, QRectF(QRect(part.mapTo(window, QPoint()), part.size()))) for part in _parts(self._workspace)]
        return Figure(parts, QRectF(window.rect()))

    def close(self) -> None:
        for view in self._workspace.views.values():
            view.shut_down()
        self._window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _finish(self) -> None:
        view, transport = self._workspace.view, self._workspace.transport
        if transport and not self._wait(lambda: not transport.moving):
            transport.pause()
            self.remark = f"The run got to step {transport.tick:,} in {self._seconds:g} seconds."
        elif isinstance(view, SteppedView) and view.stepping:
            self._await_step(None)
        elif isinstance(view, JobView):
            if not (view.working or view.content):
                view.start(anew=True, by_user=False)
            if not self._wait(lambda: not view.working):
                view.stop()
                self.remark = f"This is how far it got in {self._seconds:g} seconds."

    def _stepped(self) -> Iterator[int]:
        """The clicks of a search that is watched one candidate at a time."""
        view = self._workspace.view
        for click in range(min(self._clicks, MOST_STEPS)):
            if not (isinstance(view, SteppedView) and view.stepping and view.working and view.stepper.job):
                return
            before, self._deadline = view.stepper.job.latest, working_time() + self._seconds
            view.step()
            if not self._await_step(before):
                return
            yield click + 1

    def _await_step(self, before: object) -> bool:
        view = self._workspace.view
        assert isinstance(view, SteppedView) and view.stepper.job
        job = view.stepper.job
        arrived = self._wait(lambda: job.latest is not before or not job.active)
        view.stepper.poll()
        return arrived

    def _seek(self, transport: Transport, tick: int) -> None:
        self._deadline = working_time() + self._seconds
        transport.seek(tick)
        self._wait(lambda: not transport.moving)

    def _wait(self, is_done: Callable[[], bool]) -> bool:
        """False if the scene's time ran out first."""
        while not is_done():
            if working_time() > self._deadline:
                return False
            QApplication.processEvents()
            time.sleep(0.005)
        return True


def _parts(widget: QWidget) -> Iterator[QWidget]:
    for child in widget.children():
        if not isinstance(child, QWidget) or not child.isVisible():
            continue
        if isinstance(child, Picture | QLabel | QAbstractScrollArea) and not isinstance(child, QScrollArea):
            yield from [] if child.size().isEmpty() else [child]
        else:
            yield from _parts(child)
