"""Deterministic Levin search: phase after phase, each cut into chunks for the threads and merged in order."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing, nullcontext
from dataclasses import replace
from itertools import accumulate

from levinscope.engine.core.jobs import Work, in_order
from levinscope.engine.core.method import Resources
from levinscope.engine.machine.primitives import STATUSES, TIME_LIMIT
from levinscope.engine.searches.levin.by_probability import steps_allowed
from levinscope.engine.searches.levin.chunks import Chunker, Fit, Piece
from levinscope.engine.searches.levin.cluster import on_cluster
from levinscope.engine.searches.levin.probability_chunks import ProbabilityChunker
from levinscope.engine.searches.levin.results import Phase, SearchResult, SearchSettings, Solution, TimeOuts
from levinscope.engine.searches.levin.tally import ENDLESS
from levinscope.engine.searches.tree import Stem, is_listed, order_key, time_limit

LANDMARK = 4  # progress is judged by how the first few cells of a stem fared before


def run_phases(start: SearchResult, resources: Resources) -> Work[SearchResult]:
    return _Phases(start, resources).run()


def _chunker(settings: SearchSettings) -> Chunker:
    if settings.by_probability:
        return ProbabilityChunker(settings.task, settings.machine, settings.prune, settings.weights, settings.longest)
    return Chunker(settings.task, settings.machine, settings.prune)


def _with_endings(endings: dict[str, int], piece: Piece) -> dict[str, int]:
    counts = piece.endings[:ENDLESS]
    counts[TIME_LIMIT] += piece.endings[ENDLESS]
    named = zip(map(str, STATUSES), counts, strict=True)
    return {name: total for name, count in named if (total := count + endings.get(name, 0))}


class _Phases:
    def __init__(self, start: SearchResult, resources: Resources) -> None:
        self.settings, self.resources, self._result = start.settings, resources, start
        self.chunker = _chunker(self.settings)
        self._efforts: dict[int, Counter[Stem]] = {}

    def run(self) -> Work[SearchResult]:
        scheduler, settings = self.resources.scheduler, self.settings
        if not scheduler:
            self.chunker.piece(0, (), (0, 0))  # compiles here, and not on a worker that a stop would wait for
        with on_cluster(scheduler, self.chunker) if scheduler else nullcontext(self._on_threads) as share_out:
            yield self._result
            for phase in range(len(self._result.phases) + 1, settings.last_phase + 1):
                if settings.until_one_generalizes and self._result.phases and self._result.phases[-1].generalize:
                    return
                yield from self._phase(phase, share_out)
                self._finish(phase)
                yield self._result

    def _on_threads(self, chunks: Iterable[tuple[int, Stem, tuple[int, int]]]) -> Work[list[Piece | bool]]:
        return in_order((self.chunker.slices(*chunk) for chunk in chunks), self.resources.threads)

    def _phase(self, phase: int, share_out: Callable[..., Work[list[Piece | bool]]]) -> Work[SearchResult]:
        stems = self.chunker.stems(phase, after=self._result.last_stem)
        efforts = self._efforts[phase] = Counter()
        fraction_at = self._gauge(phase)
        # What is wanted is read as each chunk starts. It may lag, which only lists more than is needed.
        with closing(share_out((phase, stem, self._wanted()) for stem in stems)) as slices:
            for pieces in slices:
                for piece in pieces:
                    if isinstance(piece, Piece):
                        efforts[piece.stem[:LANDMARK]] += piece.effort
                        self._merge(phase, piece, fraction_at(piece.stem))
                yield self._result

    def _gauge(self, phase: int) -> Callable[[Stem], float]:
        """How much of the phase is done after a stem, going by the phase two back: odd and even ones differ."""
        known = self._efforts.get(phase - 2) or self._efforts.get(phase - 1) or Counter()
        marks = [order_key(self.settings.machine, stem) for stem in known]
        passed = [0, *accumulate(known.values())]
        return lambda stem: (
            passed[max(0, bisect_right(marks, order_key(self.settings.machine, stem)) - 1)] / (passed[-1] or 1)
        )

    def _wanted(self) -> tuple[int, int]:
        totals, keep = self._result.totals, self.settings.keep
        return (keep - totals.fit, keep - totals.generalize) if totals else (keep, keep)

    def _merge(self, phase: int, piece: Piece, fraction: float) -> None:
        old = self._result
        was = old.totals or Phase(0, 0, 0, 0, 0)
        fit, generalize, new = was.fit, was.generalize, []
        for found in piece.fits:
            fit, generalize = fit + 1, generalize + found.generalizes
            if is_listed(fit, generalize, found.generalizes, self.settings.keep, self.settings.keep):
                new.append(self._solution(phase, found, was.runs or 0))
        totals = Phase(phase, None, None, was.fit + piece.fit, was.generalize + piece.generalize)
        endings = time_outs = None
        if not self.settings.prune:
            totals = replace(totals, runs=(was.runs or 0) + piece.runs, steps=(was.steps or 0) + piece.steps)
            endings = _with_endings(old.endings or {}, piece)
            if so_far := old.time_outs if old.unfinished else TimeOuts(0, 0):
                endless, undecided = piece.endings[ENDLESS], piece.endings[TIME_LIMIT]
                time_outs = TimeOuts(so_far.endless + endless, so_far.undecided + undecided)
        solutions = old.solutions + new if new else old.solutions  # results handed out keep their own list
        self._result = replace(
            old,
            solutions=solutions,
            endings=endings,
            time_outs=time_outs,
            unfinished=totals,
            last_stem=piece.stem,
            fraction=fraction,
        )

    def _finish(self, phase: int) -> None:
        old = self._result
        assert old.unfinished, "every phase has a chunk"
        size = None if self.settings.by_probability else old.unfinished.runs
        solutions = old.solutions
        if size is not None and solutions and solutions[-1].phase == phase:
            solutions = [replace(s, space_size=size) if len(s.program) == phase else s for s in solutions]
        phases = [*old.phases, old.unfinished]
        self._result = replace(old, phases=phases, solutions=solutions, unfinished=None, last_stem=(), fraction=0.0)

    def _solution(self, phase: int, fit: Fit, runs_before: int) -> Solution:
        length, by_length = len(fit.cells), not self.settings.by_probability
        return Solution(
            program=fit.cells,
            phase=phase,
            found_after=None if self.settings.prune else runs_before + fit.runs,
            steps=fit.steps,
            generalizes=fit.generalizes,
            time_limit=time_limit(phase, length) if by_length else steps_allowed(phase, fit.odds),
            space_size=self._result.phases[length - 1].runs if by_length and length < phase else None,
            complexity=length + math.log(fit.steps),
            probability=1 / fit.odds,
            levin_bits=math.log2(fit.odds * fit.steps),
        )
