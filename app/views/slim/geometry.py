"""Where a net's neurons and wires fall in a picture, under zoom and pan."""

import math
from itertools import starmap

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainterPath

from levinscope.engine.core.jit import Flags, Floats, Ints
from levinscope.engine.slim.episode import Circuit
from levinscope.engine.slim.layout import Layout
from levinscope.engine.slim.net import GIVEN

LARGEST_RADIUS = 44
LARGEST_IN_ROWS = 24
LARGEST_FOLDED = 3.5
MOST_KEPT_LINES = 50_000
MOST_STRETCH = 5  # of one axis against the other, to fill the picture


class Frame:
    """Maps a net's coordinates into a picture."""

    def __init__(self, points: Floats, area: QRectF, zoom: float, pan: QPointF, in_rows: bool = False) -> None:
        room = np.array([area.width(), area.height()])
        extent = np.ptp(points, axis=0)
        extent = np.maximum(extent, max(extent.max() / 6, 1e-9) if extent.any() else 6)
        radius = min(LARGEST_RADIUS, area.height() / 11, math.sqrt(room.prod() / len(points)) / 3)
        border = [2 * LARGEST_IN_ROWS + 8, 64] if in_rows else [4 * radius + 8, 2.3 * radius + 48]
        scale = np.maximum(room - border, 20) / extent
        self.scale = (scale if in_rows else np.minimum(scale, MOST_STRETCH * scale.min())) * zoom
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        self.origin = np.array((area.center() + pan).toTuple()) - middle * self.scale
        self.radius = _radius_among(points * self.scale, min(LARGEST_RADIUS, radius * zoom))

    def to_net(self, point: QPointF) -> tuple[float, float]:
        x, y = (np.array(point.toTuple()) - self.origin) / self.scale
        return float(x), float(y)


