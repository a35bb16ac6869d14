import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from levinscope import engine
from levinscope.assets import examples
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import last
from levinscope.engine.debugger.net import NetDebugger
from levinscope.engine.documents import open_document, read_document
from levinscope.engine.slim.climb.worlds import FIRST_TEST, FIRST_TRAINING, STAGES
from levinscope.engine.slim.episode import Circuit, Episode
from levinscope.engine.slim.formats import as_node_link
from levinscope.engine.slim.net import Connection
from levinscope.engine.slim.trials import trials
from levinscope.engine.slim.world import OVER
from levinscope.engine.slim.worlds import WORLDS, mazes


def example(name):
    return open_document(examples("nets")[name])


def run(net):
    episode = Episode(Circuit(net), ())
    episode.compile()
    return episode.result()


def share_solved(net, seeds):
    run(net)
    return np.mean([last(trials(Circuit(net.with_seed(seed))))[0].solved for seed in seeds])


@pytest.mark.parametrize(("name", "seen"), [("cartpole", [0, 1, 2, 3]), ("cartpole_blind", [0, 2])])
def test_the_pole_moves_as_it_does_in_gymnasium(name, seen):
    # Recorded from Gymnasium 1.4, with seed 7 and a push to the left in every third step.
    first = np.array([0.012509546242654324, 0.03972138091921806, 0.027568569406867027, -0.027479281648993492])
    final = np.array([0.17597970366477966, 1.21787428855896, -0.2128550410270691, -1.9844764471054077])
    state, senses, _ = WORLDS[name].begun(7)
    assert senses.tolist() == first[seen].tolist()
    assert [WORLDS[name].step(state, int(step % 3 > 0), senses) for step in range(1, 15)] == [0] * 13 + [OVER]
    assert senses == pytest.approx(final[seen], rel=1e-6)


def test_each_way_that_the_pole_ends_has_its_status_and_sentence():
    net = example("cartpole")
    drifting = [Connection("one", "right", 1), Connection("angle", "right", 5), Connection("spin", "right", 1)]
    for changed, status, words, solved in [
        (net, "world_ended", "stayed up for all 500 steps", True),
        (replace(net, connections=()), "world_ended", "fallen", False),
        (replace(net, connections=drifting), "world_ended", "left the track", False),
        (replace(net, connections=[Connection("one", "halt", 1)]), "halted", "halted before", False),
        (replace(net, time_limit=1999), "time_limit", "", False),
    ]:
        result = run(changed)
        assert (result.status, words in vars(result).get("ending", ""), share_solved(changed, [0])) == (
            status,
            True,
            solved,
        )


def test_mazes_are_trees_of_all_rooms_with_junctions_and_each_is_different():
    states = [WORLDS["mazes"].begun(seed)[0] for seed in range(40)]
    for state in states:
        cells = [divmod(cell, 17) for cell in range(17 * 17) if mazes.marked(state, mazes.OPEN, cell)]
        graph = nx.grid_2d_graph(17, 17).subgraph(cells)
        assert nx.is_tree(graph)
        assert (len(graph), sum(row % 2 and column % 2 for row, column in cells)) == (127, 64)
        assert max(degree for _, degree in graph.degree) > 2
        assert len({divmod(cell, 17) for cell in state[:2].tolist()} & set(cells)) == 2
    assert len({state.tobytes() for state in states}) == 40


@pytest.mark.parametrize("name", ["cartpole", "cartpole_blind", "mazes"])
def test_the_example_nets_solve_unseen_episodes_and_search_refuses_their_worlds(name):
    assert share_solved(example(name), range(20)) == 1
    with pytest.raises(InputError, match="slim climb"):
        engine.slim_search(name)


def test_the_seed_is_saved_and_checked():
    net = example("mazes").with_seed(5)
    assert read_document(json.dumps(as_node_link(net))) == net
    assert run(net).fired != run(net.with_seed(6)).fired
    for seed in (-1, 2**32, 0.5, "x"):
        data = as_node_link(net)
        data["graph"]["world_seed"] = seed
        with pytest.raises(InputError, match="seed must be a whole number"):
            read_document(json.dumps(data))
    with pytest.raises(InputError, match="this net is in none"):
        example("maze").with_seed(1)


def test_why_credits_only_the_senses_that_added_to_a_total():
    debugger = NetDebugger(example("cartpole"))
    right, signs = debugger.net.index["right"], set()
    for tick in range(4, 120, 4):
        debugger.go_to(tick)
        if right in debugger.moment.fired:
            debugger.select(right, None)
            levels = np.array([debugger.moment.old[source] for source in debugger.circuit.source])
            assert debugger.reason.wires.tolist() == (levels > 0).tolist()
            signs |= set(np.sign(levels))
    assert signs == {-1, 1}


@pytest.mark.parametrize("name", ["cartpole", "cartpole_blind", "mazes"])
def test_a_climb_claims_what_the_debugger_finds_on_any_number_of_threads(name):
    result, again = (engine.slim_climb(name, rounds=2, seed=1, threads=threads) for threads in (1, 2))
    assert result.net == again.net
    for share, first in ((result.train, FIRST_TRAINING), (result.test, FIRST_TEST)):
        assert share == share_solved(result.net, range(first, first + STAGES[1]))


@pytest.mark.parametrize(("name", "rounds"), [("cartpole", 5), ("cartpole_blind", 10), ("mazes", 12)])
def test_a_climb_solves_episodes_that_it_has_not_seen(name, rounds):
    assert share_solved(engine.slim_climb(name, rounds=rounds, seed=2).net, range(40)) >= 0.95


def test_a_climb_solves_the_one_maze():
    result = engine.slim_climb("maze", rounds=5)
    assert (result.solved, result.test, run(result.net).ending) == (True, None, "The net has halted on the goal.")
