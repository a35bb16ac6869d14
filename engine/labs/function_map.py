"""How often random nets, and random programs, compute each Boolean function.

There are two controls. Uniform tables have no bias at all. Shuffled tables keep a sample's bias towards having few
1s or few 0s, which is one way of being simple, and lose all other order.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import islice
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, Row, seed_setting, setting
from levinscope.engine.labs.models.random_tables import NETS_AT_ONCE, Tables, machine_for, net_tables, program_tables
from levinscope.engine.labs.seeds import Trial, over_seeds, seeds_setting
from levinscope.engine.labs.wording import spread
from levinscope.engine.machine.program import Program

REPEATED, ONCE, LIKELIEST = "functions", "seen once: not fitted", "likeliest"
COMPLEXITY = "Lempel-Ziv complexity, bits"
NETS = Plot("Random nets", COMPLEXITY, "frequency", log_y=True, series=(REPEATED, ONCE))
PROGRAMS = Plot("Random programs", COMPLEXITY, "frequency", log_y=True, series=(REPEATED, ONCE))
UNIFORM = Plot("Control: uniform tables", COMPLEXITY, "frequency", log_y=True, series=(REPEATED, ONCE))
MEANS = Plot("The mean complexity of a draw", "", "bits", names=("nets", "programs", "uniform"))

DRAWN, SHUFFLED = "as drawn", "control: shuffled"
SHOWN = 400  # functions in each scatter
AVERAGED = 1000  # draws, for a mean complexity
SLICE = 300  # complexities between yields
FEWEST_FITTED = 3  # complexities


@dataclass(frozen=True)
class Settings:
    inputs: int = setting(5, 3, 7, "of a function")
    nets: int = setting(100_000, NETS_AT_ONCE, 2_000_000, "for each seed")
    width: int = setting(20, 2, 64, "of their hidden layer")
    programs: int = setting(4_000_000, 100_000, 100_000_000, "guesses for each seed")
    seeds: int = seeds_setting()
    seed: int = seed_setting()


def phrases(bits: str) -> int:
    """Lempel and Ziv's count of 1976: each phrase is the shortest that has not begun before."""
    count = start = 0
    while start < len(bits):
        end = start + 1
        while end < len(bits) and bits[start:end] in bits[: end - 1]:
            end += 1
        count, start = count + 1, end
    return count


@lru_cache(2**15)
def complexity(bits: str) -> float:
    return math.log2(len(bits)) * (phrases(bits) + phrases(bits[::-1])) / 2


def packed(tables: Tables) -> list[bytes]:
    """Millions of different tables may have to be counted, so each takes a byte for eight entries."""
    return list(np.packbits(tables, axis=1).view(f"V{tables.shape[1] // 8}").ravel().tolist())


def as_text(table: bytes) -> str:
    return f"{int.from_bytes(table, 'big'):0{8 * len(table)}b}"


class Summary(NamedTuple):
    """What is kept of one seed's sample."""

    draws: int
    functions: int
    top_share: float
    mean_complexity: float
    edge: dict[float, float]  # by complexity, the frequency of its likeliest function, if that was seen twice or more
    repeated: dict[str, float]  # the frequencies of the functions that are shown
    once: dict[str, float]

    @property
    def slope(self) -> float | None:
        """Of log₂ frequency against complexity, along the edge."""
        if len(self.edge) < FEWEST_FITTED:
            return None
        return float(np.polyfit(list(self.edge), np.log2(list(self.edge.values())), 1)[0])


