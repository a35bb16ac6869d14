"""Edits the lesson that is being taught, and saves it without dropping anyone's work unasked."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from levinscope.app.frame.workspace import Workspace
from levinscope.app.lessons.capturing import captured, count_in, with_clicks
from levinscope.app.lessons.scenes import Files
from levinscope.app.lessons.teaching import Teaching
from levinscope.app.ui.background import BackgroundJob
from levinscope.app.ui.widgets import Button, ask
from levinscope.assets import FOLDER
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import version_of
from levinscope.engine.core.jobs import Work
from levinscope.engine.lessons import SUFFIX, Lesson, Scene, open_lesson
from levinscope.engine.lessons.draft import Draft, Place

PREVIEW_MS = 120  # after the last key, so that setting a formula never holds up typing
WATCH_MS = 1000
CHOICES = Button.Save | Button.Discard | Button.Cancel


class Editing(QObject):
    """The draft holds the lesson and its history. `Teaching` shows it, and knows which scene is on."""

    wanted = Signal()  # a scene is waiting for its words

    def __init__(self, workspace: Workspace, files: Files, teaching: Teaching) -> None:
        super().__init__(workspace)
        self._workspace, self._files, self._teaching = workspace, files, teaching
        self.draft: Draft | None = None
        teaching.may_leave = self.may_replace
        teaching.opened.connect(self._adopt)
        self._preview = QTimer(self, interval=PREVIEW_MS, singleShot=True)
        self._preview.timeout.connect(teaching.redraw)
        self._reader = BackgroundJob[tuple[Lesson, Draft]](self, self._take_reloaded)
        self._reader.refused.connect(lambda why: workspace.told.emit(f"The lesson cannot be reloaded: {why}"))
        self._tried: object = None  # the last version of the file that was read again
        self._watch = QTimer(self, interval=WATCH_MS)
        self._watch.timeout.connect(self.follow_file)
        self._watch.start()

    def close(self) -> None:
        self._watch.stop()
        self._reader.stop()

    @property
    def lesson(self) -> Lesson:
        assert self.draft
        return self.draft.lesson

    @property
    def index(self) -> int:
        return self._teaching.index

    @property
    def scene(self) -> Scene:
        return self.lesson.scenes[self.index]

    @property
    def unsaved(self) -> Lesson | None:
        return self.lesson if self.draft and self.draft.modified else None

    def play(self, index: int) -> None:
        """Playing a scene hands the keys to its view, but the next Undo must still reach the outline."""
        focus = self._teaching.window().focusWidget()
        self._teaching.turn(index - self.index)
        if focus and not self._workspace.isAncestorOf(focus):
            focus.setFocus()

    # Edits.

    def new(self) -> None:
        self._teaching.begin(lesson := Lesson("My lesson", (Scene("First scene"),)), None)
        if self._teaching.lesson is lesson:
            self.wanted.emit()

    def add_text(self) -> None:
        with self._refusing():
            self._edit(self.lesson.inserting(self.index + 1, Scene("New scene")), self.index + 1)
            self.wanted.emit()

    def add_view(self) -> None:
        """After the scene on show, whose remaining clicks it takes over. With no lesson open, it begins one."""
        scene, old = Scene(self._workspace.page.name), self.lesson if self.draft else Lesson("My lesson")
        if self.draft and not self.scene.is_text_alone and self._teaching.clicks_left:
            scene = with_clicks(replace(self.scene, title=scene.title, text="", notes=""), self._teaching.clicks_left)
        with self._refusing():
            lesson, scene = captured(self._workspace, old, scene)
            if self.draft:
                self._edit(lesson.inserting(self.index + 1, scene), self.index + 1, is_on_screen=True)
            else:
                self._take_unsaved(lesson.inserting(0, scene))
            self._settle()
            self.wanted.emit()

    def recapture(self) -> None:
        with self._refusing():
            lesson, scene = captured(self._workspace, self.lesson, self.scene)
            self._edit(lesson.replacing(self.index, scene), self.index, is_on_screen=True)
            self._settle()

    @property
    def steps_taken(self) -> int:
        """How far the run on show is past the scene's own step."""
        transport, shown = self._workspace.transport, self._workspace.page.name
        if not (self.draft and transport and self.scene.state.get("view", "").lower() == shown.lower()):
            return 0
        return max(0, transport.tick - count_in(self.scene, "step"))

    def end_here(self) -> None:
        self._edit(self.lesson.replacing(self.index, with_clicks(self.scene, self.steps_taken)), self.index, True)
        self.play(self.index)

    def write(self, lesson: Lesson, run: Hashable = None) -> None:
        """An edit that leaves the view as it is. See `Draft.edit` for `run`."""
        assert self.draft
        self.draft.edit(self.index, Place(lesson, self.index), run and (self.index, run))
        self._teaching.take(self.lesson, self.index)
        self._preview.start()
        self._workspace.changed.emit()

    def move(self, index: int, to: int) -> None:
        if 0 <= to < len(self.lesson.scenes):
            self._edit(self.lesson.moving(index, to), to)

    def delete(self) -> None:
        if (count := len(self.lesson.scenes)) > 1:
            self._edit(self.lesson.without(self.index), min(self.index, count - 2))

    def undo(self) -> None:
        if self.draft and self.draft.done:
            self._show(self.draft.undo())

    def redo(self) -> None:
        if self.draft and self.draft.undone:
            self._show(self.draft.redo())

    def _edit(self, lesson: Lesson, index: int, is_on_screen: bool = False) -> None:
        assert self.draft
        self.draft.edit(self.index, Place(lesson, index))
        self._show(Place(self.lesson, index), is_on_screen)

    def _show(self, place: Place, is_on_screen: bool = False) -> None:
        """The scene is played only if its view is another than before."""
        teaching, scene = self._teaching, place.lesson.scenes[place.scene]
        is_alike = teaching.lesson and _view_of(teaching.lesson.scenes[teaching.index]) == _view_of(scene)
        teaching.take(*place, from_its_start=is_on_screen)
        teaching.redraw()
        if not (is_on_screen or is_alike):
            self.play(place.scene)

    def _settle(self) -> None:
        """After a capture. Work that has no file of its own is now kept, and asked about, as part of the lesson."""
        view, start = self._workspace.view, self.scene.state.get("start")
        if not (view.path or start):
            view.mark_saved()
        if start == "slowly":
            self.play(self.index)

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            ask(self._teaching.window(), f"The lesson stays as it was: {error}.")

    # Its file.

    def recover(self, lesson: Lesson) -> bool:
        """False if another unsaved lesson is open. Its first scene is not played over other recovered work."""
        if self.unsaved:
            return False
        self._take_unsaved(lesson)
        if not any(view.modified for view in self._workspace.views.values()):
            self._teaching.turn(0)
        self.wanted.emit()
        return True

    def _take_unsaved(self, lesson: Lesson) -> None:
        """Shows a lesson that no file holds, and leaves the view alone."""
        self.draft, self._teaching.path = Draft(lesson), None
        self.draft.saved = None
        self._show(Place(lesson, 0), is_on_screen=True)

    def may_replace(self) -> bool:
        if not self.unsaved:
            return True
        answer = ask(self._teaching.window(), f"Save the changes to the lesson “{self.lesson.title}”?", CHOICES)
        return answer == Button.Discard or (answer == Button.Save and self.save())

    def save(self) -> bool:
        assert self.draft
        if not (path := self.draft.path):
            return self.save_as()
        if self.draft.changed_elsewhere:
            question = (
                f"{path.name} has been changed elsewhere. "
                "Save replaces those changes with yours, and Discard drops yours and reloads the file."
            )
            answer = ask(self._teaching.window(), question, CHOICES)
            if answer == Button.Discard:
                self._reader.begin(_read_again(path, self.lesson))
            if answer != Button.Save:
                return False
        return self._save_to(path)

    def save_as(self) -> bool:
        assert self.draft
        name = "".join(letter for letter in self.lesson.title if letter.isalnum() or letter in " -").strip()[:60]
        proposal = self.draft.path or Path((name or "lesson") + SUFFIX)
        path = self._files.ask_path("Save the lesson", proposal, f"Lessons (*{SUFFIX})")
        return path is not None and self._save_to(path)

    def follow_file(self) -> None:
        """Reloads what another editor has changed, where nothing here would be lost by it."""
        draft, is_busy = self.draft, self.unsaved or QApplication.activeModalWidget()
        if draft and draft.path and draft.changed_elsewhere and not is_busy:
            version, self._tried = self._tried, version_of(draft.path)
            if version != self._tried:
                self._reader.begin(_read_again(draft.path, draft.lesson))

    def _take_reloaded(self, read: tuple[Lesson, Draft]) -> None:
        before, fresh = read
        if self.draft and self.lesson is before:  # or else it was edited meanwhile
            self._edit(fresh.lesson, min(self.index, len(fresh.lesson.scenes) - 1))
            self.draft.saved, self.draft.version = fresh.lesson, fresh.version
            self._workspace.told.emit("The lesson was changed elsewhere, and has been reloaded.")

    def _save_to(self, path: Path) -> bool:
        assert self.draft
        try:
            if path.suffix.lower() != SUFFIX and path != self.draft.path:
                raise InputError(f"A lesson's name ends in {SUFFIX}.")
            self.draft.save(path)
        except InputError as error:
            ask(self._teaching.window(), f"Nothing was saved. {error}")
            return False
        self._teaching.path = path
        self._files.remember(path)
        self._workspace.told.emit(f"The lesson is saved as {path.name}.")
        return True

    def _adopt(self, version: object) -> None:
        """One of Levinscope's own lessons gets no file, and so is edited as a copy."""
        lesson, path = self._teaching.lesson, self._teaching.path
        is_own = path and not path.resolve().is_relative_to(FOLDER.resolve())
        self.draft = Draft(lesson, path if is_own else None, version) if lesson else None
        self._workspace.changed.emit()


def _view_of(scene: Scene) -> object:
    return with_clicks(scene, 0).state, scene.document


def _read_again(path: Path, before: Lesson) -> Work[tuple[Lesson, Draft]]:
    version = version_of(path)
    yield before, Draft(open_lesson(path), path, version)
