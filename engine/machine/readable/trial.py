"""A trial run of the flow graph, which shows the checks and the saturation that make no difference to this run.

The machine has no chance in it, so with its settings and inputs given, a program has just one run.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from levinscope.engine.machine.primitives import INPUT_FIELDS
from levinscope.engine.machine.readable import graph as g
from levinscope.engine.machine.readable import terms as t
from levinscope.engine.machine.readable.graph import Graph, Guard, Output, Statement
from levinscope.engine.machine.readable.terms import CAP, FLOOR, Applied, Term
from levinscope.engine.machine.settings import Machine

# A trial gives up after so many terms, in all or without a new weight. Then the code keeps every check.
MOST_TERMS, MOST_WITHOUT_WEIGHT = 1_500_000, 60_000


@dataclass
class Trial:
    complete: bool = False  # whether it got to the run's end, or to its last weight
    fired: Guard | None = None  # the guard that ended it
    out_of_time: bool = False  # whether the step limit ended it, at a guard that is not known
    saturating: set[Term] = field(default_factory=set)  # the terms in which saturation changed a value
    outputs: int = 0
    outputs_before_saturation: int = 0

    def drop_unused_checks(self, graph: Graph) -> None:
        for block in graph.values():
            block.statements = [each for each in block.statements if self._keeps(each)]
            block.rewrite(self._plain)

    def _keeps(self, statement: Statement) -> bool:
        """A division keeps its check, so that code that goes on past the last weight never raises an error."""
        if not isinstance(statement, Guard):
            return True
        if self.out_of_time and statement.ending is g.Ending.TIME_LIMIT:
            return True
        return statement is self.fired or statement.ending is g.Ending.DIVISION_BY_ZERO

    def _plain(self, term: Term) -> Term:
        if not isinstance(term, Applied):
            return term
        if term.operator in (CAP, FLOOR) and term not in self.saturating:
            return self._plain(term.parts[0])
        return t.applied(term.operator, *map(self._plain, term.parts))


def tried(graph: Graph, machine: Machine) -> Trial:
    return _Interpreter(machine).run(graph)


class _Interpreter:
    """It turns each statement into a closure when the run first gets there, so that a loop walks no term twice."""

    def __init__(self, machine: Machine) -> None:
        self.weight_count = machine.weight_count
        self.trial = Trial()
        self.done = self.done_at_last_weight = 0  # terms
        self.variables: dict[str, int] = {}
        self.lists = {g.WEIGHTS: [0] * machine.weight_count, g.WORK: [0] * machine.work_tape}
        self.lists[g.INPUTS] = [*machine.inputs, *[0] * INPUT_FIELDS]

    def run(self, graph: Graph) -> Trial:
        prepared: dict[int, tuple[list[Callable[[], bool | None]], Callable[[], int], int]] = {}
        key = g.START
        while key != g.END:
            if self.done > MOST_TERMS or self.done > self.done_at_last_weight + MOST_WITHOUT_WEIGHT:
                return self.trial
            block = graph[key]
            if key not in prepared:
                size = sum(len(t.subterms(term)) for term in g.terms_of({key: block}))
                prepared[key] = [self._action(each) for each in block.statements], self._value(block.condition), size
            actions, holds, size = prepared[key]
            self.done += size
            for action in actions:
                if action():
                    key = g.END
                    break
            else:
                key = block.successors[not holds()]
        self.trial.complete = True
        return self.trial

    def _action(self, statement: Statement) -> Callable[[], bool | None]:
        """The closure gives True if the run ends."""
        value, trial, variables = self._value(statement.value), self.trial, self.variables
        if isinstance(statement, Guard):
            guard = statement

            def check() -> bool:
                trial.fired = guard if value() else None
                return trial.fired is not None

            return check
        if isinstance(statement, Output):
            return lambda: self._output(value())
        name = statement.name
        if isinstance(statement.target, Applied):
            index = self._value(statement.target.parts[1])
            return lambda: self._store(name, index(), value())
        return lambda: variables.__setitem__(name, value())

    def _output(self, weight: int) -> bool:
        """Says whether that was the last weight."""
        self.lists[g.WEIGHTS][self.trial.outputs] = weight
        self.trial.outputs += 1
        self.done_at_last_weight = self.done
        return self.trial.outputs == self.weight_count

    def _store(self, name: str, index: int, value: int) -> None:
        if name == g.WEIGHTS and value and not self.lists[name][index]:
            self.done_at_last_weight = self.done
        self.lists[name][index] = value

    def _value(self, term: Term) -> Callable[[], int]:
        variables, trial = self.variables, self.trial
        if isinstance(term, int):
            return lambda: term
        if isinstance(term, str):
            return lambda: variables[term]
        if term.operator == t.ITEM:
            items, index = self.lists[str(term.parts[0])], self._value(term.parts[1])
            return lambda: items[index()]
        parts = [self._value(part) for part in term.parts]
        x, y = parts[0], parts[-1]
        if term.operator == t.CHOICE:
            return lambda: parts[1]() if x() else y()
        meaning = t.MEANINGS[term.operator]

        def saturate() -> int:
            if (kept := meaning(exact := x(), y())) != exact:
                if not trial.saturating:
                    trial.outputs_before_saturation = trial.outputs
                trial.saturating.add(term)
            return kept

        if term.operator in (CAP, FLOOR):
            return saturate
        return (lambda: meaning(x(), y())) if len(parts) == 2 else lambda: meaning(x())
