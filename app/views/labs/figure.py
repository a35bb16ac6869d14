"""A lab's charts, drawn from its table."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from levinscope.app.ui.chart import Chart
from levinscope.app.ui.theme import font, look
from levinscope.engine.labs.lab import Plot, Report, Row

MEASURED = ("read", "written", "next", "label", "alarm")
THEORIES = ("faint", "ink")
ALONE = 1.4  # times as large are the text and the marks of a chart that has the figure to itself


class LabChart(Chart):
    opened = Signal(object, str)
    picked = Signal(object)  # its plot, on a double click that meets no program

    def __init__(self, plot: Plot, remark: str = "") -> None:
        super().__init__(plot.title, plot.x_label, plot.y_label, plot.log_x, plot.log_y, plot.title + remark)
        self._plot, self.rows = plot, list[Row]()
        self._texts: list[pg.TextItem] = []
        if plot.names:
            self.show_ticks("bottom", dict(enumerate(plot.names)))
            self.setXRange(-0.5, len(plot.names) - 0.5)
        if not plot.x_label and not plot.y_label:  # a diagram
            for side in ("left", "bottom"):
                self.hideAxis(side)

    def show_rows(self, rows: list[Row]) -> None:
        if rows == self.rows:
            return
        self.rows, series = rows, defaultdict[str, list[Row]](list)
        series.update({name: [] for name in self._plot.series})
        for row in rows:
            series[row.series].append(row)
        counts = {True: 0, False: 0}
        for name, points in series.items():
            kind = points[0].kind if points else "scatter"
            theory = kind == "theory"
            colours = THEORIES if theory else MEASURED
            ends = [end for row in points for end in ((row.x, row.y), *([row.to] if row.to else ()))]
            self.show_series(
                name, [x for x, _ in ends], [y for _, y in ends], colours[counts[theory] % len(colours)], kind
            )
            if spreads := [(row.x, *row.spread) for row in points if row.spread]:
                self.show_spread(name, [self._bar(x, low, high) for x, low, high in spreads if low < high])
            counts[theory] += 1
        self._label([row for row in rows if row.kind == "link"])
        if self._plot.listed:
            self.show_ticks("left", {round(row.y): row.label for row in rows if row.label})
        self._make_room()

    def _bar(self, x: float, lowest: float, highest: float) -> tuple[float, float, float]:
        """A logarithmic axis has no place for 0, so a bar that goes down to it leaves the chart at the bottom."""
        return x, highest * 1e-12 if self._plot.log_y and lowest <= 0 else lowest, highest

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._make_room()

    def _make_room(self) -> None:
        rows = self.__dict__.get("rows", ())
        ys = [y for row in rows for y in row.spread or (row.y,)]
        heights = [math.log10(y) if self._plot.log_y else y for y in ys if y > 0 or not self._plot.log_y]
        if heights:  # the legend gets a strip of its own above the data
            low, high = min(heights), max(heights)
            legend = max(self.px(18), 18) * self.legend_rows() + self.px(14)
            self.setYRange(low, high + (high - low or 1) * legend / max(30, self.height() - self.px(75) - legend))

    def row_at(self, event: QMouseEvent) -> Row | None:
        """The nearest that has a program, if any is near."""
        rows = [row for row in self.rows if row.program is not None]
        if not rows:
            return None
        points = np.array([(row.x, row.y) for row in rows])
        for axis, logged in enumerate((self._plot.log_x, self._plot.log_y)):
            points[:, axis] = np.log10(points[:, axis]) if logged else points[:, axis]
        box = self.getViewBox()
        click = box.mapSceneToView(self.mapToScene(event.position().toPoint()))
        distances = np.hypot(*((points - click.toTuple()) / box.viewPixelSize()).T)
        return rows[int(distances.argmin())] if distances.min() < look.px(14) else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if row := self.row_at(event):
            self.opened.emit(row.opened, self._plot.title)
        else:
            self.picked.emit(self._plot)

    def restyle(self) -> None:
        super().restyle()
        self._label([row for row in getattr(self, "rows", ()) if row.kind == "link"])
        self._make_room()

    def _label(self, rows: list[Row]) -> None:
        for text in getattr(self, "_texts", ()):
            self.removeItem(text)
        self._texts = [
            pg.TextItem(row.label, look.colours.ink, anchor=(0.5, 0.5), fill=look.colours.paper) for row in rows
        ]
        for text, row in zip(self._texts, rows, strict=True):
            text.setFont(font(self.px(15), bold=True))
            text.setPos(row.x, row.y)
            self.addItem(text)


class Figure(QWidget):
    opened = Signal(object, str)
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.charts: dict[str, LabChart] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def begin(self, plots: Sequence[Plot], earlier: bool = False) -> None:
        for chart in self.charts.values():
            self._grid.removeWidget(chart)
            chart.hide()
            chart.deleteLater()
        self.charts = {plot.title: LabChart(plot, " (earlier version)" * earlier) for plot in plots}
        columns = 2 if len(plots) <= 4 else 3
        for index, chart in enumerate(self.charts.values()):
            row, column = divmod(index, columns)
            chart.magnification = ALONE if len(plots) == 1 else 1
            chart.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            chart.opened.connect(self.opened)
            chart.picked.connect(self.picked)
            self._grid.addWidget(chart, row, column, 1, columns - column if index + 1 == len(self.charts) else 1)

    def show_report(self, report: Report) -> None:
        for title, chart in self.charts.items():
            chart.show_rows([row for row in report.rows if row.chart == title])
