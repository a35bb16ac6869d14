"""Changing only the connections that episodes use should beat changing the whole matrix, and more so in a larger net.

Both are the climb's annealing, with the same task, seed, moves and schedule, and both run their examples by Spread.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from statistics import median
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, seed_setting, setting
from levinscope.engine.labs.seeds import Trial, over_seeds, seeds_setting
from levinscope.engine.slim.climb.annealing import SLICE, Annealing, Schedule
from levinscope.engine.slim.climb.draft import BIAS, Draft, frame_of
from levinscope.engine.slim.climb.task_lists import packed
from levinscope.engine.slim.net import Example
from levinscope.engine.slim.tasks import Bits, NetTask

SIZE, GAIN = "parts", "whole matrix over trace"
INSTRUCTIONS = Plot("The gain in Spread's instructions", SIZE, GAIN, log_x=True, log_y=True)
WORK = Plot("The gain with bookkeeping counted", SIZE, GAIN, log_x=True, log_y=True)
COST = Plot("The trace's own instructions", SIZE, "instructions", log_x=True, log_y=True)
CONNECTIONS = Plot("The nets that the trace ends with", SIZE, "connections", log_x=True, log_y=True)

SMALLEST = 4
# A part's output must copy one of its inputs. Harder gates have plateaus, on which luck outweighs the way of climbing.
WIDTH = 3  # the inputs of a part
PATTERNS = [bits for bits in product((0, 1), repeat=WIDTH) if any(bits)]
SILENT = (0,) * WIDTH
SCHEDULE = Schedule(temperature=5.0, price=40.0, spare_steps=4)
OUTPUTS_A_SEED = 32  # one small task is mostly luck, so a seed climbs several, until they have so many outputs
PRECISION = 1.03  # a climb goes past its goal by at most this factor of work
CLEAR = 2  # the factor by which a gain must grow to count as growing


@dataclass(frozen=True)
class Settings:
    largest: int = setting(32, 2 * SMALLEST, 64, "the most parts; the sizes double up to it")
    largest_control: int = setting(16, 2 * SMALLEST, 64, "the same for the control, whose climbs take far longer")
    mended: int = setting(70, 10, 100, "the percentage of its first errors that a climb must mend")
    most_work: int = setting(10**9, 10**3, 10**11, "after which a climb is given up")
    seeds: int = seeds_setting()
    seed: int = seed_setting()


def in_turn(parts: int, rng: random.Random, taking_turns: int | None = None) -> list[Example]:
    """An example switches on inputs of one part only. Parts that take no turn have inputs, but no output."""
    copied = rng.choices(range(WIDTH), k=taking_turns or parts)
    return [
        _example(copied, [bits if each == part else SILENT for each in range(parts)])
        for part, bits in product(range(len(copied)), PATTERNS)
    ]


def at_once(parts: int, rng: random.Random) -> list[Example]:
    """The parts and the number of examples are those of `in_turn`, but every example uses every part."""
    copied = rng.choices(range(WIDTH), k=parts)
    columns = [rng.sample(PATTERNS * parts, len(PATTERNS) * parts) for _ in range(parts)]
    return [_example(copied, patterns) for patterns in zip(*columns, strict=True)]


def _example(copied: Sequence[int], patterns: Sequence[Bits]) -> Example:
    return Example((sum(patterns, ()),), tuple(patterns[part][place] for part, place in enumerate(copied)))


class Family(NamedTuple):
    name: str
    examples: Callable[[int, random.Random], list[Example]]
    is_control: bool = False

    def sizes(self, settings: Settings) -> list[int]:
        largest = settings.largest_control if self.is_control else settings.largest
        return [SMALLEST << doublings for doublings in range((largest // SMALLEST).bit_length())]


FAMILIES = (
    Family("parts in turn", in_turn),
    Family(f"all but {SMALLEST} idle", partial(in_turn, taking_turns=SMALLEST)),
    Family("control: all at once", at_once, is_control=True),
)


class Climbed(NamedTuple):
    instructions: float
    work: float
    connections: float


class Pair(NamedTuple):
    trace: Climbed
    whole: Climbed

    @property
    def gain(self) -> float:
        return self.whole.instructions / self.trace.instructions

    @property
    def overall_gain(self) -> float:
        """With the charge for making changes and keeping lists, which Spread's instructions leave out."""
        return self.whole.work / self.trace.work


