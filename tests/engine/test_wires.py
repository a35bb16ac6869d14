"""Subtasks in three dimensions, with other seeds than the manual's."""

import itertools
import json
import math
from dataclasses import replace
from statistics import fmean

import naive
import networkx as nx
import numpy as np
import pytest
from samples import DATA

from levinscope import engine
from levinscope.engine import InputError
from levinscope.engine.core.result_files import as_json, read_result
from levinscope.engine.documents import open_document
from levinscope.engine.slim.formats import as_node_link
from levinscope.engine.slim.learning.placing import SITES, settled, wire_used
from levinscope.engine.slim.learning.subtasks import spread_of
from levinscope.engine.slim.learning.wires import WIRE_COST


@pytest.fixture(scope="module")
def result():
    return engine.slim_wires(layouts=5, seed=20, rounds=3)


def graph_of(net):
    return nx.node_link_graph(as_node_link(net), edges="edges")


def is_right(net):
    return all(naive.solves(graph_of(net), example, net.time_limit) for example in net.examples)


def test_paying_for_wire_gathers_subtasks_and_the_control_is_at_chance(result):
    for free, paid in result.compared:
        assert paid.relative_spread < min(0.97, free.relative_spread) and paid.wire < free.wire
        assert is_right(free.net) and is_right(paid.net)
    assert fmean(free.relative_spread for free, _ in result.compared) == pytest.approx(1, abs=0.06)
    assert "5 of 5 layouts: the claim holds" in result.summary()


def test_nets_that_do_not_gather_are_reported_as_failing(result):
    assert "the claim fails" in replace(result, nets=result.nets[::-1]).summary()


def test_the_wire_used_is_the_time_that_the_nets_episodes_pay_for(result):
    placed = result.nets[1]
    episodes = [engine.spread(graph_of(placed.net), example.inputs) for example in placed.net.examples]
    assert sum(episode.time - episode.steps for episode in episodes) == pytest.approx(placed.wire)


def test_the_shuffled_spread_is_the_mean_over_shuffles(result):
    placed, rng = result.nets[1], np.random.default_rng(0)
    neurons = sorted(set().union(*placed.members))
    shuffles = [
        dict(zip(neurons, rng.permutation(np.take(placed.best.sites, neurons)), strict=True)) for _ in range(200)
    ]
    spreads = [spread_of([site[neuron] for neuron in used]) for site in shuffles for used in placed.members]
    assert fmean(spreads) == pytest.approx(placed.shuffled_spread, rel=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_no_move_of_a_settled_neuron_saves_wire_and_pinned_ones_stay(seed):
    rng = np.random.default_rng(seed)
    uses, scattered = rng.integers(0, 9, (7, 7)) * (rng.random((7, 7)) < 0.4), rng.permutation(len(SITES))
    sites = settled(uses, scattered, np.arange(len(SITES)) < 2)
    assert list(sites[:2]) == list(scattered[:2]) and len(set(sites)) == 7
    slow = sum(uses[a, b] * round(math.dist(SITES[sites[a]], SITES[sites[b]]), 2) for a, b in np.ndindex(7, 7))
    assert wire_used(uses, sites) == pytest.approx(slow)
    for neuron, site in itertools.product(range(2, 7), set(range(len(SITES))) - set(sites[:2])):
        moved = np.where(sites == site, sites[neuron], sites)
        moved[neuron] = site
        assert wire_used(uses, moved) >= wire_used(uses, sites)


def test_two_neurons_on_one_site_are_refused(result):
    data = json.loads(json.dumps(as_json(WIRE_COST, result)))
    data["nets"][0]["best"]["sites"][:2] = [7, 7]
    with pytest.raises(InputError, match="a site of its own"):
        read_result(WIRE_COST, data)


def test_released_results_open_as_the_pairs_that_they_were():
    path = DATA / "format2" / "slim-wires.json"
    old = open_document(path)
    assert old.table == json.loads(path.read_text())["table"]
    assert old.summary().startswith("Mean wire length 17.2 with costs from distance, 17.8 without.")
    assert [is_right(net) for pair in old.pairs for net in pair.nets] == [True] * 10
    assert old.obstacle_to(replace(old.settings, layouts=2))
