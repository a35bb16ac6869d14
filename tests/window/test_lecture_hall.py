import sys

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSlider, QSplitter, QTableView
from samples import DATA

from levinscope.app.shell.launch import report_error
from levinscope.app.shell.recovery import Recovery
from levinscope.app.ui.picture import Picture
from levinscope.app.ui.theme import DARK, LIGHT, look
from levinscope.assets import examples
from levinscope.engine.documents import open_document


def test_presenting_leaves_the_picture_and_a_clicker_drives_it(user):
    view = user.view
    user.keys("F11", "PgDown", "PgDown", "PgDown", "PgUp")
    assert user.shell.isFullScreen()
    assert user.tick == 2
    assert [part.isVisible() for part in (view.tapes, view.editor, view.timeline)] == [True, False, False]
    user.keys("Esc")
    assert (view.editor.isVisible(), user.shell.isFullScreen(), look.zoom) == (True, False, 1)


@pytest.mark.parametrize(
    "path",
    [*examples("lessons").values(), *sorted((DATA / "format1" / "lessons").iterdir())],
    ids=lambda path: f"{path.parents[1].name}-{path.stem}",
)
def test_every_scene_of_every_lesson_plays(user, path):
    lesson, teaching = open_document(path), user.shell.teaching
    user.shell.documents.show(lesson, "")
    for index, scene in enumerate(lesson.scenes):
        assert (teaching.index, teaching.is_slide, teaching.complaint.text()) == (index, scene.is_text_alone, "")
        if scene.is_text_alone:
            teaching.turn(1)
            continue
        assert user.shell.workspace.page.name == scene.state["view"]
        view = user.view
        if user.shell.workspace.transport:
            assert user.tick == int(scene.state.get("step", 0))
        elif view.job:
            user.until(lambda view=view: view.job.latest is not None)
            view.worker.poll()
        assert scene.state["view"] == "Side by side" or view.complaint.text() == ""
        assert not user.shell.grab().isNull()
        for _ in range(int(scene.state.get("clicks", 0)) + 1):
            user.keys(*["PgDown"] * (teaching.index == index))


def test_a_lecturer_adds_scenes_leaves_the_script_and_comes_back(user, tmp_path):
    path = tmp_path / "mine.lesson"
    user.press("step", 5)
    user.add_scene("<b>One</b>", path)
    user.press("Search")
    user.type(user.view.form.editors["target"].weights, "2,4,6")
    settings = user.view.scene_settings()
    user.add_scene("Two")
    assert [scene.title for scene in open_document(path).scenes] == ["<b>One</b>", "Two"]
    user.view.form.editors["target"].task.setCurrentText("fizz")
    user.keys("Ctrl+B")
    assert user.view.scene_settings() == settings
    user.keys("PgUp", "Right", "Right")
    user.click(user.shell.teaching.again)
    assert (user.tick, user.shell.teaching.title.text()) == (5, "<b>One</b>")


def test_every_control_has_a_name_and_takes_the_keyboard_and_no_panel_can_be_lost(user):
    user.keys("Ctrl+I")  # the table of primitives
    for page in user.shell.workspace.pages:
        view = user.shell.workspace.switch_to(page)
        QApplication.processEvents()
        assert user.shell.toolbar.minimumSizeHint().width() <= 1280
        for kind in (QAbstractButton, QComboBox, QLineEdit, QSlider, QTableView, Picture):
            for control in user.shell.findChildren(kind):
                if control.isVisible() and control.accessibleName() not in ("Breakpoints", "Target"):  # F9; Weights
                    assert control.accessibleName(), (page, control)
                    assert control.focusPolicy() & Qt.FocusPolicy.TabFocus, (page, control.accessibleName())
        if not (split := view.findChild(QSplitter)):
            continue
        sizes = split.sizes()
        split.moveSplitter(0, 1)
        assert all(size > 0 for place, size in enumerate(split.sizes()) if not split.widget(place).isHidden()), page
        user.shell.menus.commands["layout"].trigger()
        assert split.sizes() == sizes


@pytest.mark.parametrize("colours", [LIGHT, DARK])
def test_text_stands_out_in_both_themes(colours):
    def luminance(name):
        channels = QColor(name).getRgbF()[:3]
        return sum(w * ((c + 0.055) / 1.055) ** 2.4 for w, c in zip((0.2126, 0.7152, 0.0722), channels, strict=True))

    for name in ("ink", "faint", "read", "written", "next", "alarm", "label"):
        low, high = sorted(luminance(colour) + 0.05 for colour in (colours.paper, getattr(colours, name)))
        assert high / low > 4.5, name


