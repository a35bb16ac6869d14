"""Which primitives of a set do a statement's work. They are found by what they do, and never by their names."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from levinscope.engine.machine import expressions as e
from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.compiler.blocks import COMMUTATIVE, COPY, PRINT, Statement, Value
from levinscope.engine.machine.sets import InstructionSet

LETTERS = "abc"
_BUILT_IN = {
    p.TABLE[p.OUTPUT]: Statement(PRINT, "", ("a",)),
    p.TABLE[p.WRITE_WEIGHT]: Statement(PRINT, "", ("a", "b")),
    p.TABLE[p.MOVE]: Statement(COPY, "b", ("a",)),
    p.TABLE[p.ADD]: Statement("+", "c", ("a", "b")),
    p.TABLE[p.SUBTRACT]: Statement("-", "c", ("b", "a")),
    p.TABLE[p.MULTIPLY]: Statement("*", "c", ("a", "b")),
    p.TABLE[p.INCREMENT]: Statement("+", "a", ("a", 1)),
    p.TABLE[p.DECREMENT]: Statement("-", "a", ("a", 1)),
}
_OPERATORS = {e.PLUS: "+", e.MINUS: "-", e.TIMES: "*", e.QUOTIENT: "//", e.REMAINDER: "%"}


class Instruction(NamedTuple):
    opcode: int
    operands: tuple[Value, ...]


class Selector:
    def __init__(self, instructions: InstructionSet) -> None:
        self.instructions = instructions
        self.patterns = [
            (opcode, len(primitive.operands), pattern)
            for opcode, primitive in enumerate(instructions.primitives)
            if (pattern := _BUILT_IN.get(primitive) or _pattern(primitive))
        ]
        self.selected = lru_cache(4096)(self._selected)
        self.opcode = lru_cache(self._opcode)

    def _opcode(self, place: int) -> int | None:
        """The opcode of the built-in primitive at that place in `primitives.TABLE`, if the set keeps it."""
        kept = self.instructions.primitives
        return kept.index(p.TABLE[place]) if p.TABLE[place] in kept else None

    def can_do(self, operator: str, left: Value, right: Value) -> bool:
        """Whether the set has instructions for that operation, whichever cells its values come to lie in."""
        operands = (left if isinstance(left, int) else "x", right if isinstance(right, int) else "xy"[left != right])
        return all(self.selected(Statement(operator, target, operands)) for target in "xyz")

    def _selected(self, statement: Statement) -> tuple[Instruction, ...]:
        """The shortest way to do it, which is empty if there is none."""
        if single := self._single(statement):
            return (single,)
        operator, target, operands = statement
        for first, *others in (operands, operands[::-1])[: 1 + (operator in COMMUTATIVE)]:
            if others and target and target not in operands:  # a primitive may work only in place
                in_place = (target, target if others[0] == first else others[0])
                copy = self._single(Statement(COPY, target, (first,)))
                if copy and (change := self._single(Statement(operator, target, in_place))):
                    return copy, change
        return ()

    def _single(self, statement: Statement) -> Instruction | None:
        fitting = [
            Instruction(opcode, operands)
            for form in _forms(statement)
            for opcode, count, pattern in self.patterns
            if pattern.operator == form.operator and (operands := _matched(pattern, form, count)) is not None
        ]
        return min(fitting, key=_size, default=None)


@lru_cache(16)
def selector_of(instructions: InstructionSet) -> Selector:
    return Selector(instructions)


def _size(instruction: Instruction) -> tuple[int, int]:
    """Its operands, and then the sizes of its constants, where a negative one is less likely to be on the tape."""
    constants = [each for each in instruction.operands if isinstance(each, int)]
    return len(instruction.operands), sum(1 + (each < 0) for each in constants)


def _pattern(primitive: p.Primitive) -> Statement | None:
    """What a defined primitive does, if that is one statement with at most one operation."""
    if not primitive.operations:
        return None
    *steps, last = primitive.operations
    pushes = [each for each in steps if each.code in (e.NUMBER, e.LOAD)]
    values = tuple(LETTERS[argument] if code == e.LOAD else argument for code, argument in pushes)
    codes = [each.code for each in steps if each not in pushes]
    if last.code == e.OUTPUT:
        return None if codes else Statement(PRINT, "", values)
    target = LETTERS[last.argument]
    if not codes:
        return Statement(COPY, target, values)
    if codes == [e.NEGATE]:
        return Statement("-", target, (0, *values))
    return Statement(_OPERATORS[codes[0]], target, values) if len(codes) == 1 and codes[0] in _OPERATORS else None


def _forms(statement: Statement) -> Iterator[Statement]:
    """The statement, and others that do the same."""
    operator, target, operands = statement
    yield statement
    if operator == COPY:
        yield from (Statement(sign, target, (*operands, unit)) for sign, unit in (("+", 0), ("-", 0), ("*", 1)))
    if operator in (COPY, PRINT):
        return
    if operator in COMMUTATIVE:
        yield Statement(operator, target, operands[::-1])
    for left, right in (operands, operands[::-1])[: 1 + (operator in COMMUTATIVE)]:
        if operator in ("+", "-") and isinstance(right, int):
            yield Statement("-" if operator == "+" else "+", target, (left, -right))
        if (operator, right) == ("*", 2):
            yield Statement("+", target, (left, left))
        if (operator, right) == ("+", left):
            yield from (Statement("*", target, each) for each in ((left, 2), (2, left)))
        if (operator, right) == ("*", -1):
            yield Statement("-", target, (0, left))
        if (operator, left) == ("-", 0):
            yield Statement("*", target, (right, -1))


def _matched(pattern: Statement, statement: Statement, count: int) -> tuple[Value, ...] | None:
    """The operands with which a primitive of that pattern does the statement."""
    bound: dict[str, Value] = {}
    for letter, value in zip((pattern.target, *pattern.operands), (statement.target, *statement.operands), strict=True):
        if (bound.setdefault(letter, value) if isinstance(letter, str) else letter) != value:
            return None
    return tuple(bound.get(letter, 0) for letter in LETTERS[:count])
