import random
import re
from pathlib import Path

import naive
import pytest
from samples import random_program, rows

from levinscope.engine import run, search
from levinscope.engine.documents import document_text, read_document
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.step import Registers
from levinscope.engine.machine.tasks import task
from levinscope.engine.searches import judge
from levinscope.engine.searches.levin import chunks
from levinscope.engine.searches.levin import pruned as pruning
from levinscope.engine.searches.outcome import NEVER, RunPlan, new_memory, run_program


def listed(result):
    return [(s.program, s.phase, s.steps, s.generalizes) for s in result.solutions]


@pytest.mark.parametrize("row", rows("searches"), ids=lambda row: f"{row['task']}-{row['primitives']}")
def test_stored_searches(row):
    settings = row["task"], len(row["phases"]), row["primitives"], row["work_tape"], row["examples"]
    census, pruned = search(*settings), search(*settings, prune=True)
    assert [vars(phase) for phase in census.phases] == row["phases"]
    assert [{key: vars(s)[key] for key in row["first_fits"][0]} for s in census.solutions[:5]] == row["first_fits"]
    assert [(x.fit, x.generalize) for x in pruned.phases] == [(x.fit, x.generalize) for x in census.phases]
    assert listed(pruned) == listed(census)
    assert {(s.found_after, s.space_size) for s in pruned.solutions} == {(None, None)}
    assert sum(census.endings.values()) == census.totals.runs


@pytest.mark.parametrize("threads", [1, 3])
def test_published_figures(threads):
    def figures(result):
        return result.totals.runs, [(s.program, s.found_after, s.steps) for s in result.solutions]

    count = search("count", 4, threads=threads)
    assert figures(count) == (74, [([1, 0, 2, 0], 9, 201), ([1, 1, 2, 0], 13, 201)])
    first = count.solutions[0]
    assert (first.complexity, first.space_size, first.time_limit) == (9.303304908059076, 74, 512)
    assert figures(search("position", threads=threads)) == (34_341, [([7, 1, 8, -1, 1, -1, 2, 2], 16_733, 303)])
    assert figures(search("position", 9, "indexed", threads=threads)) == (
        227_417,
        [([7, 1, 8, -1, 1, -1, -1, 2, 2], 69_349, 303), ([7, 1, 1, -1, -1, 8, -1, 2, 2], 73_902, 305)],
    )


def test_the_papers_probability():
    found = search("position", 9, "indexed", work_tape=1000, prune=True).solutions
    paper = next(s for s in found if s.program == [7, 1, 8, -1, 1, -1, -1, 2, 0])
    assert paper.probability == pytest.approx(9.95e-9, rel=1e-3)


def random_task(rng, primitives):
    """The weights of a short program, so that something fits."""
    count = rng.choice([1, 2, 3, 7, 40, 300])
    loop = [1, *(rng.randint(0, 1) for _ in naive.OPERANDS[primitives][1]), 2, rng.randint(0, 3)]
    program = loop if rng.random() < 0.4 else random_program(rng, primitives, wild=0)
    weights = run(program, primitives, 3, count, rng.choice([3, 512, 1024])).weights
    return task(weights, rng.choice(["all", "first:1", [rng.sample(range(count), min(2, count))], [[count - 1], [0]]]))


@pytest.mark.parametrize("seed", range(12))
def test_random_targets_search_as_the_twin_does(seed):
    rng = random.Random(seed)
    primitives, work_tape = rng.choice(["output", "indexed"]), rng.choice([0, 1, 2, 6])
    chosen, length = random_task(rng, primitives), 6 if work_tape > 1 else 7
    phases, fits = naive.search(chosen.target, chosen.examples, length, primitives, work_tape)
    settings = chosen.target, length, primitives, work_tape, chosen.rule
    census = search(*settings, prune=False, keep=100_000)
    assert [vars(phase) for phase in census.phases] == phases
    assert [(s.program, s.phase, s.found_after, s.steps, s.generalizes) for s in census.solutions] == [
        f[:5] for f in fits
    ]
    assert [s.probability for s in census.solutions] == pytest.approx([fit[5] for fit in fits])
    assert listed(search(*settings, prune=True, keep=100_000)) == listed(census)


