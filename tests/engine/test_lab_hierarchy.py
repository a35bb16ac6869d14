import itertools
import math
from collections import Counter

import numpy as np
import pytest

from levinscope.engine.core.jobs import last
from levinscope.engine.labs import hierarchy
from levinscope.engine.labs.lab import Report
from levinscope.engine.labs.models.grammar import random_grammar, uncorrelated_grammar
from levinscope.engine.labs.models.grammar_learners import DEEP, SHALLOW, UNCORRELATED
from levinscope.engine.labs.models.needs import needs_text, usual_need


def class_of(grammar, symbols):
    for level in grammar.rules[::-1].tolist():
        parents = {tuple(pair): parent for parent, pairs in enumerate(level) for pair in pairs}
        symbols = [parents[pair] for pair in zip(symbols[::2], symbols[1::2], strict=True)]
    return symbols[0]


def entropy(values):
    return -sum(count / len(values) * math.log2(count / len(values)) for count in Counter(values).values())


@pytest.mark.parametrize("make", [random_grammar, uncorrelated_grammar])
@pytest.mark.parametrize(("levels", "m"), [(2, 5), (3, 3)])
def test_the_information_is_that_of_a_table_of_every_input(make, levels, m):
    rng = np.random.default_rng(5)
    grammar = make(levels, m, rng)
    inputs = list(itertools.product(range(m), repeat=2**levels))
    classes = [class_of(grammar, each) for each in inputs]
    for size in range(1, 2**levels + 1):
        places = rng.permutation(2**levels)[:size].tolist()
        seen = [tuple(each[place] for place in places) for each in inputs]
        expected = entropy(seen) + entropy(classes) - entropy(list(zip(seen, classes, strict=True)))
        assert grammar.information(places) == pytest.approx(expected, abs=1e-9)
    drawn = grammar.examples(50, rng)
    assert [class_of(grammar, each) for each in drawn.inputs.tolist()] == drawn.labels.tolist()


@pytest.mark.parametrize("m", range(4, 9))
@pytest.mark.parametrize("levels", range(2, 7))
def test_no_few_inputs_tell_of_the_class_in_an_uncorrelated_grammar(levels, m):
    rng = np.random.default_rng([levels, m])
    plain, control = random_grammar(levels, m, rng), uncorrelated_grammar(levels, m, rng)
    pairs = itertools.combinations(range(min(2**levels, 16)), 2)
    parts = [[0], [0, 2], *pairs, *(rng.permutation(2**levels)[:3].tolist() for _ in range(10))]
    assert {control.information(places) for places in parts} == {0}
    assert max(plain.information(places) for places in parts[:5]) > 0


def test_only_the_whole_input_tells_of_the_class_in_an_uncorrelated_grammar():
    grammar = uncorrelated_grammar(3, 4, np.random.default_rng(1))
    assert {grammar.information(places) for places in itertools.combinations(range(8), 7)} == {0}
    assert grammar.information(range(8)) == 2


def test_it_takes_both_depth_and_correlations_to_learn():
    settings = hierarchy.Settings(most_samples=2048, steps=300, seed=20)
    report = last(hierarchy.experiment(settings, Report(), 1))
    assert usual_need(hierarchy.needs_of(report, DEEP, settings))
    for control in (SHALLOW, UNCORRELATED):
        assert hierarchy.needs_of(report, control, settings) == [None] * 5
    assert min(report.by_seed(hierarchy.CURVES, UNCORRELATED.name)[2048]) > 0.68
    assert set(report.by_seed(hierarchy.INFORMATION, "uncorrelated").values()) == {(0,) * 5}
    assert min(map(min, report.by_seed(hierarchy.INFORMATION, "random").values())) > 0
    assert report.findings[-1].startswith("Without correlations its error is still")


def test_a_run_that_learns_nothing_claims_nothing():
    report = last(hierarchy.experiment(hierarchy.Settings(most_samples=128, steps=10), Report(), 1))
    assert "cannot tell" in report.findings[-1]


@pytest.mark.parametrize(
    ("needs", "text"),
    [
        ([8, 8], "8 with every seed"),
        ([32, 8, 16], "16 (8 to 32)"),
        ([None, 8, 16], "16 (8 to 16, but not reached by 1 of 3 seeds)"),
        ([None, 8], "not reached by 1 of 2 seeds (otherwise 8)"),
        ([None], "not reached by any seed"),
    ],
)
def test_a_seed_that_never_got_there_counts_against_the_median(needs, text):
    assert needs_text(needs) == text
