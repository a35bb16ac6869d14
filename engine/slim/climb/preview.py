"""What a form can say of a task before any climb: a table's columns, the one to predict, and how it is read."""

import re
from contextlib import suppress
from typing import NamedTuple

from levinscope.engine.core.errors import InputError
from levinscope.engine.slim.cells import is_missing
from levinscope.engine.slim.data_tables import DataTable
from levinscope.engine.slim.table_columns import classes_in
from levinscope.engine.slim.task_setting import held_out_for, task_for
from levinscope.engine.slim.tasks import NetTask

Source = NetTask | DataTable

_CLASS_HEAD = re.compile(r"(?i)(.*[\W_])?(class|label|target|outcome|result|species|diagnosis)|y")
_TEST_NAME = re.compile(r"(?i)(?<![a-z])test(ing)?(?![a-z])")


class Preview(NamedTuple):
    heads: list[str]
    predict: str
    reading: str = ""
    problem: str = ""


def preview_of(source: Source, predict: str | None, test: Source | None) -> Preview:
    """Chooses the column if `predict` is None. A large table takes seconds, after which settings are quick to make."""
    heads: list[str] = []
    try:
        heads = source.heads if isinstance(source, DataTable) else []
        predict = likely_class(source) if predict is None else predict
        task = task_for(source, predict)
        held_out = test and held_out_for(test, task)
    except InputError as error:
        return Preview(heads, predict or "", problem=str(error))
    tested = f" Test: {held_out.reading}" if held_out and held_out.reading else ""
    return Preview(heads, predict, task.reading + tested)


def likely_class(source: Source) -> str:
    """Of the columns that can be classes: one with a head such as `label`, the last, the first, or any other.

    A truth table needs none.
    """
    if isinstance(source, NetTask):
        return ""
    with suppress(InputError):
        task_for(source, None)
        return ""
    grid, last = source.grid, len(source.heads) - 1
    for place in sorted(range(last, -1, -1), key=lambda at: (not _CLASS_HEAD.fullmatch(grid.heads[at]), 0 < at < last)):
        with suppress(InputError):
            classes_in(grid.heads[place], [cell for cell in grid.columns[place] if not is_missing(cell)], grid.mark)
            return grid.heads[place]
    return grid.heads[last]


def is_test_of(table: Source, trained: Source | None) -> bool:
    """Whether a table has `test` in its name, and the columns of one that has not."""
    if not (isinstance(table, DataTable) and isinstance(trained, DataTable)):
        return False
    is_named = _TEST_NAME.search(table.name) and not _TEST_NAME.search(trained.name)
    return bool(is_named) and set(table.heads) == set(trained.heads)
