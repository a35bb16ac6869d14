"""The labs on the report's two theorems, with other seeds than the manual's."""

import itertools
import random

import pytest

from levinscope import engine
from levinscope.engine.labs import prefix_code, search_cost
from levinscope.engine.labs.prefix_code import KRAFT, NOT_RESET, PREFIXES, RESET, WITH_INPUTS
from levinscope.engine.labs.search_cost import BITS, RATIO, TIME, WORK


def test_the_searchs_work_keeps_in_step_with_a_fixed_solver_and_outruns_one_that_grows():
    report = engine.lab_search_cost(largest=32, largest_control=4, seed=20).report
    *rules, control = (rule.name for rule in search_cost.RULES)
    for rule in rules:
        work, time, ratio = (report.points(plot, rule) for plot in (WORK, TIME, RATIO))
        assert time[32] > 5 * time[4] and work[32] > 2 * work[4]
        assert ratio[32] < 2 * ratio[4]
    assert min(report.by_seed(RATIO, control)[4]) > 50 * max(report.by_seed(RATIO, control)[1])
    assert report.points(BITS, control)[4] > report.points(BITS, control)[1] + 10
    assert ["as claimed" in finding for finding in report.findings] == [True, True, False]
    assert "so it grows" in report.findings[2]


def test_a_rule_whose_constant_grows_is_reported_as_failing(monkeypatch):
    growing = search_cost.Rule("late bit", lambda bits, k: bits[-k // 4])
    monkeypatch.setattr(search_cost, "RULES", (growing,))
    assert "the claim fails" in engine.lab_search_cost(largest=8, seeds=2).summary()


def test_a_search_that_is_given_up_leaves_no_point():
    result = engine.lab_search_cost(most_work=10_000, seeds=2)
    assert {(row.series, row.x) for row in result.table} == {(search_cost.RULES[2].name, 1)}
    assert "At k = 4, 2 of 2 searches were given up" in result.findings[0]


def test_only_a_world_that_is_not_reset_breaks_the_prefix_code():
    report = engine.lab_prefix_code(episodes=600, seed=20).report
    assert min(report.by_seed(PREFIXES, NOT_RESET)[600]) > 0
    for world in (RESET, WITH_INPUTS):
        assert set(report.by_seed(PREFIXES, world)[600]) == {0}
        assert all(0 < total < 1 for total in report.by_seed(KRAFT, world)[600])
    assert "The claim holds" in report.findings[-1]


def test_a_world_of_one_cell_needs_no_reset():
    report = engine.lab_prefix_code(episodes=200, cells=1).report
    assert set(report.by_seed(PREFIXES, NOT_RESET)[200]) == {0}
    assert "not borne out" in report.findings[-1]


@pytest.mark.parametrize("seed", range(5))
def test_prefixes_against_every_pair(seed):
    rng = random.Random(seed)
    codes = {"".join(rng.choices("01", k=rng.randint(2, 7))) for _ in range(30)}
    slow = {a for a, b in itertools.permutations(codes, 2) if b.startswith(a)}
    assert sorted(code for code, _ in prefix_code.prefixes(codes)) == sorted(slow) != []
