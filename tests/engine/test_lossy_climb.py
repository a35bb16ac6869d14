"""The lossy climb: its codes, its fast sums against slow ones, and the nets that it hands out under the plain rules."""

import math
import random
from dataclasses import replace
from itertools import product

import naive
import networkx as nx
import numpy as np
import pytest

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import last
from levinscope.engine.core.method import Resources
from levinscope.engine.slim.climb import lossy_code as code
from levinscope.engine.slim.climb import lossy_walk as w
from levinscope.engine.slim.climb.climber import Chain, Turn
from levinscope.engine.slim.climb.draft import frame_of, net_of
from levinscope.engine.slim.climb.lossy import LayeredClimber
from levinscope.engine.slim.climb.lossy_annealing import anneal_layers
from levinscope.engine.slim.climb.lossy_layers import as_numbers, layers_of
from levinscope.engine.slim.climb.lossy_sequences import listing_bits
from levinscope.engine.slim.climb.lossy_wiring import wired
from levinscope.engine.slim.climb.method import CLIMB
from levinscope.engine.slim.encoding import Column, Encoding
from levinscope.engine.slim.formats import as_node_link
from levinscope.engine.slim.net import Example
from levinscope.engine.slim.tasks import NetTask, Rows, truth_table

KINDS = list(product(["words", "numbers", "both"], ["two classes", "four classes", "independent"]))


def climbed(task, rounds, threads=1, **settings):
    settings = CLIMB.read_settings({"task": task, "rounds": rounds, "lossy": True, **settings})
    return last(CLIMB.work(settings, resources=Resources(threads=threads)))


def graph_of(net):
    return nx.node_link_graph(as_node_link(net), edges="edges")


def share(result, task):
    graph = graph_of(result.net)
    return np.mean([naive.solves(graph, example, result.time_limit) for example in task.examples])


def table(levels, classes):
    count = int(classes.max()) + 1
    columns = tuple(Column(f"c{place}") for place in range(levels.shape[1]))
    return NetTask("table", Rows(levels, classes, count), encoding=Encoding(columns, "y", tuple("abcdefg"[:count])))


def random_task(inputs, outputs, seed):
    """Its numbers are far from standardized, and its answers are neither linear nor pure noise."""
    rng = np.random.default_rng(seed)
    words, numbers = rng.integers(0, 2, (60, 7)), rng.normal(size=(60, 3))
    parts = {"words": [words], "numbers": [numbers], "both": [words, numbers]}[inputs]
    scores = np.abs(np.hstack(parts) @ rng.normal(size=(np.hstack(parts).shape[1], 4)))
    numbers *= [1, 300, 0.01]
    numbers += [0, 1000, -5]
    levels = np.hstack(parts).astype(float)
    if outputs != "independent":
        return table(levels, scores[:, : 2 if outputs == "two classes" else 4].argmax(axis=1))
    wanted = (scores > np.median(scores, axis=0)).astype(int).tolist()
    return NetTask("", tuple(Example((tuple(x),), tuple(y)) for x, y in zip(levels.tolist(), wanted, strict=True)))


def hot_layers(task, seed):
    """A net in the middle of a walk that finds connections cheap, so that it has many."""
    sample = LayeredClimber(task).sample
    layers, walk = layers_of(sample, (), 4), w.walk_of(seed, len(task.examples))
    walk.schedule[:] = 1.5, 0.1
    return sample, layers, anneal_layers(sample, layers, walk, 3_000_000)


def slow_totals(sample, layers):
    inputs, outputs = len(sample.levels), len(sample.wanted)
    fired = layers.weight[outputs:, :inputs] @ sample.levels + layers.bias[outputs:, None] >= 0
    return layers.weight[:outputs] @ np.vstack([sample.levels, fired]) + layers.bias[:outputs, None]


@pytest.mark.parametrize(("inputs", "outputs"), KINDS)
def test_the_bits_after_a_walk_are_those_of_the_net_worked_out_afresh(inputs, outputs):
    sample, layers, (net, mistakes) = hot_layers(random_task(inputs, outputs, 1), 1)
    odds = np.exp(2 ** (layers.sharpness[0] / 4) * slow_totals(sample, layers).astype(np.longdouble))
    if sample.grouped:
        chances = (odds * sample.wanted).sum(axis=0) / odds.sum(axis=0)
    else:
        chances = np.where(sample.wanted, odds, 1) / (1 + odds)
    assert layers.fan_out.any()
    assert mistakes == pytest.approx(float(-np.log2(chances).sum()), abs=1e-6)
    afresh = layers_of(sample, as_numbers(sample, layers))
    assert anneal_layers(sample, afresh, w.walk_of(0, 60), 0) == pytest.approx((net, mistakes), abs=1e-6)


@pytest.mark.parametrize("inputs", ["words", "numbers", "both"])
def test_the_softmaxs_denominator_stays_true_from_visit_to_visit(inputs):
    sample, layers, _ = hot_layers(random_task(inputs, "four classes", 5), 5)
    walk, known = w.walk_of(5, 60), 0
    for _ in range(200):
        anneal_layers(sample, layers, walk, int(walk.counts[w.WORK]) + 1)
        if walk.counts[w.MASS_KNOWN]:
            scores, known = 2 ** (layers.sharpness[0] / 4) * slow_totals(sample, layers), known + 1
            assert walk.log_mass == pytest.approx(np.logaddexp.reduce(scores), abs=1e-8)
    assert known > 30


