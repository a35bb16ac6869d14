import itertools
import math

import numpy as np
import pytest

from levinscope.engine.core.jobs import last
from levinscope.engine.labs import lab_named
from levinscope.engine.labs.models.tree_prior import posterior, random_tree
from levinscope.engine.labs.pac_bayes import BOUND, CASES, ERROR


def every_tree(size, leaf_chance):
    """The table and the prior probability of each."""
    if size == 1:
        return [((0,), 0.5), ((1,), 0.5)]
    pairs = itertools.product(every_tree(size // 2, leaf_chance), repeat=2)
    forks = [(left + right, (1 - leaf_chance) * p * q) for (left, p), (right, q) in pairs]
    return [((label,) * size, leaf_chance / 2) for label in (0, 1)] + forks


@pytest.mark.parametrize("leaf_chance", [0, 0.3, 0.5])
def test_the_posterior_is_that_of_listing_every_tree(leaf_chance):
    tables, chances = map(np.array, zip(*every_tree(8, leaf_chance), strict=True))
    rng = np.random.default_rng(2)
    for n in range(1, 20):
        table, seen = random_tree(3, rng.integers(1, 5), rng), rng.integers(8, size=n)
        fitting = chances * (tables[:, seen] == table[seen]).all(axis=1)
        divergence, ones = posterior(table, seen, leaf_chance)
        assert divergence == pytest.approx(-math.log(fitting.sum()))
        assert ones == pytest.approx(fitting @ tables / fitting.sum())


@pytest.mark.parametrize("seed", [9, 300])
def test_the_bound_holds_and_is_of_use_only_for_simple_labels_under_a_simple_prior(seed):
    method = lab_named("pac-bayes").method
    report = last(method.work(method.read_settings({"seed": seed, "largest": 1024}))).report
    bounds, errors = ([report.by_seed(case.plot, name) for case in CASES] for name in (BOUND, ERROR))
    for bound, error in zip(bounds, errors, strict=True):
        assert (np.array([*error.values()]) <= np.array([*bound.values()])).all()
    assert max(bounds[0][1024]) < 0.06
    assert min(errors[1][1024] + errors[2][1024]) > 0.45
