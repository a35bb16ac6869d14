"""The model y = θx + Gaussian noise: its Occam factor by integration, and its two-part code by rounding."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Floats
from levinscope.engine.labs.seeds import Trial

NEGLIGIBLE = 40  # nats below its peak, where an integrand no longer counts
POINTS = 401
DATA_SETS = 1000  # over which a code's length is averaged
BLOCK = 500_000  # random numbers between yields
# The code's θ lies in a range of this many σ, which is cut into equal cells. Their numbers do not depend on n.
RANGE = 100
CELLS = np.unique(np.round(2 ** np.arange(1, 18, 1 / 6)))


class Fit(NamedTuple):
    """All that the likelihood keeps of some data."""

    estimate: float  # the θ that fits best
    information: float  # the curvature of −ln likelihood, which is n/σ² where every x is 1

    def misfit(self, theta: Floats) -> Floats:
        """The nats by which each θ fits worse than the best."""
        return self.information * (theta - self.estimate) ** 2 / 2


def fitted(x: Floats, y: Floats, noise: float) -> Fit:
    return Fit(float(x @ y / (x @ x)), float(x @ x / noise**2))


def log_integral(log_integrand: Callable[[Floats], Floats], reach: float) -> float:
    """For a function with one peak within ±reach. The grid closes in until the peak takes up most of it."""
    low, high = -reach, reach
    while True:
        grid, step = np.linspace(low, high, POINTS, retstep=True)
        logs = log_integrand(grid)
        counting = np.flatnonzero(logs >= logs.max() - NEGLIGIBLE)
        if len(counting) > POINTS / 2:
            return float(np.logaddexp.reduce(logs) + math.log(step))
        low, high = grid[counting[0]] - step, grid[counting[-1]] + step


def penalty(fit: Fit, width: float) -> float:
    """−ln of the Occam factor under a Gaussian prior of that width, by integrating likelihood times prior."""
    reach = abs(fit.estimate) + 10 * width
    integral = log_integral(lambda theta: -fit.misfit(theta) - (theta / width) ** 2 / 2, reach)
    return math.log(width * math.sqrt(2 * math.pi)) - integral


def exact_penalty(fit: Fit, width: float) -> float:
    """The same in closed form."""
    variance = 1 / fit.information
    return math.log1p(width**2 / variance) / 2 + fit.estimate**2 / (2 * (width**2 + variance))


def flat_penalty(fit: Fit, reach: float) -> float:
    """The same under a uniform prior on ±reach, which must be far wider than the likelihood."""
    return math.log(2 * reach) - log_integral(lambda theta: -fit.misfit(theta), abs(fit.estimate) + 1000)


def precisions(noise: float) -> Floats:
    return np.asarray(RANGE * noise / CELLS)


def code_lengths(x: Floats, noise: float, rng: np.random.Generator) -> Trial[Floats]:
    """For each of the `precisions`, the mean bits of a two-part code beyond those of the data under their best fit.

    Each data set has a θ of its own. The code names the cell that holds its estimate, and then sends the data under
    the middle of that cell. θ keeps 5σ from the ends of the range, so that its estimate lies within.
    """
    spacing, nats, at_once = precisions(noise), np.zeros(len(CELLS)), max(1, BLOCK // len(x))
    for done in range(0, DATA_SETS, at_once):
        thetas = noise * rng.uniform(5, RANGE - 5, min(at_once, DATA_SETS - done))
        estimates = rng.normal(np.outer(thetas, x), noise) @ x[:, None] / (x @ x)
        errors = (estimates // spacing + 0.5) * spacing - estimates
        nats += (x @ x) * (errors**2).sum(axis=0) / (2 * noise**2)
        yield None
    return np.asarray(np.log2(CELLS) + nats / DATA_SETS / math.log(2))
