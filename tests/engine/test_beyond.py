import itertools
import json
from collections import Counter
from pathlib import Path

import naive
import pytest

from levinscope.engine import InputError, grow, sample
from levinscope.engine.core.jobs import last
from levinscope.engine.core.method import Resources
from levinscope.engine.core.result_files import as_json, read_result
from levinscope.engine.documents import open_document
from levinscope.engine.machine.assembly import instructions
from levinscope.engine.searches.grow.method import GROW
from levinscope.engine.searches.guess import guesser as guesser_module
from levinscope.engine.searches.guess.methods import SAMPLE

FORMAT_1 = Path(__file__).parents[1] / "data" / "format1"


def confirm(result, solution, **limit):
    end = naive.run(solution.program, **vars(result.machine) | limit)
    assert naive.fits(end["weights"], result.task.target, result.task.examples)
    assert (end["steps"], tuple(end["weights"]) == result.task.target) == (solution.steps, solution.generalizes)


def test_programs_are_guessed_as_often_as_their_probability_says():
    runs = 90_000
    result = sample([0] * 40, runs=runs, examples="sums:39", keep=runs)
    seen = Counter(tuple(guess.program) for guess in result.solutions)
    chance = {tuple(guess.program): guess.probability for guess in result.solutions}
    ends = {(3,): 1 / 13, (2, 0): 1 / 39, (2, 1): 1 / 39, (7, 3, 3): 1 / 845, (1, 1, 3): 1 / 338}
    for program, expected in ends.items():
        assert chance[program] == pytest.approx(expected)
        assert abs(seen[program] - runs * expected) < 4 * (runs * expected) ** 0.5
    assert seen[()] == pytest.approx(runs * 8 / 13, rel=0.02)  # eight opcodes need a work cell
    limits = Counter(guess.time_limit for guess in result.solutions)
    assert (limits[16], limits[64]) == pytest.approx((runs / 2, runs / 8), rel=0.04)


@pytest.mark.parametrize("primitives", ["output", "indexed"])
@pytest.mark.parametrize("adaptive", [False, True])
def test_every_guess_is_confirmed_and_repeats_on_any_threads(primitives, adaptive, monkeypatch):
    def sampled(threads):
        settings = {"primitives": primitives, "work_tape": 5, "examples": "first:2", "keep": 150, "seed": 3}
        return sample([1, 1, 1], runs=150_000, adaptive=adaptive, threads=threads, **settings)

    result = sampled(1)
    assert len(result.solutions) > 5
    for guess in result.solutions:
        confirm(result, guess, max_steps=guess.time_limit)
    monkeypatch.setattr(guesser_module, "CHUNK", 7_001)
    assert sampled(3) == result


def test_adapting_moves_the_probabilities_by_the_rule():
    first = sample("count", runs=10**6).solutions[0]
    adapted = sample("count", runs=first.found_after, adaptive=True)
    used = {first.program[instruction.address] for instruction in instructions(first.program, "output")}
    raised = [1 / 13 + 0.05 * 12 / 13 * (opcode in used) for opcode in range(13)]
    assert adapted.chances_by_opcode == pytest.approx([chance / sum(raised) for chance in raised])


def test_a_primitive_that_is_switched_off_is_never_guessed():
    result = sample([0], runs=5000, chances="stop=0, jump=5")
    firsts = Counter(guess.program[0] for guess in result.solutions if guess.program)
    assert firsts[3] == 0
    assert firsts[2] > 3 * firsts[7]


def grown(rounds, *target, **settings):
    return grow(*target, rounds=rounds, seconds=600, **settings)


@pytest.mark.parametrize(
    ("target", "settings", "cells"),
    [
        ("fizzbuzz", {}, 36),
        ([n * n + 3 for n in range(15)], {"examples": "first:10"}, 26),
        ([3, 10, 17, 24, 31, 38, 45, 52], {"primitives": "indexed", "curriculum": ["count"]}, 20),
    ],
)
def test_grown_programs_are_ordinary_tapes_that_go_on_rightly(target, settings, cells):
    result = grown(6 if target == "fizzbuzz" else 3, target, **settings)
    assert result.solutions[0].generalizes
    assert len(result.solutions[0].program) <= cells
    assert all(len(a.program) <= len(b.program) for a, b in itertools.pairwise(result.solutions))
    for solution in result.solutions:
        confirm(result, solution, max_steps=solution.steps + 1)


