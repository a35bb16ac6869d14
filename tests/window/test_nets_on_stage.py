import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor
from test_pictures import drawn_texts

from levinscope.app.export.figure import figure_of
from levinscope.app.lessons import scenes
from levinscope.app.ui.theme import DARK, LIGHT, look
from levinscope.engine.lessons import Scene
from levinscope.engine.slim.net import Connection, Net, Neuron


def play(user, view, **settings):
    scenes.play(user.shell.workspace, user.shell.documents, Scene("A scene", "", {"view": view, **settings}))
    return user.view


def test_each_step_of_levin_search_draws_a_phase_with_doubled_shares_which_exports(user):
    user.press("Search")
    view = user.view
    for phase in range(1, 5):
        user.press("crawl")
        user.until(lambda phase=phase: view.shares.sharing.phase == phase)
    assert {"JUMP 0", "512", "1,024", "2,048", "out of time"} <= set(drawn_texts(view.shares))
    assert b"2,048" in figure_of(view).encoded(".svg")
    assert scenes.capture(user.shell.workspace, "", "").state["step_by"] == "phase"


def test_a_scene_presents_the_phases_times_and_the_view_is_whole_afterwards(user):
    user.keys("F5")
    view = play(user, "Levin", target="count", max_length="4", start="slowly")
    assert (view.shares.isVisible(), view.walk.isVisible(), view.stride.word) == (True, False, "program")
    play(user, "Levin", target="count", max_length="4", show="times")
    user.until(lambda: not view.working and len(view.times.seconds) == 4)
    assert (view.times.isVisible(), view.solutions.isVisible(), view.shares.isVisible()) == (True, False, False)
    user.keys("Esc")
    assert all(part.isVisible() for part in (view.times, view.solutions, view.charts.endings))
    assert not any(part.isVisible() for part in (view.shares, view.walk, view.shortest))


@pytest.mark.parametrize("colours", [LIGHT, DARK])
def test_a_neuron_that_stayed_silent_is_not_lit(user, colours):
    look.apply(colours)
    view = play(user, "SLIM net", example="xor", inputs="1,1", step="100")

    def fill(neuron):
        geometry = view.canvas.painter.geometry
        place = geometry.centre(neuron) + QPointF(0, 0.65 * geometry.radii[neuron])
        return view.canvas.grab().toImage().pixelColor((place * view.canvas.zoom).toPoint())

    ends = Neuron("once", "hidden"), Neuron("halt", "halt")
    wires = Connection("x", "once", 1), Connection("once", "once", -1), Connection("once", "halt", 1)
    view.show_document(Net((Neuron("x", "input"), *ends), wires))
    view.choose_inputs(((1,),))
    user.press("spread")
    assert fill(1) == QColor(colours.written)
    user.press("spread")
    view.select(1, None)
    assert view.canvas.overlay.sentence.startswith("once stayed silent in step 2")
    view.select(None, None)
    assert fill(1) == QColor(colours.paper)


def test_the_adder_shows_its_sum_step_by_step(user):
    view = play(user, "SLIM net", example="adder", step="222", rows="outputs")
    user.until(lambda: user.tick == 222)
    texts = drawn_texts(view.rasters.table)
    assert texts[texts.index("sum") + 1 :] == list("0000001")
