import html
import random
import re

import pytest

from levinscope.engine.core.errors import InputError
from levinscope.engine.documents import open_document, read_document
from levinscope.engine.lessons import Lesson, Scene, lesson_text, open_lesson, own_file, read_lesson, save_lesson
from levinscope.engine.lessons.markdown import html_of

PIECES = [
    *("## ", "##", "# ", "> ", "view: x", ".view", ".VIEW", ".notes", ".note:", ".file a", ".format 2", ".", "..."),
    *("```", "````", "~~~", "`", "\\", "$", "$$", "*", "_", "<b>", "&amp;", "[a](b)", "![a](b)", "|", "-", "1. ", "="),
    *("\n", "\n", "\n", "\n\n", " ", "    ", "\t", "é汉", "word", "\x0c", "\u2028", ":", "+ ", "<a@b.c>", "7)"),
]


def random_text(rng):
    return "".join(rng.choices(PIECES, k=rng.randrange(25)))


def shown(text):
    return html_of(text, lambda latex, displayed: f"[{latex}|{displayed}]", lambda address, _: f"[{address}]")


def test_any_text_survives_writing_and_reading():
    rng = random.Random(1)
    views = [({}, None), ({"view": "Levin", "target": "## a: b"}, None), ({"view": "Machine"}, ".view\n```\n## x\n")]
    for _ in range(3000):
        scenes = [Scene(random_text(rng), random_text(rng), *rng.choice(views), random_text(rng)) for _ in range(2)]
        lesson = Lesson(random_text(rng), tuple(scenes))
        assert read_lesson(lesson_text(lesson)) == lesson


def test_the_text_of_older_formats_stays_plain():
    rng = random.Random(2)
    for _ in range(1000):
        paragraphs = [" ".join(random_text(rng).split()) or "x" for _ in range(3)]
        written = "\n\n".join(f"\\{paragraph}" for paragraph in paragraphs)
        text = read_lesson(f"{rng.choice(['', '.format 2'])}\n## A\n{written}\n> view: Machine").scenes[0].text
        assert shown(text) == "<p>" + "<br />\n".join(html.escape(each, quote=False) for each in paragraphs) + "</p>\n"


def test_markdown_is_not_taken_for_settings_notes_or_a_program():
    text = "> step: 3\n\n### Part\n\n```\n## not a scene\n.notes\n```\n\\sum\n... and so on"
    scene, alone = read_document(
        f".format 3\n## A\n{text}\n.view Machine\nStep: 4\n```\nSTOP\n```\n.Notes: hush\n## B"
    ).scenes
    assert scene == Scene("A", text, {"view": "Machine", "step": "4"}, "STOP\n", "hush")
    assert alone.is_text_alone


def test_formulas_are_found_and_html_stays_text():
    assert shown("$a_1*b*$, $5 or $6 <script>") == "<p>[a_1*b*|False], $5 or $6 &lt;script&gt;</p>\n"
    assert "[x|True]" in shown("$$\nx\n$$") and "<a" not in shown("[a](javascript:b)")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("## A\n```\n## B", "line 3: this ``` block is never closed"),
        ("## A\n> view: Machine", "line 3: in format 3, write '.view Machine'"),
        ("## A\n.view", "name the view"),
        ("## A\n.view Machine\nwords", "line 4: below .view"),
        ("## A\n.notes\n.notes", "line 4: a scene has one .notes"),
        ("## A\n.file a.png\n!!", "'a.png' is damaged"),
        ("## A\n" * 1001, "up to 1,000 scenes"),
    ],
    ids=range(7),
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read_lesson(f".format 3\n{text}")


def test_a_folder_is_saved_as_one_file_and_nothing_outside_it_is_read(tmp_path):
    (folder := tmp_path / "course").mkdir()
    (folder / "in").mkdir()
    for name in ("in/a b.png", "t.csv", ".hidden", "unused.png", "../outside.png"):
        (folder / name).write_bytes(name.encode() + b"\0\xff")
    (folder / "link.png").symlink_to(tmp_path / "outside.png")
    refused = [
        "../outside.png",
        "in/../../outside.png",
        str(tmp_path / "outside.png"),
        ".hidden",
        "link.png",
        "x" * 300,
    ]
    images = " ".join(f"![](<{name}>)" for name in ["./in/a b.png", *refused, "https://example.org/a.png", "%00"])
    (folder / "a.lesson").write_text(f".format 3\n## A\n{images}\n.view Climb\ntask: ./t.csv")
    lesson = open_document(folder / "a.lesson")
    assert lesson.files == {"in/a b.png": b"in/a b.png\0\xff", "t.csv": b"t.csv\0\xff"}
    with pytest.raises(InputError, match="only from its own folder"):
        own_file(lesson.files, "../outside.png")
    save_lesson(tmp_path / "sent.lesson", lesson.with_file("spare.png", b"1")[0])
    assert open_lesson(tmp_path / "sent.lesson") == lesson


def test_an_edit_leaves_the_old_lesson_as_it_was():
    a, b, c = map(Scene, "abc")
    lesson = Lesson("T", (a, b, c))
    assert lesson.moving(0, 2).scenes == (b, c, a) and lesson.replacing(1, c).without(0).scenes == (c, c)
    once, name = lesson.with_file("my (1).png", b"1")
    assert [name, once.with_file(name, b"1")[1], once.with_file(name, b"2")[1]] == [name, name, "my-1--2.png"]
    assert lesson == Lesson("T", (a, b, c))
