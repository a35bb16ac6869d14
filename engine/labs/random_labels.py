"""One net fits true and random labels alike, but generalizes only from the true ones.

There, too, nets that begin from different weights come to represent their inputs in much the same way.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, seed_setting, setting
from levinscope.engine.labs.models.grammar import Examples, random_grammar
from levinscope.engine.labs.models.grammar_learners import TEST_SAMPLES, one_hot, tree_net
from levinscope.engine.labs.network import Array, Network
from levinscope.engine.labs.seeds import Trial, over_seeds, seeds_setting, watching
from levinscope.engine.labs.wording import spread

LEVELS, CLASSES = 3, 4
BATCH, RATE, STEPS_BETWEEN_YIELDS, CHECKS = 256, 0.007, 10, 14
FITTED, GENERAL = 0.99, 0.9  # accuracies, in training and in the test
TRUE, RANDOM, UNTRAINED = "true labels", "random labels", "untrained"

LAYERS = tuple(f"layer {layer + 1}" for layer in range(LEVELS))
TRAINING = Plot("On the training set", "steps", "accuracy", log_x=True)
TEST = Plot("On inputs never seen", "steps", "accuracy", log_x=True)
SIMILARITY = Plot("How alike two nets are", "hidden layer", "linear CKA", names=LAYERS)
WITHIN = Plot("How alike, within the classes", "hidden layer", "linear CKA", names=LAYERS)


@dataclass(frozen=True)
class Settings:
    samples: int = setting(2048, 16, 16_384, "different inputs to train on")
    width: int = setting(64, 2, 256, "channels in each hidden layer")
    steps: int = setting(1000, 10, 20_000, "of training")
    seeds: int = seeds_setting()
    seed: int = seed_setting()


class Measured(NamedTuple):
    """The first net's accuracies at each check, and each layer's likeness to that of the second net."""

    training: list[float]
    test: list[float]
    similarity: list[float]
    within: list[float]


def linear_cka(first: Array, second: Array) -> float:
    """Centred kernel alignment of two layers' outputs, with a row for each input.

    It is 1 if they differ only by a rotation, a shift and a scale. A constant layer is like nothing, and gets 0.
    """
    first, second = (each - each.mean(axis=0, dtype=np.float64) for each in (first, second))
    scale = np.linalg.norm(first.T @ first) * np.linalg.norm(second.T @ second)
    return float(np.linalg.norm(first.T @ second) ** 2 / scale) if scale else 0.0


def within_classes(outputs: Array, labels: Array) -> Array:
    """Takes out each class's mean, since any two accurate nets must agree on the class."""
    means = np.array([outputs[labels == label].mean(axis=0) for label in range(CLASSES)])
    return np.asarray(outputs - means[labels])


def examples(samples: int, rng: np.random.Generator) -> tuple[Examples, Examples]:
    """A training and a test set from a random hierarchy. No input comes twice, so any labels can be fitted."""
    inputs, labels = random_grammar(LEVELS, CLASSES, rng).examples(2 * (samples + TEST_SAMPLES), rng)
    firsts = np.sort(np.unique(inputs, axis=0, return_index=True)[1])
    training, test = firsts[:samples], firsts[samples : samples + TEST_SAMPLES]
    coded = one_hot(inputs, CLASSES)
    return Examples(coded[training], labels[training]), Examples(coded[test], labels[test])


def checked_steps(steps: int) -> list[int]:
    return sorted({round(step) for step in np.geomspace(1, steps, CHECKS)})


def _trained(net: Network, training: Examples, steps: int, rng: np.random.Generator) -> Iterator[int]:
    """Yields the steps taken. The rate falls to nothing, or the last labels would never settle."""
    for step in range(steps):
        batch = rng.integers(len(training.labels), size=BATCH)
        net.adam(training.inputs[batch], training.labels[batch], RATE * (1 - step / steps))
        yield step + 1


