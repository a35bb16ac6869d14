"""Every kernel, by a tiny use of it, for compiling ahead of time."""

from collections.abc import Callable
from contextlib import closing
from functools import partial

from levinscope.engine.core.jobs import last
from levinscope.engine.core.method import AnyMethod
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


def kernels() -> dict[str, Callable[[], object]]:
    return {
        "the machine": lambda: Run((), Machine()).compile(),
        "readable code": lambda: tried_on_machine(Code([1, 0, 2, 0], Machine().instructions), Machine()),
        "the pruned search": partial(_begin, LEVIN_SEARCH, prune="yes"),
        "the search by probability": partial(_begin, LEVIN_SEARCH, by="probability"),
        **{method.command: partial(_begin, method) for method in METHODS},
        "the proposers": partial(_finish, PREDICT, rounds="2"),
        "the lossy climb": partial(_begin, CLIMB, lossy="yes"),
        "the climb in a world": partial(_begin, CLIMB, task="maze"),
        "the fragments": lambda: Calculator().values("is_prime(2)", {}),
        "random truth tables": lambda: next(program_tables(3, 1, 0)),
        "SGD on a parity": partial(_learn, Sgd(steps=1)),
        "the posterior of a net": partial(_learn, Posterior(width=2, trajectories=2)),
        "Spread": lambda: GeneratedNet(2, 1).start(),
        "generated nets": lambda: GeneratedNet(2, 1).matrix(),
    }


def _begin(method: AnyMethod, **changed: str) -> None:
    """A method has compiled by the time that it first yields."""
    with closing(method.work(method.read_settings({**method.first_example, **changed}))) as work:
        next(work)


def _learn(learner: Learner) -> None:
    list(learner(Parity(d=2, k=2, seed=0), 2))


def _finish(method: AnyMethod, **changed: str) -> None:
    """For a method that gives a first answer before it has compiled."""
    last(method.work(method.read_settings({**method.first_example, **changed})))
