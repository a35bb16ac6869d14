"""A prediction: the explanations that the search has found, or the votes of the complete enumeration."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from levinscope.engine.core.errors import whole
from levinscope.engine.core.method import Json, Result
from levinscope.engine.core.tables import AnyTable
from levinscope.engine.core.text import counted
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches import targets as t
from levinscope.engine.searches.predict import showing
from levinscope.engine.searches.predict.enumeration import Enumerated, Enumeration, Vote
from levinscope.engine.searches.predict.explanations import Explained, Explanation, NextValue
from levinscope.engine.searches.predict.settings import PredictSettings


@dataclass(frozen=True)
class Prediction(Result[PredictSettings], t.OnMachine):
    enumerations: tuple[Enumeration, ...] = ()  # with a max_length; only the last may be incomplete
    explained: tuple[Explained, ...] = ()  # without one; for each sequence, once the search has begun
    rounds: int = 0  # the finished ones

    def __post_init__(self) -> None:
        if self.has_passed(self.settings) or not all(each.complete for each in self.enumerations[:-1]):
            raise ValueError("the work done is not what the settings ask for")
        if self.explained and tuple(each.sequence for each in self.explained) != self.settings.sequences:
            raise ValueError("they explain other sequences")
        most = self.machine.instructions.max_value
        for value in (each.value for enumeration in self.enumerations for each in enumeration.next):
            whole(value, "a next value", -most, most)

    @cached_property
    def enumerated(self) -> Enumerated:
        """For a prediction that has a `max_length`."""
        return Enumerated(self.settings, self.enumerations)

    @cached_property
    def sides(self) -> tuple[Explained, ...]:
        """What is known of the sequence, and then of the one that it is compared with, even before any work."""
        return self.explained or tuple(map(Explained, self.settings.sequences))

    @property
    def sequence(self) -> tuple[int, ...]:
        return self.settings.sequence

    @property
    def mass(self) -> float:
        return self.enumerated.answer.mass if self.settings.enumerates else self.sides[0].mass

    @property
    def next(self) -> Sequence[NextValue]:
        return self.enumerated.answer.next if self.settings.enumerates else self.sides[0].next

    @property
    def other(self) -> float:
        """The enumeration alone leaves nothing for other values, unless it has no vote."""
        return float(not self.next) if self.settings.enumerates else self.sides[0].other

    @property
    def explanations(self) -> list[Explanation]:
        return self.sides[0].explanations

    @property
    def listing_bits(self) -> float | None:
        return self.sides[0].listing_bits

    @property
    def mass_bits(self) -> float | None:
        return self.sides[0].mass_bits

    @property
    def rule_found(self) -> bool:
        return self.sides[0].rule is not None

    @property
    def verdict(self) -> str:
        return self.sides[0].verdict()

    @property
    def versus(self) -> Explained | None:
        return self.sides[1] if self.settings.versus else None

    @property
    def rivals(self) -> list[Vote]:
        return self.enumerated.rivals

    @property
    def max_length(self) -> int | None:
        return self.enumerated.answer.length if self.settings.enumerates else None

    @property
    def machine(self) -> Machine:
        return self.settings.machine_for(max(map(len, self.settings.sequences)))

    @property
    def max_steps(self) -> int:
        return self.machine.max_steps

    @property
    def inputs(self) -> tuple[int, ...]:
        return self.machine.inputs

    def heading(self) -> str:
        steps = counted(self.max_steps, "step")
        if self.max_length is None:
            return f"{self.machine} · up to {steps}"
        return f"{self.machine} · self-delimiting programs of up to {counted(self.max_length, 'cell')} and {steps}"

    def summary(self) -> str:
        return self.enumerated.summary() if self.settings.enumerates else showing.summary(self.sides)

    def progress(self) -> float | None:
        return self.rounds / self.settings.rounds if self.settings.rounds else None

    def tables(self) -> Sequence[AnyTable]:
        return self.enumerated.tables() if self.settings.enumerates else showing.tables(self.sides, self.settings)

    def for_terminal(self) -> str | None:
        return None if self.settings.enumerates else showing.for_terminal(self.sides)

    def opened(self, side: Explained, cells: Sequence[int]) -> Program:
        """A program that explains one of the `sides`, for the debugger."""
        return showing.opened(side, cells, self.settings)

    def derived(self) -> Json:
        names = ["sequence", "max_steps", "inputs", "max_length", "mass", "next"]
        if not self.settings.enumerates:
            names += ["other", "listing_bits", "mass_bits", "rule_found", "verdict", "explanations", "versus"]
        return t.machine_json(self.machine) | {name: getattr(self, name) for name in names}

    def has_passed(self, settings: PredictSettings) -> str:
        if [each.scope for each in self.enumerations] != settings.scopes[: len(self.enumerations)]:
            return f"it counts the votes of programs of up to {counted(self.enumerations[-1].length, 'cell')}"
        if self.explained and settings.enumerates:
            return "it is no enumeration"
        if settings.rounds and self.rounds > settings.rounds:
            return f"it has done {counted(self.rounds, 'round')} already"
        return ""
