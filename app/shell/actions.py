"""The one table of actions. Menus, keys and buttons are all made from it.

The function keys work in the editor too, which keeps the arrows and the space bar for itself. A Mac has no End, Home or
Page keys and keeps F11, so each has a twin; its delete key is Backspace, and Ctrl is its ⌘. Enter is the keypad's
Return. A key that two actions share goes to the first of them that is on.
"""

from collections.abc import Callable
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from levinscope.app.frame.forking import Forking
from levinscope.app.frame.job_view import JobView
from levinscope.app.frame.stepped_view import SteppedView
from levinscope.app.frame.view import DebuggerView, View
from levinscope.app.frame.workspace import Workspace
from levinscope.app.lessons.editing import Editing
from levinscope.app.lessons.outline import Outline
from levinscope.app.lessons.presenting import Presenting
from levinscope.app.lessons.screens import Screens
from levinscope.app.lessons.teaching import Teaching
from levinscope.app.shell.documents import Documents
from levinscope.app.shell.exporting import Exporting
from levinscope.app.shell.help import Glossary, Primitives
from levinscope.app.views.machine.view import MachineView
from levinscope.app.views.slim.view import SlimView
from levinscope.engine.machine.program import Program
from levinscope.engine.slim.edits import BLANK

V = TypeVar("V", bound=View)


def _always(*_: object) -> bool:
    return True


class Action(NamedTuple):
    name: str
    text: str
    keys: str
    does: Callable[[], object]
    when: Callable[[], object] = _always
    short: str = ""  # on a button


class On(Generic[V]):
    """Makes actions on the current view, which are off while that is of another kind."""

    def __init__(self, workspace: Workspace, kind: type[V]) -> None:
        self._workspace, self._kind = workspace, kind

    def __call__(
        self,
        name: str,
        text: str,
        keys: str,
        does: Callable[[V], object],
        when: Callable[[V], object] = _always,
        short: str = "",
    ) -> Action:
        def on_view(act: Callable[[V], object]) -> object:
            return isinstance(view := self._workspace.view, self._kind) and act(view)

        return Action(name, text, keys, partial(on_view, does), partial(on_view, when), short)


def file_menu(workspace: Workspace, documents: Documents, exporting: Exporting) -> list[Action]:
    return [
        Action("new_program", "New program", "Ctrl+N", partial(documents.show, Program(""), "Untitled")),
        Action("new_net", "New net", "Ctrl+Shift+N", partial(documents.show, BLANK, "Untitled")),
        Action("open", "Open…", "Ctrl+O", documents.choose),
        Action("save", "Save", "Ctrl+S", documents.save, lambda: workspace.view.content),
        Action("save_as", "Save as…", "Ctrl+Shift+S", documents.save_as, lambda: workspace.view.content),
        Action(
            "bring_back",
            "Bring back what was last set aside",
            "Ctrl+Shift+B",
            documents.aside.bring_back,
            lambda: documents.aside.pieces,
        ),
        Action("export", "Export…", "Ctrl+Shift+E", exporting.ask, lambda: exporting.idle, "Export"),
        Action("quit", "Quit", "Ctrl+Q", lambda: workspace.window().close()),
    ]


def edit_menu(workspace: Workspace, documents: Documents, exporting: Exporting) -> list[Action]:
    debugger, machine, net = On(workspace, DebuggerView), On(workspace, MachineView), On(workspace, SlimView)
    return [
        debugger("undo", "Undo", "Ctrl+Z", lambda v: v.undo(), lambda v: v.can_undo),
        debugger("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", lambda v: v.redo(), lambda v: v.can_redo),
        machine("primitives", "Show or hide the primitives", "Ctrl+I", lambda v: v.own.toggle.click()),
        machine("make_primitive", "Make this a primitive…", "Ctrl+Shift+P", MachineView.make_primitive),
        net("add", "Add a neuron…", "N", lambda v: v.editing.add_neuron()),
        net("connect", "Connect…", "C", lambda v: v.editing.ask_connection()),
        net("select", "Select the next neuron", "Ctrl+Right", lambda v: v.select_neighbour(1)),
        net("select_back", "Select the neuron before", "Ctrl+Left", lambda v: v.select_neighbour(-1)),
        net("change", "Change the selection…", "F2", lambda v: v.editing.change(), lambda v: v.selection),
        net("delete", "Delete the selection", "Del Backspace", lambda v: v.editing.delete(), lambda v: v.selection),
        Action("copy", "Copy the picture", "Ctrl+Shift+C", exporting.copy),
        Action("paste", "Paste a program, net or data", "Ctrl+V", documents.paste),
        debugger("settings", "Settings…", "Ctrl+E", lambda v: v.edit_settings()),
    ]


