import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QToolButton

from levinscope.app.lessons import scenes
from levinscope.app.shell.window import Shell
from levinscope.engine.lessons import read_lesson

ENDLESS = ".max_steps 10000000000\nOUTPUT 2\nloop: JUMP loop"
# About ten million steps pass between its two outputs.
SLOW = """.work_tape 2
.max_steps 100000000
ALLOCATE 2
OUTPUT 1
outer: MOVE zero -1
inner: INCREMENT -1
JUMPLEQ -1 many inner
INCREMENT -2
JUMPLEQ -2 few outer
OUTPUT -2
STOP
zero: DATA 0
many: DATA 5000
few: DATA 1000"""


@pytest.fixture
def view(user):
    user.press("Side by side")
    return user.view


def choose(user, column, entry):
    QTimer.singleShot(0, lambda: user.pick(entry))
    user.click(column.choose)


def steps(view):
    return [column.tapes.moment.state.now.steps for column in view.columns]


def marks(view):
    return [each.mark_text(each.moment, each.differing) for each in (view.left.weights, view.right.weights)]


def fork_the_machine(user, step=20, value=50):
    user.press("Machine")
    user.keys("Ctrl+G")
    user.fill(Step=step)
    user.click(user.view.what_if.begin)
    user.fill(Set="cell -1", To=value)
    user.press("Side by side")


def test_one_transport_moves_both_and_the_shorter_run_waits(user, view):
    assert view.sentence.text() == (
        "They first differ at output 2: the left wrote 2 at step 6; the right wrote 1 at step 3."
    )
    user.press("step", 2)
    assert steps(view) == [2, 2] and marks(view) == ["output 2: not written"] * 2
    user.click(view.go)
    assert steps(view) == [6, 6] and marks(view) == ["output 2: 2", "output 2: 1"]
    user.press("run")
    assert steps(view) == [303, 201] and view.right.stage.note.text().startswith("ended at step 201")
    user.press("back")
    assert steps(view) == [302, 201]
    user.press("reverse")
    assert steps(view) == [0, 0]
    user.press("play")
    user.until(lambda: user.tick >= 2)
    user.press("Machine")
    assert user.view is not view and not view.transport.moving and steps(view) == [view.transport.tick] * 2


def test_a_side_takes_an_example_a_file_or_the_machines_program(user, view, tmp_path):
    choose(user, view.right, "Position indexed")
    assert view.right.side.program.machine.primitives == "indexed" and view.sentence.text().startswith("They agree")
    assert not view.go.isEnabled() and view.left.weights.differing is None

    (path := tmp_path / "<b>one.lsp").write_text(".weight_count 1\n1,0,2,0")
    user.will_answer(path)
    choose(user, view.right, "A file")
    assert view.right.stage.title.text() == "Right: <b>one.lsp" and "only 1 weight" in view.sentence.text()
    assert not user.shell.grab().isNull()
    user.will_answer(tmp_path / "gone.lsp", "Ok")
    (tmp_path / "gone.lsp").write_text(".format 99\n")
    choose(user, view.right, "A file")
    assert "gone.lsp" in user.messages[0] and view.right.side.name == path.name

    user.press("Machine")
    user.example("Count")
    user.press("Side by side")
    assert view.left.side.name == "Count"
    choose(user, view.right, "The Machine")
    assert view.sentence.text() == "They agree on all 100 outputs." and not view.modified


def test_typing_keeps_the_place_and_can_be_undone(user, view):
    user.press("step", 9)
    user.type(view.right.editor, "nonsense")
    assert view.right.complaint.isVisible() and view.verdict is None and not view.go.isEnabled()
    user.type(view.left.editor, "nonsense")
    user.type(view.left.editor, "1,0,2,0")
    user.type(view.right.editor, "OUTPUT 0\nSTOP")
    assert steps(view) == [9, 2] and view.sentence.text().endswith("the right wrote nothing, and ended at step 2.")
    view.setFocus()
    user.keys("Ctrl+Z")
    assert "STOP" not in view.right.editor.text and view.left.editor.text == "1,0,2,0"
    view.right.tapes.setFocus()
    user.keys("Ctrl+E")
    user.fill(Weights=7, Task="", Examples="")
    assert [column.side.program.machine.weight_count for column in view.columns] == [100, 7]


def test_a_fork_is_shown_beside_its_true_run(user, view):
    assert not view.offer.isVisible()
    fork_the_machine(user)
    assert [column.stage.title.text() for column in view.columns] == ["Left: Position", "Right: Position, forked"]
    assert view.sentence.text().endswith("output 7: the true run wrote 7 at step 21; the fork wrote 50 at step 21.")
    assert user.tick == 20 and "set to 50" in view.right.weights.fork_note and not view.left.weights.fork_note
    user.click(view.go)
    assert marks(view) == ["output 7: 7", "output 7: 50"]
    user.press("back", 2)
    assert [column.tapes.moment.state.tape[-1] for column in view.columns] == [6, 6]

    choose(user, view.right, "Count")
    user.press("Machine")
    user.press("Side by side")
    assert not view.right.side.forks
    user.click(view.offer)
    assert view.right.side.forks and not user.shell.grab().isNull()


