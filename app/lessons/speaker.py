"""The window that only the speaker sees: the notes, the next scene, the clicks that are left, and a clock."""

import time
from functools import partial

from PySide6.QtCore import Qt, QTime, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from levinscope.app.lessons.scene_list import summary
from levinscope.app.lessons.teaching import Teaching
from levinscope.app.ui.rich_text import RichText
from levinscope.app.ui.widgets import Label, Panel, Split, button, row
from levinscope.engine.core.text import counted
from levinscope.engine.lessons import Lesson


class SpeakerWindow(QWidget):
    """It has no parent, so that no window manager keeps it above the projected window, or moves it along."""

    def __init__(self, teaching: Teaching) -> None:
        super().__init__()
        self.setWindowTitle("Speaker's screen – Levinscope")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._teaching, self._began = teaching, time.monotonic()
        self._shown: tuple[Lesson | None, int] = None, -1
        self.notes, self.coming = RichText("Notes", 24, 15), RichText("The next scene's text", 15, 10)
        self.clicks, self.clock, self.elapsed = Label(), Label(), Label()
        self.now, self.next = Panel("", self.notes), Panel("", self.coming)
        for panel in (self.now, self.next):
            panel.title.setMinimumWidth(1)  # so that a long title cannot widen the window
        self.swap = button("Swap screens", name="Project on this screen, and keep the notes on the other")
        self.restart = button("From 0:00", self.start_clock, "Count the time from now")
        layout = QVBoxLayout(self)
        layout.addWidget(row(self.clicks, None, self.elapsed, self.restart, None, self.clock))
        layout.addWidget(Split(True, (self.now, 600), (self.next, 400)), 1)
        turns = (button(text, partial(teaching.click, way)) for text, way in (("◀ Back", -1), ("Onward ▶", 1)))
        layout.addWidget(row(*turns, None, self.swap))
        for label in (self.clicks, self.clock, self.elapsed):
            label.setStyleSheet("font-size: 30px; font-weight: bold")
        self._ticker = QTimer(self, interval=500)
        self._ticker.timeout.connect(self._show_time)
        self.resize(900, 560)

    def start_clock(self) -> None:
        self._began = time.monotonic()
        self._show_time()

    def refresh(self) -> None:
        if self.isHidden():
            return
        teaching = self._teaching
        lesson, index, left = teaching.lesson, teaching.index, teaching.clicks_left
        is_last = not lesson or index + 1 == len(lesson.scenes)
        self.clicks.setText(f"{counted(left, 'click')} left" if left else "The end" if is_last else "No clicks left")
        if lesson and (self._shown[0] is not lesson or self._shown[1] != index):
            self._shown, scene = (lesson, index), lesson.scenes[index]
            self.now.title.setText(scene.title)
            self.now.note.setText(f"{index + 1} of {len(lesson.scenes)}")
            self.notes.show_text(scene.notes or "*This scene has no notes.*", lesson.files)
            coming = None if is_last else lesson.scenes[index + 1]
            self.next.title.setText(f"Next: {coming.title}" if coming else "This is the last scene")
            self.next.note.setText(summary(coming) if coming else "")
            self.coming.show_text(coming.text if coming else "", lesson.files)
            self.notes.scroll_to_top()
            self.coming.scroll_to_top()

    def showEvent(self, event: QShowEvent) -> None:
        self._ticker.start()
        self._show_time()
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ticker.stop()

    def _show_time(self) -> None:
        minutes, seconds = divmod(int(time.monotonic() - self._began), 60)
        self.elapsed.setText(f"{minutes}:{seconds:02}")
        self.clock.setText(QTime.currentTime().toString("HH:mm"))
