"""How the window looks: theme, zoom, layout, and the full-screen view for a projector."""

from PySide6.QtCore import QEvent, QObject, QSize, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from levinscope.app.frame.staging import BUTTONS, Staging
from levinscope.app.frame.workspace import Workspace
from levinscope.app.ui.preferences import preferences
from levinscope.app.ui.theme import DARK, LIGHT, look, system_colours
from levinscope.app.ui.widgets import PRESENTED, Split

ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0)
THEMES = {"light": LIGHT, "dark": DARK}
PRESENTING_ZOOM = 1.4  # at 1280 × 720
PRESENTING_ZOOMS = (1.0, 1.1, 1.25, PRESENTING_ZOOM, 1.55, 1.7)  # past the last, the window would have to scroll
EDGE = 3  # pixels


class Presenting(QObject):
    arranged = Signal()
    left = Signal()  # presenting has ended

    def __init__(self, window: QMainWindow, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        workspace.switched.connect(self._follow_workspace)
        workspace.restaged.connect(self.arrange)
        self.on = False
        self.also: list[str] = []  # the titles of more panels, which a scene speaks of
        self._staging, self._buttons_wanted = Staging(), False
        self._magnified = PRESENTING_ZOOM
        self._theme = "system"
        self._zoom = look.zoom
        self._state = window.windowState()
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.screenRemoved.connect(self.keep_on_screen)
        app.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def recall(self) -> None:
        saved = preferences()
        zoom = next((zoom for zoom in ZOOMS if str(zoom) == str(saved.value("zoom"))), 1.0)
        self._theme = str(saved.value("theme"))
        if (colours := THEMES.get(self._theme)) or zoom != 1:
            look.apply(colours, zoom)

    def toggle_theme(self) -> None:
        self.choose_theme("light" if look.colours is DARK else "dark")

    def choose_theme(self, name: str) -> None:
        """The choice is "light", "dark" or "system", and holds until the next one."""
        self._theme = name
        self._apply_theme()
        preferences().setValue("theme", name)

    def _apply_theme(self) -> None:
        look.apply(THEMES.get(self._theme) or system_colours())

    def zoom(self, direction: int) -> None:
        """0 goes back to the usual size."""
        if self.on:
            self._magnified = _next_zoom(PRESENTING_ZOOMS, self._magnified, direction) or PRESENTING_ZOOM
            self._fit(self._window.size())
        else:
            look.apply(zoom=_next_zoom(ZOOMS, look.zoom, direction) or 1.0)
            preferences().setValue("zoom", str(look.zoom))

    def reset_layout(self) -> None:
        for split in self._window.findChildren(Split):
            split.reset()

    def begin(self) -> None:
        """A clicker's start button sends F5 and Esc in turn, whatever is on screen, so F5 must never leave."""
        if not self.on:
            self.toggle()

    def takes_escape(self) -> bool:
        return self.on and not self._workspace.view.takes_escape

    @property
    def hides_buttons(self) -> bool:
        return self.on and not self._buttons_wanted and BUTTONS not in self.also

    def toggle(self) -> None:
        window, self.on = self._window, not self.on
        for part in (window.menuBar(), window.statusBar()):
            part.setVisible(not self.on)
        self._buttons_wanted = False
        if self.on:
            self._zoom, self._state, self._magnified = look.zoom, window.windowState(), PRESENTING_ZOOM
            self._fit(window.screen().size())
            window.windowHandle().installEventFilter(self)
        else:
            window.windowHandle().removeEventFilter(self)
            look.apply(zoom=self._zoom)
            self.left.emit()
        self._workspace.bring_up(self._workspace.view)
        if self.on:
            window.showFullScreen()
        else:
            window.setWindowState(self._state)

    def arrange(self) -> None:
        self._window.setProperty(PRESENTED, self.on)
        if self.on:
            self._staging.set_up(self._workspace.view, [*self.also, *[BUTTONS] * self._buttons_wanted])
        else:
            self._staging.clear()
        self.arranged.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The zoom follows the screen. The pointer at the top edge calls the buttons, until the next scene."""
        if isinstance(event, QResizeEvent):
            self._fit(event.size())
        elif isinstance(event, QMouseEvent) and event.position().y() < EDGE:
            self._call_buttons(True)
        return False

    def _call_buttons(self, wanted: bool) -> None:
        if wanted != self._buttons_wanted:
            self._buttons_wanted = wanted
            self.arrange()

    def _follow_workspace(self) -> None:
        self._buttons_wanted = False
        self.arrange()

    def _fit(self, size: QSize) -> None:
        zoom = round(self._magnified * min(size.width() / 1280, size.height() / 720), 2)
        if zoom != look.zoom:
            look.apply(zoom=zoom)

    def keep_on_screen(self) -> None:
        window, screen = self._window, QApplication.primaryScreen()
        if screen and not QApplication.screenAt(window.frameGeometry().center()):
            if self.on:
                self.toggle()
            room = screen.availableGeometry()
            window.resize(window.size().boundedTo(room.size()))
            window.move(room.topLeft())


def _next_zoom(zooms: tuple[float, ...], now: float, direction: int) -> float | None:
    larger, smaller = [zoom for zoom in zooms if zoom > now], [zoom for zoom in zooms if zoom < now]
    return [None, min(larger, default=now), max(smaller, default=now)][direction]
