"""A student solves an assignment in the window, and a lecturer marks the class."""

import csv
from pathlib import Path

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from levinscope.assets import examples
from levinscope.engine import marking
from levinscope.engine.core.jobs import last
from levinscope.engine.slim.edits import with_connection
from levinscope.engine.slim.net import Connection

SOLUTIONS = Path(__file__).parents[1] / "data/homework"
TRIANGLES, EUCLID = ((SOLUTIONS / f"{name}.lsp").read_text() for name in ("triangles", "euclid"))


def begin(user, title):
    user.shell.homework.menu.popup(user.shell.pos())
    user.pick(title)
    return user.shell.homework.sheet


def verdict(user):
    sheet = user.shell.homework.sheet
    user.until(lambda: sheet.mark and not sheet.marking.active)
    return sheet.verdict.text()


def drop(widget, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(widget, QDragEnterEvent(widget.rect().center(), *how))
    QApplication.sendEvent(widget, QDropEvent(QPointF(widget.rect().center()), *how))


def marked(user, count):
    view = user.view
    user.until(lambda: len(view.progress.marks) == count and not view.marking.active)
    return [view.table.records.record(row) for row in range(count)]


def test_a_student_works_sees_the_verdict_and_hands_in(user, tmp_path):
    sheet = begin(user, "Euclid")
    assert verdict(user) == "Fail · 0 cells" and "greatest common divisor" in sheet.statement.text()
    assert not sheet.statement.problems and sheet.cases.records.rowCount() == 4
    user.type(user.view.editor, "ALLOCATE 1\nGET_INPUT 1 -1\nMOVE 5 -1\nOUTPUT -1\nSTOP")
    assert verdict(user) == "Fail · 11 cells" and "(inputs 35, 14): weight 1 is 6, not 7" in sheet.reason.text()
    user.click(sheet.to_mistake)
    user.until(lambda: user.tick == 4)
    assert user.view.program.machine.inputs == (35, 14)

    user.view.editor.setPlainText(EUCLID)
    assert verdict(user) == "Pass · 28 cells" and "level" in sheet.size_note.text()
    user.will_answer(tmp_path / "ada.lsp")
    user.keys("Ctrl+S")
    whole = marking.open_assignment(examples("assignments")["euclid"])
    assert last(marking.mark_files(whole, [tmp_path / "ada.lsp"]))[0].passed

    user.press("Labs")
    assert not sheet.isVisible()
    user.press("Machine")
    user.click(sheet.leave)
    assert not sheet.isVisible() and user.view.run


def test_a_student_wires_a_net(user):
    sheet = begin(user, "A full adder")
    assert verdict(user) == "Fail · 0 connections" and "does not halt" in sheet.reason.text()
    user.view.editing.apply(with_connection(user.view.net, Connection("one", "halt", 1)))
    assert verdict(user) == "Fail · 1 connection" and sheet.mark.case == 1
    user.click(sheet.to_mistake)
    assert user.view.debugger.episode.inputs == ((0, 0, 1),) and user.tick == 2
    user.will_answer(SOLUTIONS / "full_adder.json", "Discard")
    user.keys("Ctrl+O")
    user.until(lambda: user.view.name == "full_adder.json")
    assert verdict(user) == "Pass · 9 connections"


def test_a_lecturer_marks_a_class(user, tmp_path):
    (folder := tmp_path / "class").mkdir()
    wrong = ".weight_count 2\n.target 1,2\nALLOCATE 1\nloop: INCREMENT -1\nOUTPUT -1\nJUMP loop"
    handed_in = {"=ada.lsp": TRIANGLES + "STOP", "bob.lsp": wrong, "cy.lsp": "\0\1", "dee.lsp": TRIANGLES}
    for name, text in handed_in.items():
        (folder / name).write_text(text)
    user.keys("Ctrl+6")
    view = user.view
    drop(view, folder, examples("assignments")["triangles"])
    rows = [(mark.rank, mark.file, mark.size) for mark in marked(user, 4)]
    assert rows == [(1, "dee.lsp", 12), (2, "=ada.lsp", 13), (None, "bob.lsp", 8), (None, "cy.lsp", None)]

    user.will_answer(tmp_path / "marks.csv")
    user.click(view.save_marks)
    saved = list(csv.reader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert saved[2][:4] == ["2", "'=ada.lsp", "True", "13"]
    user.will_answer(tmp_path / "copy.assignment")
    user.click(view.save_copy)
    assert "5050" not in (tmp_path / "copy.assignment").read_text()

    user.open_row(view.table, 3)
    assert user.view is view and "cannot be opened" in user.shell.status.text()
    user.open_row(view.table, 2)
    user.until(lambda: user.view is not view and user.tick == 6)
    assert user.view.program.machine.weight_count == 100 and user.view.path is None and not user.view.modified
    assert verdict(user) == "Fail · 8 cells"

    user.press("Marks")
    (folder / "bob.lsp").write_text(TRIANGLES)
    user.click(view.again)
    assert [mark.rank for mark in marked(user, 4)] == [1, 1, 3, None]


def test_a_net_opens_on_the_hidden_test_that_it_fails(user, tmp_path):
    text = (SOLUTIONS / "full_adder.json").read_text().replace('"weight": -2', '"weight": -3')
    (tmp_path / "eve.json").write_text(text)
    user.keys("Ctrl+6")
    view = user.view
    user.example("A full adder")
    user.until(lambda: view.assignment)
    user.will_answer(tmp_path / "eve.json")
    user.click(view.add_files)
    assert "hidden test 3" in marked(user, 1)[0].reason
    user.open_row(view.table, 0)
    user.until(lambda: not user.view.transport.can_advance)
    assert user.view.debugger.episode.inputs == ((1, 1, 1),) and user.view.net.time_limit == 100


def test_the_sheet_gives_way_to_a_lesson_and_the_tab_of_marks_comes_when_it_is_wanted(user):
    sheet = begin(user, "Triangular")
    user.shell.documents.open(next(iter(examples("lessons").values())))
    user.until(lambda: user.shell.teaching.lesson)
    user.press("Machine")
    assert not sheet.isVisible()
    assert begin(user, "Triangular").isVisible() and not user.shell.toolbar.tabs["Marks"].isVisible()
    user.keys("F11")
    assert not sheet.isVisible()
    user.keys("F11")
    assert sheet.isVisible()
    user.click(sheet.to_marks)
    assert user.view.assignment.tests and user.shell.toolbar.tabs["Marks"].isVisible()


def test_a_lecturer_s_own_file_opens_on_its_solution_whose_size_is_the_one_to_beat(user, tmp_path):
    path = tmp_path / "own.assignment"
    path.write_text(f".assignment <b>*Sums*</b> $1$\n.target 1,3,6,10\n.examples first:2\n{TRIANGLES}")
    user.will_answer(path)
    user.keys("Ctrl+O")
    sheet = user.shell.homework.sheet
    user.until(lambda: sheet.assignment and sheet.assignment.to_beat == 12)
    assert verdict(user) == "Pass · 12 cells" and user.view.path is None
    assert sheet.statement.text().startswith("<b>*Sums*</b> $1$")
