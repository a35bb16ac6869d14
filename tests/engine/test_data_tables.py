import csv
import random
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from openpyxl import Workbook
from table_nets import FLOWERS, MONKS, flower_net, task_in

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import Kind
from levinscope.engine.core.jobs import last
from levinscope.engine.debugger.net import NetDebugger
from levinscope.engine.documents import Numbers, open_document, save_document
from levinscope.engine.slim import edits
from levinscope.engine.slim.classifying import classified
from levinscope.engine.slim.data_tables import DataTable, open_data_table
from levinscope.engine.slim.formats import from_graph
from levinscope.engine.slim.net import Neuron
from levinscope.engine.slim.net_rows import inputs_text, read_inputs, read_row
from levinscope.engine.slim.table_reasons import facts_of
from levinscope.engine.slim.table_tasks import held_out_task, table_task
from levinscope.engine.slim.task_setting import NetTaskDomain, TaskOrTableDomain
from levinscope.engine.slim.tasks import NetTask

HEAD, *ROWS = FLOWERS.splitlines()


def each_row(change, head=HEAD):
    return "\n".join([head, *(change(number, row) for number, row in enumerate(ROWS))])


def column(cells, name="x"):
    """A task with that column, and classes that alternate."""
    return task_in("\n".join([f"{name};kind", *(f"{cell};{'ab'[i % 2]}" for i, cell in enumerate(cells))]))


def test_monks_rows_light_the_inputs_of_their_words():
    train = table_task(open_data_table(MONKS / "monks1-train.csv"), " CLASS ")
    test = held_out_task(open_data_table(MONKS / "monks1-test.csv"), train.encoding)
    assert (len(train.inputs), train.outputs, train.output_group) == (17, ("class=0", "class=1"), "class")
    rows = list(csv.DictReader((MONKS / "monks1-test.csv").read_text().splitlines()))
    for row, example in zip(rows, test.examples, strict=True):
        levels = zip((*test.inputs, *test.outputs), (*example.inputs[0], *example.outputs), strict=True)
        assert {name for name, level in levels if level} == {f"{head}={cell}" for head, cell in row.items()}


SAVED = {
    "decimal commas": FLOWERS.replace(",", ";").replace(".", ","),
    "tabs": FLOWERS.replace(",", "\t"),
    "quotes": each_row(lambda _, row: '"' + row.replace(",", '","').replace(".", ",") + '"'),
    "spaces": FLOWERS.replace(",", " ,\xa0"),
    "titles": "My flowers, 2020\n# measured by hand\n\n" + FLOWERS + "\n,,\n",
    "Markdown": each_row(lambda _, row: f"|{row}|", f"|{HEAD}|\n|---|---|---|").replace(",", " | "),
    "pandas": each_row(lambda number, row: f"{number},{row}", "," + HEAD),
    "R": each_row(lambda number, row: f'"{number + 1}" {row.replace(",", " ")}', '"petal length (cm)" "colour" "kind"'),
    "ids": each_row(lambda number, row: f"{row},{number * 37 % 11}", HEAD + ",PlantID"),
    "constant": each_row(lambda _, row: f"{row},2020,", HEAD + ",year,note"),
    "free text": each_row(lambda number, row: f'{row},"see #{number},\nat http://x"', HEAD + ",note"),
    "letter case": FLOWERS.replace("1.3,white", "1.3,White"),
    "full stops": FLOWERS.replace("1.3,white,daisy", "1.3,white.,daisy."),
    "no class": FLOWERS + "3.0,red,?\n3.1,red\n",
    "joined": FLOWERS.replace("4.9", HEAD + "\n4.9"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_as_people_save_it_gives_the_same_task(way):
    assert task_in(SAVED[way]) == task_in(FLOWERS)


def test_files_and_workbooks_open_as_tables(tmp_path):
    book = Workbook()
    for row in [HEAD.split(","), *([float(row[:3]), *row.split(",")[1:]] for row in ROWS)]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    (tmp_path / "a.csv").write_text(FLOWERS, "utf-8-sig", newline="\r\n")
    for name in ("a.xlsx", "a.csv"):
        for wanted in (None, Kind.NET_TASK, Kind.SEQUENCE, Kind.NET):
            assert table_task(open_document(tmp_path / name, wanted), "kind").examples == task_in(FLOWERS).examples


def test_a_workbook_of_words_may_have_a_sheet_of_notes(tmp_path):
    book = Workbook()
    for row in FLOWERS.splitlines():
        book.active.append(row.split(",")[1:])
    book.create_sheet("Notes").append(["From", "the garden"])
    book.save(tmp_path / "a.xlsx")
    assert table_task(open_document(tmp_path / "a.xlsx"), "kind").inputs == ("colour=red", "colour=white")


def test_sequences_and_truth_tables_stay_what_they_are(tmp_path):
    def opened(text):
        (tmp_path / "a.csv").write_text(text)
        return open_document(tmp_path / "a.csv")

    assert isinstance(open_document(MONKS / "monks1-train.csv"), DataTable)
    assert opened("n,value,note\n1,1,odd\n2,4,even\n3,9,odd\n4,16,even") == Numbers([1, 4, 9, 16])
    assert isinstance(opened("x0,x1,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0"), NetTask)
    assert isinstance(opened("x0,x1,y\n0.5,2,a\n0.1,1,b\n1.5,0,c\n1,1,a"), DataTable)
    with pytest.raises(InputError, match="an output is 0 or 1"):
        opened("x0,x1,y\n0,0,0\n0,1,1\n1,0,2\n1,1,0")


def test_the_reading_tells_what_was_left_out_and_assumed():
    reading = task_in(SAVED["ids"] + "\n1.4,red,tulip,12\n?,white,,13\n2,NA,rose,14").reading
    for part in ("PlantID (numbers the rows)", "class: 10", "cells in: colour", "one row of: kind=tulip", "1 row must"):
        assert part in reading


def test_an_outlier_leaves_the_other_levels_alone_and_every_number_can_be_read_back():
    rng = random.Random(0)
    numbers = [round(rng.gauss(50, 10), 2) for _ in range(60)] + [1e12, -3e7]
    task = column(numbers)
    levels = task.examples.levels[:, 0]
    assert 0.7 < levels[:60].std() < 1.3
    assert np.abs(levels).max() < 40
    assert np.array_equal(np.argsort(levels), np.argsort(numbers))
    assert [float(task.encoding.columns[0].cell([level])) for level in levels] == numbers


def test_zeros_of_a_sparse_column_stay_silent():
    levels = column([0, 16, 7, 0, 12, 16]).examples.levels[:, 0]
    assert list(levels == 0) == [True, False, False, True, False, False]
    assert (levels >= 0).all()
    assert column([0, *[1] * 30]).examples.levels[:, 0].tolist() == [0, *[1] * 30]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["$1,200.50", "$30", "-$4"], [1200.5, 30, -4]),
        (["1.200,5", "1.300", "7"], [1200.5, 1300, 7]),
        (["(4.5)", "3-", "7"], [-4.5, -3, 7]),
        ([1.5, 2, "about 3", 4, "#DIV/0!", 6], [1.5, 2, "?", 4, "?", 6]),
        (["12 %", "−3%", "1e2"], [12, -3, 100]),
    ],
)
def test_numbers_as_spreadsheets_show_them(cells, numbers):
    assert column(cells).examples == column(numbers).examples


