"""Learners that tell the class of a hierarchy's inputs from examples, and the trial that scores them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from levinscope.engine.labs.models.grammar import Examples, Grammar, random_grammar, uncorrelated_grammar
from levinscope.engine.labs.network import Array, Network
from levinscope.engine.labs.seeds import Trial

GOOD = 0.1  # the test error at which a grammar counts as learnt
TEST_SAMPLES = 1000
BATCH, RATE, FITTED_LOSS = 128, 0.01, 0.01
CHANNELS_PER_SYMBOL, SHALLOW_UNITS_PER_SYMBOL = 8, 64
STEPS_BETWEEN_YIELDS = 20


def one_hot(inputs: Array, m: int) -> Array:
    """Each symbol as m numbers, with a mean of 0 and a variance near 1."""
    codes = ((np.eye(m) - 1 / m) * m**0.5).astype(np.float32)
    return np.asarray(codes.take(inputs, axis=0)).reshape(len(inputs), -1)


def tree_net(levels: int, m: int, width: int, rng: np.random.Generator) -> Network:
    """A convolutional net with a hidden layer for each level, which joins neighbours two by two."""
    return Network([(2 * m, width), *[(2 * width, width)] * (levels - 1), (width, m)], rng)


def deep_error(training: Examples, test: Examples, m: int, steps: int, rng: np.random.Generator) -> Trial[float]:
    levels = training.inputs.shape[1].bit_length() - 1
    return _net_error(tree_net(levels, m, CHANNELS_PER_SYMBOL * m, rng), training, test, m, steps, rng)


def shallow_error(training: Examples, test: Examples, m: int, steps: int, rng: np.random.Generator) -> Trial[float]:
    width = SHALLOW_UNITS_PER_SYMBOL * m
    net = Network([(training.inputs.shape[1] * m, width), (width, m)], rng)
    return _net_error(net, training, test, m, steps, rng)


def _net_error(
    net: Network, training: Examples, test: Examples, m: int, steps: int, rng: np.random.Generator
) -> Trial[float]:
    """Trains with Adam, until a running mean of the loss is small or the steps are used up."""
    loss = 1.0
    for step in range(steps):
        if step % STEPS_BETWEEN_YIELDS == 0:
            yield None
        batch = rng.integers(len(training.labels), size=BATCH)
        loss += 0.1 * (net.adam(one_hot(training.inputs[batch], m), training.labels[batch], RATE) - loss)
        if loss < FITTED_LOSS:
            break
    return 1 - net.accuracy(one_hot(test.inputs, m), test.labels)


def clustering_error(training: Examples, test: Examples, m: int, _steps: int, _: np.random.Generator) -> Trial[float]:
    """Pairs that go with the classes in the same way are taken for synonyms, and get one name, level by level.

    It uses nothing but the correlations of patches with the class, and takes no gradient.
    """
    known, symbols = len(training.labels), np.concatenate([training.inputs, test.inputs])
    while True:
        yield None
        pairs = symbols[:, ::2] * m + symbols[:, 1::2]
        patches = pairs.shape[1]
        counts = np.full((m * m, patches, m), 0.5)  # half a sighting each, for pairs that were never seen
        np.add.at(counts, (pairs[:known], np.arange(patches), training.labels[:, None]), 1)
        if patches == 1:
            return float((counts[:, 0].argmax(axis=1)[pairs[known:, 0]] != test.labels).mean())
        frequencies = counts / counts.sum(axis=2, keepdims=True)
        symbols = _clusters(frequencies.reshape(m * m, -1), m)[pairs]


def _clusters(points: Array, count: int) -> Array:
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to import, and every lab is loaded at launch

    return np.asarray(fcluster(linkage(points, "ward"), count, "maxclust") - 1)


class Learner(NamedTuple):
    """A way to learn, and the kind of grammar that it is given."""

    name: str
    error: Callable[[Examples, Examples, int, int, np.random.Generator], Trial[float]]
    grammar: Callable[[int, int, np.random.Generator], Grammar] = random_grammar

    def trial(self, levels: int, m: int, samples: int, steps: int, seed: int) -> Trial[float]:
        """The error on fresh examples. A seed has one grammar and one test set, whatever the number of samples."""
        rng = np.random.default_rng(seed)
        grammar = self.grammar(levels, m, rng)
        test = grammar.examples(TEST_SAMPLES, rng)
        return self.error(grammar.examples(samples, rng), test, m, steps, rng)


DEEP = Learner("deep", deep_error)
SHALLOW = Learner("shallow", shallow_error)
UNCORRELATED = Learner("deep, uncorrelated", deep_error, uncorrelated_grammar)
CLUSTERING = Learner("clustering", clustering_error)
