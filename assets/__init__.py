"""The examples that ship with Levinscope. A file's name is its place in the menu, then its title."""

from pathlib import Path

FOLDER = Path(__file__).parent


def examples(kind: str) -> dict[str, Path]:
    """The files in `programs`, `nets`, `lessons` or `assignments`, by name."""
    return {path.stem.partition("-")[2]: path for path in sorted((FOLDER / kind).glob("[0-9]*"))}
