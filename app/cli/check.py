"""`levinscope check`: marks files against an assignment, or tests a program or a net on its own examples."""

from argparse import Namespace
from pathlib import Path

from levinscope.app.cli.console import check_writable, existing, finished, print_json, print_table
from levinscope.app.export.text import as_csv
from levinscope.assets import examples
from levinscope.engine import marking
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import write_file
from levinscope.engine.homework.assignment import Assignment, of_net_task, of_program
from levinscope.engine.homework.marks import Mark, marks_table, summary
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import TARGETS, task
from levinscope.engine.slim.tasks import BUILT_IN, net_task


def command(arguments: Namespace) -> int:
    word, out, students = arguments.assignment, arguments.out, arguments.students
    path, assignment = _chosen(word, alone=not (arguments.files or students))
    if out and out.suffix.lower() != ".csv":
        raise InputError(f"{out}: the name of the file of marks must end in .csv")
    files = marking.submissions_in(map(Path, arguments.files), [path, out, students])
    for each in (out, students):
        check_writable(each, path, *files)
    if students:
        marking.save_students_copy(students, assignment)
        if not arguments.json:
            print(f"Wrote {students}, without hidden tests, solution or comments.")
        if not files:
            if arguments.json:
                print_json({"results": [], "students": str(students)})
            return 0
    work = marking.mark_files(assignment, files) if files else marking.mark_own(assignment, word)
    count = len(files) or 1
    with finished(work, lambda marks: (len(marks) / count, f"{len(marks):,} of {count:,} marked")) as found:
        typed = {str(Path(name)): name for name in arguments.files}
        marks = [mark.named(typed.get(mark.file, mark.file)) for mark in found or []]
        marks = [mark.discreet(assignment) for mark in marks] if arguments.hide_tests else marks
        if out and len(marks) == count:  # half of a class must not replace the marks of the whole
            write_file(out, as_csv(marks_table(marks, assignment).as_data()))
        if arguments.json:
            print_json({"results": [mark.as_json() for mark in marks]})
        else:
            _print(word, marking.with_size_to_beat(assignment) if files else assignment, marks)
    return int(not all(mark.passed for mark in marks))


def _chosen(word: str, alone: bool) -> tuple[Path | None, Assignment]:
    """A name such as `xor` is both a task and an example. `alone`, it is the example, which has a net to test."""
    name, example = word.lower().replace("-", "_"), existing(word, "nets") or existing(word, "programs")
    path = existing(word, "assignments") or (example if alone else None)
    if not path and name in BUILT_IN:
        return None, of_net_task(net_task(name))
    if not path and name in TARGETS:
        return None, of_program(Program("", Machine(), task(name)), "")
    if not (path := path or example):
        names = ", ".join(examples("assignments"))
        raise InputError(f"{word}: there is no such file, task or assignment; the assignments are {names}")
    return path, marking.open_assignment(path)


def _print(word: str, assignment: Assignment, marks: list[Mark]) -> None:
    heads, rows, _ = marks_table(marks, assignment).for_reading()
    plain = [["".join(each if each.isprintable() else "?" for each in str(cell)) for cell in row] for row in rows]
    print(f"{assignment.title or word} · {assignment}\n")
    print_table(heads, plain, left=(1, 2, 4))
    print(f"\n{summary(marks, assignment)}")
