"""Turns a flow graph's jumps into `while` and `if`.

A loop is a strongly connected part of the graph, and begins where it is entered. So a loop with two entries is written
twice, as is code that two branches share without meeting for good. A loop with several exits notes which one it took.
"""

import heapq
from collections.abc import Iterable

from levinscope.engine.machine.readable import graph as g
from levinscope.engine.machine.readable.graph import Assign, Block, Graph, Guard
from levinscope.engine.machine.readable.terms import CHOICE, Applied, applied
from levinscope.engine.machine.readable.tree import BREAK, CONTINUE, RETURN, If, Jump, Node, While, tidied

MOST_LOOPS, DEEPEST = 16, 40  # within each other; Python refuses more than 20 loops, and 100 levels
MOST_COPIES, SPARE_STATEMENTS = 3, 300
PLACE = "place"


class _TangledError(Exception):
    """The graph would take too many copies, or too deep a nesting."""


def structured(graph: Graph) -> list[Node]:
    try:
        return tidied(_Structuring(graph).sequence(g.START, None, _Region(graph, set(graph)), 0))
    except _TangledError:
        return tidied(_state_machine(graph))


class _Region:
    """The whole graph, or the body of a loop. Without the jumps back to its header, it has an order from first to last,
    in which each inner loop takes one place."""

    def __init__(self, graph: Graph, keys: set[int], header: int | None = None, level: int = 0) -> None:
        import networkx as nx  # here, so that the launch does not wait for it

        self.graph, self.keys, self.header, self.level = graph, keys, header, level
        self.exits: list[int] = []
        flow: nx.DiGraph[int] = nx.DiGraph()
        flow.add_nodes_from(sorted(keys))
        flow.add_edges_from((key, to) for key in sorted(keys) for to in graph[key].successors if self.holds(to))
        parts = nx.condensation(flow)
        members: dict[int, set[int]] = nx.get_node_attributes(parts, "members")
        ordered = [
            members[part] for part in nx.lexicographical_topological_sort(parts, lambda part: min(members[part]))
        ]
        self.order = {key: place for place, part in enumerate(ordered) for key in part}
        self.loops = {key: part for part in ordered for key in part if len(part) > 1 or flow.has_edge(key, key)}

    @property
    def flag(self) -> str:
        return "way_out" if self.level == 1 else f"way_out_{self.level}"

    def holds(self, key: int) -> bool:
        """Whether the run can go on to that block without a `continue`, `break` or `return`."""
        return key in self.keys and key != self.header

    def jump_to(self, key: int) -> list[Node]:
        if key in (g.END, self.header):
            return [Jump(RETURN if key == g.END else CONTINUE)]
        return [Assign(self.flag, self.exits.index(key) + 1), Jump(BREAK)] if len(self.exits) > 1 else [Jump(BREAK)]

    def after(self, keys: set[int]) -> set[int]:
        return {to for key in keys for to in self.graph[key].successors} - keys - {g.END}

    def meeting(self, starts: Iterable[int]) -> int | None:
        """The first block that every way from the starts passes, unless it has left by a jump before."""
        seen = set(filter(self.holds, starts))
        front = sorted((self.order[key], key) for key in seen)
        while len(front) > 1:
            _, key = heapq.heappop(front)
            for to in filter(self.holds, self.after(self.loops.get(key, {key})) - seen):
                seen.add(to)
                heapq.heappush(front, (self.order[to], to))
        return front[0][1] if front else None


class _Structuring:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.before = graph, g.predecessors(graph)
        self.room = MOST_COPIES * sum(len(block.statements) + 1 for block in graph.values()) + SPARE_STATEMENTS

    def sequence(self, key: int | None, stop: int | None, region: _Region, depth: int) -> list[Node]:
        """The code from one block up to another. A way that misses `stop` ends in a jump."""
        nodes: list[Node] = []
        while key is not None and key != stop:
            if not region.holds(key):
                return nodes + region.jump_to(key)
            key = (self._loop if key in region.loops else self._block)(key, nodes, region, depth)
        return nodes

    def _spend(self, statements: int, region: _Region, depth: int) -> None:
        self.room -= statements
        if self.room < 0 or depth > DEEPEST or region.level > MOST_LOOPS:
            raise _TangledError

    def _block(self, key: int, nodes: list[Node], region: _Region, depth: int) -> int | None:
        """Adds the block to the nodes, with its branches up to where they meet, and gives that place."""
        block = self.graph[key]
        self._spend(len(block.statements) + 1, region, depth)
        nodes += _statements(block)
        if len(block.successors) == 1:
            return block.successors[0]
        meeting = region.meeting(block.successors)
        taken, passed = (self.sequence(each, meeting, region, depth + 1) for each in block.successors)
        nodes.append(If(block.condition, taken, passed, block.addresses))
        return meeting

    def _loop(self, header: int, nodes: list[Node], region: _Region, depth: int) -> int | None:
        """The same for a loop, and the ways from its exits."""
        keys, exits = self._with_tails(region.loops[header], region)
        inner = _Region(self.graph, keys, header, region.level + 1)
        inner.exits = exits
        body: list[Node] = []
        second = self._block(header, body, inner, depth + 1)
        nodes.append(While(1, body + self.sequence(second, None, inner, depth + 1)))
        if len(exits) < 2:
            return exits[0] if exits else None
        self._spend(len(exits), region, depth + len(exits))
        meeting = region.meeting(exits)
        *ways, chain = (self.sequence(each, meeting, region, depth + len(exits)) for each in exits)
        for number, way in reversed(list(enumerate(ways, 1))):
            chain = [If(applied("==", inner.flag, number), way, chain)]
        nodes += chain
        return meeting

    def _with_tails(self, loop: set[int], region: _Region) -> tuple[set[int], list[int]]:
        """A loop's blocks and its exits. To spare exits, it takes in the blocks that only it leads to."""
        keys, exits = set(loop), region.after(loop)
        while 1 < len(exits) <= DEEPEST:
            free = (key for key in exits if region.holds(key) and key not in region.loops)
            if not (tails := [key for key in free if keys.issuperset(self.before[key])]):
                break
            keys.add(tail := min(tails, key=region.order.__getitem__))
            exits = (exits | region.after({tail})) - keys
        return keys, sorted(exits)


def _statements(block: Block) -> list[Node]:
    nodes: list[Node] = []
    for each in block.statements:
        if isinstance(each, Guard):
            nodes.append(If(each.value, [Jump(RETURN, each.ending)], [], each.addresses))
        elif isinstance(each, Assign) and isinstance(each.value, Applied) and each.value.operator == CHOICE:
            condition, new, old = each.value.parts
            changed, kept = ([] if value == each.target else [each._replace(value=value)] for value in (new, old))
            nodes.append(If(condition, [*changed], [*kept], each.addresses))
        else:
            nodes.append(each)
    return nodes


def _state_machine(graph: Graph) -> list[Node]:
    """The last resort: a variable holds the address of the block that runs next."""

    def go_to(key: int) -> list[Node]:
        return [Jump(RETURN) if key == g.END else Assign(PLACE, key)]

    def code(block: Block) -> list[Node]:
        ways = [go_to(each) for each in block.successors]
        return _statements(block) + ([If(block.condition, ways[0], ways[1], block.addresses)] if ways[1:] else ways[0])

    cases: list[Node] = [If(applied("==", PLACE, key), code(graph[key]), []) for key in graph if key != g.START]
    return [*code(graph[g.START]), While(1, cases)]
