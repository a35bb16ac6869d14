"""A task for nets as a setting: a built-in name, a file, a list of examples, or one line of JSON."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from levinscope.engine.core.domains import Domain
from levinscope.engine.core.errors import InputError, one_of, quoted
from levinscope.engine.core.files import Kind, json_values, naming, read_text
from levinscope.engine.core.workbooks import is_workbook
from levinscope.engine.slim import formats
from levinscope.engine.slim.data_tables import DataTable, open_data_table, place_of, shipped_tables
from levinscope.engine.slim.encoding import encoding_json
from levinscope.engine.slim.net import Example, Net
from levinscope.engine.slim.table_tasks import held_out_task, table_task
from levinscope.engine.slim.tasks import BUILT_IN, NetTask, net_task, task_from_json
from levinscope.engine.slim.truth_tables import looks_like_truth_table, open_truth_table, task_from_table
from levinscope.engine.slim.worlds import WORLDS

_TABLE_START = '{"text": '


@dataclass(frozen=True)
class NetTaskDomain(Domain[NetTask]):
    metavar = "TASK|FILE"
    file_kind = Kind.NET_TASK

    @property
    def choices(self) -> Sequence[str]:
        return list(BUILT_IN)

    def value(self, given: object, name: str) -> NetTask:
        if isinstance(given, NetTask):
            return given
        if isinstance(given, os.PathLike):
            return open_net_task(Path(given))
        if isinstance(given, Mapping):
            return _from_json(dict(given), "your task")
        if isinstance(given, list | tuple):
            return task_from_json({"examples": [vars(each) if isinstance(each, Example) else each for each in given]})
        if not isinstance(given, str):
            raise InputError(f"a task is a name, a Path or a list of examples, not {quoted(given)}")
        if given.lstrip().startswith("{"):
            return _from_text(given, "your task")
        if given.strip().lower() == "your file":
            raise InputError("this scene does not hold its task's file: open the file, and capture the scene again")
        if "." in given:  # text may come from a lesson, which must not be able to read files
            raise InputError(f"{quoted(given)} is not a built-in task; in Python, pass a file as a pathlib.Path")
        return net_task(given)

    def text(self, value: NetTask) -> str:
        if value.name in BUILT_IN and value == net_task(value.name):
            return value.name
        examples, longer = ([formats.example_json(each) for each in some] for some in (value.examples, value.longer))
        data = {"name": value.name, "examples": examples, "world": value.world, "longer": longer}
        notes = {"reading": value.reading, "encoding": value.encoding and encoding_json(value.encoding)}
        return json.dumps({key: each for key, each in (data | notes).items() if each})


@dataclass(frozen=True)
class TaskOrTableDomain(Domain[NetTask | DataTable]):
    """A table stays as it is, since how it is read depends on other settings: see `task_for` and `held_out_for`."""

    metavar = "TASK|FILE"
    file_kind = Kind.NET_TASK

    @property
    def choices(self) -> Sequence[str]:
        return list(BUILT_IN)

    def value(self, given: object, name: str) -> NetTask | DataTable:
        if isinstance(given, DataTable):
            return given
        if isinstance(given, os.PathLike) and _holds_table(Path(given)):
            return open_data_table(Path(given))
        if isinstance(given, str) and (path := shipped_tables().get(given.strip().lower())):
            return replace(open_data_table(path), name=path.stem)
        if isinstance(given, str) and given.startswith(_TABLE_START):
            given = json_values(given)[0]
        if isinstance(given, Mapping) and "text" in given:
            return DataTable(str(given.get("name", "your table")), str(given["text"]))
        return NetTaskDomain().value(given, name)

    def text(self, value: NetTask | DataTable) -> str:
        if isinstance(value, DataTable):
            if value.name in shipped_tables() and value == self.value(value.name, ""):
                return value.name
            return json.dumps({"text": value.text, "name": value.name})
        return NetTaskDomain().text(value)


def task_for(source: NetTask | DataTable, predict: str | None) -> NetTask:
    """Without a column to predict, a table is read as a truth table."""
    if isinstance(source, NetTask):
        if predict and not (source.encoding and place_of(predict, [source.encoding.predicted]) == 0):
            raise InputError(f"{source.name} is no table, so it has no column {quoted(predict)} to predict")
        return source
    with naming(Path(source.name)):
        if predict:
            return table_task(source, predict)
        try:
            return replace(task_from_table(source.text), name=source.name)
        except InputError as error:
            if looks_like_truth_table(source.text):
                raise
            heads = ", ".join(source.heads[-30:])
            raise InputError(f"this is no truth table, so name the column to predict: one of {heads}") from error


def held_out_for(source: NetTask | DataTable, trained: NetTask) -> NetTask:
    """The examples to test on, for a net that learns `trained`."""
    if isinstance(source, DataTable) and trained.encoding:
        with naming(Path(source.name)):
            return held_out_task(source, trained.encoding)
    task = task_for(source, None)
    if (task.inputs, task.outputs, task.encoding) != (trained.inputs, trained.outputs, trained.encoding):
        raise InputError(f"{task.name} has other inputs or outputs than {trained.name}, so it cannot test its net")
    return task


def _holds_table(path: Path) -> bool:
    if is_workbook(path) or path.suffix.lower() in (".csv", ".tsv"):
        return True
    with naming(path):
        return not _is_json_or_xml(path, read_text(path, formats.MOST_BYTES))


def _is_json_or_xml(path: Path, text: str) -> bool:
    return path.suffix.lower() == ".json" or bool(re.match(r"\s*+[{<]", text))


def open_net_task(path: Path) -> NetTask:
    """From a task in JSON, a truth table, or a net's examples."""
    if path.suffix.lower() != ".xlsx":
        with naming(path):
            text = read_text(path, formats.MOST_BYTES)
            if _is_json_or_xml(path, text):
                return _from_text(text, path.stem)
    return open_truth_table(path)


def task_of(net: Net, name: str) -> NetTask:
    names = tuple(net.names(net.having("input"))), tuple(net.names(net.having("output")))
    encoding = net.encoding if net.encoding and (net.encoding.inputs, net.encoding.outputs) == names else None
    return NetTask(name, () if net.world else net.examples, net.world, encoding=encoding)


def _from_text(text: str, name: str) -> NetTask:
    formats.check_text_size(text)
    if text.lstrip().startswith("<"):
        return task_of(formats.from_graphml(text.strip()), name)
    if len(values := json_values(text)) != 1:
        raise InputError(f"this holds {len(values):,} JSON values, where one task is expected")
    if not isinstance(values[0], dict):
        raise InputError("a task in JSON is an object, with a list under 'examples'")
    return _from_json(values[0], name)


def _from_json(data: dict[str, Any], name: str) -> NetTask:
    """`name` is for a net, which has none of its own."""
    if "nodes" in (net := data["net"] if isinstance(data.get("net"), dict) else data):
        return task_of(formats.from_node_link(net), name)
    if data.get("world"):
        return NetTask(str(data.get("name", name)), world=one_of(data["world"], "world", WORLDS))
    if "examples" not in data:
        raise InputError("this JSON is not a task for nets: it has no 'examples'")
    task, longer = task_from_json(data), formats.read_examples(data.get("longer", []))
    if longer:
        NetTask(task.name, (task.examples[0], *longer))  # checks that they fit the task
    return replace(task, longer=longer, reading=str(data.get("reading", "")))