def test_a_fork_that_runs_on_past_its_target_is_compared_that_far(user):
    user.click(next(each for each in user.view.findChildren(QToolButton) if each.text() == "Run on"))
    fork_the_machine(user, step=305, value=0)
    assert "output 102: the true run wrote 102 at step 306; the fork wrote 0" in user.view.sentence.text()


def test_typed_text_is_never_dropped_unasked(user, view):
    user.type(view.left.editor, "1,0")
    fork_the_machine(user)
    scene = read_lesson("## A\n> view: Side by side\n> right: count")
    for attempt in (
        lambda: choose(user, view.left, "Count"),
        lambda: choose(user, view.left, "The Machine"),
        lambda: user.click(view.offer),
        lambda: user.shell.teaching.begin(scene, None),
        user.shell.close,
    ):
        user.messages.clear()
        user.will_answer("Cancel")
        attempt()
        assert len(user.messages) == 1 and view.left.editor.text == "1,0" and user.shell.isVisible()
    user.shell.teaching.leave()  # in a lesson, work is set aside without a question
    choose(user, view.right, "Count")  # which holds nothing typed
    user.will_answer("Discard")
    user.click(view.offer)
    assert view.right.side.forks and not view.modified


def test_both_sides_are_saved_recovered_and_shown_by_a_scene(user, view, tmp_path):
    fork_the_machine(user)
    user.type(view.left.editor, '.primitives indexed\n# "a" \\ ```\nunfinished')
    programs = [column.side.program.without_directives() for column in view.columns]

    def is_the_same(other):
        assert [column.side.program for column in other.columns] == programs
        return [(fork.tick, fork.label) for fork in other.right.side.forks] == [(20, "cell −1 set to 50")]

    for _ in range(2):
        user.shell.recovery.keep()
        user.until(lambda: not user.shell.recovery.writer.active)
    user.shell.recovery._held.unlock()  # as a kill would
    second = Shell()
    second.recovery.restore()
    assert is_the_same(second.workspace.view) and second.workspace.view.modified
    second.shut_down()
    second.deleteLater()

    user.will_answer(tmp_path / "pair.lesson")
    user.keys("Ctrl+S")
    assert not view.modified
    for column in view.columns:
        choose(user, column, "Count")
    assert view.path is None
    user.press("Machine")
    user.will_answer(tmp_path / "pair.lesson")
    user.keys("Ctrl+O")
    assert user.view is view and is_the_same(view) and not view.modified


@pytest.mark.parametrize(
    ("setting", "problem"),
    [
        ("left: nothing", "left: "),
        ('left: "unclosed', "left: "),
        ("middle: count", "middle"),
        ("middle fork: 5: pointer = 0", "middle"),
        ("left fork: 20", "write fork as in"),
        ("left fork: 0: cell -1 set to 5", "does not exist at step 0"),
        ("left fork: 9999999999: cell -1 set to 5", "left fork: "),
    ],
)
def test_a_faulty_scene_is_named(user, view, setting, problem):
    user.load(f"## A\n> view: Side by side\n> {setting}")
    assert problem in user.shell.teaching.complaint.text() and not view.left.side.forks


def test_a_scene_names_examples_and_a_step(user):
    scene = read_lesson("## A\n> view: Side by side\n> left: count\n> right: shortest_fizz\n> step: 5").scenes[0]
    assert scenes.play(user.shell.workspace, user.shell.documents, scene)
    assert steps(user.view) == [5, 5] and user.view.left.side.name == "Count"


def test_the_picture_is_copied_and_exported_as_a_still(user, view, tmp_path):
    user.keys("Ctrl+Shift+C")
    assert not QApplication.clipboard().image().isNull()
    user.keys("Ctrl+Shift+E")
    assert list(QApplication.activeModalWidget().switches["Format"].buttons) == ["png", "svg", "pdf"]
    user.will_answer(tmp_path / "both.svg")
    user.fill(Format="svg")
    assert "<svg" in (tmp_path / "both.svg").read_text()


def test_an_added_scene_brings_back_both_sides_their_fork_and_the_step(user, tmp_path):
    user.load("## A\n> view: Side by side\n> left: count\n> right fork: step 4: cell -1 set to 50\n> right: position")
    view, workspace = user.view, user.shell.workspace
    user.press("step", 6)
    user.add_scene("B", tmp_path / "both.lesson")
    added = user.shell.teaching.lesson.scenes[-1]
    assert added.document is None
    assert scenes.play(workspace, user.shell.documents, read_lesson("## C\n> view: Side by side").scenes[0])
    assert steps(view) == [0, 0] and not view.right.side.forks
    assert scenes.play(workspace, user.shell.documents, added)
    assert steps(view) == [6, 6] and view.left.side.name == "Count"
    assert [fork.label for fork in view.right.side.forks] == ["cell −1 set to 50"]


def test_a_difference_after_ten_million_steps_is_found_beside_an_endless_run(user, view):
    for column, text in ((view.left, SLOW), (view.right, ENDLESS)):
        QApplication.clipboard().setText(text)
        column.editor.setFocus()
        user.keys("Ctrl+A", "Ctrl+V")
    user.until(lambda: view.verdict.index == 1 and not view.comparing.active)
    assert view.sentence.text().startswith("Up to step 16,777,216, they first differ at output 2: the left wrote 1001")
    user.click(view.go)
    user.until(lambda: not view.transport.moving)
    assert user.tick > 10**7 and marks(view) == ["output 2: 1001", "output 2: not written"]
