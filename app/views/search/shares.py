"""Levin's idea as a picture: programs down, phases across, and for each run a bar as long as its share of the time."""

from PySide6.QtCore import QPointF, QRectF, QSizeF

from levinscope.app.ui.picture import LEFT, RIGHT, Picture, Sketch, sentence_height, text_width
from levinscope.app.ui.theme import look
from levinscope.engine.core.text import counted
from levinscope.engine.machine.assembly import in_one_line
from levinscope.engine.searches.levin.sharing import MOST_FOLLOWED, PHASES_SHOWN, Fate, Sharing, fate_of
from levinscope.engine.searches.levin.walkthrough import Candidate

GAP = 10
# The theme's names for the outline and the fill of a bar.
COLOURS = {Fate.FITS: ("next", "next_fill"), Fate.OUT_OF_TIME: ("written", "written_fill")}
PLAIN = "faint", "line"


class Shares(Picture):
    """A bar's outline is the time allowed, and its fill the time used. All bars have one scale."""

    def __init__(self, sharing: Sharing) -> None:
        super().__init__("Shares of the time", 200)
        self.sharing = sharing

    def show_sharing(self, sharing: Sharing) -> None:
        self.sharing = sharing
        self.setAccessibleDescription(sharing.sentence())
        self.update()

    def room_needed(self) -> QSizeF:
        return QSizeF(760, 250)

    def columns(self, area: QRectF, least: float) -> tuple[dict[int, QRectF], float]:
        """Where the latest phases stand, with room for those to come, and the width of one step."""
        sharing = self.sharing
        first = max(min(sharing.runs), sharing.phase - PHASES_SHOWN + 1)
        phases = range(first, min(first + PHASES_SHOWN, sharing.settings.last_phase + 1))
        runs = [run for history in sharing.followed for run in history]
        longest: dict[int, int] = {}
        for phase in phases:
            doubled = 2 * longest.get(phase - 1, 0) if phase > sharing.phase else 1
            longest[phase] = max((run.machine.max_steps for run in runs if run.phase == phase), default=doubled)
        room = area.width() - GAP * len(phases)
        scale = room / sum(longest.values())
        for _ in phases:  # a column is never narrower than its head, and the others give way
            wide = [steps for steps in longest.values() if steps * scale >= least] or [max(longest.values())]
            scale = max(1.0, room - least * (len(phases) - len(wide))) / sum(wide)
        columns, left = {}, area.left() + GAP / 2
        for phase, steps in longest.items():
            columns[phase] = QRectF(left, area.top(), max(least, steps * scale), area.height())
            left = columns[phase].right() + GAP
        return columns, scale

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        c, sharing = look.colours, self.sharing
        sketch.sentence(area, sharing.sentence())
        if not sharing.followed:
            return
        stage = area.adjusted(0, 0, 0, -sentence_height(area))
        height = stage.height() / (MOST_FOLLOWED + 1.7)
        size = round(max(11, min(height * 0.56, area.width() / 54)))
        names, fates = area.width() * 0.29, text_width(Fate.ASKS, size, bold=True) + GAP
        columns, scale = self.columns(stage.adjusted(names, 0, -fates, 0), text_width("Phase 00", size, bold=True))
        foot = QRectF(0, stage.bottom() - 0.8 * height, names - GAP, 0.8 * height)
        sketch.text(QRectF(0, 0, names - GAP, 0.9 * height), "Steps allowed in", c.faint, size, RIGHT)
        sketch.text(foot, "Runs, of all programs", c.faint, size, RIGHT)
        for phase, column in columns.items():
            now = phase == sharing.phase
            sketch.box(column.adjusted(-GAP / 2 + 1, 0, GAP / 2 - 1, 0), c.shade if now else None, c.line, radius=5)
            head, ink = QRectF(column.left(), 0, column.width(), 0.9 * height), c.ink if now else c.faint
            sketch.text(head, f"Phase {phase}", ink, size, bold=now)
            if phase in sharing.runs:
                below = QRectF(column.left(), foot.top(), column.width(), foot.height())
                sketch.text(below, f"{sharing.runs[phase]:,}", ink, size, bold=now)
        for number, history in enumerate(sharing.followed):
            row, last = QRectF(0, (0.9 + number) * height, area.width(), height), history[-1]
            self._draw_name(sketch, QRectF(0, row.top(), names - GAP, height), last, size)
            for run in history:
                if run.phase in columns:
                    column = columns[run.phase]
                    room = QRectF(column.left(), row.top() + 0.1 * height, column.width(), 0.8 * height)
                    _draw_run(sketch, room, run, scale, size)
            colour = getattr(c, COLOURS.get(fate_of(last), PLAIN)[0])
            verdict = row.adjusted(area.width() - fates + GAP / 2, 0, 0, 0)
            sketch.text(verdict, last.verdict or fate_of(last), colour, size, LEFT, bold=fate_of(last) in COLOURS)

    def _draw_name(self, sketch: Sketch, rect: QRectF, tried: Candidate, size: int) -> None:
        c, length = look.colours, text_width("00 cells", size)
        is_latest = self.sharing.singly and tried is self.sharing.latest[-1]
        sketch.text(rect, counted(len(tried.program), "cell"), c.faint, size, LEFT)
        rect, text = rect.adjusted(length, 0, 0, 0), in_one_line(tried.program, tried.machine.primitives)
        if text_width(text, 12) > rect.width() * max(1, int(rect.height() / 15) - 0.3):
            text = " ".join(map(str, tried.program))
        sketch.paragraph(rect, text, c.read if is_latest else c.ink, size, RIGHT)


def _draw_run(sketch: Sketch, room: QRectF, run: Candidate, scale: float, size: int) -> None:
    c, allowed = look.colours, run.machine.max_steps
    outline, fill = (getattr(c, name) for name in COLOURS.get(fate_of(run), PLAIN))
    bar = QRectF(room.topLeft(), QSizeF(max(3, allowed * scale), room.height()))
    sketch.box(bar, c.paper)
    sketch.box(QRectF(room.topLeft(), QSizeF(max(3, run.end.steps * scale), room.height())), fill)
    sketch.box(bar, None, outline, 1.8)
    label = f"{allowed:,}"
    if text_width(label, size) + 4 <= bar.width() or bar.width() > room.width() / 2:
        sketch.text(bar, label, c.ink, size)
    else:
        sketch.text(QRectF(bar.topRight() + QPointF(5, 0), room.bottomRight()), label, c.ink, size, LEFT)
