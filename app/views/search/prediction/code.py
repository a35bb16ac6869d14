"""Readable code, painted in colour, in as many columns as its height needs."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from levinscope.app.ui.picture import LEFT, Sketch, text_width
from levinscope.app.ui.theme import look
from levinscope.app.views.machine.highlighter import PYTHON

SPACING = 1.3  # of lines, as a multiple of the size
EASY, SMALLEST = 14, 12  # sizes
SHORT = 12  # lines; so few read better small than in two columns
INDENT = 4
GUTTER = 3  # characters between columns
MOST_LINES = 120
LONGEST_LINE = 72


class Code(NamedTuple):
    """Lines, laid out."""

    columns: tuple[tuple[str, ...], ...]
    size: int

    @property
    def advance(self) -> float:
        return text_width("0" * 100, self.size, mono=True) / 100

    @property
    def width(self) -> float:
        return self.advance * (sum(max(map(len, column)) + GUTTER for column in self.columns) - GUTTER)

    @property
    def height(self) -> float:
        return len(self.columns[0]) * self.size * SPACING

    def draw(self, sketch: Sketch, corner: QPointF) -> None:
        left, height = corner.x(), self.size * SPACING
        for number, column in enumerate(self.columns):
            if number:
                rule = QPointF(left - GUTTER * self.advance / 2, corner.y())
                sketch.line(rule, rule + QPointF(0, self.height), look.colours.faint, dashed=True)
            for row, line in enumerate(column):
                self._draw_line(sketch, QRectF(left, corner.y() + row * height, self.width + self.size, height), line)
            left += self.advance * (max(map(len, column)) + GUTTER)

    def _draw_line(self, sketch: Sketch, rect: QRectF, line: str) -> None:
        """Guides mark the indentation, which the eye could not carry from one column to the next."""
        c, done = look.colours, 0
        for indent in range(0, len(line) - len(line.lstrip()), INDENT):
            guide = rect.translated((indent + 0.5) * self.advance, 0)
            sketch.line(guide.topLeft(), guide.bottomLeft(), c.line)

        def write(start: int, end: int, colour: str) -> None:
            if words := line[start:end].strip():
                place = rect.translated(line.index(words, start) * self.advance, 0)
                sketch.text(place, words, colour, self.size, LEFT, mono=True)

        for found in PYTHON.finditer(line):
            write(done, found.start(), c.ink)
            write(*found.span(), c.faint if found["comment"] else c.label)
            done = found.end()
        write(done, len(line), c.ink)


def lines_of(code: str) -> list[str]:
    """Without the remarks on the machine, and cut short where it is too long for anyone to read in a picture."""
    lines = [line.rstrip() for line in code.splitlines() if line.strip() and not line.startswith("#")] or [""]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 1 :] = [f"# and {len(lines) - MOST_LINES + 1:,} more lines"]
    return [line if len(line) <= LONGEST_LINE else line[: LONGEST_LINE - 1] + "…" for line in lines]


@lru_cache(256)
def laid_out(code: str, width: float, height: float, largest: int) -> Code:
    """In as few columns as can be read with ease, and as large as fits. If nothing fits, it is wider than that."""
    lines = lines_of(code)
    for least in (EASY, SMALLEST) if len(lines) > SHORT else (SMALLEST,):
        count = -(-len(lines) // max(1, int(height / (least * SPACING))))
        rows = -(-len(lines) // count)
        columns = tuple(tuple(lines[first : first + rows]) for first in range(0, len(lines), rows))
        for size in range(largest if count == 1 else min(largest, EASY + 2), least - 1, -1):
            if (each := Code(columns, size)).width <= width and each.height <= height:
                return each
    return Code(columns, SMALLEST)
