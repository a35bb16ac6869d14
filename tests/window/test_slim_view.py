import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit

from levinscope.app.ui.picture import Sketch
from levinscope.app.ui.theme import LIGHT, look


def test_a_net_steps_by_connection_and_by_spread_in_both_directions(user):
    user.press("SLIM net")
    view, names = user.view, user.view.net.names
    user.press("step", 3)
    assert names(view.moment.old) == ["one", "x1"]
    assert dict(zip(names(view.moment.new), view.moment.new.values(), strict=True)) == {"clock": 1, "and": -1, "or": 1}
    assert view.moment.lit.sum() == view.moment.uses.sum() == 3
    user.press("spread")
    assert (user.tick, view.moment.sentence) == (5, "Step 1 ends: clock and or fired.")
    user.keys("Shift+Right")
    assert (view.moment.time, view.moment.uses.sum()) == (12, 10)
    user.keys("Shift+Left", "Left")
    assert (user.tick, view.moment.uses.sum()) == (4, 4)


def test_inputs_are_chosen_from_the_table_or_typed(user):
    user.press("SLIM net")
    view = user.view
    user.until(lambda: view.table.scorecard.summary == "4 of 4 solved")
    user.open_row(view.table.table, 3)
    user.press("run")
    assert (view.inputs.text(), view.moment.answer) == ("1,1", [0])
    user.type(view.inputs, "1")
    assert "2 are needed" in view.complaint.text()
    user.type(view.inputs, ",0; 0,0", replace=False)
    user.press("run")
    assert (view.debugger.episode.inputs, view.moment.answer) == (((1, 0), (0, 0)), [1])
    assert not view.complaint.isVisible()


def centre(user, name):
    return user.view.canvas.painter.geometry.centre(user.view.net.index[name])


def middle(user, source, target):
    return user.view.canvas.painter.geometry.path(
        user.view.debugger.circuit.wire_between(source, target)
    ).pointAtPercent(0.75)


def edit_cell(user, row, column, text):
    table = user.view.table.table
    user.double_click(table.viewport(), table.visualRect(table.model().index(row, column)).center())
    user.type(table.findChildren(QLineEdit)[-1], text + "\n")
    user.qtbot.wait(10)


def test_xor_is_built_from_nothing_saved_reopened_stepped_and_questioned(user, tmp_path):
    user.keys("Ctrl+Shift+N")
    view, canvas = user.view, user.view.canvas
    for name, role, x, y in [
        *[("one", "bias", 150, 50), ("a", "input", 150, 170), ("b", "input", 150, 300), ("y", "output", 700, 240)],
        *[("wait", "hidden", 420, 50), ("or", "hidden", 420, 170), ("and", "hidden", 420, 300)],
    ]:
        user.double_click(canvas, QPointF(x, y))
        user.fill(Name=name, Role=role)
    for pair in ("one wait", "wait halt", "a or", "b or", "a and", "b and", "one and", "or y", "and y"):
        user.drag(canvas, *(centre(user, name) for name in pair.split()), Qt.KeyboardModifier.ShiftModifier)
    for pair in (("one", "and"), ("and", "y")):
        user.double_click(canvas, middle(user, *pair))
        user.fill(Weight="-1")
    for inputs in ("0,0", "1,1", "0,1", "1,0"):
        user.type(view.inputs, inputs)
        user.click(view.add_example)
        assert "0 or 1 for each output" in user.fill().complaint.text()
        user.fill(Wanted="0")
    user.until(lambda: view.table.scorecard.summary == "2 of 4 solved")
    edit_cell(user, 2, 1, "2")
    assert view.complaint.text().startswith("example 3: its outputs must be")
    assert QApplication.focusWidget().text() == "2"
    user.type(QApplication.focusWidget(), "1\n")
    user.qtbot.wait(10)
    edit_cell(user, 3, 1, "1")
    user.until(lambda: view.table.scorecard.summary == "4 of 4 solved")

    user.will_answer(tmp_path / "xor.json")
    user.keys("Ctrl+S")
    built = view.net
    user.example("Latch")
    user.will_answer(tmp_path / "xor.json")
    user.keys("Ctrl+O")
    assert view.net == built
    user.type(view.inputs, "1,0")
    user.press("spread", 2)
    user.click(canvas, centre(user, "y"))
    assert canvas.overlay.sentence == "y fired in step 2 with 1, thanks to or. The chain goes back to a."
    assert {view.debugger.circuit.wire_name(wire) for wire in canvas.overlay.ranks.nonzero()[0]} == {"a → or", "or → y"}


def test_every_edit_is_undone_and_redone_and_costs_follow_a_drag(user):
    user.press("SLIM net")
    view, nets = user.view, [user.view.net]
    user.keys("Ctrl+E")
    user.fill(Costs="by distance")
    nets.append(view.net)
    user.drag(view.canvas, centre(user, "y"), centre(user, "y") - QPointF(150, 0))
    assert view.net.connections[7].cost < nets[-1].connections[7].cost - 1
    nets.append(view.net)
    user.double_click(view.canvas, centre(user, "or"))
    assert "two neurons called 'and'" in user.fill(Name="and").complaint.text()
    user.fill(Name="either", Kind="multiplicative", Group="g")
    nets.append(view.net)
    user.keys("Del")
    nets.append(view.net)
    assert (len(view.net.connections), len(set(nets))) == (7, 5)
    for keys, expected in (("Ctrl+Z", nets[-2::-1]), ("Ctrl+Y", nets[1:])):
        for net in expected:
            user.keys(keys)
            assert view.net == net
            assert user.shell.isWindowModified() == (net != nets[0])


