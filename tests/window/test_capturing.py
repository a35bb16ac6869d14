"""A lesson of captured scenes goes to a colleague as one file."""

import json
import shutil

from quick import quick_settings

from levinscope.app.frame import job_view
from levinscope.app.frame.job_view import JobView
from levinscope.assets import examples
from levinscope.engine.documents import document_text, open_document, save_document
from levinscope.engine.lessons import open_lesson

TABLE = 'size,"the, colour",ripe\n' + "".join(
    f"{n / 4},{'red' if n % 3 else 'grün'},{'yes' if n > 8 else 'no'}\n" for n in range(20)
)
ORIGINALS = {
    "own.set": ".from output\nHALVE a: a = a // 2 then output a\n",
    "own.lsp": ".set TWICE a: output a then output a\n.weight_count 6\nTWICE 0\nJUMP 0\n",
    "numbers.csv": "3\n1\n4\n1\n5\n",
    "fruit.csv": TABLE,
    "task.json": json.dumps({"examples": [{"inputs": [[a, b]], "outputs": [a & ~b]} for a in (0, 1) for b in (0, 1)]}),
}
# What is opened in each view before it is captured. A view that is not named is captured as it starts.
OPENED = {
    "Machine": ["own.lsp"],
    "SLIM net": ["pole.json"],
    "Levin": ["own.set", "numbers.csv"],
    "Predict": ["numbers.csv"],
    "Climb": ["fruit.csv"],
    "Net search": ["task.json"],
}


def shown(user):
    view = user.view
    if isinstance(view, JobView):
        return user.shell.workspace.page.name, view.form.read()
    transport = user.shell.workspace.transport
    return (
        view.content and document_text(view.content, view.suffix),
        transport and transport.tick,
        view.scene_settings(),
    )


def test_every_view_plays_elsewhere_after_its_files_are_gone(user, tmp_path, monkeypatch):
    monkeypatch.setattr(JobView, "start", lambda *_, **__: None)  # some views begin to search when they are shown
    shell, expected = user.shell, []
    (mine := tmp_path / "mine").mkdir()
    for name, text in ORIGINALS.items():
        (mine / name).write_text(text, encoding="utf-8")
    save_document(mine / "pole.json", open_document(examples("nets")["cartpole"]).with_seed(77))
    for page in shell.workspace.pages:
        shell.workspace.switch_to(page)
        for name in OPENED.get(page, ()):
            before = shown(user)
            shell.documents.open(mine / name)
            user.until(lambda: not shell.documents.busy)
            assert shell.workspace.page.name == page and shown(user) != before
        if shell.workspace.transport:
            user.press("step", 2)
        expected.append(shown(user))
        user.keys("Ctrl+Shift+A")
    user.will_answer(mine / "all.lesson")
    user.keys("Ctrl+S")
    sent = shutil.move(mine / "all.lesson", tmp_path / "sent.lesson")
    shutil.rmtree(mine)
    assert str(mine) not in sent.read_text(encoding="utf-8")

    shell.teaching.leave()
    user.keys("Ctrl+N", "Ctrl+Shift+N")
    for view in shell.workspace.views.values():
        if isinstance(view, JobView):
            view.show_scene_settings({})
    shell.documents.show(open_lesson(sent), "")
    for each in expected:
        assert (shown(user), shell.teaching.complaint.text()) == (each, "")
        user.keys("Ctrl+PgDown")


def test_the_steps_that_a_search_was_taken_become_the_scenes_clicks(user):
    user.press("Search")
    user.press("crawl", 4)
    user.keys("Ctrl+Shift+A")
    assert user.shell.teaching.clicks_left == 3 and user.view.steps_taken == 1
    user.keys("PgDown", "PgDown", "PgDown", "PgDown")
    assert user.view.steps_taken == 4


def test_results_that_took_long_go_with_the_lesson(user, tmp_path, monkeypatch):
    view = user.shell.workspace.switch_to("Levin")
    view.start_with({name: str(value) for name, value in quick_settings(view.method).items()})
    user.until(lambda: view.result.finished and not view.working)
    result = view.result
    user.keys("Ctrl+Shift+A")
    assert user.shell.editing.scene.state["start"] == "yes" and not user.shell.editing.lesson.files
    monkeypatch.setattr(job_view, "WORTH_KEEPING", {True: -1, False: 1e9})
    user.click(user.shell.outline.buttons["Recapture"])
    user.will_answer(path := tmp_path / "results.lesson")
    user.keys("Ctrl+S")
    user.shell.documents.show(view.method.result(view.method.read_settings(view.method.first_example)), "Other")
    user.shell.documents.show(open_lesson(path), "")
    assert view.result == result and not view.job
