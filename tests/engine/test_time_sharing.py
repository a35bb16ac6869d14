from itertools import count, pairwise

import pytest

from levinscope.engine.core.jobs import last
from levinscope.engine.searches.levin import cutting, phase_times
from levinscope.engine.searches.levin import sharing as sharing_module
from levinscope.engine.searches.levin.method import LEVIN_SEARCH
from levinscope.engine.searches.levin.sharing import MOST_FOLLOWED, Fate, fate_of, sharing
from levinscope.engine.searches.levin.walkthrough import candidates

SEARCHES = [
    {"target": "count", "max_length": 5},
    {"target": "1,2,3,4", "max_length": 5, "prune": "no", "work_tape": 1},
    {"target": "count", "by": "probability", "max_phase": 13},
]


def searched(settings, earlier=None):
    return LEVIN_SEARCH.work(settings, None, earlier)


@pytest.mark.parametrize("texts", SEARCHES)
def test_each_phase_shows_real_runs_and_counts_as_the_census_does(texts):
    settings = LEVIN_SEARCH.read_settings(texts)
    census, steps = last(searched(settings)).phases, list(sharing(settings, singly=False))
    allowed = {(each.program, each.phase): each.machine.max_steps for each in candidates(settings)}
    assert [step.phase for step in steps] == sorted({phase for _, phase in allowed})
    for step in steps:
        assert (sum(step.runs.values()), step.fit) == (census[step.phase - 1].runs, census[step.phase - 1].fit)
        assert 0 < len(step.followed) <= MOST_FOLLOWED
        for run in (run for history in step.followed for run in history):
            assert run.machine.max_steps == allowed[run.program, run.phase]


def test_an_endless_program_is_followed_as_its_time_doubles_and_the_first_fit_is_shown():
    followed = last(sharing(LEVIN_SEARCH.read_settings(SEARCHES[0]), singly=False)).followed
    by_program = {history[0].program: history for history in followed}
    assert [(run.phase, run.end.steps) for run in by_program[2, 0]] == [(2, 512), (3, 1024), (4, 2048), (5, 4096)]
    assert fate_of(by_program[1, 0, 2, 0][0]) is Fate.FITS


def test_singly_the_latest_candidate_always_has_a_row():
    settings = LEVIN_SEARCH.read_settings({"target": "count", "max_length": 4})
    for step, tried in zip(sharing(settings, singly=True), candidates(settings), strict=True):
        assert (tried.program, tried.phase) in [(each[-1].program, each[-1].phase) for each in step.followed]


def test_a_long_phase_comes_in_parts(monkeypatch):
    monkeypatch.setattr(sharing_module, "MOST_AT_ONCE", 30)
    steps = [step for step in sharing(LEVIN_SEARCH.read_settings(SEARCHES[0]), singly=False) if step.phase == 4]
    assert [step.ends_phase for step in steps] == [False] * (len(steps) - 1) + [True]
    assert len(steps) > 2
    assert all(a.runs[4] < b.runs[4] for a, b in pairwise(steps))


def test_every_phase_is_timed_without_its_pauses_unless_it_began_elsewhere(monkeypatch):
    settings, clock, seconds = LEVIN_SEARCH.read_settings(SEARCHES[0]), count(), {}
    monkeypatch.setattr(phase_times, "working_time", lambda: next(clock))
    results = []
    for result in phase_times.timed(searched(settings), seconds):
        results.append(result)
        for _ in range(1000):  # a pause
            next(clock)
    assert list(seconds) == [1, 2, 3, 4, 5]
    assert sum(seconds.values()) < len(results)
    monkeypatch.setattr(cutting, "SMALL_CHUNK", 1)  # or so short a phase is one chunk
    begun, later = next(each for each in searched(settings) if each.unfinished and each.unfinished.phase == 4), {}
    last(phase_times.timed(searched(settings, begun), later))
    assert list(later) == [5]
