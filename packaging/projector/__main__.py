"""Saves a picture of every scene, with contact sheets, and lists the faults in each.

PYTHONPATH=packaging uv run python -m projector LESSON FOLDER
"""

import argparse
import math
import os
from collections import defaultdict
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter

from levinscope.app.cli.export import start_qt
from levinscope.app.shell.launch import application
from levinscope.app.shell.window import Shell
from levinscope.app.ui.theme import DARK, LIGHT, look
from levinscope.assets import examples
from levinscope.engine.lessons import Lesson, open_lesson
from projector.faults import faults_in
from projector.hall import SIZES, Hall

ACROSS, ON_A_SHEET = 3, 12
WIDTH, HEIGHT, GAP = 640, 360, 8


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


def photograph(lesson: Lesson, arguments: argparse.Namespace) -> None:
    """Each scene as its clicks leave it."""
    hall, sheets = Hall(Shell(), arguments.seconds), defaultdict[str, list[QImage]](list)
    looks = [(size, theme) for size in SIZES for theme in ("light", "dark")][: 1 if arguments.quick else None]
    hall.shell.show()
    for number, scene in enumerate(lesson.scenes, 1):
        if arguments.scenes and number not in arguments.scenes:
            continue
        hall.present(SIZES[0])
        hall.open(lesson, number - 1)
        for _ in range(int(scene.state.get("clicks", "0"))):
            hall.click()
        for size, theme in looks:
            if look.colours is not (colours := DARK if theme == "dark" else LIGHT):
                look.apply(colours)
            hall.present(size)
            picture, name = hall.picture(), f"{size[1]}-{theme}"
            picture.save(str(arguments.folder / f"{number:02}-{name}.png"))
            for fault in faults_in(hall.shell) if theme == "light" else ():
                print(f"scene {number}, {size[1]}: {fault}")
            sheets[name].append(picture.scaled(WIDTH, HEIGHT, mode=Qt.TransformationMode.SmoothTransformation))
    hall.shell.shut_down()
    for name, pictures in sheets.items():
        save_sheets(pictures, arguments.folder / f"sheet-{name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lesson", help=f"a file, or one of {', '.join(examples('lessons'))}")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scenes", type=int, nargs="+", help="only these, counted from 1")
    parser.add_argument("--seconds", type=float, default=3, help="for a search or a lab, beyond its first results")
    parser.add_argument("--quick", action="store_true", help="only 1280 × 720, light")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    start_qt()
    application()
    photograph(open_lesson(examples("lessons").get(arguments.lesson, Path(arguments.lesson))), arguments)


if __name__ == "__main__":
    main()
    print(end="", flush=True)
    os._exit(0)  # a search that is still compiling cannot be joined
