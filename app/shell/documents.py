"""Opening, saving and pasting, without ever dropping unsaved work unasked."""

import re
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu

from levinscope.app.export.formats import RUN_FORMATS
from levinscope.app.frame.view import DebuggerView, View
from levinscope.app.frame.workspace import Workspace
from levinscope.app.shell.program_list import show_program_list
from levinscope.app.shell.set_aside import Piece, SetAside
from levinscope.app.ui.preferences import preferences
from levinscope.app.ui.widgets import Button, ask, menu_text
from levinscope.app.views.pages import page_of
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import Kind, version_of
from levinscope.engine.core.jobs import Job, Work
from levinscope.engine.core.method import Result
from levinscope.engine.documents import Document, Numbers, Programs, open_document, read_document, save_document
from levinscope.engine.homework.assignment import Assignment
from levinscope.engine.lessons import Lesson
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.sets import SUFFIX, InstructionSet
from levinscope.engine.methods import method_of
from levinscope.engine.slim.data_tables import DataTable
from levinscope.engine.slim.episode import prepared
from levinscope.engine.slim.net import Net
from levinscope.engine.slim.tasks import NetTask

OPENS = (
    "Programs, sets, nets, data, results, lessons and assignments "
    "(*.lsp *.set *.lesson *.assignment *.json *.jsonl *.graphml *.csv *.tsv *.txt *.xlsx);;All files (*)"
)
QUICK = 0.08  # seconds that the window waits for a file, before it leaves it to the background
POLL_MS = 25
WATCH_MS = 1000
MOST_LISTED = 12


class Reading(NamedTuple):
    """A document that is being read, and what to do with it or with the reason why it cannot be."""

    job: Job[Document]
    show: Callable[[Document], object]
    refuse: Callable[[str], object]


