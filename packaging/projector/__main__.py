"""Saves a picture of every scene, with contact sheets, and lists the faults in each.

PYTHONPATH=packaging uv run python -m projector LESSON FOLDER
"""

import argparse
import math
import os
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter

from levinscope.app.cli.export import start_qt
from levinscope.app.lessons.presenting import THEMES
from levinscope.app.shell.launch import application
from levinscope.app.shell.window import Shell
from levinscope.app.ui.theme import look
from levinscope.assets import examples
from levinscope.engine.lessons import Lesson, open_lesson
from projector.faults import faults_in
from projector.hall import SIZES, Hall

ACROSS, ON_A_SHEET = 3, 12
WIDTH, HEIGHT, GAP = 640, 360, 8
LOOKS = {f"{size[1]}-{theme}": (size, colours) for size, (theme, colours) in product(SIZES, THEMES.items())}


def save_sheets(pictures: list[QImage], stem: Path) -> None:
    for first in range(0, len(pictures), ON_A_SHEET):
        some = pictures[first : first + ON_A_SHEET]
        rows = math.ceil(len(some) / ACROSS)
        sheet = QImage(ACROSS * (WIDTH + GAP), rows * (HEIGHT + GAP), QImage.Format.Format_RGB32)
        sheet.fill(Qt.GlobalColor.darkGray)
        with QPainter(sheet) as painter:
            for place, picture in enumerate(some):
                row, column = divmod(place, ACROSS)
                painter.drawImage(QRect(column * (WIDTH + GAP), row * (HEIGHT + GAP), WIDTH, HEIGHT), picture)
        sheet.save(f"{stem}-{first // ON_A_SHEET + 1}.png")


def photograph(hall: Hall, lesson: Lesson, numbers: Sequence[int], folder: Path, name: str) -> None:
    """Each of those scenes as its clicks leave it."""
    small = []
    hall.shell.teaching.leave()
    for number in numbers:
        hall.open(lesson, number - 1)
        for _ in range(int(lesson.scenes[number - 1].state.get("clicks", "0"))):
            hall.click()
        picture = hall.picture()
        picture.save(str(folder / f"{number:02}-{name}.png"))
        small.append(picture.scaled(WIDTH, HEIGHT, mode=Qt.TransformationMode.SmoothTransformation))
        for fault in faults_in(hall.shell):
            print(f"scene {number}, {name}: {fault}")
    save_sheets(small, folder / f"sheet-{name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lesson", help=f"a file, or one of {', '.join(examples('lessons'))}")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scenes", type=int, nargs="+", help="only these, counted from 1")
    parser.add_argument("--seconds", type=float, default=3, help="for a search or a lab, beyond its first results")
    parser.add_argument("--looks", nargs="+", choices=LOOKS, default=list(LOOKS), help="only these")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    start_qt()
    application()
    lesson = open_lesson(examples("lessons").get(arguments.lesson, Path(arguments.lesson)))
    numbers = range(1, len(lesson.scenes) + 1)
    if not set(arguments.scenes or ()) <= set(numbers):
        parser.error(f"the lesson has scenes 1 to {len(numbers)}")
    hall = Hall(Shell(), arguments.seconds)
    hall.shell.show()
    for name in arguments.looks:
        size, colours = LOOKS[name]
        look.apply(colours)
        hall.present(size)
        photograph(hall, lesson, arguments.scenes or numbers, arguments.folder, name)
    hall.shell.shut_down()


if __name__ == "__main__":
    main()
    print(end="", flush=True)
    os._exit(0)  # a search that is still compiling cannot be joined
