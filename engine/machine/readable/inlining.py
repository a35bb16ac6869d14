"""Joins steps into formulas: `b = a * a; print(b)` is `print(a * a)`, if nothing else reads `b`."""

from levinscope.engine.machine.readable import graph as g
from levinscope.engine.machine.readable.graph import Assign, Block, Guard, Statement
from levinscope.engine.machine.readable.terms import CAP, CHOICE, FLOOR, Applied, names_in, substituted, subterms

LONGEST_FORMULA = 15  # terms
FURTHEST = 12  # statements between an assignment and the one that reads it


def inline(block: Block, live_after: set[str]) -> None:
    """`live_after` are the variables that matter to the block's successors."""
    test = Guard(block.condition, g.Ending.NO_CELL, block.addresses)  # a statement that only reads, as the test does
    statements, place = [*block.statements, test], 0
    while place < len(statements) - 1:
        place += not _moved_into_reader(statements, place, live_after)
    *block.statements, last = statements
    block.condition, block.addresses = last.value, last.addresses


def _moved_into_reader(statements: list[Statement], place: int, live_after: set[str]) -> bool:
    first = statements[place]
    if not isinstance(first, Assign) or not isinstance(name := first.target, str) or _stands_alone(first):
        return False
    later = statements[place + 1 : place + 1 + FURTHEST]
    readers: list[int] = []
    for offset, statement in enumerate(later):
        readers += [offset] * sum(subterms(term).count(name) for term in g.terms_read(statement))
        if isinstance(statement, Assign) and statement.target == name:
            break
    else:
        if name in live_after or place + 1 + FURTHEST < len(statements):
            return False
    if len(readers) != 1 or _is_choice(reader := later[readers[0]]):
        return False
    read = names_in(first.value)
    if any(isinstance(each, Assign) and each.name in read for each in later[: readers[0]]):
        return False
    joined = g.rewritten(reader, lambda term: substituted(term, {name: first.value}))
    if len(subterms(joined.value)) > LONGEST_FORMULA:
        return False
    statements[place + 1 + readers[0]] = joined._replace(addresses=first.addresses + reader.addresses)
    del statements[place]
    return True


def _is_choice(statement: Statement) -> bool:
    return isinstance(statement.value, Applied) and statement.value.operator == CHOICE


def _stands_alone(assign: Assign) -> bool:
    """A choice is written as an `if`, and a saturation within a formula would hide the formula."""
    return isinstance(assign.value, Applied) and assign.value.operator in (CHOICE, CAP, FLOOR)
