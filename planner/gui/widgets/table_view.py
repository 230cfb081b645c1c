"""A report table on screen: it sorts, filters and copies, and a cell that shows a line can be edited."""

import math
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QWidget

from planner.gui import theme
from planner.gui.widgets import grid
from planner.gui.widgets.basics import tip
from planner.gui.widgets.grid import ROOT, Grid, Index
from planner.report.page import Cell, Row, Table
from planner.sheet import Line, Setting
from planner.sheet.entering import is_settable, write_value
from planner.sizing.sized import Sized

_EMPTY = Cell("")
_WIDEST_COLUMN = 380
_NARROWEST_TEXT = 120
_PADDING = 24


class ReportTableModel(QAbstractTableModel):
    """Sorts and filters by itself, which is a hundred times faster than a proxy."""

    edited = Signal(str, str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.table = Table("", (), ())
        self.rows: list[Row] = []
        self.sized: Sized | None = None
        self.numeric: list[bool] = []
        self._words: list[str] = []
        self._order = (-1, False)
        self._bold = QFont()
        self._bold.setBold(True)

    def set_table(self, table: Table, sized: Sized | None = None) -> None:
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
        return _cell(self.rows[index.row()], index.column()) if index.isValid() else _EMPTY

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = grid.DISPLAY) -> Any:
        if orientation is not grid.HORIZONTAL or not 0 <= section < len(self.numeric):
            return None
        if role == grid.ALIGNMENT:
            return grid.RIGHT if self.numeric[section] else grid.LEFT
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
            return QColor(theme.colours().caution_tint) if self._is_entered(cell) else None
        if role == grid.EDIT and self.sized is not None and (line := self.settable_line(index)) is not None:
            return write_value(line, self.sized[line.key]) if math.isfinite(self.sized[line.key]) else ""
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
            any(_cell(row, at).number is not None for row in table.rows) for at in range(len(table.columns))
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


def _cell(row: Row, column: int) -> Cell:
    return row.cells[column] if column < len(row.cells) else _EMPTY


def _sorted(rows: list[Row], column: int, descending: bool) -> list[Row]:
    """Numbers, then text, then unknowns, in either direction."""
    numbers, texts, unknowns = [], [], []
    for row in rows:
        cell = _cell(row, column)
        if cell.number is not None and not math.isnan(cell.number):
            numbers.append(row)
        elif cell.number is None and cell.text:
            texts.append(row)
        else:
            unknowns.append(row)
    numbers.sort(key=lambda row: _cell(row, column).number or 0.0, reverse=descending)
    texts.sort(key=lambda row: _cell(row, column).text.casefold(), reverse=descending)
    return numbers + texts + unknowns


