"""The weights with which the prefix code begins each of its choices. `docs/bits.md` explains them."""

from functools import lru_cache

from levinscope.engine.machine.primitives import Primitive
from levinscope.engine.machine.sets import InstructionSet

Weights = tuple[float, ...]

GAIN = 1 / 4  # what an option's weight grows by whenever it is taken

OPCODES = {
    4: ("ADD",),
    3: ("OUTPUT", "WRITE_WEIGHT", "MULTIPLY", "INCREMENT"),
    2: ("MOVE", "JUMP"),
    1: ("SUBTRACT", "JUMPLEQ", "DIVIDE", "STOP"),
    1 / 2: ("DECREMENT", "MODULO"),
    1 / 4: ("ALLOCATE", "READ_WEIGHT"),
    1 / 16: ("FREE", "GET_INPUT"),
}
OTHER_OPCODE = 2  # a primitive of the user's own
FIRST_ALLOCATE = 48  # what ALLOCATE gains at address 0
END = 1 / 8  # of the code, where the pointer can run on
END_AFTER_JUMP = 7 / 8  # the chance that the code ends where the pointer can go no further

# The ways to name a cell, and their weights by what the operand is for.
LATEST, OLDER, NEW_CELL, NEW_CONSTANT, OLD_CONSTANT, ANY_CELL = range(6)
OUTPUT_FROM = (8, 3, 1 / 2, 1, 1 / 2, 1 / 8)
FIRST_READ = (8, 5, 2, 2, 1 / 2, 1 / 4)
LATER_READ = (2, 8, 3, 3, 2, 1 / 4)
COPY_FROM = (1, 5, 1, 8, 1, 1 / 4)
RESULT_TO = (6, 7, 4, 0, 0, 1 / 8)
COPY_TO = (1, 5, 10, 0, 0, 1 / 8)
CHANGE = (2, 3, 12, 0, 0, 1 / 8)

BACK, AHEAD, ANY_TARGET = range(3)
JUMP_TO = (14, 1, 1 / 4)
BRANCH_TO = (6, 8, 1 / 4)

COUNT = (5, 4, 3, 2, 2, 1 / 8)  # 1 to 5 cells to allocate or free, or any number
MORE_DATA = 1 / 16  # the chance of one more cell of data that no operand has announced
NEGATIVE = 1 / 8
DIGITS = 7  # half of all numbers have fewer binary digits than this


@lru_cache(256)
def opcode_weights(instructions: InstructionSet) -> Weights:
    """By opcode, and last that of the end of the code."""
    named = {name: weight for weight, names in OPCODES.items() for name in names}
    return (*(named.get(each.name, OTHER_OPCODE) for each in instructions.primitives), END)


def operand_weights(primitive: Primitive, place: int) -> Weights:
    """An operand's part follows from the kinds of its primitive's operands, so it holds for a user's own as well."""
    kind, copies = primitive.operands[place], primitive.operands == "rw"
    if kind == "r" and place in primitive.supplies:
        return OUTPUT_FROM
    if kind == "r":
        return COPY_FROM if copies else LATER_READ if place else FIRST_READ
    if kind == "w":
        return COPY_TO if copies else RESULT_TO if place else CHANGE
    if kind == "j":
        return BRANCH_TO if primitive.compares else JUMP_TO
    return COUNT
