"""The program as plain Python, with the line that just ran and the one that runs next."""

from collections.abc import Collection

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QShowEvent, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from levinscope.app.frame.readable_codes import ReadableCodes
from levinscope.app.ui.picture import Sketch
from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import Label, Panel, is_presented
from levinscope.app.views.machine.highlighter import PythonHighlighter
from levinscope.engine.debugger.program import ProgramDebugger
from levinscope.engine.machine.readable.code import ReadableCode

POINTER = 10  # its width, before zooming
PRESENTED_SIZE = 17  # of the code
PATIENCE = 0.03  # seconds, so that the code of a small program does not flicker as one types
NO_PROGRAM = ReadableCode(None)


class CodeText(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("code")
        self.setAccessibleName("Readable code")
        self.setReadOnly(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that the arrow keys go on stepping after a click
        self.setMinimumHeight(40)
        self._highlighter = PythonHighlighter(self.document())
        self.next: int | None = None

    def show_text(self, text: str) -> None:
        # Qt measures the lines before their comments shrink, and only a change of wrapping makes it measure again.
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.WidgetWidth)
        self.setPlainText(text)
        self.document().setDocumentMargin(look.px(POINTER + 1))
        self.setStyleSheet(f"#code {{ font-size: {look.px(PRESENTED_SIZE)}px }}" if is_presented(self) else "")
        if not is_presented(self):  # an audience cannot scroll
            self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)

    def show_lines(self, shading: dict[int, str], upcoming: int | None) -> None:
        """`shading` has a colour for some lines."""
        self.next = upcoming
        self.setExtraSelections([self._shaded(line, colour) for line, colour in shading.items()])
        if upcoming is not None:
            bar, room = self.verticalScrollBar(), self.viewport().height() // self.fontMetrics().lineSpacing() - 1
            bar.setValue(min(upcoming, max(bar.value(), upcoming + 1 - room)))
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.next is not None:
            y = self.cursorRect(self._cursor_on(self.next)).center().y() + 1
            with QPainter(self.viewport()) as painter:
                Sketch(painter).head(QPointF(look.px(POINTER), y), QPointF(1, 0), look.px(9), look.colours.next)

    def _cursor_on(self, line: int) -> QTextCursor:
        return QTextCursor(self.document().findBlockByNumber(line))

    def _shaded(self, line: int, colour: str) -> QTextEdit.ExtraSelection:
        mark = QTextEdit.ExtraSelection()
        mark.cursor = self._cursor_on(line)  # type: ignore[attr-defined, unused-ignore]
        mark.format.setBackground(QColor(colour))  # type: ignore[attr-defined, unused-ignore]
        mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)  # type: ignore[attr-defined, unused-ignore]
        return mark


class CodePanel(Panel):
    """The code is worked out only once someone looks at it."""

    def __init__(self, debugger: ProgramDebugger) -> None:
        self.text, self.reason = CodeText(), Label("", "note", wrap=True)
        super().__init__("Readable code", self.reason, self.text)
        self._debugger = debugger
        self.lit: Collection[int] = ()  # the addresses of the instructions behind a value
        self.codes = ReadableCodes(self, 1)
        self.codes.arrived.connect(self.refresh)
        self._on_show: ReadableCode | None = None
        look.changed.connect(self.restyle)

    @property
    def code(self) -> ReadableCode:
        run = self._debugger.run
        return self.codes.of(run.cells, run.machine, PATIENCE) if run else NO_PROGRAM

    def refresh(self) -> None:
        if not self.isVisible():
            return
        if (code := self.code) is not self._on_show:
            self._show_code(code)
        c, moment = look.colours, self._debugger.moment
        ran = code.line_of(moment.ran.address) if moment and moment.ran else None
        upcoming = code.line_of(moment.next.address) if moment and moment.next else None
        self.note.setText("of the true run" if self._debugger.forks else "")
        shading = dict.fromkeys(map(code.line_of, self.lit), c.read_fill) or {ran: c.shade, upcoming: c.next_fill}
        self.text.show_lines({line: colour for line, colour in shading.items() if line is not None}, upcoming)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _show_code(self, code: ReadableCode) -> None:
        self._on_show = code
        self.text.show_text((code.code or "").rstrip("\n"))
        self.reason.setText(code.reason)
        self.reason.setVisible(code.code is None and bool(code.reason))

    def restyle(self) -> None:
        self._on_show = None
        self.refresh()
