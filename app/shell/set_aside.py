"""Unsaved work that a lecture has replaced. It waits here, so that no question holds up the clicker."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QTime
from PySide6.QtWidgets import QMenu

from levinscope.app.frame.view import View
from levinscope.app.frame.workspace import Workspace
from levinscope.app.ui.widgets import menu_text
from levinscope.engine.documents import Saveable


class Piece(NamedTuple):
    view: View
    content: Saveable
    name: str
    path: Path | None
    version: object
    time: str

    @property
    def title(self) -> str:
        return f"{self.name}, as it was at {self.time}"


class SetAside:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.pieces: list[Piece] = []  # the latest comes last

    def take(self, view: View) -> None:
        """Keeps the view's work, if it is unsaved. The view goes on showing it."""
        if view.modified and (content := view.content) and not any(each.content is content for each in self.pieces):
            time = QTime.currentTime().toString("HH:mm:ss")
            self.pieces.append(Piece(view, content, view.name, view.path, view.version, time))
            self._workspace.told.emit(f"Your work on {view.name} is set aside. The File menu brings it back.")

    def bring_back(self, piece: Piece | None = None) -> None:
        """The latest, unless one is given. Unsaved work that it replaces is set aside in its turn."""
        piece = piece or self.pieces[-1]
        view = piece.view
        self.take(view)
        view.show_document(piece.content)
        self.pieces = [each for each in self.pieces if each is not piece]
        view.name, view.path, view.version = piece.name, piece.path, piece.version
        view.mark_unsaved()
        self._workspace.bring_up(view)

    def list_in(self, menu: QMenu) -> None:
        menu.clear()
        for piece in reversed(self.pieces):
            action = menu.addAction(menu_text(piece.title))
            action.triggered.connect(lambda _=False, piece=piece: self.bring_back(piece))
        if not self.pieces:
            menu.addAction("Nothing is set aside").setEnabled(False)
