"""The widget that shows Markdown with formulas and images."""

import math
from collections.abc import Mapping
from types import MappingProxyType

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QSizePolicy

from levinscope.app.ui.rich_document import RichDocument
from levinscope.app.ui.theme import look

NO_FILES: Mapping[str, bytes] = MappingProxyType({})
SLIDE_TYPE = (1 / 32, 1 / 60)  # the largest and smallest type on a slide, as shares of its width


class RichText(QAbstractScrollArea):
    """The type shrinks from `largest` to `smallest` pixels, before the zoom, until the text fits. Then it scrolls.

    It takes the room that it is given, unless `fill` says otherwise.
    """

    def __init__(self, name: str, largest: float = 15, smallest: float = 13) -> None:
        super().__init__()
        self._sizes, self._text, self._files = (largest, smallest), "", NO_FILES
        self._slide, self._most_height = False, 0
        self.document = RichDocument("", NO_FILES, look.colours)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAutoFillBackground(False)
        look.changed.connect(self._restyle)

    @property
    def problems(self) -> list[str]:
        """Why a formula or an image shows as its source."""
        return self.document.problems

    def text(self) -> str:
        """What is shown, without its marks."""
        return self.document.plain_text()

    def show_text(self, text: str, files: Mapping[str, bytes] = NO_FILES) -> None:
        """It stays scrolled as far as it was, so that a preview stands still; see `scroll_to_top`."""
        self._text, self._files = text, files
        self._restyle()
        self.setAccessibleDescription(self.text())

    def fill(self, slide: bool = False, most_height: int = 0) -> None:
        """A slide's type grows with the widget. With `most_height`, the widget is only as high as its text."""
        self._slide, self._most_height = slide, most_height
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Expanding, policy.Fixed if most_height else policy.Expanding)
        self._fit()

    def scroll_to_top(self) -> None:
        self.verticalScrollBar().setValue(0)

    def scroll_page(self, direction: int) -> bool:
        """False if there is no more text that way."""
        bar = self.verticalScrollBar()
        before = bar.value()
        bar.setValue(before + direction * bar.pageStep())
        return bar.value() != before

    def sizeHint(self) -> QSize:
        return QSize(200, min(self._most_height, math.ceil(self.document.height)) if self._most_height else 100)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.viewport().rect())
        if self._slide:  # a little above the middle, where the eye expects it
            area.setTop(max(0, area.height() - self.document.height) * 0.35)
        with QPainter(self.viewport()) as painter:
            self.document.draw(painter, area, self.verticalScrollBar().value())

    def _restyle(self) -> None:
        self.document = RichDocument(self._text, self._files, look.colours)
        self._fit()

    def _fit(self) -> None:
        """The scroll bar's room is always left, so that its coming and going does not move the text."""
        bar = self.verticalScrollBar()
        room = QSizeF(max(40, self.width() - bar.sizeHint().width() - 2), max(1, self._most_height or self.height()))
        largest, smallest = (size * look.zoom for size in self._sizes)
        if self._slide:
            width = min(room.width(), room.height() * 2.2)
            largest, smallest = max(largest, width * SLIDE_TYPE[0]), max(smallest, width * SLIDE_TYPE[1])
        self.document.fit(room, largest, smallest)
        bar.setRange(0, max(0, math.ceil(self.document.height - room.height())))
        bar.setSingleStep(round(self.document.size))
        bar.setPageStep(max(bar.singleStep(), round(room.height() - 1.5 * self.document.size)))
        self.updateGeometry()
        self.viewport().update()
