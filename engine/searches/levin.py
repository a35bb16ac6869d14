"""Deterministic Levin search: phase after phase, each cut into chunks for the threads and merged in order."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from levinscope.engine.errors import whole
from levinscope.engine.jit import Records
from levinscope.engine.jobs import Work, in_order, last, thread_count
from levinscope.engine.machine.primitives import STATUSES
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import task
from levinscope.engine.searches.judge import exam_for
from levinscope.engine.searches.results import Phase, SearchResult, Solution
from levinscope.engine.searches.tree import MAX_KEEP, Stem, stems, time_limit
from levinscope.engine.searches.walk import FIT, MAX_LENGTH, TALLY, new_stack, order_for, walk

DEFAULT_WORK_TAPE = {True: 1, False: 10}  # for a built-in task, and for a target of one's own
SLICE_EFFORT = 2_000_000  # about a hundredth of a second
SLICE_FITS = 256


class Piece(NamedTuple):
    """What one slice of a chunk counted and found."""

    stem: Stem
    tally: Any
    found: Records
    is_last: bool


class LevinSearch:
    """The settings are checked as it is made; `results` does the work."""

    def __init__(
        self,
        target: str | Iterable[int],
        max_length: int | None = None,
        primitives: str = "output",
        work_tape: int | None = None,
        examples: str | Iterable[Iterable[int]] | None = None,
        prune: bool | None = None,
        keep: int = 1000,
        threads: int | None = None,
        seed: int = 0,
    ) -> None:
        self.task = task(target, examples, seed)
        if work_tape is None:
            work_tape = DEFAULT_WORK_TAPE[bool(self.task.name)]
        machine = self.machine = Machine(primitives, work_tape, len(self.task.target))
        self.max_length = None if max_length is None else whole(max_length, "max_length", 1, MAX_LENGTH)
        self.prune = not self.task.name if prune is None else bool(prune)
        self.keep = whole(keep, "keep", 0, MAX_KEEP)
        self.threads = thread_count(threads)
        self.empty = SearchResult(self.task, machine.primitives, machine.work_tape, machine.weight_count, self.prune)
        self._rules, self._exam = machine.rules, exam_for(self.task)
        self._totals: Any = np.zeros(1, TALLY)[0]
        self._phases: list[Phase] = []
        self._solutions: list[Solution] = []
        self._efforts: dict[int, Counter[Stem]] = {}

    def results(self) -> Work[SearchResult]:
        next(self._pieces(0, ()))  # compiles here, and not on a worker that a stop would wait for
        yield self.empty
        for phase in range(1, (self.max_length or MAX_LENGTH) + 1):
            yield from self._phase(phase)
            self._phases.append(self._so_far(phase))
            self._solutions = [
                replace(solution, space_size=self._phases[-1].runs)
                if len(solution.program) == phase and not self.prune
                else solution
                for solution in self._solutions
            ]
            yield self._result(None, 0.0)
            if self.max_length is None and self._totals["generalize"]:
                return

    def _phase(self, phase: int) -> Work[SearchResult]:
        size = max(1, min(6, phase - 8))
        chunks = list(stems(self.machine, phase, size))
        shares = self._shares(phase, chunks)
        efforts = self._efforts[phase] = Counter()
        fraction = 0.0
        with closing(in_order((self._pieces(phase, stem) for stem in chunks), self.threads)) as slices:
            for pieces in slices:
                for piece in pieces:
                    self._merge(phase, piece)
                    efforts[piece.stem] += int(piece.tally["effort"])
                    fraction += shares[piece.stem] * piece.is_last
                yield self._result(self._so_far(phase), min(1.0, fraction))

    def _shares(self, phase: int, chunks: list[Stem]) -> dict[Stem, float]:
        """Each chunk's likely share of the work, going by the phase two back: odd and even ones differ."""
        known = self._efforts.get(phase - 2, Counter())
        kin = {stem: next((stem[:n] for n in range(len(stem) + 1) if stem[:n] in known), ()) for stem in chunks}
        heirs = Counter(kin.values())
        efforts = {stem: (known[kin[stem]] + 1) / heirs[kin[stem]] for stem in chunks}
        total = sum(efforts.values())
        return {stem: effort / total for stem, effort in efforts.items()}

    def _pieces(self, phase: int, stem: Stem) -> Iterator[Piece]:
        stack = new_stack(self._rules, self._exam, phase)
        depth = fit = generalize = 0
        while depth >= 0:
            # The merged totals may lag, which lists too many. They may also include this chunk's own.
            wanted = (
                self.keep - max(fit, int(self._totals["fit"])),
                self.keep - max(generalize, int(self._totals["generalize"])),
            )
            tallies, found = np.zeros(1, TALLY), np.empty(SLICE_FITS, FIT)
            order = order_for(phase, self.prune, stem, wanted, SLICE_EFFORT)
            depth = walk(self._rules, self._exam, order, stack, depth, tallies, found)
            tally = tallies[0]
            fit, generalize = fit + int(tally["fit"]), generalize + int(tally["generalize"])
            yield Piece(stem, tally, found[: tally["listed"]].copy(), depth < 0)

    def _merge(self, phase: int, piece: Piece) -> None:
        totals = self._totals
        fit, generalize = int(totals["fit"]), int(totals["generalize"])
        new = []
        for length, runs, steps, exact, odds, cells in piece.found.tolist():
            fit, generalize = fit + 1, generalize + exact
            if fit <= self.keep or (exact and generalize <= self.keep):
                new.append(self._solution(phase, cells[:length].tolist(), runs, steps, bool(exact), odds))
        if new:
            self._solutions = self._solutions + new  # results already handed out keep their own list
        for name in ("runs", "steps", "fit", "generalize", "endings"):
            totals[name] += piece.tally[name]

    def _solution(self, phase: int, cells: list[int], runs: int, steps: int, exact: bool, odds: float) -> Solution:
        return Solution(
            program=cells,
            phase=phase,
            found_after=None if self.prune else int(self._totals["runs"]) + runs,
            steps=steps,
            generalizes=exact,
            time_limit=time_limit(phase, len(cells)),
            space_size=self._phases[len(cells) - 1].runs if len(cells) < phase else None,
            complexity=len(cells) + math.log(steps),
            probability=1 / odds,
            levin_bits=math.log2(odds * steps),
        )

    def _so_far(self, phase: int) -> Phase:
        runs, steps, fit, generalize = self._totals.item()[:4]
        return Phase(phase, None if self.prune else runs, None if self.prune else steps, fit, generalize)

    def _result(self, unfinished: Phase | None, fraction: float) -> SearchResult:
        counts = zip(STATUSES, self._totals["endings"].tolist(), strict=True)
        return replace(
            self.empty,
            phases=list(self._phases),
            solutions=self._solutions,
            endings=None if self.prune else {str(status): count for status, count in counts if count},
            unfinished=unfinished,
            fraction=fraction,
        )


def search(
    target: str | Iterable[int],
    max_length: int | None = None,
    primitives: str = "output",
    work_tape: int | None = None,
    examples: str | Iterable[Iterable[int]] | None = None,
    prune: bool | None = None,
    keep: int = 1000,
    threads: int | None = None,
    seed: int = 0,
) -> SearchResult:
    """Searches for programs that write a built-in task's weights, or a list of your own.

    A task defaults to a census with `sums` and one work cell; a list to a pruned search with `all` and ten.
    Without `max_length`, it ends after the first phase with a solution that generalizes.
    """
    return last(LevinSearch(target, max_length, primitives, work_tape, examples, prune, keep, threads, seed).results())
