"""How a Levin search shares its time: a few programs followed from phase to phase, and a count of all runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain, pairwise

from levinscope.engine.core.jobs import Work
from levinscope.engine.core.text import counted
from levinscope.engine.machine.assembly import in_one_line
from levinscope.engine.machine.primitives import Status
from levinscope.engine.searches.levin.results import SearchSettings
from levinscope.engine.searches.levin.walkthrough import Candidate, candidates
from levinscope.engine.searches.tree import SHORTEST_LIMIT, Stem

MOST_FOLLOWED = 6  # programs
PHASES_SHOWN = 4  # the latest
MOST_LISTED = 2000  # of the latest candidates
MOST_AT_ONCE = 5000  # candidates; a phase with more is shown in parts


class Fate(StrEnum):
    FITS = "fits"
    OUT_OF_TIME = "out of time"
    ASKS = "asks for more"
    HALTS = "halts"
    FAILS = "fails"


def fate_of(tried: Candidate) -> Fate:
    by_status = {Status.TIME_LIMIT: Fate.OUT_OF_TIME, Status.CONTINUE: Fate.ASKS, Status.STOP: Fate.HALTS}
    return Fate.FITS if tried.verdict else by_status.get(tried.end.status, Fate.FAILS)


@dataclass(frozen=True)
class Sharing:
    settings: SearchSettings
    latest: tuple[Candidate, ...] = ()
    followed: tuple[tuple[Candidate, ...], ...] = ()  # for each program its runs, one a phase; the shortest first
    runs: Mapping[int, int] = field(default_factory=dict)  # by phase, counted as a census does
    fit: int = 0
    ends_phase: bool = False
    singly: bool = False  # whether only one candidate was tried since the last

    @property
    def phase(self) -> int:
        return self.latest[-1].phase if self.latest else 0

    def summary(self) -> str:
        state = f"Phase {self.phase}{' is over' if self.ends_phase else ''}"
        return f"{state}: {counted(sum(self.runs.values()), 'run')} so far, {self.fit:,} fit." if self.latest else ""

    def sentence(self) -> str:
        if not self.latest:
            return "No program has been tried yet."
        if self.singly:
            tried = self.latest[-1]
            used = f"{tried.end.steps:,} of its {counted(tried.machine.max_steps, 'step')}"
            program = in_one_line(tried.program, tried.machine.primitives)
            return f"{program} uses {used}: {tried.verdict or fate_of(tried)}."
        if self.settings.by_probability:
            return f"Phase {self.phase} gives each program {1 << self.phase:,} × its probability in steps."
        doubling = ", and each cell less doubles that" * (self.phase > 1)
        return f"Phase {self.phase} gives a program of {counted(self.phase, 'cell')} {SHORTEST_LIMIT} steps{doubling}."


def sharing(settings: SearchSettings, singly: bool) -> Work[Sharing]:
    """After each phase that runs a program, or `singly` after each candidate."""
    firsts: dict[tuple[Fate, int], Stem] = {}  # by fate and length
    histories: dict[Stem, tuple[Candidate, ...]] = {}
    runs: dict[int, int] = {}
    latest: list[Candidate] = []
    fit = unshown = 0
    for tried, following in pairwise(chain(candidates(settings), [None])):
        assert tried
        fate, program = fate_of(tried), tried.program
        if firsts.setdefault((fate, len(program)), program) == program or program in histories or singly:
            histories[program] = (*histories.get(program, ()), tried)
        runs[tried.phase] = runs.get(tried.phase, 0) + (fate is not Fate.ASKS)
        fit, unshown = fit + (fate is Fate.FITS), unshown + 1
        latest.append(tried)
        ends_phase = following is None or following.phase != tried.phase
        if singly or ends_phase or unshown >= MOST_AT_ONCE:
            telling = _telling([histories[first] for first in dict.fromkeys(firsts.values())], tried.phase)
            chosen = [histories[program], *telling] if singly else telling
            followed = list({history[0].program: history for history in chosen}.values())[:MOST_FOLLOWED]
            followed.sort(key=lambda history: (len(history[0].program), history[0].program))
            latest, unshown = latest[-MOST_LISTED:], 0
            yield Sharing(settings, tuple(latest), tuple(followed), dict(runs), fit, ends_phase, singly)


def _telling(histories: list[tuple[Candidate, ...]], phase: int) -> list[tuple[Candidate, ...]]:
    """Those that show the most come first: a fit, those that use all of their time, then one of each other fate."""
    by_fate = {fate: [each for each in histories if fate_of(each[-1]) is fate] for fate in Fate}
    fits, slow = by_fate[Fate.FITS], by_fate[Fate.OUT_OF_TIME]
    recent = {fate: [each for each in by_fate[fate] if each[-1].phase > phase - PHASES_SHOWN] for fate in Fate}
    others = [recent[fate][:1] for fate in (Fate.HALTS, Fate.ASKS, Fate.FAILS)]
    return [*fits[:1], *fits[-1:], *slow[:1], *slow[-3:], *chain.from_iterable(others)]
