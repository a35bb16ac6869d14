"""The settings that name a target and a machine, which the searches for programs share."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from levinscope.engine.core.domains import Domain, Whole
from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.files import Kind
from levinscope.engine.core.method import Json, Result
from levinscope.engine.core.sequences import open_sequence, read_sequence, sequence_text
from levinscope.engine.core.settings import REQUIRED, Depending, setting
from levinscope.engine.machine.primitives import WEIGHT
from levinscope.engine.machine.sets import SET_NAMES, instruction_set, set_given
from levinscope.engine.machine.settings import LIMITS, Machine
from levinscope.engine.machine.tasks import TARGETS, Task, rule_of, task
from levinscope.engine.searches.tree import MAX_KEEP

Target = str | tuple[int, ...]  # a built-in task's name, or weights of one's own
EXAMPLE_RULES = "sums, sums:5,17,86/13,55,58, random:N, weights, first:N or all"


class Sequences(Domain[tuple[int, ...]]):
    metavar = "1,4,9|FILE"
    file_kind = Kind.SEQUENCE

    def value(self, given: object, name: str) -> tuple[int, ...]:
        if isinstance(given, str | Path):
            given = open_sequence(given) if isinstance(given, Path) else read_sequence(given)
        if not isinstance(given, Iterable) or isinstance(given, Mapping | Set | bytes):
            raise InputError(f"{name} must be a list of whole numbers, not {quoted(given)}")
        return self.checked(list(given), name)

    def checked(self, terms: list[int], name: str) -> tuple[int, ...]:
        return task(terms, "first:1").target

    def text(self, value: tuple[int, ...]) -> str:
        return sequence_text(value)


class Targets(Domain[Target]):
    metavar = "TASK|1,4,9|FILE"
    file_kind = Kind.SEQUENCE

    @property
    def choices(self) -> Sequence[str]:
        return list(TARGETS)

    def value(self, given: object, name: str) -> Target:
        if isinstance(given, str) and re.fullmatch(r"\s*[^\W\d][\w-]*\s*", given):
            return str(task(given).name)
        return Sequences().value(given, name)

    def text(self, value: Target) -> str:
        return value if isinstance(value, str) else sequence_text(value)


class Sets(Domain[str]):
    """On one line, `;` parts the lines of a set."""

    metavar = "output|indexed|extended|FILE"
    file_kind = Kind.SET

    @property
    def choices(self) -> Sequence[str]:
        return SET_NAMES

    def value(self, given: object, name: str) -> str:
        one_line = isinstance(given, str) and "\n" not in given
        return set_given(str(given).replace(";", "\n") if one_line else given).text

    def text(self, value: str) -> str:
        return value if value in SET_NAMES else "; ".join(instruction_set(value).lines)


class ExampleRules(Domain[str]):
    metavar = "RULE"

    def value(self, given: object, name: str) -> str:
        if not isinstance(given, Iterable):
            raise InputError(f"{name} must be one of {EXAMPLE_RULES}")
        return rule_of(given)


def by_target(for_a_task: object, for_a_target: object, words: str = "") -> Depending:
    """A default that differs between a built-in task and weights of one's own."""
    return Depending(
        lambda above: for_a_task if isinstance(above["target"], str) else for_a_target,
        words or f"{for_a_task} for a task, {for_a_target} for a target",
    )


def target_setting() -> Any:
    about = "a built-in task such as count, position or fizz, or weights of your own"
    return setting(REQUIRED, about=about, domain=Targets(), positional=True)


def primitives_setting() -> Any:
    return setting("output", about="the set of primitives", domain=Sets())


def work_tape_setting(default: int | Depending) -> Any:
    return setting(default, about="the most work cells", domain=Whole(*LIMITS["work_tape"]))


def examples_setting(default: str | Depending | None = None) -> Any:
    return setting(default or by_target("sums", "all"), about=EXAMPLE_RULES, domain=ExampleRules())


def keep_setting(default: int = 1000) -> Any:
    return setting(default, 0, MAX_KEEP, "how many solutions to list")


def check_can_output(machine: Machine) -> None:
    if not any(each.writes == WEIGHT or each.outputs for each in machine.instructions.primitives):
        lacking = "WRITE_WEIGHT" if machine.instructions.numbers_weights else "OUTPUT, or a primitive that says output"
        raise InputError(f"the set {machine.instructions} has no way to output: it lacks {lacking}")


class TargetSettings:
    """For a dataclass of settings that has these fields."""

    target: Target
    primitives: str
    work_tape: int
    examples: str
    seed: int

    def __post_init__(self) -> None:
        self.task.check_suits(self.machine)
        if self.task.wanted.any():  # a weight that is never written counts as 0
            check_can_output(self.machine)

    @cached_property
    def task(self) -> Task:
        return task(self.target, self.examples, self.seed)

    @cached_property
    def machine(self) -> Machine:
        return Machine(self.primitives, self.work_tape, len(self.task.target))


class OnMachine:
    """For a result that holds programs, and so must say which machine they run on."""

    @property
    def machine(self) -> Machine:
        raise NotImplementedError

    @property
    def primitives(self) -> str:
        return self.machine.primitives

    @property
    def work_tape(self) -> int:
        return self.machine.work_tape

    @property
    def weight_count(self) -> int:
        return self.machine.weight_count


OnTarget = TypeVar("OnTarget", bound=TargetSettings)


@dataclass(frozen=True)
class TargetResult(Result[OnTarget], OnMachine, Generic[OnTarget]):
    @property
    def task(self) -> Task:
        return self.settings.task

    @property
    def machine(self) -> Machine:
        return self.settings.machine

    @property
    def target(self) -> tuple[int, ...]:
        return self.task.target

    @property
    def examples(self) -> str:
        return self.task.rule

    @property
    def seed(self) -> int:
        return self.task.seed

    def heading(self) -> str:
        return self.task.heading(self.machine)

    def derived(self) -> Json:
        return self.task.as_json() | machine_json(self.machine)


def machine_json(machine: Machine) -> Json:
    return {"primitives": machine.primitives, "work_tape": machine.work_tape, "weight_count": machine.weight_count}


def settings_in_format_1(data: Json, *more: str) -> Json:
    """Format 1 had the settings among the results."""
    names = ("primitives", "work_tape", "examples", "seed", *more)
    return {"target": data["task"] or data["target"]} | {name: data[name] for name in names}


def weights_of(target: Target) -> tuple[int, ...]:
    return task(target).target if isinstance(target, str) else target
