"""Assignments, their students' copies, and marks against the slow twins."""

import random
from dataclasses import replace
from pathlib import Path

import naive
import pytest
from random_programs import random_program
from random_sets import random_definition
from samples import random_inputs, random_net

from levinscope.assets import examples
from levinscope.engine import InputError, marking, run
from levinscope.engine.core.jobs import last
from levinscope.engine.homework import marks
from levinscope.engine.homework.assignment import NetAssignment, ProgramAssignment, ProgramCase
from levinscope.engine.homework.reading import read_assignment
from levinscope.engine.homework.writing import students_text
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.run import Run
from levinscope.engine.slim.episode import Episode
from levinscope.engine.slim.formats import from_graph
from levinscope.engine.slim.net import Example

SOLUTIONS = Path(__file__).parents[1] / "data/homework"
COUNTING = "ALLOCATE 1\nloop: INCREMENT -1\nOUTPUT -1\nJUMP loop"


def mark(assignment, work):
    assignment = read_assignment(assignment) if isinstance(assignment, str) else assignment
    return last(marking.mark_work(assignment, Program(work) if isinstance(work, str) else work))


@pytest.fixture
def nothing_compiled(monkeypatch):
    """As on a first run, whatever other tests have compiled. Asking for the compiler fails the test."""
    for process in (Run, Episode):
        monkeypatch.setattr(process, "compiled", False)
        monkeypatch.setattr(process, "compile", lambda _: pytest.fail("the compiler was called"))


@pytest.fixture(params=["plain", "compiled"])
def either_way(request, monkeypatch):
    if request.param == "plain":
        request.getfixturevalue("nothing_compiled")
    monkeypatch.setattr(marks, "WORTH_COMPILING", 10**9 if request.param == "plain" else 0)


@pytest.mark.parametrize("name", examples("assignments"))
def test_a_shipped_assignment_has_a_solution_of_its_size(name):
    whole = marking.open_assignment(examples("assignments")[name])
    (found,) = last(marking.mark_files(whole, list(SOLUTIONS.glob(f"{name}.*"))))
    assert (found.passed, found.size) == (True, whole.to_beat)
    assert whole.tests and whole.statement and not whole.solved_by()
    assert read_assignment(students_text(whole)) == whole.for_students() != whole


@pytest.mark.parametrize(
    "text",
    [
        ".task fizzbuzz",
        ".task fizzbuzz\n.examples random:4\n.seed 987654",
        ".task fizzbuzz\n.examples first:1\n.inputs 3,4\n.example 1 -> 2\n.test 987654 -> 5",
        ".primitives extended\n.target 1,100,2000000,987654\n.examples first:3",
        ".set TICK a: a = a + 1 then output a # fizzbuzz\n.example -> 0\n.test 987654 -> 1,2 # fizzbuzz",
        ".net\n.time_limit 12.125000\n.example 0.5,-1; 1,0 -> 1,0 within 7\n.test 987654,0 -> 0,0",
        ".net sequence_parity",
        ".net cartpole\n.example 1,2\n.test 987654",
    ],
)
def test_the_students_copy_holds_the_examples_and_nothing_hidden(text):
    code = "" if ".net" in text else "secret: STOP"
    whole = read_assignment(f".assignment A #1\n# fizzbuzz\n{text}\n> # Hi <!-- fizzbuzz -->\n>\n> .x $y$\n{code}")
    copy = students_text(whole)
    assert whole.tests and read_assignment(copy) == whole.for_students() and whole.title == "A #1"
    assert not [word for word in ("fizzbuzz", "987654", "secret", "parity") if word in copy]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a .target"),
        (".format 2\n.quiz", "newer Levinscope"),
        (".target 1,2\n.tobeat 4", "line 3: unknown directive 'tobeat': did you mean to_beat"),
        (".target 1,2\n.to_beat 4\n.to_beat 5", "line 4: .to_beat is given twice"),
        (".example 1,2", "line 2: write what is given, then ->"),
        (".example 1 -> 20000", "line 2: a weight must be"),
        (".weight_count 1\n.example 1 -> 1,2", "line 3: this wants 2 weights"),
        (".example 1 -> 2\n.test 1 -> 3", "hidden test 1 contradicts example 1"),
        (".example 1 -> 2\nWrite a program.", "line 3.*begin each line of the statement with >"),
        (".net\n.example 1 -> 2", "line 3: each output is 0 or 1"),
        (".net\n.example 1 -> 1\n.test 1 -> 0", "line 4 contradicts line 3"),
        (".net xor\n.test 1 -> 0", "line 3 has other numbers of inputs"),
        (".net xor\n.names a -> b", "line 3: the examples have 2 inputs"),
        (".net xor\n.work_tape 3", "line 3: .work_tape is for programs"),
        (".net xor\nWire a net.", "line 3: begin each line of the statement with >"),
    ],
)
def test_a_faulty_assignment_names_its_line(text, message):
    with pytest.raises(InputError, match=message):
        read_assignment(f".assignment A\n{text}")


