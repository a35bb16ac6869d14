"""A sequence in large figures, with its likeliest continuation and a sentence on it."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSizeF

from levinscope.app.ui.picture import Sketch, text_width
from levinscope.app.ui.theme import look
from levinscope.app.views.search.prediction.enlarging import Enlarging
from levinscope.engine.core.text import signed

LARGEST, SMALLEST = 54, 19  # sizes of the figures
MEASURED_AT = 100
SPACING = 1.45  # of rows, as a multiple of the size
GAP = 0.62  # between terms, as a share of the size
MOST_SHOWN = 100  # terms, on either side of the next
FEWEST_COMING = 3  # the continuation gives way down to this, before a known term does
MORE, UNKNOWN = "…", "?"


def width_of(words: Sequence[str]) -> float:
    """As a multiple of the size of the figures."""
    return sum(text_width(word, MEASURED_AT, True) / MEASURED_AT + GAP for word in words)


def fitted(known: Sequence[int], coming: Sequence[int], room: float) -> tuple[list[str], list[str]]:
    """The terms to write in that room, which is measured as by `width_of`. Those nearest the next value stay."""
    before, after = [signed(term) for term in known[-MOST_SHOWN:]], [signed(term) for term in coming[:MOST_SHOWN]]

    def words() -> tuple[list[str], list[str]]:
        return [MORE] * (len(before) < len(known)) + before, [*after, MORE] if after else [UNKNOWN]

    while sum(map(width_of, words())) + GAP > room and max(len(before), len(after)) > 1:
        if len(after) > min(FEWEST_COMING, len(before)):
            after.pop()
        else:
            before.pop(0)
    return words()


def in_rows(words: Sequence[str], count: int) -> list[range]:
    """Their places, in one row or in two of about the same width."""
    if count == 1:
        return [range(len(words))]
    middle = min(range(len(words)), key=lambda cut: max(width_of(words[:cut]), width_of(words[cut:])))
    return [range(middle), range(middle, len(words))]


class Terms(Enlarging):
    usual = QSizeF(900, 115)

    def __init__(self, name: str) -> None:
        super().__init__(name, 64)
        self.known: Sequence[int] = ()
        self.coming: Sequence[int] = ()
        self.sentence, self._sure = "", False

    def show_terms(self, known: Sequence[int], coming: Sequence[int], sentence: str, sure: bool) -> None:
        """Unless it is `sure`, the continuation is drawn as a mere guess."""
        self.known, self.coming, self.sentence, self._sure = known, coming, sentence, sure and bool(coming)
        self.setAccessibleDescription(sentence)
        self.update()

    def room_needed(self) -> QSizeF:
        return QSizeF(300, 80)

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        room = 0.95 * area.width()  # scaled text is a little wider than it measures
        on_one_line = next((size for size in range(19, 13, -1) if text_width(self.sentence, size) < room), 0)
        strip = QRectF(area)
        strip.setTop(area.bottom() - (30 if on_one_line else 40))
        sketch.paragraph(strip, self.sentence, look.colours.ink, on_one_line or 15)
        self._draw_terms(sketch, QRectF(0, 0, area.width(), strip.top()))

    def _draw_terms(self, sketch: Sketch, area: QRectF) -> None:
        """They take a second row where one would lose a known term."""
        c, room, count = look.colours, area.width() / SMALLEST, 1
        before, after = fitted(self.known, self.coming, room)
        if before[0] == MORE and area.height() >= 2 * SPACING * SMALLEST:
            (before, after), count = fitted(self.known, self.coming, 1.9 * room), 2
        words = [*before, *after]
        widths = {row: width_of(words[row.start : row.stop]) + GAP for row in in_rows(words, count)}
        size = int(min(LARGEST, area.height() / count / SPACING, area.width() / max(widths.values())))
        onward = c.next if self._sure else c.faint
        for number, (row, width) in enumerate(widths.items()):
            left = area.center().x() - (width - GAP / 2) * size / 2
            middle = area.center().y() + (number - (count - 1) / 2) * SPACING * size
            for place in row:
                word, ahead = words[place], place - len(before)
                left += GAP / 4 * size * (ahead in (0, 1))  # around the frame of the next value
                rect = QRectF(left, middle - 0.68 * size, width_of([word]) * size, 1.36 * size)
                if ahead == 0:
                    sketch.box(rect, c.next_fill if self._sure else c.shade, onward, 2, size / 6, not self._sure)
                colour = c.faint if word == MORE else c.ink if ahead < 0 else onward
                sketch.text(rect, word, colour, size, bold=ahead <= 0)
                left = rect.right()
