"""Widgets that are drawn with QPainter, and the few strokes that they are drawn with."""

import math
from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetricsF, QPainter, QPainterPath, QPaintEvent, QPen, QSinglePointEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from levinscope.app.ui.theme import font, look
from levinscope.app.ui.widgets import is_presented

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
ONE_LINE = int(Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine)  # as a number, since joining flags is slow
SMALLEST_TEXT = 9


@lru_cache(4096)
def text_width(text: str, size: int, bold: bool = False, mono: bool = False) -> float:
    return QFontMetricsF(font(size, bold, mono)).horizontalAdvance(text)


@lru_cache(1024)
def _brush_and_pen(fill: str | None, stroke: str | None, width: float, dashed: bool) -> tuple[QBrush, QPen]:
    line = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    pen = QPen(QColor(stroke), width, line) if stroke else QPen(Qt.PenStyle.NoPen)
    return QBrush(QColor(fill)) if fill else QBrush(), pen


class Sketch:
    """A painter that takes colours by name. Text is always plain."""

    def __init__(self, painter: QPainter) -> None:
        self.painter = painter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def style(self, fill: str | None, stroke: str | None, width: float = 1, dashed: bool = False) -> None:
        brush, pen = _brush_and_pen(fill, stroke, width, dashed)
        self.painter.setBrush(brush)
        self.painter.setPen(pen)

    def box(
        self,
        rect: QRectF,
        fill: str | None,
        stroke: str | None = None,
        width: float = 1,
        radius: float = 0,
        dashed: bool = False,
    ) -> None:
        self.style(fill, stroke, width, dashed)
        self.painter.drawRoundedRect(rect, radius, radius)

    def boxes(self, rects: Sequence[QRectF], fill: str | None, stroke: str | None = None) -> None:
        """Many at once, with crisp edges, which is also much faster."""
        self.style(fill, stroke)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.drawRects(list(rects))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def dot(
        self, centre: QPointF, radius: float, fill: str | None, stroke: str | None = None, width: float = 1
    ) -> None:
        self.style(fill, stroke, width)
        self.painter.drawEllipse(centre, radius, radius)

    def line(self, start: QPointF, end: QPointF, colour: str, width: float = 1, dashed: bool = False) -> None:
        self.style(None, colour, width, dashed)
        self.painter.drawLine(start, end)

    def head(self, tip: QPointF, direction: QPointF, size: float, colour: str) -> None:
        """A triangle whose tip points along `direction`."""
        along = direction * (size / (math.hypot(direction.x(), direction.y()) or 1))
        side = QPointF(-along.y(), along.x()) * 0.5
        self.style(colour, None)
        self.painter.drawPolygon([tip, tip - along + side, tip - along - side])

    def arrow(self, path: QPainterPath, colour: str, width: float = 1.5, dashed: bool = False) -> None:
        self.style(None, colour, width, dashed)
        self.painter.drawPath(path)
        tip = path.currentPosition()
        direction = tip - path.pointAtPercent(0.96)
        overshoot = direction * (width / (math.hypot(direction.x(), direction.y()) or 1))
        self.head(tip + overshoot, direction, 4 + 2.4 * width, colour)

    def text(
        self,
        rect: QRectF,
        text: str,
        colour: str,
        size: float = 12,
        align: Qt.AlignmentFlag = CENTRE,
        bold: bool = False,
        mono: bool = False,
    ) -> None:
        """One line, shrunk to fit, and cut short only when it would be too small to read."""
        size = round(size)
        if (width := text_width(text, size, bold, mono)) > rect.width():
            size = max(min(size, SMALLEST_TEXT), int(size * rect.width() / width))
            metrics = QFontMetricsF(font(size, bold, mono))
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, rect.width() + 2)
        self.painter.setFont(font(size, bold, mono))
        self.painter.setPen(QColor(colour))
        self.painter.drawText(rect, int(align) | ONE_LINE, text)

    def tag(self, centre: QPointF, text: str, colour: str, size: float = 12, bold: bool = False) -> None:
        """Text on a patch of paper, so that it reads over lines."""
        rect = around(centre, text_width(text, round(size), bold) + 6, size + 3)
        self.box(rect, look.colours.paper, radius=3)
        self.text(rect, text, colour, size, bold=bold)

    def paragraph(self, rect: QRectF, text: str, colour: str, size: int, align: Qt.AlignmentFlag = CENTRE) -> None:
        flags = align | Qt.TextFlag.TextWordWrap
        while size > 11 and QFontMetricsF(font(size)).boundingRect(rect, flags, text).height() > rect.height():
            size -= 1
        self.painter.setFont(font(size))
        self.painter.setPen(QColor(colour))
        self.painter.drawText(rect, flags, text)

    def sentence(self, area: QRectF, text: str, colour: str | None = None) -> None:
        """What just happened, in the strip that `sentence_height` leaves at the foot of a picture."""
        strip = QRectF(area)
        strip.setTop(area.bottom() - sentence_height(area, text))
        self.box(strip, look.colours.paper)
        size = round(sentence_height(area) / 2.45)
        self.paragraph(strip.adjusted(8, 0, -8, 0), text, colour or look.colours.ink, size)


def sentence_height(area: QRectF, text: str = "") -> float:
    """It is the same for every sentence, except one so long that the smallest letters need more lines."""
    needed = QFontMetricsF(font(11)).boundingRect(area.adjusted(8, 0, -8, 0), Qt.TextFlag.TextWordWrap, text).height()
    return max(42.0, min(area.height() / 6, area.width() / 21), min(needed, area.height() / 2.5))


def around(centre: QPointF, width: float, height: float) -> QRectF:
    return QRectF(centre.x() - width / 2, centre.y() - height / 2, width, height)


def zoom_that_fits(widget: QWidget, needed: QSizeF, least: float = 1) -> float:
    """The window's zoom, or as much of it as leaves the widget the room that its labels need."""
    fitting = min(widget.width() / max(1, needed.width()), widget.height() / max(1, needed.height()))
    return min(look.zoom, max(least, fitting))


class Picture(QWidget):
    """Draws itself in units that the zoom scales."""

    def __init__(self, name: str, least_height: int = 90) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, least_height)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        look.changed.connect(self.restyle)

    @property
    def zoom(self) -> float:
        usual = zoom_that_fits(self, self.room_needed()) if look.zoom > 1 else look.zoom
        if is_presented(self) and (room := self.room_on_stage()):
            return max(usual, min(self.width() / room.width(), self.height() / room.height()))
        return usual

    @property
    def area(self) -> QRectF:
        zoom = self.zoom
        return QRectF(0, 0, self.width() / zoom, self.height() / zoom)

    def room_needed(self) -> QSizeF:
        """The least area in which it keeps its labels."""
        return QSizeF(0, 0)

    def room_on_stage(self) -> QSizeF | None:
        """While it is presented, it is magnified until its area is no larger than this in one direction."""
        return None

    def unabridged(self) -> "Picture":
        """What an export draws: itself, or a taller picture with all that the screen has no room for."""
        return self

    def point(self, event: QSinglePointEvent) -> QPointF:
        return event.position() * (1 / self.zoom)

    def restyle(self) -> None:
        self.update()

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.scale(self.zoom, self.zoom)
            self.draw(Sketch(painter), self.area)
