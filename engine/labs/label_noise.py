"""Does a net that picks its own size avoid overfitting? The lossy climb meets two ReLU nets as labels get noisier.

One rule has a short threshold net and the other has none, so that neither kind of learner has only its best case.
"""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Flags, Floats, Ints
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.method import Resources
from levinscope.engine.labs.lab import Lab, Plot, Report, seed_setting, setting
from levinscope.engine.labs.network import Array, Network
from levinscope.engine.labs.seeds import Trial, over_seeds, seeds_setting
from levinscope.engine.slim.climb.method import CLIMB
from levinscope.engine.slim.encoding import Column, Encoding
from levinscope.engine.slim.tasks import NetTask, Rows

INPUTS, TEST_ROWS, FOLDS = 12, 2000, 3
RATE, DECAYS = 0.03, (0.002, 0.01, 0.02, 0.04, 0.08, 0.16)
TINY = 0.01  # a weight below this is not counted
CLEAR_OVERFITTING = 10  # points
LEARNERS = CLIMBED, REGULARIZED, CONTROL = "self-chosen size", "weight decay", "control: no decay"
ENCODING = Encoding(tuple(Column(f"input {place}") for place in range(INPUTS)), "label", ("no", "yes"))


@dataclass(frozen=True)
class Settings:
    rows: int = setting(300, 30, 2000, "training examples")
    most_noise: int = setting(40, 1, 50, "the highest share of flipped labels, in percent")
    levels: int = setting(5, 2, 11, "shares of flipped labels, evenly spaced from 0")
    rounds: int = setting(1, 1, 100, "of each climb")
    width: int = setting(32, 2, 256, "hidden neurons of the ReLU nets")
    steps: int = setting(150, 10, 10_000, "of Adam, each on all training rows")
    seeds: int = seeds_setting()
    seed: int = seed_setting()


def sparse_rule(count: int, rng: np.random.Generator) -> tuple[Floats, Flags]:
    """Random bits, of which five matter: (a and b) or (c and d and not e)."""
    bits = rng.random((count, INPUTS)) < 0.6
    a, b, c, d, e = bits.T[rng.permutation(INPUTS)[:5]]
    return bits.astype(float), a & b | c & d & ~e


def dense_rule(count: int, rng: np.random.Generator) -> tuple[Floats, Flags]:
    """Normal numbers, of which all matter: whether a random net of four tanh neurons gives more than its median."""
    numbers = rng.standard_normal((count, INPUTS))
    scores = np.tanh(numbers @ rng.normal(0, 2 / INPUTS**0.5, (INPUTS, 4))).sum(axis=1)
    return numbers, scores > np.median(scores)


class Rule(NamedTuple):
    name: str
    draw: Callable[[int, np.random.Generator], tuple[Floats, Flags]]

    def plots(self) -> tuple[Plot, Plot, Plot]:
        noise = "flipped labels, %"
        return (
            Plot(f"{self.name}: test accuracy", noise, "right on true labels, %"),
            Plot(f"{self.name}: overfitting", noise, "percentage points"),
            Plot(f"{self.name}: size", noise, "connections", log_y=True),
        )


RULES = Rule("Sparse rule", sparse_rule), Rule("Dense rule", dense_rule)


class Learned(NamedTuple):
    test: float  # percent right, of fresh rows with their true labels
    overfitting: float  # percent right of the training rows, less that of fresh rows with as many labels flipped
    connections: int


def compared(rule: Rule, noise: float, settings: Settings, seed: int) -> Trial[dict[str, Learned]]:
    """All three learners get the same rows. A seed's rows are the same at every noise, and only more are flipped."""
    rng, rows = np.random.default_rng(seed), settings.rows
    inputs, truth = rule.draw(rows + TEST_ROWS, rng)
    flipped = rng.permutation(rows) < round(rows * noise / 100)
    train = Rows(inputs[:rows], (truth[:rows] ^ flipped).astype(np.int64), 2)
    test = Rows(inputs[rows:], truth[rows:].astype(np.int64), 2)

    def learned(on_train: float, on_test: float, connections: int) -> Learned:
        on_noisy_test = on_test * (1 - flipped.mean()) + (1 - on_test) * flipped.mean()
        return Learned(100 * on_test, float(100 * (on_train - on_noisy_test)), connections)

    found = {CLIMBED: learned(*(yield from _climbed(train, test, settings.rounds, seed)))}
    # The ReLU nets learn best from standardized inputs.
    x = ((inputs - train.levels.mean(axis=0)) / np.maximum(train.levels.std(axis=0), 0.1)).astype(np.float32)
    best_decay = yield from _cross_validated_decay(x[:rows], train.classes, settings, seed)
    for name, decay in ((REGULARIZED, best_decay), (CONTROL, 0)):
        net = yield from _trained(x[:rows], train.classes, decay, settings, seed)
        on_train, on_test = net.accuracy(x[:rows], train.classes), net.accuracy(x[rows:], test.classes)
        found[name] = learned(on_train, on_test, net.connections())
    return found


