"""Exports a lesson from the window. The command does it in a process of its own, so the window stays as it is."""

import json
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QProcess, Signal
from PySide6.QtWidgets import QProgressDialog, QWidget

from levinscope.app.export.formats import LESSON_FORMATS, suffix_of
from levinscope.app.ui.widgets import ask
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import check_writable, write_file
from levinscope.engine.lessons import Lesson, save_lesson

PROGRESS = re.compile(r"(?m)^scene (\d+) of \d+\s*")
# In a frozen build, the executable is the command itself.
START = [] if getattr(sys, "frozen", False) else ["-P", "-c", "from levinscope.app.cli.main import main; main()"]


class LessonExport(QProgressDialog):
    """It starts at once, with the lesson as it is, saved or not. A name that cannot be written raises `InputError`."""

    told = Signal(str)  # that the file is written

    def __init__(self, parent: QWidget, lesson: Lesson, out: Path) -> None:
        suffix = suffix_of(out, LESSON_FORMATS)
        check_writable(out)
        self._folder, self._out, self._said = TemporaryDirectory(ignore_cleanup_errors=True), out, ""
        self._draft = Path(self._folder.name, f"draft{suffix}")
        save_lesson(source := self._draft.with_suffix(".lesson"), lesson)
        super().__init__("Exporting the lesson…", "Stop", 0, len(lesson.scenes) + 1, parent)
        self.setWindowTitle("Levinscope")
        self._process = QProcess(self)
        self._process.readyReadStandardError.connect(self._follow)
        self._process.finished.connect(self._finish)
        self._process.errorOccurred.connect(self._fail_to_start)
        self.canceled.connect(self.stop)
        self.show()
        self._process.start(sys.executable, [*START, "export", str(source), str(self._draft), "--json", "--progress"])

    def stop(self) -> None:
        self._process.blockSignals(True)
        self._process.kill()
        self._process.waitForFinished(1000)
        self._folder.cleanup()
        self.hide()
        self.deleteLater()

    def _follow(self) -> None:
        self._said += bytes(self._process.readAllStandardError().data()).decode(errors="replace")
        self.setValue(max(map(int, PROGRESS.findall(self._said)), default=0))

    def _fail_to_start(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._said = self._process.errorString()
            self._finish(1)

    def _finish(self, status: int) -> None:
        try:
            if status or not self._draft.exists():
                raise InputError(PROGRESS.sub("", self._said).strip()[-600:] or "The export ended early.")
            write_file(self._out, self._draft.read_bytes())
        except InputError as error:
            warning = f"Nothing was exported. {error}"
        else:
            problems = json.loads(bytes(self._process.readAllStandardOutput().data()))["problems"]
            warning = "\n\n".join([f"{self._out.name} is written, with faults:", *problems[:5]]) if problems else ""
            self.told.emit(f"Exported {self._out.name}.")
        parent = self.parentWidget()
        self.stop()
        if warning:
            ask(parent, warning)
