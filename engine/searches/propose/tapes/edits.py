"""Small changes to a program that may leave its output as it is and make it cheaper. The likeliest come first."""

from collections.abc import Callable, Iterator
from itertools import combinations, islice, product

from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.compiler.blocks import COPY, Statement, Value
from levinscope.engine.machine.compiler.selection import Instruction, selector_of
from levinscope.engine.machine.sets import InstructionSet, built_in

Code = list[Instruction]

LONGEST_STRETCH = 4  # instructions that one primitive may take the place of
FURTHEST_MOVE = 4  # instructions
MOST_FILLINGS = 12  # of a primitive's operands, for each stretch


class Edits:
    def __init__(self, code: Code, instructions: InstructionSet) -> None:
        self.code, self.instructions = code, instructions
        self.primitives = [instructions.primitives[opcode] for opcode, _ in code]
        self.cells = list(dict.fromkeys(each for _, operands in code for each in operands if isinstance(each, str)))
        self.jumps = {place: int(code[place].operands[-1]) for place in range(len(code)) if self._jumps(code[place])}
        self.loop = min([*self.jumps, *self.jumps.values()], default=0)  # the instructions before it only set the start

    def kinds(self) -> list[Callable[[], Iterator[Code]]]:
        return [self.drops, self.own_primitives, self.restarts, self.merges, self.bypasses, self.reorderings]

    def drops(self) -> Iterator[Code]:
        """Without an instruction, or two in a row, or two of those that set the start."""
        for count in (1, 2):
            for place in range(len(self.code) - count + 1):
                if not any(map(self._parts_branches, range(place, place + count))):
                    yield self._spliced(self.code, place, count, [])
        for first, second in combinations(range(self.loop), 2):
            yield self._spliced(self._spliced(self.code, second, 1, []), first, 1, [])

    def own_primitives(self) -> Iterator[Code]:
        """A primitive that the user has defined, in place of a few instructions and on the cells that they name."""
        usual = built_in(self.instructions.base).primitives
        own = [(opcode, each) for opcode, each in enumerate(self.instructions.primitives) if each not in usual]
        for count, place, (opcode, primitive) in product(range(LONGEST_STRETCH, 0, -1), range(len(self.code)), own):
            stretch = self.primitives[place : place + count]
            if len(stretch) < count or any(each.writes == p.POINTER for each in stretch):
                continue
            if sum(each.outputs for each in stretch) == primitive.outputs:
                named = dict.fromkeys(each for _, operands in self.code[place : place + count] for each in operands)
                choices = [[v for v in named if kind == "r" or isinstance(v, str)] for kind in primitive.operands]
                for operands in islice(product(*choices), MOST_FILLINGS):
                    yield self._spliced(self.code, place, count, [Instruction(opcode, operands)])

    def restarts(self) -> Iterator[Code]:
        """A cheaper start, with an output or the loop's last step moved to make up for it."""
        end = next((place for place, target in reversed(self.jumps.items()) if target == self.loop), self.loop)
        body = range(self.loop, end)
        variants = [self.code]
        for place in body:
            if self.primitives[place].outputs:
                spots = [to for to in body if abs(to - place) <= FURTHEST_MOVE or to in (body[0], body[-1])]
                shown = [self.code, *self._other_reads(place, self.cells[:FURTHEST_MOVE])]
                variants += [self._moved(code, place, to) for code in shown for to in spots]
            elif place >= end - 2 and place not in self.jumps:
                variants.append(self._moved(self.code, place, self.loop))
        for code in variants:
            for place in range(self.loop):
                for start in self._cheaper_starts(place):
                    yield self._spliced(code, place, 1, start)

    def merges(self) -> Iterator[Code]:
        """One cell does the work of two. A start or a copy may then be needless."""
        for kept, lost in combinations(self.cells, 2):
            merged = [Instruction(opcode, tuple(kept if v == lost else v for v in vs)) for opcode, vs in self.code]
            yield merged
            for place, (_, operands) in enumerate(self.code):
                if lost in operands and (place < self.loop or set(operands) <= {kept, lost}):
                    yield self._spliced(merged, place, 1, [])

    def bypasses(self) -> Iterator[Code]:
        """An instruction goes, and the next one reads another cell, or jumps to its twin."""
        for place in range(1, len(self.code)):
            earlier = self.code[place - 1]
            if place in self.jumps:
                if not self.primitives[place].compares and self.code[self.jumps[place] - 1] == earlier:
                    yield self._spliced(self._with(place, (max(0, self.jumps[place] - 1),)), place - 1, 1, [])
            elif place - 1 not in self.jumps and set(earlier.operands[-1:]) & set(self.code[place].operands):
                for code in self._other_reads(place, self.cells):
                    yield self._spliced(code, place - 1, 1, [])

    def reorderings(self) -> Iterator[Code]:
        """The same work in another order, since a cell costs less the more lately it was named."""
        for place, (_, operands) in enumerate(self.code):
            if self.primitives[place] in (p.TABLE[p.ADD], p.TABLE[p.MULTIPLY]) and operands[0] != operands[1]:
                yield self._with(place, (operands[1], operands[0], operands[2]))
            if place and not {place, place - 1} & self.jumps.keys():
                yield self._moved(self.code, place, place - 1)

    def _parts_branches(self, place: int) -> bool:
        """Whether it is a jump without which one branch would run into another. Such code is hard to follow."""
        is_jump = place in self.jumps and not self.primitives[place].compares
        return is_jump and self.jumps[place] != place + 1 and place - 1 not in self.jumps

    def _cheaper_starts(self, place: int) -> Iterator[Code]:
        """In place of an instruction before the loop: nothing, or counting up to 1 or 2, or a smaller constant."""
        yield []
        selector, (opcode, operands) = selector_of(self.instructions), self.code[place]
        match operands:
            case (int(value), str(cell)) if selector.selected(Statement(COPY, cell, (value,))) == (self.code[place],):
                if increment := list(selector.selected(Statement("+", cell, (cell, 1)))):
                    yield from (increment, increment * 2)
                yield [Instruction(opcode, (value - 1, cell))]

    def _other_reads(self, place: int, cells: list[str]) -> Iterator[Code]:
        operands = self.code[place].operands
        for index, kind in enumerate(self.primitives[place].operands):
            for cell in cells:
                if kind == "r" and cell != operands[index]:
                    yield self._with(place, (*operands[:index], cell, *operands[index + 1 :]))

    def _with(self, place: int, operands: tuple[Value, ...]) -> Code:
        return [*self.code[:place], Instruction(self.code[place].opcode, operands), *self.code[place + 1 :]]

    def _jumps(self, instruction: Instruction) -> bool:
        return self.instructions.primitives[instruction.opcode].writes == p.POINTER

    def _moved(self, code: Code, place: int, to: int) -> Code:
        """A jump to the place where the instruction arrives comes to it."""
        return self._spliced(self._spliced(code, place, 1, []), to, 0, [code[place]]) if place != to else code

    def _spliced(self, code: Code, place: int, count: int, new: Code) -> Code:
        """With `new` in place of so many instructions, and the jumps mended."""
        spliced = [*code[:place], *new, *code[place + count :]]
        for index, (opcode, operands) in enumerate(spliced):
            if self._jumps(spliced[index]) and (target := int(operands[-1])) > place:
                target = place if target < place + count else target - count + len(new)
                spliced[index] = Instruction(opcode, (*operands[:-1], target))
        return spliced
