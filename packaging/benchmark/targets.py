"""Random targets of the kinds that `grow` is meant for. It is shown the first two thirds of each."""

import random
from collections.abc import Callable
from itertools import accumulate


def _pattern(rng: random.Random, count: int) -> list[int]:
    period = [rng.randint(-3, 12) for _ in range(rng.randint(2, 7))]
    return [period[i % len(period)] for i in range(count)]


def _progression(rng: random.Random, count: int) -> list[int]:
    start, gap = rng.randint(-20, 60), rng.choice([-7, -3, 2, 3, 4, 6, 11, 17])
    return [start + gap * i for i in range(count)]


def _running_sum(rng: random.Random, count: int) -> list[int]:
    start, gap = rng.randint(1, 7), rng.randint(1, 5)
    return list(accumulate((start + gap * i for i in range(count - 1)), initial=rng.randint(0, 9)))


def _doubling(rng: random.Random, count: int) -> list[int]:
    start, offset = rng.choice([1, 2, 3, 4]), rng.choice([0, 0, -1, 1, 3])
    return [start * 2**i + offset for i in range(min(count, 12))]


def _fibonacci(rng: random.Random, count: int) -> list[int]:
    values, (a, b, c) = (
        [rng.randint(0, 3), rng.randint(1, 5)],
        rng.choice([(1, 1, 0), (1, 1, 0), (1, 1, 1), (1, 2, 0), (2, 1, 0)]),
    )
    while len(values) < count and a * values[-1] + b * values[-2] + c <= 10_000:
        values.append(a * values[-1] + b * values[-2] + c)
    return values


def _interleaved(rng: random.Random, count: int) -> list[int]:
    a, b = (rng.choice([_progression, _progression, _running_sum, _doubling])(rng, count // 2) for _ in "ab")
    return [value for pair in zip(a, b, strict=False) for value in pair]


KINDS: dict[str, Callable[[random.Random, int], list[int]]] = {
    "pattern": _pattern,
    "progression": _progression,
    "running sum": _running_sum,
    "doubling": _doubling,
    "Fibonacci-like": _fibonacci,
    "interleaved": _interleaved,
}