def test_words_classes_and_names():
    assert column(["TRUE", "yes", "no", "True", "TRUE", "no"]).inputs == ("x=no", "x=TRUE")
    assert column(["2", "4", "5more", "2", "4", "2"]).inputs == ("x=2", "x=4", "x=5more")
    assert column(["Aa", "AA", "aa"] * 2).inputs == ("x=AA", "x=Aa", "x=aa")
    assert column([1, 5, 3], "halt").inputs == ("halt'",)
    assert task_in("a,a,kind\n1,5,10\n4,2,2.0\n3,3,2\n").inputs == ("a", "a (2)")
    assert task_in("a,kind\n1,10\n4,2.0\n3,2\n").outputs == ("kind=2", "kind=10")


def test_test_rows_are_matched_by_name_and_encoded_as_the_training_rows_were():
    train = task_in(FLOWERS)
    text = "Kind;extra;COLOUR;petal_length_cm\nlily;x;white;5,1\ntulip;y;blue;?"
    test = held_out_task(DataTable("", text), train.encoding)
    assert test.examples[0] == train.examples[2]
    assert (test.examples.levels[1].tolist(), test.examples.classes[1]) == ([0, 0, 0], -1)
    assert "colour=blue" in test.reading
    with pytest.raises(InputError, match=r"lacks columns .* colour"):
        held_out_task(DataTable("", "kind,petal length (cm)\nrose,1"), train.encoding)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FLOWERS.replace("kind", "sort"), "no column 'kind'.*colour, sort"),
        (FLOWERS.replace("colour", "kind"), "same head"),
        (FLOWERS + "1,5,red,rose", "row 9 has 4 cells"),
        (FLOWERS.replace("5.1,white", '5.1,"white'), "row 4: a quotation mark"),
        ("a,kind\n" + "".join(f"{i % 3},{i / 7}\n" for i in range(40)), "holds a quantity"),
        ("a,kind\n1,x\n2,x", "at least two classes"),
        ("a,kind\n1,x\n1,y", "nothing to predict it from"),
        (HEAD, "rows below it"),
        ("a,kind\n" + "1,x\n" * 100_001, "limit of 100,000 rows"),
        ("a," * 1000 + "kind\n" + "1," * 1000 + "x", "limit of 1,000"),
    ],
    ids=range(10),
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        task_in(text)


