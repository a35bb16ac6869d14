"""A net's examples, with the wanted and the actual answers. They are run off the window's thread."""

from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QTimer, Signal
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QVBoxLayout, QWidget

from levinscope.app.window.tables import Column, Records
from levinscope.app.window.theme import look
from levinscope.app.window.widgets import table
from levinscope.engine.jobs import Job
from levinscope.engine.slim.episode import Circuit, Trial, trials
from levinscope.engine.slim.net import Example, vectors_text


class Row(NamedTuple):
    example: Example
    trial: Trial | None


def bits(values: tuple[int, ...] | list[int]) -> str:
    return ",".join(map(str, values))


COLUMNS = (
    Column("Inputs", lambda row: vectors_text(row.example.inputs), "{}", True),
    Column("Wanted", lambda row: bits(row.example.outputs), "{}"),
    Column(
        "Answer",
        lambda row: row.trial and f"{row.trial.excuse or bits(row.trial.answer)}  {'✓' if row.trial.solved else '✗'}",
        "{}",
        colour=lambda row: row.trial and (look.colours.next if row.trial.solved else look.colours.alarm),
    ),
)


class Examples(QWidget):
    chosen = Signal(object)
    tried = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.model: Records[Row] = Records(COLUMNS)
        self.table = table("Examples")
        self.table.setModel(self.model)
        header = self.table.horizontalHeader()
        header.setDefaultSectionSize(78)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().setDefaultSectionSize(24)
        self.table.selectionModel().currentRowChanged.connect(self._choose)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.table)
        self.trials: list[Trial] = []
        self._job: Job[list[Trial]] | None = None
        self._timer = QTimer(self, interval=30)
        self._timer.timeout.connect(self._poll)

    @property
    def summary(self) -> str:
        count = len(self.model.records)
        return f"{sum(trial.solved for trial in self.trials):,} of {count:,} solved" if count else "none"

    def show_circuit(self, circuit: Circuit) -> None:
        self.shut_down()
        self.trials = []
        self.model.replace([Row(example, None) for example in circuit.net.examples])
        self._job = Job(trials(circuit))
        self._timer.start()

    def mark(self, inputs: object) -> None:
        """Selects the example with these inputs, if there is one."""
        current = self.table.currentIndex().row()
        rows = [i for i, row in enumerate(self.model.records) if row.example.inputs == inputs]
        if not rows:
            self.table.selectionModel().clear()
        elif current not in rows:
            self.table.selectRow(rows[0])

    def shut_down(self) -> None:
        self._timer.stop()
        if self._job:
            self._job.stop()

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(self.model.record(index.row()).example.inputs)

    def _poll(self) -> None:
        assert self._job
        if not self._job.active:
            self._timer.stop()
        if self._job.error:
            raise self._job.error
        self.trials = list(self._job.latest or [])
        known = [*self.trials, *[None] * len(self.model.records)]
        self.model.extend_to([Row(row.example, trial) for row, trial in zip(self.model.records, known, strict=False)])
        self.tried.emit()
