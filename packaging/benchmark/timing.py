"""Clocks, fresh processes, and the lines of the report."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return sorted(times)[repeats // 2]


def report(what: str, value: float, unit: str, target: float | None = None) -> None:
    """A target is an upper bound."""
    against = f"{value / target:5.2f} of the target, {target:g} {unit}" if target else ""
    print(f"{what:<66} {value:>9,.{2 if value < 10 else 0}f} {unit:<3} {against}".rstrip(), flush=True)


def fresh_python(*words: str, cold: bool = False) -> str:
    """Runs a new interpreter. `cold` hides the compiled code from it, on Linux."""
    with tempfile.TemporaryDirectory() as empty:
        env = os.environ | {"XDG_STATE_HOME": empty, "STARTED": str(time.time())}
        env |= {"XDG_CACHE_HOME": empty} if cold else {}
        return subprocess.check_output([sys.executable, *words], env=env, text=True, timeout=120)


def peak_megabytes() -> float:
    """Linux only. Not `ru_maxrss`, which a new process inherits from the one that started it."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
