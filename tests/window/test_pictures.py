"""Pictures under zoom, gentle scrolling and a screen reader, and as they are exported."""

import io
import os
import re
import shutil
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QAccessible, QPainter, QPicture, QWheelEvent
from PySide6.QtWidgets import QApplication

from levinscope.app.cli.main import execute
from levinscope.app.export.figure import Figure, figure_of
from levinscope.app.ui.chart import BarChart
from levinscope.app.ui.theme import LIGHT, look
from levinscope.app.views.labs.figure import LabChart
from levinscope.engine.core.text import signed
from levinscope.engine.labs.lab import Plot, Row
from levinscope.engine.machine.program import Program

GROWING = ".work_tape 300\nloop: ALLOCATE 5\nJUMP loop"
LONG = "\n".join(f"OUTPUT {address}" for address in range(16)) + "\nJUMP 0"
ZOOMS = (1, 1.3, 2, 3)


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter() if element.tag.endswith("}text")]


def drawn_texts(picture):
    """What the screen shows, which may be less than an export."""
    return texts(Figure([(picture, picture.area)]).encoded(".svg"))


def at_the_end_of(user, program):
    user.load(program)
    user.until(lambda: user.view.transport.replay.length is not None)
    user.view.transport.seek(user.view.transport.replay.length)


def settle(widget):
    for _ in range(3):
        QApplication.processEvents()
        widget.grab()


@pytest.fixture
def chart(app):
    chart = LabChart(Plot("A title of some length", "place", "share of all strings"))
    chart.resize(520, 300)
    chart.show()
    chart.show_rows(
        [Row("", f"series {n}", "points", x / 10, (x + 3 * n) / 20) for n in range(4) for x in range(0, 9, 2)]
    )
    settle(chart)
    yield chart
    chart.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    look.apply(LIGHT, 1)


def colour_counts(image, scale):
    """The pixels near the first series' colour and near the legend's ink, as if at scale 1."""
    pixels = np.asarray(image.convert("RGB")).astype(int)
    return [(abs(pixels - colour).max(2) < 70).sum() / scale**2 for colour in ((11, 99, 197), (8, 127, 86))]


def test_a_png_has_the_screens_markers_lines_and_legend(chart, tmp_path):
    chart.grab().save(str(tmp_path / "screen.png"))
    screen = Image.open(tmp_path / "screen.png")
    png = Image.open(io.BytesIO(Figure.as_shown([chart]).encoded(".png"))).crop((16, 16, 1056, 616))
    assert colour_counts(png, 2) == pytest.approx(colour_counts(screen, 1), rel=0.25)
    legend = chart.plotItem.legend.sceneBoundingRect().toRect().getCoords()
    ink = [(255 - np.asarray(each.convert("L").crop(legend))).sum() for each in (png.reduce(2), screen)]
    assert ink[0] == pytest.approx(ink[1], rel=0.2)


def tick_labels(chart, side):
    axis, record = chart.getAxis(side), QPicture()
    with QPainter(record) as painter:
        return [(text, axis.mapRectToScene(rect)) for rect, _, text in axis.generateDrawSpecs(painter)[2]]


def assert_all_readable(chart, rects):
    assert all(QRectF(chart.rect()).adjusted(-1, -1, 1, 1).contains(rect) for rect in rects)
    assert not any(a.intersects(b) for a, b in combinations(rects, 2))


@pytest.mark.parametrize("zoom", ZOOMS)
def test_zoom_keeps_a_charts_labels_and_their_values(chart, zoom):
    look.apply(zoom=zoom)
    settle(chart)
    below, beside = tick_labels(chart, "bottom"), tick_labels(chart, "left")
    assert min(len(below), len(beside)) >= 2
    assert all(0 <= float(text) <= 2 for text, _ in below + beside)  # with the room for the legend
    words = [chart.plotItem.titleLabel.item, *(label.item for _, label in chart.plotItem.legend.items)]
    assert_all_readable(chart, [rect for _, rect in below + beside])
    assert_all_readable(chart, [each.sceneBoundingRect().adjusted(4, 8, -4, -8) for each in words])


