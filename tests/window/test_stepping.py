"""The faults that users of similar tools have reported."""

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QTextCursor

ENDLESS = ".max_steps 10000000000\nALLOCATE 1\nloop: INCREMENT -1\nDECREMENT -1\nJUMP loop"


def state(user):
    return [array.tolist() for array in user.view.moment.state]


def click_gutter(user, line):
    editor = user.view.editor
    y = editor.cursorRect(QTextCursor(editor.document().findBlockByNumber(line - 1))).center().y()
    user.click(editor.gutter, QPoint(8, y))


def click_cell(user, address, choice):
    user.click(user.view.tapes, user.view.tapes.placed().cells[address].center())
    user.pick(choice)


def test_stepping_playing_and_running_agree_and_play_ends(user):
    user.load(".weight_count 6\n7,1,8,-1,1,-1,2,2")
    user.press("step", 25)
    stepped = user.tick, state(user)
    assert user.tick == 21
    user.press("reset")
    user.press("run")
    assert (user.tick, state(user)) == stepped
    user.keys("Home", "Space")
    assert user.shell.toolbar.buttons["play"].text() == "Pause"
    user.keys(*["]"] * 8)
    user.until(lambda: not user.view.transport.moving)
    assert (user.tick, state(user)) == stepped
    assert user.shell.toolbar.buttons["play"].text() == "Play"


def test_back_undoes_everything_across_jumps_and_freed_cells(user):
    user.load("loop: ALLOCATE 2\nINCREMENT -2\nOUTPUT -2\nFREE 2\nJUMP loop")
    history = []
    for _ in range(12):
        history.append((state(user), user.view.moment.sentence, user.view.editor.next))
        user.keys("Right")
    while history:
        user.keys("Left")
        assert (state(user), user.view.moment.sentence, user.view.editor.next) == history.pop()
    assert not user.shell.toolbar.buttons["back"].isEnabled()


def test_continue_leaves_its_breakpoint_in_both_directions(user):
    click_gutter(user, 4)
    stops = []
    for name in ("run", "run", "run", "reverse", "reverse", "reverse"):
        user.press(name)
        stops.append(user.tick)
    assert stops == [2, 5, 8, 5, 2, 0]


def test_a_breakpoint_follows_its_line_through_an_edit_which_starts_no_run(user):
    click_gutter(user, 4)
    user.keys("Space")
    user.view.editor.setFocus()
    user.keys("Ctrl+Home")
    user.type(user.view.editor, "JUMP 2\n", replace=False)
    assert (user.tick, user.view.transport.moving) == (0, False)
    assert user.view.editor.gutter.margin.breakpoints == {5}
    user.keys("Shift+F6")
    assert (user.tick, str(user.view.moment.next)) == (3, "OUTPUT −1")


def test_an_endless_loop_stops_by_hand_and_at_a_breakpoint_set_during_the_run(user):
    user.load(ENDLESS)
    user.press("run")
    user.until(lambda: user.tick > 100_000)
    user.press("play")
    assert not user.view.transport.moving
    user.press("run")
    click_gutter(user, 4)
    user.until(lambda: not user.view.transport.moving)
    assert user.view.moment.next.address == 6


def test_exactly_the_step_limit_is_enough(user):
    user.load(".max_steps 201\n1,0,2,0")
    user.keys("End")
    assert (user.tick, user.view.moment.status, user.view.moment.fault_cell) == (201, "weight_index", None)


def test_error_marks_follow_the_typing_and_the_text_is_kept(user):
    view = user.view
    user.type(view.editor, "STOP\nJUMP <b>")
    assert view.complaint.text().startswith("line 2, column 6")
    assert [mark.cursor.selectedText() for mark in view.editor.extraSelections()] == ["<b>"]
    assert not user.shell.toolbar.buttons["step"].isEnabled()
    assert view.editor.toPlainText() == "STOP\nJUMP <b>"
    user.keys("Backspace", "Backspace", "Backspace", "0")
    assert not view.complaint.isVisible()
    assert view.run.cells == (3, 2, 0)


def test_watchpoints_and_who_wrote_this(user):
    view = user.view
    user.click(view.weights, QPointF(view.weights.bars(view.moment).x_of(9), 40))
    user.pick("Watch weight 10")
    user.keys("End")
    assert view.moment.weight_written == 9
    user.keys("Right")
    click_cell(user, -1, "Who wrote")
    assert view.moment.sentence == "INCREMENT took cell −1 from 9 to 10."
    click_cell(user, -1, "Watch cell")
    user.press("reverse")
    assert view.moment.sentence == "INCREMENT took cell −1 from 8 to 9."
    user.keys("Shift+F9")
    user.fill(Weight=3)
    user.pick("Who wrote weight 3")
    assert user.tick == 9


def test_seeking_by_timeline_and_by_number(user):
    timeline = user.view.timeline
    user.drag(timeline, QPointF(timeline.x_of(250), 20), QPointF(timeline.x_of(100), 20))
    assert user.tick == 100
    user.wheel(timeline, 4, QPointF(timeline.x_of(100), 20))
    assert 50 < timeline.span[0] < 100 < timeline.span[1] < 150
    user.keys("Ctrl+G")
    user.fill(Step=290)
    assert timeline.span[0] <= user.tick == 290 <= timeline.span[1]


def test_the_instruction_that_really_runs_is_shown(user):
    user.example("Position by misreading")
    user.press("step", 4)
    assert str(user.view.moment.next) == "OUTPUT −1"
    assert [mark.cursor.selectedText() for mark in user.view.editor.extraSelections()][-2:] == ["1", "-1"]


def test_the_speed_slider_is_logarithmic_from_one_step_in_two_seconds(user):
    user.keys("[", "[", "[")
    speeds = [user.view.transport.speed]
    for _ in range(3):
        user.keys("]")
        speeds.append(user.view.transport.speed)
    assert speeds == [0.5, 1, 2, 4]


def test_long_tapes_keep_their_cells_readable_and_the_touched_ones_in_sight(user):
    user.load("loop: ALLOCATE 5\n" + "ADD 0 1 -1\n" * 9 + "JUMP loop")
    user.keys("End", "Left", "Left")
    cells = user.view.tapes.placed().cells
    assert user.view.moment.state.now.used == 1000
    assert {-1, *range(40)} <= cells.keys()
    assert min(cells[address].width() for address in cells if address < 40) > 19
    user.wheel(user.view.tapes, 200)
    assert -1000 in user.view.tapes.placed().cells
