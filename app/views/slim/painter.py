"""Draws a net at one moment of an episode."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from levinscope.app.ui.picture import Sketch, around
from levinscope.app.ui.theme import look
from levinscope.app.views.slim.geometry import Geometry
from levinscope.app.views.slim.labels import Labels, Tag, rounded, shortened, weight_text
from levinscope.engine.core.jit import Flags, Ints
from levinscope.engine.debugger.net import Marks
from levinscope.engine.slim.moment import Moment
from levinscope.engine.slim.net import GIVEN

MOST_ARROWS = 150  # with more wires in sight, they are plain lines
MOST_WEIGHTS = 45  # with more, only the lit ones show their weights
FEW_LINES = 400  # more are hairlines, which are far quicker to draw and leave gaps between them
MOST_LINES = 12_000  # of one colour; more would only fill the picture, so an even sample is drawn
MOST_SHAPES = 3000  # with more neurons in sight, they are plain points
BATCH = 256

UNUSED, USED, LIT, CURRENT = range(4)  # how strongly a wire is drawn


class Overlay(NamedTuple):
    """An answer to a question, shown in place of the step."""

    sentence: str
    ranks: Ints
    label: Callable[[int], str] | None = None  # for a wire, in place of its weight


UNMARKED = Marks()


def unused_colour() -> str:
    """Paler than what was used, yet strong enough for a projector."""
    pale, strong = QColor(look.colours.line).getRgb(), QColor(look.colours.faint).getRgb()
    return QColor(*np.average([pale, strong], axis=0, weights=(2, 1)).astype(int).tolist()).name()


class Layer:
    """A picture that is painted once, and again only when its key changes."""

    def __init__(self) -> None:
        self.key: object = None
        self.pixmap = QPixmap()

    def paint(
        self, sketch: Sketch, area: QRectF, key: object, draw: Callable[[Sketch], None], add: bool = False
    ) -> None:
        """With `add`, the old picture is kept and drawn on."""
        ratio = sketch.painter.deviceTransform().m11()
        if (key, area, ratio) != self.key:
            if not add:
                self.pixmap = QPixmap((area.size() * ratio).toSize())
                self.pixmap.setDevicePixelRatio(ratio)
                self.pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(self.pixmap) as painter:
                draw(Sketch(painter))
            self.key = key, area, ratio
        sketch.painter.drawPixmap(0, 0, self.pixmap)


class NetPainter:
    """Good for one geometry and one theme."""

    def __init__(self, geometry: Geometry, area: QRectF, only_trace: bool = False, on_stage: bool = False) -> None:
        self.geometry, self.area, self.only_trace = geometry, area, only_trace
        self.circuit, self._on_stage = geometry.circuit, on_stage
        self._seen = geometry.inside(area)
        self._near = self._seen[self.circuit.source] | self._seen[self.circuit.wiring.target]
        self.labels = Labels(geometry, area, on_stage)
        self._structure, self._trace, self._neurons = Layer(), Layer(), Layer()
        self._baked = np.zeros(len(self._near), np.int64)

    def draw(self, sketch: Sketch, moment: Moment, overlay: Overlay | None = None, marks: Marks = UNMARKED) -> None:
        used = moment.uses > 0
        ranks = overlay.ranks if overlay else np.maximum(used, LIT * moment.lit)
        shown = self._near & (ranks > 0) if self.only_trace else self._near
        reached = np.zeros(len(self._seen), bool)
        reached[self.circuit.source[ranks > 0]] = reached[self.circuit.wiring.target[ranks > 0]] = True
        reached[list(moment.old)] = True
        self.draw_groups(sketch)
        self._draw_selection(sketch, marks)
        detailed = np.flatnonzero(shown).tolist() if shown.sum() <= MOST_ARROWS else []
        if not detailed:
            self._draw_crowd(sketch, ranks.clip(0, LIT) * self._near)
            if overlay and (stressed := np.flatnonzero(shown & (ranks >= LIT))).size <= MOST_ARROWS:
                detailed = stressed.tolist()
        current = {} if overlay or moment.wire is None else {moment.wire: CURRENT}
        self._draw_arrows(sketch, {wire: int(ranks[wire]) for wire in detailed} | current, overlay)
        self._draw_neurons(sketch, moment, reached)
        if not self.only_trace:
            self.labels.draw_fold(sketch)
        for wire in marks.broken_wires:
            sketch.dot(self.geometry.path(wire).pointAtPercent(0.82), 5, look.colours.alarm, look.colours.paper)
        for neuron in marks.broken_neurons:
            corner = self.geometry.centre(neuron) - QPointF(0.8, 0.8) * self.geometry.radii[neuron]
            sketch.dot(corner, 5, look.colours.alarm, look.colours.paper)

    def _draw_selection(self, sketch: Sketch, marks: Marks) -> None:
        glow = QColor(look.colours.label)
        glow.setAlpha(80)
        if marks.neuron is not None:
            halo = glow.name(QColor.NameFormat.HexArgb)
            sketch.dot(self.geometry.centre(marks.neuron), self.geometry.radii[marks.neuron] * 1.25 + 5, halo)
        if marks.wire is not None:
            sketch.painter.strokePath(self.geometry.path(marks.wire), QPen(glow, 11))

    def _draw_arrows(self, sketch: Sketch, ranks: dict[int, int], overlay: Overlay | None) -> None:
        """Lit wires are also thicker, and inhibiting ones dashed. A wire of weight 0 is dotted, with no head."""
        c, weights = look.colours, self.circuit.wiring.weight
        thickness = max(0.7, min(1.3, self.geometry.radius / 20))
        styles = (unused_colour(), 1.7), (c.faint, 2.0), (c.read, 2.8), (c.written, 4.4)
        if len(ranks) > MOST_WEIGHTS:  # so many would hide the few that matter
            styles = (c.line, 1.7), *styles[1:]
        ordered = sorted(ranks, key=ranks.__getitem__)
        for wire in ordered:
            colour, width = styles[ranks[wire]]
            if weights[wire] == 0:
                sketch.painter.strokePath(
                    self.geometry.path(wire), QPen(QColor(unused_colour()), 1.7, Qt.PenStyle.DotLine)
                )
            else:
                sketch.arrow(self.geometry.path(wire), colour, width * thickness, dashed=weights[wire] < 0)
        live = [wire for wire in reversed(ordered) if weights[wire] != 0 or len(ordered) <= MOST_WEIGHTS / 3]
        most = MOST_WEIGHTS // 3 if self.geometry.layout.in_rows else MOST_WEIGHTS
        least = CURRENT if self._on_stage and not overlay else LIT  # from afar, many weights only hide the wires
        tagged = live if len(live) <= MOST_WEIGHTS else [w for w in live if ranks[w] >= least][:most]
        label = overlay.label if overlay and overlay.label else lambda wire: weight_text(weights.item(wire))
        tags = {wire: Tag(label(wire), styles[max(USED, ranks[wire])][0], ranks[wire] >= LIT) for wire in tagged}
        self.labels.draw_wire_tags(sketch, tags, max(11, 13 * thickness))

    def _draw_crowd(self, sketch: Sketch, ranks: Ints) -> None:
        """Most lines come from a cached layer; only those that changed since it was painted are drawn anew."""
        c = look.colours
        if not self.only_trace:
            everything = np.flatnonzero(self._near)
            self._structure.paint(
                sketch,
                self.area,
                None,
                lambda s: self._lines(s, everything, c.line if len(everything) > FEW_LINES else unused_colour()),
            )
        shrunk = self._trace.key is None or bool((ranks < self._baked).any())
        grown = np.flatnonzero(ranks > self._baked)
        before = np.zeros_like(ranks) if shrunk else self._baked
        if shrunk or len(grown) > 2 * BATCH:
            # The newest stay out of the layer, so that stepping back does not have to repaint it.
            self._baked = ranks.copy()
            newest = np.flatnonzero(ranks == LIT)[-BATCH:]
            self._baked[newest] = np.minimum(before[newest], USED)
        baked = self._baked
        key = baked.tobytes()
        self._trace.paint(sketch, self.area, key, lambda s: self._ranked(s, baked * (baked > before)), not shrunk)
        self._ranked(sketch, ranks * (ranks > baked))

    def _ranked(self, sketch: Sketch, ranks: Ints) -> None:
        for rank, colour in ((USED, look.colours.faint), (LIT, look.colours.read)):
            self._lines(sketch, np.flatnonzero(ranks == rank), colour)

    def _lines(self, sketch: Sketch, wires: Ints, colour: str) -> None:
        sketch.painter.setPen(QPen(QColor(colour), 1.2 if len(self._near) <= FEW_LINES else 0))
        sketch.painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(self._near) < 1500)
        sketch.painter.drawLines(self.geometry.lines(wires[:: 1 + len(wires) // MOST_LINES]))
        sketch.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def draw_groups(self, sketch: Sketch) -> None:
        if not self.circuit.wiring.groups or not (self.labels.few or self.geometry.radius * look.zoom >= 5):
            return
        groups = self.circuit.wiring.group
        members: dict[Hashable, list[int]] = defaultdict(list)
        for index in np.flatnonzero(np.isin(groups, groups[self._seen & (groups >= 0)])).tolist():
            members[self.circuit.net.neurons[index].group].append(index)
        c, below = (
            look.colours,
            0 if self.geometry.layout.in_rows else 8 + 0.6 * self.geometry.radius,
        )  # for the lowest member's total
        for name, neurons in members.items():
            margin = self.geometry.radii[neurons].max() + 7
            low, high = self.geometry.xy[neurons].min(axis=0), self.geometry.xy[neurons].max(axis=0)
            box = QRectF(QPointF(*low), QPointF(*high)).adjusted(-margin, -margin - 6, margin, margin + below)
            if ((self.geometry.xy >= low) & (self.geometry.xy <= high)).all(axis=1).sum() > len(neurons):
                for index in filter(self._seen.item, neurons):  # one frame would take in strangers
                    centre = self.geometry.centre(index)
                    sketch.box(around(centre, 2 * margin - 8, 2 * margin - 8), None, c.label, 1, 4, dashed=True)
                    if self.labels.named:
                        sketch.tag(centre - QPointF(0, margin), str(name), c.label, 10)
                continue
            sketch.box(box, None, c.label, 1.2, 10, dashed=True)
            sketch.tag(QPointF(box.center().x(), box.top() - 2), f"{shortened(str(name))}: one wins", c.label, 11)

    def _draw_neurons(self, sketch: Sketch, moment: Moment, reached: Flags) -> None:
        c, fired, neurons = look.colours, set(moment.fired), self.circuit.net.neurons
        # Once a step has ended, a neuron that sent in it but has not fired again is silent, and so is not lit.
        has_ended = moment.wire is None and moment.step > 0
        sending = {index for index in moment.old if not has_ended or neurons[index].role in GIVEN}
        receiver = None if moment.wire is None else int(self.circuit.wiring.target[moment.wire])
        shown = np.flatnonzero(self._seen & reached if self.only_trace else self._seen).tolist()
        if crowded := len(shown) > MOST_ARROWS * (3 if self.geometry.layout.in_rows else 1):
            active = {*sending, *fired}.intersection(shown)

            def draw_all(layer: Sketch) -> None:
                if len(shown) > MOST_SHAPES:
                    for some, colour in ((shown, c.faint), (active, c.read), (active & fired, c.written)):
                        self._points(layer, list(some), colour)
                    return
                for index in shown:
                    lit = (c.written, c.written) if index in fired else (c.read, c.read) if index in active else None
                    self.draw_neuron(layer, index, *(lit or (c.paper, c.faint)), c.paper if lit else c.ink)

            self._neurons.paint(sketch, self.area, (shown, active, fired), draw_all)
            shown = [] if receiver is None else [receiver]
        for index in shown:
            if index in fired:
                style = c.written, c.written, c.paper
            elif index in sending:
                style = c.read, c.written if index == receiver else c.read, c.paper
            else:
                style = (
                    c.paper,
                    c.written if index == receiver else c.faint if reached[index] else unused_colour(),
                    c.ink,
                )
            self.draw_neuron(sketch, index, *style, ringed=index in fired)
        if self.labels.named or crowded:
            texts = {index: self._total_text(moment, index) for index in sorted(shown, key=lambda i: i != receiver)}
            totals = {i: Tag(text, c.written if i == receiver else c.faint) for i, text in texts.items() if text}
            self.labels.draw_totals(sketch, totals)

    def _points(self, sketch: Sketch, neurons: list[int], colour: str) -> None:
        x, y = self.geometry.xy[neurons].T.copy()
        sketch.painter.setPen(QPen(QColor(colour), self.geometry.radius))
        sketch.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        sketch.painter.drawPointsNp(x, y)

    def draw_neuron(self, sketch: Sketch, index: int, fill: str, stroke: str, ink: str, ringed: bool = False) -> None:
        """Square for what is given, round for what is computed, and an octagon for halt."""
        neuron, centre, r = self.circuit.net.neurons[index], self.geometry.centre(index), self.geometry.radii[index]
        width = min(2.0, max(r / 5, 0.8 * self.geometry.layout.folded[index]))
        if ringed:
            sketch.dot(centre, r * 1.12 + 2, None, stroke, width)
        if neuron.role in GIVEN:
            sketch.box(around(centre, 1.8 * r, 1.8 * r), fill, stroke, width, r / 5)
        elif neuron.role == "halt":
            sketch.style(fill, stroke, width)
            corners = np.exp(1j * np.pi * (np.arange(8) + 0.5) / 4) * r * 1.05
            sketch.painter.drawPolygon([centre + QPointF(z.real, z.imag) for z in corners])
        else:
            width *= 1.9 if neuron.role == "output" else 1
            if fill == stroke:  # the same disc, and far quicker without an outline
                sketch.dot(centre, r + width / 2, fill)
            else:
                sketch.dot(centre, r, fill, stroke, width)
        self.labels.draw_name(sketch, index, ink)

    def _total_text(self, moment: Moment, index: int) -> str:
        if index in moment.new:
            return f"{'Π' if self.circuit.wiring.multiplies[index] else 'Σ'} {rounded(moment.new[index])}"
        if moment.old.get(index, 1) == 1 or self.geometry.layout.folded[index]:
            return ""
        return "level " * (not self.geometry.layout.in_rows) + rounded(moment.old[index])
