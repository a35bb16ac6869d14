"""A net under the debugger: its edits, its episode and forks, its selection and breakpoints, and its trials."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.errors import InputError, one_of
from levinscope.engine.core.jit import Ints
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.replay import Fork, Lane, Replay
from levinscope.engine.slim.compare import Comparison, compare
from levinscope.engine.slim.episode import Circuit, Episode
from levinscope.engine.slim.forcing import ForkedEpisode, with_forcing
from levinscope.engine.slim.moment import Moment, moment_at
from levinscope.engine.slim.net import GIVEN, Connection, Net, Neuron, Vectors, vectors_text
from levinscope.engine.slim.net_rows import inputs_text, read_inputs, read_levels
from levinscope.engine.slim.rasters import MOST_LANES, MOST_SPIKE_LANES, spike_lanes, use_lanes
from levinscope.engine.slim.spread import Activity
from levinscope.engine.slim.trials import Trial, alike_but_for_wires, task_list, trials, unaffected
from levinscope.engine.slim.why import Reason, why

Place = tuple[Hashable, ...]  # a neuron's name, or a connection's two: unlike a number, it outlasts an edit
ROWS = ("uses", "spikes", "outputs")
INSPECTIONS = ("Spread", "Trace", "All examples", "Compare")
SCENE_SETTINGS = ("inputs", "rows", "show", "inputs_of_b")


class Marks(NamedTuple):
    """The selection, and the breakpoints."""

    neuron: int | None = None
    wire: int | None = None
    broken_neurons: Collection[int] = ()
    broken_wires: Collection[int] = ()


@dataclass(frozen=True)
class Scorecard:
    """How the net does on its examples, as far as they have been run."""

    net: Net
    trials: tuple[Trial, ...]
    run_again: int | None  # how many the last edit made run, if any trials came before it
    task_list: frozenset[int] | None  # the examples that depend on the selected connection, if one is selected

    @property
    def summary(self) -> str:
        count = 1 if self.net.world else len(self.net.examples)
        return f"{sum(trial.solved for trial in self.trials):,} of {count:,} solved" if count else "none"

    def told(self, forked: bool) -> str:
        again = "" if self.run_again is None else f" · {self.run_again:,} run again"
        depending = "" if self.task_list is None else f" · ● {len(self.task_list):,} depend on it"
        return self.summary + " in true runs" * bool(forked and self.trials) + again + depending


class NetDebugger:
    """Nets cannot be changed, so undo only has to put the old one back."""

    episode: Episode
    replay: Replay[Activity]

    def __init__(self, net: Net) -> None:
        self.rows, self.inspection = ROWS[0], INSPECTIONS[0]
        self.open(net)

    def open(self, net: Net, inputs: Vectors | None = None) -> None:
        """Begins afresh, with no history, selection or breakpoints."""
        self._load(Episode(Circuit(net), net.first_inputs() if inputs is None else inputs))
        self.typed_inputs_of_b: str | None = None
        self.trials: tuple[Trial, ...] = ()
        self._unaffected: list[Trial] | None = None  # by the last edit
        self._selected: Place = ()
        self._breakpoints: set[Place] = set()
        self._earlier: list[Net] = []
        self._later: list[Net] = []

    @property
    def circuit(self) -> Circuit:
        return self.episode.circuit

    @property
    def net(self) -> Net:
        return self.episode.net

    # Edits

    def edit(self, net: Net) -> None:
        if net != (before := self.net):
            self._replace(net)
            self._earlier.append(before)
            self._later.clear()

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def can_redo(self) -> bool:
        return bool(self._later)

    def undo(self) -> None:
        if self._earlier:
            self._later.append(self.net)
            self._replace(self._earlier.pop())

    def redo(self) -> None:
        if self._later:
            self._earlier.append(self.net)
            self._replace(self._later.pop())

    # The episode

    def choose_inputs(self, inputs: Vectors) -> None:
        if inputs != self.episode.inputs:
            self._load(Episode(self.circuit, inputs))

    def go_to(self, tick: int) -> None:
        self.tick = tick
        self.reason: Reason | None = None  # why the selected neuron fired, until the episode moves
        self._moment: Moment | None = None

    @property
    def moment(self) -> Moment:
        self._moment = self._moment or moment_at(self.replay, self.episode, self.tick)
        return self._moment

    def lanes(self, most: int | None = None) -> list[Lane]:
        """The timeline's rows: the outputs', and at most that many more."""
        if self.rows == "uses":
            return use_lanes(self.replay, self.episode, most or MOST_LANES)
        chosen = {self.net.index[name] for name in self._selected if name in self.net.index}
        return spike_lanes(self.replay, self.episode, chosen, most or MOST_SPIKE_LANES)

    def firing_in(self, lane: Lane) -> int | None:
        """A neuron of that row of spikes which has just fired."""
        neurons = (mark - self.circuit.firing_mark(0) for mark in lane.marks)
        return next((neuron for neuron in neurons if neuron in self.moment.fired), None)

    @property
    def inputs_of_b(self) -> str:
        """Those of the episode to compare with: as typed, a fork's own, or the last example's that differ from A's."""
        if self.typed_inputs_of_b is not None:
            return self.typed_inputs_of_b
        own, examples = self.episode.inputs, () if self.forks else self.net.examples
        return inputs_text(self.net, next((each.inputs for each in reversed(examples) if each.inputs != own), own))

    def comparison(self) -> Work[Comparison | None]:
        other = Episode(self.circuit, read_inputs(self.net, self.inputs_of_b).inputs)
        return compare(ForkedEpisode(self.episode, self.forks), other)

    # Forks

    @property
    def forks(self) -> tuple[Fork[Activity], ...]:
        return self.replay.forks

    def fork(self, tick: int, neuron: int, fires: bool) -> None:
        """In the step of that instruction. Forks in later steps belong to another future, and are dropped."""
        self.replay = with_forcing(self.replay, self.episode, tick, neuron, fires)
        self.go_to(self.forks[-1].tick)

    def leave_forks(self) -> None:
        self.replay = self.replay.true_run
        self.go_to(0)

    # Selection and breakpoints

    def select(self, neuron: int | None, wire: int | None) -> None:
        """Selecting a neuron asks why it fired, or did not."""
        self._selected, self.reason = (), None
        if neuron is not None:
            self._selected = (self.net.neurons[neuron].id,)
            self.reason = why(self.replay, self.episode, self.tick, neuron)
        elif wire is not None:
            connection = self.circuit.connection(wire)
            self._selected = connection.source, connection.target

    def neighbour(self, offset: int) -> int:
        """The neuron that many places after the selected one, or the first if none is selected."""
        neuron = self._numbers(self._selected)[0]
        return 0 if neuron is None else (neuron + offset) % len(self.net.neurons)

    @property
    def answering(self) -> int | None:
        """The output that fired, or else the one that came nearest."""
        moment = self.moment
        return max(self.net.having("output"), key=lambda n: (n in moment.fired, moment.new.get(n, 0)), default=None)

    @property
    def selection(self) -> Neuron | Connection | None:
        neuron, wire = self._numbers(self._selected)
        if neuron is not None:
            return self.net.neurons[neuron]
        return None if wire is None else self.circuit.connection(wire)

    @property
    def breaks_at_selection(self) -> bool:
        return self._selected in self._breakpoints

    def toggle_breakpoint(self) -> None:
        if not (chosen := self.selection) or (isinstance(chosen, Neuron) and chosen.role in GIVEN):
            raise InputError("Select a connection, or a neuron that can fire, to set a breakpoint on it.")
        self._breakpoints ^= {self._selected}

    @property
    def marks(self) -> Marks:
        numbers = [self._numbers(place) for place in self._breakpoints]
        neurons = tuple(neuron for neuron, _ in numbers if neuron is not None)
        return Marks(*self._numbers(self._selected), neurons, tuple(wire for _, wire in numbers if wire is not None))

    def stop_marks(self) -> list[int]:
        """The breakpoints, as the marks that a replay looks for."""
        marks = self.marks
        return [*map(self.circuit.firing_mark, marks.broken_neurons), *marks.broken_wires]

    # Trials

    def try_examples(self) -> Work[list[Trial]]:
        """Runs those that the last edit may have changed. Any thread may do so, and hand them to `take_trials`."""
        return trials(self.circuit, self._unaffected or ())

    def take_trials(self, done: list[Trial]) -> None:
        self.trials = tuple(done)

    @property
    def scorecard(self) -> Scorecard:
        wire = self._numbers(self._selected)[1]
        listed = None if wire is None else frozenset(task_list(self.trials, int(self.circuit.source[wire])))
        kept = self._unaffected
        run_again = None if kept is None else len(self.trials) - len(set(self.trials).intersection(kept))
        return Scorecard(self.net, self.trials, run_again, listed)

    def uses_over_examples(self) -> tuple[Ints, Ints]:
        """For each wire, how often the trials used it, and how many of them did."""
        each = np.array([np.zeros_like(self.circuit.source), *(trial.uses(self.circuit) for trial in self.trials)])
        return each.sum(axis=0), (each > 0).sum(axis=0)

    # Scenes

    def scene_settings(self) -> dict[str, str]:
        settings = {"inputs": vectors_text(self.episode.inputs), "rows": self.rows, "show": self.inspection}
        compared = self.inspection == "Compare" or self.typed_inputs_of_b
        return settings | ({"inputs_of_b": self.inputs_of_b} if compared else {})

    def take_scene_settings(self, texts: Mapping[str, str]) -> None:
        named = {one_of(name.replace(" ", "_"), "setting", SCENE_SETTINGS): text for name, text in texts.items()}
        if "inputs" in named and not self.net.world:
            self.choose_inputs(read_levels(self.net, named["inputs"]))
        self.rows = one_of(named.get("rows", ROWS[0]), "rows", ROWS)
        self.typed_inputs_of_b = named.get("inputs_of_b") or None
        self.inspection = one_of(named.get("show", INSPECTIONS[0]), "show", INSPECTIONS)

    def _numbers(self, place: Place) -> tuple[int | None, int | None]:
        if len(place) == 1:
            return self.net.index.get(place[0]), None
        return None, self.circuit.wire_between(*place) if place else None

    def _replace(self, net: Net) -> None:
        """Keeps the inputs if they still fit, the trials that must come out the same, and forks if the run does."""
        before, inputs, limit, forks = self.net, self.episode.inputs, self.episode.time_limit, self.forks
        self._load(Episode(Circuit(net), inputs if len(net.having("input")) == len(inputs[0]) else net.first_inputs()))
        if forks and alike_but_for_wires(before, net) and (before.wires, limit) == (net.wires, self.episode.time_limit):
            for fork in forks:
                self.replay = self.replay.forked(fork.tick, fork.change, fork.label)
        self._unaffected = unaffected(before, self.trials, net) if self.trials else None
        self.trials = ()

    def _load(self, episode: Episode) -> None:
        self.episode, self.replay = episode, Replay(episode)
        self.go_to(0)
