"""A report table as Qt's views want it: sorted, filtered, and with its lines open to editing."""

import math
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont

from planner.gui import theme
from planner.gui.widgets import grid
from planner.gui.widgets.basics import tip
from planner.gui.widgets.grid import ROOT, Index
from planner.report.page import Cell, Row, Table
from planner.sheet import Line, Setting
from planner.sheet.lines import Input, LinkedInput
from planner.sheet.typed_numbers import to_edit
from planner.sheet.value_text import is_settable
from planner.sizing.evaluated_design import EvaluatedDesign

_EMPTY = Cell("")


class ReportTableModel(QAbstractTableModel):
    """Sorts and filters by itself, which is a hundred times faster than a proxy."""

    edited = Signal(str, str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.table = Table("", (), ())
        self.rows: list[Row] = []
        self.sized: EvaluatedDesign | None = None
        self.numeric: list[bool] = []
        self._words: list[str] = []
        self._order = (-1, False)
        self._bold = QFont()
        self._bold.setBold(True)

    def set_table(self, table: Table, sized: EvaluatedDesign | None = None) -> None:
        if tuple(table.columns) != tuple(self.table.columns):
            self._order = (-1, False)
        self.sized = sized
        self._arrange(table)

    def set_filter(self, text: str) -> None:
        self._words = text.casefold().split()
        self._arrange(self.table, moved=True)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = (column, order is Qt.SortOrder.DescendingOrder)
        self._arrange(self.table, moved=True)

    def cell(self, index: Index) -> Cell:
        return cell_at(self.rows[index.row()], index.column()) if index.isValid() else _EMPTY

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = grid.DISPLAY) -> Any:
        if orientation is not grid.HORIZONTAL or not 0 <= section < len(self.numeric):
            return None
        if role == grid.ALIGNMENT:
            return grid.RIGHT if self.numeric[section] else grid.LEFT
        if role == grid.TOOL_TIP:
            return tip(self.table.tips.get(section, "")) or None
        return self.table.columns[section] if role == grid.DISPLAY else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return grid.NO_FLAGS
        return grid.READ_ONLY if self.settable_line(index) is None else grid.EDITABLE

    def settable_line(self, index: Index) -> Line | None:
        line = self.cell(index).line
        if self.sized is None or line is None or isinstance(line, Setting) or not is_settable(line):
            return None
        return line

    def data(self, index: Index, role: int = grid.DISPLAY) -> Any:
        cell = self.cell(index)
        if cell is _EMPTY:
            return None
        if role == grid.DISPLAY:
            return cell.text
        if role == grid.ALIGNMENT:
            return grid.RIGHT if self.numeric[index.column()] else grid.LEFT
        if role == grid.FONT:
            return self._bold if cell.marked or self._is_entered(cell) else None
        if role == grid.FOREGROUND:
            if cell.number is not None and math.isnan(cell.number):
                return QColor(theme.colours().muted)
            return QColor(theme.colours().accent) if cell.marked else None
        if role == grid.BACKGROUND:
            return QColor(theme.colours().caution_tint) if self._is_replaced(cell) else None
        if role == grid.EDIT and self.sized is not None and (line := self.settable_line(index)) is not None:
            return to_edit(line, self.sized[line.key]) if math.isfinite(self.sized[line.key]) else ""
        if role == grid.TOOL_TIP:
            hint = "" if self.settable_line(index) is None else "Double-click to enter your own figure."
            return tip(cell.text, hint) or None
        return None

    def setData(self, index: Index, value: Any, role: int = grid.EDIT) -> bool:
        line = self.settable_line(index)
        if role != grid.EDIT or line is None or value == self.data(index, grid.EDIT):
            return False
        self.edited.emit(line.key, str(value))
        return True

    def _is_entered(self, cell: Cell) -> bool:
        return self.sized is not None and cell.line is not None and cell.line.key in self.sized.entered

    def _is_replaced(self, cell: Cell) -> bool:
        """In place of a formula or a sourced figure. A count of nodes is there to be entered."""
        line = cell.line
        is_plain = isinstance(line, LinkedInput) or (isinstance(line, Input) and line.source is None)
        return self._is_entered(cell) and not is_plain

    def _arrange(self, table: Table, *, moved: bool = False) -> None:
        rows = self._filtered(table.rows)
        column, descending = self._order
        if 0 <= column < len(table.columns):
            rows = _sorted(rows, column, descending)
        # With the same shape the view keeps its selection and scroll position.
        reshaped = moved or len(rows) != len(self.rows) or tuple(table.columns) != tuple(self.table.columns)
        if reshaped:
            self.beginResetModel()
        self.table, self.rows = table, rows
        self.numeric = [
            any(cell_at(row, at).number is not None for row in table.rows) for at in range(len(table.columns))
        ]
        if reshaped:
            self.endResetModel()
        elif rows and table.columns:
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(table.columns) - 1))

    def _filtered(self, rows: Sequence[Row]) -> list[Row]:
        """The rows that hold the words as one phrase, or failing that, in any order."""
        if not self._words:
            return list(rows)
        texts = [("\t".join(cell.text for cell in row.cells).casefold(), row) for row in rows]
        with_phrase = [row for text, row in texts if " ".join(self._words) in text]
        return with_phrase or [row for text, row in texts if all(word in text for word in self._words)]


def cell_at(row: Row, column: int) -> Cell:
    return row.cells[column] if column < len(row.cells) else _EMPTY


def _sorted(rows: list[Row], column: int, descending: bool) -> list[Row]:
    """Numbers, then text, then unknowns, in either direction."""
    numbers, texts, unknowns = [], [], []
    for row in rows:
        cell = cell_at(row, column)
        if cell.number is not None and not math.isnan(cell.number):
            numbers.append(row)
        elif cell.number is None and cell.text:
            texts.append(row)
        else:
            unknowns.append(row)
    numbers.sort(key=lambda row: cell_at(row, column).number or 0.0, reverse=descending)
    texts.sort(key=lambda row: cell_at(row, column).text.casefold(), reverse=descending)
    return numbers + texts + unknowns
