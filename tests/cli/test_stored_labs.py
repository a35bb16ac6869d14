"""Results of labs, as the releases stored them, and the export of one chart."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest

from levinscope.app.cli.main import execute
from levinscope.engine import InputError
from levinscope.engine.core.result_files import read_result
from levinscope.engine.documents import document_text, open_document, read_document
from levinscope.engine.labs import NAMES, lab_named
from levinscope.engine.labs.lab import EARLIER

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests/data"


@pytest.mark.parametrize("path", sorted(DATA.glob("format?/lab-*.json")), ids=lambda path: str(path.relative_to(DATA)))
def test_they_open_whole_and_save_again(path):
    stored, result = json.loads(path.read_text(encoding="utf-8")), open_document(path)
    assert type(result.settings) is lab_named(path.stem.removeprefix("lab-")).settings
    assert [(row.chart, row.x, row.y) for row in result.table] == [
        (r["chart"], r["x"], r["y"]) for r in stored["table"]
    ]
    assert {row.chart for row in result.table} <= {plot.title for plot in result.plots}
    assert result.sentences == (EARLIER, *stored["findings"])
    assert result.earlier_settings == stored["settings"]
    assert len(result.found()) == sum("program" in row for row in stored["table"])
    assert "earlier version" in result.obstacle_to(result.settings)
    assert read_document(document_text(result, ".json")) == result


def test_a_later_version_of_a_lab_keeps_the_plots_that_a_result_holds(levinscope):
    stored = levinscope("lab", "gradient", "--most-examples", "3", "--epochs", "9", "--json")
    lab = lab_named("gradient")
    later = replace(lab, version=lab.version + 1, plots=(), settings=lab_named("grokking").settings)
    result = read_result(later.method, stored)
    assert (result.plots, result.earlier_settings["epochs"]) == (lab.plots, 9)
    assert read_result(lab.method, stored).earlier_settings is None
    with pytest.raises(InputError, match="newer"):
        read_result(lab.method, stored | {"version": lab.version + 1})


def test_one_chart_is_exported(tmp_path, qapp):
    picture, table = tmp_path / "one.svg", tmp_path / "one.csv"
    execute(["export", str(DATA / "format2/lab-occam.json"), str(picture), "--chart", "two-part"])
    drawn = picture.read_text(encoding="utf-8")
    assert "bits above the best fit" in drawn and "earlier version" in drawn and "prior width" not in drawn
    execute(["lab", "gradient", "--most-examples", "3", "--epochs", "9", "--chart", "3", "--out", str(table)])
    assert {row[0] for row in list(csv.reader(table.read_text(encoding="utf-8").splitlines()))[1:]} == {"Test error"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--chart", "99", "--out", "x.png"], "no chart; there are: 1, Weights"),
        (["--chart", "weights", "--out", "x.png"], "several charts"),
        (["--chart", "1", "--out", "x.json"], "needs an --out"),
        (["--chart", "1"], "needs an --out"),
    ],
)
def test_a_wrong_chart_is_refused_before_the_work(words, cause, tmp_path, monkeypatch, capsys, qapp):
    monkeypatch.chdir(tmp_path)
    assert execute(["lab", "gradient", *words])
    printed = capsys.readouterr()
    assert cause in printed.err and not printed.out


def test_the_overview_lists_every_lab():
    overview = (ROOT / "docs/labs.md").read_text(encoding="utf-8")
    assert [name for name in NAMES if f"`{name}`" not in overview] == []
