"""The window's workers are real processes. Here their uses compile nothing, and each lasts until the test ends it."""

import os
import subprocess
import sys
from functools import partial

import pytest
from PySide6.QtCore import QProcess

from levinscope.app.shell import compiling as module
from levinscope.engine import kernels
from levinscope.engine.core import jit
from levinscope.engine.core.kernel_cache import Turns

NAMES = ["the machine", "search", "tree", "sample"]
WORKER = f"""
import os, pathlib, time
from levinscope.engine import kernels
from levinscope.engine.core import jit
from levinscope.engine.core.kernel_cache import turns
from levinscope.app.cli.main import main

folder = pathlib.Path(os.environ["FOLDER"])
jit.cache_folder = lambda: folder

def use(name):
    with turns.taken(folder, name):
        (folder / (name + ".begun")).touch()
        while not (folder / (name + ".go")).exists():
            time.sleep(0.01)

kernels.kernels = lambda: {{name: lambda name=name: use(name) for name in {NAMES}}}
main()
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "kernels"
    monkeypatch.setenv("FOLDER", str(folder))
    return folder


@pytest.fixture
def loaded(monkeypatch):
    loaded = []
    monkeypatch.setattr(kernels, "kernels", lambda: {name: partial(loaded.append, name) for name in NAMES})
    return loaded


@pytest.fixture
def compiling(user, folder, loaded, monkeypatch):
    monkeypatch.setattr(jit, "cache_folder", lambda: folder)
    monkeypatch.setattr(module, "START", ["-c", WORKER])
    monkeypatch.setattr(module, "MOST_WORKERS", 1)
    compiling = module.Compiling(user.shell.workspace)
    yield compiling
    compiling.stop()


def running(compiling):
    return [each for each in compiling.findChildren(QProcess) if each.state() != QProcess.ProcessState.NotRunning]


def test_what_is_on_show_is_compiled_next_and_is_loaded_only_once_it_is_done(user, compiling, folder, loaded):
    compiling.begin()
    user.until((folder / "the machine.begun").exists)
    if os.name == "posix":
        assert os.getpriority(os.PRIO_PROCESS, running(compiling)[0].processId()) == min(19, os.nice(0) + 10)
    user.shell.workspace.switch_to("Guess")
    assert loaded == []
    (folder / "the machine.go").touch()
    user.until(lambda: loaded)
    assert (loaded, list(compiling.workers.values())) == (["the machine"], ["sample"])
    for name in NAMES:
        (folder / f"{name}.go").touch()
    user.until(lambda: len(loaded) == 2 and not running(compiling))
    assert loaded == ["the machine", "sample"]

    again = module.Compiling(user.shell.workspace)
    again.begin()
    user.until(lambda: len(loaded) == 4)
    again.stop()
    assert not again.findChildren(QProcess)


def test_a_starved_worker_leaves_its_kernel_to_one_who_waits_and_is_replaced(user, compiling, folder):
    compiling.begin()
    user.until((folder / "the machine.begun").exists)
    (starved,) = running(compiling)
    with Turns().taken(folder, "the machine"):
        user.until(lambda: compiling.workers and starved not in compiling.workers)
    assert sorted([*compiling.workers.values(), *compiling.waiting]) == sorted(NAMES)
    compiling.stop()
    assert not running(compiling)


def test_once_the_workers_are_killed_the_window_compiles_what_it_shows(user, compiling, folder, loaded):
    compiling.begin()
    user.until((folder / "the machine.begun").exists)
    running(compiling)[0].kill()
    user.shell.workspace.switch_to("Guess")
    user.until(lambda: loaded == ["the machine", "sample"])
    assert not running(compiling)


def test_without_a_cache_the_window_compiles_what_it_shows(user, compiling, folder, loaded):
    folder.write_text("a file is in the way")
    compiling.begin()
    user.until(lambda: loaded == ["the machine"])
    assert not compiling.findChildren(QProcess)


def test_a_worker_ends_in_the_middle_of_a_kernel_when_its_window_has_gone(folder):
    folder.mkdir()
    words = [sys.executable, "-c", WORKER, "prepare", "--for-window"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        try:
            worker.stdin.write(b"search\n")
            worker.stdin.close()
            while not (folder / "search.begun").exists():
                assert worker.stdout.readline() == b"\n"
            worker.stdout.close()
            assert worker.wait(60) == 0
        finally:
            worker.kill()
    assert not list(folder.glob("*.done"))
