"""Every shortcut must hold, or be left out, for any instruction set. `SET_SEEDS=2000` in the environment tries more."""

import math
import os
import random
from collections import Counter

import naive
import numpy as np
import pytest
from random_sets import extended, random_parent, random_set, random_target
from samples import rows

from levinscope.engine import predict, search
from levinscope.engine.core.chance import draw
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine import run as running
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.step import Registers
from levinscope.engine.machine.tasks import task
from levinscope.engine.searches import judge
from levinscope.engine.searches.guess import runs as guessing
from levinscope.engine.searches.levin.chunks import Chunker
from levinscope.engine.searches.levin.tally import ENDLESS
from levinscope.engine.searches.outcome import NEVER, RunPlan, new_memory, run_program

CENSUSES = [row for row in rows("own_machines") if "phases" in row]
WIDE = ".from extended\nZERO: output 0\nMIX a b c: output a * 10000000000000000 + b * 100 + c\n"
every_seed = pytest.mark.parametrize("seed", range(int(os.environ.get("SET_SEEDS", "20"))))


def listed(result):
    return [(s.program, s.phase, s.steps, s.generalizes) for s in result.solutions]


def set_that_outputs(rng, by_number=True):
    """A search refuses any other."""
    while True:
        primitives = random_set(rng)
        if any(e.outputs or (by_number and e.writes == p.WEIGHT) for e in Machine(primitives).instructions.primitives):
            return primitives


def affordable(machine, parent, used, most_programs, most_cells=9):
    """The greatest length to which the tree below the parent has about that many programs, were all to ask for more."""
    sizes, length = [1], len(parent)
    while length < len(parent) + most_cells:
        rows_ = [row for row in machine.rules.table if row["size"] <= len(sizes)]
        cells = max(used, min(machine.work_tape, 2))
        sizes.append(sum(sizes[-row["size"]] * p.choices(row, length + 1, cells, cells + 2) for row in rows_))
        if sum(sizes) > most_programs:
            break
        length += 1
    return max(length, len(parent) + 1)


@pytest.mark.parametrize("row", CENSUSES, ids=range(len(CENSUSES)))
def test_stored_censuses(row):
    settings = row["target"], row["max_length"], row["set"], row["work_tape"], "all"
    census, pruned = search(*settings, prune=False), search(*settings, prune=True)
    assert [{key: vars(phase)[key] for key in row["phases"][0]} for phase in census.phases] == row["phases"]
    assert [s.program for s in census.solutions[: len(row["first_fits"])]] == row["first_fits"]
    assert listed(pruned) == listed(census)


@every_seed
def test_a_run_is_the_twins_whether_compiled_or_not_and_whether_laps_are_skipped_or_not(seed, monkeypatch):
    rng = random.Random(seed)
    primitives, count = random_set(rng), rng.choice([3, 40])
    machine = Machine(primitives, 4, count, rng.choice([61, 200]))
    running.Run((), machine).compile()
    for _ in range(25):
        program, used = random_parent(rng, primitives, 4, rng.randint(2, 12), count)
        for _ in range(2):
            program = extended(rng, primitives, program, used, 4)
        program = [rng.choice([-9, -1, 0, 6, 32, 10**9]) if rng.random() < 0.03 else cell for cell in program]
        expected = naive.run(program, **vars(machine) | {"primitives": primitives})
        assert vars(running.run(program, **vars(machine))) == expected
        with monkeypatch.context() as patch:
            patch.setattr(running._advance, "_compiled", None)
            run = running.Run(program, machine)
            run.advance(state := run.start(), machine.max_steps + 1)
            assert vars(run.result(state)) == expected
        if max(map(abs, program), default=0) <= 32:
            memory = new_memory(machine.rules, count, len(program))
            memory.tape[: len(program)] = program
            examples = judge.examples_of(task(expected["weights"], "all"))
            plan = RunPlan(len(program), Registers(p.RUNNING, 0, 0, 0, 0), False, machine.max_steps, NEVER)
            result, _ = run_program(machine.rules, examples, memory, plan)
            assert (p.STATUSES[result.end.status], result.end.steps) == (expected["status"], expected["steps"])
            assert not result.wrong and judge.generalizes(examples, memory.weights, result.output)


@every_seed
def test_a_search_gives_what_the_plain_walk_gives(seed):
    rng = random.Random(seed)
    primitives, work_tape, count = set_that_outputs(rng), rng.choice([0, 1, 1, 2]), rng.choice([1, 2, 3, 7, 40])
    length = affordable(Machine(primitives, work_tape), (), 0, 1500)
    chosen = random_target(rng, primitives, work_tape, length, count)
    phases, fits = naive.search(chosen.target, chosen.examples, length, primitives, work_tape)
    settings = chosen.target, length, primitives, work_tape, chosen.rule
    census, pruned = (search(*settings, prune=prune, keep=100_000) for prune in (False, True))
    assert [vars(phase) for phase in census.phases] == phases
    found = [(s.program, s.phase, s.found_after, s.steps, s.generalizes) for s in census.solutions]
    assert found == [fit[:5] for fit in fits]
    assert listed(pruned) == listed(census)
    for result in census, pruned:
        assert [s.probability for s in result.solutions] == pytest.approx([fit[5] for fit in fits])


