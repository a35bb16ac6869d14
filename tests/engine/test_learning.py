import itertools
import math
import random
from dataclasses import replace

import naive
import networkx as nx
import pytest
from samples import DATA, random_inputs, random_net, rows

from levinscope import engine
from levinscope.engine import InputError
from levinscope.engine.core.jobs import last
from levinscope.engine.documents import read_document
from levinscope.engine.slim import edits
from levinscope.engine.slim.episode import Circuit
from levinscope.engine.slim.formats import as_node_link, from_graph, net_file_text, read_examples
from levinscope.engine.slim.learning import bias
from levinscope.engine.slim.learning import search as search_module
from levinscope.engine.slim.learning.repertoire import net_of
from levinscope.engine.slim.learning.search import NetSearch, net_at
from levinscope.engine.slim.learning.space import Space
from levinscope.engine.slim.net import Connection, Example
from levinscope.engine.slim.tasks import NetTask, net_task, truth_table
from levinscope.engine.slim.trials import trials, unaffected
from levinscope.engine.slim.world import survey
from levinscope.engine.slim.worlds import WORLDS, maze


def graph_of(net):
    return nx.node_link_graph(as_node_link(net), edges="edges")


def found(space, **options):
    search = last(NetSearch(space, **options).states())
    net, candidate = net_at(space, search), search.candidate
    assert all(naive.solves(graph_of(net), example, net.time_limit) for example in net.examples)
    time = sum(naive.spread(graph_of(net), example.inputs, net.time_limit)["time"] for example in net.examples)
    assert time == pytest.approx(candidate.time)
    assert time * 2**candidate.bits <= 2**search.phase * (1 + 1e-9)
    return search


@pytest.mark.parametrize("row", rows("slim_tasks"), ids=lambda row: row["name"])
def test_each_built_in_task_is_as_stored_and_is_solved(row):
    task = net_task(row["name"].upper())
    assert task.examples == read_examples(row["examples"])
    search = engine.slim_search(task)
    assert search.state == found(Space(task))
    assert search.bits == pytest.approx(-sum(math.log2(0.1 if c.weight else 0.8) for c in search.net.connections))
    if task.longer:
        right = sum(naive.solves(graph_of(search.net), example, 4 * search.net.time_limit) for example in task.longer)
        assert search.longer_sequences == {"solved": right, "examples": len(task.longer)}


def cheapest_by_brute_force(space):
    """log₂ of time over probability, over every net on a bias, one input, one output and one hidden neuron."""
    graph, best = graph_of(replace(space.net([]), neurons=tuple(space.neurons))), math.inf
    pairs = list(itertools.product(("one", "x0", "y0", "h0"), ("halt", "y0", "h0")))
    for size in range(5):
        for chosen, signs in itertools.product(
            itertools.combinations(pairs, size), itertools.product((1, -1), repeat=size)
        ):
            graph.clear_edges()
            graph.add_weighted_edges_from((*pair, sign) for pair, sign in zip(chosen, signs, strict=True))
            halts = any(target == "halt" and sign > 0 for (_, target), sign in zip(chosen, signs, strict=True))
            if halts and all(naive.solves(graph, example, 25) for example in space.task.examples):
                times, touched, closed = zip(*(naive.consulted(graph, e, 25) for e in space.task.examples), strict=True)
                decided = 2 * len(set().union(*touched)) + len(set().union(*closed))
                best = min(best, math.log2(sum(times) / 0.1**size / 0.8 ** (decided - size)))
    return best


@pytest.mark.parametrize(
    "examples",
    [
        {(0,): 1, (1,): 0},
        {(0, 0): 0, (1, 0): 1},
        {(1, 0): 0, (0, 1): 1, (0, 0): 0},
        {(0, 0): 1, (1, 1): 0},
    ],
)
def test_no_net_is_cheaper_than_the_one_found(examples):
    task = NetTask("tiny", tuple(Example(tuple((x,) for x in xs), (y,)) for xs, y in examples.items()))
    space = Space(task, hidden=1)
    assert found(space).phase == math.ceil(cheapest_by_brute_force(space))


