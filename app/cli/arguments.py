"""Every command's arguments. The values are checked by the engine, where the window and the API meet them too."""

from argparse import SUPPRESS, Action, ArgumentParser, Namespace, _SubParsersAction
from pathlib import Path
from typing import NoReturn

from levinscope.app.cli.method_flags import add_flags
from levinscope.engine.core.errors import one_of
from levinscope.engine.core.method import AnyMethod
from levinscope.engine.core.text import read_count


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


class Version(Action):
    def __call__(self, parser: ArgumentParser, *_: object) -> None:
        from importlib.metadata import version

        print("levinscope", version("levinscope"))
        parser.exit()


def parse(words: list[str]) -> Namespace:
    if not words:
        return Namespace(command="window", file=None)
    parser = Parser(
        prog="levinscope",
        usage="levinscope [FILE]\n       levinscope COMMAND ...",
        description="A visual debugger for the shortest programs that explain data. "
        "Without a command it opens the window, on FILE if one is given.",
    )
    parser.add_argument("--version", action=Version, nargs=0, default=SUPPRESS, help="show the version")
    commands = parser.add_subparsers(title="commands, which need no display", metavar="COMMAND", prog="levinscope")
    _run(commands)
    _program(_command(commands, "explain", "explain", "write a program as plain Python"))
    nets = commands.add_parser("slim", help="work with self-delimiting neural nets")
    groups = {"": commands, "slim": nets.add_subparsers(title="commands", metavar="COMMAND", required=True)}
    _slim_run(groups["slim"])
    if words[:1] not in (["run"], ["explain"], ["check"]) and words[:2] != ["slim", "run"]:  # these need no method
        from levinscope.engine.methods import METHODS

        for method in METHODS:
            group, _, name = method.command.rpartition(" ")
            _method(groups[group], name, method)
    _export(commands)
    _check(commands)
    prepare = _command(commands, "prepare", "prepare", "compile every search now; the window does so by itself")
    prepare.add_argument("--for-window", action="store_true", help=SUPPRESS)
    labs = _command(commands, "lab", "lab", "run an experiment on why simple programs generalize, or list them")
    if words[:1] == ["lab"]:
        words = ["lab", *_labs(labs, words[1:])]
    if len(words) == 1 and words[0] not in commands.choices and not words[0].startswith("-"):
        return Namespace(command="window", file=Path(words[0]))
    if words[0] == "check":  # whose flags may stand between the assignment and the files
        return commands.choices["check"].parse_intermixed_args(words[1:])
    return parser.parse_args(words)


def number(text: str) -> int:
    return read_count(text, "")


def _command(commands: "_SubParsersAction[Parser]", name: str, module: str, about: str) -> Parser:
    parser = commands.add_parser(name, help=about, description=about[0].upper() + about[1:] + ".")
    parser.set_defaults(command=module)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def _method(commands: "_SubParsersAction[Parser]", name: str, method: AnyMethod) -> Parser:
    add_flags(parser := _command(commands, name, "method", method.about), method)
    return parser


def _chart(parser: Parser) -> None:
    parser.add_argument("--chart", metavar="N|TITLE", help="export only this chart of a lab")


def _labs(parser: Parser, words: list[str]) -> list[str]:
    """Adds the lab that the words name, and gives them with its name first."""
    from levinscope.engine.labs import NAMES, lab_named

    commands = parser.add_subparsers(title="labs", metavar="NAME", description=", ".join(NAMES))
    for place, word in enumerate(words):
        before = words[place - 1] if place else "--json"
        if not word.startswith("-") and (before == "--json" or "=" in before or not before.startswith("-")):
            name = one_of(word, "lab", NAMES)
            _chart(_method(commands, name, lab_named(name).method))
            return [name, *words[:place], *words[place + 1 :]]
    return words


def _program(parser: Parser) -> None:
    parser.add_argument("program", nargs="+", metavar="PROGRAM|FILE", help="cells, assembly, a file or an example")
    parser.add_argument("--primitives", metavar="SET", help="output (the default), indexed, extended, or a set's file")
    parser.add_argument("--work-tape", type=number, metavar="N", help="the most work cells (1000)")
    parser.add_argument("--weight-count", type=number, metavar="N", help="how many weights there are (100)")
    parser.add_argument("--max-steps", type=number, metavar="N", help="the step limit (1048576)")
    parser.add_argument("--inputs", metavar="A,B,...", help="the input fields, from field 0")
    parser.add_argument("--solution", type=number, metavar="N", help="which program in a file of results")


def _run(commands: "_SubParsersAction[Parser]") -> None:
    parser = _command(commands, "run", "run", "run a program on the universal machine")
    _program(parser)
    parser.add_argument("--trace", action="store_true", help="tell every step")


def _export(commands: "_SubParsersAction[Parser]") -> None:
    parser = _command(commands, "export", "export", "draw or list a program, a net, any method's results, or a lesson")
    _program(parser)
    parser.add_argument(
        "out", type=Path, metavar="OUT", help="ends in .gif, .html, .png, .svg, .pdf, .md, .tex or .csv"
    )
    parser.add_argument("--from", dest="first", type=number, metavar="STEP", help="the first step (0)")
    parser.add_argument("--to", "--step", dest="last", type=number, metavar="STEP", help="the last, or a picture's")
    parser.add_argument("--time-limit", type=float, metavar="N", help="for a net, whose --inputs are vectors")
    parser.add_argument("--dark", action="store_true", help="draw in the dark theme")
    _chart(parser)
    parser.add_argument("--seconds", type=float, default=20, metavar="N", help="for each search in a lesson (20)")
    parser.add_argument("--progress", action="store_true", help="tell each scene of a lesson that is done")


def _check(commands: "_SubParsersAction[Parser]") -> None:
    parser = _command(commands, "check", "check", "mark programs or nets against an assignment")
    parser.add_argument("assignment", metavar="ASSIGNMENT", help="its file or name, a program, or a task for nets")
    parser.add_argument("files", nargs="*", default=[], metavar="FILE", help="submissions, or folders of them")
    parser.add_argument("--out", type=Path, metavar="MARKS.csv", help="also write the table, ranked by size")
    parser.add_argument("--hide-tests", action="store_true", help="give reasons that reveal no hidden test")
    parser.add_argument("--students", type=Path, metavar="COPY.assignment", help="write the copy to hand out")


def _slim_run(commands: "_SubParsersAction[Parser]") -> None:
    parser = _command(commands, "run", "slim_run", "run one episode of a net")
    parser.add_argument("net", metavar="NET", help="a file, or an example such as xor")
    given = parser.add_mutually_exclusive_group()
    given.add_argument("--inputs", metavar="0,1;1,1", help="input vectors, apart by semicolons")
    given.add_argument("--row", metavar="NAME=CELL,...", help="for a net that learnt from a table: a row in its words")
    given.add_argument("--rows", metavar="FILE", help="for such a net: a table, to give the class of each row")
    parser.add_argument("--time-limit", type=float, metavar="N", help="the net's own by default, or 1000")
    parser.add_argument("--seed", type=number, metavar="N", help="for a net in a world: which of its episodes")
