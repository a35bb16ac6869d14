"""Programs as text: bare cells, or assembly with labels and comments."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from levinscope.engine.core.characters import as_seen, with_plain_breaks
from levinscope.engine.core.errors import InputError, one_of, quoted
from levinscope.engine.core.text import check_thousands, counted, integer
from levinscope.engine.machine.primitives import Primitive
from levinscope.engine.machine.sets import SET_NAMES, instruction_set, primitive_set, set_given
from levinscope.engine.machine.settings import MAX_PROGRAM

COMMENT = re.compile(r"/\*.*?(?:\*/|$)|(?:[#;]|//|^\s*```).*")  # a Markdown fence comes along with pasted code
LABEL = re.compile(r"\s*([^\W\d]\w*)\s*:")
TOO_LONG = f"a program has at most {MAX_PROGRAM:,} cells"
_WORD = re.compile(r"[^\s,()\[\]]+")
# A sign with a space after it can only be an offset's. `a -1` is two words, as in `MOVE a -1`.
_OPERAND = re.compile(rf"[^\W\d]\w*\s*[+-]\s+[0-9]+(?![^\s,()\[\]])|{_WORD.pattern}")
_OPERAND_OR_SUM = re.compile(rf"[^\W\d]\w*\s+\+[0-9]+(?![^\s,()\[\]])|{_OPERAND.pattern}")
_REFERENCE = re.compile(r"([^\W\d]\w*)(?:\s*([+-])\s*([0-9]{1,9}))?")
_ONLY_NUMBERS = re.compile(r";[\s,;+-]*\d[\d\s,;+\])-]*")
_GAP = re.compile(r"\w\s*,(\s*,)+\s*[\w-]")


class UnknownPrimitiveError(InputError):
    """A line begins with a name that the machine's set lacks."""


class Word(NamedTuple):
    """The text that a cell came from. Lines and columns count from 1, and `end` is the column after it."""

    text: str
    line: int
    column: int
    end: int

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


class _Statement(NamedTuple):
    """What one line says, wherever it stands. Its words have no line number yet."""

    labels: list[Word]
    opcode: int | None  # that of the first word, unless the line holds bare cells
    words: list[Word]


def assemble(source: str, primitives: str | Path = "output") -> Listing:
    """`primitives` is a built-in set's name, a set's text, or its file."""
    primitives = set_given(primitives).text
    labels: dict[str, int] = {}
    words: list[Word] = []
    opcodes: dict[int, int] = {}
    for number, line in enumerate(with_plain_breaks(source).split("\n"), 1):
        try:
            statement = _statement(line, primitives)
        except InputError as error:
            raise type(error)(error.cause, number, error.column) from None
        for label in statement.labels:
            if label.text.lower() in labels:
                raise InputError(f"the label {quoted(label.text)} is defined twice", number, label.column)
            labels[label.text.lower()] = len(words)
        if statement.opcode is not None:
            opcodes[len(words)] = statement.opcode
        words += [Word(text, number, column, end) for text, _, column, end in statement.words]
        if len(words) > MAX_PROGRAM:
            raise words[MAX_PROGRAM].error(TOO_LONG)
    most = instruction_set(primitives).max_cell
    cells = (opcodes[at] if at in opcodes else _operand(word, labels, most) for at, word in enumerate(words))
    return Listing(tuple(cells), tuple(words))


