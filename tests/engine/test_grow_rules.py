"""Incremental search with prediction's proposers, and how it tells a rule from a list."""

import json

import naive
import numpy as np
import pytest

from levinscope.engine import grow, search
from levinscope.engine.core.jobs import last
from levinscope.engine.core.result_files import as_json, read_result
from levinscope.engine.machine.compiler.tapes import tapes_of
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.step import blank_tape
from levinscope.engine.searches.grow.genome import LONGEST_TAPE, MOST_INSTRUCTIONS, lay_out
from levinscope.engine.searches.grow.method import GROW
from levinscope.engine.searches.grow.results import Grown, GrowSettings, Growth
from levinscope.engine.searches.grow.seeds import genome_of
from levinscope.engine.searches.grow.vocabulary import vocabulary_of

DOUBLING = [7, 1, 8, -1, 4, -1, -1, -1, 1, -1, 2, 4]
LIST = [1, 8, 1, 9, 1, 1, 1, 10, 2, 4, 16]


def verdicts(result):
    heads, rows, _ = result.solutions_table().for_reading()
    return {row[0]: row[heads.index("Verdict")] for row in rows}


@pytest.mark.parametrize("keep", [1, 20])
def test_a_rule_is_the_headline_although_a_list_has_fewer_cells(keep):
    result = grow([2, 4, 8, 16], rounds=1, keep=keep)
    assert "goes on 32,64" in result.summary()
    assert result.found()[0].continuation(2) == [32, 64]
    lengths = [len(each.program) for each in result.solutions]
    assert lengths == sorted(lengths)


def test_only_a_rule_gets_the_tick():
    roundabout = [7, 2, 8, -2, 4, -2, -2, -2, 1, -2, 2, 4, 99, 99]
    found = [Grown(cells, 6, True) for cells in (LIST, DOUBLING, roundabout)]
    settings = GrowSettings((2, 4, 8, 16))
    labels = list(verdicts(Growth(settings, solutions=found)).values())
    assert labels == ["✓ matches", "stores the numbers", "matches, but long"]
    assert "no rule found" in Growth(settings, solutions=found[:1]).summary()
    found_by_levin = verdicts(search([1, 2, 3], 8))
    assert found_by_levin["1,1,7,2,1,3,2,3"] == "stores the numbers"
    assert found_by_levin["7,1,8,-1,1,-1,2,2"] == "✓ matches"


def test_the_proposers_see_no_weight_beyond_the_examples():
    cubes = [n**3 + 17 * n for n in range(1, 11)]
    right, other = (grow([*cubes[:7], *rest], examples="first:7", rounds=1) for rest in (cubes[7:], [5, 5, 5]))
    assert right.best_first[0].generalizes
    assert [each.program for each in right.best_first] == [each.program for each in other.best_first]


def test_it_resumes_between_and_within_the_proposers_rounds():
    settings = GROW.read_settings({"target": "3,10,29,66,127,218", "rounds": 2, "seconds": 600})
    results = list(GROW.work(settings))
    places = {(now.proposed, now.rounds): now for now in results if not now.finished}
    for place in [(1, 0), (1, 1)]:
        reopened = read_result(GROW, json.loads(json.dumps(as_json(GROW, places[place]))))
        assert last(GROW.work(settings, earlier=reopened)) == results[-1]


@pytest.mark.parametrize(
    "sketch",
    [
        "a, b = 3, 700\nwhile True:\n    print(a)\n    a, b = b, a + b",
        "n = 27\nwhile True:\n    print(n)\n    if n % 2:\n        n = 3 * n + 1\n    else:\n        n //= 2",
    ],
)
def test_a_seed_writes_what_its_tape_does(sketch):
    machine = Machine("extended", 10, 15)
    cells = tapes_of(sketch, machine)[0]
    tape, addresses = blank_tape(LONGEST_TAPE, 10), np.zeros(MOST_INSTRUCTIONS + 1, np.int64)
    length = lay_out(vocabulary_of(machine), genome_of(cells, machine).as_array(), tape, addresses, True)
    assert naive.run(tape[:length].tolist(), **vars(machine))["weights"] == naive.run(cells, **vars(machine))["weights"]


@pytest.mark.parametrize("cells", [[], [3], [1, 0, 2, 1], [1, 9, 2, 0], [7, 5, 7, 5, 1, -9, 2, 4]])
def test_a_tape_that_no_genome_can_hold_is_no_seed(cells):
    assert genome_of(cells, Machine()) is None
