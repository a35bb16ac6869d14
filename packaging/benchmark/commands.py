"""Whole commands, from the start of their process."""

import tempfile
from functools import partial

from benchmark.timing import fresh_python, report, seconds

MAIN = "from levinscope.app.cli.main import main; main()"
COMMANDS = (
    ("--help", None),
    ("run 1,0,2,0", 0.5),
    ("run 7,1,8,-1,2,2 --max-steps 100000000", None),
    ("slim run xor --inputs 0,1", None),
    ("search position", None),
)


def measure() -> None:
    for words, target in COMMANDS:
        report(f"levinscope {words}", seconds(partial(fresh_python, "-c", MAIN, *words.split()), 3), "s", target)
    with tempfile.TemporaryDirectory() as folder:
        export = partial(fresh_python, "-c", MAIN, "export", "position", f"{folder}/position.gif")
        report("levinscope export position position.gif", seconds(export, 3), "s", 5)
    first = partial(fresh_python, "-c", MAIN, "search", "position", cold=True)
    report("levinscope search position, with nothing compiled", seconds(first), "s")
