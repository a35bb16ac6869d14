"""The picture of a net, with zoom and pan."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QWheelEvent

from levinscope.app.slim.geometry import Frame, Geometry
from levinscope.app.slim.painter import NetPainter
from levinscope.app.window.picture import Picture, Sketch, sentence_height
from levinscope.engine.slim.episode import Circuit
from levinscope.engine.slim.layout import positions
from levinscope.engine.slim.moment import Moment


class Canvas(Picture):
    def __init__(self) -> None:
        super().__init__("Net", 200)
        self.moment: Moment | None = None
        self.only_trace = False
        self._circuit: Circuit | None = None
        self._points = self._framed = np.zeros((1, 2))
        self._zoom, self._pan = 1.0, QPointF()
        self._grip: QPointF | None = None
        self._painter: NetPainter | None = None

    def show_circuit(self, circuit: Circuit) -> None:
        self._circuit, self._points, self._painter = circuit, positions(circuit.net), None

    def show_moment(self, moment: Moment) -> None:
        self.moment = moment
        self.setAccessibleDescription(moment.sentence)
        self.update()

    def show_only_trace(self, only: bool) -> None:
        self.only_trace = only
        self.restyle()

    def fit(self) -> None:
        self._framed, self._zoom, self._pan = self._points, 1.0, QPointF()
        self.restyle()

    @property
    def stage(self) -> QRectF:
        return self.area.adjusted(0, 0, 0, -sentence_height(self.area))

    @property
    def painter(self) -> NetPainter:
        assert self._circuit
        if not self._painter or self._painter.area != self.stage:
            frame = Frame(self._framed, self.stage, self._zoom, self._pan)
            self._painter = NetPainter(Geometry(self._circuit, self._points, frame), self.stage, self.only_trace)
        return self._painter

    def zoom_by(self, factor: float, pivot: QPointF | None = None) -> None:
        factor = max(0.3, min(200, self._zoom * factor)) / self._zoom
        offset = (pivot or self.stage.center()) - self.stage.center()
        self._zoom, self._pan = self._zoom * factor, offset + (self._pan - offset) * factor
        self.restyle()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.25 ** (event.angleDelta().y() / 120), self.point(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = self.point(event) - self._pan

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            self._pan = self.point(event) - self._grip
            self.restyle()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        if self.moment:
            self.painter.draw(sketch, self.moment)
            sketch.sentence(area, self.moment.sentence)

    def restyle(self) -> None:
        self._painter = None
        self.update()
