"""Runs sketches as the Python that they are, to test proposers apart from the compiler."""

import contextlib


class Enough(Exception):
    pass


def printed_by(sketch, count):
    """Return the first `count` values that a sketch prints, or fewer if it ends or divides by zero."""
    values = []

    def collect(value):
        values.append(int(value))
        if len(values) == count:
            raise Enough

    with contextlib.suppress(Enough, ZeroDivisionError):
        exec(sketch, {"print": collect})
    return tuple(values)
