import os
import sys
import threading

import pytest
from PySide6.QtCore import QPoint, QPointF

from levinscope.app.frame import job_view
from levinscope.app.ui.background import NICENESS


def start_long_search(user):
    user.press("Search")
    view = user.view
    user.type(view.form.editors["max_length"].field, "30")
    user.press("start")
    user.until(lambda: len(view.result.phases) >= 10)
    return view


@pytest.mark.skipif(sys.platform != "linux", reason="only there has each thread its own priority")
def test_the_threads_of_a_search_give_way_to_the_window(user):
    before = os.nice(0)
    start_long_search(user)
    workers = [thread for thread in threading.enumerate() if thread.name.startswith("levinscope worker")]
    assert {os.getpriority(os.PRIO_PROCESS, thread.native_id) for thread in workers} == {min(before + NICENESS, 19)}
    assert os.nice(0) == before


def test_pause_resume_and_stop_keep_what_was_found(user):
    view = start_long_search(user)
    user.press("pause")
    user.until(lambda: view.headline.text().endswith("Paused.") and view.result is view.job.latest)
    held = view.result
    user.qtbot.wait(250)
    assert view.result is held
    assert view.headline.text().endswith("Paused.")
    user.press("pause")
    user.until(lambda: view.result.totals.runs > held.totals.runs)
    user.press("stop")
    assert view.job.wait(120)
    assert view.solutions.table.records.record(0).program == [7, 1, 8, -1, 1, -1, 2, 2]
    assert user.shell.toolbar.buttons["start"].isEnabled()


def test_the_debugger_works_during_a_search_whose_labels_keep_its_settings(user):
    view = start_long_search(user)
    view.form.editors["primitives"].set_text("indexed")
    user.type(view.form.editors["work_tape"].field, "5")
    assert "output primitives · work tape 1 " in user.shell.status.text()
    user.open_row(view.solutions.table, 0)
    user.press("run")
    assert (user.tick, user.view.run.machine.work_tape) == (303, 1)
    assert user.shell.background.text().startswith("Levin: ")
    user.keys("Ctrl+Q")
    assert not user.shell.isVisible()
    assert view.job.wait(120)


def test_a_sorted_table_opens_the_row_that_was_clicked(user):
    user.press("Search")
    view = user.view
    user.example("Fizz")
    user.until(lambda: view.job and view.headline.text().startswith("Every self-delimiting program"))
    header = view.solutions.table.horizontalHeader()
    steps = next(i for i, column in enumerate(view.solutions.table.records.columns) if column.head == "Steps")
    user.click(header.viewport(), QPoint(header.sectionViewportPosition(steps) + 12, 8))
    user.open_row(view.solutions.table, 0)
    user.press("run")
    assert user.tick == min(solution.steps for solution in view.result.solutions)


def test_a_target_can_be_drawn_and_a_bad_one_is_explained(user):
    user.press("Search")
    view = user.view
    user.type(view.form.editors["target"].weights, "0,0,0,x")
    user.press("start")
    assert "'x' is not a whole number" in view.complaint.text()
    assert (view.job, view.form.editors["target"].weights.text()) == (None, "0,0,0,x")
    bars = view.form.editors["target"].picture.bars()
    user.drag(
        view.form.editors["target"].picture, QPointF(bars.x_of(0), bars.y_of(-1)), QPointF(bars.x_of(2), bars.y_of(1))
    )
    assert view.form.read().target == (-1, 0, 1)


def test_the_slow_mode_lists_each_candidate_and_opens_it(user):
    user.press("Search")
    view = user.view
    user.press("crawl")
    user.click(view.stride.buttons["program"])  # which begins again
    for count in range(1, 8):
        user.press("crawl", times=count > 1)
        user.until(lambda count=count: view.shares.sharing.singly and view.walk.records.rowCount() == count)
    assert view.shares.sharing.sentence() == "ALLOCATE 1 uses 1 of its 512 steps: asks for more."
    user.open_row(view.walk, 3)
    user.press("run")
    assert (user.view.run.cells, user.tick) == ((2, 0), 512)


def test_a_saved_search_is_resumed_where_it_stopped(user, tmp_path):
    view = start_long_search(user)
    user.press("stop")
    stopped = view.result
    user.will_answer(tmp_path / "search.json")
    user.keys("Ctrl+S")
    user.example("Count")
    user.until(lambda: not view.working)
    user.will_answer(tmp_path / "search.json")
    user.keys("Ctrl+O")
    assert view.result == stopped
    user.press("start")
    user.until(lambda: view.result.totals)
    assert view.result.totals.runs >= stopped.totals.runs


def test_a_long_search_is_not_replaced_unasked(user, monkeypatch):
    monkeypatch.setattr(job_view, "WORTH_KEEPING", {True: 0, False: 0})
    view = start_long_search(user)
    user.press("stop")
    assert view.job.wait(120)
    job = view.job
    user.type(view.form.editors["work_tape"].field, "2")
    for replace in (lambda: user.press("start"), lambda: user.example("Count")):
        user.will_answer("Cancel")
        replace()
        assert view.job is job
    assert len(user.messages) == 2


def test_stop_and_then_start_goes_on_unasked(user, monkeypatch):
    monkeypatch.setattr(job_view, "WORTH_KEEPING", {True: 0, False: 0})
    view = start_long_search(user)
    user.press("stop")
    stopped, seen = view.result.totals.runs, []
    view.changed.connect(lambda: seen.append(view.result.totals.runs))
    user.press("start")
    user.until(lambda: view.result.totals.runs > stopped)
    assert min(seen) == stopped
