"""The climb: a net that grows and shrinks, its figures over the rounds, and the world that it plays in."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from levinscope.app.frame.job_view import JobView
from levinscope.app.ui.background import BackgroundJob
from levinscope.app.ui.widgets import Label, Panel, Split, button
from levinscope.app.views.learning.climb_form import ColumnEditor, SourceEditor
from levinscope.app.views.learning.climb_history import History
from levinscope.app.views.learning.climb_net import ClimbingNet
from levinscope.app.views.learning.climb_world import PlayingWorld
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.text import counted
from levinscope.engine.documents import Document
from levinscope.engine.slim.climb.changes import before_any, change_at
from levinscope.engine.slim.climb.method import CLIMB
from levinscope.engine.slim.climb.preview import Preview, Source, is_test_of, preview_of
from levinscope.engine.slim.climb.results import ClimbResult, Improvement
from levinscope.engine.slim.climb.settings import ClimbSettings
from levinscope.engine.slim.data_tables import DataTable
from levinscope.engine.slim.moment import at_rest
from levinscope.engine.slim.net import Net
from levinscope.engine.slim.tasks import NetTask

QUICK = 0.04  # seconds that the window waits for a table to be read, before it leaves that to the background


class ClimbView(JobView[ClimbSettings, ClimbResult]):
    def __init__(self) -> None:
        super().__init__(CLIMB, {"task": SourceEditor, "predict": ColumnEditor, "test": SourceEditor})
        task, predict, test = (self.form.editors[name] for name in ("task", "predict", "test"))
        assert isinstance(task, SourceEditor) and isinstance(predict, ColumnEditor) and isinstance(test, SourceEditor)
        self.task, self.predict, self.test, self.reading = task, predict, test, Label(style="note", wrap=True)
        self.canvas, self.history, self.world = ClimbingNet(), History(), PlayingWorld()
        self.to_best = button("Best", partial(self._choose, None), "Show the best net, and follow the climb")
        self.debug = button("Open in the debugger", self._open)
        self._held_round: int | None = None  # of an earlier net that the user chose
        self._shown: Improvement | None = None
        self._previewing = BackgroundJob[Preview](self, self._show_preview)
        self._opening = BackgroundJob[Net](self, self._hand_over)
        self._waiting_start: Callable[[], None] | None = None
        self._problem = ""  # with the table, its column or its test
        self._arrange()
        self.setFocusProxy(self.history)
        self.form.edited.connect(self._edited)
        self.canvas.activated.connect(self._open)
        self.history.opened.connect(self._open)
        self.history.chosen.connect(self._choose)
        self.world.told.connect(self.world_panel.note.setText)
        self.refresh()

    def _arrange(self) -> None:
        self.form.rows.addRow(self.reading)
        self.stage = Panel("Net", self.canvas, tools=[self.debug])
        self.world_panel = Panel("World", self.world)
        self.figures = Panel("Climb", self.history, tools=[self.to_best])
        column = QVBoxLayout(left := QWidget())  # unlike a splitter, it gives the headline as many lines as it needs
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.side, 1)
        column.addWidget(self.progress)
        self.progress.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self._middle = Split(False, (self.stage, 390), (self.world_panel, 220))
        self.fill(Split(True, (left, 265), (self._middle, 705), (self.figures, 290)))

    def shown_off(self) -> list[QWidget]:
        return [self.stage, self.figures, self.world_panel]

    def shut_down(self) -> None:
        super().shut_down()
        self.world.stop()

    # The form.

    def show_document(self, document: Document) -> None:
        if isinstance(document, NetTask | DataTable):
            editor = self.test if is_test_of(document, self.task.source) else self.task
            editor.show_value(document)
            editor.edited.emit()
        else:
            super().show_document(document)
            self._preview(self.predict.text())

    def show_scene_settings(self, texts: Mapping[str, str]) -> None:
        super().show_scene_settings(texts)
        self._preview(self.predict.text())

    def _edited(self, name: str) -> None:
        if name == "task":
            self.test.show_test_of(self.task.given())
            self.predict.set_text("")
            self.form.editors["lossy"].set_text("")
            self._preview(None)
        elif name == "predict":
            self._preview(self.predict.text())
        elif name == "test":  # the column may still be unchosen, if both files came at once
            self._preview(self.predict.text() or None)

    def _preview(self, predict: str | None) -> None:
        self.reading.setText("Reading…")
        self._waiting_start, source = None, self.task.source
        assert source is not None
        if self._previewing.begin(_previewing(source, predict, self.test.source)).wait(QUICK):
            self._previewing.poll()
        self.refresh()

    def _show_preview(self, preview: Preview) -> None:
        self._previewing.forget()
        self.predict.offer(preview.heads, preview.predict)
        self.form.suggest()
        self.reading.setText(preview.reading)
        self._problem, start, self._waiting_start = preview.problem, self._waiting_start, None
        self.complaint.say(preview.problem)
        if start:
            start()
        elif not (preview.problem or self.content or self.working):
            with suppress(InputError):  # another field is at fault, as Start will say
                self._replace(ClimbResult(self.form.read()), begun=False)
        self.refresh()

    # Running.

    @property
    def working(self) -> bool:
        return super().working or bool(self._waiting_start)

    def start(self, anew: bool = False, by_user: bool = True) -> None:
        """While a table is being read, it starts once that is done."""
        if self._previewing.active:
            self._waiting_start = partial(self.start, anew, by_user)
            self.refresh()
        elif self._problem:
            self.complaint.say(self._problem)
        else:
            super().start(anew, by_user)

    def stop(self) -> None:
        self._waiting_start = None
        super().stop()
        self.refresh()

    # The result.

    @property
    def place(self) -> int:
        """In the history, of the net on show."""
        rounds = [each.round for each in self.result.history]
        return max(0, bisect_right(rounds, self._held_round or self.result.round) - 1)

    def refresh(self) -> None:
        super().refresh()
        if not self.result.history:  # the Progress panel says the same, but is not presented
            self.canvas.say("Getting ready…" if self.working else "")

    def show_result(self, result: ClimbResult, fresh: bool) -> None:
        if fresh:
            world = result.settings.trained.world
            self._held_round = self._shown = None
            self._opening.forget()
            self.world.stop()
            self.world_panel.setVisible(bool(world))
            self.world_panel.title.setText((world or "world").replace("_", ", ").capitalize())
            self.world_panel.note.clear()
            self.canvas.show_change(empty := before_any(result), anew=True)
            self.world.show_moment(at_rest(empty.circuit))
            self._middle.setOrientation(Qt.Orientation.Vertical if self.world.is_wide else Qt.Orientation.Horizontal)
            self._middle.reset()
        self._show_place(at_once=fresh)

    def _choose(self, place: int | None) -> None:
        history = self.result.history
        self._held_round = None if place is None or place >= len(history) - 1 else history[place].round
        self._show_place(at_once=True)

    def _show_place(self, at_once: bool) -> None:
        result, place = self.result, self.place
        self.history.show_place(result, place)
        self.debug.setEnabled(bool(result.history))
        self.to_best.setEnabled(self._held_round is not None)
        self.figures.note.setText(f"net {place + 1} of {len(result.history)}" if result.history else "")
        shown = result.history[place] if result.history else None
        if shown and shown is not self._shown:
            self.canvas.show_change(change_at(result, place))
            if result.settings.trained.world:
                self.world.play(result.net_at(place), at_once or not self._shown)
        self._shown, hidden = shown, counted(shown.scored.draft.hidden if shown else 0, "hidden neuron")
        self.stage.note.setText(f"{result.settings.trained.name} · {hidden}")

    def _open(self) -> None:
        """A net takes its rows along, which is slow for a large table."""
        if self.result.history and self._opening.begin(_with_examples(self.result, self.place)).wait(QUICK):
            self._opening.poll()

    def _hand_over(self, net: Net) -> None:
        self._opening.forget()
        self.opening.emit(net, f"Net for {self.result.settings.trained.name}")


def _previewing(source: Source, predict: str | None, test: Source | None) -> Work[Preview]:
    yield preview_of(source, predict, test)


def _with_examples(result: ClimbResult, place: int) -> Work[Net]:
    yield result.net_at(place, with_examples=True)
