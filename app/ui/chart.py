"""pyqtgraph charts in the window's own look."""

import math
from collections.abc import Mapping, Sequence
from html import escape

import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem

from levinscope.app.ui.picture import text_width, zoom_that_fits
from levinscope.app.ui.theme import font, look

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
SYMBOLS = ("o", "s", "t1", "d", "t", "star")
LEAST_ZOOM = 0.75  # a crowded chart shrinks its text rather than lose any

LABEL_GAP = 3
AXIS_LABEL = 30  # how far the left axis's label, with its gaps, pushes the legend aside
LEGEND_ENTRY = 36  # beside its name. The mark does not grow with the zoom, so the gap after the name does.


def power_of_ten(exponent: int) -> str:
    return f"{10.0**exponent:,g}" if -2 <= exponent <= 3 else "10" + str(exponent).translate(SUPERSCRIPTS)


class Axis(pg.AxisItem):  # type: ignore[misc]
    zoom = 1.0

    def updateAutoSIPrefix(self) -> None:
        """Ticks are never scaled. Even with its prefixes turned off, pyqtgraph may show 0.8 as 800."""
        self.picture = None  # a new range counts on this method to draw the ticks anew
        self.update()

    def _updateMaxTextSize(self, size: float) -> None:
        """pyqtgraph leaves no gap between the ticks' text and the axis's label, which then touch when zoomed."""
        super()._updateMaxTextSize(size + LABEL_GAP * self.zoom * self.label.isVisible())

    def boundingRect(self) -> QRectF:
        """pyqtgraph drops a label that reaches outside this, as those at an axis's ends do."""
        reach = 60 * self.zoom
        return QRectF(super().boundingRect()).adjusted(-reach, -reach, reach, reach)

    def logTickValues(self, low: float, high: float, size: float, _: object) -> list[tuple[float, list[float]]]:
        if high - low < 2.2:
            return [
                (
                    1,
                    [
                        e + math.log10(m)
                        for e in range(math.floor(low), math.ceil(high))
                        for m in ((1, 2, 5) if high - low > 0.8 else (1, 1.5, 2, 3, 5, 7))
                    ],
                )
            ]
        gap = max(1, math.ceil((high - low) * 24 * self.zoom / max(size, 1)))
        return [(gap, list(range(math.ceil(low / gap) * gap, math.floor(high) + 1, gap)))]

    def logTickStrings(self, values: list[float], *_: object) -> list[str]:
        return [power_of_ten(round(value)) if value == round(value) else f"{10**value:,.4g}" for value in values]


