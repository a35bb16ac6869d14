"""What reached a neuron, in the words of the table that its net learnt from."""

import re

import numpy as np

from levinscope.engine.core.text import signed
from levinscope.engine.slim.encoding import UNKNOWN
from levinscope.engine.slim.moment import Moment, listed
from levinscope.engine.slim.net import Net
from levinscope.engine.slim.net_rows import cells_of, encoding_of

MOST_FACTS = 6
MOST_ABSENT = 3

_WITH_UNIT = re.compile(r"(.+?) ?[(\[]([^\s\d()\[\]][^\s()\[\]]{0,7})[)\]]")


def facts_of(net: Net, vector: tuple[float, ...]) -> dict[str, str]:
    """For each input neuron by name, what its level says of the row, as in "jacket is not red"."""
    encoding, cells = encoding_of(net), cells_of(net, vector)
    levels, facts = dict(zip(net.names(net.having("input")), vector, strict=True)), {}
    for column, span in zip(encoding.columns, encoding.spans, strict=True):
        names, cell = encoding.inputs[span], cells.get(column.name, UNKNOWN)
        states = [*(column.words or [None]), "missing"]
        for name, state in zip(names, states, strict=False):
            if state is None:
                # Where training had no gaps, a missing cell gives the same level as the centre.
                may_be_missing = not column.has_gaps and levels.get(name) == 0
                facts[name] = _quantity(column.name, cell) + " or missing" * may_be_missing
            elif cell == UNKNOWN and state != "missing":
                facts[name] = f"{column.name} is not known to be {state}"
            else:
                facts[name] = f"{column.name} is {'' if levels.get(name) else 'not '}{state}"
    return facts


def _quantity(head: str, cell: str) -> str:
    """A unit in the head goes after the number."""
    name, unit = found.groups() if (found := _WITH_UNIT.fullmatch(head)) else (head, "")
    return f"{name} is missing" if cell == UNKNOWN else f"{name} is {signed(float(cell))} {unit}".rstrip()


def facts_in(moment: Moment) -> dict[str, str]:
    inputs = moment.episode.inputs
    return facts_of(moment.episode.net, inputs[min(max(moment.step, 1), len(inputs)) - 1])


def arrivals_in_words(moment: Moment, neuron: int, fired: bool) -> str:
    """What each source sent, the largest first, and then the silent inputs that would have pulled the other way."""
    circuit, net, facts = moment.episode.circuit, moment.episode.net, facts_in(moment)
    sent, absent = [], []
    for wire in np.flatnonzero((circuit.wiring.target == neuron) & (circuit.wiring.weight != 0)).tolist():
        source, weight = net.neurons[circuit.source[wire]], float(circuit.wiring.weight[wire])
        if moment.lit[wire]:
            amount = moment.old[int(circuit.source[wire])] * weight
            words = {"bias": "the bias", "input": facts.get(source.name, source.name)}
            sent.append((amount, words.get(source.role, f"{source.name} fired")))
        elif (weight < 0) == fired and source.role != "bias":
            absent.append((weight, facts.get(source.name, f"{source.name} was silent")))
    sent.sort(key=lambda pair: -abs(pair[0]))
    absent.sort(key=lambda pair: -abs(pair[0]))
    arrived = listed([f"{words} ({_amount(amount)})" for amount, words in sent], MOST_FACTS) if sent else "nothing came"
    return arrived + f", while {listed([words for _, words in absent], MOST_ABSENT)}" * bool(absent)


def _amount(amount: float) -> str:
    return "+" * (amount > 0) + signed(float(f"{amount:.3g}"))
