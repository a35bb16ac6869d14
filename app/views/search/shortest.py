"""The outcome of a Levin search in large letters, for an audience."""

from PySide6.QtCore import QRectF

from levinscope.app.ui.picture import Picture, Sketch
from levinscope.app.ui.theme import look
from levinscope.engine.core.text import counted
from levinscope.engine.machine.assembly import in_one_line
from levinscope.engine.searches.levin.results import SearchResult


class Shortest(Picture):
    """The shortest program that generalizes, or else the shortest that fits."""

    def __init__(self) -> None:
        super().__init__("Shortest program")
        self.program, self.facts, self._generalizes = "", "", False
        self.heading = "Shortest program"

    def show_result(self, result: SearchResult) -> None:
        best = min(result.solutions, key=lambda each: (not each.generalizes, len(each.program)), default=None)
        self._generalizes = bool(best and best.generalizes)
        has_shorter = best and any(len(each.program) < len(best.program) for each in result.solutions)
        self.heading = "Shortest program" + " that generalizes" * bool(has_shorter)
        self.program, self.facts = "None fits" if result.finished else "None yet", ""
        if best:
            self.program = in_one_line(best.program, result.machine.primitives)
            size = counted(len(best.program), "cell"), counted(best.steps, "step")
            self.facts = " · ".join([*size, result.task.verdict(best.generalizes)])
        self.setAccessibleDescription(f"{self.program}. {self.facts}")
        self.update()

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        c, foot = look.colours, min(34, area.height() / 3)
        # A line may break between instructions, but not within one.
        unbroken = self.program.replace(" ", "\N{NO-BREAK SPACE}").replace(";\N{NO-BREAK SPACE}", "; ")
        sketch.paragraph(area.adjusted(0, 0, 0, -foot), unbroken, c.ink, round(min(34, area.width() / 14)))
        below = QRectF(0, area.bottom() - foot, area.width(), foot)
        sketch.text(below, self.facts, c.next if self._generalizes else c.faint, 0.66 * foot, bold=True)
