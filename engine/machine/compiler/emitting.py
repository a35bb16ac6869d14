"""From blocks in order to instructions, with a jump wherever the next block is not the one that follows."""

from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.compiler.blocks import Block, InexpressibleError, Value
from levinscope.engine.machine.compiler.selection import Instruction, Selector


def emitted(order: list[Block], selector: Selector) -> list[Instruction]:
    code: list[Instruction] = []
    starts: dict[Block | None, int] = {}  # None is where the program ends
    targets: dict[int, Block | None] = {}
    stop, plain_jump, test = map(selector.opcode, (p.STOP, p.JUMP, p.JUMPLEQ))

    def jump(opcode: int | None, compared: tuple[Value, ...], target: Block | None) -> None:
        if opcode is None:
            raise InexpressibleError
        targets[len(code)] = target
        code.append(Instruction(opcode, compared))

    for block, behind in zip(order, [*order[1:], None], strict=True):
        starts[block] = len(code)
        for statement in block.statements:
            if not (instructions := selector.selected(statement)):
                raise InexpressibleError
            code += instructions
        if block.test:
            jump(test, block.test, block.taken)
        if block.following is None and stop is not None:
            code.append(Instruction(stop, ()))
        elif block.following is None or block.following is not behind:
            if block.following is None:  # a jump to itself keeps the pointer out of the data
                starts[None] = len(code)
            if plain_jump is None:
                jump(test, (0, 0), block.following)
            else:
                jump(plain_jump, (), block.following)
    for place, target in targets.items():
        code[place] = Instruction(code[place].opcode, (*code[place].operands, starts[target]))
    return code
