"""The least and greatest value of each variable, from which constants are folded and needless tests dropped."""

from levinscope.engine.machine.compiler.blocks import COPY, PRINT, Block, Statement, Value, predecessors
from levinscope.engine.machine.expressions import WIDEST

Bounds = tuple[int, int]
Known = dict[str, Bounds]  # a variable that is missing may hold anything
ANY = (-WIDEST, WIDEST)


def _known_on_entry(blocks: list[Block], limit: int) -> dict[Block, Known]:
    """What holds as each block begins. One that is missing never runs. Results saturate at ±`limit`."""
    before = predecessors(blocks)
    entering: dict[Block, Known] = {blocks[0]: {}}
    waiting = {blocks[0]}
    while waiting:
        for block in blocks:
            if block not in waiting:
                continue
            waiting.remove(block)
            known = dict(entering[block])
            for statement in block.statements:
                if statement.target:
                    known[statement.target] = result_of(statement, known, limit)
            for successor, arriving in _ways_on(block, known):
                old = entering.get(successor)
                new = arriving if old is None or len(before[successor]) == 1 else _widened(old, arriving)
                if new != old:
                    entering[successor] = new
                    waiting.add(successor)
    return entering


def fold(blocks: list[Block], limit: int) -> bool:
    """Puts constants in place of the variables that must hold them, and a jump in place of a test that is settled.

    Says whether a jump was led past a test, after which more may be known.
    """
    shortcuts = False
    for block, entering in _known_on_entry(blocks, limit).items():
        known, statements = dict(entering), []
        for operator, target, operands in block.statements:
            statement = Statement(operator, target, tuple([_constant(each, known) for each in operands]))
            if operator != PRINT:
                low, high = known[target] = result_of(statement, known, limit)
                statement = Statement(COPY, target, (low,)) if low == high else _without_unit(statement)
            statements.append(statement)
        block.statements = statements
        ways = _ways_on(block, known)
        ends = [_past_settled_tests(successor, arriving, statements[-1:]) for successor, arriving in ways]
        shortcuts |= ends != [successor for successor, _ in ways]
        if len(ends) == 1:
            block.go_to(ends[0])
        elif ends:
            block.taken, block.following = ends
            block.test = tuple(_constant(each, known) for each in block.test)
    return shortcuts


def _past_settled_tests(block: Block, known: Known, last: list[Statement]) -> Block:
    """Where the run is bound to go from that block, as when a function has just returned 0 to an `if`."""
    equal = [{each.target, *each.operands} for each in last if each.operator == COPY]
    passed = set()
    while block.taken and not block.statements and block not in passed:
        passed.add(block)
        ways = [block.taken] if set(block.test) in equal else [way for way, _ in _ways_on(block, known)]
        if len(ways) != 1:
            break
        block = ways[0]
    return block


def _bounds(value: Value, known: Known) -> Bounds:
    return (value, value) if isinstance(value, int) else known.get(value, ANY)


def _constant(value: Value, known: Known) -> Value:
    low, high = _bounds(value, known)
    return low if low == high else value


def _without_unit(statement: Statement) -> Statement:
    """Adding 0 is a copy, and so is multiplying by 1."""
    match statement.operator, *statement.operands:
        case ("+" | "-", value, 0) | ("+", 0, value) | ("*" | "//", value, 1) | ("*", 1, value):
            return Statement(COPY, statement.target, (value,))
    return statement


def result_of(statement: Statement, known: Known, limit: int) -> Bounds:
    """The bounds of what a statement writes."""
    operator, _, operands = statement
    low, high = _bounds(operands[0], known)
    if operator != COPY:
        least, most = _bounds(operands[1], known)
        if operator == "+":
            low, high = low + least, high + most
        elif operator == "-":
            low, high = low - most, high - least
        elif operator == "*":
            corners = low * least, low * most, high * least, high * most
            low, high = max(0, min(corners)) if operands[0] == operands[1] else min(corners), max(corners)
        elif least < 0 or most == 0:
            low, high = ANY
        elif operator == "//":
            least = least or 1  # dividing by 0 ends the run
            low, high = min(low // least, low // most), max(high // least, high // most)
        else:
            low, high = (low % most,) * 2 if low == high and least == most else (0, most - 1)
    if low < -limit or high > limit:
        return max(-limit, min(limit, low)), max(-limit, min(limit, high))
    return low, high


def _ways_on(block: Block, known: Known) -> list[tuple[Block, Known]]:
    """Each block that can come next, with what is known on the way to it."""
    if not block.following or not block.taken:
        return [(block.following, known)] if block.following else []
    left, right = block.test
    ways = (block.taken, _assuming(left, 0, right, known)), (block.following, _assuming(right, 1, left, known))
    return [(successor, narrowed) for successor, narrowed in ways if narrowed is not None]


def _assuming(small: Value, gap: int, large: Value, known: Known) -> Known | None:
    """What is known if small + gap ≤ large, or None if that cannot be."""
    (low, high), (least, most) = _bounds(small, known), _bounds(large, known)
    if low + gap > most or (gap and small == large):
        return None
    narrowed = dict(known)
    if isinstance(small, str):
        narrowed[small] = low, min(high, most - gap)
    if isinstance(large, str):
        narrowed[large] = max(least, low + gap), most
    return narrowed


def _widened(old: Known, new: Known) -> Known:
    """Bounds that cover both. One that gives way goes to 0, 1 or as far as it can, so that loops settle quickly."""
    both = {}
    for name, bounds in old.items():
        if other := new.get(name):
            (low, high), (least, most) = bounds, other
            if least < low:
                low = min(least, 1) if least >= 0 else -WIDEST
            if most > high:
                high = 1 if most <= 1 else WIDEST
            both[name] = low, high
    return both
