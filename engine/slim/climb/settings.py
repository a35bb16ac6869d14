"""The settings of a climb."""

from collections.abc import Mapping
from dataclasses import dataclass

from levinscope.engine.core.domains import Flag, Text
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.settings import REQUIRED, Depending, seconds_setting, seed_setting, setting
from levinscope.engine.core.text import counted
from levinscope.engine.slim.task_setting import NetTaskDomain
from levinscope.engine.slim.tasks import NetTask

SECONDS = 10.0


def _usual_seconds(others: Mapping[str, object]) -> float | None:
    return None if others["rounds"] else SECONDS


@dataclass(frozen=True)
class ClimbSettings:
    """Some defaults depend on other settings, so make these with `read_settings`."""

    task: NetTask = setting(
        REQUIRED,
        about="a name such as xor or maze, a file of examples, or a table",
        domain=NetTaskDomain(),
        positional=True,
    )
    predict: str = setting("", about="the column of a table that holds the class", domain=Text(1000), unset="none")
    test: NetTask | None = setting(
        None, about="other examples, which only measure the net", domain=NetTaskDomain(), unset="none"
    )
    lossy: bool = setting(
        Depending(lambda others: bool(others["predict"]), "only with a column to predict"),
        about="minimize the bits of the net plus those of its mistakes",
        domain=Flag(),
    )
    seconds: float | None = seconds_setting(Depending(_usual_seconds, f"{SECONDS:g}, unless rounds are given"))
    rounds: int | None = setting(None, 1, 10**9, "the last round of the climb", limit=True, unset="no limit")
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        if self.task.world and (self.test or self.lossy):
            raise InputError(f"{'test' if self.test else 'lossy'} needs a task with examples, and this is a world")
        if self.test and self.test.world:
            raise InputError("the test must have examples, and this one is a world")
        if self.test and _shape(self.test) != _shape(self.task):
            raise InputError(f"the test has {_shape(self.test)}, and the task {_shape(self.task)}")


def _shape(task: NetTask) -> str:
    return f"{counted(len(task.inputs), 'input')} and {counted(len(task.outputs), 'output')}"
