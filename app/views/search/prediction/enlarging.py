"""A picture that is meant to be read from the back of a hall."""

from PySide6.QtCore import QSizeF

from levinscope.app.ui.picture import Picture


class Enlarging(Picture):
    """Where it has more room than `usual`, it grows to fill that, whatever the zoom."""

    usual: QSizeF

    @property
    def zoom(self) -> float:
        return max(super().zoom, min(self.width() / self.usual.width(), self.height() / self.usual.height()))
