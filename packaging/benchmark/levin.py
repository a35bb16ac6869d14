"""Levin search beside plain_levin.c, how far it gets with a typed target, and its cost with other instruction sets."""

import json
import subprocess
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmark.timing import seconds
from levinscope.engine import search
from levinscope.engine.core.jobs import for_seconds, thread_count
from levinscope.engine.machine.assembly import as_cells
from levinscope.engine.machine.sets import instruction_set
from levinscope.engine.searches.levin.method import LEVIN_SEARCH
from levinscope.engine.searches.targets import Target, weights_of


class Case(NamedTuple):
    name: str
    target: Target
    primitives: str
    work_tape: int
    length: int

    def __str__(self) -> str:
        return f"{self.name}, {self.primitives}, work tape {self.work_tape}, length {self.length}"


class Speed(NamedTuple):
    over_the_c: float  # on every core
    over_one_thread: float


class Speeds(NamedTuple):
    census: list[Speed]
    pruned: list[Speed]


ROOMY = Case("even", "even", "output", 10, 10)
INDEXED = Case("fizz", "fizz", "indexed", 2, 11)
POSITION = Case("position", "position", "output", 1, 12)
TASKS = (POSITION, Case("count", "count", "output", 1, 12), INDEXED, ROOMY)
# With the defaults of a typed target. Each has 100 numbers, as the C takes no other count.
TYPED = tuple(
    Case(name, tuple(map(term, range(1, 101))), "output", 10, 10)
    for name, term in {
        "squares": lambda n: n * n,
        "2, 4, 6, …": lambda n: 2 * n,
        "0, 1, 1, 0, 1, 1, …": lambda n: int(n % 3 != 1),
    }.items()
)
PRIMES = (2, 3, 5, 7, 11, 13, 17, 19)
ADDED = (
    "HALVE a b: b = a // 2\nSQUARE a: a = a * a\nTICK a: a = a + 1 then output a",
    "DIVIDE a b c: c = a // b\nMODULO a b c: c = a % b\nSHARE a b c: c = (a + b) // c",
    "ZERO: output 0\nONE: output 1\nTWO: output 2",
    "extended",
)


def measure() -> None:
    for prune in (False, True):
        search("count", 4, prune=prune)
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder) / "plain_levin"
        source = Path(__file__).with_name("plain_levin.c")
        subprocess.run(["cc", "-O3", "-march=native", "-o", plain, source], check=True)
        speeds = {case: _compare(plain, case) for case in (*TASKS, *TYPED)}
    _compare_sets()
    _print_goals(speeds, *_length_in_a_minute(PRIMES))


def _compare(plain: Path, case: Case) -> Speeds:
    """The C runs once, with `sums`, since its time hardly depends on the examples."""
    _, target, primitives, work_tape, length = case
    words = [str(plain), primitives, str(work_tape), str(length), "sums", as_cells(weights_of(target))]
    theirs = json.loads(subprocess.check_output(words, text=True).splitlines()[-1])
    baseline = theirs.pop("seconds")
    ours = partial(search, target, length, primitives, work_tape)
    if vars(ours("sums", False).phases[-1]) != theirs or ours("all", True).phases[-1].fit != theirs["generalize"]:
        raise SystemExit(f"the totals differ from the C's: {theirs}")
    print(f"{case}: the C takes {baseline:.1f} s")

    def speed(examples: str, prune: bool) -> Speed:
        every, one = (seconds(partial(ours, examples, prune, threads=n), 5 if prune else 3) for n in (None, 1))
        ratios = f"{baseline / every:7,.0f} times the C   {one / every:.2f} times one thread"
        print(f"  {'pruned' if prune else 'census':<7} {examples:<8} {every:7.3f} s {ratios}", flush=True)
        return Speed(baseline / every, one / every)

    if case in TYPED:
        return Speeds([], [speed("all", True)])
    return Speeds([speed("sums", False)], [speed(examples, True) for examples in ("sums", "weights", "all")])


def _compare_sets() -> None:
    def pruned(primitives: str) -> float:
        return seconds(partial(search, "fizz", 11, primitives, 2, prune=True, threads=1), 3)

    baseline = pruned("output")
    print(f"fizz, work tape 2, length 11, pruned on one thread: output takes {baseline:.3f} s")
    for primitives in ADDED:
        print(f"  {pruned(primitives) / baseline:5.1f} times as long with {instruction_set(primitives)}", flush=True)


def _length_in_a_minute(target: Target) -> tuple[int, float]:
    """The last length that a search with the default settings finishes in a minute, and after how many seconds."""
    work = for_seconds(LEVIN_SEARCH.work(LEVIN_SEARCH.read_settings({"target": target, "max_length": 40})), 60)
    next(work)
    start, length, after = time.perf_counter(), 0, 0.0
    for result in work:
        if len(result.phases) > length and (now := time.perf_counter() - start) <= 60:
            length, after = len(result.phases), now
    return length, after


def _print_goals(speeds: dict[Case, Speeds], length: int, after: float) -> None:
    def times(ratios: Sequence[float], digits: int = 0) -> str:
        return " to ".join(dict.fromkeys(f"{ratio:,.{digits}f}" for ratio in (min(ratios), max(ratios)))) + "×"

    def pruned(*cases: Case) -> str:
        return times([each.over_the_c for case in cases for each in speeds[case].pruned])

    worst_census = min(each.over_the_c for case in TASKS for each in speeds[case].census)
    sharing = [each.over_one_thread for case in speeds for each in speeds[case].pruned]
    rows = (
        (f"On {thread_count(None)} cores, beside the C on one thread", "Measured", "Goal on two"),
        ("Pruned, work tape 10, length 10", pruned(ROOMY), "150×"),
        ("Pruned, indexed, work tape 2, length 11", pruned(INDEXED), "150×"),
        ("Pruned, position, length 12", pruned(POSITION), "500×"),
        ("Pruned, three typed targets, length 10", pruned(*TYPED), "150×"),
        ("Census, in its worst row", times([worst_census]), "20×"),
        ("Every core over one thread, pruned", times(sharing, 2), "1.8×"),
        ("The first eight primes: the length finished in a minute", f"{length}, in {after:.0f} s", "14"),
    )
    print()
    for what, measured, goal in rows:
        print(f"{what:<58}{measured:<18}{goal}", flush=True)
