from pathlib import Path

import pytest
from table_nets import FLOWERS, flower_net

from levinscope.engine.documents import save_document


@pytest.fixture
def net(tmp_path):
    save_document(tmp_path / "net.json", flower_net())
    return str(tmp_path / "net.json")


def test_a_row_runs_in_the_tables_words(levinscope, net):
    result = levinscope("slim", "run", net, "--row", "petal length (cm)=6, colour=blue", "--json")
    assert (result["class"], result["reading"]) == ("lily", "Not seen in training, so silent: colour=blue.")
    assert "class    rose" in levinscope("slim", "run", net, "--row", "colour=red")
    assert "not made from a table" in levinscope("slim", "run", "xor", "--row", "a=1", fails=True)


def test_each_row_of_a_table_gets_its_class(levinscope, net, tmp_path):
    (path := tmp_path / "new.csv").write_text("colour,petal length (cm)\nred,2\n\nwhite,7\n")
    result = levinscope("slim", "run", net, "--rows", str(path), "--json")
    assert (result["classes"], result["rows"], result["labelled"]) == (["rose", "lily"], [2, 4], 0)
    path.write_text(FLOWERS + "1,red,tulip")
    assert "7 of 8 right" in levinscope("slim", "run", net, "--rows", str(path))


def test_a_climbed_net_gives_the_share_that_the_climb_claims(levinscope, tmp_path):
    train, test, net = (str(tmp_path / name) for name in ("train.csv", "test.csv", "net.graphml"))
    Path(train).write_text(FLOWERS + FLOWERS * 5)
    Path(test).write_text(FLOWERS + "1.4,blue,tulip\n?,?,tulip\n")
    climb = levinscope(
        "slim", "climb", train, "--predict", "KIND", "--test", test, "--rounds", "2", "--out", net, "--json"
    )
    assert levinscope("slim", "run", net, "--rows", test, "--json")["right"] == 7
    assert climb["test"] == pytest.approx(7 / 9)
