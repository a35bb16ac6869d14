from statistics import median

import numpy as np
import pytest
from trials import returned

from levinscope.engine.core.jobs import last
from levinscope.engine.labs import lab_named, parity
from levinscope.engine.labs.lab import Report
from levinscope.engine.labs.models import parity_learners, parity_scaling, shallow_net
from levinscope.engine.labs.models.parity_learners import KernelRidge, Parity, Sgd
from levinscope.engine.labs.models.parity_scaling import CURVES, SAMPLES, Series, samples_needed, slopes


def test_sgd_that_reuses_its_samples_lies_between_counting_and_the_kernel_and_the_controls_learn_nothing():
    method = lab_named("parity").method
    report = last(method.work(method.read_settings({"largest": 20, "steps": 3000, "width": 32, "seed": 40}))).report
    order = (parity.COUNTING, parity.SGD, parity.KERNEL, parity.ONE_PASS)
    counting, sgd, kernel, one_pass = (report.by_seed(SAMPLES, name)[20] for name in order)
    assert max(counting) < min(sgd) and 2 * max(sgd) < min(kernel) and max(kernel) < min(one_pass)
    counting, sgd, kernel = (median(slopes(report, name)) for name in order[:3])
    assert counting + 0.3 < sgd < kernel - 0.3
    assert "SGD needs fewer samples" in report.findings[0]
    assert min(report.by_seed(CURVES, parity.SGD)[1500]) > 0.95
    assert all(max(report.by_seed(CURVES, name)[1500]) < 0.6 for name in (parity.FROZEN, parity.SHUFFLED))


def test_the_counting_bound():
    assert parity_scaling.counting_bound(100, 5) == 33


@pytest.mark.parametrize("threshold", [1, 2, 7, 100, 499, 500, 501])
@pytest.mark.parametrize("guess", [1, 30, 9000])
def test_the_search_finds_a_known_threshold(threshold, guess):
    def learner(problem, count):
        yield
        return problem.tests().y * (count >= threshold)

    found = returned(samples_needed(Series("", learner, 500), Parity(4, 2, 0), guess))
    assert found is None if threshold > 500 else threshold <= found <= threshold * parity_scaling.PRECISION


def test_a_difference_is_claimed_only_where_the_seeds_do_not_overlap():
    report = Report()
    for d in (10, 20, 40):
        report = report.plus_median(SAMPLES, "a", d, [d, 2 * d * d]).plus_median(SAMPLES, "b", d, [d**1.5] * 2)
    assert slopes(report, "a") == pytest.approx([1, 2])
    text = parity_scaling.against(report, "a", "b")
    assert "about as many" in text and "cannot be told" in text


def test_the_kernel_in_blocks_is_ridge_regression():
    problem = Parity(14, 2, 3)
    (x, y), asked = problem.samples(2 * parity_learners.BLOCK + 9), problem.tests().x.astype(float)
    gram = (1 + x.astype(float) @ x.T / 14) ** 3 + parity_learners.RIDGE * np.eye(len(x))
    expected = (1 + asked @ x.T / 14) ** 3 @ np.linalg.solve(gram, y)
    assert returned(KernelRidge(lambda overlap: (1 + overlap) ** 3)(problem, len(x))) == pytest.approx(
        expected, abs=0.01
    )


@pytest.mark.parametrize(("d", "width", "first_row"), [(3, 5, 0), (6, 33, 0), (5, 4, 6)])
def test_a_step_of_sgd_follows_the_slope_of_the_hinge_loss(d, width, first_row):
    x, y = Parity(d, 2, width).samples(7)
    inputs, weights = shallow_net.with_bias(x, 1), shallow_net.prior_weights(d, width, np.random.default_rng(d)) / 2

    def loss(at):
        return np.maximum(0, 1 - y * (np.maximum(inputs @ at[:-1], 0) @ at[-1])).mean() + 0.2 * (at**2).sum() / 2

    expected = weights.astype(float)
    for index in np.ndindex(weights.shape):
        nudge = np.zeros(weights.shape)
        nudge[index] = 1e-6 * (index[0] >= first_row)
        expected[index] -= 0.1 * (loss(weights + nudge) - loss(weights - nudge)) / 2e-6
    shallow_net.descend(weights, inputs, y, 0.1, 0.2, first_row, shallow_net.Scratch.for_batches(7, weights))
    assert weights == pytest.approx(expected, abs=1e-5)


def test_sgd_that_diverges_is_given_up():
    series = Series("", Sgd(steps=500, rate=2, decay=0, width=128), 100)
    assert returned(samples_needed(series, Parity(20, 3, 0), 50)) is None
