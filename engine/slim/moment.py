"""One moment of an episode, told for people: Spread's three lists, and what just happened."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Flags, Ints
from levinscope.engine.core.replay import Replay, told_forks
from levinscope.engine.core.text import counted, plain, signed
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.episode import Circuit, Episode, Status
from levinscope.engine.slim.forcing import Forced, ForkedEpisode, deed, forced_by_step

MOST_SPOKEN = 12


@dataclass(frozen=True)
class Moment:
    episode: Episode
    state: s.Activity
    status: Status
    step: int
    time: float
    old: dict[int, float]  # each source's level
    new: dict[int, float]  # each reached neuron's running total
    fired: list[int]  # empty unless the last instruction ended a step
    uses: Ints  # of each wire so far
    lit: Flags  # the wires used in this step
    wire: int | None  # the one just used
    answer: list[int]
    sentence: str
    forced: Forced  # in the step that has just ended

    @property
    def time_told(self) -> str:
        return f"time {signed(self.time)} = {counted(self.step, 'step')} + {signed(self.time - self.step)} wire"


class ToldStep(NamedTuple):
    """One row of a trace. An instruction that ends a step has no source or target."""

    instruction: int
    step: int
    source: str | None
    target: str | None
    time: float
    sentence: str


def moment_at(replay: Replay[s.Activity], episode: Episode, tick: int) -> Moment:
    state = shown = replay.at(tick)
    circuit, counts = episode.circuit, state.counts
    if tick == 0:  # shows the sources that the first step will have
        shown = deepcopy(state)
        s.begin_step(circuit.wiring, shown, episode.vectors)
    old = dict(zip(shown.old[: shown.counts[s.OLD]].tolist(), shown.level.tolist(), strict=False))
    new = _totals(state)
    wire = int(counts[s.WIRE]) - 1 if counts[s.UNDER_WAY] else None
    fired = _fired(state) if wire is None else []
    forks = forced_by_step(replay.forks)
    forced = forks.get(int(counts[s.STEP]), {}) if wire is None else {}
    sending = np.zeros(len(episode.net.neurons), bool)
    sending[state.old[: counts[s.OLD]]] = True
    lit = sending[circuit.source] & (circuit.wiring.weight != 0)
    if wire is not None:
        lit[wire + 1 :] = False
        sentence = _use_sentence(episode, state, wire, new[int(circuit.wiring.target[wire])])
    elif tick:
        sentence = _firing_sentence(episode, state, forced)
    else:
        sentence = f"Ready. The first step's sources: {listed(episode.net.names(old))}."
    sentence = told_forks(sentence, replay.forks, tick, "instruction")
    return Moment(
        *(episode, state, episode.status(state), int(counts[s.STEP]), float(state.time[0]), old, new, fired),
        *(episode.uses(state), lit, wire, episode.answer(state), sentence, forced),
    )


def told_steps(episode: Episode, first: int, last: int, replay: Replay[s.Activity] | None = None) -> Iterator[ToldStep]:
    """Instructions `first` to `last`, counted from 1, or as many as there are. A replay shortens the way to the first.

    One state is stepped in place, so the cost of a row does not depend on the size of the net.
    """
    forks = replay.forks if replay else ()
    episode, forced = ForkedEpisode(episode, forks), forced_by_step(forks)
    state = replay.at(max(0, first - 1)) if replay else episode.start()
    episode.advance(state, first - 1)
    circuit, counts = episode.circuit, state.counts
    # The place of each neuron's total, which is the order in which this step has reached them.
    places = {neuron: place for place, neuron in enumerate(_totals(state))} if counts[s.UNDER_WAY] else {}
    while not episode.ended(state) and (tick := episode.tick(state) + 1) <= last:
        episode.advance(state, tick)
        source = target = None
        if counts[s.UNDER_WAY]:
            wire = int(counts[s.WIRE]) - 1
            place = places.setdefault(int(circuit.wiring.target[wire]), len(places))
            sentence = _use_sentence(episode, state, wire, float(state.total[place]))
            source, target = episode.net.names([int(circuit.source[wire]), int(circuit.wiring.target[wire])])
        else:
            places, sentence = {}, _firing_sentence(episode, state, forced.get(int(counts[s.STEP]), {}))
        sentence = told_forks(sentence, forks, tick, "instruction")
        yield ToldStep(tick, int(counts[s.STEP]), source, target, plain(float(state.time[0])), sentence)


def at_rest(circuit: Circuit) -> Moment:
    """Before any episode, for a picture of the net itself."""
    episode, none = Episode(circuit, circuit.net.first_inputs()), np.zeros(len(circuit.source), np.int64)
    return Moment(episode, episode.start(), Status.RUNNING, 0, 0, {}, {}, [], none, none > 0, None, [], "", {})


def answer_in_brief(moment: Moment) -> str:
    """Empty unless the net has halted with one. A table's net answers with the name of a class."""
    net, outputs = moment.episode.net, moment.episode.circuit.outputs
    if moment.status is not Status.HALTED or net.world or not moment.answer:
        return ""
    if len(outputs) == 1:
        verb = "=" if len(moment.episode.inputs) == 1 else "ends at"
        return f"{net.neurons[outputs[0]].name} {verb} {moment.answer[0]}"
    if net.encoding or len(outputs) > MOST_SPOKEN:
        return listed(net.names(n for n, bit in zip(outputs, moment.answer, strict=True) if bit), 3)
    return " ".join(map(str, moment.answer))


