"""From a layered net to a SLIM net that gives the same answers, with as few connections as its thresholds allow."""

import math

import numpy as np

from levinscope.engine.core.jit import Flags, Floats
from levinscope.engine.slim.climb.draft import BIAS, Draft, Frame, draft_of
from levinscope.engine.slim.climb.lossy_code import Sample
from levinscope.engine.slim.climb.lossy_layers import Layers

FARTHEST = 16  # units from its centre: up to there, no measurement can leave a group without a winner


def wired(frame: Frame, sample: Sample, layers: Layers, in_group: bool) -> Draft:
    """The hidden neurons fire in the first step, and the outputs answer in the second."""
    inputs, outputs = frame.inputs, len(sample.wanted)
    rows = np.column_stack([layers.bias, layers.weight])  # by target: the bias, and then the weights
    measured = np.zeros(rows.shape[1], bool)
    measured[1 : 1 + inputs] = sample.variance[:-1] > 0
    for neuron, row in enumerate(rows[outputs:]):
        if row[0] > 0 and not row[measured].any():  # its opposite needs no bias
            row *= -1
            rows[:outputs, 0] += rows[:outputs, 1 + inputs + neuron]
            rows[:outputs, 1 + inputs + neuron] *= -1
    worst = _least_totals(rows[:outputs], measured)
    moved = rows[:, 1 : 1 + inputs] @ sample.centre
    rows[:, 0] -= moved
    rows[:, 1 : 1 + inputs] /= sample.unit
    if sample.grouped:
        answers = _contest(rows[:outputs], 0.5 - worst.max())
    elif in_group and frame.outputs == 2:
        answers = _duel(rows[0])
    else:
        answers = np.array([_gate(row, measured) for row in rows[:outputs]])
    hidden = [_gate(row, measured) for row in rows[outputs:]]
    sources = np.append(np.arange(1 + inputs), frame.first_hidden + np.arange(len(hidden)))
    wires = [
        (sources[place], frame.first_output + target, row[place])
        for target, row in enumerate([*answers, *hidden])
        for place in np.flatnonzero(row)
    ]
    clock = frame.first_hidden + len(hidden)
    halting = [(BIAS, clock, 1.0), (clock, frame.halt, 1.0)] if hidden else [(BIAS, frame.halt, 1.0)]
    return draft_of(frame, wires + halting)


def _gate(row: Floats, measured: Flags) -> Floats:
    """Moves the threshold from 0 to 0.5. Where the total is a whole number, small weights can replace a bias."""
    if row[measured].any():
        return np.append(row[0] + 0.5, row[1:])
    least = math.ceil(-row[0])
    if least < 1:
        return np.append(1 - least, row[1:])
    denominator = 1
    while math.ceil(denominator / 2 / least) * (least - 1) >= denominator / 2:
        denominator *= 2
    return np.append(0, row[1:] * math.ceil(denominator / 2 / least) / denominator)


def _duel(row: Floats) -> Floats:
    """Of two classes, one has only a bias, and wins unless the other's total passes that."""
    answers, scale = np.zeros((2, len(row))), 2.0 ** max(0, math.ceil(math.log2(0.5 / abs(row[0]))))
    usual = int(row[0] > 0)
    answers[usual, 0], answers[1 - usual, 1:] = abs(row[0]), -np.sign(row[0]) * row[1:]
    return answers * scale


def _least_totals(rows: Floats, measured: Flags) -> Floats:
    falls = np.where(measured, -FARTHEST * np.abs(rows), np.minimum(rows, 0))
    return np.asarray(rows[:, 0] + falls[:, 1:].sum(axis=1))


def _contest(rows: Floats, needed: float) -> Floats:
    """Raises all classes alike, so that one always reaches 0.5; if it can, by just enough to cancel a bias."""
    rise = min((-bias for bias in rows[:, 0] if -bias >= needed), default=math.ceil(needed))
    biases, constant = rows[:, 0] + rise, np.flatnonzero(~rows[:, 1:].any(axis=1))
    biases[sorted(constant, key=lambda output: -biases[output])[1:]] = 0  # they could never win
    return np.column_stack([biases, rows[:, 1:]])
