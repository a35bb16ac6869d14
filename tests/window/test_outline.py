"""Writing a lesson in the window."""

import shutil

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel, QPlainTextEdit

from levinscope.app.shell.window import Shell
from levinscope.assets import examples
from levinscope.engine.lessons import Lesson, Scene, open_lesson, save_lesson

COUNT = {"view": "Machine", "example": "count"}
THREE = Lesson("Three", (Scene("A", "a"), Scene("B", "b", COUNT | {"clicks": "2"}), Scene("C", "c")))


def titles(user):
    return "".join(scene.title for scene in user.shell.teaching.lesson.scenes)


def row(user, index, down=0.5):
    rect = (scenes := user.shell.outline.scenes).visualItemRect(scenes.item(index))
    return QPoint(rect.left() + 40, rect.top() + round(down * rect.height()))


def press(user, text):
    button = user.shell.outline.buttons[text]
    assert button.isEnabled() and button.isVisible()
    user.click(button)


@pytest.fixture
def path(user, tmp_path):
    save_lesson(path := tmp_path / "three.lesson", THREE)
    user.will_answer(path)
    user.keys("Ctrl+O")
    user.keys("Ctrl+L")
    return path


def test_a_lesson_with_a_formula_and_a_picture_is_written_reordered_presented_and_exported(user, tmp_path):
    shell, outline, teaching = user.shell, user.shell.outline, user.shell.teaching
    Image.new("RGB", (60, 40), "#ff00ff").save(picture := tmp_path / "my [tape].png")
    user.load(".weight_count 3\nOUTPUT 0\nJUMP 0")
    user.press("step", 2)
    user.keys("Ctrl+Shift+A")
    user.type(outline.title, "Counting")
    user.press("step", 2)
    press(user, "End here")
    assert (user.tick, outline.clicks.value()) == (2, 2)
    press(user, "+ Text")
    user.type(outline.title, "Complexity")
    user.type(outline.text, r"The **least**: $K(x) = \min |p|$")
    user.will_answer(picture)
    press(user, "Picture…")
    user.type(outline.notes, "Hush")
    user.until(lambda: teaching.text.text().split() == ["The", "least:", "\ufffc", "\ufffc"])
    assert not teaching.text.problems
    user.drag(outline.scenes.viewport(), row(user, 1), row(user, 0, 0.1))
    user.will_answer(path := tmp_path / "mine.lesson")
    user.keys("Ctrl+S")
    picture.unlink()
    assert open_lesson(path) == teaching.lesson and titles(user) == "ComplexityCounting"
    assert len(open_lesson(path).files) == 1 and not shell.isWindowModified()

    user.keys("F5")
    assert shell.isFullScreen() and not outline.isVisible() and teaching.title.text() == "Complexity"
    assert not [each for each in shell.findChildren(QLabel) if each.isVisible() and "Hush" in each.text()]
    user.keys("PgDown", "PgDown", "PgDown", "PgDown", "PgDown")
    assert (teaching.title.text(), user.tick) == ("Counting", 4)
    user.keys("Esc")
    assert not [each for each in outline.findChildren(QPlainTextEdit) if each.isVisible()]

    for entry, out in (("Export the lesson as slides", "slides.pdf"), ("Export it as a handout", "handout.html")):
        user.click(shell.menuBar(), shell.menuBar().actionGeometry(shell.menus.menus["Teach"].menuAction()).center())
        user.will_answer(tmp_path / out)
        user.pick(entry)
        user.until((tmp_path / out).exists)
    slides, handout = (tmp_path / "slides.pdf").read_bytes(), (tmp_path / "handout.html").read_text()
    assert slides.count(b"/Type /Page\n") >= 2 and b"/Subtype /Image" in slides
    assert handout.index("Complexity") < handout.index("Counting") and "Hush" not in handout
    assert "data:image/png" in handout and "<iframe" in handout and "**least**" not in handout


