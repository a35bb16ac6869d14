"""What the complete search says that it covered, against plain runs of every program."""

from itertools import islice

import naive
import pytest

from levinscope.engine import search
from levinscope.engine.core.jobs import last
from levinscope.engine.machine.moment import told_steps
from levinscope.engine.machine.run import Run
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.grow.tapes import annealed_tapes
from levinscope.engine.searches.levin.results import TimeOuts
from levinscope.engine.searches.predict.coverage import Coverage, cover

OWN = (
    ".max_value 300\n.without ADD SUBTRACT MULTIPLY GET_INPUT JUMPLEQ\nZERO: output 0\nNEXT a: a = a + 1 then output a"
)


def plain_search(sequence, machine, longest):
    """The programs that write the sequence, and those whose time ran out on the way."""
    writers, timed_out = [], []

    def walk(parent, used):
        for program, _ in naive.children(parent, used, machine.primitives, machine.work_tape, longest):
            run = naive.Machine(program, machine.primitives, machine.work_tape, len(sequence), machine.max_steps)
            end = run.run()
            if end["weights"][: run.outputs] != sequence[: run.outputs]:
                continue
            if run.outputs == len(sequence):
                writers.append(program)
            elif end["status"] == "continue":
                walk(program, run.used)
            elif end["status"] == "time_limit":
                timed_out.append((program, run.outputs))

    walk([], 0)
    return writers, timed_out


@pytest.mark.parametrize(
    ("sequence", "primitives", "longest"),
    [
        ([1, 1, 1], "output", 6),
        ([0, 1] * 4, "output", 7),
        ([5, 9], "extended", 6),
        ([1, 2, 3], OWN, 6),
        ([0] * 30, OWN, 5),
    ],
)
def test_it_agrees_with_plain_runs(sequence, primitives, longest):
    machine = Machine(primitives, work_tape=1, max_steps=40)
    slices = list(cover(sequence, machine, longest=longest))
    coverage = slices[-1].coverage
    writers, timed_out = plain_search(sequence, machine, longest)
    assert coverage.shortest == min(map(len, writers), default=None)
    assert coverage.endless + coverage.undecided == len(timed_out)
    still_stuck = 0
    for program, outputs in timed_out:
        longer = naive.Machine(program, machine.primitives, 1, len(sequence), 400)
        still_stuck += longer.run()["status"] == "time_limit" and longer.outputs == outputs
    assert coverage.endless == still_stuck
    found = [program for each in slices for program in each.programs]
    assert min(map(len, found), default=None) == coverage.shortest
    for program in found:
        assert naive.run(program, primitives=primitives, weight_count=len(sequence))["weights"] == sequence


def test_bare_jump_cycles_are_proved_endless():
    coverage = last(cover([0, 1] * 4, Machine(work_tape=1), longest=5)).coverage
    assert coverage.endless > 0 == coverage.undecided
    assert "self-delimiting programs of up to 5 cells, within 4,096 steps and with work tape 1" in coverage.sentence()


def test_a_loop_that_would_write_it_in_time_is_undecided():
    coverage = last(cover([1] * 30, Machine(work_tape=0, max_steps=20), longest=4)).coverage
    assert (coverage.shortest, coverage.undecided) == (None, 2)


def test_it_goes_on_from_a_finished_length():
    machine = Machine("extended", 4)
    half = last(cover([1, 1, 1], machine, longest=4)).coverage
    assert last(cover([1, 1, 1], machine, half, 6)) == last(cover([1, 1, 1], machine, Coverage(), 6))


@pytest.mark.parametrize("primitives", ["output", "indexed"])
def test_a_census_tells_endless_runs_from_undecided_ones(primitives):
    stuck, finished = 0, [([], 0)]
    while finished:
        parent, used = finished.pop()
        for program, _ in naive.children(parent, used, primitives, 1, 6):
            end = naive.run(program, primitives=primitives, work_tape=1, weight_count=3, max_steps=60)
            stuck += end["status"] == "time_limit"
            finished += [(program, len(end["work"]))] * (end["status"] == "continue")
    result = search([7, 7, 7], 6, primitives, work_tape=1, prune=False)
    assert result.time_outs == TimeOuts(stuck, 0)
    assert f"{stuck:,} proved endless, 0 undecided" in result.summary()


def test_a_census_leaves_undecided_what_more_time_would_end():
    assert search([7] * 1000, 4, work_tape=0, prune=False).time_outs.undecided == 2  # 1,0,2,0 and 1,1,2,0


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([2, 0], "endless: its state repeats after 1 step."),
        ([7, 1, 8, -1, 9, -1, 2, 2], "endless: its state repeats after 3 steps."),
        ([7, 1, 8, -1, 2, 2], "undecided"),
        ([1, 0, 2, 0], "would end within 191 more steps"),
    ],
)
def test_the_end_of_a_run_that_is_out_of_time_says_what_is_known(cells, words):
    run = Run(cells, Machine(max_steps=10))
    assert words in list(told_steps(run, 1, 10))[-1].sentence


def test_annealed_tapes_use_a_primitive_of_ones_own():
    machine = Machine("TRIPLE a: a = 3 * a + 1 then output a", 4, 6)
    tapes = [tape for found in islice(annealed_tapes([1, 4, 13, 40, 121, 364], machine), 8) for tape in found]
    assert len(min(tapes, key=len)) == 6
    assert all(naive.run(tape, **vars(machine))["weights"] == [1, 4, 13, 40, 121, 364] for tape in tapes)
