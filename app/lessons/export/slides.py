"""A lesson as PDF slides: a page a scene, and more only for text that one page cannot hold."""

from collections.abc import Iterator

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPageSize, QPainter, QPdfWriter

from levinscope.app.lessons.export.rehearsal import Rehearsal
from levinscope.app.ui.picture import LEFT, RIGHT, Sketch
from levinscope.app.ui.rich_document import RichDocument
from levinscope.app.ui.theme import look
from levinscope.engine.lessons import Scene
from levinscope.engine.lessons.markdown import escaped

PAGE = QRectF(0, 0, 1280, 720)
TITLE, BODY, FOOT = QRectF(48, 18, 1184, 58), QRectF(48, 84, 1184, 602), QRectF(48, 690, 1184, 22)
ALONE, ABOVE_A_VIEW = (36, 19), (22, 17)  # the largest and smallest type
TEXT_SHARES = (0.27, 0.42)  # of the body, for text above a view: as a rule, and at most


class Slides:
    def __init__(self, rehearsal: Rehearsal) -> None:
        self._rehearsal, self._buffer, self._pages = rehearsal, QBuffer(), 0
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self._pdf = pdf = QPdfWriter(self._buffer)
        pdf.setResolution(96)
        pdf.setPageSize(QPageSize(PAGE.size() * 0.75, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        pdf.setPageMargins(QMarginsF())
        pdf.setTitle(rehearsal.lesson.title)
        pdf.setCreator("Levinscope")

    def drawn(self) -> Iterator[int]:
        """Yields how many scenes are done."""
        with QPainter(self._pdf) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            for number, scene in enumerate(self._rehearsal.lesson.scenes, 1):
                self._draw_scene(painter, scene)
                yield number

    def content(self) -> bytes:
        return bytes(self._buffer.data().data())

    def _draw_scene(self, painter: QPainter, scene: Scene) -> None:
        rehearsal, room = self._rehearsal, QRectF(BODY)
        text = RichDocument(scene.text, rehearsal.lesson.files, look.colours)
        for problem in text.problems:
            rehearsal.complain(scene, problem)
        rooms = (QSizeF(BODY.width(), BODY.height() * share) for share in TEXT_SHARES)
        if not scene.is_text_alone and any(text.fit(each, *ABOVE_A_VIEW) for each in rooms):
            self._begin_page(painter, scene.title)
            text.draw(painter, BODY)
            room.setTop(BODY.top() + text.height + 4)
        else:
            self._draw_text_alone(painter, scene, text)
            if scene.is_text_alone:
                return
            self._begin_page(painter, f"{scene.title} (continued)")
        self._draw_view(painter, scene, room.adjusted(-18, 0, 18, 0))

    def _draw_text_alone(self, painter: QPainter, scene: Scene, text: RichDocument) -> None:
        text.fit(BODY.size(), *ALONE)
        for top, bottom in text.pages(BODY.height()):
            self._begin_page(painter, f"{scene.title} (continued)" if top else scene.title)
            place = QRectF(BODY.topLeft(), QSizeF(BODY.width(), bottom - top))
            text.draw(painter, place.translated(0, max(0, BODY.height() - text.height) * 0.3), top)

    def _draw_view(self, painter: QPainter, scene: Scene, room: QRectF) -> None:
        rehearsal, sketch = self._rehearsal, Sketch(painter)
        if not rehearsal.play(scene, room.size().toSize()):
            sketch.paragraph(room, rehearsal.remark, look.colours.alarm, 20)
            return
        rehearsal.click_through()
        rehearsal.settle()
        painter.save()
        painter.translate(room.topLeft())
        rehearsal.figure().draw(painter)
        painter.restore()
        sketch.text(FOOT.adjusted(620, 0, -60, 0), rehearsal.remark, look.colours.faint, 13, RIGHT)

    def _begin_page(self, painter: QPainter, title: str) -> None:
        if self._pages:
            self._pdf.newPage()
        self._pages += 1
        sketch, colours = Sketch(painter), look.colours
        painter.fillRect(PAGE, QColor(colours.paper))
        heading = RichDocument(f"**{escaped(title)}**" if title else "", {}, colours)
        heading.fit(TITLE.size(), 34, 11)
        heading.draw(painter, TITLE.adjusted(0, max(0, TITLE.height() - heading.height) / 2, 0, 0))
        sketch.text(FOOT.adjusted(0, 0, -580, 0), self._rehearsal.lesson.title, colours.faint, 13, LEFT)
        sketch.text(FOOT, str(self._pages), colours.faint, 13, RIGHT)
