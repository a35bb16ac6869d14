import itertools
import math

import naive
import numpy as np
import pytest

from levinscope.engine.core.jobs import last
from levinscope.engine.labs import adversary, lab_named, regret
from levinscope.engine.labs.models.diagonal import TablePredictor, adversary_of, mistakes
from levinscope.engine.labs.models.program_mixture import NOISE, Mixture, enumerate_writers

CELLS = 8


def report_of(name, **typed):
    method = lab_named(name).method
    return last(method.work(method.read_settings({"cells": CELLS, **typed}))).report


@pytest.fixture(scope="module")
def mixture():
    writers = []

    def work():
        writers.extend((yield from enumerate_writers(None, CELLS, 1)))

    last(work())
    return Mixture(writers)


def plain_probability(writers, sequence):
    total, left = 0, 1
    for writer in writers:
        agreements = [own == bit for own, bit in zip(writer.output, sequence, strict=False)]
        weight = 2**-writer.bits
        total += weight * all(agreements) + weight / 2 * math.prod(1 - NOISE if same else NOISE for same in agreements)
        left -= 1.5 * weight
    return total + left * 2 ** -len(sequence)


def test_the_members_are_different_programs_that_write_their_sequences(mixture):
    assert len({writer.cells for writer in mixture.writers}) == len(mixture.writers) > 10
    for writer in mixture.writers:
        assert naive.run(writer.cells, work_tape=1, weight_count=40)["weights"] == writer.output[:40].tolist()


def test_the_mixture_is_the_plain_sum_and_its_chances_add_up_to_one(mixture):
    rng = np.random.default_rng(3)
    for writer in mixture.writers:
        sequence = writer.output[:120] ^ (rng.random(120) < rng.choice([0, 0.1, 0.5]))
        assert mixture.loss(sequence)[-1] == pytest.approx(-math.log2(plain_probability(mixture.writers, sequence)))
        assert (mixture.loss(sequence) <= mixture.prices[:, None] + mixture.member_losses(sequence) + 1e-9).all()
        assert (mixture.mistakes(sequence[:20]) == mistakes(mixture.guess, sequence[:20])).all()
    strings = itertools.product((0, 1), repeat=5)
    assert sum(2 ** -mixture.loss(np.array(each))[-1] for each in strings) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("seed", [11, 500])
def test_programs_stay_under_their_bits_and_coin_flips_do_not(seed):
    report = report_of("regret", seed=seed)
    assert max(itertools.chain(*report.by_seed(regret.SHARE, regret.PROGRAM).values())) <= 1 + 1e-9
    assert min(report.by_seed(regret.SHARE, regret.CONTROL)[300]) > 3
    sums = report.points(regret.DIVERGENCE, regret.NOISY)
    assert sums[300] - sums[270] < sums[30] / 100
    assert sums[300] < report.points(regret.DIVERGENCE, "bound on the expected sum")[0]


@pytest.mark.parametrize("bits", ["0", "1" * 2000, "110" * 60, "01" * 60 + "1" + "10" * 60], ids=len)
def test_typed_bits_stay_under_the_dashed_line(bits):
    report = report_of("regret", bits=bits, cells=6, length=1, duel=1, seeds=1)
    loss, bound = (report.points(regret.LOSS, name) for name in ("your bits", "best member's loss + length"))
    assert len(loss) == len(bits) + 1 and all(loss[seen] <= bound[seen] + 1e-9 for seen in loss)


def test_the_adversary_beats_real_guesses_and_no_tie_break(mixture):
    hostile = adversary_of(mixture.guess, 400)
    assert np.abs(mixture.leanings(hostile)).min() > 1e-9
    assert (np.diff(mixture.loss(hostile)) >= 1 - 1e-9).all()
    for start in ([], [0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0]):  # the second has ruled out every program
        assert [mixture.guess(np.array([*start, *[bit] * 21])) for bit in (0, 1)] == [0, 1]


@pytest.mark.parametrize("memory", range(1, 6))
def test_a_table_predictors_programs_follow_and_oppose_its_guesses(memory):
    predictor = TablePredictor(memory, int(np.random.default_rng(memory).integers(2**2**memory)) | 1)
    for opposed in (False, True):
        written = naive.run(predictor.tape(opposed), primitives="extended", weight_count=40)["weights"]
        assert mistakes(predictor.guess, np.array(written))[-1] == 40 * opposed


def test_adversaries_win_every_time_at_a_fixed_price_and_the_controls_do_not():
    report = report_of("adversary", seed=23)
    written, random = (report.by_seed(adversary.MIXTURE, name) for name in (adversary.WRITTEN, adversary.RANDOM))
    assert report.points(adversary.MIXTURE, adversary.HOSTILE)[100] == 100
    assert written[100] == written[50] and min(np.subtract(random[100], random[50])) > 10
    lengths = report.points(adversary.LENGTHS, "table predictors")
    assert np.ptp([hostile - own for own, hostile in lengths.items()]) < 1 and np.ptp(list(lengths)) > 25
    assert "25 of 25" in report.findings[2]
    text, hostile = (report.by_seed(adversary.LANGUAGE, name)[100] for name in (adversary.TEXT, adversary.HOSTILE))
    assert max(text) < 100 * math.log2(27) <= min(hostile)
    late = report.by_seed(adversary.ZEROS, adversary.COMPLEX)
    assert late[100] == late[50] and min(late[50]) > 10
