"""PowerPlay's sequences, novelty and anatomy, and both measures of a bias shift."""

import json
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from levinscope import engine
from levinscope.engine.core.jobs import last
from levinscope.engine.core.result_files import as_json
from levinscope.engine.documents import open_document
from levinscope.engine.slim.episode import Circuit
from levinscope.engine.slim.learning.modularity import modularity_of, shuffled
from levinscope.engine.slim.learning.powerplay import POWERPLAY
from levinscope.engine.slim.learning.repertoire import net_of
from levinscope.engine.slim.trials import trials

RELEASED = Path(__file__).parents[1] / "data" / "format2"


def solved(net, *examples):
    return [trial.solved for trial in last(trials(Circuit(replace(net, examples=examples or net.examples))))]


@pytest.fixture(scope="module")
def runs():
    return [engine.slim_powerplay(30, seed=seed) for seed in (11, 12, 13)]


def test_novelty_spreads_the_answers(runs):
    def commonest_two(results):
        return sum(count for result in results for _, count in Counter(result.answers).most_common(2))

    controls = [engine.slim_powerplay(30, seed=run.settings.seed, novelty=0) for run in runs]
    assert commonest_two(runs) < 0.75 * commonest_two(controls)


def test_tasks_that_need_memory_are_ambiguous_and_fail_without_it(runs):
    assert sum(len(run.anatomy.needing_memory) for run in runs) > 10
    for run in runs:
        net = run.net
        forward = replace(net, connections=[each for each in net.connections if each.source.startswith("x")])
        assert all(solved(net))
        for task in (net.examples[place] for place in run.anatomy.needing_memory):
            assert any(each.inputs[-1] == task.inputs[-1] and each.outputs != task.outputs for each in net.examples)
            assert solved(forward, task) == [False]


def test_a_speed_up_is_one_that_the_old_net_missed(runs):
    assert any(run.speed_ups for run in runs)
    for run in runs:
        for invention, before in run.limits_before.items():
            count, example = run.inventions.index(invention), run.net.examples[invention.task]
            loose, tight = (replace(example, time_limit=limit) for limit in (before, invention.time_limit))
            assert solved(net_of((), run.inventions[:count]), loose, tight) == [True, False]
            assert solved(net_of((), run.inventions[: count + 1]), tight) == [True]


def test_modularity_beats_chance_for_blocks_and_not_for_noise():
    noise = np.random.default_rng(0).random((40, 12)) < 0.4
    blocks = (np.arange(40)[:, None] % 3 == np.arange(12) % 3) & (np.random.default_rng(1).random((40, 12)) < 0.8)
    assert modularity_of(blocks, np.ones(12, int)).beats_chance
    assert not modularity_of(noise, np.ones(12, int)).beats_chance
    mixed = shuffled(blocks, random.Random(0))
    assert all((mixed.sum(axis) == blocks.sum(axis)).all() for axis in (0, 1))


def test_a_released_powerplay_opens_whole_and_goes_on_with_single_vectors():
    path = RELEASED / "slim-powerplay.json"
    old, result = json.loads(path.read_text()), open_document(path)
    today = json.loads(json.dumps(as_json(POWERPLAY, result)))
    assert all(today[key] == old[key] for key in ("net", "tasks", "inventions", "rechecks", "modules", "candidates"))
    assert "length" in result.obstacle_to(POWERPLAY.read_settings({}))
    more = last(POWERPLAY.work(replace(result.settings, tasks=24), None, result))
    assert more.inventions[: len(result.inventions)] == result.inventions
    assert solved(more.net) == [True] * 24


def test_a_shift_loses_on_the_misleading_list_by_both_measures():
    result = engine.slim_bias("misleading")
    assert all(min(result.against_none(each)) > 1 for each in result.curricula[:2])
    assert "on 0 of 1 list, and the real work on 0" in result.summary()
