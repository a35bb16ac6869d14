"""The Adapt view: what carrying the chances from task to task saves, and where it loses."""

from PySide6.QtWidgets import QWidget

from levinscope.app.frame.job_view import JobView
from levinscope.app.ui.widgets import Panel, Split
from levinscope.engine.searches.adapt.method import ADAPT
from levinscope.engine.searches.adapt.results import Adaptation
from levinscope.engine.searches.adapt.settings import AdaptSettings


class AdaptView(JobView[AdaptSettings, Adaptation]):
    headline_is_result = True

    def __init__(self) -> None:
        super().__init__(ADAPT)
        self.transfer, self.fits, self.solutions = map(self.table_for, ("Transfer", "Fits", "Solutions"))
        self._transfer = transfer = Panel("Runs to the first solution that generalizes", self.transfer)
        transfer.note.setText("a dash is more runs than were allowed")
        below = Split(True, (Panel("The guesser's fits", self.fits), 560), (Panel("Solutions", self.solutions), 430))
        self.arrange((transfer, 360), (below, 180))
        self.setFocusProxy(self.transfer)

    def presented(self) -> list[QWidget]:
        return [self.progress, self._transfer]

    def show_result(self, result: Adaptation, fresh: bool) -> None:
        self.transfer.show_table(result.transfer_table())
        self.fits.show_table(result.fits_table())
        self.solutions.show_table(result.solutions_table())
