"""Uses every kernel of the engine on small inputs, and prints the results. `test_kernels.py` runs it in three ways."""

import json
import pkgutil
import re
import sys
import warnings
from importlib import import_module

import numpy as np

from levinscope import engine
from levinscope.engine.core import chance
from levinscope.engine.core.jit import Kernel
from levinscope.engine.core.replay import Replay
from levinscope.engine.debugger.condition_search import ConditionSearch
from levinscope.engine.debugger.conditions import read_condition
from levinscope.engine.kernels import kernels
from levinscope.engine.labs.models.parity_learners import Parity, Posterior, Sgd
from levinscope.engine.labs.models.random_tables import program_tables
from levinscope.engine.machine.control_flow import Code
from levinscope.engine.machine.readable.long_trial import tried_on_machine
from levinscope.engine.machine.run import Run
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.grow import results as grow_results
from levinscope.engine.searches.grow import rounds
from levinscope.engine.searches.propose.bank import kernel as bank_kernel
from levinscope.engine.searches.propose.bank.columns import Calculator
from levinscope.engine.searches.propose.tapes.confirming import Confirmer
from levinscope.engine.slim.climb import exact, lossy
from levinscope.engine.slim.scale import GeneratedNet

LOOP = [7, 2, 8, -1, 1, -1, 12, 1, 0, -1, 1, 2, 2, 0]
OWN = ".max_value 3\n.without STOP\nZERO: output 0\nMIX a b c: c = a // b then output c then output a + 1"


def results():
    rounds.EFFORT, rounds.CHAINS, grow_results.LEVIN_LENGTH = 3000, 4, 4
    warnings.simplefilter("error", RuntimeWarning)
    for hashing in (chance, bank_kernel):  # their hashes are meant to wrap round
        warnings.filterwarnings("ignore", "overflow", module=hashing.__name__)
    for prune in (False, True):
        yield engine.search("count", 7, prune=prune, keep=5, threads=1)
        yield engine.search([0, 1], 6, "indexed", work_tape=3, prune=prune, keep=5, threads=1)
        yield engine.search([1], 5, work_tape=0, prune=prune, threads=1)
        yield engine.search([1, 1], by="probability", chances="ADD=0", max_phase=15, prune=prune, keep=5, threads=1)
        yield engine.search([1, 2], 6, OWN, work_tape=1, prune=prune, keep=5, threads=1)
    for primitives in ("output", "indexed"):
        yield engine.sample([1, 1], runs=1500, adaptive=True, primitives=primitives, work_tape=6, threads=1)
        yield engine.grow([1, 4, 9, 16, 25], rounds=2, primitives=primitives, work_tape=3, threads=1)
        Run((), Machine()).compile()
        yield engine.run(LOOP, primitives, 2, 5, 200)
    yield tried_on_machine(Code([7, 1, 8, -1, 1, -1, 2, 2], Machine().instructions), Machine()).complete
    run = Run(LOOP, Machine())
    conditions = ConditionSearch(
        Replay(run), run, {}, [read_condition("[-1] % 7 == 6 and weight 2 > 0 or [-9] > 1", run)]
    )
    list(conditions.compiling())
    yield conditions.toward(0, 5), conditions.toward(5, 0)
    yield engine.predict([1, 1], 6, threads=1)
    for cells, primitives in ((LOOP, "extended"), ([7, 1, 8, -1, 13, -1, 1, -1, 2, 2], OWN)):
        confirmer = Confirmer([], Machine(primitives, 2, 1, 200), further=5)
        confirmer.compile()
        yield confirmer.confirmed(cells)
    own = ".from extended\n.without JUMP MOVE\nZERO: output 0\nPAIR a b: output a then b = a * b then output b"
    yield engine.grow([10**18, -(10**18), 0, 7], rounds=2, primitives=own, work_tape=30, threads=1)
    yield Calculator().values("totient(m) + digit_sum(m, 3)", {"m": np.arange(20)}).tolist()
    yield [tables.tolist() for tables, _ in program_tables(3, 300, 0)]
    yield engine.slim_search("and", threads=1)
    exact.WORK, lossy.TURN_WORK = 2000, 60_000
    yield engine.slim_climb("and", rounds=1, threads=1)
    yield engine.slim_climb("half_adder", lossy=True, rounds=1, threads=1)
    yield engine.slim_climb("cartpole", rounds=1, threads=1)
    yield engine.slim_climb("mazes", rounds=1, threads=1)
    yield engine.slim_powerplay(tasks=2, threads=1)
    for learner in (Sgd(steps=3, width=3), Posterior(width=3, trajectories=2)):
        answers = yield from learner(Parity(d=5, k=2, seed=0), 6)
        yield answers[:4].round(3).tolist()
    net = GeneratedNet(12, 3, active=2)
    spread = net.spreads()
    yield [spread().tolist() for _ in range(5)], net.matrix().toarray().tolist()


def checks_bounds():
    """Whether a kernel notices an index past the end of an array. The slice keeps the read within the memory."""
    try:
        Kernel(_third)(np.zeros(3)[:2])
    except IndexError:
        return True
    return False


def _third(numbers):
    return numbers[2]


def every_kernel():
    modules = [import_module(each.name) for each in pkgutil.walk_packages(engine.__path__, f"{engine.__name__}.")]
    found = {each for module in modules for each in vars(module).values() if isinstance(each, Kernel)}
    return {f"{kernel.function.__module__}.{kernel.function.__name__}": kernel for kernel in found}


def unused_kernels():
    return sorted(name for name, kernel in every_kernel().items() if not kernel.ready)


def compiled_twice():
    """numba compiles a kernel again, unasked, for arguments of other types."""
    return sorted(name for name, kernel in every_kernel().items() if len(kernel._compiled.signatures) > 1)


if __name__ == "__main__":
    ahead = "--ahead" in sys.argv
    for use in kernels().values() if ahead else ():
        use()
    report = {"not_compiled_ahead": unused_kernels()}
    report["results"] = [re.sub(" at 0x[0-9a-fA-F]+", "", repr(each)) for each in results()]
    report |= {"unused": unused_kernels(), "checks_bounds": checks_bounds(), "twice": ahead and compiled_twice()}
    print(json.dumps(report))
