"""Some of the views' own pictures, drawn together as PNG, SVG or PDF."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QEvent, QMarginsF, QPoint, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsView, QTableView, QWidget

from levinscope.app.frame.view import View
from levinscope.app.ui.picture import Picture, Sketch
from levinscope.app.ui.theme import MONOSPACE, look
from levinscope.app.views.pages import view_of
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.method import AnyResult
from levinscope.engine.methods import method_of

MARGIN = 8
LONGEST_PAGE = 19_000  # PDF readers stop at 200 inches
LONGEST_SIDE = 32_000  # QPainter draws no further on an image


class Figure(NamedTuple):
    parts: Sequence[tuple[QWidget, QRectF]]  # in units that the zoom does not scale
    frame: QRectF | None = None  # its bounds, if they are not to follow the parts

    @classmethod
    def as_shown(cls, widgets: Sequence[QWidget]) -> "Figure":
        """Pictures and charts, placed as on the screen. One that grows to show everything moves down those below it."""
        zoom = min((getattr(widget, "zoom", 1) for widget in widgets), default=1)
        parts: list[tuple[QWidget, QRectF]] = []
        for widget in widgets:
            corner = widget.mapTo(widget.window(), widget.rect().topLeft()).toPointF()
            parts.append((widget, QRectF(corner * (1 / zoom), QSizeF(widget.size()) * (1 / zoom))))
        for index, (widget, rect) in enumerate(parts):
            if isinstance(widget, Picture) and (whole := widget.unabridged()) is not widget:
                growth = rect.width() * whole.height() / whole.width() - rect.height()
                for _, other in parts:
                    other.translate(0, growth if other.top() > rect.center().y() else 0)
                parts[index] = whole, rect.adjusted(0, 0, 0, growth)
        return cls(parts)

    @property
    def bounds(self) -> QRectF:
        if self.frame:
            return self.frame
        whole = QRectF()
        for _, rect in self.parts:
            whole = whole.united(rect)
        return whole.adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN)

    def image(self, scale: float = 2) -> QImage:
        scale = min(scale, LONGEST_SIDE / self.bounds.height())
        image = QImage((self.bounds.size() * scale).toSize(), QImage.Format.Format_RGB32)
        self._paint(image, scale)
        return image

    def encoded(self, suffix: str) -> bytes:
        buffer, size = QBuffer(), self.bounds.size()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if suffix == ".png":
            self.image().save(buffer, "PNG")  # type: ignore[call-overload]
        elif suffix == ".svg":
            svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, SVG Tiny, cannot clip
            svg.setOutputDevice(buffer)
            svg.setSize(size.toSize())
            svg.setResolution(96)
            svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
            svg.setTitle("Levinscope")
            svg.setDescription("")
            self._paint(svg, 1)
            return _portable(bytes(buffer.data().data()).decode()).encode()
        else:
            pdf, scale = QPdfWriter(buffer), min(1, LONGEST_PAGE / size.height())
            size *= scale
            pdf.setResolution(96)
            pdf.setPageSize(QPageSize(size * 0.75, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
            pdf.setPageMargins(QMarginsF())
            self._paint(pdf, scale)
        return bytes(buffer.data().data())

    def _paint(self, device: QPaintDevice, scale: float) -> None:
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.translate(-self.bounds.topLeft())
            painter.fillRect(self.bounds, QColor(look.colours.paper))
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        for widget, rect in self.parts:
            painter.save()
            painter.setClipRect(rect)
            painter.translate(rect.topLeft())
            painter.scale(*[rect.width() / (widget.area if isinstance(widget, Picture) else widget).width()] * 2)
            if isinstance(widget, Picture):
                widget.draw(Sketch(painter), widget.area)
            elif isinstance(widget, QGraphicsView):
                widget.draw(painter)  # type: ignore[attr-defined]  # a Chart; importing it would load pyqtgraph
            else:
                _draw_widget(painter, widget)
            painter.restore()


def _draw_widget(painter: QPainter, widget: QWidget) -> None:
    """A label or a table. It is recorded first, since QSvgGenerator misplaces the clips of a widget that it renders."""
    recording = QPicture()
    with QPainter(recording) as recorder:
        shown = _whole_cells(widget) if isinstance(widget, QTableView) else widget.rect()
        widget.render(recorder, QPoint(), shown, QWidget.RenderFlag.DrawChildren)
    painter.scale(*[recording.logicalDpiX() / painter.device().logicalDpiX()] * 2)  # playing scales it the other way
    recording.play(painter)


def _whole_cells(table: QTableView) -> QRect:
    """The table without a last column or row that is cut off, which a recording would draw over its neighbours."""
    shown, cells = table.rect(), table.viewport().geometry()
    if (column := table.columnAt(cells.width())) > 0:
        shown.setWidth(cells.left() + table.columnViewportPosition(column))
    if (row := table.rowAt(cells.height())) > 0:
        shown.setHeight(cells.top() + table.rowViewportPosition(row))
    return shown


def _portable(svg: str) -> str:
    """Qt names a font as only Qt knows it, such as "Sans Serif", and passes on characters that XML forbids."""

    def families(found: re.Match[str]) -> str:
        names = MONOSPACE[:-1] if found[1] in MONOSPACE else [QFontInfo(QFont(found[1])).family(), "Helvetica", "Arial"]
        generic = "monospace" if found[1] in MONOSPACE else "sans-serif"
        return f'font-family="{", ".join([*map(repr, names), generic])}"'

    return re.sub(r'font-family="([^"]*)"', families, re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "\ufffd", svg))


def figure_of(view: View) -> Figure:
    """The pictures in the panels that it shows off."""
    found = (
        each for panel in view.shown_off() for kind in (Picture, QGraphicsView) for each in panel.findChildren(kind)
    )
    if not (pictures := [each for each in found if each.isVisible()]):
        raise InputError("there is no picture here; export the table as .csv, .md or .tex")
    return Figure.as_shown(pictures)


def still_of(result: AnyResult, suffix: str) -> bytes:
    """Drawn by the result's own view, on no screen."""
    view = view_of(method_of(result))
    view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    view.resize(1280, 720)
    view.show_document(result)
    view.show()
    try:
        for _ in range(3):  # an axis takes its width from its last painting
            QApplication.processEvents()
            view.grab()
        return figure_of(view).encoded(suffix)
    finally:
        view.shut_down()
        view.deleteLater()  # here, or the cycle collector would destroy it on whichever thread it next runs
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