def test_the_maze_travels_in_time_with_the_net_and_breakpoints_work_both_ways(user):
    user.press("SLIM net")
    user.example("Maze")
    view, places = user.view, []
    while view.transport.can_advance:
        places.append(view.world.moment.state.world.tolist())
        user.press("spread")
    assert view.moment.sentence.endswith("halted on the goal.")
    while places:
        user.keys("Shift+Left")
        assert view.world.moment.state.world.tolist() == places.pop()
    user.click(view.canvas, centre(user, "south"), Qt.MouseButton.RightButton)
    user.pick("Break when south fires")
    user.click(view.canvas, middle(user, "goal", "halt"))
    user.keys("F9")
    steps = []
    for name in ["run"] * 5 + ["reverse"] * 2:
        user.press(name)
        steps.append(view.moment.step)
    assert steps == [5, 6, 11, 12, 17, 12, 11]


def test_the_trace_table_the_raster_and_the_comparison(user):
    user.press("SLIM net")
    view, inspector = user.view, user.view.inspector
    user.press("run")
    user.click(inspector.mode.buttons["Trace"])
    assert inspector.model.record(0) == (0, (1, 2, 1, 1))
    user.open_row(inspector.table, 3)
    assert (str(view.selection), user.tick) == ("x1 → and", 4)

    user.click(view.rasters.rows.buttons["spikes"])
    labels = [lane.label for lane in view.timeline.lanes]
    assert labels[:2] == ["y", "clock"]
    user.click(view.timeline, QPointF(view.timeline.x_of(4.5), 1.5 * view.timeline.plot.height() / len(labels)))
    assert view.canvas.overlay.sentence.startswith("clock fired in step 1")

    user.keys("Home")
    user.click(inspector.mode.buttons["All examples"])
    user.until(lambda: view.canvas.overlay.sentence == "Uses over 4 examples. Never used: spare → y.")
    user.click(inspector.mode.buttons["Compare"])
    user.until(lambda: inspector.comparison)
    assert (
        view.canvas.overlay.sentence == "A and B share 2 instructions. In number 3, A uses x1 → or, but B uses x0 → or."
    )
    user.click(inspector.parting)
    assert user.tick == 3


def test_an_example_wants_what_was_typed_and_not_the_nets_answer(user):
    user.press("SLIM net")
    view = user.view
    user.type(view.inputs, "1,1; 1,1")
    user.press("run")
    user.click(view.add_example)
    assert (QApplication.activeModalWidget().fields["Wanted"].text(), len(view.net.examples)) == ("", 4)
    user.fill(Wanted="1")
    assert (view.net.examples[-1].inputs, view.net.examples[-1].outputs) == (((1, 1), (1, 1)), (1,))
    user.until(lambda: view.table.scorecard.summary == "4 of 5 solved")


def test_gentle_scrolling_zooms_as_far_as_a_turn_of_the_wheel(user):
    user.press("SLIM net")
    canvas, at = user.view.canvas, QPointF(200, 200)
    before = canvas.painter.geometry.frame.scale
    rest = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.ScrollUpdate, False
    for _ in range(60):
        QApplication.sendEvent(canvas, QWheelEvent(at, at, QPoint(0, 1), QPoint(0, 2), *rest))
    assert canvas.painter.geometry.frame.scale == pytest.approx(1.25 * before)


@pytest.mark.parametrize("example", ["XOR", "Maze", "Adder"])
def test_zooming_the_window_drops_no_label(user, monkeypatch, example):
    user.press("SLIM net")
    user.example(example)
    texts, labels = [], []
    monkeypatch.setattr(Sketch, "text", lambda _, rect, text, *rest, **options: texts.append(text))
    for zoom in (1, 2):
        look.apply(LIGHT, zoom)
        QApplication.processEvents()
        texts.clear()
        user.view.canvas.grab()
        labels.append(sorted(texts))
    assert labels[0] == labels[1]
    assert {neuron.name for neuron in user.view.net.neurons} <= set(labels[1])


def test_a_screen_reader_is_told_the_state_and_the_selection(user):
    user.press("SLIM net")
    canvas = user.view.canvas
    user.press("spread")
    assert "Sources: one 1, x1 1. Totals: clock 1, and 0, or 1. Outputs: y 0." in canvas.accessibleDescription()
    user.click(canvas, centre(user, "or"))
    assert canvas.accessibleDescription().startswith("or fired in step 1")
    assert "Selected: hidden neuron or" in canvas.accessibleDescription()


def test_scale(user):
    user.press("Learning")
    user.press("Scale")
    user.press("start")
    user.until(lambda: user.view.result and user.view.result.timings)
    user.press("stop")
    assert user.view.headline.text().startswith("1,000,000,000,000 connections")
    assert any("never stored" in label.text() for label in user.view.findChildren(QLabel))


def test_a_scene_keeps_the_inputs_typed_for_the_compared_episode(user):
    user.press("SLIM net")
    view, inspector = user.view, user.view.inspector
    user.click(inspector.mode.buttons["Compare"])
    user.type(inspector.other, "0,0")
    settings = view.scene_settings()
    view.show_scene_settings({})
    assert inspector.mode.word == "Spread"
    view.show_scene_settings(settings)
    assert (inspector.mode.word, inspector.other.text()) == ("Compare", "0,0")
