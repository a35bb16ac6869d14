"""What every search, lab and experiment is: typed settings in, and a typed result out, which grows as it runs.

A method states these once. Its command, form, Python function, file, checkpoint, export and scene follow from them.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from levinscope.engine.core.errors import quoted
from levinscope.engine.core.jobs import Work, for_seconds, thread_count
from levinscope.engine.core.settings import Setting, read_settings, settings_of, texts_of
from levinscope.engine.core.tables import AnyTable

S = TypeVar("S")
Json = dict[str, Any]


@dataclass(frozen=True)
class Result(Generic[S]):
    """What a method has found so far, and all that it needs to go on from there.

    A subclass adds fields of plain data, each with a default, so that `Kind(settings)` is the result before any work.
    The fields are what is saved.
    """

    settings: S
    finished: bool = field(default=False, kw_only=True)
    resumable: bool = field(default=True, kw_only=True)  # False if it comes from a file that kept too little

    def heading(self) -> str:
        """One line that says what it was run on."""
        texts = texts_of(self.settings).items()
        return " · ".join(f"{name.replace('_', ' ')} {text[:60]}" for name, text in texts if text)

    def summary(self) -> str:
        """A sentence or two on what has been found."""
        raise NotImplementedError

    def progress(self) -> float | None:
        """From 0 to 1, where that can be told."""
        return None

    def tables(self) -> Sequence[AnyTable]:
        """The main one first."""
        raise NotImplementedError

    def for_terminal(self) -> str | None:
        """What a terminal shows below the summary, where the tables would not do."""
        return None

    def found(self) -> Sequence[object]:
        """The programs or nets that the debugger can open from it. By default, those of the main table."""
        return list(self.tables()[0].leads_to())

    def derived(self) -> Json:
        """More keys for its JSON, for the sake of scripts. They are never read back."""
        return {}

    def may_end(self) -> bool:
        """Whether `seconds` may cut the work off here. If not, it goes on to its first answer."""
        return True

    def has_passed(self, settings: S) -> str:
        """How it has already gone past the limits in those settings, if it has."""
        return ""

    def obstacle_to(self, settings: S) -> str:
        """Why it cannot be resumed with those settings, if it cannot."""
        if type(settings) is not type(self.settings):
            return "it is from another method"
        if not self.resumable:
            return "an earlier version saved it, without what that needs"
        for name, each in settings_of(type(settings)).items():
            ours, theirs = getattr(self.settings, name), getattr(settings, name)
            if ours != theirs and not each.limit:
                return (
                    f"it is from other settings: {name} is {quoted(each.text(ours))}, not {quoted(each.text(theirs))}"
                )
        return self.has_passed(settings)


R = TypeVar("R", bound=Result[Any])


@dataclass(frozen=True)
class Resources:
    """What the work may use. No result depends on it."""

    threads: int = field(default_factory=lambda: thread_count(None))
    scheduler: str | None = None  # the address of a Dask cluster


@dataclass(frozen=True)
class Method(Generic[S, R]):
    command: str  # such as "slim search"; also the kind that its files name
    title: str  # of its view
    about: str  # what it does, for a command's help
    settings: type[S]
    result: type[R]
    # Goes on from a result, which may be the empty one. It yields once it has compiled, and then every few
    # hundredths of a second. Resuming from anything that it yields must end as the unbroken work does.
    run: Callable[[R, Resources], Work[R]]
    explanation: str = ""  # for its view
    examples: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by title; its view opens on the first
    walk: Callable[[S], Work[str]] | None = None  # tells the work a step at a time, for --walk
    uses_cluster: bool = False
    # Whether it resumes by doing its work again. Meanwhile it yields the result that it was given, and `seconds` wait.
    repeats_work: bool = False
    from_format_1: Callable[[Json], Json | None] | None = None  # today's JSON, or None if that is not its own
    from_other_kinds: Mapping[str, Callable[[Json], Json]] = field(default_factory=dict)  # for what it replaced

    @property
    def fields(self) -> dict[str, Setting]:
        return settings_of(self.settings)

    @property
    def first_example(self) -> Mapping[str, str]:
        return next(iter(self.examples.values()), {})

    def read_settings(self, given: Mapping[str, object]) -> S:
        return read_settings(self.settings, given)

    def work(self, settings: S, resources: Resources | None = None, earlier: R | None = None) -> Work[R]:
        """From the beginning, or from an earlier result that has no obstacle to these settings."""
        if earlier and earlier.finished and earlier.settings == settings:
            return (result for result in [earlier])
        start = replace(earlier, settings=settings, finished=False) if earlier else self.result(settings)
        work = self._to_the_end(start, resources or Resources())
        repeated = start if self.repeats_work else None
        return for_seconds(work, getattr(settings, "seconds", None), repeated, lambda result: result.may_end())

    def _to_the_end(self, result: R, resources: Resources) -> Work[R]:
        with closing(self.run(result, resources)) as work:
            for result in work:
                yield result
        yield replace(result, finished=True)


AnyResult = Result[Any]
AnyMethod = Method[Any, Any]
