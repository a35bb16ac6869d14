"""Two meanings of simple: little wasted prior volume, and a short description.

The data are n draws round an unknown θ. In the control only the first draw depends on θ, so the rest tell nothing.
"""

import inspect
import math
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median

import numpy as np

from levinscope.engine.core.jit import Floats
from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, seed_setting, setting
from levinscope.engine.labs.models import one_parameter as model
from levinscope.engine.labs.models.markov_codes import evidence_bits
from levinscope.engine.labs.seeds import Trial, over_seeds, seeds_of, seeds_setting
from levinscope.engine.labs.wording import spread

BY_N = Plot("The Occam factor as data grow", "samples n", "factor", log_x=True, log_y=True)
BY_WIDTH = Plot("The Occam factor as the prior widens", "prior width τ", "factor", log_x=True, log_y=True)
PENALTY = Plot("The penalty: −ln of the factor", "τ√n / σ", "nats", log_x=True)
CODE = Plot("The two-part code", "precision δ", "extra bits", log_x=True)
PRECISION = Plot("The best precision", "samples n", "δ", log_x=True, log_y=True)
CASES = Plot("Volume or description?", "", "bits", log_y=True, names=("ordinary", "singular", "vague prior", "π"))

MEASURED, CONTROL, EXACT = "measured", "control", "exact"
SIZES = [2**power for power in range(13)]
LARGE = 64  # slopes are fitted from this n on
SMALLEST_DRAWN = 1e-100  # a prior that misses the data by far has a factor that no axis can hold
PI_BITS, SINGULAR_PARAMETERS, PRIOR_DRAWS = 50_000, 8, 100_000
VAGUE = 1e100

Stage = Generator[Report, None, Report]


@dataclass(frozen=True)
class Settings:
    samples: int = setting(100, 2, 100_000, "n, where a chart does not vary it")
    prior_width: float = setting(3.0, 0.01, 1000, "τ, the standard deviation of the prior on θ")
    noise: float = setting(1.0, 0.01, 100, "σ, the standard deviation of a sample")
    mean: float = setting(1.0, -100, 100, "the true θ")
    seeds: int = seeds_setting()
    seed: int = seed_setting()


# How strongly each of n samples depends on θ.
DESIGNS: dict[str, Callable[[int], Floats]] = {MEASURED: np.ones, CONTROL: lambda n: np.eye(1, n)[0]}


def fits(settings: Settings, x: Floats) -> list[model.Fit]:
    """One for each seed. A seed's larger samples begin with its smaller ones."""
    samples = (np.random.default_rng(seed).normal(settings.mean * x, settings.noise) for seed in seeds_of(settings))
    return [model.fitted(x, y, settings.noise) for y in samples]


def slopes(xs: Sequence[float], by_seed: Iterable[Sequence[float]]) -> str:
    """Against ln x: the median over the seeds, and their range."""
    return spread(np.polyfit(np.log(xs), np.array(list(by_seed)), 1)[0].tolist(), ".2f")


def with_factors(report: Report, plot: Plot, series: str, x: float, penalties: Sequence[float]) -> Report:
    factors = [math.exp(-penalty) for penalty in penalties]
    if min(factors) < SMALLEST_DRAWN:
        return report
    if series == EXACT:
        return report.plus(plot, series, "theory", [x], [median(factors)])
    return report.plus_median(plot, series, x, factors, "scatter")


def occam_factors(settings: Settings) -> Stage:
    report, errors, width, n = Report(), list[float](), settings.prior_width, settings.samples

    def measure(plot: Plot, series: str, x: float, size: int, width: float) -> list[float]:
        nonlocal report
        found = fits(settings, np.ones(size))
        penalties, exact = ([how(fit, width) for fit in found] for how in (model.penalty, model.exact_penalty))
        errors.extend(abs(a - b) for a, b in zip(penalties, exact, strict=True))
        report = with_factors(with_factors(report, plot, MEASURED, x, penalties), plot, EXACT, x, exact)
        report = report.plus_median(PENALTY, series, width * math.sqrt(size) / settings.noise, penalties, "scatter")
        return penalties

    by_n, control, by_width = {}, {}, {}
    for size in SIZES:
        by_n[size] = measure(BY_N, "as n grows", size, size, width)
        control[size] = [model.penalty(fit, width) for fit in fits(settings, DESIGNS[CONTROL](size))]
        yield (report := with_factors(report, BY_N, CONTROL, size, control[size]))
    for each in (width * np.geomspace(0.1, 1000, 13)).tolist():
        by_width[each] = measure(BY_WIDTH, "as τ grows", each, n, each)
        yield report

    ratios = [row.x for row in report.rows if row.chart == PENALTY.title]
    ends = [max(1, min(ratios)), max(1, *ratios)]
    large, wide = [size for size in SIZES if size >= LARGE], list(by_width)[-4:]
    peak = min(by_width, key=lambda each: median(by_width[each]))
    return report.plus(PENALTY, "ln(τ√n / σ)", "theory", ends, np.log(ends)).saying(
        f"From n = {LARGE} on, −ln of the Occam factor has a slope of {slopes(large, map(by_n.__getitem__, large))} "
        f"against ln n, and the control {slopes(large, map(control.__getitem__, large))}. Against ln τ the slope ends "
        f"at {slopes(wide, map(by_width.__getitem__, wide))}; of the widths tried, {peak:.3g} has the largest factor. "
        f"The integrals are within {max(errors):.0e} nats of the exact formula."
    )


