"""The students' copy of an assignment. It is written afresh, so no comment, task's name or seed comes along."""

import re
from collections.abc import Iterator

from levinscope.engine.core.files import FORMAT
from levinscope.engine.core.sequences import sequence_text
from levinscope.engine.core.text import plain
from levinscope.engine.homework.assignment import Assignment, NetAssignment, ProgramAssignment, without_last_zeros
from levinscope.engine.homework.reading import UNTITLED
from levinscope.engine.machine.assembly import as_cells
from levinscope.engine.machine.directives import spelled_out
from levinscope.engine.slim.net import vectors_text


def students_text(assignment: Assignment) -> str:
    lines = [f".format {FORMAT}", f".assignment {assignment.title or UNTITLED}"]
    lines += [f".to_beat {assignment.to_beat}"] * (assignment.to_beat is not None)
    lines += _for_programs(assignment) if isinstance(assignment, ProgramAssignment) else _for_nets(assignment)
    if assignment.statement:
        lines += ["", *(f"> {line}" if line else ">" for line in assignment.statement.split("\n"))]
    return "\n".join(lines) + "\n"


def _for_programs(assignment: ProgramAssignment) -> Iterator[str]:
    for name, value in spelled_out(assignment.machine, None).items():
        yield from (f".{name} {line}" for line in value.split("\n"))
    for case in assignment.examples:
        yield from (f".sum {as_cells(on)} -> {total}" for on, total in case.sums)
        if not case.is_target:
            yield f".example {as_cells(case.inputs)} -> {as_cells(without_last_zeros(case.weights))}"
        elif case.weights:
            yield f".target {sequence_text(case.weights)}"


def _for_nets(assignment: NetAssignment) -> Iterator[str]:
    yield f".net {assignment.world or ''}".strip()
    if assignment.time_limit is not None:
        yield f".time_limit {_limit(assignment.time_limit)}"
    names = (*assignment.inputs, *assignment.outputs)
    if not assignment.world and all(re.fullmatch(r"\w[\w .\[\]]*+(?<! )", name) for name in names):
        yield f".names {', '.join(assignment.inputs)} -> {', '.join(assignment.outputs)}"
    for case in assignment.examples:
        if isinstance(case, int):
            yield f".example {case}"
        else:
            within = "" if case.time_limit is None else f" within {_limit(case.time_limit)}"
            yield f".example {vectors_text(case.inputs)} -> {as_cells(case.outputs)}{within}"


def _limit(time: float) -> str:
    """Never with three decimals, which could be read as thousands."""
    return f"{time:.6f}" if time % 1 else str(plain(time))
