"""The Random Hierarchy Model: a class is rewritten into a pair of symbols, and so is each of those, L times over.

Every level has m symbols, and the top level's are the classes. Each symbol has m rewrites, its synonyms, so each of
the m² pairs stands for exactly one symbol. Every string of 2^L symbols is then an input, and all are equally likely.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from levinscope.engine.labs.network import Array


class Examples(NamedTuple):
    inputs: Array  # a row of 2^L symbols for each example
    labels: Array


@dataclass(frozen=True)
class Grammar:
    rules: Array  # rules[level, symbol, synonym] is a pair of symbols of the next level down

    @property
    def levels(self) -> int:
        return len(self.rules)

    @property
    def symbols(self) -> int:
        return int(self.rules.shape[1])

    def derive(self, count: int, rng: np.random.Generator) -> list[Array]:
        """The symbols at each level of some random derivations, from the class down to the input."""
        layers = [rng.integers(self.symbols, size=(count, 1))]
        for level in self.rules:
            synonyms = rng.integers(self.symbols, size=layers[-1].shape)
            layers.append(level[layers[-1], synonyms].reshape(count, -1))
        return layers

    def examples(self, count: int, rng: np.random.Generator) -> Examples:
        """They are drawn independently, so an input may come twice."""
        classes, *_, inputs = self.derive(count, rng)
        return Examples(inputs, classes[:, 0])

    def information(self, places: Sequence[int]) -> float:
        """The mutual information, in bits, of the class and the input's symbols at these places.

        It is summed over all derivations, so it has no sampling error.
        """
        given_class = self._chances(0, sorted(places))
        ratio = given_class / given_class.mean(axis=0)
        bits = (given_class * np.log2(ratio, where=ratio > 0, out=np.zeros_like(ratio))).sum() / self.symbols
        return abs(round(float(bits), 13))  # the rest is rounding error

    def _chances(self, level: int, places: Sequence[int]) -> Array:
        """For each symbol of a level, the chance of each string that it may leave at these places below it."""
        if not places:
            return np.ones((self.symbols, 1))
        if level == self.levels:
            return np.eye(self.symbols)
        half = 2 ** (self.levels - level - 1)
        left = self._chances(level + 1, [place for place in places if place < half])
        right = self._chances(level + 1, [place - half for place in places if place >= half])
        rules = self.rules[level]
        joint: Array = np.einsum("skl,skr->slr", left[rules[..., 0]], right[rules[..., 1]]) / self.symbols
        return joint.reshape(self.symbols, -1)


def random_grammar(levels: int, m: int, rng: np.random.Generator) -> Grammar:
    """The pairs are dealt out at random. By chance, a symbol then favours some symbols on its left or right."""
    pairs = np.array([rng.permutation(m * m).reshape(m, m) for _ in range(levels)])
    return Grammar(np.stack(np.divmod(pairs, m), axis=-1))


def uncorrelated_grammar(levels: int, m: int, rng: np.random.Generator) -> Grammar:
    """Each level is a Latin square: a symbol's rewrites have every symbol once on the left, and once on the right.

    Changing one input then runs through all the classes, so even all the other inputs together tell nothing.
    """
    symbol, synonym = np.indices((m, m))

    def shuffled_square() -> Array:
        parents, left, right = (rng.permutation(m) for _ in range(3))
        return np.stack([left[synonym], right[(parents[symbol] + synonym) % m]], axis=-1)

    return Grammar(np.array([shuffled_square() for _ in range(levels)]))


def samples_by_length(levels: int, m: int) -> float:
    """An estimate for a learner that prefers short programs: the bits of the rules, over the bits of one label."""
    rule_bits = levels * m * m * 2 * math.log2(m)
    return rule_bits / math.log2(m)


def samples_by_correlation(levels: int, m: int) -> int:
    """n_c m^L, for n_c = m classes. From about here, what a patch tells of the class stands out from the noise."""
    return int(m * m**levels)
