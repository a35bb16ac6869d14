"""The tree of programs as an icicle chart: widths are probabilities, and shades are where the time goes."""

import time
from contextlib import closing
from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from levinscope.app.ui.picture import LEFT, Picture, Sketch, sentence_height, text_width
from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import Panel
from levinscope.app.views.search.eager import EagerView
from levinscope.app.views.search.target import TargetEditor
from levinscope.engine.core.jobs import Work
from levinscope.engine.searches.levin.program_tree import LEVELS, TREE
from levinscope.engine.searches.levin.tree_nodes import Node, Tree, TreeSettings
from levinscope.engine.searches.tree import Stem

CRUMB = 24
KEY = 22  # the height of the legend
WORK_SECONDS, REST_SECONDS = 0.004, 0.001


class Icicle(Picture):
    zoomed = Signal(object)
    opened = Signal(object)

    def __init__(self, tree: Tree) -> None:
        super().__init__("Program tree", 240)
        self.tree, self.path = tree, [tree.root]  # from the root to the top node
        self._pointed: Node | None = None
        self._pressed: Node | None = None
        self.setMouseTracking(True)

    @property
    def top(self) -> Node:
        return self.path[-1]

    def show_tree(self, tree: Tree, top: Stem) -> None:
        before, self.tree, self.path = self.top, tree, tree.path_to(top)
        if self.top is not before:
            self._pointed = None
        self.update()

    def room_on_stage(self) -> QSizeF:
        return QSizeF(800, 330)

    def placed(self, narrowest: float = 0) -> list[tuple[Node, QRectF]]:
        """The way down to the top node in one row, then the top node and what lies below it.

        A narrower box is left out, unless it has a fit.
        """
        area, path = self.area.adjusted(0, 0, 0, -sentence_height(self.area) - KEY), self.path
        width = min(150, area.width() / len(path))
        boxes = [(node, QRectF(i * width, 0, width - 3, CRUMB - 4)) for i, node in enumerate(path[:-1])]
        height = (area.height() - CRUMB) / (LEVELS + 1)
        row = [(self.top, QRectF(0, CRUMB, area.width(), height - 2))]
        for _ in range(LEVELS + 1):
            boxes += row
            below = []
            for node, rect in row:
                # The children fill their parent; what is too long for the phase, or illegal, is left out.
                children = self.tree.children_of(node) if rect.width() > 2 else ()
                x, y, whole = rect.left(), rect.top() + height, rect.width()
                total = sum(child.probability for child in children)
                for child in children:
                    if (width := whole * child.probability / total) >= narrowest or child.fit:
                        below.append((child, QRectF(x, y, width, height - 2)))
                    x += width
            row = below
        return boxes

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointed = next((node for node, rect in self.placed() if rect.contains(self.point(event))), None)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._pressed = self._pointed
        if self._pressed:
            self.zoomed.emit(self._pressed)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._pressed:  # the first click has already moved the picture
            self.opened.emit(self._pressed)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, row = event.key(), self.tree.children_of(self.top)
        parent = self.path[-2] if self.top.cells else None
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right) and row:
            step = 1 if key == Qt.Key.Key_Right else -1
            place = row.index(self._pointed) + step if self._pointed in row else 0
            self._pointed = row[place % len(row)]
            self.update()
        elif node := {Qt.Key.Key_Down: self._pointed, Qt.Key.Key_Up: parent}.get(Qt.Key(key)):
            self.zoomed.emit(node)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit(self._pointed or self.top)
        else:
            super().keyPressEvent(event)

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        if not self.tree.nodes:
            return
        c, placed = look.colours, self.placed(narrowest=0.6)
        sketch.boxes([rect for _, rect in placed], c.shade)
        for node, rect in placed:
            share = min(1.0, node.steps / max(1, self.top.steps)) if rect.top() else 0
            sketch.boxes(
                [rect],
                _heat(share),
                c.ink if node is self._pointed else c.paper if rect.width() > 3 else None,
            )
            if rect.width() > 26:
                name = self.tree.name(node)
                words = (
                    name.partition(" ")[2] or name if node.cells and not node.is_group and rect.width() < 90 else name
                )
                if text_width(words, 11, node.is_group) <= rect.width() - 4:
                    above_dot = rect.adjusted(2, 0, -2, -8 if rect.top() else 0)
                    sketch.text(above_dot, words, c.ink, 14, bold=node.is_group)
        for node, rect in placed:  # last, or a narrow box's neighbour would cover its dot
            if node.fit and rect.top():
                _draw_fit(sketch, QPointF(rect.center().x(), rect.bottom() - 7), bool(node.generalize))
        sketch.sentence(area, self.tree.told(self._pointed or self.top))
        _draw_key(sketch, QPointF(area.center().x(), area.bottom() - sentence_height(area) - KEY / 2))


