"""A world in which a net plays one episode after another."""

from collections.abc import Iterator

from PySide6.QtCore import QTimer, Signal

from levinscope.app.ui.background import BackgroundJob
from levinscope.app.views.slim.world import WorldPicture
from levinscope.engine.core.jobs import Work
from levinscope.engine.slim.climb.changes import episodes_of
from levinscope.engine.slim.episode import Circuit, Episode, Status
from levinscope.engine.slim.moment import Moment, at_rest
from levinscope.engine.slim.net import Net
from levinscope.engine.slim.worlds import WORLDS

FRAME_MS = 40
LEAST_FRAMES = 40  # for which a net plays before a better one takes over
RESTING_FRAMES = 20  # at the end of an episode


class PlayingWorld(WorldPicture):
    """It plays only while it is seen."""

    told = Signal(str)  # how far the episode has got

    def __init__(self) -> None:
        super().__init__()
        self.net: Net | None = None
        self._next: Net | None = None
        self._episodes: Iterator[Iterator[Moment]] = iter(())
        self._steps: Iterator[Moment] = iter(())
        self._frames = self._resting = 0
        self._compiling = BackgroundJob[bool](self, lambda _: None)
        self._timer = QTimer(self, interval=FRAME_MS)
        self._timer.timeout.connect(self._advance)

    @property
    def is_wide(self) -> bool:
        """Whether the world on show fits better under a net than beside it."""
        if not self.moment or not (name := self.moment.episode.net.world):
            return False
        corners = [shape.to or (shape.x, shape.y) for shape in WORLDS[name].paint(self.moment.state.world)]
        return max(x for x, _ in corners) > 1.5 * max(y for _, y in corners)

    def play(self, net: Net, at_once: bool) -> None:
        if not self._compiling.job:
            self._compiling.begin(_compiled(net))
        self._next = net
        if at_once or not self.net:
            self._take_next()
            self.show_moment(at_rest(Circuit(net)))
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self.net = self._next = self.moment = None

    def _take_next(self) -> None:
        assert self._next
        self.net, self._next, self._frames, self._resting = self._next, None, 0, 0
        self._episodes = episodes_of(self.net)
        self._steps = next(self._episodes)

    def _advance(self) -> None:
        if self._compiling.active or not self.isVisible():
            return
        self._frames += 1
        if self._next and self._frames > LEAST_FRAMES:
            self._take_next()
        if self._resting:
            self._resting -= 1
        elif moment := next(self._steps, None):
            self.show_moment(moment)
            self.told.emit(f"step {moment.step:,}" if moment.status is Status.RUNNING else moment.sentence)
        else:
            self._steps, self._resting = next(self._episodes), RESTING_FRAMES


def _compiled(net: Net) -> Work[bool]:
    Episode(Circuit(net), ()).compile()
    yield True
