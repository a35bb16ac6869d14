"""Halting traces form a prefix code, as long as every episode meets the same world.

A program is the bits that an episode reads. When a neuron is first a source it reads that neuron's weights, so which
connection a bit belongs to follows from the run. If the world differs, the same bits can halt there and go on here.
"""

import random
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, seed_setting, setting
from levinscope.engine.labs.seeds import Trial, over_seeds, seeds_of, seeds_setting
from levinscope.engine.labs.wording import spread
from levinscope.engine.slim import spread as s
from levinscope.engine.slim.learning.rewiring import NEVER, add_wire, unwired
from levinscope.engine.slim.net import Net, Neuron

PREFIXES = Plot("Halting traces that begin another", "episodes", "traces", log_x=True)
KRAFT = Plot("Kraft's sum over the halting traces", "episodes", "Σ 2^−bits", log_x=True)
RESET, NOT_RESET, WITH_INPUTS = "reset", "not reset", "not reset, inputs counted"

# Each code word is listed as often as fair coins would spell it.
WEIGHTS = (("0", 0.0), ("0", 0.0), ("10", 1.0), ("11", -1.0))
FIRST_COUNT = 16


@dataclass(frozen=True)
class Settings:
    episodes: int = setting(10_000, FIRST_COUNT, 50_000, "random programs to run, for each seed and world")
    cells: int = setting(16, 1, 1000, "in the ring that the net walks round")
    senses: int = setting(3, 1, 8, "random bits in each cell, which are the net's inputs")
    steps: int = setting(6, 1, 30, "after which an episode is given up")
    seeds: int = seeds_setting()
    seed: int = seed_setting()


class Walker:
    """A net without weights on a ring of cells. Its one output moves it on by a cell."""

    def __init__(self, settings: Settings, seed: int, resets: bool) -> None:
        self.rng, self.steps, self.resets = random.Random(seed), settings.steps, resets
        self.ring = [[self.rng.getrandbits(1) for _ in range(settings.senses)] for _ in range(settings.cells)]
        inputs = (Neuron(f"x{sense}", "input") for sense in range(settings.senses))
        neurons = (Neuron("one", "bias"), *inputs, Neuron("halt", "halt"), Neuron("move", "output"))
        self.wiring = unwired(Net(neurons, ()))
        self.activity, self.cell = s.quiet(self.wiring, len(neurons)), 0

    def episode(self) -> tuple[str, str] | None:
        """Runs a random program. If it halts: its bits, and those with each step's inputs written among them."""
        wiring, activity = self.wiring, self.activity
        wiring.stop[:] = wiring.first[:-1]
        s.reset(activity)
        if self.resets:
            self.cell = 0
        decided, program, with_inputs = set[int](), "", ""
        for _ in range(self.steps):
            senses = self.ring[self.cell]
            s.begin_step(wiring, activity, vectors := np.array([senses], float))
            fresh = [source for source in activity.old[: activity.counts[s.OLD]].tolist() if source not in decided]
            decided.update(fresh)
            bits = "".join(map(self._decide, fresh))
            program, with_inputs = program + bits, with_inputs + "".join(map(str, senses)) + bits
            s.proceed(wiring, activity, vectors, np.inf, NEVER)
            self.cell = (self.cell + s.answer_bits(wiring, activity)) % len(self.ring)
            if activity.counts[s.STATUS] == s.HALTED:
                return program, with_inputs
        return None

    def _decide(self, source: int) -> str:
        """Draws the weights from a neuron, and gives their bits."""
        bits = ""
        for target in (self.wiring.halt, *self.wiring.outputs):
            word, weight = self.rng.choice(WEIGHTS)
            add_wire(self.wiring, source, target, weight, 1.0)
            bits += word
        return bits


def prefixes(codes: Collection[str]) -> list[tuple[str, str]]:
    """Each code that begins another, with one that it begins. In sorted order that is the next."""
    return [(code, after) for code, after in pairwise(sorted(codes)) if after.startswith(code)]


def kraft_sum(codes: Collection[str]) -> float:
    return sum(2.0 ** -len(code) for code in sorted(codes))


class Census:
    """The different halting traces of one seed. Its two walkers have the same ring."""

    def __init__(self, settings: Settings, seed: int) -> None:
        self.reset, self.not_reset = Walker(settings, seed, True), Walker(settings, seed, False)
        self.codes: dict[str, set[str]] = {RESET: set(), NOT_RESET: set(), WITH_INPUTS: set()}
        self.episodes = 0

    def up_to(self, episodes: int) -> Trial[dict[str, set[str]]]:
        while self.episodes < episodes:
            if halted := self.reset.episode():
                self.codes[RESET].add(halted[0])
            if halted := self.not_reset.episode():
                self.codes[NOT_RESET].add(halted[0])
                self.codes[WITH_INPUTS].add(halted[1])
            self.episodes += 1
            if self.episodes % 20 == 0:
                yield None
        return self.codes


def experiment(settings: Settings) -> Work[Report]:
    censuses = {seed: Census(settings, seed) for seed in seeds_of(settings)}
    counts = [FIRST_COUNT << doublings for doublings in range(((settings.episodes - 1) // FIRST_COUNT).bit_length())]
    report = Report().plus(KRAFT, "Kraft's bound", "theory", [FIRST_COUNT, settings.episodes], [1, 1])

    def trial(episodes: int, seed: int) -> Trial[dict[str, set[str]]]:
        return censuses[seed].up_to(episodes)

    for episodes in (*counts, settings.episodes):
        # These episodes are too short to be worth compiling, and plain Python gains nothing from threads.
        by_seed = yield from over_seeds(report, settings, partial(trial, episodes), threads=1)
        for world in (RESET, NOT_RESET, WITH_INPUTS):
            report = report.plus_median(PREFIXES, world, episodes, (len(prefixes(each[world])) for each in by_seed))
            report = report.plus_median(KRAFT, world, episodes, (kraft_sum(each[world]) for each in by_seed))
        yield report
    for world in (RESET, NOT_RESET, WITH_INPUTS):
        report = report.saying(_finding(world, [each[world] for each in by_seed]))
    yield report.saying(_verdict(report, settings.episodes))


def _finding(world: str, by_seed: list[set[str]]) -> str:
    counts, sums = [len(prefixes(codes)) for codes in by_seed], list(map(kraft_sum, by_seed))
    return (
        f"{world.capitalize()}: {sum(counts):,} of {sum(map(len, by_seed)):,} halting traces begin another, "
        f"and Kraft's sum is {spread(sums, '.2f')}."
    )


def _verdict(report: Report, episodes: int) -> str:
    reset, not_reset, with_inputs = (
        report.by_seed(PREFIXES, world)[episodes] for world in (RESET, NOT_RESET, WITH_INPUTS)
    )
    if any(reset) or any(with_inputs):
        return "The claim fails: traces that should form a prefix code do not."
    broken = sum(count > 0 for count in not_reset)
    verdict = "holds" if 2 * broken > len(not_reset) else "is not borne out here"
    return f"The claim {verdict}: without a reset, the code breaks with {broken} of {len(not_reset)} seeds."


LAB = Lab(
    "Halting traces as a prefix code",
    "Random nets walk round a ring of cells. A trace is the bits of the weights that an episode consulted, in order. "
    "While the world is reset, no halting trace begins another, and Kraft's sum of 2^−bits stays under 1. Without the "
    "reset both can fail, until the inputs are counted as part of the program. Bars span the seeds.",
    Settings,
    (PREFIXES, KRAFT),
    experiment,
)
