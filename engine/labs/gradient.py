"""Gradient descent beside Levin search, on the same few examples."""

from dataclasses import dataclass

import numpy as np

from levinscope.engine.core.jit import Floats
from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, Row, seed_setting, setting
from levinscope.engine.machine.run import run
from levinscope.engine.machine.tasks import PAPER_EXAMPLES, task
from levinscope.engine.searches.levin.method import LEVIN_SEARCH

TASKS = {
    "count": Plot("Weights for count", "weight", "value"),
    "position": Plot("Weights for position", "weight", "value"),
}
ERROR = Plot("Test error", "training examples", "share of a zero net's", log_x=True)


@dataclass(frozen=True)
class Settings:
    examples: int = setting(3, 1, 1000, "for the weights shown")
    most_examples: int = setting(300, 3, 1000, "for the error curve")
    epochs: int = setting(2000, 1, 20_000, "of gradient descent")
    seed: int = seed_setting()


def loss_and_gradient(weights: Floats, inputs: Floats, wanted: Floats) -> tuple[float, Floats]:
    error = inputs @ weights - wanted
    return float(error @ error / 2), inputs.T @ error


def descend(inputs: Floats, wanted: Floats, epochs: int) -> Floats:
    weights, rate = np.zeros(inputs.shape[1]), 1 / np.linalg.norm(inputs, 2) ** 2
    for _ in range(epochs):
        weights -= rate * loss_and_gradient(weights, inputs, wanted)[1]
    return weights


def experiment(settings: Settings) -> Work[Report]:
    examples = [*PAPER_EXAMPLES, *task("count", "random:3000", settings.seed).examples]
    inputs = np.array([np.bincount(example, minlength=100) for example in examples], float)
    counts = sorted({*np.geomspace(1, settings.most_examples, 10).round().astype(int).tolist(), 3, settings.examples})
    report, places = Report(), range(1, 101)

    def error(weights: Floats, target: Floats) -> float:
        return float(np.linalg.norm(inputs[-2000:] @ (weights - target)) / np.linalg.norm(inputs[-2000:] @ target))

    targets = {name: np.array(task(name).target, float) for name in TASKS}
    for name, target in targets.items():
        report = report.plus(TASKS[name], "target", "theory", places, target)
        for count in counts:
            weights = descend(inputs[:count], inputs[:count] @ target, settings.epochs)
            report = report.plus(ERROR, f"descent, {name}", "points", [count], [error(weights, target)])
            if count == settings.examples:
                report, moved = (
                    report.plus(TASKS[name], "descent", "scatter", places, weights),
                    np.count_nonzero(weights),
                )
            yield report
    for name, target in targets.items():
        for count in counts:
            given = {"target": name, "max_length": 8, "examples": examples[:count], "prune": True, "keep": 1}
            for found in LEVIN_SEARCH.work(LEVIN_SEARCH.read_settings(given)):  # noqa: B007
                yield report
            program = found.opened(found.solutions[0])
            weights = np.array(run(found.solutions[0].program, **vars(program.machine)).weights, float)
            miss = error(weights, target)
            report = report.with_rows(
                [Row(ERROR.title, f"program, {name}", "points", count, miss).standing_for(program)]
            )
            if count == settings.examples:
                verdict = "is exact" if miss == 0 else f"has error {miss:.2f}"
                report = report.plus(TASKS[name], "program", "curve", places, weights)
                report = report.saying(
                    f"On {name}, descent moved {moved} weights, and the first program that fits {verdict}."
                )
    yield report


LAB = Lab(
    "Gradient descent or a program?",
    "Descent can only move the weights that an example touches, so its error falls slowly. "
    "A short program that fits has to write the others too, and the simplest way is the right one.",
    Settings,
    (*TASKS.values(), ERROR),
    experiment,
)
