"""The chunks of Levin search by probability, which are cut so that each holds about as much probability."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from levinscope.engine.core.jit import new_record
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.run import Run
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import Task
from levinscope.engine.searches.barren import ENDINGS
from levinscope.engine.searches.levin.by_probability import (
    Path,
    ProbabilitySlice,
    odds_of_family,
    odds_of_opcodes,
    steps_allowed,
    walk_by_probability,
)
from levinscope.engine.searches.levin.chunks import (
    SLICE_EFFORT,
    SLICE_FITS,
    Chunker,
    Fit,
    Piece,
    counts_in,
    take_listed,
)
from levinscope.engine.searches.levin.cutting import Cut, Resuming
from levinscope.engine.searches.levin.quota import Wanted
from levinscope.engine.searches.levin.tally import FIT, TALLY
from levinscope.engine.searches.stack import new_stack
from levinscope.engine.searches.tree import SHORTEST_LIMIT, Stem, Subtree

SMALL_CHUNK, LARGE_CHUNK = 2**25, 2**31  # in steps allowed to all the programs of a chunk together
CHUNKS_WANTED = 64
FEW_CELLS = 6  # a stem that only this many may follow has few programs, however much time they are allowed
BRIEF_STEPS = 32  # a program that needs longer to ask for more is left whole


class ProbabilityChunker(Chunker):
    """`weights` are by opcode, and no program has more than `longest` cells."""

    def __init__(self, task: Task, machine: Machine, prune: bool, weights: Sequence[float], longest: int) -> None:
        super().__init__(task, machine, prune)
        self.longest = longest
        self.opcode_odds = odds_of_opcodes(weights)

    def cuts(self, phase: int, after: Stem, parts: int) -> Iterator[Cut]:
        return (Cut(stem, 1.0) for stem in _Cutter(self, phase, after).below((), 0, 1.0))

    def slices(self, phase: int, stem: Stem, wanted: Wanted) -> Iterator[Piece | bool]:
        (rules, examples), depths = self._problem, self.longest + 2
        subtree, least = Subtree(np.array(stem, np.int64), self.longest), float(self.opcode_odds.min())
        stack = new_stack(rules, len(examples.target), self.longest)
        path = Path(np.ones(depths), np.zeros(depths, np.int64), np.full(depths, ENDINGS, np.int64))
        tally, found, fits, depth = new_record(TALLY), np.empty(SLICE_FITS, FIT), list[Fit](), 0
        while True:
            most = wanted(counts_in(tally))
            job = ProbabilitySlice(subtree, phase, self.opcode_odds, least, self.prune, *most, SLICE_EFFORT)
            depth = walk_by_probability(rules, examples, job, stack, path, depth, tally, found)
            fits += [fit for _, fit in take_listed(found, tally)]
            if depth < 0:
                break
            yield False
        runs, steps, endings, fit, generalize, effort, _ = tally.item()
        yield Piece(stem, runs, steps, fit, generalize, effort, np.asarray(endings).tolist(), fits)


class _Cutter(Resuming):
    """Lengthens stems a cell at a time, until the programs that begin with each have little enough time."""

    def __init__(self, chunker: ProbabilityChunker, phase: int, after: Stem) -> None:
        super().__init__(after)
        self.chunker, self.rules, self.phase = chunker, chunker.machine.rules, phase
        self.most_steps = min(max(2**phase // CHUNKS_WANTED, SMALL_CHUNK), LARGE_CHUNK)

    def below(self, parent: Stem, used: int, odds: float) -> Iterator[Stem]:
        rules, opcode_odds = self.rules, self.chunker.opcode_odds
        for stem in self.longer(parent, rules.by_rank.tolist()):
            row = rules.table[stem[-1]]
            length = len(parent) + int(row["size"])
            bounds = (p.operand_range(row, i, length, used, rules.work_tape) for i in range(row["size"] - 1))
            operands = [range(first, last + 1) for first, last in bounds]
            if length > self.chunker.longest or not all(operands):
                yield self.whole(stem)
            else:
                child_odds = odds * odds_of_family(rules, opcode_odds, stem[-1], len(parent), used)
                yield from self._within_family(stem, operands, child_odds)

    def _within_family(self, stem: Stem, operands: list[range], odds: float) -> Iterator[Stem]:
        """`operands` are those that the stem leaves open, and `odds` those of one program of the family."""
        limit, resuming = steps_allowed(self.phase, odds), self.leads_on(stem)
        is_small = limit * math.prod(map(len, operands)) <= self.most_steps
        if not resuming and (is_small or self.chunker.longest - len(stem) <= FEW_CELLS):
            yield stem
        elif operands:
            for longer in self.longer(stem, operands[0]):
                yield from self._within_family(longer, operands[1:], odds)
        else:
            machine = self.chunker.machine.allowing(min(limit, SHORTEST_LIMIT if resuming else BRIEF_STEPS))
            end = Run(stem, machine).glance().now
            yield from self.below(stem, end.used, odds) if end.status == p.CONTINUE else [self.whole(stem)]
