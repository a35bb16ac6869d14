"""Solomonoff's bound: a mixture loses no more to any of its members than the bits that it takes to name that member.

The mixture's probability of the data is at least one term of its sum: the member's weight times the member's
probability. Its total log loss is −log₂ of that probability, since the chances of the single bits multiply up to it.
"""

import math
import re
from dataclasses import dataclass
from statistics import mean
from typing import NamedTuple

import numpy as np
from scipy.special import rel_entr

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jit import Floats, Ints
from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, Row, seed_setting, setting
from levinscope.engine.labs.models.diagonal import adversary_of
from levinscope.engine.labs.models.program_mixture import (
    MOST_BITS,
    NOISE,
    Mixture,
    cells_setting,
    enumerate_writers,
    shortest_of_each,
)
from levinscope.engine.labs.seeds import seeds_of, seeds_setting

LOSS = Plot("The mixture's total log loss", "bits seen", "bits")
SHARE = Plot("Regret over its bound, for every seed", "bits seen", "ratio", log_x=True, log_y=True)
PRICES = Plot("Every sequence of the mixture's programs", "bits of its shortest program", "regret at the end, in bits")
DIVERGENCE = Plot("Noisy programs: the odds approach the truth", "bits seen", "summed KL divergence, in bits")

PROGRAM, NOISY, CONTROL = "a program's output", "with noise", "control: random bits"
ROUNDING = 1e-9
MARKS = 10  # points on the chart of the divergence


@dataclass(frozen=True)
class Settings:
    bits: str = setting("", high=MOST_BITS, about="type 0s and 1s, or leave it to a program")
    after_0: float = setting(0.5, 0, 1, "the control's chance of a 1")
    after_1: float = setting(0.5, 0, 1, "the control's chance of a 1")
    length: int = setting(300, 1, MOST_BITS, "of the sequences that are drawn")
    duel: int = setting(100, 1, 100, "bits against the adversary")
    cells: int = cells_setting()
    seeds: int = seeds_setting()
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        if stray := re.search(r"[^01\s,]", self.bits):
            raise InputError(f"bits are 0 or 1, and character {stray.start() + 1} is {stray[0]!r}")


class Draw(NamedTuple):
    """One seed's program, and what was measured on each prefix of its data, from the empty one."""

    member: int
    bits: float
    loss: Floats  # which is also the regret, since the program itself loses nothing
    noisy_regret: Floats
    divergence: Floats
    control_loss: Floats


def draw(mixture: Mixture, settings: Settings, seed: int) -> Draw:
    """Every sequence is as likely to be drawn. By weight, nearly every draw would be a constant."""
    rng, choices = np.random.default_rng(seed), shortest_of_each(mixture.writers)
    writer = choices[rng.integers(len(choices))]
    member = [each.cells for each in mixture.writers].index(writer.cells)
    written = writer.output[: settings.length]
    noisy = written ^ (rng.random(settings.length) < NOISE)
    noisy_loss, twin_loss = mixture.loss(noisy), mixture.member_losses(noisy)[member + len(mixture.writers)]
    # These are the chances that each gave to the bit that came. They left the rest for the other bit.
    true, believed = np.exp2(-np.diff(twin_loss)), np.exp2(-np.diff(noisy_loss))
    divergence = (rel_entr(true, believed) + rel_entr(1 - true, 1 - believed)) / math.log(2)
    control_loss = mixture.loss(_random_bits(settings, rng))
    return Draw(
        member, writer.bits, mixture.loss(written), noisy_loss - twin_loss, np.cumsum([0, *divergence]), control_loss
    )


def _random_bits(settings: Settings, rng: np.random.Generator) -> Ints:
    bits = [0]
    for chance in rng.random(settings.length):
        bits.append(int(chance < (settings.after_1 if bits[-1] else settings.after_0)))
    return np.array(bits[1:])


