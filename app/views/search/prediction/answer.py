"""The answer for one sequence: how it goes on, its explanations, and what the complete search has covered."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QResizeEvent
from PySide6.QtWidgets import QVBoxLayout

from levinscope.app.ui.picture import Picture, Sketch
from levinscope.app.ui.theme import font, look
from levinscope.app.ui.widgets import Panel, is_presented
from levinscope.app.views.search.prediction.cards import Card, Cards
from levinscope.app.views.search.prediction.code import lines_of
from levinscope.app.views.search.prediction.terms import Terms
from levinscope.engine.core.text import counted
from levinscope.engine.machine.program import Program
from levinscope.engine.searches.predict.explanations import Explained, Explanation
from levinscope.engine.searches.predict.results import Prediction

LONGEST_LISTING = 10  # lines; the code of a longer one is not worth its room
WORTH_A_GUESS = 0.25
SMALL = 12  # the size of a footnote
LISTING = "This program merely holds the numbers and writes them out. A rule has to beat it."


class Footnote(Picture):
    """Small print, as tall as it needs to be. It is a picture so that exports have it too."""

    def __init__(self, name: str) -> None:
        super().__init__(name, 0)
        self.text = ""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    @property
    def zoom(self) -> float:
        return max(1, (0.85 if is_presented(self) else 0.8) * look.zoom)

    def say(self, text: str) -> None:
        self.text = text
        self.setAccessibleDescription(text)
        self.restyle()

    def restyle(self) -> None:
        """It keeps two lines at least, so that what is above it seldom moves."""
        metrics = QFontMetricsF(font(SMALL))
        needed = metrics.boundingRect(self.area, Qt.TextFlag.TextWordWrap, self.text).height()
        self.setFixedHeight(round(self.zoom * (max(needed, 2 * metrics.lineSpacing()) + 2)))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        sketch.paragraph(area, self.text, look.colours.faint, SMALL, Qt.AlignmentFlag.AlignTop)


class Answer(Panel):
    def __init__(self, title: str, of_what: str) -> None:
        parts = Terms(f"Terms{of_what}"), Cards(f"Explanations{of_what}"), Footnote(f"The complete search{of_what}")
        super().__init__(title, *parts)
        self.terms, self.cards, self.coverage = parts
        layout = self.layout()
        assert isinstance(layout, QVBoxLayout)
        layout.setStretchFactor(self.cards, 3)

    def show_side(self, result: Prediction, side: Explained, sentence: str, fresh: bool) -> None:
        self.terms.show_terms(side.sequence, _likeliest(side), sentence, sure=side.rule is not None)
        most_bits = max(each.listing_bits or 0 for each in result.sides)
        cards = [_card(each, side, partial(result.opened, side, each.program)) for each in side.explanations]
        self.cards.show_cards(cards, most_bits, fresh)
        found = f"{counted(side.programs, 'program')} found for {counted(len(side.sequence), 'term')}."
        self.coverage.say(f"{found} {side.coverage.sentence()}" if side.programs else "")


def _likeliest(side: Explained) -> list[int]:
    """The likeliest next value, and how its shortest explanation goes on. Without a rule, a long shot is left out."""
    if not side.next or not (side.rule or side.next[0].probability >= WORTH_A_GUESS):
        return []
    first = [side.next[0].value]
    return next((each.continuation for each in side.explanations if each.continuation[:1] == first), first)


def _card(explanation: Explanation, side: Explained, opened: Callable[[], Program]) -> Card:
    bars = [("rule" if explanation.is_rule else "this", explanation.bits)] * (not explanation.is_listing)
    bars += [] if side.listing_bits is None else [("listing", side.listing_bits)]
    too_long = explanation.is_listing and len(lines_of(explanation.code)) > LONGEST_LISTING
    code = "" if too_long else explanation.code
    remark = LISTING if explanation.is_listing else "This program has no readable code. Step it to see what it does."
    return Card(explanation, _title(explanation), bars, code, remark, opened)


def _title(explanation: Explanation) -> str:
    if explanation.is_listing:
        return "Listing the numbers"
    if (saved := explanation.saved) is None:
        return "A rule" if explanation.is_rule else "A program"
    if saved < 0:
        return f"Costs {-saved:,.1f} bits more"
    return f"Saves {'' if explanation.is_rule else 'only '}{saved:,.1f} bits"
