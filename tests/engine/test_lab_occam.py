import math

import numpy as np
import pytest
from scipy import integrate, stats

from levinscope import engine
from levinscope.engine.core.jobs import last
from levinscope.engine.labs import occam
from levinscope.engine.labs.models import one_parameter as model


@pytest.fixture(scope="module")
def report():
    return engine.lab_occam(samples=400, noise=0.3, prior_width=2, seed=11).report


def exponents(report, plot, series, least=0):
    by_seed = {x: values for x, values in report.by_seed(plot, series).items() if x >= least}
    return np.polyfit(np.log(list(by_seed)), np.log(list(by_seed.values())), 1)[0]


def test_the_factor_shrinks_with_n_and_with_the_width_but_the_controls_does_not(report):
    assert exponents(report, occam.BY_N, "measured", 64) == pytest.approx([-0.5] * 5, abs=0.02)
    assert exponents(report, occam.BY_N, "control", 64) == pytest.approx([0] * 5, abs=0.02)
    assert exponents(report, occam.BY_WIDTH, "measured", 20) == pytest.approx([-1] * 5, abs=0.02)
    for plot, series in ((occam.BY_N, "as n grows"), (occam.BY_WIDTH, "as τ grows")):
        factors = report.points(plot, "measured")
        assert factors == pytest.approx(report.points(plot, "exact"))
        assert list(report.points(occam.PENALTY, series).values()) == pytest.approx(-np.log(list(factors.values())))


def test_the_best_precision_shrinks_as_derived_but_the_controls_does_not(report):
    assert exponents(report, occam.PRECISION, "measured") == pytest.approx([-0.5] * 5, abs=0.04)
    assert exponents(report, occam.PRECISION, "control") == pytest.approx([0] * 5, abs=0.04)
    for n, best in report.points(occam.PRECISION, "measured").items():
        assert best == pytest.approx(0.3 * math.sqrt(12 / n), rel=0.25)
        assert not np.isclose(model.precisions(0.3), 0.3 * math.sqrt(12 / n)).any()
    assert report.points(occam.CODE, "measured") == pytest.approx(report.points(occam.CODE, "expected"), abs=0.3)


def test_volume_and_description_part_in_three_cases_and_no_formula_is_drawn_as_measured(report):
    volume = report.points(occam.CASES, "by volume")
    description = [row.y for row in report.rows if (row.chart, row.kind) == (occam.CASES.title, "theory")][::2]
    gaps = [volume[case] - description[case] for case in range(4)]
    assert abs(gaps[0]) < 4 and gaps[1] < -30 and gaps[2] > 100 and gaps[3] > 40_000
    assert volume[2] == pytest.approx(math.log2(2e100 / math.sqrt(2 * math.pi * 0.3**2 / 400)))
    assert [(row.chart, row.x) for row in report.rows if row.kind != "theory" and len(row.by_seed) != 5] == [
        (occam.CASES.title, 3)  # π has no seeds
    ]
    assert int(occam.pi_digits(50), 2) == int(math.pi * 2**48)


@pytest.mark.parametrize("seed", range(3))
def test_the_penalty_is_that_of_the_densities_themselves(seed):
    rng = np.random.default_rng(seed)
    x, noise, width = rng.normal(size=5), *rng.uniform(0.5, 2, 2)
    y = rng.normal(x, noise)
    fit = model.fitted(x, y, noise)

    def likelihood(theta):
        return stats.norm.pdf(y, theta * x, noise).prod()

    evidence = integrate.quad(lambda theta: likelihood(theta) * stats.norm.pdf(theta, 0, width), -12, 12, epsabs=0)[0]
    assert model.penalty(fit, width) == pytest.approx(-math.log(evidence / likelihood(fit.estimate)))


def test_a_prior_that_misses_the_data_by_far_still_integrates():
    report = last(occam.occam_factors(occam.Settings(mean=100, noise=0.01, prior_width=0.01)))
    assert all(math.isfinite(row.y) and row.y > 0 for row in report.rows)
    fit = model.Fit(100, 1e9)
    assert model.penalty(fit, 0.01) == pytest.approx(model.exact_penalty(fit, 0.01), abs=1e-4)
