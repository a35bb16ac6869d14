"""Moving through a run, for machines and nets alike: step, back, play, run, reverse and seek."""

import time
from collections.abc import Callable, Collection
from typing import Protocol

from PySide6.QtCore import QObject, QTimer, Signal

from levinscope.engine.core.jobs import Job
from levinscope.engine.core.replay import PYTHON_TICKS
from levinscope.engine.debugger.condition_search import ConditionSearch
from levinscope.engine.debugger.recordings import AnyReplay

FRAME_MS = 16
SEARCH_SECONDS = 0.03  # of each frame, for the conditions of breakpoints; drawing it takes about 0.01
LOOK_AHEAD = 1 << 24  # an endless loop is recorded this far past the cursor, and then left in peace
THE_END = 1 << 62


class Extender(Protocol):
    """Something that can lengthen a run which has ended."""

    def can_extend(self) -> bool: ...

    def extend(self) -> None: ...


class Transport(QObject):
    """The cursor never passes what is recorded. A move that would is finished as the recording grows."""

    moved = Signal()  # the cursor, or the run under it
    changed = Signal()  # anything that a button or the timeline shows

    def __init__(self, parent: QObject, breakpoints: Callable[[], Collection[int]]) -> None:
        super().__init__(parent)
        self.replay: AnyReplay | None = None
        self.tick = 0
        self.speed = 2.0
        self.playing = False
        self.on_breakpoint = False
        self.extender: Extender | None = None
        self.conditions: Callable[[], ConditionSearch | None] = lambda: None
        self._breakpoints = breakpoints  # asked anew in each frame, so that one set during a run fires
        self._goal: int | None = None
        self._stops: Callable[[], Collection[int]] | None = None  # None for a move that nothing stops
        self._place: int | None = None
        self._then: Callable[[], object] | None = None
        self._compiler: Job[int] | None = None
        self._clock = self._owed = 0.0
        self._recorder: Job[int] | None = None
        self._recorded: tuple[int, int | None] = (0, None)
        self._timer = QTimer(self, interval=FRAME_MS)
        self._timer.timeout.connect(self._frame)

    @property
    def moving(self) -> bool:
        return self._goal is not None

    @property
    def place(self) -> int:
        """Where the user left the cursor. A run that was put under it since may be too short to get there."""
        return self.tick if self._place is None else self._place

    @property
    def can_advance(self) -> bool:
        if self.replay and self.tick == self.replay.length:
            return bool(self.extender and self.extender.can_extend())
        return self.replay is not None

    @property
    def can_retreat(self) -> bool:
        return self.tick > 0

    def position(self, unit: str) -> str:
        if not (replay := self.replay):
            return ""
        length = f"{replay.length:,}" if replay.length is not None else f"over {replay.recorded:,}"
        waiting = self.moving and self.tick == replay.recorded and not replay.process.compiled
        state = "compiling… · " if waiting else "stopped at a breakpoint · " if self.on_breakpoint else ""
        return f"{state}{'forked run · ' if replay.forks else ''}{unit} {self.tick:,} of {length}"

    def load(self, replay: AnyReplay | None, in_place: bool = False) -> None:
        """`in_place` is for a run that goes as the old one did up to the cursor."""
        tick, motion = self.tick, (self._goal, self.playing)
        self.close()
        self.replay = replay
        if in_place and self.replay:
            self._goal, self.playing = motion
            self._timer.start()
        self._go(min(tick, self.replay.recorded) if in_place and self.replay else 0)

    def resume(self, replay: AnyReplay | None, tick: int) -> None:
        """Loads another run at that tick, or at its end. The cursor catches up with what is not recorded yet."""
        self.close()
        self.replay, self._place = replay, tick
        if replay and replay.length is None and tick > replay.recorded:
            self._goal, self._stops = tick, None
            self._timer.start()
        self._go(min(tick, replay.recorded) if replay else 0)

    def close(self) -> None:
        if self._recorder:
            self._recorder.stop()
        self._recorder, self._goal, self.playing = None, None, False
        self._place = self._then = None
        self._timer.stop()

    def seek(self, tick: int, then: Callable[[], object] | None = None) -> None:
        """`then` is called on getting there, or to the end, unless another move comes first."""
        recorded = self.replay.recorded if self.replay else 0
        if tick > recorded and self.can_advance:
            self._head_for(tick, None, then=then)
            return
        self._goal, self.playing, self._place, self._then = None, False, None, None
        self._go(max(0, min(tick, recorded)))
        if then:
            then()

    def step(self, count: int = 1) -> None:
        self.seek(self.tick + count)

    def run(self, also: Collection[int] = ()) -> None:
        """On to the next breakpoint, or one of the marks in `also`, or the end."""
        self._head_for(THE_END, lambda: {*self._breakpoints(), *also})

    def reverse(self, also: Collection[int] = ()) -> None:
        self._head_for(0, lambda: {*self._breakpoints(), *also})

    def play(self) -> None:
        self._clock, self._owed = time.perf_counter(), 1.0
        self._head_for(THE_END, self._breakpoints, playing=True)

    def play_or_pause(self) -> None:
        (self.pause if self.moving else self.play)()

    def pause(self) -> None:
        if self.moving:
            self._place = None
        self._halt()

    def _halt(self) -> None:
        self._goal, self.playing, self._then = None, False, None
        self.changed.emit()

    def _head_for(
        self,
        goal: int,
        stops: Callable[[], Collection[int]] | None,
        playing: bool = False,
        then: Callable[[], object] | None = None,
    ) -> None:
        if self.can_advance if goal > self.tick else self.replay:
            self._goal, self._stops, self.playing, self._place, self._then = goal, stops, playing, None, then
            self._timer.start()
            self._frame()
            self.changed.emit()

    def _frame(self) -> None:
        assert self.replay
        if (recorded := (self.replay.recorded, self.replay.length)) != self._recorded:
            self._recorded = recorded
            self.changed.emit()
        if self._goal is not None:
            (self._advance if self._goal > self.tick else self._retreat)(self.replay, self._goal)
        if self._recorder and self._recorder.error:
            error = self._recorder.error
            self.close()
            raise error
        self._keep_recording()
        if not self.moving and not self._recorder and recorded == (self.replay.recorded, self.replay.length):
            self._timer.stop()

    def _advance(self, replay: AnyReplay, goal: int) -> None:
        due = goal - self.tick
        if self.playing:
            now = time.perf_counter()
            whole, self._owed = divmod(self._owed + min(now - self._clock, 0.5) * self.speed, 1)
            self._clock, due = now, int(whole)
        hit = False
        may_extend = self._place is None and not self._then  # only the user's own moves write instructions
        if due and may_extend and self.tick == replay.length and self.extender and self.extender.can_extend():
            hit = goal == self.tick + 1  # writing an instruction is a step of its own
            self.extender.extend()
        elif (stop := min(self.tick + due, replay.recorded)) > self.tick:
            hit = self._move(replay, replay.next_hit(self._stops(), self.tick, stop) if self._stops else None, stop)
        if hit or self.tick == goal or not (self.can_advance if may_extend else self.tick != replay.length):
            then = self._then
            self._halt()
            if then:
                then()

    def _retreat(self, replay: AnyReplay, goal: int) -> None:
        marked = replay.last_hit(self._stops(), goal, self.tick - 1) if self._stops else None
        if self._move(replay, marked, goal) or self.tick == goal:
            self._halt()

    def _move(self, replay: AnyReplay, marked: int | None, stop: int) -> bool:
        """Goes to the marked tick, or else to `stop`, as far as conditions let it in this frame. True at a hit."""
        tick, met = self._searched(replay, marked or stop)
        at_mark = tick == marked
        self._go(tick, met or bool(at_mark and replay.next_hit(self._breakpoints(), tick - 1, tick)))
        return met or at_mark

    def _searched(self, replay: AnyReplay, stop: int) -> tuple[int, bool]:
        """How far toward `stop` the conditions were tested, and whether one is met there."""
        if not self._stops or not (search := self.conditions()):
            return stop, False
        if not search.compiled and not self._compiler and replay.recorded > PYTHON_TICKS:
            self._compiler = Job(search.compiling())
        tick, met, until = self.tick, False, time.perf_counter() + SEARCH_SECONDS
        while tick != stop and not met and (tick == self.tick or time.perf_counter() < until):
            tick, met = search.toward(tick, stop)
        return tick, met

    def _go(self, tick: int, on_breakpoint: bool = False) -> None:
        self.tick, self.on_breakpoint = tick, on_breakpoint
        self._keep_recording()
        self.moved.emit()
        self.changed.emit()

    def _keep_recording(self) -> None:
        replay = self.replay
        if self._recorder and self._recorder.wait(0) and not self._recorder.error:
            self._recorder = None
        if replay and not self._recorder and replay.length is None and replay.recorded < self.tick + LOOK_AHEAD // 2:
            self._recorder = Job(replay.record(self.tick + LOOK_AHEAD))
            self._timer.start()
