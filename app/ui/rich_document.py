"""Markdown with its formulas and images, laid out once and painted at any size: on a screen or on a slide."""

import math
from collections.abc import Iterator, Mapping
from html import escape
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, QSizeF
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPalette,
    QPyTextObject,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from levinscope.app.ui.formulas import typeset
from levinscope.app.ui.images import Bitmap, Drawing, drawing_of, image_of
from levinscope.app.ui.theme import MONOSPACE, Colours, font
from levinscope.engine.core.errors import InputError
from levinscope.engine.lessons import own_file
from levinscope.engine.lessons.lesson import MOST_LETTERS
from levinscope.engine.lessons.markdown import html_of

EM = 32  # the text is laid out in type of this many pixels, and the painter scales it
FORMULA_SCALE = 1.17  # the formulas' face is smaller than the text's at the same size
IMAGE_SHARE = 0.45  # of the room's height, which the images keep while the type shrinks
MOST_FORMULAS, MOST_EFFORT, MOST_CELLS = 100, 10_000, 1000  # of one text, so that the window does not stall
OBJECT = "\ufffc"  # what stands in Qt's text for an image


class Inset(NamedTuple):
    """A formula or an image in the text. Only a formula has a depth below the baseline."""

    picture: Drawing | Bitmap
    size: QSizeF
    depth: float | None = None


class Insets(QPyTextObject):
    """Takes the place of Qt's own handler of images, which would read files."""

    def __init__(self) -> None:
        super().__init__()
        self.all: list[Inset] = []
        self.room = QSizeF(1, 1)  # for one image

    def add(self, inset: Inset) -> str:
        self.all.append(inset)
        return f'<img src="{len(self.all) - 1}">'

    def of(self, form: QTextFormat) -> Inset:
        return self.all[int(form.toImageFormat().name())]

    def intrinsicSize(self, document: QTextDocument, position: int, form: QTextFormat) -> QSizeF:
        inset = self.of(form)
        size = inset.size * self._scale(inset)
        if inset.depth is not None:
            size.setHeight(size.height() - inset.depth * self._scale(inset) + _descent(form))
        return size

    def drawObject(
        self, painter: QPainter, rect: QRectF | QRect, document: QTextDocument, position: int, form: QTextFormat
    ) -> None:
        inset = self.of(form)
        inset.picture.draw(painter, QRectF(rect.topLeft(), inset.size * self._scale(inset)))

    def _scale(self, inset: Inset) -> float:
        across = self.room.width() / inset.size.width()
        return min(across, 1 if inset.depth is not None else min(self.room.height() / inset.size.height(), 4))


