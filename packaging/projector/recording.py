"""A paint device that keeps no pixels, but notes each piece of text that a widget draws, and what covers it."""

from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFontInfo,
    QFontMetricsF,
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QRegion,
    QTextItem,
)
from PySide6.QtWidgets import QWidget


@dataclass
class Text:
    """Lengths are in the window's pixels."""

    words: str
    size: float
    ink: QRectF  # just around its letters
    in_sight: QRectF  # the part of the window in which it could be drawn
    widget: QWidget
    covers: list[QPainterPath] = field(default_factory=list)  # opaque shapes that were drawn over it


class Recorder(QPaintEngine):
    def __init__(self, widget: QWidget) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.texts: list[Text] = []
        self._widget, self._origin = widget, QPointF(widget.mapTo(widget.window(), QPoint()))
        self._in_sight = QRectF(widget.visibleRegion().boundingRect())

    def drawTextItem(self, at: Any, item: QTextItem) -> None:
        if not (words := item.text()).strip():
            return
        painter, in_sight = self.painter(), self._in_sight
        transform, letters = painter.combinedTransform(), QFontMetricsF(item.font()).tightBoundingRect(words)
        if painter.hasClipping():
            in_sight = in_sight.intersected(transform.mapRect(painter.clipBoundingRect()))
        size = QFontInfo(item.font()).pixelSize() * abs(transform.determinant()) ** 0.5
        ink = transform.mapRect(letters.translated(at)).translated(self._origin)
        in_sight = in_sight.translated(self._origin)
        if same := next((text for text in self.texts if (text.words, text.ink) == (words, ink)), None):
            self.texts.remove(same)  # an editor draws a line once for each of its backgrounds
            in_sight |= same.in_sight
        self.texts.append(Text(words, size, ink, in_sight, self._widget))

    def drawPath(self, path: QPainterPath) -> None:
        painter = self.painter()
        if self.texts and painter.brush().style() == Qt.BrushStyle.SolidPattern and painter.brush().isOpaque():
            shape = painter.combinedTransform().map(path)
            if painter.hasClipping():
                shape = shape.intersected(painter.combinedTransform().map(painter.clipPath()))
            shape.translate(self._origin)
            bounds = shape.boundingRect()
            for text in self.texts:
                text.covers += [shape] * bounds.intersects(text.ink)

    def begin(self, _: object) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def _ignore(self, *_: object) -> None:
        pass

    updateState = drawPixmap = drawTiledPixmap = drawImage = drawPolygon = drawLines = drawPoints = _ignore


class Sheet(QPaintDevice):
    """It has the widget's own measures, so that text is laid out as on the screen."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__()
        self._widget, self.recorder = widget, Recorder(widget)

    def paintEngine(self) -> QPaintEngine:
        return self.recorder

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return self._widget.metric(metric)


def texts_in(window: QWidget) -> list[Text]:
    texts = []
    for widget in window.findChildren(QWidget):
        if widget.isVisible() and widget.window() is window and not widget.visibleRegion().isEmpty():
            sheet = Sheet(widget)
            with QPainter(sheet) as painter:
                widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
            texts += sheet.recorder.texts
    return texts
