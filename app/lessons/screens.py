"""Decides which screen is projected and which is the speaker's, and keeps the notes off the projected one."""

from collections.abc import Sequence

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt
from PySide6.QtGui import QAction, QScreen
from PySide6.QtWidgets import QApplication, QWidget

from levinscope.app.frame.workspace import Workspace
from levinscope.app.lessons.presenting import Presenting
from levinscope.app.lessons.speaker import SpeakerWindow
from levinscope.app.lessons.teaching import Teaching
from levinscope.app.ui.preferences import preferences

MOVES = (QEvent.Type.Move, QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.WindowStateChange)


class Screens(QObject):
    """The speaker's screen is the primary one until they are swapped. No other ever gets the notes unasked."""

    def __init__(self, window: QWidget, workspace: Workspace, presenting: Presenting, teaching: Teaching) -> None:
        super().__init__(window)
        self._window, self._presenting, self._teaching = window, presenting, teaching
        self.keys: Sequence[QAction] = ()  # the commands that work in the speaker's window too
        self.speaker: SpeakerWindow | None = None
        self._own: QScreen | None = None  # the speaker's screen, for as long as this presentation has one
        self._home, self._has_moved = QByteArray(), False  # where the window was, and whether it went to a projector
        self._was_presenting = False
        workspace.changed.connect(self._follow)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.screenRemoved.connect(self._lose_screen)

    @property
    def can_show_notes(self) -> bool:
        return self._teaching.lesson is not None and (self._own is not None or not self._presenting.on)

    def begin(self) -> None:
        if not self._presenting.on:
            self.toggle()

    def toggle(self) -> None:
        if self._presenting.on:
            self._presenting.toggle()
            if self._has_moved:
                self._window.restoreGeometry(self._home)
        else:
            self._home, self._has_moved = self._window.saveGeometry(), False
            self._present()

    def swap(self) -> None:
        """The choice holds for later presentations too."""
        if self._presenting.on and self._own:
            preferences().setValue("speakers_screen", self._window.screen().name())
            self._presenting.toggle()
            self._present()

    def show_notes(self) -> None:
        if not self.speaker:
            self.speaker = SpeakerWindow(self._teaching)
            self.speaker.addActions(list(self.keys))
            self.speaker.swap.clicked.connect(self.swap)
            for each in (self.speaker, self._window):
                each.installEventFilter(self)
        self.speaker.swap.setVisible(self._own is not None)
        if self._own:
            _put(self.speaker, self._own)
            self.speaker.showFullScreen()
        else:
            self.speaker.showNormal()
        self.speaker.raise_()

    def close(self) -> None:
        if speaker := self.speaker:
            self.speaker = None
            speaker.hide()
            speaker.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A window manager may put either window anywhere, so the notes go by where the two really are."""
        if self.speaker and event.type() in MOVES:
            is_seen = self._presenting.on and self.speaker.geometry().intersects(self._window.screen().geometry())
            self.speaker.notes.setVisible(not is_seen)
        return False

    def _present(self) -> None:
        """A lesson goes to a screen that is not the speaker's, if there is one."""
        window, own = self._window, _speakers_screen()
        others = (screen for screen in (window.screen(), *QApplication.screens()) if _are_apart(screen, own))
        projector = next(others, None) if self._teaching.lesson else None
        if projector and projector is not window.screen():
            self._has_moved = True
            _put(window, projector)
        self._presenting.toggle()
        if projector:
            self._own = own
            self.show_notes()
            window.activateWindow()

    def _follow(self) -> None:
        """The notes close as presenting starts and as it stops: a lone screen may be the projector, or mirror it."""
        if self._was_presenting != self._presenting.on:
            self._was_presenting, self._own = self._presenting.on, None
            self._hide_notes()
        if not self._teaching.lesson:
            self._hide_notes()
        elif self.speaker:
            self.speaker.refresh()

    def _lose_screen(self) -> None:
        """The system is about to gather the windows on the screens that are left."""
        self._own = None
        self._hide_notes()

    def _hide_notes(self) -> None:
        if self.speaker:
            self.speaker.hide()


def _speakers_screen() -> QScreen:
    name = preferences().value("speakers_screen")
    return next((screen for screen in QApplication.screens() if screen.name() == name), QApplication.primaryScreen())


def _are_apart(one: QScreen, other: QScreen) -> bool:
    """Screens that mirror each other overlap."""
    return not one.geometry().intersects(other.geometry())


def _put(window: QWidget, screen: QScreen) -> None:
    room = screen.availableGeometry()
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.setScreen(screen)
    window.resize(window.size().boundedTo(room.size()))
    window.move(room.topLeft())
