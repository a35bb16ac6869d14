"""Every scene of the shipped lessons can be read on a projector, and every click shows something new."""

import pytest
from projector.faults import faults_in
from projector.hall import SIZES, Hall
from PySide6.QtCore import QRectF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLineEdit

from levinscope.app.ui.chart import Chart
from levinscope.app.ui.picture import Picture
from levinscope.app.ui.tables import RecordTable
from levinscope.app.ui.widgets import Label, Note
from levinscope.assets import examples
from levinscope.engine.core.tables import Column
from levinscope.engine.lessons import Lesson, Scene, open_lesson

POSITION = {"view": "Machine", "example": "position"}


def faults_of(hall, lesson, size=SIZES[0]):
    """By scene. Each is read as it opens, and after each click."""
    shell, faults = hall.shell, {}
    hall.present(size)
    hall.open(lesson, 0)
    for index, scene in enumerate(lesson.scenes):
        assert (shell.teaching.index, shell.teaching.complaint.text()) == (index, "")
        seen = hall.shown()
        found = faults_in(shell)
        for click in range(1, int(scene.state.get("clicks", 0)) + 1):
            hall.click()
            before, seen = seen, hall.shown()
            if seen == before or shell.teaching.index != index:
                found.append(f"idle: click {click}")
                break
            found += faults_in(shell)
        if shell.teaching.index == index:
            hall.click()
        faults |= {scene.title: list(dict.fromkeys(found))} if found else {}
    return faults


@pytest.mark.parametrize("size", SIZES, ids=["720", "1080"])
@pytest.mark.parametrize("name", examples("lessons"))
def test_every_scene_can_be_projected(user, name, size):
    assert faults_of(Hall(user.shell), open_lesson(examples("lessons")[name]), size) == {}


def present(user, state):
    hall = Hall(user.shell)
    hall.present(SIZES[0])
    hall.open(Lesson("Talk", (Scene("One", "Some words.", state),)), 0)
    hall.picture()
    return hall


class Drawn(Picture):
    def __init__(self, *strokes):
        super().__init__("Drawn")
        self._strokes = strokes

    def draw(self, sketch, area):
        for words, size, rect in self._strokes:
            sketch.text(QRectF(*rect), words, "black", size) if words else sketch.box(QRectF(*rect), "white")


def crowded_chart():
    chart = Chart("Crowded", "x", "a label much too long for the side of this chart, and longer still")
    chart.show_series("a", [0, 1], [0, 1], "read")
    return chart


def small_label():
    label = Label("small print")
    label.setStyleSheet("font-size: 12px")
    return label


FAULTY = {
    "small painted text": ("tiny", lambda: Drawn(("small", 8, (0, 0, 90, 20)))),
    "painted text shrunk to fit": ("tiny", lambda: Drawn(("rather many words", 14, (0, 0, 85, 20)))),
    "painted text past the edge": ("clipped", lambda: Drawn(("edge", 14, (-45, 0, 90, 20)))),
    "painted text cut short": ("clipped", lambda: Drawn(("unpronounceable", 14, (0, 0, 30, 20)))),
    "painted text under a box": ("clipped", lambda: Drawn(("under", 14, (0, 0, 90, 20)), ("", 0, (0, 10, 90, 20)))),
    "painted texts": ("overlapping", lambda: Drawn(("one", 14, (0, 0, 90, 20)), ("two", 14, (9, 4, 90, 20)))),
    "a small label": ("tiny", small_label),
    "a label too wide": ("clipped", lambda: Label("wide " * 40)),
    "a label too tall": ("clipped", lambda: Label("tall " * 200, wrap=True)),
    "a note cut short": ("clipped", lambda: Note("long" * 40)),
    "a table's cell": ("clipped", lambda: narrow_table()),
    "a crowded chart": ("tiny", crowded_chart),
}


def narrow_table():
    table = RecordTable("Narrow", Column("Number", lambda row: row))
    table.show_records([123456789012])
    table.project = lambda: table.setColumnWidth(0, 110)
    return table


def test_each_kind_of_fault_is_caught(user):
    hall, shell = present(user, POSITION), user.shell
    assert faults_in(shell) == []
    for name, (kind, build) in FAULTY.items():
        widget = build()
        widget.setParent(shell)
        widget.setGeometry(20, 150, 300, 200)
        user.view.tapes.hide()
        widget.show()
        hall.picture()
        assert [fault for fault in faults_in(shell) if fault.startswith(kind)], name
        widget.hide()
        assert faults_in(shell) == [], name


