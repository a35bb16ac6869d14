from PySide6.QtCore import QPointF
from samples import DATA


def test_a_net_is_drawn_in_its_space_turned_and_opened(user):
    user.press("Learning")
    user.press("Wire cost")
    view = user.view
    for name, text in {"layouts": "1", "subtasks": "2", "rounds": "2"}.items():
        user.type(view.form.editors[name].field, text)
    user.press("start")
    user.until(lambda: "of 1 layout" in view.headline.text())
    free, paid = view.lattices
    assert (free.placed, paid.placed) == view.result.nets
    before = paid.grab().toImage()
    user.drag(paid, QPointF(40, 40), QPointF(100, 40))
    assert paid.grab().toImage() != before
    user.double_click(paid)
    assert user.view.net.costs_follow_distance and len(user.view.net.neurons[0].pos) == 3


def test_released_results_show_their_flat_nets(user):
    user.will_answer(DATA / "format2" / "slim-wires.json")
    user.keys("Ctrl+O")
    view = user.view
    assert "Of 5 pairs" in view.headline.text()
    assert view.canvases[0].isVisible() and not view.lattices[0].isVisible()
    user.open_row(view.nets, 1)
    assert user.view.net.costs_follow_distance
