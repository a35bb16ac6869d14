"""LaTeX formulas as outlines, which are sharp at any size."""

import re
from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree

from levinscope.engine.core.errors import InputError, quoted

SIZE = 100  # of the type that a formula is set in
MOST_LETTERS = 1000
DEEPEST = 8  # braces within braces


class Formula(NamedTuple):
    """Its sizes are in ems. The SVG draws in `currentColor`."""

    svg: bytes
    width: float
    height: float
    depth: float  # how far it reaches below the baseline


@lru_cache(1024)
def typeset(latex: str, displayed: bool) -> Formula:
    from ziamath.config import config  # only now, since ziamath reads its font
    from ziamath.zmath import Latex

    config.svg2, config.precision = False, 2  # Qt draws no <symbol>
    try:
        _check(latex)
        math = Latex(latex, size=SIZE, inline=not displayed, margin=SIZE / 25)
        if unknown := re.search(r"\\[A-Za-z]+", " ".join(math.mathml.itertext())):
            raise InputError(f"{unknown[0]} is not known")
        svg = math.svgxml()
    except Exception as error:  # the typesetter has no error of its own, and raises whatever it runs into
        cause = str(error) if isinstance(error, InputError) else "a part of it is missing or out of place"
        raise InputError(f"the formula {quoted(latex).replace(chr(92) * 2, chr(92))} cannot be set: {cause}") from error
    _, top, width, height = map(float, svg.attrib["viewBox"].split())
    svg.set("fill", "currentColor")
    drawn = re.sub(rb'(fill|stroke)="black"', rb'\1="currentColor"', ElementTree.tostring(svg))
    return Formula(drawn, width / SIZE, height / SIZE, (top + height) / SIZE)


def _check(latex: str) -> None:
    if len(latex) > MOST_LETTERS:
        raise InputError(f"it has more than {MOST_LETTERS:,} characters")
    depth = 0
    for brace in re.findall(r"\\.|[{}]", latex):
        depth += (brace == "{") - (brace == "}")
        if depth > DEEPEST:
            raise InputError(f"its braces are nested more than {DEEPEST} deep")
        if depth < 0:
            break
    if depth:
        raise InputError("its braces do not match")
