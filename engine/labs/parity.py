"""Sparse parity: how many samples counting, a fixed kernel and SGD need as the input grows."""

import math
from dataclasses import dataclass, replace

from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, seed_setting, setting
from levinscope.engine.labs.models.parity_learners import KernelRidge, Sgd, counting, with_shuffled_labels
from levinscope.engine.labs.models.parity_scaling import (
    CURVES,
    MOST_FOR_A_KERNEL,
    SAMPLES,
    Series,
    Study,
    against,
    controls_text,
    in_stages,
)
from levinscope.engine.labs.seeds import seeds_setting

SLOPES = Plot(
    "Samples grow as d to the power…", "", "slope", names=("counting", "kernel", "SGD", "no decay", "one pass")
)
COUNTING, KERNEL, SGD, NO_DECAY, ONE_PASS = "counting", "fixed kernel", "SGD", "undecayed SGD", "one-pass SGD"
FROZEN, SHUFFLED = "control: frozen", "control: shuffled"


@dataclass(frozen=True)
class Settings:
    k: int = setting(3, 2, 4, "bits in the parity")
    largest: int = setting(30, 12, 40, "the largest number of inputs, d")
    trials: int = seeds_setting()
    width: int = setting(64, 4, 512, "hidden neurons of the net that SGD trains")
    rate: float = setting(0.1, 0.001, 2, "SGD's learning rate")
    decay: float = setting(0.01, 0, 0.1, "SGD's weight decay")
    steps: int = setting(10_000, 100, 100_000, "of SGD, when it reuses its samples")
    seed: int = seed_setting()

    @property
    def seeds(self) -> int:
        return self.trials


def experiment(settings: Settings, earlier: Report, threads: int) -> Work[Report]:
    study = Study(settings.k, settings.largest, settings, threads)
    sgd = Sgd(settings.steps, settings.width, settings.rate, settings.decay)
    learners = [
        Series(COUNTING, counting),
        Series(KERNEL, KernelRidge(lambda overlap: (1 + overlap) ** settings.k), MOST_FOR_A_KERNEL),
        Series(SGD, sgd, 20_000),
        Series(NO_DECAY, replace(sgd, decay=0), 20_000),
        Series(ONE_PASS, replace(sgd, steps=None), 200_000),
    ]
    controls = [Series(FROZEN, replace(sgd, frozen=True)), Series(SHUFFLED, with_shuffled_labels(sgd))]
    yield (report := earlier if earlier.state else study.bounds())
    curves = study.curves([*learners[:3], *controls], min(2 * math.comb(settings.largest, settings.k), 1500))
    report = yield from in_stages([*study.scaling(learners), *curves], report)
    for name in (SGD, NO_DECAY, ONE_PASS):
        report = report.saying(against(report, name, KERNEL))
    report = study.with_slopes(report, SLOPES, learners)
    yield report.saying(controls_text(report, [learners[2], *controls])).noting()


LAB = Lab(
    "Sparse parity",
    "The label is the product of k of the d inputs, each ±1. Counting tries every such product, so it needs only as "
    "many samples as it takes bits to name one. A fixed kernel cannot change its features, and needs about one sample "
    "for each possible product. SGD trains a net with one hidden layer: see where it falls when it reuses its samples, "
    "as the others do, and when it sees each only once. "
    "One control freezes the hidden weights, and one shuffles the labels. Bars span the seeds.",
    Settings,
    (SAMPLES, SLOPES, CURVES),
    experiment,
    resumes=True,
    threaded=True,
    version=2,
)