def _climbed(train: Rows, test: Rows, rounds: int, seed: int) -> Trial[tuple[float, float, int]]:
    task, held_out = (NetTask("labels", rows, encoding=ENCODING) for rows in (train, test))
    settings = CLIMB.read_settings({"task": task, "test": held_out, "lossy": True, "rounds": rounds, "seed": seed})
    with closing(CLIMB.work(settings, Resources(threads=1))) as work:
        for result in work:
            yield result
    assert result.train is not None and result.test is not None and result.connections is not None
    return result.train, result.test, result.connections


class DecayingNetwork(Network):
    """One hidden layer, trained on the cross-entropy plus `decay` times half the sum of its squared weights."""

    def __init__(self, width: int, decay: float, seed: int) -> None:
        super().__init__([(INPUTS, width), (width, 2)], np.random.default_rng(seed))
        self.decay = decay

    def gradients(self, x: Array, labels: Array) -> tuple[float, list[Array]]:
        """The loss that it gives is still the cross-entropy alone."""
        loss, gradients = super().gradients(x, labels)
        for gradient, weights in zip(gradients, self.weights, strict=False):  # the biases come last
            gradient += self.decay * weights
        return loss, gradients

    def connections(self) -> int:
        """Decay makes no weight 0, so the tiny ones count as gone. Of the biases, only the outputs' count."""
        return len(self.biases[-1]) + sum(int(np.count_nonzero(np.abs(each) >= TINY)) for each in self.weights)


def _trained(x: Array, labels: Ints, decay: float, settings: Settings, seed: int) -> Trial[DecayingNetwork]:
    net = DecayingNetwork(settings.width, decay, seed)
    for step in range(settings.steps):
        net.adam(x, labels, RATE * min(1, 2 * (1 - step / settings.steps)))
        if step % 50 == 0:
            yield None
    return net


def _cross_validated_decay(x: Array, labels: Ints, settings: Settings, seed: int) -> Trial[float]:
    """The one with the least cross-entropy on held-out rows. Their labels are noisy too, as all the climb's are."""
    losses = dict.fromkeys(DECAYS, 0.0)
    for decay in DECAYS:
        for fold in range(FOLDS):
            held = np.arange(len(labels)) % FOLDS == fold
            net = yield from _trained(x[~held], labels[~held], decay, settings, seed)
            losses[decay] += net.gradients(x[held], labels[held])[0]
    return min(DECAYS, key=losses.__getitem__)


def experiment(settings: Settings, threads: int) -> Work[Report]:
    report, noises = Report(), np.linspace(0, settings.most_noise, settings.levels).tolist()
    for rule in RULES:
        report = report.plus(rule.plots()[1], "no overfitting", "theory", (0, settings.most_noise), (0, 0))
    yield report
    for noise in noises:
        for rule in RULES:
            measured = yield from over_seeds(report, settings, partial(compared, rule, noise, settings), threads)
            for name in LEARNERS:
                for place, plot in enumerate(rule.plots()):
                    report = report.plus_median(plot, name, noise, (each[name][place] for each in measured))
            yield report
    for rule in RULES:
        report = report.saying(
            f"{rule.name}: {_overfitting(report, rule)} In test accuracy against decay, it "
            f"{_against(REGULARIZED, report, rule)}. Against the control, it {_against(CONTROL, report, rule)}."
        )
    yield report


def _overfitting(report: Report, rule: Rule) -> str:
    """Each learner is judged at the noise where it overfits most."""
    _, plot, sizes = rule.plots()
    ours, decayed, control = (max(report.points(plot, name).values()) for name in LEARNERS)
    if control < CLEAR_OVERFITTING:
        verdict = "the control hardly overfits, so the claim is not put to the test"
    else:
        verdict = "the climb avoids most of it, as claimed" if ours < control / 3 else "the claim fails"
    first, *_, last = report.points(sizes, CLIMBED).values()
    return (
        f"overfitting reaches {ours:.0f} points for the climb, {decayed:.0f} with weight decay and {control:.0f} "
        f"without: {verdict}. The climb's size goes from {first:g} to {last:g} connections."
    )


def _against(rival: str, report: Report, rule: Rule) -> str:
    """A learner wins at a noise if it leads by more than a point on more than two thirds of the seeds."""
    ours, theirs = (report.by_seed(rule.plots()[0], name) for name in (CLIMBED, rival))
    leads = {noise: np.subtract(ours[noise], theirs[noise]) for noise in ours}
    ahead, behind = (
        [f"{noise:.3g}%" for noise, lead in leads.items() if np.mean(sign * lead > 1) > 2 / 3] for sign in (1, -1)
    )
    told = [f"{word} at {', '.join(where)} noise" for word, where in (("wins", ahead), ("loses", behind)) if where]
    return " and ".join(told) or "neither wins nor loses"


LAB = Lab(
    "Self-chosen size as labels get noisier",
    "Some training labels are flipped. The climb picks its own size, by the bits of its net plus those of its "
    "mistakes. Overfitting is a net's accuracy on its training rows less that on fresh rows, equally noisy. "
    "Does avoiding it also give the best test accuracy? Bars span the seeds.",
    Settings,
    tuple(plot for rule in RULES for plot in rule.plots()),
    experiment,
    threaded=True,
)
