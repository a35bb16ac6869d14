"""The settings of the program tree, and the nodes of it that have been measured."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from levinscope.engine.core.domains import Several, Whole
from levinscope.engine.core.settings import seed_setting, setting
from levinscope.engine.core.tables import AnyTable, Column, Table, words
from levinscope.engine.core.text import counted
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.assembly import as_cells
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.sets import MOST_PRIMITIVES, primitive_set
from levinscope.engine.machine.settings import LIMITS
from levinscope.engine.searches import targets as t
from levinscope.engine.searches.tree import MAX_LENGTH, Stem, children, time_limit

MOST_WORK = LIMITS["work_tape"][1]  # no operand is larger than this either

Place = tuple[Stem, bool]  # a node's cells, and whether it is a group


@dataclass(frozen=True)
class TreeSettings(t.TargetSettings):
    target: t.Target = t.target_setting()
    length: int = setting(8, 1, MAX_LENGTH, "the phase of Levin search whose tree it is")
    primitives: str = t.primitives_setting()
    work_tape: int = t.work_tape_setting(t.by_target(1, 10))
    examples: str = t.examples_setting()
    seed: int = seed_setting()
    top: tuple[int, ...] = setting(
        (), about="the cells of the node to zoom in on", domain=Several(Whole(-MOST_WORK, MOST_WORK)), limit=True
    )


@dataclass(frozen=True)
class Node:
    """A program, or a group: a program and the opcode of one more instruction, with its operands open."""

    cells: Stem
    probability: float
    is_group: bool = False
    start: int = 0  # where its last instruction begins
    used: int = 0  # work cells
    status: p.Status | None = None  # how a program ends
    steps: int = 0  # taken in the last phase, by this program and all below it
    fit: int = 0  # in any phase
    generalize: int = 0

    def __post_init__(self) -> None:
        ends_well = 0 <= self.start < len(self.cells) <= MAX_LENGTH and 0 <= self.cells[self.start] < MOST_PRIMITIVES
        if not (ends_well and self.start >= self.is_group * (len(self.cells) - 1)) and self.place != ((), False):
            raise ValueError("a node does not end in an instruction")
        if not 0 < self.probability <= 1 or min(self.used, self.steps) < 0:
            raise ValueError("a node's probability or counts are impossible")
        if max(map(abs, (self.used, *self.cells))) > MOST_WORK:
            raise ValueError("a node names a cell that no tape has")

    @property
    def place(self) -> Place:
        return self.cells, self.is_group

    @property
    def parent_place(self) -> Place:
        return (self.cells[: self.start], False) if self.is_group else (self.cells[: self.start + 1], True)

    def leads_to(self, cells: Stem) -> bool:
        return cells[: len(self.cells)] == self.cells

    def __str__(self) -> str:
        return as_cells(self.cells) + ",…" * self.is_group if self.cells else "All self-delimiting programs"


ROOT = Node((), 1.0, status=p.Status.CONTINUE)


@dataclass(frozen=True)
class Family:
    """The children of one node while they are measured. They join the tree together."""

    measured: tuple[Node, ...]
    waiting: tuple[Node, ...]
    # The first that waits holds its totals for the phases before this one, and for this one up to the stem.
    phase: int = 0
    last_stem: Stem = ()


@dataclass(frozen=True)
class Tree(t.TargetResult[TreeSettings]):
    nodes: tuple[Node, ...] = ()  # the root first, and each after its parent
    under_way: Family | None = None

    def __post_init__(self) -> None:
        if self.nodes and self.nodes[0].cells:
            raise ValueError("the tree has no root")
        # While a family is measured, the other nodes stay as they are, and there are too many to check each time.
        unchecked = (*self.under_way.measured, *self.under_way.waiting) if self.under_way else self.nodes
        count = len(self.machine.instructions.primitives)
        if any(node.cells[node.start] >= count for node in unchecked if node.cells):
            raise ValueError("a node has an opcode that its set lacks")

    @property
    def root(self) -> Node:
        return self.nodes[0] if self.nodes else ROOT

    @cached_property
    def _children(self) -> dict[Place, list[Node]]:
        by_parent = defaultdict(list)
        for node in self.nodes[1:]:
            by_parent[node.parent_place].append(node)
        return by_parent

    def children_of(self, node: Node) -> Sequence[Node]:
        """None, until they have all been measured."""
        return self._children.get(node.place, ())

    def path_to(self, cells: Stem) -> list[Node]:
        """From the root to the first node with those cells, or as far towards it as has been measured."""
        path = [self.root]
        while path[-1].cells != cells:
            if not (child := next((each for each in self.children_of(path[-1]) if each.leads_to(cells)), None)):
                break
            path.append(child)
        return path

    def name(self, node: Node) -> str:
        """Its last instruction."""
        if not node.cells:
            return "the empty program"
        opcode, *operands = node.cells[node.start :]
        return " ".join([primitive_set(self.primitives)[opcode].name, *map(str, operands)])

    def told(self, node: Node) -> str:
        time = f"{node.steps / max(1, self.root.steps):.2%} of the steps in phase {self.settings.length}"
        ending = "" if node.status in (None, p.Status.CONTINUE) else f" It ends with {node.status}."
        found = f"{counted(node.fit, 'fit')}, of which {node.generalize:,} {self.task.exact_verb}"
        return f"{node}: probability {node.probability:.2g}, {time}, {found}.{ending}"

    def opened(self, node: Node) -> Program:
        """A group stands for its first program."""
        cells = node.cells
        if node.is_group:
            cells = next(children(self.machine, cells[:-1], node.used, cells[-1]), cells)
        length = self.settings.length
        return Program.of_cells(cells, self.machine.allowing(time_limit(length, min(len(cells), length))), self.task)

    def heading(self) -> str:
        return f"{super().heading()} · length {self.settings.length}"

    def summary(self) -> str:
        if not self.nodes:
            return "No node has been measured yet."
        return f"{counted(len(self.nodes), 'node')} measured. {self.told(self.path_to(self.settings.top)[-1])}"

    def tables(self) -> Sequence[AnyTable]:
        columns: list[Column[Node]] = [
            words("Node", str),
            Column("Probability", lambda node: node.probability, "{:.1e}"),
            Column("Steps", lambda node: node.steps),
            Column("Fit", lambda node: node.fit),
            Column(self.task.exact_verb.capitalize(), lambda node: node.generalize, key="generalize"),
            words("Ends with", lambda node: str(node.status or "")),
        ]
        return [Table("Nodes", self.nodes, columns, self.opened, t.machine_json(self.machine))]
