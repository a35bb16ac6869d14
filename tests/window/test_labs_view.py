import json
import math

from PySide6.QtCore import QPointF

from levinscope.app.cli.main import execute


def choose(user, name):
    user.press("Labs")
    user.view.choice.setCurrentText(name)
    return user.view


def test_the_class_types_bits_and_the_command_gives_the_same_table(user, capsys):
    view = choose(user, "regret")
    user.type(view.form.fields["duel"], "5")
    user.type(view.form.fields["bits"], "0110x\n")
    assert "character 5" in view.complaint.text()
    user.keys("Backspace", "Return")
    user.until(lambda: not view.working and len(view.report.findings) == 3)
    execute(["lab", "regret", "--set", "bits=0110", "--set", "duel=5", "--json"])
    assert json.loads(capsys.readouterr().out)["table"] == [row.as_json() for row in view.report.rows]


def test_a_point_of_the_machines_opens_its_program(user):
    view = choose(user, "function-map")
    user.type(view.form.fields["nets"], "2000")
    user.type(view.form.fields["programs"], "1,000,000\n")
    user.until(lambda: not view.working and view.figure.charts["Random programs"].rows)
    user.qtbot.wait(50)
    chart = view.figure.charts["Random programs"]
    row = chart.rows[0]
    user.double_click(
        chart.viewport(), chart.mapFromScene(chart.getViewBox().mapViewToScene(QPointF(row.x, math.log10(row.y))))
    )
    assert user.view.program == row.program
