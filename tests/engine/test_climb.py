"""The exact climb, against the plain rules and against slow twins of its parts."""

import math
import random
from dataclasses import replace
from itertools import combinations, product

import naive
import networkx as nx
import numpy as np
import pytest

from levinscope import engine
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import last
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.climb import mutable as m
from levinscope.engine.slim.climb import task_lists as t
from levinscope.engine.slim.climb.annealing import Annealing, Schedule
from levinscope.engine.slim.climb.climber import Chain
from levinscope.engine.slim.climb.code import draft_bits, gamma_bits, shape_bits, weight_bits
from levinscope.engine.slim.climb.draft import Draft, draft_of, frame_of, net_of
from levinscope.engine.slim.climb.method import CLIMB, climber_for
from levinscope.engine.slim.climb.moves import new_move, propose
from levinscope.engine.slim.climb.results import ClimbResult
from levinscope.engine.slim.climb.rounds import climb
from levinscope.engine.slim.formats import as_node_link
from levinscope.engine.slim.net import Example
from levinscope.engine.slim.tasks import NetTask, net_task, truth_table


def share_solved(net, examples):
    graph = nx.node_link_graph(as_node_link(net), edges="edges")
    limits = (net.time_limit if each.time_limit is None else each.time_limit for each in examples)
    return sum(naive.solves(graph, each, limit) for each, limit in zip(examples, limits, strict=True)) / len(examples)


def random_task(chance, count, value, lengths=(1,), inputs=3, outputs=1):
    streams = {
        tuple(tuple(value() for _ in range(inputs)) for _ in range(chance.choice(lengths))) for _ in range(count)
    }
    ends = {stream for stream in streams if len(stream) == 1 or stream[-1] != stream[-2]}
    return NetTask("", tuple(Example(x, tuple(chance.getrandbits(1) for _ in range(outputs))) for x in sorted(ends)))


def random_draft(chance, frame, hidden, count):
    size = frame.first_hidden + hidden
    pairs = [(a, b) for a in range(size) if a != frame.halt for b in range(frame.halt, size)]
    return draft_of(frame, [(a, b, chance.choice([1, 1, -1, 0.5, 2])) for a, b in chance.sample(pairs, count)])


TASKS = {
    "parity of 6": lambda c: truth_table("", 6, lambda *bits: sum(bits) % 2),
    "three outputs": lambda c: random_task(c, 40, lambda: c.getrandbits(1), inputs=4, outputs=3),
    "real inputs": lambda c: random_task(c, 40, lambda: c.gauss(1000, 0.01)),
    "inputs of all sizes": lambda c: random_task(c, 12, lambda: c.choice([-1, 1]) * 10.0 ** c.randint(-3, 3), inputs=1),
    "sequences without a rule": lambda c: random_task(c, 30, lambda: c.getrandbits(1), (1, 2, 5), inputs=2),
    "sequences of reals": lambda c: random_task(c, 12, c.random, (2, 3), inputs=1),
    "no outputs": lambda c: random_task(c, 4, c.random, (1, 4), outputs=0),
}


@pytest.mark.parametrize("name", TASKS)
def test_any_task_is_solved_under_the_plain_rules(name):
    task = TASKS[name](random.Random(name))
    result = engine.slim_climb(task, rounds=2)
    assert result.solved and result.train == share_solved(result.net, task.examples) == 1
    assert result.connections == np.count_nonzero(result.net.wires.weight)


def test_it_sheds_down_to_a_net_that_goes_on_to_longer_sequences():
    task = net_task("contains11")
    result = engine.slim_climb(task, test=list(task.longer[:100]), rounds=8)
    costs = [each.scored.cost for each in result.history]
    assert costs == sorted(set(costs), reverse=True) and result.connections <= 8
    assert result.test == share_solved(result.net, task.longer[:100]) == 1


def test_examples_keep_their_own_time_limits_and_a_failure_gives_its_best_net():
    examples = [replace(each, time_limit=4) for each in net_task("xor").examples]
    result = engine.slim_climb(examples, seconds=1e-6)
    assert not result.solved and 0 < result.train == share_solved(result.net, examples) < 1
    assert result.summary().startswith("Not solved")


def test_the_test_decides_nothing_and_the_threads_neither():
    opposite = truth_table("", 3, lambda *bits: sum(bits) < 2)
    tested = engine.slim_climb("majority", test=opposite, rounds=2, seed=3, threads=3)
    plain = engine.slim_climb("majority", rounds=2, seed=3, threads=1)
    assert (tested.chains, tested.best, tested.effort) == (plain.chains, plain.best, plain.effort)
    assert (tested.test, plain.test) == (0, None)
    assert engine.slim_climb("majority", rounds=2, seed=4).chains != plain.chains


@pytest.mark.parametrize("given", [{"task": "xor", "test": "parity3"}, {"task": "maze", "test": "xor"}])
def test_a_test_must_fit_its_task(given):
    with pytest.raises(InputError, match="test"):
        CLIMB.read_settings(given)


def test_a_net_that_does_not_fit_the_task_is_refused():
    with pytest.raises(InputError, match="damaged"):
        ClimbResult(CLIMB.read_settings({"task": "xor"}), chains=(Chain(Draft(0, ((0, 9, 1.0),))),))


