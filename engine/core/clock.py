"""A clock that stands still while the compiler works, so that compiling never uses up a search's seconds."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.Lock()
# The seconds for which the clock has stood, and what it shows if it stands at present. Threads read both at once.
_state: tuple[float, float | None] = (0.0, None)


def working_time() -> float:
    stood, shown = _state
    return time.perf_counter() - stood if shown is None else shown


@contextmanager
def compiling() -> Iterator[None]:
    """Stops the clock, and lets one thread in at a time."""
    global _state
    with _lock:
        shown = working_time()
        _state = (0.0, shown)
        try:
            yield
        finally:
            _state = (time.perf_counter() - shown, None)
