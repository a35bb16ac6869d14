"""The climb: on truth tables here, and on ordinary tables and worlds beside their peers."""

import random
import statistics
import time
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import permutations, product

import numpy as np

from benchmark.timing import report
from levinscope.engine.core.jit import Ints
from levinscope.engine.core.jobs import last
from levinscope.engine.slim.climb.method import CLIMB
from levinscope.engine.slim.tasks import NetTask, truth_table

SEEDS = range(5)
ROWS = ("monks", "small", "digits", "truth", "worlds", "others")


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("for the part climb")
    about = "measure only this row of the table; may be repeated. By default all but others, which has no targets"
    group.add_argument("--row", action="append", choices=ROWS, dest="rows", help=about)
    about = "give each climb all the time that its target allows, and the worlds five seeds in place of one"
    group.add_argument("--full", action="store_true", help=about)


def measure(rows: Sequence[str] | None = None, full: bool = False) -> None:
    from benchmark import control, tables  # only these need the peers

    seconds = 10 if full else 3
    measures: dict[str, Callable[[], None]] = {
        "monks": lambda: tables.measure_monks(seconds),
        "small": lambda: tables.measure_small(seconds),
        "digits": lambda: tables.measure_digits(60 if full else 15),
        "truth": lambda: measure_truth_tables(seconds),
        "worlds": lambda: control.measure(SEEDS if full else SEEDS[:1]),
        "others": lambda: tables.measure_others(10),
    }
    for row in rows or ROWS[:-1]:
        print(f"\n### {row}", flush=True)
        measures[row]()


def measure_truth_tables(seconds: float) -> None:
    chance, classes = random.Random(0), npn_classes()
    tasks = [_table_of(int(chance.choice(np.flatnonzero(classes == each)))) for each in np.unique(classes)]
    times = [_seconds(task, 0, 5) for task in tasks]
    report(f"of the {len(tasks)} NPN classes of 4 inputs, solved within 1 s", sum(each <= 1 for each in times), "")
    report("  the slowest, each by a random member", max(times), "s", 1)
    parity = truth_table("parity6", 6, lambda *bits: sum(bits) % 2)
    report(f"parity of 6, the slowest of {len(SEEDS)} seeds", max(_seconds(parity, n, 30) for n in SEEDS), "s", 10)
    climbs = (CLIMB.read_settings({"task": parity, "seed": seed, "seconds": seconds}) for seed in SEEDS)
    sizes = [last(CLIMB.work(settings)).connections or 0 for settings in climbs]
    what = f"  its connections after {seconds:g} s, {min(sizes)} to {max(sizes)}; the median"
    report(what, statistics.median(sizes), "")


def npn_classes() -> Ints:
    """For each function of 4 inputs, the least that it becomes by negating or permuting inputs, or negating the output.

    Bit i of a function is its value in row i.
    """
    functions, rows = np.arange(1 << 16), np.array(list(product((0, 1), repeat=4)))
    least = functions.copy()
    for order, negated in product(permutations(range(4)), rows):
        moved = (rows[:, order] ^ negated) @ [8, 4, 2, 1]
        image = sum((functions >> source & 1) << row for row, source in enumerate(moved))
        least = np.minimum(least, np.minimum(image, image ^ 0xFFFF))
    return least


def _table_of(function: int) -> NetTask:
    return truth_table(f"{function:04x}", 4, lambda a, b, c, d: function >> 8 * a + 4 * b + 2 * c + d & 1)


def _seconds(task: NetTask, seed: int, most: float) -> float:
    """Until every example is right, compiling aside; infinite if that takes longer than `most`."""
    with closing(CLIMB.work(CLIMB.read_settings({"task": task, "seed": seed, "seconds": most}))) as work:
        next(work)
        start = time.perf_counter()
        return next((time.perf_counter() - start for result in work if result.solved), float("inf"))
