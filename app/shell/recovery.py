"""Unsaved work, kept aside in case the process is killed. Each running window has a locked folder of its own."""

import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from levinscope.app.frame.workspace import Workspace
from levinscope.app.lessons.editing import Editing
from levinscope.app.shell.documents import Documents
from levinscope.app.ui.background import BackgroundJob
from levinscope.app.ui.preferences import state_folder
from levinscope.app.ui.widgets import ask
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import naming
from levinscope.engine.core.jobs import Work
from levinscope.engine.documents import Document, Saveable, open_document, save_document
from levinscope.engine.lessons import Lesson

EVERY_MS = 1500
ASIDE = "Aside-"  # begins the name of work that a lecture has set aside
LESSON = "Outline.lesson"  # the lesson that is being edited; the other files are named after their views


def _lock(folder: Path) -> QLockFile | None:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # it is stale when its process has gone, and never by age
    return lock if lock.tryLock(0) else None


class Recovery(QObject):
    def __init__(self, workspace: Workspace, documents: Documents, editing: Editing) -> None:
        super().__init__(workspace)
        self._workspace, self._documents, self._editing = workspace, documents, editing
        self.folder = state_folder() / "recovery" / uuid.uuid4().hex
        self._held: QLockFile | None = None
        self._written: dict[Path, Saveable] = {}
        self.writer = BackgroundJob[Path](self, lambda _: None)
        self.writer.refused.connect(self._complain)
        self._timer = QTimer(self, interval=EVERY_MS)
        self._timer.timeout.connect(self.keep)
        self._timer.start()

    def keep(self) -> None:
        if self.writer.active:
            return
        views = self._workspace.views.items()
        unsaved = {self.folder / f"{page}{v.suffix}": v.content for page, v in views if v.modified and v.content}
        for number, piece in enumerate(self._documents.aside.pieces):
            unsaved[self.folder / f"{ASIDE}{number:04}{piece.view.suffix}"] = piece.content
        if lesson := self._editing.unsaved:
            unsaved[self.folder / LESSON] = lesson
        if unsaved.keys() == self._written.keys() and all(self._written[path] is unsaved[path] for path in unsaved):
            return
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            self._complain(str(error))
            return
        self._held = self._held or _lock(self.folder)
        self.writer.begin(self._write(unsaved))

    def restore(self) -> None:
        """Opens what killed windows left. A file is moved aside first, so it cannot crash a second launch."""
        aside = state_folder() / "recovered"
        for folder in sorted(self.folder.parent.glob("*/")):
            if not (lock := _lock(folder)):
                continue
            with suppress(OSError):
                for left in sorted(folder.glob("[!.]*.*"), key=lambda path: (path.name == LESSON, path)):
                    aside.mkdir(exist_ok=True)
                    self._open(left.replace(aside / f"{folder.name[:8]}-{left.name}"))
                    if left.name.startswith(ASIDE):  # back it goes, and so makes way for the next
                        self._documents.aside.take(self._workspace.view)
                        self._workspace.view.mark_saved()
                lock.unlock()
                shutil.rmtree(folder)

    def close(self) -> None:
        self._timer.stop()
        self.writer.stop()
        if self.writer.job:
            self.writer.job.wait(0.5)
        if self._held:
            self._held.unlock()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _write(self, unsaved: dict[Path, Saveable]) -> Work[Path]:
        """Off the window's thread, since a large net takes seconds. No document ever changes, so that is safe."""
        for path in self._written.keys() - unsaved.keys():
            with naming(path):
                path.unlink(missing_ok=True)
            del self._written[path]
        problem = None
        for path, document in unsaved.items():
            if self._written.get(path) is not document:
                try:
                    save_document(path, document)
                    self._written[path] = document
                except InputError as error:  # the other views' work may still fit
                    problem = error
                yield path
        if problem:
            raise problem

    def _complain(self, problem: str) -> None:
        self._workspace.told.emit(f"Unsaved work cannot be kept for recovery: {problem}")

    def _open(self, path: Path) -> None:
        try:
            shown = self._show(open_document(path), path.name.endswith(LESSON))
        except InputError as error:
            ask(self._workspace, f"Unsaved work was found, but it cannot be opened. The file is kept.\n\n{error}")
            return
        if shown:
            self._workspace.told.emit(f"Unsaved work was recovered. A copy is in {path.parent}.")
        else:
            self._workspace.told.emit(f"More unsaved work is in {path}.")

    def _show(self, document: Document, is_outline: bool) -> bool:
        if is_outline and isinstance(document, Lesson):
            return self._editing.recover(document)
        if shown := self._documents.show(document, "Recovered work"):
            self._workspace.view.mark_unsaved()
        return shown
