"""The table of solutions, for every search for programs."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Protocol, TypeVar

from levinscope.engine.core.tables import Column, Table
from levinscope.engine.machine.assembly import as_cells
from levinscope.engine.machine.prefix_code import tape_bits
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import Task
from levinscope.engine.searches.propose.tapes.listing import listing_bits, stores_the_numbers
from levinscope.engine.searches.targets import machine_json


class Found(Protocol):
    """A program that fits. Whichever of the `METRICS` it has as fields become columns."""

    @property
    def program(self) -> list[int]: ...

    @property
    def generalizes(self) -> bool: ...


F = TypeVar("F", bound=Found)

LONGEST_VERDICT = 150  # its width in the window

# By field: the head, the format, and what it means.
METRICS = {
    "phase": ("Phase", "{:,}", ""),
    "found_after": ("Found after", "{:,}", "Runs up to and with this one"),
    "steps": ("Steps", "{:,}", ""),
    "complexity": ("Complexity", "{:.2f}", "Length + ln(steps)"),
    "probability": ("Probability", "{:.1e}", "That the guesser writes it"),
    "levin_bits": ("Levin bits", "{:.1f}", "log₂(steps / probability)"),
    "time_limit": ("Allowed", "{:,}", "The steps that it was allowed"),
    "space_size": ("Space", "{:,}", "Runs at the end of the phase of its length"),
}


def solutions_table(
    task: Task, machine: Machine, kind: type[F], rows: Sequence[F], title: str = "Solutions"
) -> Table[F]:
    def opened(solution: F) -> Program:
        """On the machine, and with the time, that it was found with."""
        allowed = machine.allowing(getattr(solution, "time_limit", machine.max_steps))
        return Program.of_cells(solution.program, allowed, task)

    def bits(solution: F) -> float:
        return bits_of(tuple(solution.program), machine)

    def is_list(solution: F) -> bool:
        """A program that gets weights right which it was never shown is no list."""
        return task.shows_all and is_no_rule(tuple(solution.program), task.target, machine)

    def verdict(solution: F) -> str:
        if is_list(solution):
            # A roundabout rule saves no bits either, and so is no evidence, but it does not hold the numbers.
            holds_them = set(task.target) <= set(solution.program)
            saves_nothing = bits(solution) >= listing_bits(task.target, machine)
            return "stores the numbers" if holds_them and saves_nothing else "matches, but long"
        return "✓ " * solution.generalizes + task.verdict(solution.generalizes)

    def colour(solution: F) -> str:
        return "next" if solution.generalizes and not is_list(solution) else "faint"

    def goes_on(solution: F) -> str:
        return as_cells(continuation_of(tuple(solution.program), machine)) or "no further"

    room = LONGEST_VERDICT * task.shows_all
    columns: list[Column[F]] = [
        program_column(lambda solution: solution.program),
        Column("Verdict", lambda s: s.generalizes, verdict, True, colour=colour, width=room, key="generalizes"),
    ]
    in_bits = Column("Bits", bits, "{:.1f}", about="Its length in the prefix code for tapes, data included")
    if "phase" not in kind.__annotations__:
        columns += [Column("Cells", lambda solution: len(solution.program)), in_bits]
    if task.shows_all:
        columns.append(Column("Goes on", lambda _: 0, goes_on, True, "Its next weights, were there more", costly=True))
    for name, (head, text, about) in METRICS.items():
        if name in kind.__annotations__:
            columns.append(Column(head, attrgetter(name), text, about=about, key=name))
    if in_bits not in columns:
        columns.append(in_bits)
    return Table(title, rows, columns, opened, machine_json(machine))


Row = TypeVar("Row")


def program_column(cells: Callable[[Row], Sequence[int]], head: str = "Program") -> Column[Row]:
    """It sorts by length first."""
    return Column(head, lambda row: (len(cells(row)), cells(row)), lambda row: as_cells(cells(row)), left=True)


@lru_cache(512)
def bits_of(cells: tuple[int, ...], machine: Machine) -> float:
    return tape_bits(cells, machine.instructions)


@lru_cache(512)
def is_no_rule(cells: tuple[int, ...], shown: tuple[int, ...], machine: Machine) -> bool:
    """Whether a program that fits merely stores the first weights, which the examples show, if they show any."""
    return bool(shown) and stores_the_numbers(cells, shown, machine)


@lru_cache(512)
def continuation_of(cells: tuple[int, ...], machine: Machine) -> tuple[int, ...]:
    return tuple(Program.of_cells(cells, machine).continuation())


@lru_cache(512)
def weights_written(program: Program, generalizes: bool) -> tuple[int, ...]:
    """For a thumbnail, so only as far as the program gets without a visible pause."""
    return program.task.target if generalizes and program.task else tuple(program.run().glance().weights.tolist())
