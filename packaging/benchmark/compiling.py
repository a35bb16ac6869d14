"""What a user meets on a first launch. The scenes share one cache, which is empty at first. Linux only."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

from benchmark.timing import report
from benchmark.window import drawn, idle, longest_stall
from levinscope.app.shell.compiling import Compiling
from levinscope.app.shell.launch import application, preload
from levinscope.app.shell.window import Shell
from levinscope.app.views.pages import page_of
from levinscope.engine.methods import METHODS

NEW_SET = ".from output\nTRIPLE a b: b = 3 * a + 1"


def measure() -> None:
    with tempfile.TemporaryDirectory() as empty:
        for scene in ("first_launch", "later_launch"):
            env = os.environ | {"XDG_STATE_HOME": empty, "XDG_CACHE_HOME": empty, "STARTED": str(time.time())}
            subprocess.run([sys.executable, "-m", __name__, scene], env=env, check=True)


def first_launch(shell: Shell, compiling: Compiling) -> None:
    drawn(shell.menus.commands["step"].trigger)
    report("launch to the first step, nothing compiled", _age(), "s", 1.5)
    compiling.begin(after=preload())
    report(
        "longest stall while the libraries load",
        longest_stall(lambda: compiling.workers or compiling.loaded),
        "ms",
        100,
    )
    stall = longest_stall(lambda: _age() > 60 or _is_done(compiling))
    report("longest stall while it compiles in the background", stall, "ms", 100)
    left = len(compiling.waiting) + len(compiling.workers)
    report(f"launch until all is compiled, or a minute ({left} uses are left)", _age(), "s", 60)
    _start_each(shell, "then")
    longest_stall(lambda: _is_done(compiling))
    texts = {"target": "1, 4, 13, 40", "primitives": NEW_SET, "max_length": "20"}
    report("Start with a new primitive, to its first progress", _answer(shell, "Levin", texts), "s", 1)


def later_launch(shell: Shell, compiling: Compiling) -> None:
    compiling.begin(after=preload())
    report("longest stall in the first 5 s of a later launch", idle(5), "ms", 100)
    _start_each(shell, "in that launch")


def _start_each(shell: Shell, when: str) -> None:
    waits = {method.command: _answer(shell, page_of(method), dict(method.first_example)) for method in METHODS}
    slowest = max(waits, key=waits.__getitem__)
    report(f"Start {when}, median of {len(waits)} methods", sorted(waits.values())[len(waits) // 2], "s", 0.5)
    report(f"Start {when}, the slowest ({slowest})", waits[slowest], "s", 0.5)


def _answer(shell: Shell, page: str, texts: dict[str, str]) -> float:
    """Seconds until the first progress is on show, with Start pressed as soon as the view is."""
    view: Any = shell.workspace.switch_to(page)
    drawn(lambda: view.show_scene_settings(texts))
    view.mark_saved()
    before, began = view.content, time.perf_counter()
    view.start(anew=True)
    longest_stall(lambda: view.content not in (None, before) or not view.working)
    waited = time.perf_counter() - began
    assert view.content is not None, view.complaint.text()
    view.stop()
    longest_stall(lambda: view.job.wait(0))
    return waited


def _is_done(compiling: Compiling) -> bool:
    return not compiling.waiting and not compiling.workers


def _age() -> float:
    return time.time() - float(os.environ["STARTED"])


if __name__ == "__main__":
    app, window = application(), Shell()
    window.resize(1280, 720)
    window.show()
    while not window.windowHandle().isExposed():
        app.processEvents()
    scene: Callable[[Shell, Compiling], None] = globals()[sys.argv[1]]
    scene(window, Compiling(window.workspace))
    os._exit(0)
