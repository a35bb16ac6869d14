"""Every kernel, by a tiny use of it, for compiling ahead of time."""

import platform
import sys
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from levinscope.engine.core import jit
from levinscope.engine.core.jobs import last
from levinscope.engine.core.kernel_cache import is_usable
from levinscope.engine.core.method import AnyMethod
from levinscope.engine.core.replay import Replay
from levinscope.engine.debugger.condition_search import ConditionSearch
from levinscope.engine.debugger.conditions import read_condition
from levinscope.engine.labs.models.parity_learners import Learner, Parity, Posterior, Sgd
from levinscope.engine.labs.models.random_tables import program_tables
from levinscope.engine.machine.control_flow import Code
from levinscope.engine.machine.readable.long_trial import tried_on_machine
from levinscope.engine.machine.run import Run
from levinscope.engine.machine.settings import Machine
from levinscope.engine.methods import METHODS
from levinscope.engine.searches.levin.method import LEVIN_SEARCH
from levinscope.engine.searches.predict.methods import PREDICT
from levinscope.engine.searches.propose.bank.columns import Calculator
from levinscope.engine.slim.climb.method import CLIMB
from levinscope.engine.slim.scale import GeneratedNet

# What a command needs, where that is more than the machine and the use of its own name.
NEEDS = {
    "search": ("search", "the pruned search", "the search by probability"),
    "predict": ("the proposers", "grow"),
    "grow": ("grow", "the pruned search", "the proposers"),
    "slim run": ("Spread",),
    "slim search": ("slim search", "Spread"),
    "slim climb": ("slim climb", "Spread", "the lossy climb", "the climb in a world"),
    "slim powerplay": ("slim powerplay", "Spread"),
    "slim scale": ("Spread", "generated nets"),
    "lab gradient": ("the pruned search",),
    "lab kraft": ("the pruned search",),
    "lab regret": ("the proposers",),
    "lab function-map": ("random truth tables",),
    "lab parity": ("SGD on a parity", "the posterior of a net"),
    "lab circuit-prior": ("SGD on a parity", "the posterior of a net"),
    "lab library": ("the pruned search", "search", "grow"),
    "lab invariance": ("the pruned search", "grow"),
    "lab oeis": ("the proposers", "the pruned search", "grow"),
    "lab search-cost": ("slim search", "Spread"),
    "lab wires": ("slim wires",),
    "lab label-noise": ("the lossy climb", "slim climb"),
    "lab trace-changes": ("slim climb",),
}


def kernels() -> dict[str, Callable[[], object]]:
    """The uses by name, with the likeliest to be needed first."""
    methods = {method.command: partial(_begin, method) for method in METHODS}
    return {
        "the machine": lambda: Run((), Machine()).compile(),
        "search": methods["search"],
        "the pruned search": partial(_begin, LEVIN_SEARCH, prune="yes"),
        "the proposers": partial(_finish, PREDICT, rounds="2"),
        "Spread": lambda: GeneratedNet(2, 1).start(),
        **{command: methods[command] for command in ("sample", "grow", "slim climb", "slim search")},
        "the fragments": lambda: Calculator().values("is_prime(2)", {}),
        "readable code": lambda: tried_on_machine(Code([1, 0, 2, 0], Machine().instructions), Machine()),
        "conditions": _test_a_condition,
        "the lossy climb": partial(_begin, CLIMB, lossy="yes"),
        "the search by probability": partial(_begin, LEVIN_SEARCH, by="probability"),
        "the climb in a world": partial(_begin, CLIMB, task="maze"),
        **methods,
        "random truth tables": lambda: next(program_tables(3, 1, 0)),
        "SGD on a parity": partial(_learn, Sgd(steps=1)),
        "the posterior of a net": partial(_learn, Posterior(width=2, trajectories=2)),
        "generated nets": lambda: GeneratedNet(2, 1).matrix(),
    }


def needed_by(command: str) -> list[str]:
    """The names of the uses that compile what the command may call, with the likeliest first."""
    return ["the machine", *NEEDS.get(command, [command] if command in kernels() else [])]


def prepare(name: str) -> None:
    """Compiles or loads the kernels of one use, and notes in the cache that they are there."""
    kernels()[name]()
    with suppress(OSError):
        _note_of(name).touch()


def unprepared() -> list[str]:
    """The uses whose kernels are still to be put in the cache. There are none if it cannot be written."""
    if not is_usable(jit.cache_folder()):
        return []
    return [name for name in kernels() if not _note_of(name).exists()]


def _note_of(name: str) -> Path:
    """numba compiles anew for another computer, installation or version of its own, so each has its own notes."""
    import numba

    files = [(path, Path(path).stat().st_mtime) for path in (sys.executable, __file__)]
    setup = (platform.node(), files, numba.__version__, numba.config.BOUNDSCHECK, numba.config.DISABLE_JIT)
    return jit.cache_folder() / f"{name}.{zlib.crc32(repr(setup).encode()):08x}.done"


def _test_a_condition() -> None:
    run = Run((), Machine())
    last(ConditionSearch(Replay(run), run, {}, [read_condition("[-1] > 0", run)]).compiling())


def _begin(method: AnyMethod, **changed: str) -> None:
    """A method has compiled by the time that it first yields."""
    with closing(method.work(method.read_settings({**method.first_example, **changed}))) as work:
        next(work)


def _learn(learner: Learner) -> None:
    list(learner(Parity(d=2, k=2, seed=0), 2))


def _finish(method: AnyMethod, **changed: str) -> None:
    """For a method that gives a first answer before it has compiled."""
    last(method.work(method.read_settings({**method.first_example, **changed})))
