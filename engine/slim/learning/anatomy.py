"""Which tasks use which parts of a net, and which of them cannot do without its memory."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from levinscope.engine.core.jit import Flags
from levinscope.engine.core.jobs import last
from levinscope.engine.core.text import counted
from levinscope.engine.slim.episode import Circuit
from levinscope.engine.slim.learning.modularity import Modularity, modularity_of
from levinscope.engine.slim.net import Example, Net
from levinscope.engine.slim.trials import Trial, trials, unaffected

FINDINGS = 3  # how many an anatomy states


@dataclass(frozen=True, eq=False)
class Anatomy:
    net: Net
    trials: Sequence[Trial]
    sources: Flags  # by task and neuron: whether the task used its connections, which go all together
    needing_hidden: list[int]  # the tasks that the net fails without its hidden neurons
    needing_memory: list[int]  # the ambiguous ones that it fails without its hidden and recurrent connections
    modularity: Modularity

    def __str__(self) -> str:
        return " ".join(self.findings())

    def findings(self) -> list[str]:
        solved, modularity = sum(trial.solved for trial in self.trials), self.modularity
        return [
            f"The net solves {solved:,} of {counted(len(self.trials), 'task')}. "
            f"Tasks that reuse an earlier one's connections: {self.reusing:,}. "
            f"Tasks that need hidden neurons: {len(self.needing_hidden):,}.",
            f"Tasks that need memory: {len(self.needing_memory):,}. Each ends as another does but wants a different "
            "answer, and fails without the hidden and recurrent connections.",
            f"With {counted(len(modularity.modules), 'module')}, modularity is {modularity.value:.3f}, against "
            f"{modularity.chance:.3f} ± {modularity.spread:.3f} for shuffled tasks: it "
            f"{'beats' if modularity.beats_chance else 'does not beat'} chance.",
        ]

    @property
    def using_hidden(self) -> int:
        return int(self.sources[:, self.net.having("hidden")].any(axis=1).sum())

    @property
    def reusing(self) -> int:
        """Tasks that use a connection which an earlier task uses too."""
        return int((self.sources & (np.cumsum(self.sources, axis=0) > 1)).any(axis=1).sum())


def anatomy_of(net: Net, before: Anatomy | None = None) -> Anatomy:
    """With the anatomy of an earlier net, only the tasks that the changes affect are run again."""
    circuit = Circuit(net)
    done = last(trials(circuit, unaffected(before.net, before.trials, net) if before else []))
    wires = np.bincount(circuit.source[circuit.wiring.weight != 0], minlength=len(net.neurons))
    sources = np.array([trial.turns * wires > 0 for trial in done], bool).reshape(len(done), len(net.neurons))
    needing_memory = sorted(_ambiguous(net.examples) & _failed_without(net, done, "hidden", "output"))
    needing_hidden = sorted(_failed_without(net, done, "hidden"))
    return Anatomy(net, done, sources, needing_hidden, needing_memory, modularity_of(sources, wires))


def _ambiguous(examples: Sequence[Example]) -> set[int]:
    """The sequences whose last vector is also that of a task with another answer."""
    answers = defaultdict(set)
    for each in examples:
        answers[each.inputs[-1]].add(each.outputs)
    return {task for task, each in enumerate(examples) if len(each.inputs) > 1 and len(answers[each.inputs[-1]]) > 1}


def _failed_without(net: Net, done: Sequence[Trial], *roles: str) -> set[int]:
    """The tasks that the net fails once the connections out of such neurons are cut."""
    silenced = {neuron.name for neuron in net.neurons if neuron.role in roles}
    cut = replace(net, connections=tuple(each for each in net.connections if each.source not in silenced))
    again = last(trials(Circuit(cut), unaffected(net, done, cut)))
    return {task for task, trial in enumerate(again) if not trial.solved}
