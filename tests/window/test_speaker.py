"""The speaker's screen, with one screen here, and with two in `two_screens.py`."""

import json
import os
import subprocess
import sys
from pathlib import Path

from two_screens import LESSON, click_in


def test_it_opens_by_hand_and_follows_the_clicker(user):
    user.shell.teaching.begin(LESSON, None)
    user.keys("Ctrl+Shift+L")
    speaker = user.shell.screens.speaker
    assert speaker.isVisible() and speaker.notes.text() == "Hush" and speaker.clock.text() and speaker.elapsed.text()
    assert (speaker.next.title.text(), speaker.coming.text(), speaker.clicks.text()) == (
        "Next: B",
        "b",
        "2 clicks left",
    )
    click_in(user, speaker, "PgDown")
    assert (user.tick, speaker.clicks.text()) == (1, "1 click left")
    user.keys("PgDown", "PgDown")
    assert (speaker.now.title.text(), speaker.notes.text(), speaker.clicks.text()) == ("B", "Whisper", "The end")
    user.shell.teaching.leave()
    assert not speaker.isVisible()


def test_a_lone_screen_never_shows_notes_once_presenting_has_begun(user):
    user.shell.teaching.begin(LESSON, None)
    user.keys("Ctrl+L", "Ctrl+Shift+L")
    private = (user.shell.screens.speaker, user.shell.outline)
    assert all(each.isVisible() for each in private)
    for key in ("F5", "Ctrl+Shift+L", "Ctrl+L", "Ctrl+Shift+A", "Esc"):
        user.keys(key)
        assert not any(each.isVisible() for each in private)


def test_two_screens(tmp_path):
    """Qt takes its screens as it starts, so those tests have a process of their own."""
    screens = [
        {"name": "laptop", "x": 0, "y": 0, "width": 1440, "height": 900},
        {"name": "projector", "x": 1440, "y": 0, "width": 1280, "height": 720},
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens, "windowFrameMargins": False}))
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", Path(__file__).with_name("two_screens.py")],
        env=os.environ | {"LEVINSCOPE_TEST_PLATFORM": "offscreen:configfile=screens.json"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
