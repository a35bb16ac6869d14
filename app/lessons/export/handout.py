"""A lesson as one HTML page that needs nothing but a browser. Each run in it has a slider."""

import base64
from collections.abc import Iterator
from dataclasses import asdict
from html import escape
from string import Template

from PySide6.QtCore import QSize

from levinscope.app.export.page import Drawing, elements_of, page
from levinscope.app.lessons.export.rehearsal import Rehearsal
from levinscope.app.ui.formulas import typeset
from levinscope.app.ui.images import image_of
from levinscope.app.ui.rich_document import FORMULA_SCALE, RichDocument
from levinscope.app.ui.theme import look
from levinscope.assets import FOLDER
from levinscope.engine.core.errors import InputError
from levinscope.engine.lessons import Scene, own_file
from levinscope.engine.lessons.lesson import MOST_LETTERS
from levinscope.engine.lessons.markdown import html_of

VIEW = QSize(1100, 600)


class Handout:
    def __init__(self, rehearsal: Rehearsal) -> None:
        self._rehearsal, self._lesson, self._sections = rehearsal, rehearsal.lesson, list[str]()

    def drawn(self) -> Iterator[int]:
        """Yields how many scenes are done."""
        for number, scene in enumerate(self._lesson.scenes, 1):
            for problem in RichDocument(scene.text, self._lesson.files, look.colours).problems:
                self._rehearsal.complain(scene, problem)
            text = html_of(scene.text[:MOST_LETTERS], _formula, self._image)
            view = "" if scene.is_text_alone else self._view(scene)
            self._sections.append(f'<section id="{number}">\n<h2>{escape(scene.title)}</h2>\n{text}{view}</section>')
            yield number

    def content(self) -> bytes:
        template = Template((FOLDER / "handout.html").read_text(encoding="utf-8"))
        filled = template.substitute(
            asdict(look.colours), title=escape(self._lesson.title), scenes="\n".join(self._sections)
        )
        return filled.encode(errors="replace")

    def _image(self, address: str, description: str) -> str:
        try:
            image = image_of(own_file(self._lesson.files, address), look.colours.ink)
        except InputError:
            return _failed(f"[{description or address}]")
        kind = "drawing" if image.follows_theme else "image"
        return f'<img class="{kind}" alt="{escape(description)}" src="{_address(image.content, image.media_type)}">'

    def _view(self, scene: Scene) -> str:
        rehearsal = self._rehearsal
        if not rehearsal.play(scene, VIEW):
            return f"<p>{_failed(rehearsal.remark)}</p>\n"
        rehearsal.settle()
        opening, name = rehearsal.step, f"{scene.state['view']}: {scene.title}"
        drawings = [
            Drawing(step, f"{name}, step {step}", elements_of(rehearsal.figure().encoded(".svg").decode()))
            for step in rehearsal.steps()
        ]
        if len(drawings) == 1:
            svg = "".join(drawings[0].elements).encode()
            shown = f'<img class="view" alt="{escape(name)}" src="{_address(svg)}">'
        else:
            player = page(drawings, name, embedded=True, opening=opening - drawings[0].tick)
            shown = (
                f'<div class="run" style="--height: {VIEW.height() / VIEW.width():.2%}">'
                f'<iframe title="{escape(name)}" sandbox="allow-scripts" srcdoc="{_quoted(player)}"></iframe></div>'
            )
        return f"<figure>{shown}<figcaption>{escape(rehearsal.remark)}</figcaption></figure>\n"


def _formula(latex: str, displayed: bool) -> str:
    try:
        formula = typeset(latex, displayed)
    except InputError:
        return _failed(f"${latex}$")
    svg = formula.svg.replace(b"currentColor", look.colours.ink.encode())
    style = f"width: {formula.width * FORMULA_SCALE:.3f}em; vertical-align: {-formula.depth * FORMULA_SCALE:.3f}em"
    return f'<img class="formula" alt="{escape(latex)}" style="{style}" src="{_address(svg)}">'


def _failed(source: str) -> str:
    return f'<code class="failed">{escape(source)}</code>'


def _address(content: bytes, media_type: str = "image/svg+xml") -> str:
    """As an <img>, an SVG runs no script and fetches nothing."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _quoted(attribute: str) -> str:
    return attribute.replace("&", "&amp;").replace('"', "&quot;")
