"""A shortened tape is no dearer, and writes the same sequence and continuation."""

import random

from random_programs import random_program
from random_sketches import printed, random_sketch

from levinscope.engine.machine.compiler.tapes import tapes_of
from levinscope.engine.machine.prefix_code import tape_bits
from levinscope.engine.machine.run import run
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.propose.tapes.shortening import shortened

EXTENDED = Machine("extended", 64, max_steps=20_000)


def written(cells, machine, count):
    return run(cells, machine.primitives, machine.work_tape, count, machine.max_steps).weights


def test_random_sketches_keep_their_output_and_many_get_cheaper():
    rng, cheaper = random.Random(1), 0
    for _ in range(120):
        if len(wanted := printed(sketch := random_sketch(rng), 30)) == 30:
            (cells,) = tapes_of(sketch, EXTENDED)
            short = shortened(cells, wanted[:8], EXTENDED)
            saved = tape_bits(cells, EXTENDED.instructions) - tape_bits(short, EXTENDED.instructions)
            assert saved >= 0 and written(short, EXTENDED, 30) == wanted, sketch
            assert short == shortened(cells, wanted[:8], EXTENDED)
            cheaper += saved > 5
    assert cheaper > 15


def test_any_tape_may_be_given():
    rng, machine = random.Random(2), Machine("output", 8, max_steps=500)
    for _ in range(200):
        cells = random_program(rng, "output").listing().cells
        wanted = written(cells, machine, 3)
        assert written(shortened(cells, wanted, machine), machine, 3) == wanted


def test_the_output_moves_so_that_a_cell_can_start_at_zero():
    (cells,) = tapes_of("a = 1\nn = 1\nwhile True:\n    print(a)\n    n += 1\n    a *= n", EXTENDED)
    assert len(shortened(cells, [1, 2, 6, 24], EXTENDED)) == len(cells) - 2


def test_a_test_that_matters_only_after_the_sequence_stays():
    (cells,) = tapes_of("n = 0\nwhile True:\n    n += 1\n    print(min(n, 30))", EXTENDED)
    assert written(shortened(cells, [1, 2, 3], EXTENDED), EXTENDED, 32)[-3:] == [30, 30, 30]


def test_a_primitive_of_the_users_takes_the_place_of_several():
    machine = Machine("TICK a: a = a + 1 then output a")
    (cells,) = tapes_of("n = 1\nwhile True:\n    print(n)\n    n += 1", machine)
    assert shortened(cells, [1, 2, 3], machine) == (7, 1, 13, -1, 2, 2)
