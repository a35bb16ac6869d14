"""A climb's figures: large for the net on show, and charted over the rounds."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from levinscope.app.ui.picture import LEFT, RIGHT, Picture, Sketch
from levinscope.app.ui.theme import look
from levinscope.engine.slim.climb.results import ClimbResult, Improvement, percent

USUAL_SIZE = 290, 540  # in a larger picture everything grows
GUTTER = 34  # for the ends of a lane's scale
HEAD, FOOT, SIDE = 56, 62, 7  # a lane's figures, the axis with the savings, and the room for a dot at either end


class Series(NamedTuple):
    name: str
    value: Callable[[Improvement], float | None]
    text: Callable[[float], str]
    colour: str = "ink"  # the name of one of the theme's


def lanes_of(result: ClimbResult) -> list[list[Series]]:
    """Each has one or two series, which share a scale."""
    best = result.history[-1] if result.history else None
    bits = [Series("bits", lambda each: each.scored.bits, "{:,.0f}".format)]
    right = [Series("right in training", lambda each: each.scored.train, percent)]
    if best and best.scored.mistake_bits is not None:
        bits.append(Series("bits of mistakes", lambda each: each.scored.mistake_bits, "{:,.0f}".format, "label"))
    if best and best.test is not None:
        right.append(Series("right on the test", lambda each: each.test, percent, "next"))
    return [[Series("connections", lambda each: len(each.scored.draft.wires), "{:,}".format)], bits, right]


class History(Picture):
    """Most improvements come early, so the rounds are on a logarithmic scale."""

    chosen = Signal(int)  # a place in the history
    opened = Signal()

    def __init__(self) -> None:
        super().__init__("History of the climb", 260)
        self.result: ClimbResult | None = None
        self.place = 0
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setToolTip("Drag, or press the arrow keys, to see an earlier net")

    def show_place(self, result: ClimbResult, place: int) -> None:
        self.result, self.place = result, place
        told = (f"{self._text(each)} {each.name}" for lane in lanes_of(result) for each in lane)
        self.setAccessibleDescription(", ".join(told) if result.history else "")
        self.update()

    @property
    def history(self) -> Sequence[Improvement]:
        return self.result.history if self.result else ()

    @property
    def zoom(self) -> float:
        return max(super().zoom, min(self.width() / USUAL_SIZE[0], self.height() / USUAL_SIZE[1]))

    def room_needed(self) -> QSizeF:
        return QSizeF(200, 350)

    def x_of(self, round_: int) -> float:
        last = max(2, self.result.round if self.result else 0)
        return GUTTER + SIDE + (self.area.width() - GUTTER - 2 * SIDE) * math.log(round_) / math.log(last)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if distances := [abs(self.x_of(each.round) - self.point(event).x()) for each in self.history]:
            self.chosen.emit(distances.index(min(distances)))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.opened.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, last = Qt.Key, len(self.history) - 1
        places = {key.Key_Left: self.place - 1, key.Key_Right: self.place + 1, key.Key_Home: 0, key.Key_End: last}
        if self.history and (place := places.get(key(event.key()))) is not None:
            self.chosen.emit(max(0, min(last, place)))
        else:
            super().keyPressEvent(event)

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        if not self.result:
            return
        lanes = lanes_of(self.result)
        height = (area.height() - FOOT) / len(lanes)
        for number, lane in enumerate(lanes):
            top, width = number * height, area.width() / len(lane)
            for column, series in enumerate(lane):
                align, colour = RIGHT if column else LEFT, getattr(look.colours, series.colour)
                figure = QRectF(column * width + 4, top + 2, width - 8, 38)
                sketch.text(figure, self._text(series), colour, 34, align, bold=True)
                name = "┅ " * column + series.name
                sketch.text(QRectF(figure.left(), top + 38, figure.width(), 16), name, colour, 13, align)
            self._draw_lane(sketch, lane, QRectF(GUTTER, top + HEAD + 3, area.width() - GUTTER, height - HEAD - 9))
        self._draw_foot(sketch, self.result, QRectF(0, area.bottom() - FOOT, area.width(), FOOT))

    def _text(self, series: Series) -> str:
        value = series.value(self.history[self.place]) if self.history else None
        return "–" if value is None else series.text(value)

    def _draw_lane(self, sketch: Sketch, lane: list[Series], box: QRectF) -> None:
        c = look.colours
        sketch.box(box, c.shade, radius=4)
        if not self.history:
            return
        values = [[series.value(each) or 0 for each in self.history] for series in lane]
        is_share = lane[0].text is percent
        low = min(0.9, math.floor(10 * min(map(min, values))) / 10) if is_share else 0
        high = 1 if is_share else max(1, *map(max, values))
        xs = [self.x_of(each.round) for each in self.history]
        for value, edge in ((high, box.top() + 5), (low, box.bottom() - 5)):
            text = f"{value:.0%}" if is_share else f"{value:,.0f}"
            sketch.text(QRectF(0, edge - 6, GUTTER - 3, 12), text, c.faint, 10, RIGHT)
        sketch.line(QPointF(xs[self.place], box.top()), QPointF(xs[self.place], box.bottom()), c.read, 1.5)
        for number, (series, own) in enumerate(zip(lane, values, strict=True)):
            ys = [box.bottom() - 5 - (box.height() - 10) * (value - low) / (high - low) for value in own]
            spans = zip(pairwise([*xs, box.right() - SIDE]), ys, strict=True)
            colour = getattr(c, series.colour)
            sketch.style(None, colour, 2, dashed=number > 0)
            sketch.painter.drawPolyline([QPointF(x, y) for ends, y in spans for x in ends])
            sketch.dot(QPointF(xs[self.place], ys[self.place]), 4.5, colour, c.paper, 1.5)

    def _draw_foot(self, sketch: Sketch, result: ClimbResult, box: QRectF) -> None:
        c, effort = look.colours, result.effort
        if not self.history:
            return
        axis = QRectF(GUTTER, box.top() - 4, box.width() - GUTTER - 2, 14)
        sketch.text(axis, "round 1", c.faint, 11, LEFT)
        sketch.text(axis, f"{max(2, result.round):,}", c.faint, 11, RIGHT)
        for tick in (10**power for power in range(1, 10)):
            if axis.left() + 62 < (x := self.x_of(tick)) < axis.right() - 30 - 9 * len(str(result.round)):
                sketch.text(QRectF(x - 25, axis.top(), 50, 14), f"{tick:,}", c.faint, 11)
        saved = effort.saved / max(1, effort.saved + effort.episodes)
        lines = f"{effort.episodes:,} episodes run", f"{effort.saved:,} saved by task lists ({saved:.0%})"
        for number, line in enumerate(lines if effort.saved else [f"{effort.changes:,} changes tried"]):
            sketch.text(
                QRectF(box.left() + 4, box.top() + 22 + 19 * number, box.width() - 8, 18), line, c.ink, 14, LEFT
            )
