"""Why a neuron fired, or stayed silent."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from levinscope.engine.core.jit import Flags, Floats, Ints
from levinscope.engine.core.replay import Replay, reach
from levinscope.engine.core.text import signed
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.episode import Circuit, Episode
from levinscope.engine.slim.forcing import Forced, ForkedEpisode, deed, forced_by_step
from levinscope.engine.slim.moment import Moment, listed, moment_at
from levinscope.engine.slim.net import GIVEN
from levinscope.engine.slim.table_reasons import arrivals_in_words, facts_in

MOST_STEPS = 2000
MOST_TOLD = 3  # neurons behind the one that was asked about, whose arrivals are told in a table's words


@dataclass(frozen=True)
class Reason:
    sentence: str
    wires: Flags  # the connections behind it


def why(replay: Replay[s.Activity], episode: Episode, tick: int, neuron: int) -> Reason:
    """About the last step that had ended by `tick`."""
    reason = _reason(replay, episode, tick, neuron)
    forked = any(fork.tick < tick for fork in replay.forks)
    return replace(reason, sentence=f"Forked run. {reason.sentence}") if forked else reason


def _reason(replay: Replay[s.Activity], episode: Episode, tick: int, neuron: int) -> Reason:
    name, none = episode.net.neurons[neuron].name, np.zeros(len(episode.circuit.source), bool)
    if (role := episode.net.neurons[neuron].role) in GIVEN:
        if episode.net.encoding and (fact := facts_in(moment_at(replay, episode, tick)).get(name)):
            return Reason(f"{name} is an input: in this row, {fact}.", none)
        return Reason(f"{name} is {'always 1' if role == 'bias' else 'an input'}: nothing in the net causes it.", none)
    end = replay.last_hit([episode.circuit.step_mark], 0, tick)
    if end is None:
        return Reason(f"No step has ended yet, so {name} has had no chance to fire.", none)
    moment = moment_at(replay, episode, end)
    if neuron in moment.forced:
        had = f"It had {signed(moment.new[neuron])}" if neuron in moment.new else "Nothing had arrived"
        return Reason(f"{name} was {deed(moment.forced[neuron])} in step {moment.step:,}, by a fork. {had}.", none)
    forks = forced_by_step(replay.forks)
    missed = _missed(moment, neuron, forks.get(moment.step - 1, {}))
    if neuron not in moment.fired:
        cause, culprits = _silence(moment, neuron)
        none[culprits] = True
        made = [n for n in episode.circuit.source[culprits].tolist() if forks.get(moment.step - 1, {}).get(n)]
        missed += f" A fork made {listed(episode.net.names(made))} fire in the step before." * bool(made)
        if episode.net.encoding:
            cause += f". Here {arrivals_in_words(moment, neuron, False)}"
        return Reason(f"{name} stayed silent in step {moment.step:,}: {cause}.{missed}", none)
    wires, whole, made = _causes(replay, moment, end, neuron)
    if episode.net.encoding:
        return Reason(_firing_in_words(replay, moment, end, neuron) + missed, wires)
    sources = np.unique(episode.circuit.source[wires]).tolist()
    roots = episode.net.names(n for n in sources if episode.net.neurons[n].role in GIVEN)
    helping = _helping(episode.circuit, _arrivals(moment, neuron), _sent(moment.state, episode))
    senders = episode.net.names(episode.circuit.source[helping])
    sentence = f"{name} fired in step {moment.step:,} with {signed(moment.new[neuron])}, thanks to {listed(senders)}."
    if not whole:
        sentence += " The chain goes back further than is lit."
    elif roots != senders or made:
        roots += [f"the fork that made {each} fire" for each in episode.net.names(made)]
        sentence += f" The chain goes back to {listed(roots)}."
    return Reason(sentence + missed, wires)


def _firing_in_words(replay: Replay[s.Activity], moment: Moment, end: int, neuron: int) -> str:
    """For a net that learnt from a table. It also tells of the nearest rival, and of the neurons behind the two."""
    episode, wiring = moment.episode, moment.episode.circuit.wiring
    neurons, total = episode.net.neurons, signed(moment.new[neuron])
    told = [f"{neurons[neuron].name} fired with {total}: {arrivals_in_words(moment, neuron, True)}."]
    rivals = [n for n in episode.circuit.outputs if n != neuron and wiring.group[n] == wiring.group[neuron] >= 0]
    wired = [n for n in rivals if (wiring.weight[wiring.target == n] != 0).any()]
    nearest = sorted(wired, key=lambda n: -moment.new.get(n, 0))[:1]
    told += [
        f"{neurons[n].name} had {signed(moment.new.get(n, 0))}: {arrivals_in_words(moment, n, False)}." for n in nearest
    ]
    if (earlier := replay.last_hit([episode.circuit.step_mark], 0, end - 1)) is not None:
        before = moment_at(replay, episode, earlier)
        wires = np.flatnonzero(np.isin(wiring.target, [neuron, *nearest]) & (wiring.weight != 0))
        senders = dict.fromkeys(episode.circuit.source[wires[np.argsort(~moment.lit[wires], kind="stable")]].tolist())
        for n in [n for n in senders if neurons[n].role not in GIVEN][:MOST_TOLD]:
            did = "fired" if n in before.fired else "was silent"
            cause = "a fork forced it" if n in before.forced else arrivals_in_words(before, n, n in before.fired)
            told.append(f"{neurons[n].name} {did}: {cause}.")
    return " ".join(told)


def _missed(moment: Moment, neuron: int, forced_before: Forced) -> str:
    """About those that a fork kept from sending to the neuron, or from winning its group."""
    circuit, wiring = moment.episode.circuit, moment.episode.circuit.wiring
    senders = circuit.source[(wiring.target == neuron) & (wiring.weight != 0)]
    kept = [n for n, fires in forced_before.items() if not fires and n in senders]
    rivals = [n for n, fires in moment.forced.items() if not fires and wiring.group[n] == wiring.group[neuron] >= 0]
    told = ((kept, "in the step before"), (rivals, "in its group"))
    return "".join(f" A fork kept {listed(circuit.net.names(some))} silent {where}." for some, where in told if some)


def _arrivals(moment: Moment, neuron: int) -> Ints:
    return np.flatnonzero(moment.lit & (moment.episode.circuit.wiring.target == neuron))


def _helping(circuit: Circuit, wires: Ints, levels: Floats) -> Ints:
    """Those that added to a total, or were factors of one, where each neuron sent its level."""
    sent = levels[circuit.source[wires]] * circuit.wiring.weight[wires]
    helping: Ints = wires[(sent > 0) | circuit.wiring.multiplies[circuit.wiring.target[wires]]]
    return helping


def _sent(state: s.Activity, episode: Episode) -> Floats:
    """The level of each neuron in the state's last step."""
    levels, sources = np.zeros(len(episode.net.neurons)), state.counts[s.OLD]
    levels[state.old[:sources]] = state.level[:sources]
    return levels


