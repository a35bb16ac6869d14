"""The program's text, with a gutter for addresses, breakpoints, and what just ran and runs next."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from PySide6.QtCore import QMimeData, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from levinscope.app.window.picture import RIGHT, Picture, Sketch
from levinscope.app.window.theme import look
from levinscope.engine.errors import InputError
from levinscope.engine.machine.assembly import COMMENT, LABEL, Word
from levinscope.engine.machine.program import DIRECTIVE

GUTTER = 54


class Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        c = look.colours
        for found, colour in (
            (LABEL.match(text), c.label),
            (DIRECTIVE.match(text), c.label),
            (COMMENT.search(text), c.faint),
        ):
            if found:
                self.setFormat(found.start(), len(found[0]), QColor(colour))


class Editor(QPlainTextEdit):
    """A breakpoint is tied to a word of the text, so it moves with edits, and its address is derived."""

    edited = Signal()
    breakpoints_changed = Signal()
    document_pasted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("code")
        self.setAccessibleName("Program")
        self.setPlaceholderText("Assembly, or cells such as 1,0,2,0")
        self.setTabChangesFocus(True)
        self._text = ""
        self._words: tuple[Word, ...] = ()
        self._anchors: list[QTextCursor] = []
        self.first_cell: dict[int, int] = {}  # of each line
        self.ran: range = range(0)
        self.next: range = range(0)
        self.error: InputError | None = None
        self._highlighter = Highlighter(self.document())
        self.gutter = Gutter(self)
        self.updateRequest.connect(lambda *_: self.gutter.update())
        self.textChanged.connect(self._notice_edit)
        look.changed.connect(self._restyle)
        self._place_gutter()

    def set_text(self, text: str, undoable: bool = False) -> None:
        """Without counting as an edit."""
        self._anchors = []
        self.blockSignals(True)
        if undoable:
            cursor = self.textCursor()
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.insertText(text)
        else:
            self.setPlainText(text)
        self.blockSignals(False)
        self._text = self.toPlainText()

    def show_listing(self, words: tuple[Word, ...], error: InputError | None) -> None:
        self._words, self.error = words, error
        self.first_cell = {word.line: address for address, word in reversed(list(enumerate(words)))}
        self._anchors = [anchor for anchor in self._anchors if anchor.hasSelection()]

    def show_pointer(self, ran: range, upcoming: range) -> None:
        self.ran, self.next = ran, upcoming
        c = look.colours
        marks = [*self._shading(ran, c.shade), *self._shading(upcoming, c.next_fill)]
        if self.error and self.error.line:
            line = self.document().findBlockByNumber(self.error.line - 1).text()
            column = self.error.column or 1
            word = re.match(r".?[^\s,]*" if self.error.column else ".*", line[column - 1 :])
            marks.append(mark := self._mark(Word(word[0] if word else "", self.error.line, column), c.alarm_fill))
            mark.format.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            mark.format.setUnderlineColor(QColor(c.alarm))
        self.setExtraSelections(marks)
        if (line_number := self.line_of(upcoming)) and not self.hasFocus():
            self._reveal(line_number)
        self.gutter.update()

    def line_of(self, cells: range) -> int | None:
        return self._words[cells[0]].line if cells and 0 <= cells[0] < len(self._words) else None

    @property
    def breakpoints(self) -> set[int]:
        return {address for anchor in self._anchors if (address := self._address_at(anchor)) is not None}

    @property
    def breakpoint_lines(self) -> set[int]:
        if self.error:
            return {anchor.blockNumber() + 1 for anchor in self._anchors}
        return {self._words[address].line for address in self.breakpoints}

    def set_breakpoints(self, addresses: Iterable[int]) -> None:
        self._anchors = [self._cursor_on(self._words[address]) for address in addresses if address < len(self._words)]
        self.gutter.update()
        self.breakpoints_changed.emit()

    def toggle_line(self, line: int) -> None:
        if line in self.first_cell:
            here = {address for address in self.breakpoints if self._words[address].line == line}
            self.set_breakpoints(self.breakpoints ^ (here or {self.first_cell[line]}))

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A file that is dropped here is for the window to open."""
        return not source.hasUrls() and super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if source.text().lstrip().startswith("{"):
            self.document_pasted.emit()
        else:
            super().insertFromMimeData(source)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_gutter()

    def _notice_edit(self) -> None:
        if (text := self.toPlainText()) != self._text:  # Qt also reports a change of colours
            self._text = text
            self.edited.emit()

    def _address_at(self, anchor: QTextCursor) -> int | None:
        block = self.document().findBlock(anchor.selectionStart())
        place = block.blockNumber() + 1, anchor.selectionStart() - block.position() + 1
        address = bisect_right(self._words, place, key=lambda word: (word.line, word.column + len(word.text)))
        return address if address < len(self._words) and self._words[address].line == place[0] else None

    def _cursor_on(self, word: Word) -> QTextCursor:
        cursor = QTextCursor(self.document().findBlockByNumber(word.line - 1))
        cursor.movePosition(QTextCursor.MoveOperation.Right, n=word.column - 1)
        cursor.movePosition(QTextCursor.MoveOperation.Right, QTextCursor.MoveMode.KeepAnchor, len(word.text))
        return cursor

    def _mark(self, word: Word, colour: str) -> QTextEdit.ExtraSelection:
        mark = QTextEdit.ExtraSelection()
        mark.cursor = self._cursor_on(word)
        mark.format.setBackground(QColor(colour))
        return mark

    def _shading(self, cells: range, colour: str) -> list[QTextEdit.ExtraSelection]:
        """The whole line if it is exactly this instruction, and otherwise the words that really run."""
        words = [self._words[address] for address in cells if 0 <= address < len(self._words)]
        marks = [self._mark(word, colour) for word in words]
        around = [self.line_of(range(address, address + 1)) for address in (cells.start - 1, cells.stop)]
        if words and len(words) == len(cells) and words[0].line == words[-1].line and words[0].line not in around:
            marks[0].cursor.clearSelection()
            marks[0].format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            return marks[:1]
        return marks

    def _reveal(self, line: int) -> None:
        cursor = QTextCursor(self.document().findBlockByNumber(line - 1))
        if not self.viewport().rect().contains(self.cursorRect(cursor)):
            self.setTextCursor(cursor)
            self.centerCursor()

    def _place_gutter(self) -> None:
        self.setViewportMargins(look.px(GUTTER), 0, 0, 0)
        self.gutter.setGeometry(0, 0, look.px(GUTTER), self.height())

    def _restyle(self) -> None:
        self._place_gutter()
        self._highlighter.rehighlight()
        self.show_pointer(self.ran, self.next)


