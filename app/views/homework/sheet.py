"""An assignment beside the work on it: its statement, its examples, and whether the work passes as it stands."""

import re

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from levinscope.app.ui.background import BackgroundJob
from levinscope.app.ui.rich_text import RichText
from levinscope.app.ui.tables import RecordTable
from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import Label, Panel, Split, button, row
from levinscope.engine.core.tables import Column, words
from levinscope.engine.core.text import counted, signed
from levinscope.engine.documents import Document
from levinscope.engine.homework.assignment import Assignment, NetAssignment, ProgramAssignment, numbers
from levinscope.engine.homework.marks import Mark, standing
from levinscope.engine.homework.reading import UNTITLED
from levinscope.engine.marking import mark_work

MOST_SUMS = 50


class Sheet(QWidget):
    case_chosen = Signal(object)  # its place in the assignment's cases
    mistake_wanted = Signal(object)  # a mark
    marking_wanted = Signal()
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.assignment: Assignment | None = None
        self.mark: Mark | None = None
        self._work: Document | None = None
        self.marking = BackgroundJob[Mark](self, self._show_mark)
        self.statement, self.cases = RichText("Statement", 15, 13), RecordTable("Examples of the assignment")
        self.verdict, self.reason, self.size_note = Label(), Label(wrap=True), Label(style="note", wrap=True)
        self.to_mistake = button("Go to the mistake", lambda: self.mistake_wanted.emit(self.mark))
        self.to_marks = button("Mark a class…", self.marking_wanted.emit, "Mark many files, or save the students' copy")
        self.leave = button("Close", self.closed.emit, "Close the assignment, and keep the work")
        self._top = Panel("Assignment", self.statement, tools=[self.leave])
        self._listed = Panel("Examples", self.cases)
        result = Panel("Result", self.verdict, self.size_note, self.reason, row(self.to_mistake, None, self.to_marks))
        result.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.reason.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 8, 0, 0)
        layout.addWidget(Split(False, (self._top, 340), (self._listed, 170)), 1)
        layout.addWidget(result)
        self.cases.setSortingEnabled(False)
        self.cases.horizontalHeader().setStretchLastSection(True)
        self.cases.chosen.connect(self.case_chosen)
        look.changed.connect(self._paint_verdict)

    def show_assignment(self, assignment: Assignment | None) -> None:
        self.marking.forget()
        self.assignment, self.mark, self._work = assignment, None, None
        if not assignment:
            return
        self.statement.show_text(_statement(assignment))
        self.statement.scroll_to_top()
        self._listed.note.setText(f"and {counted(len(assignment.tests), 'hidden test')}" if assignment.tests else "")
        shown = len(assignment.examples)
        columns: list[Column[int]] = [
            Column(
                "", self._tick_of, "{}", True, colour=lambda case: "alarm" if self._tick_of(case) == "✗" else "next"
            ),
            words("Given", lambda case: "hidden: " * (case >= shown) + assignment.describe(case)[0][:200]),
            words("Wanted", lambda case: assignment.describe(case)[1]),
        ]
        self.cases.records.replace([], columns)
        self.cases.showColumn(1)
        self.cases.show_records(range(len(assignment.cases)))
        self.cases.setColumnWidth(0, look.px(26))
        self.cases.setColumnWidth(1, min(self.cases.columnWidth(1), look.px(190)))
        self.cases.setColumnHidden(1, all(assignment.describe(case)[0] == "none" for case in range(shown)))

    def follow(self, work: Document) -> None:
        """Marks it afresh if it has changed. The last verdict stays for the moment that this usually takes."""
        if self.assignment and work is not self._work:
            self._work = work
            if self.marking.begin(mark_work(self.assignment, work)).wait(0.02):
                self.marking.poll()
            else:
                self.mark = None
                self._paint_verdict()

    def _show_mark(self, mark: Mark) -> None:
        self.mark = mark
        self._paint_verdict()

    def _tick_of(self, case: int) -> str:
        if not (mark := self.mark):
            return ""
        return "✓" if mark.passed or case in mark.cleared else "✗" if case == mark.case else ""

    def _paint_verdict(self) -> None:
        if not (assignment := self.assignment):
            return
        mark, c = self.mark, look.colours
        ink, fill = (
            (c.faint, c.shade) if not mark else (c.next, c.next_fill) if mark.passed else (c.alarm, c.alarm_fill)
        )
        self.verdict.setStyleSheet(
            f"color: {ink}; background: {fill}; font-size: {look.px(20)}px; font-weight: bold;"
            f"padding: {look.px(6)}px; border-radius: {look.px(5)}px;"
        )
        size = f" · {counted(mark.size, assignment.unit)}" if mark and mark.size is not None else ""
        self.verdict.setText(("Pass" if mark.passed else "Fail") + size if mark else "Checking…")
        self.size_note.setText(self._size_text(assignment))
        self.size_note.setVisible(bool(self.size_note.text()))
        if mark:
            self.reason.setText(mark.reason[:1].upper() + mark.reason[1:300] if mark.reason else _passing(assignment))
        self.to_mistake.setEnabled(bool(mark and mark.case is not None))
        self.cases.viewport().update()

    def _size_text(self, assignment: Assignment) -> str:
        if assignment.to_beat is None:
            return ""
        yours = standing(self.mark, assignment) if self.mark else ""
        return f"The size to beat is {counted(assignment.to_beat, assignment.unit)}." + f" This is {yours}." * bool(
            yours
        )


def _statement(assignment: Assignment) -> str:
    """In Markdown, in which the title stays plain text. Sums are listed here, since a row has no room for them."""
    title = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", assignment.title or UNTITLED)
    parts = [f"### {title}", assignment.statement or "Get the examples right, with as little as you can."]
    if isinstance(assignment, ProgramAssignment) and (sums := [s for case in assignment.examples for s in case.sums]):
        parts.append("The weights at these places, counted from 0, must add up as shown:")
        parts.append("\n".join(f"- {numbers(on)} → {signed(total)}" for on, total in sums[:MOST_SUMS]))
        parts.append(f"The file lists {len(sums) - MOST_SUMS:,} more." * (len(sums) > MOST_SUMS))
    return "\n\n".join(parts)


def _passing(assignment: Assignment) -> str:
    if assignment.tests:
        return "The examples and the hidden tests all pass."
    kind = "net" if isinstance(assignment, NetAssignment) else "program"
    return f"Every example passes. Save the {kind}, and hand in that file. Marking may use tests that you cannot see."