def _heat(share: float) -> str:
    colour = QColor(look.colours.written)
    colour.setAlphaF(0.62 * share**0.45)
    return colour.name(QColor.NameFormat.HexArgb)


def _draw_fit(sketch: Sketch, centre: QPointF, generalizes: bool) -> None:
    c = look.colours
    sketch.dot(centre, 6.5, c.paper)
    sketch.dot(centre, 4.5, c.next if generalizes else c.paper, c.next, 1.8)


def _draw_key(sketch: Sketch, centre: QPointF) -> None:
    """With the chart's own marks, so that it holds in any theme."""
    words = "few steps", "many steps", "fits only", "generalizes"
    widths = [text_width(word, 12) + 40 for word in words]
    x, y = centre.x() - sum(widths) / 2, centre.y()
    for number, (word, width) in enumerate(zip(words, widths, strict=True)):
        if number < 2:
            for colour in (look.colours.shade, _heat(number)):
                sketch.boxes([QRectF(x, y - 7, 20, 14)], colour, look.colours.line)
        else:
            _draw_fit(sketch, QPointF(x + 13, y), generalizes=number == 3)
        sketch.text(QRectF(x + 25, y - KEY / 2, width - 25, KEY), word, look.colours.ink, 12, LEFT)
        x += width


class TreeView(EagerView[TreeSettings, Tree]):
    def __init__(self) -> None:
        super().__init__(TREE, {"target": TargetEditor})
        self.icicle = Icicle(self.result)
        self.icicle.zoomed.connect(self._zoom)
        self.icicle.opened.connect(lambda node: self.opening.emit(self.result.opened(node), "A node of the tree"))
        self.form.edited.connect(self._edited)
        self.stage = stage = Panel("Program tree", self.icicle)
        stage.note.setText("click to zoom, double-click to debug")
        self.arrange((stage, 540))
        self.setFocusProxy(self.icicle)

    def paced(self, work: Work[Tree]) -> Work[Tree]:
        """Rests often. Its many tiny kernel calls each retake the GIL before the window has woken to take it."""
        rested = time.perf_counter()
        with closing(work):
            for tree in work:
                yield tree
                if time.perf_counter() - rested > WORK_SECONDS:
                    time.sleep(REST_SECONDS)
                    rested = time.perf_counter()

    def show_result(self, result: Tree, fresh: bool) -> None:
        self.icicle.show_tree(result, result.settings.top)

    def presented(self) -> list[QWidget]:
        return [self.stage]

    def _zoom(self, node: Node) -> None:
        """Goes on from the nodes that there are, so that all that was ever expanded stays in the result."""
        if self.result.nodes and node.cells != self.icicle.top.cells:
            self.form.show_settings(replace(self.result.settings, top=node.cells))
            self.start(by_user=self._by_user)
            self.icicle.show_tree(self.result, node.cells)

    def _edited(self, name: str) -> None:
        """Another tree need not have the node that this one is zoomed in on."""
        if name != "top":
            self.form.editors["top"].set_text("")
