"""A net's examples, with the wanted and the actual answers."""

from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QVBoxLayout, QWidget

from levinscope.app.ui.tables import Index, Records, Role
from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import PlainTable
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.tables import Column
from levinscope.engine.debugger.net import Scorecard
from levinscope.engine.slim.edits import BLANK, with_example_retyped, without_example
from levinscope.engine.slim.net import Example, Net
from levinscope.engine.slim.net_rows import inputs_text, outputs_text
from levinscope.engine.slim.trials import Trial


class Row(NamedTuple):
    net: Net
    example: Example
    trial: Trial | None
    listed: bool = False  # on the selected connection's task list


def answer_text(row: Row) -> str | None:
    if not row.trial:
        return None
    return f"{row.trial.excuse or outputs_text(row.net, row.trial.answer)}  {'✓' if row.trial.solved else '✗'}"


COLUMNS: tuple[Column[Row], ...] = (
    Column("Inputs", lambda row: inputs_text(row.net, row.example.inputs, with_names=False), "{}", True),
    Column("Wanted", lambda row: outputs_text(row.net, row.example.outputs), "{}"),
    Column(
        "Answer",
        answer_text,
        "{}",
        colour=lambda row: ("next" if row.trial.solved else "alarm") if row.trial else None,
    ),
    Column("", lambda row: "●" if row.listed else "", "{}", colour=lambda row: "label"),
)


class Editable(Records[Row]):
    """Hands what is typed on, and shows it again if it was refused."""

    typed = Signal(int, int, str)
    refused: str | None = None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() < 2 else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        return self.refused if self.refused is not None and role == Role.EditRole else super().data(index, role)

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        self.typed.emit(index.row(), index.column(), value)
        return True


class Examples(QWidget):
    chosen = Signal(object)
    edited = Signal(object)  # the net with other examples
    complained = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.model = Editable(COLUMNS)
        self.model.typed.connect(self._take, Qt.ConnectionType.QueuedConnection)  # once its editor has closed
        self.table = PlainTable("Examples")
        self.table.setModel(self.model)
        header = self.table.horizontalHeader()
        header.setDefaultSectionSize(look.px(84))
        header.setMinimumSectionSize(16)
        header.resizeSection(3, look.px(26))
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.selectionModel().currentRowChanged.connect(self._choose)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.table)
        self.scorecard = Scorecard(BLANK, (), None, None)

    def show_net(self, net: Net) -> None:
        self.scorecard = Scorecard(net, (), None, None)
        self.model.replace([Row(net, example, None) for example in net.examples])

    def show_scorecard(self, scorecard: Scorecard) -> None:
        self.scorecard, examples, listed = scorecard, scorecard.net.examples, scorecard.task_list or ()
        rows = zip_longest(examples, scorecard.trials[: len(examples)])
        self.model.extend_to(
            [Row(scorecard.net, example, trial, i in listed) for i, (example, trial) in enumerate(rows)]
        )

    def remove(self) -> None:
        self.edited.emit(without_example(self.scorecard.net, self.table.currentIndex().row()))

    def mark(self, inputs: object) -> None:
        """Selects the example with these inputs, if there is one."""
        current = self.table.currentIndex().row()
        rows = [i for i, row in enumerate(self.model.records) if row.example.inputs == inputs]
        if not rows:
            self.table.selectionModel().clear()
        elif current not in rows:
            self.table.selectRow(rows[0])

    def _take(self, row: int, column: int, text: str) -> None:
        try:
            net = with_example_retyped(self.scorecard.net, row, text, outputs=bool(column))
        except InputError as error:
            self.complained.emit(str(error))
            self.model.refused = text
            self.table.edit(self.model.index(row, column))
            self.model.refused = None
        else:
            self.edited.emit(net)
            self.chosen.emit(net.examples[row].inputs)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(self.model.record(index.row()).example.inputs)
