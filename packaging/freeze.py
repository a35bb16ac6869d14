"""Freezes the installed Levinscope with PyInstaller. Run it in an environment that holds nothing else."""

import re
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

from PySide6.QtGui import QImage

from levinscope.assets import FOLDER

BUILD, OUT = Path("build").resolve(), Path("dist/levinscope")
NOT_BUNDLED = {"altgraph", "pyinstaller-hooks-contrib", "setuptools"}

# numba compiles from source files and keys its cache by them, so the engine is bundled as source.
HOOK = """
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
hiddenimports = [name for part in ("app", "engine", "assets") for name in collect_submodules(f"levinscope.{part}")]
datas = collect_data_files("levinscope.assets") + copy_metadata("levinscope")
module_collection_mode = {"levinscope.engine": "py"}
"""


def freeze() -> None:
    (BUILD / "hook-levinscope.app.cli.main.py").write_text(HOOK)
    (BUILD / "start.py").write_text("from levinscope.app.cli.main import main\nmain()\n")
    QImage(str(FOLDER / "levinscope.svg")).scaled(256, 256).save(str(BUILD / "icon.png"))
    options = {"name": "levinscope", "specpath": BUILD, "additional-hooks-dir": BUILD, "icon": BUILD / "icon.png"}
    flags = [f"--{name}={value}" for name, value in options.items()]
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=ERROR", "--exclude-module=tkinter"]
    subprocess.run([*command, *flags, BUILD / "start.py"], check=True)
    shutil.copy(FOLDER / "levinscope.svg", OUT)
    shutil.copy(Path(__file__).with_name("levinscope.desktop"), OUT)


def collect_licences() -> None:
    folder, index = OUT / "licences", []
    for package in distributions():
        if package.name.lower() not in NOT_BUNDLED:
            terms = package.metadata.get("License-Expression") or package.metadata.get("License") or "see its folder"
            index.append(f"{package.name} {package.version}: {terms.splitlines()[0]}")
            for file in package.files or ():
                if re.search(r"(?i)licen[cs]e|copying|notice", str(file)) and file.suffix not in (".py", ".pyc"):
                    _copy(Path(str(file.locate())), folder / package.name / "-".join(file.parts[1:]))
    for name in ("LICENSE.txt", f"lib/python{sys.version_info.major}.{sys.version_info.minor}/LICENSE.txt"):
        _copy(Path(sys.base_prefix) / name, folder / "Python" / "LICENSE.txt")
    for name in ("LGPL-3", "GPL-3"):  # Qt's terms, which its wheels only name
        _copy(Path("/usr/share/common-licenses") / name, folder / "Qt" / name)
    if shutil.which("dpkg"):  # the system's libraries that came along
        libraries = [f"*/{path.name}" for path in (OUT / "_internal").glob("lib*.so*") if not path.is_symlink()]
        owners = subprocess.run(["dpkg", "-S", *libraries], capture_output=True, text=True, check=False).stdout
        for owner in set(re.findall(r"(?m)^([\w.+-]+):", owners)):
            _copy(Path("/usr/share/doc") / owner / "copyright", folder / "system" / owner)
    (folder / "INDEX.txt").write_text("\n".join(sorted(index, key=str.lower)) + "\n", encoding="utf-8")


def _copy(source: Path, destination: Path) -> None:
    if source.is_file():
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, destination)


if __name__ == "__main__":
    freeze()
    collect_licences()
