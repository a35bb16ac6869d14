"""The Machine view: a program's text, and one moment of its run."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from levinscope.app.frame.timeline import Timeline
from levinscope.app.frame.transport import Transport
from levinscope.app.frame.view import DebuggerView
from levinscope.app.ui.widgets import Panel, Sentence, Split, ask, button, row
from levinscope.app.views.machine.break_conditions import BreakConditions
from levinscope.app.views.machine.code_panel import CodePanel
from levinscope.app.views.machine.complaint import ClickableComplaint
from levinscope.app.views.machine.definition import DefinitionPanel
from levinscope.app.views.machine.editor import Editor
from levinscope.app.views.machine.guessing import Guessing
from levinscope.app.views.machine.linear_net import LinearNet
from levinscope.app.views.machine.origins import Origins
from levinscope.app.views.machine.output_panel import BARS, OutputPanel
from levinscope.app.views.machine.own_primitives import OwnPrimitives
from levinscope.app.views.machine.place_menus import PlaceMenus
from levinscope.app.views.machine.settings import ask_settings
from levinscope.app.views.machine.tapes import Tapes
from levinscope.app.views.machine.what_if import WhatIf
from levinscope.assets import examples
from levinscope.engine.core.errors import InputError, one_of
from levinscope.engine.core.text import counted
from levinscope.engine.debugger.running_on import RunningOnDebugger
from levinscope.engine.documents import Document, open_document
from levinscope.engine.machine.moment import Moment
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.run import Run
from levinscope.engine.machine.sets import InstructionSet, instruction_set
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import Task
from levinscope.engine.searches.targets import Sets


class MachineView(DebuggerView):
    buttons = ("reset", "reverse", "back", "step", "play", "run")
    file_filter, suffix = "Programs (*.lsp)", ".lsp"
    example_kind = "programs"

    def __init__(self) -> None:
        super().__init__()
        self.debugger = RunningOnDebugger(Program(""))
        self.transport = Transport(self, self.debugger.stop_marks)
        self.editor, self.complaint = Editor(self._may_hold), ClickableComplaint()
        self.code, self.origins = CodePanel(self.debugger), Origins(self, self.debugger)
        self.output = OutputPanel(self.debugger, self.transport, lambda cell: self.code.code.variable_of(cell))
        self.tapes, self.weights, self.net = Tapes(), self.output.bars, LinearNet()
        self.score = Sentence(style="title")
        self.score.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.timeline = Timeline(self.transport, self.debugger.lanes)
        self.what_if = WhatIf(self, self.debugger, self.transport)
        self.conditions = BreakConditions(self.debugger, self.editor.gutter)
        for_cell = self.origins.cell_choices, self.conditions.cell_choices, self.what_if.cell_choices
        for_weight = self.origins.weight_choices, self.what_if.weight_choices
        self.watches = PlaceMenus(self.debugger, self.tapes, for_cell, for_weight)
        self.transport.conditions = self.debugger.condition_search
        self.own = OwnPrimitives(self, self.debugger, self._rewrite)
        self.primitives = self.own.start
        self.convert = button("Cells", self._convert, "Rewrite the program as cells, or as assembly")
        self.definition = DefinitionPanel(self.debugger, self.own.toggle)
        self.guessing = Guessing(self.debugger)
        self.transport.extender = self.guessing
        self._arrange()
        self._connect()
        self.setFocusProxy(self.tapes)
        self.name = "Position"
        self.show_document(open_document(examples("programs")["position"]))

    def _connect(self) -> None:
        self.editor.edited.connect(self._edit)
        self.editor.gutter.line_clicked.connect(self._toggle_line)
        self.watches.toggled.connect(self._show_stops)
        self.watches.seek.connect(self.transport.seek)
        self.watches.told.connect(self.told)
        self.what_if.told.connect(self.told)
        self.conditions.changed.connect(self._show_stops)
        self.guessing.again.clicked.connect(self.guess)
        self.guessing.extended.connect(self._show_guess)
        self.editor.document_pasted.connect(self.pasting)
        self.complaint.clicked.connect(self.editor.go_to_error)
        self.editor.primitive_wanted.connect(self.make_primitive)
        self.own.told.connect(self.told)
        self.own.panel.chosen.connect(self.definition.define)
        self.own.panel.entered.connect(self.setFocus)
        self.own.panel.saving.connect(self.saving_set)
        self.tapes.cell_clicked.connect(self.watches.open_for_cell)
        self.tapes.primitive_clicked.connect(self.definition.define)
        for picture in (self.output.bars, self.output.numbers):
            picture.weight_clicked.connect(partial(self.watches.open_for_weight, picture))
        self.output.told.connect(self.told)
        self.output.run_changed.connect(self._show_stops)
        self.origins.answered.connect(self._show_moment)
        self.origins.answered.connect(self._show_position)
        self.code.codes.arrived.connect(self.output.laps.update)
        self.transport.moved.connect(self._show_moment)
        self.transport.changed.connect(self._show_position)

    def _arrange(self) -> None:
        tools = row(self.primitives, None, button("Settings…", self.edit_settings))
        self._source = Panel("Program", self.editor, self.complaint, self.own.remedy, tools, tools=[self.convert])
        self.stage = Panel("Machine", self.tapes, tools=[self.what_if.tools, self.guessing.tools])
        self._net = Panel("Linear net", self.net, self.score)
        self._timeline = timeline = Panel("Timeline", self.timeline, tools=[self.conditions.button])
        timeline.note.setText("click or drag to travel · wheel to zoom")
        left = Split(False, (self._source, 290), (self.code, 240), (self.definition, 90))
        below = Split(True, (self.output, 630), (self._net, 330))
        stepping = Split(True, (left, 320), (Split(False, (self.stage, 290), (below, 192), (timeline, 138)), 960))
        self.fill(Split(True, (stepping, 870), (self.own.panel, 400)))

    @property
    def program(self) -> Program:
        return self.debugger.program

    @property
    def run(self) -> Run | None:
        return self.debugger.run

    @property
    def moment(self) -> Moment | None:
        return self.debugger.moment

    @property
    def content(self) -> Program:
        return self.program

    def shown_off(self) -> list[QWidget]:
        return [self.stage, self.output]

    def present(self, on: bool) -> None:
        self.code.restyle()
        self.editor.fit_type()

    def stage_shares(self) -> dict[QWidget, int]:
        output = 30 if self.output.way.word == BARS else 56
        beside: dict[QWidget, int] = {self._source: 16 + output // 2, self.code: 28 + output // 2}
        beside |= {self.definition: 12, self.own.panel: 80}
        return {self.stage: 58, self.output: output, self._net: 26, self._timeline: 24, **beside}

    def status(self) -> str:
        machine, task = self.program.machine, self.program.task
        return f"{machine} · step limit {machine.max_steps:,}" + (f" · task: {task}" if task else "")

    def scene_settings(self) -> dict[str, str]:
        return self.output.scene_settings()

    def show_scene_settings(self, texts: Mapping[str, str]) -> None:
        for name, text in texts.items():
            if one_of(name, "setting", ["primitives", "weights", "run_on"]) == "primitives":
                self.own.use(instruction_set(Sets().value(text, name)))
        self.output.show_scene_settings(texts)
        self.restaged.emit()

    def guess(self) -> None:
        if self.may_replace():
            self.name, self.path = "A guess", None
            self.debugger.begin_guess()
            self._show_new_text()

    def show_document(self, document: Document) -> None:
        """A set becomes that of the program on show."""
        if isinstance(document, InstructionSet):
            self.own.open(document)
            return
        assert isinstance(document, Program)
        self.debugger.open(document)
        self._show_new_text()
        QTimer.singleShot(0, self.editor, self.editor.reveal_error)  # once the message has taken its room

    @property
    def can_undo(self) -> bool:
        return self.editor.document().isUndoAvailable()

    @property
    def can_redo(self) -> bool:
        return self.editor.document().isRedoAvailable()

    def undo(self) -> None:
        self.editor.undo()

    def redo(self) -> None:
        self.editor.redo()

    def edit_settings(self) -> None:
        ask_settings(self, self.program, self._rewrite)

    def use_settings(self, machine: Machine, task: Task | None) -> None:
        self._rewrite(self.program.with_settings(machine, task))

    def make_primitive(self) -> None:
        self.own.ask_to_make(self.debugger.cells_on(self.editor.selected_lines))

    def toggle_breakpoint(self) -> None:
        if self.editor.hasFocus():
            self._toggle_line(self.editor.textCursor().blockNumber() + 1)
        elif self.moment and self.moment.next:
            self.watches.toggle_breakpoint(self.moment.next.address)

    def ask_place(self) -> None:
        self.watches.ask()

    def _toggle_line(self, line: int) -> None:
        self.debugger.toggle_line(line)
        self._show_stops()

    def _edit(self) -> None:
        self.debugger.edit(self.editor.text, self.editor.revision, self.editor.caret)
        self._show_program()

    def _rewrite(self, program: Program) -> None:
        if program != self.program:
            self.debugger.revise(program)
            self.editor.revise(self.program.source, self.debugger.revision)
            self._show_program()

    def _may_hold(self, text: str) -> bool:
        """Whether a file with that text would open again. If not, the user is told why."""
        try:
            self.debugger.check_text(text)
        except InputError as error:
            ask(self, f"Nothing was pasted: {error}.")
            return False
        return True

    def _convert(self) -> None:
        self._rewrite(self.debugger.converted())

    def _show_guess(self) -> None:
        if self.debugger.replay is self.transport.replay:
            self._show_position()
        else:
            self._show_new_text(in_place=True)

    def _show_new_text(self, in_place: bool = False) -> None:
        """A text that was opened or guessed has no history, and is nobody's unsaved work."""
        self.editor.set_text(self.program.source)
        self._show_listing()
        self.transport.load(self.debugger.replay, in_place)
        self.mark_saved()

    def _show_program(self) -> None:
        """After an edit, which keeps the place in time."""
        self._show_listing()
        if self.debugger.replay is self.transport.replay:
            self._show_moment()
            self._show_position()
        else:
            self.what_if.follow_edit()

    def _show_listing(self) -> None:
        debugger, run = self.debugger, self.run
        self.editor.show_listing(debugger.words, debugger.error)
        self.tapes.excuse = f"The program cannot run yet.\n{debugger.error}" if debugger.error else ""
        self.complaint.say(debugger.error or "")
        self._source.note.setText(counted(len(run.cells), "cell") if run else "")
        self.own.refresh()
        self.convert.setText("Cells" if debugger.is_assembly else "Assembly")
        self.convert.setEnabled(bool(run and run.cells))
        self._show_stops()

    def _show_stops(self) -> None:
        stops = self.debugger.stops
        self.editor.show_breakpoints(stops.lines)
        self.tapes.breakpoints, self.tapes.watched, self.weights.watched = stops.breakpoints, stops.cells, stops.weights
        self.conditions.refresh()
        self.tapes.update()
        self.weights.update()

    def _show_moment(self) -> None:
        self.debugger.go_to(self.transport.tick)
        moment, chain = self.moment, self.origins.chain
        self.output.show_moment(self.origins.moment, chain.weights)
        self.net.show_moment(moment, self.program.task)
        self.tapes.lit, self.tapes.sources = chain.instruction_cells, chain.cells
        self.editor.lit = chain.instruction_cells | chain.cells
        self.code.lit = {step.cells.start for step in chain.steps}
        self.code.refresh()
        ran, upcoming = (moment.ran, moment.next) if moment else (None, None)
        self.editor.show_pointer(ran.cells if ran else range(0), upcoming.cells if upcoming else range(0))
        self.definition.define(current.primitive if (current := ran or upcoming) else None)
        self.score.setText(self.debugger.score())

    def _show_position(self) -> None:
        self.tapes.show_moment(self.origins.moment, self.debugger.work_cells_seen)
        self.stage.note.setText(self.transport.position("step"))
        self.guessing.refresh()
        self.changed.emit()
