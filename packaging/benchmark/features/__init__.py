"""Every method and every feature of the debuggers, by every way in, on a usual input and on ten times as much.

Each figure comes from a process of its own, with the kernels in the cache. Python's is the call, and the window's
runs from the click until the answer is drawn, both with the kernels loaded. The command's is its whole process.
The view of `slim bias` waits after each task on purpose, so that a class can follow.
"""

import tempfile
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from benchmark.features import inputs
from benchmark.timing import Cost, command_cost, fresh_python
from levinscope.engine.kernels import kernels, needed_by
from levinscope.engine.methods import METHODS

# Each has a function of its name in `in_python` and in `in_window`. Those that have a command have its words here.
FEATURES = {
    "run": "run {folder}/long.lsp",
    "trace": "run {folder}/traced.lsp --trace",
    "seek": None,
    "explain": "explain {folder}/wide.lsp",
    "laps": None,
    "fork": None,
    "condition": None,
    "side by side": None,
    "episode": "slim run {folder}/net.json",
    "why": None,
    "check": "check triangles {folder}/class",
    "export": "export {folder}/filmed.lsp {folder}/run.gif",
}
MORE_KERNELS = {"explain": ["readable code"], "condition": ["conditions"], "episode": ["Spread"], "why": ["Spread"]}
NAMES = [*(method.command for method in METHODS), *FEATURES]
HEADS = ("Input", "Python, s", "Command", "Window", "Command/Python", "Window/Python", "MB, in that order", "Stall, ms")


def add_options(parser: ArgumentParser) -> None:
    about = f"measure only this row; may be repeated. The rows are {', '.join(NAMES)}"
    group = parser.add_argument_group("for the part features")
    group.add_argument("--feature", action="append", choices=NAMES, dest="names", metavar="NAME", help=about)


def measure(names: Sequence[str] | None = None) -> None:
    if missing := [method.command for method in METHODS if method.command not in inputs.OF_METHODS]:
        raise SystemExit(f"give {', '.join(missing)} its inputs in {inputs.__file__}")
    _print_row("", *HEADS)
    _print_row(*["---"] * (1 + len(HEADS)))
    with tempfile.TemporaryDirectory() as name:
        folders = {times: inputs.written(Path(name, str(times)), times) for times in (1, 10)}
        for row in names or NAMES:
            load_kernels(row)  # so that no timed process has to compile
            for times, folder in folders.items():
                python, window = (_cost(way, row, times, folder) for way in ("in_python", "in_window"))
                command = command_cost(*words) if (words := _words(row, times, folder)) else None
                _print_row(row, f"× {times}", *_figures(python, command, window))


def load_kernels(row: str) -> None:
    for use in [*needed_by(row), *MORE_KERNELS.get(row, [])]:
        kernels()[use]()


def _cost(way: str, row: str, times: int, folder: Path) -> Cost:
    return Cost(*map(float, fresh_python("-m", f"{__name__}.{way}", row, str(times), str(folder)).split()))


def _words(row: str, times: int, folder: Path) -> list[str]:
    if row in FEATURES:
        return [word.format(folder=folder) for word in (FEATURES[row] or "").split()]
    return [*row.split(), *(f"--set={name}={value}" for name, value in inputs.settings(row, times, folder).items())]


def _figures(python: Cost, command: Cost | None, window: Cost) -> list[str]:
    costs = python, command, window
    return [
        *(f"{cost.seconds:.3f}" if cost else "–" for cost in costs),
        *(f"{cost.seconds / python.seconds:,.1f}" if cost else "–" for cost in (command, window)),
        " / ".join(f"{cost.megabytes:,.0f}" if cost else "–" for cost in costs),
        f"{window.stall:,.0f}",
    ]


def _print_row(name: str, *cells: str) -> None:
    padded = (cell.rjust(len(head)) for cell, head in zip(cells, HEADS, strict=True))
    print("|", " | ".join([name.ljust(max(map(len, NAMES))), *padded]), "|", flush=True)
