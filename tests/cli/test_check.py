"""`levinscope check`, on what a class may hand in."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from levinscope.app.cli.main import execute
from levinscope.assets import examples

COUNTING = "ALLOCATE 1\nloop: INCREMENT -1\nOUTPUT -1\nJUMP loop\n"
XOR = json.loads(examples("nets")["xor"].read_text())


@pytest.fixture
def check(capsys, tmp_path, monkeypatch):
    """Gives the results, having held the exit code against them."""
    monkeypatch.chdir(tmp_path)

    def call(*words):
        code = execute(["check", *map(str, words), "--json"])
        results = json.loads(capsys.readouterr().out)["results"]
        assert code == (0 if all(each["passed"] for each in results) else 1)
        assert all(list(each) == ["file", "passed", "reason", "size"] for each in results)
        return results

    return call


def written(files):
    for name, content in files.items():
        Path(name).parent.mkdir(exist_ok=True, parents=True)
        content = json.dumps(content) if isinstance(content, dict) else content
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return list(files)


def test_every_file_gets_its_mark_in_order_and_the_csv_is_ranked(check):
    written({"task.lsp": ".weight_count 4\n.work_tape 1\n.target 1,2,3,4\n"})
    handed_in = {
        "=long.lsp": (COUNTING + "STOP", ""),
        "endless.lsp": ("2,0", "time limit"),
        "own.lsp": (".target 1,1,1,1\n1,0,2,0", "weight 2 is 1, not 2"),
        "broken.lsp": ("OUTPUT\x1b[2J", "line 1"),
        "binary.lsp": (bytes(range(256)), "not text"),
        "empty.lsp": ("", "empty"),
        "huge.lsp": ("1," * 3_000_000, "larger than the limit"),
        "many.txt": ("3\n" * 10_001, "at most 10,000 cells"),
        "net.json": (XOR, "this is a SLIM net, not a program"),
        "./cells.txt": ("\ufeff[7, 1, 8, −1, 1, −1, 2, 2]\r\n".encode("utf-16-le"), ""),
        "busy.json": ({"current_runtime": 4_000_000, "solutions": [{"program": [2, 0]}] * 50_000}, "time limit"),
        "run.json": ({"program": [7, 1, 8, -1, 1, -1, 2, 2]}, ""),
    }
    names = [*written({name: content for name, (content, _) in handed_in.items()}), "missing.lsp"]
    results = check("task.lsp", *names, "--out", "marks.csv")
    assert [each["file"] for each in results] == names
    for result, (_, reason) in zip(results, [*handed_in.values(), (None, "No such file")], strict=True):
        assert reason in result["reason"] and result["passed"] == (not reason) and result["reason"].isprintable()
    heads, *rows = csv.reader(Path("marks.csv").read_text("utf-8-sig").splitlines())
    assert heads == ["rank", "file", "passed", "size", "reason"] and len(rows) == len(names)
    assert [row[:4] for row in rows[1:4]] == [
        ["1", "run.json", "True", "8"],
        ["3", "'=long.lsp", "True", "9"],
        ["", "endless.lsp", "False", "2"],
    ]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes and links")
def test_a_folder_stands_for_its_files(check):
    written({"class/b/x.lsp": COUNTING, "class/a.lsp": "3", "class/.DS_Store": "3", "class/__MACOSX/a.lsp": "3"})
    written({"class/task.lsp": f".task position\n{COUNTING}", "class/marks.csv": "old"})
    Path("class/c").mkdir()
    Path("class/d").mkdir()
    Path("class/d/link.lsp").symlink_to("../task.lsp")
    os.mkfifo("class/pipe")
    results = check("class/task.lsp", "class", "--out", "class/marks.csv")
    assert [(each["file"], each["passed"]) for each in results] == [
        ("class/a.lsp", False),
        ("class/pipe", False),
        ("class/b/x.lsp", True),
        ("class/c", False),
        ("class/d/link.lsp", False),
    ]


def test_each_kind_of_task_marks_nets_by_its_own_rules(check):
    free = {**XOR, "edges": [{**edge, "cost": 0} for edge in XOR["edges"]]}
    unused = {**XOR, "edges": [*XOR["edges"], {"source": "x0", "target": "y", "weight": 0}]}
    nets = written({"free.json": free, "unused.json": unused}) + [examples("nets")[name] for name in ("nand", "latch")]
    task = {"format": 1, "examples": XOR["graph"]["examples"]}
    for posed in ("XOR", *written({"t.json": task, "t.csv": "x0;x1;y\n0;0;0\n0;1;1\n1;0;1\n1;1;0\n", "n.json": XOR})):
        results = check(posed, *nets)
        assert [(each["passed"], each["size"]) for each in results] == [(True, 10), (True, 10), (False, 4), (False, 4)]
        assert "the net has 3 inputs" in results[3]["reason"]
    assert "time limit of 5" in check(*written({"quick.json": {**task, "time_limit": 5}}), "free.json")[0]["reason"]


def test_what_a_search_saves_can_be_handed_in(check, levinscope):
    levinscope("slim", "search", "and", "--out", "net.graphml")
    found = {"a.json": levinscope("slim", "search", "and", "--json"), "cut.json": '{"nodes": [', "x.json": "hello"}
    results = check("and", "net.graphml", *written(found))
    assert [each["passed"] for each in results] == [True, True, False, False]
    assert all("not valid JSON" in each["reason"] for each in results[2:])


def test_a_world_is_a_task(check):
    assert [each["passed"] for each in check("maze", *(examples("nets")[n] for n in ("maze", "xor")))] == [True, False]


def test_without_files_the_work_meets_its_own_examples(check):
    assert check("xor") == [{"file": "xor", "passed": True, "reason": "", "size": 10}]
    files = {
        "fits.lsp": f".target 1,2,4\n.examples first:2\n{COUNTING}",
        "wrong.lsp": f".target 1,2,4\n{COUNTING}",
        "long.lsp": f".target {','.join(map(str, range(1, 120)))},7\n{COUNTING}",
        "hidden.assignment": f".assignment A\n.target 1,2,4\n.examples first:2\n{COUNTING}",
        "cut.json": {**XOR, "edges": XOR["edges"][:-2]},
    }
    assert [check(name)[0]["passed"] for name in written(files)] == [True, False, False, False, False]
    assert not check("fits.lsp", "fits.lsp")[0]["passed"]


def test_the_students_copy_passes_what_the_hidden_tests_fail(check):
    written({"a.lsp": f"# Count.\n.task position\n.examples first:2\n{COUNTING}", "cheat.lsp": "1,0,1,4,2,6,3"})
    assert check("a.lsp", "--students", "copy.assignment") == []
    copy = Path("copy.assignment").read_text()
    assert ".to_beat 8" in copy and not [word for word in ("position", "Count", "JUMP") if word in copy]
    assert check("copy.assignment", "cheat.lsp")[0]["passed"]
    assert "weight 3, which should be 3" in check("a.lsp", "cheat.lsp")[0]["reason"]
    assert check("a.lsp", "cheat.lsp", "--hide-tests")[0]["reason"] == "a hidden test fails"
    assert check("a.lsp", *written({"mine.assignment": copy + COUNTING}))[0]["passed"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("nothing a.lsp", "the assignments are triangles"),
        ("a.lsp a.lsp", "this program has no target"),
        ("triangles", "name the files to mark"),
        ("t.csv a.lsp --out t.csv", "this is the input"),
        ("triangles a.lsp --out a.lsp", "must end in .csv"),
        ("b.assignment --students b.assignment", "this is the input"),
        ("triangles --students copy.lsp", "must end in .assignment"),
    ],
)
def test_bad_input_exits_2(words, message, levinscope, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written({"a.lsp": COUNTING, "t.csv": "x,y\n0,1\n1,0\n", "b.assignment": ".target 1,2"})
    assert message in levinscope("check", *words.split(), fails=True)


def test_the_manual_s_assignments_and_its_autograder_work(check):
    page = (Path(__file__).parents[2] / "docs/homework.md").read_text(encoding="utf-8")
    _, doubling, either, grader = re.findall(r"(?ms)^```text\n(.*?)^```", page)
    written({"a.assignment": doubling, "b.assignment": either, "grader.py": grader, "ada.lsp": COUNTING})
    assert check("a.assignment")[0]["passed"] and check("b.assignment", examples("nets")["xor"])[0]["passed"]
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    told = subprocess.check_output([sys.executable, "grader.py", "ada.lsp"], env=os.environ | path)
    assert json.loads(told) == {"score": 0, "output": "weight 2 is 2, not 3"}


def test_a_wrong_row_is_named_in_its_tables_words(levinscope, check, tmp_path):
    net = tmp_path / "robots.json"  # some training rows of MONK's 3 have the wrong class, and a short net misses them
    levinscope("slim", "climb", "monks3-train", "--predict", "class", "--rounds", "1", "--out", net)
    assert "jacket=" in str(check(net))