def two_part_codes(report: Report, settings: Settings, threads: int) -> Stage:
    n, noise, spacing = settings.samples, settings.noise, model.precisions(settings.noise)

    def lengths(x: Floats, seed: int) -> Trial[Floats]:
        return model.code_lengths(x, noise, np.random.default_rng([seed, len(x)]))

    by_seed = np.array((yield from over_seeds(report, settings, partial(lengths, np.ones(n)), threads)))
    best, middle = spacing[by_seed.argmin(axis=1)], np.median(by_seed, axis=0)
    shown = np.flatnonzero(middle < middle.min() + 4)[::-2]
    for place in shown:
        report = report.plus_median(CODE, MEASURED, spacing[place], by_seed[:, place], "scatter")
    expected = np.log2(model.CELLS) + n * (spacing / noise) ** 2 / (24 * math.log(2))
    report = report.plus(CODE, "expected", "theory", spacing[shown], expected[shown])
    report = report.plus(PRECISION, "σ√(12/n)", "theory", SIZES, noise * np.sqrt(12 / np.array(SIZES)))

    exponents = {}
    for series, design in DESIGNS.items():
        for size in SIZES:
            found = yield from over_seeds(report, settings, partial(lengths, design(size)), threads)
            report = report.plus_median(PRECISION, series, size, spacing[np.argmin(found, axis=1)], "scatter")
        exponents[series] = slopes(SIZES, np.log(list(report.by_seed(PRECISION, series).values())).tolist())
    return report.saying(
        f"At n = {n:,} the shortest code states θ to a precision of {spread(best.tolist(), '.3g')}, "
        f"where σ√(12/n) is {noise * math.sqrt(12 / n):.3g}. The best precision goes as n to the "
        f"power {exponents[MEASURED]}, and the control's {exponents[CONTROL]}."
    )


def pi_digits(bits: int) -> str:
    total = 0
    for factor, base in ((16, 5), (-4, 239)):
        term, odd = (abs(factor) << bits + 32) // base, 1
        while term:
            total += term // odd * (1 if (factor > 0) == (odd % 4 == 1) else -1)
            term, odd = term // base**2, odd + 2
    return bin(total)[2 : bits + 2]


def singular_penalty(n: int, seed: int) -> Trial[float]:
    """θ is a product of standard normal parameters, and truly 0. The likelihood is averaged over draws of the prior."""
    rng = np.random.default_rng(seed)
    fit = model.fitted(np.ones(n), rng.standard_normal(n), 1)
    products = rng.standard_normal((SINGULAR_PARAMETERS, PRIOR_DRAWS)).prod(axis=0)
    yield None
    return -math.log(np.exp(-fit.misfit(products)).mean())


def cases(report: Report, settings: Settings, threads: int) -> Stage:
    """Volumes come from data. Descriptions are only counted, so they are drawn as theory."""
    n, found = settings.samples, fits(settings, np.ones(settings.samples))
    penalties = (
        [model.penalty(fit, settings.prior_width) for fit in found],
        (yield from over_seeds(report, settings, partial(singular_penalty, n), threads)),
        [model.flat_penalty(fit, VAGUE) for fit in found],
    )
    for place, nats in enumerate(penalties):
        report = report.plus_median(CASES, "by volume", place, np.divide(nats, math.log(2)), "scatter")
    yield report
    digits = np.array([list(pi_digits(PI_BITS))], np.int64)
    report = report.plus(CASES, "by volume", "scatter", [3], [min(evidence_bits(digits, k)[0] for k in range(6))])

    stated = [count / 2 * math.log2(n) for count in (1, SINGULAR_PARAMETERS)]
    as_text = [8 * len(text) for text in (f"uniform({-VAGUE}, {VAGUE})", inspect.getsource(pi_digits))]
    sides = np.add.outer(range(4), [-0.4, 0.4]).ravel()
    report = report.plus(CASES, "½ log₂ n each", "theory", sides[:4], np.repeat(stated, 2))
    report = report.plus(CASES, "as text", "theory", sides[4:], np.repeat(as_text, 2))
    volume = report.points(CASES, "by volume")
    return report.saying(
        f"Bits by volume and by description: {volume[0]:,.1f} and {stated[0]:.1f} for this model; {volume[1]:.1f} and "
        f"{stated[1]:.1f} for a product of {SINGULAR_PARAMETERS} parameters; {volume[2]:.0f} and {as_text[0]} for a "
        f"prior on ±10¹⁰⁰; {volume[3]:,.0f} as a Markov chain and {as_text[1]:,} as source for {PI_BITS:,} bits of π."
    )


def experiment(settings: Settings, threads: int) -> Work[Report]:
    report = yield from occam_factors(settings)
    report = yield from two_part_codes(report, settings, threads)
    yield (yield from cases(report, settings, threads))


LAB = Lab(
    "Occam, two ways",
    "The data are n samples round an unknown θ, with noise σ, and the prior on θ has a width τ. "
    "The Occam factor is a model's evidence over the likelihood of its best fit. Once the prior is wide enough to "
    "cover what the data allow, the factor shrinks like 1/√n, and like 1/τ although the best fit stays the same. Its "
    "negative logarithm grows. A two-part code states θ to a precision δ and then the data, and the best δ shrinks "
    "like 1/√n too. In the control only the first sample depends on θ, and neither shrinks with n. The last chart "
    "adds three cases where the two prices part.",
    Settings,
    (BY_N, BY_WIDTH, PENALTY, CODE, PRECISION, CASES),
    experiment,
    threaded=True,
)
