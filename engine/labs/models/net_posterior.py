"""A Bayesian net with one hidden layer: its prior, the kernel of that prior, and a sampler of its posterior.

Every weight is a standard normal, the inputs are divided by √d, and the output is multiplied by GAIN / width. That is
the mean-field scaling, and a strong prior: a net drawn from it is nearly silent, so one that fits the labels needs
weights that the prior finds large, and the likeliest is the one that needs least of them. The labels' noise has the
variance NOISE / width, which keeps the balance of prior and data the same at every width.
"""

import math
from dataclasses import dataclass

import numpy as np

from levinscope.engine.core.jit import Floats
from levinscope.engine.labs.models.shallow_net import (
    Scratch,
    Singles,
    features,
    leapfrog,
    outputs_of,
    prior_weights,
    with_bias,
)
from levinscope.engine.labs.seeds import Trial

GAIN, NOISE = 0.3, 0.1
LEAPS = 50  # leapfrog steps in a trajectory
SLICE, OVERHEAD = 5_000_000, 50_000  # weights times samples: between yields, and what a trajectory costs besides
ACCEPTED = 0.65  # the share of trajectories at which the step size is aimed


def nngp(overlap: Floats) -> Floats:
    """The covariance of one neuron's contribution at two inputs, given their overlap x·y/d: the arc-cosine kernel."""
    cosine = np.clip((overlap + 1) / 2, -1, 1)  # with the bias, both inputs have the squared length 2
    covariance: Floats = (np.sqrt(1 - cosine**2) + (np.pi - np.arccos(cosine)) * cosine) / np.pi
    return covariance


def inputs_for(x: Singles) -> Singles:
    return with_bias(x, x.shape[1] ** -0.5)


@dataclass
class Chain:
    """Hamiltonian Monte Carlo. Metropolis's test makes up for the leapfrog's error, so no step size biases it."""

    weights: Singles
    rng: np.random.Generator
    first_row: int = 0  # the rows of weights before it are frozen

    @classmethod
    def from_prior(cls, d: int, width: int, rng: np.random.Generator, frozen: bool = False) -> "Chain":
        return cls(prior_weights(d, width, rng), rng, d + 1 if frozen else 0)

    @property
    def scale(self) -> float:
        return GAIN / int(self.weights.shape[1])

    @property
    def noise_variance(self) -> float:
        return NOISE / int(self.weights.shape[1])

    def sample(self, x: Singles, labels: Singles, asked: Singles, trajectories: int) -> Trial[Singles]:
        """The outputs at the inputs `asked`, in a row for each draw from the posterior.

        The first half of the trajectories is for settling and for tuning the step size, and gives no draws.
        """
        inputs, asked = inputs_for(x), inputs_for(asked)
        targets, precision = labels / self.scale, self.scale**2 / self.noise_variance
        scratch = Scratch.for_batches(len(labels), self.weights)
        step, draws = 0.3 / math.sqrt(1 + len(labels) * GAIN**2 / NOISE), []
        between_yields = 1 + SLICE // (self.weights.size * len(labels) + OVERHEAD)

        def energy(weights: Singles, momenta: Singles) -> float:
            misfit = _squares(outputs_of(weights, inputs) - targets)
            return (_squares(weights) + _squares(momenta) + precision * misfit) / 2

        for done in range(trajectories):
            weights, momenta = self.weights.copy(), self.rng.standard_normal(self.weights.shape, np.float32)
            before = energy(weights, momenta)
            varied = step * self.rng.uniform(0.7, 1.3)  # or some direction could swing back to where it was
            with np.errstate(all="ignore"):  # a trajectory that flies off is just rejected
                leapfrog(weights, momenta, inputs, targets, precision, varied, LEAPS, self.first_row, scratch)
                fall = before - energy(weights, momenta)
            chance = math.exp(min(fall, 0)) if math.isfinite(fall) else 0
            if self.rng.random() < chance:
                self.weights = weights
            if done < trajectories // 2:
                step *= math.exp((chance - ACCEPTED) / math.sqrt(4 + done / 2))
            else:
                draws.append(self.scale * outputs_of(self.weights, asked))
            if done % between_yields == 0:
                yield None
        return np.array(draws)

    def exact_if_frozen(self, x: Singles, labels: Singles, asked: Singles) -> tuple[Floats, Floats]:
        """The outputs' mean and standard deviation. With frozen hidden weights, this is Bayesian linear regression."""
        known, new = (self.scale * features(self.weights, inputs_for(each)).astype(float) for each in (x, asked))
        covariance = np.linalg.inv(np.eye(known.shape[1]) + known.T @ known / self.noise_variance)
        return new @ covariance @ known.T @ labels / self.noise_variance, np.sqrt((new @ covariance * new).sum(axis=1))


def _squares(numbers: Singles) -> float:
    return float(np.square(numbers, dtype=float).sum())
