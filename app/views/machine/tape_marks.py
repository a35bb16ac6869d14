"""The arrows over the tapes, and the brackets under them that name instructions."""

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from levinscope.app.ui.picture import Sketch, around, text_width
from levinscope.app.ui.theme import look
from levinscope.app.views.machine.tape_layout import TapeLayout
from levinscope.engine.machine.moment import Access

TAG = 12  # the size of an arrow's name
LEAST = 11  # an instruction's name is shortened rather than drawn smaller
ALONG = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82)  # the places for it


def _route(layout: TapeLayout, access: Access, order: int, count: int) -> QPainterPath:
    source, target = layout.cells[access.operand], layout.cells[access.cell]
    shift = -0.32 if access.kind == "jump" or count == 1 else (order - 1) * 0.3
    start = QPointF(source.center().x() + 0.15 * source.width(), source.top())
    end = QPointF(target.center().x() + shift * target.width(), target.top() - 2)
    if source.top() == target.top():
        above = max((rect.bottom() for rect in layout.cells.values() if rect.bottom() < start.y()), default=0)
        room = min(start.y() - above - 8, 60 + abs(end.x() - start.x()) / 5)
        rise = QPointF(0, -room * 4 / 3 * (1 - 0.3 * order))
        bends = start + rise, end + rise
    else:
        if source.top() < target.top():
            start.setY(source.bottom())
        else:
            end.setY(target.bottom() + 2)
        middle = start.y() + (end.y() - start.y()) * (0.75 - 0.25 * order)
        bends = QPointF(start.x(), middle), QPointF(end.x(), middle)
    path = QPainterPath(start)
    path.cubicTo(*bends, end)
    return path


def tag_rect(centre: QPointF, words: str) -> QRectF:
    return around(centre, text_width(words, TAG, True) + 6, TAG + 3)


def draw_arrows(sketch: Sketch, layout: TapeLayout, accesses: Sequence[Access], taken: list[QRectF]) -> None:
    """Each is named as near its middle as there is a place that is not `taken`. The names then join that list."""
    c = look.colours
    colours = {"read": c.read, "write": c.written, "jump": c.next}
    paths = [_route(layout, access, order, len(accesses)) for order, access in enumerate(accesses)]
    for access, path in zip(accesses, paths, strict=True):
        sketch.arrow(path, colours[access.kind], 2, dashed=access.kind == "jump")
    for access, path in zip(accesses, paths, strict=True):
        places = (tag_rect(path.pointAtPercent(share), access.kind) for share in ALONG)
        free = (rect for rect in places if min(rect.left(), rect.top()) > -2 and not any(map(rect.intersects, taken)))
        if rect := next(free, None):
            sketch.tag(rect.center(), access.kind, colours[access.kind], TAG, bold=True)
            taken.append(rect)


def label_size(rect: QRectF) -> float:
    return max(11, min(15, rect.height() / 5))


def draw_bracket(
    sketch: Sketch,
    layout: TapeLayout,
    cells: range,
    name: str,
    colour: str | None,
    drop: float,
    roomy: bool = False,
) -> None:
    for _, row in groupby((layout.cells[address] for address in cells if address in layout.cells), QRectF.top):
        rects = list(row)
        left, right, y = rects[0].left() + 2, rects[-1].right() - 2, rects[0].bottom() + drop
        sketch.line(QPointF(left, y), QPointF(right, y), colour or look.colours.line, 2)
        label = around(QPointF((left + right) / 2, y + 9), 260 if roomy else right - left + 4, 14)
        fitting = (each for each in (name, name[:3]) if text_width(each, LEAST, bool(colour)) <= label.width())
        words = name if roomy else next(fitting, "")
        sketch.text(label, words, colour or look.colours.faint, label_size(rects[0]), bold=bool(colour))
