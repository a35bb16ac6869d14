from dataclasses import replace

from PySide6.QtCore import Qt, QTimer

from levinscope.engine.documents import document_text, open_document
from levinscope.engine.slim.net import Connection, Example


def open_net(user, example="XOR"):
    user.press("SLIM net")
    user.example(example)
    return user.view


def centre(view, name):
    return view.canvas.painter.geometry.centre(view.net.index[name])


def from_menu(user, name, entry):
    QTimer.singleShot(0, lambda: user.pick(entry))
    user.click(user.view.canvas, centre(user.view, name), Qt.MouseButton.RightButton)
    user.qtbot.wait(20)


def fired(view):
    return view.net.names(view.moment.fired)


def search_for_shorter(user):
    view = user.view
    user.click(view.length.shorter)
    user.until(lambda: user.view is not view and user.view.result.finished)
    return user.view.headline.text()


def test_a_silenced_neuron_forks_the_episode_and_the_true_run_comes_back(user):
    view = open_net(user)
    user.press("spread")
    assert not view.what_if.true_run.isVisible()
    from_menu(user, "or", "Keep or silent in step 1")
    assert (user.tick, fired(view)) == (5, ["clock"])
    assert view.moment.sentence.startswith("Forked run (or kept silent at instruction 4). Step 1 ends: clock fired.")
    assert "forked run" in view.stage.note.text()
    user.click(view.canvas, centre(view, "or"))
    assert view.canvas.overlay.sentence == "Forked run. or was kept silent in step 1, by a fork. It had 1."
    user.press("run")
    assert view.moment.answer == [0]
    user.until(lambda: view.table.scorecard.summary == "4 of 4 solved")
    user.keys("Shift+Left", "Left")
    assert "The run forks here: or kept silent" in view.moment.sentence
    user.keys("Left")
    assert "fork" not in view.moment.sentence.lower()
    user.press("run")
    user.click(view.what_if.true_run)
    assert (view.moment.answer, view.moment.status, view.what_if.true_run.isVisible()) == ([1], "halted", False)


def test_keys_alone_halt_a_net_early_or_keep_it_running(user):
    view = open_net(user)
    user.keys("Ctrl+K")
    assert "is an input" in user.fill(Neuron="x0").complaint.text()
    user.fill(Neuron="halt")
    assert (view.moment.step, view.moment.status) == (1, "halted")
    user.keys("Ctrl+U", "End", "Ctrl+K")
    user.fill(Neuron="halt", It="stays silent")
    user.keys("End")
    assert (view.moment.step, view.moment.status) == (3, "halted")


def test_a_loser_that_is_made_to_fire_wins_its_group(user):
    view = open_net(user, "Winner")
    user.press("run")
    winner = next(name for name in fired(view) if view.net.neurons[view.net.index[name]].group)
    loser = next(neuron.name for neuron in view.net.neurons if neuron.group and neuron.name != winner)
    from_menu(user, loser, f"Make {loser} fire")
    assert loser in fired(view)
    user.click(view.canvas, centre(view, winner))
    assert f"a fork made {loser} win its group" in view.canvas.overlay.sentence


def test_compare_sets_a_fork_beside_its_true_run(user):
    view = open_net(user)
    user.click(view.inspector.mode.buttons["Compare"])
    from_menu(user, "or", "Keep or silent")
    user.until(lambda: view.inspector.comparison)
    assert view.inspector.comparison.sentence.endswith("A fires clock, but B fires clock and or.")


def test_a_scene_brings_its_forks_back(user, tmp_path):
    view = open_net(user)
    from_menu(user, "and", "Make and fire")
    from_menu(user, "or", "Keep or silent")
    user.press("step")
    from_menu(user, "halt", "Keep halt silent")
    user.keys("F8")
    user.add_scene("Forked", path := tmp_path / "fork.lesson")
    before = user.tick, view.moment.sentence, [fork[:2] for fork in view.debugger.forks]
    user.example("Latch")
    user.shell.documents.show(open_document(path), "")
    assert (user.tick, view.moment.sentence, [fork[:2] for fork in view.debugger.forks]) == before
    assert len(view.debugger.forks) == 3


def test_exports_show_the_forked_episode_and_say_so(user, tmp_path):
    open_net(user)
    from_menu(user, "or", "Keep or silent")
    user.press("run")
    for suffix in ("csv", "html", "svg"):
        user.keys("Ctrl+Shift+E")
        user.will_answer(path := tmp_path / f"fork.{suffix}")
        user.fill(Format=suffix)
        user.until(lambda: user.shell.exporting.idle)
        assert "Forked run" in path.read_text(encoding="utf-8")
    assert "halted, with the answer 0" in (tmp_path / "fork.csv").read_text(encoding="utf-8")


def test_an_edit_keeps_the_step_and_only_a_change_of_the_run_drops_forks(user):
    view = open_net(user)
    user.press("spread")
    from_menu(user, "and", "Make and fire")
    user.drag(view.canvas, centre(view, "or"), centre(view, "or") * 0.9)
    assert (view.can_undo, user.tick, "and" in fired(view)) == (True, 5, True)
    user.click(view.canvas, centre(view, "and"))
    user.keys("Del")
    assert (view.debugger.forks, user.tick, view.moment.sentence) == ((), 3, "Step 1 ends: clock and or fired.")
    user.keys("Ctrl+Z")
    assert (user.tick, view.moment.sentence) == (5, "Step 1 ends: clock and or fired.")


def test_the_place_outlasts_an_edit_that_cuts_a_long_episode_short(user):
    view = open_net(user)
    endless = tuple(each for each in view.net.connections if each.target != "halt")
    user.load(document_text(replace(view.net, connections=endless, time_limit=10**6), ".json"))
    user.keys("Ctrl+G")
    user.fill(Step=400_003)
    user.until(lambda: user.tick == 400_003)
    step = view.moment.step
    view.editing.apply(replace(view.net, connections=(*endless, Connection("one", "halt", 1))))
    user.until(lambda: view.moment.status == "halted")
    user.keys("Ctrl+Z")
    user.until(lambda: user.tick == 400_003)
    view.editing.apply(replace(view.net, connections=(*endless, Connection("one", "halt", -1))))
    user.until(lambda: view.moment.step == step and user.tick > 400_003)


def test_one_click_finds_a_shorter_net_whose_length_is_the_one_reported(user):
    view = open_net(user)
    user.until(lambda: view.length.bits.text() == "34.4 bits")
    assert search_for_shorter(user).startswith("Found a net 6.2 bits shorter than 34.4")
    user.click(user.view.debug)
    user.until(lambda: view.length.bits.text() == "28.2 bits")
    assert search_for_shorter(user).startswith("There is no net shorter than 28.2 bits in the space searched")


def test_examples_that_no_search_can_take_get_a_message(user):
    view = open_net(user)
    net, contradictory = view.net, (Example(((0, 1),), (0,)), Example(((0, 1),), (1,)))
    for examples, message in (((), "no examples"), (contradictory, "example 2 contradicts example 1")):
        user.load(document_text(replace(net, examples=examples), ".json"))
        user.click(view.length.shorter)
        user.until(lambda message=message: message in view.complaint.text())
        assert user.view is view


def test_a_net_that_fails_its_examples_gets_a_search_for_any_that_solves_them(user):
    view = open_net(user)
    user.load(document_text(replace(view.net, connections=()), ".json"))
    assert search_for_shorter(user).startswith("Solved in phase")
