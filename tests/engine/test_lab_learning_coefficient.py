from statistics import median

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import norm

from levinscope.engine.core.jobs import last
from levinscope.engine.labs import lab_named
from levinscope.engine.labs.learning_coefficient import CORRECTED, RAW, SLOPES
from levinscope.engine.labs.models.free_energy import MODELS, Sums, free_energy

FUNCTIONS = (lambda a, b, x: a * x + b, lambda a, b, x: a * b * x, lambda a, b, x: a * b * b * x)


@pytest.mark.parametrize(("model", "function"), list(zip(MODELS, FUNCTIONS, strict=True)))
def test_the_free_energy_is_that_of_a_plain_grid_over_both_parameters(model, function):
    xs, ys = np.random.default_rng(5).standard_normal((2, 12))
    grid, spacing = np.linspace(-6, 6, 801, retstep=True)
    a, b = grid[:, None], grid[None, :]
    gained = sum(y**2 - (y - function(a, b, x)) ** 2 for x, y in zip(xs, ys, strict=True)) / 2
    plain = -logsumexp(gained + norm.logpdf(a) + norm.logpdf(b), b=spacing**2)
    assert free_energy(model, Sums().plus(xs[:5], ys[:5]).plus(xs[5:], ys[5:])) == pytest.approx(plain, abs=2e-3)


def test_the_quadrature_meets_the_regular_models_closed_form_at_the_largest_n():
    n = 2**26
    sums = Sums(n, 5000.0, -20_000.0, n + 9000.0, 12_000.0)
    precision, pull = np.array([[1 + sums.xx, sums.x], [sums.x, 1 + n]]), np.array([sums.xy, sums.y])
    exact = (np.linalg.slogdet(precision)[1] - pull @ np.linalg.solve(precision, pull)) / 2
    assert free_energy(MODELS[0], sums) == pytest.approx(exact, abs=1e-6)


@pytest.mark.parametrize("seed", [100, 7000])
def test_only_the_regular_model_has_the_slope_of_half_its_parameters(seed):
    method = lab_named("learning-coefficient").method
    report = last(method.work(method.read_settings({"seed": seed, "largest": 2**19}))).report
    raw, corrected = ([*map(median, report.by_seed(SLOPES, name).values())] for name in (RAW, CORRECTED))
    assert corrected == pytest.approx([1, 0.5, 0.25], abs=0.07)
    assert abs(raw[1] - 0.5) > abs(corrected[1] - 0.5)
