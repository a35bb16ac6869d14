"""A table of records, sorted in Python: Qt's own sorting would call back for every comparison."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

Row = TypeVar("Row")
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()


class Column(NamedTuple):
    head: str
    value: Callable[[Any], Any]  # what is sorted; None is shown as a dash
    text: str | Callable[[Any], str] = "{:,}"  # a format for the value, or a function of the record
    left: bool = False
    about: str = ""
    colour: Callable[[Any], str | None] | None = None

    def shown(self, record: Any) -> str:
        if callable(self.text):
            return self.text(record)
        value = self.value(record)
        return "–" if value is None else self.text.format(value)


class Records(QAbstractTableModel, Generic[Row]):
    def __init__(self, columns: Sequence[Column]) -> None:
        super().__init__()
        self.columns = columns
        self.records: Sequence[Row] = []
        self._order: list[int] = []
        self._sorting = (-1, False)

    def record(self, row: int) -> Row:
        return self.records[self._order[row]]

    def replace(self, records: Sequence[Row]) -> None:
        self.beginResetModel()
        self.records = records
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
            return QColor(colour) if (colour := colour_of(self.record(index.row()))) else None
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


# Qt asks for seven roles of every cell, and plain ints compare much faster than its enums.
_DISPLAY, _EDIT, _ALIGNMENT, _FOREGROUND = map(
    int, (Role.DisplayRole, Role.EditRole, Role.TextAlignmentRole, Role.ForegroundRole)
)
_LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)


def _alignment(column: Column) -> int:
    return _LEFT if column.left else _RIGHT
