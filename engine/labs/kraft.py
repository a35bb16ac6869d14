"""Three facts about program length, on our own machine. Each comes from an enumeration, so there are no seeds."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jobs import Work
from levinscope.engine.core.text import counted
from levinscope.engine.labs.lab import Lab, Plot, Report, Row, setting
from levinscope.engine.labs.models.markov_codes import best_fit_bits, evidence_bits
from levinscope.engine.labs.models.short_tapes import Cells, tapes_under
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.prefix_code import tape_bits
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.run import MachineState, Run
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.levin.method import LEVIN_SEARCH
from levinscope.engine.searches.tree import SHORTEST_LIMIT, children, opcodes, rank_of

TASKS = {
    "count": "count",
    "negative_one": "−1",
    "odd": "odd",
    "even": "even",
    "position": "i",
    "position0": "i − 1",
    "fizz": "fizz",
}
INTERVALS = Plot("Programs as intervals", "place in [0, 1)", "cells, +½ if out of time")
SUMS = Plot("Kraft's sum, for programs that end", "up to this many cells", "sum", log_y=True)
FEW = Plot("Few strings can be compressed", "by more than c bits", "share of strings", log_y=True)
SETS = Plot("The same targets in two languages", "", "bits", names=tuple(TASKS.values()))

ENDS, TIMES_OUT = "ends", "out of time"
WIDTHS, BY_BITS, BY_CELLS = "widths", "2^−bits", "control: 2^−cells"
BY_TAPE, BY_CHAIN, BY_BEST_FIT = "by a tape", "by a Markov code", "control: best fit"
MACHINE = Machine(work_tape=1, max_steps=SHORTEST_LIMIT)
ORDER = 2  # of the Markov chain
STRINGS_AT_ONCE = 4096
SEARCHED = 12  # cells, for each target

Stage = Generator[Report, None, Report]


@dataclass(frozen=True)
class Settings:
    length: int = setting(6, 1, 7, "the most cells of a program that is drawn as an interval")
    bits: int = setting(16, 2, 18, "of the strings")
    longest: int = setting(20, 4, 20, "the most cells of a tape that is tried on the strings")


class Interval(NamedTuple):
    cells: Cells
    start: float
    width: float
    ends: bool  # by STOP or by a fault, within the step limit


def end_of(cells: Cells, machine: Machine) -> MachineState:
    run = Run(cells, machine)
    run.advance(state := run.start(), machine.max_steps)
    return state


def intervals(
    longest: int, parent: Cells = (), used: int = 0, start: float = 0, width: float = 1
) -> Iterator[Interval]:
    """Each program that does not ask for more cells. Every choice of the guesser divides its interval evenly."""
    for opcode, _ in opcodes(MACHINE, parent, used, longest):
        family = list(children(MACHINE, parent, used, opcode))
        share = width / len(p.OUTPUT_SET) / len(family)
        for index, child in enumerate(family):
            left = start + width * rank_of(MACHINE.rules, opcode) / len(p.OUTPUT_SET) + index * share
            end = end_of(child, MACHINE).now
            if end.status == p.CONTINUE:
                yield from intervals(longest, child, end.used, left, share)
            else:
                yield Interval(child, left, share, end.status != p.TIME_LIMIT)


def kraft_sums(report: Report, longest: int) -> Stage:
    sums, counts = dict.fromkeys((WIDTHS, BY_BITS, BY_CELLS), 0.0), dict.fromkeys((ENDS, TIMES_OUT), 0)
    for length in range(1, longest + 1):
        if length == 5:
            Run((), MACHINE).compile()  # the shorter ones are shown without waiting for it
        rows = []
        for cells, left, width, ends in intervals(length):
            yield report
            if len(cells) < length:
                continue
            series, height = (ENDS, length) if ends else (TIMES_OUT, length + 0.5)
            row = Row(INTERVALS.title, series, "interval", left, height, (left + width, height))
            rows.append(row.standing_for(Program.of_cells(cells, MACHINE)))
            counts[series] += 1
            if ends:
                sums[WIDTHS] += width
                sums[BY_BITS] += 2 ** -tape_bits(cells, MACHINE.instructions)
                sums[BY_CELLS] += 2**-length
        report = report.with_rows([*rows, *(Row(SUMS.title, name, "points", length, y) for name, y in sums.items())])
    return report.saying(
        f"Up to {counted(longest, 'cell')}, programs that end number {counts[ENDS]:,}, and those still running after "
        f"{MACHINE.max_steps} steps {counts[TIMES_OUT]:,}. For those that end, the widths sum to {sums[WIDTHS]:.3f} "
        f"and 2^−bits to {sums[BY_BITS]:.3f}. The control, 2^−cells, sums to {sums[BY_CELLS]:.1f}."
    )


def shares(lengths: list[float], n: int) -> dict[int, float]:
    """For each c that any reach, the share of all strings of n bits that have one of these lengths below n − c."""
    below = np.searchsorted(np.sort(lengths).round(9), n - np.arange(n))  # a tie saves nothing
    return {c: int(count) / 2**n for c, count in enumerate(below) if count}


def compressible(report: Report, settings: Settings) -> Stage:
    """A tape's string is its n weights once it has ended, where a weight above 0 is a 1."""
    n, lengths = settings.bits, {BY_CHAIN: list[float](), BY_BEST_FIT: list[float]()}
    for first in range(0, 2**n, STRINGS_AT_ONCE):
        strings = np.arange(first, min(2**n, first + STRINGS_AT_ONCE))[:, None] >> np.arange(n) & 1
        lengths[BY_CHAIN] += evidence_bits(strings, min(ORDER, n - 1)).tolist()
        lengths[BY_BEST_FIT] += best_fit_bits(strings, min(ORDER, n - 1)).tolist()
        yield report

    machine = replace(MACHINE, work_tape=Machine().work_tape, weight_count=n)
    shortest: dict[str, tuple[float, Cells]] = {}
    tapes, too_long = set[Cells](), set[Cells]()
    for cells, bits in tapes_under(n, machine.instructions):
        yield report
        if bits >= n or cells in tapes:
            continue
        tapes.add(cells)
        if len(cells) > settings.longest:
            too_long.add(cells)
        elif (end := end_of(cells, machine)).now.status != p.TIME_LIMIT:
            string = "".join(np.where(end.weights > 0, "1", "0"))
            shortest[string] = min((bits, cells), shortest.get(string, (bits, cells)))

    ranked = sorted((bits, string, cells) for string, (bits, cells) in shortest.items())
    for c, share in shares([bits for bits, _, _ in ranked], n).items():
        _, string, cells = ranked[round(share * 2**n) - 1]  # the point opens the longest tape that it counts
        row = Row(FEW.title, BY_TAPE, "points", c, share, label=string)
        report = report.with_rows([row.standing_for(Program.of_cells(cells, machine))])
    over = {}
    for series, each in lengths.items():
        found = shares(each, n)
        report = report.plus(FEW, series, "points", found, found.values())
        over[series] = max((share * 2**c for c, share in found.items()), default=0)
    left_out = f" Of those tapes, {len(too_long):,} had over {settings.longest} cells and were not run."
    return report.saying(
        f"The {counted(len(tapes), 'tape')} of under {n} bits write {len(shortest):,} of the {2**n:,} strings of {n} "
        f"bits.{left_out * bool(too_long)} The share that a Markov code compresses by more than c bits is at most "
        f"{over[BY_CHAIN]:.2f} times 2^−c. The control, a best fit that is not paid for, reaches "
        f"{over[BY_BEST_FIT]:.1f} times 2^−c."
    )


