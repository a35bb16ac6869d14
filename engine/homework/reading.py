"""Reads an assignment's text: a program's file with a few more directives, and a statement behind `>`."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from levinscope.engine.core.characters import MINUS, as_seen, with_plain_breaks
from levinscope.engine.core.errors import InputError, one_of, quoted, whole
from levinscope.engine.core.files import check_format
from levinscope.engine.core.text import counted, grouped_integer, integer
from levinscope.engine.homework import assignment as a
from levinscope.engine.homework.assignment import Assignment, NetAssignment, NetCase, ProgramAssignment, ProgramCase
from levinscope.engine.machine.assembly import COMMENT, UnknownPrimitiveError, assemble
from levinscope.engine.machine.directives import (
    DIRECTIVE,
    SET_DIRECTIVES,
    TASK_NAMES,
    Directive,
    directives_in,
    read_inputs,
    read_settings,
)
from levinscope.engine.machine.program import Program, check_size
from levinscope.engine.machine.settings import LIMITS, Machine
from levinscope.engine.slim.net import Example, as_vectors, check_time_limit, read_vectors
from levinscope.engine.slim.tasks import MAX_EXAMPLES, NetTask, net_task
from levinscope.engine.slim.world import MAX_SEED

T = TypeVar("T")
SUFFIX = ".assignment"
UNTITLED = "Homework"
MOST_WEIGHTS = 1_000_000  # in all cases together
_SHARED = ("format", "assignment", "to_beat", "example", "test")
_OF_PROGRAMS = (*SET_DIRECTIVES, *LIMITS, "inputs", *TASK_NAMES)
_OF_NETS = ("net", "names", "time_limit")
_REPEATED = ("example", "test", "sum", "set")
_STATEMENT = re.compile(r"(?m)^[ \t]*> ?(.*)$")
_PROSE = "begin each line of the statement with >, and each comment with #"
_ARROW = re.compile(r"-+>|=>|→")


def is_assignment(text: str) -> bool:
    return bool(re.search(r"(?im)^[ \t]*\.assignment\b", text))


def read_assignment(text: str) -> Assignment:
    text = with_plain_breaks(text)
    check_size(_STATEMENT.sub("", text))
    lines = _Lines(text)
    posed = _for_nets(lines) if any(map(lines.named, _OF_NETS)) else _for_programs(lines)
    statement = re.sub(r"(?s)<!--.*?(-->|$)", "", "\n".join(_STATEMENT.findall(text))).strip()
    to_beat = lines.one("to_beat", lambda size: whole(grouped_integer(size), "the size to beat", 0, 10**6))
    return replace(posed, title=lines.one("assignment", str) or UNTITLED, statement=statement, to_beat=to_beat)


def of_program(program: Program) -> ProgramAssignment:
    """A plain program's target and settings are an assignment too, and its code is the solution."""
    directives = directives_in(program.source)
    if error := read_settings(directives, program.machine, program.task).error:
        raise error
    machine = program.machine
    if program.task and not any(each.name == "weight_count" for each in directives):
        machine = replace(machine, weight_count=max(machine.weight_count, len(program.task.target)))
    return a.of_program(replace(program, machine=machine), _solution(code_of(program.source)))


def code_of(source: str) -> str:
    """The text with its directives and any statement left blank, so that each line of code keeps its number."""
    settings = {directive.line for directive in directives_in(source)}
    lines = enumerate(_STATEMENT.sub("", source).split("\n"), 1)
    return "\n".join("" if number in settings else line for number, line in lines)


def _solution(code: str) -> str:
    return code.strip("\n") if any(COMMENT.sub("", line).strip() for line in code.split("\n")) else ""


