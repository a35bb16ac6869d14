"""The complete search for a sequence, length by length, and exactly what it has ruled out.

It covers the *self-delimiting* programs: those that ask for each instruction in turn, and name only cells that they
have asked for. A tape that reads ahead, to data after its code, is not among them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Ints, Records
from levinscope.engine.core.text import counted
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.judge import Examples
from levinscope.engine.searches.predict.votes import NO_VOTE, collect_votes, new_votes, with_room
from levinscope.engine.searches.stack import new_stack
from levinscope.engine.searches.tree import MAX_LENGTH

LEAST_STEPS = 4096  # the step limit, unless the sequence is long or the machine allows fewer
STEPS_PER_TERM = 16
MOST_PROGRAMS = 12  # that are given for one length


@dataclass(frozen=True)
class Coverage:
    """What is known of all self-delimiting programs up to a length, within a step limit and a work tape."""

    length: int = 0  # in cells
    max_steps: int = 0
    work_tape: int = 0
    shortest: int | None = None  # the cells of the shortest of them that writes the sequence
    # The runs that reached the step limit with nothing wrong, and with some of the sequence still to write.
    endless: int = 0  # those proved never to write another value
    undecided: int = 0

    def sentence(self) -> str:
        if not self.length:
            return "The complete search has not finished any length yet."
        covered = (
            f"self-delimiting programs of up to {counted(self.length, 'cell')}, "
            f"within {counted(self.max_steps, 'step')} and with work tape {self.work_tape:,}"
        )
        if self.shortest is None:
            return f"Of the {covered}, none writes it.{self._time_outs()}"
        return f"Of the {covered}, the shortest that writes it has {counted(self.shortest, 'cell')}.{self._time_outs()}"

    def _time_outs(self) -> str:
        if not (total := self.endless + self.undecided):
            return ""
        return (
            f" Time ran out for {total:,} with nothing wrong so far: "
            f"{self.endless:,} proved endless, {self.undecided:,} undecided."
        )


class Covered(NamedTuple):
    coverage: Coverage
    programs: list[tuple[int, ...]]  # that write the sequence, and have just been found


def cover(
    sequence: Sequence[int], machine: Machine, done: Coverage | None = None, longest: int = MAX_LENGTH
) -> Iterator[Covered]:
    """Searches the lengths after those that are `done`, and yields after each slice of about 15 ms.

    The coverage changes, and programs are given, in the slice that finishes a length. Those that go on past the
    sequence come first. A set that writes its weights by number has no sequence to cover, and gives nothing.
    """
    if machine.instructions.numbers_weights:
        return
    limit = min(machine.max_steps, max(LEAST_STEPS, STEPS_PER_TERM * len(sequence)))
    coverage = replace(done or Coverage(), max_steps=limit, work_tape=machine.work_tape)
    rules, examples, no_stem = machine.rules, _every_term(sequence), np.zeros(0, np.int64)
    for length in range(coverage.length + 1, longest + 1):
        stack, (votes, best), depth = new_stack(rules, len(sequence) + 1, length), new_votes(length), 0
        while (depth := collect_votes(rules, examples, stack, no_stem, length, limit, depth, votes, best)) >= 0:
            votes, best = with_room(votes, best)
            yield Covered(coverage, [])
        coverage = replace(
            coverage,
            length=length,
            shortest=coverage.shortest or (length if votes[NO_VOTE]["count"] else None),
            endless=int(stack.notes["endless"]),
            undecided=int(stack.notes["undecided"]),
        )
        yield Covered(coverage, _likeliest(votes, best, length))


def _every_term(sequence: Sequence[int]) -> Examples:
    """An example for each term, and none for the weight after them, which is the vote."""
    known, target = len(sequence), np.array([*sequence, 0], np.int64)
    places = np.arange(known + 2, dtype=np.int64)
    return Examples(target, places[:known], places[: known + 1], target[:known], np.minimum(places, known))


def _likeliest(votes: Records, best: Ints, length: int) -> list[tuple[int, ...]]:
    """The likeliest programs of just that length: first one for each next value, then a second, and so on."""
    ranked = []
    for row in np.flatnonzero(votes["count"]).tolist():
        listed = zip(votes[row]["chances"].tolist(), best[row].tolist(), strict=True)
        new = sorted((-chance, tuple(cells[:length])) for chance, (size, *cells) in listed if size == length)
        ranked += [(row == len(votes) + NO_VOTE, place, *voter) for place, voter in enumerate(new)]
    return list(dict.fromkeys(cells for *_, cells in sorted(ranked)))[:MOST_PROGRAMS]
