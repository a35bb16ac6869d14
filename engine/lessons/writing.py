"""A lesson as the text of one file, which holds its images and other files too."""

import base64
import re

from levinscope.engine.lessons.lesson import Lesson, Scene

FORMAT = 3
FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")  # at the start of a line, it opens a block of code
# A line of text that begins so would be misread, unless a dot is put before it. That goes for any dots it has, too.
NEEDS_DOT = re.compile(r"(?i)\.*+(##(\s|$)|>\s*+view\s*+:)|\.++(view\b|notes?\b|file\b|```|~~~)")


def lesson_text(lesson: Lesson) -> str:
    """Files that no scene uses are left out."""
    used = [name for name in lesson.file_names() if name in lesson.files] if lesson.files else []
    files = (f".file {name}\n{base64.encodebytes(lesson.files[name]).decode()}" for name in used)
    return "\n".join([f".format {FORMAT}\n# {lesson.title}\n", *map(_scene_text, lesson.scenes), *files])


def closes(fence: str, line: str) -> bool:
    return bool(re.fullmatch(f" {{0,3}}{fence}{fence[0]}*", line.rstrip()))


def _scene_text(scene: Scene) -> str:
    parts = [f"## {scene.title}".rstrip(), _guarded(scene.text)]
    if scene.notes:
        parts.append(f".notes\n{_guarded(scene.notes)}")
    if scene.state:
        settings = (f"{name}: {value}".rstrip() for name, value in scene.state.items() if name != "view")
        parts.append("\n".join([f".view {scene.state['view']}", *settings]))
    if scene.document is not None:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", scene.document))])
        parts.append(f"{fence}\n{scene.document.rstrip()}\n{fence}")
    return "\n\n".join(filter(None, parts)) + "\n"


def _guarded(text: str) -> str:
    """Blocks of code stay as they are. One that is never closed must not swallow the scenes after it."""
    lines, fence, opened = text.split("\n"), "", 0
    for index, line in enumerate(lines):
        if fence:
            fence = "" if closes(fence, line) else fence
        elif found := FENCE.match(line):
            fence, opened = found[0], index
        elif NEEDS_DOT.match(line):
            lines[index] = f".{line}"
    if fence:
        lines[opened:] = [f".{line}" if NEEDS_DOT.match(line) or FENCE.match(line) else line for line in lines[opened:]]
    return "\n".join(lines)
