"""How the samples that each learner needs grow with the depth L of a random hierarchy, beside n_c m^L."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import msgspec

from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, seed_setting, setting
from levinscope.engine.labs.models.grammar import samples_by_correlation, samples_by_length
from levinscope.engine.labs.models.grammar_learners import CLUSTERING, DEEP, GOOD, SHALLOW, UNCORRELATED, Learner
from levinscope.engine.labs.models.needs import Needs, needs_text, usual_need
from levinscope.engine.labs.seeds import Trial, over_seeds, seeds_setting

LEARNERS = (DEEP, UNCORRELATED, SHALLOW, CLUSTERING)
NAMES = tuple(learner.name for learner in LEARNERS)
NEEDED = Plot(f"Samples for {GOOD:.0%} error", "levels, L", "training samples", log_y=True, series=NAMES)
MISSED = Plot(f"Seeds that never reached {GOOD:.0%}", "levels, L", "seeds", series=NAMES)
ERRORS = Plot("Error with the most samples", "levels, L", "test error", series=NAMES)

SHALLOWEST, FEWEST_SAMPLES = 2, 8


@dataclass(frozen=True)
class Settings:
    deepest: int = setting(4, SHALLOWEST + 1, 6, "the largest L; an input has 2^L symbols")
    synonyms: int = setting(4, 4, 8, "m, the rewrites of a symbol; there are also m symbols and m classes")
    most_samples: int = setting(32_768, 128, 131_072, "with which a learner is tried")
    steps: int = setting(1500, 10, 20_000, "of a net's training, at most")
    seeds: int = seeds_setting()
    seed: int = seed_setting()


class Outcome(NamedTuple):
    error: float  # with the most samples
    need: int | None


def samples_needed(learner: Learner, levels: int, settings: Settings, seed: int) -> Trial[Outcome]:
    """Tries the most samples first. If they do, it bisects among sizes that are a factor of √2 apart."""

    def error_with(samples: int) -> Trial[float]:
        return learner.trial(levels, settings.synonyms, samples, settings.steps, seed)

    if (error := (yield from error_with(settings.most_samples))) > GOOD:
        return Outcome(error, None)
    every = (round(FEWEST_SAMPLES * 2 ** (halves / 2)) for halves in range(2 * settings.most_samples.bit_length()))
    sizes = [*(size for size in every if size < settings.most_samples), settings.most_samples]
    too_few, enough = -1, len(sizes) - 1
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        if (yield from error_with(sizes[middle])) <= GOOD:
            enough = middle
        else:
            too_few = middle
    return Outcome(error, sizes[enough])


def experiment(settings: Settings, earlier: Report, threads: int) -> Work[Report]:
    depths = range(SHALLOWEST, settings.deepest + 1)
    report = earlier if earlier.state else _theory(depths, settings)
    # For each learner, the seeds' needs at each depth so far.
    needs = msgspec.convert(earlier.state.get("needs", dict.fromkeys(NAMES, ())), dict[str, list[list[int | None]]])
    for levels in depths:
        for learner in LEARNERS:
            if levels in report.points(ERRORS, learner.name):
                continue
            report = report.noting(needs=needs)
            trial = partial(samples_needed, learner, levels, settings)
            outcomes = yield from over_seeds(report, settings, trial, threads)
            its = [outcome.need for outcome in outcomes]
            needs = needs | {learner.name: [*needs[learner.name], its]}
            report = report.plus_median(ERRORS, learner.name, levels, (outcome.error for outcome in outcomes))
            report = report.plus(MISSED, learner.name, "points", [levels], [its.count(None)])
            if None not in its:  # otherwise the spread has no upper end
                report = report.plus_median(NEEDED, learner.name, levels, filter(None, its))
    report = report.noting()
    for name in NAMES:
        report = report.saying(" ".join(_finding(name, dict(zip(depths, needs[name], strict=True)))))
    yield report.saying(
        f"n_c m^L grows {settings.synonyms}-fold a level. "
        f"“Not reached” means within {settings.most_samples:,} samples and {settings.steps:,} steps."
    )


def _theory(depths: range, settings: Settings) -> Report:
    m = settings.synonyms
    return (
        Report()
        .plus(NEEDED, "length prior", "theory", depths, (samples_by_length(levels, m) for levels in depths))
        .plus(NEEDED, "n_c m^L", "theory", depths, (samples_by_correlation(levels, m) for levels in depths))
        .plus(ERRORS, "guessing", "theory", depths, [1 - 1 / m] * len(depths))
    )


def _finding(name: str, needs: dict[int, Needs]) -> Iterator[str]:
    yield f"{name.capitalize()}: {'; '.join(f'L = {levels}: {needs_text(its)}' for levels, its in needs.items())}."
    known = {levels: need for levels, its in needs.items() if (need := usual_need(its))}
    if len(known) > 1:
        first, last = min(known), max(known)
        growth = (known[last] / known[first]) ** (1 / (last - first))
        yield f"Up to L = {last}, that is {growth:.2g}-fold a level."


LAB = Lab(
    "Samples against depth",
    "A class is rewritten L times into pairs of symbols, each time in one of m ways. A learner who prefers short rules "
    "should need samples in proportion to L. One who must first notice which pairs go with which of the n_c classes, "
    "as clustering does, needs a multiple of n_c m^L. Which line does the deep net follow? The control's rules hide "
    "those correlations. Bars span the seeds, and there is no point where any seed never got there.",
    Settings,
    (MISSED, ERRORS, NEEDED),
    experiment,
    resumes=True,
    threaded=True,
)
