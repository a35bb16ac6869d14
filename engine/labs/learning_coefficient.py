"""The free energy grows as λ ln n − (m − 1) ln ln n. A regular model has λ = d/2, and a singular one less."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from levinscope.engine.core.jit import Floats
from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, seed_setting, setting
from levinscope.engine.labs.models.free_energy import MODELS, PARAMETERS, Model, Sums, free_energy
from levinscope.engine.labs.seeds import Trial, over_seeds, seeds_setting, watching
from levinscope.engine.labs.wording import spread

ENERGY = Plot("Free energy, beyond the truth's own loss", "samples n", "nats", log_x=True)
SLOPES = Plot("Its slope against ln n", "", "slope", names=tuple(model.name for model in MODELS))

RAW, CORRECTED = "as it is", "with (m − 1) ln ln n added"
SMALLEST = 32
BATCH = 2**18  # samples between yields
ASIDE = 0.08  # the two slopes of a model stand this far to each side, so that both bars show


@dataclass(frozen=True)
class Settings:
    largest: int = setting(2**22, 4 * SMALLEST, 2**26, "the most samples; n doubles up to it")
    seeds: int = seeds_setting(25)
    seed: int = seed_setting()

    @property
    def sizes(self) -> list[int]:
        return [SMALLEST << doublings for doublings in range((self.largest // SMALLEST).bit_length())]


def free_energies(sizes: list[int], seed: int) -> Trial[Floats]:
    """For each size and each model, on one growing set of samples."""
    rng, sums, energies = np.random.default_rng(seed), Sums(), []
    for n in sizes:
        while sums.n < n:
            sums = sums.plus(*rng.standard_normal((2, min(BATCH, n - sums.n))))
            yield None
        energies.append([free_energy(model, sums) for model in MODELS])
    return np.array(energies)


def experiment(settings: Settings, threads: int) -> Work[Report]:
    report, sizes = Report(), np.array(settings.sizes, float)
    report = report.plus(ENERGY, "d/2 · ln n", "theory", sizes, PARAMETERS / 2 * np.log(sizes))
    report = report.plus(SLOPES, "d/2", "theory", [-0.5, len(MODELS) - 0.5], [PARAMETERS / 2] * 2)
    for place, model in enumerate(MODELS):
        report = report.plus(SLOPES, "λ", "theory", [place - 0.5, place + 0.5], [model.coefficient] * 2)
    yield report
    done: list[Floats] = []

    def trial(seed: int) -> Trial[Floats]:
        done.append(energies := (yield from free_energies(settings.sizes, seed)))
        return energies

    so_far = cache(lambda count, theory=report: _with_energies(theory, sizes, done[:count]))
    measured = yield from watching(lambda: so_far(len(done)), over_seeds(report, settings, trial, threads))
    report = _with_energies(report, sizes, measured)
    for place, model in enumerate(MODELS):
        energies = np.array(measured)[:, :, place].T  # a row for each size
        raw = _slopes(sizes, energies)
        corrected = _slopes(sizes, energies - model.multiplicity_term(sizes)[:, None])
        report = report.plus_median(SLOPES, RAW, place - ASIDE, raw, "scatter")
        report = report.plus_median(SLOPES, CORRECTED, place + ASIDE, corrected, "scatter")
        yield (report := report.saying(_finding(model, raw, corrected)))


def _with_energies(report: Report, sizes: Floats, by_seed: list[Floats]) -> Report:
    for place, model in enumerate(MODELS if by_seed else ()):
        for row, n in enumerate(sizes):
            report = report.plus_median(ENERGY, model.name, n, (energies[row, place] for energies in by_seed))
    return report


def _slopes(sizes: Floats, energies: Floats) -> list[float]:
    """By least squares, for each seed."""
    return list(np.polyfit(np.log(sizes), energies, 1)[0])


def _finding(model: Model, raw: list[float], corrected: list[float]) -> str:
    without = f", or {spread(raw, '.2f')} without the ln ln n term" * (model.multiplicity > 1)
    return f"{model.name} has λ = {model.coefficient:g}, and a slope of {spread(corrected, '.2f')}{without}."


LAB = Lab(
    "The learning coefficient",
    "The free energy is −ln of a model's evidence, and grows as λ ln n − (m − 1) ln ln n. Three models with d = 2 "
    "parameters are fitted to noise. The control, ax + b, is regular: one point fits, and λ = d/2. The others are "
    "singular: the whole lines a = 0 and b = 0 fit, so they waste less of their prior, and λ is smaller. In abx the "
    "two lines count alike, which makes the multiplicity m = 2 and flattens the slope further. Bars span the seeds.",
    Settings,
    (ENERGY, SLOPES),
    experiment,
    threaded=True,
)
