"""Opens and saves every kind of file.

What a file is, is decided in this order: by its extension; by what the command or the view wants; by its content.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from levinscope.engine.core import files, result_files
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import Kind, json_values, naming, read_text, with_line_feeds, write_file
from levinscope.engine.core.grid import open_grid
from levinscope.engine.core.method import AnyResult, Result
from levinscope.engine.core.sequences import read_sequence
from levinscope.engine.homework import reading as homework
from levinscope.engine.homework.assignment import Assignment, NetAssignment, ProgramAssignment
from levinscope.engine.lessons import Lesson, is_lesson, lesson_text, read_lesson
from levinscope.engine.lessons.files import with_folder
from levinscope.engine.machine import program, sets
from levinscope.engine.machine.json_programs import programs_in
from levinscope.engine.machine.program import Program, read_program
from levinscope.engine.machine.sets import InstructionSet
from levinscope.engine.slim import formats
from levinscope.engine.slim.data_tables import MOST_BYTES, MOST_ROWS, DataTable
from levinscope.engine.slim.net import Net, NetOnInputs
from levinscope.engine.slim.table_tasks import varying_columns
from levinscope.engine.slim.tasks import NetTask, task_from_json
from levinscope.engine.slim.truth_tables import is_small_truth_table, looks_like_truth_table, task_from_table


@dataclass(frozen=True)
class Programs:
    programs: Sequence[Program]


@dataclass(frozen=True)
class Numbers:
    """A sequence, to be searched for or predicted."""

    values: list[int]


Saveable = Program | InstructionSet | Net | Lesson | AnyResult
Document = Saveable | Programs | Numbers | NetOnInputs | NetTask | DataTable | Assignment

KINDS: dict[type, Kind] = {
    Program: Kind.PROGRAM,
    Programs: Kind.PROGRAM,
    InstructionSet: Kind.SET,
    Numbers: Kind.SEQUENCE,
    Net: Kind.NET,
    NetTask: Kind.NET_TASK,
    DataTable: Kind.NET_TASK,
    Lesson: Kind.LESSON,
    Result: Kind.RESULTS,
    ProgramAssignment: Kind.ASSIGNMENT,
    NetAssignment: Kind.ASSIGNMENT,
}
SUFFIXES = {
    ".lsp": Kind.PROGRAM,
    sets.SUFFIX: Kind.SET,
    ".lesson": Kind.LESSON,
    homework.SUFFIX: Kind.ASSIGNMENT,
    ".graphml": Kind.NET,
    ".xlsx": Kind.SEQUENCE,
}
MOST_BYTES_OF = {".lsp": program.MOST_BYTES, ".lesson": files.MOST_BYTES}
TABLES = (".csv", ".tsv")
JSON_OBJECTS = re.compile(r'\s*+(\[\s*+)?\{\s*+"')
OUR_HEADER = re.compile(r"\.format\s")


def open_document(path: Path, wanted: Kind | None = None) -> Document:
    """`wanted` settles what the extension leaves open, such as whether bare numbers are cells or a sequence."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        return _open_sheet(path, wanted)
    if suffix == sets.SUFFIX:
        return sets.open_set(path)
    with naming(path):
        text = read_text(path, MOST_BYTES_OF.get(suffix, formats.MOST_BYTES))
        if JSON_OBJECTS.match(text):  # results and nets may have been saved under any name
            return _from_json(text)
        if suffix == homework.SUFFIX or (suffix == ".lsp" and homework.is_assignment(text)):
            return homework.read_assignment(text)
        if suffix == ".lsp":
            return read_program(text)
        if suffix == ".lesson":
            return with_folder(read_lesson(text), path.parent)
        if suffix == ".graphml":
            return formats.from_graphml(text.strip())
        if OUR_HEADER.match(text):
            return read_document(text)
        if suffix in TABLES and wanted is not Kind.PROGRAM:
            return _from_table(text, wanted, path.name)
        if suffix in (".json", ".jsonl") and not re.match(r"\s*+[\[\d-]", text):  # bare numbers are left open
            return _from_json(text)
        return read_document(text, wanted)


def read_document(text: str, wanted: Kind | None = None) -> Document:
    """Text that has no extension to go by, such as the clipboard's."""
    text = with_line_feeds(text)
    if JSON_OBJECTS.match(text):
        return _from_json(text)
    if re.match(r"\s*+<", text):
        return formats.from_graphml(text.strip())
    if is_lesson(text):
        return read_lesson(text)
    if homework.is_assignment(text):
        return homework.read_assignment(text)
    if sets.is_set(text):
        return sets.read_set(text)
    if wanted is Kind.PROGRAM or _is_assembly(text):
        return read_program(text)
    if wanted in (Kind.SEQUENCE, Kind.NET_TASK) or looks_like_truth_table(text):
        return _from_table(text, wanted)
    return read_program(text)


