"""A sketch's tape must write on the machine what the sketch prints in Python."""

import random

import pytest
from random_sets import random_set
from random_sketches import printed, random_sketch

from levinscope.engine.machine.compiler.linking import linked, unlinked
from levinscope.engine.machine.compiler.tapes import tapes_of
from levinscope.engine.machine.readable import trial
from levinscope.engine.machine.readable.code import readable
from levinscope.engine.machine.run import Run
from levinscope.engine.machine.settings import Machine

COUNT = 10
EXTENDED = Machine("extended", 64, COUNT)
FEW = ".from extended\n.without JUMP MOVE INCREMENT STOP"
IN_PLACE = ".without ADD MULTIPLY\nSQUARE a: a = a * a\nHALVE a b: b = a // 2"
COLLATZ = "a = 27\nwhile True:\n    print(a)\n    a = a // 2 if a % 2 == 0 else 3 * a + 1"
PRIMES = """
def is_prime(n):
    for d in range(2, n):
        if n % d == 0:
            return 0
    return 1
n = 2
while True:
    if is_prime(n):
        print(n)
    n += 1
"""


def formula(text):
    return f"n = 1\nwhile True:\n    print({text})\n    n += 1"


def written(cells, machine):
    run = Run(cells, machine)
    run.compile()
    run.advance(state := run.start(), machine.max_steps)
    return state.weights[state.touched > 0].tolist()


def check(sketch, machine):
    """How many values were compared."""
    wanted = printed(sketch, COUNT, min(1000, machine.instructions.max_value))
    tapes = tapes_of(sketch, machine)
    for cells in tapes:
        assert written(cells, machine)[: len(wanted)] == wanted, (sketch, machine)
    return len(wanted) * len(tapes)


@pytest.mark.parametrize("primitives", ["extended", "output", "indexed", FEW, IN_PLACE])
def test_random_sketches_write_what_they_print(primitives):
    rng, machine = random.Random(primitives), Machine(primitives, 64, COUNT, 200_000)
    assert sum(check(random_sketch(rng), machine) == COUNT for _ in range(150)) > 50


def test_random_sets_give_a_true_tape_or_none():
    rng, compiled = random.Random(1), 0
    for _ in range(150):
        machine = Machine(random_set(rng), 64, COUNT, 200_000)
        if machine.instructions.max_value >= 300:
            compiled += sum(check(sketch, machine) > 0 for sketch in (random_sketch(rng), formula("n * n - 2"), PRIMES))
    assert compiled > 30


def test_a_sketch_that_ends_writes_nothing_more():
    for primitives in ("extended", FEW):
        machine = Machine(primitives, 64, COUNT, 1000)
        assert written(*tapes_of("for k in range(3):\n    print(k + 1)", machine), machine) == [1, 2, 3]


def test_counting_is_the_shortest_program_of_the_published_search():
    assert tapes_of(formula("n"), Machine()) == [(7, 1, 8, -1, 1, -1, 2, 2)]


def test_a_primitive_is_known_by_what_it_does():
    machine = Machine(".without MULTIPLY\nMULTIPLY a b c: c = a % b\nTIMES x y z: x = z * y", 64, COUNT)
    (cells,) = tapes_of(formula("n * n"), machine)
    assert check(formula("n * n"), machine) and machine.instructions.opcodes["TIMES"] in cells


@pytest.mark.parametrize(
    ("sketch", "machine"),
    [
        (formula("n * n"), Machine(work_tape=1)),
        (formula("n"), Machine(".without ALLOCATE")),
        (formula("n"), Machine(".without OUTPUT")),
        (COLLATZ, Machine(".without JUMPLEQ")),
        ("print(2000000000)", Machine()),
        ("print(1)\n" * 5001, Machine()),
    ],
    ids=["work tape", "ALLOCATE", "OUTPUT", "JUMPLEQ", "constant", "length"],
)
def test_what_the_machine_lacks_gives_no_tape(sketch, machine):
    assert tapes_of(sketch, machine) == []


def test_what_is_outside_the_subset_is_named():
    with pytest.raises(ValueError, match=r"cannot hold \[1, 2\]"):
        tapes_of("a = [1, 2]", EXTENDED)


def test_a_tape_comes_back_from_its_instructions():
    rng = random.Random(2)
    for _ in range(50):
        (cells,) = tapes_of(random_sketch(rng), EXTENDED)
        assert written(linked(unlinked(cells, EXTENDED), EXTENDED), EXTENDED) == written(cells, EXTENDED)


def code_of(sketch, machine=EXTENDED):
    return [line for line in readable(*tapes_of(sketch, machine), machine).code.splitlines() if line[0] != "#"]


def test_a_formula_reads_as_a_formula():
    assert code_of(formula("n * (n + 1) // 2"))[2:] == ["    a += 1", "    print(a * (a + 1) // 2)"]
    assert code_of(COLLATZ)[3:] == ["    if a % 2 != 0:", "        a = a * 3 + 1", "    else:", "        a //= 2"]


def test_a_loop_that_is_entered_untested_still_reads_as_while():
    digit_sum = "def f(n):\n    t = 0\n    while n > 0:\n        t += n % 10\n        n //= 10\n    return t\n"
    assert not any("break" in line for line in code_of(digit_sum + formula("f(n)")))


def test_a_long_run_shows_no_steps_or_saturation_unless_they_matter(monkeypatch):
    monkeypatch.setattr(trial, "MOST_TERMS", 300)
    assert not any("steps" in line or "min(" in line for line in code_of(PRIMES))
    assert any("min(" in line for line in code_of(PRIMES.replace("print(n)", "print(n * 10**17)")))
    for steps in range(100, 400, 37):
        hurried = Machine("extended", 64, COUNT, steps)
        code = "\n".join(code_of(PRIMES, hurried))
        assert printed(code, COUNT) == written(*tapes_of(PRIMES, hurried), hurried) and "min(" not in code


def test_the_readable_code_of_a_random_sketch_prints_the_same_without_a_state_machine():
    rng, machine = random.Random(3), Machine("extended", 64, COUNT, 20_000)
    for _ in range(100):
        if len(wanted := printed(sketch := random_sketch(rng), COUNT)) == COUNT:
            code = "\n".join(code_of(sketch, machine))
            assert "place" not in code and printed(code, COUNT, 10**18, 10**5) == wanted, sketch
