"""Lessons: text files of scenes, each with a few sentences and the state of one view."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import check_format
from levinscope.engine.core.text import integer, read_count
from levinscope.engine.lessons_format_1 import upgraded
from levinscope.engine.lessons_format_2 import upgraded as upgraded_from_2

SUFFIX = ".lesson"
FORMAT = 3
FORK = re.compile(r"fork\s*[0-9]*")  # the name of a setting that forks the run


@dataclass(frozen=True)
class Scene:
    title: str
    text: str
    state: dict[str, str]  # by lower-case name; always has "view"
    document: str | None = None  # a program or a net, as it would be saved
    line: int = field(default=0, compare=False)

    def __str__(self) -> str:
        # A backslash keeps a sentence from being read as anything else.
        text = re.sub(r"(?m)^(?=[^\S\n]*+[#>`\\.])", r"\\", self.text)
        parts = [f"## {self.title}", text, "\n".join(f"> {name}: {value}" for name, value in self.state.items())]
        if self.document is not None:
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", self.document))])
            parts.append(f"{fence}\n{self.document.rstrip()}\n{fence}")
        return "\n\n".join(filter(None, parts)) + "\n"


@dataclass(frozen=True)
class Lesson:
    title: str
    scenes: tuple[Scene, ...]

    def __str__(self) -> str:
        return "\n".join([f".format {FORMAT}\n# {self.title}\n", *map(str, self.scenes)])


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


def is_lesson(text: str) -> bool:
    return bool(re.search(r"(?im)^[ \t]*+>[ \t]*+view[ \t]*+:", text))


def read_lesson(text: str) -> Lesson:
    title, scenes, version = "", list[Scene](), 1
    sections: list[tuple[int, str, list[str], dict[str, str], list[str]]] = []
    fence = ""
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip()
        if fence:
            fence = "" if line == fence else fence
            sections[-1][4].append(raw if fence else "")
        elif line.startswith("## "):
            sections.append((number, line[3:].strip(), [], {}, []))
        elif not sections:
            if found := re.match(r"(?i)\.format\s+(\S+)", line):
                check_format(version := integer(found[1], number), FORMAT)
            elif line.startswith("# ") and not title:
                title = line[2:].strip()
            elif line:
                raise InputError("text must stand in a scene, which begins with '## ' and its title", number)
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
            raise InputError("the scene needs a line such as '> view: Machine'", number)
        saved = "\n".join(document) if document else None
        states = upgraded(state) if version == 1 else [state]
        states = [upgraded_from_2(each) for each in states] if version <= 2 else states
        scenes += [Scene(heading, "\n".join(sentences).strip(), each, saved, number) for each in states]
    if not scenes:
        raise InputError("a lesson needs a scene, which begins with '## ' and its title")
    return Lesson(title or "Lesson", tuple(scenes))
