"""A trillion connections: one episode on a generated net, then Spread beside matrix products."""

from levinscope.app.frame.job_view import JobView
from levinscope.app.ui.chart import Chart
from levinscope.app.ui.widgets import Label, Panel
from levinscope.engine.slim.scale import COMPARED_ACTIVE, COMPARED_FAN_OUT, GENERATED
from levinscope.engine.slim.scale_method import SCALE, ScaleResult, ScaleSettings

WAYS = (("Spread", "spread", "read"), ("sparse product", "sparse", "written"), ("dense product", "dense", "faint"))


class ScaleView(JobView[ScaleSettings, ScaleResult]):
    headline_is_result = True

    def __init__(self) -> None:
        super().__init__(SCALE)
        self.form.rows.addRow(Label(GENERATED, wrap=True))
        self.chart = Chart("Time for one step", "neurons", "milliseconds a step", log_x=True, log_y=True)
        self.chart.setRange(xRange=(3, 9), yRange=(-2, 2))
        self.chart.magnification = 1.2
        self.took = Label()
        self.stage = Panel("One step, three ways", self.took, self.chart)
        self.arrange((self.stage, 540))

    def show_result(self, result: ScaleResult, fresh: bool) -> None:
        rows = result.timings
        self.took.setText(f"The episode took {1000 * result.seconds:,.1f} ms." if result.steps else "")
        for name, way, colour in WAYS:
            points = [(row.neurons, 1000 * seconds) for row in rows if (seconds := getattr(row, way))]
            self.chart.show_series(name, [x for x, _ in points], [y for _, y in points], colour)
        agree = "the same neurons fire" if all(row.equal is not False for row in rows) else "THE RESULTS DIFFER"
        self.stage.note.setText(f"{COMPARED_ACTIVE} active, fan-out {COMPARED_FAN_OUT}: {agree}" if rows else "")
