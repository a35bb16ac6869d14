"""Starting Qt, and keeping the window's thread free while other threads work."""

import gc
import signal
import sys
import traceback
from importlib import import_module
from pathlib import Path
from types import ModuleType, TracebackType

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from levinscope.app.shell.compiling import Compiling
from levinscope.app.shell.window import Shell
from levinscope.app.ui.theme import look, system_colours
from levinscope.app.ui.widgets import ask
from levinscope.assets import FOLDER
from levinscope.engine.core.jobs import Job
from levinscope.engine.documents import Document


def application() -> QApplication:
    app = QApplication.instance() or QApplication(["levinscope"])
    assert isinstance(app, QApplication)
    app.setApplicationName("Levinscope")
    app.setStyle("Fusion")
    app.setDesktopFileName("levinscope")
    app.setWindowIcon(QIcon(str(FOLDER / "levinscope.svg")))
    look.apply(system_colours())
    # Many Qt calls give up the GIL, and would each wait 5 ms for it while numba compiles.
    sys.setswitchinterval(0.0002)
    _collect_garbage_here(app)
    return app


def launch(document: Document | None, path: Path | None) -> None:
    app = application()
    shell = Shell()
    sys.excepthook = report_error
    room = shell.screen().availableSize()
    shell.resize(min(1440, room.width()), min(880, room.height()))
    shell.presenting.recall()
    shell.show()
    shell.recovery.restore()
    if document is not None and path:
        shell.documents.show(document, path.name, path)
    compiling = Compiling(shell.workspace)
    app.aboutToQuit.connect(compiling.stop)
    QTimer.singleShot(400, lambda: compiling.begin(after=preload()))
    signal.signal(signal.SIGINT, lambda *_: shell.close() and app.exit(130))
    if app.exec() == 130:
        raise KeyboardInterrupt


def preload() -> Job[ModuleType]:
    """Imports the slow libraries while the user looks at the first view, so that no other view has to."""
    return Job(import_module(name) for name in ("pyqtgraph", "networkx"))


def _collect_garbage_here(parent: QObject) -> None:
    """On another thread the collector would destroy Qt objects there.

    The timer also lets Python see Ctrl-C. Old objects are nearly all modules and compiled code, and a pass
    over them would stall the window, so what survives long is not looked at again.
    """
    gc.disable()
    gc.freeze()

    def collect() -> None:
        if gc.get_count()[0] > 100_000:
            gc.freeze()
        elif gc.get_count()[0] > 2000:
            gc.collect(1 if gc.get_count()[1] > 4 else 0)

    timer = QTimer(parent, interval=100)
    timer.timeout.connect(collect)
    timer.start()


def report_error(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    details = "".join(traceback.format_exception(kind, error, trace))
    print(details, file=sys.stderr)
    if not QApplication.activeModalWidget():  # a fault in painting would otherwise pile up messages
        text = f"Levinscope met an error of its own: {error!r}. Your work is still here, and can be saved."
        QTimer.singleShot(0, lambda: ask(QApplication.activeWindow(), text, details=details))
