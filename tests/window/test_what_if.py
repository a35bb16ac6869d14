"""Forks, edits that keep the place, and breakpoints with a condition, in the Machine view."""

import csv

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication

from levinscope.engine.documents import open_document
from levinscope.engine.lessons import read_lesson

COUNTER = ".weight_count 20\nALLOCATE 1\nloop: INCREMENT -1\nOUTPUT -1\nJUMP loop"
LONG = ".max_steps 3000000\nALLOCATE 1\nloop: INCREMENT -1\nDECREMENT -1\nJUMP loop"


def cell(user):
    return int(user.view.moment.state.tape[-1])


def weights(user):
    return user.view.moment.state.weights.tolist()


def settle(user):
    user.until(lambda: not user.view.transport.moving)
    return user.tick


def go_to(user, step):
    user.keys("Ctrl+G")
    user.fill(Step=step)
    settle(user)


def set_to(user, place, value):
    user.keys("Ctrl+K")
    return user.fill(Set=place, To=value)


def break_when(user, condition, address=""):
    user.keys("Ctrl+F9")
    return user.fill(Condition=condition, At_address=address)


def exported(user, path):
    user.keys("Ctrl+Shift+E")
    user.will_answer(path)
    user.fill(Format=path.suffix[1:])
    user.until(lambda: user.shell.exporting.idle)
    return path.read_text(encoding="utf-8")


def click_cell(user, address, choice):
    user.click(user.view.tapes, user.view.tapes.placed().cells[address].center())
    user.pick(choice)


def test_a_fork_is_crossed_backwards_and_undone(user):
    user.load(COUNTER)
    user.press("step", 4)
    assert not user.view.what_if.true_run.isVisible()
    click_cell(user, -1, "Set cell −1")
    user.fill(To=40)
    assert (user.tick, cell(user)) == (4, 40)
    assert user.view.moment.sentence.endswith("The run forks here: cell −1 set to 40.")
    user.keys("Left")
    assert cell(user) == 1
    user.keys("Right", "Right", "Right")
    assert weights(user)[:2] == [1, 41]
    assert user.view.moment.sentence.startswith("Forked run (cell −1 set to 40 at step 4). OUTPUT")
    assert "forked run" in user.view.stage.note.text()
    user.click(user.view.what_if.true_run)
    assert (user.tick, weights(user)[:2], user.view.transport.replay.forks) == (6, [1, 2], ())
    assert not user.view.what_if.true_run.isVisible()


def test_forks_stack_and_who_wrote_this_finds_them(user):
    user.load(COUNTER)
    set_to(user, "weight 20", -3)
    user.press("step", 2)
    set_to(user, "[-1]", 7)
    user.press("step")
    click_cell(user, 2, "Move the pointer")
    assert (weights(user)[0], weights(user)[19], user.view.moment.next.address) == (7, -3, 2)
    click_cell(user, -1, "Who wrote")
    assert user.tick == 2
    assert "the run forks at step 2, with cell −1 set to 7" in user.shell.status.text()
    user.keys("Shift+F9")
    user.fill(Weight=20)
    user.pick("Who wrote")
    assert (user.tick, len(user.view.transport.replay.forks)) == (0, 3)
    user.keys("Ctrl+U")
    assert weights(user)[19] == 0


def test_the_keys_work_from_the_editor_and_leave_its_text_alone(user):
    user.load(COUNTER)
    user.press("step", 2)
    text = user.view.editor.text
    user.view.editor.setFocus()
    user.keys("Ctrl+U")
    set_to(user, "cell -1", 8)
    assert cell(user) == 8
    user.view.editor.setFocus()
    user.keys("Ctrl+U")
    assert (cell(user), user.view.editor.text) == (1, text)


def test_an_ended_run_goes_on_from_a_new_pointer_and_the_true_run_is_shorter(user):
    user.load("ALLOCATE 1\nSTOP\nINCREMENT -1\nOUTPUT -1\nSTOP")
    user.press("run")
    set_to(user, "pointer", 3)
    user.press("run")
    assert (user.tick, weights(user)[0]) == (5, 1)
    user.click(user.view.what_if.true_run)
    assert (user.tick, weights(user)[0]) == (2, 0)


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [("cell -2", 1, "does not exist at step 1"), ("-1", "1.5", "not a whole number"), ("tape", 1, "is no place")],
)
def test_a_bad_change_leaves_the_form_open_and_the_run_true(user, place, value, cause):
    user.load(COUNTER)
    user.press("step")
    form = set_to(user, place, value)
    assert cause in form.complaint.text() and QApplication.activeModalWidget() is form
    assert not user.view.debugger.forks
    form.reject()


def test_a_fork_is_no_solution_even_if_every_weight_is_right(user):
    user.press("run")
    verdict = user.view.debugger.score().rpartition(" · ")[2]
    set_to(user, "weight 1", weights(user)[0])
    assert user.view.debugger.score().endswith("right · forked, so no solution")
    assert verdict not in user.view.debugger.score().split(" · ")


def test_an_edit_keeps_the_place_through_mistakes_and_shorter_runs(user):
    user.load(COUNTER)
    user.press("step", 12)
    ticks = set()
    for text in ("ALLOCATE 1\nloop: INCRE", "ALLOCATE 1\nloop: DECREMENT -1"):
        user.type(user.view.editor, text)
        ticks.add(user.tick)
    user.type(user.view.editor, "\nOUTPUT -1\nJUMP loop", replace=False)
    assert (ticks, user.tick, weights(user)[:5]) == ({0, 2}, 12, [-1, -2, -3, -4, 0])
    user.will_answer("Discard")
    user.load(COUNTER)
    assert user.tick == 0


