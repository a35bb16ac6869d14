"""Some of the views' own pictures, drawn together as PNG, SVG or PDF."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsView, QWidget

from levinscope.app.window.picture import Picture, Sketch
from levinscope.app.window.theme import look

STILLS = (".png", ".svg", ".pdf")
MARGIN = 8


class Sheet(NamedTuple):
    parts: Sequence[tuple[QWidget, QRectF]]  # in units that the zoom does not scale

    @classmethod
    def as_shown(cls, widgets: Sequence[QWidget]) -> "Sheet":
        corners = (widget.mapTo(widget.window(), widget.rect().topLeft()).toPointF() for widget in widgets)
        places = (QRectF(at / look.zoom, QSizeF(w.size()) / look.zoom) for w, at in zip(widgets, corners, strict=True))
        return cls(list(zip(widgets, places, strict=True)))

    @property
    def bounds(self) -> QRectF:
        whole = QRectF()
        for _, rect in self.parts:
            whole = whole.united(rect)
        return whole.adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN)

    def image(self, scale: float = 2) -> QImage:
        image = QImage((self.bounds.size() * scale).toSize(), QImage.Format.Format_RGB32)
        self._paint(image, scale)
        return image

    def encoded(self, suffix: str) -> bytes:
        buffer, size = QBuffer(), self.bounds.size()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if suffix == ".png":
            self.image().save(buffer, "PNG")  # type: ignore[call-overload]
        elif suffix == ".svg":
            svg = QSvgGenerator()
            svg.setOutputDevice(buffer)
            svg.setSize(size.toSize())
            svg.setResolution(96)
            svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
            svg.setTitle("Levinscope")
            svg.setDescription("")
            self._paint(svg, 1)
        else:
            pdf = QPdfWriter(buffer)
            pdf.setResolution(96)
            pdf.setPageSize(QPageSize(size * 0.75, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
            pdf.setPageMargins(QMarginsF())
            self._paint(pdf, 1)
        return bytes(buffer.data().data())

    def _paint(self, device: QPaintDevice, scale: float) -> None:
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.translate(-self.bounds.topLeft())
            painter.fillRect(self.bounds, QColor(look.colours.paper))
            for widget, rect in self.parts:
                painter.save()
                if isinstance(widget, Picture):
                    painter.setClipRect(rect)
                    painter.translate(rect.topLeft())
                    widget.draw(Sketch(painter), widget.area)
                elif isinstance(widget, QGraphicsView):
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    widget.scene().render(painter, rect, widget.mapToScene(widget.viewport().rect()).boundingRect())
                painter.restore()


def still_of(holder: QWidget, parts: Sequence[QWidget], suffix: str) -> bytes:
    """For widgets that are on no screen, and so have not been laid out."""
    holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    holder.resize(1000, 620 if len(parts) > 2 else 460)
    holder.show()
    for _ in range(3):  # an axis takes its width from its last painting
        QApplication.processEvents()
        holder.grab()
    return Sheet.as_shown(parts).encoded(suffix)
