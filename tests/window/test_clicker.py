"""No dialog holds up the clicker, and no work is lost by that."""

import sys

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from levinscope.app.frame import job_view
from levinscope.app.shell.launch import report_error
from levinscope.app.shell.recovery import Recovery
from levinscope.app.ui.widgets import Notice
from levinscope.engine.documents import open_document
from levinscope.engine.lessons import Lesson, Scene

COUNT = {"view": "Machine", "example": "count", "also": "Program"}
SEARCH = {"view": "Levin", "target": "count", "max_length": "4"}
BOTH = {"view": "Side by side"}


def present(user, *states):
    scenes = tuple(Scene(f"Scene {number}", "", state) for number, state in enumerate(states))
    user.shell.documents.show(Lesson("Talk", scenes), "")
    user.keys("F5")
    return user.shell.teaching


def edit_twice(user):
    teaching = present(user, COUNT, COUNT, COUNT)
    for text in ("OUTPUT 1", "OUTPUT 2"):
        user.type(user.view.editor, text)
        user.keys("PgDown")
    assert (teaching.index, user.view.modified) == (2, False)


def test_an_edit_is_set_aside_by_a_turn_of_the_page_and_can_be_brought_back(user):
    edit_twice(user)
    user.keys("Ctrl+Shift+B")
    assert (user.view.editor.toPlainText(), user.view.modified) == ("OUTPUT 2", True)
    aside = user.shell.documents.aside
    aside.bring_back(aside.pieces[0])
    assert user.view.editor.toPlainText() == "OUTPUT 1"
    assert [piece.content.source for piece in aside.pieces] == ["OUTPUT 2"]


def test_closing_asks_about_what_was_set_aside(user, tmp_path):
    edit_twice(user)
    user.will_answer("Cancel")
    assert not user.shell.close()
    assert "set aside" in user.messages[0]
    paths = [tmp_path / "one.lsp", tmp_path / "two.lsp"]
    user.will_answer("Save", *paths)
    assert user.shell.close()
    assert [open_document(path).source.splitlines()[-1] for path in paths] == ["OUTPUT 1", "OUTPUT 2"]


def test_what_was_set_aside_outlives_a_killed_window(user):
    edit_twice(user)
    killed, documents = user.shell.recovery, user.shell.documents
    killed._timer.stop()
    user.until(lambda: not killed.writer.active)
    killed.keep()
    user.until(lambda: not killed.writer.active)
    killed._held.unlock()
    documents.aside.pieces.clear()
    user.keys("Esc")
    user.shell.teaching.leave()
    user.shell.recovery = Recovery(user.shell.workspace, documents, user.shell.editing)
    user.shell.recovery.restore()
    assert [piece.content.source.splitlines()[-1] for piece in documents.aside.pieces] == ["OUTPUT 1", "OUTPUT 2"]


def test_the_lecturers_own_results_are_set_aside(user, monkeypatch):
    monkeypatch.setattr(job_view, "WORTH_KEEPING", {True: -1, False: 1e9})
    teaching = present(user, SEARCH | {"start": "no"}, SEARCH | {"target": "position", "start": "no"}, SEARCH)
    user.keys("Ctrl+Return")
    user.until(lambda: user.view.content and not user.view.working)
    found = user.view.result
    user.keys("PgDown", "PgDown")
    assert teaching.index == 2
    user.keys("Ctrl+Shift+B")
    assert (user.view.result is found, user.view.modified) == (True, True)


def test_two_programs_side_by_side_are_set_aside(user):
    teaching = present(user, BOTH | {"also": "Program"}, BOTH)
    user.type(user.view.right.editor, "STOP")
    user.keys("PgDown")
    assert (teaching.index, teaching.complaint.text(), user.view.modified) == (1, "", False)
    user.keys("Ctrl+Shift+B")
    assert (user.view.right.editor.toPlainText().splitlines()[-1], user.view.modified) == ("STOP", True)


@pytest.mark.parametrize("keys", ["Ctrl+G", "Ctrl+E", "Ctrl+O", "Ctrl+Shift+S", "F1", "a cell's menu"])
def test_the_clicker_closes_what_is_in_its_way_and_goes_on(user, keys):
    teaching = present(user, COUNT, COUNT)

    def click():
        front = QApplication.activePopupWidget() or QApplication.activeModalWidget() or QApplication.activeWindow()
        if front and front is not user.shell:
            front.activateWindow()
            QTest.keyClick(front.focusWidget() or front, Qt.Key.Key_PageDown)

    clicker = QTimer(user.shell, interval=50)
    clicker.timeout.connect(click)
    clicker.start()
    if " " in keys:
        user.click(user.view.tapes, user.view.tapes.placed().cells[0].center())
    else:
        user.keys(keys)
    user.until(lambda: teaching.index == 1)
    clicker.stop()
    assert not (QApplication.activeModalWidget() or QApplication.activePopupWidget())


def test_a_form_that_the_clicker_closed_keeps_what_was_typed(user):
    teaching = present(user, COUNT, COUNT)
    user.keys("Ctrl+G")
    form = QApplication.activeModalWidget()
    user.type(form.fields["Step"], "17")
    user.until(lambda: form.isActiveWindow() and form.findChild(object, "clicker"))
    user.keys("PgDown")
    user.until(lambda: teaching.index == 1)
    user.keys("Ctrl+G")
    user.fill()
    assert user.tick == 17


def test_errors_are_notices_while_presenting(user, monkeypatch, capsys):
    teaching = present(user, COUNT | {"clicks": "1"}, COUNT)
    user.shell.documents.open(user.shell.recovery.folder / "missing.lsp")
    user.until(lambda: any("missing.lsp" in notice.text() for notice in user.shell.findChildren(Notice)))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", report_error)
        patch.setattr(user.view.transport, "step", lambda _: 1 / 0)
        user.keys("PgDown")
        user.until(lambda: any("ZeroDivision" in notice.text() for notice in user.shell.findChildren(Notice)))
    user.keys("PgDown")
    assert teaching.index == 1
