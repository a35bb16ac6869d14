"""Each of the census's shortcuts, in a small corner of the tree where its condition decides what is counted.

The kernel runs as plain Python here. So to see a test fail, loosen a condition and run it: nothing is compiled.
"""

from collections import Counter

import naive
import pytest

from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import task
from levinscope.engine.searches.levin import census, chunks
from levinscope.engine.searches.levin.tally import ENDLESS

NEVER_FITS = [77, 77, 77, 77, 77, 77]


@pytest.fixture(autouse=True)
def uncompiled(monkeypatch):
    monkeypatch.setattr(chunks, "walk_census", census.walk_census.function)


def check(parent, room, then=(), primitives="output", work_tape=2, target=NEVER_FITS, examples="all", wanted=(0, 0)):
    """Compares the census of the programs that begin with the parent, and `then` those cells, with the plain walk."""
    chosen, phase, stem = task(target, examples), len(parent) + room, [*parent, *then]
    piece = chunks.Chunker(chosen, Machine(primitives, work_tape, len(target)), False).piece(phase, tuple(stem), wanted)

    def plain(program, limit):
        return naive.run(program, primitives=primitives, work_tape=work_tape, weight_count=len(target), max_steps=limit)

    def counted(above, used):
        for program, _ in naive.children(above, used, primitives, work_tape, phase):
            if program[: len(stem)] == stem[: len(program)]:
                limit = 512 << phase - len(program)
                end = plain(program, limit)
                if end["status"] == "continue":
                    yield from counted(program, len(end["work"]))
                elif len(program) == phase or plain(program, limit // 2)["status"] == "time_limit":
                    yield program, end

    start = plain(parent, 512 << room)
    assert start["status"] == "continue"
    ends, listed, fit, generalize = list(counted(parent, len(start["work"]))), [], 0, 0
    for runs, (program, end) in enumerate(ends, 1):
        if naive.fits(end["weights"], target, chosen.examples):
            exact = end["weights"] == target
            fit, generalize = fit + 1, generalize + exact
            if fit <= wanted[0] or (exact and generalize <= wanted[1]):
                listed.append((program, runs, end["steps"], exact))
    endings = Counter(dict(zip(p.STATUSES, piece.endings, strict=False))) + Counter(time_limit=piece.endings[ENDLESS])
    assert endings == Counter(end["status"] for _, end in ends)
    assert (piece.runs, piece.steps) == (len(ends), sum(end["steps"] for _, end in ends))
    assert (piece.fit, piece.generalize, [each[:4] for each in piece.fits]) == (fit, generalize, listed)
    return piece


def taking(steps):
    """A parent that asks for more after so many steps. It counts cell -1 down to the number in cell 3."""
    return [7, 1, 5, 2 - steps // 2, -1, 9, -1, 0, 3, -1, 5, *[8, -1] * (steps % 2)]


@pytest.mark.parametrize("steps", [510, 511, 512, 513])
def test_a_leaf_with_stop_after_it_is_foreseen_only_while_there_is_time_for_both(steps):
    assert naive.run(taking(steps))["steps"] == steps
    check(taking(steps), 3, [8])


@pytest.mark.parametrize(("steps", "endless"), [(510, 1), (511, 0)])
def test_a_jump_to_itself_is_proved_endless_only_with_time_for_a_lap(steps, endless):
    parent = taking(steps)
    assert check(parent, 2, [2, len(parent)]).endings[ENDLESS] == endless


@pytest.mark.parametrize("steps", [511, 512, 513])
def test_a_barren_child_is_counted_once_its_parent_has_used_up_the_time(steps):
    assert check(taking(steps), 2, [8]).runs == (steps >= 512)


def test_a_child_with_less_time_than_its_parent_took_goes_on_from_an_earlier_ancestor():
    check(taking(600), 2, [1])


def test_a_leaf_that_ends_at_once_is_counted_only_if_it_fills_the_tape():
    for room in (2, 3):
        check([7, 1, 9, -1], room, [2])
    check([7, 1], 2, [3])


def test_stop_is_counted_and_not_run_only_where_no_other_primitive_has_one_cell():
    check([7, 1, 1, 0], 3, [8], ".from output\nZERO: output 0", target=[0])
    check([6, 1], 3, [7], ".from output\n.without STOP")  # the later opcodes move down by one


def test_stop_is_not_counted_where_the_stem_names_another_last_cell():
    assert not check([7, 1, 8, -1], 1, [2]).runs


def test_a_family_is_counted_at_once_only_if_it_can_neither_output_nor_fault():
    check([7, 2], 5, [4])
    check([7, 1], 3, [1], target=[7])
    check([7, 1], 5, [13], ".from output\nDIVIDE a b c: c = a // b")


def test_a_last_output_is_passed_over_only_if_it_cannot_fault():
    assert check([1, 0], 2, [1], target=[1]).runs
    assert check([7, 1], 3, [13], ".from output\nSHARE a b: output a // b").runs
    assert check([7, 1], 2, [13], ".from output\nHUGE a: output a * 9999").runs


@pytest.mark.parametrize("wanted", [(0, 0), (3, 0), (0, 3), (2, 5)])
@pytest.mark.parametrize("target", [[7, 0], [7, 5]])
def test_a_fit_that_is_to_be_listed_is_run_and_any_other_is_counted(target, wanted):
    for room, opcode in (4, 6), (2, 2), (4, 0):
        assert check([7, 1, 1, 0], room, [opcode], target=target, examples="first:1", wanted=wanted).fit


def test_a_leaf_gets_its_parents_verdict_only_if_it_wrote_no_weight():
    assert check([1, 0], 2, [2], target=[1, 1]).fit
    assert check([7, 1, 8, -1, 1, -1, 1], 2, [2], "indexed", target=[1]).fit
    assert check([], 4, [0], target=[0]).fit


def test_the_empty_program_has_no_verdict_to_hand_down():
    assert check([], 2, target=[0]).fit


def test_a_jump_lands_on_the_parents_work_cells_and_not_on_a_siblings():
    check([7, 2, 8, -1, 8, -1], 4, [0])


@pytest.mark.parametrize("room", [3, 4])
@pytest.mark.parametrize("opcode", [1, 5])
def test_a_weight_by_number_is_foreseen_with_each_of_its_faults(opcode, room):
    check([7, 2, 9, -1], room, [opcode], "indexed", target=[0, 7, 0])
    check([7, 1, 9, -1, 9, -1], room, [opcode], ".from indexed\n.max_value 7", target=[0, 7, 0])


def test_weights_that_a_run_rewrote_are_put_back_for_its_sibling():
    assert check([7, 1, 1, 0, 1], 4, [1], "indexed", target=[7, 1, 0], examples="first:2").fit


def test_a_comparison_that_reads_its_own_target_is_taken_for_some_targets_only():
    check([7, 1], 4, [0, 5])
    check([7, 1], 4, [0, 1, 5])


@pytest.mark.parametrize("room", [4, 5])
@pytest.mark.parametrize("parent", [[], [1, 0], [7, 2], [7, 1, 5, 3, -1]])
def test_a_memo_holds_only_for_the_operands_that_its_run_saw(parent, room):
    check(parent, room, [0])


@pytest.mark.parametrize("parent", [[7, 2, 8, -1], [7, 2, 8, -2], [7, 2, 9, -2], [7, 2, 12, 1]])
def test_a_memo_holds_only_for_cells_that_its_run_did_not_write(parent):
    check(parent, 4, [0])


def test_a_memo_has_seen_an_operand_that_its_run_ended_on():
    check([7, 3, 1, 0, 1, 0], 4, [0], work_tape=3)  # cell -3 jumps to cell 7


def test_a_memo_holds_only_below_its_own_parent():
    check([7, 1], 6, [1], target=[7])


def test_a_parent_with_more_work_cells_than_there_are_memos_for_gets_none():
    check([7, 5] * 13, 4, [0, 0, 0], work_tape=70)


@pytest.mark.parametrize(
    ("parent", "leaf"),
    [
        ([7, 1, 8, -1], [0, -1, 0, 2]),  # it counts towards the end of the loop
        ([7, 1, 9, -1], [0, -1, 0, 2]),  # or away from it
        ([7, 1, 9, -1], [0, 3, -1, 2]),
        ([7, 1, 5, -9, -1, 9, -1], [0, 3, -1, 5]),
        ([7, 1, 8, -1, 1, -1], [2, 2]),  # the counter supplies the weights
        ([7, 1, 8, -1], [2, -1]),  # or is run as code
    ],
)
def test_laps_are_skipped_only_if_their_counter_neither_steers_nor_supplies_them(parent, leaf):
    check(parent, len(leaf), leaf, target=[1, 2, 3, 4, 5, 6])
