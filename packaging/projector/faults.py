"""What would keep the back row from reading a window."""

import re
from collections.abc import Iterator
from itertools import combinations

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QAbstractButton, QGraphicsView, QLabel, QPlainTextEdit, QTableView, QWidget

from projector.recording import Text, texts_in

SMALLEST = 14 / 720  # the size of text, as a share of the screen's height
SLACK = 1.5 / 720  # by which letters may reach over an edge or into each other
LONG_CELL = 20  # characters
CUT_SHORT = re.compile(r"[^\s,]…\s*$")  # a list that goes on has a space or a comma before its dots


def faults_in(window: QWidget) -> list[str]:
    """Each begins with "tiny", "clipped" or "overlapping"."""
    return list(dict.fromkeys(_faults(window)))


def _faults(window: QWidget) -> Iterator[str]:
    texts, slack = texts_in(window), SLACK * window.height()
    cores = [_inside(text.ink, slack) for text in texts]
    for text, core in zip(texts, cores, strict=True):
        if text.size < SMALLEST * window.height() - 0.25:
            yield f"tiny: {_named(text)} has {text.size:.0f} pixels"
        scrolls = isinstance(holder := text.widget.parentWidget(), QTableView | QPlainTextEdit)
        if scrolls and not text.in_sight.intersects(core):
            continue  # a list may go on below, so long as no line is cut in two
        if not text.in_sight.contains(core):
            yield f"clipped: {_named(text)} reaches out of sight"
        elif any(shape.intersects(core) for shape in text.covers):
            yield f"clipped: {_named(text)} is painted over"
        elif CUT_SHORT.search(text.words) and _may_be_cut(text, holder):
            yield f"clipped: {_named(text)} is cut short"
    seen = [(text, core & text.in_sight) for text, core in zip(texts, cores, strict=True)]
    for (first, one), (second, other) in combinations(seen, 2):
        if one.intersects(other):
            yield f"overlapping: {_named(first)} and {second.words!r}"
    for label in window.findChildren(QLabel):  # Qt does not even draw the lines that a label has no room for
        shown = label.text() and not label.visibleRegion().isEmpty()
        if shown and label.heightForWidth(label.width()) > label.height() + slack:
            yield f"clipped: {label.text()[:40]!r} has no room for all of its lines"


def _may_be_cut(text: Text, holder: QWidget | None) -> bool:
    """Dots are meant on a button, in a chart and in a label's own text. A table may abridge a long program."""
    if isinstance(text.widget, QAbstractButton) or isinstance(holder, QGraphicsView):
        return False
    if isinstance(text.widget, QLabel):
        return not text.widget.text().count(text.words.strip())
    return not (isinstance(holder, QTableView) and len(text.words) > LONG_CELL)


def _inside(rect: QRectF, margin: float) -> QRectF:
    across, down = min(margin, rect.width() / 3), min(margin, rect.height() / 3)
    return rect.adjusted(across, down, -across, -down)


def _named(text: Text) -> str:
    widget: QWidget | None = text.widget
    while widget and not widget.accessibleName():
        widget = widget.parentWidget()
    return f"{text.words[:40]!r} in {widget.accessibleName() if widget else type(text.widget).__name__}"
