"""The settings of a prediction. With a `max_length` it is the complete enumeration alone."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import NamedTuple

from levinscope.engine.core.domains import Flag, Whole
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.settings import REQUIRED, Depending, seconds_setting, seed_setting, setting
from levinscope.engine.machine.expressions import WIDEST
from levinscope.engine.machine.settings import LIMITS, Machine
from levinscope.engine.searches import targets as t
from levinscope.engine.searches.tree import MAX_LENGTH

QUICK_LENGTH = 8  # of the programs behind a gradual prediction's first answer, and behind its rivals
RIVAL_PLACES = 8  # how many of the last numbers have their rivals named
SECONDS = 3.0
STEPS_PER_TERM = 64  # the least that a long sequence is allowed
MOST_TERMS = 1000  # of a continuation
NAMES = {"sequence": "the sequence", "versus": "the second sequence"}


class Scope(NamedTuple):
    """What one enumeration covers: the programs of up to `length` cells that write the first `known` numbers."""

    known: int
    length: int


class _Terms(t.Sequences):
    def checked(self, terms: list[int], name: str) -> tuple[int, ...]:
        _check_within(NAMES[name], terms, WIDEST)
        return super().checked(terms, name)


def _enumerates(others: Mapping[str, object]) -> bool:
    return others["max_length"] is not None


def _by_search(usually: object, when_enumerating: object) -> Depending:
    words = f"{usually}, or {when_enumerating} with a max. length"
    return Depending(lambda others: when_enumerating if _enumerates(others) else usually, words)


def _usual_length(others: Mapping[str, object]) -> int | None:
    return QUICK_LENGTH if others["gradual"] else None


def _usual_steps(others: Mapping[str, object]) -> int:
    if _enumerates(others):
        return 512
    lengths = (len(each) for each in (others["sequence"], others["versus"]) if isinstance(each, Sized))
    return max(Machine.max_steps, STEPS_PER_TERM * max(lengths, default=0))


def _usual_seconds(others: Mapping[str, object]) -> float | None:
    return None if _enumerates(others) or others["rounds"] else SECONDS


@dataclass(frozen=True)
class PredictSettings:
    """Most defaults depend on other settings, so make these with `read_settings`."""

    sequence: tuple[int, ...] = setting(
        REQUIRED, about="numbers, or bits such as 01010101", domain=_Terms(), label="Numbers", positional=True
    )
    max_length: int | None = setting(
        Depending(_usual_length, f"none, or {QUICK_LENGTH} if gradual"),
        about="only enumerate the self-delimiting programs of up to so many cells",
        domain=Whole(1, MAX_LENGTH),
        label="Max. length",
        limit=True,
    )
    work_tape: int = t.work_tape_setting(_by_search(64, 10))
    max_steps: int = setting(
        Depending(_usual_steps, f"{Machine.max_steps:,}, or 512 with a max. length"),
        about="for each program",
        domain=Whole(0, 2**24),
        label="Max. steps",
    )
    gradual: bool = setting(
        False,
        about=f"only enumerate: answer from {QUICK_LENGTH} cells first, name the rivals, and add a cell at a time",
        domain=Flag(),
    )
    primitives: str = setting(_by_search("extended", "output"), about="the set of primitives", domain=t.Sets())
    versus: tuple[int, ...] | None = setting(
        None, about="a second sequence, to compare with the first", domain=_Terms(), unset="none"
    )
    terms: int = setting(5, 0, MOST_TERMS, "how far each explanation is continued")
    seconds: float | None = seconds_setting(Depending(_usual_seconds, f"{SECONDS:g}, unless rounds are given"))
    rounds: int | None = setting(None, 1, 10**9, "the last round of the search", limit=True, unset="no limit")
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        if self.enumerates and (self.versus or self.rounds):
            name = "versus" if self.versus else "rounds"
            raise InputError(f"{name} does not go with max_length or gradual, which ask for the enumeration alone")
        for name, sequence in zip(NAMES.values(), self.sequences, strict=False):
            _check_can_write(name, sequence, self.machine_for(len(sequence)))

    @property
    def enumerates(self) -> bool:
        """Whether this is the complete enumeration alone."""
        return self.max_length is not None

    @property
    def sequences(self) -> tuple[tuple[int, ...], ...]:
        return (self.sequence, self.versus) if self.versus else (self.sequence,)

    def machine_for(self, known: int) -> Machine:
        """It has a weight for each known number, and for each that is predicted."""
        count = known + 1 if self.enumerates else min(known + self.terms, LIMITS["weight_count"][1])
        return Machine(self.primitives, self.work_tape, count, self.max_steps)

    @property
    def scopes(self) -> list[Scope]:
        """The enumerations to make, in order."""
        if self.max_length is None:
            return []
        count, quick = len(self.sequence), min(QUICK_LENGTH, self.max_length)
        if not self.gradual:
            return [Scope(count, self.max_length)]
        shorter = [Scope(known, quick) for known in range(count - 1, 0, -1)[:RIVAL_PLACES]]
        deeper = [Scope(count, length) for length in range(quick + 1, self.max_length + 1)]
        return [Scope(count, quick), *shorter, *deeper]


def _check_can_write(name: str, sequence: tuple[int, ...], machine: Machine) -> None:
    """Refuses a machine that cannot write the sequence one number after another."""
    if machine.instructions.numbers_weights:
        raise InputError(
            "a set that is made from indexed writes its weights in any order, and may rewrite them, "
            "so it has no next number; use one that is made from output or extended"
        )
    t.check_can_output(machine)
    _check_within(name, sequence, machine.instructions.max_value)


def _check_within(name: str, terms: Sequence[object], most: int) -> None:
    for place, term in enumerate(terms, 1):
        if isinstance(term, int) and abs(term) > most:
            advice = [f"drop the terms from number {place:,} on"] * (place > 1)
            advice += ["use the extended primitives, which go up to 10^18"] * (most < WIDEST)
            limit = "10^18" if most == WIDEST else f"{most:,}"
            problem = f"term {place:,} of {name} is too large: this machine's numbers lie within ±{limit}"
            raise InputError("; ".join(filter(None, [problem, ", or ".join(advice)])))