def below_a_random_parent(seed, most_programs):
    rng = random.Random(seed)
    primitives, work_tape, count = random_set(rng), rng.choice([1, 2, 4, 30]), rng.choice([2, 5, 30, 700])
    parent, used = random_parent(rng, primitives, work_tape, rng.randint(2, 9), count)
    machine = Machine(primitives, work_tape, count)
    phase = affordable(machine, parent, used, most_programs, 7)
    chosen = random_target(rng, primitives, work_tape, phase, count, parent, used)
    pieces = (Chunker(chosen, machine, prune).piece(phase, tuple(parent), (40, 40)) for prune in (False, True))
    return *pieces, chosen, naive.counted_below(parent, used, phase, primitives, work_tape, count)


@every_seed
def test_the_census_counts_what_the_plain_walk_does_far_down_the_tree(seed):
    census, _, chosen, plain = below_a_random_parent(seed, 3000)
    ends = [end for _, end in plain]
    statuses, endless = Counter(end["status"] for end in ends), Counter(time_limit=census.endings[ENDLESS])
    assert Counter(dict(zip(p.STATUSES, census.endings[:ENDLESS], strict=True))) + endless == statuses
    assert census.steps == sum(end["steps"] for end in ends)
    assert census.fit == sum(naive.fits(end["weights"], chosen.target, chosen.examples) for end in ends)


@every_seed
def test_templates_count_and_list_what_the_census_does_far_down_the_tree(seed):
    census, pruned, _, _ = below_a_random_parent(seed, 3_000_000)
    assert (pruned.fit, pruned.generalize) == (census.fit, census.generalize)
    assert [fit._replace(runs=0, odds=0) for fit in pruned.fits] == [f._replace(runs=0, odds=0) for f in census.fits]
    assert np.allclose([fit.odds for fit in pruned.fits], [fit.odds for fit in census.fits])


def plain_guess(machine, primitives, chances, seed, run):
    """The program and its end. Only the draws are the engine's."""
    stream, program, limit = np.int64(draw(np.int64(seed), np.int64(run))), [], 16
    tosses, tape = int(draw(stream, guessing.LONGEST + 8)), np.zeros(guessing.LONGEST, np.int64)
    while tosses & 1 and limit < guessing.MOST_STEPS:
        tosses, limit = tosses >> 1, 2 * limit
    while True:
        end = naive.Machine(program, primitives, machine.work_tape, machine.weight_count, limit).run()
        if end["status"] != "continue" or len(program) + 4 > guessing.LONGEST:
            return program, end
        length, chance = guessing.guess_instruction(
            machine.rules, chances, tape, len(program), len(end["work"]), stream
        )
        if not chance:
            return program, end
        program = tape[:length].tolist()


@every_seed
def test_the_guesser_finds_the_fits_that_plain_runs_find(seed):
    rng, runs = random.Random(seed), 150
    primitives, count = random_set(rng), rng.choice([1, 2, 5, 30])
    machine = Machine(primitives, rng.choice([0, 2, 8]), count)
    chances = np.full(len(machine.rules.table), 1 / len(machine.rules.table))
    with np.errstate(over="ignore"):
        guesses = [plain_guess(machine, primitives, chances, seed, run) for run in range(runs)]
    target = rng.choice(sorted({tuple(end["weights"]) for _, end in guesses}))
    chosen = task(target, rng.choice(["all", "first:1", [[count - 1]]]))
    tallies, found = np.zeros(1, guessing.TALLY), np.zeros(runs + 1, guessing.FIT)
    memory, batch = new_memory(machine.rules, count, guessing.LONGEST), guessing.Batch(seed, 0, runs, 16, 0.0, runs, 0)
    guessing.guess_runs(machine.rules, judge.examples_of(chosen), batch, chances, memory, tallies, found)
    assert [(fit["cells"][: fit["length"]].tolist(), fit["steps"]) for fit in found[: tallies[0]["listed"]]] == [
        (program, end["steps"]) for program, end in guesses if naive.fits(end["weights"], target, chosen.examples)
    ]


@every_seed
def test_prediction_gives_the_masses_of_the_plain_walk(seed):
    rng = random.Random(seed)
    primitives, work_tape = set_that_outputs(rng, by_number=False), rng.choice([0, 1, 2])
    length = affordable(Machine(primitives, work_tape), (), 0, 1000)
    sequence = list(random_target(rng, primitives, work_tape, length, rng.choice([1, 2, 3])).target)
    result = predict(sequence, length, primitives=primitives, work_tape=work_tape, max_steps=64).enumerations[-1]

    def mass(weights):
        return naive.mass(weights, length, work_tape, 64, primitives=primitives)

    assert result.mass == pytest.approx(mass(sequence))
    likeliest = {each.value: each.mass for each in result.next[:3]}
    for value in {0, 1, *likeliest}:
        found = sum(each.mass for each in result.next if each.value == value)
        assert found == pytest.approx(mass([*sequence, value]), rel=1e-9, abs=0)


def test_prediction_keeps_the_votes_of_many_wide_values():
    result = predict([0], 5, primitives=WIDE, work_tape=0, max_steps=64).enumerations[-1]
    expected = {each.value: naive.mass([0, each.value], 5, 0, 64, primitives=WIDE) for each in result.next}
    assert len(expected) > 40 and max(expected) > 10**17
    assert {each.value: each.mass for each in result.next} == pytest.approx(expected)


def test_more_fits_than_64_bits_can_count_are_counted():
    names = " ".join(each.name for each in p.OUTPUT_SET if each.name != "STOP")
    machine = Machine(f".without {names}\nIDLE a b c: output 0", 0, 10)
    piece = Chunker(task([0] * 10), machine, prune=True).piece(25, (), (0, 0))
    assert piece.fit == piece.generalize == math.prod(length**3 for length in range(4, 25, 4)) > 2**64
