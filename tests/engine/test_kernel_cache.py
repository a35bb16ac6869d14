"""Several processes share the cache. A thread stands in for another process, since each takes the locks anew."""

import os
import threading
import time

import numba.core.caching
import pytest

from levinscope.engine import kernels
from levinscope.engine.core import jit
from levinscope.engine.core.kernel_cache import STALE_SECONDS, Turns, is_usable, remove_stale


def double(number):
    return 2 * number


def triple(number):
    return 3 * number


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(jit, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


def compiles(function):
    """How many times a first call compiles it, where it could have loaded it."""
    kernel = jit.Kernel(function)
    assert kernel(7) == function(7)
    return kernel._compiled.stats.cache_misses.total()


def test_a_damaged_kernel_is_stored_anew_and_the_others_are_kept(folder):
    assert [compiles(double), compiles(triple)] == [1, 1]
    for suffix in ("nbc", "nbi"):
        next(folder.rglob(f"*double*.{suffix}")).write_bytes(b"")
        assert [compiles(double), compiles(double), compiles(triple)] == [1, 0, 0]


def test_a_full_disk_costs_no_second_compile(folder, monkeypatch):
    def refuse(*_):
        raise OSError("no space left")

    monkeypatch.setattr(numba.core.caching.IndexDataCacheFile, "save", refuse)
    kernel = jit.Kernel(double)
    assert kernel(2) == 4
    assert kernel._compiled.stats.cache_path
    assert kernel._compiled.stats.cache_misses.total() == 1


def test_a_kernel_waits_for_the_process_that_compiles_it_which_can_tell(folder):
    is_usable(folder)
    worker, kernel = Turns(), jit.Kernel(double)
    worker.in_background = True
    with worker.taken(folder, f"{__name__}.double"):
        assert compiles(triple) == 1
        assert not worker.keeps_one_waiting()
        (caller := threading.Thread(target=kernel, args=(1,))).start()
        while not worker.keeps_one_waiting():
            assert caller.is_alive()
            time.sleep(0.01)
        assert not kernel.ready
    caller.join()
    assert kernel.ready


def test_only_folders_of_other_sources_that_are_long_unused_are_removed(tmp_path):
    ours, stale, used, linked = (tmp_path / "cache" / (digit * 16) for digit in "abcd")
    foreign, elsewhere = tmp_path / "cache" / "notes", tmp_path / "elsewhere"
    for each in (ours, stale, used, foreign, elsewhere):
        each.mkdir(parents=True)
        (each / "file").touch()
        os.utime(each, (0, time.time() - 2 * STALE_SECONDS))
    if os.name == "posix":
        linked.symlink_to(elsewhere)
    is_usable(used)
    remove_stale(ours)
    assert not stale.exists()
    assert all((each / "file").exists() for each in (ours, used, foreign, elsewhere))


def test_what_is_prepared_is_noted_for_this_computer_only(folder, monkeypatch):
    monkeypatch.setattr(kernels, "kernels", lambda: {"one": list, "two": list})
    assert kernels.unprepared() == ["one", "two"]
    kernels.prepare("one")
    assert kernels.unprepared() == ["two"]
    monkeypatch.setattr("platform.node", lambda: "another, with the same home folder")
    assert kernels.unprepared() == ["one", "two"]