def programs_of(document: Document) -> Sequence[Program]:
    if isinstance(document, Program):
        return [document]
    if isinstance(document, Programs):
        return document.programs
    if not isinstance(document, Result):
        raise _mistaken(document, Kind.PROGRAM)
    if not (found := document.found()) or not isinstance(found[0], Program):
        raise InputError("these results hold no program")
    return found  # type: ignore[return-value]


def open_net(path: Path) -> Net:
    """A net, or the first that a file of results holds."""
    document = open_document(path, Kind.NET)
    with naming(path):
        return net_of(document)


def net_of(document: Document) -> Net:
    found = next(iter(document.found()), None) if isinstance(document, Result) else document
    if isinstance(found, Net):
        return found
    raise InputError("these results hold no net") if isinstance(document, Result) else _mistaken(document, Kind.NET)


def document_text(document: Saveable, suffix: str) -> str:
    """What `open_document` reads back as the same, under a name with that extension."""
    if isinstance(document, Program | InstructionSet):
        return document.saved()
    if isinstance(document, Net):
        return formats.net_file_text(document, suffix)
    if isinstance(document, Lesson):
        return lesson_text(document)
    from levinscope.engine.methods import method_of

    return result_files.result_text(method_of(document), document)


def save_document(path: Path, document: Saveable) -> None:
    check_suffix(path, type(document))
    with naming(path):
        text = document_text(document, path.suffix)
    write_file(path, text)


def check_suffix(path: Path, kind: type) -> None:
    """A file under another kind's extension would not open again."""
    if SUFFIXES.get(path.suffix.lower(), _kind_of(kind)) is not _kind_of(kind):
        raise InputError(f"{path}: {path.suffix} is not an extension for {_kind_of(kind)}")


def _kind_of(kind: type) -> Kind:
    return next(KINDS[base] for base in kind.__mro__ if base in KINDS)


def _mistaken(document: Document, wanted: Kind) -> InputError:
    return InputError(f"this is {_kind_of(type(document))}, not {wanted}")


def _is_assembly(text: str) -> bool:
    """Bare cells could be a sequence as well, but our own header or a primitive's name could not."""
    if OUR_HEADER.match(text):
        return True
    try:
        return any(word.text[0].isalpha() for word in read_program(text).listing().words)
    except InputError:
        return False


def _from_table(text: str, wanted: Kind | None, name: str = "your table") -> Numbers | NetTask | DataTable:
    """A faulty sequence or truth table gets its own message, and does not pass for an ordinary table."""
    is_truth_table = looks_like_truth_table(text)
    try:
        if wanted is Kind.NET_TASK or (wanted is not Kind.SEQUENCE and is_truth_table):
            return task_from_table(text)
        if wanted is Kind.SEQUENCE or len(varying_columns(text)) < 3:
            return Numbers(read_sequence(text))
    except InputError:
        columns = varying_columns(text)
        if len(columns) < (2 if wanted is Kind.NET_TASK or any(column.words for column in columns) else 3):
            raise
        if is_truth_table and is_small_truth_table(text):
            raise
    table = DataTable(name, text)
    _ = table.grid  # so that a fault in its cells is told on opening
    return table


def _open_sheet(path: Path, wanted: Kind | None) -> Numbers | NetTask | DataTable:
    wanted = Kind.NET_TASK if wanted is Kind.NET else wanted
    return open_grid(path, lambda text: _from_table(text, wanted, path.name), MOST_ROWS, MOST_BYTES)


def _from_json(text: str) -> Document:
    formats.check_text_size(text)
    values = json_values(text)
    data = values[0] if len(values) == 1 and isinstance(values[0], dict) else {}
    if "nodes" in data and "kind" not in data:
        return formats.from_node_link(data)
    from levinscope.engine.methods import result_in

    if data and (result := result_in(data)):
        return result
    if programs := programs_in(values):
        return Programs(programs)
    if len(values) > 1:
        raise InputError(f"this holds {len(values):,} JSON values, where one is expected")
    if "examples" in data:
        return task_from_json(data)
    raise InputError("this JSON is not a program, a net, a task, results or a run log")
