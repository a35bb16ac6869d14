import html
import json
import re
import subprocess
import sys

import pytest

from levinscope.app.lessons.export.command import START, LessonExport
from levinscope.app.ui.rich_document import RichDocument
from levinscope.app.ui.theme import LIGHT
from levinscope.engine.lessons import Lesson, Scene, save_lesson

LONG = "\n\n".join(f"Paragraph {number}." for number in range(30))
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 3"><rect width="9" height="3"/></svg>'
SCENES = (
    Scene("<i>Words</i>", "$2^n$ <script>x</script> ![](a.svg)", notes="Hush"),
    Scene("Long", LONG),
    Scene("Run", "A run.", {"view": "Machine", "step": "2"}, "OUTPUT 0\nOUTPUT 1\nOUTPUT 0\nSTOP"),
    Scene("Net", "A net.", {"view": "SLIM net", "example": "xor", "inputs": "1,0"}),
)
LESSON = Lesson("T", SCENES, {"a.svg": SVG})


def test_the_handout_has_formulas_images_sliders_and_results_and_no_notes(tmp_path):
    endless = Scene("Search", "", {"view": "Levin", "target": "fizz", "max_length": "30"})
    save_lesson(tmp_path / "a.lesson", LESSON.inserting(4, endless).inserting(5, Scene("Bad", "", {"view": "No"})))
    words = ["export", "a.lesson", "a.html", "--json", "--seconds", "2"]
    done = subprocess.run([sys.executable, *START, *words], cwd=tmp_path, capture_output=True, check=True)
    (problem,) = json.loads(done.stdout)["problems"]
    assert problem.startswith("scene 6, Bad: unknown view")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    players = [html.unescape(each) for each in re.findall('srcdoc="([^"]*)"', page)]
    frames = [json.loads(re.search("stored = (.*);", each)[1])["frames"] for each in players]
    assert [len(each) for each in frames] == [5, 13] and "show(2);" in players[0]
    assert all(len({str(runs) for _, _, runs in each}) == len(each) for each in frames)
    around = re.sub('srcdoc="[^"]*"', "", page)
    assert re.findall('<img class="([a-z]+)"[^>]* src="data:', around) == ["formula", "image", "view"]
    assert "how far it got in 2 seconds" in around and "Paragraph 29." in around
    assert not re.search("Hush|<script|<i>", around)


def test_the_window_exports_slides_and_can_be_stopped(user, tmp_path):
    user.shell.teaching.begin(LESSON, None)
    for name in ("stopped.pdf", "a.pdf"):
        user.will_answer(tmp_path / name)
        user.shell.menus.commands["slides"].trigger()
        if name == "stopped.pdf":
            user.shell.findChild(LessonExport).canceled.emit()
    user.until((tmp_path / "a.pdf").exists)
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert re.findall(rb"/MediaBox \[0 0 (\d+)\S* (\d+)", pdf) == [(b"960", b"540")] * 5
    assert b"/Subtype /Image" not in pdf and not (tmp_path / "stopped.pdf").exists()


def test_pages_hold_all_of_a_text_and_are_cut_between_lines(user):
    text = RichDocument(LONG, {}, LIGHT)
    text.lay_out(500, 20, 100)
    pages, line = text.pages(200), text.pages(35)[0][1]
    assert [top for top, _ in pages] == [0, *(bottom for _, bottom in pages[:-1])] and pages[-1][1] == text.height
    assert all(
        bottom - top <= 200 and top / line == pytest.approx(round(top / line), abs=0.02) for top, bottom in pages
    )