@pytest.mark.parametrize("seed", range(16))
def test_longer_searches_depend_on_neither_pruning_nor_threads_nor_slices(seed, monkeypatch):
    rng = random.Random(100 + seed)
    primitives, work_tape = rng.choice(["output", "indexed"]), rng.choice([1, 2])
    chosen = random_task(rng, primitives)
    settings = chosen.target, 10, primitives, work_tape, chosen.rule
    census, pruned = search(*settings, prune=False, keep=300, threads=1), search(*settings, prune=True, keep=300)
    assert listed(pruned) == listed(census)
    assert (pruned.totals.fit, pruned.totals.generalize) == (census.totals.fit, census.totals.generalize)
    monkeypatch.setattr(chunks, "SLICE_EFFORT", 50_000)
    monkeypatch.setattr(chunks, "SLICE_FITS", 7)
    assert search(*settings, prune=False, keep=300, threads=3) == census
    assert search(*settings, prune=True, keep=300, threads=3) == pruned


def test_skipped_laps_change_no_run():
    rng, saved = random.Random(4), 0
    for _ in range(2500):
        machine = Machine(rng.choice(["output", "indexed"]), 4, rng.choice([5, 60]), rng.choice([61, 200]))
        program = random_program(rng, machine.primitives, wild=0)
        memory = new_memory(machine.rules, machine.weight_count, len(program))
        memory.tape[: len(program)] = program
        expected = naive.run(program, **vars(machine))
        examples = judge.examples_of(task(expected["weights"]))
        plan = RunPlan(len(program), Registers(p.RUNNING, 0, 0, 0, 0), False, machine.max_steps, NEVER)
        result, _ = run_program(machine.rules, examples, memory, plan)
        assert (p.STATUSES[result.end.status], result.end.steps) == (expected["status"], expected["steps"]), program
        assert judge.generalizes(examples, memory.weights, result.output), program
        saved += result.effort < result.end.steps
    assert saved > 300


def test_the_worked_example_lists_the_templates_that_are_run(monkeypatch):
    ran, run_template = [], pruning.run_template

    def spy(rules, examples, template, memory, length, start, limit):
        ranges = zip(memory.tape[:length], template.last, strict=False)
        name = ",".join(f"{first}..{last}" if first < last else str(first) for first, last in ranges)
        outcome, need = run_template(rules, examples, template, memory, length, start, limit)
        ran.append((name, str(start.steps), outcome))
        return outcome, need

    monkeypatch.setattr(pruning, "run_template", spy)
    monkeypatch.setattr(chunks, "walk_pruned", pruning.walk_pruned.function)
    chunks.Chunker(task("count"), Machine(work_tape=1), prune=True).piece(4, (1,), (9, 9))
    page = (Path(__file__).parents[2] / "docs/shortcuts.md").read_text(encoding="utf-8")
    assert [run[:2] for run in ran] == re.findall(r"^\| `([\d.,]+)` \| (\d+) \|", page, re.MULTILINE)
    looped = next(outcome for name, _, outcome in ran if name == "1,0,2,0")
    assert (looped.end.steps, looped.effort) == (201, 5)


def test_keep_lists_the_first_fits_and_the_first_that_generalize():
    everything, few = search("fizz", 10), search("fizz", 10, keep=3)
    exact = [s for s in everything.solutions if s.generalizes][:3]
    assert few.solutions == [s for i, s in enumerate(everything.solutions) if i < 3 or s in exact]
    assert few.phases == everything.phases


def test_a_target_defaults_to_a_pruned_search_that_ends_at_a_match():
    result = search([1, 2, 3, 4, 5])
    assert (result.settings.prune, result.work_tape, result.weight_count, len(result.phases)) == (True, 10, 5, 8)
    assert result.opened(result.solutions[0]).continuation(3) == [6, 7, 8]


def test_results_open_again():
    result = search("fizz", 9, examples="random:4", seed=5)
    assert read_document(document_text(result, ".json")) == result
