"""One improvement of a climb, told for people: what it added to the net before it, and what it dropped."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Flags
from levinscope.engine.core.replay import Replay
from levinscope.engine.core.text import counted
from levinscope.engine.slim.climb.draft import Draft, net_of
from levinscope.engine.slim.climb.results import ClimbResult
from levinscope.engine.slim.episode import Circuit, Episode
from levinscope.engine.slim.layout import Layout, in_rows
from levinscope.engine.slim.moment import Moment, listed, moment_at
from levinscope.engine.slim.net import Net

MOST_ROWS = 32  # of inputs in a column, since the net has the window's whole height
LOOK_AHEAD = 20_000  # instructions, more than a step of a climbed net has


class Change(NamedTuple):
    """The circuit holds what was dropped as well, so that it can be drawn. The flags are by its wires."""

    circuit: Circuit
    layout: Layout
    added: Flags
    dropped: Flags
    reweighted: Flags
    sentence: str


def change_at(result: ClimbResult, place: int) -> Change:
    """The first net of a climb has nothing to be compared with, and so no marks."""
    history = result.history[: place + 1]
    now, before = history[-1].scored.draft, history[max(0, place - 1)].scored.draft
    new, old = ({(source, target): weight for source, target, weight in each.wires} for each in (now, before))
    both = Draft(max(now.hidden, before.hidden), tuple(sorted((*ends, w) for ends, w in (old | new).items())))
    circuit = Circuit(net_of(result.settings.trained, both, with_examples=False))
    ends = list(zip(circuit.source.tolist(), circuit.wiring.target.tolist(), strict=True))
    added, dropped = (np.array([each not in known for each in ends], bool) for known in (old, new))
    reweighted = np.array([old.get(each) != new.get(each) for each in ends], bool) & ~added & ~dropped
    sources = [{source for source, _, _ in each.scored.draft.wires} for each in history]
    drawn = [first | second for first, second in pairwise([sources[0], *sources])]
    layout = in_rows(circuit.net, drawn[:-1], MOST_ROWS)
    deeds = _deeds(circuit, now.hidden - before.hidden, {"added": added, "dropped": dropped, "reweighted": reweighted})
    sentence = f"Round {history[-1].round:,} {listed(deeds) if deeds else 'found this net'}."
    return Change(circuit, layout, added, dropped, reweighted, sentence)


def before_any(result: ClimbResult) -> Change:
    """The neurons that the task fixes, with no connection yet."""
    circuit, none = Circuit(net_of(result.settings.trained, Draft(), with_examples=False)), np.zeros(0, bool)
    return Change(circuit, in_rows(circuit.net), none, none, none, "The net starts with no connection.")


def _deeds(circuit: Circuit, growth: int, marks: Mapping[str, Flags]) -> list[str]:
    """A connection is named if it is the only one that changed."""
    deeds = [f"{'grew' if growth > 0 else 'shed'} {counted(abs(growth), 'neuron')}"] if growth else []
    counts = {verb: int(wires.sum()) for verb, wires in marks.items() if wires.any()}
    for place, (verb, number) in enumerate(counts.items()):
        if sum(counts.values()) == 1:
            deeds.append(f"{verb} {circuit.wire_name(int(marks[verb].argmax()))}")
        else:
            deeds.append(f"{verb} {number:,}" if place else f"{verb} {counted(number, 'connection')}")
    return deeds


def episodes_of(net: Net) -> Iterator[Iterator[Moment]]:
    """A net's episodes in its world, for ever, with one seed after another where the world has seeds."""
    for seed in count():
        yield _steps_of(Episode(Circuit(replace(net, world_seed=seed) if net.has_seeds else net), ()))


def _steps_of(episode: Episode) -> Iterator[Moment]:
    """The start, and the end of each step."""
    replay, tick = Replay(episode), 0
    while True:
        deque(replay.record(tick + LOOK_AHEAD), maxlen=0)
        yield moment_at(replay, episode, tick)
        if (end := replay.next_hit([episode.circuit.step_mark], tick, replay.recorded)) is None:
            return
        tick = end