def test_labels_that_lie_on_each_other_are_caught(user):
    hall, title = present(user, POSITION), user.view.stage.title
    label = Label("Machine too")
    label.setParent(user.view.stage)
    label.setGeometry(title.geometry().adjusted(4, 0, 200, 0))
    label.show()
    hall.picture()
    assert [fault.split(":")[0] for fault in faults_in(user.shell)] == ["overlapping"]


@pytest.mark.parametrize(
    "state",
    [
        {"view": "Machine", "example": "count", "step": "200", "clicks": "2"},
        {"view": "Guess", "target": "count", "runs": "100", "clicks": "1"},
    ],
    ids=["past the end", "the same search again"],
)
def test_an_idle_click_is_caught(user, state):
    faults = faults_of(Hall(user.shell), Lesson("Talk", (Scene("One", "", state), Scene("Two", "The end."))))
    assert [fault[:4] for fault in faults["One"]] == ["idle"]


@pytest.mark.parametrize("example", ["count", "position"])
def test_the_tape_uses_the_width_at_every_zoom(user, example):
    hall, tapes, widths = present(user, POSITION | {"example": example}), user.view.tapes, []
    for _ in range(4):
        cells = tapes.placed().cells.values()
        widths.append(round((max(each.right() for each in cells) - min(each.left() for each in cells)) * tapes.zoom))
        assert faults_in(user.shell) == []
        user.keys("Ctrl++")
        hall.picture()
    assert 0.75 * 1280 < widths[0] <= min(widths) + 2


def controls(shell):
    found = [*shell.findChildren(QAbstractButton), *shell.findChildren(QLineEdit)]
    return [each.accessibleName() for each in found if not each.visibleRegion().isEmpty()]


@pytest.mark.parametrize("page", ["Machine", "Side by side", "Guess", "Grow", "Adapt", "Predict", "Labs"])
def test_no_button_or_form_stays_and_all_come_back(user, page):
    view = user.shell.workspace.switch_to(page)
    hall = Hall(user.shell)
    hall.picture()
    getattr(view, "stop", lambda: None)()
    before = controls(user.shell)
    hall.present(SIZES[0])
    assert controls(user.shell) == []
    user.keys("Esc")
    user.shell.resize(1280, 720)
    hall.picture()
    assert controls(user.shell) == before


def test_the_top_edge_or_the_scene_calls_the_buttons(user):
    hall, shell = present(user, POSITION), user.shell
    QTest.mouseMove(shell.windowHandle(), shell.rect().topRight())
    hall.picture()
    assert {"Step", "What if…"} <= {each.text() for each in shell.findChildren(QAbstractButton) if each.isVisible()}
    user.keys("Ctrl+B")
    assert controls(shell) == []
    present(user, POSITION | {"also": "buttons"})
    assert shell.toolbar.isVisible()


def test_typing_brings_up_the_question_of_predict(user):
    hall = present(user, {"view": "Predict", "sequence": "1, 2", "max_length": "4"})
    QTest.keyClicks(user.shell.focusWidget(), "7, 7")
    hall.picture()
    assert (user.view.sequence_field.text(), user.view.sequence_field.visibleRegion().isEmpty()) == ("7, 7", False)


def test_no_label_covers_another_on_a_tape_of_two_rows(user):
    user.load("7,5,8,-1,8,-2,4,-1,-2,-3,6,-2,-1,6,-3,-2" + ",4,-1,-2,-4,10,-4,-1,-5" * 3 + ",1,-3,2,6")
    assert user.view.tapes.placed().folded
    for _ in range(16):
        user.keys("Right")
        assert not [fault for fault in faults_in(user.shell) if "in Tapes" in fault and "tiny" not in fault]


def test_the_score_and_the_progress_are_whole_when_room_is_short(user):
    user.keys("Ctrl+I", "End")
    user.until(lambda: user.tick == 303)
    Hall(user.shell).picture()
    assert "generalizes" in user.view.score.text()
    assert not [fault for fault in faults_in(user.shell) if "right" in fault and "tiny" not in fault]
    headline = user.shell.workspace.switch_to("Grow").headline
    user.keys(*["Ctrl++"] * 6)
    Hall(user.shell).picture()
    assert headline.height() >= headline.heightForWidth(headline.width()) > 1.5 * headline.fontMetrics().height()
