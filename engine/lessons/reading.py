"""Reads the text of a lesson. docs/lessons.md describes it."""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.files import check_format, with_line_feeds
from levinscope.engine.core.text import integer
from levinscope.engine.lessons.lesson import MOST_SCENES, Lesson, Scene, file_name
from levinscope.engine.lessons.plain_lessons import plain_scenes
from levinscope.engine.lessons.writing import FENCE, FORMAT, NEEDS_DOT, closes

MARK = re.compile(r"(?i)(##(?!\S)|\.(?:view|notes?|file)\b:?)(.*)")
OLD_VIEW = r"[ \t]*+>[ \t]*+view[ \t]*+:"
MOST_LINES = 2_000_000


@dataclass
class Part:
    """What follows one mark, up to the next."""

    mark: str  # "##", ".notes", ".view" or ".file"
    rest: str  # of the mark's own line
    line: int
    lines: list[str] = field(default_factory=list)


def is_lesson(text: str) -> bool:
    has_scenes = re.match(r"(?i)\s*+\.format\s+([3-9]|\d\d)", text) and re.search(r"(?m)^##\s", text)
    return bool(has_scenes or re.search(f"(?im)^{OLD_VIEW}", text))


def read_lesson(text: str) -> Lesson:
    """Only the files that the text itself holds come with it; `open_lesson` adds those in its folder."""
    if text.count("\n") > MOST_LINES:
        raise InputError(f"a lesson has up to {MOST_LINES:,} lines")
    lines = with_line_feeds(text).split("\n")
    title, version, start = _head(lines)
    if version < FORMAT:
        return Lesson(title, tuple(plain_scenes(lines, start, version)))
    groups, files = list[dict[str, Part]](), dict[str, bytes]()
    for part in _parts(lines, start):
        if part.mark == ".file":
            if file_name(part.rest) in files:
                raise InputError(f"the lesson holds {quoted(part.rest)} twice", part.line)
            files[file_name(part.rest)] = _content(part)
        elif part.mark == "##":
            groups.append({part.mark: part})
            if len(groups) > MOST_SCENES:
                break  # Lesson refuses it
        elif groups[-1].setdefault(part.mark, part) is not part:
            raise InputError(f"a scene has one {part.mark}; a new scene begins with '## '", part.line)
    return Lesson(title, tuple(map(_scene, groups)), files)


def _head(lines: list[str]) -> tuple[str, int, int]:
    """The title, the format, and the index of the first scene's line."""
    title, version = "", 1
    for index, line in enumerate(map(str.strip, lines)):
        if line.startswith("## ") or (version == FORMAT and line == "##"):
            lines[index] = line
            return title, version, index
        if found := re.match(r"(?i)\.format\s+(\S+)", line):
            check_format(version := integer(found[1], index + 1), FORMAT)
        elif line.startswith("# ") and not title:
            title = line[2:].strip()
        elif line:
            raise InputError("text must stand in a scene, which begins with '## ' and its title", index + 1)
    raise InputError("a lesson needs a scene, which begins with '## ' and its title")


def _parts(lines: list[str], start: int) -> Iterator[Part]:
    """A mark in a block of code is no mark."""
    part, fence, opened = Part("##", lines[start][2:].strip(), start + 1), "", 0
    for number, line in enumerate(lines[start + 1 :], start + 2):
        if fence:
            fence = "" if closes(fence, line) else fence
        elif found := MARK.match(line):
            yield part
            mark = found[1].lower().rstrip(":")
            part = Part(".notes" if mark == ".note" else mark, found[2].strip(), number)
            continue
        elif found := FENCE.match(line):
            fence, opened = found[0], number
        elif line.startswith(">") and re.match(OLD_VIEW, line, re.IGNORECASE):
            raise InputError(f"in format {FORMAT}, write '.view Machine', and below it settings without '>'", number)
        elif line.startswith(".") and NEEDS_DOT.match(line):
            line = line[1:]
        part.lines.append(line)
    if fence:
        raise InputError(f"this {fence} block is never closed", opened)
    yield part


def _scene(parts: dict[str, Part]) -> Scene:
    heading, notes = parts["##"], parts.get(".notes")
    state, document = _view(parts[".view"]) if ".view" in parts else ({}, None)
    said = "\n".join([notes.rest, *notes.lines]) if notes else ""
    return Scene(heading.rest, "\n".join(heading.lines), state, document, said, heading.line)


def _view(part: Part) -> tuple[dict[str, str], str | None]:
    """The settings, and the program or net."""
    if not part.rest:
        raise InputError("name the view, as in '.view Machine'", part.line)
    state, fence = {"view": part.rest}, ""
    document: list[str] | None = None
    for number, line in enumerate(part.lines, part.line + 1):
        if fence and document is not None:
            fence = "" if closes(fence, line) else fence
            document.append(line if fence else "")
        elif found := FENCE.match(line):
            if document is not None:
                raise InputError("a scene holds one program or net", number)
            fence, document = found[0], []
        elif line.strip():
            name, colon, value = (each.strip() for each in line.partition(":"))
            if not colon or name.lower() in state:
                raise InputError("below .view, write each setting once, as 'name: value'; text goes above it", number)
            state[name.lower()] = value
    return state, None if document is None else "\n".join(document)


def _content(part: Part) -> bytes:
    try:
        return base64.b64decode("".join(map(str.strip, part.lines)), validate=True)
    except ValueError:
        raise InputError(f"the lesson's copy of {quoted(part.rest)} is damaged: it is not Base64", part.line) from None
