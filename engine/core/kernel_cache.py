"""The folder of compiled kernels, which several processes may fill at once.

numba writes each file under another name first, and the system frees the locks of a process that dies.
So a process may be killed at any moment.
"""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

GAVE_WAY = 75  # the exit status of a background process that has left its kernel to one that waited
STALE_SECONDS = 30 * 24 * 3600
PATIENCE_SECONDS = 120  # with a process that holds a lock. By then it has probably been suspended.


def is_usable(folder: Path) -> bool:
    """Makes the folder, notes that it is in use, and tells whether it can be written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    with suppress(OSError):
        os.utime(folder)
    return True


def remove_stale(folder: Path) -> None:
    """Removes the folders of other sources that lie beside this one, if none has been used for a month."""
    for other in folder.parent.glob("*"):
        with suppress(OSError):
            unused = time.time() - other.stat().st_mtime
            if other != folder and re.fullmatch("[0-9a-f]{16}", other.name) and unused > STALE_SECONDS:
                shutil.rmtree(other)  # which refuses a link


class Turns:
    """Lets one process at a time compile a kernel. The others wait, and then find it in the cache."""

    def __init__(self) -> None:
        self.in_background = False  # whether this process compiles only ahead of need
        self._wanted: Path | None = None

    @contextmanager
    def taken(self, folder: Path, kernel: str) -> Iterator[None]:
        """A process that needs the kernel now holds a second lock, by which it shows that it waits."""
        from filelock import FileLock

        wanted, turn = folder / f"{kernel}.wanted", folder / f"{kernel}.lock"
        with ExitStack() as held:
            with suppress(OSError, NotImplementedError):  # patience ran out, or the file system has no locks
                for path in (turn,) if self.in_background else (wanted, turn):
                    held.enter_context(FileLock(path).acquire(PATIENCE_SECONDS, poll_interval=0.02))
            self._wanted = wanted
            try:
                yield
            finally:
                self._wanted = None

    def keeps_one_waiting(self) -> bool:
        """Whether another process needs the kernel that this one is compiling in the background."""
        from filelock import FileLock, Timeout

        if wanted := self._wanted:
            with suppress(OSError, NotImplementedError):
                try:
                    FileLock(wanted).acquire(blocking=False).lock.release()
                except Timeout:
                    return True
        return False


turns = Turns()
