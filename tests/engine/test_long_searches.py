import json
import os
import random
import signal
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from itertools import product
from pathlib import Path

import naive
import pytest

from levinscope.engine import InputError, search
from levinscope.engine.core.checkpoint import Checkpoint
from levinscope.engine.core.jobs import last
from levinscope.engine.core.method import Resources
from levinscope.engine.documents import document_text, read_document
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import task
from levinscope.engine.searches.levin import cutting
from levinscope.engine.searches.levin.chunks import Chunker
from levinscope.engine.searches.levin.method import LEVIN_SEARCH
from levinscope.engine.searches.levin.walkthrough import candidates
from levinscope.engine.searches.tree import stems


@pytest.mark.parametrize("seed", range(40))
def test_templates_count_and_list_what_the_census_does_far_down_the_tree(seed):
    """Below a random stem, where loops, big work tapes and long time limits are within reach."""
    rng = random.Random(seed)
    primitives, work_tape, stem, used = rng.choice(["output", "indexed"]), rng.choice([1, 2, 4, 30]), [], 0
    for _ in range(200):
        options = naive.children(stem, used, primitives, work_tape, len(stem) + rng.choice([2, 2, 3, 4]))
        child = rng.choice([program for program, _ in options]) if stem else [7, 1]
        end = naive.run(child, primitives=primitives, work_tape=work_tape, max_steps=2000)
        if end["status"] == "continue" and len(stem) < 6:
            stem, used = child, len(end["work"])
    count = rng.choice([2, 5, 30])
    loop = [*stem, 8, -1, 1, *[-1] * len(naive.OPERANDS[primitives][1]), 2, rng.randrange(len(stem) + 4)]
    weights = naive.run(loop, primitives=primitives, work_tape=work_tape, weight_count=count, max_steps=512)["weights"]
    chosen = task(weights, rng.choice(["all", "first:1", [[count - 1]], [[0, count - 1]]]))
    machine, phase = Machine(primitives, work_tape, count), len(stem) + 6
    census, pruned = (Chunker(chosen, machine, prune).piece(phase, tuple(stem), (40, 40)) for prune in (False, True))
    assert (pruned.fit, pruned.generalize) == (census.fit, census.generalize)
    assert [fit._replace(runs=0) for fit in pruned.fits] == [fit._replace(runs=0) for fit in census.fits]


def test_the_slow_mode_reproduces_the_blogs_walk_through():
    tried = list(candidates(LEVIN_SEARCH.read_settings({"target": "count", "max_length": 4})))
    assert [str(each) for each in tried if each.phase == 3] == [
        "[1, 0] -> CONTINUE (1024)",
        "[1, 0, 3] -> STOP (512)",
        "[1, 1] -> CONTINUE (1024)",
        "[1, 1, 3] -> STOP (512)",
        "[2, 0] -> ERROR_CURRENT_TIME_LIMIT (1024)",
        "[2, 2] -> CONTINUE (1024)",
        "[2, 2, 3] -> STOP (512)",
        "[7, 1] -> CONTINUE (1024)",
        "[7, 1, 3] -> STOP (512)",
    ]
    counted = [each for each in tried if each.end.status != "continue"]
    assert len(counted) == 74
    assert [number for number, each in enumerate(counted, 1) if each.verdict] == [9, 13]


@pytest.mark.parametrize("prune", [False, True])
def test_a_search_resumes_from_any_moment(prune):
    settings = LEVIN_SEARCH.read_settings({"target": "fizz", "max_length": 10, "prune": prune, "keep": 30})
    moments = list(LEVIN_SEARCH.work(settings))
    for moment in random.Random(0).sample(moments, 6):
        saved = read_document(document_text(moment, ".json"))
        assert last(LEVIN_SEARCH.work(settings, earlier=saved)) == moments[-1]


@pytest.mark.parametrize("prune", [False, True])
@pytest.mark.parametrize(("before", "since"), [(100, 10**6), (10**4, 100), (1000, 300)])
def test_a_search_resumes_though_its_chunks_are_cut_another_way(prune, before, since, monkeypatch):
    def cut_with(work):
        monkeypatch.setattr(cutting, "SMALL_CHUNK", work)
        monkeypatch.setattr(cutting, "LARGE_CHUNK", work)
        monkeypatch.setattr(cutting, "LARGE_PRUNED_CHUNK", work)

    settings = LEVIN_SEARCH.read_settings({"target": "count", "max_length": 8, "prune": prune, "keep": 30})
    cut_with(before)
    moments = list(LEVIN_SEARCH.work(settings, Resources(threads=1)))
    cut_with(since)
    for moment in random.Random(0).choices([each for each in moments if len(each.phases) > 5], k=5):
        assert last(LEVIN_SEARCH.work(settings, earlier=moment)) == moments[-1]


