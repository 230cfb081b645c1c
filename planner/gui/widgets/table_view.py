"""A report table on screen: it sorts, filters and copies, and a cell that shows a line can be edited."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QWidget

from planner.gui.widgets.columns import NARROWEST_TEXT, fitted_widths, more_height
from planner.gui.widgets.grid import Grid, Index
from planner.gui.widgets.line_grid import LineGrid
from planner.gui.widgets.table_model import ReportTableModel, cell_at
from planner.report.page import Row, Table
from planner.sheet import Line
from planner.sizing.evaluated_design import EvaluatedDesign

_WIDEST_COLUMN, _WIDEST_FIGURES = 380, 170
_PADDING = 20
_BOLD_WIDTH = 1.14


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
        table.verticalHeader().sectionResized.connect(lambda row, _old, height: self.setRowHeight(row, height))
        table.verticalScrollBar().valueChanged.connect(self.verticalScrollBar().setValue)
        self.verticalScrollBar().valueChanged.connect(table.verticalScrollBar().setValue)
        for signal in (table.horizontalScrollBar().valueChanged, table.verticalScrollBar().rangeChanged):
            signal.connect(self._follow)

    def _follow(self) -> None:
        table = self._table
        self.setWordWrap(table.wordWrap())
        self.setColumnWidth(0, table.columnWidth(0))
        self.horizontalHeader().setFixedHeight(table.horizontalHeader().height())
        self.setGeometry(0, 0, table.columnWidth(0), table.viewport().geometry().bottom() + 1)
        self.setVisible(table.horizontalScrollBar().value() > 0)
        self.verticalScrollBar().setValue(table.verticalScrollBar().value())


class ReportTableView(LineGrid):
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
        self._full_widths: list[int] = []
        self._least_widths: list[int] = []
        self._wraps = True
        self._adopt = self.add_command("Use this row")
        self._adopt.triggered.connect(self.adopt_current)
        self._enter = self.add_command("Enter your own figure")
        self._enter.triggered.connect(lambda: self._activate(self.currentIndex()))
        self._reset = self.add_command("Reset to the computed or default value", QKeySequence.StandardKey.Delete)
        self._reset.triggered.connect(self._reset_current)
        self.setModel(self.table_model)
        self.setAlternatingRowColors(True)
        self.horizontalHeader().setStretchLastSection(False)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.horizontalHeader().sortIndicatorChanged.connect(self._fit_rows)
        self.activated.connect(self._activate)
        # Queued, so that the table is not rebuilt while its editor is closing.
        self.table_model.edited.connect(self.line_edited, Qt.ConnectionType.QueuedConnection)
        self._offer_commands()

    def show_table(self, table: Table, sized: EvaluatedDesign | None = None) -> None:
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

    def keep_rows_on_one_line(self) -> None:
        """For a table of so many columns that it scrolls sideways on any screen."""
        self._wraps = False

    def fits(self, room: int) -> bool:
        """Whether every column would be in view in that width, with only long remarks wrapped."""
        return sum(self._wanted_widths()) <= room

    def set_filter(self, text: str) -> None:
        self.table_model.set_filter(text)
        self._fit_rows()

    def current_row(self) -> Row | None:
        index = self.currentIndex()
        return self.table_model.rows[index.row()] if index.isValid() else None

    def line_to_edit(self, index: Index) -> Line | None:
        return self.table_model.settable_line(index)

    def select_line(self, key: str) -> bool:
        for position, row in enumerate(self.table_model.rows):
            for column, cell in enumerate(row.cells):
                if cell.line is not None and cell.line.key == key:
                    self.setCurrentIndex(index := self.table_model.index(position, column))
                    self.scrollTo(index, Grid.ScrollHint.PositionAtCenter)
                    return True
        return False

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
        elif self.indexWidget(index) is None:
            self.edit(index)

    def _reset_current(self) -> None:
        if (line := self.table_model.settable_line(self.currentIndex())) is not None:
            self.line_edited.emit(line.key, "")

    def _offer_commands(self) -> None:
        row = self.current_row()
        self._adopt.setVisible(bool(row and row.changes))
        for action in (self._enter, self._reset):
            action.setVisible(self.table_model.settable_line(self.currentIndex()) is not None)

    def _measure_columns(self, table: Table) -> None:
        """From the longest texts, since asking Qt to measure every cell takes longer than the rest of an edit."""
        advance, widths, least = self.fontMetrics().horizontalAdvance, [], []

        def widest(texts: Iterable[str]) -> int:
            return max(map(advance, sorted(texts, key=len)[-3:]), default=0)

        for column, heading in enumerate(table.columns):
            cells = [cell_at(row, column) for row in table.rows]
            weight = _BOLD_WIDTH if any(cell.marked or cell.line is not None for cell in cells) else 1
            body = words = widest(cell.text for cell in cells) * weight
            if body > NARROWEST_TEXT - _PADDING:
                figures = widest(cell.text for cell in cells if cell.number is not None) * weight
                words = max(figures, NARROWEST_TEXT - _PADDING)
            top = widest(heading.split("\n"))
            widths.append(int(max(body, top)) + _PADDING)
            least.append(int(max(words, top)) + _PADDING)
        if (widths, least) != (self._full_widths, self._least_widths):
            self._full_widths, self._least_widths = widths, least
            self._fit_columns()
        else:
            self._fit_rows()

    def _wanted_widths(self) -> list[int]:
        """A remark among figures wraps, rather than widen their column."""
        columns = zip(self._full_widths, self._least_widths, self.table_model.numeric, strict=False)
        return [
            min(full, max(least, _WIDEST_FIGURES if is_numeric else _WIDEST_COLUMN))
            for full, least, is_numeric in columns
        ]

    def _fit_columns(self) -> None:
        if not self._full_widths or len(self._full_widths) != len(self.table_model.numeric):
            return
        widths, room = self._wanted_widths(), self.viewport().width()
        least = self._least_widths if self._wraps else widths
        if self._wraps and sum(least) > room:
            # It scrolls in any case, so the names need not be squeezed.
            least = [max(least[0], min(widths[0], room // 4)), *least[1:]]
        for column, width in enumerate(fitted_widths(widths, least, room)):
            self.setColumnWidth(column, width)
        self._fit_rows()

    def _fit_rows(self) -> None:
        """Text that is wider than its column takes more lines."""
        model, widths = self.table_model, self._full_widths if self._wraps else ()
        narrow = {at: width for at, full in enumerate(widths) if 0 < (width := self.columnWidth(at)) < full}
        if not (narrow or self.wordWrap()):
            return
        self.setWordWrap(bool(narrow))
        font, usual = self.font().toString(), self.verticalHeader().defaultSectionSize()
        for at, row in enumerate(model.rows):
            cells = ((cell_at(row, column), width) for column, width in narrow.items())
            more = (more_height(cell.text, width, font, cell.marked or cell.line is not None) for cell, width in cells)
            self.setRowHeight(at, usual + max(more, default=0))
