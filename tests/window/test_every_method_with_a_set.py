"""Every method that takes primitives, with a set from a file that is then gone."""

import csv
import json

import pytest
from quick import quick_settings

from levinscope.app.cli.main import execute
from levinscope.app.lessons import scenes
from levinscope.engine.core.jobs import last
from levinscope.engine.core.method import Resources
from levinscope.engine.documents import open_document, save_document
from levinscope.engine.lessons import Lesson, lesson_text, read_lesson
from levinscope.engine.machine.sets import read_set
from levinscope.engine.methods import every_method

SET = ".max_value 1000000000000\n.without GET_INPUT STOP\nTICK a: a = a + 1 then output a\nREST a b: b = b % a\n"
WITH_A_SET = [method for method in every_method() if "primitives" in method.fields]


@pytest.mark.parametrize("method", WITH_A_SET, ids=lambda method: method.command)
def test_the_set_goes_wherever_the_results_go(method, user, tmp_path, capsys):
    (own := tmp_path / "own.set").write_text(SET)
    path, shell = tmp_path / "results.json", user.shell
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in quick_settings(method).items()]
    assert not execute([*method.command.split(), *flags, f"--primitives={own}", f"--checkpoint={path}"])
    own.unlink()
    result = open_document(path)
    assert result.finished and result.settings.primitives == read_set(SET).text
    assert "own.set" not in path.read_text(encoding="utf-8")

    moments = list(method.work(result.settings))
    save_document(tmp_path / "stopped.json", moments[len(moments) // 2])
    assert last(method.work(result.settings, Resources(threads=1), open_document(tmp_path / "stopped.json"))) == result

    table = result.tables()[0]
    assert not execute(["export", str(path), str(tmp_path / "table.csv")])
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(table.rows) > 0
    if table.opened and not method.command.startswith("lab "):  # a lab's rows are points, and not programs
        assert rows[0]["primitives"] == table.opened(table.rows[0]).machine.primitives == result.settings.primitives
    for suffix in ("md", "tex", *["png"] * (method.command != "adapt")):
        capsys.readouterr()
        assert not execute(["export", str(path), str(tmp_path / f"table.{suffix}"), "--json"])
        assert json.loads(capsys.readouterr().out)["bytes"] > 100

    user.will_answer(path)
    user.keys("Ctrl+O")
    view = user.view
    assert view.result == result and view.form.read() == result.settings and not shell.grab().isNull()
    scene = read_lesson(lesson_text(Lesson("T", (scenes.capture(shell.workspace, "A", "B"),)))).scenes[0]
    shell.documents.show(method.result(method.read_settings(quick_settings(method))), "Other")
    assert scenes.play(shell.workspace, shell.documents, scene)
    assert view.form.read() == result.settings
    view.stop()
