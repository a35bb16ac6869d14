"""The climb for a net whose neurons sit on a lattice in three dimensions, with wire as a part of its score."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from levinscope.engine.core.jit import Flags, Floats, Ints
from levinscope.engine.core.jobs import last
from levinscope.engine.slim.climb.climber import Outcome, Scored, Turn
from levinscope.engine.slim.climb.draft import Draft, net_of
from levinscope.engine.slim.climb.exact import ExactClimber
from levinscope.engine.slim.edits import distance
from levinscope.engine.slim.episode import Circuit, Episode
from levinscope.engine.slim.net import Net
from levinscope.engine.slim.tasks import NetTask
from levinscope.engine.slim.trials import trials

SIDE = 5
SITES = tuple(product(range(SIDE), repeat=3))
LENGTHS: Floats = np.array([[distance(a, b) for b in SITES] for a in SITES], float)
_HUNDREDTHS = np.rint(100 * LENGTHS)  # sums of whole numbers are the same in any order, and so on any processor


@dataclass(frozen=True)
class Placed(Scored):
    sites: tuple[int, ...] = ()  # by neuron


class PlacingClimber(ExactClimber):
    """With `pays`, a net's score gains Σ length × uses, and its neurons move while that shortens the sum.

    Without, no move would change the score, so they stay on the sites that the seed gave them.
    """

    def __init__(self, task: NetTask, seed: int, pays: bool, pinned: bool) -> None:
        super().__init__(task)
        self._pays, self._scattered = pays, np.random.default_rng(seed).permutation(len(SITES))
        self._pinned = np.zeros(len(SITES), bool)
        self._pinned[1 : self.frame.first_hidden] = pinned
        self._pinned[self.frame.halt] = False

    def compile(self) -> None:
        super().compile()
        blank = net_of(self.task, Draft())
        Episode(Circuit(blank), blank.first_inputs()).compile()

    def take(self, turn: Turn) -> Iterator[Outcome | None]:
        for outcome in super().take(turn):
            yield outcome and outcome._replace(found=outcome.found and self._placed(outcome.found))

    def _placed(self, scored: Scored) -> Placed | None:
        """None if the lattice has no room for it."""
        if (size := self.frame.first_hidden + scored.draft.hidden) > len(SITES):
            return None
        sites, wire = self._scattered[:size], 0.0
        if self._pays:
            uses = uses_in(net_of(self.task, scored.draft, scored.time_limit))
            sites = settled(uses, self._scattered, self._pinned)
            wire = wire_used(uses, sites)
        return Placed(**vars(replace(scored, cost=scored.cost + wire)), sites=tuple(sites.tolist()))


def uses_in(net: Net) -> Floats:
    """By source and target: how often that connection is used, over all of the net's examples."""
    circuit, uses = Circuit(net), np.zeros((len(net.neurons),) * 2)
    uses[circuit.source, circuit.wiring.target] = sum(trial.uses(circuit) for trial in last(trials(circuit)))
    return uses


def wire_used(uses: Floats, sites: Ints) -> float:
    """Σ length × uses."""
    return float((uses * _HUNDREDTHS[np.ix_(sites, sites)]).sum() / 100)


def settled(uses: Floats, scattered: Ints, pinned: Flags) -> Ints:
    """The neurons' sites, after making the best exchange of two sites for as long as one saves wire.

    `scattered` holds every site: first the neurons', and then the empty ones. `pinned` goes by the same places.
    """
    size, sites = len(uses), scattered.copy()
    traffic = np.pad(uses + uses.T - 2 * np.diag(uses.diagonal()), (0, len(sites) - size))
    allowed = ~(pinned[:, None] | pinned)
    while True:
        lengths = _HUNDREDTHS[np.ix_(sites, sites)]
        moved = traffic[:, :size] @ lengths[:size]  # each neuron's wire, were it alone to move to each place
        more = moved - moved.diagonal()[:, None]
        change = (more + more.T + 2 * traffic * lengths) * allowed  # the wire between the two keeps its length
        a, b = np.unravel_index(change.argmin(), change.shape)
        if change[a, b] >= 0:
            return sites[:size]
        sites[[a, b]] = sites[[b, a]]
