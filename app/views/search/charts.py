"""The charts of a Levin search: runs and fits by phase, and how runs ended."""

from levinscope.app.ui.chart import BarChart, Chart
from levinscope.app.ui.widgets import Panel, Split
from levinscope.engine.searches.levin.results import SearchResult

MOST_ENDINGS = 7
MOST_TICKS = 20


class Charts(Split):
    def __init__(self) -> None:
        self.phases = Chart("Runs and fits by phase", "phase", log_y=True)
        self.endings = BarChart("How runs ended", "% of runs")
        self.endings_panel = Panel("How runs ended", self.endings)
        self.runs_panel = Panel("Runs and fits by phase", self.phases)
        super().__init__(True, (self.runs_panel, 500), (self.endings_panel, 470))

    def show_result(self, result: SearchResult) -> None:
        phases = [*result.phases, *filter(None, [result.unfinished])]
        series = ("runs", "runs", "faint"), ("fit", "fit", "read"), (result.task.exact_verb, "generalize", "next")
        for name, key, colour in series[result.settings.prune :]:
            points = [(phase.phase, count) for phase in phases if (count := getattr(phase, key))]
            self.phases.show_series(name, [x for x, _ in points], [y for _, y in points], colour)
        last = max(8, len(phases))
        ticks = range(1, last + 1) if last <= MOST_TICKS else range(5, last + 1, 5)
        self.phases.show_ticks("bottom", {phase: str(phase) for phase in ticks})
        most = max([1000, *(phase.runs or phase.fit for phase in phases)])
        self.phases.setRange(xRange=(1, last), yRange=(0, len(str(most))))

        endings = sorted((result.endings or {}).items(), key=lambda pair: -pair[1])
        if len(endings) > MOST_ENDINGS:
            endings[MOST_ENDINGS - 1 :] = [("others", sum(count for _, count in endings[MOST_ENDINGS - 1 :]))]
        runs = sum(count for _, count in endings) or 1
        self.endings.show_bars({name: 100 * count / runs for name, count in endings})
