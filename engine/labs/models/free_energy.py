"""Regression models with two parameters, and their free energy: −ln of the evidence, by quadrature.

Each model is y = a·g(b)·x + h(b) + noise. The inputs, the noise and the priors of a and b are all standard normal. The
truth is y = noise. The integral over a is Gaussian and has a closed form, which leaves one integral over b.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from levinscope.engine.core.jit import Floats

PARAMETERS = 2
NODES = 801
REACH = 10  # of the quadrature, in standard deviations of the prior


class Model(NamedTuple):
    name: str
    gain: Callable[[Floats], Floats]  # g
    offset: Callable[[Floats], Floats]  # h
    coefficient: float  # λ
    multiplicity: int  # m

    def multiplicity_term(self, n: Floats) -> Floats:
        """What Watanabe's formula adds to λ ln n."""
        return np.asarray(-(self.multiplicity - 1) * np.log(np.log(n)))


# The divergence from the truth is (a² + b²) / 2, a²b² / 2 and a²b⁴ / 2. For a product of powers, λ is one over the
# highest exponent, and m is how many parameters have that exponent.
MODELS = (
    Model("ax + b", np.ones_like, lambda b: b, 1, 1),
    Model("abx", lambda b: b, np.zeros_like, 1 / 2, 2),
    Model("ab²x", np.square, np.zeros_like, 1 / 4, 1),
)


class Sums(NamedTuple):
    """All that these models' likelihoods need to know of the samples."""

    n: int = 0
    x: float = 0
    y: float = 0
    xx: float = 0
    xy: float = 0

    def plus(self, xs: Floats, ys: Floats) -> "Sums":
        xx, xy = float(xs @ xs), float(xs @ ys)
        return Sums(self.n + len(xs), self.x + xs.sum(), self.y + ys.sum(), self.xx + xx, self.xy + xy)


def free_energy(model: Model, sums: Sums) -> float:
    """In nats, less the truth's own log loss on the same samples."""
    # The posterior has detail as fine as 1/√n round b = 0, so b is a sinh of evenly spaced nodes.
    scale = 1 / math.sqrt(sums.n)
    furthest = math.asinh(REACH / scale)
    nodes, spacing = np.linspace(-furthest, furthest, NODES, retstep=True)
    b, widths = scale * np.sinh(nodes), scale * np.cosh(nodes) * spacing
    gain, offset = model.gain(b), model.offset(b)
    precision, pull = 1 + gain**2 * sums.xx, gain * (sums.xy - offset * sums.x)
    over_a = (pull**2 / precision - np.log(precision)) / 2 + offset * sums.y - offset**2 * sums.n / 2
    log_prior = -(b**2 + math.log(2 * math.pi)) / 2
    return -float(logsumexp(over_a + log_prior, b=widths))
