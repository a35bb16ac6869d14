def test_a_net_steps_by_connection_and_by_spread_in_both_directions(user):
    user.press("SLIM net")
    view, names = user.view, user.view.net.names
    user.press("step", 3)
    assert names(view.moment.old) == ["one", "x1"]
    assert dict(zip(names(view.moment.new), view.moment.new.values(), strict=True)) == {"clock": 1, "and": -1, "or": 1}
    assert view.moment.lit.sum() == view.moment.uses.sum() == 3
    user.press("spread")
    assert (user.tick, view.moment.sentence) == (5, "Step 1 ends: clock and or fired.")
    user.keys("Shift+Right")
    assert (view.moment.time, view.moment.uses.sum()) == (12, 10)
    user.keys("Shift+Left", "Left")
    assert (user.tick, view.moment.uses.sum()) == (4, 4)


def test_inputs_are_chosen_from_the_table_or_typed(user):
    user.press("SLIM net")
    view = user.view
    user.until(lambda: view.table.summary == "4 of 4 solved")
    user.open_row(view.table.table, 3)
    user.press("run")
    assert (view.inputs.text(), view.moment.answer) == ("1,1", [0])
    user.type(view.inputs, "1")
    assert "2 are needed" in view.complaint.text()
    user.type(view.inputs, ",0; 0,0", replace=False)
    user.press("run")
    assert (view.episode.inputs, view.moment.answer) == (((1, 0), (0, 0)), [1])
    assert not view.complaint.isVisible()
