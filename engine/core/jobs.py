"""Background work. Long work is a generator that yields its progress every few hundredths of a second."""

import math
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from queue import SimpleQueue
from typing import Generic, TypeVar

from levinscope.engine.core.clock import working_time
from levinscope.engine.core.errors import InputError, whole

T = TypeVar("T")
Work = Generator[T, None, None]


class Job(Generic[T]):
    """Runs work on a thread of its own. Poll `latest`; pause and stop take effect at the next yield."""

    def __init__(self, work: Work[T], paused: bool = False) -> None:
        self.latest: T | None = None
        self.error: Exception | None = None
        self.seconds = 0.0  # without pauses, and without the compiling that comes before the first yield
        self.stopped = False
        self._allowed = 0 if paused else math.inf  # how many more yields may be published
        self._gate = threading.Condition()
        self._ended = threading.Event()
        # A daemon, because the compiler cannot be interrupted and must not hold up an exit.
        threading.Thread(target=self._run, args=(work,), name="levinscope job", daemon=True).start()

    @property
    def active(self) -> bool:
        return not self.stopped and not self._ended.is_set()

    @property
    def paused(self) -> bool:
        return self.active and self._allowed < math.inf

    def pause(self) -> None:
        self._allow(0)

    def resume(self) -> None:
        self._allow(math.inf)

    def step(self) -> None:
        """Goes on to one more yield, and pauses there."""
        self._allow(1)

    def stop(self) -> None:
        self.stopped = self.stopped or not self._ended.is_set()
        self._allow(0)

    def _allow(self, yields: float) -> None:
        with self._gate:
            self._allowed = yields
            self._gate.notify()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the thread ended within that time."""
        return self._ended.wait(seconds)

    def _run(self, work: Work[T]) -> None:
        try:
            with closing(work):
                since = time.perf_counter()
                for progress in work:
                    if self.latest is not None:
                        self.seconds += time.perf_counter() - since
                    with self._gate:
                        self._gate.wait_for(lambda: self._allowed or self.stopped)
                        self._allowed -= 1
                    if self.stopped:
                        break
                    self.latest = progress
                    since = time.perf_counter()
        except Exception as error:
            self.error = error
        finally:
            self._ended.set()


def last(work: Iterable[T]) -> T:
    """Does the work on this thread, and gives its result."""
    return deque(work, maxlen=1)[0]


def thread_count(threads: int | None) -> int:
    if threads is not None:
        return whole(threads, "threads", 1, 1024)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(chunks: Iterable[Iterator[T]], threads: int) -> Work[list[T]]:
    """Spreads chunks over threads, a slice at a time, and hands their pieces over as one thread would.

    Each slice yields the pieces that it freed, which may be none. No slice is handed out between yields,
    so whoever pauses this generator pauses every thread. A chunk that returns its last piece saves itself a turn.
    """
    return by_number(enumerate(chunks), threads)


def by_number(chunks: Iterable[tuple[int, Iterator[T]]], threads: int) -> Work[list[T]]:
    """The same, for chunks that are to start in another order. They are numbered from 0, in that of their pieces."""
    waiting = iter(chunks)
    done: SimpleQueue[tuple[int, Iterator[T] | None, T | Exception | None]] = SimpleQueue()
    pieces: dict[int, list[T]] = {}
    ended: set[int] = set()
    head = 0

    def take_slice(number: int, chunk: Iterator[T]) -> None:
        try:
            done.put((number, chunk, next(chunk)))
        except StopIteration as end:
            done.put((number, None, end.value))
        except Exception as error:
            done.put((number, None, error))

    def start_chunk() -> None:
        if entry := next(waiting, None):
            pieces[entry[0]] = []
            pool.submit(take_slice, *entry)

    pool = ThreadPoolExecutor(threads, "levinscope worker")
    try:
        for _ in range(2 * threads):  # one in reserve for each thread, so that none waits for us
            start_chunk()
        while pieces:
            number, chunk, piece = done.get()
            if isinstance(piece, Exception):
                raise piece
            if piece is not None:
                pieces[number].append(piece)
            if chunk is None:
                ended.add(number)
                start_chunk()
            else:
                pool.submit(take_slice, number, chunk)
            freed = []
            while head in ended:
                ended.remove(head)
                freed += pieces.pop(head)
                head += 1
            if head in pieces:
                freed, pieces[head] = freed + pieces[head], []
            yield freed
    finally:
        pool.shutdown(cancel_futures=True)


def for_seconds(
    work: Work[T], seconds: float | None, repeated: T | None = None, may_end: Callable[[T], bool] = lambda _: True
) -> Work[T]:
    """Cuts the work off after that long, or as soon after as it `may_end`.

    Compiling, pauses, and the time while it yields `repeated` do not count.
    """
    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError(f"seconds must be a number above 0, not {seconds:g}")

    def cut() -> Work[T]:
        with closing(work):
            yield next(work)
            left, since = seconds or math.inf, working_time()
            for progress in work:
                left -= (working_time() - since) * (progress is not repeated)
                yield progress
                if left <= 0 and may_end(progress):
                    return
                since = working_time()

    return cut()


def lingering(work: Work[T], news: Callable[[T], object], seconds: float) -> Work[T]:
    """Waits whenever `news` changes, for work that would otherwise be over before anyone saw it."""
    known = None
    with closing(work):
        for progress in work:
            changed, known = news(progress) != known, news(progress)
            yield progress
            for _ in range(round(seconds / 0.02) * changed):
                time.sleep(0.02)
                yield progress