class Geometry:
    def __init__(self, circuit: Circuit, layout: Layout, frame: Frame) -> None:
        self.circuit, self.layout, self.frame = circuit, layout, frame
        self.xy = layout.points * frame.scale + frame.origin
        self.radii = self._radii_by_kind() if layout.in_rows else np.full(len(self.xy), frame.radius)
        self.radius = float(self.radii.max())
        self._lines: dict[int, QLineF] = {}
        self._paths: dict[int, QPainterPath] = {}

    def centre(self, neuron: int) -> QPointF:
        return QPointF(*self.xy[neuron].tolist())

    def lines(self, wires: Ints) -> list[QLineF]:
        """The wires as straight lines, for nets too large to draw with care."""
        if len(self._lines) > MOST_KEPT_LINES:
            self._lines.clear()
        new = np.array([wire for wire in wires.tolist() if wire not in self._lines], np.int64)
        ends = np.hstack([self.xy[self.circuit.source[new]], self.xy[self.circuit.wiring.target[new]]])
        self._lines.update(zip(new.tolist(), starmap(QLineF, ends.tolist()), strict=True))
        return [self._lines[wire] for wire in wires.tolist()]

    def path(self, wire: int) -> QPainterPath:
        if wire not in self._paths:
            self._paths[wire] = self._route(int(self.circuit.source[wire]), int(self.circuit.wiring.target[wire]))
        return self._paths[wire]

    def neuron_at(self, point: QPointF, slack: float = 2) -> int | None:
        distances = np.hypot(*(self.xy - point.toTuple()).T) - self.radii
        return int(distances.argmin()) if distances.min() <= slack else None

    def wire_at(self, point: QPointF) -> int | None:
        """The nearest along its real curve, of those whose straight line is near enough."""
        near = _distances(np.array(point.toTuple()), self.xy[self.circuit.source], self.xy[self.circuit.wiring.target])
        best, closest = None, 7.0
        for wire in sorted(np.argpartition(near, min(12, len(near) - 1))[:12].tolist(), key=near.item):
            curve = np.array([self.path(wire).pointAtPercent(i / 16).toTuple() for i in range(17)])
            if (distance := _distances(np.array(point.toTuple()), curve[:-1], curve[1:]).min()) < closest:
                best, closest = wire, distance
        return best

    def inside(self, area: QRectF) -> Flags:
        """Which neurons can be seen."""
        margin = self.radius * 2
        low, high = (
            np.array(area.topLeft().toTuple()) - margin,
            np.array(area.bottomRight().toTuple()) + margin,
        )
        return ((self.xy >= low) & (self.xy <= high)).all(axis=1)  # type: ignore[no-any-return]

    def _radii_by_kind(self) -> Floats:
        """Many inputs are drawn small, and the few classes beside them large."""
        neurons, folded = self.circuit.net.neurons, self.layout.folded
        given = np.array([neuron.role in GIVEN for neuron in neurons])
        hidden = np.array([neuron.role == "hidden" for neuron in neurons])
        radii, most = np.zeros(len(neurons)), min(LARGEST_IN_ROWS, *(self.frame.scale * [1.1, 0.62]))
        kinds = (folded, LARGEST_FOLDED), (given & ~folded, 0.7 * most), (hidden, most), (~given & ~hidden, most)
        for kind, largest in kinds:
            if kind.any():
                radii[kind] = _radius_among(self.xy[kind], largest)
        return radii

    def _route(self, source: int, target: int) -> QPainterPath:
        start, end, r = self.centre(source), self.centre(target), float(self.radii[target])
        in_a_row = self.layout.in_rows and self.circuit.net.neurons[source].role != "hidden"
        if source == target:
            reach = r + max(14, 1.2 * r)
            loop = (-0.6 * r, -0.8 * r), (-r, -reach), (r, -reach), (0.62 * r, -0.88 * r)
            first, *rest = (start + (QPointF(y, x) if in_a_row else QPointF(x, y)) for x, y in loop)
            path = QPainterPath(first)
            path.cubicTo(*rest)
            return path
        along = end - start
        length = math.hypot(along.x(), along.y()) or 1
        # A wire bends to pass its twin going the other way, or a neuron in its way.
        firsts = self.circuit.wiring.first
        bend = (
            min(0.16 * length, 1.1 * r + 8)
            if source in self.circuit.wiring.target[firsts[target] : firsts[target + 1]]
            else 0
        )
        gaps = _distances(self.xy, self.xy[source], self.xy[target])
        gaps[[source, target]] = gaps[self.layout.folded] = math.inf
        if self.layout.in_rows:  # a wire that leaves a column at a slant passes close to the next in it
            gaps[self.xy[:, 0] < min(start.x(), end.x()) + 1] = math.inf
        nearest = (gaps / self.radii).argmin()
        if in_a_row and abs(along.x()) < 1:  # from one output to another, in an arc that keeps off their names
            bend = -(0.5 * length + 4 * r) if along.y() > 0 else 0.5 * length + 8 * r
        elif np.isfinite(gaps).sum() <= 58 and gaps[nearest] < 1.15 * self.radii[nearest]:
            dx, dy = self.xy[nearest] - self.xy[source]
            bend = 3.2 * self.radii[nearest] * (1 if bend or dx * along.y() - dy * along.x() < 0 else -1)
        control = (start + end) * 0.5 + QPointF(along.y(), -along.x()) * (bend / length)
        path = QPainterPath(_towards(start, control, self.radii[source]))
        path.quadTo(control, _towards(end, control, r + 3))
        return path


def _towards(start: QPointF, goal: QPointF, distance: float) -> QPointF:
    along = goal - start
    return start + along * min(1, distance / (math.hypot(along.x(), along.y()) or 1))


def _distances(points: Floats, starts: Floats, ends: Floats) -> Floats:
    """From points to line segments."""
    along, offset = ends - starts, points - starts
    share = np.clip((offset * along).sum(axis=-1) / np.maximum((along * along).sum(axis=-1), 1e-9), 0, 1)
    return np.linalg.norm(offset - share[..., None] * along, axis=-1)  # type: ignore[no-any-return]


def _radius_among(points: Floats, largest: float) -> float:
    """Where it can, this leaves room between two neurons for the upper one's total and the lower one's ring."""
    spacing = _spacing(points)
    return max(1.5, min(largest, 0.36 * spacing, max(13, (spacing - 26) / 2.24)))


def _spacing(points: Floats) -> float:
    """A typical distance to the nearest neighbour, from a sample."""
    sample = points[:: max(1, len(points) // 40)]
    x, y = points.T.copy()
    squares = ((x - a) ** 2 + (y - b) ** 2 for a, b in sample)
    nearest = np.sqrt([each.min(where=each > 0, initial=np.inf) for each in squares])
    return float(np.sort(nearest)[len(nearest) // 3])