def test_growth_repeats_on_any_threads():
    assert grown(1, [5, 8, 13, 21, 34], threads=1) == grown(1, [5, 8, 13, 21, 34], threads=3)


def through_json(method, result):
    return json.loads(json.dumps(as_json(method, result)))


def resumed(method, stopped, **given):
    settings, reopened = method.read_settings(given), read_result(method, through_json(method, stopped))
    assert not reopened.obstacle_to(settings)
    return last(method.work(settings, Resources(threads=3), reopened))


@pytest.mark.parametrize("adaptive", [False, True])
def test_guessing_goes_on_to_more_runs_in_other_chunks(adaptive, monkeypatch):
    given = {"target": "fizz", "adaptive": adaptive, "keep": 9, "chances": "output=3"}
    stopped, unbroken = sample(**given, runs=10_001), sample(**given, runs=150_000)
    assert 0 < stopped.fit < unbroken.fit
    monkeypatch.setattr(guesser_module, "CHUNK", 7_001)
    assert resumed(SAMPLE, stopped, **given, runs=150_000) == unbroken
    assert "already" in unbroken.obstacle_to(stopped.settings)


def test_growth_goes_on_from_every_stage_and_to_more_rounds():
    given = {"target": "2,5,10,17,26", "curriculum": "count, odd", "seconds": 600}
    stages = {
        (now.levin_done, len(now.donors), now.population.rounds): now
        for now in GROW.work(GROW.read_settings(given | {"rounds": 1}))
    }
    unbroken = grow(**given, rounds=2)
    for stage in [(False, 0, 0), (True, 1, 2), (True, 2, 1)]:
        assert resumed(GROW, stages[stage], **given, rounds=2) == unbroken


@pytest.mark.parametrize(
    "damage",
    [{"loop": 99}, {"start_values": []}, {"instructions": [[99, 0, 0, 0]]}, {"instructions": [[1, 2**40, 0, 0]]}],
)
def test_a_damaged_genome_is_refused(damage):
    data = through_json(GROW, grown(1, [5, 8, 13]))
    data["population"]["pool"][0]["genome"] |= damage
    with pytest.raises(InputError, match="genome"):
        read_result(GROW, data)


@pytest.mark.parametrize("method", [SAMPLE, GROW])
def test_a_program_that_could_not_be_opened_is_refused_with_its_file(method):
    data = json.loads((FORMAT_1 / f"{method.command}.json").read_text())
    data["solutions"][-1]["program"][0] = 10**30
    with pytest.raises(InputError, match="cell"):
        read_result(method, data)


@pytest.mark.parametrize(
    ("chances", "complaint"),
    [("output", "as in OUTPUT=3"), ("add=-1", "weight of ADD"), ("nothing=2", "primitive"), ([1, 2], "as in OUTPUT=3")],
)
def test_faulty_chances_are_refused(chances, complaint):
    with pytest.raises(InputError, match=complaint):
        sample("count", runs=1, chances=chances)


@pytest.mark.parametrize(
    ("method", "given"),
    [
        (SAMPLE, {"target": "fizz", "runs": 200_000, "adaptive": True, "keep": 95, "chances": "OUTPUT=2"}),
        (GROW, {"target": "1,4,9,16,25,36", "rounds": 1}),
    ],
)
def test_format_1_opens_whole_and_its_keys_keep_their_values(method, given):
    path = FORMAT_1 / f"{method.command}.json"
    old, opened = json.loads(path.read_text()), open_document(path)
    assert len(opened.tables()[0].rows) == len(old.get("solutions") or old["table"]) > 1
    assert not opened.resumable and read_result(method, through_json(method, opened)) == opened
    settings = method.read_settings(given | {name: old[name] for name in given.keys() & {"rounds"}})
    for result in (opened, last(method.work(settings))):
        today = through_json(method, result)
        if method is GROW and result is not opened:  # the proposers add programs of their own
            assert len(today["solutions"][0]["program"]) <= len(old["solutions"][0]["program"])
            today["solutions"] = old["solutions"]
        assert {key: today[key] for key in old} | {"format": 1} == old | {"format": 1}
