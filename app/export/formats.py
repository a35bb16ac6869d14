"""The formats that Levinscope exports, by extension."""

from pathlib import Path

from levinscope.engine.core.errors import InputError

STILLS = (".png", ".svg", ".pdf")
ANIMATIONS = (".gif", ".html")
TABLES = (".md", ".tex", ".csv")
LESSON_FORMATS = (".pdf", ".html")
RESULT_FORMATS = STILLS + TABLES
RUN_FORMATS = STILLS + ANIMATIONS + TABLES


def suffix_of(path: Path, allowed: tuple[str, ...] = RUN_FORMATS) -> str:
    if path.suffix.lower() not in allowed:
        raise InputError(f"{path}: the name must end in one of {', '.join(allowed)}")
    return path.suffix.lower()
