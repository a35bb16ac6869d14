"""An environment, as its own `paint` describes it."""

from PySide6.QtCore import QRectF

from levinscope.app.ui.picture import Picture, Sketch
from levinscope.app.ui.theme import look
from levinscope.engine.slim.moment import Moment
from levinscope.engine.slim.worlds import WORLDS


class WorldPicture(Picture):
    def __init__(self) -> None:
        super().__init__("World")
        self.moment: Moment | None = None

    def show_moment(self, moment: Moment) -> None:
        self.moment = moment
        self.update()

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        if not self.moment or not (name := self.moment.episode.net.world):
            return
        shapes = list(WORLDS[name].paint(self.moment.state.world))
        corners = [(shape.x, shape.y) for shape in shapes] + [shape.to for shape in shapes if shape.to]
        columns, rows = (max(along) + 1 for along in zip(*corners, strict=True))
        size = max(1, int(min(area.width() / columns, area.height() / rows)))
        left, top = round(area.center().x() - size * columns / 2), round(area.center().y() - size * rows / 2)
        for kind, x, y, colour_name, to, width in shapes:
            first, last = (QRectF(left + a * size, top + b * size, size, size) for a, b in ((x, y), to or (x, y)))
            colour = getattr(look.colours, colour_name)
            if kind == "square":
                sketch.boxes([first.united(last)], colour)
            elif kind == "dot":
                sketch.dot(first.center(), width * size / 2, colour)
            elif kind == "line":
                sketch.line(first.center(), last.center(), colour, max(1, width * size))
            else:
                sketch.text(first.united(last), kind, colour, max(1, 0.69 * width * size), bold=not to)
