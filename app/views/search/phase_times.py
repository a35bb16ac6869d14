"""How long each of the latest phases took, as bars on one scale."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, QSizeF

from levinscope.app.ui.picture import LEFT, RIGHT, Picture, Sketch, text_width
from levinscope.app.ui.theme import look
from levinscope.engine.core.text import duration

MOST_BARS = 7
LEAST_ROW = 19


class PhaseTimes(Picture):
    def __init__(self) -> None:
        super().__init__("Time for each phase")
        self.seconds: dict[int, float] = {}
        self._unfinished: int | None = None

    def show_times(self, seconds: Mapping[int, float], unfinished: int | None) -> None:
        self.seconds, self._unfinished = dict(seconds), unfinished  # a copy, as the search goes on adding
        self.setAccessibleDescription(", ".join(f"phase {phase}: {self._told(phase)}" for phase in self.seconds))
        self.update()

    def room_needed(self) -> QSizeF:
        return QSizeF(240, 4 * LEAST_ROW)

    def _told(self, phase: int) -> str:
        seconds = self.seconds[phase]
        time = duration(seconds) if seconds >= 1 else f"{1000 * seconds:.{int(seconds < 0.01)}f} ms"
        return time + " so far" * (phase == self._unfinished)

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        c = look.colours
        if not self.seconds:
            sketch.paragraph(area, "Phases are timed as they run.", c.faint, 13)
            return
        count = max(1, min(MOST_BARS, int(area.height() / LEAST_ROW)))
        phases, height = list(self.seconds)[-count:], area.height() / count
        size = round(max(12, min(0.62 * height, area.width() / 22)))
        left, right = text_width("Phase 00", size) + 8, text_width("000 ms so far", size, bold=True) + 8
        scale = max(1, area.width() - left - right) / max(1e-9, *(self.seconds[phase] for phase in phases))
        for row, phase in enumerate(phases):
            top, colour = row * height, c.written if phase == self._unfinished else c.read
            bar = QRectF(left, top + 0.14 * height, max(2, self.seconds[phase] * scale), 0.72 * height)
            sketch.text(QRectF(0, top, left - 8, height), f"Phase {phase}", c.faint, size, RIGHT)
            sketch.box(bar, colour)
            sketch.text(QRectF(bar.right() + 6, top, right, height), self._told(phase), c.ink, size, LEFT, bold=True)
