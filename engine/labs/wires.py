"""The experiment of `slim wires`, as charts over its seeds."""

from dataclasses import dataclass

from levinscope.engine.core.jobs import Work
from levinscope.engine.core.method import Resources
from levinscope.engine.labs.lab import Lab, Plot, Report
from levinscope.engine.slim.learning.wires import SCORES, WIRE_COST, WiresResult, WiresSettings

SPREAD = Plot("How far apart a subtask's neurons lie", "score", "over that of shuffled neurons", names=SCORES)
WIRE = Plot("Wire used", "score", "Σ length × uses", names=SCORES)


@dataclass(frozen=True)
class Settings(WiresSettings):
    """A class of its own, since a result's method is known by the type of its settings."""


def experiment(settings: Settings, threads: int) -> Work[Report]:
    yield _report(WiresResult(settings))  # before the compiler has its turn
    for result in WIRE_COST.work(settings, Resources(threads)):
        yield _report(result)


def _report(result: WiresResult) -> Report:
    report = Report().plus(SPREAD, "chance", "theory", [-0.5, len(SCORES) - 0.5], [1, 1])
    for place, score in enumerate(SCORES):
        if nets := result.nets[place :: len(SCORES)]:
            report = report.plus_median(SPREAD, score, place, (net.relative_spread for net in nets))
            report = report.plus_median(WIRE, score, place, (net.wire for net in nets))
    return report.saying(result.summary()) if result.compared else report


LAB = Lab(
    "Wire cost gathers subtasks",
    "One net learns several truth tables, with its neurons on a lattice. It pays for its bits alone, or also for the "
    "length of each wire that it uses. Below 1, the neurons of each subtask lie closer together than chance would have "
    "them. Bars span the seeds. "
    "Learning ▸ Wire cost draws the nets in their space.",
    Settings,
    (SPREAD, WIRE),
    experiment,
    threaded=True,
)
