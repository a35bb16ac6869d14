"""The toolbar across the top: the views, the current one's buttons, the speed, and its examples."""

import math
from collections.abc import Mapping

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QBoxLayout, QFrame, QMenu, QSlider, QToolButton

from levinscope.app.frame.workspace import Workspace
from levinscope.app.ui.widgets import Label, button, row

SLOWEST = 0.5
NOTCHES = 4  # for each doubling
DOUBLINGS = 25
TRANSPORT = ("reset", "reverse", "unspread", "back", "step", "spread", "play", "run", "start", "crawl", "pause", "stop")


class Toolbar(QFrame):
    def __init__(self, actions: Mapping[str, QAction], workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("toolbar")
        self._workspace = workspace
        self.tabs = {name: self._button(actions[name], "tab") for name in workspace.sections}
        pages = (name for name in workspace.pages if name not in workspace.sections)
        self.pages = {name: self._button(actions[name], "page") for name in pages}
        self.buttons = {
            name: self._button(actions[name], "primary" if name in ("step", "start") else "") for name in TRANSPORT
        }
        self.speed = QSlider(Qt.Orientation.Horizontal)
        self.speed.setMaximum(NOTCHES * DOUBLINGS)
        self.speed.setAccessibleName("Speed")
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.setMaximumWidth(100)
        self.speed.valueChanged.connect(self._set_speed)
        self._rate = Label(style="note")
        self.examples = button("Examples")
        self.examples.setMenu(QMenu(self))
        self.examples.menu().aboutToShow.connect(self._list_examples)
        self.examples.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

        self.buttons |= {name: self._button(actions[name], "") for name in ("export", "present")}
        *transport, export, present = self.buttons.values()
        self._halves = (
            row(*self.tabs.values(), *self.pages.values()),
            row(*transport, self.speed, self._rate, None, self.examples, export, present),
        )
        self._layout = QBoxLayout(QBoxLayout.Direction.LeftToRight, self)
        self._layout.setContentsMargins(8, 5, 8, 6)
        self._layout.setSpacing(10)
        for stretch, half in enumerate(self._halves):
            self._layout.addWidget(half, stretch, Qt.AlignmentFlag(0) if stretch else Qt.AlignmentFlag.AlignLeft)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):  # two rows, where one would be squeezed
            wide = sum(half.sizeHint().width() for half in self._halves) + 26 <= self.width()
            self._layout.setDirection(QBoxLayout.Direction.LeftToRight if wide else QBoxLayout.Direction.TopToBottom)
        return super().event(event)

    def _button(self, action: QAction, style: str) -> QToolButton:
        result = button(name=action.text())
        result.setDefaultAction(action)
        result.setObjectName(style)
        # A click means that the keys are now meant for the view, and no longer for a text field.
        result.clicked.connect(lambda: self._workspace.view.setFocus())
        return result

    def serve(self, presenting: bool) -> None:
        """While presenting, only the transport is left."""
        view, transport = self._workspace.view, self._workspace.transport
        self.examples.setVisible(bool(view.examples()) and not presenting)
        for each in (*self.tabs.values(), self.buttons["export"]):
            each.setVisible(not presenting)
        for page in self._workspace.pages.values():
            if page.on_demand and page.name not in self._workspace.views:
                self.tabs[page.section].hide()
        for name, each in self.pages.items():
            each.setVisible(self._workspace.pages[name].section == self._workspace.page.section and not presenting)
        for name in TRANSPORT:
            self.buttons[name].setVisible(name in view.buttons)
        self.speed.setVisible(transport is not None)
        if transport:
            self.speed.setValue(round(NOTCHES * math.log2(transport.speed / SLOWEST)))
        self._set_speed(self.speed.value())

    def change_speed(self, doublings: int) -> None:
        self.speed.setValue(self.speed.value() + NOTCHES * doublings)

    def _list_examples(self) -> None:
        menus = {"": self.examples.menu()}
        for submenu in menus[""].findChildren(QMenu):
            submenu.deleteLater()
        menus[""].clear()
        for title, show in self._workspace.view.examples().items():
            group, _, name = title.rpartition("/")
            if group not in menus:
                menus[group] = menus[""].addMenu(group)
            menus[group].addAction(name).triggered.connect(lambda _=False, show=show: show())

    def _set_speed(self, notch: int) -> None:
        transport = self._workspace.transport
        speed = float(f"{SLOWEST * 2 ** (notch / NOTCHES):.2g}")
        if transport:
            transport.speed = speed
        self._rate.setText((f"{speed / 1e6:g} M / s" if speed >= 1e6 else f"{speed:,g} / s") if transport else "")
