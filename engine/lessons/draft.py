"""A lesson that is being edited: its history for undo and redo, and the file that it belongs to."""

from collections.abc import Hashable
from pathlib import Path
from typing import NamedTuple

from levinscope.engine.core.files import version_of
from levinscope.engine.lessons.files import save_lesson
from levinscope.engine.lessons.lesson import Lesson


class Place(NamedTuple):
    """A lesson, and the scene of it that is on show."""

    lesson: Lesson
    scene: int


class Edit(NamedTuple):
    before: Place
    after: Place


class Draft:
    """`version` is that of the file at `path`, as it was last read or written."""

    def __init__(self, lesson: Lesson, path: Path | None = None, version: object = None) -> None:
        self.lesson, self.path, self.version = lesson, path, version
        self.saved: Lesson | None = lesson
        self.done: list[Edit] = []
        self.undone: list[Edit] = []
        self._run: Hashable = None

    @property
    def modified(self) -> bool:
        return self.lesson is not self.saved and self.lesson != self.saved

    @property
    def changed_elsewhere(self) -> bool:
        return self.path is not None and version_of(self.path) not in (self.version, None)

    def edit(self, scene: int, after: Place, run: Hashable = None) -> None:
        """`scene` was on show before. Edits in a row with the same `run`, such as typed letters, are undone as one."""
        if after.lesson == self.lesson:
            return
        before = self.done.pop().before if run is not None and run == self._run else Place(self.lesson, scene)
        self.done.append(Edit(before, after))
        self.undone.clear()
        self.lesson, self._run = after.lesson, run

    def undo(self) -> Place:
        self.undone.append(self.done.pop())
        return self._go(self.undone[-1].before)

    def redo(self) -> Place:
        self.done.append(self.undone.pop())
        return self._go(self.done[-1].after)

    def save(self, path: Path) -> None:
        save_lesson(path, self.lesson)
        self.path, self.version, self.saved, self._run = path, version_of(path), self.lesson, None

    def _go(self, place: Place) -> Place:
        self.lesson, self._run = place.lesson, None
        return place
