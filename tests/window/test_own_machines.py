from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from levinscope.app.shell.window import Shell
from levinscope.app.ui import preferences
from levinscope.engine.machine import sets
from levinscope.engine.machine.sets import instruction_set

MODULO = "MODULO a b c: c = a % b"


def own_set(user):
    return user.view.program.machine.instructions


def tick_box(user, row):
    table = user.view.own.panel.table
    box = table.visualRect(table.model().index(row, 0))
    user.click(table.viewport(), QPoint(box.left() + 13, box.center().y()))


def test_modulo_is_typed_stepped_searched_with_saved_and_opened_in_a_fresh_profile(user, tmp_path, monkeypatch):
    view, panel = user.view, user.view.own.panel
    user.keys("Ctrl+N")
    user.click(view.own.toggle)
    user.type(panel.new, "MODULO a b c: c = a / b")
    assert "write // to divide" in panel.complaint.text()
    user.type(panel.new, MODULO + "\n")
    user.type(view.editor, "ALLOCATE 1\nMODULO 8 9 -1\nOUTPUT -1\nDATA 17 5")
    user.press("step", 2)
    assert view.moment.sentence == "MODULO read 17 from cell 8 and 5 from cell 9, and wrote 17 % 5 = 2 to cell −1."
    program = view.program
    user.will_answer(tmp_path / "modulo.lsp")
    user.keys("Ctrl+S")

    user.press("Search")
    editors = user.view.form.editors
    user.click(editors["primitives"].take)
    assert editors["primitives"].list.currentText() == "output + MODULO"
    user.type(editors["target"].weights, "13")  # which the new opcode supplies
    user.type(editors["max_length"].field, "8")
    user.press("start")
    user.until(lambda: user.view.result.finished)
    found = user.view.result.found()
    assert found
    assert all(each.machine.instructions == program.machine.instructions for each in found)
    assert any("MODULO" in each.source for each in found)
    user.will_answer(tmp_path / "found.json")
    user.keys("Ctrl+S")

    monkeypatch.setattr(preferences, "user_state_path", lambda _: tmp_path / "another profile")
    sets.instruction_set.cache_clear()
    first, user.shell = user.shell, Shell()
    try:
        user.shell.show()
        user.will_answer(tmp_path / "modulo.lsp")
        user.keys("Ctrl+O")
        assert user.view.program == program
        user.press("step", 3)
        assert user.view.moment.state.weights[0] == 2
        user.will_answer(tmp_path / "found.json")
        user.keys("Ctrl+O")
        assert user.view.result.found() == found
        assert user.view.form.editors["primitives"].list.currentText() == "output + MODULO"
    finally:
        user.shell.shut_down()
        user.shell.hide()
        user.shell.deleteLater()
        user.shell = first


def test_an_unknown_primitive_leads_to_its_definition_and_undo_takes_it_back(user):
    view = user.view
    user.type(view.editor, "ALLOCATE 1\nloop: mod 0 1 -1")
    user.click(view.own.remedy)
    assert view.own.panel.new.text() == "MOD a b c: c = a % b"
    user.keys("Return", "Right", "Right")
    assert view.moment.ran.primitive.name == "MOD"
    assert not view.own.remedy.isVisible()
    user.keys("Ctrl+Z")
    assert own_set(user).is_built_in
    assert view.own.panel.table.model().rowCount() == 13


def test_cells_keep_their_meaning_when_a_primitive_is_switched_off(user):
    view = user.view
    user.load("7,1,8,-1,1,-1,2,2  # position")
    user.keys("Ctrl+I")
    tick_box(user, 5)
    assert view.run.cells == (6, 1, 7, -1, 1, -1, 2, 2)
    assert view.program.source.startswith("# position")
    tick_box(user, 2)
    assert "JUMP is switched off" in view.complaint.text()
    user.click(view.own.remedy)
    assert own_set(user).without == ("GET_INPUT",)
    view.setFocus()
    user.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert (view.program.source, own_set(user).is_built_in) == ("7,1,8,-1,1,-1,2,2  # position", True)


def test_ones_own_primitive_is_changed_moved_to_another_set_and_removed(user):
    view, panel = user.view, user.view.own.panel
    user.keys("Ctrl+I")
    user.type(panel.new, "zero: output 0\n")
    user.click(panel.change)
    user.type(panel.new, "1\n", replace=False)
    user.type(panel.max_value, "50\n")
    assert view.program.task is None
    user.will_answer("Ok")
    user.click(view.primitives.buttons["indexed"])
    assert ("has no output" in user.messages[0], view.primitives.word) == (True, "output")
    user.click(view.primitives.buttons["extended"])
    assert own_set(user) == instruction_set(".from extended\n.max_value 50\nZERO: output 1")
    panel.table.selectRow(15)
    user.click(panel.remove)
    assert str(own_set(user)) == "extended (to ±50)"


def test_a_set_is_saved_and_opens_into_the_view_that_is_shown(user, tmp_path):
    panel, path = user.view.own.panel, tmp_path / "mine.set"
    user.keys("Ctrl+I")
    user.type(panel.new, MODULO + "\n")
    user.will_answer(path)
    user.click(panel.save)
    user.click(panel.reset)
    user.will_answer(path)
    user.keys("Ctrl+O")
    assert str(own_set(user)) == "output + MODULO"
    user.press("Search")
    user.will_answer(path)
    user.keys("Ctrl+O")
    assert user.view.form.read().primitives == instruction_set(MODULO).text


def test_selected_lines_become_a_primitive(user):
    view, editor, before = user.view, user.view.editor, user.view.program
    editor.setFocus()
    user.keys("Ctrl+Home", "Down", "Down", "Shift+Down", "Shift+Down")
    QApplication.sendEvent(editor.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(), QPoint()))
    user.pick("Make this a primitive")
    assert "already" in user.fill(Name="ADD").complaint.text()
    user.fill(Name="tick")
    assert view.run.cells == (7, 1, 13, -1, 2, 2)
    assert user.shell.status.text() == "TICK saves 2 cells: 8 → 6."
    user.keys("Ctrl+Z")
    assert view.program == before


def test_a_scene_brings_back_the_set_of_a_program_and_of_a_search(user, tmp_path):
    user.load(".set HALVE a: a = a // 2 then output a\nALLOCATE 1\nHALVE -1")
    program = user.view.program
    user.add_scene("Stepping", tmp_path / "sets.lesson")
    user.press("Search")
    user.click(user.view.form.editors["primitives"].take)
    user.add_scene("Searching")
    user.view.form.show_texts({"target": "count"})
    user.keys("Ctrl+N")
    user.will_answer(tmp_path / "sets.lesson")
    user.keys("Ctrl+O")
    assert user.view.program == program
    user.keys("Ctrl+PgDown")
    assert user.view.form.read().primitives == program.machine.primitives