class Gutter(Picture):
    def __init__(self, editor: Editor) -> None:
        super().__init__("Breakpoints")
        self._editor = editor
        self.setParent(editor)
        self.setMinimumSize(0, 0)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Click to set or clear a breakpoint")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._editor.toggle_line(
            self._editor.cursorForPosition(QPoint(0, event.position().toPoint().y())).blockNumber() + 1
        )

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        editor, c = self._editor, look.colours
        breakpoints, block = editor.breakpoint_lines, editor.firstVisibleBlock()
        while block.isValid() and (place := editor.cursorRect(QTextCursor(block))).top() < self.height():
            line, y = block.blockNumber() + 1, (place.top() + place.height() / 2) / look.zoom
            if line in editor.first_cell:
                sketch.text(QRectF(26, y - 8, 24, 16), str(editor.first_cell[line]), c.faint, 11, RIGHT)
            if line in breakpoints:
                sketch.dot(QPointF(6, y), 5, c.alarm)
            if editor.error and line == editor.error.line:
                sketch.text(QRectF(14, y - 8, 14, 16), "!", c.alarm, 14, bold=True)
            elif line == editor.line_of(editor.next):
                sketch.head(QPointF(26, y), QPointF(1, 0), 11, c.next)
            elif line == editor.line_of(editor.ran):
                sketch.text(QRectF(13, y - 8, 14, 16), "✓", c.faint, 13)
            block = block.next()
