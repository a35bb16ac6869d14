"""A table of records, sorted in Python: Qt's own sorting would call back for every comparison."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal, SignalInstance
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent

from levinscope.app.ui.projected_tables import Need, shared_widths, whole_rows
from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import PlainTable, is_presented
from levinscope.engine.core.tables import Column

Row = TypeVar("Row")
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
ROWS_MEASURED = 24  # more than an audience sees at once
LONG = 230  # the width from which a column of text may be cut short


class Records(QAbstractTableModel, Generic[Row]):
    def __init__(self, columns: Sequence[Column[Row]]) -> None:
        super().__init__()
        self.columns = columns
        self.records: Sequence[Row] = []
        self._order: list[int] = []
        self._sorting = (-1, False)

    def record(self, row: int) -> Row:
        return self.records[self._order[row]]

    def replace(self, records: Sequence[Row], columns: Sequence[Column[Row]] = ()) -> None:
        self.beginResetModel()
        self.records, self.columns = records, columns or self.columns
        self._order = self._sorted()
        self.endResetModel()

    def extend_to(self, records: Sequence[Row]) -> None:
        """The same records, perhaps revised, and perhaps more. The selection stays on its record."""
        if len(records) > (known := len(self.records)):
            self.beginInsertRows(ROOT, known, len(records) - 1)
            self._order += range(known, len(records))
            self.records = records
            self.endInsertRows()
        self.records = records
        self._resort()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        return column.head if role == Role.DisplayRole else column.about or None if role == Role.ToolTipRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (_DISPLAY, _EDIT):
            return self.columns[index.column()].shown(self.record(index.row()))
        if role == _ALIGNMENT:
            return _alignment(self.columns[index.column()])
        if role == _FOREGROUND and (colour_of := self.columns[index.column()].colour):
            return QColor(getattr(look.colours, colour)) if (colour := colour_of(self.record(index.row()))) else None
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order == Qt.SortOrder.DescendingOrder
        self._resort()

    def _resort(self) -> None:
        self.layoutAboutToBeChanged.emit()
        before, self._order = self._order, self._sorted()
        for index in self.persistentIndexList():
            self.changePersistentIndex(index, self.index(self._order.index(before[index.row()]), index.column()))
        self.layoutChanged.emit()

    def _sorted(self) -> list[int]:
        column, descending = self._sorting
        if column < 0:
            return list(range(len(self.records)))
        keys = [(value is None, value) for value in map(self.columns[column].value, self.records)]
        return sorted(range(len(keys)), key=keys.__getitem__, reverse=descending)


class RecordTable(PlainTable):
    """A sortable table whose rows are chosen with a click, and opened with a double click or Enter."""

    chosen = Signal(object)
    opened = Signal(object)

    def __init__(self, name: str, *columns: Column[Any]) -> None:
        super().__init__(name)
        self._projected = False
        self.records: Records[Any] = Records(columns)
        self.setModel(self.records)
        self.setSortingEnabled(True)
        self.selectionModel().currentRowChanged.connect(lambda index: self._send(self.chosen, index))
        self.doubleClicked.connect(lambda index: self._send(self.opened, index))
        self.show_records([])

    def show_columns(self, columns: Sequence[Column[Any]]) -> None:
        """Under the same heads, the rows and their order stay."""
        if [column.head for column in columns] != [column.head for column in self.records.columns]:
            self.sortByColumn(-1, Qt.SortOrder.AscendingOrder)
            self.records.replace([], columns)
        self.records.columns = columns

    def show_records(self, records: Sequence[Any]) -> None:
        """Records that extend the ones on show keep the selection."""
        known = self.records.records
        if records and records is known:
            return
        (self.records.extend_to if len(records) >= len(known) > 0 else self.records.replace)(records)
        measure = self.fontMetrics().horizontalAdvance  # Qt's own way would ask every cell in sight
        for index, column in enumerate(self.records.columns):
            texts = [column.head + "  ", *(column.shown(record) for record in (*records[:2], *records[-2:]))]
            width = max(column.width * look.zoom, min(max(map(measure, texts)), look.px(330))) + look.px(18)
            self.setColumnWidth(index, round(max(width, self.columnWidth(index)) if known else width))
        self.project()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.project()

    def is_optional(self, column: Column[Any]) -> bool:
        """Whether that is the first column to go, where an audience cannot be shown them all."""
        return False

    def project(self) -> None:
        """Before an audience it has whole rows and whole columns, and no scroll bars."""
        was, self._projected = self._projected, is_presented(self)
        if not (was or self._projected):
            return
        policy = Qt.ScrollBarPolicy.ScrollBarAlwaysOff if self._projected else Qt.ScrollBarPolicy.ScrollBarAsNeeded
        self.setHorizontalScrollBarPolicy(policy)
        self.setVerticalScrollBarPolicy(policy)
        order = [self.horizontalHeader().logicalIndex(place) for place in range(len(self.records.columns))]
        needs = [self._need(self.records.columns[index]) for index in order]
        widths, height = [min(need.whole, look.px(350)) for need in needs], look.px(self._row_height)
        if self._projected:
            widths, height = shared_widths(needs, self.viewport().width()), whole_rows(height, self.viewport().height())
        self.verticalHeader().setDefaultSectionSize(height)
        for index, width in zip(order, widths, strict=True):
            self.setColumnHidden(index, not width)
            self.setColumnWidth(index, width)

    def _need(self, column: Column[Any]) -> Need:
        measure, optional = self.fontMetrics().horizontalAdvance, self.is_optional(column)
        rows = () if optional else range(min(ROWS_MEASURED, self.records.rowCount()))
        texts = [column.head, *(column.shown(self.records.record(row)) for row in rows)]
        whole = max(look.px(column.width) * (2 if optional else 1), *map(measure, texts)) + look.px(18)
        return Need(
            whole,
            min(whole, max(look.px(LONG), measure(column.head) + look.px(18))) if column.left else whole,
            optional,
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._send(self.opened, self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _send(self, signal: SignalInstance, index: QModelIndex) -> None:
        if index.isValid():
            signal.emit(self.records.record(index.row()))


# Qt asks for seven roles of every cell, and plain ints compare much faster than its enums.
_DISPLAY, _EDIT, _ALIGNMENT, _FOREGROUND = map(
    int, (Role.DisplayRole, Role.EditRole, Role.TextAlignmentRole, Role.ForegroundRole)
)
_LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)


def _alignment(column: Column[Any]) -> int:
    return _LEFT if column.left else _RIGHT
