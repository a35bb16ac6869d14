"""Input at and past the limits: the time and memory that a command takes, and how long the window stalls."""

import sys
import tempfile
import time
from pathlib import Path

from benchmark.timing import command_cost, fresh_python, peak_megabytes, report
from levinscope.engine.slim.formats import net_text
from levinscope.engine.slim.net import Connection, Net, Neuron

ENDLESS = Net((Neuron("one", "bias"), Neuron("h"), Neuron("halt", "halt")), (Connection("one", "h", 1, 0),))
TRACED = "run 7,1,8,-1,1,-1,2,2 --work-tape 100000 --weight-count 100000 --max-steps 100000 --trace"

# What it is, its command, the exit code that is right, and the most seconds.
CASES = (
    ("refusing a program of 100,000 cells", "run long.lsp", 2, 1),
    ("refusing a column of 60 MB", "search --target column.csv", 2, 1),
    ("refusing a net of 2 million connections", "slim run too-large.json", 2, 1),
    ("a program with 8,000 blank lines", "run blank8000.lsp", 0, None),
    ("the same with 80,000", "run blank80000.lsp", 0, None),
    ("a target of 100,000 weights, to length 2", "search --target longest.csv --max-length 2", 0, None),
    ("--trace of 100,000 steps, with 100,000 weights and work cells", TRACED, 0, None),
    ("three neurons, with a time limit of 10⁷", "slim run endless.json --time-limit 10000000 --json", 0, None),
    ("an episode of the largest net", "slim run largest.json --time-limit 5 --json", 0, None),
)


def measure() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _write_inputs(folder)
        for what, words, wanted, target in CASES:
            paths = [str(folder / word) if (folder / word).exists() else word for word in words.split()]
            cost = command_cost(*paths, wanted=wanted)
            report(f"{what} ({cost.megabytes:,.0f} MB)", cost.seconds, "s", target)
        for file in ("long.lsp", "largest.json"):
            seconds, stall, peak = map(float, fresh_python("-m", __name__, str(folder / file)).split())
            report(f"the window's longest stall over {file} ({seconds:.1f} s, {peak:,.0f} MB)", 1000 * stall, "ms")


def _write_inputs(folder: Path) -> None:
    neurons = (Neuron("one", "bias"), Neuron("halt", "halt"), *(Neuron(f"h{i}") for i in range(99_998)))
    wires = [Connection(f"h{i // 11}", f"h{(i // 11 + 1 + 7 * (i % 11)) % 99_998}", 0.25) for i in range(10**6)]
    largest = net_text(Net(neurons, wires))
    head, _, edges = largest.partition('"edges": [')
    texts = {
        "long.lsp": "1," * 100_000,
        "column.csv": "1\n" * 30_000_000,
        "longest.csv": "7\n" * 100_000,
        "blank8000.lsp": "\n" * 8000 + "STOP",
        "blank80000.lsp": "\n" * 80_000 + "STOP",
        "endless.json": net_text(ENDLESS),
        "largest.json": largest,
        "too-large.json": f'{head}"edges": [{edges.rstrip()[:-2]},{edges}',
    }
    for name, text in texts.items():
        (folder / name).write_text(text)


def _open_in_the_window(path: Path) -> None:
    from PySide6.QtCore import QTimer

    from levinscope.app.shell.launch import application
    from levinscope.app.shell.window import Shell

    app, shell = application(), Shell()
    shell.show()
    app.processEvents()
    reader = QTimer(interval=1)  # closes the message about a file that is refused
    reader.timeout.connect(lambda: (box := app.activeModalWidget()) and box.close())
    reader.start()
    start = since = time.perf_counter()
    longest, settled = 0.0, 0
    QTimer.singleShot(0, lambda: shell.documents.open(path))
    while settled < 20:
        app.processEvents()
        now = time.perf_counter()
        longest, since, settled = max(longest, now - since), now, 0 if shell.documents.busy else settled + 1
        time.sleep(0.002)
    print(since - start, longest, peak_megabytes(), flush=True)
    shell.shut_down()


if __name__ == "__main__":
    _open_in_the_window(Path(sys.argv[1]))
