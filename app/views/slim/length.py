"""A net's length in bits, and the way to a search for a shorter one."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from levinscope.app.frame.view import View
from levinscope.app.ui.background import BackgroundJob
from levinscope.app.ui.widgets import Label, Note, button
from levinscope.engine.core.errors import InputError
from levinscope.engine.slim.edits import BLANK
from levinscope.engine.slim.episode import Circuit
from levinscope.engine.slim.learning.length import NO_EXAMPLES, Length, measure
from levinscope.engine.slim.learning.search_method import NET_SEARCH, settings_for_shorter


class LengthRow(QWidget):
    refused = Signal(str)

    def __init__(self, view: View) -> None:
        super().__init__()
        self._view, self._net = view, BLANK
        self.length: Length | None = None
        self.bits, self.prices = Label(), Note(align=Qt.AlignmentFlag.AlignLeft)
        self.shorter = button("Find a shorter net", self.ask_for_shorter, "Search for a shorter net on its examples")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(12)
        layout.addWidget(self.bits)
        layout.addWidget(self.prices, 1)
        layout.addWidget(self.shorter)
        self._measuring = BackgroundJob(self, self._show_length)
        self._has_examples = self._asked = False

    def show_circuit(self, circuit: Circuit) -> None:
        self._net, self.length, self._asked = circuit.net, None, False
        self._has_examples = bool(circuit.net.examples or circuit.net.world)
        self._measuring.forget()
        if self._has_examples:
            self._show("… bits", "")
            self._measuring.begin(measure(circuit))
        else:
            self._show("", "Add examples to see the net's length in bits.")

    def ask_for_shorter(self) -> None:
        """The search waits for the length, if that is still being measured."""
        self._asked = self._has_examples and not self.length
        if self.length:
            self._search(self.length)
        elif not self._has_examples:
            self.refused.emit(NO_EXAMPLES)

    def _search(self, length: Length) -> None:
        view = self._view
        try:
            texts = settings_for_shorter(self._net, view.name, length.bits if length.solves else None)
        except InputError as error:
            self.refused.emit(f"The search cannot take these examples: {error}")
            return
        view.starting.emit(NET_SEARCH, texts)
        if not length.solves:
            view.told.emit(f"{view.name} does not solve its examples, so this search is for a net of any length.")

    def _show_length(self, length: Length) -> None:
        self.length = length
        self._show(f"{length.bits:,.1f} bits", length.prices, length.explanation)
        if self._asked:
            self.ask_for_shorter()

    def _show(self, bits: str, prices: str, explanation: str = "") -> None:
        self.bits.setText(bits)
        self.prices.setText(prices)
        for part in (self.bits, self.prices):
            part.setToolTip(explanation)
