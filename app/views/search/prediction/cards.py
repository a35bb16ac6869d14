"""Explanations side by side, each on a card with its bits, how it goes on, and its code."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from levinscope.app.ui.picture import LEFT, RIGHT, Sketch, text_width
from levinscope.app.ui.theme import look
from levinscope.app.ui.wheel import Wheel
from levinscope.app.views.search.prediction.code import SMALLEST, SPACING, Code, laid_out, lines_of
from levinscope.app.views.search.prediction.enlarging import Enlarging
from levinscope.app.views.search.prediction.terms import MORE
from levinscope.engine.core.text import signed
from levinscope.engine.machine.program import Program
from levinscope.engine.searches.predict.explanations import Explanation

NARROWEST, GAP, PADDING = 235, 10, 11
TITLE, BAR, ONWARD = 25, 17, 27  # the heights of a card's first lines
HEAD = TITLE + 2 * BAR + ONWARD
BEST_SIZE, OTHER_SIZE = 24, 16  # the largest, of code
MOST_TERMS = 20
SCROLL_BAR = 16  # pixels


class Card(NamedTuple):
    explanation: Explanation
    title: str
    bars: Sequence[tuple[str, float]]  # in bits, by name; the first is its own
    code: str  # if there is none, the remark stands in its place
    remark: str
    opened: Callable[[], Program]


class Cards(Enlarging):
    opening = Signal(object, str)  # a program, and its name

    usual = QSizeF(440, 410)

    def __init__(self, name: str) -> None:
        super().__init__(name, 120)
        self.cards: Sequence[Card] = ()
        self.chosen, self._full_bar = 0, 0.0
        self._wheel = Wheel()
        self.bar = QScrollBar(Qt.Orientation.Horizontal, self)
        self.bar.setSingleStep(40)
        self.bar.setAccessibleName(f"Scroll {name.lower()}")
        self.bar.valueChanged.connect(self.restyle)
        self.setToolTip("Double-click a card, or choose it with ← → and press Enter, to step its program")

    def show_cards(self, cards: Sequence[Card], full_bar: float, fresh: bool) -> None:
        """`full_bar` is the fewest bits that fill a bar. The chosen card stays chosen as better ones arrive."""
        was = self.cards[self.chosen].explanation.continuation if self.chosen and not fresh else None
        self.chosen = next((place for place, card in enumerate(cards) if card.explanation.continuation == was), 0)
        self.cards, self._full_bar = cards, full_bar
        if fresh:
            self.bar.setValue(0)
        self.restyle()

    def room_needed(self) -> QSizeF:
        return QSizeF(NARROWEST, HEAD + 110)

    def placed(self) -> list[tuple[QRectF, Code]]:
        """Where each card lies before any scrolling. Those in sight share the width, so that none is cut."""
        area = self.area.adjusted(1, 1, -1, -1 - SCROLL_BAR / self.zoom)
        room, codes = area.size() - QSizeF(2 * PADDING, 2 * PADDING + HEAD), []
        for place, card in enumerate(self.cards):
            codes.append(laid_out(card.code, room.width(), room.height(), OTHER_SIZE if place else BEST_SIZE))
        widths = [max(NARROWEST, code.width + 2 * PADDING) for code in codes]
        spares = [area.width() + GAP - sum(widths[:count]) - GAP * count for count in range(1, len(widths) + 1)]
        in_sight, left, placed = sum(spare >= 0 for spare in spares), area.left(), []
        for place, (width, code) in enumerate(zip(widths, codes, strict=True)):
            width += spares[in_sight - 1] / in_sight if place < in_sight else 0
            placed.append((QRectF(left, area.top(), width, area.height()), code))
            left += width + GAP
        return placed

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        for place, (rect, code) in enumerate(self.placed()):
            if (rect := rect.translated(-self.bar.value(), 0)).intersects(area):
                self._draw_card(sketch, rect, place, code)

    def _draw_card(self, sketch: Sketch, rect: QRectF, place: int, code: Code) -> None:
        c, card = look.colours, self.cards[place]
        marked = self.hasFocus() and place == self.chosen
        sketch.box(rect, c.paper, c.read if marked else c.line, 2 if marked else 1, 7)
        inner, colour = (
            rect.adjusted(PADDING, PADDING - 4, -PADDING, -PADDING),
            c.next if card.explanation.is_rule else c.ink,
        )
        inner.setWidth(min(inner.width(), self.area.width() - 2 * PADDING))  # only code may reach out of sight

        def line(top: float, height: float) -> QRectF:
            return QRectF(inner.left(), inner.top() + top, inner.width(), height)

        sketch.text(line(0, TITLE), card.title, colour, 16 if place else 19, LEFT, bold=True)
        full_bar = max(self._full_bar, *(bits for _, bits in card.bars))
        figures = text_width(f"{full_bar:,.1f} bits", 13) + 8
        for row, (name, bits) in enumerate(card.bars):
            strip = line(TITLE + row * BAR, BAR)
            sketch.text(strip, name, c.faint, 13, LEFT)
            sketch.text(strip, f"{bits:,.1f} bits", c.faint if row else c.ink, 13, RIGHT)
            bar = strip.adjusted(48, 3, -figures, -3)
            bar.setWidth(max(2, bar.width() * bits / full_bar))
            sketch.box(bar, c.line if row else c.next if card.explanation.is_rule else c.faint, radius=2)
        onward = _onward(card.explanation, inner.width())
        sketch.text(line(HEAD - ONWARD, ONWARD), onward, c.ink if card.explanation.continuation else c.faint, 15, LEFT)
        sketch.line(line(HEAD, 0).topLeft(), line(HEAD, 0).topRight(), c.line)
        body = line(HEAD + 6, inner.height() - HEAD)
        if card.code:
            code.draw(sketch, body.topLeft())
        else:
            sketch.paragraph(body, card.remark, c.faint, 15, Qt.AlignmentFlag.AlignTop)

    def unabridged(self) -> "Cards":
        """Tall enough for the best program, where that is too wide to be seen whole."""
        if not self.cards or self.placed()[0][0].width() <= self.area.width():
            return self
        whole, lines = Cards(self.accessibleName()), len(lines_of(self.cards[0].code))
        height = HEAD + 2 * PADDING + SCROLL_BAR + (lines + 1) * SMALLEST * SPACING
        whole.resize(self.width(), round(height * max(look.zoom, self.width() / self.usual.width())))
        whole.show_cards(self.cards, self._full_bar, fresh=True)
        return whole

    def restyle(self) -> None:
        beyond = int(self.placed()[-1][0].right() + 1 - self.area.width()) if self.cards else 0
        self.bar.setGeometry(0, self.height() - SCROLL_BAR + 3, self.width(), SCROLL_BAR - 3)
        self.bar.setRange(0, max(0, beyond))
        self.bar.setPageStep(int(self.area.width()))
        self.bar.setVisible(beyond > 0)
        self.setAccessibleDescription(_spoken(self.cards[self.chosen]) if self.cards else "")
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.bar.setValue(self.bar.value() - self._wheel.steps(event, 120))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (place := self._place_at(event)) is not None:
            self.chosen = place
            self.restyle()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (place := self._place_at(event)) is not None:
            self._open(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        move = (key in (Qt.Key.Key_Right, Qt.Key.Key_Down)) - (key in (Qt.Key.Key_Left, Qt.Key.Key_Up))
        if self.cards and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open(self.chosen)
        elif self.cards and move:
            self.chosen = max(0, min(len(self.cards) - 1, self.chosen + move))
            rect = self.placed()[self.chosen][0].adjusted(-1, 0, 1, 0)
            self.bar.setValue(round(min(rect.left(), max(self.bar.value(), rect.right() - self.area.width()))))
            self.restyle()
        else:
            super().keyPressEvent(event)

    def _place_at(self, event: QMouseEvent) -> int | None:
        point = self.point(event) + QPointF(self.bar.value(), 0)
        return next((place for place, (rect, _) in enumerate(self.placed()) if rect.contains(point)), None)

    def _open(self, place: int) -> None:
        self.opening.emit(self.cards[place].opened(), f"Explanation {place + 1}")


def _onward(explanation: Explanation, width: float) -> str:
    """As many whole terms as fit, since a number that is cut short would be another number."""
    terms = [signed(term) for term in explanation.continuation[:MOST_TERMS]]
    if not terms:
        return explanation.ending and f"then {explanation.ending}"
    texts = [f"then {', '.join([*terms[:count], MORE])}" for count in range(len(terms), 0, -1)]
    if explanation.ending and len(explanation.continuation) <= MOST_TERMS:
        texts[0] = f"then {', '.join(terms)}; {explanation.ending}"
    return next((text for text in texts if text_width(text, 15) <= width), texts[-1])


def _spoken(card: Card) -> str:
    return f"{card.title}; {_onward(card.explanation, 1000)}\n{card.code or card.remark}"
