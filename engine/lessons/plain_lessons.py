"""Reads the scenes of formats 1 and 2, whose text is plain and whose settings stand on lines that begin with ">"."""

import re
from collections.abc import Iterator

from levinscope.engine.core.errors import InputError
from levinscope.engine.lessons import format_1, format_2
from levinscope.engine.lessons.lesson import Scene
from levinscope.engine.lessons.markdown import escaped


def plain_scenes(lines: list[str], start: int, version: int) -> Iterator[Scene]:
    """`start` is the index of the first scene's line."""
    sections: list[tuple[int, str, list[str], dict[str, str], list[str]]] = []
    fence = ""
    for number, raw in enumerate(lines[start:], start + 1):
        line = raw.strip()
        if fence:
            fence = "" if line == fence else fence
            sections[-1][4].append(raw if fence else "")
        elif line.startswith("## "):
            sections.append((number, line[3:].strip(), [], {}, []))
        elif opening := re.match("```+", line):
            if sections[-1][4]:
                raise InputError("a scene holds one program or net", number)
            fence = opening[0]
        elif line.startswith(">"):
            name, colon, value = (part.strip() for part in line[1:].partition(":"))
            if not colon or name.lower() in sections[-1][3]:
                raise InputError("write each setting once, as '> name: value'", number)
            sections[-1][3][name.lower()] = value
        else:
            sections[-1][2].append(line.removeprefix("\\"))
    if fence:
        raise InputError(f"the last {fence} block is never closed", sections[-1][0])
    for number, heading, sentences, state, document in sections:
        if "view" not in state:
            advice = "for Markdown and scenes of text alone, begin the file with '.format 3'"
            raise InputError(f"the scene needs a line such as '> view: Machine'; {advice}", number)
        text, saved = _as_markdown("\n".join(sentences)), "\n".join(document) if document else None
        for each in format_1.upgraded(state) if version == 1 else [state]:
            yield Scene(heading, text, format_2.upgraded(each), saved, line=number)


def _as_markdown(text: str) -> str:
    """These formats began each paragraph on the next line, with no gap. In Markdown, a last backslash does that."""
    return "\\\n".join(escaped(" ".join(paragraph.split())) for paragraph in text.strip().split("\n\n"))
