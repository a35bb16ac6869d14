"""A few named bars beside the explanations: the odds of the next value, or the bits of two sequences."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF, Qt

from levinscope.app.ui.picture import LEFT, RIGHT, Sketch, text_width
from levinscope.app.ui.theme import look
from levinscope.app.views.search.prediction.enlarging import Enlarging
from levinscope.engine.core.text import signed
from levinscope.engine.searches.predict.explanations import percent
from levinscope.engine.searches.predict.results import Prediction
from levinscope.engine.searches.predict.showing import ORDINALS

ROW, LOWEST_ROW = 62, 38  # heights
MOST_VALUES = 7
FEW, NEGLIGIBLE = 3, 0.001  # past so many values, those below this probability get no row


class Share(NamedTuple):
    name: str
    figure: str
    length: float  # of its bar, from 0 to 1
    leads: bool = False


def odds_of(result: Prediction, most: int) -> list[Share]:
    """The values that get no row of their own count among the others."""
    most = min(most, max(FEW, sum(each.probability >= NEGLIGIBLE for each in result.next)))
    shown, rest = result.next[:most], result.other + sum(each.probability for each in result.next[most:])
    if not shown:
        return [Share("any value", "100%", 1)]
    return [
        *(Share(signed(each.value), percent(each.probability), each.probability, each is shown[0]) for each in shown),
        *[Share("any other value", percent(rest), rest)] * (rest > 0),
    ]


def bits_of(result: Prediction) -> list[Share]:
    """Of the shortest program found for each sequence."""
    bits = {name: round(side.bits, 1) for name, side in zip(ORDINALS, result.sides, strict=True) if side.bits}
    most = max(bits.values(), default=0)
    return [Share(name, f"{each:,.1f} bits", each / most, each < most) for name, each in bits.items()]


class Shares(Enlarging):
    usual = QSizeF(230, 400)

    def __init__(self) -> None:
        super().__init__("The odds", 80)
        self._result: Prediction | None = None

    def show_result(self, result: Prediction) -> None:
        self._result = result
        self.setAccessibleDescription(", ".join(f"{each.name}: {each.figure}" for each in self.rows()))
        self.update()

    def rows(self) -> list[Share]:
        if not self._result:
            return []
        most = max(1, min(MOST_VALUES, int(self.area.height() / LOWEST_ROW) - 1))
        return bits_of(self._result) if self._result.versus else odds_of(self._result, most)

    def room_needed(self) -> QSizeF:
        return QSizeF(170, 4 * LOWEST_ROW)

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        c, rows = look.colours, self.rows()
        for place, (name, figure, length, leads) in enumerate(rows):
            height = min(ROW, area.height() / len(rows))
            words, size = QRectF(0, place * height, area.width(), 0.62 * height), min(26, 0.46 * height)
            colour, figures = c.next if leads else c.ink, text_width(figure, 17, leads) + 8
            size = size if name[-1].isdigit() else 16
            sketch.text(words.adjusted(0, 0, -figures, 0), name, colour, size, LEFT, leads)
            sketch.text(words, figure, colour, 17, RIGHT, leads)
            bar = QRectF(0, words.bottom(), area.width(), 0.22 * height)
            sketch.box(bar, c.shade, radius=2)
            bar.setWidth(max(2, length * bar.width()))
            sketch.box(bar, c.next if leads else c.faint, radius=2)
        if self._result and self._result.versus:
            below = area.adjusted(0, len(rows) * ROW + 12, 0, 0)
            sketch.paragraph(below, self._result.summary(), c.ink, 19, Qt.AlignmentFlag.AlignTop)
