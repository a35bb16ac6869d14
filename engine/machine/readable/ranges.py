"""Folds constants, and takes out the checks that cannot fail, from the range that each variable can have at each place.

What is found here holds for any inputs.
"""

import heapq
from typing import TypeAlias

from levinscope.engine.machine.readable import graph as g
from levinscope.engine.machine.readable.graph import Assign, Block, Graph, Guard
from levinscope.engine.machine.readable.terms import (
    CAP,
    CHOICE,
    FLOOR,
    ITEM,
    MEANINGS,
    NEGATE,
    Applied,
    Term,
    applied,
    negated,
)
from levinscope.engine.machine.settings import LIMITS, Machine

Range: TypeAlias = tuple[int, int]  # the least and the greatest value
Ranges: TypeAlias = dict[str, Range]


def folded(graph: Graph, machine: Machine) -> Graph:
    """The graph without what can never happen."""
    folding = _Folding(machine)
    entries: dict[int, Ranges] = {g.START: {}}
    blocks: Graph = {}
    arriving: dict[tuple[int, int], Ranges] = {}  # on the way from one block to another
    waiting, queued = [g.START], {g.START}
    while waiting:
        queued.remove(key := heapq.heappop(waiting))
        ranges = dict(entries[key])
        blocks[key] = folding.block(graph[key], ranges)
        condition = blocks[key].condition
        for successor, holding in zip(blocks[key].successors, (condition, negated(condition)), strict=False):
            if successor == g.END:
                continue
            known, more = entries.get(successor), folding.narrowed(ranges, holding)
            arriving[key, successor] = more if len(set(blocks[key].successors)) > 1 else ranges
            entries[successor] = more if known is None else folding.joined(known, more, widen=successor <= key)
            if entries[successor] != known and successor not in queued:
                queued.add(successor)
                heapq.heappush(waiting, successor)
    _test_first(blocks, arriving, folding)
    return dict(sorted(blocks.items()))


def _test_first(graph: Graph, arriving: dict[tuple[int, int], Ranges], folding: "_Folding") -> None:
    """A loop that tests at its end is entered at that test, if it must pass then. So it can be written as `while`."""
    for header, before in g.predecessors(graph).items():
        if len(before) != 2 or not (outside := min(before)) < header <= max(before):
            continue
        last, ranges = graph[max(before)], arriving.get((outside, header))
        if len(set(last.successors)) < 2 or (key := last.addresses[0]) in graph or ranges is None:
            continue
        if folding.term(last.condition, ranges)[0] == int(last.successors[0] == header):
            graph[key] = Block([], last.successors, last.condition, last.addresses)
            last.lead_to(key)
            graph[outside].successors = tuple(key if each == header else each for each in graph[outside].successors)


