"""The climb itself: rounds in which each chain takes one turn, on any number of threads with the same result."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import numpy as np

from levinscope.engine.core.chance import draw
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import Work, in_order
from levinscope.engine.slim.climb.climber import Chain, Climber, Outcome, Turn
from levinscope.engine.slim.climb.results import ClimbResult, Improvement

MOST_IMPROVEMENTS = 64


def climb(result: ClimbResult, climber: Climber, threads: int) -> Work[ClimbResult]:
    """Goes on from a result until its settings' last round, if they have one."""
    if result.chains and len(result.chains) != climber.chains:
        raise InputError(f"these results are damaged: they have {len(result.chains)} chains, not {climber.chains}")
    climber.compile()
    yield result
    while result.settings.rounds is None or result.round < result.settings.rounds:
        chains, outcomes = result.chains or (Chain(),) * climber.chains, list[Outcome]()
        turns = (Turn(result.round, n, _seed(result, n), chains, result.best) for n in range(climber.chains))
        with closing(in_order((_slices(climber, turn) for turn in turns), threads)) as slices:
            for pieces in slices:
                outcomes += [outcome for piece in pieces for outcome in piece]
                if len(outcomes) < climber.chains:
                    yield result
        yield (result := _after_round(result, climber, outcomes))


def _seed(result: ClimbResult, chain: int) -> int:
    with np.errstate(over="ignore"):
        return int(draw(draw(result.settings.seed, result.round), chain))


def _slices(climber: Climber, turn: Turn) -> Iterator[list[Outcome]]:
    return ([outcome] if outcome else [] for outcome in climber.take(turn))


def _after_round(result: ClimbResult, climber: Climber, outcomes: list[Outcome]) -> ClimbResult:
    effort, history = sum((outcome.effort for outcome in outcomes), result.effort), result.history
    found = min((outcome.found for outcome in outcomes if outcome.found), key=lambda each: each.cost, default=None)
    if found and (not result.best or found.cost < result.best.cost):
        history = _thinned((*history, Improvement(result.round + 1, effort.episodes, found, climber.tested(found))))
    chains = tuple(outcome.chain for outcome in outcomes)
    return replace(result, round=result.round + 1, chains=chains, history=history, effort=effort)


def _thinned(history: tuple[Improvement, ...]) -> tuple[Improvement, ...]:
    """Drops the improvement whose neighbours are closest in time, as a ratio. The first and last stay."""
    if len(history) <= MOST_IMPROVEMENTS:
        return history
    place = min(range(1, len(history) - 1), key=lambda at: history[at + 1].round / history[at - 1].round)
    return history[:place] + history[place + 1 :]
