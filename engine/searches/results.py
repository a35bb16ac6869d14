"""What a Levin search has found. What a pruned search cannot know is None."""

from dataclasses import dataclass, field, fields
from typing import Any

from levinscope.engine.errors import InputError
from levinscope.engine.files import FORMAT, check_format
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.settings import LIMITS, Machine
from levinscope.engine.machine.tasks import Task, task


@dataclass(frozen=True)
class Phase:
    """Totals since phase 1."""

    phase: int
    runs: int | None
    steps: int | None
    fit: int
    generalize: int


@dataclass(frozen=True)
class Solution:
    program: list[int]
    phase: int
    found_after: int | None
    steps: int
    generalizes: bool
    time_limit: int
    space_size: int | None
    complexity: float
    probability: float
    levin_bits: float


@dataclass(frozen=True)
class SearchResult:
    task: Task
    primitives: str
    work_tape: int
    weight_count: int
    prune: bool
    phases: list[Phase] = field(default_factory=list)  # the finished ones
    solutions: list[Solution] = field(default_factory=list)
    endings: dict[str, int] | None = None  # how the counted runs ended
    unfinished: Phase | None = None  # the totals so far in the phase under way
    fraction: float = field(default=0.0, compare=False)  # an estimate of how much of that phase is done

    def __str__(self) -> str:
        mode = "pruned" if self.prune else "census"
        return f"{self.task} · examples {self.task.rule} · {self.machine} · {mode}"

    @property
    def machine(self) -> Machine:
        return Machine(self.primitives, self.work_tape, self.weight_count)

    @property
    def totals(self) -> Phase | None:
        return self.unfinished or (self.phases[-1] if self.phases else None)

    def opened(self, solution: Solution) -> Program:
        """A solution, on the machine and with the time that it was found with."""
        steps = min(solution.time_limit, LIMITS["max_steps"][1])
        machine = Machine(self.primitives, self.work_tape, self.weight_count, steps)
        return Program.of_cells(solution.program, machine, self.task)

    def as_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            **self.task.as_json(),
            **{name: getattr(self, name) for name in ("primitives", "work_tape", "weight_count", "prune")},
            "phases": [vars(phase) for phase in self.phases],
            "unfinished": self.unfinished and vars(self.unfinished),
            "endings": self.endings,
            "solutions": [vars(solution) for solution in self.solutions],
        }


def read_search(data: dict[str, Any]) -> SearchResult:
    """The inverse of `SearchResult.as_json`."""
    check_format(data.get("format", FORMAT))
    try:
        machine = Machine(data["primitives"], data["work_tape"], data["weight_count"])
        endings = data["endings"] and {str(name): int(count) for name, count in data["endings"].items()}
        return SearchResult(
            task(data["task"] or data["target"], data["examples"], data["seed"]),
            *(machine.primitives, machine.work_tape, machine.weight_count, bool(data["prune"])),
            [_read(Phase, phase) for phase in data["phases"]],
            [_read(Solution, solution) for solution in data["solutions"]],
            endings,
            data["unfinished"] and _read(Phase, data["unfinished"]),
        )
    except KeyError as error:
        raise InputError(f"these search results lack {error}") from error
    except (TypeError, AttributeError, ValueError) as error:
        raise InputError(f"these search results are damaged: {error}") from error


def _read(kind: Any, data: dict[str, Any]) -> Any:
    for column in fields(kind):
        value = data[column.name]
        if column.name == "program":
            valid = all(isinstance(cell, int) for cell in value)
        else:
            valid = isinstance(value, int | float if column.type is float else column.type)  # type: ignore[arg-type]
        if not valid:
            raise InputError(f"{column.name} cannot be {value!r}")
    return kind(*(data[column.name] for column in fields(kind)))
