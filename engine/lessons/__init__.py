"""Lessons: scenes of Markdown text, each with the speaker's notes and perhaps the state of one view."""

from levinscope.engine.lessons.files import open_lesson, own_file, save_lesson
from levinscope.engine.lessons.lesson import FILE_MARK, FORK, Lesson, Scene, fork_settings, forks_in
from levinscope.engine.lessons.reading import is_lesson, read_lesson
from levinscope.engine.lessons.writing import FORMAT, lesson_text

SUFFIX = ".lesson"

__all__ = [
    "FILE_MARK",
    "FORK",
    "FORMAT",
    "SUFFIX",
    "Lesson",
    "Scene",
    "fork_settings",
    "forks_in",
    "is_lesson",
    "lesson_text",
    "open_lesson",
    "own_file",
    "read_lesson",
    "save_lesson",
]