def run_menu(workspace: Workspace, change_speed: Callable[[int], None]) -> list[Action]:
    debugger, machine, net = On(workspace, DebuggerView), On(workspace, MachineView), On(workspace, SlimView)

    def onward(view: DebuggerView) -> bool:
        return view.transport.can_advance

    def backward(view: DebuggerView) -> bool:
        return view.transport.can_retreat

    def runs(view: DebuggerView) -> bool:
        return view.transport.replay is not None

    def forked(view: DebuggerView) -> object:
        return isinstance(view, Forking) and view.transport.replay and view.transport.replay.forks

    def what_if(view: DebuggerView) -> None:
        assert isinstance(view, Forking)
        view.what_if.ask()

    def leave_forks(view: DebuggerView) -> None:
        assert isinstance(view, Forking)
        view.what_if.leave()

    run, reverse = "Run to a breakpoint or the end", "Run backwards to a breakpoint"
    return [
        debugger("step", "Step", "Right F8", lambda v: v.transport.step(), onward),
        debugger("back", "Back", "Left F7", lambda v: v.transport.step(-1), backward),
        net("spread", "Spread one step", "Shift+Right Shift+F8", SlimView.spread, onward, "Spread"),
        net("unspread", "Back one spread", "Shift+Left Shift+F7", SlimView.unspread, backward, "Unspread"),
        debugger("play", "Play", "Space F6", lambda v: v.transport.play_or_pause(), onward),
        debugger("run", run, "End Ctrl+Down Shift+F6", lambda v: v.transport.run(), onward, "Run"),
        debugger("reverse", reverse, "Backspace Shift+F4", lambda v: v.transport.reverse(), backward, "Reverse"),
        debugger("reset", "Reset", "Home Ctrl+Up F4", lambda v: v.transport.seek(0), backward),
        debugger("seek", "Go to step…", "Ctrl+G", DebuggerView.ask_step, runs),
        debugger("faster", "Faster", "]", lambda _: change_speed(1)),
        debugger("slower", "Slower", "[", lambda _: change_speed(-1)),
        debugger("breakpoint", "Toggle breakpoint", "F9", lambda v: v.toggle_breakpoint(), runs),
        machine("watch", "Watch or trace a cell or weight…", "Shift+F9", MachineView.ask_place, runs),
        machine("condition", "Break when…", "Ctrl+F9 Ctrl+Shift+K", lambda v: v.conditions.ask(), runs),
        debugger("what_if", "What if…", "Ctrl+K", what_if, lambda v: isinstance(v, Forking) and runs(v)),
        debugger("true_run", "Return to the true run", "Ctrl+U", leave_forks, forked),
        machine("guess", "Guess a program", "Ctrl+R", MachineView.guess),
    ]


def search_menu(workspace: Workspace) -> list[Action]:
    job, stepped = On(workspace, JobView), On(workspace, SteppedView)
    step_keys = "Ctrl+Shift+Return Ctrl+Shift+Enter"
    return [
        job("start", "Start", "Ctrl+Return Ctrl+Enter", lambda v: v.start(), lambda v: not v.working),
        job("restart", "Start from the beginning", "", lambda v: v.start(anew=True), lambda v: not v.working),
        stepped("crawl", "Step the search", step_keys, lambda v: v.step(), lambda v: v.can_step, "Step"),
        job("pause", "Pause", "Ctrl+P", lambda v: v.pause_or_resume(), lambda v: v.working),
        job("stop", "Stop", "Ctrl+.", lambda v: v.stop(), lambda v: v.working),
    ]


