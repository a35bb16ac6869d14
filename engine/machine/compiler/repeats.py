"""Spares work that is done twice: a value that a variable holds already, and branches that end alike."""

from levinscope.engine.machine.compiler.blocks import COMMUTATIVE, COPY, Block, Statement, Value, predecessors
from levinscope.engine.machine.compiler.selection import Selector


def reuse_values(block: Block, selector: Selector) -> None:
    """Reads the original in place of a copy, and copies a result in place of computing it again."""
    holding: dict[Value, Statement] = {}  # by variable, the statement whose result it holds, while that stays true

    def original(value: Value) -> Value:
        return made.operands[0] if (made := holding.get(value)) and made.operator == COPY else value

    for place, statement in enumerate(block.statements):
        operator, target, operands = statement
        if holding:
            operands = tuple(map(original, operands))
            alike = (operands, operands[::-1]) if operator in COMMUTATIVE else (operands,)
            for made in holding.values():
                if made.operator == operator != COPY and made.operands in alike:
                    operator, operands = COPY, (made.target,)
            changed = Statement(operator, target, operands)
            if changed != statement and (len(operands) == 1 or not target or selector.can_do(operator, *operands)):
                statement = block.statements[place] = changed
            holding = {name: made for name, made in holding.items() if name != target and target not in made.operands}
        if target and target not in statement.operands:
            holding[target] = statement


def share_endings(blocks: list[Block]) -> None:
    """Where every way into a block ends with the same statement, the block begins with it instead."""
    for block, before in predecessors(blocks).items():
        while len(before) > 1 and all(each.statements and not each.test for each in before):
            if len({each.statements[-1] for each in before}) > 1:
                break
            shared = [each.statements.pop() for each in before]
            block.statements.insert(0, shared[0])
