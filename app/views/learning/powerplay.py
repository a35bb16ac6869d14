"""PowerPlay: the growing repertoire, and which task uses which neuron."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from levinscope.app.frame.job_view import JobView
from levinscope.app.ui.background import BackgroundJob
from levinscope.app.ui.chart import BarChart
from levinscope.app.ui.picture import LEFT, Picture, Sketch
from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import Panel, Sentence, Split
from levinscope.engine.core.jobs import Work
from levinscope.engine.slim.learning.anatomy import Anatomy, anatomy_of
from levinscope.engine.slim.learning.powerplay import POWERPLAY
from levinscope.engine.slim.learning.powerplay_results import PowerPlayResult, PowerPlaySettings
from levinscope.engine.slim.net import Net

HEAD = 18  # the height of the neurons' names
MARGIN = 66  # the width of the modules' names


class TaskMap(Picture):
    """Tasks down, and across the neurons whose connections they use, both sorted by module."""

    opened = Signal(int)

    def __init__(self) -> None:
        super().__init__("Tasks by neurons", 120)
        self.anatomy: Anatomy | None = None

    def room_on_stage(self) -> QSizeF:
        return QSizeF(700, 150)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        down = (self.point(event).y() - HEAD) / (self.area.height() - HEAD)
        if self.anatomy and down >= 0:
            tasks = [task for group in self.anatomy.modularity.modules for task in group]
            self.opened.emit(tasks[min(len(tasks) - 1, int(down * len(tasks)))])

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        c = look.colours
        if not self.anatomy or not self.anatomy.sources.any():
            text = "Each task will be a row here, with a mark for each neuron whose connections it uses."
            sketch.paragraph(area, text, c.faint, 13)
            return
        sources, groups = self.anatomy.sources, self.anatomy.modularity.modules
        homes = np.argmax([sources[group].mean(axis=0) for group in groups], axis=0)
        order = [neuron for neuron in np.argsort(homes, kind="stable") if sources[:, neuron].any()]
        width, height = (area.width() - MARGIN) / len(order), (area.height() - HEAD) / len(sources)
        for column, neuron in enumerate(order):
            sketch.text(QRectF(column * width, 0, width, HEAD), self.anatomy.net.neurons[neuron].name, c.ink, 11)
        top = float(HEAD)
        for number, group in enumerate(groups):
            rows, columns = np.nonzero(sources[group][:, order])
            marks = [QRectF(x * width, top + y * height, width - 1, height) for y, x in zip(rows, columns, strict=True)]
            sketch.boxes(marks, (c.read, c.written, c.next, c.label)[number % 4])
            if len(group) * height >= 11:
                label = QRectF(area.right() - MARGIN + 4, top, MARGIN - 4, len(group) * height)
                sketch.text(label, f"module {number + 1}", c.faint, 11, LEFT)
            top += len(group) * height
            sketch.line(QPointF(0, top), QPointF(area.right(), top), c.line)


class PowerPlayView(JobView[PowerPlaySettings, PowerPlayResult]):
    def __init__(self) -> None:
        super().__init__(POWERPLAY)
        self.inventions, self.map, self.modules = self.table_for("Inventions"), TaskMap(), Sentence()
        self.map.opened.connect(lambda task: self.opening.emit(self.result.on_task(task), "PowerPlay"))
        self.analysis = BackgroundJob[Anatomy](self, self._show_anatomy)
        self.analysis.polled.connect(self._analyse)
        self._analysed = 0  # inventions
        self.answers = BarChart("Answers", "tasks")
        self.stage = Panel("Tasks by neurons", self.modules, self.map)
        above = Split(True, (Panel("Answers", self.answers), 270), (self.stage, 720))
        self.arrange((above, 350), (Panel("Inventions", self.inventions), 190))

    def presented(self) -> list[QWidget]:
        return [self.progress, self.stage]

    def pace(self) -> list[str]:
        return [f"phase {self.result.position.phase}"] * self.working + super().pace()

    def show_result(self, result: PowerPlayResult, fresh: bool) -> None:
        if fresh:
            self.analysis.forget()
            self._analysed = 0
            self._show_anatomy(None)
            self.inventions.show_records([])
        self.inventions.show_table(result.inventions_table())
        self.answers.show_bars(result.answers)
        if fresh and result.repertoire and not self.isVisible():  # as for an export, which draws at once
            self._analysed = len(result.inventions)
            self._show_anatomy(result.anatomy)
        self._analyse()

    def _analyse(self) -> None:
        """Finds the modules off the window's thread. Inventions that come meanwhile wait for the next turn."""
        if not self.analysis.active and self._analysed != len(self.result.inventions) and (net := self.result.net):
            self._analysed = len(self.result.inventions)
            self.analysis.begin(_analysing(net, self.map.anatomy))

    def _show_anatomy(self, anatomy: Anatomy | None) -> None:
        self.map.anatomy = anatomy
        self.modules.setText(str(anatomy or ""))
        self.map.update()


def _analysing(net: Net, before: Anatomy | None) -> Work[Anatomy]:
    yield anatomy_of(net, before)
