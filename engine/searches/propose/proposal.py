"""What a proposer is, and what it gives."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

Terms = tuple[int, ...]


class Proposal(NamedTuple):
    """A sketch, which is a program in a small subset of Python, that prints one of the targets and goes on.

    `target` is an index into the targets that the proposer was given.
    """

    target: int
    sketch: str


# The first target is the user's sequence, and the others are derived from it. Each `next` is one slice: a fixed amount
# of work, some hundredths of a second, that never depends on a clock.
Proposer = Callable[[Sequence[Terms]], Iterator[list[Proposal]]]
