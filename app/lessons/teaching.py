"""The strip that leads through a lesson. The lecturer may leave the script at any time, and come back."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QMenu

from levinscope.app.frame.job_view import JobView
from levinscope.app.frame.stepped_view import SteppedView
from levinscope.app.frame.view import View
from levinscope.app.frame.workspace import Workspace
from levinscope.app.lessons import scenes
from levinscope.app.lessons.capturing import count_in
from levinscope.app.lessons.export.command import LessonExport
from levinscope.app.lessons.presenting import Presenting
from levinscope.app.ui.rich_text import RichText
from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import Complaint, Panel, ask, button, menu_text
from levinscope.assets import examples
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import read_text, version_of
from levinscope.engine.core.text import read_count
from levinscope.engine.lessons import Lesson, Scene, open_lesson, read_lesson

MOST_DROPPED = 300  # seconds of a scene's own search that a turn of the page may drop unasked
STRIP_SHARE = 0.26  # of the window's height, which the text may take above a view


class Teaching(Panel):
    opened = Signal(object)  # another lesson or none, with the version of its file

    def __init__(self, workspace: Workspace, files: scenes.Files, presenting: Presenting) -> None:
        self.text, self.complaint = RichText("The scene's text"), Complaint()
        self.previous = button("◀", partial(self.turn, -1), "Previous scene")
        self.next = button("▶", partial(self.turn, 1), "Next scene")
        self.again = button("Back to the scene", partial(self.turn, 0))
        self._tools = [self.again, self.previous, self.next, button("Close", self.leave, "Close the lesson")]
        super().__init__("", self.text, self.complaint, tools=self._tools)
        self._workspace, self._files, self._presenting = workspace, files, presenting
        self.lesson: Lesson | None = None
        self.path: Path | None = None  # of a lesson of the user's own
        self.may_leave: Callable[[], bool] = lambda: True  # the question about unsaved edits
        self.index = self._clicks = self._clicked = 0
        self._started: tuple[View, object] | None = None
        self.is_slide = False  # whether a scene of text alone has taken the view's place
        self._was_presenting = presenting.on
        workspace.switched.connect(self._follow_workspace)
        look.changed.connect(self._arrange)
        self.hide()

    def list_lessons(self, menu: QMenu) -> None:
        for path in examples("lessons").values():
            title = menu_text(read_lesson(read_text(path)).title)
            menu.addAction(title).triggered.connect(lambda _=False, path=path: self.begin(open_lesson(path), None))

    def begin(self, lesson: Lesson, path: Path | None) -> None:
        version = path and version_of(path)
        if self.may_leave() and self._play(lesson, 0):
            self.path = path
            self.opened.emit(version)

    def leave(self) -> None:
        if not self.may_leave():
            return
        self._stop_its_search()
        self.lesson, self.path, self._presenting.also = None, None, []
        self.is_slide = False
        self.opened.emit(None)
        self._arrange()
        self.hide()
        self._workspace.bring_up(self._workspace.view)

    def turn(self, offset: int) -> None:
        if self.lesson and 0 <= self.index + offset < len(self.lesson.scenes):
            self._play(self.lesson, self.index + offset)

    def click(self, direction: int) -> None:
        """A presenter's clicker. It steps, and in a lesson turns the page at either end of the scene's own clicks."""
        move = None if self.is_slide else self._move(direction)
        if self.lesson and not (move and 0 <= self._clicked + direction <= self._clicks):
            if not self.text.scroll_page(direction):
                self.turn(direction)
        elif move:
            self._clicked += direction
            move()

    def _move(self, direction: int) -> Callable[[], object] | None:
        """What a click does within the view, if anything."""
        view, transport = self._workspace.view, self._workspace.transport
        if transport:
            possible = transport.can_advance if direction > 0 else transport.can_retreat
            return partial(transport.step, direction) if possible else None
        if direction > 0 and isinstance(view, SteppedView) and view.can_step and not self._waits_to_start(view):
            return view.step
        return view.start if direction > 0 and isinstance(view, JobView) and not view.working else None

    def _waits_to_start(self, view: View) -> bool:
        """Whether the scene's one click is to start its search, as opposed to taking a step of it."""
        is_waiting = self.lesson and self.lesson.scenes[self.index].state.get("start") == "no"
        return bool(is_waiting and self._clicks == 1 and not view.content)

    def _play(self, lesson: Lesson, index: int) -> bool:
        scene, clicks = lesson.scenes[index], 0

        def complain(error: InputError) -> None:
            self._complain(scene, error)

        self.complaint.say()
        self._stop_its_search()
        earlier_jobs = [view.job for view in self._workspace.views.values() if isinstance(view, JobView)]
        self._presenting.also = scenes.panels_in(scene)
        try:
            if scene.is_text_alone:
                if self._workspace.transport:
                    self._workspace.transport.pause()
            elif not scenes.play(self._workspace, self._files, scene, complain, lesson.files):
                return False
            clicks = read_count(scene.state.get("clicks", "0"), "clicks")
        except InputError as error:
            complain(error)
        view = self._workspace.view
        self._started = (
            (view, view.job) if isinstance(view, JobView) and view.job not in (None, *earlier_jobs) else None
        )
        self.lesson, self.index, self._clicks, self._clicked = lesson, index, clicks, 0
        self._show_scene()
        return True

    def _stop_its_search(self) -> None:
        """The one that the scene started, which the scene can start again. One of the lecturer's own goes on."""
        if self._started and isinstance(view := self._started[0], JobView) and view.job is self._started[1]:
            view.stop()
            if view.seconds <= MOST_DROPPED:
                view.mark_saved()

    @property
    def clicks_left(self) -> int:
        """Of the scene's own, as far as the view can take them."""
        return max(0, self._clicks - self._clicked) if not self.is_slide and self._move(1) else 0

    def take(self, lesson: Lesson, index: int, from_its_start: bool = False) -> None:
        """Goes on with an edited lesson, and leaves the view as it is. `redraw` shows the new text."""
        self.lesson, self.index, self._clicks = lesson, index, count_in(lesson.scenes[index], "clicks")
        self._presenting.also = scenes.panels_in(lesson.scenes[index])
        self._clicked = 0 if from_its_start else min(self._clicked, self._clicks)

    def redraw(self) -> None:
        if self.lesson:
            self.complaint.say()
            self._show_scene(from_the_top=False)

    def export(self, suffix: str) -> None:
        """Asks where to, and makes slides for ".pdf" or a handout for ".html"."""
        assert self.lesson
        proposal = Path(f"{self.path.stem if self.path else 'lesson'}{suffix}")
        if out := self._files.ask_path("Export the lesson", proposal, f"{suffix[1:].upper()} (*{suffix})"):
            try:
                LessonExport(self.window(), self.lesson, out).told.connect(self._workspace.told)
            except InputError as error:
                ask(self, f"Nothing was exported. {error}")

    def _show_scene(self, from_the_top: bool = True) -> None:
        assert self.lesson
        scene, count = self.lesson.scenes[self.index], len(self.lesson.scenes)
        self.show()
        self.title.setText(scene.title)
        self.note.setText(f"{self.lesson.title} · {self.index + 1} of {count}")
        self.text.show_text(scene.text, self.lesson.files)
        if from_the_top:
            self.text.scroll_to_top()
        if self.text.problems and not self.complaint.text():
            self._complain(scene, "; ".join(self.text.problems[:3]))
        self.is_slide = scene.is_text_alone
        for around in (self.window(), self.parentWidget() or self):
            around.installEventFilter(self)
        self._arrange()
        self.previous.setEnabled(self.index > 0)
        self.next.setEnabled(self.index + 1 < count)
        self._workspace.changed.emit()

    def _complain(self, scene: Scene, problem: object) -> None:
        self.complaint.say(f"The scene at line {scene.line}: {problem}" if scene.line else f"This scene: {problem}")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _follow_workspace(self) -> None:
        """A view that the lecturer asks for comes out from behind a slide. Presenting only brings up the same again."""
        self.is_slide &= self._was_presenting != self._presenting.on
        self._was_presenting = self._presenting.on
        self._arrange()

    def _arrange(self) -> None:
        """As a strip above the view, or as a slide in its place."""
        window, slide = self.window(), self.is_slide
        width = (self.parentWidget() or window).width()  # the outline may stand beside it
        for tool in self._tools:
            tool.setVisible(not self._presenting.on)
        if self._workspace.isHidden() != slide and self._workspace.parentWidget():
            self._workspace.setHidden(slide)
        side, top = (width // 22, window.height() // 30) if slide else (10, 7)
        title_size = max(look.px(15), min(width // 31, window.height() // 17) if slide else 0)
        self.title.setStyleSheet(f"font-size: {title_size}px")
        self.title.setWordWrap(self.title.fontMetrics().horizontalAdvance(self.title.text()) > width * 0.55)
        if layout := self.layout():
            layout.setContentsMargins(side, top, side, top)
            layout.setSpacing(window.height() // 40 if slide else 5)
        self.text.fill(slide, 0 if slide else round(window.height() * STRIP_SHARE))
