"""The clicker's right of way: while presenting, it closes a dialog or a menu that would swallow its keys."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from levinscope.app.lessons.presenting import Presenting
from levinscope.app.ui.form import Form

KEYS = {"PgDown": 1, "PgUp": -1}
WATCH_MS = 100  # Qt has no signal for a dialog or a menu that opens
NAME = "clicker"


class RightOfWay(QObject):
    def __init__(self, window: QWidget, presenting: Presenting, click: Callable[[int], object]) -> None:
        super().__init__(window)
        self._presenting, self._click = presenting, click
        self._watch = QTimer(self, interval=WATCH_MS, singleShot=True)
        self._watch.timeout.connect(self._look)
        presenting.arranged.connect(self._look)

    def _look(self) -> None:
        if not self._presenting.on:
            return
        self._watch.start()
        front = QApplication.activePopupWidget() or QApplication.activeModalWidget() or QApplication.activeWindow()
        is_in_the_way = isinstance(front, QDialog) or (front and front is QApplication.activePopupWidget())
        if front and is_in_the_way and not front.findChild(QShortcut, NAME, Qt.FindChildOption.FindDirectChildrenOnly):
            for key, direction in KEYS.items():
                shortcut = QShortcut(QKeySequence(key), front, partial(self._pass, front, direction))
                shortcut.setObjectName(NAME)
                self._presenting.left.connect(shortcut.deleteLater)

    def _pass(self, front: QWidget, direction: int) -> None:
        """Closing a question cancels it. The click comes once whoever asked has heard that."""
        if isinstance(front, Form):
            front.keep_draft()
        front.close()
        QTimer.singleShot(0, self, partial(self._click, direction))
