"""The lossy climb on examples of one vector, such as a table's rows: chains that anneal layered nets."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.errors import InputError
from levinscope.engine.slim.climb import lossy_walk as w
from levinscope.engine.slim.climb.climber import Chain, Climber, Effort, Outcome, Scored, Turn
from levinscope.engine.slim.climb.confirm import confirmed, time_limit_for
from levinscope.engine.slim.climb.draft import Draft
from levinscope.engine.slim.climb.lossy_annealing import anneal_layers
from levinscope.engine.slim.climb.lossy_code import sample_of
from levinscope.engine.slim.climb.lossy_layers import DAMAGED, as_numbers, layers_of
from levinscope.engine.slim.climb.lossy_wiring import wired
from levinscope.engine.slim.climb.task_lists import packed
from levinscope.engine.slim.tasks import NetTask

TURN_WORK = 40_000_000  # examples visited
SLICES = 16  # of a turn, each with a temperature of its own
SPARE = 3  # hidden neurons that a turn may grow
Numbers = tuple[float, ...]


class Attempt(NamedTuple):
    """One cooling, and the best net that its chain has met in this or any earlier one."""

    done: float = 0  # turns
    turns: float = 0
    thrift: float = 1  # at its start
    heat: float = 1
    least_bits: float = 1e300
    layers: Numbers = ()
    best: Numbers = ()

    def chain(self, draft: Draft) -> Chain:
        return Chain(draft, (*self[:5], len(self.layers), *self.layers, *self.best))

    def schedule(self, turn_done: float) -> tuple[float, float]:
        """The temperature, and the thrift. Connections are cheap at first, so the net grows before it shrinks."""
        progress = (self.done + turn_done) / self.turns
        return self.heat * min(1, 2 * (1 - progress)), self.thrift ** max(0, 1 - progress / 0.7)


def attempt_of(chain: Chain) -> Attempt:
    if not chain.memory:
        return Attempt()
    if len(chain.memory) < 6 or not np.isfinite(chain.memory).all() or min(chain.memory[:6]) < 0:
        raise InputError(DAMAGED)
    done, turns, thrift, heat, least_bits, size, *rest = chain.memory
    return Attempt(done, turns, thrift, heat, least_bits, tuple(rest[: int(size)]), tuple(rest[int(size) :]))


def suits_layers(task: NetTask) -> bool:
    """Whether there are inputs, and each example is one vector without a time limit of its own."""
    plain = task.encoding or all(len(each.inputs) == 1 and each.time_limit is None for each in task.examples)
    return bool(plain and task.inputs and task.outputs)


class LayeredClimber(Climber):
    """The annealer only proposes. Spread runs each net that is handed out, and says which examples it solves."""

    def __init__(self, task: NetTask, test: NetTask | None = None, whole_matrix: bool = False) -> None:
        super().__init__(task, test, whole_matrix)
        self.examples, self.in_group = packed(task.examples), task.output_group is not None
        self.sample = sample_of(self.examples.vectors, self.examples.wanted, self.in_group)

    def compile(self) -> None:
        anneal_layers(self.sample, layers_of(self.sample, ()), w.walk_of(0, len(self.task.examples)), 0)
        confirmed(self.task, self._draft(()), self.examples, 1)

    def take(self, turn: Turn) -> Iterator[Outcome | None]:
        attempt = attempt_of(turn.chains[turn.number])
        if attempt.done >= attempt.turns:
            attempt = self._next_attempt(turn, attempt)
        layers, walk = layers_of(self.sample, attempt.layers, SPARE), w.walk_of(turn.seed, len(self.task.examples))
        net_bits = None
        for done in range(1, SLICES + 1):
            walk.schedule[:] = attempt.schedule(done / SLICES)
            net, mistakes = anneal_layers(self.sample, layers, walk, TURN_WORK * done // SLICES)
            if (bits := round(float(net + mistakes), 6)) < attempt.least_bits:
                attempt, net_bits = attempt._replace(least_bits=bits, best=as_numbers(self.sample, layers)), float(net)
        attempt = attempt._replace(done=attempt.done + 1, layers=as_numbers(self.sample, layers))
        found, effort = None, Effort(int(walk.counts[w.MOVES]))
        if net_bits is not None and (not turn.best or attempt.least_bits < turn.best.cost):
            found, ticks = self._scored(attempt, round(net_bits, 6))
            effort += Effort(episodes=len(self.task.examples), ticks=ticks)
        yield Outcome(attempt.chain(self._draft(attempt.layers)), found, effort)

    def _next_attempt(self, turn: Turn, last: Attempt) -> Attempt:
        """It starts from nothing or from a good net. Short and long attempts get about equal shares of the time."""
        random = np.random.default_rng(turn.seed)
        start, length, thrift, heat = random.random(4).tolist()
        leader = min(map(attempt_of, turn.chains), key=lambda each: each.least_bits)
        layers = () if start < 0.25 else last.best if start < 0.4 else leader.best
        if start > 0.8:
            layers = self._shaken(layers, random)
        turns = min(int(1 / (1 - length)), 1 + turn.round // 2)
        return last._replace(done=0, turns=turns, thrift=0.1**thrift, heat=0.5 + heat, layers=layers)

    def _shaken(self, numbers: Numbers, random: np.random.Generator) -> Numbers:
        """Keeps only the directions of the hidden neurons, which are the slowest part of a net to find."""
        layers, outputs = layers_of(self.sample, numbers), len(self.sample.wanted)
        layers.weight[:outputs, : self.frame.inputs], layers.bias[:outputs] = 0, self.sample.grid / 2
        layers.weight[:outputs] = np.sign(layers.weight[:outputs]) * random.choice([-1, 1], layers.weight.shape[1])
        layers.bias[outputs:] += random.integers(-1, 2, len(layers.fan_out))
        layers.sharpness[0] = 0
        return as_numbers(self.sample, layers)

    def _draft(self, numbers: Numbers) -> Draft:
        return wired(self.frame, self.sample, layers_of(self.sample, numbers), self.in_group)

    def _scored(self, attempt: Attempt, net_bits: float) -> tuple[Scored, int]:
        draft, cost = self._draft(attempt.best), attempt.least_bits
        solved, _, ticks = confirmed(self.task, draft, self.examples, limit := time_limit_for(draft, 2))
        mistakes = max(0.0, round(cost - net_bits, 6))
        return Scored(draft, cost, net_bits, float(solved.mean()), bool(solved.all()), limit, mistakes), ticks
