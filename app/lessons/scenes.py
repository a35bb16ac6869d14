"""A view's state as a scene of a lesson, and back."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from levinscope.app.frame.forking import Forking
from levinscope.app.frame.job_view import JobView
from levinscope.app.frame.stepped_view import SteppedView
from levinscope.app.frame.view import DebuggerView, View, title_of
from levinscope.app.frame.workspace import Workspace
from levinscope.app.lessons.own_files import document_in, settings_with_files
from levinscope.app.ui.rich_text import NO_FILES
from levinscope.assets import examples
from levinscope.engine.core.errors import InputError, one_of
from levinscope.engine.core.method import Result
from levinscope.engine.core.text import read_count
from levinscope.engine.documents import Document, document_text, open_document, read_document
from levinscope.engine.lessons import FORK, Lesson, Scene, fork_settings, forks_in

OWN = (
    "view",
    "example",
    "open",
    "step",
    "start",
    "clicks",
    "also",
)  # every other name but a fork's is one of the view's settings


class Files(Protocol):
    """What lessons need of the window's documents."""

    def show(self, document: Document, name: str) -> bool: ...

    def ask_path(self, title: str, proposal: Path, file_filter: str) -> Path | None: ...

    def remember(self, path: Path) -> None: ...


def _refuse(error: InputError) -> None:
    raise error


def capture(workspace: Workspace, title: str, text: str) -> Scene:
    view = workspace.view
    state = {"view": workspace.page.name, **view.scene_settings()}
    if isinstance(view, DebuggerView) and view.content:
        if isinstance(view, Forking) and (replay := view.transport.replay):
            state |= fork_settings((fork.tick, fork.label) for fork in replay.forks)
        # A view that saves itself as a lesson has all of its content in its settings.
        document = None if isinstance(view.content, Lesson) else document_text(view.content, view.suffix)
        return Scene(title, text, state | {"step": str(view.transport.tick)}, document)
    start = "slowly" if isinstance(view, SteppedView) and view.stepping else "yes" if view.content else "no"
    return Scene(title, text, state | {"start": start})


def panels_in(scene: Scene) -> list[str]:
    """The titles that its `also` lists, in lower case."""
    return [title.strip().lower() for title in scene.state.get("also", "").split(",")]


def play(
    workspace: Workspace,
    files: Files,
    scene: Scene,
    complain: Callable[[InputError], object] = _refuse,
    own_files: Mapping[str, bytes] = NO_FILES,
) -> bool:
    """False if the user would rather keep their unsaved work. `own_files` are the lesson's.

    A fork far into a run is made after this returns, so a fork that fails goes to `complain`.
    """
    state, forks = scene.state, forks_in(scene.state)
    view = workspace.switch_to(one_of(state["view"], "view", workspace.pages))
    settings = {name: text for name, text in state.items() if not (name in OWN or FORK.fullmatch(name))}
    if "open" in state:
        if not files.show(document := document_in(own_files, state["open"], view.wants), scene.title):
            return False
        if isinstance(view, JobView) and view.content and "start" not in state:
            if settings and isinstance(document, Result):  # such as the chart to enlarge
                view.show_scene_settings(settings_with_files(view, settings, own_files))
                files.show(document, scene.title)
            return True  # results bring their settings, and need no search
    elif "example" in state or scene.document is not None:
        if not files.show(*_document(view, scene)):
            return False
    elif isinstance(view, JobView):
        if not view.may_replace():
            return False
        view.stop()
        view.mark_saved()
    view.show_scene_settings(settings_with_files(view, settings, own_files))
    if forks and not isinstance(view, Forking):
        raise InputError(f"the {state['view']} view takes no fork setting")
    if isinstance(view, DebuggerView):
        if isinstance(view, Forking) and (replay := view.transport.replay) and replay.forks:
            view.what_if.leave()  # a scene without a document of its own may find the run forked
        _travel(view, forks, read_count(state.get("step", "0"), "step"), complain)
    elif isinstance(view, JobView):
        start = one_of(state.get("start", "yes"), "start", ("yes", "no", "slowly"))
        if start == "slowly" and isinstance(view, SteppedView):
            view.step()
        elif start != "no":
            view.start(anew=True, by_user=False)
        elif "open" not in state or not isinstance(document, Result):
            view.clear()  # or an earlier search would give the answer away
    return True


def _travel(
    view: DebuggerView, forks: Sequence[tuple[int, str]], step: int, complain: Callable[[InputError], object]
) -> None:
    """Goes to each fork and makes it, and then to the step."""
    if not forks:
        view.transport.seek(step)
        return
    tick, label = forks[0]

    def fork() -> None:
        assert isinstance(view, Forking)
        try:
            if view.transport.tick != tick or not view.transport.replay:
                raise InputError("the run does not get that far")
            view.what_if.fork_as(label)
        except InputError as error:
            complain(InputError(f"the fork at step {tick:,}: {error}"))
        else:
            _travel(view, forks[1:], step, complain)

    view.transport.seek(tick, then=fork)


def _document(view: View, scene: Scene) -> tuple[Document, str]:
    if scene.document is not None:
        return read_document(scene.document, view.wants), scene.title
    if not isinstance(view, DebuggerView):
        raise InputError(f"the {scene.state['view']} view has no example files")
    known = examples(view.example_kind)
    name = one_of(scene.state["example"], "example", known)
    return open_document(known[name]), title_of(name)
