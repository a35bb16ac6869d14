"""The net of a climb, with what its last improvement changed."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen

from levinscope.app.ui.picture import LEFT, Sketch, text_width
from levinscope.app.ui.theme import look
from levinscope.app.views.slim.canvas import Canvas
from levinscope.app.views.slim.labels import Tag, weight_text
from levinscope.app.views.slim.painter import MOST_ARROWS, MOST_WEIGHTS
from levinscope.engine.core.jit import Flags
from levinscope.engine.slim.climb.changes import Change
from levinscope.engine.slim.layout import HEIGHT, WIDTH

USUAL_SIZE = 640, 560  # in a larger picture everything grows
KEY_HEIGHT = 16


class ClimbingNet(Canvas):
    """What is kept is grey. The marks differ in their strokes as well as their colours."""

    def __init__(self) -> None:
        super().__init__(editable=False)
        self.change: Change | None = None
        self.sentence = ""

    def show_change(self, change: Change, anew: bool = False) -> None:
        """It keeps the user's zoom, unless it is `anew`."""
        self.change = change
        self.show_circuit(change.circuit, change.layout)
        if anew:
            self.fit()
        self._framed = np.vstack([change.layout.points, (0, 0), (WIDTH, HEIGHT + 1.3 * change.layout.folded.any())])
        self.say()

    def say(self, sentence: str = "") -> None:
        """In place of the change's own sentence."""
        self.sentence = sentence or (self.change.sentence if self.change else "")
        self.setAccessibleDescription(self.sentence)
        self.update()

    @property
    def zoom(self) -> float:
        return max(look.zoom, min(self.width() / USUAL_SIZE[0], self.height() / USUAL_SIZE[1]))

    @property
    def stage(self) -> QRectF:
        return super().stage.adjusted(0, 0, 0, -KEY_HEIGHT * 0.8)

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        if not (change := self.change):
            return
        c, kept = look.colours, ~(change.added | change.dropped | change.reweighted)
        self.painter.draw_groups(sketch)
        self._draw_dropped(sketch, change.dropped)
        styles = (kept, c.faint, 1.0), (change.reweighted, c.read, 1.2), (change.added, c.written, 1.7)
        for wires, colour, stress in styles:
            self._draw_wires(sketch, change, wires, colour, stress)
        if (~change.dropped).sum() <= MOST_WEIGHTS:
            weights = change.circuit.wiring.weight
            tags = {
                wire: Tag(weight_text(weights[wire]), colour, stress > 1)
                for wires, colour, stress in reversed(styles)
                for wire in np.flatnonzero(wires).tolist()
            }
            self.painter.labels.draw_wire_tags(sketch, tags, 13)
        self._draw_neurons(sketch, change)
        self.painter.labels.draw_fold(sketch)
        sketch.sentence(area, self.sentence)
        if len(change.added):
            self._draw_key(sketch)

    def _draw_wires(self, sketch: Sketch, change: Change, wires: Flags, colour: str, stress: float) -> None:
        """A wire is the thicker the more it weighs, and the more there are, the thinner and paler they all are."""
        geometry, weights, chosen = self.painter.geometry, change.circuit.wiring.weight, np.flatnonzero(wires)
        if not len(chosen):
            return
        usual = np.clip(9 / np.sqrt(len(weights)), 0.6, 2.0) * stress
        widths = usual * np.clip(np.sqrt(np.abs(weights) / np.median(np.abs(weights))), 0.6, 1.5)
        if len(weights) <= MOST_ARROWS / 2:
            for wire in chosen.tolist():
                sketch.arrow(geometry.path(wire), colour, widths[wire], dashed=weights[wire] < 0)
            return
        ink = QColor(colour)
        ink.setAlphaF(min(1.0, 0.65 * stress))
        for wire, line in zip(chosen.tolist(), geometry.lines(chosen), strict=True):
            style = Qt.PenStyle.DashLine if weights[wire] < 0 else Qt.PenStyle.SolidLine
            width = widths[wire] if len(weights) <= MOST_ARROWS else 0  # a hairline is far quicker to draw
            sketch.painter.setPen(QPen(ink, width, style))
            sketch.painter.drawLine(line)

    def _draw_dropped(self, sketch: Sketch, dropped: Flags) -> None:
        geometry, wires = self.painter.geometry, np.flatnonzero(dropped)
        ink = QColor(look.colours.alarm)
        ink.setAlpha(150 if len(wires) <= 8 else 70)
        if len(wires) > MOST_WEIGHTS / 2:
            sketch.painter.setPen(QPen(ink, 0, Qt.PenStyle.DotLine))
            sketch.painter.drawLines(geometry.lines(wires))
            return
        for path in map(geometry.path, wires.tolist()):
            sketch.painter.strokePath(path, QPen(ink, 1.5, Qt.PenStyle.DotLine))
            _cross(sketch, path.pointAtPercent(0.57))

    def _draw_neurons(self, sketch: Sketch, change: Change) -> None:
        c, circuit = look.colours, change.circuit

        def touched_by(wires: Flags) -> set[int]:
            return {*circuit.source[wires].tolist(), *circuit.wiring.target[wires].tolist()}

        now, before = touched_by(~change.dropped), touched_by(~change.added)
        for index in np.flatnonzero(self.painter.geometry.inside(self.stage)).tolist():
            if index in now:
                style = (c.shade, c.ink, c.ink) if index in before else (c.written_fill, c.written, c.written)
            else:
                style = (c.paper, c.alarm, c.alarm) if index in before else (c.paper, c.line, c.faint)
            self.painter.draw_neuron(sketch, index, *style)

    def _draw_key(self, sketch: Sketch) -> None:
        c, solid = look.colours, Qt.PenStyle.SolidLine
        entries = (
            ("added", QPen(QColor(c.written), 3.4, solid)),
            ("reweighted", QPen(QColor(c.read), 2.2, solid)),
            ("dropped", QPen(QColor(c.alarm), 1.5, Qt.PenStyle.DotLine)),
            ("negative", QPen(QColor(c.faint), 1.5, Qt.PenStyle.DashLine)),
        )
        widths = [text_width(word, 11) + 44 for word, _ in entries]
        x, y = self.stage.center().x() - sum(widths) / 2, self.stage.bottom()
        for (word, pen), width in zip(entries, widths, strict=True):
            sketch.painter.setPen(pen)
            sketch.painter.drawLine(QPointF(x + 6, y), QPointF(x + 30, y))
            sketch.text(QRectF(x + 36, y - KEY_HEIGHT / 2, width, KEY_HEIGHT), word, c.faint, 11, LEFT)
            x += width


def _cross(sketch: Sketch, centre: QPointF) -> None:
    for arm in (QPointF(4, 4), QPointF(4, -4)):
        sketch.line(centre - arm, centre + arm, look.colours.alarm, 2)
