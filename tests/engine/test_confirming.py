"""The run that confirms a tape, against plain runs on the same machine and on one whose numbers are far wider."""

import random

import naive
import pytest
from random_programs import random_program

from levinscope.engine.machine.assembly import assemble
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.propose.tapes.confirming import Confirmer, Ending

DEFINED = "SQUARE a b: b = a * a + 1 then output b % 7\nHALVE a b c: c = (a - b) // 2"
DOUBLING = "ALLOCATE 2\nINCREMENT -1\nloop: {}\nJUMP loop"


def confirmed(source, sequence, primitives="extended", max_steps=1000, further=100):
    machine = Machine(primitives, 4, 1, max_steps)
    return Confirmer(sequence, machine, further).confirmed(assemble(source, machine.primitives).cells)


def test_a_continuation_is_what_plain_runs_write_with_and_without_saturation():
    rng, endings = random.Random(0), set()
    narrow, wide = (Machine(f".max_value {most}\n{DEFINED}", 4, 12, 300) for most in (20, 10**18))
    for _ in range(400):
        cells = random_program(rng, narrow.primitives).listing().cells
        if not (found := Confirmer([], narrow, 12).confirmed(cells)).continuation:
            continue
        endings.add(found.ending)
        written = list(found.continuation)
        for machine in (narrow, wide):
            assert naive.run(list(cells), **vars(machine))["weights"][: len(written)] == written
        assert Confirmer(written[:1], narrow, 11).confirmed(cells).continuation == found.continuation[1:]
        assert Confirmer([written[0] + 1], narrow, 11).confirmed(cells) is None
    assert endings == set(Ending)


@pytest.mark.parametrize(
    ("body", "last"),
    [
        ("OUTPUT -1\nADD -1 -1 -1", 2**59),
        ("MOVE -1 -2\nADD -1 -1 -1\nOUTPUT -2", 2**59),  # a cell that has saturated, but is not yet read, does no harm
        ("ADD -1 -1 -2\nADD -2 -2 -1\nSUBTRACT -2 -1 -1\nOUTPUT -1", 2**58),  # only a cell on the way saturates
    ],
)
def test_a_continuation_ends_at_the_last_true_value(body, last):
    found = confirmed(DOUBLING.format(body), [])
    assert (found.continuation[-1], found.ending) == (last, Ending.OUT_OF_RANGE)


def test_saturation_inside_a_primitive_counts_and_the_widest_number_itself_does_not():
    primitives = ".from extended\nTENFOLD a: a = a * 10\nLAST a: output a * a % 7"
    assert confirmed(DOUBLING.format("OUTPUT -1\nTENFOLD -1"), [1], primitives).continuation[-1] == 10**18
    found = confirmed(DOUBLING.format("LAST -1\nTENFOLD -1"), [], primitives)
    assert found.continuation == tuple(100**n % 7 for n in range(10))


def test_the_whole_sequence_must_be_written_within_the_steps():
    source = DOUBLING.format("OUTPUT -1\nADD -1 -1 -1")
    assert confirmed(source, [1, 2, 4], max_steps=8) is None
    found = confirmed(source, [1, 2, 4], max_steps=12)
    assert (found.continuation, found.ending) == ((8,), Ending.OUT_OF_STEPS)
