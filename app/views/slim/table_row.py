"""For a net that learnt from a table: the class of the row that is shown, and a form for choosing another."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QVBoxLayout, QWidget

from levinscope.app.ui.background import BackgroundJob
from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import Complaint, Label, Note, Scrolling, button, drop_down, field, row
from levinscope.engine.core.errors import InputError
from levinscope.engine.slim.classifying import answered_class
from levinscope.engine.slim.encoding import UNKNOWN
from levinscope.engine.slim.episode import Episode
from levinscope.engine.slim.net import Net
from levinscope.engine.slim.net_rows import NO_CLASS, TypedRow, cells_of, encoding_of, row_from

MOST_IN_SIGHT = 14  # of a form's columns


class RowForm(QDialog):
    """A list of words or a field for each column. It stays open, with what was typed, until that is a row."""

    def __init__(self, parent: QWidget, net: Net, vector: tuple[float, ...], take: Callable[[TypedRow], object]):
        super().__init__(parent)
        self.setWindowTitle("A row")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._net, self._take, self.complaint = net, take, Complaint()
        self.cells: dict[str, QComboBox | QLineEdit] = {}
        columns, cells = QWidget(), cells_of(net, vector)
        lines = QFormLayout(columns)
        for column in (column for column in encoding_of(net).columns if column.name in cells):
            if column.words:
                self.cells[column.name] = words = drop_down(column.name, [UNKNOWN, *column.words])
                words.setCurrentText(cells[column.name])
            else:
                self.cells[column.name] = field(column.name, cells[column.name], "missing")
            lines.addRow(Label(column.name), self.cells[column.name])
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for part in (Scrolling(columns), self.complaint, buttons):
            layout.addWidget(part)
        self.resize(look.px(420), look.px(90 + 32 * min(len(self.cells), MOST_IN_SIGHT)))
        self.open()

    def accept(self) -> None:
        typed = {
            name: each.text() if isinstance(each, QLineEdit) else each.currentText()
            for name, each in self.cells.items()
        }
        try:
            self._take(row_from(self._net, typed))
        except InputError as error:
            self.complaint.say(error)
        else:
            super().accept()


class TableRow(QWidget):
    chosen = Signal(object)  # a TypedRow
    why_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._episode: Episode | None = None
        self.answer, self.remark = Note(align=Qt.AlignmentFlag.AlignLeft), Label("", "note", wrap=True)
        self.answer.setObjectName("")
        self.choose = button("Choose…", self._ask_row, "Choose a row's words and numbers")
        self.why = button("Why?", self.why_asked.emit, "Run to the end, and ask why the row got its class")
        self._job: BackgroundJob[str] = BackgroundJob(self, self._show_class)
        self._job.polled.connect(self._show_end)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(row(self.answer, self.why, self.choose))
        layout.addWidget(self.remark)

    def show_episode(self, episode: Episode) -> None:
        self._episode = episode
        self.setVisible(bool(episode.net.encoding))
        self.say("")
        self.answer.setText("")
        if episode.net.encoding:
            self._job.begin(answered_class(episode))
        else:
            self._job.forget()

    def say(self, remark: str) -> None:
        self.remark.setText(remark)
        self.remark.setVisible(bool(remark))

    def _show_class(self, answer: str) -> None:
        assert self._episode
        self.answer.setText(f"The net answers: {encoding_of(self._episode.net).predicted} is {answer}")

    def _show_end(self) -> None:
        if not (self._job.active or self.answer.text()):
            self.answer.setText(f"The net answers with {NO_CLASS}")

    def _ask_row(self) -> None:
        assert self._episode
        RowForm(self, self._episode.net, self._episode.inputs[-1], self.chosen.emit)