def test_zoom_keeps_the_names_of_bars(chart):
    bars = BarChart("Endings", "% of runs")
    bars.resize(400, 200)
    bars.show()
    bars.show_bars(amounts := {f"unknown_opcode {n}": n for n in range(7)})
    for zoom in ZOOMS:
        look.apply(zoom=zoom)
        settle(bars)
        labels = tick_labels(bars, "left")
        assert [text for text, _ in labels] == list(amounts)
        assert_all_readable(bars, [rect for _, rect in labels])
    bars.deleteLater()


def test_zoom_keeps_the_tapes_addresses_and_the_timelines_rows(user):
    at_the_end_of(user, LONG)
    user.shell.resize(1600, 900)
    while look.zoom < 2.5:
        user.keys("Ctrl+=")
        settle(user.shell)
        assert set(map(str, range(34))) <= set(drawn_texts(user.view.tapes))
        labels = {lane.label for lane in user.view.timeline.lanes}
        assert len(labels) > 8
        assert labels <= set(drawn_texts(user.view.timeline))


def test_an_exported_picture_has_every_cell(app, tmp_path):
    (path := tmp_path / "long.lsp").write_text(GROWING + "\nDATA " + " ".join(map(str, range(5000, 5150))))
    out = tmp_path / "out.svg"
    assert execute(["export", str(path), str(out)]) == 0
    shown = set(texts(out.read_bytes()))
    assert {*map(signed, range(-300, 154)), *map(str, range(5000, 5150))} <= shown
    assert not any("…" in text for text in shown)
    assert execute(["export", str(path), str(tmp_path / "out.gif"), "--to", "20"]) == 0
    assert Image.open(tmp_path / "out.gif").height > 1000


def test_the_window_exports_every_cell_above_the_weights(user, tmp_path):
    at_the_end_of(user, GROWING)
    assert "…" in drawn_texts(user.view.tapes)
    user.press("export")
    user.will_answer(tmp_path / "run")
    user.fill(Format="svg")
    assert set(map(signed, range(-300, 4))) <= set(texts((tmp_path / "run.svg").read_bytes()))
    (_, tapes), (_, weights) = figure_of(user.view).parts
    assert tapes.bottom() <= weights.top()


