"""Compiling with numba, put off until a kernel is needed, so that stepping starts at once."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from levinscope.engine.core.clock import compiling
from levinscope.engine.core.kernel_cache import is_usable, turns
from levinscope.engine.core.source import source_digest

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Records = NDArray[np.void]
Record = np.void

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without reference counts, which dominate a hot loop.
OPTIONS = {"_nrt": False, "error_model": "numpy"}

_unregistered: list[tuple[Callable[..., Any], str]] = []


def record_type(*names: str) -> np.dtype[np.void]:
    """The type of a record of integers with those names. A flag in one is 0 or 1."""
    return np.dtype([(name, np.int64) for name in names], align=True)


def new_record(dtype: np.dtype[np.void]) -> Record:
    """A record of zeros, which a kernel can change in place."""
    record: Record = np.zeros(1, dtype)[0]
    return record


def jitable(function: F) -> F:
    """Plain Python that kernels may also compile in."""
    _unregistered.append((function, "never"))
    return function


def inlined(function: F) -> F:
    """The same, for a function that returns a record in a tuple, which numba can compile only within its caller."""
    _unregistered.append((function, "always"))
    return function


class Kernel(Generic[P, R]):
    """A function that is compiled on its first call, and then runs without the GIL."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.function = function
        self._compiled: Callable[P, R] | None = None

    @property
    def ready(self) -> bool:
        return self._compiled is not None

    def now(self, *args: P.args, **kwargs: P.kwargs) -> R:
        """The same call, but never waiting for the compiler: Python runs it until the kernel is ready."""
        if self._compiled:
            return self._compiled(*args, **kwargs)
        with np.errstate(all="ignore"):
            return self.function(*args, **kwargs)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if self._compiled is None:
            with compiling():
                self._compiled = self._compiled or _compile(self.function, args)
        return self._compiled(*args, **kwargs)


def _compile(function: F, args: tuple[Any, ...]) -> F:
    import numba
    from numba.extending import register_jitable

    if numba.config.DISABLE_JIT:
        return function
    while _unregistered:
        helper, inline = _unregistered.pop()
        register_jitable(inline=inline, forceinline=True, no_cfunc_wrapper=True, **OPTIONS)(helper)

    signature = tuple(map(numba.typeof, args))
    # numba's cache does not tell kernels that check bounds from those that do not.
    folder = cache_folder() / "checked" if numba.config.BOUNDSCHECK else cache_folder()
    if is_usable(folder):  # else numba falls back on a cache that can go stale
        with turns.taken(folder, f"{function.__module__}.{function.__name__}"):
            if dispatcher := _through_cache(function, signature, folder):
                return dispatcher
    uncached = _dispatcher(function, None)
    uncached.compile(signature)
    return uncached  # type: ignore[no-any-return]


def _through_cache(function: F, signature: tuple[Any, ...], folder: Path) -> F | None:
    """Loads the kernel, or compiles and stores it. None if that fails, whether by the cache's fault or by ours."""
    with suppress(Exception):
        dispatcher = _dispatcher(function, folder)
        try:
            dispatcher.compile(signature)
        except Exception:  # a damaged file can raise anything
            if not dispatcher.signatures:  # else it is compiled, and only storing it failed
                dispatcher.recompile()  # empties this kernel's index
                dispatcher.compile(signature)
        return dispatcher  # type: ignore[no-any-return]
    return None


def _dispatcher(function: Callable[..., Any], folder: Path | None) -> Any:
    import numba

    # The folder is read as the dispatcher is made; the host program keeps its own setting.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        return numba.njit(nogil=True, cache=bool(folder), no_cfunc_wrapper=True, **OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = theirs


@cache
def cache_folder() -> Path:
    """Keyed by all of the engine's source, since numba notices changes in a kernel's own file only."""
    from platformdirs import user_cache_path

    return user_cache_path("levinscope") / source_digest()
