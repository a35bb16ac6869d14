"""A stored net on some inputs, as a process that can be replayed."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from levinscope.engine.core.jit import Floats, Ints, Kernel
from levinscope.engine.core.jobs import Work, last
from levinscope.engine.core.replay import log_mark, played
from levinscope.engine.core.replayable import Replayable
from levinscope.engine.core.text import plain
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.formats import from_graph
from levinscope.engine.slim.layout import positions
from levinscope.engine.slim.net import Connection, Net, check_time_limit
from levinscope.engine.slim.spread import Activity
from levinscope.engine.slim.wiring import Wiring, wiring_of
from levinscope.engine.slim.worlds import WORLDS

LARGE = 100_000  # connections, with which a step is too slow without the compiler


class Status(StrEnum):
    RUNNING = auto()
    HALTED = auto()
    TIME_LIMIT = auto()
    WORLD_ENDED = auto()


@dataclass(frozen=True)
class EpisodeResult(Replayable["Episode"]):
    status: Status
    steps: int
    time: float
    outputs: list[int]
    fired: list[list[Hashable]]  # steps in which the same neurons fire may share one list
    trace: list[list[Hashable]]


@dataclass(frozen=True)
class EndedEpisode(EpisodeResult):
    """One in a world that says how it went."""

    ending: str


@Kernel
def advance_net(wiring: Wiring, activity: Activity, vectors: Floats, limit: float, until: int, log: Ints) -> int:
    counts, rows = activity.counts, 0
    wires, neurons = len(wiring.target), len(wiring.group)
    while counts[s.STATUS] == s.RUNNING and counts[s.TICK] < until:
        stop = counts[s.TICK] + 1 if len(log) else until
        if not s.proceed(wiring, activity, vectors, limit, stop, counts[s.FORCED :]):
            rows = log_mark(log, rows, counts[s.TICK], counts[s.WIRE] - 1)
        else:
            for place in range(counts[s.FIRED]):
                rows = log_mark(log, rows, counts[s.TICK], wires + activity.fired[place])
            rows = log_mark(log, rows, counts[s.TICK], wires + neurons)
    return rows


class Circuit:
    """A net made ready to run, which its episodes share.

    Marks: a wire's number for its use, then one for each neuron's firing, then one for the end of a step.
    """

    def __init__(self, net: Net) -> None:
        self.net = net
        self.wiring, self.listed = wiring_of(net)
        self.source: Ints = np.repeat(np.arange(len(net.neurons)), np.diff(self.wiring.first))
        self.step_mark = self.firing_mark(len(net.neurons))

    def firing_mark(self, neuron: int) -> int:
        return len(self.source) + neuron

    @cached_property
    def outputs(self) -> list[int]:
        return self.net.having("output")

    def connection(self, wire: int) -> Connection:
        return self.net.connections[int(self.listed[wire])]

    def wire_between(self, source: Hashable, target: Hashable) -> int | None:
        index, wiring = self.net.index, self.wiring
        if source not in index or target not in index:
            return None
        first, stop = wiring.first[index[source]], wiring.stop[index[source]]
        found = np.flatnonzero(wiring.target[first:stop] == index[target])
        return int(first + found[0]) if len(found) else None

    def wire_name(self, wire: int) -> str:
        return str(self.connection(wire))


def prepared(net: Net) -> Net:
    """The same net, with the slow parts of showing it done ahead. Any thread may call this."""
    positions(net)
    if len(net.connections) > LARGE:
        Episode(Circuit(net), net.first_inputs()).compile()
    return net


class Episode:
    """The `Process` of a net."""

    def __init__(self, circuit: Circuit, inputs: Iterable[Iterable[float]], time_limit: float | None = None) -> None:
        self.circuit, self.net = circuit, circuit.net
        self.inputs = self.net.first_inputs()[:1] if self.net.world else self.net.checked_vectors(inputs)
        self.time_limit = self.net.time_limit_for(self.inputs) if time_limit is None else time_limit
        check_time_limit(self.time_limit)
        self.vectors = np.array(self.inputs, np.float64)
        self.mark_count = circuit.step_mark + 1

    @property
    def compiled(self) -> bool:
        return advance_net.ready

    def compile(self) -> None:
        advance_net(self.circuit.wiring, self.start(), self.vectors, 0.0, 0, np.empty((0, 2), np.int64))

    def start(self) -> Activity:
        return s.quiet(self.circuit.wiring, len(self.net.neurons))

    def tick(self, state: Activity) -> int:
        return int(state.counts[s.TICK])

    def ended(self, state: Activity) -> bool:
        return bool(state.counts[s.STATUS] != s.RUNNING)

    def advance(self, state: Activity, until: int, logged: bool = False) -> Ints:
        # A neuron fires only after a use, though the first step's uses may lie before this call.
        room = 2 * (until - self.tick(state)) + len(self.net.neurons) if logged else 0
        log = np.empty((room, 2), np.int64)
        return log[: advance_net.now(self.circuit.wiring, state, self.vectors, float(self.time_limit), until, log)]

    def status(self, state: Activity) -> Status:
        return list(Status)[int(state.counts[s.STATUS])]

    def ending(self, state: Activity) -> str:
        """How an episode in a world has ended, unless it has not, or its time ran out."""
        if not self.net.world or (status := self.status(state)) in (Status.RUNNING, Status.TIME_LIMIT):
            return ""
        if not (ending := WORLDS[self.net.world].ending):
            return f"The net has halted {'on' if state.counts[s.AT_GOAL] else 'away from'} the goal."
        return ending(state.world) if status is Status.WORLD_ENDED else "The net has halted before the episode's end."

    def answer(self, state: Activity) -> list[int]:
        fired = set(state.fired[: state.counts[s.FIRED]].tolist())
        return [int(neuron in fired) for neuron in self.circuit.outputs]

    def turns(self, state: Activity) -> Ints:
        """In how many steps each neuron has been a source."""
        turns, count = np.zeros(len(self.net.neurons), np.int64), state.counts[s.TRACE]
        turns[state.trace[s.MEMBER, :count]] = state.turns[:count]
        return turns

    def uses(self, state: Activity) -> Ints:
        """How often each wire has been used."""
        counts, wiring = state.counts, self.circuit.wiring
        uses = self.turns(state)[self.circuit.source]
        if counts[s.UNDER_WAY]:
            uses[counts[s.WIRE] : wiring.first[state.old[counts[s.SOURCE]] + 1]] -= 1
        return np.where(wiring.weight != 0, uses, 0)

    def first_uses(self, state: Activity) -> Ints:
        """The tick of each wire's first use, where it has had one."""
        circuit, count = self.circuit, state.counts[s.TRACE]
        since = np.zeros(len(self.net.neurons), np.int64)
        since[state.trace[s.MEMBER, :count]] = state.since[:count]
        live = np.concatenate([[0], np.cumsum(circuit.wiring.weight != 0)])
        ticks: Ints = since[circuit.source] + live[1:] - live[circuit.wiring.first[circuit.source]]
        return ticks

    def results(self) -> Work[EpisodeResult | None]:
        """None until the episode has ended."""
        state, ids = self.start(), [neuron.id for neuron in self.net.neurons]

        @lru_cache(1 << 16)
        def named(step: str) -> list[Hashable]:
            return [ids[ord(neuron)] for neuron in step]

        fired: list[list[Hashable]] = []
        for log in played(self, state, logged=True):
            neurons = log[:, 1] - self.circuit.firing_mark(0)
            # As text, with a character for each neuron, millions of steps are split and looked up at C's speed.
            firings = neurons[neurons >= 0].astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
            fired += map(named, firings.split(chr(len(ids)))[:-1])
            yield None
        used = self.net.wires.only(self.circuit.listed[self.uses(state) > 0]).rows()
        trace = sorted(([a, b] for a, b, *_ in used), key=lambda pair: (str(pair[0]), str(pair[1])))
        time = plain(float(state.time[0]))
        result = self.status(state), len(fired), time, self.answer(state), fired, trace
        yield EndedEpisode(*result, ending) if (ending := self.ending(state)) else EpisodeResult(*result)

    def result(self) -> EpisodeResult:
        result = last(self.results())
        assert result
        return result


def spread(graph: Any, inputs: Iterable[Iterable[float]] = (), time_limit: float | None = None) -> EpisodeResult:
    """Runs one episode of a networkx.DiGraph. The time limit defaults to the graph's own, or to 1,000."""
    episode = Episode(Circuit(from_graph(graph)), inputs, time_limit)
    return episode.result().remembering(episode)
