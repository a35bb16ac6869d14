"""An assignment: a statement, a machine or a task for nets, the examples that students see, and hidden tests."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, Self, TypeVar

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.text import counted, signed
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import Task, task
from levinscope.engine.slim.climb.draft import neurons_of
from levinscope.engine.slim.net import DEFAULT_TIME_LIMIT, MAX_TIME_LIMIT, Example, Net, vectors_text
from levinscope.engine.slim.tasks import NetTask
from levinscope.engine.slim.worlds import WORLDS

SHOWN_SEEDS, HIDDEN_SEEDS = range(5), range(5, 20)  # of a world with many episodes, unless the assignment has its own


class ProgramCase(NamedTuple):
    """One run of a program, and what it must leave."""

    inputs: tuple[int, ...]
    weights: tuple[int, ...]  # the first so many
    sums: tuple[tuple[tuple[int, ...], int], ...] = ()  # which inputs of the linear net are on, and its output then
    is_target: bool = False  # whether it was given as a target, and not as inputs with their outputs

    @property
    def task(self) -> Task | None:
        return task(self.weights) if self.weights else None


NetCase = Example | int  # in a world, the seed of an episode
Case = TypeVar("Case", bound=ProgramCase | NetCase)


@dataclass(frozen=True, kw_only=True)
class _Assignment(Generic[Case]):
    title: str = ""  # a plain program or task has none
    statement: str = ""  # in Markdown
    examples: tuple[Case, ...]
    tests: tuple[Case, ...] = ()
    to_beat: int | None = None

    @property
    def cases(self) -> tuple[Case, ...]:
        return (*self.examples, *self.tests)

    def name_of(self, case: int) -> str:
        """What a message calls the case at that place in `cases`."""
        shown = len(self.examples)
        return f"example {case + 1}" if case < shown else f"hidden test {case - shown + 1}"

    @property
    def _counts(self) -> str:
        hidden = f" · {counted(len(self.tests), 'hidden test')}" if self.tests else ""
        return counted(len(self.examples), "example") + hidden


@dataclass(frozen=True, kw_only=True)
class ProgramAssignment(_Assignment[ProgramCase]):
    machine: Machine
    solution: str = ""  # the lecturer's, as it was typed

    unit = "cell"

    def __str__(self) -> str:
        return f"{self.machine} · step limit {self.machine.max_steps:,} · {self._counts}"

    def for_students(self) -> Self:
        return replace(self, tests=(), solution="")

    def posed(self, source: str, case: int = 0) -> Program:
        """That code on the assignment's machine, with the inputs and the target of one case."""
        chosen = self.cases[case]
        return Program(source, replace(self.machine, inputs=chosen.inputs), chosen.task)

    def start(self) -> Program:
        """What someone who opens the assignment begins with."""
        return self.posed(self.solution)

    def solved_by(self) -> Program | None:
        return self.start() if self.solution else None

    def describe(self, case: int) -> tuple[str, str]:
        """What a case gives, and what it wants."""
        chosen = self.cases[case]
        if chosen.sums:
            wanted = counted(len(chosen.sums), "sum")
        else:
            wanted = numbers(chosen.weights if chosen.is_target else without_last_zeros(chosen.weights), 200)
        return numbers(chosen.inputs) or "none", wanted


