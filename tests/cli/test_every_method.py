"""What holds for every search, experiment and lab."""

import csv
import inspect
import json
import random

import pytest
from quick import quick_settings

from levinscope import engine
from levinscope.engine.core.function import python_name
from levinscope.engine.core.jobs import last
from levinscope.engine.core.method import Resources
from levinscope.engine.core.settings import texts_of
from levinscope.engine.documents import open_document, save_document
from levinscope.engine.methods import every_method

each_method = pytest.mark.parametrize("method", list(every_method()), ids=lambda method: method.command)


@each_method
def test_stop_save_reopen_resume_and_export(method, levinscope, tmp_path, qapp):
    settings, path = method.read_settings(quick_settings(method)), tmp_path / "results.json"
    *moments, unbroken = method.work(settings)
    assert unbroken.finished and unbroken != method.result(settings)
    distinct = [now for before, now in zip([None, *moments], moments, strict=False) if now != before]
    for stopped in random.Random(0).sample(distinct, min(3, len(distinct))):
        save_document(path, stopped)
        reopened = open_document(path)
        assert reopened == stopped and not reopened.obstacle_to(settings)
        assert last(method.work(settings, Resources(threads=1), reopened)) == unbroken

    save_document(path, unbroken)
    assert open_document(path) == unbroken
    levinscope("export", path, tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig") as file:
        assert len(list(csv.reader(file))) - 1 == len(unbroken.tables()[0].rows) > 0
    for suffix in ("md", "tex", *["png"] * (method.command != "adapt")):
        assert levinscope("export", path, tmp_path / f"out.{suffix}", "--json")["bytes"] > 100


@each_method
def test_the_command_and_the_function_give_the_same_result(method, levinscope, tmp_path):
    given = quick_settings(method)
    flags = [word for name, value in given.items() for word in (f"--{name.replace('_', '-')}", value)]
    printed = levinscope(*method.command.split(), *flags, "--checkpoint", tmp_path / "kept.json", "--json")
    (path := tmp_path / "printed.json").write_text(json.dumps(printed))
    function = getattr(engine, python_name(method.command))
    result = function(**given, threads=1)
    assert open_document(path) == open_document(tmp_path / "kept.json") == result
    assert set(method.fields) < set(inspect.signature(function).parameters)
    assert [key for key in printed if not hasattr(result, key) and key not in ("format", "kind")] == []
    assert result.summary() in levinscope(*method.command.split(), *flags, "--checkpoint", tmp_path / "kept.json")


@each_method
def test_settings_come_back_from_their_text(method):
    for given in (quick_settings(method), *method.examples.values()):
        settings = method.read_settings(given)
        assert method.read_settings(texts_of(settings)) == settings
        empty = method.result(settings)
        assert empty.heading() and empty.summary() and empty.tables()
