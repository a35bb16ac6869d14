"""Many searches for the shortest program, under several sets, in a lab that can be stopped and resumed."""

import re
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import replace
from typing import TypeVar

import msgspec

from levinscope.engine.core.domains import Domain
from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.jobs import thread_count
from levinscope.engine.core.method import Resources
from levinscope.engine.labs.lab import Report
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.sets import InstructionSet
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import task
from levinscope.engine.searches.grow.method import GROW
from levinscope.engine.searches.levin.phases import run_phases
from levinscope.engine.searches.levin.results import Phase, SearchResult, SearchSettings
from levinscope.engine.searches.targets import Target, Targets

T = TypeVar("T")
Reporting = Generator[Report, None, T]  # yields reports while it works, and returns its answer
MOST_TARGETS = 200
LONGEST_NAME = 24


class TargetLists(Domain[tuple[Target, ...]]):
    """Typed as in `count, odd; 1,4,9,16; 2,4,8`: a list of numbers has a `;` on either side."""

    metavar = "TASK,…;1,4,9;…"

    def value(self, given: object, name: str) -> tuple[Target, ...]:
        if isinstance(given, str):
            parts = [part for part in re.split(r"[;\n]", given) if part.strip() not in ("", "none")]
            given = [each for part in parts for each in self._targets_in(part)]
        if not isinstance(given, Iterable):
            raise InputError(f"{name} must be a list of tasks and targets, not {quoted(given)}")
        if len(targets := list(given)) > MOST_TARGETS:
            raise InputError(f"{name} lists at most {MOST_TARGETS} targets, not {len(targets):,}")
        return tuple(dict.fromkeys(Targets().value(each, name) for each in targets))

    def text(self, value: tuple[Target, ...]) -> str:
        return "; ".join(map(Targets().text, value)) or "none"

    def _targets_in(self, part: str) -> list[str]:
        words = re.findall(r"[^\s,]+", part)
        named = [word[0].isalpha() for word in words]
        if any(named) and not all(named):
            raise InputError(f"put a ; between a task and a list of numbers, in {quoted(part.strip())}")
        return words if all(named) else [part]


def name_of(target: Target) -> str:
    text = target if isinstance(target, str) else ",".join(map(str, target))
    return text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…"


def unused_name(stem: str, among: InstructionSet) -> str:
    return next(name for number in range(1, 99) if (name := f"{stem}{number}") not in among.opcodes)


def check_writable(target: Target, primitives: str) -> None:
    """Refuses what a search would: numbers that are too wide for the set, or a set that cannot output."""
    SearchSettings(target, None, primitives, 0, "all", True)


class Found(msgspec.Struct, frozen=True):
    cells: tuple[int, ...]
    time_limit: int
    probability: float | None = None  # that the guesser writes it
    runs: int | None = None  # of a census, up to and with this one


class _Place(msgspec.Struct, frozen=True):
    """How far a Levin search has come, without a solution."""

    phases: list[Phase] = []
    unfinished: Phase | None = None
    last_stem: tuple[int, ...] = ()


class _Saved(msgspec.Struct, frozen=True):
    answers: list[Found | None] = []
    place: _Place = _Place()


def _as_json(value: object) -> object:
    """Just as a file gives it back, with lists for tuples."""
    return msgspec.json.decode(msgspec.json.encode(value))


class Searches:
    """Holds a lab's report, and notes each answer in it. A resumed lab asks again, in order, and is told at once."""

    def __init__(self, earlier: Report, work_tape: int) -> None:
        try:
            saved = msgspec.convert(earlier.state, _Saved)
        except msgspec.ValidationError as error:
            raise InputError(f"these results are damaged: {error}") from None
        self.report, self._work_tape = Report(), work_tape
        self._answers, self._place, self._asked = saved.answers, saved.place, 0
        self._noted = _as_json(self._answers)

    def shortest(self, target: Target, primitives: str, longest: int, census: bool = False) -> Reporting[Found | None]:
        """The first program with which Levin search gets every weight right, if it has at most `longest` cells."""
        settings = SearchSettings(target, longest, primitives, self._work_tape, "all", not census, 1)
        return self._answer(lambda: self._levin_search(settings))

    def grown(self, target: Target, primitives: str, rounds: int, seed: int) -> Reporting[Found | None]:
        """The shortest that incremental search finds, which need not be the shortest that there is."""
        given = {"target": target, "primitives": primitives, "work_tape": self._work_tape, "rounds": rounds}
        return self._answer(lambda: self._grow(given | {"seed": seed, "keep": 1}))

    def program(self, found: Found, target: Target, primitives: str) -> Program:
        its = task(target, "all")
        machine = Machine(primitives, self._work_tape, len(its.target)).allowing(found.time_limit)
        return Program.of_cells(found.cells, machine, its)

    def _answer(self, work: Callable[[], Reporting[Found | None]]) -> Reporting[Found | None]:
        if self._asked == len(self._answers):
            yield self._so_far()  # before any wait for the compiler
            self._answers = [*self._answers, (yield from work())]
            self._place, self._noted = _Place(), _as_json(self._answers)
        self._asked += 1
        return self._answers[self._asked - 1]

    def _so_far(self) -> Report:
        return self.report.noting(answers=self._noted, place=_as_json(self._place))

    def _levin_search(self, settings: SearchSettings) -> Reporting[Found | None]:
        place = self._place
        start = SearchResult(settings, phases=place.phases, unfinished=place.unfinished, last_stem=place.last_stem)
        with closing(run_phases(start, Resources(thread_count(None)))) as results:
            for result in results:
                for first in result.solutions:
                    return Found(tuple(first.program), first.time_limit, first.probability, first.found_after)
                self._place = _Place(result.phases, result.unfinished, result.last_stem)
                yield self._so_far()
        return None

    def _grow(self, given: dict[str, object]) -> Reporting[Found | None]:
        settings = replace(GROW.read_settings(given), seconds=None)
        with closing(GROW.work(settings, Resources(thread_count(None)))) as results:
            for result in results:  # noqa: B007
                yield self._so_far()
        return next((Found(tuple(each.program), settings.machine.max_steps) for each in result.solutions), None)
