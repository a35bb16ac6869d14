"""A program as plain Python, with the line of each instruction and the variable of each work cell.

The code writes the same weights as the machine does with the same settings. It is made in steps: `lifting` spells out
what each instruction does, `ranges` and `trial` drop what never happens, `simplifying` drops what does not matter,
`inlining` joins steps into formulas, `structuring` finds the loops and branches, and `printing` writes them down.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from levinscope.engine.core.replay import played
from levinscope.engine.machine.control_flow import Code
from levinscope.engine.machine.expressions import WIDEST
from levinscope.engine.machine.readable import graph as g
from levinscope.engine.machine.readable.lifting import Lifting, variable
from levinscope.engine.machine.readable.long_trial import tried_on_machine
from levinscope.engine.machine.readable.printing import Line, indented, lines_of
from levinscope.engine.machine.readable.ranges import folded
from levinscope.engine.machine.readable.simplifying import simplified, without_silence
from levinscope.engine.machine.readable.structuring import structured
from levinscope.engine.machine.readable.terms import CAP, FLOOR, ITEM, Applied, subterms
from levinscope.engine.machine.readable.tree import RETURN, Jump, Node, walk
from levinscope.engine.machine.readable.trial import Trial, tried
from levinscope.engine.machine.run import MARK_KINDS, RAN, Run
from levinscope.engine.machine.settings import Machine

MOST_WATCHED = 2**22  # steps of the machine, to see whether it takes a jump into the work tape
RUNS_WORK_TAPE = "The program jumps into its work tape, so its instructions are made as it runs."
MAY_RUN_WORK_TAPE = f"The program can jump into its work tape, and still runs after {MOST_WATCHED:,} steps."


@dataclass(frozen=True)
class ReadableCode:
    code: str | None
    reason: str = ""  # why there is no code
    lines: Mapping[int, int] = field(default_factory=dict)  # by address
    uses_list: bool = False  # whether the work cells are too many for variables

    def line_of(self, address: int) -> int | None:
        """The line, counted from 0, that does the work of the instruction at that address. Dead code has none."""
        return self.lines.get(address)

    def variable_of(self, cell: int) -> str:
        """What the code calls the work cell at that address, which is negative."""
        return f"{g.WORK}[{cell}]" if self.uses_list else variable(cell)


def readable(cells: Sequence[int], machine: Machine) -> ReadableCode:
    code = Code([int(cell) for cell in cells], machine.instructions)
    lifting = Lifting(code, machine)
    graph = without_silence(folded(lifting.graph(), machine))
    trial = tried(graph, machine)
    if not trial.complete and trial.outputs and not trial.saturating:
        trial = tried_on_machine(code, machine) or trial
    if reason := _reason_for_none(code, machine, graph, trial):
        return ReadableCode(None, reason)
    for block in graph.values():
        block.statements = [each for each in block.statements if not g.enters_work_tape(each)]
    could_saturate = _saturates(_operations(graph))
    if trial.complete:
        trial.drop_unused_checks(graph)
    operations = _operations(graph := simplified(graph))
    lines = _whole(structured(graph), operations, lifting)
    if could_saturate and any(each.operator in ("+", "-", "*", CAP, FLOOR) for each in operations):
        lines += [Line(f"# {sentence}") for sentence in _on_saturation(_saturates(operations), trial, machine)]
    return ReadableCode("".join(f"{line.text}\n" for line in lines), "", _numbered(lines, code), lifting.uses_list)


def _reason_for_none(code: Code, machine: Machine, graph: g.Graph, trial: Trial) -> str:
    if trial.complete:
        return RUNS_WORK_TAPE if trial.fired and g.enters_work_tape(trial.fired) else ""
    if not any(g.enters_work_tape(each) for block in graph.values() for each in block.statements):
        return ""
    run = Run(code.cells, machine)
    state = run.start()
    for log in played(run, state, logged=True):
        if ((log[:, 1] % MARK_KINDS == RAN) & (log[:, 1] < run.mark(RAN, 0))).any():
            return RUNS_WORK_TAPE
        if run.tick(state) > MOST_WATCHED:
            return MAY_RUN_WORK_TAPE
    return ""


def _operations(graph: g.Graph) -> list[Applied]:
    return [each for term in g.terms_of(graph) for each in subterms(term) if isinstance(each, Applied)]


def _saturates(operations: list[Applied]) -> bool:
    return any(each.operator in (CAP, FLOOR) for each in operations)


def _on_saturation(is_shown: bool, trial: Trial, machine: Machine) -> list[str]:
    most = machine.instructions.max_value
    limit = f"The machine saturates at ±{'10^18' if most == WIDEST else f'{most:,}'}"
    if not is_shown:
        return [f"{limit},", "which changes no weight of this run."]
    if not trial.saturating or machine.instructions.numbers_weights:
        return [f"{limit},", "as min and max do here."]
    return [
        f"{limit}, as min and max do here.",
        f"That can show from weight {trial.outputs_before_saturation + 1:,} on.",
    ]


def _whole(nodes: list[Node], operations: list[Applied], lifting: Lifting) -> list[Line]:
    """The code, with what it needs before it and after it."""
    machine, body = lifting.machine, lines_of(nodes)
    if any(isinstance(node, Jump) and node.word == RETURN for node, _ in walk(nodes)):
        body = [Line("def run():"), *indented(body), Line("run()")]
    items = [each.parts for each in operations if each.operator == ITEM]
    head = ["from math import gcd"] * any(each.operator == "gcd" for each in operations)
    if fields := [index for name, index in items if name == g.INPUTS and isinstance(index, int)]:
        head.append(f"{g.INPUTS} = {[*machine.inputs, *[0] * (max(fields) + 1 - len(machine.inputs))]}")
    if any(name == g.WORK for name, _ in items):
        head.append(f"{g.WORK} = [0] * {machine.work_tape}")
    if not machine.instructions.numbers_weights:
        return [*map(Line, head), *(body or [Line("pass  # The program writes no weights.")])]
    head.append(f"{g.WEIGHTS} = [0] * {machine.weight_count}")
    return [*map(Line, head), *body, Line(f"for weight in {g.WEIGHTS}:"), *indented([Line("print(weight)")])]


def _numbered(lines: list[Line], code: Code) -> dict[int, int]:
    """Each instruction's first line. A jump back that has none belongs to the `while` around the code before it."""
    numbers: dict[int, int] = {}
    loop_at: dict[int, int] = {}
    loops: list[tuple[int, int]] = []  # the indentation and number of each `while` that is open
    for number, (text, addresses) in enumerate(lines):
        indentation = len(text) - len(text.lstrip())
        loops = [loop for loop in loops if loop[0] < indentation]
        for at in addresses:
            numbers.setdefault(at, number)
            if loops:
                loop_at[at] = loops[-1][1]
        if text.lstrip().startswith("while "):
            loops.append((indentation, number))
    latest = None
    for at in sorted(code.reachable):
        latest = at if at in loop_at else latest
        if latest is not None and code.jumps.get(at, at + 1) <= latest:
            numbers.setdefault(at, loop_at[latest])
    return numbers
