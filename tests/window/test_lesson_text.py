import io

import pytest
from PIL import Image
from PySide6.QtGui import QColor

from levinscope.app.ui.formulas import typeset
from levinscope.app.ui.rich_text import RichText
from levinscope.app.ui.theme import DARK, LIGHT, look
from levinscope.engine.core.errors import InputError
from levinscope.engine.documents import document_text
from levinscope.engine.lessons import Lesson, Scene, read_lesson

SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink" viewBox="0 0 90 30">{}</svg>'
LONG = "\n\n".join(f"Paragraph {number}." for number in range(40))
MACHINE = {"view": "Machine", "example": "count"}


def png(colour):
    Image.new("RGB", (40, 30), colour).save(out := io.BytesIO(), "PNG")
    return out.getvalue()


def pixels(widget, colour):
    image = widget.grab().toImage()
    colours = Image.frombuffer("RGB", image.size().toTuple(), bytes(image.constBits()), "raw", "BGRX").getcolors(
        1 << 20
    )
    return sum(count for count, each in colours if each == QColor(colour).getRgb()[:3])


def test_formulas_and_images_are_drawn_in_either_theme(user, qtbot):
    qtbot.addWidget(text := RichText("Preview", 40, 40))
    text.resize(500, 300)
    files = {
        "a.png": png("#ff00ff"),
        "b.svg": SVG.format('<rect width="90" height="30" fill="currentColor"/>').encode(),
    }
    for colours in (DARK, LIGHT):
        look.apply(colours)
        for source, colour in (
            (r"$$\frac{K}{M}$$", colours.ink),
            ("![](a.png)", "#ff00ff"),
            ("![](b.svg)", colours.ink),
        ):
            text.show_text(source, files)
            assert (text.text(), text.problems) == ("\ufffc", [])
            assert pixels(text, colour) > 40


def test_what_cannot_be_drawn_shows_its_source_and_why(user, tmp_path):
    (tmp_path / "outside.png").write_bytes(png("#ff00ff"))
    linking = SVG.format(f'<image width="90" height="30" x:href="{tmp_path / "outside.png"}"/>').encode()
    files, teaching = {"link.svg": linking, "cut.png": png("red")[:50]}, user.shell.teaching
    for source, shown, cause in (
        (r"$\foo$", r"$\foo$", r"\foo is not known"),
        ("![a](link.svg)", "[a]", "refers to another file"),
        ("![](cut.png)", "[cut.png]", "not a whole"),
        (f"![b]({tmp_path / 'outside.png'})", "[b]", "only from its own folder"),
        (raw := f'<img src="{tmp_path / "outside.png"}">', raw, ""),
    ):
        teaching.begin(Lesson("T", (Scene("A", source),), files), None)
        assert teaching.text.text() == shown and cause in teaching.complaint.text()
        assert not pixels(teaching, "#ff00ff")


@pytest.mark.parametrize(
    "latex", [r"\frac{1", "x^", r"\left(", "x" * 1001, r"\left(" * 30 + r"\right)" * 30], ids=range(5)
)
def test_a_bad_formula_is_refused(latex):
    with pytest.raises(InputError, match="cannot be set"):
        typeset(latex, False)


def test_a_slide_takes_the_window_and_a_strip_leaves_it_to_the_view(user):
    teaching, workspace = user.shell.teaching, user.shell.workspace
    teaching.begin(Lesson("T", (Scene("A", "Alone", notes="Hush"), Scene("B", LONG, MACHINE), Scene("C"))), None)
    user.keys("F5")
    assert not workspace.isVisible() and not teaching.next.isVisible() and teaching.text.text() == "Alone"
    assert teaching.height() > 0.8 * user.shell.height() and teaching.text.document.size > user.shell.width() / 45
    user.keys("PgDown")
    user.until(lambda: workspace.height() > 0.55 * user.shell.height())
    bar = teaching.text.verticalScrollBar()
    while bar.value() < bar.maximum():
        user.keys("PgDown")
        assert teaching.index == 1 and bar.value()
    user.keys("PgDown", "Esc")
    assert teaching.index == 2 and teaching.next.isVisible() and not workspace.isVisible()
    user.press("Machine")
    assert workspace.isVisible()


def test_an_old_lesson_keeps_its_marks(user):
    user.shell.teaching.begin(read_lesson("## A\n*a* $b$\n<b>c</b>\n\n- d\n> view: Machine"), None)
    assert user.shell.teaching.text.text() == "*a* $b$ <b>c</b>\n- d"


def test_a_scene_takes_a_setting_and_results_from_the_lesson(user):
    teaching, levin = user.shell.teaching, {"view": "Levin", "target": "./t.txt", "max_length": "2"}
    teaching.begin(Lesson("T", (Scene("A", "", levin),), {"t.txt": b"7 8 9"}), None)
    user.until(lambda: user.view.result.finished)
    assert [int(word) for word in user.view.scene_settings()["target"].split(",")] == [7, 8, 9]
    saved = document_text(user.view.result, ".json")
    scenes = (Scene("A", "", {"view": "Levin", "open": "./r.json"}), Scene("B", "", levin))
    teaching.begin(Lesson("T", scenes, {"r.json": saved.encode()}), None)
    assert document_text(user.view.result, ".json") == saved and not user.view.job
    user.click(teaching.next)
    assert "'./t.txt' is neither in the lesson nor in its folder" in teaching.complaint.text()
