"""A net on all of its examples. After a change, only those on the changed connections' task lists run again."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from levinscope.engine.core.jit import Ints
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.replay import played
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.episode import Circuit, Episode, Status
from levinscope.engine.slim.net import Example, Net

WORTH_COMPILING = 50_000  # episodes times neurons: each episode alone is too brief to have Spread compiled


@dataclass(frozen=True, eq=False)
class Trial:
    """How a net did on one example."""

    example: Example
    answer: list[int]
    excuse: str  # why the answer does not count, if it does not
    solved: bool
    time: float
    turns: Ints  # in how many steps each neuron was a source

    def uses(self, circuit: Circuit) -> Ints:
        return np.where(circuit.wiring.weight != 0, self.turns[circuit.source], 0)


def task_list(done: Sequence[Trial], source: int) -> list[int]:
    """The examples that consulted the connections from that neuron, even those that are 0 or undecided."""
    return [index for index, trial in enumerate(done) if trial.turns[source]]


def alike_but_for_wires(before: Net, after: Net) -> bool:
    """Whether all else that decides an episode is the same."""
    same = before.neurons is after.neurons or all(
        a is b or (a and b and (a.id, a.role, a.kind, a.group) == (b.id, b.role, b.kind, b.group))
        for a, b in zip_longest(before.neurons, after.neurons)
    )
    return same and len({(net.time_limit, net.world, net.world_seed) for net in (before, after)}) == 1


def unaffected(before: Net, done: Sequence[Trial], after: Net) -> list[Trial]:
    """The trials that must come out the same on the changed net."""
    if not alike_but_for_wires(before, after):
        return []
    old, new = before.wires, after.wires
    # With as many connections from each source on both sides, those of one source line up.
    counts = [np.bincount(wires.source, minlength=len(after.neurons)) for wires in (old, new)]
    changed = counts[0] != counts[1]
    a, b = (wires.by_source[~changed[wires.source[wires.by_source]]] for wires in (old, new))
    differing = (old.target[a] != new.target[b]) | (old.weight[a] != new.weight[b]) | (old.cost[a] != new.cost[b])
    changed[new.source[b[differing]]] = True
    return [trial for trial in done if not trial.turns[changed].any()]


def trials(circuit: Circuit, known: Sequence[Trial] = ()) -> Work[list[Trial]]:
    """Runs each example that is not known, or the net's one episode in its world. The list grows."""
    reusable = {trial.example: trial for trial in known}
    done: list[Trial] = []
    if len(circuit.net.examples) * len(circuit.net.neurons) > WORTH_COMPILING:
        Episode(circuit, circuit.net.first_inputs()).compile()
    for example in examples_of(circuit.net):
        if example in reusable:
            done.append(reusable[example])
            continue
        episode = episode_on(circuit, example)
        state = episode.start()
        for _ in played(episode, state):
            yield done
        done.append(judged(example, episode, state))
    yield done


def examples_of(net: Net) -> Sequence[Example]:
    """A net in a world has one, which stands for its one episode there."""
    return [Example(net.first_inputs(), ())] if net.world else net.examples


def episode_on(circuit: Circuit, example: Example) -> Episode:
    limit = circuit.net.time_limit if example.time_limit is None else example.time_limit
    return Episode(circuit, example.inputs, limit)


def judged(example: Example, episode: Episode, state: s.Activity) -> Trial:
    """From the state in which the example's episode ended."""
    answer, excuse = episode.answer(state), ""
    if episode.status(state) not in (Status.HALTED, Status.WORLD_ENDED):
        excuse = "no halt"
    elif state.counts[s.STEP] < len(example.inputs):
        excuse = "too soon"
    right = state.counts[s.AT_GOAL] if episode.net.world else tuple(answer) == example.outputs
    return Trial(example, answer, excuse, bool(right and not excuse), float(state.time[0]), episode.turns(state))