def two_nets(condition: str, settings: Settings, under_way: dict[int, Measured], seed: int) -> Trial[Measured]:
    """They get the same examples, but differ in their first weights and in their batches."""
    measured = under_way[seed] = Measured([], [], [], [])
    for_data, *for_nets = np.random.default_rng(seed).spawn(3)
    training, test = examples(settings.samples, for_data)
    if condition == RANDOM:
        training = training._replace(labels=for_data.permutation(training.labels))
    nets = [tree_net(LEVELS, CLASSES, settings.width, rng) for rng in for_nets]
    checks = checked_steps(settings.steps)
    for net, rng in zip(nets, for_nets, strict=True):
        for step in _trained(net, training, 0 if condition == UNTRAINED else settings.steps, rng):
            if net is nets[0] and step in checks:
                measured.training.append(net.accuracy(*training))
                measured.test.append(net.accuracy(*test))
            if step in checks or step % STEPS_BETWEEN_YIELDS == 0:
                yield None
    for layers in zip(*(net.activations(test.inputs) for net in nets), strict=True):
        measured.similarity.append(linear_cka(*layers))
        measured.within.append(linear_cka(*(within_classes(layer, test.labels) for layer in layers)))
        yield None
    return measured


def experiment(settings: Settings, threads: int) -> Work[Report]:
    report, checks = Report(), checked_steps(settings.steps)
    for plot in (TRAINING, TEST):
        report = report.plus(plot, "guessing", "theory", [1, settings.steps], [1 / CLASSES] * 2)
    for condition in (TRUE, RANDOM, UNTRAINED):
        under_way = {settings.seed: Measured([], [], [], [])}
        trials = over_seeds(report, settings, partial(two_nets, condition, settings, under_way), threads)
        measured = yield from watching(partial(_with_first_seed, report, condition, settings, under_way), trials)
        for plot, curves in zip((TRAINING, TEST, SIMILARITY, WITHIN), zip(*measured, strict=True), strict=True):
            for index, by_seed in enumerate(zip(*curves, strict=True)):
                report = report.plus_median(plot, condition, index if plot.names else checks[index], by_seed)
    yield report.saying(_on_labels(report, settings.steps)).saying(_on_similarity(report))


def _with_first_seed(report: Report, condition: str, settings: Settings, under_way: dict[int, Measured]) -> Report:
    """Its accuracies so far, which stand in until every seed is done."""
    first, checks = under_way[settings.seed], checked_steps(settings.steps)
    for plot, accuracies in ((TRAINING, first.training[:]), (TEST, first.test[:])):
        report = report.plus(plot, f"{condition}, first seed", "curve", checks[: len(accuracies)], accuracies)
    return report


def _on_labels(report: Report, steps: int) -> str:
    fit, test = ({kind: report.by_seed(plot, kind)[steps] for kind in (TRUE, RANDOM)} for plot in (TRAINING, TEST))
    if unfitted := [kind for kind in fit if median(fit[kind]) < FITTED]:
        verdict = f"The net does not fit the {' or the '.join(unfitted)} here."
    elif median(test[TRUE]) < GENERAL:
        verdict = f"The net fits both, but here even true labels leave it under {GENERAL:.0%} in the test."
    else:
        verdict = "The net fits both, and generalizes from the true labels."
    told = (
        f"{kind.capitalize()}: {spread(fit[kind], '.0%')} right in training, {spread(test[kind], '.0%')} in the test."
        for kind in fit
    )
    return " ".join([verdict, *told])


def _on_similarity(report: Report) -> str:
    alike, within = (
        {kind: report.by_seed(plot, kind)[LEVELS - 1] for kind in (TRUE, RANDOM, UNTRAINED)}
        for plot in (SIMILARITY, WITHIN)
    )
    ahead = sum(true > max(controls) for true, *controls in zip(*within.values(), strict=True))
    return (
        f"In the last hidden layer, two nets' CKA is {spread(alike[TRUE], '.2f')} with true labels, "
        f"{spread(alike[RANDOM], '.2f')} with random ones, and {spread(alike[UNTRAINED], '.2f')} untrained. "
        f"Within the classes it is {spread(within[TRUE], '.2f')} with true labels, "
        f"above both controls with {ahead} of {len(within[TRUE])} seeds."
    )


LAB = Lab(
    "True and random labels",
    "The same net learns the classes of a random grammar, and the same labels shuffled. If it fits both, its size "
    "cannot be why it generalizes. Each seed trains two nets from different weights. CKA, from 0 to 1, says how far "
    "they agree on which inputs are alike; “within the classes” leaves out their agreement on the class. Even "
    "untrained first layers agree, so look at the last. Bars span the seeds.",
    Settings,
    (TRAINING, TEST, SIMILARITY, WITHIN),
    experiment,
    threaded=True,
)