class _Lines:
    """An assignment's directives by name, and its code."""

    def __init__(self, text: str) -> None:
        self.code, self.directives = code_of(text), directives_in(text)
        self._by_name: dict[str, list[Directive]] = {}
        for directive in self.directives:
            self._by_name.setdefault(directive.name, []).append(directive)
        self._typed = text.split("\n")
        self.one("format", lambda number: check_format(grouped_integer(number)))
        for name, (first, *others) in self._by_name.items():
            with _at(first):
                one_of(name, "directive", (*_SHARED, *_OF_PROGRAMS, "sum", *_OF_NETS))
            if others and name not in _REPEATED:
                raise InputError(f".{name} is given twice", others[0].line)
        if len(self.named("example")) + len(self.named("test")) > MAX_EXAMPLES:
            raise InputError(f"an assignment has at most {MAX_EXAMPLES:,} examples and tests")

    def named(self, name: str) -> list[Directive]:
        return self._by_name.get(name, [])

    def each(self, name: str, read: Callable[[str], T]) -> tuple[T, ...]:
        """Here only `#` starts a comment, since `;` parts vectors. In a title, nothing does."""
        values = []
        for directive in self.named(name):
            argument = DIRECTIVE.sub("", as_seen(self._typed[directive.line - 1])[0], count=1)
            with _at(directive):
                values.append(read((argument if name == "assignment" else argument.partition("#")[0]).strip()))
        return tuple(values)

    def one(self, name: str, read: Callable[[str], T]) -> T | None:
        return next(iter(self.each(name, read)), None)


@contextmanager
def _at(directive: Directive) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, directive.line) from None


def _sides(argument: str) -> tuple[str, str]:
    sides = _ARROW.split(argument.translate(MINUS))
    if len(sides) != 2 or not sides[1].strip():
        raise InputError(f"write what is given, then ->, then what is wanted, as in 1,0 -> 1; not {quoted(argument)}")
    return sides[0].strip(), sides[1].strip()


def _for_programs(lines: _Lines) -> ProgramAssignment:
    directives = [each for each in lines.directives if each.name in (*_OF_PROGRAMS, "format")]
    machine, known, error, _ = read_settings(directives, Machine(), None)
    if error:
        raise error
    fixed, most = bool(lines.named("weight_count")), machine.instructions.max_value

    def case(argument: str) -> ProgramCase:
        given, wanted = _sides(argument)
        weights = tuple(whole(each, "a weight", -most, most) for each in read_inputs(wanted))
        if fixed and len(weights) > machine.weight_count:
            raise InputError(f"this wants {len(weights):,} weights, and .weight_count is {machine.weight_count:,}")
        return ProgramCase(replace(machine, inputs=read_inputs(given)).inputs if given else machine.inputs, weights)

    def total(argument: str) -> tuple[tuple[int, ...], int]:
        on, wanted = _sides(argument)
        last = machine.weight_count - 1
        return tuple(whole(each, "an input that is on", 0, last) for each in read_inputs(on)), integer(wanted)

    examples, tests, sums = lines.each("example", case), lines.each("test", case), lines.each("sum", total)
    if not fixed and not sums:
        lengths = [len(each.weights) for each in (*examples, *tests)] + ([len(known.target)] if known else [])
        machine = replace(machine, weight_count=max(lengths, default=1))
    if len(examples + tests) * machine.weight_count > MOST_WEIGHTS:
        raise InputError(f"all examples and tests together may want at most {MOST_WEIGHTS:,} weights")
    shown, hidden = a.cases_of_target(known, machine) if known else ((), ())
    shown += (ProgramCase(machine.inputs, (), sums, is_target=True),) if sums else ()
    shown, hidden = shown + _padded(examples, machine), hidden + _padded(tests, machine)
    if not shown:
        raise InputError("an assignment needs a .target, a .task, a .net or an .example")
    posed = ProgramAssignment(examples=shown, tests=hidden, machine=machine, solution=_solution(lines.code))
    _check_agreement(posed)
    try:
        assemble(lines.code, machine.primitives)
    except UnknownPrimitiveError as error:
        raise InputError(f"{error.cause}. If this is not code, {_PROSE}", error.line, error.column) from None
    except InputError:
        pass  # faulty code is for its mark to tell
    return posed


