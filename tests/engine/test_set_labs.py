"""Learning a fragment, translating between sets, and the two labs that show them."""

import math
import random

import pytest
from random_programs import ending, random_program

from levinscope.engine import InputError
from levinscope.engine.core.jobs import last
from levinscope.engine.labs import invariance, lab_named, library
from levinscope.engine.labs.shortest import TargetLists
from levinscope.engine.machine.library import best_fragment
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.run import run
from levinscope.engine.machine.sets import instruction_set
from levinscope.engine.machine.translation import Translation

TICK = "TICK a: a = a + 1 then output a"


def report_of(name, **typed):
    method = lab_named(name).method
    return last(method.work(method.read_settings(typed))).report


def rows_of(report, plot, series):
    return {row.label: row for row in report.rows if (row.chart, row.series) == (plot.title, series)}


def check_that_points_open_solutions(report):
    programs = [row.opened for row in report.rows if row.program is not None]
    assert programs
    for program in programs:
        assert tuple(ending(program).weights) == program.task.target


def test_the_fragment_follows_from_the_programs():
    down = Program("ALLOCATE 1\nl: OUTPUT -1\nDECREMENT -1\nOUTPUT -1\nDECREMENT -1\nOUTPUT -1\nDECREMENT -1\nJUMP l")
    best = best_fragment([down], "NEW")
    assert (best.primitive.definition, best.saved, best.cost) == ("output a then a = a - 1", 6, 4)
    assert ending(best.programs[0]).weights == ending(down).weights
    assert best_fragment([Program("7,1,8,-1,1,-1,2,2")], "NEW") is None  # one use does not pay for a definition


def test_a_learnt_tick_brings_fizz_complete_from_16_cells_to_12_and_a_useless_primitive_does_not():
    report = report_of("library", seed=31, seeds=2)
    grown = rows_of(report, library.CELLS, library.BEYOND)["fizz_complete"]
    before, learnt, control = (rows_of(report, library.CELLS, series) for series in library.SETS)
    assert (grown.x, learnt["fizz_complete"].x) == (16, 12)
    assert learnt["fizz_complete"].opened.machine.instructions.lines[-1] == TICK.replace("TICK", "NEW1")
    assert "fizz_complete" not in before | control
    assert "fizz_complete (from 16 to 12 cells)" in report.findings[2]
    assert "2 of the 2 lead to the same choice" in report.findings[0]
    for series in (library.LEARNT, library.CONTROL):  # `odd` has three instructions, each one choice among 14
        assert rows_of(report, library.BITS, series)["odd"].x == pytest.approx(3 * math.log2(14 / 13))
        assert rows_of(report, library.RUNS, series)["even"].x > 1
    check_that_points_open_solutions(report)


def test_nothing_is_learnt_from_nothing():
    report = report_of("library", tasks="fizzbuzz", others="none", longest=5, rounds=0)
    assert report.findings == (
        "No fragment of the 0 solutions saves more cells than it has itself, so nothing is added.",
    )


def test_lists_of_targets():
    domain = TargetLists()
    value = domain.value("Count, odd; 1, 4, 9 ;7\ncount", "tasks")
    assert value == ("count", "odd", (1, 4, 9), (7,))
    for each in (value, (), ((110,), (1, 100))):
        assert domain.value(domain.text(each), "tasks") == each
    with pytest.raises(InputError, match="put a ;"):
        domain.value("count, 1, 2", "tasks")


def test_translations_keep_the_output_and_their_bound():
    rng, translated = random.Random(2), 0
    sources = ["output", TICK + "\nG a b: b = a * 3 then output 7 then b = b - 1", "indexed"]
    targets = [TICK, ".without INCREMENT DECREMENT MOVE JUMP STOP", ".without OUTPUT\nSAY x: output x"]
    pairs = [(a, b) for a in sources[:2] for b in targets] + [("indexed", ".from indexed\n.without INCREMENT")]
    for source, target in pairs:
        translation = Translation(instruction_set(source), instruction_set(target))
        assert translation.exists
        for _ in range(150):
            program = random_program(rng, source)
            cells, old = program.listing().cells, ending(program)
            if old.status in ("time_limit", "illegal_read", "illegal_write") or not (new := translation.of(cells)):
                continue
            translated += 1
            assert len(new) <= translation.bound(len(cells))
            assert run(new, target, 4, 12, 4 * 300, program.machine.inputs).weights == old.weights
    assert translated > 300


def test_tick_saves_cells_within_the_proved_factor():
    report = report_of("invariance", targets="count, position; 1,2,3,4,5,6", terms=0, longest=8)
    a, b = (rows_of(report, invariance.EACH, name) for name in "AB")
    assert [(a[name].y, b[name].y) for name in ("count", "position")] == [(4, 4), (8, 6)]
    assert report.findings[1:3] == (
        "Proved for plain programs, as B only adds primitives: B ≤ A.",
        "Proved for plain programs, as each primitive is rebuilt: A ≤ 2 × B + 1.",
    )
    assert rows_of(report, invariance.TRANSLATED, "B to A")["position"].program == (7, 1, 8, -1, 1, -1, 2, 2, -1)
    assert report.points(invariance.GAPS, "reached under both") == {0: 1, 1: 0, 2: 2}
    assert report.points(invariance.GAPS, invariance.CONTROL) == {0: 3}
    check_that_points_open_solutions(report)


def test_no_bound_is_claimed_where_one_set_cannot_do_what_the_other_can():
    report = report_of("invariance", second="extended", targets="count; 20000", terms=0, longest=4)
    assert not [row for row in report.rows if row.chart == invariance.TRANSLATED.title]
    assert all(finding.startswith("No bound") for finding in report.findings[1:3])
    assert "DIVIDE, MODULO" in report.findings[2]
    assert report.findings[-1] == "A cannot write 1 of the targets at any length."


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        (
            "library",
            {"tasks": "position, fizz_complete; 1,1,2,2,3,3", "others": "odd", "fragments": 2, "rounds": 2, "seeds": 2},
        ),
        ("invariance", {"targets": "fizz, negative_one_two_three", "terms": 1, "longest": 11}),
    ],
)
def test_they_resume_from_anywhere(name, typed):
    method = lab_named(name).method
    settings = method.read_settings(typed)
    results = list(method.work(settings))
    assert any(result.state.get("place", {}).get("last_stem") for result in results)
    for earlier in [*results[1 :: len(results) // 3], results[-1]]:
        resumed = list(method.work(settings, earlier=earlier))
        assert resumed[0].table == earlier.table
        assert resumed[-1] == results[-1]
