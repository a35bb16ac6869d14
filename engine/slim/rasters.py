"""An episode's rasters: the rows of its timeline, and its outputs step by step. Each shows every output."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.replay import Lane, Replay, reach
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.episode import Episode

MOST_LANES = 10
MOST_SPIKE_LANES = 24


class StepRow(NamedTuple):
    name: str
    is_output: bool
    levels: dict[int, float]  # by step


def use_lanes(replay: Replay[s.Activity], episode: Episode, most: int = MOST_LANES) -> list[Lane]:
    """The outputs' spikes, the sources' uses in at most that many rows, and a bar where a step ends."""
    circuit, first = episode.circuit, episode.circuit.wiring.first.tolist()
    senders = np.unique(circuit.source[replay.seen[: len(circuit.source)]]).tolist()
    rows = [
        Lane(_label(episode, group), range(first[group[0]], first[group[-1] + 1]), "runs")
        for group in _shared(senders, most)
    ]
    return [*output_lanes(episode), *rows, Lane("", [circuit.step_mark], "bar")]


def output_lanes(episode: Episode) -> list[Lane]:
    """An output that never fires has its row too, since silence is an answer."""
    groups = _shared(list(episode.circuit.outputs), MOST_SPIKE_LANES)
    return [_spike_lane(episode, group, "writes") for group in groups]


def spike_lanes(
    replay: Replay[s.Activity], episode: Episode, chosen: Collection[int] = (), most: int = MOST_SPIKE_LANES
) -> list[Lane]:
    """The outputs, then the others that fire. If those must share the `most` rows, the chosen ones have their own."""
    circuit, outputs = episode.circuit, set(episode.circuit.outputs)
    seen = np.flatnonzero(replay.seen[circuit.firing_mark(0) : circuit.step_mark]).tolist()
    firing = [neuron for neuron in seen if neuron not in outputs]
    own = [neuron for neuron in firing if len(firing) <= most or neuron in chosen]
    groups = [[neuron] for neuron in own] + _shared([neuron for neuron in firing if neuron not in own], most)
    rows = [_spike_lane(episode, group, "writes" if group[0] in chosen else "runs") for group in groups]
    return output_lanes(episode) + rows


def step_rows(replay: Replay[s.Activity], episode: Episode, tick: int, most: int) -> list[StepRow]:
    """The inputs and the outputs in the last steps that had ended by `tick`. A world's inputs are not recorded."""
    circuit, net, counts = episode.circuit, episode.net, replay.at(tick).counts
    last, start = int(counts[s.STEP]) - bool(counts[s.UNDER_WAY]), max(0, tick - reach(episode))
    ticks, marks = replay.log(start, tick).T
    ends = dict(zip(range(last, last - most, -1), ticks[marks == circuit.step_mark][::-1].tolist(), strict=False))
    steps = sorted(ends)
    given = {} if net.world else {step: s.levels(circuit.wiring, episode.vectors, step - 1) for step in steps}
    left = {step: set(marks[ticks == ends[step]].tolist()) for step in steps}
    inputs = [
        StepRow(net.neurons[n].name, False, {step: float(given[step][n]) for step in steps})
        for n in ([] if net.world else net.having("input"))
    ]
    return inputs + [
        StepRow(net.neurons[n].name, True, {step: float(circuit.firing_mark(n) in left[step]) for step in steps})
        for n in circuit.outputs
    ]


def _shared(neurons: list[int], most: int) -> list[list[int]]:
    share = max(1, -(-len(neurons) // most))
    return [neurons[start : start + share] for start in range(0, len(neurons), share)]


def _label(episode: Episode, neurons: list[int]) -> str:
    return "–".join(episode.net.names(dict.fromkeys([neurons[0], neurons[-1]])))


def _spike_lane(episode: Episode, neurons: list[int], kind: str) -> Lane:
    return Lane(_label(episode, neurons), [episode.circuit.firing_mark(neuron) for neuron in neurons], kind)