def _sensed(replay: Replay[s.Activity], episode: Episode, ends: list[int]) -> dict[int, Floats]:
    """The levels in the steps that end at those ticks. What a world supplied is known only by running it again."""
    state, forked, levels = replay.at(ends[0]), ForkedEpisode(episode, replay.forks), {}
    for end in ends:
        forked.advance(state, end)
        levels[int(state.counts[s.STEP])] = _sent(state, episode)
    return levels


def _causes(replay: Replay[s.Activity], moment: Moment, end: int, neuron: int) -> tuple[Flags, bool, list[int]]:
    """Walks back step by step. Also says whether every branch got to an input or a fork, and which it made fire."""
    circuit, forks, made = moment.episode.circuit, forced_by_step(replay.forks), set[int]()
    start = max(0, end - 4 * reach(moment.episode))
    ticks, marks = replay.log(start, end).T
    edges = [*([-1] if start == 0 else []), *np.flatnonzero(marks == circuit.step_mark).tolist()][-MOST_STEPS:]
    lit, wanted = np.zeros(len(circuit.source), bool), np.arange(len(circuit.net.neurons)) == neuron
    sensed = _sensed(replay, moment.episode, ticks[edges[1:]].tolist()) if circuit.net.world and edges[1:] else {}
    for step, (low, high) in zip(range(moment.step, 0, -1), reversed(list(pairwise(edges))), strict=False):
        used = marks[low + 1 : high]
        used = used[used < len(lit)]
        levels = sensed[step] if sensed else s.levels(circuit.wiring, moment.episode.vectors, step - 1)
        helping = _helping(circuit, used[wanted[circuit.wiring.target[used]]], levels)
        lit[helping] = True
        wanted[:] = False
        wanted[circuit.source[helping]] = True
        wanted[circuit.wiring.given] = False
        forced = [each for each in forks.get(step - 1, {}) if wanted[each]]
        made.update(forced)
        wanted[forced] = False
        if not wanted.any():
            return lit, True, sorted(made)
    return lit, False, sorted(made)


def _silence(moment: Moment, neuron: int) -> tuple[str, Ints]:
    net, circuit = moment.episode.net, moment.episode.circuit
    wiring, arrivals = circuit.wiring, _arrivals(moment, neuron)
    if neuron not in moment.new:
        return "too little input, as nothing arrived", arrivals
    total = moment.new[neuron]
    if s.excites(total):
        winner = next(n for n in moment.fired if wiring.group[n] == wiring.group[neuron])
        if winner in moment.forced:
            return f"it had {signed(total)}, but a fork made {net.neurons[winner].name} win its group", arrivals[:0]
        how = "comes first in a tie" if moment.new[winner] == total else f"had {signed(moment.new[winner])}"
        cause = f"it had {signed(total)} but lost the winner-take-all to {net.neurons[winner].name}, which {how}"
        return cause, _arrivals(moment, winner)
    sent = np.array([moment.old[source] for source in circuit.source[arrivals].tolist()]) * wiring.weight[arrivals]
    without = -total if wiring.multiplies[neuron] else sent[sent > 0].sum()
    if s.excites(without):
        inhibitors = listed(net.names(circuit.source[arrivals[sent < 0]]))
        return f"inhibition by {inhibitors} brought it from {signed(without)} to {signed(total)}", arrivals[sent < 0]
    return f"too little input, {signed(total)} where 0.5 is needed", arrivals