def _check_agreement(posed: ProgramAssignment) -> None:
    first_with: dict[tuple[int, ...], int] = {}
    for place, case in enumerate(posed.cases):
        first = first_with.setdefault(tuple(a.without_last_zeros(case.inputs)), place)
        if any(one != other for one, other in zip(case.weights, posed.cases[first].weights, strict=False)):
            raise InputError(f"{posed.name_of(place)} contradicts {posed.name_of(first)}, which has the same inputs")


def _padded(cases: Sequence[ProgramCase], machine: Machine) -> tuple[ProgramCase, ...]:
    """The weights after those that a case lists must stay 0."""
    return tuple(
        each._replace(weights=each.weights + (0,) * (machine.weight_count - len(each.weights))) for each in cases
    )


def _for_nets(lines: _Lines) -> NetAssignment:
    for directive in lines.directives:
        if directive.name in (*_OF_PROGRAMS, "sum"):
            raise InputError(f".{directive.name} is for programs, and this assignment is for nets", directive.line)
    for number, line in enumerate(lines.code.split("\n"), 1):
        if _solution(line):
            raise InputError(_PROSE, number)
    known = lines.one("net", lambda name: net_task(name) if name else None)
    limit = lines.one("time_limit", _time_limit)
    if known and known.world:
        posed = a.of_net_task(known, limit)
        shown, hidden = (sum(lines.each(name, _seeds), ()) for name in ("example", "test"))
        return replace(posed, examples=shown or posed.examples, tests=hidden if shown or hidden else posed.tests)
    examples, tests = lines.each("example", _example), lines.each("test", _example)
    given = (*known.examples, *known.longer) if known else ()
    if not examples and not known:
        raise InputError("an assignment for nets needs an .example, or a task's name after .net")
    listed = (*lines.named("net") * len(given), *lines.named("example"), *lines.named("test"))
    try:
        posed = a.of_net_task(NetTask("", given + examples + tests, rows=tuple(each.line for each in listed)), limit)
    except InputError as error:  # they do not all agree
        raise InputError(str(error).replace("row ", "line ")) from None
    if known:
        examples, tests = (*known.examples, *examples), (*known.longer, *tests)
    inputs, outputs = lines.one("names", lambda text: _names(text, posed)) or (posed.inputs, posed.outputs)
    return replace(posed, examples=examples, tests=tests, inputs=inputs, outputs=outputs)


def _time_limit(text: str) -> float:
    check_time_limit(limit := float(text) if re.fullmatch(r"\d+\.(\d\d?|\d{4,})", text) else grouped_integer(text))
    return limit


def _seeds(text: str) -> tuple[NetCase, ...]:
    return tuple(whole(seed, "a seed", 0, MAX_SEED) for seed in read_inputs(text))


def _example(argument: str) -> Example:
    argument, *within = re.split(r"(?i)\bwithin\b", argument, maxsplit=1)
    given, wanted = _sides(argument)
    if not set(outputs := read_inputs(wanted)) <= {0, 1}:
        raise InputError(f"each output is 0 or 1, not {quoted(wanted)}")
    return Example(as_vectors(read_vectors(given)), outputs, _time_limit(within[0].strip()) if within else None)


def _names(text: str, posed: NetAssignment) -> tuple[tuple[str, ...], tuple[str, ...]]:
    inputs, outputs = (tuple(name.strip() for name in side.split(",") if name.strip()) for side in _sides(text))
    if (len(inputs), len(outputs)) != (len(posed.inputs), len(posed.outputs)):
        shape = f"{counted(len(posed.inputs), 'input')} and {counted(len(posed.outputs), 'output')}"
        raise InputError(f"the examples have {shape}: name each, apart by commas")
    if len({*inputs, *outputs}) < len(inputs + outputs):
        raise InputError("two neurons have the same name")
    return inputs, outputs
