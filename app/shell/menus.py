"""The menu bar, whose commands are on exactly when their actions can be done."""

from collections.abc import Collection, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QVBoxLayout

from levinscope.app.shell.actions import Action
from levinscope.app.ui.tables import RecordTable
from levinscope.app.ui.theme import look
from levinscope.engine.core.tables import words


class Menus:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self.menus: dict[str, QMenu] = {}
        self.commands: dict[str, QAction] = {}
        self._actions: list[tuple[str, Action]] = []
        self._keys: dict[str, list[str]] = {}

    def add(self, menus: Mapping[str, Sequence[Action]], checkable: Collection[str]) -> None:
        for title, actions in menus.items():
            menu = self.menus[title] = self._window.menuBar().addMenu(f"&{title}")
            for action in actions:
                command = self.commands[action.name] = menu.addAction(action.text)
                if action.name != "quit":  # macOS would move "Settings…" to the application's menu, and change its key
                    command.setMenuRole(QAction.MenuRole.NoRole)
                command.setIconText(action.short or action.text)
                command.setToolTip(f"{action.text} ({_key_names(action.keys)})" if action.keys else action.text)
                command.setCheckable(action.name in checkable)
                command.triggered.connect(lambda _=False, action=action: action.does())
                self._window.addAction(command)
                self._actions.append((title, action))

    def refresh(self) -> None:
        """Qt ignores a key that two enabled actions have, so the later one gives it up."""
        taken: set[str] = set()
        for _, action in self._actions:
            command = self.commands[action.name]
            command.setEnabled(enabled := bool(action.when()))
            keys = [key for key in action.keys.split() if key not in taken]
            if keys != self._keys.get(action.name):
                self._keys[action.name] = keys
                command.setShortcuts([QKeySequence(key) for key in keys])
            if enabled:
                taken.update(keys)

    def rename(self, name: str, text: str) -> None:
        self.commands[name].setText(text)
        self.commands[name].setIconText(text)

    def list_keys(self) -> None:
        dialog = QDialog(self._window)
        dialog.setWindowTitle("Keys")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        keys = RecordTable(
            "Keys",
            words("Menu", lambda row: row[0]),
            words("Action", lambda row: row[1], 260),
            words("Keys", lambda row: row[2], 300),
        )
        keys.show_records([(menu, each.text, _key_names(each.keys)) for menu, each in self._actions if each.keys])
        QVBoxLayout(dialog).addWidget(keys)
        dialog.resize(look.px(740), look.px(520))
        dialog.open()


def _key_names(keys: str) -> str:
    return " or ".join(QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in keys.split())
