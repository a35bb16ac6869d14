"""A decoder for the prefix code, written from `docs/bits.md`.

A description is a series of options. Each is drawn from weights that are divided by their sum here, so the chances of
all descriptions add up to at most 1, and each description stands for one tape.
"""

from collections import Counter
from math import log2

from levinscope.engine.machine import code_weights as w


class Undecided(Exception):
    """The description ends before its tape does. The arguments are the kind of choice and its options."""


class Decoder:
    def __init__(self, instructions, description):
        self.instructions, self.left, self.bits = instructions, list(description), 0.0
        self.uses, self.lines = Counter(), []
        self.work, self.allocated, self.constants, self.furthest = [], 0, 0, 0

    def take(self, kind, options):
        if not self.left:
            raise Undecided(kind, options)
        return self.left.pop(0)

    def choose(self, weights, table=None):
        weights = {option: weight + w.GAIN * self.uses[table, option] for option, weight in weights.items() if weight}
        option = self.take("option", list(weights))
        self.bits -= log2(weights[option] / sum(weights.values()))
        self.uses[table, option] += table is not None
        return option

    def count(self, kind, half):
        """0, 1, 2, … by saying again and again whether there is more. The chance of `half` or more is 1/2."""
        count = self.take(kind, None)
        for before in range(count):
            self.bits -= log2(1 - 1 / (half + before + 1))
        self.bits += log2(half + count + 1)
        return count

    def number(self):
        number = self.take("number", None)
        self.left.insert(0, digits := number.bit_length())
        if self.count("digits", w.DIGITS):
            self.bits += digits - 1 - log2(w.NEGATIVE if number < 0 else 1 - w.NEGATIVE)
        return number

    def cell(self, weights, table):
        can = [self.work, self.work[1:], len(self.work) < self.allocated, True, self.constants, True]
        way = self.choose({way: weight for way, weight in enumerate(weights) if can[way]}, table)
        if way == w.ANY_CELL:
            return self.number()
        if way == w.OLD_CONSTANT:
            return "data", self.choose(dict.fromkeys(range(self.constants), 1))
        if way == w.NEW_CONSTANT:
            self.constants += 1
            return "data", self.constants - 1
        if way == w.OLDER:
            cell = self.choose({cell: 1 / rank for rank, cell in enumerate(self.work[1:], 1)})
        else:
            cell = self.work[0] if way == w.LATEST else -len(self.work) - 1
        self.work = [cell, *(each for each in self.work if each != cell)]
        return cell

    def target(self, weights, table):
        index = len(self.lines) - 1
        way = self.choose({way: weight for way, weight in enumerate(weights) if index or way != w.BACK}, table)
        if way == w.ANY_TARGET:
            return self.number()
        if way == w.BACK:
            return "line", self.choose(dict.fromkeys(range(index), 1))
        target = index + 1 + self.count("ahead", 3)
        self.furthest = max(self.furthest, target)
        return "line", target

    def operand(self, opcode, place):
        primitive = self.instructions.primitives[opcode]
        kind, weights = primitive.operands[place], w.operand_weights(primitive, place)
        if kind == "i":
            return self.number()
        if kind in "rwj":
            return (self.target if kind == "j" else self.cell)(weights, (opcode, place))
        count = self.choose(dict(zip([1, 2, 3, 4, 5, "any"], weights, strict=True)), (opcode, place))
        if count == "any":
            return self.number()
        self.allocated += count * (kind == "a")
        return count

    def opcode(self):
        *weights, end = w.opcode_weights(self.instructions)
        weights, allocate = dict(enumerate(weights)), self.instructions.opcodes.get("ALLOCATE")
        if not self.lines and allocate is not None:
            weights[allocate] += w.FIRST_ALLOCATE
            opcode = self.choose(weights | {"end": end}, "opcodes")
            self.uses["opcodes", allocate] = 0
            return opcode
        if self.lines and self.furthest < len(self.lines):
            last, *operands = self.lines[-1]
            name = self.instructions.primitives[last].name
            if name in ("JUMP", "STOP") or (name == "JUMPLEQ" and operands[0] == operands[1]):
                ends = self.choose({True: w.END_AFTER_JUMP, False: 1 - w.END_AFTER_JUMP})
                return "end" if ends else self.choose(weights, "opcodes")
        return self.choose(weights | {"end": end}, "opcodes")

    def tape(self):
        while (opcode := self.opcode()) != "end":
            self.lines.append(line := [opcode])
            for place in range(len(self.instructions.primitives[opcode].operands)):
                line.append(self.operand(opcode, place))
        self.data = []
        while len(self.data) < self.constants or self.choose({True: w.MORE_DATA, False: 1 - w.MORE_DATA}):
            self.data.append(self.number())
        starts = [sum(map(len, self.lines[:index])) for index in range(len(self.lines) + 1)]
        if self.furthest >= len(starts):
            return None
        code = [cell for line in self.lines for cell in line]
        address = {"line": starts.__getitem__, "data": lambda place: len(code) + place}
        return [*(address[cell[0]](cell[1]) if isinstance(cell, tuple) else cell for cell in code), *self.data]

    def cells_so_far(self):
        return [*(cell for line in self.lines for cell in line), *getattr(self, "data", ())]


def description_lengths(cells, instructions, description=()):
    """The bits of every description that decodes to the tape."""
    decoder = Decoder(instructions, description)
    try:
        if decoder.tape() == list(cells):
            yield decoder.bits
    except Undecided as undecided:
        kind, options = undecided.args
        told = decoder.cells_so_far()
        if len(told) <= len(cells) and all(isinstance(a, tuple) or a == b for a, b in zip(told, cells, strict=False)):
            for option in {"number": cells[len(told) :][:1], "ahead": range(len(cells))}.get(kind, options):
                yield from description_lengths(cells, instructions, (*description, option))
