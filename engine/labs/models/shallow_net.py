"""A ReLU net with one hidden layer and one output, in kernels: SGD's steps, and the sampler's trajectories.

All of its weights are in one array, with a column for each hidden neuron. The last row leads to the output,
and the others come from the inputs, of which the last is a constant that makes a bias.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from levinscope.engine.core.jit import Kernel, jitable

Singles = NDArray[np.float32]
OUTPUT_ROW = -1


class Scratch(NamedTuple):
    """Room for a pass forward and back through the net, since kernels allocate nothing."""

    hidden: Singles
    outputs: Singles
    gradient: Singles

    @classmethod
    def for_batches(cls, size: int, weights: Singles) -> "Scratch":
        return cls(np.zeros((size, weights.shape[1]), np.float32), np.zeros(size, np.float32), np.zeros_like(weights))


def prior_weights(d: int, width: int, rng: np.random.Generator) -> Singles:
    return rng.standard_normal((d + 2, width), np.float32)


def with_bias(x: Singles, scale: float) -> Singles:
    """What the net is given for each row of x: that row times `scale`, and then a 1."""
    return np.column_stack([x * scale, np.ones(len(x), np.float32)])


def features(weights: Singles, inputs: Singles) -> Singles:
    hidden: Singles = np.maximum(inputs @ weights[:OUTPUT_ROW], 0)
    return hidden


def outputs_of(weights: Singles, inputs: Singles) -> Singles:
    outputs: Singles = features(weights, inputs) @ weights[OUTPUT_ROW]
    return outputs


@jitable
def _multiply(left: Singles, right: Singles, product: Singles) -> None:
    """The product of two matrices, which numba's `dot` cannot take in a kernel. Four terms at once save stores."""
    rows, terms = left.shape
    for row in range(rows):
        for column in range(product.shape[1]):
            product[row, column] = 0
        for four in range(terms // 4):
            term = 4 * four
            a, b, c, d = left[row, term], left[row, term + 1], left[row, term + 2], left[row, term + 3]
            for column in range(product.shape[1]):
                first = a * right[term, column] + b * right[term + 1, column]
                product[row, column] += first + (c * right[term + 2, column] + d * right[term + 3, column])
        for term in range(terms - terms % 4, terms):
            a = left[row, term]
            for column in range(product.shape[1]):
                product[row, column] += a * right[term, column]


@jitable
def _forward(weights: Singles, inputs: Singles, scratch: Scratch) -> None:
    hidden, outgoing = scratch.hidden, weights[OUTPUT_ROW]
    _multiply(inputs, weights[:OUTPUT_ROW], hidden)
    for sample in range(hidden.shape[0]):
        total = np.float32(0)
        for neuron in range(hidden.shape[1]):
            total += max(hidden[sample, neuron], np.float32(0)) * outgoing[neuron]
        scratch.outputs[sample] = total


@jitable
def _backward(weights: Singles, inputs: Singles, scratch: Scratch) -> None:
    """Fills in the gradient, once each of the `outputs` has been replaced by the loss's slope with respect to it."""
    hidden, slopes, gradient = scratch
    outgoing, of_outgoing = weights[OUTPUT_ROW], gradient[OUTPUT_ROW]
    of_outgoing[:] = 0
    for sample in range(hidden.shape[0]):
        for neuron in range(hidden.shape[1]):
            slope = slopes[sample] * np.float32(hidden[sample, neuron] > 0)
            of_outgoing[neuron] += slope * hidden[sample, neuron]
            hidden[sample, neuron] = slope * outgoing[neuron]
    _multiply(inputs.T, hidden, gradient[:OUTPUT_ROW])


@jitable
def _add(target: Singles, factor: float, source: Singles, first_row: int) -> None:
    single = np.float32(factor)
    for row in range(first_row, target.shape[0]):
        into, added = target[row], source[row]
        for neuron in range(len(into)):
            into[neuron] += single * added[neuron]


@Kernel
def descend(
    weights: Singles, inputs: Singles, labels: Singles, rate: float, decay: float, first_row: int, scratch: Scratch
) -> None:
    """SGD on the hinge loss, a step for each whole batch of the inputs. Rows before `first_row` are frozen."""
    size = len(scratch.outputs)
    for start in range(0, len(labels) - size + 1, size):
        batch = inputs[start : start + size]
        _forward(weights, batch, scratch)
        for sample in range(size):
            label = labels[start + sample]
            scratch.outputs[sample] = -label if label * scratch.outputs[sample] < 1 else 0
        _backward(weights, batch, scratch)
        _add(weights, -rate * decay, weights, first_row)
        _add(weights, -rate / size, scratch.gradient, first_row)


@Kernel
def leapfrog(
    weights: Singles,
    momenta: Singles,
    inputs: Singles,
    targets: Singles,
    precision: float,
    step: float,
    steps: int,
    first_row: int,
    scratch: Scratch,
) -> None:
    """Hamilton's equations, for the potential ½ |weights|² + ½ precision |outputs − targets|²."""
    for done in range(steps + 1):
        _forward(weights, inputs, scratch)
        for sample in range(len(targets)):
            scratch.outputs[sample] -= targets[sample]
        _backward(weights, inputs, scratch)
        kick = step if 0 < done < steps else step / 2
        _add(momenta, -kick * precision, scratch.gradient, first_row)
        _add(momenta, -kick, weights, first_row)
        if done < steps:
            _add(weights, step, momenta, first_row)
