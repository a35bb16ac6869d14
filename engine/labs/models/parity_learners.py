"""Sparse parity, and its learners. Each takes some of a parity's samples, and answers a number for each test input."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Floats, Ints
from levinscope.engine.labs.models.net_posterior import Chain
from levinscope.engine.labs.models.shallow_net import (
    OUTPUT_ROW,
    Scratch,
    Singles,
    descend,
    outputs_of,
    prior_weights,
    with_bias,
)
from levinscope.engine.labs.seeds import Trial

TESTS = 500
RIDGE = 0.01
BLOCK = 256  # columns of a Gram matrix that are factored between yields
BATCH, STEPS_A_SLICE = 16, 2000
# A seed has a stream of random numbers for each of these.
_SECRET, _SAMPLES, _TESTS, _LEARNER, _LABELS = range(5)


class Samples(NamedTuple):
    x: Singles  # an input of ±1 in each row
    y: Singles


@dataclass(frozen=True)
class Parity:
    """The product of k of the d inputs. The seed picks which, and the samples, which are the same for all learners."""

    d: int
    k: int
    seed: int
    shuffled: bool = False  # whether the samples' labels are dealt out at random

    @property
    def secret(self) -> Ints:
        return self.rng(_SECRET).choice(self.d, self.k, replace=False)

    def rng(self, stream: int = _LEARNER) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.d, stream])

    def samples(self, count: int) -> Samples:
        """More samples begin with the fewer."""
        x, y = self._drawn(count, _SAMPLES)
        return Samples(x, self.rng(_LABELS).permutation(y) if self.shuffled else y)

    def tests(self) -> Samples:
        return self._drawn(TESTS, _TESTS)

    def _drawn(self, count: int, stream: int) -> Samples:
        x = (self.rng(stream).random((count, self.d), np.float32) < 0.5).astype(np.float32) * 2 - 1
        return Samples(x, x[:, self.secret].prod(axis=1))


Learner = Callable[[Parity, int], Trial[Singles]]


def with_shuffled_labels(learner: Learner) -> Learner:
    return lambda parity, count: learner(replace(parity, shuffled=True), count)


def counting(parity: Parity, count: int) -> Trial[Singles]:
    """It strikes out the parities of k bits that a sample contradicts, and answers 0 unless just one is left."""
    left = np.array(list(combinations(range(parity.d), parity.k)))
    for x, y in zip(*parity.samples(count), strict=True):
        left = left[x[left].prod(axis=1) == y]
    yield None
    return parity.tests().x[:, left[0]].prod(axis=1) if len(left) == 1 else np.zeros(TESTS, np.float32)


@dataclass(frozen=True)
class KernelRidge:
    """Ridge regression, which is also the posterior mean of a Gaussian process."""

    kernel: Callable[[Floats], Floats]  # of two inputs' overlap, x·y/d

    def __call__(self, parity: Parity, count: int) -> Trial[Singles]:
        from scipy.linalg import solve_triangular  # slow to import, and the labs are listed at launch

        (x, y), d = parity.samples(count), parity.d
        by_overlap = self.kernel(np.arange(-d, d + 1) / d).astype(np.float32)

        def gram(a: Singles, b: Singles) -> Singles:
            return by_overlap[(a @ b.T).astype(np.intp) + d]

        # Cholesky's factor, some columns at a time, since all at once would take too long between yields.
        factor = np.zeros((count, count), np.float32)
        for start in range(0, count, BLOCK):
            block = slice(start, start + BLOCK)
            columns = gram(x[start:], x[block]) - factor[start:, :start] @ factor[block, :start].T
            columns += RIDGE * np.eye(*columns.shape, dtype=np.float32)
            factor[start:, block] = columns @ np.linalg.inv(np.linalg.cholesky(columns[:BLOCK])).T
            yield None
        dual = solve_triangular(factor, solve_triangular(factor, y, lower=True), lower=True, trans="T")
        answers: Singles = gram(parity.tests().x, x) @ dual
        return answers


@dataclass(frozen=True)
class Sgd:
    """Minibatch SGD with weight decay. It goes through the samples again and again for `steps` steps, or else once."""

    steps: int | None
    width: int = 64
    rate: float = 0.1
    decay: float = 0.01
    frozen: bool = False  # whether the hidden weights stay as they were drawn

    def __call__(self, parity: Parity, count: int) -> Trial[Singles]:
        (x, y), d, rng = parity.samples(count), parity.d, parity.rng()
        # As is usual for SGD, the weights are scaled by their fan-in, and the inputs are not.
        weights, inputs = prior_weights(d, self.width, rng), with_bias(x, 1)
        weights[:OUTPUT_ROW] *= d**-0.5
        weights[OUTPUT_ROW] *= self.width**-0.5
        order = np.arange(count)
        if self.steps:
            passes = np.tile(order, (self.steps * BATCH // count + 1, 1))
            order = rng.permuted(passes, axis=1).ravel()[: self.steps * BATCH]
        scratch, first_row = Scratch.for_batches(BATCH, weights), d + 1 if self.frozen else 0
        for start in range(0, len(order), BATCH * STEPS_A_SLICE):
            rows = order[start : start + BATCH * STEPS_A_SLICE]
            descend(weights, inputs[rows], y[rows], float(self.rate), float(self.decay), first_row, scratch)
            yield None
        with np.errstate(all="ignore"):  # at too high a rate the weights overflow, and no answer is right
            return outputs_of(weights, with_bias(parity.tests().x, 1))


@dataclass(frozen=True)
class Posterior:
    """The mean output of a Bayesian net, over draws from its posterior."""

    width: int
    trajectories: int
    frozen: bool = False  # whether the hidden weights stay as they were drawn
    told: bool = False  # whether the chain starts from a net that computes the parity, and not from the prior

    def __call__(self, parity: Parity, count: int) -> Trial[Singles]:
        chain = Chain.from_prior(parity.d, self.width, parity.rng(), self.frozen)
        if self.told:
            yield from tell(chain, parity)
        draws = yield from chain.sample(*parity.samples(count), parity.tests().x, self.trajectories)
        mean: Singles = draws.mean(axis=0)
        return mean


def tell(chain: Chain, parity: Parity) -> Trial[None]:
    """Gives a chain a net that computes the parity: one that was sampled on just the inputs that matter."""
    x = np.array(list(product((-1, 1), repeat=parity.k)), np.float32).repeat(8, axis=0)
    small = Chain.from_prior(parity.k, chain.weights.shape[1], chain.rng)
    yield from small.sample(x, x.prod(axis=1), x, 100)
    chain.weights[:] = 0
    chain.weights[parity.secret] = small.weights[: parity.k] * (parity.d / parity.k) ** 0.5
    chain.weights[parity.d :] = small.weights[parity.k :]
