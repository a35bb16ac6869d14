"""The list from which a lab is chosen."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QApplication, QComboBox

from levinscope.engine.labs import TOPICS


class LabChoice(QComboBox):
    """The labs' names, under headings. Keys choose only after a pause, so that the labs on the way do not start."""

    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Lab")
        self.setModel(model := QStandardItemModel(self))
        for topic, names in TOPICS.items():
            model.appendRow(heading := QStandardItem(topic.upper()))
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            self.addItems(names)
        self.setMaxVisibleItems(self.count())
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self.chosen)
        self.activated.connect(lambda: self._pause.start(0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if self._pause.isActive():
            self._pause.start(QApplication.keyboardInputInterval())

    def show_name(self, name: str) -> None:
        self._pause.stop()
        self.setCurrentText(name)
