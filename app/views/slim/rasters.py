"""The panel below a net: its timeline, or its outputs step by step as a table of bits."""

from PySide6.QtCore import QRectF, QSizeF

from levinscope.app.frame.timeline import Timeline
from levinscope.app.frame.transport import Transport
from levinscope.app.ui.picture import RIGHT, Picture, Sketch, text_width
from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import Panel, Switch, is_presented
from levinscope.app.views.slim.labels import rounded, shortened
from levinscope.engine.core.replay import Lane
from levinscope.engine.debugger.net import ROWS, NetDebugger
from levinscope.engine.slim.rasters import StepRow, step_rows

HINTS = {
    "uses": "a column is one use · a bar ends a step",
    "spikes": "click a spike to ask why it fired",
    "outputs": "a column is one step",
}
LANES_ON_STAGE = 6
FEWEST_STEPS, MOST_STEPS = 8, 20
LEAST_ROW = 14


class StepTable(Picture):
    """The outputs' rows are twice as high as the inputs', which are left out where there is no room for them."""

    def __init__(self, debugger: NetDebugger) -> None:
        super().__init__("Outputs by step", 70)
        self._debugger = debugger

    def room_needed(self) -> QSizeF:
        return QSizeF(400, LEAST_ROW * (1 + len(self._debugger.circuit.outputs)))

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        c, debugger = look.colours, self._debugger
        rows = step_rows(debugger.replay, debugger.episode, debugger.tick, MOST_STEPS)
        if area.height() < LEAST_ROW * (1 + sum(1 + row.is_output for row in rows)):
            rows = [row for row in rows if row.is_output]
        if not rows:
            sketch.paragraph(area, "This net has no outputs.", c.faint, 13)
            return
        head = min(20, max(LEAST_ROW, area.height() / 7))
        unit = min(30, (area.height() - head) / sum(1 + row.is_output for row in rows))
        left = min(area.width() / 4, max(60, *(text_width(shortened(row.name), 20, True) + 12 for row in rows)))
        steps = list(rows[0].levels)
        width = (area.width() - left) / max(FEWEST_STEPS, len(steps))
        sketch.text(QRectF(0, 0, left - 10, head), "step", c.faint, 0.8 * head, RIGHT)
        for column, step in enumerate(steps):
            sketch.text(QRectF(left + column * width, 0, width, head), f"{step:,}", c.faint, 0.8 * head)
        top = head
        for row in rows:
            _draw_row(sketch, row, QRectF(left, top, width, unit * (1 + row.is_output)))
            top += unit * (1 + row.is_output)


def _draw_row(sketch: Sketch, row: StepRow, first: QRectF) -> None:
    c, size = look.colours, min(32, 0.8 * first.height())
    name = QRectF(0, first.top(), first.left() - 10, first.height())
    sketch.text(name, shortened(row.name), c.ink, min(20, size), RIGHT, bold=row.is_output)
    lit = (c.written, c.paper) if row.is_output else (c.read_fill, c.ink)
    for column, level in enumerate(row.levels.values()):
        cell = first.translated(column * first.width(), 0).adjusted(1.5, 0.5, -1.5, -0.5)
        fill, ink = lit if level else (c.shade, c.faint)
        sketch.box(cell, fill, radius=3)
        sketch.text(cell, rounded(level), ink, size, bold=row.is_output)


class Rasters(Panel):
    def __init__(self, debugger: NetDebugger, transport: Transport) -> None:
        timeline, table, rows = Timeline(transport, self._lanes), StepTable(debugger), Switch("Rows", ROWS)
        super().__init__("Timeline", timeline, table, tools=[rows])
        self._debugger, self.timeline, self.table, self.rows = debugger, timeline, table, rows
        rows.chosen.connect(self._choose)
        transport.changed.connect(table.update)
        self.show_rows()

    def show_rows(self) -> None:
        rows = self._debugger.rows
        self.rows.choose(rows)
        self.note.setText(HINTS[rows])
        self.table.setVisible(rows == "outputs")
        self.timeline.setVisible(rows != "outputs")
        self.timeline.snaps = rows == "spikes"
        self.timeline.refresh()

    def _choose(self, rows: str) -> None:
        self._debugger.rows = rows
        self.show_rows()

    def _lanes(self) -> list[Lane]:
        beside_outputs = max(1, LANES_ON_STAGE - len(self._debugger.circuit.outputs))
        return self._debugger.lanes(beside_outputs if is_presented(self) else None)
