"""A bound on the true error from the training set alone: the likelier the prior was to fit it, the lower the bound.

The learner draws a function from the prior, among those that fit all n labels. The PAC-Bayes theorem says that, for
all but a share δ of training sets, its expected error e has −ln(1 − e) ≤ (KL + ln(2√n / δ)) / n.
"""

import math
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, seed_setting, setting
from levinscope.engine.labs.models.tree_prior import posterior, random_tree
from levinscope.engine.labs.seeds import Trial, over_seeds, seeds_setting

INPUTS = 16  # bits
SMALLEST = 8
GUESSING = 0.5  # the error of a coin
BOUND, ERROR = "bound", "true error"
PRICE = Plot("KL: −ln of the prior's chance to fit", "samples n", "nats", log_x=True, log_y=True)


class Case(NamedTuple):
    name: str
    plot: Plot
    random_labels: bool
    leaf_chance: float


def _case(name: str, random_labels: bool = False, leaf_chance: float = 0.5) -> Case:
    return Case(name, Plot(name.capitalize(), "samples n", "error", log_x=True), random_labels, leaf_chance)


CASES = (
    _case("a small tree's labels"),
    _case("control: random labels", random_labels=True),
    _case("control: a flat prior", leaf_chance=0),
)


@dataclass(frozen=True)
class Settings:
    leaves: int = setting(16, 1, 1000, "of the tree that gives the labels")
    largest: int = setting(4096, SMALLEST, 2**INPUTS, "the most samples; n doubles up to it")
    delta: float = setting(0.05, 1e-9, 0.5, "the share of training sets for which a bound may fail")
    seeds: int = seeds_setting()
    seed: int = seed_setting()


class Measured(NamedTuple):
    divergence: float
    bound: float
    error: float  # exact: over every input, and over the whole posterior


def error_bound(divergence: float, n: int, delta: float) -> float:
    return -math.expm1(-(divergence + math.log(2 * math.sqrt(n) / delta)) / n)


def learn(case: Case, n: int, settings: Settings, seed: int) -> Trial[Measured]:
    rng = np.random.default_rng(seed)
    table = rng.integers(2, size=2**INPUTS) if case.random_labels else random_tree(INPUTS, settings.leaves, rng)
    divergence, ones = posterior(table, rng.integers(len(table), size=n), case.leaf_chance)
    yield None
    return Measured(divergence, error_bound(divergence, n, settings.delta), float(np.abs(table - ones).mean()))


def experiment(settings: Settings, threads: int) -> Work[Report]:
    report = Report()
    sizes = [SMALLEST << doublings for doublings in range((settings.largest // SMALLEST).bit_length())]
    broken = 0
    for case in CASES:
        report = report.plus(case.plot, "guessing", "theory", [sizes[0], sizes[-1]], [GUESSING] * 2)
        for n in sizes:
            measured = yield from over_seeds(report, settings, partial(learn, case, n, settings), threads)
            broken += sum(each.error > each.bound for each in measured)
            report = (
                report.plus_median(case.plot, BOUND, n, (each.bound for each in measured))
                .plus_median(case.plot, ERROR, n, (each.error for each in measured))
                .plus_median(PRICE, case.name, n, (each.divergence for each in measured))
            )
        bound, error = median(each.bound for each in measured), median(each.error for each in measured)
        useless = ", which promises no more than guessing" * (bound >= GUESSING)
        finding = f"{case.plot.title}: at n = {n:,} the error is {error:.2%}, and the bound {bound:.2%}{useless}."
        yield (report := report.saying(finding))
    yield report.saying(f"The error passes its bound in {broken} of {len(CASES) * len(sizes) * settings.seeds:,} fits.")


LAB = Lab(
    "The PAC-Bayes bound",
    f"The learner draws a decision tree on {INPUTS} bits from a prior that favours small ones, among those that fit "
    "every training label. It can fit any labels. KL is −ln of the prior's chance of fitting them, and bounds the true "
    "error by about KL / n, with no test set. The bound nears 0 only if the labels are simple and the prior favours "
    "what is simple: each control takes one of these away. The controls dip under 50% only because the true error also "
    "counts the inputs that were seen. Bars span the seeds.",
    Settings,
    (*(case.plot for case in CASES), PRICE),
    experiment,
    threaded=True,
)