def test_only_a_program_s_code_counts():
    posed = ".assignment A\n.work_tape 1\n.max_steps 12\n.target 1,2,3,4"
    hurried = mark(posed.replace("12", "11"), f".max_steps 99\n{COUNTING}")
    assert "time limit of 11 steps without writing weight 4" in hurried.reason
    assert mark(posed, f".max_steps 1\n.target 5\n.nonsense\n{COUNTING}").passed
    assert "allocate" in mark(posed, f".work_tape 9\n{COUNTING.replace('ATE 1', 'ATE 2')}").reason
    assert "unknown primitive 'ALL'" in mark(posed, ".set ALL: output 1 then output 2\nALL").reason
    assert mark(posed, ".inputs 1\nALLOCATE 1\nGET_INPUT 0 -1\nOUTPUT -1").reason == "weight 1 is 0, not 1"
    assert mark(posed, f"{COUNTING}\nDATA 1 2 3").size == 11
    assert not mark(".assignment A\n.set ONE: output 1\n.target 2,", ".set ONE: output 2\nONE").passed
    assert "weight 3 is 3, not 0" in mark(".assignment A\n.weight_count 5\n.example -> 1,2", COUNTING).reason


def test_endless_work_is_failed_long_before_its_limit(either_way):
    loops = ["l: JUMP l", "ALLOCATE 2\nl: INCREMENT -1\nADD -1 -2 -2\nJUMP l", "l: ALLOCATE 1\nFREE 1\nJUMP l"]
    for primitives, more in (("output", []), ("indexed", ["l: WRITE_WEIGHT 0 0\nJUMP l"])):
        posed = f".assignment A\n.primitives {primitives}\n.max_steps 10000000000\n.target 5,6"
        for code in loops + more:
            assert "time limit of 10,000,000,000 steps" in mark(posed, code).reason
    for task in ("xor", "maze"):
        posed = read_assignment(f".assignment A\n.net {task}\n.time_limit 10000000")
        found = mark(posed, posed.start())
        assert "does not halt" in found.reason and found.tick < 300_000


@pytest.mark.parametrize("seed", range(4))
def test_programs_get_the_mark_of_a_plain_run(seed, either_way):
    rng, verdicts = random.Random(seed), set()
    for _ in range(60):
        own = "\n".join(random_definition(rng, name, True) for name in ("NEW", "NEWER"))
        program = random_program(rng, ("output", "indexed", "extended", f".from output\n{own}\n")[seed])
        machine, cells = replace(program.machine, max_steps=rng.randrange(100, 900)), program.listing().cells
        weights = run(cells, **vars(machine)).weights[: rng.randint(1, 12)]
        if wrong := rng.random() < 0.5:
            place = rng.randrange(len(weights))
            weights[place] += 1 - 2 * (weights[place] > 0)
        posed = ProgramAssignment(examples=(ProgramCase(machine.inputs, tuple(weights)),), machine=machine)
        found = mark(posed, program)
        assert (found.passed, found.size) == (not wrong, len(cells))
        assert not wrong or f"weight {place + 1}" in found.reason
        verdicts.add("time limit" in found.reason)
    assert verdicts == {True, False}


def test_nets_get_the_mark_of_the_slow_twin(either_way):
    rng, verdicts = random.Random(0), []
    for _ in range(250):
        graph, limit = random_net(rng), rng.choice([8, 40, 200])
        net = replace(from_graph(graph), time_limit=rng.choice([0, 10**6]))
        for _, _, edge in graph.edges(data=True):
            edge["cost"] = max(1, edge["cost"])
        inputs = tuple(map(tuple, random_inputs(rng)))
        outputs = naive.spread(graph, inputs, limit)["outputs"] if rng.random() < 0.7 else [0, 1]
        example = Example(inputs, tuple(outputs))
        posed = NetAssignment(examples=(example,), inputs=tuple("abc"), outputs=tuple("yz"), time_limit=limit)
        found = mark(posed, net)
        assert found.passed == naive.solves(graph, example, limit)
        assert found.size == sum(weight != 0 for *_, weight in graph.edges(data="weight"))
        verdicts.append(found.passed)
    assert 20 < sum(verdicts) < 230
