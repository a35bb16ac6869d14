"""The small ReLU nets that the labs train, with their gradients written out."""

from collections.abc import Sequence
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]


class Network:
    """A layer takes its input in patches of its own fan-in, with the same weights for each.

    So a first layer as wide as the input makes an ordinary net, and narrower ones make a convolutional tree.
    """

    def __init__(self, shapes: Sequence[tuple[int, int]], rng: np.random.Generator, dtype: Any = np.float32) -> None:
        self.weights = [(rng.standard_normal(shape) / np.sqrt(shape[0])).astype(dtype) for shape in shapes]
        self.biases = [np.zeros(shape[1], dtype) for shape in shapes]
        self._moments = [(np.zeros_like(each), np.zeros_like(each)) for each in self.parameters]
        self.steps = 0

    @property
    def parameters(self) -> list[Array]:
        return [*self.weights, *self.biases]

    def _forward(self, x: Array) -> tuple[list[Array], Array]:
        inputs: list[Array] = []
        for weights, bias in zip(self.weights, self.biases, strict=True):
            inputs.append((np.maximum(x, 0) if inputs else x).reshape(-1, len(weights)))
            x = inputs[-1] @ weights + bias
        return inputs, x

    def activations(self, x: Array) -> list[Array]:
        """What each hidden layer puts out, as one row for each input."""
        return [patches.reshape(len(x), -1) for patches in self._forward(x)[0][1:]]

    def accuracy(self, x: Array, labels: Array) -> float:
        return float((self._forward(x)[1].argmax(axis=1) == labels).mean())

    def gradients(self, x: Array, labels: Array) -> tuple[float, list[Array]]:
        """The mean cross-entropy, and its gradient for each of `parameters`."""
        inputs, scores = self._forward(x)
        scores = np.maximum(scores - scores.max(axis=1, keepdims=True), -40)  # lower would give slow subnormals
        error = np.exp(scores)
        error /= error.sum(axis=1, keepdims=True)
        rows = np.arange(len(labels))
        loss = -np.log(error[rows, labels]).mean()
        error[rows, labels] -= 1
        error /= len(labels)
        of_weights: list[Array] = []
        of_biases: list[Array] = []
        for layer in reversed(range(len(inputs))):
            error = error.reshape(len(inputs[layer]), -1)
            of_weights.insert(0, inputs[layer].T @ error)
            of_biases.insert(0, error.sum(axis=0))
            if layer:
                error = error @ self.weights[layer].T * (inputs[layer] > 0)
        return float(loss), [*of_weights, *of_biases]

    def sgd(self, x: Array, labels: Array, rate: float) -> None:
        for parameter, gradient in zip(self.parameters, self.gradients(x, labels)[1], strict=True):
            parameter -= rate * gradient

    def adam(self, x: Array, labels: Array, rate: float, decay: float = 0) -> float:
        """One step of AdamW. Gives the loss before it."""
        loss, gradients = self.gradients(x, labels)
        self.steps += 1
        size = rate * (1 - 0.98**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for parameter, gradient, (mean, square) in zip(self.parameters, gradients, self._moments, strict=True):
            mean += 0.1 * (gradient - mean + 1e-20)
            square += 0.02 * (gradient * gradient - square + 1e-20)
            parameter -= size * mean / (np.sqrt(square) + 1e-8) + rate * decay * parameter
        return loss
