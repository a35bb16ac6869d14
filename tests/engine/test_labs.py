import numpy as np
import pytest
from quick import QUICK

from levinscope.engine import InputError
from levinscope.engine.core.jobs import last
from levinscope.engine.labs import gradient, lab_named
from levinscope.engine.labs.network import Network


def report_of(name, **typed):
    method = lab_named(name).method
    return last(method.work(method.read_settings(typed))).report


def finite_differences(loss, array):
    slopes = np.zeros_like(array)
    for index in np.ndindex(array.shape):
        for sign in (1, -1):
            array[index] += sign * 1e-6
            slopes[index] += sign * loss() / 2e-6
            array[index] -= sign * 1e-6
    return slopes


@pytest.mark.parametrize("shapes", [[(8, 5), (5, 3)], [(2, 3), (6, 3), (6, 4), (4, 3)]], ids=["dense", "tree"])
def test_the_nets_gradients(shapes):
    rng = np.random.default_rng(0)
    net, x, labels = Network(shapes, rng, np.float64), rng.standard_normal((7, 8)), rng.integers(3, size=7)
    for bias in net.biases:
        bias += rng.random(len(bias)) / 4
    for parameter, slopes in zip(net.parameters, net.gradients(x, labels)[1], strict=True):
        assert slopes == pytest.approx(finite_differences(lambda: net.gradients(x, labels)[0], parameter), abs=1e-7)


def test_the_linear_gradient():
    rng = np.random.default_rng(1)
    arguments = rng.random(4), rng.random((3, 4)), rng.random(3)
    slopes = finite_differences(lambda: gradient.loss_and_gradient(*arguments)[0], arguments[0])
    assert gradient.loss_and_gradient(*arguments)[1] == pytest.approx(slopes, abs=1e-7)


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("occam", {"noise": "0"}, "from 0.01"),
        ("occam", {"nois": "1"}, "did you mean"),
        ("regret", {"bits": "012"}, "character 3"),
    ],
)
def test_bad_settings_are_refused(name, typed, cause):
    with pytest.raises(InputError, match=cause):
        lab_named(name).method.read_settings(typed)


@pytest.mark.parametrize("name", ["parity", "hierarchy", "depth", "grokking"])
def test_a_long_lab_resumes_without_doing_its_work_again(name):
    method = lab_named(name).method
    settings = method.read_settings(QUICK[method.command])
    moments = list(method.work(settings))
    late = moments[len(moments) * 4 // 5]
    resumed = list(method.work(settings, earlier=late))
    assert resumed[-1] == moments[-1] and len(resumed) < len(moments) / 2
