"""Which variables matter where, and the work cell of each. Variables that never matter at once share a cell."""

from collections import defaultdict
from itertools import count

from levinscope.engine.machine.compiler.blocks import COPY, Block, Statement, Value


def without_dead_code(blocks: list[Block]) -> dict[Block, set[Value]]:
    """Drops each statement whose result reaches no output or test, and gives what is live as each block ends."""
    entering: dict[Block, set[Value]] = {block: set() for block in blocks}
    leaving, needed = {}, {}
    changed = True
    while changed:
        changed = False
        for block in reversed(blocks):
            leaving[block] = set(block.test).union(*[entering[each] for each in block.successors])
            live, kept = set(leaving[block]), []
            for statement in reversed(block.statements):
                if not statement.target or statement.target in live:
                    live.discard(statement.target)
                    live.update(statement.operands)
                    kept.append(statement)
            needed[block] = kept[::-1]
            if live != entering[block]:
                entering[block], changed = live, True
    for block in blocks:
        block.statements = needed[block]
    return leaving


def allocate(blocks: list[Block]) -> None:
    """Renames each variable to the name of its cell."""
    conflicts, copies = _conflicts(blocks)
    groups = {name: [name] for name in conflicts}
    for target, source in reversed(copies):  # those in loops come late, and are the best to lose
        first, second = groups[target], groups[source]
        if first is not second and not any(conflicts[name].intersection(second) for name in first):
            first += second
            groups.update(dict.fromkeys(second, first))
    cells: dict[Value, str] = {}
    for name, group in groups.items():
        if name not in cells:
            taken = {cells.get(other) for member in group for other in conflicts[member]}
            cells.update(dict.fromkeys(group, next(cell for i in count(1) if (cell := str(i)) not in taken)))
    for block in blocks:
        renamed = [
            Statement(operator, cells.get(target, ""), tuple([cells.get(each, each) for each in operands]))
            for operator, target, operands in block.statements
        ]
        block.statements = [each for each in renamed if each.operator != COPY or each.operands != (each.target,)]
        block.test = tuple(cells.get(each, each) for each in block.test)


def _conflicts(blocks: list[Block]) -> tuple[dict[str, set[str]], list[tuple[str, str]]]:
    """For each variable, those that cannot share its cell. Also the copies, which vanish if their ends do share."""
    leaving = without_dead_code(blocks)
    conflicts: dict[str, set[str]] = defaultdict(set)
    conflicts.update({each.target: set() for block in blocks for each in block.statements if each.target})
    copies = []
    for block in blocks:
        live = {each for each in leaving[block] if isinstance(each, str)}
        for operator, target, operands in reversed(block.statements):
            read = [each for each in operands if isinstance(each, str)]
            if target:
                live.discard(target)
                if operator == COPY and read:
                    copies.append((target, read[0]))
                for other in live.difference(read) if operator == COPY else live:
                    conflicts[target].add(other)
                    conflicts[other].add(target)
            live.update(read)
        if block is blocks[0]:  # what is read before it is assigned needs a cell as well
            conflicts.update({name: conflicts[name] for name in sorted(live)})
    return conflicts, copies
