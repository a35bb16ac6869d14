"""Saves on a sketch's first values. Work cells start at 0, so 0 is free, and 1 is a single INCREMENT."""

from levinscope.engine.machine.compiler.blocks import COPY, Block, Statement, predecessors
from levinscope.engine.machine.compiler.bounds import Known, result_of
from levinscope.engine.machine.compiler.selection import Selector


def rotate_loop(blocks: list[Block], limit: int) -> None:
    """Moves statements from the end of the first loop to its beginning, where a variable can then start at 0 or 1.

    So `n = 1` before a loop that ends with `n += 1` becomes `n = 0` before a loop that begins with it.
    """
    entry, head = blocks[0], blocks[0].following
    if entry.test or not head or len(before := predecessors(blocks)[head]) != 2 or (last := before[1]).test:
        return
    while True:
        for place in reversed(range(len(last.statements))):
            statement, later = last.statements[place], last.statements[place + 1 :]
            if not any(_depend(statement, each) for each in later) and _undone(statement, entry, limit):
                head.statements.insert(0, last.statements.pop(place))
                break
        else:
            return


def _depend(first: Statement, second: Statement) -> bool:
    """Whether their order matters. Two outputs have the same empty target."""
    return first.target == second.target or first.target in second.operands or second.target in first.operands


def _undone(statement: Statement, entry: Block, limit: int) -> bool:
    """Changes the entry, if that makes it cheaper, so that it and the statement together do what it did alone."""
    target = statement.target
    if any(each.target and (each.operator != COPY or isinstance(each.operands[0], str)) for each in entry.statements):
        return False
    values = {each.target: int(each.operands[0]) for each in entry.statements if each.target}
    if target not in values or any(isinstance(each, str) and each not in values for each in statement.operands):
        return False
    if any(target in each.operands for each in entry.statements):
        return False
    known: Known = {name: (value, value) for name, value in values.items()}
    for earlier in (0, 1)[: abs(values[target])]:
        trial = known | {target: (earlier, earlier)}
        if statement.operator not in ("//", "%") and result_of(statement, trial, limit) == known[target]:
            others = [each for each in entry.statements if each.target != target]
            entry.statements = [Statement(COPY, target, (earlier,)), *others]
            return True
    return False


def start_from_zeros(entry: Block, selector: Selector) -> None:
    """Drops the first assignment to a cell if it is of 0, and counts up or down to 1 or -1."""
    written, statements = set(), []
    for statement in entry.statements:
        operator, target, (value, *_) = statement
        is_first = operator == COPY and target not in written
        if is_first and value in (1, -1) and selector.selected(counting := Statement("+", target, (target, value))):
            statement = min(statement, counting, key=lambda each: _cells(each, selector))
        if not (is_first and value == 0):
            statements.append(statement)
            written.add(target)
    entry.statements = statements


def _cells(statement: Statement, selector: Selector) -> float:
    return sum(1 + len(each.operands) for each in selector.selected(statement)) or float("inf")
