import naive
import numpy as np
import pytest

from levinscope import engine
from levinscope.engine.core.jobs import last
from levinscope.engine.labs import function_map as lab
from levinscope.engine.labs.models.random_tables import machine_for, program_tables

NETS, PROGRAMS, UNIFORM = range(3)


@pytest.fixture(scope="module")
def report():
    return engine.lab_function_map(inputs=4, nets=20_000, programs=200_000, seed=21).report


def slopes(report, plot):
    edge = report.by_seed(plot, lab.LIKELIEST)
    return np.polyfit(list(edge), np.log2(list(edge.values())), 1)[0]


def test_phrases():
    assert [lab.phrases(bits) for bits in ("0001101001000101", "0000", "0")] == [6, 2, 1]


def test_frequency_falls_with_complexity_except_for_uniform_tables(report):
    assert all(slopes(report, lab.NETS) < -0.3) and all(slopes(report, lab.PROGRAMS) < -0.3)
    assert all(slopes(report, lab.UNIFORM) > -0.1)


def test_draws_are_simpler_than_their_shuffles_except_for_uniform_tables(report):
    drawn, shuffled = (report.by_seed(lab.MEANS, series) for series in (lab.DRAWN, lab.SHUFFLED))
    for source in (NETS, PROGRAMS):
        assert max(drawn[source]) < min(shuffled[source]) <= max(shuffled[source]) < min(drawn[UNIFORM])
    assert drawn[UNIFORM] == pytest.approx(shuffled[UNIFORM], abs=0.5)


def test_the_programs_give_many_functions_and_each_dot_opens_its_own(report):
    rows = [row for row in report.rows if row.program]
    assert len(rows) > 100 and max(row.y for row in rows) < 0.4
    for row in rows:
        weights = naive.run(row.opened.listing().cells, **vars(row.opened.machine))["weights"]
        assert "".join(str(weight % 2) for weight in weights) == row.label


def test_every_guessed_table_is_what_its_program_writes():
    ((tables, rows),) = program_tables(3, 5000, seed=3)
    assert len(tables) > 100
    for table, (length, *cells) in zip(tables.tolist(), rows.tolist(), strict=True):
        assert [weight % 2 for weight in naive.run(cells[:length], **vars(machine_for(3)))["weights"]] == table


def test_single_sightings_are_not_fitted():
    sample = lab.Sample()
    tables = ["00000000"] * 8 + ["01010101"] * 2 + ["01101000"]
    sample.add(np.array([list(table) for table in tables], np.uint8))
    summary = last_returned(sample.summary())
    assert summary.edge == {lab.complexity("00000000"): 8 / 11, lab.complexity("01010101"): 2 / 11}
    assert summary.once == {"01101000": 1 / 11} and summary.slope is None


def last_returned(trial):
    def returning():
        yield (yield from trial)

    return last(returning())
