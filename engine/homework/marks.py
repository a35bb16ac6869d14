"""What a submission gets, and the table of a whole class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from levinscope.engine.core.replay import COMPILED_TICKS, PYTHON_TICKS, Process
from levinscope.engine.core.tables import Column, Table, words
from levinscope.engine.core.text import counted
from levinscope.engine.homework.assignment import Assignment
from levinscope.engine.machine.program import Program
from levinscope.engine.slim.net import Net, NetOnInputs

PYTHON_SLICE = 64  # ticks; few, so that a mistake is seen soon after it is made
WORTH_COMPILING = 64 * PYTHON_TICKS  # plain Python runs these in less time than the compiler takes


@dataclass(frozen=True)
class Mark:
    passed: bool
    reason: str = ""
    size: int | None = None  # in cells or connections, if the work could be read
    file: str = ""
    posed: Program | Net | NetOnInputs | None = None  # the work under the assignment's settings, on the failed case
    case: int | None = None  # the first that failed, as a place in the assignment's `cases`
    cleared: Sequence[int] = ()  # those that passed before it
    tick: int = 0  # by which the mistake is plain
    weight: int | None = None  # the index of the wrong weight, if it was written
    rank: int | None = None

    def as_json(self) -> dict[str, object]:
        return {"file": self.file, "passed": self.passed, "reason": self.reason, "size": self.size}

    def named(self, file: str) -> "Mark":
        return replace(self, file=file)

    def discreet(self, assignment: Assignment) -> "Mark":
        """With a reason that gives no hidden test away."""
        hidden = self.case is not None and self.case >= len(assignment.examples)
        return replace(self, reason="a hidden test fails") if hidden else self


class Pace:
    """Shared by the runs of one marking, which calls the compiler once it looks like being long in all."""

    def __init__(self) -> None:
        self.share = 1.0  # of the files, those that have been begun
        self._ticks = 0

    def spend(self, process: Process[Any], ticks: int) -> None:
        self._ticks += ticks
        if self._ticks > WORTH_COMPILING * max(self.share, 1 / 8):
            process.compile()

    def slice_of(self, process: Process[Any]) -> int:
        return COMPILED_TICKS if process.compiled else PYTHON_SLICE


def ranked(marks: Sequence[Mark]) -> list[Mark]:
    """Those that pass, the smallest first, with one rank for equal sizes. Then the others, in the order given."""
    passed = sorted((mark for mark in marks if mark.passed), key=lambda mark: mark.size or 0)
    ranks: dict[int | None, int] = {}
    passed = [replace(mark, rank=ranks.setdefault(mark.size, place)) for place, mark in enumerate(passed, 1)]
    return passed + [mark for mark in marks if not mark.passed]


def standing(mark: Mark, assignment: Assignment) -> str:
    """How a mark's size compares with the size to beat."""
    if not mark.passed or mark.size is None or assignment.to_beat is None:
        return ""
    gap = mark.size - assignment.to_beat
    return f"{counted(abs(gap), assignment.unit)} {'over' if gap > 0 else 'under'}" if gap else "level with it"


def marks_table(marks: Sequence[Mark], assignment: Assignment) -> Table[Mark]:
    columns: list[Column[Mark]] = [
        Column("Rank", lambda mark: mark.rank),
        words("File", lambda mark: mark.file, 120),
        Column(
            "Mark",
            lambda mark: mark.passed,
            lambda mark: "pass" if mark.passed else "fail",
            left=True,
            colour=lambda mark: "next" if mark.passed else "alarm",
            key="passed",
        ),
        Column(f"{assignment.unit.capitalize()}s", lambda mark: mark.size, key="size"),
        words("Reason", lambda mark: mark.reason),
    ]
    return Table("Marks", ranked(marks), columns)


def summary(marks: Sequence[Mark], assignment: Assignment) -> str:
    sizes = [mark.size or 0 for mark in marks if mark.passed]
    parts = [f"{len(sizes):,} of {len(marks):,} pass"]
    parts += [f"the smallest has {counted(min(sizes), assignment.unit)}"] if sizes else []
    if assignment.to_beat is not None:
        parts.append(f"{sum(size < assignment.to_beat for size in sizes):,} under {assignment.to_beat:,}")
    return " · ".join(parts)
