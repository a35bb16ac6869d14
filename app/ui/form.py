"""Labelled fields, in a panel or in a dialog."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QSizePolicy, QVBoxLayout, QWidget

from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import Complaint, Label, Switch, field
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.text import read_count

Fields = dict[str, tuple[object, str | tuple[str, ...]]]  # by label: a text, and a hint or the words to choose from


class Settings(QWidget):
    def __init__(self, fields: Fields, about: str = "") -> None:
        super().__init__()
        self.fields = {name: field(name, text, hint) for name, (text, hint) in fields.items() if isinstance(hint, str)}
        self.switches = {name: Switch(name, words) for name, (_, words) in fields.items() if name not in self.fields}
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        for name, (text, _) in fields.items():
            self.rows.addRow(name, self.fields.get(name) or self.switches[name])
            self.set(name, text)
        if about:
            self.rows.addRow(Label("\n" + about, "note", wrap=True))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)

    @property
    def typed(self) -> dict[str, str]:
        texts = {name: each.text().strip() for name, each in self.fields.items()}
        return texts | {name: switch.word for name, switch in self.switches.items()}

    def count(self, name: str) -> int:
        return read_count(self.typed[name], name)

    def set(self, name: str, text: object) -> None:
        (self.fields[name].setText if name in self.fields else self.switches[name].choose)(str(text))


class Form(QDialog):
    """Stays open, with what was typed, until `apply` accepts it."""

    def __init__(
        self, parent: QWidget, title: str, fields: Fields, apply: Callable[[dict[str, str]], object], about: str = ""
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(look.px(460))
        self._apply = apply
        self.settings, self.complaint = Settings(fields, about), Complaint()
        self.fields, self.switches = self.settings.fields, self.settings.switches
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for part in (self.settings, self.complaint, buttons):
            layout.addWidget(part)
        for name, text in (parent.property(self._draft_name) or {}).items():
            if name in self.fields:
                self.fields[name].setText(text)
                self.fields[name].setModified(True)
        parent.setProperty(self._draft_name, None)
        self.open()

    @property
    def _draft_name(self) -> str:
        return f"draft of {self.windowTitle()}"

    def keep_draft(self) -> None:
        """For a form that is closed over the user's head. What was typed is there when it next opens."""
        if parent := self.parentWidget():
            typed = {name: each.text() for name, each in self.fields.items() if each.isModified()}
            parent.setProperty(self._draft_name, typed)

    def accept(self) -> None:
        try:
            self._apply(self.settings.typed)
        except InputError as error:
            self.complaint.say(error)
        else:
            super().accept()
