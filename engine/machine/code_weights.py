"""The weights with which the prefix code begins each of its choices. `docs/bits.md` explains them."""

from functools import lru_cache

from levinscope.engine.machine.primitives import Primitive
from levinscope.engine.machine.sets import InstructionSet

Weights = tuple[float, ...]

OPCODES = {
    3: ("OUTPUT", "WRITE_WEIGHT", "ADD"),
    2: ("INCREMENT", "MOVE", "MULTIPLY", "JUMP", "STOP"),
    1: ("SUBTRACT", "JUMPLEQ", "DIVIDE"),
    1 / 2: ("DECREMENT", "MODULO"),
    1 / 4: ("ALLOCATE", "READ_WEIGHT"),
    1 / 16: ("FREE", "GET_INPUT"),
}
OTHER_OPCODE = 1.5  # a primitive of the user's own
FIRST_ALLOCATE = 48  # what ALLOCATE gains at address 0
END = 0.125  # of the code, where the pointer can run on
END_AFTER_JUMP = 7 / 8  # the chance that the code ends where the pointer can go no further

# The ways to name a cell, and their weights by what the operand is for.
LATEST, OLDER, NEW_CELL, NEW_CONSTANT, OLD_CONSTANT, ANY_CELL = range(6)
OUTPUT_FROM = (8, 3, 1, 1, 0.5, 0.125)
READ_FROM = (3, 5, 2, 3, 1, 0.25)
WRITE_TO = (5, 4, 5, 0, 0, 0.125)

BACK, AHEAD, ANY_TARGET = range(3)
JUMP_TO = (7, 1, 0.125)
BRANCH_TO = (3, 4, 0.125)

COUNT = (5, 5, 3, 2, 1, 0.125)  # 1 to 5 cells to allocate or free, or any number
MORE_DATA = 1 / 16  # the chance of one more cell of data that no operand has announced
NEGATIVE = 1 / 8
DIGITS = 7  # half of all numbers have fewer binary digits than this


@lru_cache(256)
def opcode_weights(instructions: InstructionSet) -> Weights:
    """By opcode, and last that of the end of the code."""
    named = {name: weight for weight, names in OPCODES.items() for name in names}
    return (*(named.get(each.name, OTHER_OPCODE) for each in instructions.primitives), END)


def operand_weights(primitive: Primitive, place: int) -> Weights:
    kind = primitive.operands[place]
    if kind == "r":
        return OUTPUT_FROM if place in primitive.supplies else READ_FROM
    if kind == "j":
        return BRANCH_TO if primitive.compares else JUMP_TO
    return WRITE_TO if kind == "w" else COUNT
