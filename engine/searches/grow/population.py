"""What one round of annealing hands to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from levinscope.engine.core.errors import whole
from levinscope.engine.searches.grow.genome import Genome

POOL = 12


@dataclass(frozen=True)
class Attempt:
    """The program that got furthest in one chain."""

    right: int  # examples before its first mistake
    cells: tuple[int, ...]
    genome: Genome


@dataclass(frozen=True)
class Partial:
    """Where a chain ended, which may be right in many places without being right at first."""

    matches: int  # examples that it gets right, anywhere
    genome: Genome

    @property
    def promise(self) -> float:
        return self.matches - 1.2 * len(self.genome.instructions)


@dataclass(frozen=True)
class Population:
    rounds: int = 0
    pool: tuple[Attempt, ...] = ()  # the furthest first
    partials: tuple[Partial, ...] = ()

    def __post_init__(self) -> None:
        whole(self.rounds, "the number of rounds", 0, 10**15)
        whole(len(self.pool), "the size of the pool", min(1, self.rounds), POOL)
        for partial in self.partials:
            whole(partial.matches, "the number of examples that match", 0, 10**15)

    @property
    def genomes(self) -> list[Genome]:
        return [attempt.genome for attempt in self.pool] + [partial.genome for partial in self.partials]

    def after_round(self, attempts: Sequence[Attempt], partials: Sequence[Partial]) -> "Population":
        promising = sorted([*partials, *self.partials[:2]], key=lambda partial: -partial.promise)[:4]
        return Population(self.rounds + 1, self.joined_by(attempts).pool, tuple(promising))

    def joined_by(self, attempts: Sequence[Attempt]) -> "Population":
        """Keeps those that no other beats in both progress and length, and then the furthest of the rest."""
        everyone = {attempt.cells: attempt for attempt in (*self.pool, *attempts)}.values()
        ranked = sorted(everyone, key=lambda attempt: (-attempt.right, len(attempt.cells), attempt.cells))
        front = [a for i, a in enumerate(ranked) if all(len(b.cells) > len(a.cells) for b in ranked[:i])]
        front.sort(key=lambda attempt: len(attempt.cells) - 2.5 * attempt.right)
        pool = tuple({a.cells: a for a in [*ranked[:2], *front[: POOL - 4], *ranked]}.values())[:POOL]
        return replace(self, pool=pool)
