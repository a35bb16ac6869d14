"""Readable code is run as Python, and must write the weights that the machine writes."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest
from random_programs import random_program
from random_sets import random_set

from levinscope.assets import examples
from levinscope.engine.machine.assembly import assemble
from levinscope.engine.machine.program import read_program
from levinscope.engine.machine.readable import structuring, trial
from levinscope.engine.machine.readable.code import readable
from levinscope.engine.machine.run import MARK_KINDS, RAN, Run
from levinscope.engine.machine.settings import Machine

SHARES = {"STOP": 0.2, "JUMP": 1, "FREE": 1.5, "JUMPLEQ": 7, "OUTPUT": 8, "WRITE_WEIGHT": 10, "INCREMENT": 7}


class EnoughError(Exception):
    pass


def printed(code, count):
    values = []

    def collect(value):
        assert type(value) is int
        values.append(value)
        if len(values) == count:
            raise EnoughError

    with suppress(EnoughError):
        exec(code, {"print": collect})
    return values


def on_the_machine(cells, machine):
    """What the code must print, and whether the work tape ran."""
    run = Run(cells, machine)
    run.compile()
    state = run.start()
    log = run.advance(state, machine.max_steps, logged=True)
    ran_work_tape = any(mark % MARK_KINDS == RAN for mark in log[log[:, 1] < run.mark(RAN, 0), 1].tolist())
    count = machine.weight_count if machine.instructions.numbers_weights else state.now.written
    return state.weights[:count].tolist(), ran_work_tape


def checked(cells, machine):
    """The code, once it has printed just the machine's weights; and those weights."""
    weights, ran_work_tape = on_the_machine(cells, machine)
    made = readable(cells, machine)
    if made.code is None:
        assert ran_work_tape and "work tape" in made.reason, (cells, machine)
    else:
        assert printed(made.code, machine.weight_count) == weights, (cells, machine, made.code)
        assert all(0 <= line < made.code.count("\n") for line in made.lines.values())
    return made, weights


def random_machine(rng, primitives):
    inputs = tuple(rng.choice([0, 1, -2, 5, 10**9]) for _ in range(rng.randrange(4)))
    return Machine(
        primitives, rng.choice([3, 5, 12, 40]), rng.choice([4, 12, 30]), rng.choice([7, 60, 400, 400]), inputs
    )


