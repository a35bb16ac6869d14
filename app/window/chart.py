"""pyqtgraph charts in the window's own look."""

import math
from collections.abc import Mapping, Sequence

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from levinscope.app.window.theme import font, look

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
SYMBOLS = ("o", "s", "t1", "d", "t", "star")


def power_of_ten(exponent: int) -> str:
    return f"{10.0**exponent:,g}" if -2 <= exponent <= 3 else "10" + str(exponent).translate(SUPERSCRIPTS)


class Axis(pg.AxisItem):  # type: ignore[misc]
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
        gap = max(1, math.ceil((high - low) * look.px(24) / max(size, 1)))
        return [(gap, list(range(math.ceil(low / gap) * gap, math.floor(high) + 1, gap)))]

    def logTickStrings(self, values: list[float], *_: object) -> list[str]:
        return [power_of_ten(round(value)) if value == round(value) else f"{10**value:,.4g}" for value in values]


class Chart(pg.PlotWidget):  # type: ignore[misc]
    """Series differ in their symbols as well as their colours."""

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
        self._legend = self.addLegend(offset=(8, 1), verSpacing=-6, colCount=2 if title else 1)
        self._series: dict[str, tuple[pg.PlotDataItem, str, str]] = {}
        self.restyle()
        look.changed.connect(self.restyle)

    def show_series(self, name: str, x: Sequence[float], y: Sequence[float], colour: str, kind: str = "points") -> None:
        """`colour` is the name of one of the theme's, and `kind` that of a lab's `Row`."""
        shape = kind in ("interval", "link")
        if name not in self._series:
            item = self.plot(name=None if shape else name, antialias=True, connect="pairs" if shape else "auto")
            self._series[name] = item, colour, kind
            self.restyle()
        self._series[name][0].setData(list(x), list(y))

    def clear_series(self) -> None:
        for item, *_ in self._series.values():
            self.removeItem(item)
        self._series.clear()

    def show_ticks(self, side: str, ticks: Mapping[float, str]) -> None:
        self.getAxis(side).setTicks([list(ticks.items()), []])

    def restyle(self) -> None:
        c = look.colours
        self.setBackground(c.paper)
        for side, label in self._labels.items():
            axis = self.getAxis(side)
            axis.setPen(c.line)
            axis.setTextPen(c.faint)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=font(look.px(11)), maxTickLevel=1)
            if label:
                axis.setLabel(label, **{"color": c.faint, "font-size": f"{look.px(12)}px"})
        if self._title:
            self.setTitle(self._title, color=c.ink, size=f"{look.px(13)}px", bold=True)
        for index, (item, name, kind) in enumerate(self._series.values()):
            colour, width = getattr(c, name), look.zoom * (12 if kind == "interval" else 1.6)
            pen = pg.mkPen(colour, width=width, dash=([4, 3], [1, 2])[name == "ink"] if kind == "theory" else None)
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            item.setPen(None if kind == "scatter" else pen)
            item.setSymbol(
                "|" if kind == "interval" else SYMBOLS[index % len(SYMBOLS)] if kind in ("points", "scatter") else None
            )
            item.setSymbolSize(look.px(12 if kind == "interval" else 7))
            item.setSymbolBrush(colour)
            item.setSymbolPen(colour if kind == "interval" else None)
        for _, label in self._legend.items:
            label.setText(label.text, color=c.ink, size=f"{look.px(12)}px")


class BarChart(Chart):
    """Named amounts, lying down so that the names can be read."""

    def __init__(self, name: str, x_label: str = "") -> None:
        self._bars = pg.BarGraphItem(x0=[], y=[], width=[], height=0.7)
        super().__init__(name, x_label)
        self.addItem(self._bars)
        self.invertY()
        self.getAxis("left").setStyle(tickLength=0, hideOverlappingLabels=False)

    def show_bars(self, amounts: Mapping[str, float]) -> None:
        rows = list(range(len(amounts)))
        self._bars.setOpts(x0=[0] * len(rows), y=rows, width=list(amounts.values()))
        self.show_ticks("left", dict(zip(rows, amounts, strict=True)))
        widths = map(QFontMetrics(font(look.px(11))).horizontalAdvance, amounts)
        self.getAxis("left").setWidth(max(widths, default=0) + 16)  # pyqtgraph drops a label that does not fit
        self.setRange(xRange=(0, max(amounts.values(), default=0) or 1), yRange=(-0.5, len(rows) - 0.5))

    def restyle(self) -> None:
        super().restyle()
        self._bars.setOpts(brush=look.colours.faint, pen=pg.mkPen(None))
