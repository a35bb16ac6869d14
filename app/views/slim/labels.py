"""Where a net's names, totals and weights are written, so that none covers another."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from levinscope.app.ui.picture import RIGHT, Sketch, around, text_width
from levinscope.app.ui.theme import font, look
from levinscope.app.views.slim.geometry import Geometry
from levinscope.engine.core.jit import Floats
from levinscope.engine.core.text import counted, signed
from levinscope.engine.slim.layout import Layout
from levinscope.engine.slim.net import GIVEN, Net

FEW = 12  # neurons, which are drawn large enough for short names
MOST_NAMES = 60  # neurons in sight; with more, only those large enough to hold a name have one
ROOMY_RADIUS = 12  # a smaller input or output has its name beside it, if there is room
NAMED_RADIUS = 9  # pixels
LONGEST_NAME = 28  # letters
SHORT_NAME = 6  # letters, which fit inside a neuron
INSIDE_TEXT = 10  # the least size of a name within its neuron, or close by
SIDE_TEXT = 15  # the size of a name beside its neuron, where there is room
MOST_MARGIN = 0.24  # of the picture's width, for the names on one side
TOTAL = "Σ −0.000"  # room is kept for a total as wide as this
LEVEL = "level −0.0000"  # as wide as an input's level gets
SHARES = (0.3, 0.5, 0.68, 0.18, 0.4, 0.6, 0.8, 0.24, 0.45, 0.74)  # of a wire's length, at which its tag is tried


class Tag(NamedTuple):
    text: str
    colour: str
    bold: bool = False


class Name(NamedTuple):
    """One that is written outside its neuron."""

    text: str
    rect: QRectF
    size: int


def rounded(number: float) -> str:
    """Three digits are enough for a label, but a total just short of the threshold must not read as 0.5."""
    short = float(f"{number:.3g}")
    return signed(number if short == 0.5 or abs(number) >= 100 else short)


def weight_text(weight: float) -> str:
    return ("+" if weight > 0 else "") + rounded(weight)


def shortened(name: str) -> str:
    """The middle is left out, since names such as `colour=red` and `colour=blue` differ at their ends."""
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def within_names(area: QRectF, net: Net, layout: Layout) -> QRectF:
    """What is left of a picture's area between the long names of the inputs and those of the outputs."""
    if not layout.in_rows and len(net.neurons) > MOST_NAMES:
        return area

    def margin(roles: tuple[str, ...], extra: float) -> float:
        longest = sorted((each.name for each in net.neurons if each.role in roles), key=len)[-5:]
        if not layout.in_rows and len(net.neurons) <= FEW and all(len(name) <= SHORT_NAME for name in longest):
            return 0
        widest = max((text_width(shortened(name), SIDE_TEXT) for name in longest), default=0)
        return max(0, min(MOST_MARGIN * area.width(), widest) + extra)

    if not layout.in_rows:
        return area.adjusted(margin(("bias", "input"), -5), 0, -margin(("output", "halt"), 0), 0)
    left = max(margin(("bias", "input"), 0), 90 * bool(layout.folded.any()))
    return area.adjusted(left, 0, -margin(("output", "halt"), 14 + text_width(TOTAL, 10) * bool(net.examples)), 0)