@lru_cache(2 * MAX_PROGRAM)  # a keystroke changes one line
def _statement(typed: str, primitives: str) -> _Statement:
    line, columns = as_seen(typed)
    code, start = COMMENT.sub(lambda comment: " " * len(comment[0]), line), 0

    def word(found: re.Match[str], group: int = 0) -> Word:
        return Word(found[group], 0, columns[found.start(group)], columns[found.end(group) - 1] + 1)

    def words_from(place: int, pattern: re.Pattern[str]) -> list[Word]:
        return [word(found) for found in islice(pattern.finditer(code, place), MAX_PROGRAM + 1)]

    comments = list(COMMENT.finditer(line))
    if comments and comments[-1][0].startswith("/*") and not comments[-1][0].endswith("*/"):
        raise word(comments[-1]).error("a /* comment must end on its line: begin each line with # instead")
    labels = []
    while label := LABEL.match(code, start):
        labels.append(word(label, 1))
        start = label.end()
    if gap := _GAP.search(code):
        raise word(gap, 1).error("a number is missing between two commas")
    check_thousands(code, columns=columns)
    if not (head := _WORD.search(code, start)):
        return _Statement(labels, None, [])
    if not head[0][0].isalpha():
        if comments and _ONLY_NUMBERS.fullmatch(comments[0][0]):
            raise word(comments[0]).error("';' starts a comment: put commas between cells")
        return _Statement(labels, None, words_from(start, _OPERAND))
    operands = words_from(head.end(), _OPERAND)
    if head[0].upper() == "DATA":
        return _Statement(labels, None, operands)
    opcode, primitive = _primitive(word(head), primitives)
    if len(operands) > len(primitive.operands):  # so `a +1` cannot be two of them
        operands = words_from(head.end(), _OPERAND_OR_SUM)
    if len(operands) != len(primitive.operands):
        raise _miscounted(word(head), primitive, operands)
    return _Statement(labels, opcode, [word(head), *operands])


def _primitive(head: Word, primitives: str) -> tuple[int, Primitive]:
    own, name = instruction_set(primitives), head.text.upper()
    if name not in own.opcodes:
        try:
            if name in own.without:
                raise InputError(f"{name} is switched off in this machine's set of primitives")
            for other in SET_NAMES:
                if name in instruction_set(other).opcodes:
                    raise InputError(f"{name} belongs to the {other} primitives, and the machine is set to {own}")
            name = one_of(head.text, "primitive", own.opcodes)
        except InputError as error:
            raise UnknownPrimitiveError(error.cause, head.line, head.column) from None
    return own.opcodes[name], own.primitives[own.opcodes[name]]


def _miscounted(head: Word, primitive: Primitive, operands: list[Word]) -> InputError:
    wanted = len(primitive.operands)
    if len(operands) > wanted and not re.match(r"[+-]?\w", operands[wanted].text):
        return operands[wanted].error(f"{quoted(operands[wanted].text)} is no operand: a comment starts with # or ;")
    cause = f"{primitive.name} takes {counted(wanted, 'operand')}, not {len(operands)}"
    for label, offset in pairwise(operands if len(operands) > wanted else ()):
        if _REFERENCE.fullmatch(label.text) and offset.text.startswith("-"):
            return head.error(f"{cause}; for an offset, write {quoted(label.text + offset.text)}")
    return head.error(cause)


def _operand(word: Word, labels: dict[str, int], most: int) -> int:
    if reference := _REFERENCE.fullmatch(word.text):
        name, sign, offset = reference.groups("")
        if name.lower() not in labels:
            raise word.error(f"there is no label {quoted(name)}")
        value = labels[name.lower()] + int(sign + offset or 0)
    else:
        value = integer(word.text, word.line, word.column)
    if abs(value) > most:
        raise word.error(f"{word.text} is beyond a cell's limit of ±{most:,}")
    return value


def instructions(cells: Sequence[int], primitives: str) -> Iterator[Instruction]:
    table = primitive_set(primitives)
    address = 0
    while address < len(cells):
        primitive = table[cells[address]] if 0 <= cells[address] < len(table) else None
        size = 1 + len(primitive.operands) if primitive else 1
        if address + size > len(cells):
            primitive, size = None, len(cells) - address
        yield Instruction(address, size, primitive)
        address += size


def disassemble(cells: Sequence[int], primitives: str | Path = "output") -> str:
    """Assembly that assembles back to the same cells."""
    listed = list(instructions(cells, set_given(primitives).text))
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


def in_one_line(cells: Sequence[int], primitives: str) -> str:
    """For a caption: the instructions with their bare operands, parted by semicolons."""
    return "; ".join(
        " ".join([primitive.name if primitive else str(cells[at]), *map(str, cells[at + 1 : at + size])])
        for at, size, primitive in instructions(cells, primitives)
    )


def as_cells(cells: Sequence[int]) -> str:
    return ",".join(map(str, cells))
