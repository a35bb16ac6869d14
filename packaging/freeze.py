"""Freezes the installed Levinscope with PyInstaller. Run it in an environment that holds nothing else."""

import ast
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import licences
from PySide6.QtGui import QImage

from levinscope.assets import FOLDER

BUILD, OUT = Path("build").resolve(), Path("dist/levinscope")
TABLES = ("COLLECT", "PKG", "PYZ")  # of the folder, the executable, and the modules inside that
# readline and the two dbm modules link copyleft libraries. Levinscope uses none of these.
EXCLUDED = ("readline", "_gdbm", "_dbm", "tkinter", "PySide6.QtNetwork")

# numba compiles from source files and keys its cache by them, so the engine is bundled as source.
HOOK = """
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
hiddenimports = [name for part in ("app", "engine", "assets") for name in collect_submodules(f"levinscope.{part}")]
datas = collect_data_files("levinscope.assets") + copy_metadata("levinscope")
datas += collect_data_files("ziamath") + collect_data_files("latex2mathml") + copy_metadata("latex2mathml")
hiddenimports += ["ziamath.fonts"]
module_collection_mode = {"levinscope.engine": "py"}
"""

# Qt's other plugins bring in libraries that Levinscope does not use, among them the GPL-only Virtual Keyboard.
QT_HOOK = """
import re
from PyInstaller.utils.hooks.qt import add_qt6_dependencies
hiddenimports, binaries, datas = add_qt6_dependencies(__file__)
wanted = "q(xcb|wayland.*|offscreen|svg|svgicon|xdgdesktopportal)[.]|compose|ibus|xdg-shell|bradient|adwaita"
binaries = [(file, place) for file, place in binaries if re.search(wanted, file.rpartition("/")[2])]
"""


def freeze() -> None:
    (BUILD / "hook-levinscope.app.cli.main.py").write_text(HOOK)
    (BUILD / "hook-PySide6.QtGui.py").write_text(QT_HOOK)
    (BUILD / "start.py").write_text("from levinscope.app.cli.main import main\nmain()\n")
    QImage(str(FOLDER / "levinscope.svg")).scaled(256, 256).save(str(BUILD / "icon.png"))
    options = {"name": "levinscope", "specpath": BUILD, "additional-hooks-dir": BUILD, "icon": BUILD / "icon.png"}
    flags = [f"--{name}={value}" for name, value in options.items()]
    flags += [f"--exclude-module={name}" for name in EXCLUDED]
    # Without -P, it would take Levinscope's metadata from the checkout, and not from what is installed.
    command = [sys.executable, "-P", "-m", "PyInstaller", "--noconfirm", "--log-level=ERROR"]
    subprocess.run([*command, *flags, BUILD / "start.py"], check=True)
    shutil.copy(FOLDER / "levinscope.svg", OUT)
    shutil.copy(Path(__file__).with_name("levinscope.desktop"), OUT)


def bundled_files() -> set[Path]:
    """Where each file came from, by PyInstaller's own tables. Levinscope's files and generated ones are left out."""

    def sources(table: object) -> Iterator[Path]:
        match table:
            case (str(), str(source), str(kind)) if kind.isupper():
                if kind not in ("SYMLINK", "OPTION") and source != "-":  # "-" is a namespace package
                    yield Path(source)
            case list() | tuple():
                for part in table:
                    yield from sources(part)

    tables = [(BUILD / "levinscope" / f"{name}-00.toc").read_text(encoding="utf-8") for name in TABLES]
    ours = {Path(str(file.locate())) for file in distribution("levinscope").files or ()}
    found = set(sources([ast.literal_eval(table) for table in tables])) - ours
    return {path for path in found if not path.is_relative_to(BUILD) or path.is_relative_to(sys.prefix)}


def add_licences() -> None:
    """A build that may not be handed out is deleted."""
    owners = licences.owners_of(bundled_files())
    if faults := licences.faults(owners):
        shutil.rmtree(OUT)
        sys.exit("\n".join(["The frozen build may not be handed out:", *faults]))
    licences.write_licences(owners, OUT / "licences")


if __name__ == "__main__":
    freeze()
    add_licences()
