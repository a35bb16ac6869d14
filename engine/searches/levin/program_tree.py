"""The tree that Levin search walks, measured node by node."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise, takewhile

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.method import Method, Resources
from levinscope.engine.core.text import counted
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.assembly import as_cells
from levinscope.engine.machine.run import Run
from levinscope.engine.searches.levin.chunks import Chunker, Piece
from levinscope.engine.searches.levin.tree_nodes import ROOT, Family, Node, Place, Tree, TreeSettings
from levinscope.engine.searches.levin.walkthrough import candidate
from levinscope.engine.searches.tree import SHORTEST_LIMIT, Stem, children, opcodes, stems

LEVELS = 6  # how far below the top node the tree is measured
NARROWEST = 1 / 1500  # a node with less of the top's probability is not expanded
TAIL = 7  # a node with more cells open than this is measured in chunks, between which the work can be resumed
BETWEEN_FAMILIES = Family((), ())  # and not None, since a tree with none under way checks all of its nodes


def measure_tree(start: Tree, resources: Resources) -> Work[Tree]:
    return _Measurer(start).run()


class _Measurer:
    def __init__(self, start: Tree) -> None:
        self.tree, self.machine, self.length = start, start.machine, start.settings.length
        self.chunker = Chunker(start.task, start.machine, prune=False)
        self._fertile: set[Place] = {node.place for node in start.nodes if node.fit}
        self._children = {node.place: start.children_of(node) for node in start.nodes}

    def run(self) -> Work[Tree]:
        """Down to the top node, and from there level by level."""
        Run((), self.machine).compile()
        self.chunker.piece(0, (), (0, 0))  # compiles too
        yield self.tree
        if self.tree.under_way or not self.tree.nodes:
            yield from self._measure(self.tree.under_way or Family((), (ROOT,)))
        top, wanted = self.tree.root, self.tree.settings.top
        while top.cells != wanted:
            yield from self._expand(top)
            if not (nearer := [child for child in self._below(top) if child.leads_to(wanted)]):
                raise InputError(
                    f"top: the tree of up to {counted(self.length, 'cell')} has no node {as_cells(wanted)}"
                )
            top = nearer[0]
        row = [top]
        for _ in range(LEVELS):
            for node in row:
                yield from self._expand(node)
            below = (child for node in row for child in self._below(node))
            row = [child for child in below if child.probability >= NARROWEST * top.probability]
        yield replace(self.tree, under_way=None)

    def _below(self, node: Node) -> Sequence[Node]:
        return self._children.get(node.place, ())

    def _expand(self, node: Node) -> Work[Tree]:
        if not self._below(node) and (made := tuple(self._unmeasured_children(node))):
            yield from self._measure(Family((), made))

    def _unmeasured_children(self, node: Node) -> Iterator[Node]:
        if node.is_group:
            programs = list(children(self.machine, node.cells[:-1], node.used, node.cells[-1]))
            for program in programs:
                end = candidate(self.tree.task, self.machine, program, self.length).end
                yield Node(program, node.probability / len(programs), False, node.start, len(end.work), end.status)
        elif node.status is p.Status.CONTINUE:
            for opcode, _ in opcodes(self.machine, node.cells, node.used, self.length):
                yield Node(
                    (*node.cells, opcode),
                    node.probability / len(self.machine.instructions.primitives),
                    True,
                    len(node.cells),
                    node.used,
                )

    def _measure(self, family: Family) -> Work[Tree]:
        while family.waiting:
            for family in self._measure_first(family):  # noqa: B020
                self.tree = replace(self.tree, under_way=family)
                yield self.tree
        for node in family.measured:
            self._children[node.parent_place] = family.measured
            if node.fit:
                self._fertile.add(node.place)
        self.tree = replace(self.tree, nodes=self.tree.nodes + family.measured, under_way=BETWEEN_FAMILIES)
        yield self.tree

    def _measure_first(self, family: Family) -> Iterator[Family]:
        node, *others = family.waiting
        # The earlier phases only add fits, and there are none below a parent that has none.
        may_fit = not node.cells or node.parent_place in self._fertile
        for phase in range(max(1, family.phase, len(node.cells)) if may_fit else self.length, self.length + 1):
            for stem in self._stems(node, phase, family.last_stem if phase == family.phase else ()):
                for piece in self.chunker.slices(phase, stem, lambda _: (0, 0)):
                    if isinstance(piece, Piece):
                        steps = node.steps + piece.steps * (phase == self.length)
                        fit, generalize = node.fit + piece.fit, node.generalize + piece.generalize
                        node = replace(node, steps=steps, fit=fit, generalize=generalize)
                    else:
                        yield family
                if stem != node.cells:
                    family = Family(family.measured, (node, *others), phase, stem)
                    yield family
        yield Family((*family.measured, node), tuple(others))

    def _stems(self, node: Node, phase: int, after: Stem) -> Iterable[Stem]:
        """Those of the node's chunks that come after that one."""
        program = node.cells[:-1] if node.is_group else node.cells
        if after:
            later = stems(self.machine, phase, TAIL, after=after)
            return takewhile(lambda stem: stem[: len(node.cells)] == node.cells, later)
        if phase - len(node.cells) <= TAIL or not self._continues_in_every_phase(program):
            return [node.cells]
        groups = [(*program, opcode) for opcode, _ in opcodes(self.machine, program, node.used, phase)]
        if not node.is_group:
            return chain(groups[:1], self._stems(node, phase, groups[0])) if groups else [node.cells]
        before = {group: earlier for earlier, group in pairwise(groups)}.get(node.cells)
        return self._stems(node, phase, before) if before else [node.cells]

    def _continues_in_every_phase(self, program: Stem) -> bool:
        """A program that may end is not cut into chunks, since each of them would count its end."""
        return Run(program, self.machine.allowing(SHORTEST_LIMIT)).glance().now.status == p.CONTINUE


TREE = Method(
    "tree",
    "Tree",
    "measure the tree of programs that Levin search walks",
    TreeSettings,
    Tree,
    measure_tree,
    explanation="Press Start to see where Levin search spends its time.",
    examples={"Position": {"target": "position"}},
)