@pytest.mark.parametrize(("inputs", "outputs"), KINDS)
def test_a_cold_walk_never_lengthens_the_description(inputs, outputs):
    """Moves are priced by differences, and the sum here by the whole code. Without spare neurons none is sown."""
    sample, layers, bits = hot_layers(random_task(inputs, outputs, 2), 2)
    walk, lengths = w.walk_of(0, 60), [sum(bits)]
    walk.schedule[:] = 0, 1
    for _ in range(100):
        if not layers.fan_out.all():
            layers, walk.counts[w.WORK] = layers_of(sample, as_numbers(sample, layers)), 0
        lengths.append(sum(anneal_layers(sample, layers, walk, int(walk.counts[w.WORK]) + 1)))
    assert max(np.diff(lengths)) < 1e-3
    assert lengths[-1] < lengths[0] - 1


@pytest.mark.parametrize(("inputs", "outputs"), KINDS)
def test_the_wired_net_answers_as_the_layers_do(inputs, outputs):
    task = random_task(inputs, outputs, 3)
    sample, layers, _ = hot_layers(task, 3)
    layers = layers_of(sample, as_numbers(sample, layers))
    totals = slow_totals(sample, layers).T
    if sample.grouped:
        answers = np.eye(4)[totals.argmax(axis=1)]
    else:
        answers = np.hstack([totals < 0, totals > 0]) if task.encoding else totals > 0
    graph = graph_of(net_of(task, wired(frame_of(task), sample, layers, bool(task.encoding))))
    for example, answer in zip(task.examples, answers.astype(int).tolist(), strict=True):
        assert naive.solves(graph, replace(example, outputs=tuple(answer)), 1000)


def test_each_part_of_the_code_obeys_krafts_inequality():
    sample = LayeredClimber(random_task("both", "four classes", 0)).sample
    whole = [k for k in range(-2000, 2000) if k]

    def mass(bits):
        return sum(2.0**-each for each in bits)

    def of_sets(bits, among, least):
        return sum(math.comb(among, k) * 2 ** -bits[k] for k in range(least, among + 1))

    assert of_sets(sample.direct_bits[0], 7 * 4, 0) == pytest.approx(1)
    assert of_sets(sample.direct_bits[1], 3 * 4, 0) == pytest.approx(1)
    assert of_sets(sample.fan_in_bits, 10, 1) == pytest.approx(1)
    assert of_sets(sample.fan_out_bits, 4, 1) == pytest.approx(1)
    assert 0.99 < mass(code.bias_bits(sample, sample.grid * (k + 0.5)) for k in range(-2000, 2000)) <= 1
    assert 0.99 < mass(code.sharpness_bits(step) for step in range(-2000, 2000)) <= 1
    for source, sharpness in product([0, 8, 10], [0.02, 0.5, 1, 3]):
        assert mass(code.output_weight_bits(sample, source, k, sharpness) for k in whole) <= 1 + 1e-9
    assert sum(math.comb(9, k) * 4**k * 2 ** -listing_bits(9, k, 2) for k in range(10)) <= 1


@pytest.mark.parametrize(("number", "accuracy", "connections"), [(1, 1, 14), (2, 0.997, 18), (3, 0.972, 8)])
def test_the_monks_problems(number, accuracy, connections):
    result = climbed(f"monks{number}-train", 4, predict="class", test=f"monks{number}-test")
    assert result.test >= accuracy
    assert result.connections <= connections
    assert (result.train, result.test) == (
        share(result, result.settings.trained),
        share(result, result.settings.held_out),
    )


def test_noise_gets_a_constant_net():
    rng = np.random.default_rng(0)
    result = climbed(table(rng.normal(size=(400, 8)), rng.integers(0, 3, 400)), 2)
    assert result.connections == 2
    assert result.best.mistake_bits == pytest.approx(400 * math.log2(3), rel=0.01)


def test_the_rule_behind_a_noisy_truth_table_is_found():
    def rule(a, b, c, d, *_):
        return a ^ b, c & d

    rng = random.Random(0)
    noisy = truth_table("noisy", 8, lambda *bits: tuple(y ^ (rng.random() < 0.08) for y in rule(*bits)))
    result = climbed(noisy, 2, test=truth_table("clean", 8, rule))
    assert result.test == 1
    assert result.train == share(result, noisy) < 0.95
    assert result.summary().endswith(f"2 rounds tried {result.effort.changes:,} changes.")


def test_a_wrong_label_among_sequences_is_paid_for_and_not_learned():
    sequences = [bits for length in range(1, 7) for bits in product((0, 1), repeat=length)]
    odd_one = (0, 1, 1, 0, 1, 0)
    examples = [Example((*((b, 0) for b in bits), (0, 1)), (bits[-1] ^ (bits == odd_one),)) for bits in sequences]
    task = NetTask("the last bit", tuple(examples))
    result = climbed(task, 6)
    assert result.train == share(result, task) == 125 / 126
    assert result.best.mistake_bits == pytest.approx(3 + math.log2(127) + 1)


def test_rounds_repeat_on_any_number_of_threads():
    task = random_task("both", "four classes", 4)
    assert climbed(task, 2) == climbed(task, 2, threads=3)


@pytest.mark.parametrize("net", [(5, 0, 0.5), (0, 0, 0.5, 0, 99, 1), (0, 0, 0.5, 1), (0, math.nan, 0.5)])
def test_a_damaged_chain_is_refused(net):
    chain = Chain(memory=(0, 1, 1, 1, 9, len(net), *net))
    with pytest.raises(InputError, match="damaged"):
        list(LayeredClimber(random_task("words", "two classes", 0)).take(Turn(0, 0, 0, (chain,), None)))