class RichDocument:
    """Call `lay_out` or `fit` before `draw`. What cannot be drawn shows as its source, and is told in `problems`."""

    def __init__(self, text: str, files: Mapping[str, bytes], colours: Colours) -> None:
        self._files, self._colours, self._insets = files, colours, Insets()
        self.problems: list[str] = []
        self.size = float(EM)  # of the type, in the painter's units
        self._images = self._formulas = self._effort = 0
        if len(text) > MOST_LETTERS:
            self.problems.append(f"only the first {MOST_LETTERS:,} characters of a text are shown")
        self._document = document = QTextDocument()
        type_face = QFont(font(EM))
        type_face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        document.setDefaultFont(type_face)
        document.setUseDesignMetrics(True)
        document.setDocumentMargin(0)
        document.setDefaultStyleSheet(_style_sheet(colours))
        if text:  # so that a launch does not load the parser
            document.setHtml(self._html(text[:MOST_LETTERS]))
        document.documentLayout().registerHandler(QTextFormat.ObjectTypes.ImageObject.value, self._insets)
        document.setIndentWidth(self._indent())
        self._sink_formulas()

    @property
    def height(self) -> float:
        return 0 if self._document.isEmpty() else self._document.size().height() * self.size / EM

    @property
    def width(self) -> float:
        """It is more than was asked for only where a table cannot be made narrower."""
        return self._document.size().width() * self.size / EM

    def plain_text(self) -> str:
        return self._document.toPlainText()

    def lay_out(self, width: float, size: float, image_height: float) -> None:
        self.size, scale = size, EM / size
        self._insets.room = QSizeF(max(EM, width * scale - 2 * EM), max(EM, image_height * scale))
        self._document.setTextWidth(width * scale)

    def fit(self, room: QSizeF, largest: float, smallest: float) -> bool:
        """Takes the largest type that fits, and gives the images what is left. False if none fits."""
        image_height = room.height() * IMAGE_SHARE / max(1, min(2, self._images))
        steps = math.ceil(math.log(largest / smallest) / 0.06)
        for step in range(steps + 1):
            self.lay_out(room.width(), largest * (smallest / largest) ** (step / max(1, steps)), image_height)
            if self.height <= room.height() and self.width <= room.width() + 1:
                break
        else:
            if self.width > room.width() + 1:
                self.lay_out(room.width(), smallest * room.width() / self.width, image_height)
            return self.height <= room.height()
        if self._images:
            self.lay_out(room.width(), self.size, image_height + (room.height() - self.height - 1) / self._images)
        return True

    def pages(self, height: float) -> list[tuple[float, float]]:
        """The top and bottom of each part of at most this height. No cut goes through a line, if it can be helped."""
        layout, scale, lines = self._document.documentLayout(), self.size / EM, []
        for block in self._blocks():
            top, text = layout.blockBoundingRect(block).top(), block.layout()
            rects = (text.lineAt(index).rect() for index in range(text.lineCount()))
            lines += [((top + rect.top()) * scale, (top + rect.bottom()) * scale) for rect in rects]
        cuts = [top for top, _ in lines if not any(above + 1 < top < below - 1 for above, below in lines)]
        tops = [0.0]
        while self.height - tops[-1] > height + 1:
            tops.append(max((cut for cut in cuts if 1 < cut - tops[-1] <= height), default=tops[-1] + height))
        return list(zip(tops, [*tops[1:], self.height], strict=True))

    def draw(self, painter: QPainter, rect: QRectF, scrolled: float = 0) -> None:
        """Fills `rect` with the part that begins `scrolled` below the top."""
        scale, context = self.size / EM, QAbstractTextDocumentLayout.PaintContext()
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Text, QColor(self._colours.ink))
        part = QRectF(0, scrolled / scale, rect.width() / scale, rect.height() / scale)
        context.palette, context.clip = palette, part  # type: ignore[attr-defined]  # the stubs lack them
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setClipRect(rect)
        painter.translate(rect.left(), rect.top() - scrolled)
        painter.scale(scale, scale)
        self._document.documentLayout().draw(painter, context)
        painter.restore()

    def _html(self, text: str) -> str:
        html = html_of(text, self._formula, self._image).rstrip()
        if html.count("<td") + html.count("<th") > MOST_CELLS:
            return f"<pre>{self._failed(text, f'the tables of a scene have up to {MOST_CELLS:,} cells')}</pre>"
        return html

    def _formula(self, latex: str, displayed: bool) -> str:
        self._formulas += 1
        try:
            if self._formulas > MOST_FORMULAS or self._effort > MOST_EFFORT:
                raise InputError("this is too many formulas for one scene")
            formula, em = typeset(latex, displayed), EM * FORMULA_SCALE
            self._effort += formula.effort
            drawing = drawing_of(formula.svg, self._colours.ink)
        except InputError as error:
            return self._failed(f"${latex}$", str(error))
        return self._insets.add(Inset(drawing, QSizeF(formula.width, formula.height) * em, formula.depth * em))

    def _image(self, address: str, description: str) -> str:
        try:
            image = image_of(own_file(self._files, address), self._colours.ink)
        except InputError as error:
            named = str(error) if str(error).startswith(("'", '"')) else f"{address}: {error}"
            return self._failed(f"[{description or address}]", f"the image {named}")
        self._images += 1
        return self._insets.add(Inset(image, image.size * (EM / 16)))

    def _failed(self, source: str, problem: str) -> str:
        if problem not in self.problems:
            self.problems.append(problem)
        return f'<code class="failed">{escape(source)}</code>'

    def _blocks(self) -> Iterator[QTextBlock]:
        return map(self._document.findBlockByNumber, range(self._document.blockCount()))

    def _indent(self) -> float:
        """Wide enough for the longest number of a list."""
        marks = [items.itemText(block) for block in self._blocks() if (items := block.textList())]
        return max([1.5 * EM, *(QFontMetricsF(font(EM)).horizontalAdvance(mark + "  ") for mark in marks)])

    def _sink_formulas(self) -> None:
        """Qt lets an object reach below the baseline as far as its font does, so each gets one that is deep enough."""
        descent, cursor = QFontMetricsF(font(EM)).descent(), QTextCursor(self._document)
        while not (cursor := self._document.find(OBJECT, cursor)).isNull():
            form = cursor.charFormat()
            if form.isImageFormat() and (depth := self._insets.of(form).depth) is not None:
                form.setFont(font(math.ceil(EM * max(1, depth / descent))))
                form.clearProperty(QTextFormat.Property.FontSizeAdjustment)
                form.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignBaseline)
                cursor.setCharFormat(form)


def _descent(form: QTextFormat) -> float:
    return round(QFontMetricsF(form.toCharFormat().font()).descent())


def _style_sheet(c: Colours) -> str:
    gap = EM // 2
    return f"""
    p, ul, ol, pre, table {{ margin-top: 0; margin-bottom: {gap}px; }}
    div {{ margin-top: {gap // 2}px; margin-bottom: {gap}px; }}
    li {{ margin-bottom: {gap // 2}px; }}
    h1, h2, h3, h4, h5, h6 {{ font-size: large; margin-top: {gap}px; margin-bottom: {gap // 2}px; }}
    h4, h5, h6 {{ font-size: medium; }}
    code, pre {{ font-family: {", ".join(f'"{name}"' for name in MONOSPACE)}; }}
    pre {{ white-space: pre-wrap; background-color: {c.shade}; }}
    blockquote {{ color: {c.faint}; font-style: italic; margin-left: {EM}px; margin-right: {EM}px; }}
    a {{ color: {c.read}; }}
    table {{ border-collapse: collapse; margin-top: {gap}px; }}
    th, td {{ padding: {gap // 3}px {gap}px; border: 2px solid {c.line}; vertical-align: middle; }}
    th {{ background-color: {c.shade}; }}
    .failed {{ color: {c.alarm}; }}
    """