def test_every_edit_is_undone_and_redone(user, path):
    outline, teaching, lessons = user.shell.outline, user.shell.teaching, [THREE]
    for edit in (
        lambda: user.keys("Ctrl+Down"),
        lambda: user.drag(outline.scenes.viewport(), row(user, 0), row(user, 2, 0.9)),
        lambda: user.type(outline.text, " and more words ", replace=False),
        lambda: user.type(outline.notes, "A note"),
        lambda: user.type(outline.name, "!", replace=False),
        lambda: user.type(outline.also, "Timeline"),
        lambda: (outline.clicks.setFocus(), user.keys("Up")),
        lambda: (user.press("step", 4), press(user, "Recapture")),
        lambda: press(user, "+ View"),
        lambda: (user.click(outline.scenes.viewport(), row(user, 0)), user.keys("Del")),
    ):
        edit()
        assert teaching.lesson != lessons[-1]
        lessons.append(teaching.lesson)
    changed = teaching.lesson.scenes[1]
    assert titles(user) == "CBMachine" and (changed.text, changed.notes) == ("b and more words", "A note")
    assert (changed.state["step"], changed.state["clicks"], changed.state["also"]) == ("4", "3", "Timeline")
    for keys, expected in (("Ctrl+Z", lessons[-2::-1]), ("Ctrl+Y", lessons[1:])):
        for lesson in expected:
            outline.text.setFocus()
            user.keys(keys)
            assert teaching.lesson == lesson and outline.text.text() == lesson.scenes[teaching.index].text
        assert user.shell.isWindowModified() == (keys == "Ctrl+Y")
    user.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert teaching.lesson == lessons[-5]


def test_the_last_scene_stays_and_a_file_that_is_no_picture_is_refused(user, path):
    user.keys("Del", "Del", "Del")
    assert titles(user) == "C"
    (broken := path.with_name("broken.png")).write_text("not a picture")
    user.will_answer(broken)
    press(user, "Picture…")
    assert "broken.png" in user.shell.outline.complaint.text() and user.shell.outline.text.text() == "c"


def test_an_edited_lesson_is_asked_about_and_recovered(user, path):
    shell = user.shell
    user.keys("Ctrl+Down")
    for leave in (shell.close, shell.teaching.leave, shell.editing.new, lambda: shell.documents.show(THREE, "")):
        user.will_answer("Cancel")
        leave()
        assert "lesson “Three”" in user.messages.pop() and titles(user) == "BAC" and shell.isVisible()
    for _ in range(2):
        shell.recovery.keep()
        user.until(lambda: not shell.recovery.writer.active)
    shell.recovery._held.unlock()  # as a kill would
    second = Shell()
    second.recovery.restore()
    assert second.editing.unsaved == shell.teaching.lesson and second.editing.draft.path is None
    second.shut_down()
    second.deleteLater()
    user.will_answer("Save")
    shell.teaching.leave()
    assert open_lesson(path) == THREE.moving(0, 1) and not shell.outline.isVisible()


def test_a_file_that_changed_elsewhere_is_followed_and_never_overwritten_unasked(user, path):
    save_lesson(path, THREE.without(2))
    user.until(lambda: titles(user) == "AB")
    user.keys("Ctrl+Down")
    save_lesson(path, theirs := THREE.without(0))
    user.will_answer("Cancel")
    user.keys("Ctrl+S")
    assert "changed elsewhere" in user.messages[0] and open_lesson(path) == theirs and titles(user) == "BA"
    user.will_answer("Discard")
    user.keys("Ctrl+S")
    user.until(lambda: titles(user) == "BC")
    assert not user.shell.editing.unsaved
    press(user, "Undo")
    press(user, "Save")
    assert [scene.title for scene in open_lesson(path).scenes] == ["B", "A"]


def test_a_shipped_lesson_is_edited_as_a_copy(user, tmp_path, monkeypatch):
    original = next(iter(examples("lessons").values()))
    folder = shutil.copytree(original.parent, tmp_path / "assets")
    monkeypatch.setattr("levinscope.app.lessons.editing.FOLDER", folder)
    shipped = folder / original.name
    user.will_answer(shipped)
    user.keys("Ctrl+O")
    user.keys("Ctrl+L")
    user.type(user.shell.outline.title, "Mine")
    user.will_answer(tmp_path / "copy.lesson")
    user.keys("Ctrl+S")
    assert shipped.read_bytes() == original.read_bytes()
    assert open_lesson(tmp_path / "copy.lesson").scenes[0].title == "Mine"
