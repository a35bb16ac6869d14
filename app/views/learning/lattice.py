"""A net in its three dimensions, with each subtask's neurons in a colour and a number of their own."""

import math
from itertools import combinations, product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from levinscope.app.ui.picture import Picture, Sketch, around, sentence_height
from levinscope.app.ui.theme import look
from levinscope.engine.core.jit import Floats
from levinscope.engine.slim.learning.placing import SIDE, SITES
from levinscope.engine.slim.learning.subtasks import PlacedNet

COLOURS = ("read", "written", "next", "label", "alarm")  # by subtask
CORNERS = np.array(list(product((0, SIDE - 1), repeat=3)))
EDGES = [(a, b) for a, b in combinations(range(len(CORNERS)), 2) if (CORNERS[a] != CORNERS[b]).sum() == 1]
TILT = 0.35  # radians
TURNS = {Qt.Key.Key_Left: -0.1, Qt.Key.Key_Right: 0.1}


class Lattice(Picture):
    """Dragging or the arrow keys turn it."""

    activated = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.placed: PlacedNet | None = None
        self.turn, self._grip = 0.5, 0.0
        self.setToolTip("Drag to turn it. Double-click to step through the net.")

    def show_net(self, placed: PlacedNet | None) -> None:
        self.placed = placed
        self.update()

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        c, placed = look.colours, self.placed
        sketch.box(area, c.paper)
        room = area.adjusted(0, 0, 0, -sentence_height(area))
        scale = min(room.width(), room.height()) / (1.6 * (SIDE - 1))

        def points(seen: Floats) -> list[QPointF]:
            return [room.center() + QPointF(x, -y) * scale for x, y, _ in seen.tolist()]

        corners = points(self._seen(CORNERS))
        for a, b in EDGES:
            sketch.line(corners[a], corners[b], c.faint, 0.8, dashed=True)
        if not placed:
            sketch.sentence(area, "No net yet.")
            return
        seen = self._seen(np.array(SITES)[list(placed.best.sites)])
        at, owners = points(seen), _owners(placed)
        colours = [c.faint if owner is None else getattr(c, COLOURS[owner]) for owner in owners]
        for source, target, _ in placed.draft.wires:
            sketch.line(at[source], at[target], colours[source], max(1, scale / 22))
        radii = np.maximum(6.5, scale * (0.2 + 0.015 * seen[:, 2]))
        for neuron in np.argsort(seen[:, 2]).tolist():  # the nearest last, and largest
            sketch.dot(at[neuron], radii[neuron], colours[neuron], c.paper)
            gaps = np.hypot(*(seen[:, :2] - seen[neuron, :2]).T) * scale - radii
            is_covered = ((gaps < 0.8 * radii[neuron]) & (seen[:, 2] > seen[neuron, 2])).any()
            if (owner := owners[neuron]) is not None and not is_covered:
                size = max(10, 1.3 * radii[neuron])
                sketch.text(around(at[neuron], 2 * size, 2 * size), str(owner + 1), c.paper, size, bold=True)
        sketch.sentence(
            area,
            f"Seed {placed.seed}: a subtask's neurons lie {placed.spread:.1f} apart, and shuffled ones "
            f"{placed.shuffled_spread:.1f}. Grey ones serve several subtasks.",
        )

    def _seen(self, places: Floats) -> Floats:
        """To the right, upwards and towards the eye, from the lattice's centre."""
        x, y, z = (places - (SIDE - 1) / 2).T
        x, z = x * math.cos(self.turn) + z * math.sin(self.turn), z * math.cos(self.turn) - x * math.sin(self.turn)
        return np.column_stack([x, y * math.cos(TILT) - z * math.sin(TILT), z * math.cos(TILT) + y * math.sin(TILT)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = self.point(event).x()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.turn += (self.point(event).x() - self._grip) / 100
        self._grip = self.point(event).x()
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.activated.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in TURNS:
            self.turn += TURNS[Qt.Key(event.key())]
            self.update()
        else:
            super().keyPressEvent(event)


def _owners(placed: PlacedNet) -> list[int | None]:
    """For each neuron, the subtask that alone uses it."""
    users = [[n for n, used in enumerate(placed.members) if neuron in used] for neuron in range(len(placed.best.sites))]
    return [subtasks[0] if len(subtasks) == 1 else None for subtasks in users]