class Documents(QObject):
    lesson_opened = Signal(object, object)  # and its path, if it is the user's own
    assignment_opened = Signal(object, object)  # and its path, if it has one

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.aside = SetAside(workspace)
        self.is_lecturing: Callable[[], bool] = lambda: False
        self._folder = Path.cwd()
        self._reading = deque[Reading]()
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._show_next)
        self._unreadable: dict[View, object] = {}  # the version of each view's file that could not be reloaded
        self._watch = QTimer(self, interval=WATCH_MS)
        self._watch.timeout.connect(self.reload_changed)
        self._watch.start()

    def close(self) -> None:
        self._watch.stop()
        self._poll.stop()
        self._reading.clear()

    @property
    def busy(self) -> bool:
        return bool(self._reading)

    # Opening.

    def choose(self) -> None:
        if name := QFileDialog.getOpenFileName(self._workspace, "Open", str(self._folder), OPENS)[0]:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        read, version = partial(open_document, path, self._workspace.view.wants), version_of(path)
        self._read(read, lambda document: self.show(document, path.name, path, version), partial(ask, self._workspace))

    def open_all(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self.open(path)

    def paste(self) -> None:
        self.take_text(QApplication.clipboard().text())

    def take_text(self, text: str) -> None:
        self._read(
            partial(read_document, text, self._workspace.view.wants),
            lambda document: self.show(document, "Pasted"),
            lambda problem: ask(self._workspace, f"That text cannot be opened: {problem}"),
        )

    def show(self, document: Document, name: str, path: Path | None = None, version: object = None) -> bool:
        """False if the user would rather keep their unsaved work."""
        if path:
            self.remember(path)
        if isinstance(document, Lesson):
            self.lesson_opened.emit(document, path)
            return True
        if isinstance(document, Assignment):
            self.assignment_opened.emit(document, path)
            return True
        if isinstance(document, Programs):
            if shown := self.show(document.programs[0], name):
                show_program_list(self._workspace, document.programs, name, self.show)
            return shown
        view = self._workspace.switch_to(self._home_of(document))
        if isinstance(document, Numbers | NetTask | DataTable | InstructionSet):  # these only change a setting
            view.show_document(document)
            return True
        if not self.may_replace(view):
            return False
        view.show_document(document)
        # Save must not turn another tool's file into one of ours.
        view.name, view.path = name, path if path and path.suffix.lower() == view.suffix else None
        view.version = version or (path and version_of(path))
        self._workspace.bring_up(view)
        return True

    def reload_changed(self) -> None:
        """Follows files that another editor has changed, where nothing here would be lost by it."""
        if self.busy or QApplication.activeModalWidget():
            return
        for view in self._workspace.views.values():
            version = view.path and version_of(view.path)
            if version and version not in (view.version, self._unreadable.get(view)) and view.is_as_saved:
                self._reload(view, keep_edits=True)

    def _reload(self, view: View, keep_edits: bool) -> None:
        assert view.path
        path, version, before = view.path, version_of(view.path), view.content

        def show(document: Document) -> None:
            if type(document) is not type(before):
                refuse("it now holds something else")
            elif view.path == path and (view.is_as_saved or not keep_edits):
                place = view.transport.place if isinstance(view, DebuggerView) else 0
                view.show_document(document)
                if isinstance(view, DebuggerView):  # an edit keeps the place in time, whichever editor made it
                    view.transport.resume(view.transport.replay, place)
                view.name, view.path, view.version = path.name, path, version
                self._workspace.told.emit(f"{path.name} was changed elsewhere, and has been reloaded.")

        def refuse(problem: str) -> None:
            self._unreadable[view] = version
            self._workspace.told.emit(f"{path.name} was changed elsewhere, and cannot be reloaded: {problem}")

        self._read(partial(open_document, path), show, refuse)

    def _read(
        self, read: Callable[[], Document], show: Callable[[Document], object], refuse: Callable[[str], object]
    ) -> None:
        """A large file is read on a thread of its own, so that the window stays alive."""

        def work() -> Work[Document]:
            document = read()
            yield prepared(document) if isinstance(document, Net) else document

        job = Job(work())
        self._reading.append(Reading(job, show, refuse))
        if not job.wait(QUICK):
            self._workspace.told.emit("Opening…")
        self._poll.start()
        self._show_next()

    def _show_next(self) -> None:
        """In the order in which they were asked for, and never behind an open question, whose subject would change."""
        if not self._reading or self._reading[0].job.active or QApplication.activeModalWidget():
            return
        job, show, refuse = self._reading.popleft()
        if not self._reading:
            self._poll.stop()
            self._workspace.told.emit("")  # it is no longer opening
        if isinstance(job.error, InputError):
            refuse(str(job.error))
        elif job.error:
            raise job.error
        elif job.latest is not None:
            show(job.latest)

    def _home_of(self, document: Document) -> str:
        """The view that shows its kind."""
        if isinstance(document, Result):
            return page_of(method_of(document))
        if isinstance(document, DataTable):
            return "Climb"
        if isinstance(document, Numbers | NetTask):
            kind, usual = (Kind.SEQUENCE, "Levin") if isinstance(document, Numbers) else (Kind.NET_TASK, "Net search")
            return self._workspace.page.name if self._workspace.view.wants is kind else usual
        if isinstance(document, InstructionSet) and self._workspace.view.takes_set:
            return self._workspace.page.name
        return "Machine" if isinstance(document, Program | InstructionSet) else "SLIM net"

    # Saving.

    def may_replace(self, view: View) -> bool:
        """In a lecture nothing is asked, and unsaved work is set aside."""
        if self.is_lecturing():
            self.aside.take(view)
            return True
        return self._may_drop(view)

    def may_close(self) -> bool:
        """Asks about the unsaved work in each view, and then about all that was set aside."""
        pieces = [each for each in self.aside.pieces if not (each.view.modified and each.content is each.view.content)]
        if not all(map(self._may_drop, list(self._workspace.views.values()))):
            return False
        if not pieces:
            return True
        listed = "".join(f"\n{piece.title}" for piece in pieces[-MOST_LISTED:]) + "\n…" * (len(pieces) > MOST_LISTED)
        question = f"Save the work that was set aside during the lecture?\n{listed}"
        answer = ask(self._workspace, question, Button.Save | Button.Discard | Button.Cancel)
        return answer == Button.Discard or (answer == Button.Save and all(map(self._save_piece, pieces)))

    def _save_piece(self, piece: Piece) -> bool:
        """Under a name of the user's choice, since several pieces may be versions of one file."""
        piece.view.mark_saved()  # what it shows now has been asked about
        self.aside.bring_back(piece)
        return self.save_as()

    def _may_drop(self, view: View) -> bool:
        if not view.modified:
            return True
        self._workspace.bring_up(view)
        answer = ask(self._workspace, view.save_question, Button.Save | Button.Discard | Button.Cancel)
        return answer == Button.Discard or (answer == Button.Save and self.save())

    def save(self) -> bool:
        view = self._workspace.view
        if not view.path:
            return self.save_as()
        if version_of(view.path) not in (view.version, None):
            question = (
                f"{view.path.name} has been changed elsewhere. "
                "Save replaces those changes with yours, and Discard drops yours and reloads the file."
            )
            buttons = Button.Save | Button.Discard | Button.Cancel
            answer = Button.Discard if view.is_as_saved else ask(self._workspace, question, buttons)
            if answer == Button.Discard:
                self._reload(view, keep_edits=False)
            if answer != Button.Save:
                return False
        return self._write(view, view.path)

    def save_as(self) -> bool:
        view = self._workspace.view
        path = self.ask_path("Save", view.path or Path(self.stem + view.suffix), view.file_filter)
        return path is not None and self._write(view, path)

    def save_set(self, primitives: InstructionSet) -> None:
        if path := self.ask_path("Save the set", Path(self.stem + SUFFIX), f"Sets of primitives (*{SUFFIX})"):
            try:
                save_document(path, primitives)
            except InputError as error:
                ask(self._workspace, f"Nothing was saved. {error}")
            else:
                self.remember(path)
                self._workspace.told.emit(f"The set is saved as {path.name}.")

    def ask_path(self, title: str, proposal: Path, file_filter: str) -> Path | None:
        dialog = QFileDialog(self._workspace, title, str(self._folder / proposal), file_filter)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(proposal.suffix)  # so that the dialog asks before it replaces the real name
        chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        return chosen

    @property
    def stem(self) -> str:
        """A name to propose for a file."""
        name = self._workspace.view.name
        return re.sub(r"[^\w -]+", "-", name.rpartition(".")[0] or name)

    def _write(self, view: View, path: Path) -> bool:
        assert view.content
        try:
            if path.suffix.lower() in RUN_FORMATS:
                raise InputError(f"File → Export makes {path.suffix} files, and Save makes {view.suffix} files.")
            save_document(path, view.content)
        except InputError as error:
            ask(self._workspace, f"Nothing was saved. {error}")
            return False
        view.path, view.name, view.version = path, path.name, version_of(path)
        self.remember(path)
        view.mark_saved()
        return True

    # Recent files.

    @property
    def recent(self) -> list[str]:
        saved = preferences().value("recent", [])
        return [str(name) for name in (saved if isinstance(saved, list) else [saved] if saved else [])]

    def list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for name in self.recent:
            menu.addAction(menu_text(name)).triggered.connect(lambda _=False, name=name: self.open(Path(name)))
        if not self.recent:
            menu.addAction("None yet").setEnabled(False)

    def remember(self, path: Path) -> None:
        self._folder = path.resolve().parent
        preferences().setValue("recent", list(dict.fromkeys([str(path.resolve()), *self.recent]))[:10])