class _Folding:
    def __init__(self, machine: Machine) -> None:
        most, cell = machine.instructions.max_value, machine.instructions.max_cell
        self.of_a_cell = -most, most
        self.widest = {g.USED: (0, machine.work_tape), g.STEPS: (0, 2 * LIMITS["max_steps"][1])}
        self.widest |= {g.INPUTS: (-cell, cell), g.ADDRESS: (-cell, cell)}

    def bounds(self, name: str) -> Range:
        """What holds of a variable, or of a list's items, wherever the run is."""
        return self.widest.get(name, self.of_a_cell)

    def joined(self, known: Ranges, more: Ranges, widen: bool) -> Ranges:
        """Around a loop, a range that grows at all grows to 1, to 0 or to its bound, so the analysis ends soon."""
        both = {}
        for name in known.keys() & more.keys():
            (low, high), (new_low, new_high) = known[name], more[name]
            least, most = self.bounds(name) if widen else more[name]
            least = max(least, min(new_low, 1)) if new_low >= 0 else least
            both[name] = least if new_low < low else low, most if new_high > high else high
        return both

    def narrowed(self, ranges: Ranges, condition: Term) -> Ranges:
        """The ranges where the condition holds."""
        if not isinstance(condition, Applied) or condition.operator not in ("<", "<=", ">", ">="):
            return ranges
        small, large = condition.parts if "<" in condition.operator else condition.parts[::-1]
        gap = "=" not in condition.operator
        (low, high), (least, most) = self.term(small, ranges)[1], self.term(large, ranges)[1]
        narrower = {small: (low, min(high, most - gap)), large: (max(least, low + gap), most)}
        return ranges | {name: span for name, span in narrower.items() if isinstance(name, str) and span[0] <= span[1]}

    def block(self, block: Block, ranges: Ranges) -> Block:
        """Simplifies a block that is entered with these ranges, and leaves in them those at its end."""
        simpler = Block([])
        for statement in block.statements:
            value, (low, high) = self.term(statement.value, ranges)
            if isinstance(statement, Guard) and isinstance(value, int):
                if value:
                    simpler.statements += [statement._replace(value=1)] * g.enters_work_tape(statement)
                    return simpler
                continue
            if isinstance(statement, Assign):
                if isinstance(name := statement.target, str):
                    if value == name or (low == high and ranges.get(name) == (low, high)):
                        continue
                    least, most = self.bounds(name)
                    ranges[name] = min(max(low, least), most), max(min(high, most), least)
                else:
                    statement = statement._replace(target=self.term(statement.target, ranges)[0])
            simpler.statements.append(statement._replace(value=value))
        condition, _ = self.term(block.condition, ranges)
        if isinstance(condition, int):
            simpler.lead_to(block.successors[not condition])
            return simpler
        return Block(simpler.statements, block.successors, _as_people_ask(condition, simpler, ranges), block.addresses)

    def term(self, term: Term, ranges: Ranges) -> tuple[Term, Range]:
        if isinstance(term, int):
            return term, (term, term)
        if isinstance(term, str):
            low, high = ranges.get(term) or self.bounds(term)
            return low if low == high else term, (low, high)
        parts, spans = zip(*[self.term(part, ranges) for part in term.parts], strict=True)
        sign, x, y = term.operator, spans[0], spans[-1]
        if (sign == CAP and x[1] <= y[0]) or (sign == FLOOR and x[0] >= y[0]):
            return parts[0], x
        if sign == CHOICE and isinstance(parts[0], int):
            return (parts[1], spans[1]) if parts[0] else (parts[2], y)
        if sign == CHOICE:
            x = spans[1]
        simpler = term if parts == term.parts else applied(sign, *parts)
        low, high = (simpler, simpler) if isinstance(simpler, int) else _range(sign, x, y)
        return low if low == high else simpler, (low, high)


def _as_people_ask(condition: Applied | str, block: Block, ranges: Ranges) -> Term:
    """The machine asks whether a remainder is at most 0, where people ask whether it is 0."""
    if isinstance(condition, Applied) and isinstance(name := condition.parts[0], str):
        values = [each.value for each in block.statements if isinstance(each, Assign) and each.target == name]
        if values and isinstance(values[-1], Applied) and values[-1].operator == "%" and ranges[name][0] == 0:
            usual = {applied("<=", name, 0): applied("==", name, 0), applied(">=", name, 1): applied("!=", name, 0)}
            return usual.get(condition, condition)
    return condition


def _range(sign: str, x: Range, y: Range) -> Range:
    """Of an operation whose first and last parts lie in these ranges."""
    if sign == ITEM:
        return x
    if sign == CHOICE:
        return min(x[0], y[0]), max(x[1], y[1])
    if sign == NEGATE:
        return -x[1], -x[0]
    if sign in ("abs", "gcd"):
        return 0, max(map(abs, (*x, *y)))
    if sign == "%":
        return min(0, y[0] + 1), max(0, y[1] - 1)
    if sign == "//" and y[0] <= 0 <= y[1]:
        return -max(map(abs, x)), max(map(abs, x))
    if sign in ("==", "!="):
        return (int(sign == "!="),) * 2 if x[1] < y[0] or y[1] < x[0] else (0, 1)
    corners = [int(MEANINGS[sign](first, second)) for first in x for second in y]  # the others have their extremes here
    return min(corners), max(corners)
