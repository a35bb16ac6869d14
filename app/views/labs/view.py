"""One view for every lab."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from levinscope.app.frame.job_view import JobView
from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import Label, Panel, Scrolling, Split, button, is_presented
from levinscope.app.views.labs.choice import LabChoice
from levinscope.app.views.labs.figure import Figure
from levinscope.engine.core.errors import one_of
from levinscope.engine.documents import Document
from levinscope.engine.labs import NAMES, lab_named, unversioned
from levinscope.engine.labs.lab import LabResult
from levinscope.engine.labs.plot import Plot, plot_named
from levinscope.engine.methods import method_of

MOST_CHARTS = 9  # each has a digit for its key
FINDINGS_SHARE = 0.24  # of the view's height, past which they scroll


class LabsView(JobView[object, LabResult[object]]):
    def __init__(self) -> None:
        self.lab = lab_named(NAMES[0])
        self.enlarged: Plot | None = None  # the chart that fills the view
        super().__init__(self.lab.method)
        self._look_for = Label("", "note", wrap=True)
        self.choice = LabChoice()
        self.choice.chosen.connect(self._chosen)
        self.findings = Scrolling(self.headline)
        self.headline.setAlignment(Qt.AlignmentFlag.AlignTop)
        for panel, part in ((self.side, self.choice), (self.progress, self.findings)):
            layout = panel.layout()
            assert isinstance(layout, QVBoxLayout)
            layout.insertWidget(1, part)
        self.meter.hide()
        self.side.setAccessibleName("Lab")  # as older lessons call it
        self.progress.title.setText("Findings")
        self._arrange_charts()
        look.changed.connect(self._fit_findings)
        self._use(NAMES[0])
        self.refresh()
        self._untouched = True
        QTimer.singleShot(0, self, self._start_unless_told_otherwise)

    def _arrange_charts(self) -> None:
        """One panel has all the charts. The other has one, and takes the place of everything else."""
        self.figure, self.lone_figure = Figure(), Figure()
        self.chart_buttons = [button(str(n + 1), partial(self._toggle, n)) for n in range(MOST_CHARTS)]
        self.stage = Panel("", self.figure, tools=self.chart_buttons)
        self.back = button("All charts", partial(self.enlarge, None), "Back to all the charts (Esc)")
        self.lone_stage = Panel("", self.lone_figure, tools=[self.back])
        self.lone_stage.hide()
        for figure in (self.figure, self.lone_figure):
            figure.opened.connect(self.opening)
            figure.picked.connect(lambda plot: self.enlarge(None if self.enlarged else plot))
        for place in range(MOST_CHARTS):
            QShortcut(QKeySequence(str(place + 1)), self, partial(self._toggle, place))
        self._escape = QShortcut(QKeySequence("Esc"), self, partial(self.enlarge, None))
        charts = Split(False, (self.progress, 80), (self.stage, 540), (self.lone_stage, 540))
        self.fill(Split(True, (self.side, 290), (charts, 990)))

    @property
    def plots(self) -> tuple[Plot, ...]:
        return self.result.plots or self.lab.plots

    @property
    def takes_escape(self) -> bool:
        return self.enlarged is not None

    def enlarge(self, plot: Plot | None) -> None:
        """None brings back all the charts, with the form and the findings."""
        self.enlarged = plot
        self.lone_figure.begin([plot] if plot else [], earlier=self.result.earlier_settings is not None)
        self.lone_figure.show_report(self.result.report)
        self._show_panels()
        self._escape.setEnabled(bool(plot))
        self.restaged.emit()
        self.changed.emit()

    def _show_panels(self) -> None:
        self.lone_stage.hide()  # first, or the window would grow to hold both
        for panel in (self.side, self.progress, self.stage):
            panel.setVisible(not self.enlarged)
        self.lone_stage.setVisible(bool(self.enlarged))

    def _toggle(self, place: int) -> None:
        if place < len(self.plots):
            self.enlarge(None if self.plots[place] == self.enlarged else self.plots[place])

    def status(self) -> str:
        return f"{super().status()} · dashed lines are theory; bars span the seeds"

    def background(self) -> str:
        return f"{self.lab.title}: {self.result.summary()}" if self.working else ""

    def _headline(self) -> str:
        """Each finding has a line of its own."""
        return super()._headline().replace(self.result.summary(), "\n".join(self.result.sentences))

    def refresh(self) -> None:
        super().refresh()
        self._fit_findings()
        self._write_notes()

    def presented(self) -> list[QWidget]:
        return [self.lone_stage if self.enlarged else self.stage]

    def present(self, on: bool) -> None:
        super().present(on)
        self._show_panels()
        self._write_notes()

    def _write_notes(self) -> None:
        """An audience does not see the findings, so it is told here that more points are to come."""
        note = "still measuring" * (self.working and is_presented(self))
        self.lone_stage.note.setText(note)
        self._look_for.setVisible(not is_presented(self))
        self.stage.note.setText(note if is_presented(self) else "Enlarge a chart:")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_findings()

    def _fit_findings(self) -> None:
        needed = self.headline.heightForWidth(self.findings.width())
        self.findings.setFixedHeight(max(0, min(needed, round(FINDINGS_SHARE * self.height()))))

    def show_result(self, result: LabResult[object], fresh: bool) -> None:
        if fresh:
            for stage in (self.stage, self.lone_stage):
                stage.title.setText(self.lab.title)
            for place, each in enumerate(self.chart_buttons):
                each.setVisible(place < len(self.plots))
            for each, plot in zip(self.chart_buttons, self.plots, strict=False):
                each.setAccessibleName(f"Enlarge {plot.title}")
                each.setToolTip(f"Press {each.text()}, or double-click the chart")
            self.figure.begin(self.plots, earlier=result.earlier_settings is not None)
            self.enlarge(self.enlarged if self.enlarged in self.plots else None)
        for figure in (self.figure, self.lone_figure):
            figure.show_report(result.report)

    def show_document(self, document: Document) -> None:
        assert isinstance(document, LabResult)
        enlarged = self.enlarged if method_of(document) is self.method else None
        self._use(method_of(document).command.removeprefix("lab "))
        self.enlarged = enlarged
        super().show_document(document)

    def scene_settings(self) -> dict[str, str]:
        chart = {"chart": self.enlarged.title} if self.enlarged in self.lab.plots and self.enlarged else {}
        return {"lab": self.lab.name, **chart, **super().scene_settings()}

    def show_scene_settings(self, texts: Mapping[str, str]) -> None:
        self._use(one_of(texts.get("lab", NAMES[0]), "lab", NAMES))
        gone = unversioned.SETTINGS.get(self.lab.name, set()) - set(self.method.fields)  # older lessons name these
        ours = {name: text for name, text in texts.items() if name.replace(" ", "_") not in {"lab", "chart", *gone}}
        super().show_scene_settings(ours)
        self.enlarged = plot_named(texts["chart"], self.lab.plots) if texts.get("chart") else None
        self.refresh()

    def _chosen(self) -> None:
        if self.may_replace():
            self._use(self.choice.currentText())
            self.start(by_user=False)
        self.choice.show_name(self.lab.name)

    def _use(self, name: str) -> None:
        self.lab, self.enlarged, self._untouched = lab_named(name), None, False
        self.choice.show_name(name)
        self.use_method(self.lab.method)
        self._look_for.setText("\n" + self.lab.look_for)
        self.form.rows.addRow(self._look_for)
        for field in self.form.findChildren(QLineEdit):
            if field is not self.checkpoint_field:
                field.returnPressed.connect(self.start)

    def _start_unless_told_otherwise(self) -> None:
        """The view never opens blank, but a file or a scene that it was opened for comes first."""
        if self._untouched and not self.job:
            self.start(by_user=False)
