"""The `levinscope` command. It loads the engine only once the process is set up for it."""

import gc
import os
import re
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn


def main() -> NoReturn:
    # Our matrices are small, and BLAS threads that spin would starve the searches and the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(20_000)  # at Python's own rate, the cycle collector takes a tenth of the compiler's time
    for stream in (sys.stdout, sys.stderr):
        if stream:
            stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        try:
            code = execute(sys.argv[1:])
        except SystemExit as leaving:  # after --help, which is still to be flushed
            code = int(leaving.code or 0)
        if sys.stdout:
            sys.stdout.flush()
    except OSError as error:
        with suppress(OSError):
            print(f"levinscope: {error.filename or 'the output'}: {error.strerror or error}", file=sys.stderr)
        code = 0 if isinstance(error, BrokenPipeError) else 2  # `| head` has had what it wanted
    # A thread may be inside the compiler, which can neither be stopped nor survive a normal exit.
    os._exit(code)


def execute(words: list[str]) -> int:
    # argparse would take a list such as -1,-2,-3 for an option.
    words = [f" {word}" if re.match(r"-[\d.][^\n]*[,;]", word) else word for word in words]
    try:
        from levinscope.app.cli.arguments import parse
        from levinscope.engine import InputError

        try:
            arguments = parse(words)
            return import_module(f"levinscope.app.cli.{arguments.command}").command(arguments) or 0
        except InputError as error:
            print(f"levinscope: {error}", file=sys.stderr)
            return 2
    except KeyboardInterrupt:
        return 130