def two_languages(report: Report) -> Stage:
    """The programs are those with the fewest cells, so their bits are upper bounds."""
    languages = ("output", "indexed")
    for primitives in languages:
        for place, name in enumerate(TASKS):
            given = {"target": name, "max_length": SEARCHED, "primitives": primitives, "examples": "all"}
            settings = LEVIN_SEARCH.read_settings(given | {"prune": True, "keep": 1})
            with closing(LEVIN_SEARCH.work(settings)) as work:
                for result in work:  # noqa: B007
                    yield report
            for solution in result.solutions[:1]:
                bits = tape_bits(solution.program, result.machine.instructions)
                row = Row(SETS.title, primitives, "scatter", place, bits)
                report = report.with_rows([row.standing_for(result.opened(solution))])
            yield report
    first, second = (report.points(SETS, primitives) for primitives in languages)
    gaps = [abs(first[place] - second[place]) for place in first.keys() & second.keys()]
    return report.saying(
        f"Levin search to {SEARCHED} cells solves {len(gaps)} of the {len(TASKS)} targets in both languages, and "
        f"their programs differ by {min(gaps):.1f} to {max(gaps):.1f} bits."
    )


def experiment(settings: Settings) -> Work[Report]:
    savings = np.arange(settings.bits)
    report = Report().plus(SUMS, "Kraft's bound", "theory", [1, settings.length], [1, 1])
    yield (report := report.plus(FEW, "2^−c", "theory", savings, 0.5**savings))
    report = yield from kraft_sums(report, settings.length)
    report = yield from compressible(report, settings)
    yield (yield from two_languages(report))


LAB = Lab(
    "Kraft, counting and invariance",
    "A program that reads its cells only as it needs them, and ends, is the start of no other that does. So each "
    "owns an interval as wide as its chance of being guessed, and the widths sum to at most 1. So does 2^−bits in any "
    "prefix code, where no word begins another. Under such a code, a share below 2^−c of all strings shrink by more "
    "than c bits. The controls are held to neither bound: a cell is no bit, and a Markov chain fitted to each string "
    "is no code unless the fit is paid for. Which targets are short depends on the language.",
    Settings,
    (INTERVALS, SUMS, FEW, SETS),
    experiment,
)
