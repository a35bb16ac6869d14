from contextlib import closing
from itertools import islice
from types import SimpleNamespace

import pytest

from levinscope.engine.core.method import Resources
from levinscope.engine.labs import lab_named
from levinscope.engine.labs.lab import FEW_SEEDS, LabResult, Plot, Report
from levinscope.engine.labs.seeds import over_seeds
from levinscope.engine.labs.wording import spread

PLOT = Plot("Errors", "size", "error")


@pytest.mark.parametrize("threads", [1, 3])
def test_measurements_come_in_the_order_of_their_seeds_however_long_each_takes(threads):
    def trial(seed):
        yield from [None] * (20 - seed)
        return seed * seed

    def experiment():
        yield (yield from over_seeds("waiting", SimpleNamespace(seed=3, seeds=7), trial, threads))

    *meanwhile, measured = experiment()
    assert set(meanwhile) == {"waiting"}
    assert measured == [9, 16, 25, 36, 49, 64, 81]


def test_a_table_gives_the_median_and_the_spread_only_where_seeds_were_measured():
    plain = Report().plus(PLOT, "theory", "theory", [1], [2])
    seeded = plain.plus_median(PLOT, "measured", 4, [9, 1, 2, 30, 3])
    assert "lowest" not in LabResult(None, plain.rows).tables()[0].records()[0]
    theory, measured = LabResult(None, seeded.rows).tables()[0].records()
    assert [measured[key] for key in ("y", "lowest", "highest", "seeds")] == [3, 1, 30, 5]
    assert theory["lowest"] is None


@pytest.mark.parametrize(("seeds", "warned"), [(0, False), (1, True), (4, True), (5, False)])
def test_findings_from_fewer_than_five_seeds_say_that_they_may_be_luck(seeds, warned):
    report = Report().plus_median(PLOT, "measured", 1, range(seeds)) if seeds else Report()
    assert (FEW_SEEDS in LabResult(None, report.rows, ("The claim holds.",)).summary()) == warned


def test_a_spread_has_real_minus_signs_and_no_empty_range():
    assert spread([-1.4, -0.001, 2], ".2f") == "0.00 (−1.40 to 2.00)"
    assert spread([0.501, 0.499], ".0%") == "50%"


@pytest.mark.parametrize("name", ["learning-coefficient", "random-labels"])
def test_a_lab_whose_seeds_are_slow_shows_measurements_before_they_are_all_done(name):
    method = lab_named(name).method
    with closing(method.work(method.read_settings({}), Resources(threads=1))) as results:
        rows = (row for result in islice(results, 100) for row in result.table)
        assert len(next(row for row in rows if row.kind != "theory").by_seed) < 5


def test_the_lab_on_wires_draws_before_it_climbs(monkeypatch):
    monkeypatch.setattr("levinscope.engine.labs.wires.WIRE_COST", None)
    lab = lab_named("wires")
    assert next(lab.experiment(lab.settings(), 1)).rows