@dataclass
class Sample:
    counts: Counter[bytes] = field(default_factory=Counter)
    first: list[bytes] = field(default_factory=list)

    def add(self, tables: Tables) -> None:
        self.counts.update(drawn := packed(tables))
        self.first += drawn[: AVERAGED - len(self.first)]

    def summary(self) -> Trial[Summary]:
        """A single sighting says little of a function's probability, and would flatten the edge at 1/draws."""
        draws, edge = self.counts.total(), dict[float, float]()
        repeated = sorted((table for table, n in self.counts.items() if n > 1), key=self.counts.__getitem__)[::-1]
        once = list(islice((table for table, n in self.counts.items() if n == 1), SHOWN // 4))
        for index, table in enumerate(repeated):
            edge.setdefault(complexity(as_text(table)), self.counts[table] / draws)
            if index % SLICE == 0:
                yield None
        repeated = repeated[: SHOWN // 2] + repeated[SHOWN // 2 :: 1 + 2 * len(repeated) // SHOWN]
        frequencies = [{as_text(table): self.counts[table] / draws for table in part} for part in (repeated, once)]
        top_share, mean = max(self.counts.values()) / draws, fmean(map(complexity, map(as_text, self.first)))
        return Summary(draws, len(self.counts), top_share, mean, edge, *frequencies)


class Measured(NamedTuple):
    drawn: Summary
    shuffled: Summary
    programs: dict[str, list[int]]  # the one with the fewest cells for each function, where programs were drawn


def measure(plot: Plot, settings: Settings, seed: int) -> Trial[Measured]:
    rng, programs = np.random.default_rng(seed), dict[bytes, list[int]]()

    def guessed() -> Iterator[Tables]:
        for tables, rows in program_tables(settings.inputs, settings.programs, seed):
            for table, row, length in zip(packed(tables), rows, rows[:, 0].tolist(), strict=True):
                if table not in programs or length < len(programs[table]):
                    programs[table] = row[1 : 1 + length].tolist()
            yield tables

    sizes = (min(NETS_AT_ONCE, settings.nets - done) for done in range(0, settings.nets, NETS_AT_ONCE))
    sources = {
        NETS: net_tables(settings.inputs, settings.width, settings.nets, rng),
        PROGRAMS: guessed(),
        UNIFORM: (rng.integers(2, size=(size, 2**settings.inputs), dtype=np.uint8) for size in sizes),
    }
    drawn, shuffled = Sample(), Sample()
    for tables in sources[plot]:
        drawn.add(tables)
        shuffled.add(rng.permuted(tables, axis=1))
        yield None
    by_text = {as_text(table): cells for table, cells in programs.items()}
    return Measured((yield from drawn.summary()), (yield from shuffled.summary()), by_text)


def with_functions(report: Report, plot: Plot, measured: Measured, inputs: int) -> Report:
    rows = []
    for series, frequencies in ((REPEATED, measured.drawn.repeated), (ONCE, measured.drawn.once)):
        for table, frequency in frequencies.items():
            row = Row(plot.title, series, "scatter", complexity(table), frequency, label=table)
            cells = measured.programs.get(table)
            rows.append(row.standing_for(Program.of_cells(cells, machine_for(inputs))) if cells else row)
    return report.with_rows(rows)


def with_edge(report: Report, plot: Plot, series: str, by_seed: Sequence[Summary]) -> Report:
    """At the complexities that every seed's edge has."""
    for bits in sorted(set.intersection(*(set(each.edge) for each in by_seed))):
        report = report.plus_median(plot, series, bits, (each.edge[bits] for each in by_seed))
    return report


def finding(plot: Plot, drawn: Sequence[Summary], shuffled: Sequence[Summary]) -> str:
    def slope(summaries: Sequence[Summary]) -> str | None:
        slopes = [each.slope for each in summaries if each.slope is not None]
        return spread(slopes, ".2f") if len(slopes) == len(summaries) else None

    fit = "Too few functions were seen twice to fit a slope."
    if slope(drawn):
        fit = f"Without single sightings, the likeliest functions' log₂ frequency has a slope of {slope(drawn)} a bit"
        fit += f", and {slope(shuffled)} when shuffled." if slope(shuffled) else "."
    means = [spread([each.mean_complexity for each in summaries], ".1f") for summaries in (drawn, shuffled)]
    return (
        f"{plot.title}: a seed's {median(each.draws for each in drawn):,.0f} tables hold "
        f"{median(each.functions for each in drawn):,.0f} functions, and the commonest makes up "
        f"{100 * median(each.top_share for each in drawn):.3g}%. {fit} "
        f"Mean complexity is {means[0]} bits, and {means[1]} when shuffled."
    )


def experiment(settings: Settings, threads: int) -> Work[Report]:
    report = Report()
    # The first few nets give something to look at while the whole samples are drawn.
    few = replace(settings, nets=NETS_AT_ONCE, seeds=1)
    (first,) = yield from over_seeds(report, few, partial(measure, NETS, few), threads)
    shown = with_functions(report, NETS, first, settings.inputs)
    for place, plot in enumerate((NETS, PROGRAMS, UNIFORM)):
        measured = yield from over_seeds(shown, settings, partial(measure, plot, settings), threads)
        drawn, shuffled = [each.drawn for each in measured], [each.shuffled for each in measured]
        report = with_edge(with_functions(report, plot, measured[0], settings.inputs), plot, LIKELIEST, drawn)
        report = with_edge(report, plot, SHUFFLED, shuffled)
        for series, summaries in ((DRAWN, drawn), (SHUFFLED, shuffled)):
            report = report.plus_median(MEANS, series, place, (each.mean_complexity for each in summaries), "scatter")
        report = shown = report.saying(finding(plot, drawn, shuffled))
        yield report


LAB = Lab(
    "From parameters to functions",
    "A function is its truth table, and Lempel-Ziv complexity counts the new phrases in that. Random nets and random "
    "programs give simple tables far more often than uniform draws do. It is the likeliest function at each "
    "complexity that falls: many simple ones are rare. Shuffling a table keeps only its number of 1s, which accounts "
    "for much of the bias. Dots are the first seed's, and bars span the seeds. Double-click a dot for its program.",
    Settings,
    (NETS, PROGRAMS, UNIFORM, MEANS),
    experiment,
    threaded=True,
)
