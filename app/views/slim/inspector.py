"""Four ways to look at a net's connections: Spread's lists, the trace, all examples, and two episodes."""

from operator import itemgetter

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QStackedWidget, QVBoxLayout, QWidget

from levinscope.app.ui.background import BackgroundJob
from levinscope.app.ui.picture import text_width
from levinscope.app.ui.tables import Records
from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import Label, Note, PlainTable, Switch, button, field, row
from levinscope.app.views.slim.lists import Lists
from levinscope.app.views.slim.painter import CURRENT, LIT, USED, Overlay
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jit import Ints
from levinscope.engine.core.tables import Column
from levinscope.engine.core.text import counted, signed
from levinscope.engine.debugger.net import INSPECTIONS, NetDebugger
from levinscope.engine.slim.compare import Comparison
from levinscope.engine.slim.moment import Moment, listed

Figure = float | str
Row = tuple[int, tuple[Figure, ...]]  # a wire's number, and its figures

HEADS = {
    "Trace": ("First use", "Uses", "Weight", "Cost"),
    "All examples": ("Uses", "Examples", "Weight"),
    "Compare": ("Used by", "Uses in A", "Uses in B"),
}


class Inspector(QWidget):
    wire_chosen = Signal(int)
    overlay_changed = Signal()
    seek = Signal(int)

    def __init__(self, debugger: NetDebugger) -> None:
        super().__init__()
        self._debugger = debugger
        self.moment: Moment | None = None
        self.overlay: Overlay | None = None
        self.comparison: Comparison | None = None
        self.mode = Switch("Show", INSPECTIONS)
        self.lists, self.table, self.summary = (
            Lists(),
            PlainTable("Connections", 21),
            Note(align=Qt.AlignmentFlag.AlignLeft),
        )
        self.model: Records[Row] = Records([])
        self.table.setModel(self.model)
        self.table.setSortingEnabled(True)
        self.other = field("Inputs of B", hint="1,1")
        self.parting = button("Go to the parting", self._go_to_parting)
        self.caption = Label("B")
        self._comparing = row(self.caption, self.other, self.parting)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.lists)
        self._stack.addWidget(self.table)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        for part in (self._comparing, self._stack, self.summary):
            layout.addWidget(part)
        self._job = BackgroundJob(self, self._show_comparison)
        self.mode.chosen.connect(self._choose_mode)
        self.other.textEdited.connect(self._type_other)
        self.table.clicked.connect(self._choose)
        self.table.activated.connect(self._go_to_first_use)
        look.changed.connect(self._fit_heads)
        self.show_mode()

    def show_mode(self) -> None:
        mode = self._debugger.inspection
        self.mode.choose(mode)
        self._stack.setCurrentWidget(self.lists if mode == "Spread" else self.table)
        self._comparing.setVisible(mode == "Compare")
        name: Column[Row] = Column("Connection", itemgetter(0), self._name, left=True)
        figures = [_figure_column(head, index) for index, head in enumerate(HEADS.get(mode, ()))]
        self.model.sort(-1)
        self.model.columns = [name, *figures]
        self.model.replace([])
        header = self.table.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._fit_heads()
        self._refresh()

    def _fit_heads(self) -> None:
        for index, column in enumerate(self.model.columns[1:], 1):
            self.table.setColumnWidth(index, round(text_width(column.head, look.px(12))) + look.px(16))

    def show_moment(self, moment: Moment) -> None:
        before, self.moment = self.moment, moment
        if not before or before.episode is not moment.episode or self._debugger.inspection in ("Spread", "Trace"):
            self._refresh()

    def show_trials(self) -> None:
        if self._debugger.inspection == "All examples":
            self._refresh()

    def mark(self, wire: int | None) -> None:
        rows = [i for i in range(self.model.rowCount()) if self.model.record(i)[0] == wire] if wire is not None else []
        if rows:
            self.table.selectRow(rows[0])
        else:
            self.table.clearSelection()

    def _choose_mode(self, mode: str) -> None:
        self._debugger.inspection = mode
        self.show_mode()

    def _type_other(self, text: str) -> None:
        self._debugger.typed_inputs_of_b = text
        self._compare()

    def _refresh(self) -> None:
        if not (moment := self.moment):
            return
        self._job.stop()
        self._set_overlay(None)
        used = np.flatnonzero(moment.uses)
        self.summary.setText(f"The program so far: {len(used):,} of {counted(len(moment.uses), 'connection')}")
        if self._debugger.inspection == "Spread":
            self.lists.show_moment(moment)
        elif self._debugger.inspection == "Trace":
            wiring = moment.episode.circuit.wiring
            self._fill(used, moment.episode.first_uses(moment.state), moment.uses, wiring.weight, wiring.cost)
        elif self._debugger.inspection == "All examples":
            self._show_totals(moment)
        else:
            self._compare()

    def _fill(self, wires: Ints, *figures: NDArray[np.generic]) -> None:
        scroll = self.table.verticalScrollBar().value()
        by_wire = zip(*(figure[wires].tolist() for figure in figures), strict=True)
        self.model.replace(list(zip(wires.tolist(), by_wire, strict=True)))
        self.table.verticalScrollBar().setValue(scroll)

    def _show_totals(self, moment: Moment) -> None:
        circuit = moment.episode.circuit
        totals, examples = self._debugger.uses_over_examples()
        self._fill(np.argsort(totals, kind="stable"), totals, examples, circuit.wiring.weight)
        unused = np.flatnonzero(totals == 0)
        names = [circuit.wire_name(wire) for wire in unused[:4]]
        self.summary.setText(f"{counted(len(unused), 'connection')} used by no example")
        tried = counted(len(self._debugger.trials), "example")
        sentence = f"Uses over {tried}. Never used: {listed(names, 4, len(unused))}."
        self._set_overlay(Overlay(sentence, LIT * (totals > 0), lambda wire: f"×{totals[wire]}"))

    def _compare(self) -> None:
        if self.other.text() != self._debugger.inputs_of_b:
            self.other.setText(self._debugger.inputs_of_b)
        self.comparison = None
        self.model.replace([])
        self._set_overlay(None)
        try:
            self._job.begin(self._debugger.comparison())
        except InputError as error:
            self._job.stop()
            self.summary.setText(str(error))

    def _show_comparison(self, comparison: Comparison) -> None:
        self.comparison, (a, b) = comparison, comparison.uses
        kind = (a > 0) + 2 * (b > 0)
        owners = np.array(["", "A", "B", "both"])[kind]
        self._fill(np.argsort(kind, kind="stable")[(kind == 0).sum() :], owners, a, b)
        self.summary.setText(f"A is the episode shown. Only in A: {(kind == 1).sum()}; only in B: {(kind == 2).sum()}")
        ranks = np.array([0, LIT, CURRENT, USED])[kind]
        self._set_overlay(Overlay(comparison.sentence, ranks, lambda wire: str(owners[wire]) or "–"))

    def _set_overlay(self, overlay: Overlay | None) -> None:
        self.parting.setEnabled(bool(overlay and self.comparison and self.comparison.parting))
        if overlay or self.overlay:
            self.overlay = overlay
            self.overlay_changed.emit()

    def _name(self, record: Row) -> str:
        return self.moment.episode.circuit.wire_name(record[0]) if self.moment else ""

    def _choose(self, index: QModelIndex) -> None:
        self.wire_chosen.emit(self.model.record(index.row())[0])

    def _go_to_first_use(self, index: QModelIndex) -> None:
        wire, (first_use, *_) = self.model.record(index.row())
        if self._debugger.inspection == "Trace":
            self.seek.emit(first_use)
        self.wire_chosen.emit(wire)

    def _go_to_parting(self) -> None:
        if self.comparison:
            self.seek.emit(self.comparison.shared + 1)


def _figure_column(head: str, index: int) -> Column[Row]:
    def value(row: Row) -> Figure:
        return row[1][index]

    return Column(head, value, lambda row: figure if isinstance(figure := value(row), str) else signed(figure))
