"""What holds for the view of every method."""

import pytest
from quick import quick_settings

from levinscope.app.frame import job_view
from levinscope.app.lessons import scenes
from levinscope.app.shell.window import Shell
from levinscope.app.views.pages import page_of
from levinscope.engine.core.settings import texts_of
from levinscope.engine.lessons import Lesson, lesson_text, read_lesson
from levinscope.engine.methods import every_method


@pytest.mark.parametrize("method", list(every_method()), ids=lambda method: method.command)
def test_results_are_guarded_saved_recovered_and_captured(method, user, tmp_path, monkeypatch):
    monkeypatch.setattr(job_view, "WORTH_KEEPING", {True: -1, False: 1e9})
    settings, shell = method.read_settings(quick_settings(method)), user.shell
    shell.documents.show(method.result(settings), "Empty")
    view = user.view
    assert shell.workspace.page.name == page_of(method) and view.form.read() == settings
    user.press("start")
    user.until(lambda: view.result.finished and not view.working)
    result = view.result
    assert not shell.grab().isNull()

    user.will_answer("Cancel")
    user.press("start")
    assert "Save the results" in user.messages[0] and view.result is result

    shell.recovery.keep()
    user.until(lambda: not shell.recovery.writer.active)
    shell.recovery.keep()
    user.until(lambda: not shell.recovery.writer.active)
    shell.recovery._held.unlock()  # as a kill would
    second = Shell()
    second.recovery.restore()
    assert (second.workspace.view.result, second.workspace.view.modified) == (result, True)
    second.shut_down()
    second.deleteLater()

    user.will_answer(tmp_path / "results.json")
    user.keys("Ctrl+S")
    assert not view.modified
    scene = read_lesson(lesson_text(Lesson("T", (scenes.capture(shell.workspace, "A", "B"),)))).scenes[0]
    shell.documents.show(method.result(method.read_settings(method.first_example)), "Other")
    assert scenes.play(shell.workspace, shell.documents, scene)
    assert texts_of(view.form.read()) == texts_of(settings)
    view.stop()

    user.press("Machine")
    user.will_answer(tmp_path / "results.json")
    user.keys("Ctrl+O")
    assert user.view is view and view.result == result and view.result is not result
