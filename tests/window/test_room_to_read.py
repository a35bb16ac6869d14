"""What is presented takes the room that it has, and leaves out what a room has no use for."""

import numpy as np
import pytest
from projector.faults import faults_in
from projector.hall import SIZES, Hall
from projector.recording import texts_in
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter

from levinscope.app.shell import documents
from levinscope.app.ui.chart import Chart
from levinscope.app.ui.rich_document import RichDocument
from levinscope.app.ui.theme import LIGHT, look
from levinscope.assets import examples
from levinscope.engine.core.text import rate
from levinscope.engine.lessons import Lesson, Scene, open_lesson

SCENES = {scene.title: scene for path in examples("lessons").values() for scene in open_lesson(path).scenes}


def present(user, *scenes, seconds=0):
    hall = Hall(user.shell, seconds)
    hall.present(SIZES[0])
    hall.open(Lesson("Talk", scenes), 0)
    hall.picture()
    return hall


def inked(text):
    """Which columns and rows of pixels the text touches, with 100 to spare on the left."""
    document, image = RichDocument(text, {}, LIGHT), QImage(700, 400, QImage.Format.Format_Grayscale8)
    document.fit(QSizeF(600, 400), 32, 32)
    image.fill("white")
    with QPainter(image) as painter:
        document.draw(painter, image.rect().toRectF())
    return np.frombuffer(image.constBits(), np.uint8).reshape(400, 700) < 250


@pytest.mark.parametrize("number", [1, 10, 100])
def test_the_number_of_a_list_is_whole(app, number):
    assert inked(f"{number}. item").sum() == pytest.approx(inked(rf"{number}\. item").sum(), rel=0.08)
    assert not inked(f"{number}. item")[:, 0].any()


def test_a_table_keeps_its_distance_from_the_text_above(app):
    ink = inked("Typography\n\n| a wide head of a table |\n|---|\n| b |")
    border = np.flatnonzero(ink.sum(axis=1) > 300)[0]
    assert not ink[border - 10 : border - 1].any()


def test_a_short_program_is_presented_in_large_type(user):
    present(user, SCENES["Code is data"])
    editor = user.view.editor
    assert editor.font().pixelSize() > look.px(20) and faults_in(user.shell) == []
    editor.setPlainText("OUTPUT 0\n" * 40)
    assert editor.font().pixelSize() == look.px(14)
    editor.setPlainText("OUTPUT 0")
    user.keys("Esc")
    assert editor.font().pixelSize() == look.px(14)


def test_the_small_print_of_predict_is_not_presented(user):
    present(user, Scene("Next", "", {"view": "Predict", "sequence": "1, 2, 3", "seconds": "0.2"}))
    assert not user.view.answers[0].coverage.isVisible()
    user.keys("Esc")
    assert user.view.answers[0].coverage.isVisible()


def test_a_search_that_waits_for_its_click_does_not_show_the_last_answer(user):
    waiting = Scene("Guess first", "", {"view": "Levin", "target": "count", "start": "no", "clicks": "1"})
    hall = present(user, waiting, seconds=30)
    hall.click()
    assert user.view.result.solutions
    user.keys("Ctrl+B")
    assert user.view.content is None and user.view.shortest.program == "None yet"


def test_the_heading_says_when_a_shorter_program_only_fits(user):
    state = {"view": "Levin", "target": "fizz", "max_length": "9", "show": "solutions"}
    present(user, Scene("Fizz", "", SCENES["Fitting is not knowing"].state | state), seconds=30)
    assert "Shortest program that generalizes" in [text.words for text in texts_in(user.shell)]


def test_a_crowded_net_is_presented_without_its_weights(user):
    present(user, SCENES["A general computer"])
    words = {text.words for text in texts_in(user.shell)}
    assert "carry" in words and not words & {"+1", "−1", "+4"}


@pytest.mark.parametrize("width", range(250, 480, 10))
def test_a_legend_fits_beside_a_labelled_axis(app, width):
    chart = Chart("Size", "noise", "connections", log_y=True, title="Size")
    for name in ("self-chosen size", "weight decay", "control: no decay"):
        chart.show_series(name, [0, 1], [1, 5000], "ink")
    chart.resize(width, 200)
    chart.show()
    for _ in range(2):  # an axis learns its width as it is first drawn
        chart.grab()
        app.processEvents()
    names = [label.item for _, label in chart.plotItem.legend.items]
    ends = [name.sceneBoundingRect().right() - name.document().documentMargin() for name in names]
    assert max(ends) <= chart.getViewBox().sceneBoundingRect().right()


def test_a_legend_keeps_no_width_from_its_last_arrangement(app):
    chart = Chart("Slope", "model", "slope", title="Slope")
    chart.resize(480, 400)
    chart.show()
    for name in ("d/2", "λ", "as it is", "with (m − 1) ln ln n added"):
        chart.show_series(name, [0, 1], [0, 1], "ink")
    app.processEvents()
    legend = chart.plotItem.legend
    assert legend.width() == pytest.approx(legend.layout.preferredWidth())


def test_a_legend_and_an_axis_keep_their_distance(user):
    hall = Hall(user.shell)
    hall.present(SIZES[1])
    lesson = open_lesson(examples("lessons")["simple"])
    hall.open(lesson, lesson.scenes.index(SCENES["Nets have a prior too"]))
    hall.picture()
    ink = {text.words.strip(): text.ink for text in texts_in(user.shell)}
    assert ink["seen once: not fitted"].left() - ink["functions"].right() > 70
    assert ink["0.01"].left() - ink["frequency"].right() > 6


def test_no_shipped_scene_waits_for_a_lab():
    """But for Kraft's, whose charts are there at once."""
    labs = {scene.state.get("lab") for scene in SCENES.values() if "open" not in scene.state}
    assert labs <= {None, "kraft"}


def test_a_slow_rate_is_not_rounded_to_nothing():
    assert rate(2218, 1.1, "runs") == "2,016 runs a second"
    assert rate(5e6, 2, "runs") == "2.5 million runs a second"


def test_a_file_that_has_opened_is_no_longer_said_to_be_opening(user, monkeypatch):
    monkeypatch.setattr(documents.Job, "wait", lambda *_: False)
    user.load("OUTPUT 0")
    assert "Opening" not in user.shell.status.text()


def test_a_slide_leaves_the_toolbar_its_height(user):
    shell, height = user.shell, user.shell.toolbar.height()
    shell.teaching.begin(Lesson("Talk", (Scene("A title alone"),)), None)
    for keys in ((), ("Ctrl+L",), ("F5", "Esc")):
        user.keys(*keys)
        Hall(shell).picture()
        assert shell.teaching.is_slide and shell.toolbar.height() == height
