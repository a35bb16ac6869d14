"""Prediction, the tree and the slow walk, on sets of one's own."""

from collections import Counter
from dataclasses import replace

import pytest

from levinscope.engine import InputError, predict, search, tree
from levinscope.engine.core.jobs import last
from levinscope.engine.core.method import Resources
from levinscope.engine.machine.primitives import CONTINUE, OUTPUT_SET
from levinscope.engine.machine.run import Run
from levinscope.engine.searches.levin import program_tree
from levinscope.engine.searches.levin.walkthrough import candidates
from levinscope.engine.searches.predict.enumeration import Cut, Enumeration
from levinscope.engine.searches.predict.prior import count_votes
from levinscope.engine.searches.predict.results import Prediction
from levinscope.engine.searches.tree import children, opcodes


def only(*kept):
    return ".without " + " ".join(each.name for each in OUTPUT_SET if each.name not in kept) + "\n"


TICK = "TICK a: a = a + 1 then output a"
SETS = [
    only("JUMP", "ALLOCATE", "STOP") + TICK,
    only("OUTPUT", "JUMP", "ALLOCATE") + "ONE: output 1\nPAIR a: output a then output a + 1",
    only("JUMP", "ALLOCATE", "DECREMENT") + ".max_value 3\nRISK a: output 1 then a = 2 // a\nUP a: output a + 1",
    only("JUMP", "ALLOCATE", "INCREMENT") + ".max_value 1000000000000000000\nWIDE a: output 1 + a * 99999999999",
    only() + "ONE: output 1",
    only() + TICK,
]


def plain_votes(settings, parent=(), used=0, chance=1.0):
    """By next value, and under None for the sequence itself."""
    machine, known, votes = settings.machine_for(len(settings.sequence)), len(settings.sequence), Counter()
    for opcode, _ in opcodes(machine, parent, used, settings.max_length):
        family = list(children(machine, parent, used, opcode))
        for child in family:
            share = chance / len(machine.instructions.primitives) / len(family)
            before, state = (Run(cells, machine).glance() for cells in (parent, child))
            written = state.weights[: state.now.written].tolist()
            if tuple(written[:known]) != settings.sequence[: len(written)]:
                continue
            votes[None] += share * (before.now.written < known <= len(written))
            if len(written) > known:
                votes[written[known]] += share
            elif state.now.status == CONTINUE:
                votes += plain_votes(settings, child, state.now.used, share)
    return votes


@pytest.mark.parametrize("primitives", SETS)
@pytest.mark.parametrize("sequence", [[1], [1, 2]])
def test_votes_are_those_of_plain_runs_however_the_work_is_cut(primitives, sequence):
    result = predict(sequence, 6, 2, 40, primitives=primitives)
    begun = Prediction(result.settings, enumerations=(Enumeration(len(sequence), 6, cut=Cut(1, mute=False)),))
    expected = plain_votes(result.settings)
    mass = expected.pop(None, 0)
    for each in (result, last(count_votes(begun, Resources()))):
        assert each.mass == pytest.approx(mass)
        assert {value.value: value.mass for value in each.next} == pytest.approx(dict(expected))


def test_a_new_primitive_changes_what_is_predicted():
    sequence = [3**i for i in range(1, 12)]
    result = predict(sequence, 6, primitives=".from extended\nPOWER a: a = 3 * max(a, 1) then output a")
    assert result.next[0].value == 3**12
    assert "No self-delimiting program of up to 6 cells" in predict(sequence, 6, primitives="extended").summary()


def test_a_mass_that_is_all_there_is_stays_a_probability():
    primitives = only() + "\n".join(f"SAY{n}: output 1 then output 1" for n in range(9))
    assert predict([1], 8, primitives=primitives).next[0].mass == pytest.approx(1)


@pytest.mark.parametrize(
    ("primitives", "complaint"),
    [("indexed", "in any order"), (".without OUTPUT", "no way to output"), (".max_value 5", "within ±5")],
)
def test_a_set_that_cannot_write_the_sequence_is_refused(primitives, complaint):
    with pytest.raises(InputError, match=complaint):
        predict([1, 9], primitives=primitives)
    with pytest.raises(InputError, match=complaint):
        predict([1], versus=[1, 9], primitives=primitives)


@pytest.mark.parametrize("primitives", SETS)
def test_the_tree_and_the_walk_agree_with_the_census(primitives, monkeypatch):
    monkeypatch.setattr(program_tree, "TAIL", 4)
    given = {"target": [1, 1, 1], "primitives": primitives, "work_tape": 1}
    census, measured = search(max_length=6, prune=False, **given), tree(length=6, **given)
    walked = list(candidates(census.settings))
    assert measured.root.fit == sum(bool(each.verdict) for each in walked) == census.phases[-1].fit
    assert all(measured.name(node) and measured.opened(node) for node in measured.nodes)


def test_a_node_with_an_opcode_that_the_set_lacks_is_refused():
    measured = tree("count", 2, SETS[0])
    with pytest.raises(ValueError, match="opcode"):
        replace(measured, nodes=(measured.root, replace(measured.nodes[1], cells=(4,))))
