from statistics import median

import numpy as np
import pytest
from quick import QUICK
from trials import returned

from levinscope.engine.core.jobs import last
from levinscope.engine.labs import circuit_prior, lab_named
from levinscope.engine.labs.circuit_prior import EXACT, FROZEN, KERNEL, PRIOR, name_of
from levinscope.engine.labs.models.net_posterior import Chain, inputs_for, nngp
from levinscope.engine.labs.models.parity_learners import Parity, tell
from levinscope.engine.labs.models.parity_scaling import CURVES, SAMPLES, slopes
from levinscope.engine.labs.models.shallow_net import outputs_of

METHOD = lab_named("circuit-prior").method


@pytest.fixture(scope="module")
def report():
    return last(METHOD.work(METHOD.read_settings({"largest": 28, "widest": 64, "trajectories": 30, "seed": 70}))).report


@pytest.mark.parametrize("width", [16, 64])
def test_the_posterior_needs_fewer_samples_than_its_kernel_and_they_grow_more_slowly(report, width):
    assert 2 * max(report.by_seed(SAMPLES, name_of(width))[28]) < min(report.by_seed(SAMPLES, KERNEL)[28])
    assert median(slopes(report, name_of(width))) + 0.3 < median(slopes(report, KERNEL))


def test_the_gain_goes_when_the_hidden_weights_are_frozen(report):
    assert report.points(CURVES, name_of(16))[112] > 0.9 > 0.65 > max(report.by_seed(CURVES, FROZEN)[112])


def test_the_prior_has_the_nngps_covariance(report):
    sampled = report.points(PRIOR, "sampled")
    assert list(sampled.values()) == pytest.approx(nngp(np.array(list(sampled))), abs=0.04)


def test_with_no_data_the_sampler_comes_back_to_the_prior():
    chain, none = Chain.from_prior(10, 512, np.random.default_rng(3)), np.zeros((0, 10), np.float32)
    chain.weights *= 3
    list(chain.sample(none, none[:, 0].copy(), none, 200))
    assert chain.weights.std() == pytest.approx(1, abs=0.03)


def test_with_frozen_hidden_weights_the_sampler_finds_the_exact_posterior(report):
    means, deviations = (report.points(EXACT, name) for name in ("mean", "deviation"))
    assert list(means.values()) == pytest.approx(list(means), abs=0.15 * max(deviations))
    assert list(deviations.values()) == pytest.approx(list(deviations), rel=0.1)


def test_with_free_hidden_weights_the_sampler_agrees_with_weighted_draws_from_the_prior():
    rng, asked = np.random.default_rng(5), np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]], np.float32)
    labels, chain = np.array([0.7, -0.5, -0.5], np.float32), Chain.from_prior(2, 2, rng)
    nets = rng.standard_normal((300_000, 4, 2))
    outputs = chain.scale * (np.maximum(inputs_for(asked) @ nets[:, :-1], 0) * nets[:, -1:]).sum(axis=2)
    likelihoods = np.exp(-((outputs[:, :3] - labels) ** 2).sum(axis=1) / (2 * chain.noise_variance))
    mean = np.average(outputs, 0, likelihoods)
    deviation = np.average((outputs - mean) ** 2, 0, likelihoods) ** 0.5
    draws = returned(chain.sample(asked[:3], labels, asked, 8000))
    assert draws.mean(axis=0) == pytest.approx(mean, abs=0.03) and abs(mean).max() > 0.2
    assert draws.std(axis=0) == pytest.approx(deviation, rel=0.12)


@pytest.mark.parametrize("width", circuit_prior.Settings().widths)
def test_a_chain_that_is_told_starts_from_the_answer(width):
    parity = Parity(40, 2, 9)
    list(tell(chain := Chain.from_prior(40, width, parity.rng()), parity))
    assert (np.sign(outputs_of(chain.weights, inputs_for(parity.tests().x))) == parity.tests().y).all()


def test_it_resumes_to_the_same_result():
    settings = METHOD.read_settings(QUICK[METHOD.command])
    moments = list(METHOD.work(settings))
    assert last(METHOD.work(settings, earlier=moments[len(moments) * 4 // 5])) == moments[-1]
