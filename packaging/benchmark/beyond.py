"""The guesser, incremental search and prediction."""

import random
import time
from collections.abc import Iterable

from benchmark.targets import KINDS
from benchmark.timing import report, seconds
from levinscope.engine import predict, sample
from levinscope.engine.searches.grow.method import GROW


def _time_to(target: str | Iterable[int], examples: str, cells: int, most: float) -> float:
    """Until the best found is that short and writes the whole target. Infinite if it never is."""
    start = time.perf_counter()
    for growth in GROW.work(GROW.read_settings({"target": target, "examples": examples, "seconds": most})):
        if any(best.generalizes and len(best.program) <= cells for best in growth.best_first[:1]):
            return time.perf_counter() - start
    return float("inf")


def measure() -> None:
    sample("count", runs=1)
    start = time.perf_counter()
    found = sample("position0", runs=55 * 10**6)
    rate = found.runs / (time.perf_counter() - start) / 1e6
    report(f"sample position0: {found.fit} fit, {found.generalize} generalize; million runs a second", rate, "")
    predict([1], 2)
    report("predict 1,2,3,4 to 8 cells", 1000 * seconds(lambda: predict([1, 2, 3, 4], 8), 3), "ms", 1000)
    _time_to("count", "all", 4, 1)
    for name, cells in (("fizzbuzz", 36), ("fizz_complete", 18), ("buzz_complete", 26)):
        report(f"grow {name} to {cells} cells", _time_to(name, "all", cells, 60), "s", 60)
    rng = random.Random(2027)
    for kind, make in KINDS.items():
        targets = [make(rng, 30) for _ in range(5)]
        times = sorted(_time_to(target, f"first:{len(target) * 2 // 3}", 40, 30) for target in targets)
        report(f"grow, {kind}: {sum(each < 31 for each in times)} of 5 go on rightly; median time", times[2], "s", 30)
