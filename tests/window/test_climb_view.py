"""The Climb view, from a table to the reason for a row's class."""

import random
from itertools import combinations

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest

from levinscope.app.export.figure import still_of
from levinscope.app.ui.picture import Sketch, around
from levinscope.app.views.slim.labels import Labels
from levinscope.engine.slim.climb.climber import Scored
from levinscope.engine.slim.climb.draft import draft_of, frame_of
from levinscope.engine.slim.climb.method import CLIMB
from levinscope.engine.slim.climb.results import ClimbResult, Improvement
from levinscope.engine.slim.data_tables import DataTable


def fruit(seed, rows=80):
    chance, lines = random.Random(seed), ["id,weight,skin,label,stall"]
    for number in range(1, rows + 1):
        weight, skin = round(chance.uniform(20, 300), 1), chance.choice(["<b>rough</b>", "smooth"])
        lines.append(f"{number},{weight},{skin},{'plum' if skin == 'smooth' else 'kiwi'},{chance.choice('ab')}")
    return "\n".join(lines)


def history_of(columns, classes, *wirings):
    """A result whose nets connect, in turn, these inputs to these classes. A table of numbers names them."""
    chance, heads = random.Random(0), [f"worst concave points {number}" for number in range(columns)]
    rows = [[*(f"{chance.random():.3f}" for _ in heads), f"c{row % classes}"] for row in range(40)]
    table = DataTable("wide.csv", "\n".join(",".join(row) for row in [[*heads, "kind"], *rows]))
    settings = CLIMB.read_settings({"task": table, "predict": "kind"})
    frame, history = frame_of(settings.trained), []
    for number, wiring in enumerate(wirings):
        wires = [(1 + source, frame.first_output + target, 1.5) for source, target in wiring]
        scored = Scored(draft_of(frame, [(0, frame.halt, 1), *wires]), 99 - number, 10 * len(wires), 0.5, False)
        history.append(Improvement(3**number, 100, scored, 0.25))
    return ClimbResult(settings, round=3 ** len(wirings), history=tuple(history))


def choose(user, editor, text):
    editor.list.setFocus()
    while (gap := editor.list.findText(text) - editor.list.currentIndex()) != 0:
        QTest.keyClick(editor.list, Qt.Key.Key_Down if gap > 0 else Qt.Key.Key_Up)
        user.until(lambda: user.view.reading.text() != "Reading…")


def climb(user, rounds):
    view = user.view
    user.type(view.form.editors["rounds"].field, str(rounds))
    user.press("start")
    user.until(lambda: view.result.finished and not view.working)


def written(monkeypatch, picture):
    texts = []
    with monkeypatch.context() as patch:
        patch.setattr(Sketch, "text", lambda _, rect, text, *rest, **options: texts.append(text))
        picture.grab()
    return texts


def test_a_table_is_opened_and_climbed_and_a_row_explained(user, tmp_path, monkeypatch):
    (tmp_path / "fruit.csv").write_text(fruit(0))
    (tmp_path / "later.csv").write_text(fruit(1, 30))
    user.will_answer(tmp_path / "fruit.csv")
    user.keys("Ctrl+O")
    view = user.view
    user.until(lambda: view.predict.text() == "label")
    assert user.shell.workspace.page.name == "Climb" and "80 rows" in view.reading.text()
    assert {"skin=<b>rough</b>", "label=plum"} <= set(written(monkeypatch, view.canvas))

    user.will_answer(tmp_path / "later.csv")
    user.click(view.test.open)
    user.until(lambda: "Test: 30 rows" in view.reading.text())
    climb(user, 3)
    assert (view.result.train, view.result.test) == (1, 1)
    assert written(monkeypatch, view.history).count("100%") >= 2
    assert f"{view.result.effort.changes:,} changes tried" in written(monkeypatch, view.history)
    assert f"{view.result.connections} connections" in view.history.accessibleDescription()

    user.double_click(view.canvas)
    user.until(lambda: user.view is not view)
    debugger = user.view
    assert debugger.net == view.result.net and len(debugger.net.examples) == 80
    user.type(debugger.inputs, "weight=100, skin=smooth")
    user.until(lambda: debugger.table_row.answer.text().endswith("label is plum"))
    user.click(debugger.table_row.why)
    user.until(lambda: debugger.debugger.reason)
    assert "plum" in debugger.canvas.overlay.sentence and "skin" in debugger.canvas.overlay.sentence