class Chart(pg.PlotWidget):  # type: ignore[misc]
    """Series differ in their symbols as well as their colours."""

    zoom = 0.0  # of its text and marks; 0 until it is first styled
    magnification = 1.0  # beyond the window's zoom, where there is room

    def __init__(
        self, name: str, x_label: str = "", y_label: str = "", log_x: bool = False, log_y: bool = False, title: str = ""
    ) -> None:
        super().__init__(axisItems={side: Axis(side) for side in ("left", "bottom")}, enableMenu=False)
        self.setAccessibleName(name)
        self.setMinimumHeight(110)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setLogMode(log_x, log_y)
        self._title = title
        self._labels = {"bottom": x_label, "left": y_label}
        self._legend = self.addLegend(offset=(8, 1), verSpacing=-6)
        self._legend.setFlag(self._legend.GraphicsItemFlag.ItemIgnoresTransformations, False)
        self._ticks: dict[str, Mapping[float, str]] = {}
        self._series: dict[str, tuple[pg.PlotDataItem, str, str]] = {}
        self._spreads: dict[str, pg.PlotDataItem] = {}  # by series
        self.restyle()
        look.changed.connect(self.restyle)

    def show_series(self, name: str, x: Sequence[float], y: Sequence[float], colour: str, kind: str = "points") -> None:
        """`colour` is the name of one of the theme's, and `kind` that of a lab's `Row`."""
        shape = kind in ("interval", "link")
        if name not in self._series:
            label = None if shape else escape(name, quote=False)  # pyqtgraph takes every text for HTML
            item = self.plot(name=label, antialias=True, connect="pairs" if shape else "auto")
            self._series[name] = item, colour, kind
            self.restyle()
        self._series[name][0].setData(list(x), list(y))

    def show_spread(self, name: str, bars: Sequence[tuple[float, float, float]]) -> None:
        """Error bars for a series that is shown. Each has its x, its lowest y and its highest."""
        if name not in self._spreads:
            self._spreads[name] = self.plot(antialias=True, connect="pairs", symbol="_")
            self.restyle()
        self._spreads[name].setData([x for x, *ends in bars for _ in ends], [y for _, *ends in bars for y in ends])

    def clear_series(self) -> None:
        for item in self._items():
            self.removeItem(item)
        self._series.clear()
        self._spreads.clear()

    def _items(self) -> list[pg.PlotDataItem]:
        return [*(item for item, *_ in self._series.values()), *self._spreads.values()]

    def show_ticks(self, side: str, ticks: Mapping[float, str]) -> None:
        if ticks != self._ticks.get(side):
            self._ticks[side] = ticks
            self.getAxis(side).setTicks([list(ticks.items()), []])
            self.restyle()

    def px(self, size: float) -> int:
        """Rounded down, so that text takes no more room than was reckoned for it."""
        return int(size * self.zoom + 0.01)

    def legend_rows(self) -> int:
        return math.ceil(len(self._legend.items) / int(self._legend.columnCount))

    def _legend_width(self, columns: int) -> float:
        names = [text_width(label.text, 12) + LEGEND_ENTRY for _, label in self._legend.items]
        indent = AXIS_LABEL * bool(self._labels["left"])
        return indent + sum(max(names[column::columns], default=0) for column in range(columns))

    def _legend_columns(self) -> int:
        """Under a title, the legend spreads over as many columns as fit."""
        if not self._title:
            return 1
        usual, least = (
            self.width() / zoom - 30 - self._left_width() for zoom in (look.zoom * self.magnification, LEAST_ZOOM)
        )
        fitting = [count for count in range(3, len(self._legend.items) + 1) if self._legend_width(count) <= usual]
        unshrunk = LEGEND_ENTRY  # marks and margins keep their size, which costs two columns about this much
        return max(fitting, default=2 if self._legend_width(2) + unshrunk <= least else 1)

    def _arrange_legend(self) -> None:
        """pyqtgraph's own `setColumnCount` can only add columns."""
        legend = self._legend
        legend.columnCount = self._legend_columns()
        while legend.layout.count():
            legend.layout.removeAt(0)
        for index, (sample, label) in enumerate(legend.items):
            row, column = divmod(index, legend.columnCount)
            legend.layout.addItem(sample, row, 2 * column, Qt.AlignmentFlag.AlignVCenter)
            legend.layout.addItem(label, row, 2 * column + 1)

    def _left_width(self) -> float:
        return max((text_width(tick, 11) for tick in self._ticks.get("left", {}).values()), default=45)

    def room_needed(self) -> QSizeF:
        """The least size, before any zoom, at which no text is cut off or runs into other text."""
        below, beside = (self._ticks.get(side, {}).values() for side in ("bottom", "left"))
        widths = (
            text_width(self._title, 13, bold=True),
            text_width(self._labels["bottom"], 12),
            self._legend_width(self._legend.columnCount),
            len(below) * (max((text_width(tick, 11) for tick in below), default=0) + 3),
            140,
        )
        heights = text_width(self._labels["left"], 12) - 30, 13 * len(beside), 50 + 18 * self.legend_rows()
        return QSizeF(self._left_width() + max(widths) + 30, max(heights) + 45 + 25 * bool(self._title))

    def _fitting_zoom(self) -> float:
        return self.magnification * zoom_that_fits(
            self, self.room_needed() * self.magnification, LEAST_ZOOM / self.magnification
        )

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.zoom and (self.zoom, self._legend.columnCount) != (self._fitting_zoom(), self._legend_columns()):
            self.restyle()

    def restyle(self) -> None:
        self._arrange_legend()
        c, self.zoom = look.colours, self._fitting_zoom()
        self.setBackground(c.paper)
        self.plotItem.layout.setContentsMargins(self.px(3), self.px(6), self.px(10), self.px(3))
        for side, label in self._labels.items():
            axis = self.getAxis(side)
            axis.zoom = self.zoom
            axis.setTickDensity(1 / max(1, self.zoom))
            axis.setStyle(tickFont=font(self.px(11)), maxTickLevel=1)
            if label:
                axis.setLabel(escape(label, quote=False), **{"color": c.faint, "font-size": f"{self.px(12)}px"})
        if names := self._ticks.get("left"):
            self.getAxis("left").setWidth(max(text_width(name, self.px(11)) for name in names.values()) + 10)
        if self._title:
            self.setTitle(escape(self._title, quote=False), color=c.ink, size=f"{self.px(13)}px", bold=True)
            self.plotItem.titleLabel.setMaximumHeight(self.px(24))  # pyqtgraph gives it 30 pixels at any size
            self.plotItem.layout.setRowFixedHeight(0, self.px(24))
        for index, (item, name, kind) in enumerate(self._series.values()):
            item.setSymbol(
                "|" if kind == "interval" else SYMBOLS[index % len(SYMBOLS)] if kind in ("points", "scatter") else None
            )
            item.setSymbolSize(self.px(12 if kind == "interval" else 7))
            item.setSymbolBrush(getattr(c, name))
        self._set_pens(1)
        for _, label in self._legend.items:
            label.setText(label.text, justify="left", color=c.ink, size=f"{self.px(12)}px")
        for column in range(self._legend.columnCount - 1):
            self._legend.layout.setColumnSpacing(2 * column + 1, max(5, LEGEND_ENTRY * self.zoom - 36))
        self._legend.adjustSize()  # pyqtgraph's `updateSize` adds up the widths of the last arrangement
        self.plotItem.setGeometry(self.range)  # larger text may have stretched it past the widget

    def _set_pens(self, scale: float) -> None:
        c = look.colours
        for side in self._labels:
            self.getAxis(side).setPen(c.line, width=scale)
            self.getAxis(side).setTextPen(c.faint)  # second, as either pen colours the axis's label
        for item, name, kind in self._series.values():
            colour, width = getattr(c, name), scale * self.zoom * (12 if kind == "interval" else 1.6)
            pen = pg.mkPen(colour, width=width, dash=([4, 3], [1, 2])[name == "ink"] if kind == "theory" else None)
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            item.setPen(None if kind == "scatter" else pen)
            item.setSymbolPen(pg.mkPen(colour, width=scale) if kind == "interval" else None)
        for series, item in self._spreads.items():
            colour = getattr(c, self._series[series][1])
            item.setPen(pg.mkPen(colour, width=1.2 * scale * self.zoom))
            item.setSymbolPen(None)
            item.setSymbolBrush(colour)
            item.setSymbolSize(self.px(9))

    def draw(self, painter: QPainter) -> None:
        """For export. pyqtgraph sizes lines and markers in the device's pixels, whatever the painter's scale."""
        scale = painter.transform().m11()
        markers = [item.scatter for item in self._items()]
        self._set_pens(scale)
        for each in markers:
            each.setExportMode(True, {"resolutionScale": scale})
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.scene().prepareForPaint()
        for item in self.scene().items(Qt.SortOrder.AscendingOrder):
            if item.isVisible() and not item.flags() & item.GraphicsItemFlag.ItemHasNoContents:
                self._draw_item(painter, item)
        for each in markers:
            each.setExportMode(False)
        self._set_pens(1)

    def _draw_item(self, painter: QPainter, item: QGraphicsItem) -> None:
        """Each item gets its clip afresh. The scene would nest them, and QSvgGenerator does not undo a nested clip."""
        box, option = self.getViewBox(), QStyleOptionGraphicsItem()
        option.exposedRect = item.boundingRect()  # type: ignore[attr-defined, unused-ignore]
        is_data = box.childGroup.isAncestorOf(item)
        painter.save()
        painter.setClipRect(box.mapRectToScene(box.rect()) if is_data else QRectF(self.rect()))
        painter.setTransform(item.sceneTransform(), True)
        item.paint(painter, option, None)
        painter.restore()


class BarChart(Chart):
    """Named amounts, lying down so that the names can be read."""

    def __init__(self, name: str, x_label: str = "") -> None:
        self._bars = pg.BarGraphItem(x0=[], y=[], width=[], height=0.7)
        super().__init__(name, x_label)
        self.addItem(self._bars)
        self.invertY()
        self.getAxis("left").setStyle(tickLength=0)

    def show_bars(self, amounts: Mapping[str, float]) -> None:
        rows = list(range(len(amounts)))
        self._bars.setOpts(x0=[0] * len(rows), y=rows, width=list(amounts.values()))
        self.show_ticks("left", dict(zip(rows, amounts, strict=True)))
        self.setRange(xRange=(0, max(amounts.values(), default=0) or 1), yRange=(-0.5, len(rows) - 0.5))

    def restyle(self) -> None:
        super().restyle()
        self._bars.setOpts(brush=look.colours.faint, pen=pg.mkPen(None))
