from table_nets import flower_net

from levinscope.app.views.slim.table_row import RowForm
from levinscope.engine.slim.formats import net_text


def test_a_row_is_typed_or_chosen_and_its_class_explained(user):
    user.load(net_text(flower_net()))
    view = user.view
    panel = view.table_row
    user.until(lambda: panel.answer.text().endswith("kind is rose"))
    assert view.inputs.text() == "petal length (cm)=1.4, colour=red"

    user.type(view.inputs, "petal length (cm)=5.1")
    user.until(lambda: panel.answer.text().endswith("kind is lily"))
    assert panel.remark.text() == "Missing: colour."
    user.click(panel.why)
    user.until(lambda: view.debugger.reason)
    assert "petal length is 5.1 cm" in view.canvas.overlay.sentence

    user.click(panel.choose)
    form = panel.findChild(RowForm)
    form.cells["colour"].setCurrentText("white")
    user.type(form.cells["petal length (cm)"], "short")
    form.accept()
    assert "must be a number" in form.complaint.text()
    user.type(form.cells["petal length (cm)"], "1,5")
    form.accept()
    user.until(lambda: panel.answer.text().endswith("kind is daisy"))
    assert view.table.table.currentIndex().row() == 1

    user.click(view.add_example)
    user.fill(Wanted="Lily")
    assert view.net.examples[-1].outputs == (0, 1, 0)
