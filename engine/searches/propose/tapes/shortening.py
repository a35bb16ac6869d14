"""A local search for a cheaper tape that writes the same sequence, and goes on in the same way."""

from collections.abc import Iterable, Sequence

from levinscope.engine.machine.compiler.linking import linked, unlinked
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.propose.tapes.confirming import Confirmed, Confirmer, Ending
from levinscope.engine.searches.propose.tapes.edits import Code, Edits

STRETCH = 48  # terms past the sequence, which must stay the same too
FIRST_TERMS = 5  # on which most edits fail, within a few steps
FEWEST_STEPS = 32
MOST_INSTRUCTIONS = 80
EFFORT = 4_000_000  # in steps of the machine, or what takes as long
EFFORT_OF_A_RUN, EFFORT_OF_AN_INSTRUCTION = 3000, 250  # of starting one, and of editing and linking one
LEAST_GAIN = 0.01  # bits


def shortened(cells: Sequence[int], sequence: Sequence[int], machine: Machine) -> tuple[int, ...]:
    """The cheapest tape that a fixed amount of work finds, which may be the given one."""
    code = unlinked(cells, machine)
    confirmer = Confirmer(sequence, machine, STRETCH)
    confirmer.compile()
    if not code or len(code) > MOST_INSTRUCTIONS or not (given := confirmer.confirmed(cells)):
        return tuple(cells)
    search = _Search(given, sequence, machine)
    search.takes(code)  # linking alone may save bits
    kind = fruitless = 0
    while search.effort < EFFORT and fruitless < len(kinds := Edits(code, machine.instructions).kinds()):
        if better := search.first_better(kinds[kind]()):
            code, fruitless = better, 0
        else:
            kind, fruitless = (kind + 1) % len(kinds), fruitless + 1
    return search.best.cells


class _Search:
    def __init__(self, given: Confirmed, sequence: Sequence[int], machine: Machine) -> None:
        self.best, self.machine = given, machine
        self.effort = 0
        self.tried = {given.cells}
        further = len(given.continuation) + (given.ending is Ending.STOPS)
        self.first, self.first_steps = self._confirmer(sequence[:FIRST_TERMS], 0, FEWEST_STEPS)
        self.whole, self.whole_steps = self._confirmer(sequence, further, self.first_steps)

    def _confirmer(self, sequence: Sequence[int], further: int, steps: int) -> tuple[Confirmer, int]:
        """It allows a few times the steps that the given tape takes, so that an endless loop costs little."""
        wanted = self.best.continuation[:further]
        while steps < self.machine.max_steps:
            found = Confirmer(sequence, self.machine.allowing(steps), further).confirmed(self.best.cells)
            if found and found.continuation == wanted:
                break
            steps *= 4
        steps = min(2 * steps, self.machine.max_steps)
        return Confirmer(sequence, self.machine.allowing(steps), further), steps

    def first_better(self, edited: Iterable[Code]) -> Code | None:
        for code in edited:
            if self.effort >= EFFORT:
                break
            if self.takes(code):
                return code
        return None

    def takes(self, code: Code) -> bool:
        """Whether the code is cheaper than the best and writes the same. Then it is the best."""
        self.effort += EFFORT_OF_AN_INSTRUCTION * len(code)
        if not (cells := linked(code, self.machine)) or cells in self.tried:
            return False
        self.tried.add(cells)
        self.effort += EFFORT_OF_A_RUN + self.first_steps
        if not (begun := self.first.confirmed(cells)) or begun.bits > self.best.bits - LEAST_GAIN:
            return False
        self.effort += EFFORT_OF_A_RUN + self.whole_steps // 2
        if not (found := self.whole.confirmed(cells)) or found.continuation != self.best.continuation:
            return False
        self.best = found
        return True
