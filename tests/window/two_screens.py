"""Tests that need a laptop and a projector. `test_speaker.py` runs them."""

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from levinscope.engine.lessons import Lesson, Scene

COUNT = {"view": "Machine", "example": "count", "clicks": "2"}
LESSON = Lesson("T", (Scene("A", "a", COUNT, notes="Hush"), Scene("B", "b", notes="Whisper")))


def click_in(user, window, key):
    window.activateWindow()
    user.until(window.isActiveWindow)
    QTest.keySequence(window, QKeySequence(key))
    QApplication.processEvents()


def where(window):
    return window.isVisible() and QApplication.screenAt(window.geometry().center()).name()


@pytest.fixture
def speaker(user):
    user.shell.teaching.begin(LESSON, None)
    user.keys("F5")
    return user.shell.screens.speaker


def test_the_lesson_goes_to_the_projector_and_the_clicker_works_in_either_window(user, speaker):
    assert (where(user.shell), where(speaker)) == ("projector", "laptop")
    assert user.shell.isFullScreen() and speaker.notes.isVisible() and speaker.notes.text() == "Hush"
    for window, key, tick in ((speaker, "PgDown", 1), (user.shell, "PgDown", 2), (speaker, "PgUp", 1)):
        click_in(user, window, key)
        assert user.tick == tick
    click_in(user, speaker, "Esc")
    assert (where(user.shell), where(speaker), user.shell.isFullScreen()) == ("laptop", False, False)


def test_swapped_screens_stay_swapped(user, speaker):
    user.click(speaker.swap)
    assert (where(user.shell), where(speaker), speaker.notes.isVisible()) == ("laptop", "projector", True)
    user.keys("Esc", "F5")
    assert (where(user.shell), where(speaker), speaker.notes.isVisible()) == ("laptop", "projector", True)


def test_notes_that_are_moved_onto_the_projector_go_blank(user, speaker):
    speaker.showNormal()
    speaker.setGeometry(1000, 0, 800, 500)
    user.until(lambda: not speaker.notes.isVisible())
    speaker.setGeometry(0, 0, 800, 500)
    user.until(speaker.notes.isVisible)


@pytest.mark.parametrize("lost", [0, 1])
def test_the_notes_close_when_a_screen_goes(user, speaker, lost):
    QApplication.instance().screenRemoved.emit(QApplication.screens()[lost])
    user.keys("PgDown", "Ctrl+Shift+L")
    assert user.tick == 1 and not speaker.isVisible()