@pytest.mark.parametrize("mute", [False, True])
@pytest.mark.parametrize("primitives", ["output", "indexed"])
def test_the_stems_after_any_stem_cover_exactly_the_rest(primitives, mute):
    machine, rng = Machine(primitives, 2), random.Random(1)
    finest = list(stems(machine, 6, -1, mute))

    def covered(some):
        """The finest stems that begin with each of these in turn."""
        below = defaultdict(list)
        for stem in finest:
            for length in range(len(stem)):
                below[stem[: length + 1]].append(stem)
        return [stem for each in some for stem in below[each]]

    for before, since in product([0, 2, 6], repeat=2):
        old = list(stems(machine, 6, before, mute))
        for done in (1, rng.randrange(1, len(old)), len(old)):
            assert covered([*old[:done], *stems(machine, 6, since, mute, old[done - 1])]) == finest


@pytest.mark.parametrize("stem", [(13,), (-1,), (3, 3), (1, 9), (0, 0), (2, 0, 3), (8,), (1, 0) * 4, (7, 1, 8, -2)])
def test_a_stem_that_is_no_place_in_the_tree_is_refused(stem):
    with pytest.raises(InputError, match="does not pass"):
        stems(Machine(work_tape=1), 6, 2, after=stem)


def test_a_half_done_checkpoint_of_format_1_resumes():
    saved = read_document((Path(__file__).parents[1] / "data/format1/checkpoint.json").read_text())
    whole = replace(search("count", 6, keep=2), time_outs=None)  # the file does not say which runs were endless
    assert last(LEVIN_SEARCH.work(saved.settings, earlier=saved)) == whole


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_search_ends_as_an_unbroken_one(tmp_path):
    path, whole = tmp_path / "search.json", search("count", 11, keep=5)
    code = (
        "from levinscope.engine import search; from levinscope.engine.core import checkpoint; checkpoint.SECONDS = 0; "
    )
    code += f"search('count', 11, keep=5, checkpoint={str(path)!r})"
    with subprocess.Popen([sys.executable, "-c", code]) as process:
        while not path.exists() or len(json.loads(path.read_text())["phases"]) < 9:
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGKILL)
    assert read_document(path.read_text()) != whole
    assert search("count", 11, keep=5, checkpoint=path) == whole == read_document(path.read_text())


def test_a_checkpoint_that_is_damaged_foreign_or_in_use_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "search.json"
    good = document_text(search("count", 6), ".json")
    for text, settings, reason in [
        (good.replace('"runs": 74', '"runs": 75'), {}, "checksum"),
        (good[:-99], {}, "not valid JSON"),
        ("{}", {}, "not a checkpoint of search"),
        (good, {"work_tape": 2}, "work_tape is '1', not '2'"),
        (good, {"max_length": 4}, "past length 4"),
    ]:
        path.write_text(text)
        with pytest.raises(InputError, match=reason):
            search("count", **{"max_length": 7} | settings, checkpoint=path)
        assert path.read_text() == text
    with closing(Checkpoint(path, LEVIN_SEARCH).work(search("count", 7).settings)) as first:
        next(first)
        with pytest.raises(InputError, match="another search"):
            search("count", 7, checkpoint=path)


def test_a_cluster_gives_the_same_results_though_a_worker_dies():
    distributed = pytest.importorskip("distributed")
    expected = search("fizz", 10)
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
        "silence_logs": 50,
    }
    with distributed.LocalCluster(**options) as cluster:
        victim = next(iter(cluster.workers.values())).pid
        for result in LEVIN_SEARCH.work(expected.settings, Resources(scheduler=cluster.scheduler_address)):
            if victim and result.unfinished and result.unfinished.phase == 10:
                victim = os.kill(victim, signal.SIGTERM)
    assert victim is None
    assert replace(result, fraction=0) == expected
