from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication
from samples import DATA

from levinscope.app.export.figure import still_of
from levinscope.app.frame import job_view
from levinscope.app.lessons import scenes
from levinscope.app.views.search.prediction.code import laid_out, lines_of
from levinscope.app.views.search.prediction.terms import fitted, width_of
from levinscope.engine import predict
from levinscope.engine.lessons import read_lesson
from levinscope.engine.searches.predict.methods import PREDICT


def rounds_of(view, count):
    """So that no test depends on how much a busy machine finds in a few seconds."""
    view.form.editors["rounds"].set_text(str(count))


@pytest.fixture
def view(user):
    user.press("Search")
    user.press("Predict")
    user.view.stop()
    rounds_of(user.view, 1000)
    return user.view


def ask(user, view, text, *terms):
    user.type(view.sequence_field, text)
    user.until(lambda: view.result.sequence == terms and view.result.rule_found)
    view.stop()


def test_a_typed_sequence_gets_its_rule_and_a_double_click_steps_it(user, view):
    ask(user, view, "100, 107, 114, 121, 128, 135", 100, 107, 114, 121, 128, 135)
    answer, best = view.answers[0], view.result.explanations[0]
    assert list(answer.terms.coming[:2]) == [142, 149] and answer.terms.sentence.startswith("142 comes next")
    assert answer.cards.cards[0].title == f"Saves {best.saved:.1f} bits" and "print" in answer.cards.cards[0].code
    rows = view.shares.rows()
    assert (rows[0].name, rows[-1].name) == ("142", "any other value")
    assert sum(row.length for row in rows) == pytest.approx(1)

    user.double_click(answer.cards, answer.cards.placed()[0][0].center())
    assert list(user.view.run.cells) == best.program and user.view.run.machine == view.result.machine
    user.press("step")
    assert user.tick == 1
    assert user.view.program.continuation(1) == [best.continuation[-1] + 7]


def test_the_keys_reach_every_explanation(user, view):
    ask(user, view, "10 20 30 40 50 60", 10, 20, 30, 40, 50, 60)
    cards = view.answers[0].cards
    user.click(cards, QPointF(30, 30))
    user.keys(*["Right"] * len(cards.cards))
    assert cards.placed()[-1][0].right() - cards.bar.value() <= cards.area.width()
    user.keys("Return")
    assert list(user.view.run.cells) == view.result.explanations[-1].program


def test_two_sequences_compare_until_the_second_is_taken_away(user, view):
    user.type(view.sequence_field, "1 2 3 4 5 6 7 8")
    user.type(view.versus_field, "83 14 59 26 97 5")
    user.until(lambda: view.result.versus and view.result.rule_found and view.result.versus.best)
    view.stop()
    first, second = view.shares.rows()
    assert first.leads and first.length < second.length == 1
    answer = view.answers[1]
    assert answer.terms.sentence.startswith("No rule found: listing is shortest") and not answer.terms.coming
    user.double_click(answer.cards, QPointF(30, 30))
    assert list(user.view.run.cells) == view.result.versus.best.program

    user.press("Search")
    user.type(view.versus_field, "")
    user.until(lambda: not answer.isVisible())


def test_a_fault_is_named_and_the_answer_stays(user, view):
    ask(user, view, "5 5 5 5 5", 5, 5, 5, 5, 5)
    result = view.result
    user.type(view.sequence_field, " five", replace=False)
    user.until(view.complaint.isVisible)
    assert "five" in view.complaint.text() and view.result is result
    QApplication.clipboard().setText("1 3\n2 6\n3 9\n4 12\n")
    user.keys("Ctrl+A", "Ctrl+V")
    user.until(lambda: view.result.sequence != result.sequence)
    assert not view.complaint.isVisible()


def test_typing_never_asks_and_never_drops_long_work(user, view, monkeypatch):
    ask(user, view, "5 5 5 5 5", 5, 5, 5, 5, 5)
    result = view.result
    monkeypatch.setattr(job_view, "WORTH_KEEPING", {True: -1, False: -1})
    user.type(view.sequence_field, "6 6 6")
    user.until(view.complaint.isVisible)
    assert "Press Enter" in view.complaint.text() and view.result is result
    user.will_answer("Discard")
    user.keys("Return")
    assert view.result.sequence == (6, 6, 6)


