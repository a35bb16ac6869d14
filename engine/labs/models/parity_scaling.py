"""How many samples a learner needs for a sparse parity, and how that grows with the number of inputs."""

import math
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from levinscope.engine.labs.lab import Plot, Report
from levinscope.engine.labs.models.parity_learners import Learner, Parity
from levinscope.engine.labs.seeds import Seeded, Trial, over_seeds
from levinscope.engine.labs.wording import spread

GOOD = 0.9  # test accuracy
SMALLEST = 10
STRIDE, PRECISION = 1.3, 1.08  # factors in the number of samples
MOST_FOR_A_KERNEL = 4000

SAMPLES = Plot(f"Samples needed for {GOOD:.0%} accuracy", "inputs d", "samples", log_x=True, log_y=True)
CURVES = Plot("At the largest d, beside the controls", "samples", "test accuracy", log_x=True)

Measuring = Generator[Report, None, Report]  # it yields the report so far, and returns it with what it measured
Stage = Callable[[Report], Measuring]


class Series(NamedTuple):
    name: str
    learner: Learner
    most: int = 2000  # samples, past which it is given up


def counting_bound(d: int, k: int, failure: float = 0.01) -> int:
    """Samples after which, but for the chance of `failure`, only the true parity fits them all."""
    return math.ceil(math.log2(math.comb(d, k) / failure))


def accuracy(learner: Learner, parity: Parity, count: int) -> Trial[float]:
    """The share of the test inputs at which the answer has the right sign, after `count` samples."""
    answers = yield from learner(parity, count)
    return float((np.sign(answers) == parity.tests().y).mean())


def samples_needed(series: Series, parity: Parity, guess: float) -> Trial[int | None]:
    """Strides away from the guess until one count is too few and another is enough, and then bisects."""
    too_few, enough, count = 0, None, min(round(guess), series.most)
    while enough is None or enough > max(too_few + 1, too_few * PRECISION):
        if (yield from accuracy(series.learner, parity, count)) >= GOOD:
            enough = count
        elif (too_few := count) == series.most:
            return None
        if enough is None:
            count = min(math.ceil(count * STRIDE), series.most)
        else:
            count = max(too_few + 1, int(math.sqrt(too_few * enough) or enough / STRIDE))
    return enough


def slopes(report: Report, name: str) -> list[float]:
    """For each seed, that of log samples against log d. There are none unless three sizes were measured."""
    needed = report.by_seed(SAMPLES, name)
    if len(needed) < 3:
        return []
    return [float(slope) for slope in np.polyfit(np.log(list(needed)), np.log(list(needed.values())), 1)[0]]


def compared(ours: Sequence[float], theirs: Sequence[float], less: str, more: str, neither: str) -> str:
    """A difference counts only if the seeds' ranges do not meet."""
    return less if max(ours) < min(theirs) else more if min(ours) > max(theirs) else neither


def in_stages(stages: Sequence[Stage], report: Report) -> Measuring:
    """Runs those stages that the report has not been through. One that was cut short left nothing in it."""
    for done in range(report.state.get("done", 0), len(stages)):
        report = yield from stages[done](report.noting(done=done))
        yield (report := report.noting(done=done + 1))
    return report


@dataclass(frozen=True)
class Study:
    """The measurements that the labs on parity share. Those that take a report are stages."""

    k: int
    largest: int
    seeded: Seeded
    threads: int

    @property
    def sizes(self) -> list[int]:
        return sorted(set(np.geomspace(SMALLEST, self.largest, 5).round().astype(int).tolist()))

    def bounds(self) -> Report:
        sizes, k = self.sizes, self.k
        report = Report().plus(SAMPLES, "counting bound", "theory", sizes, [counting_bound(d, k) for d in sizes])
        return report.plus(SAMPLES, "d choose k", "theory", sizes, [math.comb(d, k) for d in sizes])

    def scaling(self, every: Sequence[Series]) -> list[Stage]:
        return [partial(self._next_point, series, d) for d in self.sizes for series in every]

    def _next_point(self, series: Series, d: int, report: Report) -> Measuring:
        earlier = list(report.points(SAMPLES, series.name).items())
        if len(earlier) < self.sizes.index(d):
            return report  # it was given up at a smaller size
        size, needed = earlier[-1] if earlier else (1, self.k**2)
        return (yield from self.needed(series, d, needed * d / size, (SAMPLES, d), report))

    def needed(self, series: Series, d: int, guess: float, place: tuple[Plot, float], report: Report) -> Measuring:
        """Adds a point only if every seed got there, since the others' median would flatter the learner."""
        counts = yield from over_seeds(
            report, self.seeded, lambda seed: samples_needed(series, Parity(d, self.k, seed), guess), self.threads
        )
        if missed := counts.count(None):
            return report.saying(
                f"At d = {d}, {series.most:,} samples were too few ({series.name}) "
                f"with {missed} of {len(counts)} seeds."
            )
        return report.plus_median(place[0], series.name, place[1], filter(None, counts))

    def curves(self, every: Sequence[Series], most: int) -> list[Stage]:
        """Accuracy at the largest d, from d samples to `most`."""
        counts = np.geomspace(self.largest, most, 6).round().astype(int)
        return [partial(self._curve_point, series, count) for series in every for count in counts.tolist()]

    def _curve_point(self, series: Series, count: int, report: Report) -> Measuring:
        def trial(seed: int) -> Trial[float]:
            return accuracy(series.learner, Parity(self.largest, self.k, seed), count)

        measured = yield from over_seeds(report, self.seeded, trial, self.threads)
        return report.plus_median(CURVES, series.name, count, measured)

    def with_slopes(self, report: Report, plot: Plot, every: Sequence[Series]) -> Report:
        """Draws each learner's slope, and says it with the range that it covers."""
        told = []
        for place, series in enumerate(every):
            if fitted := slopes(report, series.name):
                report = report.plus_median(plot, "fitted to each seed", place, fitted, "scatter")
                reached = max(report.points(SAMPLES, series.name))
                told.append(
                    f"{series.name} {spread(fitted, '.2f')}" + f" up to d = {reached:.0f}" * (reached < self.largest)
                )
        if not told:
            return report.saying("Too few sizes were measured to fit a slope.")
        return report.saying(f"Slopes from d = {SMALLEST} to {self.largest}, over the seeds: {'; '.join(told)}.")


def controls_text(report: Report, every: Sequence[Series]) -> str:
    last = max(report.points(CURVES, every[0].name))
    told = (f"{series.name} {spread(report.by_seed(CURVES, series.name)[last], '.0%')}" for series in every)
    return f"Accuracy from {last:,.0f} samples at the largest d: {'; '.join(told)}."


def against(report: Report, name: str, other: str) -> str:
    """Sets one learner beside another, at the largest d that both reached, and by their slopes."""
    ours, theirs = report.by_seed(SAMPLES, name), report.by_seed(SAMPLES, other)
    if not (shared := ours.keys() & theirs.keys()):
        return f"No d was reached by both {name} and {other}."
    d = max(shared)
    verdict = compared(ours[d], theirs[d], "fewer samples than", "more samples than", "about as many samples as")
    text = f"At d = {d:.0f}, {name} needs {verdict} the {other}: {spread(ours[d])} against {spread(theirs[d])}."
    if (our_slopes := slopes(report, name)) and (their_slopes := slopes(report, other)):
        growth = compared(our_slopes, their_slopes, "is lower", "is higher", "cannot be told from the other's")
        text += f" Its slope {growth}."
    return text