class _FrozenColumn(Grid):
    """A second view of the same model and selection, laid over the first column once that scrolls away."""

    def __init__(self, table: Grid) -> None:
        super().__init__(table)
        self._table = table
        self.setProperty("role", "frozen")
        self.setModel(table.model())
        self.setSelectionModel(table.selectionModel())
        self.setAlternatingRowColors(True)
        self.setAutoScroll(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hide()
        table.verticalScrollBar().valueChanged.connect(self.verticalScrollBar().setValue)
        self.verticalScrollBar().valueChanged.connect(table.verticalScrollBar().setValue)
        for signal in (table.horizontalScrollBar().valueChanged, table.verticalScrollBar().rangeChanged):
            signal.connect(self._follow)

    def _follow(self) -> None:
        table = self._table
        self.setColumnWidth(0, table.columnWidth(0))
        self.horizontalHeader().setFixedHeight(table.horizontalHeader().height())
        self.setGeometry(0, 0, table.columnWidth(0), table.viewport().geometry().bottom() + 1)
        self.setVisible(table.horizontalScrollBar().value() > 0)
        self.verticalScrollBar().setValue(table.verticalScrollBar().value())


class ReportTableView(Grid):
    line_selected = Signal(str)
    """With the key of the current cell's line, or else of its row's last."""
    row_adopted = Signal(object)
    """With the Row, on a double click or Enter, if it has `changes`."""
    line_edited = Signal(str, str)
    """With a key and the typed text, which is empty for a reset."""
    current_moved = Signal()

    def __init__(self, parent: QWidget | None = None, model: ReportTableModel | None = None) -> None:
        super().__init__(parent)
        self.table_model = model or ReportTableModel()
        self.table_model.setParent(self)
        self._natural_widths: list[int] = []
        self._adopt = self.add_command("Use this row")
        self._adopt.triggered.connect(self.adopt_current)
        self._reset = self.add_command("Reset to the computed or default value", QKeySequence.StandardKey.Delete)
        self._reset.triggered.connect(self._reset_current)
        self.setModel(self.table_model)
        self.setAlternatingRowColors(True)
        self.horizontalHeader().setStretchLastSection(False)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.activated.connect(self._activate)
        # Queued, so that the table is not rebuilt while its editor is closing.
        self.table_model.edited.connect(self.line_edited, Qt.ConnectionType.QueuedConnection)
        self._offer_commands()

    def show_table(self, table: Table, sized: Sized | None = None) -> None:
        """With `sized`, cells that show its settable lines can be edited."""
        if tuple(table.columns) != tuple(self.table_model.table.columns):
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.table_model.set_table(table, sized)
        self.setAccessibleName(table.title)
        self._measure_columns(table)
        self._offer_commands()

    def freeze_first_column(self) -> None:
        """Keeps the names in view while a wide table scrolls sideways."""
        _FrozenColumn(self)

    def set_filter(self, text: str) -> None:
        self.table_model.set_filter(text)

    def current_row(self) -> Row | None:
        index = self.currentIndex()
        return self.table_model.rows[index.row()] if index.isValid() else None

    def adopt_current(self) -> None:
        if (row := self.current_row()) and row.changes:
            self.row_adopted.emit(row)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self._offer_commands()
        if row := self.current_row():
            cells = (self.table_model.cell(current), *reversed(row.cells))
            if (line := next((cell.line for cell in cells if cell.line is not None), None)) is not None:
                self.line_selected.emit(line.key)
        self.current_moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _activate(self, index: Index) -> None:
        if self.table_model.settable_line(index) is None:
            self.adopt_current()

    def _reset_current(self) -> None:
        if (line := self.table_model.settable_line(self.currentIndex())) is not None:
            self.line_edited.emit(line.key, "")

    def _offer_commands(self) -> None:
        row = self.current_row()
        self._adopt.setVisible(bool(row and row.changes))
        self._reset.setVisible(self.table_model.settable_line(self.currentIndex()) is not None)

    def _measure_columns(self, table: Table) -> None:
        """From the longest texts, since asking Qt to measure every cell takes longer than the rest of an edit."""
        advance, widths = self.fontMetrics().horizontalAdvance, []
        for column, heading in enumerate(table.columns):
            cells = [_cell(row, column) for row in table.rows]
            longest = sorted((cell.text for cell in cells), key=len)[-3:]
            has_bold = any(cell.marked or cell.line is not None for cell in cells)
            width = (
                max(advance(text) for text in (*heading.split("\n"), *longest)) * (1.14 if has_bold else 1) + _PADDING
            )
            widths.append(min(int(width), _WIDEST_COLUMN))
        if widths != self._natural_widths:
            self._natural_widths = widths
            self._fit_columns()

    def _fit_columns(self) -> None:
        """Spare room is shared. When room is short, wide text gives way if that keeps all, or all figures, in view."""
        widths, numeric, room = self._natural_widths, self.table_model.numeric, self.viewport().width()
        if not widths or len(widths) != len(numeric):
            return
        spare, shares = room - sum(widths), widths
        if spare < 0:
            slack = [0 if numeric[at] else max(width - _NARROWEST_TEXT, 0) for at, width in enumerate(widths)]
            figures_end = max((at + 1 for at, is_numeric in enumerate(numeric) if is_numeric), default=0)
            end = next((n for n in (len(widths), figures_end) if sum(widths[:n]) - sum(slack[:n]) <= room), 0)
            spare, shares = min(room - sum(widths[:end]), 0), slack[:end] + [0] * (len(widths) - end)
        for column, (width, share) in enumerate(zip(widths, shares, strict=True)):
            self.setColumnWidth(column, width + spare * share // (sum(shares) or 1))