@pytest.mark.parametrize(("cells", "out", "cause"), [(5000, "out.png", "2,000 at most"), (1400, "out.gif", "a range")])
def test_tapes_past_the_limit_are_refused(app, tmp_path, capsys, cells, out, cause):
    assert execute(["export", GROWING.replace("300", str(cells)), str(tmp_path / out)]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_the_window_says_when_a_film_is_refused(user, tmp_path):
    at_the_end_of(user, GROWING.replace("300", "1400"))
    user.press("export")
    user.will_answer(tmp_path / "run", "Ok")
    user.fill(Format="gif")
    user.until(lambda: user.messages)
    assert "give a range" in user.messages[0]
    assert user.shell.exporting.idle


@pytest.mark.skipif(not shutil.which("chromium"), reason="packaging/test.sh installs Chromium on Linux")
def test_a_browser_draws_an_svg_like_the_png(chart, tmp_path):
    chart.setXRange(0.3, 0.5)  # so that the lines must be clipped
    settle(chart)
    sheet = Figure.as_shown([chart])
    (svg := tmp_path / "out.svg").write_bytes(sheet.encoded(".svg"))
    assert all(names.endswith("sans-serif") for names in re.findall('font-family="(.*?)"', svg.read_text()))
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    flags = [*flags.split(), "disable-sync", "window-size=800,600", *["no-sandbox"] * (os.geteuid() == 0)]
    flags += [f"user-data-dir={tmp_path / 'profile'}", f"screenshot={tmp_path / 'browser.png'}"]
    subprocess.run(["chromium", *(f"--{flag}" for flag in flags), svg.as_uri()], capture_output=True, timeout=200)
    png = Image.open(io.BytesIO(sheet.encoded(".png"))).reduce(2)
    browser = Image.open(tmp_path / "browser.png").crop((0, 0, *png.size))
    ours, theirs = (np.asarray(each.convert("L").reduce(8)).astype(int) for each in (png, browser))
    assert abs(ours - theirs).max() < 25


def scroll(widget, times, angle=(0, 0), pixels=(0, 0)):
    at, plain = QPointF(widget.rect().center()), Qt.KeyboardModifier.NoModifier
    for _ in range(times):
        deltas = QPoint(*pixels), QPoint(*angle)
        event = QWheelEvent(at, at, *deltas, Qt.MouseButton.NoButton, plain, Qt.ScrollPhase.ScrollUpdate, False)
        QApplication.sendEvent(widget, event)


@pytest.mark.parametrize("gently", [{"angle": (0, 2)}, {"pixels": (0, 1)}])
@pytest.mark.parametrize(("name", "program", "way"), [("tapes", GROWING, 1), ("timeline", GROWING, 1), ("net", "", -1)])
def test_gentle_scrolling_adds_up_to_a_wheels_notches(user, gently, name, program, way):
    at_the_end_of(user, program or ".task fizz\n.examples all\nSTOP")
    picture = getattr(user.view, name)
    before = drawn_texts(picture)
    scroll(picture, 120, **{kind: (0, way * delta[1]) for kind, delta in gently.items()})
    assert drawn_texts(picture) != before
    user.wheel(picture, -2 * way)
    assert drawn_texts(picture) == before


def test_gentle_scrolling_across_moves_the_timeline(user):
    at_the_end_of(user, GROWING)
    user.wheel(user.view.timeline, 3)
    start, stop = user.view.timeline.span
    scroll(user.view.timeline, 120, angle=(-4, 0))
    assert user.view.timeline.span[0] - start == pytest.approx(0.4 * (stop - start), abs=1.5)


def spoken(picture, row):
    table = QAccessible.queryAccessibleInterface(picture).child(0)
    assert table.role() == QAccessible.Role.Table
    rows, children = picture.readout.model().rowCount(), table.childCount()  # Qt counts headers too
    return table.child(children - 1 - (rows - 1 - row) * (children // rows)).text(QAccessible.Text.Name)


def test_a_screen_reader_reads_cells_and_weights_at_each_step(user):
    tapes, weights = user.view.tapes, user.view.weights
    user.until(lambda: user.view.transport.replay.length)
    assert [spoken(tapes, row) for row in (0, 3, 8)] == [
        "cell 0: 7, ALLOCATE, runs next",
        "cell 3: −1",
        "cell −1: not allocated",
    ]
    user.press("step", 6)
    assert spoken(tapes, 8) == "cell −1: 2"
    assert spoken(weights, 1) == "weight 2: 2, just written, target 2"
    assert spoken(weights, 99) == "weight 100: 0, not written, target 100"


def test_the_keyboard_reaches_the_cells_and_still_steps(user):
    tapes = user.view.tapes
    tapes.setFocus()
    user.keys("Tab", "Down", "Down", "Right")
    assert tapes.readout.hasFocus()
    assert tapes.readout.currentIndex().data() == "cell 2: 8, INCREMENT, runs next"
    assert tapes.readout.width() > 100
    user.view.show_document(Program("STOP"))
    user.until(lambda: tapes.readout.currentIndex().data() == "cell 0: 3, STOP, runs next")
    user.keys("Tab")
    assert tapes.readout.width() == 0


def test_a_step_words_no_more_weights_than_are_asked_for(user, monkeypatch):
    user.load(".weight_count 100000\nloop: OUTPUT 0\nJUMP loop")
    model, worded = user.view.weights.readout.model(), []
    assert spoken(user.view.weights, 99_999) == "weight 100000: 0, not written"
    monkeypatch.setattr(model, "_line", worded.append)
    user.press("step", 5)
    assert not worded


def test_a_zoom_too_large_for_the_window_scrolls_and_cuts_nothing_off(user):
    user.keys(*["Ctrl+="] * 7)
    settle(user.shell)
    assert look.zoom == 3
    assert user.view.stage.rect().contains(user.view.tapes.geometry())
    assert all(
        each.width() >= each.sizeHint().width() for each in user.shell.toolbar.buttons.values() if each.isVisible()
    )
