"""Exporting a run: what each format takes, checked before any work is done."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from levinscope.app.export import text
from levinscope.engine.errors import InputError, whole
from levinscope.engine.files import write_file
from levinscope.engine.jobs import Work
from levinscope.engine.machine.run import Run
from levinscope.engine.machine.tasks import Task
from levinscope.engine.replay import Replay
from levinscope.engine.slim.episode import Episode

FORMATS = (".png", ".svg", ".pdf", ".gif", ".html", ".md", ".tex", ".csv")
MOST_STEPS = {".gif": 600, ".html": 600, ".csv": 100_000}


def suffix_of(path: Path, allowed: tuple[str, ...] = FORMATS) -> str:
    if path.suffix.lower() not in allowed:
        raise InputError(f"{path}: the name must end in one of {', '.join(allowed)}")
    return path.suffix.lower()


def steps_for(suffix: str, replay: Replay[Any], first: int | None, last: int | None) -> range:
    first = whole(first or 0, "the first step", 0, replay.recorded)
    stop = replay.recorded if last is None else whole(last, "the step to stop at", first, replay.recorded)
    if (most := MOST_STEPS.get(suffix)) and (stop - first > most or (last is None and replay.length is None)):
        length = f"{replay.length:,}" if replay.length is not None else f"over {replay.recorded:,}"
        raise InputError(f"the run has {length} steps, and {suffix} takes {most:,} at most: give a range, from and to")
    return range(first, stop + 1)


class Export:
    """`drawn` must run on the window's thread, a slice at a time. `written` may then run on any."""

    def __init__(
        self, path: Path, process: Run | Episode, replay: Replay[Any], steps: range, task: Task | None
    ) -> None:
        self.path, self.suffix = path, suffix_of(path)
        self._process, self._replay, self._steps, self._task = process, replay, steps, task
        self._encoded: Work[bytes | None]

    def drawn(self) -> Iterator[float]:
        """Yields how much is done."""
        if self.suffix in text.WRITERS:
            table = text.listing(self._process)
            for table in text.trace(self._process, self._replay, self._steps) if self.suffix == ".csv" else ():
                yield len(table.rows) / len(self._steps)
            self._encoded = (text.WRITERS[self.suffix](table).encode() for _ in [0])
            return
        from levinscope.app.export import film

        stage, frames = film.Stage(self._process, self._replay, self._task), []
        if self.suffix not in film.FILMS:
            stage.go_to(self._steps[-1])
            self._encoded = (data for data in [stage.sheet.encoded(self.suffix)])
            return
        for tick in self._steps:
            frames.append(stage.frame(tick))
            yield len(frames) / len(self._steps)
        self._encoded = (film.as_gif if self.suffix == ".gif" else film.as_html)(frames, self.path.stem)

    def written(self) -> Work[bool]:
        for data in self._encoded:
            yield False  # a stop comes before the file is touched
            if data:
                write_file(self.path, data)
        yield True