def experiment(settings: Settings, threads: int) -> Work[Report]:
    report = Report().plus(SHARE, "the bound", "theory", [1, settings.length], [1, 1])
    yield report
    mixture = Mixture((yield from enumerate_writers(report, settings.cells, threads)))
    draws = []
    for seed in seeds_of(settings):
        draws.append(draw(mixture, settings, seed))
        yield report
    if typed := [int(char) for char in settings.bits if char in "01"]:
        report = _with_typed(report, mixture, np.array(typed))
    else:
        report = _with_curve(report, PROGRAM, draws[0].loss)
        report = report.plus(LOSS, "the program's length", "theory", [0, settings.length], [draws[0].bits] * 2)
    shown = slice(len(typed) + 1 if typed else None)  # longer curves would dwarf the typed bits
    report = _with_curve(report, CONTROL, draws[0].control_loss[shown])
    yield (report := _with_divergence(_with_shares(report, draws, settings.length), draws, settings.length))

    for writer in (sequences := shortest_of_each(mixture.writers)):
        regret = float(mixture.loss(writer.output[: settings.length])[-1])
        row = Row(PRICES.title, "programs", "scatter", writer.bits, regret)
        yield (report := report.with_rows([row.standing_for(writer.program)]))
    ends = [sequences[0].bits, sequences[-1].bits]
    report = report.plus(PRICES, "the bound", "theory", ends, ends)

    hostile_loss = mixture.loss(adversary_of(mixture.guess, settings.duel))
    yield _with_curve(report, "its adversary", hostile_loss[shown]).saying(
        f"The mixture has {len(mixture.writers)} programs for {len(sequences)} sequences. "
        f"Its adversary plays the less likely bit, and by bit {settings.duel} has cost it {hostile_loss[-1]:.3f}."
    )


def _with_curve(report: Report, series: str, loss: Floats) -> Report:
    return report.plus(LOSS, series, "curve", range(len(loss)), loss)


def _with_typed(report: Report, mixture: Mixture, typed: Ints) -> Report:
    """The bound holds for every member at once. The one that gives the lowest bound at the end is drawn."""
    loss, losses = mixture.loss(typed), mixture.member_losses(typed)
    best = int((mixture.prices + losses[:, -1]).argmin())
    bound = mixture.prices[best] + losses[best]
    report = _with_curve(report, "your bits", loss)
    return report.plus(LOSS, "best member's loss + length", "theory", range(len(bound)), bound).saying(
        f"Your {len(typed):,} bits cost the mixture {loss[-1]:.2f}. Their best member is {mixture.name_of(best)}, "
        f"which loses {losses[best, -1]:z.2f} and takes {mixture.prices[best]:.2f} to name."
    )


def _with_shares(report: Report, draws: list[Draw], length: int) -> Report:
    """The control has no program, so its loss is held against the bits of the one that its seed drew."""
    for seen in sorted({length, *(2**power for power in range(length.bit_length()))}):
        report = report.plus_median(SHARE, PROGRAM, seen, (each.loss[seen] / each.bits for each in draws))
        report = report.plus_median(SHARE, CONTROL, seen, (each.control_loss[seen] / each.bits for each in draws))
    held = sum(each.loss.max() <= each.bits + ROUNDING for each in draws)
    passed = sum(each.control_loss[-1] > each.bits for each in draws)
    bits, gaps = [each.bits for each in draws], [each.bits - each.loss[-1] for each in draws]
    return report.saying(
        f"The regret stays under the program's length for {held} of {len(draws)} programs, of {min(bits):.1f} to "
        f"{max(bits):.1f} bits, and ends {min(gaps):z.1f} to {max(gaps):z.1f} below it. The control loses "
        f"{mean(each.control_loss[-1] for each in draws) / length:.2f} a bit, and passes that length with "
        f"{passed} of {len(draws)} seeds."
    )


def _with_divergence(report: Report, draws: list[Draw], length: int) -> Report:
    for seen in np.unique(np.linspace(0, length, MARKS + 1, dtype=int)).tolist():
        report = report.plus_median(DIVERGENCE, NOISY, seen, (each.divergence[seen] for each in draws))
    bound = mean(each.bits + 1 for each in draws)
    held = sum(each.noisy_regret.max() <= each.bits + 1 + ROUNDING for each in draws)
    return report.plus(DIVERGENCE, "bound on the expected sum", "theory", [0, length], [bound] * 2).saying(
        f"With noise the bound holds for {held} of {len(draws)}. The divergences sum to "
        f"{mean(each.divergence[-1] for each in draws):.1f} bits on average; their expected sum is at most "
        f"{bound:.1f} bits, or {bound * math.log(2):.1f} nats."
    )


LAB = Lab(
    "Solomonoff's regret",
    "A mixture of programs, each weighted by 2^−bits, bets on the next bit. Its log loss is −log₂ of the chance that "
    "it gave to what came, and its regret is what it loses beyond the true source. However long the data, that stays "
    "under the length of the source's program: learning costs no more than being told. Random bits have no short "
    "program, and their loss never levels off. Bars span the seeds.",
    Settings,
    (LOSS, SHARE, PRICES, DIVERGENCE),
    experiment,
    threaded=True,
)
