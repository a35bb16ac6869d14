"""`levinscope prepare`: compiles everything now. The window runs it in the background, with `--for-window`."""

import ctypes
import os
import signal
import sys
import threading
import time
from argparse import Namespace
from contextlib import suppress

from levinscope.app.cli.console import finished, print_json
from levinscope.engine.core.jit import cache_folder
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.kernel_cache import GAVE_WAY, remove_stale, turns
from levinscope.engine.kernels import kernels, prepare

STARVED = 0.4  # of a core
BELOW_NORMAL_PRIORITY_CLASS = 0x4000


def command(arguments: Namespace) -> None:
    remove_stale(cache_folder())
    if arguments.for_window:
        _serve_window()
        return
    with finished(_compiling(), lambda done: (len(done) / len(kernels()), "compiling")) as done:
        if arguments.json:
            print_json({"compiled": done or [], "folder": str(cache_folder())})
        else:
            print(f"Compiled into {cache_folder()}: {', '.join(done or ['nothing'])}.")


def _compiling() -> Work[list[str]]:
    done: list[str] = []
    for name in kernels():
        prepare(name)
        yield (done := [*done, name])


def _serve_window() -> None:
    """Reads the name of a use from each line, and writes the line back once its kernels are in the cache."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the window, which may stay open
    _lower_priority()
    turns.in_background = True
    threading.Thread(target=_watch, daemon=True).start()
    for line in sys.stdin:
        prepare(line.strip())
        os.write(sys.stdout.fileno(), line.encode())


def _lower_priority() -> None:
    if sys.platform == "win32":
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(this_process, BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)


def _watch() -> None:
    """Ends the process if the window has gone, or if someone waits for a kernel that it is too slow to finish.

    Writing an empty line fails once nobody reads, however the window ended. On busy cores a process of low priority
    hardly moves, and it cannot raise its priority again, so whoever waits does better to compile the kernel itself.
    """
    with suppress(OSError):
        while True:
            used, since = time.process_time(), time.perf_counter()
            time.sleep(1)
            os.write(sys.stdout.fileno(), b"\n")
            if time.process_time() - used < STARVED * (time.perf_counter() - since) and turns.keeps_one_waiting():
                os._exit(GAVE_WAY)
    os._exit(0)
