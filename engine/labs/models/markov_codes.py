"""The bits of binary strings under a Markov chain, whose first `order` digits cost one bit each."""

import math

import numpy as np
from scipy.special import betaln, xlogy

from levinscope.engine.core.jit import Floats, Ints


def _counts(strings: Ints, order: int) -> tuple[Ints, Ints]:
    """How often a 0 and a 1 follow each context, with a row for each string and a column for each context."""
    count, length = strings.shape
    words = np.arange(count)[:, None]  # the string's number, then the context's digits, then the next digit
    for place in range(order + 1):
        words = 2 * words + strings[:, place : length - order + place]
    seen = np.bincount(words.ravel(), minlength=count << order + 1).reshape(count, -1, 2)
    return seen[..., 0], seen[..., 1]


def evidence_bits(strings: Ints, order: int) -> Floats:
    """−log₂ of the evidence, with a uniform prior on each chance. These are the lengths of a prefix code."""
    zeros, ones = _counts(strings, order)
    return np.asarray(order - betaln(zeros + 1, ones + 1).sum(axis=1) / math.log(2))


def best_fit_bits(strings: Ints, order: int) -> Floats:
    """The bits under the chances that suit each string best. This is no code, as a receiver lacks those chances."""
    zeros, ones = _counts(strings, order)
    nats = xlogy(zeros + ones, zeros + ones) - xlogy(zeros, zeros) - xlogy(ones, ones)
    return np.asarray(order + nats.sum(axis=1) / math.log(2))
