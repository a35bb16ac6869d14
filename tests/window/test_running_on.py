"""Running on, where it meets forks and scenes."""

from dataclasses import replace

import pytest

from levinscope.app.lessons import scenes

COUNTING = ".weight_count 4\nALLOCATE 1\nloop: INCREMENT -1\nOUTPUT -1\nJUMP loop"
STOPPING = ".weight_count 4\nALLOCATE 1\nSTOP\nloop: INCREMENT -1\nOUTPUT -1\nJUMP loop"
LONG = ".weight_count 1\n.max_steps 5000000\nOUTPUT 0\nloop: JUMP loop"


def fork(user, tick, place, value):
    user.view.transport.seek(tick)
    user.keys("Ctrl+K")
    user.fill(Set=place, To=value)


def run_on(user):
    user.click(user.view.output.run_on)
    user.until(lambda: not user.view.transport.moving)


@pytest.mark.parametrize("late", [(20, "cell -1", 9), (5, "weight 7", 9)])
def test_going_back_to_the_true_settings_keeps_the_forks_that_they_allow(user, late):
    user.load(COUNTING)
    fork(user, 4, "cell -1", 20)
    run_on(user)
    fork(user, 1, "cell -1", 50)
    fork(user, *late)
    run_on(user)
    user.press("run")
    user.until(lambda: not user.view.moment.next)
    assert [each.tick for each in user.view.debugger.forks] == [1]
    assert user.view.moment.state.weights.tolist() == [51, 52, 53, 54]


def test_a_scene_runs_on_where_only_its_fork_needs_to(user):
    user.load(STOPPING)
    fork(user, 1, "pointer", 3)
    run_on(user)
    scene = scenes.capture(user.shell.workspace, "On", "")
    assert scenes.play(user.shell.workspace, user.shell.documents, scene)
    assert user.view.moment.state.weights[:6].tolist() == [1, 2, 3, 4, 5, 0]


def test_a_scene_runs_on_before_its_run_is_recorded_to_the_end(user):
    user.load(LONG)
    scene = scenes.capture(user.shell.workspace, "On", "")
    scene = replace(scene, state={**scene.state, "run_on": "yes"})
    user.load(COUNTING)
    assert scenes.play(user.shell.workspace, user.shell.documents, scene)
    assert user.view.debugger.runs_on and len(user.view.moment.state.weights) == 11


def test_the_origin_of_a_value_says_that_the_run_is_forked(user):
    user.load(COUNTING)
    fork(user, 4, "cell -1", 20)
    [(_, ask)] = user.view.origins.weight_choices(0)
    ask()
    assert "Forked run. Weight 1 holds 1" in user.view.tapes.accessibleDescription()
