"""A Bayesian mixture over programs that write bits: a small, computable part of Solomonoff's.

Its members are fixed before any data is seen. They are the programs, each with the weight 2^−bits; a noisy twin of
each, which costs one bit more; and a fair coin, which has all the weight that is left. No data rules out a noisy twin,
so the mixture never runs out of mass, and its guess always rests on programs.
"""

from collections.abc import Generator, Sequence
from contextlib import closing
from typing import NamedTuple, TypeVar

import numpy as np

from levinscope.engine.core.jit import Floats, Ints
from levinscope.engine.core.method import Resources
from levinscope.engine.core.settings import read_settings, setting
from levinscope.engine.machine.prefix_code import tape_bits
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.run import Run
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.predict.prior import count_votes
from levinscope.engine.searches.predict.results import Prediction
from levinscope.engine.searches.predict.settings import PredictSettings

Shown = TypeVar("Shown")

MOST_BITS = 2000  # a member must write that many, and no later bit can be predicted
OPENING = 7  # the enumeration gives the likeliest few programs for each string of so many bits
STEPS_PER_BIT = 16
NOISE = 0.1  # the chance that a noisy twin flips a bit
MACHINE = Machine("output", work_tape=1, weight_count=MOST_BITS, max_steps=STEPS_PER_BIT * MOST_BITS)


def cells_setting() -> int:
    cells: int = setting(10, 6, 11, "of the longest program in the mixture")
    return cells


class Writer(NamedTuple):
    """A program, its length under the prefix code, and the sequence that it writes."""

    bits: float
    cells: tuple[int, ...]
    output: Ints

    @property
    def program(self) -> Program:
        return Program.of_cells(self.cells, MACHINE)


_enumerated: dict[int, list[Writer]] = {}  # by length, so that a class can try one sequence after another at once


def enumerate_writers(shown: Shown, longest: int, threads: int) -> Generator[Shown, None, list[Writer]]:
    """Returns the programs of the mixture, the shortest first. Meanwhile it yields `shown`."""
    if longest in _enumerated:
        return _enumerated[longest]
    scope = {"max_length": longest, "work_tape": MACHINE.work_tape, "max_steps": STEPS_PER_BIT * OPENING}
    openings: list[tuple[int, ...]] = [(0,), (1,)]
    tapes: list[tuple[int, ...]] = []
    while openings:
        opening = openings.pop()
        start = Prediction(read_settings(PredictSettings, {"sequence": opening, **scope}))
        with closing(count_votes(start, Resources(threads=threads))) as work:
            for prediction in work:  # noqa: B007
                yield shown
        for vote in prediction.enumerated.answer.next:
            if vote.value in (0, 1) and len(opening) + 1 < OPENING:
                openings.append((*opening, vote.value))
            elif vote.value in (0, 1):
                tapes += [tuple(voter.program) for voter in vote.voters]
    Run((), MACHINE).compile()
    writers = []
    for cells in tapes:
        run = Run(cells, MACHINE)
        run.advance(state := run.start(), MACHINE.max_steps)
        if state.now.written == MOST_BITS and np.isin(state.weights, (0, 1)).all():
            writers.append(Writer(tape_bits(cells, MACHINE.instructions), cells, state.weights))
        yield shown
    _enumerated[longest] = sorted(writers, key=lambda writer: (writer.bits, writer.cells))
    return _enumerated[longest]


def shortest_of_each(writers: Sequence[Writer]) -> list[Writer]:
    """One program for each different sequence, given programs that come shortest first."""
    shortest: dict[bytes, Writer] = {}
    for writer in writers:
        shortest.setdefault(writer.output.tobytes(), writer)
    return list(shortest.values())


class Mixture:
    """Its members are numbered: the programs, then their noisy twins, and last the coin. Losses are in bits."""

    def __init__(self, writers: Sequence[Writer]) -> None:
        outputs, bits = np.array([each.output for each in writers]), np.array([each.bits for each in writers])
        self.writers = writers
        self.chances_of_one = np.vstack([outputs, np.where(outputs, 1 - NOISE, NOISE), np.full(MOST_BITS, 0.5)])
        prices = np.concatenate([bits, bits + 1])
        self.prices = np.append(prices, -np.log2(1 - np.exp2(-prices).sum()))  # −log₂ of each member's weight

    def name_of(self, member: int) -> str:
        return ("a program", "a noisy twin", "the fair coin")[member // len(self.writers)]

    def member_losses(self, sequence: Ints) -> Floats:
        """Each member's total log loss on each prefix, from the empty one. It is infinite once a program is wrong."""
        ones = self.chances_of_one[:, : len(sequence)]
        with np.errstate(divide="ignore"):
            each_bit = -np.log2(np.where(sequence, ones, 1 - ones))
        return np.pad(each_bit.cumsum(axis=1), ((0, 0), (1, 0)))

    def loss(self, sequence: Ints) -> Floats:
        """The mixture's own total log loss on each prefix, from the empty one."""
        return np.asarray(-np.logaddexp2.reduce(-self.prices[:, None] - self.member_losses(sequence)))

    def leanings(self, sequence: Ints) -> Floats:
        """How far the mixture leans to 1 before each bit, and before the next: above 0 if it takes 1 to be likelier.

        The coin leans neither way and is left out, or rounding would turn the odds into a tie where the coin leads.
        """
        lengths = (self.prices[:, None] + self.member_losses(sequence))[:-1]
        posterior = np.exp2(lengths.min(axis=0) - lengths)
        return np.asarray(np.average(2 * self.chances_of_one[:-1, : len(sequence) + 1] - 1, 0, posterior))

    def guess(self, sequence: Ints) -> int:
        return int(self.leanings(sequence)[-1] > 0)

    def mistakes(self, sequence: Ints) -> Ints:
        """The number of wrong guesses in each prefix, from the empty one."""
        return np.cumsum([0, *((self.leanings(sequence)[:-1] > 0) != sequence)])
