"""One of a result's tables in the window. Opening a row leads to the debugger."""

import html
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip

from levinscope.app.frame.readable_codes import ReadableCodes, on_one_line
from levinscope.app.ui.tables import RecordTable
from levinscope.engine.core.tables import AnyTable, Column
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.readable.code import ReadableCode

CODE = "Readable code"
FEW_COLUMNS = 4
MOST_IN_SIGHT = 128  # rows
MOST_LINES = 40  # in a tool tip


class ResultTable(RecordTable):
    """Rows that lead to programs get a column of readable code, which is worked out only for those in sight."""

    opening = Signal(object, str)  # a document, and its name

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.table: AnyTable | None = None
        self._code = Column[object](
            CODE, lambda _: 0, self._brief_code, True, "Point at a row for all of it", width=300
        )
        self._codes = ReadableCodes(self, MOST_IN_SIGHT)
        self._codes.arrived.connect(self.viewport().update)
        self.opened.connect(self._open)

    def show_table(self, table: AnyTable) -> None:
        self.table = table
        has_code = bool(table.rows) and self._program(table.rows[0]) is not None
        self.show_columns([*table.columns, *[self._code] * has_code])
        self.show_records(table.rows)
        order = list(range(len(table.columns) + has_code))
        if has_code and len(table.columns) > FEW_COLUMNS:  # at the end it would be out of sight
            after = max((place for place, column in enumerate(table.columns) if column.left), default=0)
            order.insert(after + 1, order.pop())
        header = self.horizontalHeader()
        for place, section in enumerate(order):  # all of them, since an earlier table's order stays behind
            header.moveSection(header.visualIndex(section), place)
        self.project()

    def is_optional(self, column: Column[Any]) -> bool:
        return column is self._code

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self.indexAt(event.pos())).isValid():
            on_code = self.records.columns[index.column()] is self._code
            if on_code and (program := self._program(self.records.record(index.row()))):
                code = self._code_of(program)
                lines = (code.code or code.reason).splitlines()
                text = "\n".join(lines[:MOST_LINES] + ["…"] * (len(lines) > MOST_LINES))
                QToolTip.showText(event.globalPos(), f"<pre>{html.escape(text)}</pre>", self)
                return True
        return super().viewportEvent(event)

    def _program(self, row: object) -> Program | None:
        document = self.table.opened(row) if self.table and self.table.opened else None
        return document if isinstance(document, Program) else None

    def _code_of(self, program: Program) -> ReadableCode:
        return self._codes.of(_cells_of(program), program.machine)

    def _brief_code(self, row: object) -> str:
        return on_one_line(self._code_of(program)) if (program := self._program(row)) else ""

    def _open(self, row: object) -> None:
        if self.table and self.table.opened and (document := self.table.opened(row)) is not None:
            self.opening.emit(document, f"From {self.table.title.lower()}")


@lru_cache(MOST_IN_SIGHT)
def _cells_of(program: Program) -> tuple[int, ...]:
    return program.listing().cells
