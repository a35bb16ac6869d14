import json
import math

import msgspec
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from levinscope.app.cli.main import execute


def choose(user, name):
    user.press("Labs")
    user.view.choice.setFocus()
    QTest.keyClicks(user.view.choice, name)
    user.until(lambda: user.view.lab.name == name)
    return user.view


def test_the_class_types_bits_and_the_command_gives_the_same_table(user, capsys):
    view = choose(user, "regret")
    user.type(view.form.editors["cells"].field, "6")
    user.type(view.form.editors["bits"].field, "0110x\n")
    assert "character 5" in view.complaint.text()
    user.keys("Backspace", "Return")
    user.until(lambda: not view.working and len(view.result.findings) == 4)
    execute(["lab", "regret", "--set", "bits=0110", "--set", "cells=6", "--json"])
    assert json.loads(capsys.readouterr().out)["table"] == json.loads(msgspec.json.encode(view.result.table))


def test_a_point_of_the_machines_opens_its_program(user):
    view = choose(user, "function-map")
    user.type(view.form.editors["nets"].field, "2000")
    user.type(view.form.editors["programs"].field, "100,000\n")
    user.until(lambda: not view.working and view.figure.charts["Random programs"].rows)
    user.qtbot.wait(50)
    chart = view.figure.charts["Random programs"]
    row = chart.rows[0]
    user.double_click(
        chart.viewport(), chart.mapFromScene(chart.getViewBox().mapViewToScene(QPointF(row.x, math.log10(row.y))))
    )
    assert user.view.content == row.opened


def test_a_point_of_the_library_opens_with_its_learnt_set_and_its_own_target(user):
    view = choose(user, "library")
    user.type(view.form.editors["others"].field, "none")
    user.type(view.form.editors["tasks"].field, "position; 1,0,2,0,3,0,4,0; 1,1,2,2,3,3,4,4\n")
    user.until(lambda: not view.working and len(view.result.settings.tasks[2]) == 8 and view.result.finished)
    user.qtbot.wait(50)
    chart = view.figure.charts["The shortest program found"]
    row = next(row for row in chart.rows if (row.series, row.label) == ("learnt", "1,0,2,0,3,0,4,0"))
    user.double_click(chart.viewport(), chart.mapFromScene(chart.getViewBox().mapViewToScene(QPointF(row.x, row.y))))
    assert "NEW1 -1" in user.view.content.source
    assert user.view.content.task.target == (1, 0, 2, 0, 3, 0, 4, 0)
