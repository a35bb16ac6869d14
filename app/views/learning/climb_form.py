"""The parts of a climb's form that choose a task or a table, its column to predict, and a test."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QFormLayout, QSizePolicy

from levinscope.app.frame.settings_form import Editor
from levinscope.app.ui.background import BackgroundJob
from levinscope.app.ui.widgets import button, drop_down, row
from levinscope.engine.core.files import naming
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.settings import Setting
from levinscope.engine.slim.climb.preview import Source
from levinscope.engine.slim.data_tables import DataTable, shipped_tables
from levinscope.engine.slim.tasks import NetTask

NONE = "none"
FILES = "Tables and tasks (*.csv *.tsv *.txt *.xlsx *.json *.graphml);;All files (*)"


class SourceEditor(Editor):
    """A list, and a button that adds a file to it. It keeps a table as it is, whose text would be slow to read."""

    folder = ""  # of the file last chosen, for a task or for its test

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        tables = [name for name in shipped_tables() if name.endswith("-test") != setting.required]
        self._offered = [*(setting.domain.choices if setting.required else [NONE]), *tables]
        self._own: Source | None = None
        self.list = drop_down(setting.label, self._offered)
        self.list.setMinimumContentsLength(5)
        self.list.view().setMinimumWidth(self.list.view().sizeHintForColumn(0))
        self.list.setToolTip(setting.about)
        self.list.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.list.setMaxVisibleItems(len(self._offered) + 1)
        self.list.activated.connect(self.edited)
        self.open = button("…", self._choose_file, f"Open a file as the {setting.label.lower()}")
        self.loading = BackgroundJob[Source](self, self._take)
        self.loading.refused.connect(self.refused)

    def add_rows(self, rows: QFormLayout) -> None:
        rows.addRow(self.setting.label, row(self.list, self.open))

    def given(self) -> Source | str:
        if self._own is not None and self.list.currentIndex() == len(self._offered):
            return self._own
        return self.list.currentText() if self.setting.required or self.list.currentIndex() else ""

    @property
    def source(self) -> Source | None:
        value = self.setting.value(self.given(), {})
        return value if isinstance(value, NetTask | DataTable) else None

    def text(self) -> str:
        return given if isinstance(given := self.given(), str) else self.setting.text(given)

    def set_text(self, text: str) -> None:
        self.show_value(self.setting.value(text, {}) if text else None)

    def show_value(self, value: object) -> None:
        self.loading.forget()
        if not isinstance(value, NetTask | DataTable):
            self.list.setCurrentIndex(0)
        elif value.name in self._offered[not self.setting.required :] and value == self.setting.value(value.name, {}):
            self.list.setCurrentIndex(self._offered.index(value.name))
        else:
            self._own = value
            self.list.removeItem(len(self._offered))
            self.list.addItem(value.name)
            self.list.setCurrentIndex(len(self._offered))

    def show_test_of(self, task: object) -> None:
        """The test that comes with that task, or else none."""
        name = task.removesuffix("-train") + "-test" if isinstance(task, str) else ""
        self.set_text(name if name in self._offered else "")

    def _choose_file(self) -> None:
        if name := QFileDialog.getOpenFileName(self.list, self.open.accessibleName(), self.folder, FILES)[0]:
            SourceEditor.folder = str(Path(name).parent)
            self.loading.begin(self._read(Path(name)))

    def _read(self, path: Path) -> Work[Source]:
        source = self.setting.value(path, {})
        assert isinstance(source, NetTask | DataTable)
        if isinstance(source, DataTable):
            with naming(path):
                _ = source.grid  # reads its cells, off the window's thread
        yield source

    def _take(self, source: Source) -> None:
        self.show_value(source)
        self.edited.emit()


class ColumnEditor(Editor):
    """The heads of the table that is chosen."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.list = drop_down(setting.label, [])
        self.list.setToolTip(setting.about)
        self.list.setMaxVisibleItems(20)
        self.list.view().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.activated.connect(self.edited)
        self.offer([], "")

    def add_rows(self, rows: QFormLayout) -> None:
        rows.addRow(self.setting.label, self.list)

    def offer(self, heads: Sequence[str], chosen: str) -> None:
        self.list.clear()
        for head in dict.fromkeys(["", *heads, chosen]):
            self.list.addItem(head or NONE, head)
        self.list.setCurrentIndex(self.list.findData(chosen))
        self.list.setEnabled(self.list.count() > 1)

    def text(self) -> str:
        return str(self.list.currentData())

    def set_text(self, text: str) -> None:
        self.offer([], text)
