"""A climber's net as plain data: the neurons that a task fixes, and the hidden neurons and connections that it adds."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count, islice
from typing import NamedTuple

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.text import is_number, plain
from levinscope.engine.slim.net import DEFAULT_TIME_LIMIT, MAX_NEURONS, Connection, Net, Neuron
from levinscope.engine.slim.tasks import NetTask
from levinscope.engine.slim.worlds import WORLDS

BIAS = 0
Wire = tuple[int, int, float]  # source, target and weight


class Frame(NamedTuple):
    """How neurons are numbered: the bias, the inputs, halt, the outputs, and then the hidden ones."""

    inputs: int
    outputs: int
    halt: int
    first_output: int
    first_hidden: int


def frame_of(task: NetTask) -> Frame:
    inputs, outputs = len(task.inputs), len(task.outputs)
    return Frame(inputs, outputs, 1 + inputs, 2 + inputs, 2 + inputs + outputs)


@dataclass(frozen=True)
class Draft:
    hidden: int = 0
    wires: tuple[Wire, ...] = ()  # sorted, and none is 0


def draft_of(frame: Frame, wires: Iterable[Wire]) -> Draft:
    """Leaves out weights of 0 and hidden neurons without a connection. The other hidden neurons keep their order."""
    live = [(int(source), int(target), float(weight)) for source, target, weight in wires if weight]
    hidden = sorted({neuron for wire in live for neuron in wire[:2] if neuron >= frame.first_hidden})
    moved = dict(zip(hidden, count(frame.first_hidden)))
    return Draft(len(hidden), tuple(sorted((moved.get(a, a), moved.get(b, b), weight) for a, b, weight in live)))


def trimmed(frame: Frame, draft: Draft) -> Draft:
    """Without the hidden neurons from which no path leads to halt or to an output."""
    sources = defaultdict(list)
    for source, target, _ in draft.wires:
        sources[target].append(source)
    waiting = list(range(frame.halt, frame.first_hidden))
    needed = set(waiting)
    while waiting:
        fresh = set(sources[waiting.pop()]) - needed
        needed |= fresh
        waiting += fresh
    return draft_of(frame, (wire for wire in draft.wires if wire[1] in needed))


def check_draft(frame: Frame, draft: Draft) -> None:
    """Kernels do not check bounds, so a draft from a file must fit its task."""
    size = frame.first_hidden + draft.hidden
    fits = all(0 <= a < size and frame.halt <= b < size and is_number(weight) for a, b, weight in draft.wires)
    if not (fits and 0 <= draft.hidden <= min(MAX_NEURONS, 2 * len(draft.wires))):
        raise InputError("these results are damaged: a net does not fit the task")


def neurons_of(task: NetTask, hidden: int) -> tuple[Neuron, ...]:
    """The task's names come first, so the others give way to a column that is called `one`, `halt` or `h0`."""
    taken = {*task.inputs, *task.outputs}

    def free(name: str) -> str:
        return free(f"{name}*") if name in taken else name

    # Where only one action at a time has an effect, they compete, and halting is one of them.
    action = "action" if task.world and WORLDS[task.world].exclusive else None
    hidden_names = (f"h{number}" for number in count() if f"h{number}" not in taken)
    return (
        Neuron(free("one"), "bias"),
        *(Neuron(name, "input") for name in task.inputs),
        Neuron(free("halt"), "halt", group=action),
        *(Neuron(name, "output", group=action or task.output_group) for name in task.outputs),
        *map(Neuron, islice(hidden_names, hidden)),
    )


def net_of(task: NetTask, draft: Draft, time_limit: float = DEFAULT_TIME_LIMIT, with_examples: bool = True) -> Net:
    """Without its examples, a net of a large table is far quicker to make."""
    neurons = neurons_of(task, draft.hidden)
    connections = [Connection(neurons[a].id, neurons[b].id, plain(weight)) for a, b, weight in draft.wires]
    examples = task.kept_examples if with_examples else ()
    return Net(neurons, connections, examples, plain(time_limit), world=task.world, encoding=task.encoding)