def climbed(task: NetTask, whole_matrix: bool, settings: Settings, seed: int) -> Trial[Climbed | None]:
    """Anneals a net that only halts, until it has mended enough of its wrong outputs. None if it was given up."""
    start = Draft(wires=((BIAS, frame_of(task).halt, 1.0),))
    annealing = Annealing(task, start, packed(task.examples), np.ones(len(task.inputs)), seed, whole_matrix)
    annealing.advance(SCHEDULE, 0)
    goal = annealing.best_errors * (100 - settings.mended) // 100
    while annealing.best_errors > goal:
        if annealing.work > settings.most_work:
            return None
        annealing.advance(SCHEDULE, min(annealing.work * PRECISION, annealing.work + SLICE))
        yield None
    return Climbed(annealing.effort.ticks, annealing.work, len(annealing.best.wires))


def compared(family: Family, parts: int, settings: Settings, seed: int) -> Trial[Pair | None]:
    """The means over some tasks, each climbed in both ways. None if a climb was given up."""
    rng, outputs, pairs = random.Random(seed), 0, []
    while outputs < OUTPUTS_A_SEED:
        task, luck = NetTask(family.name, tuple(family.examples(parts, rng))), rng.getrandbits(62)
        trace = yield from climbed(task, False, settings, luck)
        whole = yield from climbed(task, True, settings, luck)
        if not (trace and whole):
            return None
        pairs.append((trace, whole))
        outputs += len(task.outputs)
    return Pair(*(Climbed(*means) for means in np.mean(pairs, axis=0).tolist()))


def experiment(settings: Settings, threads: int) -> Work[Report]:
    report = Report()
    for plot in (INSTRUCTIONS, WORK):
        report = report.plus(plot, "no gain", "theory", [SMALLEST, settings.largest], [1, 1])
    yield report
    for family in FAMILIES:
        by_size: dict[int, list[Pair]] = {}
        given_up = ""
        for parts in family.sizes(settings):
            measured = yield from over_seeds(report, settings, partial(compared, family, parts, settings), threads)
            if len(pairs := [pair for pair in measured if pair]) < len(measured):
                given_up = f" At {parts} parts, {measured.count(None)} of {len(measured)} seeds were given up."
                break
            by_size[parts] = pairs
            report = (
                report.plus_median(INSTRUCTIONS, family.name, parts, (pair.gain for pair in pairs))
                .plus_median(WORK, family.name, parts, (pair.overall_gain for pair in pairs))
                .plus_median(COST, family.name, parts, (pair.trace.instructions for pair in pairs))
                .plus_median(CONNECTIONS, family.name, parts, (pair.trace.connections for pair in pairs))
            )
            yield report
        yield (report := report.saying(f"{family.name.capitalize()}: {_finding(family, by_size)}{given_up}"))


def _finding(family: Family, by_size: dict[int, list[Pair]]) -> str:
    if len(by_size) < 2:
        return "too few sizes were climbed to tell."
    first, *_, last = by_size.values()
    gains = [median(pair.gain for pair in pairs) for pairs in (first, last)]
    overall_gains = [median(pair.overall_gain for pair in pairs) for pairs in (first, last)]
    wins = sum(pair.gain > 1 for pair in last)
    saves, grows = ("holds" if met else "fails" for met in (wins == len(last), gains[1] >= CLEAR * gains[0]))
    verdict = "" if family.is_control else f" The claim of a saving {saves}, and that of a growing one {grows}."
    return (
        f"from {min(by_size)} to {max(by_size)} parts, the gain {_trend(*gains)}, and with bookkeeping it "
        f"{_trend(*overall_gains)}. The trace ends ahead with {wins} of {len(last)} seeds.{verdict}"
    )


def _trend(first: float, last: float) -> str:
    return f"{'grows' if last >= CLEAR * first else 'does not double'} ({first:.1f} to {last:.1f})"


LAB = Lab(
    "Changing the trace against changing the whole matrix",
    "A net learns many parts, each an output that must copy one of three inputs. One climb changes only connections "
    "that examples used (the trace), and reruns only those examples. Another changes any, and reruns all. The gain "
    "is the second's cost over the first's. It should grow with the net, unless every example uses every part, as "
    "in the control. Bars span the seeds.",
    Settings,
    (INSTRUCTIONS, WORK, COST, CONNECTIONS),
    experiment,
    threaded=True,
)
