"""Programs as text: bare cells, or assembly with labels and comments."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from levinscope.engine.errors import InputError, one_of, quoted
from levinscope.engine.machine.primitives import MAX_CELL, OPCODES, SET_NAMES, TABLE, Primitive, primitive_set
from levinscope.engine.machine.settings import MAX_PROGRAM
from levinscope.engine.text import MINUS, counted, integer

COMMENT = re.compile(r"[#;].*")
LABEL = re.compile(r"\s*([^\W\d]\w*)\s*:")
_WORD = re.compile(r"[^\s,()\[\]]+")
_REFERENCE = re.compile(r"([^\W\d]\w*)([+-][0-9]{1,9})?")
_ONLY_NUMBERS = re.compile(r";[\s,;+-]*\d[\d\s,;+\])-]*")
_GAP = re.compile(r"\w\s*,(\s*,)+\s*[\w-]")


class Word(NamedTuple):
    """The text that a cell came from. Lines and columns count from 1."""

    text: str
    line: int
    column: int

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.line, self.column)


class Listing(NamedTuple):
    cells: tuple[int, ...]
    words: tuple[Word, ...]


class Instruction(NamedTuple):
    """A stretch of tape as a reader from cell 0 on would take it. Data has no primitive."""

    address: int
    size: int
    primitive: Primitive | None


def assemble(source: str, primitives: str = "output") -> Listing:
    labels: dict[str, int] = {}
    words: list[Word] = []
    opcodes: dict[int, int] = {}
    for number, line in enumerate(source.translate(MINUS).split("\n"), 1):
        code, start = COMMENT.sub("", line), 0
        while label := LABEL.match(code, start):
            if label[1].lower() in labels:
                raise InputError(f"the label {quoted(label[1])} is defined twice", number, label.start(1) + 1)
            labels[label[1].lower()] = len(words)
            start = label.end()
        found = [Word(word[0], number, word.start() + 1) for word in _WORD.finditer(code, start)]
        if gap := _GAP.search(code):
            raise InputError("a number is missing between two commas", number, gap.start(1) + 1)
        if found and found[0].text.upper() == "DATA":
            del found[0]
        elif found and found[0].text[0].isalpha():
            opcodes[len(words)] = _opcode(found, primitives)
        elif found and _ONLY_NUMBERS.fullmatch(line, len(code)):
            raise InputError("';' starts a comment: put commas between cells", number, len(code) + 1)
        words += found
        if len(words) > MAX_PROGRAM:
            raise words[MAX_PROGRAM].error(f"a program has at most {MAX_PROGRAM:,} cells")
    cells = (opcodes[at] if at in opcodes else _operand(word, labels) for at, word in enumerate(words))
    return Listing(tuple(cells), tuple(words))


def _opcode(words: list[Word], primitives: str) -> int:
    head, *operands = words
    try:
        name = one_of(head.text, "primitive", [primitive.name for primitive in TABLE])
    except InputError as error:
        raise head.error(error.cause) from None
    for opcode, primitive in enumerate(primitive_set(primitives)):
        if primitive.name == name:
            if len(operands) != len(primitive.operands):
                wanted = counted(len(primitive.operands), "operand")
                raise head.error(f"{name} takes {wanted}, not {len(operands)}")
            return opcode
    other = next(other for other in SET_NAMES if other != primitives)
    raise head.error(f"{name} belongs to the {other} primitives, and the machine is set to {primitives}")


def _operand(word: Word, labels: dict[str, int]) -> int:
    if reference := _REFERENCE.fullmatch(word.text):
        if reference[1].lower() not in labels:
            raise word.error(f"there is no label {quoted(reference[1])}")
        value = labels[reference[1].lower()] + int(reference[2] or 0)
    else:
        value = integer(*word)
    if abs(value) > MAX_CELL:
        raise word.error(f"{word.text} is beyond a cell's limit of ±{MAX_CELL:,}")
    return value


def instructions(cells: Sequence[int], primitives: str) -> Iterator[Instruction]:
    table = primitive_set(primitives)
    address = 0
    while address < len(cells):
        primitive = table[cells[address]] if 0 <= cells[address] < OPCODES else None
        size = 1 + len(primitive.operands) if primitive else 1
        if address + size > len(cells):
            primitive, size = None, len(cells) - address
        yield Instruction(address, size, primitive)
        address += size


def disassemble(cells: Sequence[int], primitives: str = "output") -> str:
    """Assembly that assembles back to the same cells."""
    listed = list(instructions(cells, primitives))
    jumps = {at: cells[at + size - 1] for at, size, primitive in listed if primitive and "j" in primitive.operands}
    targets = set(jumps.values()) & {instruction.address for instruction in listed}
    labels = {target: f"at{target}" for target in targets}
    if len(loops := {target for at, target in jumps.items() if target <= at} & targets) == 1:
        labels[loops.pop()] = "loop"
    indent = max((len(label) + 2 for label in labels.values()), default=0)
    lines = []
    for at, size, primitive in listed:
        words = [str(cell) for cell in cells[at : at + size]]
        if at in jumps:
            words[-1] = labels.get(jumps[at], words[-1])
        words = [primitive.name, *words[1:]] if primitive else ["DATA", *words]
        lines.append((f"{labels[at]}:" if at in labels else "").ljust(indent) + " ".join(words))
    return "\n".join(lines)


def as_cells(cells: Sequence[int]) -> str:
    return ",".join(map(str, cells))
