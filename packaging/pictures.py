"""Rebuilds every picture in docs/ with the product itself: uv run python packaging/pictures.py"""

import os
import time
from pathlib import Path

from levinscope.app.cli.export import start_qt
from levinscope.app.cli.main import execute

DOCS = Path(__file__).parents[1] / "docs"
SCENES = {
    "machine": {"view": "Machine", "example": "position", "step": "60"},
    "search": {"view": "Levin", "target": "fizz", "max_length": "11"},
    "slim": {"view": "SLIM net", "example": "xor", "inputs": "1,0", "step": "11"},
}


def screenshots() -> None:
    from levinscope.app.lessons import scenes
    from levinscope.app.shell.launch import application
    from levinscope.app.shell.window import Shell
    from levinscope.app.ui.background import BackgroundJob
    from levinscope.app.ui.theme import LIGHT, look
    from levinscope.engine.lessons import Scene

    app, shell = application(), Shell()
    look.apply(LIGHT)
    shell.resize(1280, 720)
    shell.show()
    for name, state in SCENES.items():
        scenes.play(shell.workspace, shell.documents, Scene(name, "", state))
        settled = time.monotonic() + 0.5
        while time.monotonic() < settled:
            app.processEvents()
            if any(job.active for job in shell.workspace.view.findChildren(BackgroundJob)):
                settled = time.monotonic() + 0.5
            time.sleep(0.01)
        shell.grab().save(str(DOCS / f"{name}.png"))


if __name__ == "__main__":
    start_qt()
    execute(["export", "position", str(DOCS / "position.gif"), "--to", "45"])
    screenshots()
    os._exit(0)
