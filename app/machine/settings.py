"""The dialog for a program's machine and task."""

import re
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QCompleter, QWidget

from levinscope.app.window.form import Fields, Form, count_in
from levinscope.engine.machine.assembly import as_cells
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import TARGETS, task
from levinscope.engine.text import integers

COUNTS = {"Work tape": "work_tape", "Weights": "weight_count", "Step limit": "max_steps"}
EXAMPLES_HINT = "sums, sums:5,17,86/13,55,58, random:N, weights, first:N or all"


def ask_settings(parent: QWidget, program: Program, apply: Callable[[Program], None]) -> Form:
    machine, old = program.machine, program.task

    def accept(typed: dict[str, str]) -> None:
        counts = {name: count_in(typed[label], label) for label, name in COUNTS.items()}
        settings = Machine(machine.primitives, **counts, inputs=tuple(integers(typed["Input fields"])))
        target = typed["Task"] if re.match(r"[^\W\d]", typed["Task"]) else integers(typed["Task"])
        new = task(target, typed["Examples"] or None, old.seed if old else 0) if target else None
        apply(replace(program, machine=settings, task=new))

    fields: Fields = {label: (getattr(machine, name), "") for label, name in COUNTS.items()}
    fields["Input fields"] = as_cells(machine.inputs), "up to 20 numbers; all 0 unless set"
    fields["Task"] = (old.name or as_cells(old.target)) if old else "", "a name such as position, or weights"
    fields["Examples"] = old.rule if old else "", EXAMPLES_HINT
    form = Form(parent, "Machine settings", fields, accept)
    form.fields["Task"].setCompleter(QCompleter(list(TARGETS), form))
    return form
