import re
from pathlib import Path

from quick import quick_settings

import levinscope.engine
from levinscope.app.shell.help import Glossary, Primitives, glossary
from levinscope.app.views.slim.inspector import HEADS
from levinscope.engine.methods import METHODS
from levinscope.engine.searches.solutions import METRICS


def test_the_table_of_primitives_is_that_of_the_set_in_use(user):
    def listed():
        user.keys("Ctrl+F1")
        window = user.shell.findChildren(Primitives)[-1]
        records = window.table.records
        window.close()
        return [[column.shown(each) for column in records.columns] for each in records.records]

    user.load(".set HALVE a b: b = a // 2\nSTOP")
    own = listed()
    assert own[-1][:2] == [str(len(own) - 1), "HALVE a b"] and own[-1][3] == "a: a cell to read, b: a cell to write"
    user.press("Search")
    assert listed() == own[:-1]
    user.click(user.view.form.editors["primitives"].take)
    assert listed() == own


def test_every_entry_is_drawn_and_found(user):
    user.keys("Shift+F1")
    window = user.shell.findChild(Glossary)
    for row in range(window.terms.count()):
        window.terms.setCurrentRow(row)
        assert window.text.text() and not window.text.problems and "$" not in window.text.text()
    for term in (
        "K(x)",
        "prefix code",
        "invariance",
        "M(x)",
        "Kt",
        "self-delimiting",
        "Levin search",
        "Spread",
        "trace",
    ):
        user.type(window.wanted, term)
        assert window.meaning.title.text().lower().startswith(term.lower())
    user.type(window.wanted, "zebra")
    assert (window.terms.count(), window.text.text()) == (0, "")


def test_every_column_is_explained():
    results = (method.result(method.read_settings(quick_settings(method))) for method in METHODS)
    heads = {column.head for result in results for table in result.tables() for column in table.columns}
    heads |= {head for head, *_ in METRICS.values()} | {head for each in HEADS.values() for head in each}
    for path in Path(levinscope.engine.__file__).parent.rglob("*.py"):  # for the tables that only some results have
        heads |= set(re.findall(r'\b(?:Column|words)\(\s*"([^"]+)"', path.read_text(encoding="utf-8")))
    terms = "".join(f", {term}, " for term in glossary()["Columns"])
    assert {head for head in heads if head and f", {head}, " not in terms} == set()