def listed(names: list[str], most: int = 6, count: int = 0) -> str:
    """`count` is how many there are in all, where only the first names are given."""
    if (count := count or len(names)) > most:
        return f"{', '.join(names[: most - 1])} and {count - most + 1:,} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])) or "none"


def described(moment: Moment, neuron: int | None, wire: int | None) -> str:
    """The selected neuron or connection, and the state of the net, for someone who cannot see its picture."""
    net, circuit = moment.episode.net, moment.episode.circuit

    def values(title: str, by_neuron: dict[int, float]) -> str:
        spoken = [f"{net.neurons[n].name} {signed(value)}" for n, value in islice(by_neuron.items(), MOST_SPOKEN)]
        more = f" and {len(by_neuron) - len(spoken):,} more" * (len(by_neuron) > len(spoken))
        return f"{title}: {', '.join(spoken) or 'none'}{more}."

    parts = []
    if neuron is not None:
        chosen = net.neurons[neuron]
        group = "" if chosen.group is None else f", in group {chosen.group}"
        parts.append(f"Selected: {chosen.role} neuron {chosen.name}, {chosen.kind}{group}.")
    elif wire is not None:
        connection = circuit.connection(wire)
        parts.append(f"Selected: {connection}, weight {signed(connection.weight)}, cost {signed(connection.cost)}.")
    parts += [f"Step {moment.step:,}, time {signed(moment.time)}.", values("Sources", moment.old)]
    parts += [values("Totals", moment.new), values("Outputs", dict(zip(circuit.outputs, moment.answer, strict=False)))]
    return " ".join([*parts, f"{net}."])


def _totals(state: s.Activity) -> dict[int, float]:
    reached = state.counts[s.NEW]
    return dict(zip(state.new[s.MEMBER, :reached].tolist(), state.total[:reached].tolist(), strict=True))


def _fired(state: s.Activity) -> list[int]:
    fired: list[int] = state.fired[: state.counts[s.FIRED]].tolist()
    return fired


def _use_sentence(episode: Episode, state: s.Activity, wire: int, total: float) -> str:
    """About the wire that was just used, which left its target with that total."""
    wiring, level = episode.circuit.wiring, float(state.level[state.counts[s.SOURCE]])
    source, target = int(episode.circuit.source[wire]), int(wiring.target[wire])
    sender, receiver = episode.net.names([source, target])
    holds = "multiplies, and now holds" if wiring.multiplies[target] else "now holds"
    amount = f"{signed(level)} × {signed(wiring.weight[wire])}"
    return f"{sender} sent {amount} to {receiver}, which {holds} {signed(total)}. It fires at 0.5."


def _firing_sentence(episode: Episode, state: s.Activity, forced: Forced) -> str:
    net, new, fired = episode.net, _totals(state), _fired(state)
    settled = {*fired, *forced}
    sentence = f"Step {state.counts[s.STEP]:,} ends: {listed(net.names(fired)) if fired else 'nothing'} fired."
    if forced:
        sentence += f" {listed([f'{net.neurons[n].name} was {deed(fires)}' for n, fires in forced.items()])}."
    if losers := sorted(neuron for neuron, total in new.items() if s.excites(total) and neuron not in settled):
        sentence += f" {listed(net.names(losers))} lost in a winner-take-all group."
    if ending := episode.ending(state):
        sentence += f" {ending}"
    elif episode.status(state) is Status.HALTED:
        sentence += f" The net has halted, with the answer {' '.join(map(str, episode.answer(state))) or 'empty'}."
    elif episode.status(state) is Status.TIME_LIMIT:
        sentence += f" Time {signed(state.time[0])} is past the limit of {signed(episode.time_limit)}."
    if episode.ended(state) and state.counts[s.FORCED_STEP]:
        sentence += " A fork never counts as a solution."
    return sentence
