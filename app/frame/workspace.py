"""The views, of which one is shown. Each is built when it is first needed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from levinscope.app.frame.transport import Transport
from levinscope.app.frame.view import DebuggerView, View


class Page(NamedTuple):
    section: str  # its tab
    name: str
    build: Callable[[], View]
    on_demand: bool = False  # its tab takes no room until it has been opened from a menu


class Workspace(QStackedWidget):
    built = Signal(object)  # a view
    switched = Signal()
    restaged = Signal()  # a view has other panels to present
    changed = Signal()  # anything that the shell shows
    told = Signal(str)  # a passing message

    def __init__(self, pages: Sequence[Page]) -> None:
        super().__init__()
        self.pages = {page.name: page for page in pages}
        self.views: dict[str, View] = {}
        self.sections: dict[str, list[str]] = {}
        for page in pages:
            self.sections.setdefault(page.section, []).append(page.name)
        self._last_in = {section: names[0] for section, names in self.sections.items()}
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # no view may widen the window

    @property
    def view(self) -> View:
        view = self.currentWidget()
        assert isinstance(view, View)
        return view

    @property
    def page(self) -> Page:
        return next(self.pages[name] for name, view in self.views.items() if view is self.currentWidget())

    @property
    def transport(self) -> Transport | None:
        return view.transport if isinstance(view := self.currentWidget(), DebuggerView) else None

    def switch_to(self, name: str) -> View:
        if name not in self.views:
            view = self.views[name] = self.pages[name].build()
            self.addWidget(view)
            view.changed.connect(self.changed)
            view.told.connect(self.told)
            view.restaged.connect(self.restaged)
            view.view_named = self.views.get
            self.built.emit(view)
        self.bring_up(self.views[name])
        return self.view

    def enter(self, section: str) -> None:
        """A view that is named as its tab has no button but the tab."""
        self.switch_to(section if section in self.pages else self._last_in[section])

    def bring_up(self, view: View) -> None:
        if view is not self.view:
            if self.transport:
                self.transport.pause()
            view.enter()
        self.setCurrentWidget(view)
        self._last_in[self.page.section] = self.page.name
        self.switched.emit()
        view.setFocus()
        self.changed.emit()
