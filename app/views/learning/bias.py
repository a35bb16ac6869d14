"""Bias shifts: the weights' probabilities moving from task to task, and what each rule costs."""

from itertools import accumulate

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from levinscope.app.frame.job_view import JobView
from levinscope.app.frame.settings_form import ListEditor
from levinscope.app.ui.chart import Chart
from levinscope.app.ui.picture import RIGHT, Picture, Sketch
from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import Panel, Split, Switch
from levinscope.engine.core.jobs import Work, lingering
from levinscope.engine.slim.learning.bias import RULES
from levinscope.engine.slim.learning.bias_method import BIAS_SHIFT, BiasResult, Curriculum, nets_table
from levinscope.engine.slim.learning.bias_settings import BiasSettings
from levinscope.engine.slim.learning.space import Space

COLOURS = dict(zip(RULES, ("read", "written", "faint"), strict=True))


class Chances(Picture):
    """A bar for each connection: how likely +1 and −1 are. The rest is 0."""

    def __init__(self) -> None:
        super().__init__("Weight probabilities", 150)
        self.space: Space | None = None

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        if not (space := self.space):
            return
        c, sources = look.colours, [i for i in range(len(space.neurons)) if i != space.halt]
        targets = range(space.halt, len(space.neurons))
        width, height = (area.width() - 44) / len(targets), (area.height() - 18) / len(sources)
        for column, target in enumerate(targets):
            sketch.text(QRectF(44 + column * width, 0, width, 16), f"→ {space.neurons[target].name}", c.faint)
        for row, source in enumerate(sources):
            top = 18 + row * height
            sketch.text(QRectF(0, top, 38, height), space.neurons[source].name, c.faint, align=RIGHT)
            for column, target in enumerate(targets):
                cell = QRectF(44 + column * width, top, width, height).adjusted(3, 2, -3, -2)
                plus, minus = (space.chances[source, target, list(space.values).index(value)] for value in (1, -1))
                sketch.box(cell, c.shade)
                sketch.box(cell.adjusted(0, 0, (plus - 1) * cell.width(), 0), _pale(c.read))
                sketch.box(cell.adjusted((1 - minus) * cell.width(), 0, 0, 0), _pale(c.written))
                if max(abs(plus - 0.1), abs(minus - 0.1)) > 0.005:
                    sketch.text(
                        cell.adjusted(3, 0, -3, 0), f"+{plus:.0%} −{minus:.0%}", c.ink, max(11, min(14, 0.6 * height))
                    )


def _pale(name: str) -> str:
    """So that text reads on it."""
    colour = QColor(name)
    colour.setAlpha(110)
    return colour.name(QColor.NameFormat.HexArgb)


class BiasView(JobView[BiasSettings, BiasResult]):
    headline_is_result = True

    def __init__(self) -> None:
        super().__init__(BIAS_SHIFT, {"tasks": ListEditor})
        self._list = ""  # the one that was clicked, if any; otherwise the latest is shown
        self._listed: Curriculum | None = None
        self.rule = Switch("Show", RULES)
        self.rule.choose(RULES[0])
        self.form.rows.addRow(self.rule)
        self.rule.chosen.connect(lambda _: self._show_list())
        self.chances, self.chart = Chances(), Chart("Time over probability", "task", "time / P", log_y=True)
        self.work_chart = Chart("Real work", "task", "decisions", log_y=True)
        self.costs, self.nets = self.table_for("Costs"), self.table_for("Found nets")
        self.costs.chosen.connect(self._choose)
        self.stage = Panel("Probabilities of +1 (left) and −1 (right)", self.chances)
        self._charts = [Panel(chart.accessibleName(), chart) for chart in (self.chart, self.work_chart)]
        tables = Split(True, (Panel("Costs", self.costs), 550), (Panel("Found nets", self.nets), 430))
        above = Split(True, (self.stage, 600), (Split(False, *((panel, 1) for panel in self._charts)), 380))
        self.arrange((above, 370), (tables, 170))

    def presented(self) -> list[QWidget]:
        return [self.progress, self.stage, *self._charts]

    def paced(self, work: Work[BiasResult]) -> Work[BiasResult]:
        return lingering(work, BiasResult.progress, 0.3)

    def show_result(self, result: BiasResult, fresh: bool) -> None:
        if fresh:
            self._list, self._listed = "", None
            self.chart.clear_series()
            self.work_chart.clear_series()
        table = result.tables()[0]
        if not self.costs.table or table.rows != self.costs.table.rows:
            self.costs.show_records([])  # its last row changes
            self.costs.show_table(table)
        self._show_list()

    def _choose(self, curriculum: Curriculum) -> None:
        self._list = curriculum.list
        self.rule.choose(curriculum.rule)
        self._show_list()

    def _show_list(self) -> None:
        result, lists = self.result, self.result.settings.lists
        name = self._list or (result.curricula[-1].list if result.curricula else next(iter(lists)))
        by_rule = {rule: Curriculum(name, rule) for rule in RULES}
        by_rule |= {each.rule: each for each in result.curricula if each.list == name}
        tasks, shown = lists.get(name, ()), by_rule[self.rule.word]
        for chart in (self.chart, self.work_chart):
            chart.show_ticks("bottom", {i: str(i) for i in range(1, len(tasks) + 1)})
        for rule, colour in COLOURS.items():
            searches = by_rule[rule].searches
            done = range(1, len(searches) + 1)
            self.chart.show_series(rule, done, [*accumulate(each.candidate.cost for each in searches)], colour)
            self.work_chart.show_series(rule, done, [*accumulate(each.decisions for each in searches)], colour)
        if shown != self._listed:
            self._listed = shown
            self.chances.space = shown.space_for(tasks[0]) if result.resumable and tasks else None
            self.chances.update()
            self.stage.note.setText(f"{name}, {shown.rule}, after {shown.tasks}")
            self.nets.show_records([])
            self.nets.show_table(nets_table(result.learnt(shown)))
