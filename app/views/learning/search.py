"""Universal SLIM search: the net growing and backtracking, at full speed or a connection at a time."""

from contextlib import suppress
from itertools import takewhile

import numpy as np
from PySide6.QtWidgets import QWidget

from levinscope.app.frame.settings_form import ListEditor
from levinscope.app.frame.stepped_view import SteppedView
from levinscope.app.ui.widgets import Label, Panel, button
from levinscope.app.views.slim.canvas import Canvas
from levinscope.app.views.slim.painter import CURRENT, LIT, Overlay
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.text import counted, rate, signed
from levinscope.engine.slim.episode import Circuit
from levinscope.engine.slim.learning.search import NetSearch
from levinscope.engine.slim.learning.search_method import NET_SEARCH, NetSearchResult, NetSearchSettings
from levinscope.engine.slim.learning.state import LAST_PHASE, SearchState


class NetSearchView(SteppedView[NetSearchSettings, NetSearchResult, NetSearchResult]):
    headline_is_result = True

    def __init__(self) -> None:
        super().__init__(NET_SEARCH, {"task": ListEditor})
        self.shown = self.result  # or a step
        self._decisions_at_start = 0
        self.reading = Label(wrap=True)
        self.form.rows.addRow(self.reading)
        self.form.edited.connect(self._show_reading)
        self.canvas = Canvas(editable=False)
        self.debug = button("Open in the debugger", self._open)
        self.canvas.activated.connect(self._open)
        self.stage = Panel("Candidate", self.canvas, tools=[self.debug])
        self.arrange((self.stage, 540))

    def paced(self, work: Work[NetSearchResult]) -> Work[NetSearchResult]:
        self._decisions_at_start = self.result.decisions
        return work

    def pace(self) -> list[str]:
        made = self.result.decisions - self._decisions_at_start
        if self.job and self.job.seconds > 0.01 and made > 0:
            return [*super().pace(), rate(made, self.job.seconds, "decisions")]
        return super().pace()

    def refresh(self) -> None:
        super().refresh()
        if not self.working:
            self._show_reading()

    def presented(self) -> list[QWidget]:
        return [self.stage] if self.stepping else [self.progress, self.stage]

    def show_result(self, result: NetSearchResult, fresh: bool) -> None:
        self._draw(result, "One of the candidates going by.", fresh)

    def steps(self, settings: NetSearchSettings) -> Work[NetSearchResult]:
        self._draw(NetSearchResult(settings), "", fresh=True)
        search = NetSearch(settings.space, shorter_than=settings.shorter_than)
        return (NetSearchResult(settings, state) for state in search.wire_by_wire())

    def show_step(self, step: NetSearchResult) -> None:
        if step is not self.shown:
            self.headline.setText(step.summary())
            self._draw(step, _change(self.shown.state, step), fresh=False)

    def _show_reading(self) -> None:
        editor = self.form.editors["task"]
        with suppress(InputError):
            self.reading.setText(getattr(editor.setting.value(editor.text(), {}), "reading", ""))

    def _draw(self, result: NetSearchResult, news: str, fresh: bool) -> None:
        def overlay(circuit: Circuit) -> Overlay:
            newest = (circuit.listed == len(circuit.listed) - 1) & (circuit.wiring.weight != 0) & (not result.solved)
            return Overlay(_sentence(result.state, news), np.where(newest, CURRENT, LIT * (circuit.wiring.weight != 0)))

        self.shown, candidate, space = result, result.state.candidate, result.settings.space
        self.canvas.show_still(result.candidate_net, overlay)
        self.debug.setEnabled(bool(candidate.decided))
        length = f"code length {abs(candidate.bits):.1f} bits"
        self.stage.note.setText(f"{result.phase_name} · {length} · {counted(result.decisions, 'decision')}")
        if fresh:
            self.restaged.emit()
            self.canvas.fit([(neuron.pos or ())[:2] for neuron in space.neurons[: space.first_hidden + 5]])

    def _open(self) -> None:
        if self.shown.state.candidate.decided:
            self.opening.emit(self.shown.candidate_net, f"Net for {self.shown.settings.task.name}")


def _sentence(state: SearchState, news: str) -> str:
    if not state.phase:
        return "No weight is decided yet."
    if state.exhausted:
        return "Every candidate has been tried."
    if not state.candidate.decided:
        return f"Phase {state.phase} has no candidate left that is likely enough for the time it needs."
    time = f"time {signed(state.candidate.time)}"
    if state.phase < LAST_PHASE:  # whose allowance is as good as endless
        time += f" of {signed(float(f'{state.allowance:.3g}'))}"
    return f"This net solves the task, in {time}." if state.solved else f"{news} This candidate needs {time}."


def _change(before: SearchState, now: NetSearchResult) -> str:
    old, new = before.candidate.decided, now.state.candidate.decided
    if not new:
        return ""
    kept = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))))
    undone, newest = len(old) - kept, now.candidate_net.connections[-1]
    back = f"Backtracks over {counted(undone, 'decision')}. " if undone and before.phase == now.phase else ""
    if before.phase != now.phase:
        back = f"Phase {now.phase} begins afresh. " * bool(before.phase)
    return f"{back}{newest} is decided as {signed(newest.weight)}."
