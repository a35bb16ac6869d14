"""The Markdown of a scene: CommonMark with tables and formulas, in which HTML is only text."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING
from urllib.parse import unquote

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

FormulaHtml = Callable[[str, bool], str]  # from its LaTeX, and whether it is displayed on a line of its own
ImageHtml = Callable[[str, str], str]  # from its address and its description


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    # As in Pandoc, "$5 or $6" is no formula.
    return parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)


def html_of(text: str, formula: FormulaHtml, image: ImageHtml) -> str:
    """The caller says what stands for a formula or an image. Nothing else in the result refers to a file."""
    parser = _parser()
    tokens = parser.parse(text)
    for opening, inline in pairwise(tokens):
        if opening.type == "paragraph_open" and _holds_only_images(inline):
            opening.attrSet("align", "center")
    for token in _flattened(tokens):
        if token.type == "image":
            token.type, token.content = "html_inline", image(_address(token), token.content)
        elif token.type in ("math_block", "math_inline_double"):
            displayed = formula(token.content.strip(), True)
            token.type, token.content = "html_inline", f'<div class="displayed" align="center">{displayed}</div>'
        elif token.type == "math_inline":
            token.type, token.content = "html_inline", formula(token.content.strip(), False)
        elif token.type in ("th_open", "td_open") and "style" in token.attrs:  # Qt would drop the cell's border
            token.attrs = {"align": str(token.attrs["style"]).removeprefix("text-align:")}
        elif token.type in ("fence", "code_block"):
            token.content = token.content.removesuffix("\n")
    return str(parser.renderer.render(tokens, parser.options, {}))


def images_in(text: str) -> list[str]:
    tokens = _parser().parse(text) if "![" in text else []
    return [_address(token) for token in _flattened(tokens) if token.type == "image"]


def escaped(line: str) -> str:
    """Markdown that shows one line of plain text as it is."""
    line = re.sub(r"[\\`*$\[<|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>+=:-]", r"\\\g<0>", line)
    return re.sub(r"^(\d+)([.)])(?!\S)", r"\1\\\2", line)


def _flattened(tokens: Sequence["Token"]) -> Iterator["Token"]:
    for token in tokens:
        yield from (token.children or ()) if token.type == "inline" else [token]


def _address(image: "Token") -> str:
    return unquote(str(image.attrs["src"]))


def _holds_only_images(inline: "Token") -> bool:
    shown = (child.type for child in inline.children or () if child.content.strip() or child.type == "image")
    return set(shown) == {"image"}
