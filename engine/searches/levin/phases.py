"""Deterministic Levin search: phase after phase, each cut into chunks for the threads and merged in order."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, nullcontext
from dataclasses import replace
from functools import lru_cache, partial
from itertools import accumulate, count

from levinscope.engine.core.jobs import Work, by_number
from levinscope.engine.core.method import Resources
from levinscope.engine.machine.primitives import STATUSES, TIME_LIMIT
from levinscope.engine.searches.levin.by_probability import steps_allowed
from levinscope.engine.searches.levin.chunks import Chunker, Fit, Piece
from levinscope.engine.searches.levin.cluster import ShareOut, on_cluster
from levinscope.engine.searches.levin.cutting import LARGE_CHUNK, Cut
from levinscope.engine.searches.levin.probability_chunks import ProbabilityChunker
from levinscope.engine.searches.levin.quota import Counts, Quota
from levinscope.engine.searches.levin.results import Phase, SearchResult, SearchSettings, Solution, TimeOuts
from levinscope.engine.searches.levin.tally import ENDLESS
from levinscope.engine.searches.tree import Stem, is_listed, order_key, time_limit

LANDMARK = 4  # progress is judged by how the first few cells of a stem fared before
PARTS_PER_THREAD = 3
CLUSTER_THREADS = 64  # a cluster's phases are cut as for so many, since workers may join at any time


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
    return {name: total for name, runs in named if (total := runs + endings.get(name, 0))}


class _Phases:
    def __init__(self, start: SearchResult, resources: Resources) -> None:
        self.settings, self.resources, self._result = start.settings, resources, start
        self.chunker = _chunker(self.settings)
        self._efforts: defaultdict[int, Counter[Stem]] = defaultdict(Counter)
        self._last_stems: dict[int, Stem] = {}  # of each phase that has been cut to its end
        self._gauge = lru_cache(1)(self._new_gauge)

    def run(self) -> Work[SearchResult]:
        scheduler = self.resources.scheduler
        if not scheduler:
            self.chunker.piece(0, (), (0, 0))  # compiles here, and not on a worker that a stop would wait for
        with on_cluster(scheduler, self.chunker) if scheduler else nullcontext() as cluster:
            yield self._result
            if self._result.last_stem and not any(self.chunker.cuts(self._phase, self._result.last_stem, 1)):
                self._finish(self._phase)  # it was saved after its last chunk
                yield self._result
            while phases := self._next_phases():
                with closing(self._on_cluster(cluster, phases) if cluster else self._on_threads(phases)) as slices:
                    for pieces in slices:
                        yield from self._take(pieces)

    @property
    def _phase(self) -> int:
        """The one that is being merged."""
        return len(self._result.phases) + 1

    def _next_phases(self) -> range:
        """Those that are sure to be needed. Their chunks make one stream, so that no thread waits for a phase's end."""
        settings, finished = self.settings, self._result.phases
        phases = range(self._phase, settings.last_phase + 1)
        if settings.until_one_generalizes:
            return phases[: 0 if finished and finished[-1].generalize else 1]
        return phases

    def _on_threads(self, phases: range) -> Work[list[Piece | bool]]:
        def slices(number: int, phase: int, stem: Stem) -> Generator[bool, None, Piece]:
            work = self.chunker.slices(phase, stem, partial(quota.wanted, number))
            while not isinstance(piece := next(work), Piece):
                yield piece
            quota.wanted(number, (piece.fit, piece.generalize))  # for the later chunks' sake
            return piece

        threads, quota = self.resources.threads, Quota(self._wanted())
        chunks = self._chunks(phases, threads, threads * LARGE_CHUNK if threads > 1 else 0)
        return by_number(((number, slices(number, phase, stem)) for number, phase, stem in chunks), threads)

    def _on_cluster(self, share_out: ShareOut, phases: range) -> Work[list[Piece | bool]]:
        return share_out((phase, stem, self._wanted()) for _, phase, stem in self._chunks(phases, CLUSTER_THREADS, 0))

    def _chunks(self, phases: range, threads: int, most_held: float) -> Iterator[tuple[int, int, Stem]]:
        """The number, phase and stem of each chunk, in the order in which they are to start.

        That is the tree's, but for the last third of a phase, or `most_held` work if that is less. There the largest
        start first, so that the threads finish together.
        """
        numbers, resumed_after = count(), {self._phase: self._result.last_stem}
        for phase in phases:
            held, held_work, started_work = deque[tuple[int, Cut]](), 0.0, 0.0
            parts = threads * (PARTS_PER_THREAD if phase == phases[-1] else 1)  # the next phase fills any gaps
            for cut in self.chunker.cuts(phase, resumed_after.get(phase, ()), parts):
                held.append((next(numbers), cut))
                held_work += cut.work
                while len(held) > 1 and held_work - held[0][1].work >= min(started_work / 2, most_held):
                    number, (stem, work) = held.popleft()
                    held_work, started_work = held_work - work, started_work + work
                    yield number, phase, stem
            self._last_stems[phase] = held[-1][1].stem
            for number, cut in sorted(held, key=lambda each: -each[1].work * (most_held > 0)):
                yield number, phase, cut.stem

    def _take(self, pieces: list[Piece | bool]) -> Work[SearchResult]:
        """Yields at the end of each phase, and at least once."""
        shown = None
        for piece in pieces:
            if isinstance(piece, Piece):
                phase = self._phase
                self._efforts[phase][piece.stem[:LANDMARK]] += piece.effort
                self._merge(phase, piece, self._gauge(phase)(piece.stem))
                if piece.stem == self._last_stems.get(phase):
                    self._finish(phase)
                    yield (shown := self._result)
        if shown is not self._result:
            yield self._result

    def _new_gauge(self, phase: int) -> Callable[[Stem], float]:
        """How much of the phase is done after a stem, going by the phase two back: odd and even ones differ."""
        known = self._efforts.get(phase - 2) or self._efforts.get(phase - 1) or Counter()
        marks = [order_key(self.settings.machine, stem) for stem in known]
        passed = [0, *accumulate(known.values())]
        return lambda stem: (
            passed[max(0, bisect_right(marks, order_key(self.settings.machine, stem)) - 1)] / (passed[-1] or 1)
        )

    def _wanted(self) -> Counts:
        totals, keep = self._result.totals, self.settings.keep
        return (max(0, keep - totals.fit), max(0, keep - totals.generalize)) if totals else (keep, keep)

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
