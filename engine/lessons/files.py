"""Opens and saves a lesson together with its own files."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.files import MOST_BYTES, naming, read_bytes, read_text, write_file
from levinscope.engine.lessons.lesson import MOST_FILE_BYTES, Lesson, file_name
from levinscope.engine.lessons.reading import read_lesson
from levinscope.engine.lessons.writing import lesson_text


def open_lesson(path: Path) -> Lesson:
    with naming(path):
        return with_folder(read_lesson(read_text(path)), path.parent)


def with_folder(lesson: Lesson, folder: Path) -> Lesson:
    """Takes in the files that the lesson names and does not hold. A scene whose file is missing says so when shown."""
    folder = folder.resolve()
    for name in lesson.file_names():
        if name in lesson.files or not _is_own(name):
            continue
        path = Path(os.path.realpath(folder / name))  # a link may lead out of the folder
        if path.is_relative_to(folder) and os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a long name)
            with naming(Path(name)):
                lesson = replace(lesson, files={**lesson.files, name: read_bytes(path, MOST_FILE_BYTES)})
    return lesson


def save_lesson(path: Path, lesson: Lesson) -> None:
    """Writes one file that holds everything. What would not open again is refused, and the old file stays."""
    with naming(path):
        if not lesson.scenes:
            raise InputError("a lesson needs a scene")
        text = lesson_text(lesson)
        if len(text.encode(errors="backslashreplace")) > MOST_BYTES:
            raise InputError(f"a lesson may take up to {MOST_BYTES >> 20} MB")
        read_lesson(text)
    write_file(path, text)


def own_file(files: Mapping[str, bytes], reference: str) -> bytes:
    """The content of one of a lesson's `files`, or an error that says why it has none."""
    name = file_name(reference)
    if not _is_own(name):
        raise InputError(f"{quoted(reference)} is not used: a lesson takes files only from its own folder")
    if name not in files:
        raise InputError(f"{quoted(reference)} is neither in the lesson nor in its folder")
    return files[name]


def _is_own(name: str) -> bool:
    """It is no URL and no hidden file, and stays in the folder."""
    return name.isprintable() and ":" not in name and all(part and part[0] != "." for part in name.split("/"))
