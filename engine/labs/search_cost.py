"""If one net solves a problem of size k in the time f(k), universal search should take O(f(k)) to find a solution.

The constant depends on that net's bits. The control has no such net, since its solution must grow with k.
"""

import random
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from statistics import median
from typing import NamedTuple

from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, seed_setting, setting
from levinscope.engine.labs.seeds import Trial, over_seeds, seeds_setting
from levinscope.engine.slim.episode import Circuit, Episode
from levinscope.engine.slim.learning.search import NetSearch, net_at
from levinscope.engine.slim.learning.space import Space
from levinscope.engine.slim.learning.state import Division, SearchState
from levinscope.engine.slim.net import Example, Net
from levinscope.engine.slim.tasks import NetTask
from levinscope.engine.slim.trials import trials

WORK = Plot("The search's work", "k", "decisions and instructions", log_x=True, log_y=True)
TIME = Plot("The solver's own time, f(k)", "k", "time for all examples", log_x=True, log_y=True)
RATIO = Plot("Work over f(k): is it bounded?", "k", "ratio", log_x=True, log_y=True)
BITS = Plot("The solver's length", "k", "bits", log_x=True)

SMALLEST = 4
SLICE = 20_000  # decisions between yields
# A phase doubles the budget, so the ratio swings by up to this with where in its last phase a search ends.
SWING = 2


@dataclass(frozen=True)
class Settings:
    largest: int = setting(256, 2 * SMALLEST, 2048, "the largest k; the sizes double up to it")
    largest_control: int = setting(5, 2, 8, "the control's largest k; its sizes go up by one")
    examples: int = setting(32, 2, 64, "random sequences in each problem")
    most_work: int = setting(5 * 10**8, 10**4, 10**10, "after which a search is given up")
    seeds: int = seeds_setting()
    seed: int = seed_setting()


class Rule(NamedTuple):
    name: str
    answer: Callable[[list[int], int], int]  # for the bits and k
    is_control: bool = False

    def sizes(self, settings: Settings) -> list[int]:
        if self.is_control:
            return list(range(1, settings.largest_control + 1))
        return [SMALLEST << doublings for doublings in range((settings.largest // SMALLEST).bit_length())]

    def examples(self, k: int, count: int, rng: random.Random) -> tuple[Example, ...]:
        """Random bits, and then a mark on a second input. The control's come after up to three others."""
        lengths = [k + rng.randrange(4) * self.is_control for _ in range(count)]
        sequences = [[rng.getrandbits(1) for _ in range(length)] for length in lengths]
        return tuple(Example((*((bit, 0) for bit in bits), (0, 1)), (self.answer(bits, k),)) for bits in sequences)


RULES = (
    Rule("first of k bits", lambda bits, _: bits[0]),
    Rule("parity of k bits", lambda bits, _: sum(bits) % 2),
    Rule("control: k-th last bit", lambda bits, k: bits[-k], is_control=True),  # a net must hold k bits at once
)


class Cost(NamedTuple):
    work: int  # weights decided, and Spread's instructions, over all candidates of all phases
    time: float
    bits: float
    general: bool  # whether the net also solves as many fresh examples


def search_cost(rule: Rule, k: int, settings: Settings, seed: int) -> Trial[Cost | None]:
    """None if the search was given up."""
    rng = random.Random(seed)
    space = Space(NetTask(rule.name, rule.examples(k, settings.examples, rng)))
    search = NetSearch(space, threads=1)
    # An undivided phase does no work ahead of its turn, so the count repeats.
    with closing(search.states(SearchState(division=Division(most_parts=1)), SLICE)) as states:
        for state in states:
            if (work := state.decisions + search.instructions) > settings.most_work:
                return None
            yield None
    if not state.solved:
        return None
    blank = space.net(())
    Episode(Circuit(blank), blank.first_inputs()).compile()  # long sequences are too slow without
    general = yield from _solves(net_at(space, state), rule.examples(k, settings.examples, rng))
    return Cost(work, state.candidate.time, state.candidate.bits, general)


def _solves(net: Net, examples: tuple[Example, ...]) -> Trial[bool]:
    steps = max(len(example.inputs) for example in examples) + len(net.neurons)
    for done in trials(Circuit(replace(net, examples=examples, time_limit=steps * (1 + len(net.connections))))):
        yield done
    return all(trial.solved for trial in done)


def experiment(settings: Settings, threads: int) -> Work[Report]:
    report = Report()
    for rule in RULES:
        costs: dict[int, list[Cost]] = {}
        given_up = ""
        for k in rule.sizes(settings):
            measured = yield from over_seeds(report, settings, partial(search_cost, rule, k, settings), threads)
            if len(found := [cost for cost in measured if cost]) < len(measured):
                given_up = (
                    f" At k = {k}, {len(measured) - len(found)} of {len(measured)} searches "
                    f"were given up after {settings.most_work:,} of work."
                )
                break
            costs[k] = found
            report = (
                report.plus_median(WORK, rule.name, k, (cost.work for cost in found))
                .plus_median(TIME, rule.name, k, (cost.time for cost in found))
                .plus_median(RATIO, rule.name, k, (cost.work / cost.time for cost in found))
                .plus_median(BITS, rule.name, k, (cost.bits for cost in found))
            )
            yield report
        yield (report := report.saying(f"{rule.name.capitalize()}: {_finding(rule, costs)}{given_up}"))


def _finding(rule: Rule, costs: dict[int, list[Cost]]) -> str:
    if len(costs) < 2:
        return "too few sizes were solved to tell."
    *earlier, last = ratios = [median(cost.work / cost.time for cost in found) for found in costs.values()]
    # A bound has to hold from some size on, so the last ratio is held against the highest of the first half.
    bounded = last <= SWING * max(ratios[: len(ratios) // 2])
    verdict = ("stays bounded", "grows") if rule.is_control else ("stays bounded, as claimed", "grows: the claim fails")
    every = [cost.general for found in costs.values() for cost in found]
    wrong = f" {every.count(False)} of its {len(every)} nets fail fresh examples." * (not all(every))
    return (
        f"from k = {min(costs)} to {max(costs)}, work over f(k) goes from {earlier[0]:,.0f} to {last:,.0f}, "
        f"so it {verdict[not bounded]}.{wrong}"
    )


LAB = Lab(
    "Universal search against the size of the problem",
    "Universal search looks for a net that answers a question about k random bits, and f(k) is the time of the net "
    "that it finds. Where one net serves every k, the search's work should stay under a constant times f(k). "
    "The control's net must grow with k, and its constant with it. Bars span the seeds.",
    Settings,
    (WORK, TIME, RATIO, BITS),
    experiment,
    threaded=True,
)
