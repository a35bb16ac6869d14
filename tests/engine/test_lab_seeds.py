from types import SimpleNamespace

import pytest

from levinscope.engine.labs.lab import LabResult, Plot, Report
from levinscope.engine.labs.seeds import over_seeds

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
