"""The circuit prior: a Bayesian net under a strong prior should learn a small circuit from few samples, at any width.

Its NNGP, the Gaussian process with the same covariance, should not. The circuit here is a sparse parity.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from levinscope.engine.core.jit import Floats
from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, seed_setting, setting
from levinscope.engine.labs.models.net_posterior import Chain, inputs_for, nngp
from levinscope.engine.labs.models.parity_learners import KernelRidge, Parity, Posterior, Sgd
from levinscope.engine.labs.models.parity_scaling import (
    CURVES,
    MOST_FOR_A_KERNEL,
    SAMPLES,
    Measuring,
    Series,
    Stage,
    Study,
    against,
    compared,
    controls_text,
    in_stages,
)
from levinscope.engine.labs.models.shallow_net import outputs_of, prior_weights
from levinscope.engine.labs.seeds import Trial, over_seeds, seeds_setting
from levinscope.engine.labs.wording import spread

SLOPES = Plot("Samples grow as d to the power…", "", "slope", names=("narrow", "middle", "wide", "NNGP", "SGD"))
STARTS = Plot("Check: where the chain starts", "width", "samples at the largest d", log_x=True)
PRIOR = Plot("Check: the prior's covariance", "overlap of two inputs, x·y/d", "covariance, rescaled")
EXACT = Plot("Check: frozen hidden weights", "exact", "sampled")
KERNEL, SGD, FROZEN = "NNGP kernel", "SGD", "control: frozen"
FROM_PRIOR, FROM_ANSWER = "from the prior", "from the answer"

SGD_STEPS = 6000
NARROWEST = 8  # enough neurons for the circuit
# The checks with a known answer use a small net, and many draws.
CHECK_D, CHECK_WIDTH, CHECK_SAMPLES, CHECK_INPUTS = 10, 32, 20, 8
PRIOR_DRAWS, FROZEN_TRAJECTORIES = 5000, 600


@dataclass(frozen=True)
class Settings:
    k: int = setting(2, 2, 3, "bits in the parity")
    largest: int = setting(40, 12, 64, "the largest number of inputs, d")
    widest: int = setting(128, 64, 512, "hidden neurons; the other nets have a 4th and a 16th as many, but at least 8")
    trajectories: int = setting(80, 10, 2000, "of the sampler for each posterior, of which half give draws")
    seeds: int = seeds_setting()
    seed: int = seed_setting()

    @property
    def widths(self) -> tuple[int, int, int]:
        return max(self.widest // 16, NARROWEST), self.widest // 4, self.widest


def name_of(width: int) -> str:
    return f"width {width}"


def prior_covariances(seed: int) -> Trial[Floats]:
    """Those of the outputs of nets drawn from the prior, between inputs that differ in 0, 1, … d places."""
    rng, draws = np.random.default_rng(seed), []
    inputs = inputs_for(1 - 2 * np.tri(CHECK_D + 1, CHECK_D, -1, np.float32))
    for drawn in range(PRIOR_DRAWS):
        draws.append(outputs_of(prior_weights(CHECK_D, CHECK_WIDTH, rng), inputs))
        if drawn % 1000 == 0:
            yield None
    covariance = np.cov(draws, rowvar=False) / CHECK_WIDTH
    return np.array([covariance.diagonal(apart).mean() for apart in range(CHECK_D + 1)])


def check_the_prior(study: Study, report: Report) -> Measuring:
    measured = np.array((yield from over_seeds(report, study.seeded, prior_covariances, study.threads)))
    overlaps = np.linspace(1, -1, CHECK_D + 1)
    report = report.plus(PRIOR, "NNGP formula", "theory", overlaps, nngp(overlaps))
    for overlap, by_seed in zip(overlaps, measured.T, strict=True):
        report = report.plus_median(PRIOR, "sampled", overlap, by_seed, "scatter")
    return report


def check_a_frozen_net(study: Study, report: Report) -> Measuring:
    """Each seed runs a chain of its own, on the same problem and the same hidden weights."""
    parity = Parity(CHECK_D, study.k, study.seeded.seed)
    problem = *parity.samples(CHECK_SAMPLES), parity.tests().x[:CHECK_INPUTS]
    start = Chain.from_prior(CHECK_D, CHECK_WIDTH, parity.rng(), frozen=True)

    def trial(seed: int) -> Trial[Floats]:
        draws = yield from replace(start, rng=np.random.default_rng(seed)).sample(*problem, FROZEN_TRAJECTORIES)
        return np.array([draws.mean(axis=0), draws.std(axis=0)])

    measured = np.array((yield from over_seeds(report, study.seeded, trial, study.threads)))
    exact = np.array(start.exact_if_frozen(*problem))
    report = report.plus(EXACT, "equal", "theory", ends := (exact.min(), exact.max()), ends)
    for moment, name in enumerate(("mean", "deviation")):
        for value, by_seed in zip(exact[moment], measured[:, moment].T, strict=True):
            report = report.plus_median(EXACT, name, value, by_seed, "scatter")
    return report


def check_the_start(study: Study, posterior: Posterior, report: Report) -> Measuring:
    """A chain that is too short remembers its start, and then needs fewer samples if that was the answer."""
    if not (needed := report.by_seed(SAMPLES, name_of(posterior.width)).get(study.largest)):
        return report
    series, place = Series(FROM_ANSWER, replace(posterior, told=True)), (STARTS, posterior.width)
    report = yield from study.needed(series, study.largest, min(needed), place, report)
    return report.plus_median(STARTS, FROM_PRIOR, posterior.width, needed)


def widths_text(report: Report, settings: Settings) -> str:
    narrow, _, wide = (report.by_seed(SAMPLES, name_of(width)).get(settings.largest) for width in settings.widths)
    if not narrow or not wide:
        return "The widths cannot be compared at the largest d."
    verdict = compared(narrow, wide, "fewer than", "more than", "about as many as")
    return f"Width {settings.widths[0]} needs {verdict} width {settings.widest}: {spread(narrow)}."


def checks_text(report: Report) -> str:
    prior = max(abs(y - nngp(np.array(x))) for x, y in report.points(PRIOR, "sampled").items())
    frozen = [row for row in report.rows if row.chart == EXACT.title and row.by_seed]
    error = max(abs(row.y - row.x) for row in frozen) / np.ptp([row.x for row in frozen])
    text = (
        f"The prior's covariance is within {prior:.3f} of the NNGP's, "
        f"and with frozen weights the sampler is off by at most {error:.1%} of the exact values' range."
    )
    told, untold = report.points(STARTS, FROM_ANSWER), report.points(STARTS, FROM_PRIOR)
    if shares := [told[width] / untold[width] for width in told]:
        text += (
            f" Chains that start from the answer need {min(shares):.0%} to {max(shares):.0%} of the samples; "
            "the further that is from 100%, the more trajectories are wanted."
        )
    return text


def experiment(settings: Settings, earlier: Report, threads: int) -> Work[Report]:
    study = Study(settings.k, settings.largest, settings, threads)
    posteriors = [Posterior(width, settings.trajectories) for width in settings.widths]
    narrow, middle, wide = (Series(name_of(each.width), each, 1000) for each in posteriors)
    kernel = Series(KERNEL, KernelRidge(nngp), MOST_FOR_A_KERNEL)
    learners = [narrow, middle, wide, kernel, Series(SGD, Sgd(SGD_STEPS))]
    beside = [middle, Series(FROZEN, replace(posteriors[1], frozen=True)), kernel]
    stages: list[Stage] = [
        partial(check_the_prior, study),
        partial(check_a_frozen_net, study),
        *study.scaling(learners),
        *study.curves(beside, settings.k**2 * settings.largest),
        *(partial(check_the_start, study, each) for each in posteriors),
    ]
    yield (report := earlier if earlier.state else study.bounds())
    report = yield from in_stages(stages, report)
    report = report.saying(f"{against(report, wide.name, KERNEL)} {widths_text(report, settings)}")
    report = study.with_slopes(report, SLOPES, learners).saying(controls_text(report, beside[:2]))
    yield report.saying(checks_text(report)).noting()


LAB = Lab(
    "The circuit prior",
    "The label is the product of k of the d inputs, which is a small circuit. Each width is a Bayesian net: it answers "
    "with the mean of the nets that fit the samples, weighted by a strong Gaussian prior. The NNGP kernel has that "
    "prior's covariance, but features that cannot change, and in the control the hidden weights are frozen. See "
    "which needs fewer samples as d grows. Three charts check the sampling. Bars span the seeds.",
    Settings,
    (SAMPLES, SLOPES, CURVES, STARTS, PRIOR, EXACT),
    experiment,
    resumes=True,
    threaded=True,
)
