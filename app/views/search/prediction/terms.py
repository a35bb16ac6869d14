"""A sequence in large figures, with its likeliest continuation and a sentence on it."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSizeF

from levinscope.app.ui.picture import Sketch, text_width
from levinscope.app.ui.theme import look
from levinscope.app.views.search.prediction.enlarging import Enlarging
from levinscope.engine.core.text import signed

LARGEST, SMALLEST = 54, 19  # sizes of the figures
MEASURED_AT = 100
GAP = 0.62  # between terms, as a share of the size
MOST_SHOWN = 100  # more terms never fit a line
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


class Terms(Enlarging):
    usual = QSizeF(600, 115)

    def __init__(self, name: str) -> None:
        super().__init__(name, 64)
        self.known: Sequence[int] = ()
        self.coming: Sequence[int] = ()
        self.sentence = ""

    def show_terms(self, known: Sequence[int], coming: Sequence[int], sentence: str) -> None:
        self.known, self.coming, self.sentence = known, coming, sentence
        self.setAccessibleDescription(sentence)
        self.update()

    def room_needed(self) -> QSizeF:
        return QSizeF(300, 80)

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        c, strip = look.colours, QRectF(area)
        room = 0.95 * area.width()  # scaled text is a little wider than it measures
        on_one_line = next((size for size in range(19, 13, -1) if text_width(self.sentence, size) < room), 0)
        strip.setTop(area.bottom() - (30 if on_one_line else 40))
        sketch.paragraph(strip, self.sentence, c.ink, on_one_line or 15)
        before, after = fitted(self.known, self.coming, area.width() / SMALLEST)
        width = width_of([*before, *after]) + GAP
        size = int(min(LARGEST, strip.top() / 1.45, area.width() / width))
        left, middle = area.center().x() - (width - GAP / 2) * size / 2, strip.top() / 2
        for place, word in enumerate([*before, *after], -len(before)):
            left += GAP / 4 * size * (place in (0, 1))  # around the frame of the next value
            rect = QRectF(left, middle - 0.68 * size, width_of([word]) * size, 1.36 * size)
            if place == 0:
                fill, colour = (c.next_fill, c.next) if self.coming else (c.shade, c.faint)
                sketch.box(rect, fill, colour, 2, size / 6, dashed=not self.coming)
            colour = c.faint if word in (MORE, UNKNOWN) else c.ink if place < 0 else c.next
            sketch.text(rect, word, colour, size, bold=place <= 0)
            left = rect.right()
