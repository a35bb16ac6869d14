"""Reading and writing users' files."""

import json
import math
import os
import re
import shutil
import stat
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Any

from levinscope.engine.core.errors import InputError, quoted

FORMAT = 1  # of programs, nets and tasks
MOST_BYTES = 64 << 20
ENCODINGS = ["utf_16", "utf_8", "cp1252"]  # the strictest first: nearly any bytes are Windows-1252
RENAME_WAITS = (0.02, 0.05, 0.1, 0.2)  # seconds


class Kind(StrEnum):
    """What a file may hold."""

    PROGRAM = "a program"
    SET = "a set of primitives"
    SEQUENCE = "a sequence"
    NET = "a SLIM net"
    NET_TASK = "a task for nets"
    LESSON = "a lesson"
    ASSIGNMENT = "an assignment"
    RESULTS = "results"


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turns what goes wrong with a file into an error that names it."""
    name = str(path) if len(str(path)) <= 200 else f"{str(path)[:197]}…"
    try:
        yield
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from error
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    """Refuses more than `most` bytes, before reading them where the size is known."""
    with path.open("rb") as file:
        if path.stat().st_size > most or len(data := file.read(most + 1)) > most:
            raise InputError(f"the file is larger than the limit of {most >> 20} MB for its kind")
    return data


def read_text(path: Path, most: int = MOST_BYTES) -> str:
    """Every line ends in a line feed, however it was saved."""
    from charset_normalizer import from_bytes

    # Programs and numbers look nothing like prose, so no reading is turned down for looking odd.
    readings = from_bytes(read_bytes(path, most), cp_isolation=ENCODINGS, threshold=math.inf)
    reading = min(readings, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    if reading is None or "\0" in (text := str(reading)):
        raise InputError("this is not text in UTF-8, Windows-1252, or UTF-16 with its byte-order mark")
    if not text or text.isspace():
        raise InputError("the file is empty")
    return with_line_feeds(text)


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_writable(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuses what a save must not replace. Call it before long work, so that none is lost to a slip in the name."""
    with naming(path):
        real = Path(os.path.realpath(path))
        if not real.parent.is_dir():
            raise InputError("there is no such folder")
        if not os.access(real.parent, os.W_OK):
            raise InputError("its folder is read-only")
        try:
            mode = path.stat().st_mode
        except FileNotFoundError:
            return
        if not stat.S_ISREG(mode):
            raise InputError("this is a folder, a pipe or a device, and not a file that a save can replace")
        if not mode & stat.S_IWUSR or not os.access(real, os.W_OK):  # the mode, since root may write anything
            raise InputError("the file is read-only")
        if any(each.exists() and path.samefile(each) for each in inputs):
            raise InputError("this is the input, which would be lost; choose another name")


def write_file(path: Path, content: str | bytes) -> None:
    """Replaces the file in one move, so that a full disk or a kill leaves the old one whole."""
    check_writable(path)
    real = path.resolve()
    draft = real.with_name(f".{uuid.uuid4().hex[:12]}.tmp")
    with naming(path):
        try:
            with draft.open("xb") as file:
                # Half of a surrogate pair has no UTF-8, and is written as JSON would escape it.
                file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            if real.exists():
                shutil.copymode(real, draft)
            _rename(draft, real)
        finally:
            draft.unlink(missing_ok=True)


def _rename(draft: Path, real: Path) -> None:
    """On Windows, a virus scanner that is reading either file refuses the move for a moment."""
    for wait in RENAME_WAITS:
        try:
            draft.replace(real)
        except PermissionError:
            time.sleep(wait)
        else:
            return
    draft.replace(real)


def version_of(path: Path) -> tuple[int, int, int] | None:
    """Something that changes when anyone writes the file. None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def json_values(text: str) -> list[Any]:
    """The JSON values in the text: one, or one a line. A comma before a closing bracket is forgiven."""
    if re.search(r"\[[-\d\s,.]{4000000}", text):
        raise InputError("this JSON holds a list of numbers far longer than any program, target or example")
    if re.search(r",\s*+[]}]", text):
        text = re.sub(r'("(?:[^"\\\n]|\\.)*+"?)|,(?=\s*+[]}])', lambda found: found[1] or " ", text)
    values, end = [], 0
    decoder = json.JSONDecoder(object_hook=lambda each: each)  # a call into Python lets the window's thread run
    try:
        while start := re.compile(r"\S").search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(f"this is not valid JSON ({error.msg})", error.lineno, error.colno) from error
    except (RecursionError, ValueError) as error:
        raise InputError("the JSON is nested too deeply, or holds an enormous number") from error
    return values


def check_format(number: object, newest: int = FORMAT) -> None:
    if isinstance(number, int) and number > newest:
        raise InputError(f"format {number} is from a newer Levinscope; this one reads up to format {newest}")
    if number not in range(1, newest + 1):
        raise InputError(f"unknown format {quoted(number)}")
