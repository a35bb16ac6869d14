from test_slim_view import middle


def start(user, page, **typed):
    user.press("Learning")
    user.press(page)
    for label, text in typed.items():
        user.type(user.view.form.editors[label].field, str(text))
    user.press("start")
    return user.view


def test_a_net_is_found_for_a_pasted_table_and_opens_with_its_zeros(user):
    user.load("x0;x1;y\n0;0;1\n0;1;0\n1;0;0\n1;1;1")
    view = user.view
    user.press("start")
    user.until(lambda: view.result.solved)
    user.double_click(view.canvas)
    user.until(lambda: user.view.table.scorecard.summary == "4 of 4 solved")
    assert 0 in user.view.debugger.circuit.wiring.weight


def test_slow_mode_shows_other_connections_at_each_click(user):
    user.press("Learning")
    view, seen = user.view, []
    while len(seen) < 6:
        before = view.stepper.job and view.stepper.job.latest
        user.press("crawl")
        user.until(lambda before=before: view.stepper.job.latest is not before)
        view.stepper.poll()
        seen.append([each for each in view.shown.candidate_net.connections if each.weight])
        assert seen[-1] not in ([], *seen[-2:-1])
    decisions = view.shown.decisions
    assert "is decided as" in view.canvas.overlay.sentence
    user.press("pause")
    user.until(lambda: view.shown.decisions > decisions)


def test_a_changed_connection_reruns_only_its_task_list(user):
    user.press("SLIM net")
    view = user.view
    user.until(lambda: view.table.scorecard.summary == "4 of 4 solved")
    user.click(view.canvas, middle(user, "and", "y"))
    assert [row.listed for row in view.table.model.records] == [False, False, False, True]
    user.keys("F2")
    user.fill(Weight=0)
    user.until(lambda: len(view.debugger.trials) == 4)
    assert (view.table.scorecard.summary, view.table.scorecard.run_again) == ("3 of 4 solved", 1)


def test_an_invented_task_opens_in_the_debugger(user):
    view = start(user, "PowerPlay", tasks=14)
    user.until(lambda: view.result.finished and view.map.anatomy and len(view.map.anatomy.sources) == 14)
    user.open_row(view.inventions, 13)
    user.press("run")
    assert user.view.moment.answer == list(view.result.net.examples[13].outputs)


def test_bias_shift_shows_its_results(user):
    view = start(user, "Bias shift")
    user.until(lambda: view.nets.records.rowCount() >= 2)
    user.press("stop")
    assert view.chances.space.chances.max(axis=(0, 1))[1] > 0.2


def test_a_scene_keeps_a_task_from_a_table(user):
    user.load("x0;x1;y\n0;0;1\n0;1;0\n1;0;0\n1;1;1")
    view = user.view
    task, scene = view.form.read().task, view.scene_settings()
    view.show_scene_settings({"task": "and"})
    view.show_scene_settings(scene)
    assert view.form.read().task == task
    assert view.form.editors["task"].list.currentText() == "your own"


def test_bias_shift_charts_the_real_work_too(user):
    view = start(user, "Bias shift")
    user.until(lambda: view.nets.records.rowCount() >= 2)
    user.press("stop")
    decisions = view.work_chart.listDataItems()[0].yData
    assert decisions[0] == view.result.curricula[0].searches[0].decisions < decisions[1]
