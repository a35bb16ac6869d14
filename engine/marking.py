"""Marking files: finding the assignment and the submissions, and giving each its mark, whatever the others hold."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from levinscope.engine.core.errors import InputError, whole
from levinscope.engine.core.files import Kind, json_values, naming, read_text, write_file
from levinscope.engine.core.jobs import Work, last
from levinscope.engine.core.method import Result
from levinscope.engine.documents import TABLES, Document, Programs, net_of, open_document, programs_of, read_document
from levinscope.engine.homework.assignment import Assignment, NetAssignment, ProgramAssignment, of_net, of_net_task
from levinscope.engine.homework.marks import Mark, Pace
from levinscope.engine.homework.nets import mark_net
from levinscope.engine.homework.programs import mark_program
from levinscope.engine.homework.reading import SUFFIX, of_program
from levinscope.engine.homework.writing import students_text
from levinscope.engine.machine.expressions import WIDEST
from levinscope.engine.machine.program import MOST_BYTES, Program
from levinscope.engine.slim.data_tables import DataTable
from levinscope.engine.slim.formats import from_node_link
from levinscope.engine.slim.net import Net, check_time_limit
from levinscope.engine.slim.task_setting import task_for
from levinscope.engine.slim.tasks import NetTask

MOST_FILES = 10_000  # in the folders of one marking
MOST_SLICES = 2000  # that a lecturer's solution gets, to set the size to beat
LONGEST_REASON = 300


def open_assignment(path: Path) -> Assignment:
    """An assignment's own file, a program with a target, a task for nets, a truth table, or a net with examples."""
    document = open_document(path, Kind.NET_TASK if path.suffix.lower() in (*TABLES, ".xlsx") else None)
    with naming(path):
        assignment = assignment_of(document)
        if isinstance(document, NetTask) and isinstance(assignment, NetAssignment) and path.suffix.lower() == ".json":
            limit = json_values(read_text(path))[0].get("time_limit")
            check_time_limit(0 if limit is None else limit)
            return replace(assignment, time_limit=limit)
    return assignment


def assignment_of(document: Document) -> Assignment:
    if isinstance(document, Result) and isinstance(found := next(iter(document.found()), None), Program | Net):
        document = found
    if isinstance(document, Programs):
        document = document.programs[0]
    if isinstance(document, Assignment):
        return document
    if isinstance(document, Program):
        return of_program(document)
    if isinstance(document, Net):
        return of_net(document)
    if isinstance(document, NetTask | DataTable):
        return of_net_task(task_for(document, None))
    raise InputError("this is not an assignment, a program with a target, or a task for nets")


def with_size_to_beat(assignment: Assignment) -> Assignment:
    """Where none is stated, it is the size of the lecturer's solution, if that passes."""
    if assignment.to_beat is not None or not (solution := assignment.solved_by()):
        return assignment
    mark = last(islice(mark_work(assignment, solution), MOST_SLICES))
    return replace(assignment, to_beat=mark.size) if mark and mark.passed else assignment


def save_students_copy(path: Path, assignment: Assignment) -> None:
    if path.suffix.lower() != SUFFIX:
        raise InputError(f"{path}: the name of the students' copy must end in {SUFFIX}")
    write_file(path, students_text(with_size_to_beat(assignment)))


def mark_work(assignment: Assignment, work: Document, pace: Pace | None = None) -> Work[Mark | None]:
    """None until the mark is known. Work of the wrong kind raises `InputError`."""
    if isinstance(work, Assignment):  # a student may write their code into the copy that they were given
        if not (solution := work.solved_by()):
            raise InputError("this is an assignment, with no work in it")
        work = solution
    if isinstance(assignment, ProgramAssignment):
        return mark_program(assignment, programs_of(work)[0].source, pace or Pace())
    return mark_net(assignment, net_of(work), pace or Pace())


