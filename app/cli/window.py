"""`levinscope [FILE]`: the window."""

import gc
import os
import sys
from argparse import Namespace

from levinscope.app.cli.console import existing
from levinscope.app.cli.qt_libraries import require_qt
from levinscope.engine.core.errors import InputError
from levinscope.engine.documents import open_document

HEADLESS = "These need none: levinscope search, run, sample, grow, predict, slim, export and lab."


def command(arguments: Namespace) -> None:
    if arguments.file and not existing(str(arguments.file)):
        raise InputError(f"{arguments.file}: there is no such file or command; see levinscope --help")
    document = open_document(arguments.file) if arguments.file else None
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise InputError(f"there is no display to open the window on. {HEADLESS}")
    require_qt()
    gc.disable()  # the imports leave no garbage, and the window collects its own
    from levinscope.app.shell.launch import launch

    launch(document, arguments.file)
