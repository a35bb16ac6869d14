"""How long the shortest commands take, from the start of their process. `features` times those that do more."""

from statistics import median

from benchmark.timing import command_cost, fresh_python, report, seconds

COMMANDS = (("--help", None), ("run 1,0,2,0", 0.5), ("slim run xor --inputs 0,1", None), ("search position", None))
MAIN = "from levinscope.app.cli.main import main; main()"


def measure() -> None:
    for words, target in COMMANDS:
        report(f"levinscope {words}", median(command_cost(*words.split()).seconds for _ in range(3)), "s", target)
    first = seconds(lambda: fresh_python("-c", MAIN, "search", "position", cold=True))
    report("levinscope search position, with nothing compiled, by the wall clock", first, "s")
