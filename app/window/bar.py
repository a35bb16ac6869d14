"""The bar across the top: the views, the current one's buttons, the speed, and its examples."""

import math
from collections.abc import Iterable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QSlider, QToolButton, QWidget

from levinscope.app.window.actions import SECTIONS, VIEWS
from levinscope.app.window.view import View
from levinscope.app.window.widgets import Note, button

SLOWEST = 0.5
NOTCHES = 4  # for each doubling
DOUBLINGS = 25
ORDER = ("reset", "reverse", "unspread", "back", "step", "spread", "play", "run", "start", "crawl", "pause", "stop")


class Bar(QFrame):
    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("bar")
        self._view: View | None = None
        self.tabs = {name: self._button(actions[name], "tab") for name in SECTIONS}
        self.pages = {name: self._button(actions[name], "page") for name in VIEWS if name not in SECTIONS}
        self.buttons = {
            name: self._button(actions[name], "primary" if name in ("step", "start") else "") for name in ORDER
        }
        self.speed = QSlider(Qt.Orientation.Horizontal)
        self.speed.setMaximum(NOTCHES * DOUBLINGS)
        self.speed.setAccessibleName("Speed")
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.setMaximumWidth(100)
        self.speed.valueChanged.connect(self._set_speed)
        self._rate = Note(align=Qt.AlignmentFlag.AlignLeft)
        self.examples = button("Examples")
        self.examples.setMenu(QMenu(self))
        self.examples.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 5, 8, 6)
        layout.setSpacing(4)
        groups: list[Iterable[QWidget]] = [self.tabs.values(), self.pages.values(), self.buttons.values(), [self.speed]]
        for group in groups:
            for part in group:
                layout.addWidget(part)
            layout.addSpacing(8)
        layout.addWidget(self._rate, 1)
        layout.addWidget(self.examples)
        for name in ("export", "present"):
            self.buttons[name] = self._button(actions[name], "")
            layout.addWidget(self.buttons[name])

    def _button(self, action: QAction, style: str) -> QToolButton:
        result = button(name=action.text())
        result.setDefaultAction(action)
        result.setObjectName(style)
        # A click means that the keys are now meant for the view, and no longer for a text field.
        result.clicked.connect(lambda: self._view and self._view.setFocus())
        return result

    def serve(self, view: View, section: str, presenting: bool) -> None:
        """While presenting, only the transport is left."""
        self._view = view
        self.examples.setVisible(bool(view.examples()) and not presenting)
        for each in (*self.tabs.values(), self.buttons["export"]):
            each.setVisible(not presenting)
        for name, each in self.pages.items():
            each.setVisible(name in SECTIONS[section] and not presenting)
        for name in ORDER:
            self.buttons[name].setVisible(name in view.buttons)
        self.speed.setVisible(view.transport is not None)
        if view.transport:
            self.speed.setValue(round(NOTCHES * math.log2(view.transport.speed / SLOWEST)))
        self._set_speed(self.speed.value())

    def change_speed(self, doublings: int) -> None:
        self.speed.setValue(self.speed.value() + NOTCHES * doublings)

    def _set_speed(self, notch: int) -> None:
        transport = self._view.transport if self._view else None
        speed = float(f"{SLOWEST * 2 ** (notch / NOTCHES):.2g}")
        if transport:
            transport.speed = speed
        self._rate.setText(f"{speed:,.10g} / s" if transport else "")
