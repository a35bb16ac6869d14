"""A deep net learns a random hierarchy from the correlations of its parts with the class.

The control is a grammar of the same size, with the same inputs, that has no such correlations.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, Row, seed_setting, setting
from levinscope.engine.labs.models.grammar import (
    Grammar,
    random_grammar,
    samples_by_correlation,
    samples_by_length,
    uncorrelated_grammar,
)
from levinscope.engine.labs.models.grammar_learners import DEEP, GOOD, SHALLOW, UNCORRELATED, Learner
from levinscope.engine.labs.models.needs import Needs, needs_text, usual_need
from levinscope.engine.labs.seeds import Trial, over_seeds, seeds_setting

PARTS = ("one input", "a patch", "0 and 2", "any two")
DERIVATION = Plot("One derivation", "", "")
INFORMATION = Plot("What inputs tell of the class", "the most telling choice of inputs", "bits", names=PARTS)
CURVES = Plot("Learning curves", "training samples", "test error", log_x=True)

GRAMMARS = {"random": random_grammar, "uncorrelated": uncorrelated_grammar}
LEARNERS = (DEEP, UNCORRELATED, SHALLOW)
FEWEST_SAMPLES = 128


@dataclass(frozen=True)
class Settings:
    levels: int = setting(3, 2, 4, "L; an input has 2^L symbols")
    synonyms: int = setting(4, 4, 8, "m, the rewrites of a symbol; there are also m symbols and m classes")
    most_samples: int = setting(8192, FEWEST_SAMPLES, 65_536, "the training sets double up to this size")
    steps: int = setting(1500, 10, 20_000, "of training, at most")
    seeds: int = seeds_setting()
    seed: int = seed_setting()


def _drawn(grammar: Grammar, rng: np.random.Generator) -> Iterator[Row]:
    for depth, layer in enumerate(grammar.derive(1, rng)):
        for place, symbol in enumerate(layer[0].tolist()):
            x, above = (place + 0.5) / 2**depth, ((place // 2 + 0.5) / 2 ** (depth - 1), 1.0 - depth)
            label = chr(ord("a") + symbol) if depth else f"class {symbol}"
            yield Row(DERIVATION.title, "rules", "link", x, -depth, above if depth else (x, 0), label)


def _information(kind: str, settings: Settings, seed: int) -> Trial[list[float]]:
    """For each of `PARTS`, the most that it tells of the class, in the grammar that this seed's learners get."""
    yield None
    grammar = GRAMMARS[kind](settings.levels, settings.synonyms, np.random.default_rng(seed))
    places = range(2**grammar.levels)
    pairs = {pair: grammar.information(pair) for pair in combinations(places, 2)}
    return [
        max(grammar.information([place]) for place in places),
        max(pairs[place, place + 1] for place in places[::2]),
        pairs[0, 2],
        max(pairs.values()),
    ]


def _opening(settings: Settings, threads: int) -> Work[Report]:
    """Everything that needs no training. The last report that it yields is whole."""
    rng, shape = np.random.default_rng(settings.seed), (settings.levels, settings.synonyms)
    report = (
        Report()
        .with_rows(_drawn(random_grammar(*shape, rng), rng))
        .plus(CURVES, "length prior", "theory", [samples_by_length(*shape)] * 2, [0, 1 - 1 / settings.synonyms])
        .plus(CURVES, "n_c m^L", "theory", [samples_by_correlation(*shape)] * 2, [0, 1 - 1 / settings.synonyms])
    )
    told = []
    for kind in GRAMMARS:
        measured = yield from over_seeds(report, settings, partial(_information, kind, settings), threads)
        for place, bits in enumerate(zip(*measured, strict=True)):
            report = report.plus_median(INFORMATION, kind, place, bits, "scatter")
        low, high = min(map(max, measured)), max(map(max, measured))
        told.append(f"{f'{low:.2g} to ' * (low < high)}{high:.2g} bits in the {kind} grammars")
    yield report.saying(f"The most that two inputs tell of the class is {', and '.join(told)}.")


def experiment(settings: Settings, earlier: Report, threads: int) -> Work[Report]:
    report = earlier
    if not earlier.state:
        for report in _opening(settings, threads):
            yield report
    report = report.noting(training=True)  # the rows say how far it has come
    for samples in (2**power for power in range(FEWEST_SAMPLES.bit_length() - 1, settings.most_samples.bit_length())):
        for learner in LEARNERS:
            if samples not in report.points(CURVES, learner.name):
                trial = partial(learner.trial, settings.levels, settings.synonyms, samples, settings.steps)
                errors = yield from over_seeds(report, settings, trial, threads)
                report = report.plus_median(CURVES, learner.name, samples, errors)
    report = report.noting()
    for finding in _findings(report, settings):
        report = report.saying(finding)
    yield report


def needs_of(report: Report, learner: Learner, settings: Settings) -> Needs:
    curve = report.by_seed(CURVES, learner.name)
    return [
        min((int(samples) for samples, errors in curve.items() if errors[index] <= GOOD), default=None)
        for index in range(settings.seeds)
    ]


def _findings(report: Report, settings: Settings) -> Iterator[str]:
    needs = {learner: needs_of(report, learner, settings) for learner in LEARNERS}
    most, shape = int(max(report.points(CURVES, DEEP.name))), (settings.levels, settings.synonyms)
    told = "; ".join(f"{learner.name}: {needs_text(its)}" for learner, its in needs.items())
    yield f"Samples for {GOOD:.0%} error, within {most:,} samples and {settings.steps:,} steps. {told.capitalize()}."
    if (deep := usual_need(needs[DEEP])) is None:
        yield "The deep net did not usually learn the random grammar, so this run cannot tell what correlations save."
        return
    yield (
        f"The deep net's median is {deep / samples_by_correlation(*shape):.3g} times n_c m^L, "
        f"and {deep / samples_by_length(*shape):.3g} times the length prior's estimate."
    )
    if (harder := usual_need(needs[UNCORRELATED])) is None:
        error = report.points(CURVES, UNCORRELATED.name)[most]
        yield f"Without correlations its error is still {error:.0%}, where guessing gives {1 - 1 / shape[1]:.0%}."
    else:
        yield (
            f"Without correlations it needs {harder / deep:g} times as many. "
            f"There are {settings.synonyms**2**settings.levels:,} different inputs in all."
        )


LAB = Lab(
    "A random hierarchy",
    "A class is rewritten L times into pairs of symbols, each time in one of m ways. With random rules, a patch (the "
    "two inputs from one symbol) hints at the class. The uncorrelated rules are as short, but no part of an input "
    "hints at anything. Does the deep net learn both? Dashed: the samples that a learner who prefers short rules "
    "should need, and n_c m^L for n_c classes, where the hints outgrow the noise. Bars span the seeds.",
    Settings,
    (DERIVATION, INFORMATION, CURVES),
    experiment,
    resumes=True,
    threaded=True,
    version=2,
)
