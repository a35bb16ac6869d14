"""The large fields in which a sequence is asked about."""

from PySide6.QtWidgets import QFormLayout, QFrame, QHBoxLayout, QVBoxLayout, QWidget

from levinscope.app.frame.settings_form import LineEditor
from levinscope.app.ui.widgets import ANY_SIZE
from levinscope.engine.core.settings import Setting

HINTS = {"sequence": "Type, paste or drop a sequence", "versus": "compare"}


class LargeEditor(LineEditor):
    """Its field stands above the answer, and not in the form."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.field.setObjectName("large")
        self.field.setPlaceholderText(HINTS[setting.name])

    def add_rows(self, rows: QFormLayout) -> None:
        pass

    def suggest(self, default: str) -> None:
        pass


class Question(QFrame):
    """The second field is narrow until something is typed into it."""

    def __init__(self, first: LargeEditor, second: LargeEditor, tool: QWidget, complaint: QWidget) -> None:
        super().__init__()
        self.setObjectName("panel")
        layout, fields = QVBoxLayout(self), QHBoxLayout()
        layout.setContentsMargins(10, 7, 10, 7)
        layout.addLayout(fields)
        layout.addWidget(complaint)
        fields.addWidget(first.field, 4)
        fields.addWidget(second.field, 1)
        fields.addWidget(tool)
        second.field.textChanged.connect(lambda text: fields.setStretch(1, 4 if text else 1))

    def fold(self, folded: bool) -> None:
        """Folded, it has no height, but its field still takes the keys."""
        self.setMaximumHeight(0 if folded else ANY_SIZE)
