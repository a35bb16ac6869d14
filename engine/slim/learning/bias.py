"""Bias shifts: after a success, the weights that worked become likelier for the next task."""

from collections import Counter
from functools import cache
from itertools import product

import numpy as np

from levinscope.engine.core.jit import Floats
from levinscope.engine.slim.episode import Circuit, Episode
from levinscope.engine.slim.learning.space import Space
from levinscope.engine.slim.net import Connection, Net
from levinscope.engine.slim.spread import levels
from levinscope.engine.slim.tasks import NetTask, net_task, recall_among_zeros, truth_table

# The literal rule counts an inhibitory weight as failing whenever it works. The flipped one does not.
RULES = ("flipped", "literal", "none")
RATE = 0.2


def _tables(inputs: int, *columns: str) -> list[NetTask]:
    """Truth tables, each named by its column of outputs."""
    rows = list(product((0, 1), repeat=inputs))
    return [truth_table(c, inputs, lambda *bits, c=c: int(c[rows.index(bits)])) for c in columns]


@cache
def task_lists() -> dict[str, list[NetTask]]:
    return {
        "gates": _tables(2, "0111", "0001", "0010", "1000", "1110", "0110", "1001"),
        "thresholds": _tables(3, "01111111", "00010111", "00000111", "00010101", "00011111", "00000001"),
        "choices": _tables(3, "00110101", "00011011", "00100111", "01010011", "01000111", "00011101"),
        "sequences": [recall_among_zeros(), net_task("contains11"), net_task("sequence_parity")],
        "repeats": [net_task("xor")] * 5,
        "misleading": [net_task("and"), net_task("xor")],
    }


def agreement(net: Net) -> dict[Connection, float]:
    """Δ for each used connection: from −1 if its target never fired when its source sent, to 1 if it always did."""
    circuit = Circuit(net)
    votes: Counter[Connection] = Counter()
    turns: Counter[Connection] = Counter()
    for example in net.examples:
        episode = Episode(circuit, example.inputs)
        fired = episode.result().fired
        for step, after in enumerate(fired):
            sending = np.flatnonzero(levels(circuit.wiring, episode.vectors, step))
            given = np.intersect1d(sending, circuit.wiring.given)
            sources = {*(net.neurons[neuron].id for neuron in given), *(fired[step - 1] if step else ())}
            for connection in net.connections:
                if connection.weight and connection.source in sources:
                    turns[connection] += 1
                    votes[connection] += 1 if connection.target in after else -1
    return {connection: votes[connection] / count for connection, count in turns.items()}


def shifted(space: Space, net: Net, rule: str, rate: float = RATE) -> Floats:
    chances, index = space.chances.copy(), {neuron.id: i for i, neuron in enumerate(space.neurons)}
    for connection, delta in agreement(net).items() if rule != "none" else ():
        row, choice = (
            chances[index[connection.source], index[connection.target]],
            list(space.values).index(connection.weight),
        )
        if rule == "flipped" and connection.weight < 0:
            delta = -delta
        old = row[choice]
        new = old + rate * delta * (old if delta < 0 else 1 - old)
        row *= (1 - new) / (1 - old)
        row[choice] = new
    return chances