@pytest.mark.parametrize("seed", range(3))
def test_task_lists_agree_with_running_everything(seed):
    chance = random.Random(seed)
    task = random_task(chance, 90, lambda: int(chance.random() < 0.3), (1, 3), inputs=5, outputs=2)
    examples, frame = t.packed(task.examples), frame_of(task)
    annealing = Annealing(task, random_draft(chance, frame, 3, 20), examples, np.ones(5), seed)
    for _ in range(4):
        list(annealing.run(Schedule(12.0, 30.0, 3), 200_000))
        net, lists = annealing.net, annealing.lists
        activity = s.quiet(net.wiring, len(net.degree))
        for example in range(len(task.examples)):
            t.run_example(net.wiring, activity, examples, example, math.inf, 3)
            assert lists.errors[example] == t.errors_in(net.wiring, activity, examples, example)
            listed = {neuron for neuron, row in enumerate(lists.lists) if t.is_listed(row, example)}
            assert listed == set(activity.trace[s.MEMBER, : activity.counts[s.TRACE]])
        assert lists.tally[0]["errors"] == lists.errors.sum()
        assert m.net_bits(net) == pytest.approx(draft_bits(frame, m.as_draft(net)))
    assert annealing.effort.saved > 0


def test_the_control_saves_no_episode():
    settings = CLIMB.read_settings({"task": "xor", "rounds": 1})
    efforts = [last(climb(ClimbResult(settings), climber_for(settings, whole), 2)).effort for whole in (True, False)]
    assert efforts[0].saved == 0 < efforts[1].saved


def test_undo_restores_the_net_and_keep_does_not():
    chance, task = random.Random(0), net_task("half_adder")
    frame = frame_of(task)
    net = m.mutable_net(task, draft := random_draft(chance, frame, 2, 12), 2)
    weights = {(a, b): weight for a, b, weight in draft.wires}
    for _ in range(200):
        changed = dict(weights)
        for _ in range(chance.randint(1, 6)):
            pair = chance.choice([0, 1, 2, *range(4, len(net.degree))]), chance.randrange(frame.halt, len(net.degree))
            changed[pair] = chance.choice([0, 0, 0, 1, -0.75])
            m.set_weight(net, *pair, changed[pair])
        kept = chance.random() < 0.5
        (m.keep if kept else m.undo)(net)
        weights = changed if kept else weights
        expected = draft_of(frame, [(*pair, weight) for pair, weight in weights.items()])
        assert m.as_draft(net) == expected and m.net_bits(net) == pytest.approx(draft_bits(frame, expected))


@pytest.mark.filterwarnings("ignore:overflow")  # the random numbers are meant to wrap round
@pytest.mark.parametrize("whole_matrix", [False, True])
def test_only_consulted_connections_get_new_weights(whole_matrix):
    """The second input is always 0, and nothing excites the hidden neuron."""
    task = NetTask("", (Example(((0, 0),), (0,)), Example(((1, 0),), (1,))))
    draft = Draft(1, ((0, 3, 1.0), (1, 4, 1.0), (1, 5, -1.0), (2, 4, 3.0), (5, 4, 3.0)))
    annealing = Annealing(task, draft, t.packed(task.examples), np.ones(2), 0)
    list(annealing.run(Schedule(1.0, 1.0, 3), 0))
    assert net_of(task, draft).names([2, 5]) == ["x1", "h0"]
    move, sources = new_move(annealing.net, np.ones(2), 0, whole_matrix), set()
    for _ in range(1000):
        move.state["target"] = -1
        propose(annealing.net, annealing.lists, move)
        length = move.state[0]["length"]
        sources |= set(move.ends[:length, 0][move.weights[:length] != 0].tolist())
    assert sources >= {0, 1} and sources & {2, 5} == ({2, 5} if whole_matrix else set())


def test_the_sparse_code_meets_krafts_inequality_with_little_to_spare():
    assert [weight_bits(weight) for weight in (1, -1, 2, 0.5, 3, 5, 7, 0.75)] == [3, 3, 5, 5, 5, 5, 7, 9]
    weights = {sign * odd * 2.0**e for sign, odd, e in product((1, -1), range(1, 200, 2), range(-40, 41))}
    assert 0.97 < sum(2.0 ** -weight_bits(weight) for weight in weights) < 1
    frame = frame_of(net_task("xor"))
    for hidden, count in product((0, 1), (0, 1, 3)):
        sets = sum(1 for _ in combinations(range((4 + hidden) * (2 + hidden)), count))
        assert sets * 2 ** -shape_bits(frame, hidden, count) == pytest.approx(
            2 ** -(gamma_bits(hidden + 1) + gamma_bits(count + 1))
        )


def test_a_climb_on_a_table_resumes_from_its_checkpoint(tmp_path):
    (table := tmp_path / "fruit.csv").write_text(
        "colour,size,kind\n" + "red,1,cherry\nred,8,apple\ngreen,7,apple\n" * 3
    )
    given = {"task": table, "predict": "kind", "test": table, "lossy": False}
    engine.slim_climb(**given, rounds=1, checkpoint=tmp_path / "kept.json")
    resumed = engine.slim_climb(**given, rounds=2, checkpoint=tmp_path / "kept.json")
    assert resumed == engine.slim_climb(**given, rounds=2) and resumed.test == 1