def test_a_pasted_table_offers_its_columns_and_refuses_a_quantity(user):
    user.press("Learning")
    user.press("Climb")
    user.load(fruit(0))
    view = user.view
    user.until(lambda: view.predict.text() == "label")
    choose(user, view.predict, "weight")
    user.press("start")
    assert "holds a quantity" in view.complaint.text() and not view.working
    choose(user, view.predict, "stall")
    assert not view.complaint.text() and view.form.read().trained.outputs == ("stall=a", "stall=b")

    choose(user, view.task, "monks2-train")
    assert (view.predict.text(), view.test.text()) == ("class", "monks2-test")
    choose(user, view.task, "xor")
    settings = view.form.read()
    assert (settings.predict, settings.test, settings.lossy) == ("", None, False)


def test_a_table_and_its_test_are_dropped_together(user, tmp_path):
    data, paths = QMimeData(), [tmp_path / "fruit.csv", tmp_path / "fruit_test.csv"]
    for seed, path in enumerate(paths):
        path.write_text(fruit(seed))
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    copy, button = Qt.DropAction.CopyAction, Qt.MouseButton.LeftButton
    user.shell.dropEvent(QDropEvent(QPointF(50, 50), copy, data, button, Qt.KeyboardModifier.NoModifier))
    user.until(lambda: user.shell.workspace.page.name == "Climb" and "Test:" in user.view.reading.text())
    settings = user.view.form.read()
    assert (settings.task.name, settings.predict, settings.test.name) == ("fruit.csv", "label", "fruit_test.csv")


def test_earlier_nets_are_reached_with_their_changes_marked_and_their_neurons_in_place(user, monkeypatch):
    kept = [(source, source % 3) for source in range(0, 100, 9)]
    result = history_of(100, 3, kept[1:], kept, [*kept[2:], (50, 1)], [*kept[2:], (50, 1), (3, 0)])
    user.shell.documents.show(result, "Climb")
    view = user.view
    user.click(view.history, QPointF(view.history.x_of(3), 100))
    assert view.canvas.sentence == "Round 3 added worst concave points 0 → kind=c0."
    neurons = [1 + source for source, _ in kept]
    before = view.canvas.change.layout.points[neurons]

    user.keys("Right")
    change = view.canvas.change
    assert (view.place, change.added.sum(), change.dropped.sum()) == (2, 1, 2)
    assert view.canvas.sentence == "Round 9 added 1 connection and dropped 2."
    assert "12 connections" in view.history.accessibleDescription()
    assert "87 unused inputs" in written(monkeypatch, view.canvas)
    assert (change.layout.points[neurons] == before).all()
    user.keys("Left")

    user.click(view.debug)
    user.until(lambda: user.view is not view)
    assert user.view.net == result.net_at(1, with_examples=True)
    user.press("Learning")
    user.click(view.to_best)
    assert view.place == 3 and b"worst concave points 50" in still_of(result, ".svg")


def test_the_best_net_plays_in_its_world(user):
    user.press("Learning")
    user.press("Climb")
    view = user.view
    assert view.world_panel.isHidden()
    choose(user, view.task, "cartpole")
    climb(user, 2)
    user.until(lambda: view.world.net == view.result.net and view.world.moment.step > 3)
    assert view.world.isVisible() and view.world.moment.episode.net.connections == view.result.net.connections


@pytest.mark.parametrize("example", ["XOR", "Maze", "Adder", (30, 2, 8), (64, 10, 45)], ids=str)
def test_no_label_of_a_net_covers_another_or_a_neuron(user, monkeypatch, example):
    if isinstance(example, str):
        user.press("SLIM net")
        user.example(example)
    else:
        columns, classes, used = example
        user.shell.documents.show(history_of(columns, classes, [(i, i % classes) for i in range(used)]).net, "Net")
    user.press("spread")
    user.until(lambda: user.view.moment.fired)
    canvas, totals, place = user.view.canvas, {}, Labels.total_rects
    monkeypatch.setattr(Labels, "total_rects", lambda *given: totals.update(place(*given)) or totals)
    canvas.grab()
    geometry, names = canvas.painter.geometry, canvas.painter.labels.names
    assert totals and all(names.values())
    labels = [*totals.items(), *((index, name.rect) for index, name in names.items())]
    rects = [(index, rect.adjusted(2, 1, -2, -1)) for index, rect in labels]
    assert not [pair for pair in combinations(rects, 2) if pair[0][1].intersects(pair[1][1])]
    for other, radius in enumerate(geometry.radii):
        ring = around(geometry.centre(other), 2.24 * radius, 2.24 * radius)
        assert not [index for index, rect in rects if index != other and rect.intersects(ring)]
