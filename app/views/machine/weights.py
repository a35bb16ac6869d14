"""The weights as bars over the outline of the target, with their values below."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, QSizeF, Signal
from PySide6.QtGui import QMouseEvent

from levinscope.app.ui.picture import LEFT, Picture, Sketch, around, text_width
from levinscope.app.ui.readout import Readout
from levinscope.app.ui.theme import look
from levinscope.app.ui.weight_bars import Bars
from levinscope.engine.core.text import signed
from levinscope.engine.machine.moment import Moment
from levinscope.engine.machine.tasks import Task

VALUES_HEIGHT, MOST_VALUES = 17, 40


class Weights(Picture):
    weight_clicked = Signal(int, QPoint)

    def __init__(self) -> None:
        super().__init__("Weights")
        self.moment: Moment | None = None
        self.task: Task | None = None
        self.watched: frozenset[int] = frozenset()
        self.lit: set[int] = set()  # the weights that a value came through
        self._target = np.zeros(1, np.int64)
        self.readout = Readout(self, "Weight values", self._weight_in_words)

    def show_moment(self, moment: Moment | None, task: Task | None) -> None:
        if task is not self.task:
            self._target = np.array(task.target if task else [0], np.int64)
        self.moment, self.task = moment, task
        self.readout.show_lines(len(moment.state.weights) if moment else 0)
        self.setAccessibleDescription("; ".join(map(self._weight_in_words, moment.weights_written if moment else ())))
        self.update()

    def _weight_in_words(self, index: int) -> str:
        if not (moment := self.moment) or index >= len(moment.state.weights):
            return ""
        words = [f"weight {index + 1}: {signed(moment.state.weights[index])}"]
        words += ["not written"] * (not moment.state.touched[index])
        words += ["just written"] * (index in moment.weights_written)
        if self.task and index < len(self._target):
            words.append(f"target {signed(self._target[index])}")
        return ", ".join(words)

    def room_needed(self) -> QSizeF:
        return QSizeF(220, 70)

    def room_on_stage(self) -> QSizeF:
        return QSizeF(700, 130)

    def bars(self, moment: Moment) -> Bars:
        weights = moment.state.weights
        area = self.area.adjusted(34, 18, -4, -16 - VALUES_HEIGHT)
        return Bars(area, len(weights), weights, self._target[: len(weights)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.moment:
            self.weight_clicked.emit(self.bars(self.moment).at(self.point(event))[0], event.position().toPoint())

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        if not (moment := self.moment):
            return
        c, bars, weights = look.colours, self.bars(moment), moment.state.weights
        zero = bars.y_of(0)
        sketch.line(QPointF(bars.area.left(), zero), QPointF(bars.area.right(), zero), c.line)
        outline = bars.rects(self._target[: len(weights)]) if self.task else []
        sketch.boxes(outline, None, c.line)
        sketch.boxes(bars.rects(weights, np.flatnonzero(moment.state.touched)), c.ink)
        if self.task:
            wrong = np.flatnonzero(weights[: len(self._target)] != self._target[: len(weights)])
            sketch.boxes(bars.rects(weights, wrong[moment.state.touched[wrong] > 0]), c.faint)
            if len(self.task.on_bits) <= 150:
                for index in self.task.on_bits[self.task.on_bits < len(weights)].tolist():
                    sketch.head(QPointF(bars.x_of(index), bars.area.bottom() + 5), QPointF(0, -1), 7, c.faint)
        for index in self.watched:
            sketch.box(around(QPointF(bars.x_of(index), bars.area.bottom() + 9), 9, 9), c.alarm, c.paper)
        sketch.boxes(bars.rects(weights, np.array(sorted(self.lit), np.int64)), c.read)
        bars.draw_scale(sketch)
        _draw_values(sketch, bars, moment)
        if written := moment.weights_written:
            sketch.boxes(bars.rects(weights, np.array(written)), c.written)
            values = weights[written.start : written.stop]
            named = f"weights {written.start + 1} to {written.stop}" if len(written) > 1 else f"weight {written.stop}"
            label = f"{named} = {', '.join(map(signed, values))}"
            if (half := text_width(label, 12, True) / 2 + 4) > area.width() / 2:
                label, half = named, text_width(named, 12, True) / 2 + 4
            x = min(area.right() - half, max(bars.area.left() + half, bars.x_of(written[-1])))
            sketch.tag(QPointF(x, bars.y_of(max(0, int(values.max()))) - 10), label, c.written, 12, bold=True)


def _draw_values(sketch: Sketch, bars: Bars, moment: Moment) -> None:
    """Each under its bar if all fit there, and otherwise a list of the last ones written."""
    state, ink = moment.state, look.colours.ink
    strip = QRectF(bars.area.left(), bars.area.bottom() + 15, bars.area.width(), VALUES_HEIGHT)
    written = np.flatnonzero(state.touched)[-MOST_VALUES:].tolist()
    texts = [signed(state.weights[index]) for index in written]
    if len(state.weights) <= MOST_VALUES and all(text_width(text, 12, False, True) + 4 < bars.pitch for text in texts):
        for index, text in zip(written, texts, strict=True):
            place = around(QPointF(bars.x_of(index), strip.center().y()), bars.pitch, VALUES_HEIGHT)
            sketch.text(place, text, ink, 14, mono=True)
        return
    heading = "written: "  # without it, the list would pass for the bars' axis
    room = strip.width() / text_width("0", 13, False, True) - len(heading + "… ")
    while len(texts) > 1 and len(", ".join(texts)) > room:
        del texts[0]
    if texts:
        left_out = "… " * (len(texts) < int(state.touched.sum()))
        sketch.text(strip, heading + left_out + ", ".join(texts), ink, 13, LEFT, mono=True)
