"""For each shortcut of the pruned search, a chunk in which it would go wrong if its condition were any looser."""

from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import task
from levinscope.engine.searches.levin.chunks import Chunker

COUNTING = range(1, 41)
HALF = "HALF a b: b = a // 2"  # its opcode is 13, like that of the first primitive in every other set here


def check(stem, phase, target, examples="all", primitives="output", work_tape=3):
    """The pruned search must count and list what the census does below the stem, where something must fit."""
    chosen, machine = task(list(target), examples), Machine(primitives, work_tape, len(target))
    census, pruned = (Chunker(chosen, machine, prune).piece(phase, stem, (50, 50)) for prune in (False, True))
    assert census.fit
    assert (pruned.fit, pruned.generalize) == (census.fit, census.generalize)
    assert [(fit.cells, fit.steps) for fit in pruned.fits] == [(fit.cells, fit.steps) for fit in census.fits]


def test_blamed_cells_are_not_read_as_one():
    check((7, 3, 1, 3, 11, -3, 2, -1, 1, -3), 15, [3] * 12, [[9]])
    check((7, 2, 8), 7, [1])


def test_equal_cells_are_not_read_as_one_by_a_primitive_that_writes_one_first():
    check((7, 2, 13, -1), 6, [1], primitives="BUMP a b: a = a + 1 then output b")


def test_an_open_write_blames_every_cell_that_it_may_name():
    check((7, 3, 9), 7, [-1])


def test_blame_counts_in_far_work_cells_too():
    check((*(7, 5) * 5, 6), 16, [5], work_tape=30)


def test_a_step_is_sure_to_fault_only_if_it_does_for_every_value():
    check((7, 1), 9, [0, 0, 1], [[2]], "indexed", 2)


def test_no_snapshot_is_taken_after_skipped_laps():
    check((1,), 6, [1] * 15, [[12], [14]])


def test_no_snapshot_is_taken_later_than_a_child_may_run():
    count_to_343 = (7, 2, 11, 0, 0, -2, 11, -2, 0, -2, 8, -1, 0, -1, -2, 10)
    check(count_to_343, 17, [0])


def test_a_lap_is_not_skipped_while_a_counter_feeds_a_cell_that_has_not_changed_yet():
    check((7, 2, 8, -1, 13, -1, -2, 1, -2), 11, [i // 9 for i in COUNTING], primitives="NINTH a b: b = a // 9")


def test_a_lap_that_only_passes_blame_on_has_changed_a_cell():
    check((7, 2, 1, -2, 6, -1, -2, 6), 12, [0, 0, 7, 7, 7, 7], [[5]])


def test_every_cell_that_an_open_operand_may_name_supplies_the_lap():
    check((7, 3, 13, -2, -1, 8, -2, 1), 11, [0, 0, 1, 1, 2, 2], primitives=HALF)


def test_every_cell_that_an_open_operand_may_name_steers_the_lap():
    check((7, 3, 6, 1, -2), 11, [1, 3, 0], [[2]])


def test_skipped_laps_do_not_repeat_blamed_weights_that_they_count_up():
    check((7, 1, 6), 11, [7 + i for i in COUNTING], [[20], [30]], work_tape=1)


def test_skipped_laps_do_not_repeat_blamed_weights_that_an_open_write_may_count_up():
    check((7, 2, 8), 8, COUNTING, [[20], [30]])


def test_a_comparison_is_decided_only_if_all_that_it_may_read_agrees():
    check((7, 1), 8, [7] * 6, [[5], [2]], "indexed", 1)
    check((1, 1, 7, 1, 1, -1, 10, -1, 4, -1), 15, [1, 0, 0, 0, 0])


def test_an_assumption_is_checked_though_the_comparison_jumps_to_the_next_instruction():
    check((7, 2, 8, -2), 10, [1, 2, 3, 4], [[0]], work_tape=2)


def test_an_assumption_does_not_outlive_a_write():
    check((1, 1, 7, 1, 1, -1, 10, -1, 4, -1), 15, [1, 0, 0, 0, 0], [[1, 4]])


def test_a_run_with_just_enough_weights_is_judged():
    check((1, 0, 1), 5, [1, 1, 0])


def test_two_last_primitives_may_write_enough_weights_without_a_loop():
    primitives = "THREE: output 1 then output 1 then output 1\nLAST: output 1 then output 1 then output 1 // 0"
    check((2, 2), 4, [1] * 5, primitives=primitives)


def test_a_write_with_a_number_that_is_not_valid_is_not_left_out():
    check((7, 2), 8, [2, 2], [[0]], "indexed")


def test_a_write_is_not_left_out_if_an_open_cell_may_hold_a_number_of_the_witness():
    check((), 6, [3, 1, 0, 0, 0], [[0], [2]], "indexed")


def test_a_write_that_may_fault_by_its_value_is_not_left_out():
    check((7, 1, 1), 9, [1, 0, 0], [[0]], ".from indexed\n.max_value 3\n")


def test_a_weight_that_is_read_back_may_have_been_left_out():
    copy_weight_1_to_7 = (7, 1, 9, -1, 1, 0, 1, 5, -1, 1, 1, -1, 0)
    check(copy_weight_1_to_7, 14, [7] * 14, [[6]], "indexed")


def test_the_number_of_a_write_that_is_left_out_steers_the_lap():
    check((7, 1, 8, -1, 1), 9, COUNTING, [[20]], "indexed")


def test_looking_ahead_counts_an_output_on_every_turn_of_a_loop():
    check((1,), 4, [1] * 9, [[0, 1], [8]])


def test_looking_ahead_does_not_trust_a_cell_that_may_be_written():
    count_to_8_and_clear = (7, 1, 8, -1, 0, -1, 0, 2, 6, 4, -1)
    check((*count_to_8_and_clear, 1), 15, [7] * 6, [[0, 1], [5]])


def test_looking_ahead_does_not_drop_a_parent():
    check((1,), 9, [1, 0, 0, 0], [[0, 1]], work_tape=0)
    check((1,), 10, [1, 1, 1, 1, 1, 2], [[0, 1], [5]], work_tape=0)


def test_looking_ahead_leaves_room_for_a_last_jump():
    check((1,), 6, [1, 1, 1], [[0, 1], [2]], work_tape=0)


def test_looking_ahead_leaves_room_for_an_output_of_one_cell():
    check((1,), 5, [1, 1, 1], [[0, 1], [2]], "LAST: output 1 then output 1 // 0", 1)


def test_looking_ahead_takes_in_the_weights_so_far_and_does_not_trust_blamed_ones():
    check((1,), 4, [1, 2], [[0, 1]], work_tape=0)
    check((7, 1), 7, [2, 2, 0], [[0, 1], [2]], work_tape=1)


def test_looking_ahead_lets_a_defined_primitive_output_anything():
    check((7, 1, 9), 10, [90], primitives="BIG: output 90", work_tape=1)


def test_no_weight_need_pass_the_mean_of_its_example():
    check((7, 1, 6), 11, [2, 2], [[0, 1]], work_tape=1)
    check((7, 1, 6), 9, [6], work_tape=1)


def test_a_weight_that_may_stay_unwritten_need_not_be_appended():
    check((7, 1), 7, [1, 0, 0, 0], [[0, 1]], work_tape=1)
    check((7, 1, 6), 11, [-1, 0, 0], [[0, 1]], work_tape=1)
