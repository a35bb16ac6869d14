"""A list grows with every term, and a rule does not. How many terms does it take until the rule is shorter?"""

import math
import random
import re
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from levinscope.engine.core.domains import Domain
from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.files import Kind
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.text import counted
from levinscope.engine.labs.lab import Lab, Plot, Report, Row, seed_setting, setting
from levinscope.engine.labs.shortest import name_of
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.predict.methods import PREDICT
from levinscope.engine.searches.predict.results import Prediction
from levinscope.engine.searches.predict.settings import PredictSettings
from levinscope.engine.searches.propose.tapes.listing import listing_bits
from levinscope.engine.searches.targets import Sequences, Sets

Terms = tuple[int, ...]

FIRST = Plot("The first sequence", "terms shown", "bits")
BEST = Plot("The best explanation", "terms shown", "bits")
LISTING = Plot("The listing", "terms shown", "bits")
SAVED = Plot("What the best explanation saves", "terms shown", "bits")
OVERTAKES, CONTROL = "a rule overtakes", "random"
WELL_KNOWN = (
    (1, 1, 2, 5, 14, 42, 132, 429, 1430, 4862, 16796, 58786),
    (1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121, 144),
    (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71),
)
MOST_SEQUENCES = 12
EVERY_TERM_TO = 8  # from here on, each search is shown a quarter more terms than the last
CONTROL_BELOW = 100


class SequenceLists(Domain[tuple[Terms, ...]]):
    """Sequences with `;` between them, or the file of one."""

    metavar = "1,4,9;2,4,8;…|FILE"
    file_kind = Kind.SEQUENCE

    def value(self, given: object, name: str) -> tuple[Terms, ...]:
        if isinstance(given, str):
            parts = [part for part in given.split(";") if part.strip()]
            are_terms = all(re.fullmatch(r"\s*[-+−]?(0|[1-9]\d*)\s*", part) for part in parts)  # as in 1;4;9
            given = [given] if are_terms else parts
        if not isinstance(given, Iterable | Path):
            raise InputError(f"{name} must be a list of sequences, not {quoted(given)}")
        listed = [given] if isinstance(given, Path) else list(given)
        if all(isinstance(each, int) for each in listed):
            listed = [listed]
        if len(listed) > MOST_SEQUENCES:
            raise InputError(f"{name} lists at most {MOST_SEQUENCES} sequences, not {len(listed):,}")
        return tuple(dict.fromkeys(Sequences().value(each, name) for each in listed))

    def text(self, value: tuple[Terms, ...]) -> str:
        return "; ".join(Sequences().text(each) if len(each) > 1 else f"{each[0]}," for each in value)


@dataclass(frozen=True)
class Settings:
    sequences: tuple[Terms, ...] = setting(WELL_KNOWN, about="as in 1,4,9,16; 2,4,8,16", domain=SequenceLists())
    terms: int = setting(40, 1, 1000, "the most that are shown")
    rounds: int = setting(2, 1, 1000, "of the search for each point")
    primitives: str = setting("extended", about="the set of primitives", domain=Sets())
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        for sequence in self.sequences:
            self.predicting(sequence[: self.terms])  # refuses what the set cannot write

    @property
    def machine(self) -> Machine:
        return self.predicting((0,)).machine_for(1)

    def predicting(self, shown: Terms, hidden: int = 0) -> PredictSettings:
        given = {"sequence": shown, "terms": hidden, "rounds": self.rounds, "seed": self.seed}
        return PREDICT.read_settings(given | {"primitives": self.primitives})


def term_counts(length: int) -> list[int]:
    """How many terms each search is shown."""
    counts = [1]
    while counts[-1] < length:
        counts.append(min(length, counts[-1] + (1 if counts[-1] < EVERY_TERM_TO else counts[-1] // 4)))
    return counts


def _named(settings: Settings) -> dict[str, Terms]:
    """The sequences, and random numbers to go with the longest."""
    named: dict[str, Terms] = {}
    for place, sequence in enumerate(settings.sequences, 1):
        name = name_of(sequence[:4]).removesuffix("…") + "…" * (len(sequence) > 4)
        named[f"{name} ({place})" if name in named else name] = sequence[: settings.terms]
    generator = random.Random(settings.seed)
    below = min(CONTROL_BELOW, settings.machine.instructions.max_value + 1)
    return named | {CONTROL: tuple(generator.randrange(below) for _ in max(named.values(), key=len))}


def _listings(named: dict[str, Terms], machine: Machine) -> Report:
    """They need no search, so they are on show at once."""
    report = Report()
    for place, (name, sequence) in enumerate(named.items()):
        prices = {count: listing_bits(sequence[:count], machine) for count in term_counts(len(sequence))}
        prices = {count: bits for count, bits in prices.items() if math.isfinite(bits)}
        report = report.plus(LISTING, name, "points", prices, prices.values())
        if place == 0:
            report = report.plus(FIRST, "listing", "points", prices, prices.values())
    return report


def _points(name: str, result: Prediction, is_first: bool) -> list[Row]:
    """Each point of an explanation opens its program."""
    side, count = result.sides[0], len(result.sequence)
    if not side.best:
        return []
    bits = side.best.bits
    found = [Row(BEST.title, name, "points", count, bits)]
    if side.listing_bits is not None:
        found.append(Row(SAVED.title, name, "points", count, side.listing_bits - bits))
    if is_first:
        found.append(Row(FIRST.title, "best explanation", "points", count, bits))
    program = result.opened(side, side.best.program)
    return [row.standing_for(program) for row in found]


def _measured(
    report: Report, name: str, sequence: Terms, settings: Settings, is_first: bool
) -> Generator[Report, None, tuple[Report, int | None]]:
    """Also gives the first count of terms at which the best explanation is a rule that gives all the hidden ones."""
    finding, overtaken = f"{name}: no rule within {counted(len(sequence), 'term')}.", None
    for count in term_counts(len(sequence)):
        hidden = list(sequence[count:])
        with closing(PREDICT.work(settings.predicting(sequence[:count], len(hidden)))) as work:
            for result in work:  # noqa: B007
                yield report
        report, best = report.with_rows(_points(name, result, is_first)), result.sides[0].best
        if best and best.is_rule and best.continuation == hidden and not overtaken:
            overtaken, terms = count, counted(count, "term")
            finding = f"{name}: a rule of {best.bits:.0f} bits overtakes the list at {terms}."
            mark = Row(FIRST.title, OVERTAKES, "link", count, best.bits / 2, (count, best.bits), terms)
            report = report.with_rows([mark] * is_first)
        yield report
    return report.saying(finding), overtaken


def experiment(settings: Settings) -> Work[Report]:
    named, marks = _named(settings), list[Row]()
    yield (report := _listings(named, settings.machine))
    for place, (name, sequence) in enumerate(named.items()):
        report, count = yield from _measured(report, name, sequence, settings, is_first=place == 0)
        for plot in (SAVED, BEST):
            if count and (bits := report.points(plot, name).get(count)) is not None:
                marks.append(Row(plot.title, OVERTAKES, "scatter", count, bits, label=name))
        yield report
    yield report.with_rows(marks)  # last, so that a sequence has one colour on every chart


LAB = Lab(
    "When a rule overtakes the list",
    "A list pays for every term, and a rule is paid for once, so its line goes flat. "
    "For random numbers the list stays the best explanation. Double-click a point to step its program.",
    Settings,
    (FIRST, SAVED, BEST, LISTING),
    experiment,
)
