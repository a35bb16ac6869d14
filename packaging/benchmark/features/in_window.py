"""Each feature through the window. A function prepares what the feature needs, and gives the steps that are timed."""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmark.features import FEATURES, inputs, load_kernels
from benchmark.timing import peak_megabytes, process_clock
from benchmark.window import drawn, longest_stall, shown_window
from levinscope.app.frame.readable_codes import PENDING
from levinscope.app.shell.launch import preload
from levinscope.app.shell.window import Shell
from levinscope.app.ui.form import Form
from levinscope.assets import examples
from levinscope.engine import marking
from levinscope.engine.core.function import python_name
from levinscope.engine.methods import METHODS

Step = tuple[Callable[[], object], Callable[[], object]]  # what the user does, and whether its answer is there


def method(shell: Shell, command: str, given: dict[str, object]) -> list[Step]:
    chosen = next(each for each in METHODS if each.command == command)
    view: Any = shell.workspace.switch_to(chosen.title)
    view.form.show_settings(chosen.read_settings(given))

    def has_finished() -> bool:
        if not (view.working or view.result.finished):
            raise RuntimeError(f"{command} did not finish: {view.complaint.text()}")
        return not view.working

    return [(partial(view.start, anew=True), has_finished)]


def run(shell: Shell, folder: Path) -> list[Step]:
    return [_opening(shell, folder / "long.lsp"), _running(shell)]


def trace(shell: Shell, folder: Path) -> list[Step]:
    _recorded(shell, folder / "traced.lsp")
    return [_exporting(shell, folder / "trace.csv")]


def seek(shell: Shell, folder: Path) -> list[Step]:
    transport = _recorded(shell, folder / "long.lsp").transport
    return [(partial(transport.seek, tick), _at_once) for tick in inputs.ticks_to_seek(transport.tick)]


def explain(shell: Shell, folder: Path) -> list[Step]:
    view: Any = shell.workspace.view
    return [_opening(shell, folder / "wide.lsp"), (_at_once, lambda: view.code.code is not PENDING)]


def laps(shell: Shell, folder: Path) -> list[Step]:
    view = _recorded(shell, folder / "long.lsp")
    return [(partial(view.output.show_as, "laps"), lambda: view.output.laps.laps.counted == view.transport.tick)]


def fork(shell: Shell, folder: Path) -> list[Step]:
    view = _recorded(shell, folder / "long.lsp")
    view.transport.seek(view.transport.tick // 2)
    return [(partial(view.what_if.fork_as, inputs.CHANGE), _at_once), _running(shell)]


def condition(shell: Shell, folder: Path) -> list[Step]:
    view = _recorded(shell, folder / "long.lsp")
    view.transport.seek(0)
    view.debugger.break_when(inputs.NEVER_MET)
    return [_running(shell)]


def side_by_side(shell: Shell, folder: Path) -> list[Step]:
    view: Any = shell.workspace.switch_to("Side by side")
    texts = dict.fromkeys(("left", "right"), json.dumps((folder / "long.lsp").read_text()))
    return [(partial(view.show_scene_settings, texts), lambda: view.verdict.final)]


def episode(shell: Shell, folder: Path) -> list[Step]:
    shell.workspace.switch_to("SLIM net")
    return [_opening(shell, folder / "net.json"), _running(shell)]


def why(shell: Shell, folder: Path) -> list[Step]:
    return [(partial(_recorded(shell, folder / "net.json").select, 1, None), _at_once)]


def check(shell: Shell, folder: Path) -> list[Step]:
    view: Any = shell.workspace.switch_to("Marks")
    view.set_assignment(marking.open_assignment(examples("assignments")["triangles"]), "triangles")
    return [(partial(view.add, [folder / "class"]), lambda: not view.marking.active)]


def export(shell: Shell, folder: Path) -> list[Step]:
    _recorded(shell, folder / "filmed.lsp")
    return [_exporting(shell, folder / "run.gif")]


def _at_once() -> bool:
    return True


def _opening(shell: Shell, path: Path) -> Step:
    return partial(shell.documents.open, path), lambda: not shell.documents.busy


def _running(shell: Shell) -> Step:
    workspace: Any = shell.workspace
    return lambda: workspace.transport.run(), lambda: not workspace.transport.moving


def _exporting(shell: Shell, path: Path) -> Step:
    shell.documents.ask_path = lambda *_: path  # type: ignore[method-assign]
    shell.exporting.ask()
    form = shell.findChildren(Form)[-1]
    form.settings.set("Format", path.suffix[1:])
    return form.accept, lambda: shell.exporting.idle


def _recorded(shell: Shell, path: Path) -> Any:
    """The view of that file, at the end of its run."""
    _taken([_opening(shell, path), _running(shell)])
    return shell.workspace.view


def _taken(steps: list[Step]) -> float:
    """Gives the longest stall."""
    stalls = []
    for act, is_done in steps:
        stalls.append(drawn(act))
        if not is_done():
            stalls += [longest_stall(is_done), drawn(_at_once)]
    return max(stalls)


def _fail(*error: Any) -> None:
    """Qt would go on after an error, and wait for ever."""
    sys.__excepthook__(*error)
    os._exit(1)


if __name__ == "__main__":
    row, times, folder = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
    sys.excepthook = _fail
    shell = shown_window()
    preload().wait()
    load_kernels(row)
    if row in FEATURES:
        steps = globals()[python_name(row)](shell, folder)
    else:
        steps = method(shell, row, inputs.settings(row, times, folder))
    drawn(_at_once)
    start = process_clock()
    stall = _taken(steps)
    print(process_clock() - start, peak_megabytes(), stall, flush=True)
    os._exit(0)
