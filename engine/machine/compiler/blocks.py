"""A sketch as a flow graph, whose statements are each about one instruction's work."""

from dataclasses import dataclass, field
from typing import NamedTuple

Value = int | str  # a constant, or a variable's name

COPY, PRINT = "=", "print"  # the other operators are + - * // and %
COMMUTATIVE = ("+", "*")


class InexpressibleError(Exception):
    """The machine lacks a primitive or the room that a sketch needs."""


class Statement(NamedTuple):
    operator: str
    target: str  # empty for PRINT
    operands: tuple[Value, ...]


@dataclass(eq=False)
class Block:
    """After its statements it goes to `taken` if it has a test (a, b) with a ≤ b, and otherwise to `following`."""

    statements: list[Statement] = field(default_factory=list)
    following: "Block | None" = None  # the program ends if there is none
    test: tuple[Value, ...] = ()
    taken: "Block | None" = None

    @property
    def successors(self) -> list["Block"]:
        return [each for each in (self.following, self.taken) if each]

    def go_to(self, block: "Block | None") -> None:
        self.following, self.test, self.taken = block, (), None


def reachable(entry: Block) -> list[Block]:
    """The blocks in reverse postorder: each comes before its successors, unless it closes a loop."""
    seen, finished, path = {entry}, [], [entry]
    while path:
        block = path[-1]
        for successor in (block.taken, block.following):
            if successor and successor not in seen:
                seen.add(successor)
                path.append(successor)
                break
        else:
            finished.append(path.pop())
    return finished[::-1]


def predecessors(blocks: list[Block]) -> dict[Block, list[Block]]:
    before: dict[Block, list[Block]] = {block: [] for block in blocks}
    for block in blocks:
        for successor in block.successors:
            before[successor].append(block)
    return before


def threaded(entry: Block) -> list[Block]:
    """The reachable blocks, with no jump to a jump, and with those that always run together joined."""
    for block in reachable(entry):
        block.following, block.taken = _destination(block.following), _destination(block.taken)
        if block.taken is block.following:
            block.go_to(block.following)
    blocks = reachable(entry)
    before, joined = predecessors(blocks), set()
    for block in blocks:
        while block not in joined and not block.test and (after := block.following) and len(before[after]) == 1:
            block.statements += after.statements
            block.following, block.test, block.taken = after.following, after.test, after.taken
            joined.add(after)
    return [block for block in blocks if block not in joined]


def _destination(block: Block | None) -> Block | None:
    passed = set()
    while block and block.following and not block.statements and not block.test and block not in passed:
        passed.add(block)
        block = block.following
    return block