def mark_files(assignment: Assignment, paths: Sequence[Path]) -> Work[list[Mark]]:
    """A mark for each file, in the order given. The list grows."""
    marks: list[Mark] = []
    pace = Pace()
    yield marks
    for path in paths:
        mark, pace.share = None, (len(marks) + 1) / len(paths)
        try:
            for mark in mark_work(assignment, _open_submission(path, assignment), pace):  # noqa: B007
                yield marks
        except InputError as error:
            mark = Mark(False, str(error))
        except OSError as error:
            mark = Mark(False, f"the file cannot be read: {error.strerror}")
        except Exception as error:  # whatever one file does to a reader, the rest of the class is still marked
            mark = Mark(False, f"the file could not be marked: {error!r}")
        assert mark
        yield (marks := [*marks, replace(mark, file=str(path), reason=_one_line(mark.reason))])


def mark_own(assignment: Assignment, name: str) -> Work[list[Mark]]:
    """The mark of the program or net that an assignment was made from. A plain program meets only its examples."""
    if not (solution := assignment.solved_by()):
        raise InputError(f"{name} holds no program or net of its own to test: name the files to mark after it")
    if isinstance(assignment, NetAssignment) and isinstance(solution, Net):
        own = replace(assignment, examples=(solution.world_seed,), tests=()) if solution.world else assignment
        work = mark_net(own, solution, Pace(), as_it_is=True)
    else:
        work = mark_work(assignment if assignment.title else assignment.for_students(), solution)
    for mark in work:
        yield [replace(mark, file=name, reason=_one_line(mark.reason))] if mark else []


def submissions_in(paths: Iterable[Path], leaving_out: Iterable[Path | None] = ()) -> list[Path]:
    """The files, and in each folder's place all that it holds. An empty folder stays, so that it gets a mark."""
    others = {os.path.realpath(path) for path in leaving_out if path}
    found = []
    for path in paths:
        inside = list(islice(_files_in(path), MOST_FILES + 1))
        if len(inside) > MOST_FILES:
            raise InputError(f"{path}: this folder holds more than {MOST_FILES:,} files")
        found += [each for each in inside if each.is_symlink() or os.path.realpath(each) not in others] or [path]
    return found


def _files_in(folder: Path) -> Iterator[Path]:
    """Without what systems and editors leave behind. A folder with nothing else in it is someone's empty hand-in."""
    for place, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        kept = sorted(name for name in files if not name.startswith(".") and name not in ("Thumbs.db", "desktop.ini"))
        yield from (Path(place, name) for name in kept) if kept or folders else [Path(place)]


def _open_submission(path: Path, assignment: Assignment) -> Document:
    if path.is_symlink():  # in a repository that a student pushed, it could lead to someone else's work
        raise InputError("this is a link: hand in the file itself")
    size = path.stat().st_size
    if not path.is_file():  # reading a pipe would wait for ever
        raise InputError("this folder holds no submission" if path.is_dir() else "this is not an ordinary file")
    if size > MOST_BYTES:
        raise InputError(f"the file is larger than the limit of {MOST_BYTES >> 20} MB for a submission")
    text = read_text(path, MOST_BYTES)
    named_as_net = isinstance(assignment, NetAssignment) and path.suffix.lower() == ".json"
    if named_as_net or text.lstrip().startswith("{"):
        return _from_json(json_values(text)[0])
    return read_document(text, Kind.PROGRAM)


def _from_json(data: object) -> Program | Net:
    """The net or the first program's cells. To open it as a document could mean running all that it lists."""
    if isinstance(data, dict):
        if isinstance(net := data.get("net", data), dict) and "nodes" in net:
            return from_node_link(net)
        first = solutions[0] if isinstance(solutions := data.get("solutions"), list) and solutions else data
        if isinstance(first, dict) and isinstance(cells := first.get("program"), list):
            return Program(", ".join(str(whole(cell, "a cell", -WIDEST, WIDEST)) for cell in cells))
    raise InputError("this JSON holds neither a net nor a program")


def _one_line(reason: str) -> str:
    """A reason may quote a student's text, which must not be able to fill a table or steer a terminal."""
    shown = "".join(each if each.isprintable() else " " for each in reason[: LONGEST_REASON + 1])
    return shown if len(shown) <= LONGEST_REASON else f"{shown[:LONGEST_REASON]}…"
