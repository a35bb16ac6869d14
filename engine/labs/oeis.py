"""A list grows with every term, and a rule does not. How many terms does it take until the rule is shorter?"""

import math
import random
import re
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import median, median_high
from typing import NamedTuple

from levinscope.engine.core.domains import Domain
from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.files import Kind
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.method import Resources
from levinscope.engine.core.text import counted
from levinscope.engine.labs.lab import Lab, Plot, Report, Row, seed_setting, setting
from levinscope.engine.labs.seeds import Trial, over_seeds, seeds_of, seeds_setting
from levinscope.engine.labs.shortest import name_of
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.predict.methods import PREDICT
from levinscope.engine.searches.predict.settings import PredictSettings
from levinscope.engine.searches.propose.tapes.listing import listing_bits
from levinscope.engine.searches.targets import Sequences, Sets

Terms = tuple[int, ...]
BySeed = dict[int, Terms]  # a sequence, for each seed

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
    rounds: int = setting(1, 1, 1000, "of the search for each point")
    primitives: str = setting("extended", about="the set of primitives", domain=Sets())
    seeds: int = seeds_setting()
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        for sequence in self.sequences:
            self.predicting(sequence[: self.terms])  # refuses what the set cannot write

    @property
    def machine(self) -> Machine:
        return self.predicting((0,)).machine_for(1)

    def predicting(self, shown: Terms, hidden: int = 0, seed: int = 0) -> PredictSettings:
        given = {"sequence": shown, "terms": hidden, "rounds": self.rounds, "seed": seed}
        return PREDICT.read_settings(given | {"primitives": self.primitives})


def term_counts(length: int) -> list[int]:
    """How many terms each search is shown."""
    counts = [1]
    while counts[-1] < length:
        counts.append(min(length, counts[-1] + (1 if counts[-1] < EVERY_TERM_TO else counts[-1] // 4)))
    return counts


def _named(settings: Settings) -> dict[str, BySeed]:
    """The sequences, and random numbers to go with the longest. Only those differ from seed to seed."""
    named: dict[str, BySeed] = {}
    # On `extended` Predict draws nothing at random, so more seeds would only repeat the first.
    seeds = [settings.seed] if settings.machine.primitives == "extended" else seeds_of(settings)
    for place, sequence in enumerate(settings.sequences, 1):
        name = name_of(sequence[:4]).removesuffix("…") + "…" * (len(sequence) > 4)
        named[f"{name} ({place})" if name in named else name] = dict.fromkeys(seeds, sequence[: settings.terms])
    below = min(CONTROL_BELOW, settings.machine.instructions.max_value + 1)
    length = min(settings.terms, max(map(len, settings.sequences)))
    drawn = {seed: tuple(random.Random(seed).choices(range(below), k=length)) for seed in seeds_of(settings)}
    return named | {CONTROL: drawn}


def _listings(named: dict[str, BySeed], settings: Settings) -> Report:
    """They need no search, so they are on show at once."""
    report, machine = Report(), settings.machine
    for place, (name, by_seed) in enumerate(named.items()):
        for count in term_counts(len(by_seed[settings.seed])):
            prices = [listing_bits(sequence[:count], machine) for sequence in by_seed.values()]
            if all(map(math.isfinite, prices)):
                report = report.plus_median(LISTING, name, count, prices)
                report = report.plus_median(FIRST, "listing", count, prices) if place == 0 else report
    return report


class Explanation(NamedTuple):
    bits: float
    saved: float | None  # over the listing, if the machine can list the terms
    program: Program
    overtakes: bool  # whether it is a rule that also gives all the hidden terms


def _explained(settings: Settings, by_seed: BySeed, count: int, seed: int) -> Trial[Explanation | None]:
    shown, hidden = by_seed[seed][:count], list(by_seed[seed][count:])
    with closing(PREDICT.work(settings.predicting(shown, len(hidden), seed), Resources(1))) as work:
        for result in work:  # noqa: B007
            yield None
    side = result.sides[0]
    if not (best := side.best):
        return None
    saved = None if side.listing_bits is None else side.listing_bits - best.bits
    overtakes = best.is_rule and best.continuation == hidden
    return Explanation(best.bits, saved, result.opened(side, best.program), overtakes)


def _points(name: str, count: int, found: list[Explanation], is_first: bool) -> list[Row]:
    """Each point opens the program of the middle seed."""
    bits = [each.bits for each in found]
    points = Report().plus_median(BEST, name, count, bits)
    if saved := [each.saved for each in found if each.saved is not None]:
        points = points.plus_median(SAVED, name, count, saved)
    if is_first:
        points = points.plus_median(FIRST, "best explanation", count, bits)
    return [row.standing_for(found[bits.index(median_high(bits))].program) for row in points.rows]


def _finding(name: str, overtaken: list[tuple[int, float]], length: int, seeds: int) -> str:
    if not overtaken:
        return f"{name}: no rule within {counted(length, 'term')}{f', with any of {seeds} seeds' * (seeds > 1)}."
    counts, bits = zip(*overtaken, strict=True)
    spread = f" ({min(counts)} to {max(counts)})" * (min(counts) < max(counts))
    return (
        f"{name}: a rule of {median(bits):.0f} bits overtakes the list at {counted(median_high(counts), 'term')}"
        f"{spread}{f', with {len(counts)} of {seeds} seeds' * (seeds > 1)}."
    )


def _measured(
    report: Report, name: str, by_seed: BySeed, settings: Settings, is_first: bool, threads: int
) -> Generator[Report, None, tuple[Report, int | None]]:
    """Also gives the first count of terms by which a rule has overtaken the list with most of the seeds."""
    length, marked, settings = len(by_seed[settings.seed]), None, replace(settings, seeds=len(by_seed))
    overtaken: dict[int, tuple[int, float]] = {}  # by seed: at how many terms, and with how many bits
    for count in term_counts(length):
        found = yield from over_seeds(report, settings, partial(_explained, settings, by_seed, count), threads)
        if not any(found):
            continue
        points = _points(name, count, [each for each in found if each], is_first)
        report = report.with_rows(points)
        for seed, each in zip(by_seed, found, strict=True):
            if each and each.overtakes:
                overtaken.setdefault(seed, (count, each.bits))
        if not marked and len(overtaken) > settings.seeds / 2:
            marked, bits = count, points[0].y
            mark = Row(FIRST.title, OVERTAKES, "link", count, bits / 2, (count, bits), counted(count, "term"))
            report = report.with_rows([mark] * is_first)
        yield report
    return report.saying(_finding(name, list(overtaken.values()), length, settings.seeds)), marked


def experiment(settings: Settings, threads: int) -> Work[Report]:
    named, marks = _named(settings), list[Row]()
    yield (report := _listings(named, settings))
    for place, (name, by_seed) in enumerate(named.items()):
        report, count = yield from _measured(report, name, by_seed, settings, place == 0, threads)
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
    threaded=True,
)
