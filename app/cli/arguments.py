"""Every command's arguments. The values are checked by the engine, where the window and the API meet them too."""

from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from fractions import Fraction
from pathlib import Path
from typing import Any, NoReturn


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


class Version(Action):
    def __call__(self, parser: ArgumentParser, *_: Any) -> None:
        from importlib.metadata import version

        print("levinscope", version("levinscope"))
        parser.exit()


def parse(words: list[str]) -> Namespace:
    parser = Parser(
        prog="levinscope",
        usage="levinscope [FILE]\n       levinscope COMMAND ...",
        description="A visual debugger for the shortest programs that explain data. "
        "Without a command it opens the window, on FILE if one is given.",
    )
    parser.add_argument("--version", action=Version, nargs=0, default=SUPPRESS, help="show the version")
    commands = parser.add_subparsers(title="commands, which need no display", metavar="COMMAND", prog="levinscope")
    _run(commands)
    _search(commands)
    _beyond(commands)
    _slim(commands)
    _export(commands)
    _lab(commands)
    _command(commands, "prepare", "prepare", "compile every search now, and not when it is first used")
    if not words or (len(words) == 1 and words[0] not in commands.choices and not words[0].startswith("-")):
        return Namespace(command="window", file=Path(words[0]) if words else None)
    return parser.parse_args(words)


def number(text: str) -> int:
    """Also with separators, or as in 5.5e7."""
    value = Fraction(text.replace(",", "")) if len(text.lower().partition("e")[2]) < 3 else None
    if value is None or value.denominator != 1:
        raise ValueError(text)
    return int(value)


def _command(commands: Any, name: str, module: str, about: str) -> Parser:
    parser: Parser = commands.add_parser(name, help=about, description=about[0].upper() + about[1:] + ".")
    parser.set_defaults(command=module)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def _machine(parser: Parser, work_tape: str) -> None:
    parser.add_argument("--primitives", metavar="SET", help="output (the default) or indexed")
    parser.add_argument("--work-tape", type=number, metavar="N", help=f"the most work cells ({work_tape})")


def _program(parser: Parser) -> None:
    parser.add_argument("program", nargs="+", metavar="PROGRAM|FILE", help="cells, assembly, a file or an example")
    _machine(parser, "1000")
    parser.add_argument("--weight-count", type=number, metavar="N", help="how many weights there are (100)")
    parser.add_argument("--max-steps", type=number, metavar="N", help="the step limit (1048576)")
    parser.add_argument("--inputs", metavar="A,B,...", help="the input fields, from field 0")
    parser.add_argument("--solution", type=number, metavar="N", help="which program in a file of results")


def _run(commands: Any) -> None:
    parser = _command(commands, "run", "run", "run a program on the universal machine")
    _program(parser)
    parser.add_argument("--trace", action="store_true", help="tell every step")


def _export(commands: Any) -> None:
    parser = _command(commands, "export", "export", "draw or list a program, a net or a search's results")
    _program(parser)
    parser.add_argument(
        "out", type=Path, metavar="OUT", help="ends in .gif, .html, .png, .svg, .pdf, .md, .tex or .csv"
    )
    parser.add_argument("--from", dest="first", type=number, metavar="STEP", help="the first step (0)")
    parser.add_argument("--to", "--step", dest="last", type=number, metavar="STEP", help="the last, or a picture's")
    parser.add_argument("--time-limit", type=float, metavar="N", help="for a net, whose --inputs are vectors")
    parser.add_argument("--dark", action="store_true", help="draw in the dark theme")


def _lab(commands: Any) -> None:
    parser = _command(commands, "lab", "lab", "run an experiment on why simple programs generalize")
    parser.add_argument("name", nargs="?", metavar="NAME", help="without one, the labs are listed")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change a setting")
    parser.add_argument("--out", type=Path, metavar="FIGURE", help="ends in .png, .svg or .pdf; or .csv, .md or .tex")
    _seed(parser)


def _task(parser: Parser, work_tape: str) -> None:
    parser.add_argument("task", nargs="?", metavar="TASK", help="a built-in task, such as count, position or fizz")
    parser.add_argument("--target", metavar="1,4,9|FILE", help="weights of your own")
    _searching(parser, work_tape)


def _searching(parser: Parser, work_tape: str) -> None:
    _machine(parser, work_tape)
    parser.add_argument("--examples", metavar="RULE", help="sums, sums:5,17/13,55, random:N, weights, first:N or all")
    parser.add_argument("--keep", type=number, metavar="N", help="how many solutions to list")
    _threads(parser)
    _seed(parser)


def _threads(parser: Parser) -> None:
    parser.add_argument("--threads", type=number, metavar="N", help="how many threads (one for each core)")


def _seconds(parser: Parser, default: float | None) -> None:
    about = f"stop after this long, compiling aside ({f'{default:g}' if default else 'no limit'})"
    parser.add_argument("--seconds", type=float, default=default, metavar="S", help=about)


def _seed(parser: Parser) -> None:
    parser.add_argument("--seed", type=number, default=0, help="for whatever is random (0)")


