"""The probabilities of the primitives, as bars to drag and to watch adapting."""

from collections.abc import Mapping
from contextlib import suppress

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from levinscope.app.frame.settings_form import LineEditor
from levinscope.app.ui.picture import Picture, Sketch
from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import is_presented
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.settings import Setting
from levinscope.engine.machine.sets import SET_NAMES
from levinscope.engine.searches.guess.chances import for_other_set, names_in, read_weights, weights_text

TALLEST = 4  # times the usual weight
LINE = 17  # the height of a label


class ChanceBars(Picture):
    """Outlines are the weights that the user set. Bars are the probabilities of the search shown."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__("Probabilities of the primitives", 110)
        self.primitives, self.weights = SET_NAMES[0], read_weights("", SET_NAMES[0])
        self.current: dict[str, float] | None = None  # by name, in the order of the opcodes
        self._chosen = 0
        self.setToolTip("Drag a bar, or choose one with ← → and move it with ↑ ↓")

    def reset(self) -> None:
        self.show_weights([1.0] * len(self.weights))
        self.moved.emit()

    def use_primitives(self, primitives: str) -> None:
        self.primitives, self._chosen = primitives, 0
        self.show_weights(read_weights("", primitives))

    def show_chances(self, chances: Mapping[str, float]) -> None:
        """Those of a search on other primitives have no bars to stand in."""
        names = names_in(self.primitives)
        self.current = {name: chances[name] for name in names} if chances.keys() == set(names) else None
        self.update()

    def show_weights(self, weights: list[float]) -> None:
        self.weights, self.current = weights, None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._chosen = max(
            0, min(len(self.weights) - 1, int(self.point(event).x() / self.area.width() * len(self.weights)))
        )
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._set(
            TALLEST * (1 - (self.point(event).y() - LINE) / (self.area.height() - LINE * (1 + self._name_rows())))
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        self._chosen = (self._chosen + (key == Qt.Key.Key_Right) - (key == Qt.Key.Key_Left)) % len(self.weights)
        if rise := (key == Qt.Key.Key_Up) - (key == Qt.Key.Key_Down):
            self._set(self.weights[self._chosen] + 0.25 * rise)
        self.update()
        super().keyPressEvent(event)

    def _set(self, weight: float) -> None:
        self.weights[self._chosen], self.current = max(0, min(TALLEST, round(4 * weight) / 4)), None
        self.update()
        self.moved.emit()

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        c, total, width = look.colours, sum(self.weights) or 1, area.width() / len(self.weights)
        chances = list(self.current.values()) if self.current else [weight / total for weight in self.weights]
        base, gap = area.bottom() - LINE * self._name_rows(), min(8, width / 5)
        tallest = TALLEST / 2 if self.current and is_presented(self) else TALLEST  # nobody drags them there
        unit = (base - LINE) / max(tallest, total * max(chances), *self.weights)
        for opcode, name in enumerate(names_in(self.primitives)):
            left, chance = opcode * width, chances[opcode]
            bar = QRectF(left + gap, base, width - 2 * gap, -unit * total * chance).normalized()
            sketch.box(bar, c.read)
            outline = QRectF(bar.left(), base, bar.width(), -unit * self.weights[opcode]).normalized()
            sketch.box(outline, None, c.faint)
            above = QRectF(left, min(bar.top(), outline.top()) - LINE, width, LINE)
            sketch.text(above, f"{chance:.1%}" if chance else "off", c.ink, 13)
            foot = QRectF(left, base + LINE * (opcode % self._name_rows()), width, LINE)
            spread = width * (self._name_rows() - 1) / 2
            foot = foot.adjusted(-spread, 0, spread, 0) & area
            sketch.text(foot, name, c.faint, 11, bold=self.hasFocus() and opcode == self._chosen)

    def _name_rows(self) -> int:
        """The names of a large set take turns on several lines, where each has more room."""
        return 1 + (len(self.weights) - 1) // 15


class ChancesEditor(LineEditor):
    """A field in the form, and bars for the view to place. Each follows the other."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.bars = ChanceBars()
        self.bars.moved.connect(self._write)
        self.bars.moved.connect(self.edited)
        self.field.textEdited.connect(self._draw)

    def set_text(self, text: str) -> None:
        super().set_text(text)
        self._draw()

    def use_primitives(self, primitives: str) -> None:
        """Takes a set as `Machine.primitives` holds it. The weights stay with their primitives."""
        if primitives != (old := self.bars.primitives):
            self.bars.use_primitives(primitives)
            with suppress(InputError):
                self.set_text(for_other_set(self.text(), old, primitives))

    def _write(self) -> None:
        self.set_text(weights_text(self.bars.weights, self.bars.primitives))

    def _draw(self) -> None:
        with suppress(InputError):
            self.bars.show_weights(read_weights(self.text(), self.bars.primitives))
