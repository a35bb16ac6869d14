"""How the window looks: theme, zoom, layout, and the full-screen view for a projector."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QWidget

from levinscope.app.frame.workspace import Workspace
from levinscope.app.ui.preferences import preferences
from levinscope.app.ui.theme import DARK, LIGHT, look, system_colours
from levinscope.app.ui.widgets import Panel, Split

ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0)
THEMES = {"light": LIGHT, "dark": DARK}
PRESENTING_ZOOM = 1.3  # at 1280 × 720


class Presenting(QObject):
    def __init__(self, window: QMainWindow, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        workspace.switched.connect(self.arrange)
        self.on = False
        self.also: list[str] = []  # the titles of more panels, which a scene speaks of
        self._hidden: list[QWidget] = []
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
        larger, smaller = [z for z in ZOOMS if z > look.zoom], [z for z in ZOOMS if z < look.zoom]
        look.apply(zoom=[1.0, min(larger, default=look.zoom), max(smaller, default=look.zoom)][direction])
        if not self.on:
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

    def toggle(self) -> None:
        window, self.on = self._window, not self.on
        for part in (window.menuBar(), window.statusBar()):
            part.setVisible(not self.on)
        if self.on:
            self._zoom, self._state, size = look.zoom, window.windowState(), window.screen().size()
            look.apply(zoom=round(PRESENTING_ZOOM * min(size.width() / 1280, size.height() / 720), 2))
        else:
            look.apply(zoom=self._zoom)
        self._workspace.bring_up(self._workspace.view)
        if self.on:
            window.showFullScreen()
        else:
            window.setWindowState(self._state)

    def arrange(self) -> None:
        """Hides whatever is not on the way from the view down to its pictures."""
        for widget in self._hidden:
            widget.show()
        view = self._workspace.view
        named = [panel for panel in view.findChildren(Panel) if panel.title.text().lower() in self.also]
        kept = [*view.shown_off(), *named] if self.on else []
        parts = (split.widget(i) for split in view.findChildren(QSplitter) for i in range(split.count()))
        self._hidden = [
            part
            for part in parts
            if kept and part and not part.isHidden() and not any(part.isAncestorOf(panel) for panel in kept)
        ]
        for widget in self._hidden:
            widget.hide()

    def keep_on_screen(self) -> None:
        window, screen = self._window, QApplication.primaryScreen()
        if screen and not QApplication.screenAt(window.frameGeometry().center()):
            if self.on:
                self.toggle()
            room = screen.availableGeometry()
            window.resize(window.size().boundedTo(room.size()))
            window.move(room.topLeft())
