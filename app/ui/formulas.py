"""LaTeX formulas as outlines, which are sharp at any size."""

import re
from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree

from levinscope.engine.core.errors import InputError, quoted

SIZE = 100  # of the type that a formula is set in
MOST_LETTERS = 1000
MOST_EFFORT = 4000  # see `_effort`
TEXT = re.compile(r"\\text[a-z]*\s*\{[^{}]*\}")
IN_TEXT = {"<": "&lt;", "\\&": "&amp;", "\\%": "%", "\\_": "_", "\\#": "#", "\\$": "$"}  # ziamath passes it on as XML


class Formula(NamedTuple):
    """Its sizes are in ems. The SVG draws in `currentColor`."""

    svg: bytes
    width: float
    height: float
    depth: float  # how far it reaches below the baseline
    effort: int  # of setting it


@lru_cache(1024)
def typeset(latex: str, displayed: bool) -> Formula:
    from ziamath.config import config  # only now, since ziamath reads its font
    from ziamath.tex import tex2mml
    from ziamath.zmath import Math

    config.svg2, config.precision = False, 2  # Qt draws no <symbol>
    try:
        _check(latex)
        mathml = tex2mml(TEXT.sub(_as_xml, latex), inline=not displayed)
        if (effort := _effort(mathml)) > MOST_EFFORT:
            raise InputError("it is nested too deeply")
        math = Math(mathml, size=SIZE, margin=SIZE / 25)
        if unknown := re.search(r"\\[A-Za-z]+", " ".join(math.mathml.itertext())):
            raise InputError(f"{unknown[0]} is not known")
        svg = math.svgxml()
    except Exception as error:  # the typesetter has no error of its own, and raises whatever it runs into
        cause = str(error) if isinstance(error, InputError) else "a part of it is missing or out of place"
        raise InputError(f"the formula {quoted(latex).replace(chr(92) * 2, chr(92))} cannot be set: {cause}") from error
    _, top, width, height = map(float, svg.attrib["viewBox"].split())
    svg.set("fill", "currentColor")
    drawn = re.sub(rb'(fill|stroke)="black"', rb'\1="currentColor"', ElementTree.tostring(svg))
    return Formula(drawn, width / SIZE, height / SIZE, (top + height) / SIZE, effort)


def _check(latex: str) -> None:
    if len(latex) > MOST_LETTERS:
        raise InputError(f"it has more than {MOST_LETTERS:,} characters")
    if re.search(r"\\(def|(re)?newcommand|newenvironment)(?![A-Za-z])", latex):
        raise InputError("a formula cannot define commands")
    signs = re.findall(r"\\.|[{}]", latex)
    if signs.count("{") != signs.count("}"):
        raise InputError("its braces do not match")


def _as_xml(text: re.Match[str]) -> str:
    return re.sub(r"<|\\.", lambda sign: IN_TEXT.get(sign[0], sign[0]), text[0])


def _effort(mathml: str) -> int:
    """ziamath lays out each row twice, so an element costs twice as much for each row that it is in."""
    effort = depth = 0
    for closing, name, empty in re.findall(r"<(/?)(\w+)[^>]*?(/?)>", mathml):
        effort += 0 if closing else 2**depth
        if name in ("mrow", "mtd") and not empty:
            depth += -1 if closing else 1
    return effort
