"""The Marks view: an assignment, the files that a class has handed in, and their marks by size."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from levinscope.app.frame.view import View
from levinscope.app.ui.background import BackgroundJob
from levinscope.app.ui.tables import RecordTable
from levinscope.app.ui.widgets import Complaint, Label, Panel, button, row
from levinscope.assets import examples
from levinscope.engine import marking
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.tables import Table
from levinscope.engine.core.text import counted
from levinscope.engine.homework.assignment import Assignment, of_net_task
from levinscope.engine.homework.marks import Mark, marks_table, summary
from levinscope.engine.homework.reading import SUFFIX
from levinscope.engine.slim.tasks import BUILT_IN, net_task

ASSIGNMENTS = f"Assignments, programs and tasks (*{SUFFIX} *.lsp *.json *.csv *.tsv *.xlsx *.graphml);;All files (*)"
FIRST_HINT = "Choose an assignment: its file, a program with a target, a task for nets, or one from Examples."
SECOND_HINT = "Add the submissions, or drop files and folders here."
LAST_HINT = "Double-click a row to open that submission at its first mistake, under the assignment's settings."


class Progress(NamedTuple):
    files: list[Path]
    marks: list[Mark]


class MarksView(View):
    submission_opened = Signal(object)  # its mark
    saving_marks = Signal()
    saving_copy = Signal()

    exports_its_run = False

    def __init__(self) -> None:
        super().__init__()
        self.name = "Marks"
        self.assignment: Assignment | None = None
        self.source: Path | None = None  # the assignment's file
        self.progress = Progress([], [])
        self._added: list[Path] = []  # files and folders
        self._opening = BackgroundJob[tuple[Assignment, str, Path]](self, lambda opened: self.set_assignment(*opened))
        self.marking = BackgroundJob[Progress](self, self._show_progress, every=100)
        self.about, self.hint, self.complaint = Label(wrap=True), Label(style="note", wrap=True), Complaint()
        self.table = RecordTable("Marks")
        self.table.horizontalHeader().setStretchLastSection(True)
        self.choose = button("Assignment…", self._choose_assignment, "Choose the assignment")
        self.add_files = button("Add files…", self._choose_files)
        self.add_folder = button("Add a folder…", self._choose_folder)
        self.again = button("Mark again", self._mark, "Read the files again, and mark them")
        self.clear = button("Clear", self._clear, "Empty the list of submissions")
        self.save_copy = button("Students' copy…", self.saving_copy.emit, "Save it without hidden tests or solution")
        self.save_marks = button("Save CSV…", self.saving_marks.emit, "Save the marks, ranked by size")
        adding = self.add_files, self.add_folder, self.again, self.clear
        tools = row(self.choose, self.save_copy, None, *adding, self.save_marks)
        self._panel = Panel("Marks", tools, self.about, self.complaint, self.table, self.hint)
        self.fill(self._panel)
        self.setAcceptDrops(True)
        self.setFocusProxy(self.table)
        self.table.opened.connect(self.submission_opened)
        for job in (self._opening, self.marking):
            job.refused.connect(self.complaint.say)
        self.marking.polled.connect(self._refresh)
        self._refresh()

    @property
    def content(self) -> None:
        return None

    @property
    def marks(self) -> Table[Mark]:
        """Each file is named from the folder that holds them all."""
        assert self.assignment
        files, marks = self.progress
        folders = {file.absolute().parent for file in files}
        one_drive = len({folder.anchor for folder in folders}) == 1
        start = len(os.path.commonpath(folders).rstrip(os.sep)) + 1 if one_drive else 0
        return marks_table([mark.named(str(Path(mark.file).absolute())[start:]) for mark in marks], self.assignment)

    def shown_off(self) -> list[QWidget]:
        return [self._panel]

    def status(self) -> str:
        return str(self.assignment or "")

    def background(self) -> str:
        return "Marking…" if self.marking.active else ""

    def show_scene_settings(self, texts: Mapping[str, str]) -> None:
        if texts:
            raise InputError("the Marks view has no settings")

    def examples(self) -> dict[str, Callable[[], object]]:
        shipped = {
            marking.open_assignment(path).title: partial(self.open_assignment, path)
            for path in examples("assignments").values()
        }
        return shipped | {f"Tasks for nets/{name}": partial(self._take_task, name) for name in BUILT_IN}

    def open_assignment(self, path: Path) -> None:
        def work() -> Work[tuple[Assignment, str, Path]]:
            yield marking.with_size_to_beat(marking.open_assignment(path)), path.name, path

        self._opening.begin(work())

    def set_assignment(self, assignment: Assignment, name: str, source: Path | None = None) -> None:
        if assignment is self.assignment:
            return
        self.assignment, self.source = assignment, source
        to_beat = "" if assignment.to_beat is None else f" · to beat: {counted(assignment.to_beat, assignment.unit)}"
        self.about.setText(f"{(assignment.title or name)[:200]} · {assignment}{to_beat}")
        self._mark()

    def add(self, paths: Sequence[Path]) -> None:
        """Submissions, and folders of them."""
        if paths:
            self._added = list(dict.fromkeys([*self._added, *paths]))
            self._mark()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        """An assignment's file is taken as the assignment if it is dropped alone, or if there is none yet."""
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        posed = [path for path in paths if path.suffix.lower() == SUFFIX]
        if len(posed) == 1 and (len(paths) == 1 or not self.assignment):
            paths.remove(posed[0])
            self.open_assignment(posed[0])
        self.add(paths)
        event.accept()

    def _take_task(self, name: str) -> None:
        self.set_assignment(of_net_task(net_task(name)), name)

    def _choose_assignment(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "The assignment", "", ASSIGNMENTS)[0]:
            self.open_assignment(Path(name))

    def _choose_files(self) -> None:
        self.add([Path(name) for name in QFileDialog.getOpenFileNames(self, "Submissions")[0]])

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "A folder of submissions"):
            self.add([Path(name)])

    def _clear(self) -> None:
        self._added = []
        self._mark()

    def _mark(self) -> None:
        self.complaint.say()
        self.marking.forget()
        if self.assignment:
            self._show_progress(Progress([], []))
            self.marking.begin(_marked(self.assignment, self._added, self.source))
        self._refresh()

    def _show_progress(self, progress: Progress) -> None:
        if progress.marks is self.progress.marks:
            return
        self.progress = progress
        table = self.marks
        self.table.show_columns(table.columns)
        self.table.show_records([])  # a new mark may take any rank
        self.table.show_records(table.rows)

    def _refresh(self) -> None:
        (files, marks), assignment, busy = self.progress, self.assignment, self.marking.active
        note = summary(marks, assignment) if assignment and marks else ""
        self._panel.note.setText(f"{len(marks):,} of {len(files):,} marked…" if busy and files else note)
        waiting = " The submissions are waiting for it." * bool(self._added)
        self.hint.setText(FIRST_HINT + waiting if not assignment else LAST_HINT if marks else SECOND_HINT)
        self.about.setVisible(bool(assignment))
        self.save_copy.setEnabled(bool(assignment))
        self.save_marks.setEnabled(bool(marks) and not busy)
        self.again.setEnabled(bool(assignment and self._added))
        self.clear.setEnabled(bool(self._added))
        self.changed.emit()


def _marked(assignment: Assignment, added: Sequence[Path], source: Path | None) -> Work[Progress]:
    files = list(dict.fromkeys(marking.submissions_in(added, [source])))
    for marks in marking.mark_files(assignment, files):
        yield Progress(files, marks)
