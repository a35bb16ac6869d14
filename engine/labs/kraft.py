"""Three facts about program length, on our own machine."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from levinscope.engine.core.function import function_of
from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, Row, setting
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.run import Run
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.levin.method import LEVIN_SEARCH
from levinscope.engine.searches.tree import SHORTEST_LIMIT, Stem, children, opcodes, rank_of

search = function_of(LEVIN_SEARCH)

TASKS = ("count", "negative_one", "odd", "even", "position", "position0", "fizz")
INTERVALS = Plot("Programs as intervals", "place in [0, 1)", "cells")
SUMS = Plot("Kraft's sum", "programs of up to this many cells", "sum", log_y=True)
FEW = Plot("Few strings have short programs", "cells", "share of all strings", log_y=True)
SETS = Plot(
    "The same targets in two languages", "", "cells", names=("count", "−1", "odd", "even", "i", "i − 1", "fizz")
)
MACHINE = Machine(work_tape=1, max_steps=SHORTEST_LIMIT)


@dataclass(frozen=True)
class Settings:
    length: int = setting(6, 1, 7, "of the programs drawn as intervals")
    bits: int = setting(7, 2, 10, "of the strings")
    longest: int = setting(10, 4, 11, "program tried for each string")


def intervals(
    longest: int, parent: Stem = (), used: int = 0, start: float = 0, width: float = 1
) -> Iterator[tuple[Stem, float, float]]:
    """Each program that ends, with its start and width. Every choice of the guesser divides its interval evenly."""
    for opcode, _ in opcodes(MACHINE, parent, used, longest):
        family = list(children(MACHINE, parent, used, opcode))
        share = width / len(p.OUTPUT_SET) / len(family)
        for index, child in enumerate(family):
            left, end = (
                start + width * rank_of(MACHINE.rules, opcode) / len(p.OUTPUT_SET) + index * share,
                Run(child, MACHINE).glance().now,
            )
            if end.status == p.CONTINUE:
                yield from intervals(longest, child, end.used, left, share)
            else:
                yield child, left, share


def experiment(settings: Settings) -> Work[Report]:
    report = Report().plus(SUMS, "Kraft's bound", "theory", [1, settings.length], [1, 1])
    for length in range(1, settings.length + 1):
        if length == 5:
            Run((), MACHINE).compile()  # the shorter ones are shown without waiting for it
        found = list(intervals(length))
        report = report.with_rows(
            Row(INTERVALS.title, "programs", "interval", left, length, (left + width, length)).standing_for(
                Program.of_cells(cells, MACHINE)
            )
            for cells, left, width in found
            if len(cells) == length
        )
        total, naive = sum(width for _, _, width in found), sum(2.0 ** -len(cells) for cells, _, _ in found)
        yield (
            report := report.plus(SUMS, "probability", "points", [length], [total]).plus(
                SUMS, "2^−cells", "points", [length], [naive]
            )
        )
    report = report.saying(
        f"The {len(found):,} widths sum to {total:.3f}. 2^−cells sums to {naive:.1f}, as a cell is no bit."
    )

    for primitives in ("output", "indexed"):
        for place, name in enumerate(TASKS):
            result = search(name, 12, primitives, examples="all", prune=True, keep=1)
            for solution in result.solutions[:1]:
                row = Row(SETS.title, primitives, "scatter", place, len(solution.program)).standing_for(
                    result.opened(solution)
                )
                report = report.with_rows([row])
            yield report
    if missing := 2 * len(TASKS) - sum(row.chart == SETS.title for row in report.rows):
        report = report.saying(
            f"In {missing} of the {2 * len(TASKS)} cases no self-delimiting program of up to 12 cells "
            "was found within Levin search's step limits."
        )

    shortest: list[int] = []
    for string in product((0, 1), repeat=settings.bits):
        result = search(string, settings.longest, work_tape=1, keep=1)
        shortest += [len(solution.program) for solution in result.solutions[:1]]
        yield report
    lengths = range(min(shortest), settings.longest + 1)
    shares = [sum(each <= length for each in shortest) / 2**settings.bits for length in lengths]
    yield report.plus(FEW, f"{settings.bits}-bit strings", "points", lengths, shares).saying(
        f"{len(shortest)} of the {2**settings.bits:,} strings have a self-delimiting program of up to "
        f"{settings.longest} cells, within Levin search's step limits and with work tape 1."
    )


LAB = Lab(
    "Kraft, counting and invariance",
    "No self-delimiting program that ends is the start of another, so their intervals never overlap and their widths "
    "sum to at most 1. "
    "There is room for few short programs, and which targets get them depends on the language.",
    Settings,
    (INTERVALS, SUMS, FEW, SETS),
    experiment,
)