def view_menu(workspace: Workspace, presenting: Presenting) -> list[Action]:
    tabs = enumerate(workspace.sections, 1)
    pages = (name for name in workspace.pages if name not in workspace.sections)
    return [
        *(Action(name, name, f"Ctrl+{number}", partial(workspace.enter, name)) for number, name in tabs),
        *(Action(name, name, "", partial(workspace.switch_to, name)) for name in pages),
        Action("theme", "Light or dark", "Ctrl+T", presenting.toggle_theme),
        Action("system_theme", "Follow the system's theme", "", partial(presenting.choose_theme, "system")),
        Action("larger", "Zoom in", "Ctrl++ Ctrl+=", partial(presenting.zoom, 1)),
        Action("smaller", "Zoom out", "Ctrl+-", partial(presenting.zoom, -1)),
        Action("usual", "Usual size", "Ctrl+0", partial(presenting.zoom, 0)),
        Action("layout", "Reset the layout", "", presenting.reset_layout),
    ]


def teach_menu(presenting: Presenting, screens: Screens, teaching: Teaching) -> list[Action]:
    return [
        Action("present", "Present", "F11 Ctrl+Shift+F", screens.toggle),
        Action("leave", "Stop presenting", "Esc", screens.toggle, presenting.takes_escape),
        Action("begin", "Clicker: start", "F5 Shift+F5", screens.begin),
        Action("onward", "Clicker: onward", "PgDown Alt+Right", partial(teaching.click, 1)),
        Action("backward", "Clicker: back", "PgUp Alt+Left", partial(teaching.click, -1)),
        Action("next_scene", "Next scene", "Ctrl+PgDown Ctrl+]", partial(teaching.turn, 1), lambda: teaching.lesson),
        Action("this_scene", "Back to the scene", "Ctrl+B", partial(teaching.turn, 0), lambda: teaching.lesson),
        Action("speaker", "Speaker's screen", "Ctrl+Shift+L", screens.show_notes, lambda: screens.can_show_notes),
        Action("swap", "Swap the screens", "", screens.swap, lambda: presenting.on and screens.can_show_notes),
        Action("slides", "Export the lesson as slides…", "", partial(teaching.export, ".pdf"), lambda: teaching.lesson),
        Action("handout", "Export it as a handout…", "", partial(teaching.export, ".html"), lambda: teaching.lesson),
    ]


def writing_menu(presenting: Presenting, editing: Editing, outline: Outline) -> list[Action]:
    def is_open() -> object:
        return editing.draft

    def in_private() -> bool:
        return not presenting.on

    return [
        Action("new_lesson", "New lesson", "", editing.new, in_private),
        Action("outline", "Show or hide the outline", "Ctrl+L", outline.toggle, in_private),
        Action("add_scene", "Add this as a scene", "Ctrl+Shift+A", editing.add_view),
        Action("add_text", "Add a scene of text", "Ctrl+Shift+T", editing.add_text, lambda: is_open() and in_private()),
        Action("save_lesson", "Save the lesson", "", editing.save, is_open),
        Action("save_lesson_as", "Save the lesson as…", "", editing.save_as, is_open),
    ]


def help_menu(workspace: Workspace, list_keys: Callable[[], None]) -> list[Action]:
    return [
        Action("keys", "Keys", "F1 Ctrl+/", list_keys),
        Action("list_primitives", "Primitives", "Ctrl+F1", lambda: Primitives(workspace, workspace.view)),
        Action("glossary", "Glossary", "Shift+F1", partial(Glossary, workspace)),
    ]


def with_outline(actions: list[Action], editing: Editing, outline: Outline) -> list[Action]:
    """Save, Undo and Redo go to the lesson while the outline has the keys."""
    twins: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "save": (editing.save, _always),
        "save_as": (editing.save_as, _always),
        "undo": (editing.undo, lambda: editing.draft and editing.draft.done),
        "redo": (editing.redo, lambda: editing.draft and editing.draft.undone),
    }

    def either(for_lesson: Callable[[], object], for_view: Callable[[], object]) -> Callable[[], object]:
        return lambda: for_lesson() if outline.has_keys else for_view()

    return [
        each._replace(does=either(twin[0], each.does), when=either(twin[1], each.when))
        if (twin := twins.get(each.name))
        else each
        for each in actions
    ]
