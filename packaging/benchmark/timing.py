"""Clocks, fresh processes, and the lines of the report."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

# The real command, which says how much memory it took just before it leaves.
_COMMAND = """
import os, sys, time
from levinscope.app.cli.main import main
def leave(code, really=os._exit):
    from benchmark.timing import peak_megabytes
    print("", time.process_time(), peak_megabytes(), file=sys.stderr, flush=True)
    really(code)
os._exit = leave
main()
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    stall: float = 0  # the window's longest, in milliseconds


def counts_cpu() -> bool:
    """`--cpu` is passed on in the environment, so that it reaches every fresh process."""
    return "BENCHMARK_CPU" in os.environ


def process_clock() -> float:
    return time.process_time() if counts_cpu() else time.perf_counter()


def thread_clock() -> float:
    return time.thread_time() if counts_cpu() else time.perf_counter()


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


def command_cost(*words: str, wanted: int = 0) -> Cost:
    """Of `levinscope` with those words, from the start of its process. `wanted` is the exit code that is right."""
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", _COMMAND, *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if done.returncode != wanted:
        raise SystemExit(f"levinscope {' '.join(words)[:200]}: {done.stderr.decode()}")
    cpu_seconds, megabytes = map(float, done.stderr.split()[-2:])
    return Cost(cpu_seconds if counts_cpu() else time.perf_counter() - start, megabytes)


def peak_megabytes() -> float:
    """Linux only. Not `ru_maxrss`, which a new process inherits from the one that started it."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
