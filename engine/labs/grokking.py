"""Grokking: a net first memorizes addition modulo p, and much later finds the short way."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
import numpy as np

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, Row, seed_setting, setting
from levinscope.engine.labs.network import Array, Network
from levinscope.engine.labs.seeds import seeds_of, seeds_setting
from levinscope.engine.labs.wording import spread

ACCURACY = Plot("Accuracy", "training steps", "share", log_x=True)
PURITY = Plot("Power in each neuron's strongest wave", "training steps", "share", log_x=True)
WAVES = Plot("Weights into the strongest hidden neurons, for the first seed", "first number", "weight")
LEARNT = 0.95


@dataclass(frozen=True)
class Settings:
    modulus: int = setting(31, 5, 97, "p")
    shown: float = setting(0.55, 0.1, 0.9, "the share of all sums that it trains on")
    width: int = setting(128, 8, 512, "of the hidden layer")
    decay: float = setting(1.0, 0, 20, "of the weights; the control has none")
    steps: int = setting(5000, 10, 50_000)
    seeds: int = seeds_setting()
    seed: int = seed_setting()


class Look(NamedTuple):
    """What is measured of a net at one step."""

    step: int
    training: float
    test: float
    purity: float


Curve = list[Look]


def purity(weights: Array) -> float:
    """The share of the weights' power that lies in each neuron's own strongest frequency."""
    power = np.abs(np.fft.rfft(weights, axis=0)[1:]) ** 2
    return float(power.max(axis=0).sum() / max(power.sum(), 1e-30))


def training(settings: Settings, seed: int, decay: float) -> Iterator[tuple[Look, Array] | None]:
    """Yields after each step: now and then a look, with the weights that leave the first number."""
    rng, p = np.random.default_rng(seed), settings.modulus
    a, b = np.divmod(rng.permutation(p * p), p)
    x, y = np.hstack([np.eye(p, dtype=np.float32)[each] for each in (a, b)]), (a + b) % p
    cut = round(settings.shown * p * p)
    net = Network([(2 * p, settings.width), (settings.width, p)], rng)
    looks = {*np.geomspace(1, settings.steps, 50).round().astype(int).tolist()}
    for step in range(1, settings.steps + 1):
        net.adam(x[:cut], y[:cut], 0.01, decay)
        if step in looks:
            first = net.weights[0][:p]
            yield Look(step, net.accuracy(x[:cut], y[:cut]), net.accuracy(x[cut:], y[cut:]), purity(first)), first
        else:
            yield None


def _charted(decayed: Sequence[Curve], control: Sequence[Curve]) -> Report:
    """Each point rests on the seeds that have got that far."""
    report = Report()
    for plot, series, curves, measure in (
        (ACCURACY, "training", decayed, "training"),
        (ACCURACY, "test", decayed, "test"),
        (ACCURACY, "test, without decay", control, "test"),
        (PURITY, "with decay", decayed, "purity"),
        (PURITY, "without decay", control, "purity"),
    ):
        for place, look in enumerate(curves[0] if curves else ()):
            values = [getattr(curve[place], measure) for curve in curves if place < len(curve)]
            report = report.plus_median(plot, series, look.step, values)
    return report


def _waves(weights: Array) -> list[Row]:
    strongest = enumerate(np.argsort(-weights.std(axis=0))[:2], 1)
    return [
        Row(WAVES.title, f"number {rank}", "points", float(number), float(weight))
        for rank, neuron in strongest
        for number, weight in enumerate(weights[:, neuron])
    ]


def _when(curves: Sequence[Curve], measure: str) -> str:
    steps = [
        min((look.step for look in curve if getattr(look, measure) >= LEARNT), default=math.inf) for curve in curves
    ]
    if not (reached := [step for step in steps if step < math.inf]):
        return f"reaches {LEARNT:.0%} with no seed"
    if len(reached) < len(steps):
        return f"reaches {LEARNT:.0%} with {len(reached)} of {len(steps)} seeds, first by step {min(reached):,}"
    return f"reaches {LEARNT:.0%} by step {spread(steps)}"


def _in_the_end(curves: Sequence[Curve], measure: str) -> str:
    return spread([getattr(curve[-1], measure) for curve in curves], ".0%")


def experiment(settings: Settings, earlier: Report) -> Work[Report]:
    """The nets train one after another, each seed's control after it. Resuming begins the latest net again."""
    try:
        curves = msgspec.convert(earlier.state.get("curves", []), list[Curve])
    except msgspec.ValidationError as error:
        raise InputError(f"these results are damaged: {error}") from None
    report, waves = earlier, [row for row in earlier.rows if row.chart == WAVES.title]
    nets = [(seed, decay) for seed in seeds_of(settings) for decay in (settings.decay, 0.0)]
    for seed, decay in nets[len(curves) :]:
        noted = [[list(look) for look in curve] for curve in curves]
        curves.append([])
        for seen in training(settings, seed, decay):
            if seen:
                curves[-1].append(seen[0])
                waves = _waves(seen[1]) if len(curves) == 1 else waves
                report = _charted(curves[::2], curves[1::2]).with_rows(waves).noting(curves=noted)
            yield report
    decayed, control = curves[::2], curves[1::2]
    for finding in (
        f"Training accuracy {_when(decayed, 'training')}.",
        f"Test accuracy {_when(decayed, 'test')}.",
        f"Without weight decay it {_when(control, 'test')}, and ends at {_in_the_end(control, 'test')}.",
        f"In the end, the neurons' strongest waves hold {_in_the_end(decayed, 'purity')} of the power, "
        f"and {_in_the_end(control, 'purity')} without decay.",
    ):
        report = report.saying(finding)
    yield report


LAB = Lab(
    "Grokking",
    "A net learns to add modulo p from some of the sums, and is tested on the rest. It gets its training sums right "
    "almost at once, and the others only much later. Meanwhile weight decay, which shrinks every weight at every step, "
    "turns each neuron's weights into one wave: the short way to add on a circle. The control is the same net "
    "without decay.",
    Settings,
    (ACCURACY, PURITY, WAVES),
    experiment,
    resumes=True,
)
