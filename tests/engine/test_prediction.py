import json
import random
from dataclasses import replace
from pathlib import Path

import naive
import pytest
from samples import rows

from levinscope.engine import InputError, predict
from levinscope.engine.core.jobs import last
from levinscope.engine.core.result_files import as_json, read_result
from levinscope.engine.documents import document_text, open_document, read_document
from levinscope.engine.searches.predict import prior
from levinscope.engine.searches.predict.methods import PREDICT

FORMAT_1 = Path(__file__).parents[1] / "data/format1/predict.json"


def test_stored_masses():
    for row in rows("prior_mass"):
        expected = row.pop("mass")
        assert predict(**row).mass == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("seed", range(6))
def test_predictions_are_the_twins_masses_normalized(seed):
    rng = random.Random(seed)
    sequence = rng.choice([[1], [2], [1, 2], [1, 1, 1], [0, 1], [1, 0, 1]])
    bounds = 7 - seed % 2, 1 + seed % 2, rng.choice([3, 9, 40])
    result = predict(sequence, *bounds)
    assert result.mass == pytest.approx(naive.mass(sequence, *bounds), rel=1e-9)
    values = range(-4, 14)  # all that so short a program can write next
    masses = {value: mass for value in values if (mass := naive.mass([*sequence, value], *bounds))}
    assert {each.value: each.mass for each in result.next} == pytest.approx(masses, rel=1e-9)
    for each in result.next:
        assert each.probability == pytest.approx(masses[each.value] / sum(masses.values()), rel=1e-9)
        assert naive.run(each.program, **vars(result.machine))["weights"] == [*sequence, each.value]


def test_a_prediction_does_not_depend_on_its_threads():
    assert predict([1], 10, 1, threads=1) == predict([1], 10, 1, threads=3)
    assert predict([1, 1], 10, 1).mass == pytest.approx(predict([1], 10, 1).next[0].mass, rel=1e-9)


@pytest.mark.parametrize("sequence", [[1], [0], [2], [1, 1], [1, 0], [1, 1, 1], [1, 2]])
def test_cutting_below_a_weight_counts_no_program_twice(sequence, monkeypatch):
    whole = predict(sequence, 7, 1)
    monkeypatch.setattr(prior, "MOST_UNCUT", 0)
    monkeypatch.setattr(prior, "TAILS", [1])
    cut = predict(sequence, 7, 1)
    assert cut.mass == pytest.approx(whole.mass, rel=1e-12) and whole.mass
    assert {each.value: each.votes for each in cut.next} == {each.value: each.votes for each in whole.next}


@pytest.mark.parametrize("uncut", [0, 11])
@pytest.mark.parametrize(("before", "after"), [(3, 5), (5, 2)])
def test_a_prediction_resumes_however_its_chunks_were_cut(before, after, uncut, monkeypatch):
    monkeypatch.setattr(prior, "MOST_UNCUT", uncut)
    settings = PREDICT.read_settings({"sequence": "1,2", "max_length": 8, "work_tape": 2})
    monkeypatch.setattr(prior, "TAILS", [before])
    *moments, unbroken = PREDICT.work(settings)
    monkeypatch.setattr(prior, "TAILS", [after])
    monkeypatch.setattr(prior, "MOST_UNCUT", 11 - uncut)
    for moment in random.Random(0).sample([each for each in moments if each.enumerated.answer.last_stem], 4):
        resumed = last(PREDICT.work(settings, earlier=read_document(document_text(moment, ".json"))))
        assert resumed == unbroken


def test_a_gradual_prediction_answers_early_names_rivals_and_can_be_taken_further():
    settings = PREDICT.read_settings({"sequence": "1,2,3", "max_length": 9, "gradual": True})
    *moments, result = PREDICT.work(settings)
    assert list(dict.fromkeys(each.max_length for each in moments if each.enumerated.answer.complete)) == [8, 9]
    assert result.next == predict([1, 2, 3], 9).next
    assert {rival.place for rival in result.rivals} == {2, 3}
    for rival in result.rivals:
        written = naive.run(rival.program, **vars(result.enumerated.opened(rival).machine))["weights"]
        assert written == [*range(1, rival.place), rival.value] and rival.value != rival.place
    shallow = predict([1, 2, 3], gradual=True)
    assert not shallow.obstacle_to(settings) and last(PREDICT.work(settings, earlier=shallow)) == result
    assert "up to 9 cells" in result.obstacle_to(shallow.settings)
    assert "up to 8 cells" in predict([1, 2, 3], 8).obstacle_to(replace(settings, gradual=False))


def test_a_prediction_of_format_1_opens_whole_and_is_what_is_predicted_today():
    printed, opened = json.loads(FORMAT_1.read_text()), open_document(FORMAT_1)
    for result in (opened, predict(printed["sequence"], 8)):
        today = json.loads(json.dumps(as_json(PREDICT, result)))
        for value, old in zip(today["next"], printed["next"], strict=True):
            assert {key: value[key] for key in old} == old | {
                key: pytest.approx(old[key], rel=1e-12) for key in ("mass", "probability")
            }
        assert today["mass"] == pytest.approx(printed["mass"], rel=1e-12)
        assert all(today[key] == printed[key] for key in printed.keys() - {"next", "mass"})
    assert len(opened.found()) == len(opened.enumerated.voters_table(99).rows) == len(printed["next"]) > 1


@pytest.mark.parametrize("damage", [{"known": 7}, {"length": 99}, {"next": [{"value": 1}]}])
def test_damaged_votes_are_refused(damage):
    data = as_json(PREDICT, predict([1], 4))
    data["enumerations"][0].update(damage)
    with pytest.raises(InputError, match="damaged"):
        read_result(PREDICT, data)
