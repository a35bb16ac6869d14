"""The SLIM net view: a net, one moment of an episode, and what is selected."""

from collections.abc import Mapping

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from levinscope.app.frame.staging import BUTTONS
from levinscope.app.frame.transport import THE_END, Transport
from levinscope.app.frame.view import DebuggerView
from levinscope.app.ui.background import BackgroundJob
from levinscope.app.ui.widgets import Complaint, Label, Panel, Split, button, field, pop_up, row
from levinscope.app.views.slim.canvas import Canvas
from levinscope.app.views.slim.editing import Editing
from levinscope.app.views.slim.examples import Examples
from levinscope.app.views.slim.inspector import Inspector
from levinscope.app.views.slim.length import LengthRow
from levinscope.app.views.slim.painter import LIT, Overlay
from levinscope.app.views.slim.rasters import Rasters
from levinscope.app.views.slim.table_row import TableRow
from levinscope.app.views.slim.what_if import WhatIf
from levinscope.app.views.slim.world import WorldPicture
from levinscope.assets import examples
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.text import integer
from levinscope.engine.debugger.net import NetDebugger
from levinscope.engine.documents import Document, open_document
from levinscope.engine.slim.edits import BLANK
from levinscope.engine.slim.moment import Moment
from levinscope.engine.slim.net import Connection, Net, NetOnInputs, Neuron, Vectors
from levinscope.engine.slim.net_rows import TypedRow, inputs_text, read_inputs
from levinscope.engine.slim.trials import Trial


