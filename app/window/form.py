"""A dialog of text fields that stays open, with what was typed, until the engine accepts it."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from levinscope.app.window.theme import look
from levinscope.app.window.widgets import Complaint, field
from levinscope.engine.errors import InputError
from levinscope.engine.text import integer


class Form(QDialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        fields: Mapping[str, tuple[object, str]],
        apply: Callable[[dict[str, str]], object],
    ) -> None:
        """`fields` gives each label its text and a hint."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(look.px(460))
        self._apply = apply
        self.fields = {name: field(name, text, hint) for name, (text, hint) in fields.items()}
        self.complaint = Complaint()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QFormLayout(self)
        for name, each in self.fields.items():
            each.setToolTip(each.placeholderText())
            layout.addRow(name, each)
        layout.addRow(self.complaint)
        layout.addRow(buttons)
        self.open()

    def accept(self) -> None:
        try:
            self._apply({name: each.text().strip() for name, each in self.fields.items()})
        except InputError as error:
            self.complaint.say(error)
        else:
            super().accept()


def count_in(text: str, name: str) -> int:
    """A whole number, with or without thousands separators."""
    try:
        return integer(text.replace(",", "").replace(" ", ""))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
