import random
from itertools import pairwise, product

import naive
import pytest
from naive_code import description_lengths
from random_sets import random_set

from levinscope.engine.machine.assembly import assemble
from levinscope.engine.machine.prefix_code import number_bits, tape_bits
from levinscope.engine.machine.sets import instruction_set
from levinscope.engine.machine.settings import MAX_PROGRAM, Machine
from levinscope.engine.searches.propose.tapes.listing import listing, listing_bits, stores_the_numbers

MACHINE = Machine("extended", 64)
ONLY_LOOPS = ".without JUMPLEQ STOP ADD GET_INPUT MOVE INCREMENT DECREMENT SUBTRACT MULTIPLY FREE\n"
TICK = "TICK a: a = a + 1 then output a"
RULES = {
    (10, 20, 30): "ALLOCATE 1|l: ADD c -1 -1|OUTPUT -1|JUMP l|c: DATA 10",
    (2, 4, 6, 8): "ALLOCATE 1|l: ADD c -1 -1|OUTPUT -1|JUMP l|c: DATA 2",
    (100, 99, 98): "ALLOCATE 1|MOVE c -1|l: OUTPUT -1|DECREMENT -1|JUMP l|c: DATA 100",
    (2, 4, 8, 16): "ALLOCATE 1|INCREMENT -1|l: ADD -1 -1 -1|OUTPUT -1|JUMP l",
    (1, 3, 6, 10): "ALLOCATE 2|l: INCREMENT -1|ADD -1 -2 -2|OUTPUT -2|JUMP l",
    (1, 2, 6, 24, 120): "ALLOCATE 2|INCREMENT -1|l: INCREMENT -2|MULTIPLY -2 -1 -1|OUTPUT -1|JUMP l",
    (1, 1, 2, 3, 5, 8): "ALLOCATE 2|INCREMENT -1|l: OUTPUT -1|ADD -1 -2 -2|OUTPUT -2|ADD -2 -1 -1|JUMP l",
    (1, 8, 27, 64, 125): "ALLOCATE 2|l: INCREMENT -1|MULTIPLY -1 -1 -2|MULTIPLY -2 -1 -2|OUTPUT -2|JUMP l",
    (1, 2, 3) * 3: "l: OUTPUT a|OUTPUT a+1|OUTPUT a+2|JUMP l|a: DATA 1 2 3",
}


def cells_of(text):
    return assemble(text.replace("|", "\n"), "extended").cells


def written(cells, machine, count):
    return naive.run(list(cells), primitives=machine.primitives, work_tape=machine.work_tape, weight_count=count)


@pytest.mark.parametrize("primitives", ["output", "indexed", "extended", ONLY_LOOPS, ONLY_LOOPS + TICK])
def test_krafts_sum_grows_with_the_box_and_stays_under_one(primitives):
    of = instruction_set(primitives)
    values = range(-1, 9) if len(of.primitives) > 4 else range(-1, 5)
    sums = [0.0]
    for length in range(5 if len(values) > 6 else 7):
        sums.append(sums[-1] + sum(2 ** -tape_bits(cells, of) for cells in product(values, repeat=length)))
    assert all(before <= after for before, after in pairwise(sums))
    assert 0.005 < sums[-1] < 1


def test_numbers_have_a_complete_code_in_which_larger_ones_cost_more():
    by_digits = [2 ** (digits - 1 - number_bits(sign << digits - 1)) for digits in range(1, 994) for sign in (1, -1)]
    assert 2 ** -number_bits(0) + sum(by_digits) == pytest.approx(1 - 7 / 1001)
    for sign in (1, -1):
        prices = [tape_bits((1, 4, 2, 0, sign * 2**power), MACHINE.instructions) for power in range(60)]
        assert all(before < after for before, after in pairwise(prices))


def test_each_length_is_that_of_a_description_which_decodes_to_the_tape():
    rng = random.Random(0)
    cases = [(cells_of(RULES[sequence]), MACHINE.instructions) for sequence in [(10, 20, 30), (1, 3, 6, 10)]]
    cases.append((cells_of("ALLOCATE 3|INCREMENT -1|INCREMENT -2|INCREMENT -3|OUTPUT -1"), MACHINE.instructions))
    for _ in range(150):
        of, cells = instruction_set(rng.choice(["extended", "indexed", ONLY_LOOPS, random_set(rng)])), []
        while len(cells) < 6:
            opcode = rng.randrange(len(of.primitives))
            if not cells and rng.random() < 0.5:
                opcode = of.opcodes.get("ALLOCATE", 0)
            cells += [
                opcode,
                *(rng.choice([-1, -1, -2, 2, rng.randint(-3, 9)]) for _ in of.primitives[opcode].operands),
            ]
        cells += [rng.choice([1, -5, 10**18]) for _ in range(rng.randrange(3))]
        cases.append((cells[: rng.randint(0, 16)], of))
    for cells, of in cases:
        bits = tape_bits(cells, of)
        assert any(bits == pytest.approx(length) for length in description_lengths(cells, of)), (cells, str(of))


