"""One side's panels: its tapes, its text and its weights."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QToolButton

from levinscope.app.ui.widgets import Panel, Split, ask, button, is_presented
from levinscope.app.views.machine.complaint import ClickableComplaint
from levinscope.app.views.machine.editor import Editor
from levinscope.app.views.machine.settings import ask_settings
from levinscope.app.views.machine.tapes import Tapes
from levinscope.app.views.side_by_side.marked_weights import MarkedWeights
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.replay import Replay
from levinscope.engine.core.text import counted
from levinscope.engine.debugger.side_by_side import Side
from levinscope.engine.machine.moment import Moment
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.run import MachineState


class Column(Split):
    edited = Signal()

    def __init__(self, place: str, side: Side, list_choices: Callable[["Column", QMenu], None]) -> None:
        """`place` is "left" or "right". `list_choices` fills the menu of programs that it can take."""
        editor, complaint = Editor(self._may_hold), ClickableComplaint()
        tapes, weights = Tapes(), MarkedWeights()
        choose = button("Choose", name=f"Choose the {place} program")
        settings = button("Settings…", self.edit_settings, f"Settings of the {place} program")
        stage = Panel("", tapes, tools=[choose, settings])
        source, output = Panel("Program", editor, complaint), Panel("Weights", weights)
        super().__init__(False, (stage, 260), (Split(True, (source, 290), (output, 340)), 210))
        self.place, self.side = place, side
        self.editor, self.complaint, self.tapes, self.weights = editor, complaint, tapes, weights
        self.choose, self.stage, self.source, self.output = choose, stage, source, output
        self.follows_machine = False  # whether it takes the Machine view's program anew, when that has changed
        for widget in (editor, tapes, weights):
            widget.setAccessibleName(f"{widget.accessibleName()}, {place}")
        choose.setMenu(menu := QMenu(self))
        choose.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu.aboutToShow.connect(lambda: list_choices(self, menu))
        editor.edited.connect(self._edit)
        complaint.clicked.connect(editor.go_to_error)
        self.take(side.program, side.name)

    def take(self, program: Program, name: str, replay: Replay[MachineState] | None = None) -> None:
        self.side.take(program, name, replay)
        self.follows_machine = False
        self.editor.set_text(self.side.program.source)
        self._show_program()

    def fork_as(self, forks: Iterable[tuple[int, str]]) -> None:
        try:
            self.side.fork_as(forks)
        except InputError as error:
            raise InputError(f"{self.place} fork: {error}") from None
        self._show_program()

    def edit_settings(self) -> None:
        ask_settings(self, self.side.program, self._rewrite)

    def show_moment(self, moment: Moment | None, beside: Moment | None) -> None:
        self.weights.beside = beside
        self.tapes.show_moment(moment, self.side.work_cells_seen)
        self.weights.show_moment(moment, None)
        ran, upcoming = (moment.ran, moment.next) if moment else (None, None)
        self.editor.show_pointer(ran.cells if ran else range(0), upcoming.cells if upcoming else range(0))
        self.write_note()
        self.output.note.setText(f"{int(moment.state.touched.sum()):,} written" if moment else "")

    def write_note(self) -> None:
        """An audience gets the program's length in place of the machine's settings."""
        moment = self.tapes.moment
        ended = f"ended at step {moment.state.now.steps:,} · " if moment and not moment.next else ""
        about = counted(len(moment.run.cells), "cell") if moment and is_presented(self) else self.side.program.machine
        self.stage.note.setText(f"{ended}{about}")

    def mark(self, differing: int | None) -> None:
        self.weights.differing = differing
        self.weights.update()

    def _edit(self) -> None:
        self.side.debugger.edit(self.editor.text, self.editor.revision, self.editor.caret)
        self._show_edit()

    def _rewrite(self, program: Program) -> None:
        if program != self.side.program:
            self.side.debugger.revise(program)
            self.editor.revise(self.side.program.source, self.side.debugger.revision)
            self._show_edit()

    def _may_hold(self, text: str) -> bool:
        try:
            self.side.debugger.check_text(text)
        except InputError as error:
            ask(self, f"Nothing was pasted: {error}.")
            return False
        return True

    def _show_edit(self) -> None:
        self.follows_machine = False
        self._show_program()
        self.edited.emit()

    def _show_program(self) -> None:
        side, debugger = self.side, self.side.debugger
        self.editor.show_listing(debugger.words, debugger.error)
        self.tapes.excuse = f"The program cannot run yet.\n{debugger.error}" if debugger.error else ""
        self.complaint.say(debugger.error or "")
        name = side.name if len(side.name) <= 28 else f"{side.name[:27]}…"  # a long title would widen this side
        self.stage.title.setText(
            f"{self.place.title()}: {name}{', edited' * side.edited}{', forked' * bool(side.forks)}"
        )
        self.source.note.setText(counted(len(debugger.run.cells), "cell") if debugger.run else "")
        self.weights.fork_note = "; ".join(f"fork at step {fork.tick:,}: {fork.label}" for fork in side.forks)
