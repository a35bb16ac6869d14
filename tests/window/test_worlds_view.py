def test_the_pole_runs_forwards_and_back_with_its_net(user):
    user.press("SLIM net")
    user.example("Cartpole")
    view, states, pictures = user.view, [], []
    for _ in range(12):
        states.append(view.world.moment.state.world.tolist())
        pictures.append(view.world.grab().toImage())
        user.press("spread")
    assert len({tuple(state[1:]) for state in states}) == 12
    assert pictures[0] != pictures[-1]
    while states:
        user.keys("Shift+Left")
        assert view.world.moment.state.world.tolist() == states.pop()
        assert view.world.grab().toImage() == pictures.pop()
    user.press("run")
    user.until(lambda: not view.transport.can_advance)
    assert view.moment.sentence.endswith("The pole has stayed up for all 500 steps.")


def test_a_typed_seed_chooses_the_maze_and_can_be_undone(user):
    user.press("SLIM net")
    user.example("Mazes")
    view = user.view
    first = view.world.moment.state.world.tolist()
    user.type(view.seed, "41\n")
    user.click(view.next_seed)
    assert (view.net.world_seed, view.seed.text()) == (42, "42")
    assert view.world.moment.state.world.tolist() != first
    user.type(view.seed, "-3\n")
    assert ("whole number from 0" in view.complaint.text(), view.net.world_seed) == (True, 42)
    view.undo()
    view.undo()
    assert (view.seed.text(), view.world.moment.state.world.tolist()) == ("0", first)


def test_the_search_for_a_shorter_net_points_to_the_climb(user):
    user.press("SLIM net")
    user.example("Mazes")
    user.until(user.view.length.shorter.isEnabled)
    user.click(user.view.length.shorter)
    user.until(user.view.complaint.text)  # once its length is measured
    assert "slim climb" in user.view.complaint.text()
