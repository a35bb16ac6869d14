import itertools
import math

import naive
import numpy as np
import pytest
from quick import QUICK

from levinscope.engine import InputError
from levinscope.engine.core.jobs import last
from levinscope.engine.labs import function_map, gradient, kraft, lab_named, occam, parity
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


@pytest.mark.parametrize(("samples", "noise"), [(10, 1), (400, 0.3)])
def test_the_closed_form_is_the_integral_and_the_best_precision_is_as_derived(samples, noise):
    report = report_of("occam", samples=samples, noise=noise)
    assert report.points(occam.BY_N, "integrated") == pytest.approx(report.points(occam.BY_N, "closed form"), abs=1e-6)
    lengths = report.points(occam.CODE, "by rounding")
    assert min(lengths, key=lengths.get) == pytest.approx(math.sqrt(12 * noise**2 / samples))
    volume, description = (report.points(occam.CASES, name) for name in ("by volume", "by description"))
    assert [volume[case] > description[case] for case in range(3)] == [True, True, False]
    assert int(occam.pi_digits(50), 2) == int(math.pi * 2**48)


def test_intervals_are_disjoint_and_as_wide_as_the_programs_are_likely():
    found = list(kraft.intervals(4))
    assert all(a + width <= b + 1e-15 for (_, a, width), (_, b, _) in itertools.pairwise(found))
    assert sum(width for _, _, width in found) <= 1
    every = naive.search([0] * 100, [], 4, "output", 1)[1]
    assert {cells: width for cells, _, width in found} == pytest.approx({tuple(fit[0]): fit[5] for fit in every})


def test_counting_needs_fewest_samples_and_the_kernel_grows_fastest():
    assert (parity.counting_bound(100, 5), round(math.comb(100, 5), -6)) == (33, 7.5e7)
    report = report_of("parity", largest=22)
    points = {name: report.points(parity.SAMPLES, name) for name in parity.LEARNERS}
    assert all(min(points, key=lambda name, d=d: points[name][d]) == "counting" for d in points["counting"])
    assert max(points, key=lambda name: parity.slope(points[name])) == "fixed kernel"


def test_probability_falls_with_complexity_for_nets_and_programs():
    assert [function_map.phrases(bits) for bits in ("0001101001000101", "0000", "0")] == [6, 2, 1]
    report = report_of("function-map", nets=20_000, programs=3_000_000)
    for plot in function_map.LAB.plots:
        edge = report.points(plot, "likeliest")
        assert np.polyfit(list(edge), np.log(list(edge.values())), 1)[0] < 0
    for row in (row for row in report.rows if row.program):
        weights = naive.run(row.opened.listing().cells, **vars(row.opened.machine))["weights"]
        assert "".join(str(int(weight > 0)) for weight in weights) == row.label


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
