"""The experiment on bias shifts: lists of tasks, each learnt under every rule in turn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.method import Json, Method, Resources, Result
from levinscope.engine.core.tables import AnyTable, Column, Table, words
from levinscope.engine.core.text import counted
from levinscope.engine.slim.learning.bias import RULES, shifted
from levinscope.engine.slim.learning.bias_settings import HIDDEN, BiasSettings
from levinscope.engine.slim.learning.search import NetSearch, check_state, net_at
from levinscope.engine.slim.learning.space import Space
from levinscope.engine.slim.learning.state import SearchState
from levinscope.engine.slim.net import Net
from levinscope.engine.slim.tasks import NetTask


@dataclass(frozen=True)
class Curriculum:
    """A list of tasks so far, under one rule."""

    list: str
    rule: str
    tasks: int = 0  # how many are done
    decisions: int = 0
    levin_bits: float = 0  # log₂ of the sum of time over probability: the cost by the theory, whatever shortcuts save
    searches: tuple[SearchState, ...] = ()  # one for each task that is done
    chances: tuple[float, ...] = ()  # for the next task, by source, target and value; none before the first shift

    def space_for(self, task: NetTask) -> Space:
        space = Space(task, HIDDEN)
        space.shifting = True  # under every rule, so that their costs compare
        if self.chances:
            space.chances = np.reshape(self.chances, space.chances.shape)
        return space

    def after(self, space: Space, search: SearchState, rate: float) -> "Curriculum":
        searches = (*self.searches, search)
        chances = shifted(space, net_at(space, search), self.rule, rate) if search.solved else space.chances
        bits = math.log2(sum(each.candidate.cost for each in searches) or 1)
        decisions = self.decisions + search.decisions
        return Curriculum(self.list, self.rule, len(searches), decisions, bits, searches, (*chances.ravel().tolist(),))


@dataclass(frozen=True)
class Learnt:
    task: NetTask
    search: SearchState

    @property
    def net(self) -> Net:
        return net_at(Space(self.task, HIDDEN), self.search)


@dataclass(frozen=True)
class BiasResult(Result[BiasSettings]):
    curricula: tuple[Curriculum, ...] = ()
    search: SearchState = field(default_factory=SearchState)  # for the next task

    def __post_init__(self) -> None:
        if not (self.resumable or any(each.searches or each.chances for each in self.curricula)):
            return
        if [(each.list, each.rule) for each in self.curricula] != self.plan[: len(self.curricula)]:
            raise InputError("these results are damaged: their lists and rules are not those of their settings")
        for each in self.curricula:
            tasks = self.settings.lists[each.list]
            space = each.space_for(tasks[0])
            if not (each.tasks == len(each.searches) <= len(tasks) and all(0 <= p <= 1 for p in each.chances)):
                raise InputError("these results are damaged: a list's tasks or probabilities are out of range")
            for search in (*each.searches, *[self.search] * (each is self.curricula[-1])):
                check_state(space, search)

    @property
    def plan(self) -> list[tuple[str, str]]:
        """Each list with each rule."""
        return list(product(self.settings.lists, RULES))

    @property
    def table(self) -> list[dict[str, object]]:
        return self._costs().records()

    def learnt(self, curriculum: Curriculum) -> list[Learnt]:
        tasks = self.settings.lists.get(curriculum.list, ())
        return [Learnt(*pair) for pair in zip(tasks, curriculum.searches, strict=False) if pair[1].solved]

    def derived(self) -> Json:
        return {"table": self.table}

    def heading(self) -> str:
        names = dict.fromkeys(each.list for each in self.curricula) if self.finished else self.settings.lists
        readings = dict.fromkeys(task.reading for tasks in self.settings.lists.values() for task in tasks)
        return " · ".join(filter(None, (", ".join(names), f"rate {self.settings.rate:g}" * self.resumable, *readings)))

    def summary(self) -> str:
        unsolved = sum(not search.solved for each in self.curricula for search in each.searches)
        text = f"{counted(sum(each.tasks for each in self.curricula) - unsolved, 'net')} found"
        text += f", with {counted(sum(each.decisions for each in self.curricula), 'decision')}."
        text += self._verdict()
        return text + f" No net exists within the limits for {unsolved} more, which add no cost." * bool(unsolved)

    def _verdict(self) -> str:
        """How the default rule has done by each measure, on the lists that are done under every rule."""
        compared = [each for each in self.curricula if each.rule == RULES[0] and self.against_none(each)]
        if not compared:
            return ""
        theory, work = (
            sum(ratio < 1 for ratio in ratios) for ratios in zip(*map(self.against_none, compared), strict=True)
        )
        return (
            f" Against no shift, the {RULES[0]} rule lowers time over probability on {theory} of "
            f"{counted(len(compared), 'list')}, and the real work on {work}."
        )

    def against_none(self, curriculum: Curriculum) -> tuple[float, ...]:
        """Its time over probability and its decisions, as multiples of those with no shift. Empty until both exist."""
        for none in self.curricula:
            if (none.list, none.rule, none.tasks) == (curriculum.list, "none", curriculum.tasks) and none.decisions:
                return 2 ** (curriculum.levin_bits - none.levin_bits), curriculum.decisions / none.decisions
        return ()

    def progress(self) -> float:
        total = len(RULES) * sum(map(len, self.settings.lists.values()))
        return 1 if self.finished else min(1, sum(each.tasks for each in self.curricula) / total)

    def tables(self) -> Sequence[AnyTable]:
        compared = [each for each in self.curricula if each.rule != "none" and self.against_none(each)]
        columns: list[Column[Curriculum]] = [
            words("List", lambda each: each.list),
            words("Rule", lambda each: each.rule),
            Column("Time over probability", lambda each: self.against_none(each)[0], "× {:.2f}"),
            Column("Real work", lambda each: self.against_none(each)[1], "× {:.2f}", about="Decisions made"),
        ]
        return [self._costs(), Table("Against no shift", compared, columns)]

    def _costs(self) -> Table[Curriculum]:
        columns: list[Column[Curriculum]] = [
            words("List", lambda each: each.list),
            words("Rule", lambda each: each.rule),
            Column("Tasks", lambda each: each.tasks),
            Column("Decisions", lambda each: each.decisions),
            Column("Levin bits", lambda each: round(each.levin_bits, 1), "{:.1f}"),
        ]
        return Table("Costs", [each for each in self.curricula if each.tasks], columns)

    def found(self) -> Sequence[object]:
        return [learnt.net for each in self.curricula for learnt in self.learnt(each)]


def nets_table(rows: Sequence[Learnt]) -> Table[Learnt]:
    columns: list[Column[Learnt]] = [
        words("Task", lambda row: row.task.name),
        Column("Bits", lambda row: row.search.candidate.bits, "{:.1f}"),
        Column("Phase", lambda row: row.search.phase),
        Column("Decisions", lambda row: row.search.decisions),
    ]
    return Table("Found nets", rows, columns, lambda row: row.net)


def _learn(result: BiasResult, resources: Resources) -> Work[BiasResult]:
    """Solves the tasks in order, each from an empty net, with the probabilities that the earlier ones left."""
    for place, (name, rule) in enumerate(result.plan):
        if place == len(result.curricula):
            result = replace(result, curricula=(*result.curricula, Curriculum(name, rule)))
        for task in result.settings.lists[name][result.curricula[place].tasks :]:
            space = result.curricula[place].space_for(task)
            for search in NetSearch(space, resources.threads).states(result.search):
                yield replace(result, search=search)
            done = result.curricula[place].after(space, search, result.settings.rate)
            result = replace(result, curricula=(*result.curricula[:place], done), search=SearchState())
    yield result


def _from_format_1(data: Json) -> Json | None:
    if not (isinstance(rows := data.get("table"), list) and rows and isinstance(rows[0], dict) and "rule" in rows[0]):
        return None
    return {"settings": {}, "curricula": rows, "finished": True, "resumable": False}


BIAS_SHIFT = Method(
    "slim bias",
    "Bias shift",
    "measure bias shifts over lists of related tasks",
    BiasSettings,
    BiasResult,
    _learn,
    explanation=(
        "After each success, a used weight becomes likelier if its target fired and less likely if not. The literal "
        "rule thereby punishes inhibition for working; the flipped rule rewards it. The list is learnt under each. "
        "The winner's time over probability can fall while the real work rises, since more candidates get through."
    ),
    examples={"Gates": {"tasks": "gates"}},
    from_format_1=_from_format_1,
)