class Labels:
    """Good for one geometry."""

    def __init__(self, geometry: Geometry, area: QRectF, on_stage: bool = False) -> None:
        """`on_stage`, a label is rather left out than written small or over another."""
        self._smallest, self._may_drop = (INSIDE_TEXT, True) if on_stage else (7, geometry.layout.in_rows)
        self._area = area
        self._geometry, self._neurons = geometry, geometry.circuit.net.neurons
        self._edges = area.left(), area.right()
        self._shown = np.flatnonzero(geometry.inside(area) & ~geometry.layout.folded)
        self._xy, self._radii = geometry.xy[self._shown], geometry.radii[self._shown]
        self.few = len(self._shown) <= MOST_NAMES * (4 if geometry.layout.in_rows else 1)
        self.named = self.few or geometry.radius * look.zoom >= NAMED_RADIUS
        self._spots: dict[int, Floats] = {}
        self._totals: dict[int, tuple[QPointF, bool]] = {}

    @cached_property
    def names(self) -> dict[int, Name | None]:
        """Of the neurons that do not hold theirs. None where there is no room for it at all."""
        roles = {index: self._neurons[index].role for index in self._shown.tolist()} if self.named else {}
        outside = [i for i, role in roles.items() if (self.few or role in ("output", "halt")) and not self._holds(i)]
        names = {index: self._beside(index) for index in outside}
        for index in () if self._geometry.layout.in_rows else outside:
            names[index] = names[index] or self._close_by(index, [name.rect for name in names.values() if name])
        return names

    @cached_property
    def _largest_input_text(self) -> int:
        """Columns of inputs have little room between them, and the outermost is written like the rest."""
        columns = {round(self._geometry.xy[i, 0]) for i in self._shown.tolist() if self._neurons[i].role in GIVEN}
        return 12 if len(columns) > 1 else SIDE_TEXT

    def draw_name(self, sketch: Sketch, index: int, ink: str) -> None:
        c, r = look.colours, self._geometry.radii[index]
        if name := self.names.get(index):
            sketch.box(name.rect, c.paper, radius=3)
            sketch.text(name.rect, name.text, c.ink if ink == c.paper else ink, name.size)
        elif self.named and index not in self.names and not self._geometry.layout.folded[index] and self._holds(index):
            inside = around(self._geometry.centre(index), 1.8 * r, r)
            sketch.text(inside, self._neurons[index].name, ink, max(INSIDE_TEXT + 1, r * 0.66), bold=ink == c.paper)

    def draw_totals(self, sketch: Sketch, totals: Mapping[int, Tag]) -> None:
        for index, rect in self.total_rects(totals).items():
            sketch.tag(rect.center(), totals[index].text, totals[index].colour, self._total_size(index))

    def total_rects(self, totals: Mapping[int, Tag]) -> dict[int, QRectF]:
        """Where labels may go, any but the first is left out if it would cover a name, a neuron or a total."""
        placed: dict[int, QRectF] = {}
        for index, tag in totals.items():
            rect = self.total_rect(index, tag.text)
            inner = rect.adjusted(2, 1, -2, -1)
            may_go = self._may_drop and placed
            if not (may_go and (self._covers(inner, index) or any(map(inner.intersects, placed.values())))):
                placed[index] = rect
        return placed

    def total_rect(self, index: int, text: str = TOTAL) -> QRectF:
        (point, below), size = self._total_place(index), self._total_size(index)
        width = text_width(text, size) + 6
        return around(point + QPointF(0 if below else width / 2, 0), width, size + 3)

    def draw_fold(self, sketch: Sketch) -> None:
        if (folded := self._geometry.xy[self._geometry.layout.folded]).size:
            left, middle = folded[:, 0].min(), folded[:, 1].mean()
            room = QRectF(left - 118, middle - 8, 110, 16)
            sketch.text(room, counted(len(folded), "unused input"), look.colours.faint, 11, RIGHT)

    def draw_wire_tags(self, sketch: Sketch, tags: Mapping[int, Tag], size: float) -> None:
        for wire, rect in self.wire_tag_rects(tags, round(size)).items():
            sketch.tag(rect.center(), tags[wire].text, tags[wire].colour, size, tags[wire].bold)

    def wire_tag_rects(self, tags: Mapping[int, Tag], size: int) -> dict[int, QRectF]:
        """Each takes the clearest spot on its wire. Where labels may go, any but the first needs a clear one."""
        placed: dict[int, QRectF] = {}
        taken = np.vstack([self._occupied, np.zeros((len(tags), 4))]) if tags else np.zeros((0, 4))
        for number, (wire, tag) in enumerate(tags.items()):
            half = np.array([text_width(tag.text, size, True) + 6, size + 3]) / 2
            spots = self._spots_on(wire)
            covered = (half + taken[:, 2:] - np.abs(spots[:, None] - taken[:, :2])).clip(0).prod(axis=2).sum(axis=1)
            if not (covered.min() and number and self._may_drop):
                x, y = spots[covered.argmin()]
                taken[len(self._occupied) + number] = x, y, *half
                placed[wire] = around(QPointF(x, y), 2 * half[0], 2 * half[1])
        return placed

    def _spots_on(self, wire: int) -> Floats:
        if wire not in self._spots:
            circuit, path = self._geometry.circuit, self._geometry.path(wire)
            shares = (0.5,) if circuit.source[wire] == circuit.wiring.target[wire] else SHARES
            self._spots[wire] = np.array([path.pointAtPercent(share).toTuple() for share in shares])
        return self._spots[wire]

    @cached_property
    def _occupied(self) -> Floats:
        """The neurons, their names and their totals, each as a centre and half a width and height."""
        if not self.named or len(self._shown) > 4 * MOST_NAMES:
            return np.zeros((0, 4))
        rects = [name.rect for name in self.names.values() if name]
        has_levels = bool(self._geometry.circuit.net.encoding or self._geometry.circuit.net.world)
        for index in self._shown.tolist():
            if (is_given := self._neurons[index].role in GIVEN) and not has_levels:
                continue
            rects.append(self.total_rect(index, LEVEL if is_given else TOTAL))
        boxes = [(rect.center().x(), rect.center().y(), rect.width() / 2, rect.height() / 2) for rect in rects]
        neurons = np.column_stack([self._xy, 0.9 * self._radii, 0.9 * self._radii])
        return np.vstack([neurons, np.reshape(boxes, (-1, 4))])

    def _holds(self, index: int) -> bool:
        neuron, r = self._neurons[index], self._geometry.radii[index]
        if self._geometry.layout.in_rows and neuron.role != "hidden":
            return False
        if self.few and neuron.role != "hidden" and r < ROOMY_RADIUS and self._beside(index):
            return False
        return bool(text_width(neuron.name, INSIDE_TEXT, True) <= 1.8 * r - 1 and r >= 6)

    def _beside(self, index: int) -> Name | None:
        """To the left of what is given and to the right of an answer."""
        neuron, r, centre = self._neurons[index], self._geometry.radii[index], self._geometry.centre(index)
        text, offsets = shortened(neuron.name), self._xy - centre.toTuple()
        in_rows, side = self._geometry.layout.in_rows, -1 if neuron.role in GIVEN else 1
        if neuron.role != "hidden":
            column = (np.abs(offsets[:, 0]) < r) & (self._shown != index)
            pitch = np.abs(offsets[column, 1]).min(initial=np.inf)
            gap = r + 5 if side < 0 else 1.12 * r + 10  # an answer may have a ring, and the frame of a group
            beside = (side * offsets[:, 0] > r) & (np.abs(offsets[:, 1]) < SIDE_TEXT / 2 + self._radii)
            to_edge = centre.x() - self._edges[0] if side < 0 else self._edges[1] - centre.x()
            room = (side * offsets[beside, 0] - self._radii[beside] - 2).min(initial=to_edge)
            room -= gap + (text_width(TOTAL, 10) if side > 0 and in_rows and self._geometry.circuit.net.examples else 0)
            most = self._largest_input_text if side < 0 else SIDE_TEXT
            size = int(min(most, pitch - 2, max(INSIDE_TEXT, SIDE_TEXT * room / text_width(text, SIDE_TEXT))))
            width = min(room, text_width(text, size) + 2) if size >= self._smallest else 0
            if width > (8 if in_rows else text_width(text, max(1, size))):
                text = QFontMetricsF(font(size)).elidedText(text, Qt.TextElideMode.ElideMiddle, width)
                return Name(text, around(centre + QPointF(side * (gap + width / 2), 0), width, size + 2), size)
        return None

    def _close_by(self, index: int, taken: list[QRectF]) -> Name | None:
        """Above its neuron, or on whichever side it covers no neuron and no other name."""
        text, centre = shortened(self._neurons[index].name), self._geometry.centre(index)
        size, ring = INSIDE_TEXT + 1, 1.12 * self._geometry.radii[index] + 3
        width, height = text_width(text, size) + 4, size + 2
        across, down = ring + width / 2, ring + height / 2
        rects = [
            around(centre + QPointF(*to), width, height) for to in ((0, -down), (-across, 0), (across, 0), (0, down))
        ]
        clear = (
            rect
            for rect in rects
            if self._area.contains(rect) and not (self._on_a_neuron(rect, index) or any(map(rect.intersects, taken)))
        )
        rect = next(clear, None if self._may_drop else rects[0])
        return Name(text, rect, size) if rect else None

    def _total_size(self, index: int) -> int:
        r = self._geometry.radii[index]
        return round(max(10 if r > 6 else min(10, self._smallest + 1), min(16, r * 0.55)))

    def _total_place(self, index: int) -> tuple[QPointF, bool]:
        """Its centre below the neuron if there is room there, and else its left end, beside it."""
        if index not in self._totals:
            r, centre, size = self._geometry.radii[index], self._geometry.centre(index), self._total_size(index)
            below = around(centre + QPointF(0, 1.12 * r + 4.5 + size / 2), text_width(TOTAL, size), size + 3)
            in_a_row = self._geometry.layout.in_rows and self._neurons[index].role != "hidden"
            if not (in_a_row or self._covers(below, index)):
                self._totals[index] = below.center(), True
            else:
                name = self.names.get(index)
                after = name.rect.right() if name and name.rect.left() > centre.x() else centre.x() + 1.12 * r + 3
                self._totals[index] = QPointF(after, centre.y()), False
        return self._totals[index]

    def _covers(self, rect: QRectF, own: int) -> bool:
        """Whether it lies on a name, or on another neuron than `own` or that neuron's ring."""
        return self._on_a_neuron(rect, own) or any(name and name.rect.intersects(rect) for name in self.names.values())

    def _on_a_neuron(self, rect: QRectF, own: int) -> bool:
        rings = 1.12 * self._radii + np.minimum(3, self._radii / 5)
        reach = np.array([rect.width(), rect.height()]) / 2 + rings[:, None]
        touched = (np.abs(self._xy - rect.center().toTuple()) < reach).all(axis=1) & (self._shown != own)
        return bool(touched.any())
