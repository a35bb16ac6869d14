"""The settings of a climb."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from levinscope.engine.core.domains import Flag, Text
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.settings import REQUIRED, Depending, seconds_setting, seed_setting, setting
from levinscope.engine.slim.data_tables import DataTable
from levinscope.engine.slim.task_setting import TaskOrTableDomain, held_out_for, task_for
from levinscope.engine.slim.tasks import NetTask

SECONDS = 10.0

if TYPE_CHECKING:
    TaskOrTable = NetTask | DataTable
else:  # msgspec refuses a union of two dataclasses, and the setting's domain has checked the value anyway
    TaskOrTable = object


def _usual_seconds(others: Mapping[str, object]) -> float | None:
    return None if others["rounds"] else SECONDS


def _usually_lossy(others: Mapping[str, object]) -> bool:
    task = others["task"]
    return bool(others["predict"] or (isinstance(task, NetTask) and task.encoding))


@dataclass(frozen=True)
class ClimbSettings:
    """Some defaults depend on other settings, so make these with `read_settings`."""

    task: TaskOrTable = setting(
        REQUIRED,
        about="a name such as xor or maze, a file of examples, or a table",
        domain=TaskOrTableDomain(),
        positional=True,
    )
    predict: str = setting("", about="the column of a table that holds the class", domain=Text(1000), unset="none")
    test: TaskOrTable | None = setting(
        None, about="other examples, which only measure the net", domain=TaskOrTableDomain(), unset="none"
    )
    lossy: bool = setting(
        Depending(_usually_lossy, "only with a column to predict"),
        about="minimize the bits of the net plus those of its mistakes",
        domain=Flag(),
    )
    seconds: float | None = seconds_setting(Depending(_usual_seconds, f"{SECONDS:g}, unless rounds are given"))
    rounds: int | None = setting(None, 1, 10**9, "the last round of the climb", limit=True, unset="no limit")
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        if self.trained.world and (self.test or self.lossy):
            raise InputError(f"{'test' if self.test else 'lossy'} needs a task with examples, and this is a world")
        _ = self.held_out  # which checks that it fits the task

    @cached_property
    def trained(self) -> NetTask:
        """The task, read from the table if it is one."""
        return task_for(self.task, self.predict)

    @cached_property
    def held_out(self) -> NetTask | None:
        return held_out_for(self.test, self.trained) if self.test else None
