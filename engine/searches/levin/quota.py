"""How many fits a chunk has to list.

A search lists only its first fits, and listing costs far more than counting. So chunks that run at the same time tell
each other what they have counted. A chunk may still list more than is needed, and that changes no result.
"""

from collections.abc import Callable

Counts = tuple[int, int]  # of fits, and of those that generalize
Wanted = Callable[[Counts], Counts]  # given what a chunk has counted so far, how many to list; they never rise


class Quota:
    """For chunks that are numbered in the order of the tree, on any threads."""

    def __init__(self, wanted: Counts) -> None:
        self._wanted = wanted
        self._counted: dict[int, Counts] = {}  # by chunk, where that takes something off the later ones

    def wanted(self, chunk: int, counted: Counts) -> Counts:
        fits, generalizing = self._wanted
        for number, (fit, generalize) in self._counted.copy().items():
            if number < chunk:
                fits, generalizing = fits - fit, generalizing - generalize
        if (counted[0] and fits > 0) or (counted[1] and generalizing > 0):
            self._counted[chunk] = counted
        return max(0, fits), max(0, generalizing)