def test_a_slip_keeps_the_forks_and_another_program_drops_them(user):
    user.load(COUNTER)
    user.press("step", 4)
    set_to(user, "cell -1", 9)
    user.view.editor.moveCursor(QTextCursor.MoveOperation.End)
    user.type(user.view.editor, "x", replace=False)
    user.keys("Backspace")
    assert (user.tick, cell(user)) == (4, 9)
    user.type(user.view.editor, "\nSTOP", replace=False)
    assert (user.tick, cell(user), user.view.debugger.forks) == (4, 1, ())
    assert "without the forks" in user.shell.status.text()


def test_an_edit_and_a_scene_far_into_a_run_catch_up(user, tmp_path):
    user.load(LONG)
    go_to(user, 2_000_000)
    user.view.editor.moveCursor(QTextCursor.MoveOperation.End)
    user.type(user.view.editor, "\nSTOP", replace=False)
    assert settle(user) == 2_000_000
    set_to(user, "cell -1", 500)
    user.keys("F8", "F8", "F8")
    set_to(user, "weight 2", 3)
    user.keys("F7")
    user.add_scene("Far", path := tmp_path / "far.lesson")
    before = user.tick, cell(user), user.view.moment.sentence
    user.load(COUNTER)
    user.shell.documents.show(open_document(path), "")
    assert (settle(user), cell(user), user.view.moment.sentence) == before
    assert [fork.tick for fork in user.view.debugger.forks] == [2_000_000, 2_000_003]


@pytest.mark.parametrize(
    ("fork", "cause"),
    [("step 9999: pointer = 0", "does not get that far"), ("2: [-7] = 1", "does not exist"), ("soon", "write fork as")],
)
def test_a_scene_says_why_its_fork_cannot_be_made(user, fork, cause):
    user.shell.documents.show(read_lesson(f"## A\n> view: Machine\n> example: position\n> fork: {fork}"), "")
    assert cause in user.shell.teaching.complaint.text()


def test_a_scene_without_a_fork_shows_the_true_run(user):
    user.shell.documents.show(
        read_lesson("## A\n> view: Machine\n> fork: 3: [-1] = 5\n> step: 4\n## B\n> view: Machine"), ""
    )
    assert (user.tick, len(user.view.debugger.forks)) == (4, 1)
    user.click(user.shell.teaching.next)
    assert (user.tick, user.view.debugger.forks) == (0, ())


def test_exports_show_the_forked_run_and_say_so(user, tmp_path):
    user.load(COUNTER)
    user.press("step", 2)
    set_to(user, "cell -1", 700)
    user.press("step")
    for suffix in ("csv", "html", "svg"):
        assert "Forked run" in exported(user, tmp_path / f"fork.{suffix}")
    rows = list(csv.DictReader((tmp_path / "fork.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert "forks here" in rows[1]["sentence"] and "701" in rows[5]["sentence"]


def test_a_condition_stops_run_play_and_reverse(user):
    user.load(COUNTER)
    break_when(user, "[-1] % 5 == 4")
    stops = []
    for action in ("run", "run", "run", "reverse"):
        user.press(action)
        stops.append((settle(user), cell(user)))
    assert stops == [(11, 4), (26, 9), (41, 14), (26, 9)]
    assert "stopped at a breakpoint" in user.view.stage.note.text()
    user.keys(*["]"] * 8, "Space")
    assert settle(user) == 41
    user.click(user.view.conditions.button)
    user.pick("Clear [-1]")
    user.press("reverse")
    assert settle(user) == 0


def test_a_condition_on_a_line_moves_with_it(user):
    user.load(COUNTER)
    editor = user.view.editor
    line = editor.document().find("OUTPUT").block()
    user.click(editor.gutter, QPoint(8, editor.cursorRect(QTextCursor(line)).center().y()), Qt.MouseButton.RightButton)
    form = user.fill(Condition="[-1] = 3")
    assert "write == to compare" in form.complaint.text()
    user.fill(Condition="[-1] >= 3")
    number = line.blockNumber() + 1
    editor.moveCursor(QTextCursor.MoveOperation.Start)
    user.type(editor, "ALLOCATE 1\n", replace=False)
    assert editor.gutter.conditional == {number + 1}
    for wanted in (3, 4):
        user.press("run")
        settle(user)
        assert (cell(user), user.view.moment.next.primitive.name) == (wanted, "OUTPUT")


def test_a_condition_is_found_far_away_in_both_directions(user):
    user.load(LONG)
    break_when(user, "step == 1500000 or step == 7")
    go_to(user, 2_900_000)
    user.press("reverse")
    assert settle(user) == 1_500_000
    user.press("reverse")
    assert settle(user) == 7
    user.press("run")
    assert settle(user) == 1_500_000


def test_a_net_forks_from_the_keyboard_and_scenes_and_exports_carry_it(user, tmp_path):
    user.press("SLIM net")
    user.example("XOR")
    user.keys("Shift+Right", "Ctrl+K")
    user.fill(Neuron="or", It="stays silent")
    user.keys("End")
    user.add_scene("Silent", tmp_path / "net.lesson")
    forked = user.tick, user.view.moment.answer, user.view.moment.sentence
    user.keys("Ctrl+U", "End")
    assert (forked[1], user.view.moment.answer) == ([0], [1])
    user.keys("Ctrl+B")
    assert (settle(user), user.view.moment.answer, user.view.moment.sentence) == forked
    for suffix in ("csv", "html", "svg"):
        assert "Forked run" in exported(user, tmp_path / f"net.{suffix}")