def test_a_net_takes_only_some_rows_of_a_large_table():
    task = column([i * 7 % 1009 for i in range(5000)])
    assert (len(task.examples), len(task.kept_examples)) == (5000, 4096)


def test_tables_and_their_tasks_come_back_from_a_setting():
    table, task = DataTable("a.csv", FLOWERS), task_in(FLOWERS + "1.4,red,lily")
    for domain, value in ((TaskOrTableDomain(), table), (NetTaskDomain(), task)):
        assert domain.value(domain.text(value), "task") == value
    assert TaskOrTableDomain().text(TaskOrTableDomain().value("MONKS2-test", "task")) == "monks2-test"


@pytest.mark.parametrize("name", ["net.json", "net.graphml"])
def test_the_encoding_outlasts_edits_and_files(tmp_path, name):
    net = flower_net()
    net = edits.with_neuron(net, Neuron("crimson", "input"), "colour=red")
    net = edits.with_neuron(edits.without_neuron(net, "colour=white"), Neuron("extra", "input"))
    save_document(tmp_path / name, net)
    opened = open_document(tmp_path / name)
    assert opened.encoding == net.encoding
    assert read_row(opened, "colour=red").inputs == ((0, 1, 0),)
    assert [row.answer for row in last(classified(opened, DataTable("", FLOWERS))).rows] == [
        row.split(",")[2] for row in ROWS
    ]


def test_another_tools_encoding_is_kept_for_it():
    graph = nx.DiGraph(encoding="utf-8")
    graph.add_node("halt", role="halt")
    assert from_graph(graph).extra == {"encoding": "utf-8"}


@pytest.mark.parametrize(
    "text",
    ["Colour = WHITE; petal length (cm)=5,1", "petal length (cm)=5.1, colour='white', kind=rose,", "5.1, white"],
)
def test_a_row_as_people_type_it(text):
    assert read_row(flower_net(), text) == (flower_net().examples[2].inputs, "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("color=red", "no column 'color'"),
        ("colour=red, size=3", "no column 'size'"),
        ("colour=red, colour=white", "twice"),
        ("petal length (cm)=long", "must be a number"),
        ("red", "write a row as"),
    ],
)
def test_a_faulty_row_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_row(flower_net(), text)


def test_rows_with_awkward_words_are_read_back():
    words = ["<=50K", "a, b", "x=1, y=2", "5'6", "?", "<b>"]
    task = column(words * 2, "a=b, c")
    net = flower_net()
    inputs = tuple(Neuron(name, "input") for name in task.inputs)
    net = replace(net, neurons=(*inputs, Neuron("halt", "halt")), connections=(), examples=(), encoding=task.encoding)
    for word, example in zip(words, task.examples, strict=False):
        assert word in inputs_text(net, example.inputs)
        assert read_inputs(net, inputs_text(net, example.inputs)).inputs == example.inputs


def test_bare_numbers_are_cells_in_the_window_and_levels_in_a_scene():
    task = column([10, 30, 20])
    neurons = Neuron("x", "input"), Neuron("halt", "halt")
    debugger = NetDebugger(net := replace(edits.BLANK, neurons=neurons, encoding=task.encoding))
    assert (read_inputs(net, "30").inputs, read_inputs(net, "[30]").inputs) == (((1,),), ((30,),))
    debugger.take_scene_settings({"inputs": "x=10"})
    debugger.take_scene_settings(debugger.scene_settings())
    assert debugger.episode.inputs == ((-1,),)


def test_why_answers_in_the_tables_words():
    net = flower_net()
    debugger = NetDebugger(net)
    debugger.choose_inputs(net.examples[2].inputs)
    list(debugger.replay.record(100))
    debugger.go_to(debugger.replay.recorded)

    def why(name):
        debugger.select(net.index[name], None)
        return debugger.reason.sentence

    assert why("kind=lily").startswith("kind=lily fired with 2: h0 fired (+2). kind=daisy had 1: the bias (+1).")
    assert "h0 fired: petal length is 5.1 cm (+1.06), while colour is not red." in why("kind=lily")
    assert "colour is not red" in why("kind=rose")
    assert why("colour=white") == "colour=white is an input: in this row, colour is white."


def test_a_missing_cell_is_not_passed_off_as_a_value():
    net = flower_net()
    row = read_row(net, "colour=mauve")
    facts = facts_of(net, row.inputs[0])
    median = inputs_text(net, row.inputs, with_names=False).split(",")[0]
    assert row.remark.startswith(f"Missing: petal length (cm) (read as {median})")
    assert facts["petal length (cm)"] == f"petal length is {median} cm or missing"
    assert facts["colour=red"] == "colour is not known to be red"
