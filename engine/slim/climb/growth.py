"""Growing neurons for the examples that are still wrong, on a scaffold.

One step picks a wrong output of some example, and the weight that would mend it. It then looks for a direction along
which one stretch of the examples gains most from that weight: the more mended and the fewer spoilt, the better. One
neuron marks off each end of the stretch. Along almost any direction an example stands alone, so a step always gains.
"""

import numpy as np

from levinscope.engine.core.chance import below, draw
from levinscope.engine.core.jit import Flags, Floats, Kernel, jitable
from levinscope.engine.slim.climb.draft import BIAS, Draft, Frame, Wire, draft_of
from levinscope.engine.slim.climb.scaffold import Scaffold, threshold_between, units_of
from levinscope.engine.slim.spread import THRESHOLD

TRIES = 24  # changes to a direction, for each of its weights
MOST_WORK = 4_000_000  # in the search for one direction, in examples looked at
BINS = 256
FAILURES = 8  # in a row, after which the scaffold is taken not to tell the wrong examples from the others


class Growth:
    def __init__(
        self, frame: Frame, scaffold: Scaffold, draft: Draft, wanted: Flags, totals: Floats, seed: int, thrifty: bool
    ) -> None:
        """`totals` are those of the outputs as the draft halts, by example.

        A thrifty growth seeks the most gain for each connection, and the other kind the most in each step.
        """
        self._thrift = 1.0 if thrifty else 0.01
        self._frame, self._neurons, self._wanted, self._totals = frame, scaffold.neurons, wanted, totals.copy()
        self._wires, self._next = list[Wire](draft.wires), frame.first_hidden + draft.hidden
        self._units = units_of(scaffold.levels)
        self._levels = scaffold.levels * self._units[:, None]
        self._random, self._failures = np.random.default_rng(seed), 0
        self.work = 0

    @property
    def draft(self) -> Draft:
        return draft_of(self._frame, self._wires)

    @property
    def done(self) -> bool:
        return self._failures >= FAILURES or not self._wrong().any()

    def _wrong(self) -> Flags:
        return (self._totals >= THRESHOLD) != self._wanted  # type: ignore[no-any-return]

    def step(self) -> None:
        example, output = self._random.choice(np.argwhere(self._wrong()))
        totals, wanted = self._totals[:, output], self._wanted[:, output]
        weight = float(wanted[example]) - totals[example]  # totals are whole numbers
        gains = ((totals + weight >= THRESHOLD) == wanted).astype(float) - ((totals >= THRESHOLD) == wanted)
        levels, gains = np.ascontiguousarray(self._levels[:, gains != 0]), gains[gains != 0]
        direction = self._direction(levels, gains, self._levels[:, example])
        if not (ends := _best_stretch(_along(direction, levels), gains, self._thrift)):
            direction = self._random.integers(-(8 << self._failures), 8 << self._failures, len(levels)).astype(float)
            ends = _best_stretch(_along(direction, levels), gains, self._thrift)
        self._failures = 0 if ends else self._failures + 1
        if ends:
            self._mark_off(direction, ends, output, weight)

    def _direction(self, levels: Floats, gains: Floats, aim: Floats) -> Floats:
        """The better of two climbs: one from no weights, and one from those that point to the example."""
        tries, count, bins = min(TRIES * len(levels), MOST_WORK // len(gains)), len(gains), np.zeros(BINS)
        starts = [np.zeros(len(levels)), np.sign(2 * aim - levels.min(axis=1) - levels.max(axis=1))]
        worths = [
            _climb_direction(levels, gains, start, _along(start, levels), tries, self._seed(), self._thrift, bins)
            for start in starts
        ]
        self.work += 2 * tries * (count + BINS // 4) + self._levels.size + 50_000
        return starts[int(np.argmax(worths))]

    def _seed(self) -> int:
        return int(self._random.integers(2**62))

    def _mark_off(self, direction: Floats, ends: tuple[float, ...], output: int, weight: float) -> None:
        before, first, last, after = ends
        if np.isinf(before):  # one neuron that looks the other way needs no weight from the bias to the output
            direction, before, first, after = -direction, -after, -last, np.inf
        along = _along(direction, self._levels)
        for low, high, sent in ((before, first, weight), (last, after, -weight)):
            if np.isinf(high):
                continue
            factor, bias = (0.0, 1.0) if np.isinf(low) else threshold_between(low, high)
            weights = (factor * direction * self._units).tolist()
            self._wires += [(source, self._next, each) for source, each in zip(self._neurons, weights, strict=True)]
            self._wires += [(BIAS, self._next, bias), (self._next, self._frame.first_output + output, sent)]
            self._totals[:, output] += sent * (factor * along + bias >= THRESHOLD)
            self._next += 1


def _along(direction: Floats, levels: Floats) -> Floats:
    """Summed in order, which a matrix product on several threads is not."""
    return (direction[:, None] * levels).sum(axis=0)  # type: ignore[no-any-return]


def _best_stretch(along: Floats, gains: Floats, thrift: float) -> tuple[float, ...] | None:
    """The value before the stretch, its first, its last and the one after; None if no stretch gains."""
    order = np.argsort(along, kind="stable")
    values = along[order]
    apart = np.diff(values) > 1e-12 * np.abs(values).max()  # by more than rounding
    cuts = np.flatnonzero(np.r_[True, apart, True])
    sums = np.r_[0, np.cumsum(gains[order])][cuts]
    end = int(np.argmax(sums - np.minimum.accumulate(sums)))
    stretches = [
        (0, int(np.argmax(sums))),
        (int(np.argmin(sums)), len(sums) - 1),
        (int(np.argmin(sums[: end + 1])), end),
    ]
    worths = [(sums[b] - sums[a]) / neurons for (a, b), neurons in zip(stretches, (1, 1, 1 + thrift), strict=True)]
    if max(worths) <= 0:
        return None
    start, stop = cuts[list(stretches[int(np.argmax(worths))])]
    return tuple(np.r_[-np.inf, values, np.inf][[start, start + 1, stop, stop + 1]].tolist())


@Kernel
def _climb_direction(
    levels: Floats, gains: Floats, direction: Floats, along: Floats, tries: int, seed: int, thrift: float, bins: Floats
) -> float:
    """Changes whole weights by 1 while that does no harm, and gives what the direction is then worth."""
    best = -np.inf
    for attempt in range(tries + 1):
        bits = draw(seed, attempt)
        row, step = below(bits, len(direction)), (1 - 2 * (bits & 1)) * (attempt > 0)
        size = 3.0
        for place in range(len(direction)):
            weight = abs(direction[place] + step * (place == row))
            size += thrift * min(weight, 1 + weight / 8)
        worth = _binned_gain(along, levels[row], step, gains, thrift, bins) / size
        if worth >= best:
            best = worth
            direction[row] += step
            for example in range(len(along)):
                along[example] += step * levels[row, example]
    return best


@jitable
def _binned_gain(along: Floats, level: Floats, step: int, gains: Floats, thrift: float, bins: Floats) -> float:
    """About what `_best_stretch` finds for each neuron, without sorting."""
    low, high = np.inf, -np.inf
    for example in range(len(along)):
        value = along[example] + step * level[example]
        low, high = min(low, value), max(high, value)
    count = min(len(bins), 2 * len(along))
    scale = (count - 1) / max(high - low, 1e-9)
    for place in range(count):
        bins[place] = 0
    for example in range(len(along)):
        bins[max(0, min(count - 1, int((along[example] + step * level[example] - low) * scale)))] += gains[example]
    total = least = most = within = 0.0
    for place in range(count):
        total += bins[place]
        least, most, within = min(least, total), max(most, total), max(within, total - least)
    return max(most, total - least, within / (1 + thrift))
