"""How a table fits before an audience, which cannot scroll it."""

from collections.abc import Sequence
from typing import NamedTuple


class Need(NamedTuple):
    """The widths of a column: for all that it holds, and the least at which it is worth showing."""

    whole: int
    least: int
    optional: bool = False  # whether it is the first to go


def shared_widths(needs: Sequence[Need], room: int) -> list[int]:
    """0 is for a column that is left out. The optional ones go first, and then those on the right."""
    kept = list(range(len(needs)))
    while len(kept) > 1 and sum(needs[place].least for place in kept) > room:
        kept.remove(max(kept, key=lambda place: (needs[place].optional, place)))
    widths = [need.least if place in kept else 0 for place, need in enumerate(needs)]
    for place in sorted(kept, key=lambda place: needs[place].whole - needs[place].least):
        widths[place] += max(0, min(needs[place].whole - widths[place], room - sum(widths)))
    spare = max(0, room - sum(widths)) // max(1, len(kept))
    return [min(room, width + min(spare, width // 2)) for width in widths]


def whole_rows(usual: int, room: int) -> int:
    """A height for rows, near the usual one, at which no row is cut in two."""
    return round(room / max(1, room // usual)) if room >= usual else usual