def test_one_zoom_scales_text_and_pictures_and_clicks_still_land(user):
    user.shell.resize(1600, 900)  # a picture takes only as much of the zoom as leaves room for its labels
    user.until(lambda: user.view.tapes.width() > 1000)
    before = user.view.editor.fontMetrics().height()
    user.keys("Ctrl++", "Ctrl++")
    assert user.view.editor.fontMetrics().height() > 1.15 * before
    assert user.view.tapes.area.width() * 1.25 == pytest.approx(user.view.tapes.width())
    user.click(user.view.timeline, QPointF(user.view.timeline.x_of(120), 10))
    assert user.tick == 120


def test_a_killed_windows_work_is_recovered_once_and_the_original_is_untouched(user, tmp_path):
    (original := tmp_path / "mine.lsp").write_text("STOP")
    user.shell.documents.open(original)
    user.type(user.view.editor, "JUMP (unfinished")
    killed = user.shell.recovery
    user.until(lambda: not killed.writer.active)
    killed.keep()
    killed._timer.stop()
    user.until(lambda: not killed.writer.active)
    user.view.show_document(open_document(original))

    user.shell.recovery = Recovery(user.shell.workspace, user.shell.documents, user.shell.editing)
    user.shell.recovery.restore()
    assert user.view.editor.toPlainText() == "STOP"  # its window is still running
    killed._held.unlock()
    user.shell.recovery.restore()
    assert (user.view.editor.toPlainText(), user.view.modified, user.view.path) == ("JUMP (unfinished", True, None)
    assert original.read_text() == "STOP"
    assert not killed.folder.exists()  # so that no file can crash every launch


def test_a_dropped_file_opens_and_is_remembered(user, tmp_path):
    (path := tmp_path / "a&b.lsp").write_text("3")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent(QPoint(600, 200), *how), QDropEvent(QPointF(600, 200), *how)):
        QApplication.sendEvent(user.shell, event)
    user.until(lambda: user.view.run.cells == (3,))
    assert user.shell.documents.recent == [str(path)]


def test_a_full_disk_is_reported_and_the_work_stays_unsaved(user, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    user.type(user.view.editor, "STOP")
    monkeypatch.setattr("os.fsync", full)
    user.will_answer(tmp_path / "x.lsp", "Ok")
    user.keys("Ctrl+S")
    assert user.messages[0].startswith("Nothing was saved")
    assert user.view.modified


def test_an_unexpected_error_is_shown_and_the_window_lives_on(user, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", report_error)
        patch.setattr(user.view.transport, "step", lambda: 1 / 0)
        user.will_answer("Ok")
        user.press("step")
        user.until(lambda: user.messages)
    assert "ZeroDivisionError" in user.messages[0]
    user.press("step")
    assert user.tick == 1


def test_the_window_comes_back_when_its_screen_goes(user):
    user.shell.move(9000, 9000)
    QApplication.instance().screenRemoved.emit(QApplication.primaryScreen())
    assert QApplication.screenAt(user.shell.frameGeometry().topLeft())


def test_stepping_late_in_a_run_replays_no_more_than_stepping_early(user):
    user.load(".max_steps 3000000\nJUMP 0")
    user.keys("End")
    user.until(lambda: user.tick == 3_000_000)
    run, replayed = user.view.run, []
    advance = run.advance
    run.advance = lambda state, until, logged=False: (
        replayed.append(until - run.tick(state)),
        advance(state, until, logged),
    )[1]
    user.keys("Left")
    assert 0 < sum(replayed) < 5000


def test_the_clicker_goes_back_within_a_scene_and_a_scene_keeps_its_panels(user):
    user.shell.documents.show(open_document(examples("lessons")["program"]), "")
    user.keys("F11")
    assert user.view.net.isVisible()
    user.keys("PgDown", "PgDown", "PgDown", "PgUp")
    assert (user.shell.teaching.index, user.tick, user.view.net.isVisible()) == (1, 1, False)


def test_a_lesson_that_is_cancelled_does_not_open(user):
    user.type(user.view.editor, "STOP")
    user.will_answer("Cancel")
    user.shell.documents.show(open_document(examples("lessons")["program"]), "")
    assert (user.shell.teaching.lesson, user.shell.teaching.isVisible()) == (None, False)


def test_messages_and_the_bar_stay_readable_under_zoom(user):
    user.keys("Ctrl++", "Ctrl++", "Ctrl++", "Ctrl+Shift+C")
    user.qtbot.wait(20)
    assert (user.shell.status.text(), user.shell.status.width() > 500) == ("The picture is on the clipboard.", True)
    tab = user.shell.toolbar.tabs["Machine"]
    assert tab.width() >= tab.sizeHint().width()
