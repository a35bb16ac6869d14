"""A chunk is the programs of one phase that begin with one stem. It is the unit of work on a thread or a cluster."""

from collections.abc import Generator, Iterator
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jit import Ints, Record, Records, new_record
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.step import Rules
from levinscope.engine.machine.tasks import Task
from levinscope.engine.searches.judge import Examples, examples_of
from levinscope.engine.searches.levin.census import CensusSlice, walk_census
from levinscope.engine.searches.levin.cutting import Cut, Cutter, estimates
from levinscope.engine.searches.levin.memos import Memos, new_memos
from levinscope.engine.searches.levin.pruned import PrunedSlice, new_walk, walk_pruned
from levinscope.engine.searches.levin.quota import Counts, Wanted
from levinscope.engine.searches.levin.tally import FIT, TALLY
from levinscope.engine.searches.stack import Stack, new_stack, start_again
from levinscope.engine.searches.tree import Stem, Subtree

SLICE_EFFORT = 1_000_000  # about a hundredth of a second
SLICE_FITS = 256
BEFORE_EVERY_KEY, AFTER_EVERY_KEY = [-(1 << 40)], [1 << 40]


class Fit(NamedTuple):
    cells: list[int]
    runs: int  # in its chunk
    steps: int
    generalizes: bool
    odds: float


class KeyedFit(NamedTuple):
    key: list[int]  # sorts the fits of a pruned search in the order of the tree
    fit: Fit


class _Fits(NamedTuple):
    listed: list[Fit]
    fit: int
    generalize: int


class Piece(NamedTuple):
    """What a chunk counted, and its first fits in order."""

    stem: Stem
    runs: int
    steps: int
    fit: int
    generalize: int
    effort: int
    endings: list[int]
    fits: list[Fit]


class Chunker:
    """Cuts phases into chunks, and works through them. It is small enough to send to another machine."""

    def __init__(self, task: Task, machine: Machine, prune: bool) -> None:
        self.task, self.machine, self.prune = task, machine, prune
        self._spare: dict[int, list[tuple[Stack, Memos]]] = {}  # by phase; most chunks are too short to make their own

    @cached_property
    def _problem(self) -> tuple[Rules, Examples]:
        return self.machine.rules, examples_of(self.task)

    def cuts(self, phase: int, after: Stem, parts: int) -> Iterator[Cut]:
        """With `after`, only those later than every program that begins with it, however it was cut."""
        return Cutter(estimates(self.machine, self.prune), phase, after, parts).below((), 0)

    def slices(self, phase: int, stem: Stem, wanted: Wanted) -> Iterator[Piece | bool]:
        """Yields False after each slice of the work but the last, and then the piece."""
        walk, tally = self._pruned if self.prune else self._census, new_record(TALLY)
        fits, fit, generalize = yield from walk(Subtree(np.array(stem, np.int64), phase), wanted, tally)
        runs, steps, endings, _, _, effort, _ = tally.item()
        yield Piece(stem, runs, steps, fit, generalize, effort, np.asarray(endings).tolist(), fits)

    def piece(self, phase: int, stem: Stem, wanted: Counts) -> Piece:
        return next(piece for piece in self.slices(phase, stem, lambda _: wanted) if isinstance(piece, Piece))

    def _census(self, subtree: Subtree, wanted: Wanted, tally: Record) -> Generator[bool, None, _Fits]:
        (rules, examples), phase = self._problem, subtree.longest
        spare = self._spare.setdefault(phase, [])
        try:
            stack, memos = spare.pop()
            start_again(stack)
        except IndexError:  # asking first would leave another thread the time to take the last one
            stack, memos = new_stack(rules, len(examples.target), phase), new_memos(rules, phase)
        found, fits, depth = np.empty(SLICE_FITS, FIT), list[Fit](), 0
        while True:
            job = CensusSlice(subtree, *wanted(counts_in(tally)), SLICE_EFFORT)
            depth = walk_census(rules, examples, job, stack, memos, depth, tally, found)
            fits += [fit for _, fit in take_listed(found, tally)]
            if depth < 0:
                spare.append((stack, memos))
                return _Fits(fits, *counts_in(tally))
            yield False

    def _pruned(self, subtree: Subtree, wanted: Wanted, tally: Record) -> Generator[bool, None, _Fits]:
        (rules, examples), phase = self._problem, subtree.longest
        walk = new_walk(rules, examples, phase)
        found, depth, fit, generalize = np.empty(SLICE_FITS, FIT), 0, 0, 0
        first, generalizing = list[KeyedFit](), list[KeyedFit]()  # the earliest so far of each kind
        while True:
            most_fits, most_generalizing = wanted((fit, generalize))
            del first[most_fits:], generalizing[most_generalizing:]
            job = PrunedSlice(
                subtree, _cutoff(first, most_fits), _cutoff(generalizing, most_generalizing), SLICE_EFFORT
            )
            depth = walk_pruned(rules, examples, job, walk, depth, tally, found)
            # A chunk can hold more fits than 64 bits can count, though a slice cannot.
            fit, generalize = fit + int(tally["fit"]), generalize + int(tally["generalize"])
            tally["fit"] = tally["generalize"] = 0
            if new := take_listed(found, tally):
                exact = [each for each in new if each.fit.generalizes]
                first, generalizing = (
                    _earliest(first + new, most_fits),
                    _earliest(generalizing + exact, most_generalizing),
                )
            if depth < 0:
                later = [each for each in generalizing if not first or each.key > first[-1].key]
                return _Fits([each.fit for each in first + later], fit, generalize)
            yield False


def counts_in(tally: Record) -> Counts:
    return int(tally["fit"]), int(tally["generalize"])


def take_listed(found: Records, tally: Record) -> list[KeyedFit]:
    """Empties the kernel's list of fits."""
    if not tally["listed"]:
        return []
    rows, tally["listed"] = found[: tally["listed"]], 0
    longest = rows["length"].max()
    columns = (rows[name].tolist() for name in ("length", "runs", "steps", "generalizes", "odds"))
    lists = rows["key"][:, :longest].tolist(), rows["cells"][:, :longest].tolist()
    return [
        KeyedFit(key[:length], Fit(cells[:length], runs, steps, exact != 0, odds))
        for key, cells, length, runs, steps, exact, odds in zip(*lists, *columns, strict=True)
    ]


def _earliest(fits: list[KeyedFit], wanted: int) -> list[KeyedFit]:
    return sorted(fits, key=itemgetter(0))[:wanted]


def _cutoff(earliest: list[KeyedFit], wanted: int) -> Ints:
    """The key that a fit must come before, to be among the earliest that are wanted."""
    key = BEFORE_EVERY_KEY if wanted <= 0 else AFTER_EVERY_KEY if len(earliest) < wanted else earliest[-1].key
    return np.array(key, np.int64)
