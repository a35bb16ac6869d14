from pathlib import Path

import pytest

from levinscope.engine.core.jobs import last
from levinscope.engine.documents import open_document
from levinscope.engine.slim.episode import Circuit
from levinscope.engine.slim.tasks import net_task
from levinscope.engine.slim.trials import trials

DATA = Path(__file__).parents[1] / "data"


def test_or_does_not_solve_recall():
    examples = net_task("recall").examples
    assert all(each.outputs == (each.inputs[0][0],) for each in examples)
    assert sum(each.outputs != (max(bit for bit, _ in each.inputs),) for each in examples) == 11


@pytest.mark.parametrize(
    "name", ["format1/recall-search.json", "format2/recall-search.json", "format2/recall-bias.json"]
)
def test_stored_nets_for_recall_keep_the_examples_that_they_solve(name):
    result = open_document(DATA / name)
    done = last(trials(Circuit(result.found()[0])))
    assert [trial.solved for trial in done] == [True] * 8
    if "search" in name:
        assert result.longer_sequences == {"solved": 8, "examples": 8}
