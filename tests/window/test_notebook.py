"""What a notebook shows: in a real kernel, and for results of every kind and size."""

import base64
import copy
import gc
import html
import io
import json
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import networkx as nx
import pytest
from nbclient import NotebookClient
from PIL import Image
from quick import quick_settings

from levinscope.app.notebook import outputs
from levinscope.app.notebook.extension import bundle_of
from levinscope.engine import run, spread
from levinscope.engine.core.function import function_of
from levinscope.engine.methods import every_method

EXAMPLE = Path(__file__).parents[2] / "docs/example.ipynb"
AFTERWARDS = """
import gc, os
assert gc.isenabled() and not {"DISPLAY", "QT_QPA_PLATFORM", "QT_LOGGING_RULES"} & set(os.environ)
%unload_ext levinscope.app
run([3])
"""


def ticks_in(markup):
    inner = html.unescape(re.search("srcdoc='([^']*)'", markup)[1])
    return [frame[0] for frame in json.loads(re.search(r"const stored = (.*);\n", inner)[1])["frames"]]


def is_drawn(bundle):
    with Image.open(io.BytesIO(base64.b64decode(bundle["image/png"]))) as image:
        return len(image.getcolors(1 << 24)) > 50


def test_the_example_runs_without_a_display(tmp_path, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "QT_LOGGING_RULES"):
        monkeypatch.delenv(name, raising=False)
    for name in ("XDG_STATE_HOME", "IPYTHONDIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    notebook = nbformat.read(EXAMPLE, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    notebook.cells.append(nbformat.v4.new_code_cell(AFTERWARDS))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()

    shown = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output.output_type for output in shown] == ["execute_result"] * 7
    *drawn, unloaded = (output.data for output in shown)
    assert all(map(is_drawn, drawn))
    assert list(unloaded) == ["text/plain"]
    counting, found, solution, predicted, episode, lab = (bundle["text/html"] for bundle in drawn)
    assert ticks_in(counting) == list(range(run([7, 1, 8, -1, 1, -1, 2, 2], weight_count=8).steps + 1))
    assert ">1, 2, 3, 4, 5, 6, 7, 8<" in counting
    assert ">1,0,2,0<" in found
    assert ">1, 1, 1, 1, 1<" in solution
    assert ">4<" in predicted
    assert len(ticks_in(episode)) > 2
    assert ">answer, halt<" in episode
    assert "<table" in lab
    assert not (tmp_path / "XDG_STATE_HOME").exists()


def test_importing_loads_neither_qt_nor_ipython():
    code = "import sys, levinscope.app, levinscope.engine; sys.exit(bool({'PySide6', 'IPython'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("method", list(every_method()), ids=lambda method: method.command)
def test_every_method_shows_its_tables(app, method):
    result = function_of(method)(**quick_settings(method))
    bundle = bundle_of(result)
    assert result.summary() in bundle["text/plain"]
    assert bundle["text/html"].count("<table") == sum(bool(table.rows) for table in result.tables())
    for table in result.tables():
        assert (f"The first 20 of {len(table.rows):,} rows." in bundle["text/html"]) >= (len(table.rows) > 20)
    assert method.command == "adapt" or is_drawn(bundle)  # its view has only tables


def test_a_long_run_is_cut_and_says_so(app, monkeypatch):
    markup = bundle_of(run([2, 0], max_steps=5000, weight_count=3000))["text/html"]
    assert ticks_in(markup) == list(range(601))
    assert all(words in markup for words in ("cut at step 600", ">5,000<", "(3,000 in all)"))
    monkeypatch.setattr(outputs, "MOST_DRAWN", 100_000)
    markup = bundle_of(run([2, 0], max_steps=50))["text/html"]
    assert f"cut at step {ticks_in(markup)[-1]}." in markup


def test_tapes_too_long_for_a_picture_leave_the_table(app):
    bundle = bundle_of(run([1, 0] * 2000, weight_count=3))
    assert "There is no picture" in bundle["text/html"]
    assert "Weights: 1, 1, 1" in bundle["text/plain"]


def test_names_stay_text(app):
    name = "<script>'&amp;\"$x$</iframe>"
    net = nx.DiGraph([("x", name, {"weight": 1})])
    nx.set_node_attributes(net, {"x": "input", name: "halt"}, "role")
    markup = bundle_of(spread(net, [[1]]))["text/html"]
    outside = re.sub("srcdoc='[^']*'", "", markup)
    assert f">{html.escape(name)}<" in outside
    assert "<script" not in outside
    assert outside.count("</iframe>") == 1


def test_a_copy_is_equal_and_shows_its_table(app):
    result = run([1, 0, 2, 0], weight_count=3)
    for other in (copy.deepcopy(result), pickle.loads(pickle.dumps(result))):
        assert (other, vars(other)) == (result, vars(result))
        assert ">1, 1, 1<" in bundle_of(other)["text/html"]


def test_showing_leaves_the_process_as_it_was(app):
    before = dict(os.environ), gc.isenabled()
    bundle_of(run([]))
    assert (dict(os.environ), gc.isenabled()) == before
