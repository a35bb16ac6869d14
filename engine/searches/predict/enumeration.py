"""The votes that the complete enumeration has counted, and how they are shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from levinscope.engine.core.errors import whole
from levinscope.engine.core.sequences import sequence_text
from levinscope.engine.core.tables import AnyTable, Column, Table
from levinscope.engine.core.text import counted, signed
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.tasks import task
from levinscope.engine.searches.predict.explanations import NextValue
from levinscope.engine.searches.predict.settings import PredictSettings, Scope
from levinscope.engine.searches.solutions import program_column
from levinscope.engine.searches.targets import machine_json
from levinscope.engine.searches.tree import MAX_LENGTH

RIVALS_EACH = 4
MOST_NAMED = 20  # numbers in a line of text


@dataclass(frozen=True)
class Voter:
    probability: float
    program: list[int]


@dataclass(frozen=True)
class Next(NextValue):
    mass: float
    votes: int
    voters: list[Voter] = field(default_factory=list)  # the likeliest few; format 1 did not keep them

    def __post_init__(self) -> None:
        if not (0 < self.mass <= 1 and 0 <= self.probability <= 1):
            raise ValueError("a mass or a probability lies outside 0 to 1")


@dataclass(frozen=True)
class Cut:
    """How an enumeration is cut into chunks, as `stems` takes it."""

    tail: int
    mute: bool

    def __post_init__(self) -> None:
        whole(self.tail, "the tail of a chunk", 0, MAX_LENGTH)


@dataclass(frozen=True)
class Enumeration:
    """The votes within one scope."""

    known: int
    length: int
    mass: float = 0.0  # of the known numbers
    next: list[Next] = field(default_factory=list)  # the likeliest first
    complete: bool = False
    # Until then, it covers every program that begins with these cells, and every one that the walk reaches sooner.
    last_stem: tuple[int, ...] = ()
    # It goes on with the chunks that it began with, since the order of a sum decides its last digit.
    cut: Cut | None = None

    @property
    def scope(self) -> Scope:
        return Scope(self.known, self.length)


class Vote(NamedTuple):
    """A program that writes the sequence up to `place`, and there writes `value`."""

    place: int  # from 1
    value: int
    program: list[int]
    probability: float | None


@dataclass(frozen=True)
class Enumerated:
    """The enumerations of a prediction that has a `max_length`, as one answer."""

    settings: PredictSettings
    enumerations: tuple[Enumeration, ...]

    @property
    def answer(self) -> Enumeration:
        """The deepest complete enumeration of the whole sequence, or else the first as far as it has got."""
        first = self.enumerations[0] if self.enumerations else Enumeration(*self.settings.scopes[0])
        return next((each for each in self.enumerations[::-1] if each.complete and each.known == first.known), first)

    @property
    def rivals(self) -> list[Vote]:
        """The likeliest programs that each of the last few numbers ruled out."""
        rivals: list[Vote] = []
        sequence = self.settings.sequence
        for before in self.enumerations:
            if before.complete and before.known < len(sequence):
                losers = [each for each in before.next if each.value != sequence[before.known]]
                rivals += [_votes(before.known + 1, each)[0] for each in losers[:RIVALS_EACH]]
        return rivals

    @property
    def is_stuck(self) -> bool:
        """Whether every program within reach has been tried, and none has a next value."""
        return self.answer.complete and not self.answer.next

    @property
    def advice(self) -> str:
        """The end of the summary, for a terminal."""
        sequence, machine = self.settings.sequence, self.settings.machine_for(1)
        numbers = sequence_text(sequence) if len(sequence) <= MOST_NAMED else "FILE"
        flag = " --primitives FILE" * (not machine.instructions.is_built_in)
        return f" Try: levinscope predict {numbers}{flag}" if self.is_stuck else ""

    def summary(self) -> str:
        answer = self.answer
        covered = f"self-delimiting program of up to {counted(answer.length, 'cell')}"
        within = f"within {counted(self.settings.max_steps, 'step')}"
        if self.is_stuck:
            written = "these numbers and one more" if answer.mass else "these numbers"
            return f"No {covered} writes {written} {within}.{self.advice}"
        if not answer.next:
            return "No program has voted yet."
        likeliest, partly = answer.next[0], "" if answer.complete else f" Not every {covered} has voted yet."
        return (
            f"{signed(likeliest.value)} comes next with probability {likeliest.probability:.1%}. "
            f"The numbers so far have mass {answer.mass:.4e}.{partly}"
        )

    def tables(self) -> Sequence[AnyTable]:
        columns: list[Column[Next]] = [
            Column("Next", lambda each: each.value),
            Column("Probability", lambda each: each.probability, "{:.2%}"),
            Column("Programs", lambda each: each.votes),
            program_column(lambda each: each.program, "The likeliest"),
        ]
        known = len(self.settings.sequence)

        def opened(value: Next) -> Program:
            return self.opened(_votes(known + 1, value)[0])

        shared = machine_json(self.settings.machine_for(known))
        return Table("Next values", self.answer.next, columns, opened, shared), self.rivals_table()

    def voters_table(self, values: int) -> Table[Vote]:
        """For that many of the likeliest values."""
        votes = [vote for each in self.answer.next[:values] for vote in _votes(len(self.settings.sequence) + 1, each)]
        return self._votes_table("Voters", votes, Column("Next", lambda vote: vote.value))

    def rivals_table(self) -> Table[Vote]:
        died: Column[Vote] = Column("Died at", lambda vote: vote.place, "number {}")
        return self._votes_table("Rivals", self.rivals, died, Column("Said", lambda vote: vote.value))

    def opened(self, vote: Vote) -> Program:
        known = self.settings.sequence[: vote.place - 1]
        return Program.of_cells(vote.program, self.settings.machine_for(len(known)), task([*known, vote.value]))

    def _votes_table(self, title: str, votes: list[Vote], *first: Column[Vote]) -> Table[Vote]:
        program: Column[Vote] = program_column(lambda vote: vote.program)
        probability: Column[Vote] = Column("Probability", lambda vote: vote.probability, "{:.1e}")
        return Table(title, votes, [*first, program, probability], self.opened)


def _votes(place: int, value: Next) -> list[Vote]:
    votes = [Vote(place, value.value, voter.program, voter.probability) for voter in value.voters]
    return votes or [Vote(place, value.value, value.program, None)]
