from samples import DATA

from levinscope.engine.documents import open_document


def test_save_keeps_the_settings_and_open_brings_them_back(user, tmp_path):
    user.keys("Ctrl+E")
    form = user.fill(Work_tape="lots", Weights=7, Task="1,2,3,4,5,6,7", Examples="first:2")
    assert "Work tape: 'lots'" in form.complaint.text()
    assert form.fields["Weights"].text() == "7"
    user.fill(Work_tape="2,000")
    program = user.view.program
    user.will_answer(tmp_path / "Übung")
    user.keys("Ctrl+S")
    assert not user.shell.isWindowModified()
    assert open_document(tmp_path / "Übung.lsp").without_directives() == program
    user.example("Count")
    user.will_answer(tmp_path / "Übung.lsp")
    user.keys("Ctrl+O")
    assert user.view.program == program
    assert (program.machine.work_tape, program.task.rule) == (2000, "first:2")


def test_unsaved_work_is_not_dropped_unasked(user):
    user.type(user.view.editor, "STOP")
    user.will_answer("Cancel")
    user.example("Count")
    user.will_answer("Cancel")
    user.keys("Ctrl+Q")
    assert user.shell.isVisible()
    assert user.view.run.cells == (3,)
    user.will_answer("Discard")
    user.example("Count")
    assert user.view.run.cells == (1, 0, 2, 0)


def test_a_bad_file_is_named_and_changes_nothing(user, tmp_path):
    (path := tmp_path / "bad.json").write_text('{"nodes":\n [}')
    user.will_answer(path, "Ok")
    user.keys("Ctrl+O")
    assert "bad.json: line 2" in user.messages[0]
    assert user.view.name == "Position"


def test_the_blogs_file_is_not_saved_over_and_its_primitives_are_one_click_away(user):
    user.will_answer(DATA / "blog_run_log.jsonl")
    user.keys("Ctrl+O")
    assert user.view.path is None
    user.click(user.view.primitives.buttons["indexed"])
    assert user.view.run.cells == (7, 1, 8, -1, 1, -1, 2, 2)
    assert "WRITE_WEIGHT -1 2" in user.view.editor.toPlainText()


def test_cells_and_assembly_keep_the_place_and_the_breakpoints(user):
    user.keys("Right", "Right", "F9")
    user.click(user.view.convert)
    assert user.view.editor.toPlainText() == "7, 1, 8, -1, 1, -1, 2, 2"
    assert (user.tick, user.view.editor.breakpoints) == (2, {4})
    user.view.editor.setFocus()
    user.keys("Ctrl+Z")
    assert user.view.editor.toPlainText().startswith("# Weight i")
    assert user.view.editor.breakpoints == {4}


def test_every_example_opens_and_runs_in_both_themes(user):
    for name in ("Machine", "SLIM net"):
        user.press(name)
        for title, make in user.view.examples().items():
            user.shell.documents.show(make(), title)
            user.keys("Right", "End")
            user.until(lambda: not user.view.transport.moving)
            assert user.view.moment.status != "running", title
            assert not user.shell.grab().isNull()
        user.keys("Ctrl+T")
