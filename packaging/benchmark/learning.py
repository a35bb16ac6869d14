"""Nets that learn."""

import random
import time
from itertools import product

from benchmark.timing import report
from levinscope.engine.core.jobs import for_seconds, last
from levinscope.engine.slim.learning.powerplay import POWERPLAY
from levinscope.engine.slim.learning.powerplay_results import PowerPlaySettings
from levinscope.engine.slim.learning.search import NetSearch
from levinscope.engine.slim.learning.space import Space
from levinscope.engine.slim.tasks import BUILT_IN, NetTask, net_task, truth_table
from levinscope.engine.slim.worlds import WORLDS


def _seconds(task: NetTask, most: float) -> float:
    """Infinite if it is not solved in time."""
    start = time.perf_counter()
    solved = last(for_seconds(NetSearch(Space(task)).states(), most)).solved
    return time.perf_counter() - start if solved else float("inf")


def measure() -> None:
    _seconds(net_task("and"), 1)
    for name in (name for name in BUILT_IN if name not in WORLDS or not WORLDS[name].vary):
        task = net_task(name)
        report(f"slim search {name}", _seconds(task, 120), "s", None if task.world else 0.5 if name == "xor" else 5)
    every = [truth_table("", 3, lambda a, b, c, n=n: n >> 4 * a + 2 * b + c & 1) for n in range(256)]
    report("the slowest of all 256 truth tables of 3 inputs", max(_seconds(task, 20) for task in every), "s", 5)
    rng = random.Random(0)
    times = [_seconds(truth_table("", 4, lambda *_: rng.random() < 0.5), 5) for _ in range(10)]
    report("of 10 random tables of 4 inputs, solved in 5 s", sum(each < 6 for each in times), "")
    last(POWERPLAY.work(PowerPlaySettings(1)))
    for novelty, seed in product((1, 0), range(5)):
        start = time.perf_counter()
        result = last(POWERPLAY.work(PowerPlaySettings(100, novelty=novelty, seed=seed, seconds=60)))
        name = f"PowerPlay, novelty {novelty}, seed {seed}, {len(result.tasks)} tasks"
        report(name, time.perf_counter() - start, "s", 60 if novelty else None)
        print(result.summary(), result.anatomy)
