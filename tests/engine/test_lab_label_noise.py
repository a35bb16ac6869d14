"""The lab on noisy labels: its finding on other seeds than the default, and its verdicts where the effect is absent."""

from statistics import median

import numpy as np
import pytest

from levinscope.engine.core.jobs import last
from levinscope.engine.labs import label_noise as lab
from levinscope.engine.labs.lab import Report


def test_the_climb_and_decay_avoid_the_overfitting_that_the_control_shows():
    settings = lab.Settings(rows=200, most_noise=20, levels=2, steps=100, seeds=3, seed=40)
    report = last(lab.experiment(settings, threads=1))
    for rule, finding in zip(lab.RULES, report.findings, strict=True):
        test, overfitting, size = (
            {name: median(report.by_seed(plot, name)[20]) for name in lab.LEARNERS} for plot in rule.plots()
        )
        assert max(overfitting[lab.CLIMBED], overfitting[lab.REGULARIZED]) < 15 < overfitting[lab.CONTROL]
        assert min(test[lab.CLIMBED], test[lab.REGULARIZED]) > test[lab.CONTROL] + 3
        assert size[lab.CLIMBED] < size[lab.REGULARIZED] / 5
        assert "as claimed" in finding


@pytest.mark.parametrize(
    ("climbed", "control", "verdict"), [(3, 40, "as claimed"), (30, 40, "fails"), (0, 2, "not put to the test")]
)
def test_the_verdict_follows_the_measurements(climbed, control, verdict):
    report, rule = Report(), lab.RULES[0]
    for plot in rule.plots():
        for name, y in zip(lab.LEARNERS, (climbed, 5, control), strict=True):
            report = report.plus_median(plot, name, 0, [1] * 3).plus_median(plot, name, 30, [y] * 3)
    assert verdict in lab._overfitting(report, rule)
    assert lab._against(lab.REGULARIZED, report, rule) == f"{'wins' if climbed > 5 else 'loses'} at 30% noise"
    assert lab._against(lab.CLIMBED, report, rule) == "neither wins nor loses"


def test_decay_adds_the_slope_of_half_the_squared_weights():
    x, labels = np.random.default_rng(0).normal(size=(20, lab.INPUTS)), np.arange(20) % 2
    plain, decaying = (lab.DecayingNetwork(4, decay, 0) for decay in (0, 0.5))
    added = [b - a for a, b in zip(plain.gradients(x, labels)[1], decaying.gradients(x, labels)[1], strict=True)]
    for slope, wanted in zip(added, [*(weights / 2 for weights in plain.weights), 0, 0], strict=True):
        assert slope == pytest.approx(wanted, abs=1e-6)