def _search(commands: Any) -> None:
    parser = _command(commands, "search", "search", "find the shortest programs for a target by Levin search")
    _task(parser, "1 for a task, 10 for a target")
    parser.add_argument("--max-length", type=number, metavar="K", help="the last phase (the first that generalizes)")
    parser.add_argument("--checkpoint", type=Path, metavar="FILE", help="resume from this file, and keep it up to date")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="hand the work to a Dask cluster")
    parser.add_argument("--walk", action="store_true", help="tell every candidate, as the blog does")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--census", dest="prune", action="store_false", default=None, help="count every run")
    mode.add_argument("--prune", action="store_true", default=None, help="skip what cannot fit")


def _guessing(parser: Parser, runs: int) -> None:
    parser.add_argument("--runs", type=number, default=runs, metavar="N", help=f"how many guesses ({runs:,})")
    parser.add_argument("--chances", default="", metavar="OUTPUT=3,ADD=0", help="weights for the primitives (1 each)")
    parser.add_argument("--gamma", type=float, default=0.05, help="how far a success moves the probabilities (0.05)")
    parser.add_argument("--base-limit", type=number, metavar="N", help="a run's least step limit (16)")


def _beyond(commands: Any) -> None:
    parser = _command(commands, "sample", "sample", "guess programs while they run, as the 1997 paper does")
    _task(parser, "1000")
    _guessing(parser, 10**7)
    parser.add_argument("--adaptive", action="store_true", help="move the probabilities towards each solution's")
    parser = _command(commands, "adapt", "adapt", "measure what adapting saves the guesser over a list of tasks")
    parser.add_argument("tasks", nargs="*", metavar="TASK", help="in order (position position0 even odd fizz)")
    _searching(parser, "1000")
    _guessing(parser, 2 * 10**7)
    parser = _command(commands, "grow", "grow", "find long programs by building on what already works")
    _task(parser, "10")
    _seconds(parser, 30)
    parser.add_argument("--curriculum", default="", metavar="TASK,TASK", help="tasks to learn first, and borrow from")
    parser = _command(commands, "predict", "predict", "predict the next number by Solomonoff's prior")
    parser.add_argument("sequence", nargs="+", metavar="1,2,3|FILE", help="numbers, or bits such as 01010101")
    parser.add_argument("--max-length", type=number, metavar="K", help="the longest program that votes (8)")
    parser.add_argument("--work-tape", type=number, metavar="N", help="the most work cells (10)")
    parser.add_argument("--max-steps", type=number, metavar="N", help="for each program (512)")
    _threads(parser)
    _seed(parser)


def _slim(commands: Any) -> None:
    group = commands.add_parser("slim", help="work with self-delimiting neural nets")
    commands = group.add_subparsers(title="commands", metavar="COMMAND", required=True)
    parser = _command(commands, "run", "slim_run", "run one episode of a net")
    parser.add_argument("net", metavar="NET", help="a file, or an example such as xor")
    parser.add_argument("--inputs", metavar="0,1;1,1", help="input vectors, apart by semicolons")
    parser.add_argument("--time-limit", type=float, metavar="N", help="the net's own by default, or 1000")
    parser = _command(commands, "scale", "slim_scale", "time an episode on a net too large to store")
    parser.add_argument("--neurons", type=number, default=10**9, metavar="N", help="a billion by default")
    parser.add_argument("--fan-out", type=number, default=1000, metavar="N", help="connections from each (1000)")
    parser.add_argument("--compare", action="store_true", help="also time matrix products, at sizes that fit")
    _seed(parser)
    _learning(commands)


def _learning(commands: Any) -> None:
    parser = _command(commands, "search", "slim_search", "grow a net for a task by universal search")
    parser.add_argument("task", metavar="TASK|FILE", help="a built-in task such as xor or maze, or JSON or CSV")
    parser.add_argument("--hidden", type=number, metavar="N", help="the most hidden neurons (16)")
    parser.add_argument("--weights", metavar="0:0.8,1:0.1,-1:0.1", help="weight values and their probabilities")
    parser.add_argument("--groups", default="", metavar="h0,h1;y0,y1", help="winner-take-all groups")
    parser.add_argument("--cost", default="1", metavar="C|distance", help="the time that a use costs (1)")
    parser.add_argument("--out", type=Path, metavar="NET", help="save the net")
    _seconds(parser, None)
    _threads(parser)
    _seed(parser)
    parser = _command(commands, "powerplay", "slim_powerplay", "let a net invent its own tasks")
    parser.add_argument("--tasks", type=number, default=100, metavar="N", help="how many (100)")
    parser.add_argument("--out", type=Path, metavar="NET", help="save the net, with its tasks as examples")
    _seconds(parser, None)
    _seed(parser)
    parser = _command(commands, "bias", "slim_bias", "measure bias shifts over lists of related tasks")
    parser.add_argument("tasks", nargs="*", metavar="TASK|FILE", help="a list of your own")
    parser.add_argument("--rate", type=float, default=0.2, help="how far probabilities move (0.2)")
    _threads(parser)
    parser = _command(commands, "wires", "slim_wires", "measure whether paying for wire shortens it")
    parser.add_argument("--layouts", type=number, default=6, metavar="N", help="random placings of the neurons (6)")
    _threads(parser)
    _seed(parser)
