"""Small parts that every view is put together from."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QMessageBox,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QTableView,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from levinscope.app.ui.theme import look

Choice = tuple[str, Callable[[], object]]
Button = QMessageBox.StandardButton
ANY_SIZE = (1 << 24) - 1  # what Qt takes for no limit
NOTICE_MS = 8000
PRESENTED = "presented"  # a property of a window


def is_presented(widget: QWidget) -> bool:
    """Whether its window is being shown to an audience."""
    return bool(widget.window().property(PRESENTED))


class Label(QLabel):
    """Plain text, so that nothing a user wrote is taken for markup."""

    def __init__(self, text: str = "", style: str = "", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setObjectName(style)
        self.setWordWrap(wrap)
        self.setText(text)


class Sentence(Label):
    """Words that keep room for all of their lines. A splitter takes no account of wrapping by itself."""

    def __init__(self, text: str = "", style: str = "") -> None:
        super().__init__(text, style, wrap=True)
        self._style = style

    def enlarge(self, large: bool) -> None:
        """For a result that an audience is to read."""
        if (style := "result" if large else self._style) != self.objectName():
            self.setObjectName(style)
            self.setStyleSheet("* {}" if large else "")  # any change makes Qt apply the theme anew

    def minimumSizeHint(self) -> QSize:
        return QSize(0, max(0, self.heightForWidth(self.width())))

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), self.minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.updateGeometry()


class Note(Label):
    """One quiet line that is cut short to fit, and never resizes what holds it."""

    def __init__(self, text: str = "", align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignRight) -> None:
        super().__init__(text, "note")
        self.setAlignment(align | Qt.AlignmentFlag.AlignVCenter)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class Complaint(Label):
    """Says what is wrong with some input, beside it, for as long as it is wrong."""

    def __init__(self) -> None:
        super().__init__("", "error", wrap=True)
        self.hide()

    def say(self, problem: object = "") -> None:
        self.setText(str(problem))
        self.setVisible(bool(str(problem)))


class Notice(Label):
    """A message over the foot of a window. It needs no answer, and goes by itself."""

    def __init__(self, window: QWidget, text: str) -> None:
        super().__init__(text, "error", wrap=True)
        for earlier in window.findChildren(Notice):
            earlier.deleteLater()
        self.setParent(window)
        self.ensurePolished()
        height = min(self.heightForWidth(window.width()), window.height() // 3)
        self.setGeometry(0, window.height() - height, window.width(), height)
        self.show()
        QTimer.singleShot(NOTICE_MS, self, self.deleteLater)


class Panel(QFrame):
    def __init__(self, title: str, *contents: QWidget, tools: Sequence[QWidget] = ()) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.title, self.note = Label(title, "title"), Note()
        self.tools = row(*tools)
        head = QHBoxLayout()
        head.addWidget(self.title)
        head.addWidget(self.note, 1)
        head.addWidget(self.tools)
        if not tools:
            self.tools.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 7, 10, 7)
        layout.setSpacing(5)
        layout.addLayout(head)
        for content in contents:
            layout.addWidget(content, int(content.sizePolicy().verticalPolicy() == QSizePolicy.Policy.Expanding))


class Split(QSplitter):
    """Panels in proportion. None can be collapsed, so none can be lost."""

    def __init__(self, across: bool, *parts: tuple[QWidget, int]) -> None:
        super().__init__(Qt.Orientation.Horizontal if across else Qt.Orientation.Vertical)
        self.setChildrenCollapsible(False)
        self.setHandleWidth(7)
        self._shares = [10 * share for _, share in parts]
        for part, _ in parts:
            self.addWidget(part)
            part.setSizePolicy(QSizePolicy.Policy.Preferred, part.sizePolicy().verticalPolicy())
        self.reset()

    @property
    def parts(self) -> list[QWidget]:
        return [part for place in range(self.count()) if (part := self.widget(place))]

    def reset(self) -> None:
        self.setSizes(self._shares)


class Scrolling(QScrollArea):
    """Scrolls its content where that would be squeezed. `least` is its smallest size, before the zoom."""

    def __init__(self, content: QWidget, least: tuple[int, int] = (0, 0)) -> None:
        super().__init__()
        self._content, self._least = content, least
        self.setWidget(content)
        self.setWidgetResizable(True)
        for part in (content, self.viewport()):
            part.setAutoFillBackground(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        look.changed.connect(self._rezoom)
        self._rezoom()

    def _rezoom(self) -> None:
        self._content.setMinimumSize(*map(look.px, self._least))


class Switch(QWidget):
    """A few words of which one is chosen, each one click away."""

    chosen = Signal(str)

    def __init__(self, name: str, words: Iterable[str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.buttons = {word: button(word, name=f"{name}: {word}") for word in words}
        self._group = QButtonGroup(self)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for word, each in self.buttons.items():
            each.setCheckable(True)
            each.clicked.connect(lambda _=False, word=word: self.chosen.emit(word))
            self._group.addButton(each)
            layout.addWidget(each)
        layout.addStretch()
        self.choose(next(iter(self.buttons)))

    @property
    def word(self) -> str:
        return next(word for word, each in self.buttons.items() if each.isChecked())

    def choose(self, word: str) -> None:
        self.buttons[word].setChecked(True)


def button(text: str = "", clicked: Callable[[], object] | None = None, name: str = "") -> QToolButton:
    result = QToolButton()
    result.setText(text)
    result.setAccessibleName(name or text)
    result.setToolTip(name)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that the arrow keys go on stepping after a click
    if clicked:
        result.clicked.connect(lambda: clicked())
    return result


def field(name: str, text: object = "", hint: str = "") -> QLineEdit:
    result = QLineEdit()
    result.setMaxLength(1 << 24)  # Qt's default cuts a long paste short without a word
    result.setText(str(text))
    result.setAccessibleName(name)
    result.setPlaceholderText(hint)
    result.setToolTip(hint)
    return result


def drop_down(name: str, words: Iterable[str]) -> QComboBox:
    result = QComboBox()
    result.setAccessibleName(name)
    result.addItems(list(words))
    result.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)  # not to the longest
    result.setMinimumContentsLength(8)
    return result


class Row(QWidget):
    def fold(self, folded: bool) -> None:
        """Takes away its height. Whether it is shown stays up to its view."""
        self.setMaximumHeight(0 if folded else ANY_SIZE)


def row(*parts: QWidget | None) -> Row:
    """Side by side. None is a stretch."""
    result = Row()
    result.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    layout = QHBoxLayout(result)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(5)
    for part in parts:
        if part:
            layout.addWidget(part)
        else:
            layout.addStretch()
    return result


class PlainTable(QTableView):
    """Rows of plain text, whose height follows the zoom."""

    def __init__(self, name: str, row_height: int = 24) -> None:
        super().__init__()
        self._row_height, self._zoom = row_height, look.zoom
        look.changed.connect(self._rezoom)
        self._rezoom()
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(30)

    def _rezoom(self) -> None:
        self.verticalHeader().setDefaultSectionSize(look.px(self._row_height))
        for column in range(self.horizontalHeader().count()):
            self.setColumnWidth(column, round(self.columnWidth(column) * look.zoom / self._zoom))
        self._zoom = look.zoom


def menu_text(text: str) -> str:
    return text.replace("&", "&&").replace("\t", " ")


def pop_up(parent: QWidget, at: QPoint, choices: Iterable[Choice]) -> None:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for text, act in choices:
        menu.addAction(menu_text(text)).triggered.connect(lambda _=False, act=act: act())
    menu.popup(parent.mapToGlobal(at))


def ask(parent: QWidget | None, text: str, buttons: Button = Button.Ok, details: str = "") -> Button:
    """Before an audience, a message that asks nothing is only a notice."""
    if buttons == Button.Ok and parent and is_presented(parent):
        Notice(parent.window(), text)
        return Button.Ok
    box = QMessageBox(QMessageBox.Icon.Warning, "Levinscope", "", buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setDetailedText(details)
    answer = Button(box.exec())
    box.deleteLater()
    return answer
