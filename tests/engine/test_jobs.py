import itertools
import random
import subprocess
import sys
import threading
import time

import pytest

from levinscope.engine import search
from levinscope.engine.core import jit
from levinscope.engine.core.jobs import Job, by_number, in_order
from levinscope.engine.searches.levin.method import LEVIN_SEARCH


def test_pieces_come_in_order_on_any_number_of_threads():
    rng = random.Random(9)

    def chunk(name):
        for piece in range(name % 4):
            time.sleep(rng.random() / 2000)
            yield name, piece

    for threads in (1, 2, 5):
        pieces = [piece for freed in in_order(map(chunk, range(30)), threads) for piece in freed]
        assert pieces == [piece for name in range(30) for piece in chunk(name)]


def test_chunks_may_start_in_any_order_and_return_their_last_piece():
    def chunk(number):
        yield number, "first"
        return number, "last"

    for threads in (1, 3):
        started = ((number, chunk(number)) for number in random.Random(threads).sample(range(20), 20))
        pieces = [piece for freed in by_number(started, threads) for piece in freed]
        assert pieces == list(itertools.product(range(20), ("first", "last")))


def test_an_error_on_a_worker_reaches_the_job():
    job = Job(in_order([(1 / n for n in (1, 0))], 2))
    assert job.wait(120)
    assert isinstance(job.error, ZeroDivisionError)


def test_a_paused_job_does_no_more_work():
    counter = itertools.count()
    job = Job(next(counter) for _ in itertools.repeat(None))
    job.pause()
    before = next(counter)
    time.sleep(0.1)
    assert next(counter) <= before + 2  # the piece of work that was under way may still end
    job.stop()
    assert job.wait(120)


def test_stop_does_not_wait_for_work_that_cannot_be_interrupted():
    release = threading.Event()
    job = Job(release.wait() for _ in range(1))
    job.stop()
    assert not job.active
    assert not job.wait(0)
    release.set()
    assert job.wait(120)
    assert job.latest is None


def test_pauses_change_no_result():
    job = Job(LEVIN_SEARCH.work(LEVIN_SEARCH.read_settings({"target": "fizz", "max_length": 11})))
    while not job.wait(0.005):
        job.pause()
        time.sleep(0.003)
        job.resume()
    assert job.latest == search("fizz", 11, threads=1)


def double(number):
    return 2 * number


@pytest.mark.parametrize("fault", ["damaged", "unwritable"])
def test_a_bad_cache_is_survived(tmp_path, monkeypatch, fault):
    folder = tmp_path / "cache"
    monkeypatch.setattr(jit, "cache_folder", lambda: folder)
    if fault == "damaged":
        jit.Kernel(double)(1)
        files = list(folder.rglob("*.nb?"))
        assert files
        for path in files:
            path.write_bytes(b"damaged")
    else:
        folder.write_text("a file is in the way")
    assert jit.Kernel(double)(21) == 42


def test_the_engine_runs_short_programs_without_loading_qt_or_numba():
    code = "import sys, levinscope.engine as e; e.run([1, 0, 2, 0]); print({'numba', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
