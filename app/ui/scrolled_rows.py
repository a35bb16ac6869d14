"""A picture of rows that draws only those in sight. Qt's own tables spend time and memory on every row."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from levinscope.app.ui.picture import Picture
from levinscope.app.ui.wheel import Wheel

ROW = 20  # its height, before zooming
MOST_POSITIONS = 1 << 30  # of a scroll bar


class ScrolledRows(Picture):
    """One row of heads stays above them."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._count = self._first = 0
        self._wheel = Wheel()
        self.bar = QScrollBar(Qt.Orientation.Vertical, self)
        self.bar.setAccessibleName(f"Scroll {name.lower()}")
        self.bar.valueChanged.connect(lambda position: self.scroll_to(position * self._rows_a_position))

    @property
    def in_sight(self) -> range:
        return range(self._first, min(self._count, self._first + self._room))

    def set_count(self, count: int) -> None:
        self._count = count
        self.scroll_to(self._first)

    def reveal(self, row: int) -> None:
        """With the row after it, where there is room."""
        self.scroll_to(min(row, max(self._first, row + 2 - self._room)))

    def scroll_to(self, first: int) -> None:
        most = max(0, self._count - self._room)
        self._first = max(0, min(first, most))
        self.bar.blockSignals(True)
        self.bar.setRange(0, -(-most // self._rows_a_position))
        self.bar.setPageStep(self._room)
        self.bar.setValue(self._first // self._rows_a_position)
        self.bar.blockSignals(False)
        self.bar.setVisible(most > 0)
        self.update()

    def room_on_stage(self) -> QSizeF:
        return QSizeF(640, 6 * ROW)

    def head_rect(self) -> QRectF:
        return QRectF(0, 0, (self.width() - self.bar.sizeHint().width() - 2) / self.zoom, ROW)

    def row_rect(self, row: int) -> QRectF:
        return self.head_rect().translated(0, ROW * (1 + row - self._first))

    def row_at(self, point: QPointF) -> int | None:
        return next((row for row in self.in_sight if self.row_rect(row).contains(point)), None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroll_to(self._first - self._wheel.steps(event, 3))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()

    def restyle(self) -> None:
        width = self.bar.sizeHint().width()
        self.bar.setGeometry(self.width() - width, 0, width, self.height())
        self.scroll_to(self._first)

    @property
    def _room(self) -> int:
        return max(1, int(self.area.height() // ROW) - 1)

    @property
    def _rows_a_position(self) -> int:
        return 1 + self._count // MOST_POSITIONS
