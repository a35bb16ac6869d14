"""The program's text, with its breakpoints, its mistake, and what just ran and runs next."""

import re
import textwrap
from collections.abc import Callable, Collection

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFontMetrics,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
    QTextOption,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from levinscope.app.ui.theme import font, look
from levinscope.app.ui.widgets import is_presented
from levinscope.app.views.machine.gutter import Gutter, Margin
from levinscope.app.views.machine.highlighter import Highlighter, utf16_length
from levinscope.engine.core.characters import as_seen, with_plain_breaks
from levinscope.engine.core.errors import InputError
from levinscope.engine.machine.assembly import Word

LONGEST_WORD = 2000
STAGE_SIZES = range(24, 14, -1)  # of the type, where a short program is presented
REVISION = QTextFormat.Property.UserProperty.value
_JSON_DOCUMENT = re.compile(r"\s*(\[\s*)?\{")


class Editor(QPlainTextEdit):
    """The text carries a `revision`, a number that is undone and redone with it.

    The debugger keeps settings by that number, so text and settings have one history.
    """

    edited = Signal()
    document_pasted = Signal()
    primitive_wanted = Signal()  # of the selected lines

    def __init__(self, may_hold: Callable[[str], bool]) -> None:
        """`may_hold` is asked about the text that a paste would leave."""
        super().__init__()
        self._may_hold = may_hold
        self.setObjectName("code")
        self.setAccessibleName("Program")
        self.setPlaceholderText("Assembly, or cells such as 1,0,2,0")
        self.setTabChangesFocus(True)
        self._noticed = "", 0
        self._words: tuple[Word, ...] = ()
        self.first_cell: dict[int, int] = {}  # of each line
        self.ran: range = range(0)
        self.next: range = range(0)
        self.lit: Collection[int] = ()  # cells behind a value, which are shaded in place of the pointer's
        self.error: InputError | None = None
        self._highlighter = Highlighter(self.document())
        self.gutter = Gutter(self)
        self.updateRequest.connect(lambda *_: self.gutter.update())
        self.textChanged.connect(self._notice_edit)
        look.changed.connect(self._restyle)
        self._place_gutter()

    @property
    def text(self) -> str:
        """As it was typed. `toPlainText` would change its no-break spaces."""
        return with_plain_breaks(self.document().toRawText())

    @property
    def revision(self) -> int:
        return self.document().rootFrame().frameFormat().intProperty(REVISION)

    @property
    def caret(self) -> int:
        """How many characters stand before it. Qt's own positions count some characters twice."""
        before = self.textCursor()
        before.clearSelection()
        before.setPosition(0, QTextCursor.MoveMode.KeepAnchor)
        return len(before.selectedText())

    @property
    def selected_lines(self) -> range:
        """A selection that ends at the start of a line does not take that line in."""
        cursor, line_at = self.textCursor(), self.document().findBlock
        first, last = cursor.selectionStart(), cursor.selectionEnd() - cursor.hasSelection()
        return range(line_at(first).blockNumber() + 1, line_at(last).blockNumber() + 2)

    def set_text(self, text: str) -> None:
        """Begins a new history at revision 0, without counting as an edit."""
        self.blockSignals(True)
        self.setUndoRedoEnabled(False)
        self.setPlainText("")
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self._allow_for(text)
        self.setPlainText(text)
        self._set_revision(0)
        self.setUndoRedoEnabled(True)
        self.blockSignals(False)
        self._noticed = self.text, 0

    def revise(self, text: str, revision: int) -> None:
        """Changes both in one step of the history, without counting as an edit."""
        self.blockSignals(True)
        cursor = self.textCursor()
        cursor.beginEditBlock()
        if text != self.text:
            self._allow_for(text)
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.insertText(text)
        self._set_revision(revision)
        cursor.endEditBlock()
        self.blockSignals(False)
        self._noticed = self.text, revision

    def show_listing(self, words: tuple[Word, ...], error: InputError | None) -> None:
        self._words, self.error = words, error
        self.first_cell = {word.line: address for address, word in reversed(list(enumerate(words)))}
        self._place_gutter()

    def show_pointer(self, ran: range, upcoming: range) -> None:
        self.ran, self.next = ran, upcoming
        c = look.colours
        marks = [*self._shading(ran, c.shade), *self._shading(upcoming, c.next_fill)]
        if self.lit:
            marks = [self._mark(self._words[cell], c.read_fill) for cell in self.lit if 0 <= cell < len(self._words)]
            for mark in marks:
                mark.format.setFontUnderline(True)  # type: ignore[attr-defined, unused-ignore]
        if mistake := self._mistake():
            marks.append(mark := self._mark(mistake, c.alarm_fill))
            mark.format.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)  # type: ignore[attr-defined, unused-ignore]
            mark.format.setUnderlineColor(QColor(c.alarm))  # type: ignore[attr-defined, unused-ignore]
        self.setExtraSelections(marks)
        if self.line_of(upcoming) and not self.hasFocus():
            self._reveal(self._words[upcoming[0]])
        faulty, breakpoints = self.error.line if self.error else None, self.gutter.margin.breakpoints
        self.gutter.margin = Margin(self.first_cell, breakpoints, faulty, self.line_of(ran), self.line_of(upcoming))
        self.gutter.update()

    def reveal_error(self) -> None:
        """Scrolls to it. Typing does not, since a half-typed label often breaks a line far away."""
        if mistake := self._mistake():
            self._reveal(mistake)

    def go_to_error(self) -> None:
        if mistake := self._mistake():
            self.setTextCursor(self._cursor_on(mistake._replace(end=mistake.column)))
            self.centerCursor()
            self.setFocus()

    def line_of(self, cells: range) -> int | None:
        return self._words[cells[0]].line if cells and 0 <= cells[0] < len(self._words) else None

    def show_breakpoints(self, lines: frozenset[int]) -> None:
        self.gutter.margin = self.gutter.margin._replace(breakpoints=lines)
        self.gutter.update()

    def fit_type(self) -> None:
        """Before an audience the type is as large as lets every line be seen whole."""
        style = ""
        if is_presented(self) and self.blockCount() * look.px(STAGE_SIZES[-1]) < self.height():
            size = next(filter(self._holds_type_of, map(look.px, STAGE_SIZES)), None)
            style = f"#code {{ font-size: {size}px; }}" if size and self.text else ""
        if style != self.styleSheet():
            self.setStyleSheet(style)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A file that is dropped here is for the window to open."""
        return not source.hasUrls() and super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        pasted, cursor = with_plain_breaks(source.text()), self.textCursor()
        if _JSON_DOCUMENT.match(as_seen(pasted[:1000])[0]):
            self.document_pasted.emit()
            return
        before, after = QTextCursor(self.document()), QTextCursor(self.document())
        before.setPosition(cursor.selectionStart(), QTextCursor.MoveMode.KeepAnchor)
        after.setPosition(cursor.selectionEnd())
        after.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        if pasted and self._may_hold(before.selectedText() + pasted + after.selectedText()):
            self._allow_for(pasted)
            cursor.beginEditBlock()  # so that Undo does not take earlier typing with it
            cursor.insertText(pasted)
            cursor.endEditBlock()
            self.ensureCursorVisible()
            self.reveal_error()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Qt's Shift+Enter breaks a line without beginning a block, and blocks are what is numbered."""
        if event.matches(QKeySequence.StandardKey.InsertLineSeparator):
            self.insertPlainText("\n")
            self.ensureCursorVisible()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = self.createStandardContextMenu()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addSeparator()
        menu.addAction("Make this a primitive…").triggered.connect(self.primitive_wanted)
        menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_gutter()

    def _holds_type_of(self, size: int) -> bool:
        """Only a line that is all comment may wrap."""
        type_face, lines = QFontMetrics(font(size, mono=True)), self.text.expandtabs().split("\n")
        letters = max(1, (self.width() - self.gutter.width()) // type_face.horizontalAdvance("0") - 2)
        rows = sum(max(1, len(textwrap.wrap(line[:LONGEST_WORD], letters))) for line in lines)
        is_narrow = all(len(line) <= letters or line.lstrip().startswith("#") for line in lines)
        return is_narrow and (rows + 1) * type_face.lineSpacing() < self.height()

    def _allow_for(self, text: str) -> None:
        """Qt wraps a long word in quadratic time, and was seen to hang on wrapping 80,000 spaces."""
        runs = [run for run in re.findall(r"\S+|[^\S\n]+", text) if len(run) > LONGEST_WORD]
        if any(run.isspace() for run in runs):
            self.setWordWrapMode(QTextOption.WrapMode.NoWrap)
        elif runs and self.wordWrapMode() != QTextOption.WrapMode.NoWrap:
            self.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)

    def _set_revision(self, revision: int) -> None:
        frame = self.document().rootFrame()
        marked = frame.frameFormat()
        marked.setProperty(REVISION, revision)
        frame.setFrameFormat(marked)

    def _notice_edit(self) -> None:
        if (now := (self.text, self.revision)) != self._noticed:  # Qt also reports a change of colours
            self._noticed = now
            self.edited.emit()

    def _mistake(self) -> Word | None:
        """The word that the error names, or its whole line."""
        if not (self.error and self.error.line):
            return None
        line, column = self.document().findBlockByNumber(self.error.line - 1).text(), self.error.column or 1
        word = re.match(r".?[^\s,]*" if self.error.column else ".*", line[column - 1 :])
        assert word
        return Word(word[0], self.error.line, column, column + len(word[0]))

    def _cursor_on(self, word: Word) -> QTextCursor:
        block = self.document().findBlockByNumber(word.line - 1)
        cursor, line = QTextCursor(block), block.text()
        cursor.setPosition(block.position() + utf16_length(line[: word.column - 1]))
        cursor.setPosition(block.position() + utf16_length(line[: word.end - 1]), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _mark(self, word: Word, colour: str) -> QTextEdit.ExtraSelection:
        mark = QTextEdit.ExtraSelection()
        mark.cursor = self._cursor_on(word)  # type: ignore[attr-defined, unused-ignore]
        mark.format.setBackground(QColor(colour))  # type: ignore[attr-defined, unused-ignore]
        return mark

    def _shading(self, cells: range, colour: str) -> list[QTextEdit.ExtraSelection]:
        """The whole line if it is exactly this instruction, and otherwise the words that really run."""
        words = [self._words[address] for address in cells if 0 <= address < len(self._words)]
        marks = [self._mark(word, colour) for word in words]
        around = [self.line_of(range(address, address + 1)) for address in (cells.start - 1, cells.stop)]
        if words and len(words) == len(cells) and words[0].line == words[-1].line and words[0].line not in around:
            marks[0].cursor.clearSelection()  # type: ignore[attr-defined, unused-ignore]
            marks[0].format.setProperty(QTextFormat.Property.FullWidthSelection, True)  # type: ignore[attr-defined, unused-ignore]
            return marks[:1]
        return marks

    def _reveal(self, word: Word) -> None:
        cursor = self._cursor_on(word._replace(end=word.column))
        if not self.viewport().rect().contains(self.cursorRect(cursor)):
            self.setTextCursor(cursor)
            self.centerCursor()

    def _place_gutter(self) -> None:
        width = look.px(self.gutter.fit(self.blockCount(), len(self._words)))
        if self.viewportMargins().left() != width:
            self.setViewportMargins(width, 0, 0, 0)
        self.gutter.setGeometry(0, 0, width, self.height())
        self.fit_type()

    def _restyle(self) -> None:
        self._place_gutter()
        self._highlighter.rehighlight()
        self.show_pointer(self.ran, self.next)
