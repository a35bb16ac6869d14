import gc

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from levinscope.app.frame import job_view
from levinscope.app.shell.launch import application
from levinscope.app.shell.window import Shell
from levinscope.app.ui import preferences
from levinscope.app.ui.theme import LIGHT, look

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    """Works the window with mouse and key events only."""

    def __init__(self, shell, qtbot):
        self.shell, self.qtbot, self.messages = shell, qtbot, []

    @property
    def view(self):
        return self.shell.workspace.view

    @property
    def tick(self):
        return self.view.transport.tick

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=90_000)

    def press(self, name, times=1):
        button = (self.shell.toolbar.buttons | self.shell.toolbar.tabs | self.shell.toolbar.pages)[name]
        assert button.isVisible()
        for _ in range(times):
            self.click(button)

    def click(self, widget, at=None, button=LEFT):
        QTest.mouseClick(widget, button, PLAIN, _point(widget, at))
        QApplication.processEvents()

    def double_click(self, widget, at=None):
        self.click(widget, at)
        QTest.mouseDClick(widget, LEFT, PLAIN, _point(widget, at))
        QTest.mouseRelease(widget, LEFT, PLAIN, _point(widget, at))
        QApplication.processEvents()

    def drag(self, widget, start, end, modifier=PLAIN):
        start, end = _point(widget, start), _point(widget, end)
        QTest.mousePress(widget, LEFT, modifier, start)
        for place in ((start + end) / 2, end):
            QTest.mouseMove(widget, place)
        QTest.mouseRelease(widget, LEFT, modifier, end)
        QApplication.processEvents()

    def wheel(self, widget, turns, at=None):
        at = QPointF(_point(widget, at))
        event = QWheelEvent(
            at,
            at,
            QPoint(),
            QPoint(0, 120 * turns),
            Qt.MouseButton.NoButton,
            PLAIN,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(widget, event)

    def activate(self):
        """What a window manager does when a dialog closes."""
        if not QApplication.activeModalWidget() and not self.shell.isActiveWindow():
            self.shell.activateWindow()
            self.until(self.shell.isActiveWindow)

    def keys(self, *names):
        self.activate()
        for name in names:
            combination = QKeySequence(name)[0]
            QTest.keyClick(QApplication.focusWidget() or self.shell, combination.key(), combination.keyboardModifiers())
            QApplication.processEvents()
            while self.shell.documents.busy:  # on a busy machine, even a small file is left to the background
                self.qtbot.wait(5)

    def type(self, widget, text, replace=True):
        self.activate()
        widget.setFocus()
        if replace:
            QTest.keyClick(widget, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
            QTest.keyClick(widget, Qt.Key.Key_Delete)
        for number, line in enumerate(text.split("\n")):
            if number:
                QTest.keyClick(widget, Qt.Key.Key_Return)
            QTest.keyClicks(widget, line)
        QApplication.processEvents()

    def pick(self, start):
        """The entry of the open menu that begins like this."""
        self.until(QApplication.activePopupWidget)
        menu = QApplication.activePopupWidget()
        action = next(action for action in menu.actions() if action.text().startswith(start))
        self.click(menu, menu.actionGeometry(action).center())

    def example(self, start):
        QTimer.singleShot(0, lambda: self.pick(start))
        self.click(self.shell.toolbar.examples)

    def fill(self, **texts):
        """Types into the open form and presses Enter."""
        form = QApplication.activeModalWidget()
        for label, text in texts.items():
            if (label := label.replace("_", " ")) in form.switches:
                self.click(form.switches[label].buttons[text])
            else:
                self.type(form.fields[label], str(text))
        QTest.keyClick(form, Qt.Key.Key_Return)
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return form

    def add_scene(self, title, path=None):
        """Captures the view, and saves the lesson: as `path`, or to the file that it has."""
        self.keys("Ctrl+Shift+A")
        self.type(self.shell.outline.title, title)
        if path:
            self.will_answer(path)
        self.keys("Ctrl+S")
        self.keys("Ctrl+L")
        self.view.setFocus()

    def will_answer(self, *answers):
        """For the next dialogs: a button's name for a message, a path for a file dialog."""
        waiting, timer = list(answers), QTimer(self.shell, interval=5)

        def answer():
            dialog = QApplication.activeModalWidget()
            if isinstance(dialog, QMessageBox):
                self.messages.append(dialog.text())
                QTest.mouseClick(dialog.button(getattr(QMessageBox.StandardButton, waiting.pop(0))), LEFT)
            elif isinstance(dialog, QFileDialog):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(waiting.pop(0)))
                QTest.keyClick(dialog, Qt.Key.Key_Return)
            if not waiting:
                timer.stop()

        timer.timeout.connect(answer)
        timer.start()

    def open_row(self, table, row):
        self.double_click(table.viewport(), table.visualRect(table.model().index(row, 0)).center())

    def load(self, text):
        """Pastes a document into the window."""
        QApplication.clipboard().setText(text)
        self.view.setFocus()
        self.keys("Ctrl+V")


def _point(widget, at):
    return (
        widget.rect().center()
        if at is None
        else (at * getattr(widget, "zoom", look.zoom)).toPoint()
        if isinstance(at, QPointF)
        else at
    )


@pytest.fixture(scope="session")
def app(qapp):
    yield application()
    gc.enable()


@pytest.fixture
def user(app, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(preferences, "user_state_path", lambda _: tmp_path / "state")
    monkeypatch.setattr(job_view, "WORTH_KEEPING", {True: 1e9, False: 1e9})  # a busy machine must raise no question
    shell = Shell()
    shell.resize(1280, 720)
    shell.show()
    shell.activateWindow()
    qtbot.waitUntil(shell.isActiveWindow, timeout=90_000)
    yield User(shell, qtbot)
    shell.shut_down()
    assert not [
        timer
        for timer in shell.findChildren(QTimer)
        if timer.isActive() and not timer.isSingleShot() and "levinscope" in type(timer.parent()).__module__
    ]
    shell.hide()
    shell.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if (look.colours, look.zoom) != (LIGHT, 1):
        look.apply(LIGHT, 1)
