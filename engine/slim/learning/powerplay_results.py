"""PowerPlay's settings and results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.method import Json, Result
from levinscope.engine.core.settings import seconds_setting, seed_setting, setting
from levinscope.engine.core.tables import AnyTable, Column, Table, words
from levinscope.engine.core.text import counted, plain, signed
from levinscope.engine.slim.formats import as_node_link
from levinscope.engine.slim.learning.anatomy import FINDINGS, Anatomy, anatomy_of
from levinscope.engine.slim.learning.invent import MOST_VECTORS
from levinscope.engine.slim.learning.repertoire import VECTORS, Change, Invention, Position, Task, net_of
from levinscope.engine.slim.net import Net, NetOnInputs


@dataclass(frozen=True)
class PowerPlaySettings:
    tasks: int = setting(100, 1, VECTORS, "how many to invent", limit=True)
    length: int = setting(MOST_VECTORS, 1, MOST_VECTORS, "the most input vectors in a task")
    novelty: int = setting(1, 0, 3, "how strongly new answers and traces are favoured; 0 is not at all")
    seed: int = seed_setting()
    seconds: float | None = seconds_setting()


@dataclass(frozen=True)
class PowerPlayResult(Result[PowerPlaySettings]):
    repertoire: tuple[Task, ...] = ()
    inventions: tuple[Invention, ...] = ()
    candidates: int = 0
    rechecks: int = 0
    rechecks_without_lists: int = 0  # every earlier task, in order, up to the first that fails
    position: Position = Position()

    def __post_init__(self) -> None:
        if {invention.task for invention in self.inventions} != set(range(len(self.repertoire))):
            raise InputError("these results are damaged: their inventions are not those of their tasks")
        if not all(0 <= count < 1 << 62 for count in (self.candidates, self.rechecks, self.rechecks_without_lists)):
            raise InputError("these results are damaged: a count is out of range")

    @property
    def net(self) -> Net | None:
        """With the tasks as its examples."""
        return net_of(self.repertoire, self.inventions) if self.repertoire else None

    @cached_property
    def anatomy(self) -> Anatomy:
        """This takes a while, so it is not for the window's thread."""
        return anatomy_of(net_of(self.repertoire, self.inventions))

    @property
    def tasks(self) -> list[Json]:
        """Each as a task's file would hold it."""
        return [
            {"examples": [{"inputs": each.inputs, "outputs": each.outputs}], "time_limit": each.time_limit}
            for each in (task.example for task in self.repertoire)
        ]

    @property
    def tasks_using_hidden(self) -> int:
        return self.anatomy.using_hidden

    @property
    def tasks_reusing_connections(self) -> int:
        return self.anatomy.reusing

    @property
    def tasks_needing_hidden(self) -> list[int]:
        return self.anatomy.needing_hidden

    @property
    def tasks_needing_memory(self) -> list[int]:
        return self.anatomy.needing_memory

    @property
    def modularity(self) -> Json:
        return {key: getattr(self.anatomy.modularity, key) for key in ("value", "chance", "spread", "beats_chance")}

    @property
    def modules(self) -> list[list[int]]:
        return self.anatomy.modularity.modules

    @property
    def answers(self) -> dict[str, int]:
        """How many tasks want each, the commonest first."""
        return dict(Counter(_names("y", task.answer) for task in self.repertoire).most_common())

    @property
    def speed_ups(self) -> int:
        return len(self.limits_before)

    @cached_property
    def limits_before(self) -> dict[Invention, float]:
        """The inventions that tightened a time limit, each with the limit before it."""
        limits: dict[int, float] = {}
        before = {}
        for invention in self.inventions:
            if invention.task in limits:
                before[invention] = limits[invention.task]
            limits[invention.task] = invention.time_limit
        return before

    def on_task(self, task: int) -> NetOnInputs:
        return NetOnInputs(net_of(self.repertoire, self.inventions), self.repertoire[task].example.inputs)

    def derived(self) -> Json:
        keys = ("tasks", "tasks_using_hidden", "tasks_reusing_connections", "modules", "answers", "speed_ups")
        more = ("tasks_needing_hidden", "tasks_needing_memory", "modularity")
        return {"net": as_node_link(self.anatomy.net)} | {key: getattr(self, key) for key in (*keys, *more)}

    def heading(self) -> str:
        return super().heading() if self.resumable else f"tasks {len(self.repertoire)}"

    def summary(self) -> str:
        saved = 1 - self.rechecks / self.rechecks_without_lists if self.rechecks_without_lists else 0
        tried = f" and {counted(self.candidates, 'candidate')}" if self.resumable else ""
        return (
            f"{counted(len(self.repertoire), 'task')} with {counted(len(self.answers), 'different answer')}, and "
            f"{counted(self.speed_ups, 'speed-up')}, from {counted(len(self.inventions), 'invention')}{tried}. "
            f"Task lists saved {saved:.0%} of {counted(self.rechecks_without_lists, 're-check')}."
        )

    def progress(self) -> float:
        return min(1, len(self.repertoire) / self.settings.tasks)

    def inventions_table(self) -> Table[Invention]:
        columns: list[Column[Invention]] = [
            Column("Task", lambda each: each.task),
            words("Inputs on", lambda each: _sequence_text(self.repertoire[each.task])),
            words("Outputs on", lambda each: _names("y", self.repertoire[each.task].answer)),
            words("Changes", lambda each: ", ".join(map(_change_text, each.changes))),
            Column("Time limit", lambda each: plain(each.time_limit)),
            Column("Sped up from", lambda each: self.limits_before.get(each), "{:g}", about="The time limit before"),
        ]
        return Table("Inventions", self.inventions, columns, lambda each: self.on_task(each.task))

    def tables(self) -> Sequence[AnyTable]:
        answers: list[Column[tuple[str, int]]] = [
            words("Outputs on", lambda row: row[0]),
            Column("Tasks", lambda row: row[1]),
        ]
        about: list[Column[int]] = [words("Anatomy", lambda line: self.anatomy.findings()[line])]
        return [
            self.inventions_table(),
            Table("Answers", list(self.answers.items()), answers),
            Table("The net", range(FINDINGS if self.repertoire else 0), about),  # worked out only when it is read
        ]

    def found(self) -> Sequence[object]:
        return [self.net] if self.repertoire else []

    def has_passed(self, settings: PowerPlaySettings) -> str:
        return "it has more tasks already" if len(self.repertoire) > settings.tasks else ""


def _names(letter: str, bits: int) -> str:
    return " ".join(f"{letter}{bit}" for bit in range(bits.bit_length()) if bits >> bit & 1)


def _sequence_text(task: Task) -> str:
    return "; ".join(_names("x", vector) for vector in task.vectors)


def _change_text(change: Change) -> str:
    return f"{change.source} → {change.target} = {signed(change.weight)}"
