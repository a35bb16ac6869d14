"""The bank's inner loop: applies one operator to many pairs of rows, and keeps the results that are new."""

from levinscope.engine.core.jit import Ints, Kernel, Record, jitable, record_type
from levinscope.engine.machine.expressions import WIDEST
from levinscope.engine.searches.propose.fragments.table import UNDEFINED, applied

ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, LESS, EQUAL, MINIMUM, MAXIMUM, ABSOLUTE, COPY, CALL = range(12)

SCRAMBLE = 0x5851F42D4C957F2D
EMPTY = -1
KNOWN = 2**62  # added to a remembered value, so that 0 means that none is remembered

# All pairs of a left row and a right row, each from a run of neighbouring rows. `done` counts the pairs tried.
# A fragment's second and third arguments are fixed if `second` is not 0.
BLOCK = record_type(
    "operator", "code", "fragment", "second", "third", "commutes", "cost", "left", "lefts", "right", "rights", "done"
)
# How a row was made. The operator of leaf number i is LEAF - i.
OPERATOR, LEFT, RIGHT, COST = range(4)
LEAF = -1


@jitable
def _value(block: Record, a: int, b: int, memo: Ints) -> int:
    code = block["code"]
    if code == ADD:
        return a + b
    if code == SUBTRACT:
        return a - b
    if code == MULTIPLY:
        return a * b if abs(float(a) * float(b)) <= 2.0 * WIDEST else UNDEFINED
    if code == DIVIDE:
        return a // b if b > 0 else UNDEFINED
    if code == REMAINDER:
        return a % b if b > 0 else UNDEFINED
    if code == LESS:
        return int(a < b)
    if code == EQUAL:
        return int(a == b)
    if code == MINIMUM:
        return min(a, b)
    if code == MAXIMUM:
        return max(a, b)
    if code == ABSOLUTE:
        return abs(a)
    if code == COPY:
        return a
    if len(memo) and not 0 <= a < len(memo):
        return UNDEFINED
    if len(memo) and memo[a]:
        return int(memo[a]) - KNOWN
    value = applied(block["fragment"], a, block["second"] or b, block["third"])
    if len(memo):
        memo[a] = value + KNOWN
    return value


@jitable
def _fill(values: Ints, row: int, block: Record, left: int, right: int, memo: Ints) -> bool:
    """Computes a row, and says whether all of it is defined and within the machine's range."""
    for column in range(values.shape[1]):
        value = _value(block, values[left, column], values[right, column], memo)
        if not -WIDEST <= value <= WIDEST:
            return False
        values[row, column] = value
    return True


@jitable
def _same(values: Ints, row: int, other: int) -> bool:
    for column in range(values.shape[1]):
        if values[row, column] != values[other, column]:
            return False
    return True


@jitable
def _slot_of(values: Ints, row: int, slots: Ints) -> int:
    """The slot of the hash table that holds a row with the same values, or else the empty one where it belongs."""
    code = 0
    for column in range(values.shape[1]):
        code = (code + values[row, column]) * SCRAMBLE
    code = (code ^ (code >> 29)) * SCRAMBLE
    slot = (code >> 32) & (len(slots) - 1)
    while slots[slot] != EMPTY and not _same(values, row, slots[slot]):
        slot = (slot + 1) & (len(slots) - 1)
    return int(slot)


@Kernel
def combine(
    block: Record, memo: Ints, values: Ints, origins: Ints, slots: Ints, size: int, capacity: int, pairs: int
) -> int:
    """Tries so many more pairs of the block, writes the new rows from `size` on, and returns where they end.

    Only rows below `capacity` enter the hash table. A `memo` that is not empty remembers a slow fragment's values,
    and bounds its argument.
    """
    rights, done = block["rights"], block["done"]
    left, right = block["left"] + done // rights, block["right"] + done % rights
    for _ in range(pairs):
        if not (block["commutes"] and left < right) and _fill(values, size, block, left, right, memo):
            slot = _slot_of(values, size, slots)
            if slots[slot] == EMPTY:
                if size < capacity:
                    slots[slot] = size
                origins[size, OPERATOR], origins[size, COST] = block["operator"], block["cost"]
                origins[size, LEFT], origins[size, RIGHT] = left, right
                size += 1
        right += 1
        if right == block["right"] + rights:
            left, right = left + 1, block["right"]
    block["done"] += pairs
    return size
