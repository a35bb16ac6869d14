"""Colours for the labels, directives and comments of a program's text, and for its readable code."""

import keyword
import re

from PySide6.QtGui import QColor, QSyntaxHighlighter, QTextCharFormat

from levinscope.app.ui.theme import font, look
from levinscope.engine.machine.assembly import COMMENT, LABEL
from levinscope.engine.machine.directives import DIRECTIVE

PYTHON = re.compile(rf"(?P<comment>#.*)|\b({'|'.join(keyword.kwlist)})\b")


def utf16_length(text: str) -> int:
    """The length as Qt counts it, to which an emoji is two characters."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        spans = [(*comment.span(), look.colours.faint) for comment in COMMENT.finditer(text)]
        if directive := DIRECTIVE.match(text):
            if directive[1].lower() == "set":  # in a definition, // divides
                spans = [(text.index("#"), len(text), look.colours.faint)] if "#" in text else []
            spans.insert(0, (0, len(text), look.colours.label))
        elif label := LABEL.match(text):
            spans.append((*label.span(), look.colours.label))
        for start, end, colour in spans:
            first = start if text.isascii() else utf16_length(text[:start])
            self.setFormat(first, utf16_length(text[start:end]), QColor(colour))


class PythonHighlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        for found in PYTHON.finditer(text):
            style = QTextCharFormat()
            style.setForeground(QColor(look.colours.faint if found["comment"] else look.colours.label))
            if found["comment"]:  # small, so that a sentence fits the panel
                style.setFont(font(look.px(11), mono=True))
            self.setFormat(found.start(), len(found[0]), style)
