"""Puts what is on screen into a scene of a lesson, with the clicks and the results that go with it."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from levinscope.app.frame import job_view
from levinscope.app.frame.job_view import JobView
from levinscope.app.frame.stepped_view import SteppedView
from levinscope.app.frame.workspace import Workspace
from levinscope.app.lessons.scenes import capture
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.text import read_count
from levinscope.engine.documents import document_text
from levinscope.engine.lessons import FILE_MARK, Lesson, Scene

OF_THE_SPEAKER = ("clicks", "also")  # settings that no view knows of


def captured(workspace: Workspace, lesson: Lesson, scene: Scene) -> tuple[Lesson, Scene]:
    """The scene with the view in place of its own, and the lesson with any file that this needs.

    Programs, nets, sets, tasks and tables are written into the scene itself, so it names no file on this computer.
    """
    view, taken = workspace.view, capture(workspace, scene.title, scene.text)
    state = dict(taken.state)
    if isinstance(view, JobView) and view.content and state["start"] != "slowly" and _is_worth_keeping(view):
        results = document_text(view.content, view.suffix).encode()
        lesson, name = without_spare_files(lesson).with_file("results.json", results)
        state = {key: text for key, text in state.items() if key not in ("start", *view.method.fields)}
        state["open"] = FILE_MARK + name
    elif state.get("start") == "no":
        state["clicks"] = "1"  # which starts the search
    if scene.state.get("view", "").lower() == state["view"].lower():
        state |= {name: scene.state[name] for name in OF_THE_SPEAKER if name in scene.state}
    if isinstance(view, SteppedView) and view.stepping and view.steps_taken > 1:
        state["clicks"] = str(view.steps_taken - 1)  # such a scene opens on the first step, and these lead to this one
    return lesson, replace(scene, state=state, document=taken.document)


def without_spare_files(lesson: Lesson) -> Lesson:
    """Those of deleted scenes must not use up the lesson's room."""
    return replace(lesson, files={name: lesson.files[name] for name in lesson.file_names() if name in lesson.files})


def count_in(scene: Scene, name: str) -> int:
    """Its step or its clicks. A faulty one counts as none, and playing the scene tells why."""
    with suppress(InputError):
        return read_count(scene.state.get(name, "0"), name)
    return 0


def with_clicks(scene: Scene, clicks: int) -> Scene:
    return with_setting(scene, "clicks", str(clicks or ""))


def with_setting(scene: Scene, name: str, text: str) -> Scene:
    """An empty text takes the setting away."""
    others = {key: each for key, each in scene.state.items() if key != name}
    return replace(scene, state=others | ({name: text} if text.strip() else {}))


def _is_worth_keeping(view: JobView[Any, Any]) -> bool:
    """Results that came from a file, were cut short or took long. Others are searched for again, before the class."""
    if view.working:
        return False
    with suppress(InputError):
        if view.form.read() != view.result.settings:
            return False
    return not (view.job and view.result.finished) or view.seconds > job_view.WORTH_KEEPING[True]
