"""The `levinscope` command. It parses its arguments before it loads anything slow."""

import os
import re
import sys
from importlib import import_module
from typing import NoReturn

from levinscope.app.cli.arguments import parse


def main() -> NoReturn:
    # Our matrices are small, and BLAS threads that spin would starve the searches and the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if stream:
            stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        code = execute(sys.argv[1:])
        for stream in (sys.stdout, sys.stderr):
            if stream:
                stream.flush()
    except BrokenPipeError:
        code = 0
    # A thread may be inside the compiler, which can neither be stopped nor survive a normal exit.
    os._exit(code)


def execute(words: list[str]) -> int:
    # argparse would take a list such as -1,-2,-3 for an option.
    words = [f" {word}" if re.match(r"-[\d.][^\n]*[,;]", word) else word for word in words]
    try:
        arguments = parse(words)
        from levinscope.engine import InputError

        try:
            import_module(f"levinscope.app.cli.{arguments.command}").command(arguments)
        except InputError as error:
            print(f"levinscope: {error}", file=sys.stderr)
            return 2
    except KeyboardInterrupt:
        return 130
    return 0
