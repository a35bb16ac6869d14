"""Both tapes, the pointer, the arrows from operands to the cells that they name, and the sentence."""

from PySide6.QtCore import QPoint, QPointF, QRectF, QSizeF, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent

from levinscope.app.ui.picture import LEFT, SMALLEST_TEXT, Picture, Sketch, around, sentence_height, text_width
from levinscope.app.ui.readout import Readout
from levinscope.app.ui.theme import look
from levinscope.app.ui.wheel import Wheel
from levinscope.app.ui.widgets import is_presented
from levinscope.app.views.machine.tape_layout import (
    BELOW,
    TapeLayout,
    WorkTape,
    lay_out,
    lay_out_rows,
    most_scroll,
    widths_needed,
)
from levinscope.app.views.machine.tape_marks import TAG, draw_arrows, draw_bracket, label_size, tag_rect
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.text import signed
from levinscope.engine.machine.assembly import Instruction, instructions
from levinscope.engine.machine.moment import Moment
from levinscope.engine.machine.run import MachineState

MOST_EXPORTED_CELLS = 2000
LEAST_WIDTH = 400
ONE_LINE_HEIGHT, FOLDED_HEIGHT = 162, 200
STAGE_WIDTH, STAGE_HEIGHT = 640, 215  # the area that is magnified for an audience
LEGIBLE = 1.4  # the least zoom for an audience, at 1280 × 720


