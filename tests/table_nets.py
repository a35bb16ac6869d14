"""Tables, and a net built by hand for one of them."""

from levinscope.assets import FOLDER
from levinscope.engine.slim.data_tables import DataTable
from levinscope.engine.slim.net import Connection, Net, Neuron
from levinscope.engine.slim.table_tasks import table_task

MONKS = FOLDER / "tables"
FLOWERS = """petal length (cm),colour,kind
1.4,red,rose
1.5,white,daisy
5.1,white,lily
4.9,red,rose
1.3,white,daisy
5.5,white,lily
1.2,white,daisy
"""


def task_in(text, predict="kind"):
    return table_task(DataTable("table.csv", text), predict)


def flower_net():
    """Red is a rose, and of the others the long ones are lilies. It answers in the second step."""
    task = task_in(FLOWERS)
    neurons = (
        Neuron("one", "bias"),
        *(Neuron(name, "input") for name in task.inputs),
        Neuron("h0"),
        Neuron("h1"),
        Neuron("halt", "halt"),
        *(Neuron(name, "output", group=task.output_group) for name in task.outputs),
    )
    wires = [
        ("one", "h1", 1),
        ("h1", "halt", 1),
        ("one", "kind=daisy", 1),
        ("petal length (cm)", "h0", 1),
        ("colour=red", "h0", -9),
        ("h0", "kind=lily", 2),
        ("colour=red", "kind=rose", 3),
    ]
    return Net(neurons, [Connection(*wire) for wire in wires], task.kept_examples, encoding=task.encoding)