class SlimView(DebuggerView):
    buttons = ("reset", "reverse", "back", "step", "spread", "play", "run")
    file_filter, suffix = "Nets (*.json *.graphml)", ".json"
    example_kind = "nets"

    def __init__(self) -> None:
        super().__init__()
        self.debugger = debugger = NetDebugger(BLANK)
        self.transport = Transport(self, debugger.stop_marks)
        self.canvas, self.inspector, self.table, self.world = Canvas(), Inspector(debugger), Examples(), WorldPicture()
        self.editing = Editing(debugger, self.canvas)
        self.what_if = WhatIf(self, debugger, self.transport)
        self._trying = BackgroundJob(self, self._take_trials)
        self.rasters = Rasters(debugger, self.transport)
        self.timeline = self.rasters.timeline
        self.inputs, self.complaint = field("Inputs", hint="0,1; 1,1"), Complaint()
        self.length, self.table_row = LengthRow(self), TableRow()
        self.only_trace = button("Trace only", name="Hide everything that the episode has not used")
        self.only_trace.setCheckable(True)
        self.add_example = button("Add…", self._add_example, "Add these inputs as an example")
        self.seed = field("Seed", hint="which episode")
        self._arrange()
        self._connect()
        self.setFocusProxy(self.canvas)
        self.name = "XOR"
        self.show_document(open_document(examples("nets")["xor"]))

    def _arrange(self) -> None:
        tools = [self.only_trace, button("Fit", self.canvas.fit), button("Settings…", self.edit_settings)]
        self.stage = Panel("Net", self.canvas, self.complaint, self.length, tools=[self.what_if.tools, *tools])
        remove = button("Remove", self.table.remove, "Remove the selected example")
        self._captions = Label("Inputs"), Label("Seed")
        self._typing = row(self._captions[0], self.inputs, self.add_example, remove)
        self.next_seed = button("Next", lambda: self._choose_seed(str(self.net.world_seed + 1)), "Run the next episode")
        self._seeding = row(self._captions[1], self.seed, self.next_seed)
        self._examples = Panel("Examples", self.table, self.world, self._typing, self.table_row, self._seeding)
        self._inspect = Panel("Inspect", self.inspector, tools=[self.inspector.mode])
        right = Split(False, (self._inspect, 250), (self._examples, 240))
        self.fill(Split(False, (Split(True, (self.stage, 880), (right, 400)), 480), (self.rasters, 145)))

    def _connect(self) -> None:
        self.only_trace.toggled.connect(self.canvas.show_only_trace)
        self.inputs.textEdited.connect(self._typed)
        self.inputs.returnPressed.connect(self.canvas.setFocus)
        self.seed.editingFinished.connect(lambda: self._choose_seed(self.seed.text()))
        self.table.chosen.connect(self.choose_inputs)
        self.table_row.chosen.connect(self._choose_row)
        self.table_row.why_asked.connect(
            lambda: self.transport.seek(THE_END, lambda: self.select(self.debugger.answering, None))
        )
        self.table.edited.connect(self.editing.apply)
        self.table.complained.connect(self.complaint.say)
        self.length.refused.connect(self.complaint.say)
        self.what_if.told.connect(self.told)
        self.what_if.forked.connect(self._show_scorecard)
        self.what_if.forked.connect(self.inspector.show_mode)
        self.editing.edited.connect(self._show_edit)
        self.editing.refused.connect(self.complaint.say)
        self.editing.picked.connect(self.select)
        self.editing.inputs_chosen.connect(self.choose_inputs)
        self.canvas.picked.connect(self.select)
        self.canvas.menu_asked.connect(self._menu)
        self.inspector.wire_chosen.connect(lambda wire: self.select(None, wire))
        self.inspector.overlay_changed.connect(self._show_marks)
        self.inspector.seek.connect(self.transport.seek)
        self.timeline.mark_clicked.connect(lambda lane: self.select(self.debugger.firing_in(lane), None))
        self.transport.moved.connect(self._show_moment)
        self.transport.changed.connect(self._show_position)

    @property
    def net(self) -> Net:
        return self.debugger.net

    @property
    def moment(self) -> Moment:
        return self.debugger.moment

    @property
    def selection(self) -> Neuron | Connection | None:
        return self.debugger.selection

    @property
    def content(self) -> Net:
        return self.net

    def shown_off(self) -> list[QWidget]:
        return [self.stage, self._examples] if self.net.world else [self.stage]

    def stage_shares(self) -> dict[QWidget, int]:
        return {self.stage: 66, self._inspect: 42, self._examples: 46, self.rasters: 36}

    def present(self, on: bool) -> None:
        has_buttons = not on or BUTTONS in self.also
        self.length.setVisible(has_buttons or "length" in self.also)
        for part in (self.length.shorter, *self._captions, self.inspector.caption):
            part.setVisible(has_buttons)
        self.timeline.refresh()
        self.canvas.restyle()

    @property
    def can_undo(self) -> bool:
        return self.debugger.can_undo

    @property
    def can_redo(self) -> bool:
        return self.debugger.can_redo

    def undo(self) -> None:
        self.debugger.undo()
        self._show_edit()

    def redo(self) -> None:
        self.debugger.redo()
        self._show_edit()

    def status(self) -> str:
        return " · ".join(filter(None, [str(self.net), str(self.net.extra.get("about", ""))]))

    def scene_settings(self) -> dict[str, str]:
        return self.debugger.scene_settings()

    def show_scene_settings(self, texts: Mapping[str, str]) -> None:
        try:
            self.debugger.take_scene_settings(texts)
        finally:  # the settings before a faulty one have been taken
            self._show_inputs()
            self.rasters.show_rows()
            self.inspector.show_mode()

    def show_document(self, document: Document) -> None:
        if isinstance(document, NetOnInputs):
            self.debugger.open(document.net, document.inputs)
        else:
            assert isinstance(document, Net)
            self.debugger.open(document)
        self._saved = self.net
        self._show_net()
        self._show_inputs()
        self.canvas.fit()

    def edit_settings(self) -> None:
        self.editing.ask_settings()

    def spread(self) -> None:
        self.transport.run([self.debugger.circuit.step_mark])

    def unspread(self) -> None:
        self.transport.reverse([self.debugger.circuit.step_mark])

    def choose_inputs(self, inputs: Vectors) -> None:
        self.debugger.choose_inputs(inputs)
        self._show_inputs()

    def select(self, neuron: int | None, wire: int | None) -> None:
        self.debugger.select(neuron, wire)
        self.inspector.mark(wire)
        self._show_scorecard()
        self.timeline.refresh()
        self._show_marks()
        self.changed.emit()

    def select_neighbour(self, offset: int) -> None:
        self.select(self.debugger.neighbour(offset), None)

    def toggle_breakpoint(self) -> None:
        try:
            self.debugger.toggle_breakpoint()
        except InputError as error:
            self.told.emit(str(error))
        self._show_marks()

    def _menu(self, at: QPoint, place: tuple[float, float]) -> None:
        pop_up(self.canvas, at, self.editing.choices(place, self.toggle_breakpoint, self.what_if.choices()))

    def _add_example(self) -> None:
        self.editing.add_example(self.inputs.text())

    def _typed(self, text: str) -> None:
        try:
            typed = read_inputs(self.net, text)
            self.debugger.choose_inputs(typed.inputs)
        except InputError as error:
            names = ", ".join(self.net.names(self.net.having("input"))[:8])
            self.complaint.say(error if self.net.encoding else f"{error} ({names})")
        else:
            self._show_episode()
            self.table_row.say(typed.remark)

    def _choose_row(self, typed: TypedRow) -> None:
        self.choose_inputs(typed.inputs)
        self.table_row.say(typed.remark)

    def _choose_seed(self, text: str) -> None:
        try:
            self.editing.apply(self.net.with_seed(integer(text.strip())))
        except InputError as error:
            self.complaint.say(str(error))

    def _take_trials(self, done: list[Trial]) -> None:
        self.debugger.take_trials(done)
        self._show_scorecard()
        self.inspector.show_trials()

    def _show_edit(self) -> None:
        if self.debugger.replay is not self.transport.replay:
            self._show_net()
            self._write_inputs()
            self._show_episode(edited=True)

    def _show_net(self) -> None:
        world = self.net.world
        self.canvas.show_circuit(self.debugger.circuit)
        self.table.show_net(self.net)
        self.length.show_circuit(self.debugger.circuit)
        self._trying.begin(self.debugger.try_examples())
        self._examples.title.setText(world.capitalize().replace("_", ", ") if world else "Examples")
        for part in (self.table, self.world, self._typing):
            part.setVisible(bool(world) == (part is self.world))
        self._seeding.setVisible(self.net.has_seeds)
        self.seed.setText(str(self.net.world_seed))
        self.restaged.emit()

    def _show_inputs(self) -> None:
        if self.debugger.replay is not self.transport.replay:
            self._write_inputs()
            self._show_episode()

    def _write_inputs(self) -> None:
        self.inputs.setText(inputs_text(self.net, self.debugger.episode.inputs))
        self.inputs.setCursorPosition(0 if self.net.encoding else len(self.inputs.text()))

    def _show_episode(self, edited: bool = False) -> None:
        self.complaint.say()
        if edited:
            self.what_if.follow_edit()
        else:
            self.transport.load(self.debugger.replay)
        self.table_row.show_episode(self.debugger.episode)
        self.table.mark(self.debugger.episode.inputs)

    def _show_scorecard(self) -> None:
        self.table.show_scorecard(card := self.debugger.scorecard)
        self._examples.note.setText(card.told(forked=bool(self.debugger.forks)))

    def _show_moment(self) -> None:
        self.debugger.go_to(self.transport.tick)
        for part in (self.canvas, self.inspector, self.world):
            part.show_moment(self.moment)
        self.inspector.mark(self.debugger.marks.wire)
        self._show_marks()

    def _show_marks(self) -> None:
        reason = self.debugger.reason
        self.canvas.overlay = Overlay(reason.sentence, LIT * reason.wires) if reason else self.inspector.overlay
        self.canvas.marks = self.debugger.marks
        self.canvas.describe()
        self.canvas.update()

    def _show_position(self) -> None:
        self.stage.note.setText(f"{self.transport.position('instruction')} · {self.moment.time_told}")
        self.changed.emit()
