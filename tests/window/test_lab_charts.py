"""One chart that fills the view, and results that an earlier version stored."""

from pathlib import Path

import pytest
from PySide6.QtCore import QPoint

from levinscope.engine.documents import open_document
from levinscope.engine.labs.lab import EARLIER

DATA = Path(__file__).parents[1] / "data"
SCENE = "# A lesson\n\n## A scene\n\nLook.\n\n> view: Labs\n> start: no\n"


def opened(user, name):
    user.load((DATA / name).read_text(encoding="utf-8"))
    return user.view


def shown_charts(view):
    return [
        title for figure in (view.figure, view.lone_figure) for title, each in figure.charts.items() if each.isVisible()
    ]


def test_a_chart_fills_the_view_by_mouse_or_key_and_esc_returns(user):
    view = opened(user, "format2/lab-occam.json")
    user.until(lambda: shown_charts(view))
    titles, size = shown_charts(view), user.shell.size()
    user.double_click(view.figure.charts[titles[2]].viewport(), QPoint(5, 5))
    assert shown_charts(view) == [titles[2]]
    chart = view.lone_figure.charts[titles[2]]
    assert chart.rows == view.figure.charts[titles[2]].rows
    assert chart.width() > 0.9 * view.width() and chart.height() > 0.85 * view.height()
    user.keys("2", "9")
    assert shown_charts(view) == [titles[1]]
    user.keys("Esc")
    assert shown_charts(view) == titles
    user.click(view.chart_buttons[3])
    assert shown_charts(view) == [titles[3]]
    user.click(view.back)
    user.type(view.form.editors["seed"].field, "12")
    assert (shown_charts(view), view.form.read().seed, user.shell.size()) == (titles, 12, size)


def test_a_scene_names_a_chart_and_esc_closes_it_before_it_ends_presenting(user):
    user.load(SCENE + "> lab: gradient\n> chart: test error\n")
    user.keys("F11")
    view = user.view
    assert shown_charts(view) == ["Test error"] == [view.scene_settings()["chart"]]
    user.keys("Esc")
    assert len(shown_charts(view)) == len(view.lab.plots)
    assert user.shell.isFullScreen() and not view.side.isVisible()
    user.keys("Esc")
    assert not user.shell.isFullScreen() and view.side.isVisible()


def test_an_older_scene_may_name_a_setting_that_is_gone(user):
    user.load(SCENE + "> lab: parity\n> trials: 2\n> seed: 7\n")
    assert user.view.form.read().seed == 7


@pytest.mark.parametrize("name", ["format1/lab-gradient.json", "format2/lab-gradient.json"])
def test_earlier_results_are_shown_whole_and_start_runs_todays_experiment(user, name):
    view, stored = opened(user, name), open_document(DATA / name)
    assert sum(len(chart.rows) for chart in view.figure.charts.values()) == len(stored.table)
    assert view.headline.text().splitlines() == [EARLIER, *stored.findings]
    assert "epochs 50" in view.status()
    user.press("start")
    user.until(lambda: not view.working)
    assert view.result.finished and view.result.settings.epochs == 50
    assert EARLIER not in view.headline.text()
    assert shown_charts(view) == [plot.title for plot in view.lab.plots]
