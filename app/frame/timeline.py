"""The whole run as one picture, which is also the slider that travels through it."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QWheelEvent

from levinscope.app.frame.transport import Transport
from levinscope.app.ui.picture import RIGHT, Picture, Sketch, around, text_width
from levinscope.app.ui.theme import look
from levinscope.app.ui.wheel import notches
from levinscope.engine.core.replay import Lane

MARGIN = 104
AXIS = 16
LABEL_HEIGHT = 9.5


class Timeline(Picture):
    mark_clicked = Signal(object)  # a lane, once the cursor has gone to the mark

    def __init__(self, transport: Transport, lanes: Callable[[], Sequence[Lane]]) -> None:
        super().__init__("Timeline", 70)
        self._transport, self._lanes = transport, lanes
        self._zoomed: tuple[float, float] | None = None  # start and width, unrounded so that small moves add up
        self._replay = transport.replay
        self.snaps = False  # whether a click beside a mark goes to it
        self._key: object = None
        self._known: object = None
        self._known_lanes: Sequence[Lane] = ()
        self._rows: list[tuple[Lane, QRectF, list[QRectF]]] = []
        transport.changed.connect(self._follow)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def span(self) -> tuple[int, int]:
        """The ticks on show."""
        start, width = self._zoomed or (0, max(1, self._replay.recorded if self._replay else 0))
        return round(start), round(start) + int(width)

    @property
    def lanes(self) -> Sequence[Lane]:
        if (known := (self._replay, self._replay and self._replay.recorded)) != self._known:
            self._known, self._known_lanes = known, self._lanes() if self._replay else ()
        return self._known_lanes

    @property
    def _labels(self) -> list[str]:
        return [lane.label for lane in self.lanes if lane.kind != "bar"]

    def room_needed(self) -> QSizeF:
        """With its labels in two columns at most."""
        return QSizeF(4 * MARGIN, AXIS + 2 + LABEL_HEIGHT * len(self._labels) / 2)

    def _label_columns(self) -> tuple[int, float]:
        """How many columns the labels take turns in, as rows may be lower than their text, and the width of each."""
        labels, area = self._labels, self.area
        count = math.ceil(LABEL_HEIGHT * len(labels) / max(1, area.height() - AXIS - 1))
        if count <= 1:
            return 1, MARGIN
        return count, min(MARGIN, max(text_width(label, 10) for label in labels) + 14, area.width() / 2 / count)

    @property
    def plot(self) -> QRectF:
        return self.area.adjusted(math.prod(self._label_columns()), 1, -12, -AXIS)

    def x_of(self, tick: float) -> float:
        start, stop = self.span
        plot = self.plot
        return plot.left() + plot.width() * (tick - start) / (stop - start)

    def refresh(self) -> None:
        """For when the lanes have changed."""
        self._key = self._known = None
        self.update()

    def _tick_at(self, x: float) -> float:
        start, stop = self.span
        return start + (stop - start) * min(1.0, max(0.0, (x - self.plot.left()) / self.plot.width()))

    def _follow(self) -> None:
        if self._replay is not self._transport.replay:
            old, self._replay = self._replay, self._transport.replay
            if self._zoomed and old and self._replay and old.process is self._replay.process:  # a fork keeps the zoom
                self._show(*self._zoomed)
            else:
                self._zoomed = None
        start, stop = self.span
        if not start <= self._transport.tick <= stop:
            self._show(self._transport.tick - (stop - start) / 4, stop - start)
        self.update()

    def _show(self, start: float, width: float) -> None:
        whole, width = self._replay.recorded if self._replay else 0, max(8, width)
        self._zoomed = (max(0, min(start, whole - width)), width) if width < whole else None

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
        start, width = self._zoomed or self.span
        moved, plot = notches(event), self.plot
        share = min(1.0, max(0.0, (self.point(event).x() - plot.left()) / plot.width()))
        narrowed = max(8, width * 0.6 ** moved.y())
        self._show(start + (width - narrowed) * share - width * moved.x() / 10, narrowed)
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
        self._draw_labels(sketch)
        start, stop = self.span
        for tick in round_numbers(start, stop, int(plot.width() / 110)):
            label = f"{tick / 1e6:g} M" if tick and tick % 100_000 == 0 and tick >= 1e6 else f"{tick:,}"
            x = min(self.x_of(tick), area.right() - 4 * len(label))
            sketch.text(around(QPointF(x, plot.bottom() + 9), 100, 14), label, c.faint, 11)
        self._draw_forks(sketch)
        sketch.line(QPointF(cursor, 0), QPointF(cursor, plot.bottom() + 2), c.next, 2)
        sketch.head(QPointF(cursor, 8), QPointF(0, 1), 9, c.next)

    def _draw_forks(self, sketch: Sketch) -> None:
        """A line at each fork, with its label where there is room, and a tint over all that is not the true run."""
        assert self._replay
        c, plot, (start, stop) = look.colours, self.plot, self.span
        forks = [(fork.tick, fork.label) for fork in self._replay.forks if fork.tick <= stop]
        if not forks:
            return
        tint, left = QColor(c.label), self.x_of(max(start, forks[0][0]))
        tint.setAlpha(24)
        sketch.boxes(
            [QRectF(left, plot.top(), plot.right() - left, plot.height())], tint.name(QColor.NameFormat.HexArgb)
        )
        free = plot.right()  # labels are placed from the right, and none covers another
        for tick, label in reversed([fork for fork in forks if fork[0] >= start]):
            x, width = self.x_of(tick), text_width(label, 11) + 12
            sketch.line(QPointF(x, plot.top()), QPointF(x, plot.bottom() + 2), c.label, 2)
            tag = QRectF(x + 1 if x + width < free else min(x, free) - width - 1, plot.bottom() - 15, width, 15)
            if tag.left() >= plot.left():
                sketch.boxes([tag], c.label)
                sketch.text(tag, label, c.paper, 11)
                free = tag.left()

    def _draw_labels(self, sketch: Sketch) -> None:
        c, (count, width) = look.colours, self._label_columns()
        for index, (lane, strip, _) in enumerate(row for row in self._rows if row[0].kind != "bar"):
            right, y = width * (index % count + 1) - 8, strip.center().y()
            label = QRectF(right + 8 - width, max(y, LABEL_HEIGHT / 2) - 7, width - 8, 14)
            sketch.text(label, lane.label, c.faint, max(10, min(12, strip.height())), RIGHT)
            if count > 1:
                sketch.line(QPointF(right + 2, y), QPointF(right + 7, y), c.line)

    def _laid_out(self) -> list[tuple[Lane, QRectF, list[QRectF]]]:
        assert self._replay
        lanes, plot, (start, stop) = self.lanes, self.plot, self.span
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
            elif lane.kind == "bar" and hits.mean() > 0.25:  # so dense, they would hide every lane
                runs = []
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
