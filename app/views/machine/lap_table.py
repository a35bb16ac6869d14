"""The table of laps: one row for each turn of a loop, with the variables at its end and what it wrote."""

import time
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QShowEvent

from levinscope.app.ui.picture import LEFT, RIGHT, Sketch, text_width
from levinscope.app.ui.readout import Readout
from levinscope.app.ui.scrolled_rows import ScrolledRows
from levinscope.app.ui.theme import look
from levinscope.engine.core.text import counted, signed
from levinscope.engine.debugger.laps import Lap, Laps
from levinscope.engine.debugger.program import ProgramDebugger

COUNTING_SECONDS = 0.016  # in one go, so that the window stays alive
MOST_VARIABLES, MOST_OUTPUTS = 24, 30
TEXT, GAP, POINTER, LEAST_OUTPUT = 13, 18, 14, 190


class LapTable(ScrolledRows):
    """It counts and works out laps only while it is shown."""

    seek = Signal(object)  # a tick, which may be too large for Qt's int
    recounted = Signal()

    def __init__(self, debugger: ProgramDebugger, variable_of: Callable[[int], str]) -> None:
        super().__init__("Laps")
        self._debugger, self._variable_of = debugger, variable_of
        self.laps: Laps | None = None
        self.present: int | None = None  # the row of the lap that the run is in
        self._variables: list[int] = []
        self._timer = QTimer(self, singleShot=True, interval=1)
        self._timer.timeout.connect(self._count_on)
        self.readout = Readout(self, "Laps in sight", self._lap_in_words)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def refresh(self) -> None:
        """For when the run, its recording or the place in it has changed."""
        replay, run = self._debugger.replay, self._debugger.run
        if self.laps and self.laps.replay is not replay:
            self.laps = None
        if not self.isVisible():
            return
        if not self.laps:
            self.laps = Laps(replay, run) if replay and run else None
            self._count_on()
        elif self.laps.counted < self.laps.replay.recorded and not self._timer.isActive():
            self._timer.start()
        self._follow()

    def choose_loop(self, head: int) -> None:
        if self.laps:
            self.laps.choose(head)
            self._count_on()

    def heads(self) -> list[str]:
        first = "step" if self.laps and self.laps.head is None else "lap"
        return [first, *map(self._variable_of, self._variables[:MOST_VARIABLES]), "output"]

    def texts(self, row: int) -> list[str]:
        lap = self._lap(row)
        values = [lap.value_of(cell) for cell in self._variables[:MOST_VARIABLES]]
        numbered = self.laps and self.laps.run.rules.numbers_weights
        written = list(lap.output.items())
        output = [f"w{index + 1} = " * bool(numbered) + signed(value) for index, value in written[:MOST_OUTPUTS]]
        return [
            f"{lap.number:,}" if lap.number else "before",
            *("–" if value is None else signed(value) for value in values),
            ", ".join(output + ["…"] * (len(written) > MOST_OUTPUTS)),
        ]

    def room_needed(self) -> QSizeF:
        return QSizeF(300, 80)

    def restyle(self) -> None:
        super().restyle()
        self.reveal(self.present or 0)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (row := self.row_at(self.point(event))) is not None:
            self.seek.emit(self._lap(row).stop)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Down goes to the end of a lap, and Up to the end of the one before."""
        laps, tick = self.laps, self._debugger.tick
        if laps and event.key() == Qt.Key.Key_Down and (number := laps.number_at(tick + 1)) is not None:
            self.seek.emit(laps.lap(number).stop)
        elif laps and event.key() == Qt.Key.Key_Up and (number := laps.number_at(tick)) is not None:
            self.seek.emit(laps.lap(number).start)
        else:
            super().keyPressEvent(event)

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        c, head = look.colours, self.head_rect()
        if not self.in_sight:
            sketch.paragraph(area, "No instruction runs." if self.laps else "", c.faint, 13)
            return
        heads, rows = self.heads(), [self.texts(row) for row in self.in_sight]
        widths = [
            max(text_width(text, TEXT, True, True) for text in column) + GAP
            for column in zip(heads, *rows, strict=True)
        ]
        shown = len(heads) - 1
        while shown > 2 and POINTER + sum(widths[:shown]) > head.width() - LEAST_OUTPUT:
            shown -= 1
        if left_out := len(self._variables) + 1 - shown:
            sketch.text(head, f"{counted(left_out, 'variable')} hidden", c.faint, 11, RIGHT)
        _draw_row(sketch, head, heads, widths[:shown], c.faint, False)
        sketch.line(head.bottomLeft(), head.bottomRight(), c.line)
        for row, texts in zip(self.in_sight, rows, strict=True):
            rect, to_come = self.row_rect(row), self._lap(row).start >= self._debugger.tick
            if row == self.present:
                sketch.box(rect.adjusted(0, 1, 0, 0), c.next_fill, radius=3)
                sketch.head(QPointF(POINTER, rect.center().y()), QPointF(1, 0), 10, c.next)
            _draw_row(sketch, rect, texts, widths[:shown], c.faint if to_come else c.ink, row == self.present)

    def _lap(self, row: int) -> Lap:
        assert self.laps
        return self.laps.lap(self.laps.numbers[row])

    def _lap_in_words(self, line: int) -> str:
        if not self.laps or line >= len(self.in_sight):
            return ""
        pairs = zip(self.heads(), self.texts(self.in_sight[line]), strict=True)
        return ", ".join(f"{head} {text or 'none'}" for head, text in pairs)

    def _count_on(self) -> None:
        laps, until = self.laps, time.perf_counter() + COUNTING_SECONDS
        while laps and self.isVisible() and laps.count_on():
            if time.perf_counter() > until:
                self._timer.start()
                break
        self._variables = laps.variables() if laps else []
        self.set_count(len(laps.numbers) if laps else 0)
        self._follow()
        self.recounted.emit()

    def _follow(self) -> None:
        number = self.laps.number_at(self._debugger.tick) if self.laps else None
        before, self.present = (
            self.present,
            number - self.laps.numbers.start if self.laps and number is not None else None,
        )
        if self.present != before:
            self.reveal(self.present or 0)
        self.readout.show_lines(len(self.in_sight))
        self.update()


def _draw_row(sketch: Sketch, rect: QRectF, texts: list[str], widths: list[float], colour: str, bold: bool) -> None:
    """The last text is the output, which takes the room that is left."""
    x = rect.left() + POINTER
    for text, width in zip(texts, widths, strict=False):
        sketch.text(QRectF(x, rect.top(), width, rect.height()), text, colour, TEXT, RIGHT, bold, True)
        x += width
    rest = QRectF(x + 1.5 * GAP, rect.top(), max(1, rect.right() - x - 1.5 * GAP), rect.height())
    sketch.text(rest, texts[-1], colour, TEXT, LEFT, bold, True)
