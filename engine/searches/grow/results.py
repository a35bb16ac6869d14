"""The settings of an incremental search, and what it has found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from levinscope.engine.core.domains import Choice, Several
from levinscope.engine.core.errors import InputError, whole
from levinscope.engine.core.method import Json
from levinscope.engine.core.settings import seconds_setting, seed_setting, setting
from levinscope.engine.core.tables import AnyTable, Table
from levinscope.engine.core.text import counted
from levinscope.engine.machine.assembly import as_cells
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.run import Run
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import TARGETS
from levinscope.engine.searches import targets as t
from levinscope.engine.searches.grow.genome import Genome
from levinscope.engine.searches.grow.population import Population
from levinscope.engine.searches.grow.vocabulary import Vocabulary, check_can_grow, vocabulary_of
from levinscope.engine.searches.levin.results import SearchResult, SearchSettings
from levinscope.engine.searches.solutions import bits_of, continuation_of, is_no_rule, solutions_table

LEVIN_LENGTH = 9
MOST_ROUNDS = 10**9
MOST_PROPOSED = 20  # rounds, all of which a search that is resumed must go through again
TOLD = 4  # weights, of how the best goes on


@dataclass(frozen=True)
class GrowSettings(t.TargetSettings):
    target: t.Target = t.target_setting()
    seconds: float | None = seconds_setting(30.0)
    rounds: int | None = setting(
        None, 1, MOST_ROUNDS, "the last round, if there is time for it", limit=True, unset="no limit"
    )
    curriculum: tuple[str, ...] = setting(
        (), about="built-in tasks to learn first, and borrow from", domain=Several(Choice(tuple(TARGETS)))
    )
    primitives: str = t.primitives_setting()
    work_tape: int = t.work_tape_setting(10)
    examples: str = t.examples_setting("all")
    keep: int = t.keep_setting(20)
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
        check_can_grow(self.machine)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_of(self.machine)

    @cached_property
    def shown(self) -> tuple[int, ...]:
        """The target's first weights, as far as each is an example by itself."""
        alone = {example[0] for example in self.task.examples if len(example) == 1}
        return self.task.target[: next(place for place in count() if place not in alone)]

    def is_rule(self, program: Sequence[int]) -> bool:
        """For a program that fits."""
        return not is_no_rule(tuple(program), self.shown, self.machine)

    def standing(self, solution: "Grown") -> tuple[bool, float]:
        """The lowest is the best: rules before lists, and then the fewest bits.

        The built-in tasks go by cells, in which their shortest known programs are measured.
        """
        size = len(solution.program) if self.task.name else bits_of(tuple(solution.program), self.machine)
        return not self.is_rule(solution.program), size

    def for_levin_search(self) -> SearchSettings:
        """Growing begins with a Levin search, which finds the very short programs more surely."""
        return SearchSettings(
            self.target, LEVIN_LENGTH, self.primitives, self.work_tape, self.examples, True, 50, self.seed
        )


@dataclass(frozen=True)
class Grown:
    program: list[int]
    steps: int
    generalizes: bool

    def __post_init__(self) -> None:
        Run(self.program, Machine("extended"))  # checks its cells, as far as that can be done without its set


@dataclass(frozen=True)
class Growth(t.TargetResult[GrowSettings]):
    rounds: int = 0  # the finished ones, on the target itself
    right: int = 0  # the most examples in a row that any program has got right
    furthest: list[int] = field(default_factory=list)  # the shortest that got so far
    solutions: list[Grown] = field(default_factory=list)  # the shortest first
    levin_search: SearchResult | None = None  # while it is under way
    levin_done: bool = False
    donors: tuple[Genome, ...] = ()  # the best for each task of the curriculum that has been learnt
    population: Population = field(default_factory=Population)  # for the task under way, as its round began
    proposed: int = 0  # the finished rounds of the proposers

    def __post_init__(self) -> None:
        whole(self.rounds, "the number of rounds", 0, MOST_ROUNDS)
        whole(self.proposed, "the number of the proposers' rounds", 0, MOST_PROPOSED)
        whole(self.right, "the number of examples that are right", 0, len(self.task.examples))
        Run(self.furthest, self.machine)  # checks its cells
        widest = max((abs(cell) for solution in self.solutions for cell in solution.program), default=0)
        whole(widest, "the size of a solution's cell", 0, self.machine.instructions.max_cell)
        for genome in (*self.donors, *self.population.genomes):
            genome.check_suits(self.settings.vocabulary)
        if self.levin_search and self.levin_search.settings != self.settings.for_levin_search():
            raise InputError("these results are damaged: their Levin search has other settings")

    @property
    def curriculum_task(self) -> str | None:
        """The one that is being learnt, or comes next."""
        return next(iter(self.settings.curriculum[len(self.donors) :]), None)

    @cached_property
    def best_first(self) -> list[Grown]:
        return sorted(self.solutions, key=self.settings.standing)

    @property
    def best(self) -> list[int] | None:
        return self.best_first[0].program if self.solutions else None

    def summary(self) -> str:
        if self.levin_done and self.curriculum_task:
            return f"Learning {self.curriculum_task} first."
        if self.best is not None:
            return f"Round {self.rounds:,}: {self._told(self.best)}."
        return f"Round {self.rounds:,}: the first {self.right:,} of {len(self.task.examples):,} examples are right."

    def _told(self, best: list[int]) -> str:
        size = f"{counted(len(best), 'cell')} and {bits_of(tuple(best), self.machine):.1f} bits"
        if not self.settings.is_rule(best):
            return f"no rule found. The best program found has {size}, and is little or no better than a list"
        if self.task.name:
            return f"the shortest rule found has {size}"
        further = continuation_of(tuple(best), self.machine)[:TOLD] if self.task.shows_all else ()
        return f"the best rule found has {size}" + f", and goes on {as_cells(further)}" * bool(further)

    def derived(self) -> Json:
        return super().derived() | {"best": self.best}

    def progress(self) -> float | None:
        return self.rounds / self.settings.rounds if self.settings.rounds else None

    def tables(self) -> Sequence[AnyTable]:
        return [self.solutions_table()]

    def solutions_table(self) -> Table[Grown]:
        return solutions_table(self.task, self.machine, Grown, self.best_first, "Best found")

    def opened(self, solution: Grown) -> Program:
        return Program.of_cells(solution.program, self.machine, self.task)

    def has_passed(self, settings: GrowSettings) -> str:
        return (
            f"it has done {counted(self.rounds, 'round')} already"
            if self.rounds > (settings.rounds or MOST_ROUNDS)
            else ""
        )
