"""The view of two programs, or of a run and its fork, on one transport."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QSizePolicy, QWidget

from levinscope.app.frame.timeline import Timeline
from levinscope.app.frame.transport import LOOK_AHEAD, Transport
from levinscope.app.frame.view import DebuggerView, title_of
from levinscope.app.ui.background import BackgroundJob
from levinscope.app.ui.widgets import Panel, Sentence, Split, ask, button
from levinscope.app.views.machine.view import MachineView
from levinscope.app.views.side_by_side import scene
from levinscope.app.views.side_by_side.column import Column
from levinscope.assets import examples
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import Kind
from levinscope.engine.core.replay import Lane, Replay
from levinscope.engine.debugger.first_difference import Comparison, Verdict
from levinscope.engine.debugger.side_by_side import JointReplay, Side
from levinscope.engine.documents import Document, open_document, programs_of
from levinscope.engine.lessons import SUFFIX, Lesson, forks_in
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.run import MachineState

PROGRAM_FILES = "Programs and results (*.lsp *.json *.jsonl *.txt);;All files (*)"


class SideBySideView(DebuggerView):
    """Its document is a lesson of one scene, which holds both programs."""

    buttons = MachineView.buttons
    file_filter, suffix = f"Lessons (*{SUFFIX})", SUFFIX
    exports_its_run = False

    def __init__(self) -> None:
        super().__init__()
        self.name = scene.VIEW
        self.columns = tuple(
            Column(place, Side(*scene.example(name)), self._list) for place, name in scene.AT_FIRST.items()
        )
        self.left, self.right = self.columns
        self.transport = Transport(self, frozenset)
        self.timeline = Timeline(self.transport, self._lanes)
        self.sentence = Sentence(style="lesson")
        self.go = button("Go to the difference", self._go_to_difference)
        self.offer = button(
            "True run and fork", self._ask_for_fork, "Compare the Machine view's fork with its true run"
        )
        self.comparison: Comparison | None = None
        self.verdict: Verdict | None = None
        self.comparing = BackgroundJob[Verdict](self, self._show_verdict)
        self._joint: JointReplay | None = None
        self._offered: Replay[MachineState] | None = None  # the last of the Machine view's forks that was shown
        self._lesson: Lesson | None = None
        self._edited_last = self.left
        self._arrange()

        for column in self.columns:
            column.edited.connect(partial(self._show_edit, column))
        self.transport.moved.connect(self._show_moment)
        self.transport.changed.connect(self._show_position)
        self.setFocusProxy(self.left.tapes)
        self.left.follows_machine = True
        self._load(0)

    def _arrange(self) -> None:
        self._verdict = Panel("First difference", self.sentence, tools=[self.offer, self.go])
        self._verdict.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._timeline = Panel("Timeline", self.timeline)
        both = Split(True, (self.left, 1), (self.right, 1))
        self.fill(Split(False, (self._verdict, 60), (both, 470), (self._timeline, 105)))

    # What the shell asks.

    @property
    def content(self) -> Lesson:
        self._lesson = self._lesson or scene.lesson_of(self.scene_settings())
        return self._lesson

    @property
    def is_as_saved(self) -> bool:
        return not any(column.side.modified for column in self.columns)

    @property
    def save_question(self) -> str:
        return "Save the two programs that are side by side, with your changes?"

    def mark_saved(self) -> None:
        for column in self.columns:
            column.side.saved = column.side.program
        self.changed.emit()

    def mark_unsaved(self) -> None:
        for column in self.columns:
            column.side.saved = None

    def scene_settings(self) -> dict[str, str]:
        return scene.settings_of({column.place: column.side for column in self.columns})

    def show_scene_settings(self, texts: Mapping[str, str]) -> None:
        sides = scene.by_side(texts)
        sources = {place: scene.source_of(place, own) for place, own in sides.items()}
        if not self.may_replace():
            raise InputError("it is not shown, so that your changes are kept")
        self._take(sources, 0)
        for column in self.columns:  # last, so that a fork that cannot be made costs neither program
            if forks := forks_in(sides[column.place]):
                column.fork_as(forks)
                self._load(0)

    def show_document(self, document: Document) -> None:
        """Only its own file comes here, when another editor has changed it."""
        assert isinstance(document, Lesson)
        self.mark_saved()  # the shell has already asked about any changes
        try:
            self.show_scene_settings(scene.settings_in(document))
        except InputError as error:
            ask(self, f"{self.name} was changed elsewhere, and cannot be shown: {error}")

    def shown_off(self) -> list[QWidget]:
        return [self._verdict, *(panel for column in self.columns for panel in (column.stage, column.output))]

    def present(self, on: bool) -> None:
        self.sentence.enlarge(on)
        for column in self.columns:
            column.write_note()

    def stage_shares(self) -> dict[QWidget, int]:
        shares: dict[QWidget, int] = {self._verdict: 1, self._timeline: 50}
        for column in self.columns:
            shares |= {column.stage: 68, column.output: 32, column.source: 32}
        return shares

    def examples(self) -> dict[str, Callable[[], object]]:
        """Each side lists them in its own menu."""
        return {}

    @property
    def can_undo(self) -> bool:
        return self._edited_last.editor.document().isUndoAvailable()

    @property
    def can_redo(self) -> bool:
        return self._edited_last.editor.document().isRedoAvailable()

    def undo(self) -> None:
        self._edited_last.editor.undo()

    def redo(self) -> None:
        self._edited_last.editor.redo()

    def edit_settings(self) -> None:
        focus = QApplication.focusWidget()
        (self.right if focus and self.right.isAncestorOf(focus) else self.left).edit_settings()

    def toggle_breakpoint(self) -> None:
        self.told.emit("Breakpoints are set in the Machine view.")

    # Where the programs come from.

    @property
    def _machine(self) -> MachineView:
        view = self.view_named("Machine")
        assert isinstance(view, MachineView)
        return view

    def enter(self) -> None:
        """Catches up with the Machine view, wherever that replaces nothing that was typed here."""
        machine, replay = self._machine, self._machine.debugger.replay
        forked = bool(replay and replay.forks)
        self.offer.setVisible(forked)
        if forked and replay is not self._offered and self.is_as_saved:
            self._take_fork()
        for column in self.columns:
            if column.follows_machine and column.side.program != _as_it_runs(machine).without_directives():
                self._take_from_machine(column)

    def _list(self, column: Column, menu: QMenu) -> None:
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        menu.addAction("The Machine view's program").triggered.connect(lambda: self._ask_for_machine(column))
        menu.addAction("A file…").triggered.connect(lambda: self._ask_for_file(column))
        menu.addSeparator()
        menus = {"": menu}
        for name in examples("programs"):
            group, _, title = title_of(name).rpartition("/")
            if group not in menus:
                menus[group] = menu.addMenu(group)
            menus[group].addAction(title).triggered.connect(lambda _=False, n=name: self._ask_for_example(column, n))

    def _may_drop(self, column: Column) -> bool:
        return not column.side.modified or self.may_replace()

    def _ask_for_example(self, column: Column, name: str) -> None:
        if self._may_drop(column):
            self._take({column.place: scene.Source(*scene.example(name))}, 0)

    def _ask_for_file(self, column: Column) -> None:
        if not (name := QFileDialog.getOpenFileName(self, "Open", "", PROGRAM_FILES)[0]):
            return
        try:
            programs = programs_of(open_document(path := Path(name), Kind.PROGRAM))
        except InputError as error:
            ask(self, str(error))
            return
        if self._may_drop(column):
            self._take({column.place: scene.Source(programs[0], path.name)}, 0)
            if len(programs) > 1:
                self.told.emit(f"This is the first of the {len(programs):,} programs in {path.name}.")

    def _ask_for_machine(self, column: Column) -> None:
        if self._may_drop(column):
            self._take_from_machine(column)

    def _ask_for_fork(self) -> None:
        if self.may_replace():
            self._take_fork()

    def _take_from_machine(self, column: Column) -> None:
        machine = self._machine
        self._take({column.place: scene.Source(_as_it_runs(machine), machine.name, machine.debugger.replay)}, 0)
        column.follows_machine = True

    def _take_fork(self) -> None:
        machine, fork = self._machine, self._machine.debugger.replay
        assert fork
        source, self._offered = partial(scene.Source, _as_it_runs(machine), machine.name), fork
        self._take({"left": source(fork.true_run), "right": source(fork)}, machine.transport.tick)
        self.left.follows_machine = True

    def _take(self, sources: Mapping[str, scene.Source], tick: int) -> None:
        for column in self.columns:
            if column.place in sources:
                column.take(*sources[column.place])
        self.name, self.path = scene.VIEW, None  # so that Save does not replace another pair's file
        self._load(tick)

    # The runs.

    def _show_edit(self, column: Column) -> None:
        self._edited_last = column
        self._load(self.transport.place)

    def _load(self, tick: int) -> None:
        self._lesson = None
        replays = {column.place: replay for column in self.columns if (replay := column.side.replay)}
        self._joint = JointReplay(replays) if replays else None
        self.comparing.forget()
        self.comparison = Comparison(*replays.values()) if len(replays) == len(self.columns) else None
        self._show_verdict(self.comparison.verdict if self.comparison else None)
        self.transport.resume(cast(Replay[MachineState] | None, self._joint), tick)

    def _lanes(self) -> list[Lane]:
        return self._joint.lanes if self._joint else []

    def _keep_comparing(self) -> None:
        """The comparison looks as far past the cursor as the recording does."""
        comparison, tick = self.comparison, self.transport.tick
        due = comparison and not comparison.verdict.final and comparison.followed < tick + LOOK_AHEAD // 2
        if comparison and due and not self.comparing.active:
            self.comparing.begin(comparison.follow(tick + LOOK_AHEAD))

    def _show_verdict(self, verdict: Verdict | None) -> None:
        self.verdict = verdict
        if verdict:
            self.sentence.setText(verdict.sentence(*(f"the {self._called(column)}" for column in self.columns)))
        else:
            self.sentence.setText("They are compared once both programs can run.")
        self.go.setEnabled(bool(verdict and verdict.step is not None))
        for column in self.columns:
            column.mark(verdict.index if verdict else None)

    def _called(self, column: Column) -> str:
        own, other = column.side.replay, (self.right if column is self.left else self.left).side.replay
        if own and other and own is not other and own.true_run is other.true_run and not (own.forks and other.forks):
            return "fork" if own.forks else "true run"
        return f"{column.place} fork" if column.side.forks else column.place

    def _go_to_difference(self) -> None:
        if self.verdict and self.verdict.step is not None:
            self.transport.seek(self.verdict.step)

    def _show_moment(self) -> None:
        left, right = (column.side.moment(self.transport.tick) for column in self.columns)
        self.left.show_moment(left, beside=right)
        self.right.show_moment(right, beside=left)
        self._keep_comparing()

    def _show_position(self) -> None:
        self._verdict.note.setText(self.transport.position("step"))
        self.changed.emit()


def _as_it_runs(view: MachineView) -> Program:
    """A program that runs on past its target has more weights and steps than its settings say."""
    program, run = view.program, view.run
    return program.with_settings(run.machine, None) if run and run.machine != program.machine else program