@pytest.mark.parametrize("seed", range(14))
def test_the_shortcuts_lose_no_solution(seed):
    rng = random.Random(seed)
    task = truth_table("random", rng.choice([2, 2, 3]), lambda *bits: rng.random() < 0.3)
    task = replace(task, examples=tuple(rng.sample(task.examples, 4)))
    options = [
        {},
        {},
        {"cost": "distance"},
        {"groups": [["h0", "h1"]]},
        {"weights": {0: 0.7, 2: 0.1, -1: 0.1, 0.25: 0.1}},
    ]
    space = Space(task, hidden=2, **options[seed % 5])
    assert found(space).phase == found(space, shortcuts=False).phase


def test_a_search_repeats_exactly_on_any_threads_and_in_slow_motion(monkeypatch):
    space = Space(net_task("half_adder"))
    first = found(space, threads=1)
    monkeypatch.setattr(search_module, "SLICE", 3000)
    assert found(space, threads=3) == first
    space = Space(net_task("and"))
    slowly = list(NetSearch(space).slowly())
    assert replace(slowly[-1], division=first.division) == found(space)
    assert {b.decisions - a.decisions for a, b in itertools.pairwise(slowly)} <= {0, 1}


def test_a_world_is_searched_too(monkeypatch):
    assert survey(WORLDS["maze"]) == (16, 0b1110, False)
    # The same maze, from two moves before its goal.
    near = maze.WORLD._replace(start=lambda: maze.WORLD.start() * 0 + maze.GOAL - 2)
    monkeypatch.setitem(WORLDS, "maze", near)
    net = engine.slim_search("maze").net
    assert last(trials(Circuit(net)))[0].solved


@pytest.mark.parametrize(
    "text",
    [
        "x0,x1,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n",
        'XOR table;;\n\n"X 1";"X 2";Y;\n0;0;0;\n;;\n0;1,0;1;\n1;0;TRUE;\n1;1;0;',
        "x1,note,x0,y\n0,fine,0,0\n1,,0,1\n0,,1,1\n1,,1,0",
        '{"examples": [{"inputs": [[0, 0]], "outputs": [0]}, {"inputs": [[0, 1]], "outputs": [1]},'
        '{"inputs": [[1, 0]], "outputs": [1]}, {"inputs": [[1, 1,]], "outputs": [0]},\n], "name": "a,]",}',
        "y\tx_a\tx_b\n0\t0\t0\n1\t0\t1\n1\t1\t0\n0\t1\t1",
    ],
)
def test_truth_tables_as_spreadsheets_save_them(text):
    assert read_document(text).examples == net_task("xor").examples


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n0,0\n1,1\n\n0,1", "row 5 contradicts row 2"),
        ("x,y\n0,2", "row 2, column y: an output is 0 or 1"),
        ("x0,x1,y\n0,,1", "row 2, column x1: the cell is empty"),
        ("x,z,y\n0,1,1", "not x… or y…"),
        (
            '{"examples": [{"inputs": [[1]], "outputs": [1]}, {"inputs": [[1], [1]], "outputs": [0]}]}',
            "example 2 contra",
        ),
    ],
)
def test_a_bad_task_is_refused_by_row(text, message):
    with pytest.raises(InputError, match=message):
        read_document(text)


def test_tasks_off_a_changed_connections_list_never_change():
    rng, spared = random.Random(15), 0
    for _ in range(80):
        examples = tuple({Example(tuple(map(tuple, random_inputs(rng)[:1])), (0, 0)): 0 for _ in range(5)})
        net = replace(from_graph(random_net(rng, density=0.2)), examples=examples, time_limit=40)
        target = net.neurons[rng.choice(net.having("hidden", "output", "halt"))].id
        changed = edits.with_connection(net, Connection(rng.choice(net.neurons).id, target, rng.choice([0, 1, -1]), 2))
        for trial in unaffected(net, last(trials(Circuit(net))), changed):
            spared += 1
            assert naive.spread(graph_of(net), trial.example.inputs, 40) == naive.spread(
                graph_of(changed), trial.example.inputs, 40
            )
    assert spared > 50


