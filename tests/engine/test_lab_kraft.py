import itertools
import math
from collections import Counter

import naive
import numpy as np
import pytest

from levinscope import engine
from levinscope.engine.labs import kraft
from levinscope.engine.labs.models.markov_codes import best_fit_bits, evidence_bits
from levinscope.engine.labs.models.short_tapes import tapes_under
from levinscope.engine.machine.prefix_code import tape_bits

OUTPUT_SET = kraft.MACHINE.instructions


@pytest.fixture(scope="module")
def report():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kraft, "SEARCHED", 9)
        return engine.lab_kraft(length=5, bits=13).report


def run_naively(row):
    return naive.run(row.opened.listing().cells, **vars(row.opened.machine))


def test_intervals_are_disjoint_and_as_wide_as_the_programs_are_likely():
    found = list(kraft.intervals(4))
    assert all(a.start + a.width <= b.start + 1e-15 for a, b in itertools.pairwise(found))
    every = naive.search([0] * 100, [], 4, "output", 1)[1]
    assert {each.cells: each.width for each in found} == pytest.approx({tuple(fit[0]): fit[5] for fit in every})


def test_only_programs_that_end_are_summed_and_only_the_control_passes_one(report):
    rows = [row for row in report.rows if row.chart == kraft.INTERVALS.title]
    assert {(row.series, run_naively(row)["status"] == "time_limit") for row in rows} == {
        (kraft.ENDS, False),
        (kraft.TIMES_OUT, True),
    }
    ending = [row for row in rows if row.series == kraft.ENDS]
    widths, bits, cells = (report.points(kraft.SUMS, name)[5] for name in (kraft.WIDTHS, kraft.BY_BITS, kraft.BY_CELLS))
    assert widths == pytest.approx(sum(row.to[0] - row.x for row in ending))
    assert bits == pytest.approx(sum(2 ** -tape_bits(row.program, OUTPUT_SET) for row in ending))
    assert max(widths, bits) < 1 < cells


def test_codes_compress_few_strings_and_the_control_too_many(report):
    def worst(series):
        return max(share * 2**c for c, share in report.points(kraft.FEW, series).items())

    assert worst(kraft.BY_TAPE) < 1 and worst(kraft.BY_CHAIN) < 1 and worst(kraft.BY_BEST_FIT) > 2
    for row in (row for row in report.rows if row.series == kraft.BY_TAPE):
        assert tape_bits(row.program, OUTPUT_SET) < 13 - row.x
        assert "".join(str(int(weight > 0)) for weight in run_naively(row)["weights"]) == row.label


def test_no_short_tape_is_missed():
    found = {cells for cells, bits in tapes_under(14, OUTPUT_SET) if bits < 14}
    box = {cells for size in range(4) for cells in itertools.product(range(-3, 14), repeat=size)}
    # Longer tapes are looked for among the neighbours of those that were found: one cell changed, or one or two more.
    for cells in sorted(found)[::4]:
        for place, value in itertools.product(range(len(cells) + 1), range(-3, 14)):
            box |= {(*cells[:place], *new, *cells[place + 1 :]) for new in ([value], [value, -1], [value, 0])}
    short = {cells for cells in box if tape_bits(cells, OUTPUT_SET) < 14}
    assert len(short) > 100 and short <= found


@pytest.mark.parametrize("order", range(3))
def test_the_markov_code_is_complete_and_the_best_fit_is_the_chains_likelihood(order):
    strings = list(itertools.product((0, 1), repeat=7))
    assert (2 ** -evidence_bits(np.array(strings), order)).sum() == pytest.approx(1)
    for string, bits in zip(strings, best_fit_bits(np.array(strings), order), strict=True):
        words = [string[place - order : place + 1] for place in range(order, 7)]
        seen, contexts = Counter(words), Counter(word[:-1] for word in words)
        assert bits == pytest.approx(order - sum(math.log2(seen[word] / contexts[word[:-1]]) for word in words))