def test_an_opened_sequence_file_is_explained(user, view, tmp_path):
    (tmp_path / "data.csv").write_text("value\n3\n6\n9\n12\n")
    user.will_answer(tmp_path / "data.csv")
    user.keys("Ctrl+O")
    user.until(lambda: view.result.sequence == (3, 6, 9, 12) and view.content)


def test_the_enumeration_shows_voters_and_rivals_and_leads_to_the_search(user):
    saved, shell = predict([1, 2], max_length=8), user.shell
    shell.documents.show(saved, "Saved")
    view = user.view
    assert view.result is saved and not view.working and not view.answers[0].cards.isVisible()
    user.open_row(view.voters, 0)
    assert list(user.view.run.cells) == saved.next[0].program

    released = read_lesson(".format 2\n# T\n## S\n> view: Predict\n> sequence: 1, 2, 3\n").scenes[0]
    assert scenes.play(shell.workspace, shell.documents, released)
    user.until(view.rivals.records.rowCount)
    assert view.answers[0].terms.sentence.startswith("4 comes next")
    user.click(view.further)
    assert view.result.sequence == (1, 2, 3) and view.result.settings.primitives == "extended"
    assert not view.voters.isVisible()


@pytest.mark.parametrize("name", ["format1/predict.json", "format2/predict.json", "format2/simpler.json"])
def test_released_results_show_their_programs(user, name):
    user.will_answer(DATA / name)
    user.keys("Ctrl+O")
    view = user.view
    assert not view.working and view.shares.rows()[0].leads
    if view.result.versus:
        assert all(answer.cards.isVisible() and answer.cards.cards for answer in view.answers)
    else:
        assert view.voters.isVisible() and view.voters.records.rowCount()


def test_the_settings_come_out_on_request_and_follow_the_max_length(user, view):
    rounds_of(view, "")
    length, primitives = view.form.editors["max_length"].field, view.form.editors["primitives"].list
    assert not length.isVisible()
    user.click(view.settings_button)
    assert primitives.currentText() == "extended"
    user.type(length, "6")
    assert primitives.currentText() == "output"
    user.press("start")
    user.until(lambda: view.result.finished)
    assert view.voters.isVisible() and view.result.max_length == 6


def test_an_exported_picture_holds_the_whole_answer(app):
    result = predict([9, 18, 27, 36, 45, 54], rounds=6)
    svg = still_of(result, ".svg").decode()
    assert "63 comes next" in svg
    assert all(words in svg for words in (">63<", ">Saves ", ">while<", "any other value", "self-delimiting"))


def test_a_program_too_long_for_its_card_is_exported_whole(app):
    result = predict([1, 2, 3], versus=[1, 2, 4], rounds=1)
    first, second = result.explained
    long = replace(first.best, is_listing=False, code="\n".join(f"total += {number} * factor" for number in range(100)))
    result = replace(result, explained=(replace(first, explanations=[long]), second))
    svg = ElementTree.fromstring(still_of(result, ".svg"))
    places = [text.get("x") for text in svg.iterfind(".//{*}text") if text.text.startswith("total += ")]
    assert len(places) == 100 and max(map(float, places)) < 300  # in the first half of the picture


@pytest.mark.parametrize("known", [[1], range(1000), [-(10**18)] * 7])
@pytest.mark.parametrize("coming", [[], [10**18] * 5, range(1000)])
def test_terms_are_left_out_whole_and_the_last_stays(app, known, coming):
    before, after = fitted(known, coming, 50)
    assert width_of([*before, *after]) <= 50
    assert int(before[-1].replace("−", "-")) == known[-1] and after[0] == (str(coming[0]) if coming else "?")
    assert (before[0] == "…") == (len([word for word in before if word != "…"]) < len(known))


def test_long_code_keeps_every_line_within_its_height(app):
    code = "\n".join(f"a += {number}" for number in range(40))
    for height in (60, 200, 900):
        placed = laid_out(code, 900, height, 24)
        assert placed.height <= height and [line for column in placed.columns for line in column] == lines_of(code)


def test_it_opens_on_an_example_that_is_being_explained(user):
    user.press("Search")
    user.press("Predict")
    assert user.view.working and user.view.sequence_field.text() == PREDICT.first_example["sequence"]
    assert QApplication.focusWidget() is user.view.sequence_field
