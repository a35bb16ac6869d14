"""The window's targets. Each scene runs in a process of its own, on a real display."""

import os
import random
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmark.features.inputs import random_net, wide_program
from benchmark.timing import fresh_python, peak_megabytes, report, seconds, thread_clock
from levinscope.app.shell.launch import application, preload
from levinscope.app.shell.window import Shell
from levinscope.app.views.machine.view import MachineView
from levinscope.engine.machine.program import read_program


def measure() -> None:
    for scene, cold in (("launch", True), ("launch", False), ("steps", False), ("seeks", False), ("big_net", False)):
        print(fresh_python("-m", "benchmark.window", scene, "nothing compiled" if cold else "", cold=cold), end="")
    for cold in (True, False):
        print(fresh_python("-m", "benchmark.window", "search", "first compile" if cold else "", cold=cold), end="")


def shown_window() -> Shell:
    app, window = application(), Shell()
    window.resize(1280, 720)
    window.show()
    while not window.windowHandle().isExposed():
        app.processEvents()
    return window


def drawn(act: Callable[[], object]) -> float:
    """Milliseconds until the action's effect is on screen."""
    start = thread_clock()
    act()
    QApplication.processEvents()
    return 1000 * (thread_clock() - start)


def longest_stall(done: Callable[[], object]) -> float:
    """Runs the event loop until `done`, and gives its longest gap in milliseconds."""
    loop, timer, beats = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer), [thread_clock()]

    def beat() -> None:
        beats.append(thread_clock())
        if done():
            loop.quit()

    timer.timeout.connect(beat)
    timer.start()
    loop.exec()
    timer.stop()
    return 1000 * max(later - earlier for earlier, later in pairwise(beats))


def idle(duration: float) -> float:
    end = time.perf_counter() + duration
    return longest_stall(lambda: time.perf_counter() > end)


def slow_frame(shell: Shell, name: str, count: int = 200) -> float:
    """The 95th percentile of an action's time."""
    return sorted(drawn(shell.menus.commands[name].trigger) for _ in range(count))[count * 95 // 100]


def launch(shell: Shell, note: str) -> None:
    drawn(shell.menus.commands["step"].trigger)
    report(f"launch to the first step{note}", time.time() - float(os.environ["STARTED"]), "s", 1.5)


def steps(shell: Shell, note: str) -> None:
    for name in ("step", "back"):
        report(f"one {name} of position, drawn", slow_frame(shell, name), "ms", 16)
    shell.workspace.switch_to("Side by side")
    report("one step side by side, drawn", slow_frame(shell, "step"), "ms", 16)
    shell.documents.show(read_program(wide_program(9600)), "wide")
    report("one step of 9,600 cells, while their code is worked out", slow_frame(shell, "step"), "ms", 16)


def seeks(shell: Shell, note: str) -> None:
    before = peak_megabytes()
    source = ".max_steps 10000000\nALLOCATE 2\nloop: INCREMENT -1\nSUBTRACT -2 -1 -2\nDECREMENT -1\nJUMP loop"
    shell.documents.show(read_program(source), "long")
    transport = shell.workspace.transport
    assert transport
    report(
        "longest stall while 10 million steps are recorded",
        longest_stall(lambda: transport.replay and transport.replay.length),
        "ms",
        100,
    )
    ticks = random.Random(0).sample(range(10**7), 100)
    report(
        "slowest of 100 seeks in them, drawn",
        max(drawn(lambda: transport.seek(ticks.pop())) for _ in range(100)),
        "ms",
        50,
    )
    report("memory that they add, with numba itself", peak_megabytes() - before, "MB", 200)
    transport.seek(10**7)
    report("one back-step at their end, drawn", slow_frame(shell, "back"), "ms", 16)
    view = shell.workspace.view
    assert isinstance(view, MachineView)
    report("a fork there, drawn", drawn(lambda: view.what_if.fork_as("cell -2 set to 5")), "ms", 100)
    view.debugger.break_when("[-1] > 50")
    stall = max(drawn(transport.reverse), longest_stall(lambda: not transport.moving))
    report("longest stall while a condition is tested back through them all", stall, "ms", 100)


def big_net(shell: Shell, note: str) -> None:
    net = random_net(10_000, time_limit=10**5)
    report("opening a net of 10,000 connections", drawn(lambda: shell.documents.show(net, "big")), "ms")
    transport = shell.workspace.transport
    assert transport
    longest_stall(lambda: transport.replay and transport.replay.length)
    transport.seek(50_000)
    for name in ("step", "back"):
        report(f"one {name} in it, drawn", slow_frame(shell, name, 600), "ms", 33)
    report("one whole spread in it, drawn", slow_frame(shell, "spread", 5), "ms", 33)


def search(shell: Shell, note: str) -> None:
    preload()
    report(f"longest stall while libraries load{note}", idle(1.5), "ms", 100)
    report(f"first switch to Search{note}", drawn(lambda: shell.workspace.switch_to("Levin")), "ms")
    view: Any = shell.workspace.view
    view.form.show_texts({"target": "position", "max_length": "20"})
    start = drawn(view.start)
    stall = max(start, longest_stall(lambda: len(view.result.phases) >= 11), idle(3))
    report(f"longest stall while a search uses every core{note}", stall, "ms", 100)
    if not note:
        shell.workspace.switch_to("Machine")
        report("one step meanwhile, drawn", slow_frame(shell, "step"), "ms", 16)
        view.pause_or_resume()
        report("pause, until the threads rest", 1000 * seconds(_until_quiet), "ms", 200)
        view.pause_or_resume()
        idle(0.3)
        report("stop, until the threads end", 1000 * seconds(lambda: (view.stop(), view.job.wait())), "ms", 200)


def _until_quiet() -> None:
    while True:
        used = time.process_time()
        time.sleep(0.005)
        if time.process_time() - used < 0.001:
            return


if __name__ == "__main__":
    globals()[sys.argv[1]](shown_window(), sys.argv[2] and f", {sys.argv[2]}")
    os._exit(0)
