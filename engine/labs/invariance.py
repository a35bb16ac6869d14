"""The shortest self-delimiting programs found for the same targets under two sets, and how far they can differ."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import product

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import Work, last
from levinscope.engine.core.text import counted
from levinscope.engine.labs.lab import Lab, Plot, Report, Row, setting
from levinscope.engine.labs.shortest import Reporting, Searches, TargetLists, check_writable, name_of, unused_name
from levinscope.engine.machine.definitions import MOST_STATEMENTS, read_definition
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.sets import MOST_PRIMITIVES, InstructionSet, instruction_set
from levinscope.engine.machine.translation import Translation
from levinscope.engine.searches.targets import Sets, Target, work_tape_setting

EACH = Plot("The shortest program found for each target", "target", "cells", series=("A", "B"))
PAIRS = Plot("One set against the other", "cells under A", "cells under B")
GAPS = Plot("The differences", "cells under A, less cells under B", "targets")
TRANSLATED = Plot("Translated programs", "cells before", "cells after")
NAMES = "AB"
CONTROL = "control: B is A and an idle primitive"
MOST_SEQUENCES = 1024
WITH_TICK = instruction_set("TICK a: a = a + 1 then output a").text
TARGETS = ("count", "odd", "even", "negative_one", "position", "position0", "fizz")


@dataclass(frozen=True)
class Settings:
    first: str = setting("output", about="set A", domain=Sets())
    second: str = setting(WITH_TICK, about="set B", domain=Sets())
    targets: tuple[Target, ...] = setting(TARGETS, about="as in count, odd; 1,4,9", domain=TargetLists())
    terms: int = setting(4, 0, 10, "every sequence of this many numbers is a target too")
    highest: int = setting(2, 1, 31, "number in those sequences, which begin at 0")
    longest: int = setting(11, 2, 16, "program of each complete search")
    work_tape: int = work_tape_setting(1)

    def __post_init__(self) -> None:
        if (count := (self.highest + 1) ** self.terms) > MOST_SEQUENCES:
            raise InputError(f"terms and highest give {count:,} sequences, and {MOST_SEQUENCES:,} is the most")
        if not self.every_target:
            raise InputError("give some targets, or a number of terms")

    @property
    def every_target(self) -> tuple[Target, ...]:
        sequences = product(range(self.highest + 1), repeat=self.terms) if self.terms else ()
        return tuple(dict.fromkeys([*self.targets, *sequences]))


def _formula(translation: Translation, source: str) -> str:
    return source if translation.is_copy else f"{float(translation.factor):.3g} × {source} + {translation.constant}"


def what_is_proved(translation: Translation, source: str, target: str) -> str:
    if translation.exists:
        how = f"{target} only adds primitives" if translation.is_copy else "each primitive is rebuilt"
        return f"Proved for plain programs, as {how}: {target} ≤ {_formula(translation, source)}."
    ours, theirs = translation.source.max_value, translation.target.max_value
    reasons = [f"numbers end at ±{ours:,} in {source} and ±{theirs:,} in {target}"] * (ours != theirs)
    if translation.missing:
        reasons.append(f"no way was found to rebuild {', '.join(translation.missing)} in {target}")
    return f"No bound on {target} is proved: {', and '.join(reasons)}."


def _can_write(target: Target, primitives: str) -> bool:
    try:
        check_writable(target, primitives)
    except InputError:
        return False
    return True


def confirmed(translation: Translation, program: Program) -> Program | None:
    """Its translation, if that writes the same weights when it is run."""
    old = last(program.run().results())
    if (cells := translation.of(program.listing().cells)) is None:
        return None
    machine = replace(program.machine, primitives=translation.target.text)
    new = Program.of_cells(cells, machine.allowing(MOST_STATEMENTS * old.steps + 1), program.task)
    return new if last(new.run().results()).weights == old.weights else None


def _proved(report: Report, translations: list[Translation], longest: int) -> Report:
    report, ends = report.plus(PAIRS, "equal", "theory", [0, longest], [0, longest]), [0, longest]
    for translation, source, target in zip(translations, NAMES, NAMES[::-1], strict=True):
        report = report.saying(what_is_proved(translation, source, target))
        if translation.exists:
            series = f"{target} ≤ {_formula(translation, source)}"
            report = report.plus(TRANSLATED, series, "theory", ends, map(translation.bound, ends))
    return report


def _measured(lengths: list[tuple[int | None, int | None]], longest: int) -> str:
    gaps = [a - b for a, b in lengths if a and b]
    told = (
        f"Searched completely to {longest} cells: {len(gaps)} of {counted(len(lengths), 'target')} reached under both"
    )
    if gaps:
        told += f", {gaps.count(0)} with equal lengths; A − B runs from {min(gaps)} to {max(gaps)}, which is no bound"
    for side, name in enumerate(NAMES):
        if alone := [length for pair in lengths if (length := pair[side]) and not pair[1 - side]]:
            told += f"; {len(alone)} under {name} alone, with a gap of {longest + 1 - min(alone)} or more for one"
    return told + "."


def _control(
    searches: Searches, settings: Settings, a: InstructionSet, under_a: list[int | None]
) -> Reporting[list[int]]:
    """The gaps between A and a set that differs from it only by a primitive that does nothing."""
    if len(a.primitives) == MOST_PRIMITIVES:
        return []
    idle, gaps = a.adding(read_definition(f"{unused_name('IDLE', a)} a: a = a")).text, []
    for target, cells in zip(settings.every_target, under_a, strict=True):
        if cells and (found := (yield from searches.shortest(target, idle, settings.longest))):
            gaps.append(cells - len(found.cells))
    return gaps


def _histogram(report: Report, series: str, gaps: list[int]) -> Report:
    span = range(min(gaps, default=0), max(gaps, default=-1) + 1)
    return report.plus(GAPS, series, "scatter", span, map(gaps.count, span))


def experiment(settings: Settings, earlier: Report) -> Work[Report]:
    texts = settings.first, settings.second
    a, b = map(instruction_set, texts)
    translations, searches = [Translation(a, b), Translation(b, a)], Searches(earlier, settings.work_tape)
    searches.report = _proved(Report().saying(f"A is {a}, and B is {b}."), translations, settings.longest)
    lengths: list[tuple[int | None, int | None]] = []
    tally = Counter[str]()
    for place, target in enumerate(settings.every_target, 1):
        rows, found = list[Row](), dict[str, Program]()
        for side, (name, text, translation) in enumerate(zip(NAMES, texts, translations, strict=True)):
            if not _can_write(target, text):
                tally[name] += 1
            elif first := (yield from searches.shortest(target, text, settings.longest)):
                found[name] = program = searches.program(first, target, text)
                point = Row(EACH.title, name, "scatter", place + side / 4, len(first.cells), label=name_of(target))
                rows.append(point.standing_for(program))
                tally["tried"] += translation.exists
                if translation.exists and (new := confirmed(translation, program)):
                    tally["confirmed"] += 1
                    series, sizes = f"{name} to {NAMES[1 - side]}", (len(first.cells), len(new.listing().cells))
                    rows.append(Row(TRANSLATED.title, series, "scatter", *sizes, label=point.label).standing_for(new))
        x, y = (len(found[name].listing().cells) if name in found else None for name in NAMES)
        if x and y:
            point = Row(PAIRS.title, "targets", "scatter", x, y, label=name_of(target))
            rows.append(point.standing_for(found["A" if x < y else "B"]))
        lengths.append((x, y))
        searches.report = searches.report.with_rows(rows)

    searches.report = _histogram(searches.report, "reached under both", [x - y for x, y in lengths if x and y])
    idle_gaps = yield from _control(searches, settings, a, [x for x, _ in lengths])
    report = _histogram(searches.report, CONTROL, idle_gaps)
    if tally["tried"]:
        told = f"{tally['confirmed']} of the {tally['tried']} found gave the same output when translated"
        report = report.saying(told + "; the rest are not plain" * (tally["confirmed"] < tally["tried"]) + ".")
    report = report.saying(_measured(lengths, settings.longest))
    if idle_gaps:
        same = f"{idle_gaps.count(0)} of {counted(len(idle_gaps), 'target')}"
        report = report.saying(f"Control: adding an idle primitive to A leaves {same} as long as before.")
    for name in filter(tally.get, NAMES):
        report = report.saying(f"{name} cannot write {tally[name]} of the targets at any length.")
    yield report


LAB = Lab(
    "The same targets under two sets",
    "The invariance theorem bounds the difference by a constant, the length of an interpreter, which is not built "
    "here. Translating each instruction proves less: a factor, for plain programs. Those have no jump to the work "
    "tape or into an instruction, and do not end on an illegal cell or a new opcode. A translation keeps constants "
    "after its code, which the search never does. The searches are complete, so no chance enters.",
    Settings,
    (EACH, PAIRS, GAPS, TRANSLATED),
    experiment,
    resumes=True,
)
