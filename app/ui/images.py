"""A lesson's images: SVG, PNG, JPEG, GIF and WebP. None can make Qt read another file."""

import io
import re
from functools import lru_cache
from xml.etree import ElementTree

from PySide6.QtCore import QByteArray, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter
from PySide6.QtSvg import QSvgRenderer

from levinscope.app.ui.theme import LIGHT
from levinscope.engine.core.errors import InputError

MOST_PIXELS = 50_000_000
LONGEST_SIDE = 3840  # pixels that are kept
MOST_SVG_BYTES = 4 << 20
WITHIN = re.compile(r"#|data:image/(png|jpe?g|gif);base64,\s*+(iVBOR|/9j/|R0lG)")  # what an SVG may refer to

ElementTree.register_namespace("", "http://www.w3.org/2000/svg")
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")  # Qt knows it by this prefix


class Drawing:
    """An SVG. One that uses `currentColor` follows the theme, and any other stands on white."""

    def __init__(self, content: bytes, ink: str) -> None:
        if len(content) > MOST_SVG_BYTES:
            raise InputError(f"an SVG may take up to {MOST_SVG_BYTES >> 20} MB")
        try:
            root = ElementTree.fromstring(content)
            root.set("color", ink)
            self.content = ElementTree.tostring(root)
        except (ElementTree.ParseError, ValueError, LookupError, RecursionError) as error:
            raise InputError(f"this is not valid SVG ({error})") from error
        for element in root.iter():
            links = (link for name, link in element.attrib.items() if name.endswith("href"))
            if not element.tag.endswith("}a") and not all(map(WITHIN.match, links)):
                raise InputError("it refers to another file; embed that in the SVG")
        self._renderer = QSvgRenderer(QByteArray(self.content))
        self._renderer.setAnimationEnabled(False)
        self.size, self.media_type = QSizeF(self._renderer.defaultSize()), "image/svg+xml"
        self.follows_theme = b"currentColor" in content
        if not self._renderer.isValid() or self.size.isEmpty():
            raise InputError("this is not valid SVG, or it draws nothing")

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        if not self.follows_theme:
            painter.fillRect(rect, QColor(LIGHT.paper))
        painter.save()
        painter.setClipRect(rect, Qt.ClipOperation.IntersectClip)
        self._renderer.render(painter, rect)
        painter.restore()


class Bitmap:
    """It stands on white, as its maker saw it."""

    follows_theme = False

    def __init__(self, content: bytes) -> None:
        from PIL import Image, ImageOps

        try:
            with Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP"]) as opened:
                if opened.width * opened.height > MOST_PIXELS:
                    raise Image.DecompressionBombError
                self.content, self.media_type = content, Image.MIME[opened.format or ""]
                opened.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
                upright = ImageOps.exif_transpose(opened).convert("RGBA")
        except Image.DecompressionBombError as error:
            raise InputError(f"an image may have up to {MOST_PIXELS // 10**6} million pixels") from error
        except (OSError, ValueError, SyntaxError) as error:
            raise InputError("this is not a whole SVG, PNG, JPEG, GIF or WebP image") from error
        pixels = Image.alpha_composite(Image.new("RGBA", upright.size, LIGHT.paper), upright).tobytes()
        self._image = self._scaled = QImage(pixels, *upright.size, QImage.Format.Format_RGBX8888).copy()
        self.size = QSizeF(*upright.size)

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        image = self._image
        if painter.paintEngine().type() == QPaintEngine.Type.Raster:  # a painter alone shrinks it coarsely
            pixels = painter.deviceTransform().mapRect(rect).size().toSize()
            if self._scaled.size() != pixels:
                self._scaled = image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
            image = self._scaled
        painter.drawImage(rect, image)


@lru_cache(256)
def drawing_of(content: bytes, ink: str) -> Drawing:
    return Drawing(content, ink)


_bitmap_of = lru_cache(8)(Bitmap)


def image_of(content: bytes, ink: str) -> Drawing | Bitmap:
    is_xml = re.match(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*+<", content)
    return drawing_of(content, ink) if is_xml else _bitmap_of(content)
