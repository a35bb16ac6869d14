"""The picture of a net: zoom, pan, and the gestures that select and edit."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainterPath, QWheelEvent

from levinscope.app.ui.picture import Picture, Sketch, sentence_height, text_width
from levinscope.app.ui.theme import look
from levinscope.app.ui.wheel import notches
from levinscope.app.ui.widgets import is_presented
from levinscope.app.views.slim.geometry import Frame, Geometry
from levinscope.app.views.slim.labels import within_names
from levinscope.app.views.slim.painter import UNMARKED, NetPainter, Overlay
from levinscope.engine.slim.episode import Circuit
from levinscope.engine.slim.layout import Layout, layout_of
from levinscope.engine.slim.moment import Moment, answer_in_brief, at_rest, described
from levinscope.engine.slim.net import Net

RIM = 8
HOW_TO_BUILD = "Double-click to add a neuron. Drag from a neuron's rim, or with Shift, to connect it."


class Canvas(Picture):
    picked = Signal(object, object)  # a neuron or None, a wire or None
    activated = Signal(tuple)  # a double click, at a place in the net's coordinates
    menu_asked = Signal(QPoint, tuple)
    dragged = Signal(int, tuple)  # a neuron, and by how much
    joined = Signal(int, int)

    def __init__(self, editable: bool = True) -> None:
        super().__init__("Net", 200)
        self._editable = editable
        self.moment: Moment | None = None
        self.only_trace = False
        self._circuit: Circuit | None = None
        self._framed = np.zeros((1, 2))
        self._layout = Layout(self._framed, np.zeros(1, bool))
        self._zoom, self._pan = 1.0, QPointF()
        self.overlay: Overlay | None = None
        self.marks = UNMARKED
        self._grip: QPointF | None = None  # where the button went down
        self._held: int | None = None
        self._gesture = ""
        self._joining = False
        self._pointer = QPointF()
        self._painter: NetPainter | None = None

    def show_circuit(self, circuit: Circuit, layout: Layout | None = None) -> None:
        self._circuit, self._layout, self._painter = circuit, layout or layout_of(circuit.net), None
        self.marks = UNMARKED

    def show_moment(self, moment: Moment) -> None:
        self.moment = moment
        self.describe()
        self.update()

    def describe(self) -> None:
        """Puts what the picture shows into words, for a screen reader."""
        if self.moment:
            sentence = (self.overlay or self.moment).sentence
            self.setAccessibleDescription(f"{sentence} {described(self.moment, self.marks.neuron, self.marks.wire)}")

    def show_only_trace(self, only: bool) -> None:
        self.only_trace = only
        self.restyle()

    def show_still(self, net: Net, overlay: Callable[[Circuit], Overlay]) -> None:
        """The net alone, with no episode under way."""
        circuit = Circuit(net)
        self.show_circuit(circuit)
        self.overlay = overlay(circuit)
        self.show_moment(at_rest(circuit))

    def fit(self, also: Sequence[Sequence[float]] = ()) -> None:
        """Takes in the net, and any other points. A net of a few neurons is given room to grow."""
        points = self._layout.points
        corner = points.max(axis=0)
        room = [corner - [6, 0], corner + [0, 4]] if len(points) < 3 else []  # noqa: RUF005
        self._framed, self._zoom, self._pan = np.array([*points, *room, *also]), 1.0, QPointF()
        self.restyle()

    @property
    def stage(self) -> QRectF:
        return self.area.adjusted(0, 0, 0, -sentence_height(self.area))

    @property
    def painter(self) -> NetPainter:
        assert self._circuit
        if not self._painter or self._painter.area != self.stage:
            area = within_names(self.stage, self._circuit.net, self._layout)
            pan = self._pan + (area.center() - self.stage.center()) * (self._zoom - 1)  # zooms about the stage
            frame = Frame(self._framed, area, self._zoom, pan, self._layout.in_rows)
            geometry = Geometry(self._circuit, self._layout, frame)
            self._painter = NetPainter(geometry, self.stage, self.only_trace, is_presented(self))
        return self._painter

    def zoom_by(self, factor: float, pivot: QPointF | None = None) -> None:
        factor = max(0.3, min(200, self._zoom * factor)) / self._zoom
        offset = (pivot or self.stage.center()) - self.stage.center()
        self._zoom, self._pan = self._zoom * factor, offset + (self._pan - offset) * factor
        self.restyle()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.25 ** notches(event).y(), self.point(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, geometry = self.point(event), self.painter.geometry
        self._held = geometry.neuron_at(point, RIM) if self._editable else None
        self._grip = self._pointer = point
        self._gesture = ""
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        rim = 0 if self._held is None else 0.2 * geometry.radii[self._held]
        self._joining = shift or geometry.neuron_at(point, -rim) is None
        if event.button() == Qt.MouseButton.RightButton:
            self._grip = None
            self._pick(point)
            self.menu_asked.emit(event.position().toPoint(), geometry.frame.to_net(point))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, geometry = self.point(event), self.painter.geometry
        if self._grip is None or (not self._gesture and (point - self._grip).manhattanLength() < 5):
            return
        if not self._gesture:
            self._gesture = "pan" if self._held is None else "join" if self._joining else "move"
        shift, self._pointer = point - self._pointer, point
        if self._gesture == "pan":
            self._pan += shift
            self.restyle()
        elif self._gesture == "move":
            self._layout = self._layout._replace(points=self._layout.points.copy())
            self._layout.points[self._held] += np.array(shift.toTuple()) / geometry.frame.scale
            self.restyle()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        grip, gesture, geometry = self._grip, self._gesture, self.painter.geometry
        self._grip, self._gesture = None, ""
        if grip is not None and not gesture:
            self._pick(grip)
        elif grip is not None and gesture == "move":
            self.dragged.emit(self._held, tuple(np.array((self._pointer - grip).toTuple()) / geometry.frame.scale))
        elif gesture == "join" and (target := geometry.neuron_at(self.point(event))) is not None:
            self.joined.emit(self._held, target)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pick(self.point(event))
        self.activated.emit(self.painter.geometry.frame.to_net(self.point(event)))

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        if not self.moment:
            return
        self.painter.draw(sketch, self.moment, self.overlay, self.marks)
        if self._gesture == "join" and self._held is not None:
            path = QPainterPath(self.painter.geometry.centre(self._held))
            path.lineTo(self._pointer)
            sketch.arrow(path, look.colours.label, 2)
        blank = not self.moment.episode.net.connections and not self.overlay
        sentence = HOW_TO_BUILD if blank else (self.overlay or self.moment).sentence
        if is_presented(self) and not self.overlay and (answer := answer_in_brief(self.moment)):
            _draw_answer(sketch, area, sentence, answer)
        else:
            sketch.sentence(area, sentence)

    def _pick(self, point: QPointF) -> None:
        neuron = self.painter.geometry.neuron_at(point)
        self.picked.emit(neuron, self.painter.geometry.wire_at(point) if neuron is None else None)

    def restyle(self) -> None:
        self._painter = None
        self.update()


def _draw_answer(sketch: Sketch, area: QRectF, sentence: str, answer: str) -> None:
    """Large, at the end of the sentence's strip."""
    c, height = look.colours, sentence_height(area)
    width = min(area.width() / 3, text_width(answer, round(0.7 * height), bold=True) + 24)
    strip = QRectF(area.left(), area.bottom() - height, area.width(), height)
    sketch.box(strip, c.paper)
    sketch.paragraph(strip.adjusted(8, 0, -width - 8, 0), sentence, c.ink, round(height / 2.45))
    strip.setLeft(area.right() - width)
    sketch.box(strip, c.next_fill, radius=6)
    sketch.text(strip.adjusted(6, 0, -6, 0), answer, c.next, 0.7 * height, bold=True)
