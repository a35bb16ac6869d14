"""A run as one HTML page, which holds its frames as SVG and needs nothing but a browser.

Frames share most of their elements, and elements most of their markup. So the page lists each piece of markup once,
each element once as the numbers of its pieces, and each frame as the numbers of its elements. Its script joins them.
"""

import html
import json
import re
import sys
from collections.abc import Hashable, Iterable, Sequence
from string import Template
from typing import NamedTuple, TypeVar
from urllib.parse import quote

from levinscope.assets import FOLDER

T = TypeVar("T", bound=Hashable)

# Qt opens a group at each change of the painter's state, though nothing may be drawn in it, and a blank line ends it.
_EMPTY_GROUP = re.compile(r"(?:<g [^>]*>\s*</g>|<g [^>]*><g [^>]*>\s*</g>\s*</g>)\s*")
_BETWEEN_ELEMENTS = re.compile(r"(?<=</g>\n\n)")
# A cut comes where what seldom changes, such as a colour or a font, meets a place or a text.
_BETWEEN_PIECES = re.compile(r'(?=<[a-z]| (?:x|d|points|transform|font-family)=")|(?<= >)')


class Drawing(NamedTuple):
    """A frame of the page."""

    tick: int
    sentence: str
    elements: Sequence[str]  # joined, they are an SVG file


def elements_of(svg: str) -> list[str]:
    """Equal elements are one string in memory, however many frames have them."""
    return list(map(sys.intern, _BETWEEN_ELEMENTS.split(_EMPTY_GROUP.sub("", svg))))


def pieces_of(element: str) -> list[str]:
    return _BETWEEN_PIECES.split(element)


def page(drawings: Sequence[Drawing], title: str, embedded: bool = False, opening: int | None = None) -> str:
    """An `embedded` page is for use inside another: it opens on its last frame, has no margins, and takes no focus.

    `opening` is the index of another frame to open on.
    """
    elements: dict[str, int] = {}
    pieces: dict[str, int] = {}
    frames = [(tick, sentence, _runs(_numbered(drawn, elements))) for tick, sentence, drawn in drawings]
    joined = [_numbered(pieces_of(element), pieces) for element in elements]
    data = {"pieces": list(pieces), "elements": joined, "frames": frames}
    if opening is None:
        opening = len(drawings) - 1 if embedded else 0
    return Template((FOLDER / "player.html").read_text(encoding="utf-8")).substitute(
        title=html.escape(title),
        kind="embedded" if embedded else "alone",
        opening=opening,
        still=quote("".join(drawings[opening].elements), safe=" /=:,'"),  # for a browser that runs no scripts
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _numbered(items: Iterable[T], numbers: dict[T, int]) -> list[int]:
    """An item that is new gets the next number."""
    return [numbers.setdefault(item, len(numbers)) for item in items]


def _runs(numbers: Iterable[int]) -> list[list[int]]:
    """Consecutive numbers as pairs of the first and how many."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and sum(runs[-1]) == number:
            runs[-1][1] += 1
        else:
            runs.append([number, 1])
    return runs
