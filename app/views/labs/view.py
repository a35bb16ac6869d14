"""One view for every lab."""

from collections.abc import Mapping

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QVBoxLayout

from levinscope.app.frame.job_view import JobView
from levinscope.app.ui.widgets import Label, Panel, drop_down
from levinscope.app.views.labs.figure import Figure
from levinscope.engine.core.errors import one_of
from levinscope.engine.documents import Document
from levinscope.engine.labs import NAMES, lab_named, unversioned
from levinscope.engine.labs.lab import LabResult
from levinscope.engine.methods import method_of


class LabsView(JobView[object, LabResult[object]]):
    def __init__(self) -> None:
        self.lab = lab_named(NAMES[0])
        super().__init__(self.lab.method)
        self.choice = drop_down("Lab", NAMES)
        self.choice.activated.connect(self._chosen)
        layout = self.side.layout()
        assert isinstance(layout, QVBoxLayout)
        layout.insertWidget(1, self.choice)
        self.figure = Figure()
        self.figure.opened.connect(self.opening)
        self.stage = Panel("", self.figure)
        self.meter.hide()
        self.progress.title.setText("Findings")
        self.arrange((self.stage, 540))
        self._use(NAMES[0])
        self._untouched = True
        QTimer.singleShot(0, self, self._start_unless_told_otherwise)

    def status(self) -> str:
        return f"{super().status()} · dashed lines are theory; the rest is measured"

    def show_result(self, result: LabResult[object], fresh: bool) -> None:
        if fresh:
            self.stage.title.setText(self.lab.title)
            self.figure.begin(result.plots or self.lab.plots)
        self.figure.show_report(result.report)

    def show_document(self, document: Document) -> None:
        assert isinstance(document, LabResult)
        self._use(method_of(document).command.removeprefix("lab "))
        super().show_document(document)

    def scene_settings(self) -> dict[str, str]:
        return {"lab": self.lab.name, **super().scene_settings()}

    def show_scene_settings(self, texts: Mapping[str, str]) -> None:
        self._use(one_of(texts.get("lab", NAMES[0]), "lab", NAMES))
        gone = unversioned.SETTINGS.get(self.lab.name, set()) - set(self.method.fields)  # older lessons name these
        ours = {name: text for name, text in texts.items() if name.replace(" ", "_") not in {"lab", *gone}}
        super().show_scene_settings(ours)
        self.refresh()

    def _chosen(self) -> None:
        if self.may_replace():
            self._use(self.choice.currentText())
            self.start(by_user=False)
        self.choice.setCurrentText(self.lab.name)

    def _use(self, name: str) -> None:
        self.lab, self._untouched = lab_named(name), False
        self.choice.setCurrentText(name)
        self.use_method(self.lab.method)
        self.form.rows.addRow(Label("\n" + self.lab.look_for, "note", wrap=True))
        for field in self.form.findChildren(QLineEdit):
            if field is not self.checkpoint_field:
                field.returnPressed.connect(self.start)

    def _start_unless_told_otherwise(self) -> None:
        """The view never opens blank, but a file or a scene that it was opened for comes first."""
        if self._untouched and not self.job:
            self.start(by_user=False)
