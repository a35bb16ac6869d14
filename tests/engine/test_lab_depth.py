import pytest

from levinscope.engine.core.jobs import last
from levinscope.engine.labs import depth
from levinscope.engine.labs.lab import Report
from levinscope.engine.labs.models.grammar import samples_by_correlation, samples_by_length
from levinscope.engine.labs.models.grammar_learners import Learner
from levinscope.engine.labs.seeds import over_seeds


@pytest.fixture(scope="module")
def report():
    return last(depth.experiment(depth.Settings(deepest=3, most_samples=8192, steps=300, seed=30), Report(), 1))


@pytest.mark.parametrize("name", ["deep", "clustering"])
def test_the_need_grows_like_the_correlations_estimate_and_not_like_the_length(report, name):
    assert [samples_by_length(levels, 4) for levels in (2, 3)] == [64, 96]
    assert [samples_by_correlation(levels, 4) for levels in (2, 3)] == [64, 256]
    needs = report.points(depth.NEEDED, name)
    assert 2.5 < needs[3] / needs[2] < 9


def test_what_was_never_reached_is_counted_and_not_drawn_as_a_need(report):
    assert report.points(depth.MISSED, "deep, uncorrelated")[3] == 5
    for name in depth.NAMES:
        reached = {levels for levels, missed in report.points(depth.MISSED, name).items() if not missed}
        assert set(report.points(depth.NEEDED, name)) == reached
    assert "L = 3: not reached by any seed" in report.findings[1]


@pytest.mark.parametrize(("threshold", "need"), [(1, 8), (64, 64), (65, 91), (950, 1000), (1001, None)])
def test_bisection_finds_the_first_size_that_is_enough(threshold, need):
    def error(training, *_):
        yield
        return float(len(training.labels) < threshold)

    settings = depth.Settings(most_samples=1000, seeds=1)

    def measured():
        learner = Learner("step", error)
        yield (yield from over_seeds([], settings, lambda seed: depth.samples_needed(learner, 2, settings, seed), 1))

    assert last(measured())[0].need == need