@pytest.mark.parametrize("sequence", RULES)
def test_natural_rules_are_clearly_cheaper_than_their_lists(sequence):
    cells = cells_of(RULES[sequence])
    assert written(cells, MACHINE, len(sequence))["weights"] == list(sequence)
    assert tape_bits(cells, MACHINE.instructions) < listing_bits(sequence, MACHINE) - 12
    assert not stores_the_numbers(cells, sequence, MACHINE)


@pytest.mark.parametrize(
    ("sequence", "text"),
    [
        ((14, 3, 2004), "l: OUTPUT a|OUTPUT a+1|OUTPUT a+2|JUMP l|a: DATA 14 3 2004"),
        ((14, 3, 2004, 14), "l: OUTPUT a|OUTPUT a+1|OUTPUT a+2|JUMP l|a: DATA 14 3 2004"),
        ((10**15, 10**15 + 1), "ALLOCATE 1|MOVE a -1|OUTPUT -1|INCREMENT -1|OUTPUT -1|JUMP 0|a: DATA 1000000000000000"),
    ],
)
def test_a_list_that_jumps_back_is_no_rule(sequence, text):
    assert stores_the_numbers(cells_of(text), sequence, MACHINE)


def test_a_loop_that_fits_a_few_coin_tosses_is_a_rule_only_once_it_keeps_fitting():
    cells, lap = cells_of("l: OUTPUT a|OUTPUT a|OUTPUT b|OUTPUT a|OUTPUT b|JUMP l|a: DATA 0|b: DATA 1"), (0, 0, 1, 0, 1)
    assert tape_bits(cells, MACHINE.instructions) < listing_bits((lap * 2)[:8], MACHINE) - 10
    assert stores_the_numbers(cells, (lap * 2)[:8], MACHINE)
    assert not stores_the_numbers(cells, lap * 3, MACHINE)


@pytest.mark.parametrize(
    "primitives",
    [
        "output",
        "indexed",
        "extended",
        ".from indexed\n.without ALLOCATE STOP",
        ".without OUTPUT STOP\nSAY a: output a",
        f".without OUTPUT\n{TICK}",
        f".without OUTPUT MOVE\n{TICK}",
        f".without OUTPUT MOVE ADD SUBTRACT\n{TICK}",
        ".without OUTPUT\nPAIR a b: output b then output 1 - a",
        ".without OUTPUT\nSHOW a b c: c = a * b then output c",
        ".without OUTPUT\nRATIO a b: output a // b",
    ],
)
def test_a_listing_writes_the_numbers_and_is_no_rule(primitives):
    rng, machine = random.Random(1), Machine(primitives, 3)
    for count in (1, 2, 7, 20):
        sequence = [rng.choice([0, 1, 7, rng.randint(-90, 90)]) for _ in range(count)]
        cells = listing(sequence, machine)
        assert written(cells, machine, count)["weights"] == sequence
        assert tape_bits(cells, machine.instructions) == listing_bits(sequence, machine)
        assert stores_the_numbers(cells, sequence, machine)


def test_a_listing_in_a_random_set_is_right_or_absent():
    rng, found = random.Random(2), 0
    for _ in range(150):
        machine = Machine(random_set(rng), rng.choice([0, 1, 3]))
        sequence = [rng.randint(-2, 3) for _ in range(rng.randint(1, 5))]
        if cells := listing(sequence, machine):
            found += 1
            assert written(cells, machine, len(sequence))["weights"] == sequence, machine.primitives
    assert found > 60


def test_a_listing_too_long_to_load_still_has_a_price():
    sequence = range(MAX_PROGRAM // 2)
    assert listing(sequence, MACHINE) is None
    assert 10 * len(sequence) < listing_bits(sequence, MACHINE) < 20 * len(sequence)


def test_a_long_list_of_digits_costs_little_more_than_its_digits():
    rng = random.Random(3)
    assert 3.3 < listing_bits([rng.randrange(10) for _ in range(2000)], MACHINE) / 2000 < 3.7
