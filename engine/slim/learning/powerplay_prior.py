"""How likely PowerPlay takes a task to be: by its inputs, and by how new its behaviour is."""

import random
from collections.abc import Sequence

import numpy as np

from levinscope.engine.core.jit import Floats, Ints
from levinscope.engine.slim.learning.invent import INPUTS
from levinscope.engine.slim.learning.repertoire import DRAWS, Vectors

ANOTHER_BIT = 0.25  # the chance that a vector with n on-bits gets one more
OLD_TASK = 0.1  # the chance that a draw is an earlier task's sequence, to be sped up
# The weights of one, two and three vectors. Short tasks teach their inputs to halt the net, after which those cannot
# begin a longer one.
LENGTHS = (1, 2, 8)
HARMONIC = sum(1 / rank for rank in range(1, DRAWS + 1))


def packed(vectors: Vectors) -> int:
    """A sequence as the one number that the kernel takes."""
    return sum(vector << INPUTS * place for place, vector in enumerate(vectors))


def random_vector(bits: int, rng: random.Random) -> int:
    return sum(1 << bit for bit in rng.sample(range(INPUTS), bits))


class Draws:
    """The sequences that one invention chooses from. They are drawn at random, and the nth has probability ∝ 1/n.

    Many sequences would serve for an invention. With equal probabilities, Levin search would pay for them all.
    """

    def __init__(self, seed: str, length: int, old: Sequence[Vectors]) -> None:
        self._rng, self._length, self._old = random.Random(seed), length, old
        self._drawn: list[Vectors] = []

    def __getitem__(self, place: int) -> Vectors:
        while len(self._drawn) <= place:
            self._drawn.append(self._draw())
        return self._drawn[place]

    @staticmethod
    def chance(place: int) -> float:
        return 1 / (HARMONIC * (place + 1))

    def _draw(self) -> Vectors:
        rng = self._rng
        if self._old and rng.random() < OLD_TASK:
            return rng.choice(self._old)
        (length,) = rng.choices(range(1, self._length + 1), LENGTHS[: self._length])
        vectors = tuple(self._vector() for _ in range(length))
        while vectors[-2:-1] == vectors[-1:]:  # the last vector is held in any case
            vectors = vectors[:-1]
        return vectors

    def _vector(self) -> int:
        bits = 1
        while bits < INPUTS and self._rng.random() < ANOTHER_BIT:
            bits += 1
        return random_vector(bits, self._rng)


def novelty(seen: Ints, kinds: int, power: float) -> Floats:
    """For each kind of behaviour, the factor on a candidate that shows it: 1 for the rarest, and less for others."""
    counts = 1.0 + np.bincount(seen, minlength=kinds)
    factors: Floats = (counts.min() / counts) ** power
    return factors
