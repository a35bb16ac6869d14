"""Gradient descent beside Levin search, on the same few examples."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from statistics import median_low

import numpy as np

from levinscope.engine.core.jit import Floats
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.method import Resources
from levinscope.engine.core.text import counted
from levinscope.engine.labs.lab import Lab, Plot, Report, seed_setting, setting
from levinscope.engine.labs.seeds import Trial, over_seeds, seeds_of, seeds_setting, showing
from levinscope.engine.labs.wording import spread
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.run import run
from levinscope.engine.machine.tasks import PAPER_EXAMPLES, task
from levinscope.engine.searches.levin.method import LEVIN_SEARCH

TASKS = {
    "count": Plot("Weights for count", "weight", "value"),
    "position": Plot("Weights for position", "weight", "value"),
}
ERROR = Plot("Test error", "training examples", "share of a zero net's", log_x=True)
CONTROL = Plot("Control: position, shuffled", "training examples", "share of a zero net's error", log_x=True)
SHUFFLED = "shuffled"
WEIGHTS, LONGEST, TESTS = 100, 8, 2000
Examples = Sequence[Sequence[int]]  # each lists the inputs that are on


@dataclass(frozen=True)
class Settings:
    examples: int = setting(3, 1, 1000, "for the weights shown")
    most_examples: int = setting(300, 3, 1000, "for the error curve")
    epochs: int = setting(2000, 1, 20_000, "of gradient descent")
    seeds: int = seeds_setting()
    seed: int = seed_setting()


def loss_and_gradient(weights: Floats, inputs: Floats, wanted: Floats) -> tuple[float, Floats]:
    error = inputs @ weights - wanted
    return float(error @ error / 2), inputs.T @ error


def _inputs(examples: Examples) -> Floats:
    return np.array([np.bincount(example, minlength=WEIGHTS) for example in examples], float)


def descend(inputs: Floats, wanted: Floats, epochs: int) -> Trial[Floats]:
    weights, rate = np.zeros(inputs.shape[1]), 1 / np.linalg.norm(inputs, 2) ** 2
    for epoch in range(epochs):
        weights -= rate * loss_and_gradient(weights, inputs, wanted)[1]
        if epoch % 500 == 0:
            yield None
    return weights


def first_fit(target: Floats, examples: Examples) -> Trial[Program | None]:
    """The first program with which Levin search gets the examples right, if it has at most `LONGEST` cells."""
    given = {"target": [*map(int, target)], "examples": examples, "max_length": LONGEST, "work_tape": 1}
    settings = LEVIN_SEARCH.read_settings(given | {"prune": True, "keep": 1})
    with closing(LEVIN_SEARCH.work(settings, Resources(1))) as results:
        for result in results:
            if result.solutions:
                return result.opened(result.solutions[0])
            yield None
    return None


def weights_of(program: Program | None) -> Floats:
    """Where no program fits, the search has nothing better to offer than the zero net."""
    if program is None:
        return np.zeros(WEIGHTS)
    return np.array(run(program.listing().cells, **vars(program.machine)).weights, float)


class _Problem:
    """One seed's examples, test inputs and targets."""

    def __init__(self, seed: int) -> None:
        self.examples = task("count", f"random:{1000 + TESTS}", seed).examples
        self.tests = _inputs(self.examples[-TESTS:])
        self.targets = {name: np.array(task(name).target, float) for name in TASKS}
        self.targets[SHUFFLED] = np.random.default_rng(seed).permutation(self.targets["position"])

    def error(self, name: str, weights: Floats) -> float:
        target = self.targets[name]
        return float(np.linalg.norm(self.tests @ (weights - target)) / np.linalg.norm(self.tests @ target))


class _Experiment:
    def __init__(self, settings: Settings, threads: int) -> None:
        self.settings, self.threads, self.report = settings, threads, Report()
        self.problems = {settings.seed: _Problem(settings.seed)}
        self.shown = [*PAPER_EXAMPLES, *self.problems[settings.seed].examples][: settings.examples]
        self.programs: dict[int, Program | None] = {}  # by seed, for the point that is being measured

    def run(self) -> Work[Report]:
        """Descent comes first, since the search may have to be compiled."""
        settings, first, places = self.settings, self.problems[self.settings.seed], range(1, WEIGHTS + 1)
        inputs, moved = _inputs(self.shown), {}
        for name, plot in TASKS.items():
            self.report = self.report.plus(plot, "target", "theory", places, first.targets[name])
            weights = yield from showing(self.report, descend(inputs, inputs @ first.targets[name], settings.epochs))
            self.report, moved[name] = self.report.plus(plot, "descent", "scatter", places, weights), weights != 0
        for seed in seeds_of(settings)[1:]:
            self.problems[seed] = _Problem(seed)
            yield self.report
        yield from self._curves("descent")
        for name, plot in TASKS.items():
            weights = weights_of((yield from showing(self.report, first_fit(first.targets[name], self.shown))))
            verdict = f"has error {miss:.2f}" if (miss := first.error(name, weights)) else "is exact"
            self.report = self.report.plus(plot, "program", "curve", places, weights).saying(
                f"On {name}, descent moved {moved[name].sum()} weights, and the first program that fits {verdict}."
            )
        yield from self._curves("program")
        yield self.report.saying(self._compared(ERROR, "position")).saying(self._compared(CONTROL, SHUFFLED))

    def _curves(self, learner: str) -> Work[Report]:
        spaced = np.geomspace(1, self.settings.most_examples, 10).round().astype(int).tolist()
        for name in (*TASKS, SHUFFLED):
            for count in sorted({*spaced, 3, self.settings.examples}):
                self.programs.clear()
                trial = partial(self._error, learner, name, count)
                errors = yield from over_seeds(self.report, self.settings, trial, self.threads)
                plot = CONTROL if name == SHUFFLED else ERROR
                (row,) = Report().plus_median(plot, f"{learner}, {name}", count, errors).rows
                program = self.programs.get(self.settings.seed + errors.index(median_low(errors)))
                self.report = self.report.with_rows([row.standing_for(program) if program else row])
                yield self.report

    def _error(self, learner: str, name: str, count: int, seed: int) -> Trial[float]:
        problem = self.problems[seed]
        target, examples = problem.targets[name], problem.examples[:count]
        if learner == "program":
            self.programs[seed] = yield from first_fit(target, examples)
            return problem.error(name, weights_of(self.programs[seed]))
        inputs = _inputs(examples)
        return problem.error(name, (yield from descend(inputs, inputs @ target, self.settings.epochs)))

    def _compared(self, plot: Plot, name: str) -> str:
        def told(learner: str, count: int) -> str:
            return spread(self.report.by_seed(plot, f"{learner}, {name}")[count], ".2f")

        count = self.settings.most_examples if name == SHUFFLED else self.settings.examples
        return (
            f"{'With its weights shuffled' if name == SHUFFLED else f'On {name}'}, {counted(count, 'random example')} "
            f"leave descent an error of {told('descent', count)}, and the search {told('program', count)}."
        )


def experiment(settings: Settings, threads: int) -> Work[Report]:
    return _Experiment(settings, threads).run()


LAB = Lab(
    "Gradient descent or a program?",
    "A linear net has 100 weights, and each example turns on three inputs. Descent can only move the weights that an "
    "example touches, so its error falls slowly. A short program that fits has to write the others too, and where the "
    "weights follow a simple rule, it writes them rightly. The control shuffles the weights of position: descent "
    "does not mind, but no short program fits any more.",
    Settings,
    (*TASKS.values(), ERROR, CONTROL),
    experiment,
    threaded=True,
)
