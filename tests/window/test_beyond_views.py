from PySide6.QtCore import QPointF


def test_guessing_mode_writes_an_instruction_only_when_the_pointer_asks(user):
    view = user.view
    user.click(view.guessing.again)
    assert (view.run.cells, view.moment.status) == ((), "continue")
    user.click(view.guessing.choose)
    assert "is from 0 to 1" in user.fill(Instruction="OUTPUT 2").complaint.text()
    user.fill(Instruction="output 0")
    assert not view.guessing.choose.isEnabled()
    user.press("step")
    user.click(view.guessing.choose)
    user.fill(Instruction="JUMP 0")
    assert view.editor.toPlainText() == "OUTPUT 0     # 1/26\nJUMP 0       # 1/1,690"
    user.press("run")
    assert user.tick == 201

    lengths = set()
    for _ in range(12):
        user.keys("Ctrl+R", "Right")
        assert user.tick == 0
        user.keys("End")
        user.until(lambda: not view.transport.moving)
        assert not view.transport.can_advance
        lengths.add(len(view.run.cells))
    assert len(lengths) > 2


def test_switching_a_primitive_off_changes_what_the_guesser_finds(user):
    user.press("Search")
    user.press("Guess")
    view = user.view
    view.form.task.setCurrentText("count")
    user.type(view.runs, "300,000")
    user.click(view.chances, QPointF(view.chances.area.width() * 2.5 / 13, view.chances.area.height() - 4))
    user.press("start")
    user.until(lambda: view.sample and view.sample.runs == 300_000)
    assert view.sample.chances[2] == 0
    assert [1, 0, 2, 0] not in [guess.program for guess in view.sample.solutions]
    user.open_row(view.solutions.table, 0)
    user.press("run")
    assert user.tick == view.sample.solutions[0].steps


def test_prediction_follows_the_typing_and_offers_grow_when_it_is_stuck(user):
    user.press("Search")
    user.press("Predict")
    view = user.view
    user.type(view.sequence, "1 2 3")
    user.until(lambda: view.prediction and view.rivals.records.rowCount())
    assert view.headline.text().startswith("4 comes next")
    assert all(rival.value != rival.place for rival in view.rivals.records.records)
    user.type(view.sequence, "100 107 114 121 128 135 142")
    user.until(view.grow.isVisible)
    assert view.headline.text().startswith("No program of up to")
    user.click(view.grow)
    grow = user.view
    user.until(lambda: grow.growth.solutions)
    user.press("stop")
    user.open_row(grow.solutions.table, 0)
    assert user.view.program.continuation(2) == [149, 156]


def test_the_regular_sequence_has_the_shorter_program(user):
    user.press("Search")
    user.press("Predict")
    user.press("stop")
    simpler = user.view.simpler
    user.click(simpler.compare)
    user.until(lambda: len(simpler.descriptions) == 2 and len(simpler.descriptions[1].shortest) < 19)
    regular, irregular = simpler.descriptions
    assert len(regular.shortest) < len(irregular.shortest)
    assert "had not ended when time ran out" in simpler.answers[0].text()
