"""Homework in the window: it keeps an assignment's sheet beside the work, and opens and saves for the Marks view."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QMenu, QWidget

from levinscope.app.export.text import as_csv
from levinscope.app.frame.view import View
from levinscope.app.frame.workspace import Workspace
from levinscope.app.lessons.presenting import Presenting
from levinscope.app.lessons.teaching import Teaching
from levinscope.app.shell.documents import Documents
from levinscope.app.ui.background import BackgroundJob
from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import ask, menu_text
from levinscope.app.views.homework.sheet import Sheet
from levinscope.app.views.homework.view import MarksView
from levinscope.app.views.machine.view import MachineView
from levinscope.app.views.slim.view import SlimView
from levinscope.assets import examples
from levinscope.engine import marking
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import check_writable, write_file
from levinscope.engine.homework.assignment import Assignment, NetAssignment, ProgramAssignment
from levinscope.engine.homework.marks import Mark
from levinscope.engine.homework.reading import SUFFIX
from levinscope.engine.machine.run import WEIGHT_WRITTEN


class Homework(QObject):
    def __init__(
        self,
        window: QMainWindow,
        workspace: Workspace,
        documents: Documents,
        teaching: Teaching,
        presenting: Presenting,
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._documents = window, workspace, documents
        self._teaching, self._presenting = teaching, presenting
        self._lesson_behind: object = None  # which was open already when the assignment was opened
        self._whole: tuple[Assignment, str, Path | None] | None = None  # what the Marks view would be given
        self.sheet, self._dock = Sheet(), QDockWidget("Assignment", window)
        self.menu = QMenu("Assignments", window)
        self.menu.aboutToShow.connect(self._list_assignments)
        self._sizing = BackgroundJob[Assignment](self, self._show_sized)
        self._dock.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self._dock.setTitleBarWidget(QWidget())
        self._dock.setWidget(self.sheet)
        self._dock.hide()
        window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self._dock)
        self.sheet.case_chosen.connect(self._show_case)
        self.sheet.mistake_wanted.connect(self._show_mistake)
        self.sheet.marking_wanted.connect(self._mark_class)
        self.sheet.closed.connect(self.leave)
        documents.assignment_opened.connect(self._open)
        workspace.changed.connect(self._follow)
        workspace.switched.connect(self._follow)
        workspace.built.connect(self._adopt)

    def add_to(self, menu: QMenu) -> None:
        menu.addSeparator()
        menu.addMenu(self.menu)
        menu.addAction("Mark homework").triggered.connect(lambda: self._workspace.switch_to("Marks"))

    def _list_assignments(self) -> None:
        """They open as a student would get them."""
        self.menu.clear()
        for path in examples("assignments").values():
            whole = marking.open_assignment(path)
            begin = partial(self._begin, whole.for_students(), whole, path)
            self.menu.addAction(menu_text(whole.title)).triggered.connect(lambda _=False, begin=begin: begin())

    def leave(self) -> None:
        self._sizing.forget()
        self.sheet.show_assignment(None)
        self._dock.hide()

    def _open(self, assignment: Assignment, path: Path | None) -> None:
        if isinstance(view := self._workspace.view, MarksView) and path:
            view.open_assignment(path)
        elif self._begin(assignment, assignment, path) and assignment.to_beat is None:
            self._sizing.begin(marking.with_size_to_beat(each) for each in [assignment])

    def _begin(self, shown: Assignment, whole: Assignment, path: Path | None) -> bool:
        if began := self._documents.show(shown.start(), shown.title):
            self._whole = whole, whole.title, path
            self._show_sheet(shown)
        return began

    def _show_sized(self, assignment: Assignment) -> None:
        if assignment is not self.sheet.assignment and self._whole:
            self._whole = assignment, *self._whole[1:]
            self._show_sheet(assignment)

    def _show_sheet(self, assignment: Assignment) -> None:
        first, self._lesson_behind = self.sheet.assignment is None, self._teaching.lesson
        self.sheet.show_assignment(assignment)
        self._follow()
        if first:
            self._window.resizeDocks([self._dock], [look.px(330)], Qt.Orientation.Horizontal)

    def _follow(self) -> None:
        """The sheet is there while the view that holds its kind of work is, unless a lesson or a talk has taken it."""
        if not (assignment := self.sheet.assignment):
            return
        view = self._workspace.view
        at_work = isinstance(view, MachineView if isinstance(assignment, ProgramAssignment) else SlimView)
        at_work &= not self._presenting.on and (not (lesson := self._teaching.lesson) or lesson is self._lesson_behind)
        self._dock.setVisible(at_work)
        if at_work and view.content:
            self.sheet.follow(view.content)

    def _show_case(self, case: int) -> None:
        assignment, view = self.sheet.assignment, self._workspace.view
        if isinstance(assignment, ProgramAssignment) and isinstance(view, MachineView):
            posed = assignment.posed("", case)
            view.use_settings(posed.machine, posed.task)
        elif isinstance(assignment, NetAssignment) and isinstance(view, SlimView):
            chosen = assignment.cases[case]
            with suppress(InputError):  # the sheet already says that the net has other inputs
                if isinstance(chosen, int):
                    view.editing.apply(view.net.with_seed(chosen))
                else:
                    view.choose_inputs(view.net.checked_vectors(chosen.inputs))

    def _show_mistake(self, mark: Mark) -> None:
        view = self._workspace.view
        if mark.case is None or not isinstance(view, MachineView | SlimView):
            return

        def to_the_write() -> None:
            if isinstance(view, MachineView) and mark.weight is not None:
                view.transport.seek(view.debugger.last_write(WEIGHT_WRITTEN, mark.weight) or mark.tick)

        self._show_case(mark.case)
        view.transport.seek(mark.tick, to_the_write)
        view.setFocus()

    def _mark_class(self) -> None:
        view = self._workspace.switch_to("Marks")
        assert isinstance(view, MarksView) and self._whole
        view.set_assignment(*self._whole)

    # For the Marks view.

    def _adopt(self, view: View) -> None:
        if isinstance(view, MarksView):
            view.submission_opened.connect(partial(self._open_submission, view))
            view.saving_marks.connect(partial(self._save_marks, view))
            view.saving_copy.connect(partial(self._save_copy, view))

    def _open_submission(self, view: MarksView, mark: Mark) -> None:
        """It opens under no path, so that Save cannot replace what the student handed in."""
        assert view.assignment
        if not mark.posed:
            self._workspace.told.emit(f"{mark.file} cannot be opened: {mark.reason}")
        elif self._documents.show(mark.posed, Path(mark.file).name):
            self._sizing.forget()
            self._whole = view.assignment, view.assignment.title, view.source
            self._show_sheet(view.assignment)
            self._show_mistake(mark)

    def _save_marks(self, view: MarksView) -> None:
        text = as_csv(view.marks.as_data())
        self._save(view, "Save the marks", "marks.csv", "Tables (*.csv)", lambda path: write_file(path, text))

    def _save_copy(self, view: MarksView) -> None:
        assert view.assignment
        save = partial(marking.save_students_copy, assignment=view.assignment)
        self._save(view, "Save the students' copy", f"homework{SUFFIX}", f"Assignments (*{SUFFIX})", save)

    def _save(self, view: MarksView, title: str, name: str, kinds: str, save: Callable[[Path], None]) -> None:
        if not (path := self._documents.ask_path(title, Path(name), kinds)):
            return
        try:
            check_writable(path, filter(None, [view.source, *view.progress.files]))
            save(path)
        except InputError as error:
            ask(self._workspace, f"Nothing was saved. {error}")
        else:
            self._workspace.told.emit(f"Saved as {path.name}.")