def test_the_two_rules_of_bias_shift():
    space = Space(truth_table("not", 1, lambda x: not x), hidden=0)
    net = space.net([(0, 2, 1), (0, 3, 1), (1, 3, -1)])
    literal, flipped = (bias.shifted(space, net, rule) for rule in ("literal", "flipped"))
    assert literal[0, 2] == pytest.approx([0.64, 0.28, 0.08])  # Δ = 1
    assert literal[0, 3] == pytest.approx([0.8, 0.1, 0.1])  # Δ = 0
    assert (literal[1, 3, 2], flipped[1, 3, 2]) == pytest.approx((0.08, 0.28))


def test_every_net_of_the_experiments_is_right_and_a_shift_pays_on_a_repeat():
    shifts = engine.slim_bias(["xor"] * 3)
    flipped, _, none = shifts.curricula
    assert flipped.levin_bits < none.levin_bits
    for net in shifts.found():
        assert all(naive.solves(graph_of(net), example, net.time_limit) for example in net.examples)


def test_each_invention_is_new_and_loses_nothing():
    result = engine.slim_powerplay(30, seed=1)
    assert result == engine.slim_powerplay(30, seed=1)
    tasks = result.net.examples
    assert len({task.inputs for task in tasks}) == 30
    assert result.rechecks < result.rechecks_without_lists / 2
    limits = {}
    for count, invention in enumerate(result.inventions):
        before, after = (graph_of(net_of((), result.inventions[:n])) for n in (count, count + 1))
        limits[invention.task] = invention.time_limit
        assert not naive.solves(before, tasks[invention.task], invention.time_limit)
        assert all(naive.solves(after, tasks[task], limit) for task, limit in limits.items())


def solved_by(space, phase):
    """The search's net, if it finds one by that phase."""
    searchs = itertools.takewhile(lambda search: search.phase <= phase, NetSearch(space, threads=1).states())
    return next((net_at(space, search) for search in searchs if search.solved), None)


def test_the_search_keeps_within_each_examples_time_limit():
    tight = read_document((DATA / "faults" / "time-limits.json").read_text())
    assert engine.slim_search(tight).summary().startswith("No net in 199 phases")
    free = solved_by(Space(net_task("xor")), 60)
    times = [trial.time for trial in last(trials(Circuit(free)))]
    just = tuple(replace(example, time_limit=time) for example, time in zip(free.examples, times, strict=True))
    assert solved_by(Space(NetTask("just", just)), 60).connections == free.connections


def test_a_solved_net_passes_its_examples_when_it_is_opened_again():
    rng, solved = random.Random(8), 0
    for _ in range(150):
        outputs, length = rng.choice([1, 1, 2]), rng.choice([1, 1, 2])
        streams = itertools.product([(0, 0), (0, 1), (1, 0), (1, -0.5)], repeat=length)
        examples = tuple(
            Example(stream, tuple(rng.choices((0, 1), k=outputs)), rng.choice([None, 1.3, 2.6, 3, 4, 5, 7, 12]))
            for stream in rng.sample(list(streams), rng.randint(1, 3))
        )
        groups = rng.choice([[], [["h0", "h1"]], [["y0", "h0"]]])
        cost = rng.choice([0, 0.1, 0.3, 1, 1, "distance"])
        if net := solved_by(Space(NetTask("random", examples), 2, groups=groups, cost=cost), 26):
            again = read_document(net_file_text(net, rng.choice([".json", ".graphml"])))
            assert again.examples == examples
            assert all(trial.solved for trial in last(trials(Circuit(again))))
            solved += 1
    assert solved > 30
