"""The whole run as one picture, which is also the slider that travels through it."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QWheelEvent

from levinscope.app.window.picture import RIGHT, Picture, Sketch, around
from levinscope.app.window.theme import look
from levinscope.app.window.transport import Transport
from levinscope.engine.replay import Lane

MARGIN = 104
AXIS = 16


class Timeline(Picture):
    mark_clicked = Signal(object)  # a lane, once the cursor has gone to the mark

    def __init__(self, transport: Transport, lanes: Callable[[], Sequence[Lane]]) -> None:
        super().__init__("Timeline", 70)
        self._transport, self._lanes = transport, lanes
        self._zoomed: tuple[int, int] | None = None
        self._replay = transport.replay
        self.snaps = False  # whether a click beside a mark goes to it
        self._key: object = None
        self._rows: list[tuple[Lane, QRectF, list[QRectF]]] = []
        transport.changed.connect(self._follow)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def span(self) -> tuple[int, int]:
        """The ticks on show."""
        return self._zoomed or (0, max(1, self._replay.recorded if self._replay else 0))

    @property
    def plot(self) -> QRectF:
        return self.area.adjusted(MARGIN, 1, -12, -AXIS)

    def x_of(self, tick: float) -> float:
        start, stop = self.span
        return self.plot.left() + self.plot.width() * (tick - start) / (stop - start)

    def refresh(self) -> None:
        """For when the lanes have changed."""
        self._key = None
        self.update()

    def _tick_at(self, x: float) -> float:
        start, stop = self.span
        return start + (stop - start) * min(1.0, max(0.0, (x - self.plot.left()) / self.plot.width()))

    def _follow(self) -> None:
        if self._replay is not self._transport.replay:
            self._replay, self._zoomed = self._transport.replay, None
        start, stop = self.span
        if not start <= self._transport.tick <= stop:
            self._show(self._transport.tick - (stop - start) / 4, stop - start)
        self.update()

    def _show(self, start: float, width: float) -> None:
        whole, width = self._replay.recorded if self._replay else 0, max(8, round(width))
        start = max(0, min(round(start), whole - width))
        self._zoomed = (start, start + width) if width < whole else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.point(event)
        tick = round(self._tick_at(point.x()))
        lane = next((lane for lane, strip, _ in self._rows if lane.kind != "bar" and strip.contains(point)), None)
        low, high = int(self._tick_at(point.x() - 5)), math.ceil(self._tick_at(point.x() + 5))
        hit = self._replay.next_hit(lane.marks, low, high) if self.snaps and lane and self._replay else None
        self._transport.seek(hit or tick)
        if hit:
            self.mark_clicked.emit(lane)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._transport.seek(round(self._tick_at(self.point(event).x())))

    def wheelEvent(self, event: QWheelEvent) -> None:
        (start, stop), pivot = self.span, self._tick_at(self.point(event).x())
        factor = 0.6 ** (event.angleDelta().y() / 120)
        pan = (stop - start) * event.angleDelta().x() / -1200
        self._show(pivot - (pivot - start) * factor + pan, (stop - start) * factor)
        self.update()

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        if not self._replay:
            return
        c, plot, cursor = look.colours, self.plot, self.x_of(self._transport.tick)
        if (key := (self._replay, self._replay.recorded, self._replay.process.compiled, self.span, area)) != self._key:
            self._key, self._rows = key, self._laid_out()
        for past in (True, False):
            sketch.painter.save()
            sketch.painter.setClipRect(
                QRectF(0 if past else cursor, 0, cursor if past else area.width(), area.height())
            )
            for lane, _, marks in self._rows:
                colour = QColor(c.written if lane.kind == "writes" else c.ink if lane.kind == "runs" else c.faint)
                colour.setAlpha(255 if past else 60)
                sketch.boxes(marks, colour.name(QColor.NameFormat.HexArgb))
            sketch.painter.restore()
        free = -math.inf
        for lane, strip, _ in self._rows:
            if lane.kind != "bar" and strip.center().y() >= free:  # in a crowd, every other label
                margin = QRectF(0, strip.top(), MARGIN - 8, strip.height())
                sketch.text(margin, lane.label, c.faint, max(10, min(12, strip.height())), RIGHT)
                free = strip.center().y() + 9.5
        start, stop = self.span
        for tick in round_numbers(start, stop, int(plot.width() / 110)):
            label = f"{tick / 1e6:g} M" if tick and tick % 100_000 == 0 and tick >= 1e6 else f"{tick:,}"
            x = min(self.x_of(tick), area.right() - 4 * len(label))
            sketch.text(around(QPointF(x, plot.bottom() + 9), 100, 14), label, c.faint, 11)
        sketch.line(QPointF(cursor, 0), QPointF(cursor, plot.bottom() + 2), c.next, 2)
        sketch.head(QPointF(cursor, 8), QPointF(0, 1), 9, c.next)

    def _laid_out(self) -> list[tuple[Lane, QRectF, list[QRectF]]]:
        assert self._replay
        lanes, plot, (start, stop) = self._lanes(), self.plot, self.span
        columns = max(1, min(stop - start, int(plot.width() / 2)))
        width = plot.width() / columns
        height = plot.height() / max(1, sum(lane.kind != "bar" for lane in lanes))
        rows = []
        for index, (lane, hits) in enumerate(zip(lanes, self._replay.raster(lanes, start, stop, columns), strict=True)):
            strip = (
                plot if lane.kind == "bar" else QRectF(plot.left(), plot.top() + index * height, plot.width(), height)
            )
            if width >= 4:
                runs = [[column, column + 1] for column in np.flatnonzero(hits).tolist()]
            else:  # neighbours are joined
                runs = np.flatnonzero(np.diff(hits, prepend=False, append=False)).reshape(-1, 2).tolist()
            gap = 0.0 if width < 4 else max(1.0, width - 6) if lane.kind == "bar" else min(4, width / 4)
            thick = plot.height() if lane.kind == "bar" else min(20, max(1, height * 0.78))
            top = strip.center().y() - thick / 2
            marks = [QRectF(plot.left() + a * width + gap / 2, top, (b - a) * width - gap, thick) for a, b in runs]
            rows.append((lane, strip, marks))
        return rows


def round_numbers(start: int, stop: int, most: int) -> range:
    """Evenly spaced, for an axis."""
    rough = max(1, (stop - start) / max(1, most))
    power = 10 ** int(math.log10(rough))
    gap = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return range(-(-start // gap) * gap, stop + 1, gap)
