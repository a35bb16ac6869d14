"""The order of the blocks on the tape. A block that comes right after the one before it needs no jump."""

from levinscope.engine.machine.compiler.blocks import Block


def ordered(blocks: list[Block]) -> list[Block]:
    """Joins the blocks into chains, greedily, and turns a test round where its other way can then come next."""
    after: dict[Block, Block] = {}
    placed = {blocks[0]}  # those that have their place behind another, or at the start

    def join(block: Block, successor: Block | None) -> bool:
        if block in after or successor is None or successor in placed:
            return False
        last = successor
        while last in after:
            last = after[last]
        if last is not block:
            after[block] = successor
            placed.add(successor)
        return last is not block

    rank = {block: place for place, block in enumerate(blocks)}
    # Whichever block goes without its jump, it saves the same. A test that can be turned has two ways, so it waits.
    for block in sorted(blocks, key=lambda each: (_can_turn(each), rank[each])):
        if not join(block, block.following) and _can_turn(block) and join(block, block.taken):
            _turn(block)
    order = []
    for first in blocks:
        if first is blocks[0] or first not in placed:
            order.append(first)
            while order[-1] in after:
                order.append(after[order[-1]])
    return order


def _can_turn(block: Block) -> bool:
    return any(isinstance(each, int) for each in block.test)


def _turn(block: Block) -> None:
    """The opposite of a ≤ b is b + 1 ≤ a, which costs nothing if one of them is a constant."""
    left, right = block.test
    if isinstance(right, int):
        block.test = right + 1, left
    elif isinstance(left, int):
        block.test = right, left - 1
    block.taken, block.following = block.following, block.taken
