"""Prediction by every search together: its rules, its odds, its words, and the files that it takes over."""

import json
import math
import random
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import naive
import pytest

from levinscope.engine import InputError, predict
from levinscope.engine.core import clock
from levinscope.engine.core.jobs import for_seconds, last
from levinscope.engine.core.result_files import as_json
from levinscope.engine.documents import document_text, open_document, read_document
from levinscope.engine.searches.predict.methods import PREDICT

FORMAT_2 = Path(__file__).parents[1] / "data/format2"
PI = [int(digit) for digit in "3141592653589793238462643383279502884197"]
PRIMES = list(islice((n for n in count(2) if all(n % d for d in range(2, n))), 33))
COLLATZ = [27]
while len(COLLATZ) < 23:
    COLLATZ.append(3 * COLLATZ[-1] + 1 if COLLATZ[-1] % 2 else COLLATZ[-1] // 2)


def until(sequence, done, rounds=8, **settings):
    """The first result that is good enough, since more rounds only take time."""
    work = PREDICT.work(PREDICT.read_settings({"sequence": sequence, "rounds": rounds, **settings}))
    return next((result for result in work if done(result)), None)


@pytest.mark.parametrize(
    "terms",
    [
        [2, 4, 6, 8, 10, 12, 14],
        [10, 20, 30, 40, 50, 60],
        [100, 99, 98, 97, 96, 95],
        [2, 4, 8, 16, 32, 64, 128],
        [1, 3, 6, 10, 15, 21, 28],
        [n**2 for n in range(1, 9)],
        [n**3 for n in range(1, 9)],
        [1, 1, 2, 3, 5, 8, 13, 21, 34],
        [math.factorial(n) for n in range(1, 9)],
        [math.comb(2 * n, n) // (n + 1) for n in range(11)],
        COLLATZ,
        PRIMES,
    ],
    ids=lambda terms: ",".join(map(str, terms[:4])),
)
def test_the_sequences_that_a_class_calls_out(terms):
    def is_right(result):
        going_on = [each.continuation for each in result.explanations if not each.is_listing]
        return result.rounds and going_on[:1] == [terms[-3:]] and result.next[0].value == terms[-3]

    assert until(terms[:-3], is_right, terms=3)


@pytest.mark.parametrize("shown", [10, 30])
def test_the_primes_come_first_and_stay_there(shown):
    result = predict(PRIMES[:shown], rounds=2, terms=3)
    assert result.explanations[0].continuation == PRIMES[shown : shown + 3] and result.rule_found


def test_a_terminal_shows_a_rival_that_beats_the_listing_however_far_behind():
    assert "23, 29, 31, 37, 41" in predict(PRIMES[:8], rounds=2).for_terminal()


def test_a_program_that_is_longer_than_the_listing_is_unlikely_but_not_ruled_out():
    result = predict([1, 4, 27, 256], rounds=1)
    assert result.explanations[0].is_listing and not result.rule_found
    assert result.next[0].value == 5**5 and 0.03 < result.next[0].probability < 0.1


def test_a_ratio_of_linear_factors_is_briefer_than_its_formula():
    result = predict([math.comb(2 * n, n) // (n + 1) for n in range(8)], rounds=1)
    assert result.explanations[0].bits < 60 and result.next[0].probability > 0.8


def test_the_json_holds_all_that_is_needed_to_check_it():
    sequence = [n * n for n in range(1, 13)]
    data = json.loads(json.dumps(as_json(PREDICT, predict(sequence, rounds=1, terms=7))))
    machine = {name: data[name] for name in ("primitives", "work_tape", "weight_count", "max_steps")}
    assert machine == {"primitives": "extended", "work_tape": 64, "weight_count": 19, "max_steps": 2**20}
    explanations = data["explanations"]
    for each in explanations:
        written = sequence + each["continuation"]
        assert naive.run(each["program"], **machine)["weights"][: len(written)] == written
        assert each["saved"] == pytest.approx(data["listing_bits"] - each["bits"]) and "print" in each["code"]
    assert [each["bits"] for each in explanations] == sorted(each["bits"] for each in explanations)
    assert len({tuple(each["continuation"]) for each in explanations}) == len(explanations)
    assert data["listing_bits"] in [each["bits"] for each in explanations if each["is_listing"]]
    assert sum(2 ** -each["bits"] for each in explanations) <= data["mass"] * (1 + 1e-9) < 1
    assert data["next"][0] == {
        "value": 169,
        "probability": pytest.approx(1, abs=0.1),
        "program": explanations[0]["program"],
    }
    assert sum(each["probability"] for each in data["next"]) + data["other"] == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("sequence", [[7], [1], [1, 2, 4], [14, 3, 2004], PI])
def test_too_little_or_no_order_gives_no_confidence(sequence):
    result = predict(sequence, rounds=1)
    assert all(each.probability < 0.8 for each in result.next)
    assert sequence[0] == 1 or result.summary().startswith("No rule found: ")
    assert ("listing is shortest" in result.summary()) == result.explanations[0].is_listing


def test_a_long_sequence_leaves_room_for_doubt_and_has_a_mass():
    regular = until(range(20_000), lambda result: result.next)
    assert regular.next[0].value == 20_000 and 0 < regular.other < 1e-6 and regular.next[0].probability < 1
    noise = until(random.Random(0).choices(range(1000), k=500), lambda result: result.explanations)
    assert noise.mass > 0 and noise.other == 1 and noise.mass_bits == noise.listing_bits > 1100


def test_a_continuation_says_why_it_ends():
    best = predict([10**n for n in range(17)], rounds=1).explanations[0]
    assert (best.continuation, best.ending) == ([10**17, 10**18], "a value passes ±10^18")


def test_a_result_depends_neither_on_threads_nor_on_where_it_was_stopped():
    settings = PREDICT.read_settings({"sequence": "1,2,4,7", "versus": "3,1,4", "rounds": 1})
    *moments, unbroken = PREDICT.work(settings)
    assert predict("1,2,4,7", versus="3,1,4", rounds=1, threads=5) == unbroken
    stopped = read_document(document_text(moments[len(moments) // 2], ".json"))
    resumed = list(PREDICT.work(settings, earlier=stopped))
    assert resumed[0] == stopped and resumed[-1] == unbroken
    assert unbroken.versus == predict("3,1,4", rounds=1, threads=1).sides[0]


def test_seconds_count_neither_compiling_nor_repeated_work(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(clock, "_state", (0.0, None))
    monkeypatch.setattr(clock, "time", type("Time", (), {"perf_counter": lambda: now[0]}))

    def work():
        for progress in ["old", "old", "old", *range(10)]:
            with clock.compiling():
                now[0] += 100
            now[0] += 1
            yield progress

    assert last(for_seconds(work(), 3, "old")) == 2


def test_a_primitive_of_ones_own_is_used():
    primitives = ".from extended\nODD a: a = (a * 37 + 11) % 1009 then output a"
    terms = [11]
    while len(terms) < 11:
        terms.append((terms[-1] * 37 + 11) % 1009)
    result = until(terms[:-1], lambda result: result.next and result.explanations[0].bits < 25, primitives=primitives)
    assert result.next[0].value == terms[-1]


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"sequence": [1, 100, 10**6], "primitives": "output"}, "drop the terms from number 3 on, or use the extended"),
        ({"sequence": [1, 10**9, 10**27]}, "drop the terms from number 3 on"),
        ({"sequence": "1, 1000000000, 1000000000000000000000000000"}, "drop the terms from number 3 on"),
        ({"sequence": [1], "versus": [2], "max_length": 5}, "versus does not go with max_length"),
    ],
)
def test_what_cannot_be_done_is_refused(settings, complaint):
    with pytest.raises(InputError, match=complaint):
        predict(**settings)


def test_a_stored_prediction_stays_the_enumeration_that_it_was():
    stored, opened = json.loads((FORMAT_2 / "predict.json").read_text()), open_document(FORMAT_2 / "predict.json")
    assert opened == predict([1, 2, 3], gradual=True)
    today = json.loads(json.dumps(as_json(PREDICT, opened)))
    assert all(today[key] == stored[key] for key in stored.keys() - {"settings", "checksum"})


def test_a_stored_comparison_keeps_its_programs_and_its_counts():
    stored, opened = json.loads((FORMAT_2 / "simpler.json").read_text()), open_document(FORMAT_2 / "simpler.json")
    assert (opened.primitives, opened.work_tape, opened.finished) == ("output", 1, True)
    for side, old in zip(opened.sides, stored["descriptions"], strict=True):
        assert list(side.sequence) == old["sequence"]
        assert old["shortest"] in [each.program for each in side.explanations]
        assert (side.coverage.length, side.coverage.undecided) == (old["searched"], old["running"])
    assert read_document(document_text(opened, ".json")) == opened
    assert opened.obstacle_to(replace(opened.settings, seconds=9))


def test_stored_scenes_keep_their_meaning():
    def settings_in(name):
        states = [scene.state for scene in open_document(FORMAT_2 / name).scenes if scene.state["view"] == "Predict"]
        return [PREDICT.read_settings({key: each[key] for key in each.keys() - {"view", "start"}}) for each in states]

    captured = [(s.max_length, s.gradual, s.primitives, s.versus) for s in settings_in("captured.lesson")]
    assert captured == [
        (11, True, "output", None),
        (8, False, "output", None),
        (6, False, "extended", None),
        (None, False, "output", (0, 0, 1, 0, 1, 1, 0, 1)),
        (None, False, "extended", (3, 1, 2)),
    ]
    *voting, comparing = settings_in("3-guessing.lesson")
    assert {(s.max_length, s.gradual, s.work_tape, s.max_steps) for s in voting} == {(11, True, 10, 512)}
    assert (len(voting), comparing.sequence, comparing.work_tape) == (4, (0, 1) * 4, 1)
