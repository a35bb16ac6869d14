"""Levinscope's engine. It needs no display, and loads numba only when something must be compiled.

Beside the names below, every method is a function here, named as its command is: `search`, `grow`, `slim_search`,
`lab_occam` and so on.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from levinscope.engine.core.errors import InputError
from levinscope.engine.machine.assembly import assemble, disassemble
from levinscope.engine.machine.run import run
from levinscope.engine.slim.episode import spread

if TYPE_CHECKING:  # at run time, `__getattr__` lists the methods too
    __all__ = ["InputError", "assemble", "disassemble", "run", "spread"]

_LOADED = (InputError, assemble, disassemble, run, spread)
_PARTS = ("core", "debugger", "documents", "homework", "kernels", "labs", "lessons", "marking", "methods")


def __getattr__(name: str) -> Callable[..., Any]:
    """The methods are loaded when one is first asked for, so that running a program does not wait for them."""
    if name == "__all__":
        return __dir__()  # type: ignore[return-value]
    if not name.startswith("_") and name not in _PARTS:
        from levinscope.engine.core.function import function_of, python_name
        from levinscope.engine.methods import every_method

        for method in every_method():
            if python_name(method.command) == name:
                return function_of(method)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    from levinscope.engine.core.function import python_name
    from levinscope.engine.methods import every_method

    return sorted([*(each.__name__ for each in _LOADED), *(python_name(each.command) for each in every_method())])
