"""A lesson and its scenes. Neither ever changes: an edit gives a new lesson, so undo only keeps the old ones."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import PurePosixPath
from types import MappingProxyType
from typing import Self

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import with_line_feeds
from levinscope.engine.core.text import read_count
from levinscope.engine.lessons.markdown import images_in

FORK = re.compile(r"fork\s*[0-9]*")  # the name of a setting that forks the run
FILE_MARK = "./"  # a setting that begins so names one of the lesson's own files
MOST_SCENES = 1000
MOST_LETTERS = 20_000  # of a scene's text or notes that are drawn
MOST_FILE_BYTES = 40 << 20  # of all of a lesson's own files together


@dataclass(frozen=True)
class Scene:
    """Change one with `dataclasses.replace`. A title is one line, and blank lines around a text are dropped."""

    title: str
    text: str = ""  # Markdown
    state: Mapping[str, str] = field(default_factory=dict)  # by lower-case name; has "view", unless it is empty
    document: str | None = None  # a program or a net, as it would be saved
    notes: str = ""  # Markdown, for the speaker alone
    line: int = field(default=0, compare=False)

    def __post_init__(self) -> None:
        if (self.state or self.document is not None) and not self.state.get("view"):
            raise InputError("a scene with settings or a program needs a view", self.line)
        object.__setattr__(self, "title", _one_line(self.title))
        object.__setattr__(self, "text", _trimmed(self.text))
        object.__setattr__(self, "notes", _trimmed(self.notes))
        object.__setattr__(self, "state", MappingProxyType({name: _one_line(self.state[name]) for name in self.state}))

    @property
    def is_text_alone(self) -> bool:
        return not self.state

    def file_settings(self) -> dict[str, str]:
        """The name of the file, for each setting that stands for one."""
        return {name: file_name(text) for name, text in self.state.items() if text.startswith(FILE_MARK)}

    def file_names(self) -> list[str]:
        """Of its images, and of the files that its settings stand for."""
        return [*map(file_name, images_in(self.text) + images_in(self.notes)), *self.file_settings().values()]


@dataclass(frozen=True)
class Lesson:
    title: str
    scenes: tuple[Scene, ...] = ()
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # by name, such as "pictures/tape.svg"

    def __post_init__(self) -> None:
        if len(self.scenes) > MOST_SCENES:
            raise InputError(f"a lesson holds up to {MOST_SCENES:,} scenes")
        if sum(map(len, self.files.values())) > MOST_FILE_BYTES:
            raise InputError(f"a lesson's images and other files may take up to {MOST_FILE_BYTES >> 20} MB together")
        object.__setattr__(self, "title", _one_line(self.title) or "Lesson")
        object.__setattr__(self, "files", MappingProxyType(dict(self.files)))

    def inserting(self, index: int, scene: Scene) -> Self:
        return replace(self, scenes=(*self.scenes[:index], scene, *self.scenes[index:]))

    def replacing(self, index: int, scene: Scene) -> Self:
        return self.without(index).inserting(index, scene)

    def without(self, index: int) -> Self:
        return replace(self, scenes=(*self.scenes[:index], *self.scenes[index + 1 :]))

    def moving(self, index: int, to: int) -> Self:
        """`to` is the scene's index afterwards."""
        return self.without(index).inserting(to, self.scenes[index])

    def with_file(self, name: str, content: bytes) -> tuple[Self, str]:
        """Also gives the name that the file got, which no other file has and which needs no quoting in Markdown."""
        wanted = PurePosixPath(re.sub(r"[^\w.-]+", "-", name).strip(".") or "file")
        names = (str(wanted) if number == 1 else f"{wanted.stem}-{number}{wanted.suffix}" for number in count(1))
        free = next(each for each in names if self.files.get(each, content) == content)
        return replace(self, files={**self.files, free: content}), free

    def file_names(self) -> list[str]:
        """Of the files that its scenes use, whether it holds them or not."""
        return list(dict.fromkeys(name for scene in self.scenes for name in scene.file_names()))


def file_name(reference: str) -> str:
    """The one spelling under which a lesson holds a file: "a.png" for "./a.png"."""
    return reference if ":" in reference else posixpath.normpath(reference.replace("\\", "/"))


def fork_settings(forks: Iterable[tuple[int, str]]) -> dict[str, str]:
    """A setting for each fork, from its step and its label."""
    return {f"fork {number}": f"step {tick}: {label}" for number, (tick, label) in enumerate(forks, 1)}


def forks_in(state: Mapping[str, str]) -> list[tuple[int, str]]:
    """The step and label of each fork, in the order of the steps."""
    forks = []
    for name, text in state.items():
        if FORK.fullmatch(name):
            if not (found := re.fullmatch(r"(?i)(?:at\s)?(?:step)?([^:]+):(.+)", text)):
                raise InputError(f"write {name} as in 'step 12: cell -1 set to 5'")
            forks.append((read_count(found[1], name), found[2].strip()))
    return sorted(forks, key=lambda fork: fork[0])


def _one_line(text: str) -> str:
    return _trimmed(text).replace("\n", " ").strip()


def _trimmed(text: str) -> str:
    """The first line keeps its indent, which means something in Markdown. No text file can hold a NUL."""
    return re.sub(r"\A\s*\n", "", with_line_feeds(text).replace("\0", "\ufffd").rstrip())
