"""A program with its settings, and the text that it is saved as."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from levinscope.engine.core.characters import with_plain_breaks
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import FORMAT
from levinscope.engine.machine.assembly import COMMENT, TOO_LONG, Listing, assemble, disassemble
from levinscope.engine.machine.directives import SET_DIRECTIVES, TASK_NAMES, directives_in, read_settings, spelled_out
from levinscope.engine.machine.run import Run
from levinscope.engine.machine.settings import LIMITS, MAX_PROGRAM, Machine
from levinscope.engine.machine.tasks import Task

MOST_BYTES = 4 << 20
MOST_LINES = 100_000
MOST_WORDS = 3 * MAX_PROGRAM  # as in `DATA a + 1`; so a program a little too long can be opened and shortened
_WORD = re.compile(r"\b\w++(?!\s*:)")  # other than a label


@dataclass(frozen=True)
class Program:
    """The source need not assemble, nor its directives make sense, so that unfinished work can be saved and opened."""

    source: str
    machine: Machine = field(default_factory=Machine)
    task: Task | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "source", with_plain_breaks(self.source))

    @classmethod
    def of_cells(cls, cells: Sequence[int], machine: Machine, task: Task | None = None) -> "Program":
        return cls(disassemble(Run(cells, machine).cells, machine.primitives), machine, task)

    def listing(self) -> Listing:
        """Raises the first mistake in a directive, or else the first in the code."""
        directives = directives_in(self.source)
        if error := read_settings(directives, self.machine, self.task).error:
            raise error
        return assemble(self._with_lines({each.line: "" for each in directives}), self.machine.primitives)

    def run(self) -> Run:
        return Run(self.listing().cells, self.machine)

    def continuation(self, more: int = 8) -> list[int]:
        """The next weights that it would write if there were more of them, and time for them."""
        count = self.machine.weight_count
        if count + more > LIMITS["weight_count"][1]:
            return []
        steps = max(self.machine.max_steps, 64 * (count + more))
        longer = replace(self.machine, weight_count=count + more, max_steps=steps)
        state = Run(self.listing().cells, longer).glance()
        written = takewhile(lambda index: state.touched[index], range(count, count + more))
        return [int(state.weights[index]) for index in written]

    def with_source(self, source: str) -> "Program":
        """Other text, whose sound directives override these settings."""
        settings = read_settings(directives_in(with_plain_breaks(source)), self.machine, self.task)
        return Program(source, settings.machine, settings.task)

    def with_machine(self, machine: Machine) -> "Program":
        """Names keep their meaning, and cells their numbers. To or from `indexed`, a disassembly stands for cells."""
        try:
            cells = self.listing().cells
        except InputError:
            cells = ()
        as_they_are = machine.instructions.shares_cells_with(self.machine.instructions)
        fit = cells and max(map(abs, cells)) <= machine.instructions.max_cell
        if as_they_are and fit and self.source == disassemble(cells, self.machine.primitives):
            return Program.of_cells(cells, machine, self.task)
        changed = self.with_settings(machine, self.task)
        return changed.with_source(changed.source)  # a directive that the old machine refused may suit this one

    def with_settings(self, machine: Machine, task: Task | None) -> "Program":
        """Rewrites those directives of the source whose setting changes, and leaves every other line as typed.

        A changed set of one's own is not spelled out, so that each line of code keeps its number.
        """
        old, new = spelled_out(self.machine, self.task), spelled_out(machine, task)
        task_lines = [f".{name} {value}" for name, value in new.items() if name in TASK_NAMES]
        set_line = f".primitives {new['primitives']}" if "primitives" in new else ""
        lines = {}
        for directive in directives_in(self.source):
            name = directive.name
            if name in SET_DIRECTIVES:
                if machine.primitives != self.machine.primitives:
                    lines[directive.line], set_line = directive.rewritten(set_line), ""
            elif name in TASK_NAMES and task != self.task:
                lines[directive.line] = directive.rewritten("\n".join(task_lines))
                task_lines = []
            elif name not in TASK_NAMES and old.get(name) != new.get(name):
                lines[directive.line] = directive.rewritten(f".{name} {new[name]}" if name in new else "")
        return Program(self._with_lines(lines), machine, task)

    def without_directives(self) -> "Program":
        """The same program, with its settings no longer spelled out in its source, unless one is yet to be mended."""
        directives = directives_in(self.source)
        if not directives or read_settings(directives, self.machine, self.task).error:
            return self
        source = self._with_lines({each.line: each.comment or None for each in directives})
        return replace(self, source=source.strip("\n"))

    def saved(self) -> str:
        """The source as it was typed, after a directive for each setting that it leaves unsaid."""
        directives = directives_in(self.source)
        typed = read_settings(directives, self.machine, self.task)
        source = self.with_source(self.source).with_settings(self.machine, self.task).source
        said = {directive.name for directive in directives_in(source)}
        if said & {"task", "target"}:
            said.update(TASK_NAMES)
        stored = read_settings(directives, self.machine, self.task, stored=True)
        if (stored.task, str(stored.error)) != (typed.task, str(typed.error)):
            said.add("format")  # which would change what the typed target means
        settings = {"format": str(FORMAT), **spelled_out(self.machine, self.task)}
        set_lines = [each.argument.lower() for each in directives_in(source) if each.name == "set"]
        if set_lines and not any(line.startswith(".from") for line in set_lines):
            settings["primitives"] = self.machine.instructions.base
        unsaid = ((name, value) for name, value in settings.items() if name not in said)
        header = "".join(f".{name} {line}\n" for name, value in unsaid for line in value.split("\n"))
        gap = "\n" if header and not directives else ""
        return header + gap + source.removesuffix("\n") + "\n"

    def _with_lines(self, changes: Mapping[int, str | None]) -> str:
        """The source with other text on some lines. None takes a line out."""
        lines = (changes.get(number, line) for number, line in enumerate(self.source.split("\n"), 1))
        return "\n".join(line for line in lines if line is not None)


def read_program(source: str, machine: Machine | None = None, default_task: Task | None = None) -> Program:
    """Directives in the source override the settings given.

    Only text that is too large, or of a newer format, is refused here. Other mistakes wait for `Program.listing`.
    """
    source = with_plain_breaks(source)
    check_size(source)
    settings = read_settings(directives_in(source), machine or Machine(), default_task)
    if settings.unreadable:
        raise settings.unreadable
    return Program(source, settings.machine, settings.task)


def check_size(source: str) -> None:
    """Refuses text that is far beyond any program, without assembling it."""
    if len(source) > MOST_BYTES or len(source.encode(errors="replace")) > MOST_BYTES:
        raise InputError(f"a program's text has at most {MOST_BYTES >> 20} MB")
    if source.count("\n") > MOST_LINES:
        raise InputError(f"a program's text has at most {MOST_LINES:,} lines")
    if len(source) <= MOST_WORDS:
        return
    settings = {directive.line for directive in directives_in(source)}
    words = 0
    for number, line in enumerate(source.split("\n"), 1):
        for _ in _WORD.finditer("" if number in settings else COMMENT.sub(" ", line)):
            if (words := words + 1) > MOST_WORDS:
                raise InputError(TOO_LONG)
