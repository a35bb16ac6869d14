import random
from dataclasses import replace

import pytest

from levinscope.engine import InputError
from levinscope.engine.core.jobs import last
from levinscope.engine.core.method import Resources
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import task
from levinscope.engine.searches.levin import chunks, cutting
from levinscope.engine.searches.levin.chunks import Chunker
from levinscope.engine.searches.levin.method import LEVIN_SEARCH
from levinscope.engine.searches.levin.quota import Quota


@pytest.mark.parametrize("primitives", ["output", "indexed", "extended"])
def test_the_chunks_after_any_stem_count_exactly_the_rest(primitives, monkeypatch):
    monkeypatch.setattr(cutting, "SMALL_CHUNK", 1)
    chunker, rng = Chunker(task("count"), Machine(primitives, 2), prune=False), random.Random(0)

    def counted(cuts):
        pieces = [chunker.piece(6, cut.stem, (0, 0)) for cut in cuts]
        return sum(piece.runs for piece in pieces), sum(piece.steps for piece in pieces)

    whole = counted([cutting.Cut((), 0)])
    for before, since in (300, 1), (5, 300), (40, 40):
        old = list(chunker.cuts(6, (), before))
        for done in (1, rng.randrange(1, len(old)), len(old)):
            assert counted([*old[:done], *chunker.cuts(6, old[done - 1].stem, since)]) == whole


@pytest.mark.parametrize("stem", [(13,), (-1,), (3, 3), (1, 9), (2, 0, 3), (8,), (1, 0) * 4, (7, 1, 8, -2)])
def test_a_stem_that_is_no_place_in_the_tree_is_refused(stem):
    with pytest.raises(InputError, match="does not pass"):
        next(Chunker(task("count"), Machine(work_tape=1), prune=False).cuts(6, stem, 1))


@pytest.mark.parametrize(("primitives", "work_tape"), [("output", 1), ("output", 4), ("indexed", 2)])
def test_no_chunk_of_a_census_holds_much_of_its_real_work(primitives, work_tape, monkeypatch):
    monkeypatch.setattr(cutting, "SMALL_CHUNK", 1)
    chunker = Chunker(task("fizz"), Machine(primitives, work_tape), prune=False)
    efforts = [chunker.piece(9, cut.stem, (0, 0)).effort for cut in chunker.cuts(9, (), 12)]
    assert len(efforts) < 150
    assert max(efforts) < sum(efforts) / 4


@pytest.mark.parametrize("limit", [{"max_length": 8}, {}])
def test_every_phase_is_shown_as_it_ends_and_every_moment_resumes(limit, monkeypatch):
    monkeypatch.setattr(cutting, "SMALL_CHUNK", 500)
    settings = LEVIN_SEARCH.read_settings({"target": "position", **limit})
    moments = list(LEVIN_SEARCH.work(settings, Resources(threads=3)))
    assert {len(each.phases) for each in moments if not each.unfinished} == set(range(9))
    assert all(each.last_stem for each in moments if each.unfinished)
    for moment in random.Random(0).sample(moments, 12):
        assert last(LEVIN_SEARCH.work(settings, Resources(threads=1), moment)) == moments[-1]


def test_a_search_that_was_saved_after_the_last_chunk_of_a_phase_resumes():
    settings = LEVIN_SEARCH.read_settings({"target": "count", "max_length": 5})
    moments = list(LEVIN_SEARCH.work(settings))
    after_four = next(each for each in moments if len(each.phases) == 4)
    solutions = [replace(each, space_size=None) for each in after_four.solutions]
    *phases, fourth = after_four.phases
    saved = replace(after_four, phases=phases, unfinished=fourth, last_stem=(0,), solutions=solutions)
    assert last(LEVIN_SEARCH.work(settings, earlier=saved)) == moments[-1]


def test_a_chunk_lists_only_what_the_earlier_ones_have_left():
    quota = Quota((10, 10))
    assert quota.wanted(2, (7, 3)) == (10, 10)
    assert quota.wanted(1, (5, 0)) == (10, 10)
    assert (quota.wanted(2, (7, 4)), quota.wanted(3, (0, 0))) == ((5, 10), (0, 6))


@pytest.mark.parametrize("prune", [False, True])
@pytest.mark.parametrize("last_wanted", [(0, 30), (5, 9), (9, 0)])
def test_a_chunk_whose_quota_shrinks_still_lists_the_first(prune, last_wanted, monkeypatch):
    monkeypatch.setattr(chunks, "SLICE_FITS", 7)
    chunker = Chunker(task([1, 1, 1], "first:1"), Machine("output", 2, 3), prune)
    every = chunker.piece(8, (), (10**6, 10**6)).fits
    *_, piece = chunker.slices(8, (), lambda counted: last_wanted if counted[0] > 20 else (40, 40))
    assert piece.fits[: last_wanted[0]] == every[: last_wanted[0]]
    listed, exact = ([fit for fit in fits if fit.generalizes][: last_wanted[1]] for fits in (piece.fits, every))
    assert listed == exact
    assert len(piece.fits) < 60
