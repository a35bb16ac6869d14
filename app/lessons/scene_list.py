"""The scenes of a lesson as a list, in which one chooses, drags and deletes them."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QFrame, QListWidget

from levinscope.app.lessons.capturing import count_in
from levinscope.app.ui.theme import look
from levinscope.engine.core.text import counted
from levinscope.engine.lessons import Scene

Key = Qt.Key
MOVES = {Key.Key_Up: -1, Key.Key_Down: 1}
DELETES = (Key.Key_Delete, Key.Key_Backspace)


class SceneList(QListWidget):
    """It changes nothing itself: it says what the user wants, and is shown the outcome.

    A scene is chosen when the button comes up, since playing it may raise a question, which would end a drag.
    """

    chosen = Signal(int)
    moved = Signal(int, int)  # from an index, to the one that it has afterwards
    deleted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Scenes")
        self.setToolTip("Drag a scene to move it, or press Ctrl+↑ or Ctrl+↓. Del deletes it.")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._pressed: tuple[int, QPoint] | None = None
        self._gap: int | None = None  # the row above which a dragged scene would land

    def show_scenes(self, scenes: Sequence[Scene], index: int) -> None:
        while self.count() > len(scenes):
            self.takeItem(self.count() - 1)
        self.addItems([""] * (len(scenes) - self.count()))
        for row, scene in enumerate(scenes):
            self.item(row).setText(f"{row + 1}  {scene.title}  ·  {summary(scene)}")
        self.setCurrentRow(index)

    def event(self, event: QEvent) -> bool:
        """These keys would otherwise step the view."""
        is_claim = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if is_claim and isinstance(event, QKeyEvent) and event.key() in (*MOVES, *DELETES, Key.Key_Home, Key.Key_End):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, key = self.currentRow(), Key(event.key())
        if key in DELETES:
            self.deleted.emit()
        elif key in MOVES and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.moved.emit(row, row + MOVES[key])
        elif not event.text():  # a letter would jump to a scene whose line begins with it
            super().keyPressEvent(event)
            if self.currentRow() != row:
                self.chosen.emit(self.currentRow())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        row = self.indexAt(at).row()
        self._pressed = (row, at) if row >= 0 and event.button() == Qt.MouseButton.LeftButton else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._pressed and (at - self._pressed[1]).manhattanLength() >= QApplication.startDragDistance():
            first = self.visualItemRect(self.item(0))
            self._gap = min(max(0, round((at.y() - first.top()) / first.height())), self.count())
            self.scrollToItem(self.item(min(self._gap, self.count() - 1)))
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, gap, self._pressed, self._gap = self._pressed, self._gap, None, None
        self.viewport().update()
        if pressed and gap is None:
            self.chosen.emit(pressed[0])
        elif pressed and gap is not None:
            self.moved.emit(pressed[0], gap - (gap > pressed[0]))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._gap is not None:
            first = self.visualItemRect(self.item(0))
            with QPainter(self.viewport()) as painter:
                top = max(0, first.top() + self._gap * first.height() - 1)
                painter.fillRect(0, top, self.viewport().width(), look.px(2), QColor(look.colours.read))


def summary(scene: Scene) -> str:
    """Its view and its clicks."""
    clicks = count_in(scene, "clicks")
    return scene.state.get("view", "text") + (f", {counted(clicks, 'click')}" if clicks else "")
