"""The numbers that the shipped lessons project are those that their scenes' own settings give."""

import math
import re

import pytest

from levinscope import engine
from levinscope.assets import FOLDER, examples
from levinscope.engine.documents import open_document, read_document
from levinscope.engine.lessons import open_lesson

LESSONS = {name: open_lesson(path) for name, path in examples("lessons").items()}
SCENES = [scene for lesson in LESSONS.values() for scene in lesson.scenes]
OF_THE_VIEW = {"view", "show"}


def scene_called(title):
    (scene,) = (scene for scene in SCENES if scene.title == title)
    return scene


def result_of(title, method):
    return method(**{name: text for name, text in scene_called(title).state.items() if name not in OF_THE_VIEW})


def assert_says(title, *phrases):
    text = " ".join(scene_called(title).text.split())
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_every_scene_has_notes_and_keeps_stage_directions_in_them():
    assert [scene.title for scene in SCENES if not scene.notes] == []
    assert [scene.title for scene in SCENES if re.search(r"(?i)\b(click|press|ask the class)\b", scene.text)] == []


def test_the_numbers_of_levin_search():
    count = result_of("Seventy-four runs", engine.search)
    assert_says("Seventy-four runs", f"after {count.totals.runs} runs")
    assert [each.generalizes for each in count.solutions] == [True, True]

    position, ticking = engine.search("position", max_length=8), result_of("The search feels it", engine.search)
    assert_says("The price of length", f"{position.totals.runs:,} runs")
    for found in (position.solutions[0], ticking.solutions[0]):
        assert_says("The search feels it", f"phase {found.phase}, after {found.found_after:,}")

    fizz = result_of("Fitting is not knowing", engine.search).solutions
    assert_says("Fitting is not knowing", f"{len(fizz)} programs", f"only {sum(each.generalizes for each in fizz)} ")
    assert not fizz[0].generalizes


def test_kt_foretells_the_phase():
    first = result_of("Kt, measured", engine.search).solutions[0]
    assert_says("Short is likely", f"= {round(1 / first.probability)}$")
    assert_says(
        "Kt, measured",
        f"{-math.log2(first.probability):.1f} bits",
        f"{first.steps} steps add {math.log2(first.steps):.1f}",
        f"{first.levin_bits:.1f} **Levin bits** promise phase {first.phase}",
    )


def test_the_numbers_of_the_searches_for_nets():
    for title, phrases in {"XOR": ["111,018", "8 connections"], "Beyond its examples": ["480"]}.items():
        result = result_of(title, engine.slim_search)
        assert_says(title, *phrases)
        assert all(phrase in f"{result.summary()} {result.state.decisions:,}" for phrase in phrases)


def test_the_costs_of_the_bias_shifts():
    result = open_document(FOLDER / "lessons" / scene_called("Shifting the bias").state["open"])
    costs = result.tables()[0]
    (decisions,) = (column for column in costs.columns if column.head == "Decisions")
    assert len(costs.rows) == 3
    assert_says("Shifting the bias", *map(decisions.shown, costs.rows))


@pytest.mark.parametrize(
    "title", ["A rule goes on", "Counting in six cells", "What if it had MOD?", "A machine that cheats"]
)
def test_a_scenes_own_program_writes_its_target(title):
    program = read_document(scene_called(title).document, None)
    assert tuple(program.run().glance().weights.tolist()) == program.task.target


# By scene: what its text says, and the words of the saved findings on which that rests.
FINDINGS = {
    "When does a rule pay?": {
        "3 terms": "22 bits overtakes the list at 3",
        "7 for": "at 7 terms",
        "10 for": "at 10 terms",
    },
    "Break the condition": {"each of five seeds": "breaks with 5 of 5"},
    "Where that claim fails": {"0.96": "0.96 (0.91 to 1.08)", "**fails**": "fails"},
    "No predictor is safe": {"100 times": "and 100 on"},
    "Nets have a prior too": {"13%": "makes up 13.3%"},
    "How much of that is order?": {"23 bits": "is 23.4", "to 26": "and 26.4", "tosses 42": "is 41.8"},
    "Room to memorize": {"24%": "24% (23% to 26%) in the test"},
    "Finding the short way, late": {"step 46": "step 46", "2,100": "2,097"},
    "Parity, measured": {"about 400": "399 (350 to 455)", "3,300": "against 3,283"},
    "The data have to help": {"about 1,000": "Deep: 1,024", "only guesses": "still 75%"},
    "Two machines, measured": {"86 targets": "86 of 88", "shortens 5": "81 with equal", "2 cells": "from 0 to 2"},
    "Learning a library": {"16 cells to 12": "from 16 to 12 cells"},
    "Who pays for it": {"0.37 bits": "+0.37 bits"},
    "Change only what was used": {"7 to": "to 6.8)", "to 11": "to 10.8)"},
}


@pytest.mark.parametrize("title", FINDINGS)
def test_a_claim_rests_on_the_results_that_its_scene_opens(title):
    result = open_document(FOLDER / "lessons" / scene_called(title).state["open"])
    assert_says(title, *FINDINGS[title])
    assert [words for words in FINDINGS[title].values() if words not in result.summary()] == []


@pytest.mark.parametrize("path", sorted((FOLDER / "lessons" / "results").iterdir()), ids=lambda path: path.stem)
def test_saved_results_are_whole_and_from_todays_labs(path):
    """After a lab's version is raised, run the command in the scene's notes again, with `--out`."""
    result = open_document(path)
    assert result.finished
    assert getattr(result, "earlier_settings", None) is None