class Tapes(Picture):
    cell_clicked = Signal(int, QPoint)
    primitive_clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__("Tapes", 190)
        self.moment: Moment | None = None
        self.excuse = ""
        self.breakpoints: frozenset[int] = frozenset()
        self.watched: frozenset[int] = frozenset()
        self.lit: set[int] = set()  # the instructions behind a value
        self.sources: set[int] = set()  # the constants and work cells that it came through
        self._work, self._scroll = WorkTape(0), 0
        self._listed: dict[int, Instruction] = {}
        self._widths_needed: tuple[float, ...] = ()
        self._rows: TapeLayout | None = None  # only in a picture for export
        self._wheel = Wheel()
        self.readout = Readout(self, "Cells", self._cell_in_words)

    def show_moment(self, moment: Moment | None, work: int = 0) -> None:
        """`work` cells get a place from the start, so that nothing shifts as the tape grows."""
        another_run = moment and not (self.moment and self.moment.run is moment.run)
        tape = WorkTape(work, work_digits(moment.state) if moment else 0)
        if moment and (another_run or tape != self._work):
            self._widths_needed = widths_needed(moment.run.cells, tape)
        if moment and another_run:
            listed = instructions(moment.run.cells, moment.run.machine.primitives)
            self._listed, self._scroll = {instruction.address: instruction for instruction in listed}, 0
        self.moment, self._work = moment, tape
        self.setAccessibleDescription(moment.sentence if moment else self.excuse)
        self.readout.show_lines(len(moment.run.cells) + work if moment else 0)
        self.update()

    def _cell_in_words(self, row: int) -> str:
        """The program from cell 0 up, then the work tape from cell −1 down, so that a cell keeps its row."""
        if not (moment := self.moment):
            return ""
        address = row if row < len(moment.run.cells) else len(moment.run.cells) - 1 - row
        if address < -moment.state.now.used:
            return f"cell {signed(address)}: not allocated"
        words = [f"cell {signed(address)}: {signed(moment.state.tape[address])}"]
        if (listed := self._listed.get(address)) and listed.primitive:
            words.append(listed.primitive.name)
        words += ["runs next"] * bool(moment.next and moment.next.address == address)
        words += ["just written"] * (address in moment.cells_written)
        words += ["behind the value"] * (address in self.lit or address in self.sources)
        return ", ".join(words)

    def room_needed(self) -> QSizeF:
        """Whatever fits without the zoom must fit with it. A longer tape scrolls either way."""
        fitting = [width + 9 for width in self._widths_needed if width + 8 <= self.width() and not self._rows]
        one_line = self._widths_needed and self._widths_needed[0] + 8 <= self.width()
        return QSizeF(max([LEAST_WIDTH, *fitting]), ONE_LINE_HEIGHT if one_line else FOLDED_HEIGHT)

    @property
    def zoom(self) -> float:
        """Before an audience the tapes take all the room that there is, so the window's zoom has no say."""
        if not is_presented(self):
            return super().zoom
        least = LEGIBLE * min(self.window().width() / 1280, self.window().height() / 720)
        one_line = self._widths_needed[0] + 9 if self._widths_needed else 0
        if one_line * least > self.width():
            return least
        return max(least, min(self.width() / max(STAGE_WIDTH, one_line), self.height() / STAGE_HEIGHT))

    @property
    def abridged(self) -> bool:
        """Whether any cell is left out, or is too narrow for its value."""
        layout, moment = self.placed(), self.moment
        return moment is not None and (
            bool(layout.gaps)
            or any(
                text_width(signed(moment.state.tape[address]), SMALLEST_TEXT, True, True) > rect.width() - 2
                for address, rect in layout.cells.items()
                if -moment.state.now.used <= address < len(moment.run.cells)
            )
        )

    def unabridged(self) -> Picture:
        return (
            self.in_rows(self._work._replace(cells=self.moment.state.now.used))
            if self.moment and self.abridged
            else self
        )

    def in_rows(self, work: WorkTape) -> "Tapes":
        """A picture as tall as the whole program and that much work tape need."""
        assert self.moment
        program, width = self.moment.run.cells, max(880, self.area.width())
        if (count := len(program) + work.cells) > MOST_EXPORTED_CELLS:
            raise InputError(
                f"the tapes have {count:,} cells, and a picture shows {MOST_EXPORTED_CELLS:,} at most; "
                "the listing (.md, .tex) and the trace (.csv) take more"
            )
        groups = [range(address, address + size) for address, size, _ in self._listed.values()]
        tall = Tapes()
        tall.breakpoints, tall.watched, tall.lit, tall.sources = self.breakpoints, self.watched, self.lit, self.sources
        tall._rows = lay_out_rows(QRectF(4, 0, width - 8, 0), program, groups, work)
        height = tall._rows.cells[len(program)].bottom() + BELOW + 8 + sentence_height(QRectF(0, 0, width, width))
        tall.resize((QSizeF(width, height) * look.zoom).toSize())
        tall.show_moment(self.moment, work.cells)
        return tall

    def placed(self) -> TapeLayout:
        if not (moment := self.moment):
            return TapeLayout({}, [], False)
        if self._rows:
            return self._rows
        focus = [moment.state.now.ip, *(moment.next.cells if moment.next else ()), *moment.cells_written]
        focus += [*(moment.ran.cells if moment.ran else ()), *(access.cell for access in moment.accesses)]
        area = self.area.adjusted(4, 0, -4, -sentence_height(self.area, moment.sentence))
        return lay_out(
            area,
            moment.run.cells,
            self._work,
            [*focus, *sorted(self.watched)[:3], *sorted(self.sources)[:3]],
            self._scroll,
            is_presented(self),
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.point(event)
        for address, rect in self.placed().cells.items():
            if rect.contains(point):
                self.cell_clicked.emit(address, event.position().toPoint())
            elif rect.translated(0, rect.height()).adjusted(0, 0, 0, 20).contains(point):
                named = [each for each in self._listed.values() if each.address <= address < each.address + each.size]
                if named and named[0].primitive:
                    self.primitive_clicked.emit(named[0].primitive)

    def wheelEvent(self, event: QWheelEvent) -> None:
        steps = self._wheel.steps(event, max(3, self._work.cells / 100))
        self._scroll = max(0, min(most_scroll(self.area.width() - 8, self._work), self._scroll + steps))
        self.update()

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        c = look.colours
        if not (moment := self.moment):
            sketch.paragraph(area, self.excuse, c.faint, 16)
            return
        layout = self.placed()
        for address, rect in layout.cells.items():
            self._draw_cell(sketch, moment, address, rect, layout.folded)
        for gap in layout.gaps:
            sketch.text(gap, "…", c.faint, 16)
        for caption, rect in layout.captions:
            sketch.text(rect, caption, c.faint, 12, LEFT)
        self._draw_names(sketch, moment, layout)
        taken = [rect.adjusted(0, 2, 0, -2) for rect in layout.cells.values()]
        draw_arrows(sketch, layout, moment.accesses, taken)
        self._draw_pointer(sketch, moment, layout, taken)
        sketch.sentence(area, moment.sentence, c.alarm if moment.fault_cell is not None else None)

    def _draw_cell(self, sketch: Sketch, moment: Moment, address: int, rect: QRectF, folded: bool) -> None:
        c, radius = look.colours, min(8, rect.width() / 6)
        exists = -moment.state.now.used <= address < len(moment.run.cells)
        running = moment.next is not None and address in moment.next.cells
        if address in self.sources:
            style = c.read_fill, c.read, 4.0
        elif address in self.lit:
            style = c.paper, c.read, 2.0
        elif self.sources:
            style = c.paper, c.line, 1.0
        elif address == moment.fault_cell:
            style = c.alarm_fill, c.alarm, 3.0
        elif address in moment.cells_written:
            style = c.written_fill, c.written, 3.0
        elif any(access.kind == "read" and access.cell == address for access in moment.accesses):
            style = c.read_fill, c.read, 2.0
        elif running:
            style = c.next_fill, c.next, 2.0
        elif moment.ran and address in moment.ran.cells:
            style = c.shade, c.faint, 1.0
        else:
            style = c.paper, c.line, 1.0
        sketch.box(rect, *style, radius, dashed=not exists)
        if exists:
            size = min(rect.height() * 0.46, max(13, rect.width() * 0.46))
            value = signed(moment.state.tape[address])
            sketch.text(rect.adjusted(1, 0, -1, 0), value, c.ink, size, bold=address in self._listed, mono=True)
        y = rect.top() - 8 if folded and address < 0 else rect.bottom() + 10
        label = around(QPointF(rect.center().x(), y), max(16, rect.width() + 2), 14)
        sketch.text(label, signed(address), c.faint, label_size(rect) - 1)
        if address in self.breakpoints:
            sketch.dot(rect.topLeft() + QPointF(3, 3), 5, c.alarm, c.paper)
        if address in self.watched:
            sketch.box(around(rect.topRight() + QPointF(-3, 3), 10, 10), c.alarm, c.paper)

    def _draw_names(self, sketch: Sketch, moment: Moment, layout: TapeLayout) -> None:
        """The program as it reads from cell 0, and under that the instruction that really runs, if it differs."""
        c = look.colours
        for address in layout.cells.keys() & self._listed.keys():
            _, size, primitive = self._listed[address]
            running = moment.next is not None and moment.next.address == address
            name = primitive.name if primitive else "data"
            colour = c.read if address in self.lit else c.next if running else None
            draw_bracket(sketch, layout, range(address, address + size), name, colour, 20)
        hidden = [(each, colour) for each, colour in ((moment.next, c.next), (moment.ran, c.ink)) if each]
        hidden = [(each, colour) for each, colour in hidden if each.address not in self._listed]
        if hidden:
            each, colour = hidden[0]
            drop = 38 if each.address >= 0 else 3 if layout.folded else 18 if layout.captions else 38
            cells = range(each.address, 0) if layout.folded and each.address < 0 <= each.cells[-1] else each.cells
            draw_bracket(
                sketch,
                layout,
                cells,
                f"{'runs' if each is moment.next else 'ran'} as {each}",
                colour,
                drop,
                True,
            )
        elif not layout.folded and not layout.captions:
            for caption, tape in (
                ("work tape", range(-self._work.cells, 0)),
                ("program tape, read-only", self._listed),
            ):
                if rects := [layout.cells[address] for address in tape]:
                    x = max((rects[0].left() + rects[-1].right()) / 2, text_width(caption, 11) / 2 + 1)
                    middle = QPointF(x, rects[0].bottom() + 47)
                    sketch.text(around(middle, 200, 14), caption, c.faint, 11)

    def _draw_pointer(self, sketch: Sketch, moment: Moment, layout: TapeLayout, taken: list[QRectF]) -> None:
        """Its words go above it, or else beside it, or are left out where they would cover something."""
        c, ip = look.colours, moment.state.now.ip
        if not (rect := layout.cells.get(ip)):
            return
        colour = c.next if moment.next else c.ink if moment.fault_cell is None else c.alarm
        below = layout.folded and ip < 0  # above, it would leave the picture
        tip = QPointF(rect.center().x(), rect.bottom() + 1 if below else rect.top() - 3)
        size = max(10, min(20, rect.width() / 4))
        sketch.head(tip, QPointF(0, -1 if below else 1), size, colour)
        if not below and not any(access.kind == "jump" for access in moment.accesses):
            words = "runs next" if moment.next else "ended here"
            x = max(36, min(self.area.right() - 42, tip.x()))
            above = tag_rect(QPointF(x, tip.y() - size - 9), words)
            shift = (above.width() + size) / 2
            beside = (tag_rect(tip + QPointF(side * shift, -7), words) for side in (1, -1))
            for place in (above, *beside):
                if self.area.contains(place) and not any(map(place.intersects, taken)):
                    sketch.tag(place.center(), words, colour, TAG, bold=True)
                    break


def work_digits(state: MachineState) -> int:
    """The most characters in a work cell."""
    work = state.tape[len(state.tape) - state.now.used :]
    return max(len(str(work.min(initial=0))), len(str(work.max(initial=0))))
