import random

import pytest
from samples import DATA, random_program

from levinscope.engine import InputError, assemble, disassemble
from levinscope.engine.documents import open_document
from levinscope.engine.files import write_file
from levinscope.engine.machine.program import Program, read_program
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import task

POSITION = (7, 1, 8, -1, 1, -1, 2, 2)


@pytest.mark.parametrize(
    "text",
    [
        "7,1,8,-1,1,-1,2,2",
        "[7, 1, 8, −1, 1, −1, 2, 2,]",
        "7 1\r\n8 -1\r\n\r\n1 -1 2 2 ; 8 cells",
        "allocate 1\nLoop: Increment -1 # count\n\tOUTPUT -1\n JUMP LOOP",
        "start:\nDATA 7 1\nINCREMENT -1\nOUTPUT -1\nJUMP start+2",
    ],
)
def test_a_program_as_people_type_it(text):
    assert assemble(text).cells == POSITION


def test_every_tape_assembles_back_from_its_disassembly():
    rng = random.Random(3)
    for _ in range(500):
        primitives = rng.choice(["output", "indexed"])
        cells = random_program(rng, primitives, wild=0.2)[: rng.randint(0, 20)]
        assert list(assemble(disassemble(cells, primitives), primitives).cells) == cells


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("STOP\n  OUTPT 1", "line 2, column 3: unknown primitive 'OUTPT': did you mean OUTPUT"),
        ("ADD 1 2", "ADD takes 3 operands, not 2"),
        ("JUMP away", "column 6: there is no label 'away'"),
        ("a: STOP\nA: STOP", "line 2.*defined twice"),
        ("WRITE_WEIGHT 0 0", "belongs to the indexed"),
        ("1,0,2.5", "column 5: '2.5' is not a whole number"),
        ("1;0;2;0", "starts a comment"),
        ("1,,0", "missing"),
        ("DATA 1000000001", "beyond"),
        ("3 " * 10_001, "at most 10,000 cells"),
        ("STOP\n.format 2", "line 2: format 2 is from a newer"),
        (".work_tape -1", "line 1: work_tape"),
        (".task count\n.target 1,2", "line 2: the task is set twice"),
    ],
)
def test_mistakes_are_placed(text, message):
    with pytest.raises(InputError, match=message):
        read_program(text).listing()


@pytest.mark.parametrize("saved_task", [None, task("fizz", "random:4", 7), task([3, -1, 4], "sums:0,1/2")])
@pytest.mark.parametrize("source", ["# größe\nJUMP 0", "not yet ( a program", ""])
def test_a_saved_program_opens_as_it_was(tmp_path, source, saved_task):
    program = Program(source, Machine("indexed", 7, 3, 99, (1, -2)), saved_task)
    path = tmp_path / "Übung.lsp"
    write_file(path, "\ufeff" + program.saved().replace("\n", "\r\n"))
    assert open_document(path).without_directives() == program


def test_the_blog_tools_files_open():
    assert open_document(DATA / "blog_solution.json").listing().cells == (1, 0, 2, 0)
    log = open_document(DATA / "blog_run_log.jsonl")
    assert (log.listing().cells, log.machine.weight_count) == (POSITION, 10)


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "kept.lsp"
    path.write_text("old")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match=r"kept\.lsp: No space"):
        write_file(path, "new")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("kept.lsp", "old")]
