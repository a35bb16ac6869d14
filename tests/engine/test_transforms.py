"""A sketch of a derived target, once rebuilt, prints the sequence that the target came from."""

import random
from math import factorial

import pytest
from plain_sketches import printed_by

from levinscope.engine.searches.propose.derived.rewriting import interleaved
from levinscope.engine.searches.propose.derived.transforms import derived, rebuilt

NOISE = random.Random(1).choices(range(1, 50), k=18)
SEQUENCES = {
    "differences": NOISE,
    "part 3 of 3": NOISE,
    "negated": [-x for x in NOISE],
    "without signs": [x * (-1) ** n for n, x in enumerate(NOISE, 1)],
    "divided by 7": [7 * x + 3 for x in NOISE],
    "without padding": [y for x in NOISE for y in (0, x, 0)],
    "values of runs": [n * n for n in range(1, 6) for _ in range(n)],
    "lengths of runs": [2 * n for n, x in enumerate(NOISE) for _ in range(x % 3 + 1)],
    "places of 1": [int(n in (1, 4, 9, 16)) for n in range(1, 17)],
    "ratios": [factorial(n) for n in range(9)],
    "divided by n": [n * x for n, x in enumerate(NOISE)],
    "roots of degree 2": [x * x for x in NOISE],
    "roots of degree 5": [6 * x**5 for x in NOISE],
    "triangular roots": [x * (x + 1) for x in NOISE],
    "exponents of 2": [2**x - 1 for x in NOISE],
    "read in base 2": [int(f"{x:b}") for x in NOISE],
}


def listed(target):
    """Print the target and then go on, in variables whose names the wrappers use too."""
    return "\n".join(f"total = {x}\nvalue = 0\nprint(total + value)" for x in (*target, 99, 99))


@pytest.mark.parametrize(("name", "sequence"), SEQUENCES.items())
def test_every_derivation_is_undone(name, sequence):
    targets = derived(sequence)
    assert targets[0].target == tuple(sequence)
    assert name in [one.name for one in targets]
    sketches = {index: listed(one.target) for index, one in enumerate(targets)}
    for index, sketch in sketches.items():
        (whole,) = rebuilt(targets, index, sketch, sketches)
        assert printed_by(whole, len(sequence)) == tuple(sequence), targets[index].name


def test_a_part_waits_for_the_other_parts():
    targets = derived(NOISE)
    index = next(index for index, one in enumerate(targets) if one.parts)
    assert rebuilt(targets, index, listed(targets[index].target), {}) == []


def test_sketches_of_any_shape_take_turns():
    plain = "n = 0\nwhile True:\n    print(n)\n    n += 2"
    filtered = "n = 0\nwhile True:\n    n += 1\n    if n % 3 == 0:\n        print(n)"
    nested = "def f(x):\n    return -x\nn = 0\nwhile True:\n    n += 1\n    for k in range(0, n):\n        print(f(n))"
    assert printed_by(interleaved([plain, filtered, nested]), 12) == (0, 3, -1, 2, 6, -2, 4, 9, -2, 6, 12, -3)


@pytest.mark.parametrize("sequence", [[5], [0, 0], [10**18, -(10**18)] * 4, list(range(100_000))])
def test_targets_stay_few_and_within_the_machine(sequence):
    targets = derived(sequence)
    assert 1 <= len(targets) <= 14
    assert all(abs(term) <= 10**18 for one in targets for term in one.target)
