import numpy as np
import pytest

from levinscope.engine.core.jobs import last
from levinscope.engine.labs import random_labels as lab


@pytest.fixture(scope="module")
def report():
    return last(lab.experiment(lab.Settings(samples=1500, steps=450, seed=40), 1))


def test_both_labellings_are_fitted_and_only_the_true_one_generalizes(report):
    assert all(report.points(lab.TRAINING, labels)[450] > 0.99 for labels in (lab.TRUE, lab.RANDOM))
    assert report.points(lab.TEST, lab.TRUE)[450] > 0.9
    assert max(report.by_seed(lab.TEST, lab.RANDOM)[450]) < 0.32
    assert report.findings[0].startswith("The net fits both, and generalizes")


@pytest.mark.parametrize("plot", [lab.SIMILARITY, lab.WITHIN], ids=["whole", "within"])
def test_only_true_labels_bring_two_nets_last_layers_together(report, plot):
    true, *controls = (report.by_seed(plot, kind)[2] for kind in (lab.TRUE, lab.RANDOM, lab.UNTRAINED))
    assert min(true) > 0.6 > max(map(max, controls))


def test_a_net_that_is_too_small_is_said_not_to_fit():
    assert "does not fit" in last(lab.experiment(lab.Settings(width=2, steps=10, seeds=2), 1)).findings[0]


def test_cka_is_the_cosine_of_the_centred_gram_matrices():
    rng = np.random.default_rng(3)
    first, second = rng.random((30, 5)), rng.random((30, 8))
    centring = np.eye(30) - 1 / 30
    a, b = ((centring @ each @ each.T @ centring).ravel() for each in (first, second))
    assert lab.linear_cka(first, second) == pytest.approx(a @ b / np.sqrt((a @ a) * (b @ b)))
    assert lab.linear_cka(first, 3 * first @ np.linalg.qr(rng.random((5, 5)))[0] + 1) == pytest.approx(1)
    assert lab.linear_cka(first, np.ones((30, 2))) == 0


@pytest.mark.parametrize("samples", [16, 16_384])
def test_no_input_comes_twice(samples):
    training, test = lab.examples(samples, np.random.default_rng(4))
    assert len({row.tobytes() for row in (*training.inputs, *test.inputs)}) == samples + 1000
