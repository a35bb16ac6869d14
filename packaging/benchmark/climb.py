"""The climb: on truth tables here, and on ordinary tables and worlds beside their peers."""

import random
import statistics
import time
from contextlib import closing
from itertools import permutations, product

import numpy as np

from benchmark.timing import report
from levinscope.engine.core.jit import Ints
from levinscope.engine.core.jobs import last
from levinscope.engine.slim.climb.method import CLIMB
from levinscope.engine.slim.tasks import NetTask, truth_table

SEEDS = range(5)


def measure() -> None:
    from benchmark import control, tables  # only these need the peers

    tables.measure()
    measure_truth_tables()
    control.measure()


def measure_truth_tables() -> None:
    chance, classes = random.Random(0), npn_classes()
    tasks = [_table_of(int(chance.choice(np.flatnonzero(classes == each)))) for each in np.unique(classes)]
    times = [_seconds(task, 0, 5) for task in tasks]
    report(f"of the {len(tasks)} NPN classes of 4 inputs, solved within 1 s", sum(each <= 1 for each in times), "")
    report("  the slowest, each by a random member", max(times), "s", 1)
    parity = truth_table("parity6", 6, lambda *bits: sum(bits) % 2)
    report(f"parity of 6, the slowest of {len(SEEDS)} seeds", max(_seconds(parity, n, 30) for n in SEEDS), "s", 10)
    sizes = [last(CLIMB.work(CLIMB.read_settings({"task": parity, "seed": n}))).connections or 0 for n in SEEDS]
    report(f"  its connections after 10 s, {min(sizes)} to {max(sizes)}; the median", statistics.median(sizes), "")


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
