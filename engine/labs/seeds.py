"""Repeating a measurement over several seeds, on every core."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import Protocol, TypeVar

from levinscope.engine.core.jobs import in_order
from levinscope.engine.core.settings import setting

T = TypeVar("T")
Shown = TypeVar("Shown")
# The work for one seed. It yields every few hundredths of a second, no matter what, and returns what it measured.
Trial = Generator[object, None, T]


class Seeded(Protocol):
    @property
    def seed(self) -> int: ...

    @property
    def seeds(self) -> int: ...


def seeds_setting(default: int = 5) -> int:
    seeds: int = setting(default, 1, 100, "how many seeds to measure, counting up from `seed`")
    return seeds


def seeds_of(settings: Seeded) -> range:
    return range(settings.seed, settings.seed + settings.seeds)


def over_seeds(
    shown: Shown, settings: Seeded, trial: Callable[[int], Trial[T]], threads: int
) -> Generator[Shown, None, list[T]]:
    """Runs the trial for each seed, and returns the measurements in the order of the seeds.

    Meanwhile it yields `shown`, so that a lab can write `measured = yield from over_seeds(report, …)`.
    """
    measured: dict[int, T] = {}

    def slices(seed: int) -> Generator[object, None, None]:
        measured[seed] = yield from trial(seed)

    with closing(in_order(map(slices, seeds_of(settings)), threads)) as work:
        for _ in work:
            yield shown
    return [measured[seed] for seed in seeds_of(settings)]


def showing(shown: Shown, trial: Trial[T]) -> Generator[Shown, None, T]:
    """Runs one trial on this thread. Meanwhile it yields `shown`."""
    return watching(lambda: shown, trial)


def watching(so_far: Callable[[], Shown], trial: Trial[T]) -> Generator[Shown, None, T]:
    """The same, but it yields what there is `so_far`. The trial may be a whole `over_seeds`."""
    with closing(trial):
        while True:
            try:
                next(trial)
            except StopIteration as end:
                measured: T = end.value
                return measured
            yield so_far()