def random_cells(rng, machine, length, width=3):
    """Instructions of all kinds, which mostly name cells that exist and jump to the start of another."""
    table, opcodes = machine.instructions.primitives, machine.instructions.opcodes
    shares = [SHARES.get(each.name, 3) for each in table]
    chosen = (
        [each for each in table if each.drift]
        + rng.choices(table, shares, k=length)
        + [each for each in table if each.name == "JUMP"]
    )
    cells = [opcodes["ALLOCATE"], min(width, 5)] * ((width + 4) // 5) if "ALLOCATE" in opcodes else []
    starts = [len(cells)]
    for each in chosen:
        starts.append(starts[-1] + 1 + len(each.operands))
    for each in chosen:
        cells.append(opcodes[each.name])
        for kind in each.operands:
            usual = (
                rng.choice(starts) if kind == "j" else rng.randint(1, 2) if kind in "iaf" else -rng.randint(1, width)
            )
            wild = rng.random() < {"r": 0.3, "j": 0.1}.get(kind, 0.01)
            cells.append(rng.randint(-4, starts[-1]) if wild else usual)
    return cells


def lively_cells(rng, machine, length, width=3):
    """Of several random programs, the one that writes the most different weights."""
    programs = [random_cells(rng, machine, length, width) for _ in range(8)]
    return max(programs, key=lambda cells: len(set(on_the_machine(cells, machine)[0])))


@pytest.fixture(params=["tried to its end", "too long to try", "tried on the machine"])
def trials(request, monkeypatch):
    if request.param == "too long to try":
        monkeypatch.setattr(trial, "MOST_TERMS", -1)
    if request.param == "tried on the machine":
        monkeypatch.setattr(trial, "MOST_TERMS", 20)


@pytest.mark.parametrize("primitives", ["output", "indexed", "extended"])
def test_random_programs_print_their_weights(primitives, trials):
    rng, lively = random.Random(primitives), 0
    for number in range(600):
        machine = random_machine(rng, primitives)
        if number % 4:
            cells = lively_cells(rng, machine, rng.randint(2, 14))
        else:
            cells = random_program(rng, primitives).listing().cells
        lively += sum(map(bool, checked(cells, machine)[1])) > 1
    assert lively > 100


def test_random_programs_of_random_sets_print_their_weights(trials):
    rng, lively = random.Random(1), 0
    for _ in range(150):
        primitives = random_set(rng)
        for _ in range(6):
            machine = random_machine(rng, primitives)
            lively += len(set(checked(lively_cells(rng, machine, rng.randint(1, 8)), machine)[1])) > 1
    assert lively > 100


@pytest.mark.parametrize("primitives", ["output", "indexed"])
def test_many_work_cells_become_a_list(primitives, trials):
    rng, lists = random.Random(2), 0
    for _ in range(40):
        machine = Machine(primitives, 60, 30, 400)
        made, _ = checked(lively_cells(rng, machine, 70, width=40), machine)
        lists += made.variable_of(-3) == "work[-3]"
    assert lists > 5


def test_the_last_resort_is_as_exact(monkeypatch):
    monkeypatch.setattr(structuring, "DEEPEST", 0)
    rng, machines = random.Random(3), 0
    for _ in range(200):
        machine = random_machine(rng, rng.choice(["output", "indexed"]))
        machines += "place = " in (checked(lively_cells(rng, machine, 8), machine)[0].code or "")
    assert machines > 30


def example(name):
    program = read_program(examples("programs")[name].read_text(encoding="utf-8"))
    return program.listing().cells, program.machine


def code_of(source, **settings):
    """Its lines, without those that are only a comment."""
    machine = Machine(**{"max_steps": 20_000} | settings)
    made, _ = checked(assemble(source, machine.primitives).cells, machine)
    return [line for line in made.code.splitlines() if not line.startswith("#")]


@pytest.mark.parametrize("name", [name for name in examples("programs") if name.startswith("shortest")])
def test_a_shortest_program_is_one_plain_loop(name):
    cells, machine = example(name)
    code = checked(cells, replace(machine, max_steps=10_000))[0].code
    assert code.count("while") == 1
    assert not any(word in code for word in ("if ", "steps", "allocated", "min(", "def "))
    assert code.count("\n") <= 20


FIBONACCI = "ALLOCATE 2\nINCREMENT -1\nloop: ADD -1 -2 -2\nSUBTRACT -1 -2 -1\nOUTPUT -2\nJUMP loop"


def test_fibonacci_is_three_lines_in_a_loop():
    assert code_of(FIBONACCI, weight_count=20)[2:] == ["while True:", "    b += a", "    a = b - a", "    print(b)"]


def test_saturation_is_written_out_only_where_it_changes_a_value():
    made, weights = checked(assemble(FIBONACCI, "output").cells, Machine(max_steps=1000))
    assert "    b = min(a + b, 10000)\n    a = b - a\n" in made.code
    assert f"from weight {weights.index(10_000) + 1} on" in made.code


def test_the_longer_fizzbuzz_counts_in_fifteens():
    lines = readable(*example("shortest_fizzbuzz_complete")).code.splitlines()
    assert lines[2:6] == ["    print(a + 1)", "    print(a + 2)", "    print(-1)", "    print(a + 4)"]
    assert lines[17] == "    a += 15"


def test_lines_follow_the_pointer_into_the_middle_of_an_instruction():
    made = readable(*example("position_by_misreading"))
    lines = [made.code.splitlines()[made.line_of(at)].strip() for at in (2, 5, 7, 3)]
    assert lines == ["a = inputs[1]", "a += 1", "while True:", "print(a)"]
    assert (made.line_of(0), made.variable_of(-1)) == (None, "a")


def test_a_full_tape_ends_the_loop_only_if_it_comes_before_the_last_weight():
    source = "loop: ALLOCATE 5\nOUTPUT 1\nJUMP loop"
    assert code_of(source) == ["while True:", "    print(5)"]
    assert "while allocated + 5 <= 20:" in code_of(source, work_tape=20)


def test_a_cell_that_is_freed_and_allocated_again_is_zero():
    source = "ALLOCATE 2\nloop: INCREMENT -2\nADD -1 -2 -1\nOUTPUT -1\nFREE 1\nALLOCATE 1\nJUMP loop"
    assert code_of(source) == ["a = 0", "while True:", "    a += 1", "    print(a)"]


def test_two_jumps_make_one_test_for_equality():
    source = """ALLOCATE 1
        loop: INCREMENT -1
              JUMPLEQ -1 three maybe
              JUMP no
        maybe: JUMPLEQ three -1 yes
        no:   OUTPUT -1
              JUMP loop
        yes:  OUTPUT 0
              JUMP loop
        three: DATA 3"""
    assert code_of(source)[3:] == ["    if a != 3:", "        print(a)", "    else:", "        print(7)"]


def test_a_loop_with_two_entries_needs_no_state_machine():
    source = "ALLOCATE 1\nGET_INPUT 0 -1\nJUMPLEQ -1 1 two\none: OUTPUT 0\ntwo: OUTPUT 1\nJUMP one"
    assert not any("place" in line for line in code_of(source))


def test_only_a_jump_into_the_work_tape_that_is_taken_leaves_no_code():
    assert readable(*example("fizz_from_the_work_tape")).code is None
    assert code_of("ALLOCATE 1\nGET_INPUT 0 -1\nJUMPLEQ 0 -1 -1\nOUTPUT -1", inputs=(3,))[-1].strip() == "print(a)"


def test_a_primitive_has_no_name_in_the_code():
    code = code_of("ALLOCATE 1\nloop: EXIT -1\nJUMP loop", primitives="EXIT p: p = p + 1 then output p % 3 == 0")
    assert code == ["a = 0", "while True:", "    a += 1", "    print(int(a % 3 == 0))"]


@pytest.mark.parametrize("primitives", ["output", "indexed"])
def test_the_longest_program_has_code(primitives):
    rng, machine = random.Random(4), Machine(primitives, max_steps=2000)
    opcodes = machine.instructions.opcodes
    cells = [opcodes["ALLOCATE"], 2]
    while len(cells) < 9980:
        write = [1, -1] if primitives == "output" else [1, -1, -2]
        cells += [opcodes[rng.choice(["INCREMENT", "DECREMENT"])], -rng.randint(1, 2), *write]
        cells += [opcodes["JUMPLEQ"], -1, -2, 2 + (6 + len(write)) * rng.randrange(1000)]
    assert any(checked(cells, machine)[1])


def test_the_deepest_definition_is_still_python():
    deep = "DEEP a b: a = a + 1 then output " + "(" * 59 + "a" + " * b)" * 59 + " % 7"
    source = "ALLOCATE 2\nGET_INPUT 0 -2\nloop: DEEP -1 -2\nJUMP loop"
    assert "10**18" in "".join(code_of(source, primitives=deep, inputs=(-3,), weight_count=5))