@dataclass(frozen=True, kw_only=True)
class NetAssignment(_Assignment[NetCase]):
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    time_limit: float | None = None  # in a world, None allows for the world's steps
    world: str | None = None
    solution: Net | None = None

    unit = "connection"

    def __str__(self) -> str:
        shape = f"{counted(len(self.inputs), 'input')} · {counted(len(self.outputs), 'output')}"
        limit = "" if self.world and self.time_limit is None else f" · time limit {signed(self.time_limit_for(0))}"
        return f"{f'the {self.world}' if self.world else shape}{limit} · {self._counts}"

    def for_students(self) -> Self:
        return replace(self, tests=(), solution=None)

    def time_limit_for(self, connections: int) -> float:
        if self.time_limit is not None:
            return self.time_limit
        return min(MAX_TIME_LIMIT, WORLDS[self.world].steps * (1 + connections)) if self.world else DEFAULT_TIME_LIMIT

    def start(self) -> Net:
        """The lecturer's net, or else the neurons that every net needs, with the examples and no connection."""
        if self.solution:
            return self.solution
        examples = tuple(each for each in self.examples if isinstance(each, Example))
        unnamed = neurons_of(NetTask("", examples[:1], self.world), 0)
        names = {"input": iter(self.inputs), "output": iter(self.outputs)}
        rows = {True: iter(range(len(unnamed))), False: iter(range(len(unnamed)))}
        neurons = []
        for neuron in unnamed:
            given = neuron.role in ("bias", "input")
            name = next(names[neuron.role]) if neuron.role in names else neuron.name
            while neuron.role not in names and name in (*self.inputs, *self.outputs):
                name += "*"
            neurons.append(replace(neuron, id=name, pos=(0 if given else 6, 1.25 * next(rows[given]))))
        seed = first if isinstance(first := self.examples[0], int) else 0
        return Net(tuple(neurons), (), examples, self.time_limit_for(50), world=self.world, world_seed=seed)

    def solved_by(self) -> Net | None:
        return self.solution

    def describe(self, case: int) -> tuple[str, str]:
        """What a case gives, and what it wants."""
        chosen = self.cases[case]
        if isinstance(chosen, int):
            return f"seed {chosen}", "solved"
        return vectors_text(chosen.inputs), numbers(chosen.outputs)


Assignment = ProgramAssignment | NetAssignment


def cases_of_target(known: Task, machine: Machine) -> tuple[tuple[ProgramCase, ...], tuple[ProgramCase, ...]]:
    """Students see a task's examples. Unless those are every weight, the whole target is the hidden test."""
    target = known.target[: machine.weight_count]
    whole = ProgramCase(machine.inputs, target, is_target=True)
    pairs = zip(known.examples, known.wanted.tolist(), strict=True)
    sums = tuple((on, total) for on, total in pairs if max(on) < len(target))
    if sums and [on for on, _ in sums] != [(place,) for place in range(len(sums))]:
        return (ProgramCase(machine.inputs, (), sums, is_target=True),), (whole,)
    shown = whole._replace(weights=target[: max(1, len(sums))])
    return (shown,), () if shown == whole else (whole,)


def of_program(program: Program, solution: str) -> ProgramAssignment:
    if not program.task:
        raise InputError("this program has no target: give it a .task or a .target")
    examples, tests = cases_of_target(program.task, program.machine)
    return ProgramAssignment(examples=examples, tests=tests, machine=program.machine, solution=solution)


def of_net_task(known: NetTask, time_limit: float | None = None) -> NetAssignment:
    examples: tuple[NetCase, ...] = tuple(known.examples)
    tests: tuple[NetCase, ...] = ()
    if known.world:
        examples, tests = (tuple(SHOWN_SEEDS), tuple(HIDDEN_SEEDS)) if WORLDS[known.world].vary else ((0,), ())
    names = tuple(known.inputs), tuple(known.outputs)
    return NetAssignment(
        examples=examples, tests=tests, inputs=names[0], outputs=names[1], time_limit=time_limit, world=known.world
    )


def of_net(net: Net) -> NetAssignment:
    """Its examples or its world are the task, and the net itself is the lecturer's solution."""
    if not net.examples and not net.world:
        raise InputError("this net has no examples")
    inputs, outputs = (tuple(net.names(net.having(role))) for role in ("input", "output"))
    posed = of_net_task(NetTask("", world=net.world)) if net.world else None
    return NetAssignment(
        examples=posed.examples if posed else net.examples,
        tests=posed.tests if posed else (),
        inputs=inputs,
        outputs=outputs,
        time_limit=net.time_limit,
        world=net.world,
        solution=net,
    )


def without_last_zeros(weights: Sequence[int]) -> Sequence[int]:
    return weights[: 1 + max((place for place, weight in enumerate(weights) if weight), default=0)]


def numbers(values: Sequence[int], most: int = 20) -> str:
    return ", ".join(map(signed, values[:most])) + ", …" * (len(values) > most)
